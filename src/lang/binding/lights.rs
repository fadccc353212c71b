//! A light as the rules know it, and how positions and directions are grouped into lights.

use super::binder::Binder;
use super::outcome::{LightKind, LightPattern};
use super::role::Role;
use crate::lang::glsl::graph::{InputId, NodeId};

/// A light, with the nodes that show what kind it is.
#[derive(Clone, Debug, Default)]
pub struct Light {
    /// The input that places it.
    pub anchor: InputId,
    /// Subtractions of the surface from its position.
    pub point_nodes: Vec<NodeId>,
    /// Its direction, where that meets the normal with no position.
    pub directional_nodes: Vec<NodeId>,
    /// Cosines of the angle from its axis.
    pub spot_nodes: Vec<NodeId>,
    /// Its dot products with the normal.
    pub shading_nodes: Vec<NodeId>,
}

impl Light {
    fn kind(&self, binder: &Binder, members: &[Role]) -> LightKind {
        let has_cone_and_axis = members.iter().any(|role| role.is_cone()) && members.contains(&Role::LightDirection);
        if binder.role(self.anchor) == Role::LightDirection {
            LightKind::Directional
        } else if !self.spot_nodes.is_empty() || has_cone_and_axis {
            LightKind::Spot
        } else if self.point_nodes.is_empty() && !self.directional_nodes.is_empty() {
            LightKind::Directional
        } else {
            LightKind::Point
        }
    }

    /// What is left of it when only the nodes that are `reached` count, or `None` if it no longer shines.
    pub fn kind_within(&self, reached: &[bool]) -> Option<LightKind> {
        let is_reached = |nodes: &[NodeId]| nodes.iter().any(|&node| reached[node]);
        if is_reached(&self.spot_nodes) {
            Some(LightKind::Spot)
        } else if is_reached(&self.point_nodes) {
            Some(LightKind::Point)
        } else if is_reached(&self.directional_nodes) {
            Some(LightKind::Directional)
        } else {
            None
        }
    }
}

pub fn patterns(binder: &Binder, lights: &[Light]) -> Vec<LightPattern> {
    let mut members = vec![Vec::new(); lights.len()];
    for (id, traits) in binder.traits.iter().enumerate() {
        if let Some(light) = traits.light {
            members[light].push(binder.role(id));
        }
    }
    let pattern = |(light, members): (&Light, Vec<Role>)| LightPattern {
        kind: light.kind(binder, &members),
        anchor: light.anchor,
    };
    lights.iter().zip(members).map(pattern).collect()
}

/// Puts a position or a direction into its light, which is a new one if no other fits, and returns that light.
pub fn join(binder: &mut Binder, lights: &mut Vec<Light>, id: InputId) -> usize {
    let sibling = || lights.iter().position(|light| are_one_light(binder, id, light.anchor));
    let light = binder.traits[id].light.or_else(sibling).unwrap_or(lights.len());
    if light == lights.len() {
        lights.push(Light { anchor: id, ..Light::default() });
    }
    binder.traits[id].light = Some(light);
    light
}

/// Two inputs are of one light if they live in the same struct under like names.
fn are_one_light(binder: &Binder, id: InputId, anchor: InputId) -> bool {
    let parent = binder.parent(id);
    if parent != binder.parent(anchor) || !binder.is_uniform(id) || !binder.is_uniform(anchor) {
        return false;
    }
    if parent.ends_with("[]") {
        return true;
    }
    if binder.stem(id) != binder.stem(anchor) {
        return false;
    }
    let is_array = |id: InputId| binder.inputs[id].name.ends_with("[]");
    let is_member = !parent.is_empty() && !is_array(id);
    // Two loose names are one light only as the same thing in two spaces.
    let is_restated =
        binder.role(id) == binder.role(anchor) && binder.meaning(id).space != binder.meaning(anchor).space;
    let are_parallel_arrays = is_array(id) && is_array(anchor);
    is_member || is_restated || are_parallel_arrays
}
