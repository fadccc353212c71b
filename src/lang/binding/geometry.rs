//! Works out what each vector in the graph is: a surface position, a normal, the way to a light, and so on.

use super::matrices::{Factor, Paths, route};
use super::{Binder, Role, Space, spellings};
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// A node can be several things, one for each branch that reaches it. More than this many are not kept.
const MOST_READINGS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The camera, where the shader needs no input to know its place.
    Eye,
    Input(InputId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorKind {
    /// The point being shaded.
    Surface,
    Normal,
    Tangent,
    /// A matrix of tangent, bitangent and normal.
    Frame,
    /// An input or the eye, so far only transformed.
    Free(Origin),
    /// From the surface to a point.
    To(Origin),
    /// From the second input to the first.
    Between(InputId, InputId),
    /// A line to or from this, mirrored about the normal.
    Mirrored(Origin),
    /// Halfway between the ways to these two.
    Halfway(Origin, Origin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub kind: VectorKind,
    pub negated: bool,
    pub is_unit: bool,
    /// The space that it is in now.
    pub space: Option<Space>,
    /// The space that its input must be given in.
    pub input_space: Option<Space>,
    /// For `To` and `Between`, the subtraction.
    pub made_at: NodeId,
}

impl Reading {
    fn new(kind: VectorKind, space: Option<Space>, made_at: NodeId) -> Self {
        Self { kind, negated: false, is_unit: false, space, input_space: None, made_at }
    }

    fn negated_if(self, negate: bool) -> Self {
        Self { negated: self.negated ^ negate, ..self }
    }

    /// What the line leads to, if it can be a line of light or of sight.
    pub fn origin(&self) -> Option<Origin> {
        match self.kind {
            VectorKind::Free(origin) | VectorKind::To(origin) => Some(origin),
            VectorKind::Between(input, _) => Some(Origin::Input(input)),
            VectorKind::Surface if self.is_unit => Some(Origin::Eye),
            _ => None,
        }
    }
}

pub struct Geometry {
    readings: Vec<Vec<Reading>>,
    /// The space that normals are lit in.
    pub lighting_space: Space,
}

impl Geometry {
    pub(super) fn new(binder: &Binder, paths: &Paths) -> Self {
        let mut geometry =
            Self { readings: Vec::with_capacity(binder.graph.nodes.len()), lighting_space: Space::World };
        for id in 0..binder.graph.nodes.len() {
            let ty = binder.graph[id].ty;
            let mut readings = Vec::new();
            if ty.rows() >= 3 {
                for reading in geometry.read(binder, paths, id) {
                    let is_known = |known: &Reading| Reading { made_at: reading.made_at, ..*known } == reading;
                    if readings.len() < MOST_READINGS && !readings.iter().any(is_known) {
                        readings.push(reading);
                    }
                }
            }
            // What stands in for the normal in another branch is no light.
            if readings.iter().any(|reading| reading.kind == VectorKind::Normal) {
                readings.retain(|reading| !matches!(reading.kind, VectorKind::Free(_)));
            }
            geometry.readings.push(readings);
        }
        geometry.lighting_space = geometry.find_lighting_space(binder);
        geometry
    }

    pub fn of(&self, node: NodeId) -> &[Reading] {
        &self.readings[node]
    }

    pub fn is(&self, node: NodeId, kind: VectorKind) -> bool {
        self.of(node).iter().any(|reading| reading.kind == kind)
    }

    /// Each dot product, once for each order and each reading of its two sides.
    pub(super) fn dots<'s>(&'s self, binder: &'s Binder) -> impl Iterator<Item = (NodeId, Reading, Reading)> + 's {
        let dots = binder
            .graph
            .nodes
            .iter()
            .enumerate()
            .filter(|(id, node)| node.callee() == "dot" && node.args.len() == 2 && binder.in_use[*id]);
        let pairs = dots.flat_map(move |(id, node)| {
            self.of(node.args[0]).iter().flat_map(move |a| self.of(node.args[1]).iter().map(move |b| (id, *a, *b)))
        });
        pairs.flat_map(|(id, a, b)| [(id, a, b), (id, b, a)])
    }

    fn find_lighting_space(&self, binder: &Binder) -> Space {
        let with_normals = || self.dots(binder).filter(|(_, normal, _)| normal.kind == VectorKind::Normal);
        let of_lines = with_normals()
            .find_map(|(_, normal, other)| other.space.filter(|_| other.kind != VectorKind::Normal).or(normal.space));
        let of_positions = || {
            self.readings
                .iter()
                .flatten()
                .find(|reading| {
                    matches!(reading.kind, VectorKind::To(_))
                        || (reading.kind == VectorKind::Surface && reading.is_unit)
                })?
                .space
        };
        let matrices =
            binder.all(|id, input| input.ty.is_matrix() && matches!(binder.role(id), Role::None | Role::NormalMatrix));
        let of_names = || {
            matrices
                .iter()
                .find_map(|&id| binder.bound[id].meaning.space.or(spellings::matrix(&binder.leaves[id])?.space))
        };
        let has = |role| binder.bound.iter().any(|binding| binding.meaning.role == role);
        let usual = if has(Role::ModelView) && !has(Role::Model) { Space::View } else { Space::World };
        of_lines.or_else(of_positions).or_else(of_names).filter(|space| *space != Space::Clip).unwrap_or(usual)
    }

    fn read(&self, binder: &Binder, paths: &Paths, id: NodeId) -> Vec<Reading> {
        let (graph, node) = (binder.graph, &binder.graph[id]);
        let one = |kind, space| vec![Reading::new(kind, space, id)];
        let mapped = |arg: NodeId, change: &dyn Fn(Reading) -> Reading| {
            self.of(arg).iter().copied().map(change).collect::<Vec<_>>()
        };
        let all = |args: &[NodeId]| args.iter().flat_map(|&arg| self.of(arg)).copied().collect::<Vec<_>>();
        if paths.application(binder, id).is_some() {
            return self.transformed(binder, paths, id);
        }
        match (&node.op, &node.args[..]) {
            (&Op::Input(input), _) => match binder.role(input) {
                Role::Position => one(VectorKind::Surface, Some(Space::Model)),
                Role::Normal => one(VectorKind::Normal, Some(Space::Model)),
                Role::Tangent | Role::Bitangent => one(VectorKind::Tangent, Some(Space::Model)),
                _ if binder.inputs[input].kind == InputKind::Attribute || !node.ty.is_spatial() => Vec::new(),
                _ => one(VectorKind::Free(Origin::Input(input)), None),
            },
            (Op::Negate, &[arg]) => mapped(arg, &|reading| reading.negated_if(true)),
            (Op::Swizzle(0), &[arg]) => self.of(arg).into(),
            (Op::Select, [_, args @ ..]) | (Op::Merge, args) => all(args),
            // The last column of the inverse view matrix is the camera's place.
            (Op::Element, &[matrix, _]) => {
                let factor = paths.of(matrix).and_then(|path| path.factors.last().copied());
                factor
                    .and_then(|factor| route(binder, factor))
                    .filter(|route| route.0 == Space::View)
                    .map_or(Vec::new(), |route| one(VectorKind::Free(Origin::Eye), Some(route.1)))
            }
            (Op::Construct, &[_, _, normal, ..]) if node.ty.is_matrix() => self
                .of(normal)
                .iter()
                .find(|reading| reading.kind == VectorKind::Normal)
                .map_or(Vec::new(), |normal| one(VectorKind::Frame, normal.space)),
            (Op::Construct, &[first, ..]) if graph[first].ty.rows() >= 3 => self.of(first).into(),
            (Op::Construct, &[first, _, third, ..]) => match (&graph[first].op, &graph[third].args[..]) {
                // `vec3(v.x, v.y, v.z)`
                (Op::Swizzle(0), _) => self.of(graph[first].args[0]).into(),
                // `vec3(dot(v, t), dot(v, b), dot(v, n))`
                (_, &[a, b]) if graph[third].callee() == "dot" => {
                    self.of(if self.is(a, VectorKind::Normal) { b } else { a }).into()
                }
                _ => Vec::new(),
            },
            (Op::Add | Op::Subtract, &[left, right]) => self.summed(binder, id, left, right),
            (Op::Multiply, &[left, right]) if graph[left].ty.is_matrix() && graph[right].ty.is_matrix() => {
                // `m * frame` moves the frame. `transpose(frame) * m` is the same, seen from the other side.
                let (frame, factors) = if self.is(right, VectorKind::Frame) {
                    (right, paths.of(left).map(|path| path.factors.clone()))
                } else {
                    (left, paths.of(right).map(|path| path.flipped(false)))
                };
                let mut readings = self.of(frame).to_vec();
                readings.retain(|reading| reading.kind == VectorKind::Frame);
                moved(binder, readings, &factors.unwrap_or_default())
            }
            (Op::Multiply | Op::Divide, &[left, right]) => {
                let (vector, scale) =
                    if graph[left].ty.is_scalar() || self.of(left).is_empty() { (right, left) } else { (left, right) };
                let is_unit = matches!(graph[scale].callee(), "length" | "distance" | "inversesqrt" | "sqrt");
                let is_negative = graph.constant(scale).is_some_and(|scale| scale < 0.0);
                let mut readings = mapped(vector, &|reading| Reading {
                    is_unit: reading.is_unit || is_unit,
                    ..reading.negated_if(is_negative)
                });
                // An input that is scaled by anything but a constant is a colour, or is about to be an offset.
                if !is_unit && graph.constant(scale).is_none() {
                    readings.extend(self.of(scale));
                    readings.retain(|reading| !matches!(reading.kind, VectorKind::Free(_)));
                }
                readings
            }
            (Op::Call(name), args) => match (name.as_str(), args) {
                ("normalize", &[arg]) => mapped(arg, &|reading| Reading { is_unit: true, ..reading }),
                ("transpose" | "inverse" | "faceforward" | "dFdx" | "dFdy", &[arg, ..]) => self.of(arg).into(),
                ("mix", &[a, b, _]) => all(&[a, b]),
                ("reflect", &[line, _]) => self
                    .of(line)
                    .iter()
                    .filter_map(|line| Some(Reading { kind: VectorKind::Mirrored(line.origin()?), ..*line }))
                    .collect(),
                ("cross", &[a, b]) => {
                    match (self.of(a).first(), self.is(a, VectorKind::Normal) || self.is(b, VectorKind::Normal)) {
                        (Some(first), true) => one(VectorKind::Tangent, first.space),
                        (Some(first), false) if matches!(first.kind, VectorKind::Surface | VectorKind::Tangent) => {
                            one(VectorKind::Normal, first.space)
                        }
                        _ => Vec::new(),
                    }
                }
                (_, &[sampler, ..])
                    if graph.input_at(sampler).is_some_and(|sampler| binder.role(sampler) == Role::NormalMap) =>
                {
                    one(VectorKind::Normal, None)
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn transformed(&self, binder: &Binder, paths: &Paths, id: NodeId) -> Vec<Reading> {
        let Some((vector, matrix, factors)) = paths.application(binder, id) else { return Vec::new() };
        // Going into tangent space changes nothing that matters here, and coming out of it gives a normal.
        if let Some(frame) = self.of(matrix).first().filter(|reading| reading.kind == VectorKind::Frame) {
            let settle = |reading: &Reading| Reading {
                space: reading.space.or(frame.space),
                input_space: reading.input_space.or(frame.space),
                ..*reading
            };
            return if self.of(vector).is_empty() {
                vec![Reading::new(VectorKind::Normal, frame.space, id)]
            } else {
                self.of(vector).iter().map(settle).collect()
            };
        }
        let first_route = factors.first().and_then(|&factor| route(binder, factor));
        let from_screen = first_route.is_some_and(|route| route.0 == Space::Clip);
        let readings =
            if from_screen { vec![Reading::new(VectorKind::Surface, None, id)] } else { self.of(vector).into() };
        moved(binder, readings, &factors)
    }

    fn summed(&self, binder: &Binder, id: NodeId, left: NodeId, right: NodeId) -> Vec<Reading> {
        let is_difference = binder.graph[id].op == Op::Subtract;
        let rights: Vec<Reading> = self.of(right).iter().map(|reading| reading.negated_if(is_difference)).collect();
        let is_nothing = |node: NodeId| self.of(node).is_empty() || binder.graph.constant(node) == Some(0.0);
        // The way to a literal origin is the way to the eye, since that is where view space has it.
        if is_nothing(left) || is_nothing(right) {
            let mut readings = if is_nothing(right) { self.of(left).into() } else { rights };
            readings.retain(|reading| !matches!(reading.kind, VectorKind::Free(_)));
            return readings;
        }
        let sum = |a: Reading, b: Reading| {
            let made = |kind| Reading {
                kind,
                negated: a.negated,
                is_unit: false,
                space: a.space.or(b.space),
                input_space: a.input_space.or(b.space),
                made_at: id,
            };
            match (a.kind, b.kind) {
                (VectorKind::Free(point), VectorKind::Surface)
                    if a.negated != b.negated && !a.is_unit && !b.is_unit =>
                {
                    Some(Reading { space: b.space, ..made(VectorKind::To(point)) })
                }
                (VectorKind::Free(Origin::Input(to)), VectorKind::Free(Origin::Input(from)))
                    if !a.negated && b.negated && !a.is_unit && !b.is_unit =>
                {
                    Some(made(VectorKind::Between(to, from)))
                }
                (VectorKind::Free(_), VectorKind::Free(_)) if !a.is_unit && !b.is_unit => None,
                _ => {
                    Some(made(VectorKind::Halfway(a.origin()?, b.origin()?))).filter(|_| a.kind != VectorKind::Surface)
                }
            }
        };
        let mut readings = Vec::new();
        for (&a, &b) in self.of(left).iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
            // A position plus anything else is a displaced position, and a normal plus tangents is a bent normal.
            let kept = [VectorKind::Surface, VectorKind::Normal]
                .into_iter()
                .find_map(|kind| [a, b].into_iter().find(|reading| reading.kind == kind));
            let mirrored = [(a, b), (b, a)].into_iter().find_map(|(normal, line)| {
                (normal.kind == VectorKind::Normal && !matches!(line.kind, VectorKind::Free(_) if !line.is_unit))
                    .then_some(Reading { kind: VectorKind::Mirrored(line.origin()?), ..line })
            });
            readings.extend(
                sum(a, b)
                    .or_else(|| sum(b, a))
                    .or(mirrored)
                    .or(kept)
                    .or(Some(a).filter(|a| a.kind == VectorKind::Tangent)),
            );
        }
        readings
    }
}

/// What `readings` are once they have been through these matrices.
fn moved(binder: &Binder, mut readings: Vec<Reading>, factors: &[Factor]) -> Vec<Reading> {
    let has_normal_matrix = factors.iter().any(|factor| binder.leaves[factor.input].has("norm*"));
    for reading in &mut readings {
        for &factor in factors {
            match (route(binder, factor), reading.kind) {
                (Some((from, to)), _) => {
                    reading.input_space = reading.input_space.or(Some(from));
                    reading.space = Some(to);
                }
                (None, VectorKind::Surface) if binder.role(factor.input) == Role::LightMatrix => {
                    reading.space = Some(Space::Clip);
                }
                // This is a normal matrix, whose space is still to be found.
                (None, VectorKind::Normal | VectorKind::Tangent | VectorKind::Frame) => reading.space = None,
                (None, VectorKind::Free(_)) if has_normal_matrix => {
                    reading.input_space = reading.input_space.or(Some(Space::Model));
                }
                _ => {}
            }
        }
    }
    readings.retain(|reading| reading.space != Some(Space::Clip));
    readings
}
