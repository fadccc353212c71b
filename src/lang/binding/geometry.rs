//! Works out the readings of each vector in the graph, and from them the space that the shader lights in.

use super::binder::{Binder, Budget};
use super::paths::{Application, Factor, Path, Paths, route};
use super::reading::{Origin, Reading, VectorKind};
use super::role::{Role, Space};
use super::spellings;
use crate::lang::glsl::graph::{InputKind, NodeId, Op};

/// A node can be several things, one for each branch that reaches it. More than this many are not kept.
const MOST_READINGS: usize = 8;

/// One reading of a dot product.
#[derive(Clone, Copy)]
pub struct Dot {
    pub node: NodeId,
    pub left: Reading,
    pub right: Reading,
}

pub struct Geometry {
    readings: Vec<Vec<Reading>>,
    /// The space that normals are lit in.
    pub lighting_space: Space,
}

/// Whether the normals go through the projection. They then point about as they do in view space, to the left and up.
fn projects_normals(binder: &Binder, paths: &Paths) -> bool {
    (0..binder.graph.nodes.len()).filter(|&node| binder.in_use[node]).filter_map(|node| paths.of(node)).any(|path| {
        let end = path.factors.last().and_then(|&factor| route(binder, factor)).map(|(_, to)| to);
        end == Some(Space::Clip) && path.base.is_some_and(|base| binder.role(base) == Role::Normal)
    })
}

impl Geometry {
    pub fn new(binder: &Binder, paths: &Paths) -> Self {
        let mut geometry =
            Self { readings: Vec::with_capacity(binder.graph.nodes.len()), lighting_space: Space::World };
        for (id, node) in binder.graph.nodes.iter().enumerate() {
            let readings = if node.ty.rows() >= 3 { geometry.read(binder, paths, id) } else { Vec::new() };
            geometry.readings.push(pruned(binder, readings));
        }
        geometry.lighting_space = geometry.find_lighting_space(binder, paths);
        geometry
    }

    pub fn of(&self, node: NodeId) -> &[Reading] {
        &self.readings[node]
    }

    pub fn is(&self, node: NodeId, kind: VectorKind) -> bool {
        self.of(node).iter().any(|reading| reading.kind == kind)
    }

    /// Each dot product, once for each order and each reading of its two sides.
    pub fn dots(&self, binder: &Binder) -> Vec<Dot> {
        let mut dots = Vec::new();
        for (id, node) in binder.graph.nodes.iter().enumerate().filter(|(id, _)| binder.in_use[*id]) {
            let ("dot", &[first, second]) = (node.callee(), &node.args[..]) else { continue };
            for &left in self.of(first) {
                for &right in self.of(second) {
                    dots.push(Dot { node: id, left, right });
                    dots.push(Dot { node: id, left: right, right: left });
                }
            }
        }
        dots
    }

    fn find_lighting_space(&self, binder: &Binder, paths: &Paths) -> Space {
        // Until the normal matrix has been bound, the normals that it moves may seem to stay in model space.
        let is_for_normals = |id: usize| {
            let is_named = spellings::matrix(&binder.leaves[id]).is_some_and(|own| own.role == Role::NormalMatrix);
            binder.inputs[id].ty.is_matrix() && is_named && !binder.is_unused(id)
        };
        let is_likely = |space: &Space| *space != Space::Model || !(0..binder.inputs.len()).any(is_for_normals);
        let shading = self.space_of_shading(binder).filter(is_likely);
        let found = shading.or_else(|| self.space_of_lines()).or_else(|| space_of_normal_matrix(binder));
        match found {
            Some(space) if space != Space::Clip => space,
            _ if self.normals_end_in_view_space() || projects_normals(binder, paths) => Space::View,
            _ if binder.has(Role::ModelView) && !binder.has(Role::Model) => Space::View,
            _ => Space::World,
        }
    }

    fn space_of_shading(&self, binder: &Binder) -> Option<Space> {
        self.dots(binder).iter().find_map(|dot| match (dot.left.kind, dot.right.kind) {
            (VectorKind::Normal, VectorKind::Normal) => dot.left.space,
            (VectorKind::Normal, _) => dot.right.space.filter(|&space| space != Space::Clip).or(dot.left.space),
            _ => None,
        })
    }

    /// Positions that are in clip space by mistake say nothing of where the lights are meant to be, and the normals do.
    fn normals_end_in_view_space(&self) -> bool {
        let last = self.readings.iter().flatten().rfind(|reading| reading.kind == VectorKind::Normal);
        last.is_some_and(|normal| normal.space == Some(Space::View))
    }

    fn space_of_lines(&self) -> Option<Space> {
        let is_line = |reading: &&Reading| match reading.kind {
            VectorKind::To(_) => true,
            VectorKind::Surface => reading.is_unit,
            _ => false,
        };
        self.readings.iter().flatten().find(is_line)?.space
    }

    fn all_of(&self, nodes: &[NodeId]) -> Vec<Reading> {
        nodes.iter().flat_map(|&node| self.of(node)).copied().collect()
    }

    fn read(&self, binder: &Binder, paths: &Paths, id: NodeId) -> Vec<Reading> {
        let graph = binder.graph;
        let node = &graph[id];
        let one = |kind, space| vec![Reading::new(kind, space, id)];
        if let Some(product) = paths.application(binder, id) {
            return self.transformed(binder, id, &product);
        }
        match (&node.op, &node.args[..]) {
            (&Op::Input(input), _) => match binder.role(input) {
                Role::Position => one(VectorKind::Surface, Some(Space::Model)),
                Role::Normal => one(VectorKind::Normal, Some(Space::Model)),
                Role::Tangent | Role::Bitangent => one(VectorKind::Tangent, Some(Space::Model)),
                _ if binder.inputs[input].kind == InputKind::Attribute || !node.ty.is_spatial() => Vec::new(),
                _ => one(VectorKind::Free(Origin::Input(input)), None),
            },
            (Op::Negate, &[arg]) => self.of(arg).iter().map(|reading| reading.negated_if(true)).collect(),
            (Op::Swizzle(0), &[arg]) => self.of(arg).into(),
            (Op::Select, [_, args @ ..]) => without_bypass(self.all_of(args)),
            (Op::Merge, args) => self.all_of(args),
            // The last column of the inverse view matrix is the camera's place.
            (Op::Element, &[matrix, _]) => {
                let factor = paths.of(matrix).and_then(|path| path.factors.last().copied());
                match factor.and_then(|factor| route(binder, factor)) {
                    Some((Space::View, to)) => one(VectorKind::Free(Origin::Eye), Some(to)),
                    _ => Vec::new(),
                }
            }
            (Op::Construct, &[_, _, last, ..]) if node.ty.is_matrix() => {
                match self.of(last).iter().find(|reading| reading.kind == VectorKind::Normal) {
                    Some(normal) => one(VectorKind::Frame, normal.space),
                    None => Vec::new(),
                }
            }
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
                    (left, paths.of(right).map(Path::transposed))
                };
                let mut readings = self.of(frame).to_vec();
                readings.retain(|reading| reading.kind == VectorKind::Frame);
                moved(binder, readings, &factors.unwrap_or_default())
            }
            (Op::Multiply | Op::Divide, &[left, right]) => self.scaled(binder, left, right),
            (Op::Call(_), _) => self.called(binder, id),
            _ => Vec::new(),
        }
    }

    fn scaled(&self, binder: &Binder, left: NodeId, right: NodeId) -> Vec<Reading> {
        let graph = binder.graph;
        let is_scale_first = graph[left].ty.is_scalar() || self.of(left).is_empty();
        let (vector, scale) = if is_scale_first { (right, left) } else { (left, right) };
        let normalises = matches!(graph[scale].callee(), "length" | "distance" | "inversesqrt" | "sqrt");
        let constant = graph.constant(scale);
        let mut readings = self.of(vector).to_vec();
        for reading in &mut readings {
            reading.is_unit |= normalises;
            reading.negated ^= constant.is_some_and(|scale| scale < 0.0);
        }
        // An input that is scaled by anything but a constant is a colour, or is about to be an offset.
        if !normalises && constant.is_none() {
            readings.extend(self.of(scale));
            readings.retain(|reading| !reading.is_free());
        }
        readings
    }

    fn called(&self, binder: &Binder, id: NodeId) -> Vec<Reading> {
        let node = &binder.graph[id];
        let one = |kind, space| vec![Reading::new(kind, space, id)];
        let is_normal_map =
            |node: NodeId| binder.graph.input_at(node).is_some_and(|input| binder.role(input) == Role::NormalMap);
        match (node.callee(), &node.args[..]) {
            ("normalize", &[arg]) => self.of(arg).iter().map(|&reading| Reading { is_unit: true, ..reading }).collect(),
            ("transpose" | "inverse" | "faceforward" | "dFdx" | "dFdy", &[arg, ..]) => self.of(arg).into(),
            ("mix", &[a, b, _]) => self.all_of(&[a, b]),
            ("reflect", &[line, _]) => self.of(line).iter().filter_map(|line| line.mirrored()).collect(),
            ("cross", &[a, b]) => {
                let Some(first) = self.of(a).first() else { return Vec::new() };
                if self.is(a, VectorKind::Normal) || self.is(b, VectorKind::Normal) {
                    one(VectorKind::Tangent, first.space)
                } else if matches!(first.kind, VectorKind::Surface | VectorKind::Tangent) {
                    one(VectorKind::Normal, first.space)
                } else {
                    Vec::new()
                }
            }
            (_, &[sampler, ..]) if is_normal_map(sampler) => one(VectorKind::Normal, None),
            _ => Vec::new(),
        }
    }

    fn transformed(&self, binder: &Binder, id: NodeId, product: &Application) -> Vec<Reading> {
        let &Application { vector, matrix, ref factors } = product;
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
        moved(binder, readings, factors)
    }

    fn summed(&self, binder: &Binder, id: NodeId, left: NodeId, right: NodeId) -> Vec<Reading> {
        let is_difference = binder.graph[id].op == Op::Subtract;
        let rights: Vec<Reading> = self.of(right).iter().map(|reading| reading.negated_if(is_difference)).collect();
        let is_nothing = |node: NodeId| self.of(node).is_empty() || binder.graph.constant(node) == Some(0.0);
        // The way to a literal origin is the way to the eye, since that is where view space has it.
        if is_nothing(left) || is_nothing(right) {
            let mut readings = if is_nothing(right) { self.of(left).into() } else { rights };
            readings.retain(|reading| !reading.is_free());
            return readings;
        }
        let mut readings = Vec::new();
        for &a in self.of(left) {
            readings.extend(rights.iter().filter_map(|&b| a.plus(b, id)));
        }
        readings
    }
}

/// A branch that passes the normal on as it is says less of its space than one that transforms it.
fn without_bypass(mut readings: Vec<Reading>) -> Vec<Reading> {
    let is_unmoved = |reading: &Reading| reading.kind == VectorKind::Normal && reading.space == Some(Space::Model);
    let is_moved = |reading: &Reading| {
        reading.kind == VectorKind::Normal
            && !is_unmoved(reading)
            && readings.iter().any(|own| is_unmoved(own) && own.made_at == reading.made_at)
    };
    if readings.iter().any(is_moved) {
        readings.retain(|reading| !is_unmoved(reading));
    }
    readings
}

/// The readings that are worth keeping for one node.
fn pruned(binder: &Binder, readings: Vec<Reading>) -> Vec<Reading> {
    let mut kept: Vec<Reading> = Vec::new();
    for reading in readings {
        if kept.iter().any(|known| Reading { made_at: reading.made_at, ..*known } == reading) {
            continue;
        }
        if kept.len() < MOST_READINGS {
            kept.push(reading);
        } else if let Some(Origin::Input(id)) = reading.origin() {
            binder.ran_out(id, Budget::Readings);
        }
    }
    // What stands in for the normal in another branch is no light.
    if kept.iter().any(|reading| reading.kind == VectorKind::Normal) {
        kept.retain(|reading| !reading.is_free());
    }
    kept
}

/// The space that the user or a name says that normals are moved into.
fn space_of_normal_matrix(binder: &Binder) -> Option<Space> {
    let matrices =
        binder.all(|id, input| input.ty.is_matrix() && matches!(binder.role(id), Role::None | Role::NormalMatrix));
    matrices.iter().find_map(|&id| binder.meaning(id).space.or(spellings::matrix(&binder.leaves[id])?.space))
}

/// What `readings` are once they have been through these matrices.
fn moved(binder: &Binder, mut readings: Vec<Reading>, factors: &[Factor]) -> Vec<Reading> {
    let has_normal_matrix = factors.iter().any(|factor| binder.leaves[factor.input].has(spellings::NORMAL));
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
    // A shader that lights the position that the camera has projected is wrong, but the rest of it can still be understood.
    let is_cameras = factors.iter().all(|factor| binder.role(factor.input) != Role::LightMatrix);
    readings
        .retain(|reading| reading.space != Some(Space::Clip) || (is_cameras && reading.kind == VectorKind::Surface));
    readings
}
