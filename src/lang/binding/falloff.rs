//! Falloff terms, by the power of the distance to a light that each one multiplies.

use super::geometry::{Geometry, Origin, VectorKind};
use super::{Binder, Role};
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// By the power of the distance: the role, and a start that dims a light gently across the scene.
pub const TERMS: [(Role, f64); 3] =
    [(Role::ConstantFalloff, 1.0), (Role::LinearFalloff, 0.045), (Role::QuadraticFalloff, 0.02)];

/// A multiple of a power of the distance to a light.
#[derive(Clone, Copy)]
struct Term {
    light: usize,
    power: usize,
    /// The factor in front, if it has one.
    factor: Option<NodeId>,
}

pub(super) fn bind(binder: &mut Binder, geometry: &Geometry) {
    let graph = binder.graph;
    let mut terms: Vec<Option<Term>> = Vec::with_capacity(graph.nodes.len());
    for id in 0..graph.nodes.len() {
        terms.push(term(binder, geometry, &terms, id));
    }
    // The light whose distance is in each sum.
    let mut sums: Vec<Option<usize>> = vec![None; graph.nodes.len()];
    for (id, node) in graph.nodes.iter().enumerate() {
        let &[left, right] = &node.args[..] else { continue };
        let light_in = |arg: NodeId| terms[arg].map(|term| term.light).or(sums[arg]);
        let Some(light) = light_in(left).or(light_in(right)).filter(|_| node.ty.is_scalar()) else { continue };
        for side in [left, right] {
            match (&node.op, terms[side]) {
                (Op::Add, Some(Term { power, factor: Some(factor), .. })) => {
                    give_term(binder, factor, power, light, id)
                }
                (Op::Add, None) if sums[side].is_none() => give_term(binder, side, 0, light, id),
                (Op::Divide, Some(Term { power, factor: Some(factor), .. })) if side == right => {
                    give_term(binder, factor, power, light, id)
                }
                (Op::Divide | Op::Compare(_), None) if terms[left].is_some() || node.op != Op::Divide => {
                    if let Some(range) = binder
                        .subject(side)
                        .filter(|&id| !is_counted(&binder.inputs[id].name) && !binder.names[id].has("bias|far|shadow*"))
                        && binder.give(
                            range,
                            Role::LightRange,
                            "the distance to a light is measured against it",
                            Some(id),
                        )
                    {
                        binder.bound[range].light.get_or_insert(light);
                    }
                }
                _ => {}
            }
        }
        if node.op == Op::Add {
            sums[id] = Some(light);
        }
    }
}

fn term(binder: &Binder, geometry: &Geometry, terms: &[Option<Term>], id: NodeId) -> Option<Term> {
    let (graph, node) = (binder.graph, &binder.graph[id]);
    let light_at = |vector: NodeId, as_point: bool| {
        geometry.of(vector).iter().filter(|reading| !reading.is_unit).find_map(|reading| match reading.kind {
            VectorKind::To(Origin::Input(input)) if !as_point => binder.bound[input].light,
            VectorKind::Free(Origin::Input(input)) if as_point => binder.bound[input].light,
            _ => None,
        })
    };
    let plain = |light, power| Term { light, power, factor: None };
    match (&node.op, node.callee(), &node.args[..]) {
        (_, "length", &[vector]) => Some(plain(light_at(vector, false)?, 1)),
        (_, "distance", &[a, b]) => Some(plain(light_at(a, true).or(light_at(b, true))?, 1)),
        (_, "dot", &[a, b]) if a == b => Some(plain(light_at(a, false)?, 2)),
        (_, "sqrt", &[square]) => terms[square].filter(|term| term.power == 2).map(|term| plain(term.light, 1)),
        (_, "pow", &[base, exponent]) if graph.constant(exponent) == Some(2.0) => {
            terms[base].map(|term| Term { power: 2 * term.power, ..term })
        }
        (_, "max" | "abs", args) | (Op::Select, _, [_, args @ ..]) => args.iter().find_map(|&arg| terms[arg]),
        (Op::Multiply, _, &[left, right]) if node.ty.is_scalar() => match (terms[left], terms[right]) {
            (Some(a), Some(b)) => Some(Term { power: a.power + b.power, factor: a.factor.or(b.factor), ..a }),
            (Some(term), None) => Some(Term { factor: term.factor.or(Some(right)), ..term }),
            (None, Some(term)) => Some(Term { factor: term.factor.or(Some(left)), ..term }),
            (None, None) => None,
        },
        _ => None,
    }
    .filter(|term| term.power < TERMS.len())
}

fn give_term(binder: &mut Binder, factor: NodeId, power: usize, light: usize, user: NodeId) {
    let Some(id) = binder.subject(factor) else { return };
    let (input, (role, start)): (&_, _) = (&binder.inputs[id], TERMS[power]);
    let reason = [
        "added to the terms of a light's distance",
        "multiplies the distance to a light",
        "multiplies the square of the distance to a light",
    ][power];
    let is_given = match binder.graph[factor].op {
        _ if input.ty.is_scalar() => binder.give(id, role, reason, Some(user)),
        // Only a vector that holds nothing else is the falloff. One that also holds a position keeps that role.
        Op::Swizzle(component)
            if input.kind == InputKind::Uniform
                && binder.give(id, Role::Falloff, "its components are the terms of a light's falloff", Some(user)) =>
        {
            set_component(binder, id, component.into(), start);
            true
        }
        _ => false,
    };
    if is_given {
        binder.bound[id].light.get_or_insert(light);
    }
}

fn set_component(binder: &mut Binder, id: InputId, component: usize, value: f64) {
    let start = &mut binder.bound[id].start;
    // A component that is no term is most often a range.
    start.resize(binder.inputs[id].ty.components(), 50.0);
    start.get_mut(component).into_iter().for_each(|slot| *slot = value);
}
