//! Sorts the remaining inputs into those of a light, of the surface and of the scene.

use super::binder::Binder;
use super::evidence::{Evidence, Strength};
use super::geometry::{Dot, Geometry};
use super::lights::Light;
use super::meaning::Meaning;
use super::reach::{Reach, Sources};
use super::reading::{Origin, VectorKind};
use super::role::{Role, Space};
use super::spellings::{self, LIGHT, MATERIAL};
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// The start of a value that is scaled into the power of a highlight, which most often runs from 0 to 1.
const GLOSS: f64 = 0.3;

pub fn bind(binder: &mut Binder, geometry: &Geometry, lights: &[Light]) {
    for power in binder.weigh(shininess(binder, geometry)) {
        if power.meaning.role == Role::None {
            binder.traits[power.input].start = vec![GLOSS];
        }
    }

    let mut starts = Vec::new();
    for (index, light) in lights.iter().enumerate() {
        let nodes = light.shading_nodes.iter().chain(&light.point_nodes);
        starts.extend(nodes.map(|&node| (node, Sources::one(index))));
    }
    let reach = Reach::new(binder.graph, starts);

    for id in binder.all(|id, _| is_unsorted(binder, id)) {
        let owner = owner(binder, lights, &reach, id);
        binder.weigh(of_scene(binder, id, owner, geometry.lighting_space));
        if !binder.is_decided(id) || binder.role(id).is_of_light() {
            binder.weigh(of_light_or_surface(binder, lights, id, owner, geometry.lighting_space));
        }
        if binder.role(id).is_of_light() || (owner.is_inside && !binder.is_decided(id)) {
            binder.traits[id].light = owner.light;
        }
    }
    binder.weigh(unnamed_colors(binder, &reach, lights.len()));

    // One value for a whole array of lights belongs to none of them.
    for (input, traits) in binder.inputs.iter().zip(&mut binder.traits) {
        let is_of_array = traits.light.is_some_and(|light| binder.inputs[lights[light].anchor].is_in_array());
        if is_of_array && !input.is_in_array() {
            traits.light = None;
        }
    }
}

fn is_unsorted(binder: &Binder, id: InputId) -> bool {
    let input = &binder.inputs[id];
    let is_value = input.kind != InputKind::Attribute && !input.ty.is_matrix() && input.ty.sampler().is_none();
    let is_sorted = binder.traits[id].light.is_some() || (binder.is_decided(id) && !binder.role(id).is_of_light());
    if !is_value || is_sorted || is_counted(&input.name) {
        return false;
    }
    // A sum starts at zero, and a blend factor is no colour, whatever either is called.
    let is_zero = binder.is_literal(id) && input.value.iter().take(3).all(|number| *number == 0.0);
    let is_blend_factor =
        input.ty.is_scalar() && !binder.names[id].has(spellings::BLENDING_MATERIAL) && binder.blends(id).is_some();
    !is_zero && !is_blend_factor
}

fn of_scene(binder: &Binder, id: InputId, owner: Owner, lighting_space: Space) -> Option<Evidence> {
    let ty = binder.inputs[id].ty;
    let leaf = &binder.leaves[id];
    if !binder.is_uniform(id) || (owner.is_inside && ty.is_scalar()) {
        return None;
    }
    let by_path = spellings::scene(&binder.names[id], ty).filter(|_| !owner.is_inside && ty.is_spatial());
    let role = spellings::scene(leaf, ty).or(by_path)?;
    let named_space = spellings::space(leaf).filter(|_| leaf.has(spellings::OUTSIDE_VIEW));
    let space = role.has_space().then_some(named_space.unwrap_or(lighting_space));
    Some(binder.named(id, Meaning::in_space(role, space)))
}

fn of_light_or_surface(
    binder: &Binder,
    lights: &[Light],
    id: InputId,
    owner: Owner,
    lighting_space: Space,
) -> Option<Evidence> {
    let role = named_role(binder, id, owner.is_inside).filter(|role| *role != Role::None)?;
    // A cone that no spotlight's angle was seen to meet may be a flag, as 180 is in old GL.
    let is_of_spot = owner.light.is_some_and(|light| !lights[light].spot_nodes.is_empty());
    if role.is_cone() && is_of_spot && binder.node_of(id).is_some() {
        return None;
    }
    let space = role.has_space().then_some(lighting_space);
    let unit = role.is_cone().then(|| spellings::unit(&binder.leaves[id]));
    Some(binder.named(id, Meaning { unit, ..Meaning::in_space(role, space) }))
}

fn named_role(binder: &Binder, id: InputId, is_inside: bool) -> Option<Role> {
    let ty = binder.inputs[id].ty;
    let name = &binder.names[id];
    let leaf = &binder.leaves[id];
    let is_surface = leaf.has(MATERIAL)
        || leaf.has(spellings::SURFACE_TERM)
        || (name.has(MATERIAL) && !leaf.has(LIGHT) && !is_inside);
    let is_sky = !is_inside && is_ambient_of_scene(binder, id);
    let is_symbol = leaf.words().count() <= 2 && ty.is_spatial() && leaf.has(spellings::LIGHT_SYMBOL);
    let seems_of_light = is_inside || name.has(LIGHT) || leaf.has(spellings::LIGHT_TERM) || is_symbol;

    if seems_of_light
        && !is_surface
        && !is_sky
        && let Some(role) = spellings::of_light(leaf, ty)
    {
        // Positions and directions that are in use have been found already.
        let is_stray_place = matches!(role, Role::LightPosition | Role::LightDirection) && !is_inside;
        let is_limit = ty.is_real() && leaf.fits(spellings::LIMIT);
        return (!is_stray_place && !is_limit).then_some(role);
    }
    if is_sky && name.has(LIGHT) && ty.is_real() {
        return Some(Role::Ambient);
    }
    let role = spellings::of_surface(leaf, ty).filter(|role| !is_inside || !role.is_shade())?;
    // The rest of the path can narrow what the last part says, as in `material.ambient` and `fog.color`.
    match (role, spellings::of_surface(name, ty)) {
        (Role::Ambient, Some(whole @ Role::MaterialAmbient)) => Some(whole),
        (Role::MaterialColor, Some(whole @ (Role::Ambient | Role::None))) => Some(whole),
        _ => Some(role),
    }
}

/// "The ambient light" is the scene's, unless it is one term of a light among others.
fn is_ambient_of_scene(binder: &Binder, id: InputId) -> bool {
    let name = &binder.names[id];
    if !name.has(spellings::AMBIENT) || binder.inputs[id].is_in_array() {
        return false;
    }
    let is_member = !binder.parent(id).is_empty();
    is_member || (binder.stem(id).is_empty() && !spellings::has_light_before_ambient(name))
}

fn is_highlight(binder: &Binder, dot: &Dot) -> bool {
    match (dot.left.kind, dot.right.kind) {
        (VectorKind::Mirrored(_), _) | (VectorKind::Halfway(..), VectorKind::Normal) => true,
        (VectorKind::Free(Origin::Input(id)), VectorKind::Normal) => binder.role(id) == Role::HalfVector,
        _ => false,
    }
}

fn shininess(binder: &Binder, geometry: &Geometry) -> Vec<Evidence> {
    let mut found = Vec::new();
    for dot in geometry.dots(binder).iter().filter(|dot| is_highlight(binder, dot)) {
        found.extend(binder.uses(dot.node).iter().filter_map(|used| exponent_of(binder, used.user)));
    }
    found
}

fn exponent_of(binder: &Binder, power: NodeId) -> Option<Evidence> {
    let graph = binder.graph;
    let ("pow", &[_, exponent]) = (graph[power].callee(), &graph[power].args[..]) else { return None };
    let id = binder.subject(exponent)?;
    // `pow(x, 128.0 * gloss)` and `pow(x, 1.0 / roughness)` take values of another size.
    let at_ten = graph.evaluate(exponent, &|node| (Some(node) == binder.node_of(id)).then_some(10.0));
    if at_ten.is_some_and(|value| (5.0..=40.0).contains(&value)) {
        return Some(Evidence::of_use(id, Role::Shininess, "the power of a highlight", power));
    }
    let is_scalar = binder.inputs[id].ty.is_scalar();
    is_scalar.then(|| Evidence::of_use(id, Role::None, "scaled into the power of a highlight", power))
}

/// The lights whose shading an input multiplies.
fn lights_scaled(binder: &Binder, reach: &Reach, id: InputId) -> Sources {
    let Some(node) = binder.node_of(id) else { return Sources::NONE };
    let scales = |user: NodeId, from: NodeId| {
        let is_product = matches!(binder.graph[user].op, Op::Multiply | Op::Divide);
        reach.at(from).is_empty() && (is_product || binder.repackages(user, from))
    };
    binder.spread(node, scales).iter().fold(Sources::NONE, |all, &node| all | reach.at(node))
}

/// The light that an input most likely belongs to.
#[derive(Clone, Copy, Default)]
struct Owner {
    light: Option<usize>,
    /// The input sits in the same struct as that light's place, or is numbered like it.
    is_inside: bool,
}

/// How close an input is to a light. An earlier field counts for more than all those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kinship {
    shared_structs: usize,
    scales_it: bool,
    shared_words: usize,
    are_both_arrays_or_neither: bool,
}

fn kinship(binder: &Binder, id: InputId, anchor: InputId, scales_it: bool) -> Kinship {
    let are_alike = binder.inputs[id].is_in_array() == binder.inputs[anchor].is_in_array();
    let is_of_material = binder.names[id].has(MATERIAL) && !binder.names[anchor].has(MATERIAL);
    let parts = binder.parent(id).split('.').zip(binder.parent(anchor).split('.'));
    let shared_structs = parts.take_while(|(own, other)| own == other && !own.is_empty()).count();
    Kinship {
        shared_structs: if are_alike && !is_of_material { shared_structs } else { 0 },
        scales_it,
        shared_words: binder.stem(anchor).iter().filter(|word| binder.stem(id).contains(word)).count(),
        are_both_arrays_or_neither: are_alike,
    }
}

fn owner(binder: &Binder, lights: &[Light], reach: &Reach, id: InputId) -> Owner {
    let scaled = lights_scaled(binder, reach, id).only();
    let kinships: Vec<Kinship> =
        (0..lights.len()).map(|light| kinship(binder, id, lights[light].anchor, scaled == Some(light))).collect();
    let best = kinships.iter().max();
    let closest: Vec<usize> = (0..lights.len()).filter(|&light| Some(&kinships[light]) == best).collect();
    let light = match (scaled, &closest[..]) {
        (Some(light), _) if binder.parent(id).is_empty() => light,
        (_, &[light]) => light,
        _ => return Owner::default(),
    };
    // Beside other lights, a colour that is numbered like one is its own.
    let stem = binder.stem(id);
    let is_numbered_alike = lights.len() > 1 && !stem.is_empty() && stem == binder.stem(lights[light].anchor);
    Owner { light: Some(light), is_inside: kinships[light].shared_structs > 0 || is_numbered_alike }
}

/// A vector with no telling name that multiplies the shading is a colour: a light's if it scales just one of several.
fn unnamed_colors(binder: &Binder, reach: &Reach, light_count: usize) -> Vec<Evidence> {
    let mut found = Vec::new();
    for id in binder.open() {
        let input = &binder.inputs[id];
        if !binder.is_uniform(id) || !input.ty.is_spatial() {
            continue;
        }
        let is_named = spellings::of_surface(&binder.leaves[id], input.ty).is_some();
        let scaled = lights_scaled(binder, reach, id);
        if is_named || scaled.is_empty() {
            continue;
        }
        let is_among_lights = light_count > 1 || input.is_in_array();
        let light = binder.traits[id].light.or(scaled.only().filter(|_| is_among_lights));
        let role = if light.is_some() { Role::LightColor } else { Role::MaterialColor };
        let evidence = Evidence::new(id, role, Strength::LooseUse, "multiplies a light's shading");
        found.push(Evidence { light, ..evidence.at(binder.node_of(id)) });
    }
    found
}
