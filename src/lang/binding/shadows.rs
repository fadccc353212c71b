//! The form in which a shader reads a shadow map or a projected pattern, and the light that it belongs to.

use super::anchors::Light;
use super::geometry::Geometry;
use super::samplers::lookups;
use super::{Binder, Form, Meaning, Role, Space};
use crate::base::interface::Layout;
use crate::lang::glsl::graph::{Graph, InputId, InputKind, NodeId, Op};

pub(super) fn bind(binder: &mut Binder, geometry: &Geometry, lights: &[Light]) {
    let has = |role| binder.bound.iter().any(|binding| binding.meaning.role == role);
    let has_shadows = has(Role::ShadowMap);
    if !has_shadows && !has(Role::LightMatrix) {
        return;
    }
    let samplers = binder.all(|id, input| input.ty.sampler().is_some() && !lookups(binder, id).is_empty());
    samplers.iter().for_each(|&sampler| claim_matrix(binder, geometry, sampler));
    let (flows, shading) = (flows(binder), shading(binder.graph, lights));
    for sampler in samplers {
        read(binder, &flows, &shading, sampler, lights.len());
    }
    for id in binder
        .open()
        .into_iter()
        .filter(|&id| has_shadows && binder.inputs[id].kind == InputKind::Uniform)
        .collect::<Vec<_>>()
    {
        binder.names[id].look_up(SIZES).into_iter().for_each(|role| _ = binder.give_by_name(id, role));
    }
}

const SIZES: &[(&str, Role)] = &[
    ("texel size|step", Role::ShadowTexel),
    ("shadow* inv* size|res|resolution", Role::ShadowTexel),
    ("shadow* size|res|resolution|width|height|dim* !filter|kernel|offset|light|pcf|sample*|blur", Role::ShadowSize),
];

/// For a product of a matrix and a vector: the vector, the inputs that the matrix is made of in the order that they
/// act, and whether a constant matrix is among its factors.
fn product(graph: &Graph, id: NodeId) -> Option<(NodeId, Vec<InputId>, bool)> {
    let (Op::Multiply, &[left, right], false) = (&graph[id].op, &graph[id].args[..], graph[id].ty.is_matrix()) else {
        return None;
    };
    let (vector, matrix) = if graph[left].ty.is_matrix() { (right, left) } else { (left, right) };
    let (mut work, mut inputs, mut has_constant) = (vec![matrix], Vec::new(), false);
    for _ in 0..16 {
        let Some(node) = work.pop().filter(|&node| graph[node].ty.is_matrix()) else { continue };
        inputs.extend(graph.input_at(node));
        has_constant |= graph[node].op == Op::Construct && graph[node].args.len() == 16;
        work.extend(&graph[node].args);
    }
    if matrix == right {
        inputs.reverse();
    }
    graph[matrix].ty.is_matrix().then_some((vector, inputs, has_constant))
}

/// The last matrix on the way to a shadow map is the light's, whatever it is called, unless the camera uses it too.
fn claim_matrix(binder: &mut Binder, geometry: &Geometry, sampler: InputId) {
    let graph = binder.graph;
    if binder.role(sampler) != Role::ShadowMap || is_cube(binder, sampler) {
        return;
    }
    let reached = graph.reaching(lookups(binder, sampler).iter().map(|&lookup| graph[lookup].args[1]), |_| None);
    let products: Vec<_> =
        (0..reached.len()).filter(|&id| reached[id]).filter_map(|id| Some((id, product(graph, id)?))).collect();
    if products.iter().flat_map(|(_, own)| &own.1).any(|&input| binder.role(input) == Role::LightMatrix) {
        return;
    }
    let Some((node, vector, &input)) = products.last().and_then(|(id, own)| Some((*id, own.0, own.1.last()?))) else {
        return;
    };
    if !graph.reaching(graph.position, |_| None)[binder.inputs[input].node] {
        let space = geometry.of(vector).iter().find_map(|reading| reading.space).unwrap_or(Space::World);
        binder.correct(input, Meaning::in_space(Role::LightMatrix, space), "leads to a place in a shadow map", node);
    }
}

fn is_cube(binder: &Binder, sampler: InputId) -> bool {
    binder.inputs[sampler].ty.sampler().is_some_and(|sampler| sampler.layout == Layout::Cube)
}

/// What has been done to a position since a light's matrix moved it.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// Taken from -1..1 to 0..1.
    is_halved: bool,
    is_divided: bool,
}

/// For each node that comes of a light's matrix. Of several in a row the first does all the work.
fn flows(binder: &mut Binder) -> Vec<Option<Flow>> {
    let graph = binder.graph;
    let mut flows: Vec<Option<Flow>> = Vec::with_capacity(graph.nodes.len());
    for (id, node) in graph.nodes.iter().enumerate() {
        let args = node.args.iter().skip(usize::from(node.op == Op::Select)).filter(|_| !node.is_lookup());
        let mut flow = args
            .filter_map(|&arg| flows[arg])
            .reduce(|a, b| Flow { is_halved: a.is_halved || b.is_halved, is_divided: a.is_divided || b.is_divided });
        let (_, inputs, has_constant) = product(graph, id).unwrap_or_default();
        for input in inputs {
            if binder.role(input) == Role::LightMatrix && flow.replace(flow.unwrap_or_default()).is_some() {
                binder.correct(input, Role::None.into(), "the light's matrix before it does its work too", id);
            }
        }
        flows.push(flow.map(|flow| match (&node.op, &node.args[..]) {
            (Op::Multiply, args) if has_constant || args.iter().any(|&arg| graph.constant(arg) == Some(0.5)) => {
                Flow { is_halved: true, ..flow }
            }
            (Op::Divide, &[_, divisor]) if graph.constant(divisor) == Some(2.0) => Flow { is_halved: true, ..flow },
            (Op::Divide, &[_, divisor]) if flows[divisor].is_some() => Flow { is_divided: true, ..flow },
            _ => flow,
        }));
    }
    flows
}

/// For each node, a bit for each of the first lights whose shading goes into it.
fn shading(graph: &Graph, lights: &[Light]) -> Vec<u64> {
    let mut masks = vec![0; graph.nodes.len()];
    for (index, light) in lights.iter().enumerate().take(64) {
        light.shading_nodes.iter().for_each(|&node| masks[node] |= 1 << index);
    }
    for (id, node) in graph.nodes.iter().enumerate() {
        masks[id] = node.args.iter().fold(masks[id], |all, &arg| all | masks[arg]);
    }
    masks
}

/// The lights whose shading is scaled or chosen by what `lookups` read.
fn dimmed(graph: &Graph, shading: &[u64], lookups: &[NodeId]) -> u64 {
    let (mut depends, mut mask) = (vec![false; graph.nodes.len()], 0);
    for (id, node) in graph.nodes.iter().enumerate() {
        depends[id] = lookups.contains(&id) || node.args.iter().any(|&arg| depends[arg]);
        let is_chosen = node.op == Op::Select && depends[node.args[0]] && node.ty.rows() > 1;
        if depends[id] && (node.op == Op::Multiply || node.callee() == "mix" || is_chosen) {
            mask = node.args.iter().filter(|&&arg| !depends[arg]).fold(mask, |all, &arg| all | shading[arg]);
        }
    }
    mask
}

fn read(binder: &mut Binder, flows: &[Option<Flow>], shading: &[u64], sampler: InputId, light_count: usize) {
    let (graph, lookups) = (binder.graph, lookups(binder, sampler));
    let (is_shadow, places) =
        (binder.role(sampler) == Role::ShadowMap, lookups.iter().map(|&lookup| graph[lookup].args[1]));
    let flow = places.clone().find_map(|place| flows[place]);
    if !is_shadow && flow.is_none() {
        return;
    }
    let reached = graph.reaching(places, |_| None);
    let sources = binder.all(|id, _| binder.node_of(id).is_some_and(|node| reached[node]));
    // A cube is looked up by the line from its own light.
    let own = sources.iter().filter(|&&id| binder.role(id) == Role::LightPosition && is_cube(binder, sampler));
    let mut covers: Vec<usize> = own.filter_map(|&id| binder.bound[id].light).collect();
    if covers.is_empty() {
        let mask = Some(dimmed(graph, shading, &lookups)).filter(|mask| *mask != 0).unwrap_or(u64::MAX);
        covers = (0..light_count.min(64)).filter(|light| mask >> light & 1 == 1).collect();
    }
    // The texel, as far as the comparison that it ends in.
    let texels = binder.spread(lookups[0], |_, from| !is_test(graph, from));
    let tests: Vec<NodeId> = texels.iter().copied().filter(|&node| is_test(graph, node)).collect();
    let depth =
        texels.iter().flat_map(|&node| &graph[node].args).filter(|arg| !reached[**arg] || graph[**arg].ty.is_scalar());
    let depth = depth.filter_map(|&arg| flows[arg]).next().filter(|_| is_shadow).or(flow).unwrap_or_default();
    let flow = flow.unwrap_or_default();
    let is_parallel = !flow.is_divided && !graph[lookups[0]].callee().contains("Proj") && !is_cube(binder, sampler);
    let form = match (flow.is_halved, depth.is_halved) {
        (true, true) => Form::Unbiased,
        (true, false) => Form::DepthBiased,
        (false, _) => Form::Biased,
    };
    for id in sources {
        if binder.role(id) == Role::LightMatrix {
            binder.give(id, Meaning { form: Some(form), is_parallel, ..Role::LightMatrix.into() }, "", None);
            binder.bound[id].covers = covers.clone();
        }
    }
    if is_shadow {
        let carriers = binder.spread(lookups[0], |user, from| binder.repackages(user, from));
        let form = carriers.iter().any(|&node| graph[node].op == Op::Swizzle(1)).then_some(Form::Moments);
        binder.give(sampler, Meaning { form, is_parallel, ..Role::ShadowMap.into() }, "", None);
    }
    binder.bound[sampler].covers = covers;
    if is_shadow && is_cube(binder, sampler) {
        far_plane(binder, lookups[0], &tests);
    }
}

fn is_test(graph: &Graph, node: NodeId) -> bool {
    matches!(graph[node].op, Op::Compare(_)) || graph[node].callee() == "step"
}

/// What the distances in a cube are shares of: the texel is multiplied by it, or the true distance divided.
fn far_plane(binder: &mut Binder, lookup: NodeId, tests: &[NodeId]) {
    let graph = binder.graph;
    let scaled = binder.uses(lookup).into_iter().filter(|&(user, _)| graph[user].op == Op::Multiply);
    let factors = scaled.filter_map(|(user, own)| Some((user, *graph[user].args.iter().find(|&&arg| arg != own)?)));
    let compares = graph[graph[lookup].args[0]].ty.sampler().is_some_and(|sampler| sampler.compares);
    let compared = graph.reaching(if compares { &graph[lookup].args[1..] } else { tests }.iter().copied(), |_| None);
    let is_length = |node: &NodeId| matches!(graph[*node].callee(), "length" | "distance");
    let divisions = (0..compared.len()).filter(|&id| compared[id] && graph[id].op == Op::Divide).filter(|&id| {
        std::iter::successors(graph[id].args.first(), |&&node| graph[node].args.first()).take(2).any(is_length)
    });
    let mut candidates = factors.filter(|_| !compares).chain(divisions.map(|id| (id, graph[id].args[1])));
    if let Some((node, far)) = candidates.find_map(|(node, scale)| Some((node, binder.subject(scale)?))) {
        binder.give(far, Role::ShadowFar, "the distances in a shadow cube are shares of it", Some(node));
    }
}
