//! A starting value for each uniform: by its role, by its name, or else the one that does least to what it meets.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;

use super::binder::{Binder, Use};
use super::falloff::{COEFFICIENTS, SPARE_COMPONENT};
use super::role::Role;
use super::{spellings, vertices};
use crate::base::interface::Type;
use crate::lang::glsl::graph::{InputId, NodeId, Op};

const BY_ROLE: &[(Role, &[f64])] = &[
    (Role::LightColor, &[1.0]),
    (Role::LightIntensity, &[1.0]),
    (Role::LightDiffuse, &[0.9]),
    (Role::LightSpecular, &[1.0]),
    (Role::LightTarget, &[0.0]),
    (Role::SpotExponent, &[4.0]),
    (Role::Falloff, &[COEFFICIENTS[0].start, COEFFICIENTS[1].start, COEFFICIENTS[2].start, SPARE_COMPONENT]),
    (Role::LightRange, &[15.0]),
    (Role::ShadowFar, &[25.0]),
    (Role::LightEnabled, &[1.0]),
    (Role::MaterialSpecular, &[0.5]),
    (Role::Emission, &[0.0]),
    (Role::Shininess, &[32.0]),
    (Role::Roughness, &[0.45]),
    (Role::Metallic, &[0.0]),
];

const AMBIENT: f64 = 0.12;
/// A warm clay, for a surface that has no colour map.
const CLAY: [f64; 3] = [0.85, 0.66, 0.5];

const INNER_CONE_DEGREES: f64 = 22.0;
const OUTER_CONE_DEGREES: f64 = 30.0;
/// The darker end of a blend starts at this share of the other.
const DARKER: f64 = 0.2;
/// A dot product counts as close behind a value if it is among this many of the nodes that the value is made of.
const CLOSE_NODES: usize = 200;

pub fn choose(binder: &mut Binder) {
    let is_textured = binder.has(Role::ColorMap);
    for (id, input) in binder.inputs.iter().enumerate() {
        if vertices::is_unfed_factor(binder, id) {
            binder.traits[id].start = vec![1.0; input.ty.components()];
        }
        if !binder.is_uniform(id) || input.ty.components() == 0 {
            continue;
        }
        let levels = if input.ty.is_matrix() {
            identity(input.ty)
        } else if !binder.traits[id].start.is_empty() {
            binder.traits[id].start.clone()
        } else if matches!(binder.role(id), Role::None | Role::ShadowBias) {
            binder.traits[id].is_doubtful = true;
            guess(binder, id)
        } else {
            by_role(binder, id, is_textured)
        };
        binder.traits[id].start = filled_out(binder, id, &levels);
    }
    tell_ends_apart(binder);
}

fn identity(ty: Type) -> Vec<f64> {
    // Two columns of four are a dual quaternion, which is at rest with only its first `w` set.
    if ty == Type::matrix(2, 4) {
        return (0..8).map(|index| f64::from(index == 3)).collect();
    }
    (0..ty.components()).map(|index| f64::from(index / ty.rows() == index % ty.rows())).collect()
}

fn by_role(binder: &Binder, id: InputId, is_textured: bool) -> Vec<f64> {
    let meaning = binder.meaning(id);
    if let Some(coefficient) = COEFFICIENTS.iter().find(|coefficient| coefficient.role == meaning.role) {
        return vec![coefficient.start];
    }
    let surface = if binder.inputs[id].ty.is_spatial() && !is_textured { CLAY.to_vec() } else { vec![1.0] };
    match meaning.role {
        Role::InnerCone => vec![meaning.cone_unit().store(INNER_CONE_DEGREES)],
        Role::OuterCone => vec![meaning.cone_unit().store(OUTER_CONE_DEGREES)],
        // Some shaders add the material's colour to the map's, and take black to mean "use the map".
        Role::MaterialColor | Role::MaterialSpecular | Role::MaterialAmbient if is_added_to_a_map(binder, id) => {
            vec![0.0]
        }
        role if is_ambient(role) && is_dim_factor(binder, id) => vec![AMBIENT],
        Role::Ambient | Role::LightAmbient => vec![1.0],
        Role::MaterialColor | Role::MaterialAmbient => surface,
        role => BY_ROLE.iter().find(|(own, _)| *own == role).map(|(_, start)| start.to_vec()).unwrap_or_default(),
    }
}

fn is_colour(binder: &Binder, id: InputId) -> bool {
    binder.role(id).is_shade() || binder.leaves[id].has(spellings::COLOR)
}

/// Makes a value for each component from a few levels, on the scale that the shader expects.
fn filled_out(binder: &Binder, id: InputId, levels: &[f64]) -> Vec<f64> {
    let Some(first) = levels.first() else { return Vec::new() };
    let ty = binder.inputs[id].ty;
    let role = binder.role(id);
    let scale = if role.is_shade() { full_scale(binder, id) } else { 1.0 };
    let mut start: Vec<f64> = (0..ty.components()).map(|index| levels.get(index).unwrap_or(first) * scale).collect();
    let ends_in_one = ty.columns() == 1 && (is_colour(binder, id) || role == Role::LightTarget);
    if ends_in_one && let Some(last) = start.get_mut(3) {
        *last = 1.0;
    }
    start
}

/// Shading that blends two equal colours shows nothing, so one of them starts darker: the one that is called so, or
/// else the first.
fn tell_ends_apart(binder: &mut Binder) {
    for [firsts, seconds] in ends_of_blends(binder).into_values() {
        let Some(&first) = firsts.iter().find(|id| !seconds.contains(id)) else { continue };
        let Some(&second) = seconds.iter().find(|id| !firsts.contains(id)) else { continue };
        if binder.traits[first].start != binder.traits[second].start {
            continue;
        }
        let darker = if binder.leaves[second].has(spellings::DARK_SIDE) { second } else { first };
        for level in binder.traits[darker].start.iter_mut().take(3) {
            *level *= DARKER;
        }
    }
}

/// For each blend, the colours that are in each of its two ends, scaled or not.
fn ends_of_blends(binder: &Binder) -> BTreeMap<NodeId, [Vec<InputId>; 2]> {
    let graph = binder.graph;
    let scales = |user: NodeId, from: NodeId| binder.repackages(user, from) || graph[user].op == Op::Multiply;
    let mut ends: BTreeMap<NodeId, [Vec<InputId>; 2]> = BTreeMap::new();
    for (id, input) in graph.inputs.iter().enumerate() {
        let is_ours_to_choose = binder.is_uniform(id) && !binder.inputs[id].has_initialiser;
        if !is_ours_to_choose || !input.ty.is_spatial() || !is_colour(binder, id) {
            continue;
        }
        let is_side = binder.leaves[id].has(spellings::SIDES);
        for carrier in binder.spread(input.node, scales) {
            for &user in &binder.users[carrier] {
                let Some(place) = graph[user].args.iter().take(2).position(|&arg| arg == carrier) else { continue };
                if is_blend(binder, user, is_side) {
                    // In `a + (b - a) * t` the first end is the one that is subtracted.
                    let end = if graph[user].op == Op::Subtract { 1 - place } else { place };
                    ends.entry(user).or_default()[end].push(id);
                }
            }
        }
    }
    ends
}

/// Whether a node blends two colours by the shading. For a colour that is named as a side, any blend counts.
fn is_blend(binder: &Binder, id: NodeId, is_side: bool) -> bool {
    let graph = binder.graph;
    let is_scaled_by_shading = |used: Use| {
        graph[used.user].op == Op::Multiply && binder.other_operand(used).is_some_and(|share| is_shaded(binder, share))
    };
    match (&graph[id].op, graph[id].callee(), &graph[id].args[..]) {
        (_, "mix", &[_, _, share]) => is_side || is_shaded(binder, share),
        (Op::Add, ..) => is_side,
        (Op::Subtract, ..) => is_side || binder.uses(id).into_iter().any(is_scaled_by_shading),
        _ => false,
    }
}

/// Returns 255 for a colour that the shader divides by that, 100 for a percentage, and otherwise 1.
fn full_scale(binder: &Binder, id: InputId) -> f64 {
    let graph = binder.graph;
    let division = binder.uses_of(id).into_iter().find(|used| graph[used.user].op == Op::Divide);
    let divisor = division.and_then(|used| graph.constant(graph[used.user].args[1]));
    divisor.filter(|divisor| [100.0, 255.0, 256.0].contains(divisor)).unwrap_or(1.0)
}

/// Whether a dot product, and so presumably lighting, is close behind `node`.
fn is_shaded(binder: &Binder, node: NodeId) -> bool {
    let mut work = VecDeque::from([node]);
    for _ in 0..CLOSE_NODES {
        let Some(next) = work.pop_front() else { break };
        if binder.graph[next].callee() == "dot" {
            return true;
        }
        work.extend(&binder.graph[next].args);
    }
    false
}

fn is_ambient(role: Role) -> bool {
    matches!(role, Role::Ambient | Role::MaterialAmbient | Role::LightAmbient)
}

/// The inputs that are multiplied together with this one.
fn cofactors(binder: &Binder, id: InputId) -> Vec<InputId> {
    let graph = binder.graph;
    let Some(own) = binder.node_of(id) else { return Vec::new() };
    let is_product = |node: NodeId| matches!(graph[node].op, Op::Multiply | Op::Construct | Op::Swizzle(_));
    let mut work = binder.spread(own, |user, _| is_product(user));
    let mut seen = FxHashSet::from_iter([own]);
    let mut found = Vec::new();
    while let Some(node) = work.pop() {
        if !seen.insert(node) {
            continue;
        }
        found.extend(graph.input_at(node));
        if is_product(node) {
            work.extend(&graph[node].args);
        }
    }
    found
}

/// Ambient light is dim, but of the factors that make it up only one should be: the one that ranks first.
fn is_dim_factor(binder: &Binder, id: InputId) -> bool {
    let rank = |id: InputId| {
        let input = &binder.inputs[id];
        let is_material = binder.role(id) == Role::MaterialAmbient;
        (!input.has_initialiser, is_material, !input.ty.is_scalar(), id)
    };
    !cofactors(binder, id).into_iter().any(|other| is_ambient(binder.role(other)) && rank(other) < rank(id))
}

fn is_added_to_a_map(binder: &Binder, id: InputId) -> bool {
    let graph = binder.graph;
    let adds_texel = |used: Use| {
        let node = &graph[used.user];
        node.op == Op::Add && node.args.iter().any(|&arg| graph[arg].is_lookup())
    };
    binder.only_use(id, adds_texel).is_some()
}

fn guess(binder: &Binder, id: InputId) -> Vec<f64> {
    let ty = binder.inputs[id].ty;
    if ty != Type::BOOL
        && let Some(value) = spellings::start(&binder.leaves[id], &binder.names[id])
    {
        return vec![if ty.is_real() { value } else { value.round() }];
    }
    // This is a plane for `gl_ClipDistance`, which some drivers obey unasked. Zeros clip nothing, whatever its sign.
    let is_dotted = binder.only_use(id, |used| binder.graph[used.user].callee() == "dot").is_some();
    if (is_dotted || binder.names[id].has("plane|clip*")) && binder.is_unused(id) && ty.components() == 4 {
        return vec![0.0; 4];
    }
    vec![by_use(binder, id)]
}

/// The value that does least to what the input meets.
fn by_use(binder: &Binder, id: InputId) -> f64 {
    let graph = binder.graph;
    let ty = binder.inputs[id].ty;
    let is_unlit_end = |used: Use| match (graph[used.user].callee(), &graph[used.user].args[..]) {
        ("mix", &[first, _, share]) => first == used.carrier && is_shaded(binder, share),
        _ => false,
    };
    if binder.only_use(id, is_unlit_end).is_some() {
        return AMBIENT;
    }
    // A blend of a lit end and an unlit one starts with all of the lit end.
    if let Some(mix) = binder.blends(id)
        && let [first, second, _] = graph[mix].args[..]
        && is_shaded(binder, first) != is_shaded(binder, second)
    {
        return f64::from(is_shaded(binder, second));
    }
    let is_offset = |used: Use| matches!(graph[used.user].op, Op::Add | Op::Subtract | Op::Element);
    if binder.only_use(id, is_offset).is_some() {
        return 0.0;
    }
    let is_threshold = |used: Use| {
        let node = &graph[used.user];
        let is_share = node.callee() == "mix" && node.args.last() == Some(&used.carrier);
        is_share || matches!(node.op, Op::Compare(_)) || matches!(node.callee(), "step" | "smoothstep")
    };
    if ty.is_real() && binder.only_use(id, is_threshold).is_some() {
        return 0.5;
    }
    // An integer that does nothing that we can see is most often an index.
    let is_index = !ty.is_real() && ty != Type::BOOL && binder.uses_of(id).is_empty();
    if is_index { 0.0 } else { 1.0 }
}
