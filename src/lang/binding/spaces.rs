//! Solves spaces as a type checker solves types, and keeps each place where two of them meet.
//!
//! Vectors that must share a space, such as the two sides of a dot product, are joined into one class. Attributes,
//! bound uniforms and matrices then claim a space for a class, and two different claims on a class are a conflict.

use super::binder::Binder;
use super::geometry::Geometry;
use super::outcome::{SpaceClaim, SpaceConflict};
use super::paths::{Factor, Paths, route};
use super::reading::VectorKind;
use super::role::{Role, Space};
use crate::lang::glsl::graph::{Graph, InputId, NodeId, Op};

pub fn conflicts(binder: &Binder, paths: &Paths, geometry: &Geometry) -> Vec<SpaceConflict> {
    let graph = binder.graph;
    let mut solver = Solver::new(graph);
    for id in (0..graph.nodes.len()).filter(|&id| binder.in_use[id]) {
        if let Some(input) = graph.input_at(id) {
            if let Some(space) = space_of_input(binder, input) {
                solver.claim(id, space, id);
            }
        } else if let Some(product) = paths.application(binder, id) {
            // A tangent frame leads to a space of its own, which the next use settles.
            let is_frame = geometry.is(product.matrix, VectorKind::Frame);
            if let Some((from, to)) = route_of_product(binder, &product.factors).filter(|_| !is_frame) {
                solver.claim(product.vector, from, id);
                solver.claim(id, to, id);
            }
        } else {
            let mut tied = tied_at(graph, id);
            tied.retain(|&node| graph[node].ty.is_spatial() && !fits_any_space(binder, node));
            for pair in tied.windows(2) {
                solver.join(pair[0], pair[1], id);
            }
        }
    }
    solver.conflicts
}

fn space_of_input(binder: &Binder, id: InputId) -> Option<Space> {
    match binder.role(id) {
        Role::Position | Role::Normal | Role::Tangent | Role::Bitangent => Some(Space::Model),
        _ if binder.inputs[id].ty.is_spatial() => binder.meaning(id).space,
        _ => None,
    }
}

/// A literal such as `vec3(0)` means something in every space.
fn fits_any_space(binder: &Binder, node: NodeId) -> bool {
    let is_plain_literal = |id: InputId| binder.is_literal(id) && binder.role(id) == Role::None;
    binder.graph.constant(node).is_some() || binder.graph.input_at(node).is_some_and(is_plain_literal)
}

fn route_of_product(binder: &Binder, factors: &[Factor]) -> Option<(Space, Space)> {
    let route_of = |factor: Factor| match binder.role(factor.input) {
        Role::NormalMatrix => Some((Space::Model, binder.meaning(factor.input).space?)),
        _ => route(binder, factor),
    };
    let (from, _) = route_of(*factors.first()?)?;
    let (_, to) = route_of(*factors.last()?)?;
    Some((from, to))
}

/// The nodes that an operation needs to be in one space: some of its arguments, and perhaps its result.
fn tied_at(graph: &Graph, id: NodeId) -> Vec<NodeId> {
    let node = &graph[id];
    let is_scaling = node.args.iter().any(|&arg| graph[arg].ty.is_scalar());
    let keeps_space = match node.op {
        Op::Add | Op::Subtract | Op::Negate | Op::Swizzle(0) | Op::Construct | Op::Select => true,
        Op::Multiply | Op::Divide => is_scaling,
        _ => matches!(
            node.callee(),
            "dot" | "distance" | "normalize" | "cross" | "reflect" | "refract" | "faceforward" | "mix"
        ),
    };
    if keeps_space { node.args.iter().copied().chain([id]).collect() } else { Vec::new() }
}

/// A union-find over the nodes, in which the root of each class holds its claim.
struct Solver<'g> {
    graph: &'g Graph,
    parents: Vec<NodeId>,
    claims: Vec<Option<SpaceClaim>>,
    conflicts: Vec<SpaceConflict>,
}

impl<'g> Solver<'g> {
    fn new(graph: &'g Graph) -> Self {
        let count = graph.nodes.len();
        Self { graph, parents: (0..count).collect(), claims: vec![None; count], conflicts: Vec::new() }
    }

    fn root(&mut self, mut node: NodeId) -> NodeId {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn claim(&mut self, node: NodeId, space: Space, by: NodeId) {
        let claim = SpaceClaim { space, site: self.graph[by].site };
        let root = self.root(node);
        match self.claims[root] {
            Some(known) if known.space != space => self.record([known, claim], by),
            Some(_) => {}
            None => self.claims[root] = Some(claim),
        }
    }

    /// Classes in conflict stay apart, so that one mistake does not spread.
    fn join(&mut self, one: NodeId, other: NodeId, meeting: NodeId) {
        let one = self.root(one);
        let other = self.root(other);
        match (self.claims[one], self.claims[other]) {
            (Some(first), Some(second)) if first.space != second.space => self.record([first, second], meeting),
            (first, second) => {
                self.parents[other] = one;
                self.claims[one] = first.or(second);
            }
        }
    }

    fn record(&mut self, sides: [SpaceClaim; 2], meeting: NodeId) {
        let is_known = |known: &SpaceConflict| sides.iter().all(|side| known.sides.contains(side));
        if !self.conflicts.iter().any(is_known) {
            self.conflicts.push(SpaceConflict { meeting: self.graph[meeting].site, sides });
        }
    }
}
