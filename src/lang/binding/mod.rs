//! Facts to roles: which scene value feeds which name, in which space and unit. Knows nothing of GL or the UI.
//!
//! The rules run in order, and the first role given to an input stands. How a value is used goes before what it is
//! called, since most spellings occur in only one project.

mod anchors;
mod binder;
mod cones;
mod falloff;
mod geometry;
mod matrices;
mod meaning;
mod members;
mod questions;
mod role;
mod samplers;
mod shadows;
pub mod spellings;
mod starts;
mod switches;
mod vertices;

use binder::Binder;
pub use meaning::{Form, Meaning, Sense, Space, Unit, Vectors};
pub use questions::{VectorUse, displaces, is_in_screen_space, is_seen_from_origin, vector_use};
pub use role::Role;

use crate::lang::glsl::Site;
use crate::lang::glsl::graph::{Graph, Input, InputId, InputKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

/// What has been decided about one input, and about all its elements if it is in an array.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binding {
    pub meaning: Meaning,
    pub reason: String,
    /// The code that the reason speaks of.
    pub site: Option<Site>,
    /// Index into [`Bindings::lights`].
    pub light: Option<usize>,
    /// A value that shows something. Positions and directions of lights have none: they depend on the other lights.
    pub start: Vec<f64>,
    /// For a switch, the values that the code tells apart.
    pub choices: Vec<Choice>,
    /// The start is a guess, which a trial render may improve on.
    pub is_doubtful: bool,
    /// Nothing that reaches the picture depends on it.
    pub is_unused: bool,
    /// The user has given the role, or the kind of shader has.
    pub is_overruled: bool,
    /// The source gives it a value and its role is only a guess, so a model's material does not replace that value.
    pub keeps_own_value: bool,
    /// For a count or a mask, the lights that it covers. For a shadow map or a light's matrix, those that it can serve.
    pub covers: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub value: f64,
    /// The constant that the code compares with, if it has a name.
    pub label: Option<String>,
    /// What this value makes of the switch's light. `None` puts it out.
    pub kind: Option<LightKind>,
}

/// A light of the shader, or an array of them.
#[derive(Clone, Debug, PartialEq)]
pub struct LightPattern {
    pub kind: LightKind,
    /// The input that places it.
    pub anchor: InputId,
}

#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// One for each input.
    pub inputs: Vec<Binding>,
    pub lights: Vec<LightPattern>,
}

/// `inputs` starts with the graph's own. Any after those are known from reflection alone, and go by their names.
/// `overruled` has the user's word on an input, and how they gave it.
pub fn bind(
    graph: &Graph,
    inputs: &[Input],
    overruled: &dyn Fn(&Input) -> Option<(Meaning, &'static str)>,
) -> Bindings {
    let mut binder = Binder::new(graph, inputs);
    for (id, input) in inputs.iter().enumerate() {
        if let Some((meaning, how)) = overruled(input) {
            binder.bound[id].is_overruled = binder.give(id, meaning, how, None);
        }
    }
    for id in binder.all(|id, input| input.kind != InputKind::Number && binder.is_unused(id)) {
        binder.bound[id].is_unused = true;
        if inputs[id].kind == InputKind::Uniform {
            binder.give(id, Role::None, "nothing that reaches the picture depends on it", None);
        }
    }
    let paths = matrices::Paths::new(&binder);
    vertices::bind(&mut binder, &paths);
    matrices::bind_transforms(&mut binder, &paths);
    samplers::bind(&mut binder);
    let geometry = geometry::Geometry::new(&binder, &paths);
    let lights = anchors::find(&mut binder, &geometry);
    matrices::bind_normal_matrices(&mut binder, &paths, geometry.lighting_space);
    shadows::bind(&mut binder, &geometry, &lights);
    cones::bind(&mut binder, &lights);
    falloff::bind(&mut binder, &geometry);
    members::bind(&mut binder, &geometry, &lights);
    switches::bind(&mut binder, &lights);
    starts::choose(&mut binder);
    let mut members = vec![Vec::new(); lights.len()];
    for binding in &binder.bound {
        if let Some(light) = binding.light {
            members[light].push(binding.meaning.role);
        }
    }
    let lights = lights
        .iter()
        .zip(members)
        .map(|(light, members)| LightPattern { kind: light.kind(&binder, &members), anchor: light.anchor })
        .collect();
    Bindings { inputs: binder.bound, lights }
}

#[cfg(test)]
mod tests;
