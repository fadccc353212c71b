//! Questions about a graph that must be answered before its inputs can be bound.

use super::binder::Binder;
use super::paths::Paths;
use super::role::Role;
use super::{matrices, spellings, vertices};
use crate::lang::glsl::graph::{Graph, Node, Op};

/// Whether a fragment shader, traced alone, takes the camera to be at the origin of its input `position`.
pub fn is_seen_from_origin(graph: &Graph, position: &str) -> bool {
    let binder = Binder::new(graph, &graph.inputs);
    graph.inputs.iter().any(|input| input.name == position && matrices::is_seen_from_origin(&binder, input.node))
}

/// Whether a program places its vertices with no transform in three dimensions, and reads no normal.
pub fn is_in_screen_space(graph: &Graph) -> bool {
    let Some(position) = graph.position else { return false };
    let is_behind = graph.behind([position]);
    let is_transform = |id: usize| is_behind[id] && graph[id].ty.is_matrix() && graph[id].ty.rows() > 2;
    if (0..graph.nodes.len()).any(is_transform) {
        return false;
    }
    let mut binder = Binder::new(graph, &graph.inputs);
    let paths = Paths::new(&binder);
    vertices::bind(&mut binder, &paths);
    let is_camera = |id: usize| binder.names[id].has(spellings::CAMERA) && is_behind[graph.inputs[id].node];
    let is_read_normal = |id: usize| binder.role(id) == Role::Normal && !binder.is_unused(id);
    !(0..graph.inputs.len()).any(|id| is_camera(id) || is_read_normal(id))
}

/// The role of each input that is a vertex attribute. The other inputs have none.
pub fn attribute_roles(graph: &Graph) -> Vec<Role> {
    let mut binder = Binder::new(graph, &graph.inputs);
    let paths = Paths::new(&binder);
    vertices::bind(&mut binder, &paths);
    (0..graph.inputs.len()).map(|id| binder.role(id)).collect()
}

/// How a fragment shader, traced alone, uses one of its vector inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorUse {
    /// It is one side of a subtraction.
    Point,
    /// It is normalised, reflected or dotted as it stands.
    Direction,
    Other,
}

pub fn vector_use(graph: &Graph, name: &str) -> VectorUse {
    let binder = Binder::new(graph, &graph.inputs);
    let Some(id) = graph.inputs.iter().position(|input| input.name == name) else { return VectorUse::Other };
    let users: Vec<_> = binder.uses_of(id).iter().map(|used| &graph[used.user]).collect();
    if users.iter().any(|user| user.op == Op::Subtract) {
        VectorUse::Point
    } else if users.iter().any(|user| matches!(user.callee(), "normalize" | "dot" | "reflect")) {
        VectorUse::Direction
    } else {
        VectorUse::Other
    }
}

/// Whether `gl_Position` is worked out by more than products with matrices.
pub fn displaces(graph: &Graph) -> bool {
    let is_behind = graph.behind(graph.position);
    let only_transforms = |node: &Node| match &node.op {
        Op::Input(_) | Op::Constant(_) | Op::Construct | Op::Swizzle(_) | Op::Merge => true,
        Op::Multiply => node.args.iter().any(|&arg| graph[arg].ty.is_matrix()),
        _ => node.ty.is_matrix(),
    };
    graph.nodes.iter().zip(is_behind).any(|(node, is_behind)| is_behind && !only_transforms(node))
}
