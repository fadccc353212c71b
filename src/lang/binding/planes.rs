//! The camera's near and far planes, by their place in the formula that makes a stored depth linear.

use super::binder::Binder;
use super::evidence::Evidence;
use super::reach::{Reach, Sources};
use super::role::Role;
use super::spellings;
use crate::lang::glsl::graph::{InputId, Node, NodeId, Op};

const NEAR: Sources = Sources::one(0);
const FAR: Sources = Sources::one(1);
const DEPTH: Sources = Sources::one(2);

/// The formula divides by a sum of both planes and the depth. A ramp between two values has no depth in its divisor.
pub fn evidence(binder: &Binder) -> Vec<Evidence> {
    let graph = binder.graph;
    let mut planes: Vec<(InputId, NodeId, Role)> = Vec::new();
    for id in binder.all(|id, input| binder.is_uniform(id) && input.has_initialiser && !binder.is_decided(id)) {
        let role = spellings::scene(&binder.leaves[id], binder.inputs[id].ty);
        if let (Some(role @ (Role::CameraNear | Role::CameraFar)), Some(node)) = (role, binder.node_of(id)) {
            planes.push((id, node, role));
        }
    }
    if planes.is_empty() {
        return Vec::new();
    }
    let is_depth = |id: &NodeId| graph[*id].is_lookup() || matches!(graph[*id].op, Op::BuiltIn(_));
    let mut starts: Vec<_> = (0..graph.nodes.len()).filter(is_depth).map(|id| (id, DEPTH)).collect();
    for &(_, node, role) in &planes {
        starts.push((node, if role == Role::CameraNear { NEAR } else { FAR }));
    }
    let reach = Reach::through(graph, starts, terms);
    let is_linearising = |node: &Node| node.op == Op::Divide && reach.has(node.args[1], NEAR | FAR | DEPTH);
    let Some(division) = graph.nodes.iter().position(is_linearising) else { return Vec::new() };
    let is_in_division = graph.behind([division]);
    planes.retain(|&(_, node, _)| is_in_division[node]);
    planes.iter().map(|&(id, _, role)| Evidence::of_use(id, role, "makes a depth linear", division)).collect()
}

fn terms(node: &Node) -> &[NodeId] {
    match node.op {
        Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Swizzle(_) => &node.args,
        _ => &[],
    }
}
