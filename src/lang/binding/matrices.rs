//! Matrices, by their place in the products that move positions and normals.

use super::binder::Binder;
use super::evidence::{Evidence, Strength};
use super::meaning::{Meaning, Vectors};
use super::paths::{Factor, Path, Paths, route};
use super::role::{Role, Space};
use super::spellings;
use crate::lang::glsl::graph::{InputId, NodeId, Op};

// These are the points that a way through the spaces scores, where several matrices make `gl_Position`.
const FOR_A_GIVEN_END: i32 = 100;
const FOR_A_NAMED_END: i32 = 4;
/// This outweighs both ends of a name.
const FOR_THE_EYE_AT_THE_ORIGIN: i32 = 9;
const FOR_MISSING_CLIP_SPACE: i32 = -10_000;

pub fn bind_transforms(binder: &mut Binder, paths: &Paths) {
    let mut positions: Vec<(NodeId, &Path)> = Vec::new();
    // This holds the last matrix on the way to each position that is seen from the origin.
    let mut to_view: Vec<InputId> = Vec::new();
    for node in 0..binder.graph.nodes.len() {
        let Some(path) = paths.of(node) else { continue };
        let is_position = path.base.is_some_and(|base| binder.role(base) == Role::Position);
        if is_position && paths.application(binder, node).is_some() {
            positions.push((node, path));
            if is_seen_from_origin(binder, node) {
                to_view.extend(path.factors.last().map(|factor| factor.input));
            }
        }
    }
    binder.weigh(on_the_way_to_clip_space(binder, paths, &to_view));

    // Each matrix starts from the space that the one before it was decided to lead to.
    for (node, path) in positions {
        let mut from = Space::Model;
        for &factor in &path.factors {
            binder.weigh([applied_to_position(binder, node, factor, from, &to_view)]);
            from = route(binder, factor).map_or(from, |(_, to)| to);
        }
    }
    binder.weigh(named_transforms(binder, paths));
}

pub fn bind_normal_matrices(binder: &mut Binder, paths: &Paths, lighting_space: Space) {
    binder.weigh(applied_to_normals(binder, paths, lighting_space));
    let mut named = Vec::new();
    for (id, meaning) in open_names(binder) {
        named.push(binder.named(id, meaning.completed_by(Meaning::in_space(meaning.role, lighting_space))));
    }
    binder.weigh(named);
}

/// Whether a position is normalised as it stands, or negated first: it is then the line of sight from an eye at the
/// origin.
pub fn is_seen_from_origin(binder: &Binder, position: NodeId) -> bool {
    let graph = binder.graph;
    let negates = |user: NodeId, from: NodeId| match (&graph[user].op, &graph[user].args[..]) {
        (Op::Negate, _) => true,
        (Op::Subtract, &[zero, _]) => zero != from && graph.constant(zero) == Some(0.0),
        (Op::Multiply, args) => args.iter().any(|&arg| graph.constant(arg) == Some(-1.0)),
        _ => false,
    };
    let divides_by_w = |user: NodeId| graph[user].op == Op::Divide && graph[graph[user].args[1]].op == Op::Swizzle(3);
    let carriers = binder.spread(position, |user, from| {
        graph[user].ty.is_spatial()
            && (divides_by_w(user)
                || binder.repackages(user, from)
                || negates(user, from)
                || graph[user].callee() == "normalize")
    });
    let is_normalised = carriers.iter().any(|&node| graph[node].callee() == "normalize");
    let is_negated = carriers.iter().any(|&node| graph[node].args.iter().any(|&from| negates(node, from)));
    is_normalised && is_negated
}

fn vectors(factor: Factor) -> Option<Vectors> {
    factor.transposed.then_some(Vectors::Rows)
}

fn meaning_of(factor: Factor, from: Space, to: Space) -> Meaning {
    let meaning = if factor.inverse { Meaning::between(to, from) } else { Meaning::between(from, to) };
    Meaning { vectors: vectors(factor), ..meaning }
}

/// The route that has been decided for `factor`, or else the one that its name suggests.
fn expected_route(binder: &Binder, factor: Factor) -> Option<(Space, Space)> {
    let id = factor.input;
    let meaning = if binder.is_decided(id) { binder.meaning(id) } else { spellings::matrix(&binder.leaves[id])? };
    let (from, to) = meaning.route()?;
    Some(if factor.inverse { (to, from) } else { (from, to) })
}

fn on_the_way_to_clip_space(binder: &Binder, paths: &Paths, to_view: &[InputId]) -> Vec<Evidence> {
    let Some(node) = binder.graph.position else { return Vec::new() };
    let factors = paths.factors(node);
    let way = best_way(binder, &factors, Space::Model, to_view);
    let reason = "its place in the product that makes gl_Position";
    let mut found = Vec::new();
    let mut from = Space::Model;
    for (factor, to) in factors.into_iter().zip(way.spaces) {
        found.push(Evidence::of_use(factor.input, meaning_of(factor, from, to), reason, node));
        from = to;
    }
    found
}

#[derive(Default)]
struct Way {
    /// The space after each factor.
    spaces: Vec<Space>,
    score: i32,
}

/// The way from a space to clip space that fits the evidence best.
fn best_way(binder: &Binder, factors: &[Factor], from: Space, to_view: &[InputId]) -> Way {
    let Some((&factor, rest)) = factors.split_first() else {
        let score = if from == Space::Clip { 0 } else { FOR_MISSING_CLIP_SPACE };
        return Way { spaces: Vec::new(), score };
    };
    let expected = expected_route(binder, factor);
    let for_an_end = if binder.is_decided(factor.input) { FOR_A_GIVEN_END } else { FOR_A_NAMED_END };
    let way_through = |to: Space| {
        let mut way = best_way(binder, rest, to, to_view);
        way.spaces.insert(0, to);
        if let Some((start, end)) = expected {
            way.score += for_an_end * (i32::from(start == from) + i32::from(end == to));
        }
        if to == Space::View && to_view.contains(&factor.input) {
            way.score += FOR_THE_EYE_AT_THE_ORIGIN;
        }
        // With nothing else to go by, the usual steps win, and any spare matrix goes among the model's own.
        way.score += match (from, to) {
            (Space::World, Space::World) | (Space::View, Space::Clip) | (Space::Model, Space::World) => 1,
            _ if from == to => -1,
            _ => 0,
        };
        way
    };
    let onward = [Space::Clip, Space::View, Space::World, Space::Model].into_iter().filter(|to| *to >= from);
    onward.map(way_through).max_by_key(|way| way.score).unwrap_or_default()
}

fn applied_to_position(binder: &Binder, node: NodeId, factor: Factor, from: Space, to_view: &[InputId]) -> Evidence {
    let graph = binder.graph;
    let named = spellings::matrix(&binder.names[factor.input]);
    let projects = |user: NodeId| graph[user].is_lookup() || graph[user].op == Op::Divide;
    let to = match expected_route(binder, factor) {
        _ if to_view.contains(&factor.input) => Some(Space::View),
        _ if named.is_some_and(|named| named.role == Role::LightMatrix) => None,
        // Whatever it is called, a projection that is applied in clip space is the inverse of one.
        Some((start, Space::Clip)) if from == Space::Clip => Some(start.max(Space::World)),
        Some((_, to)) => Some(to),
        None if named.is_some() => Some(from),
        None if binder.uses(node).iter().any(|used| projects(used.user)) => None,
        None => Some(from.max(Space::World)),
    };
    let (meaning, reason) = match to {
        Some(to) => (meaning_of(factor, from, to), format!("applied to a {from}-space position")),
        None => (
            Meaning { vectors: vectors(factor), ..Meaning::in_space(Role::LightMatrix, from) },
            format!("projects a {from}-space position, but not for the camera"),
        ),
    };
    Evidence::new(factor.input, meaning, Strength::LooseUse, reason).at(node)
}

/// Each matrix with no role yet, and what its name suggests.
fn open_names(binder: &Binder) -> Vec<(InputId, Meaning)> {
    let matrices = binder.open().into_iter().filter(|&id| binder.inputs[id].ty.is_matrix());
    matrices.filter_map(|id| Some((id, spellings::matrix(&binder.leaves[id])?))).collect()
}

/// This leaves out what moves normals from the model, since the space that they go to is not known yet.
fn named_transforms(binder: &Binder, paths: &Paths) -> Vec<Evidence> {
    let for_normals = normal_factors(binder, paths);
    let mut found = Vec::new();
    for (id, meaning) in open_names(binder) {
        let moves_normals = for_normals.iter().any(|(_, factor)| factor.input == id);
        let may_start_at_model = meaning.role.route().is_none_or(|(from, _)| from == Space::Model);
        let is_for_normals = meaning.role == Role::NormalMatrix || (moves_normals && may_start_at_model);
        if !is_for_normals {
            found.push(binder.named(id, meaning));
        }
    }
    found
}

/// Each product that moves a normal or a tangent, once for each of its factors.
fn normal_factors(binder: &Binder, paths: &Paths) -> Vec<(NodeId, Factor)> {
    let graph = binder.graph;
    let is_normal = |node: NodeId| {
        let base = paths.of(node).and_then(|path| path.base);
        base.is_some_and(|base| matches!(binder.role(base), Role::Normal | Role::Tangent | Role::Bitangent))
    };
    // This matches `m * mat3(tangent, bitangent, normal)`.
    let moves_frame = |id: NodeId| {
        let frame = &graph[graph[id].args[1]];
        let is_built = frame.op == Op::Construct && frame.ty.is_matrix();
        graph[id].ty.is_matrix() && is_built && frame.args.get(2).is_some_and(|&column| is_normal(column))
    };
    let mut found = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        if node.op == Op::Multiply && (is_normal(id) || moves_frame(id)) {
            found.extend(paths.factors(id).into_iter().map(|factor| (id, factor)));
        }
    }
    found
}

fn applied_to_normals(binder: &Binder, paths: &Paths, lighting_space: Space) -> Vec<Evidence> {
    let factors = normal_factors(binder, paths);
    let mut found = Vec::new();
    for &(node, factor) in &factors {
        // In a product with the view matrix, it need only reach the world.
        let products = factors.iter().filter(|(_, own)| own.input == factor.input);
        let mut companions = products.flat_map(|&(product, _)| paths.factors(product));
        let has_view = companions.any(|other| binder.role(other.input) == Role::View);
        let space = if has_view { Space::World } else { lighting_space };
        let meaning = if factor.inverse {
            // The shader makes its own normal matrix from this one.
            let plain = Factor { inverse: false, transposed: !factor.transposed, ..factor };
            meaning_of(plain, Space::Model, space.max(Space::World))
        } else {
            Meaning { vectors: vectors(factor), ..Meaning::in_space(Role::NormalMatrix, space) }
        };
        // Any transform may move normals too, so that says nothing against a role that it has.
        let strength = if binder.is_decided(factor.input) { Strength::Fallback } else { Strength::LooseUse };
        let reason = format!("moves normals into {space} space");
        found.push(Evidence::new(factor.input, meaning, strength, reason).at(node));
    }
    found
}
