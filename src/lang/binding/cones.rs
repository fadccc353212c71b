//! A spotlight's cones, by what the angle from its axis is compared with.
//!
//! The unit is found by experiment: for some angle, which way of storing it makes the two sides of the comparison equal?

use strum::VariantArray;

use super::binder::{Binder, Use};
use super::evidence::Evidence;
use super::lights::Light;
use super::meaning::{Meaning, Unit};
use super::role::Role;
use super::spellings;
use crate::lang::glsl::graph::{InputId, NodeId, Op};

/// Any angle would do at which the units all differ.
const TRIAL_DEGREES: f64 = 20.0;

pub fn evidence(binder: &Binder, lights: &[Light]) -> Vec<Evidence> {
    let mut found = Vec::new();
    for (index, light) in lights.iter().enumerate() {
        for &dot in &light.spot_nodes {
            found.extend(around_axis(binder, dot).into_iter().map(|evidence| evidence.for_light(index)));
        }
    }
    found
}

fn around_axis(binder: &Binder, dot: NodeId) -> Vec<Evidence> {
    let graph = binder.graph;
    let is_negated = binder.users[dot].iter().all(|&user| graph[user].op == Op::Negate);
    let cosine = TRIAL_DEGREES.to_radians().cos();
    let signed_cosine = if is_negated { -cosine } else { cosine };
    let at_trial = |node: NodeId| graph.evaluate(node, &|node| (node == dot).then_some(signed_cosine));
    let mut found = Vec::new();
    // The forms are the cosine, and the angle in whatever unit the shader goes on to put it.
    for form in binder.spread(dot, |user, _| is_conversion(binder, user) && at_trial(user).is_some()) {
        let Some(level) = at_trial(form) else { continue };
        let mut users = binder.users[form].clone();
        // A ramp tells the inner edge from the outer, and a plain comparison does not.
        users.sort_by_key(|&user| matches!(graph[user].op, Op::Compare(_)));
        for &user in &users {
            for (side, role) in edges(binder, Use { user, carrier: form }) {
                found.extend(cone(binder, side, role, level, user));
            }
        }
        let is_cosine = (level - cosine).abs() < 1e-6;
        if is_cosine {
            found.extend(users.iter().filter_map(|&user| exponent(binder, user)));
        }
    }
    found
}

fn is_conversion(binder: &Binder, id: NodeId) -> bool {
    let node = &binder.graph[id];
    match node.op {
        Op::Negate => true,
        Op::Multiply | Op::Divide => node.args.iter().any(|&arg| binder.graph.constant(arg).is_some()),
        _ => matches!(node.callee(), "acos" | "degrees" | "max" | "min" | "clamp" | "abs"),
    }
}

fn is_subtracted(binder: &Binder, used: Use) -> bool {
    let node = &binder.graph[used.user];
    node.op == Op::Subtract && node.args[1] == used.carrier
}

/// The values that one use of the angle measures it against, each with the cone that it would be.
fn edges(binder: &Binder, angle: Use) -> Vec<(NodeId, Role)> {
    let node = &binder.graph[angle.user];
    if let ("smoothstep", &[low, high, _]) = (node.callee(), &node.args[..]) {
        let inverts = |&user: &NodeId| is_subtracted(binder, Use { user, carrier: angle.user });
        let is_inverted = binder.users[angle.user].iter().any(inverts);
        let (outer, inner) = if is_inverted { (high, low) } else { (low, high) };
        return vec![(outer, Role::OuterCone), (inner, Role::InnerCone)];
    }
    let Some(other) = binder.other_operand(angle) else { return Vec::new() };
    match node.op {
        Op::Subtract => edges_of_ramp(binder, angle.user, other),
        Op::Compare(_) => vec![(other, Role::OuterCone)],
        _ if node.callee() == "step" => vec![(other, Role::OuterCone)],
        _ => Vec::new(),
    }
}

/// Reads `(angle - zero_at) / (one_at - zero_at)`, of which `difference` is the first subtraction.
fn edges_of_ramp(binder: &Binder, difference: NodeId, zero_at: NodeId) -> Vec<(NodeId, Role)> {
    let graph = binder.graph;
    let Some(&ramp) = binder.users[difference].iter().find(|&&next| graph[next].op == Op::Divide) else {
        return vec![(zero_at, Role::OuterCone)];
    };
    let is_inverted = binder.uses(ramp).iter().any(|&used| is_subtracted(binder, used));
    let (at_zero, at_one) =
        if is_inverted { (Role::InnerCone, Role::OuterCone) } else { (Role::OuterCone, Role::InnerCone) };
    let mut edges = vec![(zero_at, at_zero)];
    // The width may be wrapped in a guard, as in `max(inner - outer, 0.001)`.
    let nested = std::iter::successors(Some(graph[ramp].args[1]), |&node| graph[node].args.first().copied());
    if let Some(width) = nested.take(3).find(|&node| graph[node].op == Op::Subtract) {
        for &end in &graph[width].args {
            if binder.subject(end) != binder.subject(zero_at) {
                edges.push((end, at_one));
            }
        }
    }
    edges
}

fn cone(binder: &Binder, side: NodeId, role: Role, level: f64, user: NodeId) -> Option<Evidence> {
    let id = binder.subject(side)?;
    let unit = unit_of(binder, id, side, level)?;
    let role = binder.leaves[id].look_up(spellings::CONES).unwrap_or(role);
    let meaning = Meaning { unit: Some(unit), ..role.into() };
    Some(Evidence::of_use(id, meaning, "compared with the angle from a spotlight's axis", user))
}

fn exponent(binder: &Binder, user: NodeId) -> Option<Evidence> {
    let node = &binder.graph[user];
    let ("pow", &[_, exponent]) = (node.callee(), &node.args[..]) else { return None };
    let reason = "the power of the cosine from a spotlight's axis";
    Some(Evidence::of_use(binder.subject(exponent)?, Role::SpotExponent, reason, user))
}

/// The unit in which the trial angle, stored in the input, makes `side` come out as `level`.
fn unit_of(binder: &Binder, id: InputId, side: NodeId, level: f64) -> Option<Unit> {
    let input = &binder.inputs[id];
    let fits = |unit: &Unit| {
        let side = binder.graph.evaluate(side, &|node| (node == input.node).then(|| unit.store(TRIAL_DEGREES)));
        // The 1 in `1.0 - cosine` is no cone.
        let is_angle = |&value: &f64| (0.5..89.5).contains(&unit.degrees(value));
        let is_plausible = binder.is_uniform(id) || input.value.first().is_some_and(is_angle);
        is_plausible && side.is_some_and(|side| (side / level - 1.0).abs() < 2e-3)
    };
    Unit::VARIANTS.iter().copied().find(fits)
}
