//! Vertex attributes. Their locations say nothing: the normal sits at 1, 2 or 3.

use super::binder::{Binder, Use};
use super::evidence::{Evidence, Strength};
use super::paths::Paths;
use super::role::Role;
use super::spellings;
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// Attributes are decided one at a time, since a role that one has taken is not open to the next.
pub fn bind(binder: &mut Binder, paths: &Paths) {
    binder.weigh(position(binder, paths));
    let attributes = binder.all(|_, input| input.kind == InputKind::Attribute && !input.ty.is_matrix());
    for rule in [by_name, only_added, by_type] {
        for &id in &attributes {
            binder.weigh(rule(binder, id));
        }
    }
}

fn position(binder: &Binder, paths: &Paths) -> Option<Evidence> {
    let node = binder.graph.position?;
    let base = paths.of(node)?.base?;
    Some(Evidence::of_use(base, Role::Position, "transformed into gl_Position", node))
}

fn by_name(binder: &Binder, id: InputId) -> Option<Evidence> {
    let role = spellings::attribute(&binder.names[id])?;
    let is_taken = role == Role::Position && binder.has(Role::Position);
    (!is_taken).then(|| binder.named(id, role))
}

/// A second colour that is only added to the result is a glow, and a model's own colour would wash the picture out.
fn only_added(binder: &Binder, id: InputId) -> Option<Evidence> {
    let addition = |id| binder.only_use(id, |used| binder.graph[used.user].op == Op::Add);
    let sum = addition(id)?.user;
    let is_main_colour = |other| binder.role(other) == Role::VertexColor && addition(other).is_none();
    let is_second_colour = binder.role(id) == Role::VertexColor && (0..binder.inputs.len()).any(is_main_colour);
    let is_unnamed = !binder.is_decided(id) && binder.inputs[id].ty.rows() > 2 && binder.has(Role::Position);
    (is_second_colour || is_unnamed).then(|| Evidence::of_use(id, Role::None, "only ever added to something else", sum))
}

fn by_type(binder: &Binder, id: InputId) -> Option<Evidence> {
    let ty = binder.inputs[id].ty;
    if !ty.is_real() || ty.is_scalar() {
        return None;
    }
    let is_directed = |&user: &NodeId| {
        matches!(binder.graph[user].callee(), "normalize" | "dot" | "reflect") || is_transform(binder, user)
    };
    let directed = binder.uses_of(id).iter().map(|used| used.user).find(is_directed);
    let (role, reason) = if !binder.has(Role::Position) {
        (Role::Position, "the first attribute that could be")
    } else if ty.rows() == 2 {
        (Role::Uv, "a pair of coordinates")
    } else if directed.is_none() {
        (Role::VertexColor, "never used as a direction")
    } else if binder.has(Role::Normal) {
        (Role::Tangent, "a second direction on the surface")
    } else {
        (Role::Normal, "used as a direction")
    };
    Some(Evidence::new(id, role, Strength::Fallback, reason).at(directed))
}

fn is_transform(binder: &Binder, node: NodeId) -> bool {
    let graph = binder.graph;
    graph[node].op == Op::Multiply && graph[node].args.iter().any(|&arg| graph[arg].ty.is_matrix())
}

/// Whether an attribute with no role only scales other values, as occlusion and an instance's tint do.
pub fn is_unfed_factor(binder: &Binder, id: InputId) -> bool {
    let input = &binder.inputs[id];
    let scales = |used: Use| binder.graph[used.user].op == Op::Multiply && !is_transform(binder, used.user);
    input.kind == InputKind::Attribute
        && !input.ty.is_matrix()
        && binder.role(id) == Role::None
        && !binder.names[id].has(spellings::ADDEND)
        && binder.only_use(id, scales).is_some()
}
