//! Falloff terms, by the power of the distance to a light that each one multiplies.

use super::binder::Binder;
use super::evidence::Evidence;
use super::geometry::Geometry;
use super::reading::{Origin, VectorKind};
use super::role::Role;
use super::spellings;
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{InputId, NodeId, Op};

pub struct Coefficient {
    pub role: Role,
    /// Together the starts dim a light gently across the scene.
    pub start: f64,
    reason: &'static str,
}

/// The index is the power of the distance.
pub const COEFFICIENTS: [Coefficient; 3] = [
    Coefficient { role: Role::ConstantFalloff, start: 1.0, reason: "added to the terms of a light's distance" },
    Coefficient { role: Role::LinearFalloff, start: 0.045, reason: "multiplies the distance to a light" },
    Coefficient {
        role: Role::QuadraticFalloff,
        start: 0.02,
        reason: "multiplies the square of the distance to a light",
    },
];

/// In a vector of coefficients, a component that is none of them is most often a range.
pub const SPARE_COMPONENT: f64 = 50.0;

/// A multiple of a power of the distance to a light.
#[derive(Clone, Copy)]
struct Term {
    light: usize,
    power: usize,
    /// The factor in front, if it has one.
    factor: Option<NodeId>,
}

struct Finding {
    evidence: Evidence,
    /// For a vector of coefficients, the component that was found and its start.
    component: Option<(usize, f64)>,
}

pub fn bind(binder: &mut Binder, geometry: &Geometry) {
    for Finding { evidence, component } in findings(binder, geometry) {
        let id = evidence.input;
        let is_upheld = !binder.weigh([evidence]).is_empty();
        if is_upheld && let Some((component, value)) = component {
            let start = &mut binder.traits[id].start;
            start.resize(binder.inputs[id].ty.components(), SPARE_COMPONENT);
            if let Some(slot) = start.get_mut(component) {
                *slot = value;
            }
        }
    }
}

fn findings(binder: &Binder, geometry: &Geometry) -> Vec<Finding> {
    let graph = binder.graph;
    let mut terms: Vec<Option<Term>> = Vec::with_capacity(graph.nodes.len());
    for id in 0..graph.nodes.len() {
        let term = term(binder, geometry, &terms, id);
        terms.push(term.filter(|term| term.power < COEFFICIENTS.len()));
    }
    // For each sum of terms, this holds the light that they are of.
    let mut sums: Vec<Option<usize>> = vec![None; graph.nodes.len()];
    let mut found = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        let &[left, right] = &node.args[..] else { continue };
        let light_in = |arg: NodeId| terms[arg].map(|term| term.light).or(sums[arg]);
        let Some(light) = light_in(left).or(light_in(right)).filter(|_| node.ty.is_scalar()) else { continue };
        for side in [left, right] {
            let constant = Term { light, power: 0, factor: Some(side) };
            found.extend(match (&node.op, terms[side]) {
                (Op::Add, Some(term)) => coefficient(binder, Term { light, ..term }, id),
                (Op::Add, None) if sums[side].is_none() => coefficient(binder, constant, id),
                (Op::Divide, Some(term)) if side == right => coefficient(binder, Term { light, ..term }, id),
                (Op::Divide, None) if terms[left].is_some() => range(binder, side, light, id),
                (Op::Compare(_), None) => range(binder, side, light, id),
                _ => None,
            });
        }
        if node.op == Op::Add {
            sums[id] = Some(light);
        }
    }
    found
}

fn term(binder: &Binder, geometry: &Geometry, terms: &[Option<Term>], id: NodeId) -> Option<Term> {
    let graph = binder.graph;
    let node = &graph[id];
    let light_at = |vector: NodeId, kind: fn(Origin) -> VectorKind| {
        geometry.of(vector).iter().find_map(|reading| match reading.origin()? {
            origin @ Origin::Input(input) if reading.kind == kind(origin) && !reading.is_unit => {
                binder.traits[input].light
            }
            _ => None,
        })
    };
    let plain = |light, power| Term { light, power, factor: None };
    match (&node.op, node.callee(), &node.args[..]) {
        (_, "length", &[line]) => Some(plain(light_at(line, VectorKind::To)?, 1)),
        (_, "distance", &[a, b]) => Some(plain(light_at(a, VectorKind::Free).or(light_at(b, VectorKind::Free))?, 1)),
        (_, "dot", &[a, b]) if a == b => Some(plain(light_at(a, VectorKind::To)?, 2)),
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
}

fn coefficient(binder: &Binder, term: Term, user: NodeId) -> Option<Finding> {
    let factor = term.factor?;
    let id = binder.subject(factor)?;
    let coefficient = &COEFFICIENTS[term.power];
    if binder.inputs[id].ty.is_scalar() {
        let evidence = Evidence::of_use(id, coefficient.role, coefficient.reason, user).for_light(term.light);
        return Some(Finding { evidence, component: None });
    }
    let Op::Swizzle(component) = binder.graph[factor].op else { return None };
    if !binder.is_uniform(id) || holds_more(binder, id) {
        return None;
    }
    let evidence = Evidence::of_use(id, Role::Falloff, "its components are the terms of a light's falloff", user);
    Some(Finding { evidence: evidence.for_light(term.light), component: Some((component.into(), coefficient.start)) })
}

/// A vector that also holds a position or a direction is not the falloff.
fn holds_more(binder: &Binder, id: InputId) -> bool {
    binder.is_decided(id) && binder.role(id) != Role::Falloff
}

fn range(binder: &Binder, side: NodeId, light: usize, user: NodeId) -> Option<Finding> {
    let id = binder.subject(side)?;
    if is_counted(&binder.inputs[id].name) || binder.names[id].has(spellings::SHADOW_DISTANCE) {
        return None;
    }
    let evidence = Evidence::of_use(id, Role::LightRange, "the distance to a light is measured against it", user);
    Some(Finding { evidence: evidence.for_light(light), component: None })
}
