//! Matrices, by their place in the products that move positions and normals.

use std::rc::Rc;

use super::{Binder, Meaning, Role, Space, Vectors, spellings};
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// A product longer than this is not a chain of transforms.
const MOST_FACTORS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub input: InputId,
    pub inverse: bool,
    pub transposed: bool,
}

/// For a vector, the attribute that it started as and the matrices that it has been through, in that order.
/// For a matrix, its factors in the order that they would act on a column.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub base: Option<InputId>,
    pub factors: Vec<Factor>,
}

impl Path {
    pub fn flipped(&self, inverse: bool) -> Vec<Factor> {
        let flip = |factor: &Factor| Factor {
            inverse: factor.inverse ^ inverse,
            transposed: factor.transposed ^ !inverse,
            ..*factor
        };
        self.factors.iter().rev().map(flip).collect()
    }
}

pub struct Paths(Vec<Option<Rc<Path>>>);

impl Paths {
    pub(super) fn new(binder: &Binder) -> Self {
        let mut paths = Self(Vec::with_capacity(binder.graph.nodes.len()));
        for id in 0..binder.graph.nodes.len() {
            let path = paths.work_out(binder, id).filter(|path| path.factors.len() <= MOST_FACTORS);
            paths.0.push(path);
        }
        paths
    }

    pub fn of(&self, node: NodeId) -> Option<&Path> {
        self.0[node].as_deref()
    }

    /// For a product of a matrix and a vector: the vector, the matrix, and its factors in the order that they act.
    pub(super) fn application(&self, binder: &Binder, id: NodeId) -> Option<(NodeId, NodeId, Vec<Factor>)> {
        let (Op::Multiply, &[left, right]) = (&binder.graph[id].op, &binder.graph[id].args[..]) else { return None };
        let (a, b) = (binder.graph[left].ty, binder.graph[right].ty);
        match (a.is_matrix(), b.is_matrix()) {
            (true, false) if b.rows() > 1 => {
                Some((right, left, self.of(left).map(|path| path.factors.clone()).unwrap_or_default()))
            }
            (false, true) if a.rows() > 1 => {
                Some((left, right, self.of(right).map(|path| path.flipped(false)).unwrap_or_default()))
            }
            _ => None,
        }
    }

    fn work_out(&self, binder: &Binder, id: NodeId) -> Option<Rc<Path>> {
        let (graph, node) = (binder.graph, &binder.graph[id]);
        let made = |base, factors| Some(Rc::new(Path { base, factors }));
        if let Some((vector, _, factors)) = self.application(binder, id) {
            let before = self.of(vector)?;
            return made(before.base, [&before.factors[..], &factors].concat());
        }
        match (&node.op, &node.args[..]) {
            // Bones and instances have a matrix each, and the identity suits them all.
            (&Op::Input(input), _) if node.ty.is_matrix() => {
                let is_own =
                    binder.inputs[input].kind == InputKind::Uniform && !binder.inputs[input].name.ends_with("[]");
                made(None, is_own.then_some(Factor { input, inverse: false, transposed: false }).into_iter().collect())
            }
            (&Op::Input(input), _) if binder.inputs[input].kind == InputKind::Attribute && node.ty.rows() > 1 => {
                made(Some(input), Vec::new())
            }
            (Op::Multiply, &[left, right]) if graph[left].ty.is_matrix() && graph[right].ty.is_matrix() => made(
                None,
                [right, left].iter().filter_map(|&side| self.of(side)).flat_map(|path| path.factors.clone()).collect(),
            ),
            (Op::Call(name), &[matrix]) if name == "inverse" || name == "transpose" => {
                made(None, self.of(matrix)?.flipped(name == "inverse"))
            }
            // `mat3(m[0].xyz, m[1].xyz, m[2].xyz)`
            (Op::Construct, &[first, _, ..]) if node.ty.is_matrix() => {
                let column = std::iter::successors(Some(first), |&part| graph[part].args.first().copied())
                    .take(4)
                    .find(|&part| graph[part].ty.is_matrix());
                self.0[column?].clone().filter(|_| self.of(first).is_none())
            }
            // A function that we cannot see into, such as a hand-written inverse, makes no path.
            (Op::Call(name), _) if !matches!(name.as_str(), "normalize" | "mix") => None,
            (Op::Compare(_) | Op::Element, _) => None,
            _ => {
                let is_position = |path: &Path| {
                    path.base.is_some_and(|base| {
                        matches!(spellings::attribute(&binder.leaves[base]), None | Some(Role::Position))
                    })
                };
                let alike = node.args.iter().filter(|&&arg| graph[arg].ty.is_matrix() == node.ty.is_matrix());
                alike
                    .filter_map(|&arg| self.0[arg].clone())
                    .rev()
                    .max_by_key(|path| (is_position(path), path.factors.len()))
            }
        }
    }
}

/// Whether a position is normalised as it stands, or negated first: it is then the line of sight from an eye at the
/// origin.
pub(super) fn is_seen_from_origin(binder: &Binder, position: NodeId) -> bool {
    let graph = binder.graph;
    let negates = |user: NodeId, from: NodeId| match (&graph[user].op, &graph[user].args[..]) {
        (Op::Negate, _) => true,
        (Op::Subtract, &[zero, _]) => zero != from && graph.constant(zero) == Some(0.0),
        (Op::Multiply, args) => args.iter().any(|&arg| graph.constant(arg) == Some(-1.0)),
        _ => false,
    };
    let carriers = binder.spread(position, |user, from| {
        graph[user].ty.is_spatial()
            && (binder.repackages(user, from) || negates(user, from) || graph[user].callee() == "normalize")
    });
    carriers.iter().any(|&node| graph[node].callee() == "normalize")
        && carriers.iter().any(|&node| graph[node].args.iter().any(|&from| negates(node, from)))
}

fn meaning_of(factor: Factor, from: Space, to: Space) -> Meaning {
    let meaning = if factor.inverse { Meaning::between(to, from) } else { Meaning::between(from, to) };
    Meaning { vectors: factor.transposed.then_some(Vectors::Rows), ..meaning }
}

/// Where `factor` leads from and to, by its role. Transposing a rotation turns it back, as inverting does.
pub(super) fn route(binder: &Binder, factor: Factor) -> Option<(Space, Space)> {
    let meaning = binder.bound[factor.input].meaning;
    let is_backwards = factor.inverse ^ factor.transposed ^ (meaning.vectors == Some(Vectors::Rows));
    meaning.route().map(|(from, to)| if is_backwards { (to, from) } else { (from, to) })
}

/// The route that the user gave to `factor`, or else the one that its name suggests, and how much that counts.
fn hint(binder: &Binder, factor: Factor) -> Option<((Space, Space), i32)> {
    let (meaning, weight) = if binder.is_settled[factor.input] {
        (binder.bound[factor.input].meaning, 100)
    } else {
        (spellings::matrix(&binder.leaves[factor.input])?, 4)
    };
    meaning.route().map(|(from, to)| (if factor.inverse { (to, from) } else { (from, to) }, weight))
}

pub(super) fn bind_transforms(binder: &mut Binder, paths: &Paths) {
    let (graph, is_position) = (binder.graph, |binder: &Binder, path: &Path| {
        path.base.is_some_and(|base| binder.role(base) == Role::Position)
    });
    let moved: Vec<(NodeId, &Path)> = (0..graph.nodes.len())
        .filter(|&id| paths.application(binder, id).is_some())
        .filter_map(|id| Some((id, paths.of(id)?)))
        .filter(|(_, path)| is_position(binder, path))
        .collect();
    // The last matrix on the way to each position that is seen from the origin.
    let to_view: Vec<InputId> = moved
        .iter()
        .filter(|(id, _)| is_seen_from_origin(binder, *id))
        .filter_map(|(_, path)| Some(path.factors.last()?.input))
        .collect();
    if let Some((node, path)) = graph.position.and_then(|node| Some((node, paths.of(node)?))) {
        let spaces = best_spaces(binder, &path.factors, Space::Model, &to_view).1;
        let mut from = Space::Model;
        for (&factor, to) in path.factors.iter().zip(spaces) {
            binder.give(
                factor.input,
                meaning_of(factor, from, to),
                "its place in the product that makes gl_Position",
                Some(node),
            );
            from = to;
        }
    }
    for (node, path) in moved {
        let mut from = Space::Model;
        for &factor in &path.factors {
            let named = spellings::matrix(&binder.names[factor.input]);
            let is_projected =
                || binder.uses(node).iter().any(|&(user, _)| graph[user].is_lookup() || graph[user].op == Op::Divide);
            let to = match hint(binder, factor) {
                _ if to_view.contains(&factor.input) => Some(Space::View),
                _ if named.is_some_and(|named| named.role == Role::LightMatrix) => None,
                Some(((_, to), _)) => Some(to),
                None if named.is_some() => Some(from),
                None => (!is_projected()).then_some(from.max(Space::World)),
            };
            match to {
                Some(to) => binder.give(
                    factor.input,
                    meaning_of(factor, from, to),
                    format!("applied to a {from}-space position"),
                    Some(node),
                ),
                None => {
                    let meaning = Meaning {
                        vectors: factor.transposed.then_some(Vectors::Rows),
                        ..Meaning::in_space(Role::LightMatrix, from)
                    };
                    binder.give(
                        factor.input,
                        meaning,
                        format!("projects a {from}-space position, but not for the camera"),
                        Some(node),
                    )
                }
            };
            from = route(binder, factor).map_or(from, |route| route.1);
        }
    }
    // What is left goes by its name, except for what moves normals, whose space is not known yet.
    let for_normals: Vec<InputId> = normal_factors(binder, paths).iter().map(|(_, factor)| factor.input).collect();
    for id in binder.open() {
        if binder.inputs[id].ty.is_matrix()
            && let Some(named) = spellings::matrix(&binder.leaves[id]).filter(|named| named.role != Role::NormalMatrix)
            && !(for_normals.contains(&id) && named.role.route().is_none_or(|route| route.0 == Space::Model))
        {
            binder.give_by_name(id, named);
        }
    }
}

/// The space after each factor that fits the evidence best, ending in clip space, and its score.
fn best_spaces(binder: &Binder, factors: &[Factor], from: Space, to_view: &[InputId]) -> (i32, Vec<Space>) {
    let Some((&factor, rest)) = factors.split_first() else {
        return (if from == Space::Clip { 0 } else { -10_000 }, Vec::new());
    };
    let hint = hint(binder, factor);
    let option = |to: Space| {
        let by_name =
            hint.map_or(0, |(route, weight)| weight * (i32::from(route.0 == from) + i32::from(route.1 == to)));
        let by_use = if to == Space::View && to_view.contains(&factor.input) { 9 } else { 0 };
        // With nothing else to go by: the usual steps, and any spare matrix among the model's own.
        let usual = match (from, to) {
            (Space::World, Space::World) | (Space::View, Space::Clip) | (Space::Model, Space::World) => 1,
            _ if from == to => -1,
            _ => 0,
        };
        let (score, spaces) = best_spaces(binder, rest, to, to_view);
        (score + by_name + by_use + usual, [vec![to], spaces].concat())
    };
    [Space::Clip, Space::View, Space::World, Space::Model]
        .into_iter()
        .filter(|to| *to >= from)
        .map(option)
        .max_by_key(|option| option.0)
        .unwrap_or_default()
}

fn normal_factors(binder: &Binder, paths: &Paths) -> Vec<(NodeId, Factor)> {
    let is_normal = |path: &&Path| {
        path.base.is_some_and(|base| matches!(binder.role(base), Role::Normal | Role::Tangent | Role::Bitangent))
    };
    let graph = binder.graph;
    // As in `m * mat3(tangent, bitangent, normal)`.
    let moves_frame = |id: NodeId| {
        let frame = &graph[graph[id].args[1]];
        let last_column = frame.args.get(2).filter(|_| frame.op == Op::Construct && frame.ty.is_matrix());
        graph[id].ty.is_matrix()
            && last_column.and_then(|&column| paths.of(column)).is_some_and(|path| is_normal(&path))
    };
    let moved = (0..graph.nodes.len())
        .filter(|&id| graph[id].op == Op::Multiply)
        .filter_map(|id| Some((id, paths.of(id).filter(|path| is_normal(path) || moves_frame(id))?)));
    moved.flat_map(|(id, path)| path.factors.iter().map(move |&factor| (id, factor))).collect()
}

pub(super) fn bind_normal_matrices(binder: &mut Binder, paths: &Paths, lighting_space: Space) {
    let factors = normal_factors(binder, paths);
    for &(node, factor) in &factors {
        // In a product with the view matrix, it need only reach the world.
        let is_view = |other: &Factor| binder.role(other.input) == Role::View;
        let products = factors.iter().filter(|own| own.1.input == factor.input).filter_map(|own| paths.of(own.0));
        let has_view = products.flat_map(|path| &path.factors).any(is_view);
        let lighting_space = if has_view { Space::World } else { lighting_space };
        let meaning = if factor.inverse {
            // The shader makes its own normal matrix from this one.
            meaning_of(
                Factor { inverse: false, transposed: !factor.transposed, ..factor },
                Space::Model,
                lighting_space.max(Space::World),
            )
        } else {
            Meaning {
                vectors: factor.transposed.then_some(Vectors::Rows),
                ..Meaning::in_space(Role::NormalMatrix, lighting_space)
            }
        };
        binder.give(factor.input, meaning, format!("moves normals into {lighting_space} space"), Some(node));
    }
    for id in binder.open() {
        if binder.inputs[id].ty.is_matrix()
            && let Some(named) = spellings::matrix(&binder.leaves[id])
        {
            binder.give_by_name(id, named.completed_by(Meaning::in_space(named.role, lighting_space)));
        }
    }
}
