//! A starting value for each uniform: by its role, by its name, or else the one that does least to what it meets.

use std::collections::BTreeMap;

use super::falloff::TERMS;
use super::{Binder, Role};
use crate::base::interface::Type;
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

const BY_ROLE: &[(Role, &[f64])] = &[
    (Role::LightColor, &[1.0]),
    (Role::LightIntensity, &[1.0]),
    (Role::LightDiffuse, &[0.9]),
    (Role::LightSpecular, &[1.0]),
    (Role::LightTarget, &[0.0]),
    (Role::SpotExponent, &[4.0]),
    (Role::Falloff, &[TERMS[0].1, TERMS[1].1, TERMS[2].1, 50.0]),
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

/// What the two colours of a hemisphere light, or of a shading from cool to warm, are called.
const SIDES: &str = "sky|top|up|upper|warm|ground|bottom|down|lower|cool";
const DARK_SIDE: &str = "ground|bottom|down|lower|cool|cold|dark*";

const BY_NAME: &[(&str, f64)] = &[
    ("gamma", 2.2),
    ("fog* density", 0.02),
    ("fog* start|near|min|begin", 20.0),
    ("fog* end|far|max|dist*", 80.0),
    ("fog* col*", 0.5),
    ("far", 25.0),
    ("variance", 0.00002),
    ("bleed*", 0.2),
    ("bias|epsilon", 0.005),
    ("height|parallax|disp* scale|factor|amount|strength", 0.02),
    ("alpha|opacity|ao|occlusion|exposure !cut*|threshold|test|ref", 1.0),
    ("transparen*|offset*|shift|translat*|add", 0.0),
    ("level*|band*|steps|shades|samples", 4.0),
    ("ior|eta|refract*", 1.5),
    ("cut*|threshold", 0.1),
    ("pow*|exp|exponent", 3.0),
    ("f0|r0|fresnel", 0.04),
    ("rim", 0.2),
    ("outline|ink|edge|wire*|shadow* col*|tint", 0.1),
    ("col|color*|colour* !map", 0.8),
];

pub(super) fn choose(binder: &mut Binder) {
    let is_textured = binder.bound.iter().any(|binding| binding.meaning.role == Role::ColorMap);
    for id in binder.all(|_, input| input.kind == InputKind::Uniform && input.ty.components() > 0) {
        let (ty, meaning) = (binder.inputs[id].ty, binder.bound[id].meaning);
        let term = TERMS.iter().find(|term| term.0 == meaning.role).map(|term| vec![term.1]);
        let start = match meaning.role {
            _ if ty.is_matrix() => {
                (0..ty.components()).map(|index| f64::from(index / ty.rows() == index % ty.rows())).collect()
            }
            _ if !binder.bound[id].start.is_empty() => binder.bound[id].start.clone(),
            Role::InnerCone | Role::OuterCone => {
                vec![meaning.cone_unit().store(if meaning.role == Role::InnerCone { 22.0 } else { 30.0 })]
            }
            Role::Ambient | Role::MaterialAmbient | Role::LightAmbient => ambient(binder, id, is_textured),
            // Some shaders add the material's colour to the map's, and take black to mean "use the map".
            Role::MaterialColor | Role::MaterialSpecular if is_added_to_a_map(binder, id) => vec![0.0],
            Role::MaterialColor if ty.is_spatial() && !is_textured => CLAY.into(),
            Role::MaterialColor => vec![1.0],
            Role::None => guess(binder, id),
            role => {
                term.or_else(|| BY_ROLE.iter().find(|row| row.0 == role).map(|row| row.1.into())).unwrap_or_default()
            }
        };
        let full_scale = if meaning.role.is_shade() { full_scale(binder, id) } else { 1.0 };
        let start: Vec<f64> = start.iter().map(|level| level * full_scale).collect();
        let is_colour =
            meaning.role.is_shade() || meaning.role == Role::LightTarget || binder.leaves[id].has("col|color*|colour*");
        let component = |index: usize| {
            if index == 3 && is_colour && ty.columns() == 1 {
                Some(1.0)
            } else {
                start.get(index).or(start.first()).copied()
            }
        };
        binder.bound[id].start = (0..ty.components()).filter_map(component).collect();
        if start.is_empty() {
            binder.bound[id].start.clear();
        }
    }
    tell_ends_apart(binder);
}

/// Shading that blends two equal colours shows nothing, so one of them starts darker: the one that is called so, or the first.
fn tell_ends_apart(binder: &mut Binder) {
    const DARKER: f64 = 0.2;
    let graph = binder.graph;
    let colours = binder.all(|id, input| {
        let is_colour = binder.role(id).is_shade() || binder.leaves[id].has("col|color*|colour*");
        input.kind == InputKind::Uniform && input.ty.is_spatial() && !input.has_initialiser && is_colour
    });
    // For each sum or blend, the colours that are its ends, scaled or not, by their place among its arguments.
    let mut ends: BTreeMap<NodeId, Vec<(usize, InputId)>> = BTreeMap::new();
    for id in colours {
        let Some(node) = binder.node_of(id) else { continue };
        let scales = |user: NodeId, from: NodeId| binder.repackages(user, from) || graph[user].op == Op::Multiply;
        for carrier in binder.spread(node, scales) {
            for &user in &binder.users[carrier] {
                let is_mix = graph[user].callee() == "mix";
                let follows_shading = is_mix && graph[user].args.last().is_some_and(|&share| is_shaded(binder, share));
                let has_sides = (is_mix || graph[user].op == Op::Add) && binder.leaves[id].has(SIDES);
                let is_blend = follows_shading || has_sides;
                let place = graph[user].args.iter().take(2).position(|&arg| arg == carrier);
                if let Some(place) = place.filter(|_| is_blend) {
                    ends.entry(user).or_default().push((place, id));
                }
            }
        }
    }
    for ends in ends.values() {
        let end = |place: usize| {
            let is_on_both = |id: InputId| ends.contains(&(1 - place, id));
            ends.iter().find(|own| own.0 == place && !is_on_both(own.1)).map(|own| own.1)
        };
        let (Some(first), Some(second)) = (end(0), end(1)) else { continue };
        if binder.bound[first].start != binder.bound[second].start {
            continue;
        }
        let darker = if binder.leaves[second].has(DARK_SIDE) { second } else { first };
        for level in binder.bound[darker].start.iter_mut().take(3) {
            *level *= DARKER;
        }
    }
}

/// 255 for a colour that the shader divides by that, 100 for a percentage, and otherwise 1.
fn full_scale(binder: &Binder, id: InputId) -> f64 {
    let graph = binder.graph;
    let uses = binder.uses_of(id);
    let divisor = uses
        .iter()
        .find(|(user, _)| graph[*user].op == Op::Divide)
        .and_then(|(user, _)| graph.constant(graph[*user].args[1]));
    divisor.filter(|divisor| [100.0, 255.0, 256.0].contains(divisor)).unwrap_or(1.0)
}

/// Whether a dot product, and so presumably lighting, is close behind `node`.
fn is_shaded(binder: &Binder, node: NodeId) -> bool {
    let mut work = std::collections::VecDeque::from([node]);
    std::iter::from_fn(|| work.pop_front().inspect(|&next| work.extend(&binder.graph[next].args)))
        .take(200)
        .any(|node| binder.graph[node].callee() == "dot")
}

fn is_ambient(role: Role) -> bool {
    matches!(role, Role::Ambient | Role::MaterialAmbient | Role::LightAmbient)
}

/// The inputs that are multiplied together with this one.
fn cofactors(binder: &Binder, id: InputId) -> Vec<InputId> {
    let is_product = |node: NodeId| matches!(binder.graph[node].op, Op::Multiply | Op::Construct | Op::Swizzle(_));
    let mut work = binder.node_of(id).map(|node| binder.spread(node, |user, _| is_product(user))).unwrap_or_default();
    let mut found = Vec::new();
    for _ in 0..200 {
        let Some(node) = work.pop() else { break };
        found.extend(binder.graph.input_at(node).filter(|other| *other != id));
        work.extend(binder.graph[node].args.iter().filter(|_| is_product(node)));
    }
    found
}

/// Ambient light is dim, but of the factors that make it up only one should be.
fn ambient(binder: &Binder, id: InputId, is_textured: bool) -> Vec<f64> {
    let rank = |id: InputId| {
        (
            !binder.inputs[id].has_initialiser,
            binder.role(id) == Role::MaterialAmbient,
            !binder.inputs[id].ty.is_scalar(),
            id,
        )
    };
    match cofactors(binder, id).into_iter().any(|other| is_ambient(binder.role(other)) && rank(other) < rank(id)) {
        _ if is_added_to_a_map(binder, id) && binder.role(id) == Role::MaterialAmbient => vec![0.0],
        true if binder.role(id) == Role::MaterialAmbient && binder.inputs[id].ty.is_spatial() && !is_textured => {
            CLAY.into()
        }
        true => vec![1.0],
        false => vec![AMBIENT],
    }
}

fn is_added_to_a_map(binder: &Binder, id: InputId) -> bool {
    let graph = binder.graph;
    let uses = binder.uses_of(id);
    !uses.is_empty()
        && uses
            .iter()
            .all(|&(user, _)| graph[user].op == Op::Add && graph[user].args.iter().any(|&arg| graph[arg].is_lookup()))
}

fn guess(binder: &mut Binder, id: InputId) -> Vec<f64> {
    let (graph, ty) = (binder.graph, binder.inputs[id].ty);
    binder.bound[id].is_doubtful = true;
    if let Some(value) =
        binder.leaves[id].look_up(BY_NAME).or(binder.names[id].look_up(&BY_NAME[1..5])).filter(|_| ty != Type::BOOL)
    {
        return vec![if ty.is_real() { value } else { value.round() }];
    }
    let uses = binder.uses_of(id);
    let is_all =
        |test: &dyn Fn(NodeId, NodeId) -> bool| !uses.is_empty() && uses.iter().all(|&(user, own)| test(user, own));
    let is_end_of_shading = |end: usize| {
        is_all(&|user, own| {
            graph[user].callee() == "mix"
                && graph[user].args.len() == 3
                && graph[user].args[end] == own
                && is_shaded(binder, graph[user].args[2])
        })
    };
    // A plane for `gl_ClipDistance`, which some drivers obey unasked. This one has everything in front of it.
    if binder.bound[id].is_unused && ty.components() == 4 && is_all(&|user, _| graph[user].callee() == "dot") {
        return vec![0.0, 0.0, 0.0, 1.0];
    }
    let ends = binder.blends(id).map(|mix| [0, 1].map(|end| is_shaded(binder, graph[mix].args[end])));
    let value = if is_end_of_shading(0) {
        AMBIENT
    } else if let Some([first, second]) = ends.filter(|[first, second]| first != second) {
        // All of the end that is lit.
        f64::from(second && !first)
    } else if is_all(&|user, _| matches!(graph[user].op, Op::Add | Op::Subtract | Op::Element)) {
        0.0
    } else if ty.is_real()
        && is_all(&|user, own| {
            matches!(graph[user].op, Op::Compare(_))
                || matches!(graph[user].callee(), "step" | "smoothstep")
                || (graph[user].callee() == "mix" && graph[user].args.last() == Some(&own))
        })
    {
        0.5
    } else {
        // An integer that does nothing that we can see is most often an index.
        f64::from(ty.is_real() || ty == Type::BOOL || !uses.is_empty())
    };
    vec![value]
}
