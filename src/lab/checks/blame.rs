//! The line that a fault most likely comes from, by what each value in the graph is made of.

use crate::base::diagnostic::Place;
use crate::base::interface::{Stage, pattern};
use crate::lang::binding::Role;
use crate::lang::glsl::graph::{Graph, Node, NodeId, Op};
use crate::model::params::Light;
use crate::render::document::Shader;

const NORMAL: u8 = 1;
/// This light's position or direction.
const LIGHT: u8 = 2;
const CONE: u8 = 4;
/// The length of something that has this light in it, and no normal.
const DISTANCE: u8 = 8;

pub struct Suspects<'s> {
    shader: &'s Shader,
    graph: &'s Graph,
    /// For each node.
    parts: Vec<u8>,
    is_used: Vec<bool>,
}

impl<'s> Suspects<'s> {
    pub fn new(shader: &'s Shader, light: &Light) -> Self {
        let graph = shader.code.facts().graph;
        let sources: rustc_hash::FxHashMap<String, u8> =
            (shader.params.attributes.iter().chain(shader.params.members(light)))
                .map(|param| match param.role() {
                    Role::Normal => (pattern(&param.name), NORMAL),
                    Role::LightPosition | Role::LightDirection => (pattern(&param.name), LIGHT),
                    role => (pattern(&param.name), if role.is_cone() { CONE } else { 0 }),
                })
                .collect();
        let mut parts: Vec<u8> = Vec::with_capacity(graph.nodes.len());
        for (id, node) in graph.nodes.iter().enumerate() {
            let own = graph.input_at(id).and_then(|input| sources.get(&graph.inputs[input].name));
            let made_of = node.args.iter().fold(own.copied().unwrap_or(0), |all, &arg| all | parts[arg]);
            let is_length = matches!(node.callee(), "length" | "distance")
                || (node.callee() == "dot" && node.args.first() == node.args.get(1));
            let is_scaled =
                matches!(node.op, Op::Divide | Op::Multiply) && node.ty.is_spatial() && parts[node.args[0]] == LIGHT;
            parts.push(match made_of & (LIGHT | NORMAL) == LIGHT {
                true if is_length => made_of | DISTANCE,
                // Normalising by hand.
                true if is_scaled => made_of & !DISTANCE,
                _ => made_of,
            });
        }
        Self { shader, graph, parts, is_used: graph.reaching(graph.outputs.iter().copied(), |_| None) }
    }

    fn has(&self, id: NodeId, wanted: u8) -> bool {
        self.parts[id] & wanted == wanted
    }

    fn used(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        self.graph.nodes.iter().enumerate().filter(|(id, _)| self.is_used[*id])
    }

    fn place(&self, node: &Node) -> Option<Place> {
        self.shader.code.live.text(node.site.stage)?.place(node.site.offset..node.site.offset + 1)
    }

    fn first(&self, test: impl Fn(NodeId, &Node) -> bool) -> Option<Place> {
        self.used().filter(|(id, node)| test(*id, node)).find_map(|(_, node)| self.place(node))
    }

    /// Whether the picture depends on a call to one of these in that stage.
    pub fn calls(&self, stage: Stage, names: &[&str]) -> bool {
        self.used().any(|(_, node)| node.site.stage == stage && names.contains(&node.callee()))
    }

    /// Whether the light meets the normal before either is interpolated, as it does on its way into tangent space.
    pub fn meet_in_vertex_stage(&self) -> bool {
        self.used().any(|(id, node)| node.site.stage == Stage::Vertex && self.has(id, NORMAL | LIGHT))
    }

    /// Whether the vertex shader normalises something other than the normal.
    pub fn has_unit_varying(&self) -> bool {
        self.used()
            .any(|(id, node)| node.site.stage == Stage::Vertex && node.callee() == "normalize" && !self.has(id, NORMAL))
    }

    /// Whether each line to the light is normalised just before it meets the normal.
    pub fn normalises_light(&self) -> bool {
        let dots = self.used().filter(|(id, node)| node.callee() == "dot" && self.has(*id, LIGHT | NORMAL));
        let mut lines = dots
            .flat_map(|(_, node)| &node.args)
            .filter(|&&arg| self.parts[arg] & (LIGHT | NORMAL) == LIGHT)
            .peekable();
        let is_unit =
            |node: &Node| node.callee() == "normalize" || (node.op == Op::Divide && self.has(node.args[1], DISTANCE));
        lines.peek().is_some() && lines.all(|&line| is_unit(&self.graph[line]))
    }

    pub fn diffuse(&self) -> Option<Place> {
        self.first(|id, node| node.callee() == "dot" && self.has(id, NORMAL | LIGHT))
    }

    pub fn highlight(&self) -> Option<Place> {
        self.first(|_, node| {
            node.callee() == "pow"
                && node.ty.is_scalar()
                && node.args.first().is_some_and(|&base| self.has(base, NORMAL | LIGHT))
        })
        .or_else(|| self.diffuse())
    }

    pub fn cone(&self) -> Option<Place> {
        self.first(|id, _| self.has(id, CONE | LIGHT))
            .or_else(|| self.first(|id, node| node.callee() == "dot" && self.parts[id] == LIGHT))
    }

    fn is_falloff(&self, id: NodeId, node: &Node) -> bool {
        node.op == Op::Divide && node.ty.is_scalar() && self.has(id, DISTANCE) && !self.has(id, NORMAL)
    }

    pub fn falloff(&self) -> Option<Place> {
        self.first(|id, node| self.is_falloff(id, node))
    }

    /// A division by the distance that nothing uses.
    pub fn has_unused_falloff(&self) -> bool {
        let mut falloffs = self
            .graph
            .nodes
            .iter()
            .enumerate()
            .filter(|(id, node)| self.is_falloff(*id, node) && self.has(node.args[1], DISTANCE))
            .peekable();
        falloffs.peek().is_some() && falloffs.all(|(id, _)| !self.is_used[id])
    }

    /// Where shading that has the distance in it is added to shading that has not.
    pub fn escape(&self) -> Option<Place> {
        let is_bare = |&arg: &NodeId| self.has(arg, NORMAL | LIGHT) && !self.has(arg, DISTANCE);
        self.first(|id, node| node.op == Op::Add && self.has(id, DISTANCE) && node.args.iter().any(is_bare))
            .or_else(|| {
                self.graph
                    .nodes
                    .iter()
                    .enumerate()
                    .filter(|(id, node)| self.is_falloff(*id, node))
                    .find_map(|(_, node)| self.place(node))
            })
            .or_else(|| self.diffuse())
    }

    /// The first that the user's vertex shader does with the normal, or else its declaration.
    pub fn normal_transform(&self) -> Option<Place> {
        let is_in_vertex = |id, node: &Node| node.site.stage == Stage::Vertex && self.has(id, NORMAL);
        self.first(|id, node| is_in_vertex(id, node) && !node.args.is_empty()).or_else(|| self.first(is_in_vertex))
    }
}
