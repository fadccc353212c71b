//! Tells from the data flow what a pass writes to each output, and what it takes each texel for.

use crate::base::interface::Type;
use crate::lang::binding::{Reach, Role, Sources, spellings};
use crate::lang::glsl::graph::{Graph, InputId, InputKind, Node, NodeId, Op};
use crate::lang::glsl::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Position,
    Normal,
    Depth,
    /// Only single channels of it are read.
    Scalar,
    Color,
}

const POSITION: Sources = Sources::one(0);
const NORMAL: Sources = Sources::one(1);
const TEXEL: Sources = Sources::one(2);
const MATRIX: Sources = Sources::one(3);
const OTHER_VECTOR: Sources = Sources::one(4);

/// The arguments that a vector's direction comes from. A scalar has none, and neither has a texel.
fn vector_args(node: &Node) -> &[NodeId] {
    match (&node.op, &node.args[..]) {
        _ if node.is_lookup() || node.ty.is_scalar() => &[],
        (Op::Select, [_, values @ ..]) => values,
        (_, args) => args,
    }
}

fn all_args(node: &Node) -> &[NodeId] {
    &node.args
}

/// Which of the vertex's attributes each node of a whole program is made of.
pub struct Attributes {
    as_vector: Reach,
    in_any_way: Reach,
}

impl Attributes {
    pub fn new(graph: &Graph, roles: &[Role]) -> Self {
        let sources = || {
            graph.inputs.iter().zip(roles).map(|(input, role)| match role {
                Role::Position => (input.node, POSITION),
                Role::Normal | Role::Tangent | Role::Bitangent => (input.node, NORMAL),
                _ => (input.node, Sources::NONE),
            })
        };
        Self {
            as_vector: Reach::through(graph, sources(), vector_args),
            in_any_way: Reach::through(graph, sources(), all_args),
        }
    }

    pub fn content(&self, output: NodeId) -> Content {
        if self.as_vector.has(output, NORMAL) {
            Content::Normal
        } else if self.as_vector.has(output, POSITION) {
            Content::Position
        } else {
            Content::Color
        }
    }

    pub fn has_normal(&self, output: NodeId) -> bool {
        self.in_any_way.has(output, NORMAL)
    }
}

/// How a fragment shader reads one sampler.
pub struct Lookups<'g> {
    graph: &'g Graph,
    sampler: InputId,
    lookups: Vec<NodeId>,
    /// For each node, whether it is still the texel's vector, at most scaled, turned or normalised.
    carries: Vec<bool>,
    reach: Reach,
}

impl<'g> Lookups<'g> {
    pub fn new(graph: &'g Graph, sampler: InputId) -> Self {
        let ids = 0..graph.nodes.len();
        let reads = |id: &NodeId| graph[*id].is_lookup() && graph.input_at(graph[*id].args[0]) == Some(sampler);
        let lookups: Vec<NodeId> = ids.clone().filter(reads).collect();
        let source = |id: NodeId| match graph.input_at(id).map(|input| &graph.inputs[input]) {
            _ if reads(&id) => TEXEL,
            Some(input) if input.ty.is_matrix() => MATRIX,
            Some(input) if input.kind == InputKind::Uniform && input.ty.is_spatial() => OTHER_VECTOR,
            _ => Sources::NONE,
        };
        let reach = Reach::through(graph, ids.clone().map(|id| (id, source(id))), all_args);
        let mut carries = Vec::with_capacity(graph.nodes.len());
        for id in ids {
            carries.push(reads(&id) || passes_on(graph, id, &carries));
        }
        Self { graph, sampler, lookups, carries, reach }
    }

    /// Whether it is read at a place that the pixel alone decides, as what another pass has drawn is.
    pub fn is_by_pixel(&self) -> bool {
        self.lookups.iter().any(|&lookup| {
            let behind = self.graph.behind([self.graph[lookup].args[1]]);
            !self.graph.nodes.iter().zip(behind).any(|(node, is_behind)| is_behind && node.is_lookup())
        })
    }

    /// The nodes that take the vector as an argument.
    fn users(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.graph.nodes.iter().enumerate().filter(|(_, node)| node.args.iter().any(|&arg| self.carries[arg]))
    }

    pub fn content(&self) -> Content {
        let meets_vector = |node: &Node| {
            let is_other = |&arg: &NodeId| !self.carries[arg] && self.graph[arg].ty.is_spatial();
            node.args.iter().any(|arg| is_other(arg) && !is_fixed(self.graph, *arg))
        };
        let any = |test: &dyn Fn(&Node) -> bool| self.users().any(|(_, node)| test(node));
        let is_direction = any(&|node| matches!(node.callee(), "dot" | "reflect" | "cross") && meets_vector(node));
        let is_point = any(&|node| (node.op == Op::Subtract || node.callee() == "distance") && meets_vector(node));
        let name = Name::new(&self.graph.inputs[self.sampler].name);
        if self.is_moved_as_point() && !self.is_packed() && !name.has("norm*") {
            Content::Position
        } else if is_direction && (!is_point || any(&|node| node.callee() == "normalize")) {
            Content::Normal
        } else if is_point || (any(&|node| node.op == Op::Negate) && name.has(spellings::POSITION)) {
            Content::Position
        } else if name.has("norm*") {
            Content::Normal
        } else if name.has("pos|position*") {
            Content::Position
        } else if any(&|node| node.ty.is_spatial() && !matches!(node.op, Op::Select | Op::Merge)) || self.is_output() {
            Content::Color
        } else if name.has("depth") || !self.unprojecting_matrices().is_empty() {
            Content::Depth
        } else {
            Content::Scalar
        }
    }

    /// Matches `matrix * vec4(texel, 1.0)`.
    fn is_moved_as_point(&self) -> bool {
        let graph = self.graph;
        let is_point = |&id: &NodeId| {
            graph[id].op == Op::Construct
                && self.carries[id]
                && graph[id].args.last().and_then(|&w| graph.constant(w)) == Some(1.0)
        };
        self.users().any(|(_, node)| {
            node.op == Op::Multiply && graph[node.args[0]].ty.is_matrix() && node.args.iter().any(is_point)
        })
    }

    fn is_output(&self) -> bool {
        self.graph.outputs.iter().any(|&output| self.carries[output])
    }

    /// Whether the vector is stored from 0 to 1, and is doubled or has a half taken off.
    pub fn is_packed(&self) -> bool {
        self.users().any(|(_, node)| {
            let has = |number| node.args.iter().any(|&arg| self.graph.constant(arg) == Some(number));
            (node.op == Op::Multiply && has(2.0)) || (node.op == Op::Subtract && has(0.5))
        })
    }

    /// Whether the point that it gives is negated to make the line of sight, as is right only in view space.
    pub fn is_seen_from_origin(&self) -> bool {
        self.graph.nodes.iter().enumerate().any(|(id, node)| {
            let is_point = node.ty.is_spatial() && self.reach.has(id, TEXEL) && !self.reach.has(id, OTHER_VECTOR);
            node.op == Op::Negate && is_point
        })
    }

    /// The matrices that take a point made of this depth out of clip space.
    pub fn unprojecting_matrices(&self) -> Vec<&'g str> {
        let graph = self.graph;
        let mut names = Vec::new();
        for node in graph.nodes.iter().filter(|node| node.op == Op::Multiply) {
            let &[matrix, point] = &node.args[..] else { continue };
            let is_in_clip_space = self.reach.has(point, TEXEL) && !self.reach.has(point, MATRIX);
            if graph[matrix].ty.is_matrix() && graph[point].ty == Type::vector(4) && is_in_clip_space {
                let behind = graph.behind([matrix]);
                let inputs = graph.inputs.iter().filter(|input| input.ty.is_matrix() && behind[input.node]);
                names.extend(inputs.map(|input| input.name.as_str()));
            }
        }
        names
    }

    /// The array of offsets that moves the place of a lookup, as ambient occlusion's kernel does.
    pub fn kernel(&self) -> Option<InputId> {
        let behind = self.graph.behind(self.lookups.iter().map(|&lookup| self.graph[lookup].args[1]));
        self.graph.inputs.iter().position(|input| {
            let is_vectors = input.name.ends_with("[]") && !input.ty.is_matrix() && input.ty.rows() > 1;
            is_vectors && input.kind == InputKind::Uniform && !input.has_initialiser && behind[input.node]
        })
    }
}

/// Whether a value is written out in the code, as the weights of a luminance are.
fn is_fixed(graph: &Graph, id: NodeId) -> bool {
    let is_number = graph.input_at(id).is_some_and(|input| graph.inputs[input].kind == InputKind::Number);
    let is_list = graph[id].op == Op::Construct && graph[id].args.iter().all(|&arg| graph.constant(arg).is_some());
    is_number || is_list || graph.constant(id).is_some()
}

fn passes_on(graph: &Graph, id: NodeId, carries: &[bool]) -> bool {
    let node = &graph[id];
    if !node.ty.is_spatial() || !vector_args(node).iter().any(|&arg| carries[arg]) {
        return false;
    }
    match node.op {
        Op::Swizzle(_) | Op::Construct | Op::Select | Op::Merge => true,
        Op::Add | Op::Subtract | Op::Multiply | Op::Divide => {
            node.args.iter().any(|&arg| is_fixed(graph, arg) || graph[arg].ty.is_matrix())
        }
        _ => node.callee() == "normalize",
    }
}
