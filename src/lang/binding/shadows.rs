//! The form in which a shader reads a shadow map or a projected pattern, and the light that it belongs to.

use super::binder::{Binder, Budget};
use super::evidence::{Evidence, Strength};
use super::geometry::Geometry;
use super::lights::Light;
use super::meaning::{Form, Meaning};
use super::reach::{Reach, Sources};
use super::role::{Role, Space};
use super::samplers::{is_test, value_args};
use super::spellings;
use crate::base::interface::Layout;
use crate::lang::glsl::graph::{Graph, InputId, NodeId, Op};

const MOST_PRODUCT_NODES: usize = 16;

pub fn bind(binder: &mut Binder, geometry: &Geometry, lights: &[Light]) {
    let has_shadows = binder.has(Role::ShadowMap);
    if !has_shadows && !binder.has(Role::LightMatrix) {
        return;
    }
    let samplers = binder.all(|id, input| input.ty.sampler().is_some() && !binder.lookups(id).is_empty());
    for &sampler in &samplers {
        binder.weigh(light_matrix(binder, geometry, sampler));
    }
    let (flows, spare_matrices) = flows(binder);
    binder.weigh(spare_matrices);

    let mut starts = Vec::new();
    for (index, light) in lights.iter().enumerate() {
        starts.extend(light.shading_nodes.iter().map(|&node| (node, Sources::one(index))));
    }
    let shading = Reach::new(binder.graph, starts);
    for sampler in samplers {
        let Some(map) = Map::new(binder, &flows, sampler) else { continue };
        let covers = map.lights(binder, &shading, lights.len());
        for id in map.sources_with(binder, Role::LightMatrix).into_iter().chain([sampler]) {
            binder.traits[id].covers.clone_from(&covers);
        }
        binder.weigh(map.forms(binder, &flows));
        binder.weigh(map.far_plane(binder));
        binder.weigh(map.biases(binder));
    }
    if has_shadows {
        binder.weigh(sizes(binder));
    }
}

fn sizes(binder: &Binder) -> Vec<Evidence> {
    let uniforms = binder.open().into_iter().filter(|&id| binder.is_uniform(id));
    uniforms.filter_map(|id| Some(binder.named(id, binder.names[id].look_up(spellings::SHADOW_SIZES)?))).collect()
}

/// A product of a matrix and a vector. Unlike a path, it counts matrices in arrays and constant ones too.
struct Projection {
    node: NodeId,
    vector: NodeId,
    /// The inputs that the matrix is made of, in the order that they act.
    inputs: Vec<InputId>,
    has_constant: bool,
}

impl Projection {
    fn at(binder: &Binder, node: NodeId) -> Option<Self> {
        let graph = binder.graph;
        let (Op::Multiply, &[left, right]) = (&graph[node].op, &graph[node].args[..]) else { return None };
        let (vector, matrix) = if graph[left].ty.is_matrix() { (right, left) } else { (left, right) };
        if graph[node].ty.is_matrix() || !graph[matrix].ty.is_matrix() {
            return None;
        }
        let mut projection = Self { node, vector, inputs: Vec::new(), has_constant: false };
        let mut work = vec![matrix];
        for _ in 0..MOST_PRODUCT_NODES {
            let Some(part) = work.pop() else { break };
            projection.inputs.extend(graph.input_at(part));
            projection.has_constant |= graph[part].op == Op::Construct && graph[part].args.len() == 16;
            work.extend(graph[part].args.iter().filter(|&&arg| graph[arg].ty.is_matrix()));
        }
        for id in work.into_iter().filter_map(|part| graph.input_at(part)) {
            binder.ran_out(id, Budget::Factors);
        }
        if matrix == right {
            projection.inputs.reverse();
        }
        Some(projection)
    }
}

fn places(graph: &Graph, lookups: &[NodeId]) -> Vec<NodeId> {
    lookups.iter().map(|&lookup| graph[lookup].args[1]).collect()
}

fn is_cube(binder: &Binder, sampler: InputId) -> bool {
    binder.inputs[sampler].ty.sampler().is_some_and(|sampler| sampler.layout == Layout::Cube)
}

/// The last matrix on the way to a shadow map is the light's, whatever it is called, unless the camera uses it too.
fn light_matrix(binder: &Binder, geometry: &Geometry, sampler: InputId) -> Option<Evidence> {
    let graph = binder.graph;
    if binder.role(sampler) != Role::ShadowMap || is_cube(binder, sampler) {
        return None;
    }
    let reached = graph.reaching(places(graph, &binder.lookups(sampler)), |_| None);
    let projections: Vec<_> =
        (0..reached.len()).filter(|&id| reached[id]).filter_map(|id| Projection::at(binder, id)).collect();
    if projections.iter().flat_map(|own| &own.inputs).any(|&input| binder.role(input) == Role::LightMatrix) {
        return None;
    }
    let last = projections.last()?;
    let input = *last.inputs.last()?;
    let is_cameras = graph.reaching(graph.position, |_| None)[binder.inputs[input].node];
    if is_cameras {
        return None;
    }
    let space = geometry.of(last.vector).iter().find_map(|reading| reading.space).unwrap_or(Space::World);
    let meaning = Meaning::in_space(Role::LightMatrix, space);
    Some(Evidence::of_use(input, meaning, "leads to a place in a shadow map", last.node))
}

/// What has been done to a position since a light's matrix moved it.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// It has been taken from -1..1 to 0..1.
    is_halved: bool,
    is_divided: bool,
}

impl Flow {
    fn merged(self, other: Self) -> Self {
        Self { is_halved: self.is_halved || other.is_halved, is_divided: self.is_divided || other.is_divided }
    }
}

/// The flow at each node that comes of a light's matrix. Of several such matrices in a row the first does all the
/// work, so this also returns the evidence against the others.
fn flows(binder: &Binder) -> (Vec<Option<Flow>>, Vec<Evidence>) {
    let graph = binder.graph;
    let mut flows: Vec<Option<Flow>> = Vec::with_capacity(graph.nodes.len());
    let mut spare = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        let mut flow = value_args(node).iter().filter_map(|&arg| flows[arg]).reduce(Flow::merged);
        let projection = Projection::at(binder, id);
        for &input in projection.iter().flat_map(|own| &own.inputs) {
            if binder.role(input) != Role::LightMatrix {
                continue;
            }
            if flow.is_some() {
                let reason = "the light's matrix before it does its work too";
                spare.push(Evidence::new(input, Role::None, Strength::Proof, reason).at(id));
            }
            flow.get_or_insert_default();
        }
        if let Some(flow) = &mut flow {
            let has_constant = projection.is_some_and(|own| own.has_constant);
            let is_half = |&arg: &NodeId| graph.constant(arg) == Some(0.5);
            match (&node.op, &node.args[..]) {
                (Op::Multiply, args) if has_constant || args.iter().any(is_half) => flow.is_halved = true,
                (Op::Divide, &[_, divisor]) if graph.constant(divisor) == Some(2.0) => flow.is_halved = true,
                (Op::Divide, &[_, divisor]) if flows[divisor].is_some() => flow.is_divided = true,
                _ => {}
            }
        }
        flows.push(flow);
    }
    (flows, spare)
}

/// A shadow map, or a pattern that a light projects.
struct Map {
    sampler: InputId,
    /// There is at least one.
    lookups: Vec<NodeId>,
    is_shadow: bool,
    is_cube: bool,
    /// The flow of the place where it is read.
    flow: Option<Flow>,
    /// For each node, whether that place depends on it.
    is_in_place: Vec<bool>,
}

impl Map {
    fn new(binder: &Binder, flows: &[Option<Flow>], sampler: InputId) -> Option<Self> {
        let lookups = binder.lookups(sampler);
        let places = places(binder.graph, &lookups);
        let is_shadow = binder.role(sampler) == Role::ShadowMap;
        let flow = places.iter().find_map(|&place| flows[place]);
        if !is_shadow && flow.is_none() {
            return None;
        }
        let is_in_place = binder.graph.reaching(places, |_| None);
        Some(Self { sampler, lookups, is_shadow, is_cube: is_cube(binder, sampler), flow, is_in_place })
    }

    /// The inputs with this role that go into the place where the map is read.
    fn sources_with(&self, binder: &Binder, role: Role) -> Vec<InputId> {
        binder.all(|id, _| binder.role(id) == role && binder.node_of(id).is_some_and(|node| self.is_in_place[node]))
    }

    fn lights(&self, binder: &Binder, shading: &Reach, light_count: usize) -> Vec<usize> {
        // A cube is looked up by the line from its own light.
        let positions = self.sources_with(binder, Role::LightPosition);
        let own: Vec<usize> = positions.iter().filter_map(|&id| binder.traits[id].light).collect();
        if self.is_cube && !own.is_empty() {
            return own;
        }
        let dimmed = self.dimmed(binder.graph, shading);
        (0..light_count).filter(|&light| dimmed.is_empty() || dimmed.contains(Sources::one(light))).collect()
    }

    /// The lights whose shading is scaled or chosen by the texels.
    fn dimmed(&self, graph: &Graph, shading: &Reach) -> Sources {
        const TEXEL: Sources = Sources::one(0);
        let texels = Reach::new(graph, self.lookups.iter().map(|&lookup| (lookup, TEXEL)));
        let mut dimmed = Sources::NONE;
        for (id, node) in graph.nodes.iter().enumerate() {
            let is_chosen = node.op == Op::Select && texels.has(node.args[0], TEXEL) && node.ty.rows() > 1;
            let is_scaled = texels.has(id, TEXEL) && (node.op == Op::Multiply || node.callee() == "mix");
            if is_chosen || is_scaled {
                for &arg in node.args.iter().filter(|&&arg| !texels.has(arg, TEXEL)) {
                    dimmed = dimmed | shading.at(arg);
                }
            }
        }
        dimmed
    }

    /// The texel, as far as the comparisons that it ends in.
    fn texels(&self, binder: &Binder) -> Vec<NodeId> {
        binder.spread(self.lookups[0], |_, from| !is_test(binder.graph, from))
    }

    /// The flow of the depth that the texel is compared with.
    fn depth(&self, binder: &Binder, flows: &[Option<Flow>]) -> Option<Flow> {
        if !self.is_shadow {
            return None;
        }
        let graph = binder.graph;
        let texels = self.texels(binder);
        let met = texels.iter().flat_map(|&node| &graph[node].args);
        met.filter(|&&arg| !self.is_in_place[arg] || graph[arg].ty.is_scalar()).find_map(|&arg| flows[arg])
    }

    /// The details of the map and of its matrices.
    fn forms(&self, binder: &Binder, flows: &[Option<Flow>]) -> Vec<Evidence> {
        let graph = binder.graph;
        let lookup = self.lookups[0];
        let place = self.flow.unwrap_or_default();
        let depth = self.depth(binder, flows).unwrap_or(place);
        let is_parallel = !place.is_divided && !graph[lookup].callee().contains("Proj") && !self.is_cube;
        let form = match (place.is_halved, depth.is_halved) {
            (true, true) => Form::Unbiased,
            (true, false) => Form::DepthBiased,
            (false, _) => Form::Biased,
        };
        let mut found = Vec::new();
        for id in self.sources_with(binder, Role::LightMatrix) {
            found.push(Evidence::of_details(id, Meaning { form: Some(form), is_parallel, ..Role::LightMatrix.into() }));
        }
        if self.is_shadow {
            let carriers = binder.spread(lookup, |user, from| binder.repackages(user, from));
            let reads_second_channel = carriers.iter().any(|&node| graph[node].op == Op::Swizzle(1));
            let form = reads_second_channel.then_some(Form::Moments);
            found.push(Evidence::of_details(self.sampler, Meaning { form, is_parallel, ..Role::ShadowMap.into() }));
        }
        found
    }

    /// The numbers that shift one side of the comparison with the texel, alone or as the factor and limits of a slope.
    fn biases(&self, binder: &Binder) -> Vec<Evidence> {
        let graph = binder.graph;
        let compares = binder.inputs[self.sampler].ty.sampler().is_some_and(|sampler| sampler.compares);
        let tests: Vec<NodeId> = match (self.is_shadow, compares) {
            (false, _) => Vec::new(),
            (true, true) => self.lookups.iter().map(|&lookup| graph[lookup].args[1]).collect(),
            (true, false) => self.texels(binder).into_iter().filter(|&node| is_test(graph, node)).collect(),
        };
        let sides = tests.iter().flat_map(|&test| &graph[test].args);
        let shifts = sides.filter(|&&side| matches!(graph[side].op, Op::Add | Op::Subtract));
        let mut work: Vec<(NodeId, NodeId)> = shifts.map(|&shift| (graph[shift].args[1], shift)).collect();
        let mut found = Vec::new();
        for _ in 0..MOST_PRODUCT_NODES {
            let Some((node, shift)) = work.pop() else { break };
            if let Some(input) = graph.input_at(node).filter(|&input| !binder.is_decided(input)) {
                found.push(Evidence::of_use(input, Role::ShadowBias, "shifts a depth before the shadow test", shift));
            } else if graph[node].op == Op::Multiply || matches!(graph[node].callee(), "max" | "min") {
                work.extend(graph[node].args.iter().map(|&arg| (arg, shift)));
            }
        }
        found
    }

    /// What the distances in a cube are shares of: the texel is multiplied by it, or the true distance divided.
    fn far_plane(&self, binder: &Binder) -> Option<Evidence> {
        if !self.is_shadow || !self.is_cube {
            return None;
        }
        let graph = binder.graph;
        let lookup = self.lookups[0];
        let evidence = |scale: NodeId, user: NodeId| {
            let reason = "the distances in a shadow cube are shares of it";
            Some(Evidence::of_use(binder.subject(scale)?, Role::ShadowFar, reason, user))
        };
        let compares = binder.inputs[self.sampler].ty.sampler().is_some_and(|sampler| sampler.compares);
        let tests: Vec<NodeId> = if compares {
            graph[lookup].args.iter().copied().skip(1).collect()
        } else {
            let mut products = binder.uses(lookup).into_iter().filter(|used| graph[used.user].op == Op::Multiply);
            if let Some(found) = products.find_map(|used| evidence(binder.other_operand(used)?, used.user)) {
                return Some(found);
            }
            self.texels(binder).into_iter().filter(|&node| is_test(graph, node)).collect()
        };
        let compared = graph.reaching(tests, |_| None);
        let mut divisions = (0..compared.len()).filter(|&id| compared[id] && divides_length(graph, id));
        divisions.find_map(|id| evidence(graph[id].args[1], id))
    }
}

/// Matches `length(v) / far` and `(length(v) - bias) / far`.
fn divides_length(graph: &Graph, id: NodeId) -> bool {
    let dividends = std::iter::successors(graph[id].args.first(), |&&node| graph[node].args.first());
    graph[id].op == Op::Divide && dividends.take(2).any(|&node| matches!(graph[node].callee(), "length" | "distance"))
}
