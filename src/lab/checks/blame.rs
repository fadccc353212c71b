//! The line that a fault most likely comes from, by what each value in the graph is made of.

use rustc_hash::FxHashMap;

use crate::base::diagnostic::Place;
use crate::base::interface::{Stage, pattern};
use crate::lang::binding::{Reach, Role, Sources};
use crate::lang::glsl::graph::{Graph, Node, NodeId, Op};
use crate::model::params::Light;
use crate::render::compile::Pipeline;

const NORMAL: Sources = Sources::one(0);
/// The position or direction of the light that is being checked.
const LIGHT: Sources = Sources::one(1);
const CONE: Sources = Sources::one(2);

pub struct Suspects<'s> {
    pipeline: &'s Pipeline,
    graph: &'s Graph,
    reach: Reach,
    /// For each node, whether it has in it the length of a line to the light.
    has_distance: Vec<bool>,
    is_used: Vec<bool>,
}

fn reach(pipeline: &Pipeline, graph: &Graph, light: &Light) -> Reach {
    let mut sources = FxHashMap::default();
    for param in pipeline.params.attributes.iter().chain(pipeline.params.members(light)) {
        let source = match param.role() {
            Role::Normal => NORMAL,
            Role::LightPosition | Role::LightDirection => LIGHT,
            Role::InnerCone | Role::OuterCone => CONE,
            _ => continue,
        };
        sources.insert(pattern(&param.name), source);
    }
    Reach::new(graph, graph.inputs.iter().filter_map(|input| Some((input.node, *sources.get(&input.name)?))))
}

/// Whether a node has the light in it, but has not met the normal yet.
fn is_line_to_light(reach: &Reach, id: NodeId) -> bool {
    reach.has(id, LIGHT) && !reach.has(id, NORMAL)
}

fn distances(graph: &Graph, reach: &Reach) -> Vec<bool> {
    let mut has_distance: Vec<bool> = Vec::with_capacity(graph.nodes.len());
    for (id, node) in graph.nodes.iter().enumerate() {
        let is_square = node.callee() == "dot" && node.args.first() == node.args.get(1);
        let is_length = is_square || matches!(node.callee(), "length" | "distance");
        let is_scaling = matches!(node.op, Op::Divide | Op::Multiply) && node.ty.is_spatial();
        let normalises_by_hand = is_scaling && reach.at(node.args[0]) == LIGHT && !has_distance[node.args[0]];
        let is_line = is_line_to_light(reach, id);
        if is_line && is_length {
            has_distance.push(true);
        } else if is_line && normalises_by_hand {
            has_distance.push(false);
        } else {
            has_distance.push(node.args.iter().any(|&arg| has_distance[arg]));
        }
    }
    has_distance
}

impl<'s> Suspects<'s> {
    pub fn new(pipeline: &'s Pipeline, light: &Light) -> Self {
        let graph = &pipeline.main().analysis.graph;
        let reach = reach(pipeline, graph, light);
        let has_distance = distances(graph, &reach);
        let is_used = graph.reaching(graph.outputs.iter().copied(), |_| None);
        Self { pipeline, graph, reach, has_distance, is_used }
    }

    fn has(&self, id: NodeId, wanted: Sources) -> bool {
        self.reach.has(id, wanted)
    }

    fn used(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        self.graph.nodes.iter().enumerate().filter(|(id, _)| self.is_used[*id])
    }

    fn place(&self, node: &Node) -> Option<Place> {
        self.pipeline.main().analysis.live.text(node.site.stage)?.place(node.site.offset..node.site.offset + 1)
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
        let sides = dots.flat_map(|(_, node)| &node.args);
        let lines: Vec<NodeId> = sides.copied().filter(|&arg| is_line_to_light(&self.reach, arg)).collect();
        let is_unit =
            |node: &Node| node.callee() == "normalize" || (node.op == Op::Divide && self.has_distance[node.args[1]]);
        !lines.is_empty() && lines.iter().all(|&line| is_unit(&self.graph[line]))
    }

    pub fn diffuse(&self) -> Option<Place> {
        self.first(|id, node| node.callee() == "dot" && self.has(id, NORMAL | LIGHT))
    }

    pub fn highlight(&self) -> Option<Place> {
        let is_power_of_shading = |_, node: &Node| {
            let is_power = node.callee() == "pow" && node.ty.is_scalar();
            is_power && node.args.first().is_some_and(|&base| self.has(base, NORMAL | LIGHT))
        };
        self.first(is_power_of_shading).or_else(|| self.diffuse())
    }

    pub fn cone(&self) -> Option<Place> {
        let is_cosine =
            |id, node: &Node| node.callee() == "dot" && self.reach.at(id) == LIGHT && !self.has_distance[id];
        self.first(|id, _| self.has(id, CONE | LIGHT)).or_else(|| self.first(is_cosine))
    }

    fn is_falloff(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        node.op == Op::Divide && node.ty.is_scalar() && self.has_distance[id] && !self.has(id, NORMAL)
    }

    /// Each falloff, whether or not the picture depends on it.
    fn falloffs(&self) -> impl Iterator<Item = NodeId> {
        (0..self.graph.nodes.len()).filter(|&id| self.is_falloff(id))
    }

    pub fn falloff(&self) -> Option<Place> {
        self.first(|id, _| self.is_falloff(id))
    }

    /// Whether the shader divides by the distance, but never uses the result.
    pub fn has_unused_falloff(&self) -> bool {
        let divisions: Vec<NodeId> = self.falloffs().filter(|&id| self.has_distance[self.graph[id].args[1]]).collect();
        !divisions.is_empty() && divisions.iter().all(|&id| !self.is_used[id])
    }

    /// Where shading that has the distance in it is added to shading that has not.
    pub fn escape(&self) -> Option<Place> {
        let is_bare = |&arg: &NodeId| self.has(arg, NORMAL | LIGHT) && !self.has_distance[arg];
        let is_mixed_sum =
            |id: NodeId, node: &Node| node.op == Op::Add && self.has_distance[id] && node.args.iter().any(is_bare);
        let any_falloff = || self.falloffs().find_map(|id| self.place(&self.graph[id]));
        self.first(is_mixed_sum).or_else(any_falloff).or_else(|| self.diffuse())
    }

    /// The first that the user's vertex shader does with the normal, or else its declaration.
    pub fn normal_transform(&self) -> Option<Place> {
        let is_in_vertex = |id, node: &Node| node.site.stage == Stage::Vertex && self.has(id, NORMAL);
        self.first(|id, node| is_in_vertex(id, node) && !node.args.is_empty()).or_else(|| self.first(is_in_vertex))
    }
}
