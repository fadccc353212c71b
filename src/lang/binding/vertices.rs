//! Vertex attributes. Their locations say nothing: the normal sits at 1, 2 or 3.

use super::matrices::Paths;
use super::{Binder, Role, spellings};
use crate::lang::glsl::graph::{InputKind, Op};

pub fn bind(binder: &mut Binder, paths: &Paths) {
    if let Some((node, path)) = binder.graph.position.and_then(|node| Some((node, paths.of(node)?)))
        && let Some(base) = path.base
    {
        binder.give(base, Role::Position, "transformed into gl_Position", Some(node));
    }
    let attributes = binder.all(|_, input| input.kind == InputKind::Attribute && !input.ty.is_matrix());
    let is_taken = |binder: &Binder, role| attributes.iter().any(|&id| binder.role(id) == role);
    for &id in &attributes {
        match spellings::attribute(&binder.names[id]) {
            Some(Role::Position) if is_taken(binder, Role::Position) => {}
            Some(role) => _ = binder.give_by_name(id, role),
            None => {}
        }
    }
    // A second colour that is only added to the result is a glow, and a model's own colour would wash the picture out.
    let is_added = |binder: &Binder, id| {
        let uses = binder.uses_of(id);
        !uses.is_empty() && uses.iter().all(|&(user, _)| binder.graph[user].op == Op::Add)
    };
    for &id in &attributes {
        let is_other_colour = |&other: &usize| binder.role(other) == Role::VertexColor && !is_added(binder, other);
        let is_second_colour = binder.role(id) == Role::VertexColor && attributes.iter().any(is_other_colour);
        let is_unnamed = !binder.is_settled[id] && binder.inputs[id].ty.rows() > 2 && is_taken(binder, Role::Position);
        if is_added(binder, id) && (is_second_colour || is_unnamed) {
            binder.correct(id, Role::None.into(), "only ever added to something else", binder.uses_of(id)[0].0);
        }
    }
    for &id in &attributes {
        let (graph, ty) = (binder.graph, binder.inputs[id].ty);
        let uses = binder.uses_of(id);
        let is_directed = |user: usize| {
            matches!(graph[user].callee(), "normalize" | "dot" | "reflect")
                || (graph[user].op == Op::Multiply && graph[user].args.iter().any(|&arg| graph[arg].ty.is_matrix()))
        };
        let directed = uses.iter().map(|(user, _)| *user).find(|&user| is_directed(user));
        let (role, reason) = match ty.rows() {
            _ if !ty.is_real() => continue,
            2.. if !is_taken(binder, Role::Position) => (Role::Position, "the first attribute that could be"),
            2 => (Role::Uv, "a pair of coordinates"),
            3.. if directed.is_none() => (Role::VertexColor, "never used as a direction"),
            3.. if is_taken(binder, Role::Normal) => (Role::Tangent, "a second direction on the surface"),
            3.. => (Role::Normal, "used as a direction"),
            _ => continue,
        };
        binder.give(id, role, reason, directed);
    }
}
