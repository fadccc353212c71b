//! A spotlight's cones, by what the angle from its axis is compared with.
//!
//! The unit is found by experiment: for some angle, which way of storing it makes the two sides of the comparison equal?

use strum::VariantArray;

use super::anchors::Light;
use super::{Binder, Meaning, Role, Unit};
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// Any angle would do at which the units all differ.
const TRIAL_DEGREES: f64 = 20.0;

pub(super) fn bind(binder: &mut Binder, lights: &[Light]) {
    for (index, light) in lights.iter().enumerate() {
        for &dot in &light.spot_nodes {
            for (id, meaning, reason, node) in findings(binder, dot) {
                if binder.give(id, meaning, reason, Some(node)) {
                    binder.bound[id].light.get_or_insert(index);
                }
            }
        }
    }
}

fn findings(binder: &Binder, dot: NodeId) -> Vec<(InputId, Meaning, &'static str, NodeId)> {
    let graph = binder.graph;
    let is_negated = binder.users[dot].iter().all(|&user| graph[user].op == Op::Negate);
    let cosine = TRIAL_DEGREES.to_radians().cos() * if is_negated { -1.0 } else { 1.0 };
    let at_trial = |node: NodeId| graph.evaluate(node, &|node| (node == dot).then_some(cosine));
    // The cosine, and the angle in whatever form the shader goes on to put it.
    let is_conversion = |user: NodeId| {
        let by_constant = |arg: &NodeId| graph.constant(*arg).is_some();
        matches!(graph[user].callee(), "acos" | "degrees" | "max" | "min" | "clamp" | "abs")
            || graph[user].op == Op::Negate
            || (matches!(graph[user].op, Op::Multiply | Op::Divide) && graph[user].args.iter().any(by_constant))
    };
    let forms = binder.spread(dot, |user, _| is_conversion(user) && at_trial(user).is_some());
    let mut found = Vec::new();
    for form in forms {
        let Some(level) = at_trial(form) else { continue };
        let is_cosine = (level - cosine.abs()).abs() < 1e-6;
        let mut edge = |side: NodeId, role: Role, node: NodeId| {
            if let Some((id, unit)) = binder.subject(side).and_then(|id| Some((id, unit_of(binder, id, side, level)?)))
            {
                let named = binder.leaves[id].look_up(&[("inner", Role::InnerCone), ("outer", Role::OuterCone)]);
                found.push((
                    id,
                    Meaning { unit: Some(unit), ..named.unwrap_or(role).into() },
                    "compared with the angle from a spotlight's axis",
                    node,
                ));
            }
        };
        let mut users = binder.users[form].clone();
        // A ramp tells the inner edge from the outer, and a plain comparison does not.
        users.sort_by_key(|&user| matches!(graph[user].op, Op::Compare(_)));
        let mut exponents = Vec::new();
        for user in users {
            let other = |args: &[NodeId]| args.iter().copied().find(|&arg| arg != form);
            match (&graph[user].op, graph[user].callee(), &graph[user].args[..]) {
                (_, "smoothstep", &[low, high, _]) => {
                    let is_inverted = binder.users[user]
                        .iter()
                        .any(|&next| graph[next].op == Op::Subtract && graph[next].args[1] == user);
                    let (outer, inner) = if is_inverted { (high, low) } else { (low, high) };
                    edge(outer, Role::OuterCone, user);
                    edge(inner, Role::InnerCone, user);
                }
                (_, "pow", &[_, exponent]) if is_cosine => {
                    exponents.extend(binder.subject(exponent).map(|id| (id, user)))
                }
                (Op::Subtract, _, args) => {
                    let Some(zero_at) = other(args) else { continue };
                    let is_inverted = |ramp: NodeId| {
                        binder
                            .uses(ramp)
                            .iter()
                            .any(|&(next, ramp)| graph[next].op == Op::Subtract && graph[next].args[1] == ramp)
                    };
                    let ramp = binder.users[user].iter().copied().find(|&next| graph[next].op == Op::Divide);
                    let roles = if ramp.is_some_and(is_inverted) {
                        [Role::InnerCone, Role::OuterCone]
                    } else {
                        [Role::OuterCone, Role::InnerCone]
                    };
                    edge(zero_at, roles[0], user);
                    let width = ramp.map(|ramp| {
                        std::iter::successors(Some(graph[ramp].args[1]), |&node| graph[node].args.first().copied())
                    });
                    if let Some(width) =
                        width.and_then(|nested| nested.take(3).find(|&node| graph[node].op == Op::Subtract))
                    {
                        graph[width]
                            .args
                            .iter()
                            .filter(|&&arg| binder.subject(arg) != binder.subject(zero_at))
                            .for_each(|&arg| edge(arg, roles[1], user));
                    }
                }
                (Op::Compare(_), _, args) | (_, "step", args) => {
                    other(args).into_iter().for_each(|side| edge(side, Role::OuterCone, user))
                }
                _ => {}
            }
        }
        found.extend(exponents.into_iter().map(|(id, node)| {
            (id, Role::SpotExponent.into(), "the power of the cosine from a spotlight's axis", node)
        }));
    }
    found
}

/// The unit in which the trial angle, stored in the input, makes `side` come out as `level`.
fn unit_of(binder: &Binder, id: InputId, side: NodeId, level: f64) -> Option<Unit> {
    let input = &binder.inputs[id];
    let fits = |unit: &Unit| {
        let side = binder.graph.evaluate(side, &|node| (node == input.node).then(|| unit.store(TRIAL_DEGREES)));
        // The 1 in `1.0 - cosine` is no cone.
        let is_plausible = input.kind == InputKind::Uniform
            || input.value.first().is_some_and(|&value| (0.5..89.5).contains(&unit.degrees(value)));
        is_plausible && side.is_some_and(|side| (side / level - 1.0).abs() < 2e-3)
    };
    Unit::VARIANTS.iter().copied().find(fits)
}
