//! Sorts the remaining inputs into those of a light, of the surface and of the scene.

use super::anchors::{Light, parent, stem};
use super::geometry::{Geometry, VectorKind};
use super::spellings::{LIGHT, MATERIAL};
use super::{Binder, Meaning, Role, Unit, spellings};
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

pub(super) fn bind(binder: &mut Binder, geometry: &Geometry, lights: &[Light]) {
    shininess(binder, geometry);
    let influence = influence(binder, lights);
    for id in binder
        .all(|_, input| input.kind != InputKind::Attribute && !input.ty.is_matrix() && input.ty.sampler().is_none())
    {
        let input = &binder.inputs[id];
        if is_counted(&input.name)
            || binder.bound[id].light.is_some()
            || (binder.is_settled[id] && !binder.role(id).is_of_light())
        {
            continue;
        }
        // A sum starts at zero, and a blend factor is no colour, whatever either is called.
        let is_zero = input.kind == InputKind::Number && input.value.iter().take(3).all(|number| *number == 0.0);
        if is_zero || (input.ty.is_scalar() && !binder.names[id].has("metal*|rough*") && binder.blends(id).is_some()) {
            continue;
        }
        let (name, leaf) = (binder.names[id].clone(), binder.leaves[id].clone());
        let (owner, is_inside) = owner(binder, lights, &influence, id);
        // Beside other lights, a colour that is numbered like one and scales only that one is its own.
        let is_inside = is_inside
            || (lights.len() > 1
                && owner.is_some_and(|light| {
                    !stem(binder, id).is_empty() && stem(binder, id) == stem(binder, lights[light].anchor)
                }));
        if let Some(role) = spellings::scene(&leaf, input.ty)
            .or(spellings::scene(&name, input.ty).filter(|_| !is_inside && input.ty.is_spatial()))
            && input.kind == InputKind::Uniform
            && !(is_inside && input.ty.is_scalar())
        {
            let space = role.has_space().then(|| {
                spellings::space(&leaf)
                    .filter(|_| leaf.has("local|model|object|world"))
                    .unwrap_or(geometry.lighting_space)
            });
            binder.give_by_name(id, Meaning::in_space(role, space));
        }
        let is_surface = leaf.has(MATERIAL)
            || leaf.has("ka|kd|ks|shin*|fog*|rim|shadow*")
            || (name.has(MATERIAL) && !leaf.has(LIGHT) && !is_inside);
        // "The ambient light" is the scene's, unless it is one term of a light among others.
        let is_sky = name.has("ambi*|amb")
            && !is_inside
            && !input.is_in_array()
            && (!parent(binder, id).is_empty()
                || (stem(binder, id).is_empty()
                    && name.words().find(|word| word.starts_with("amb") || *word == "light") != Some("light")));
        let is_lights = !is_surface
            && !is_sky
            && (is_inside
                || name.has(LIGHT)
                || leaf.has("atten*|cut|cutoff|cone")
                || (leaf.words().count() <= 2 && input.ty.is_spatial() && leaf.has("ld|ls|id|is")));
        let role = match spellings::of_light(&leaf, input.ty).filter(|_| is_lights) {
            // Positions and directions that are in use have been found already.
            Some(Role::LightPosition | Role::LightDirection) if !is_inside => None,
            // An array of lights with one shared maximum, or a model's own colour, is not a light's power.
            Some(_) if leaf.has("max|min") && input.ty.is_real() && !leaf.has("dist*|range|radius") => None,
            Some(role) => Some(role),
            None if is_sky && name.has(LIGHT) && input.ty.is_real() => Some(Role::Ambient),
            None => spellings::of_surface(&leaf, input.ty).filter(|role| !is_inside || !role.is_shade()).map(|role| {
                spellings::of_surface(&name, input.ty)
                    .filter(|whole| {
                        matches!(
                            (role, whole),
                            (Role::Ambient, Role::MaterialAmbient) | (Role::MaterialColor, Role::Ambient | Role::None)
                        )
                    })
                    .unwrap_or(role)
            }),
        };
        if let Some(role) = role.filter(|role| *role != Role::None) {
            let space = role.has_space().then_some(geometry.lighting_space);
            let unit = role.is_cone().then(|| {
                leaf.look_up(&[("cos*", Unit::Cosine), ("deg*", Unit::Degrees), ("rad|radians", Unit::Radians)])
                    .unwrap_or(Unit::Cosine)
            });
            // A cone that no spotlight's angle was seen to meet may be a flag, as 180 is in old GL.
            if !role.is_cone()
                || binder.node_of(id).is_none()
                || owner.is_none_or(|light| lights[light].spot_nodes.is_empty())
            {
                binder.give_by_name(id, Meaning { unit, ..Meaning::in_space(role, space) });
            }
        }
        if binder.role(id).is_of_light() || (is_inside && !binder.is_settled[id]) {
            binder.bound[id].light = owner;
        }
    }
    unnamed_colors(binder, &influence, lights.len());
    // One value for a whole array of lights belongs to none of them.
    for id in 0..binder.inputs.len() {
        if binder.bound[id]
            .light
            .is_some_and(|light| binder.inputs[lights[light].anchor].is_in_array() && !binder.inputs[id].is_in_array())
        {
            binder.bound[id].light = None;
        }
    }
}

fn shininess(binder: &mut Binder, geometry: &Geometry) {
    let graph = binder.graph;
    let is_highlight = |(_, a, b): &(NodeId, _, super::geometry::Reading)| {
        let a: &super::geometry::Reading = a;
        matches!(a.kind, VectorKind::Mirrored(_))
            || (b.kind == VectorKind::Normal
                && (matches!(a.kind, VectorKind::Halfway(..))
                    || matches!(a.kind, VectorKind::Free(super::geometry::Origin::Input(id)) if binder.role(id) == Role::HalfVector)))
    };
    let powers: Vec<NodeId> = geometry
        .dots(binder)
        .filter(is_highlight)
        .flat_map(|(dot, ..)| binder.uses(dot))
        .map(|(user, _)| user)
        .filter(|&user| graph[user].callee() == "pow")
        .collect();
    for power in powers {
        let Some(&exponent) = graph[power].args.get(1) else { continue };
        // `pow(x, 128.0 * gloss)` and `pow(x, 1.0 / roughness)` take values of another size.
        let is_direct = |id: &InputId| {
            graph
                .evaluate(exponent, &|node| (Some(node) == binder.node_of(*id)).then_some(10.0))
                .is_some_and(|value| (5.0..=40.0).contains(&value))
        };
        match binder.subject(exponent) {
            Some(id) if is_direct(&id) => {
                binder.give(id, Role::Shininess, "the power of a highlight", Some(power));
            }
            Some(id)
                if binder.inputs[id].ty.is_scalar()
                    && binder.give(id, Role::None, "scaled into the power of a highlight", Some(power)) =>
            {
                binder.bound[id].start = vec![0.3]
            }
            _ => {}
        }
    }
}

/// The lights whose shading goes into a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lit {
    Not,
    By(usize),
    BySeveral,
}

impl Lit {
    fn and(self, other: Self) -> Self {
        if self == Self::Not || self == other {
            other
        } else if other == Self::Not {
            self
        } else {
            Self::BySeveral
        }
    }
}

/// For each node.
fn influence(binder: &Binder, lights: &[Light]) -> Vec<Lit> {
    let mut lit = vec![Lit::Not; binder.graph.nodes.len()];
    for (index, light) in lights.iter().enumerate() {
        light
            .shading_nodes
            .iter()
            .chain(&light.point_nodes)
            .for_each(|&node| lit[node] = lit[node].and(Lit::By(index)));
    }
    for (id, node) in binder.graph.nodes.iter().enumerate() {
        lit[id] = node.args.iter().fold(lit[id], |all, &arg| all.and(lit[arg]));
    }
    lit
}

/// The lights whose shading an input multiplies.
fn lights_scaled(binder: &Binder, influence: &[Lit], id: InputId) -> Lit {
    let scales = |user: NodeId, from: NodeId| {
        influence[from] == Lit::Not
            && (binder.repackages(user, from) || matches!(binder.graph[user].op, Op::Multiply | Op::Divide))
    };
    binder.node_of(id).map_or(Lit::Not, |node| {
        binder.spread(node, scales).iter().fold(Lit::Not, |all, &node| all.and(influence[node]))
    })
}

/// The light that an input most likely belongs to, and whether it sits in the same struct as that light's place.
fn owner(binder: &Binder, lights: &[Light], influence: &[Lit], id: InputId) -> (Option<usize>, bool) {
    let (own_path, scaled) = (parent(binder, id), lights_scaled(binder, influence, id));
    if let (Lit::By(light), "") = (scaled, own_path) {
        return (Some(light), false);
    }
    let score = |(index, light): (usize, &Light)| {
        let path = parent(binder, light.anchor);
        let shared = own_path.split('.').zip(path.split('.')).take_while(|(a, b)| a == b && !a.is_empty()).count();
        let is_alike = binder.inputs[id].is_in_array() == binder.inputs[light.anchor].is_in_array();
        let is_inside =
            shared > 0 && is_alike && (binder.names[light.anchor].has(MATERIAL) || !binder.names[id].has(MATERIAL));
        let words = stem(binder, light.anchor).iter().filter(|word| stem(binder, id).contains(word)).count();
        ((if is_inside { shared } else { 0 }, scaled == Lit::By(index), words, is_alike), index)
    };
    let scores: Vec<_> = lights.iter().enumerate().map(score).collect();
    let Some(&(best, index)) = scores.iter().max() else { return (None, false) };
    let is_clear = scores.iter().filter(|score| score.0 == best).count() == 1;
    (is_clear.then_some(index), is_clear && best.0 > 0)
}

/// A vector with no telling name that multiplies the shading is a colour: a light's if it scales just one of several.
fn unnamed_colors(binder: &mut Binder, influence: &[Lit], light_count: usize) {
    for id in binder.open() {
        let input = &binder.inputs[id];
        let is_nameless = input.kind == InputKind::Uniform
            && input.ty.is_spatial()
            && spellings::of_surface(&binder.leaves[id], input.ty).is_none();
        let light = match if is_nameless { lights_scaled(binder, influence, id) } else { Lit::Not } {
            Lit::Not => continue,
            Lit::By(light) if light_count > 1 || input.is_in_array() => binder.bound[id].light.or(Some(light)),
            _ => binder.bound[id].light,
        };
        binder.bound[id].light = light;
        let role = if light.is_some() { Role::LightColor } else { Role::MaterialColor };
        binder.give(id, role, "multiplies a light's shading", binder.node_of(id));
    }
}
