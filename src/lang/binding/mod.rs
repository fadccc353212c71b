//! Facts to roles: which scene value feeds which name, in which space and unit. Knows nothing of GL or the UI.
//!
//! Rules read the program and return [`evidence`], and [`decide`] alone turns evidence into roles. The rules run in
//! stages, because some can only be asked once others are answered: a spotlight's cone is found from its axis.

mod anchors;
mod binder;
mod cones;
mod decide;
mod evidence;
mod falloff;
mod geometry;
mod lights;
mod matrices;
mod meaning;
mod members;
mod outcome;
mod paths;
mod planes;
mod questions;
mod reach;
mod reading;
mod role;
mod samplers;
mod shadows;
pub mod spellings;
mod starts;
mod switches;
mod vertices;

use binder::Binder;
use evidence::{Evidence, Strength};
use geometry::Geometry;
pub use meaning::{Form, Meaning, Sense, Unit, Vectors};
pub use outcome::{Binding, Bindings, Choice, LightKind, LightPattern};
use paths::Paths;
pub use questions::{VectorUse, attribute_roles, displaces, is_in_screen_space, is_seen_from_origin, vector_use};
pub use reach::{Reach, Sources};
pub use role::{Role, Space};

use crate::lang::glsl::graph::{Graph, Input, InputKind};

/// Gives the user's word on an input, and says how they gave it.
type Overruled<'o> = &'o dyn Fn(&Input) -> Option<(Meaning, &'static str)>;

/// `inputs` starts with the graph's own. Any after those are known from reflection alone, and go by their names.
pub fn bind(graph: &Graph, inputs: &[Input], overruled: Overruled) -> Bindings {
    let mut binder = Binder::new(graph, inputs);
    binder.weigh(users_word(&binder, overruled));
    binder.weigh(unused(&binder));

    // The surface comes first: its attributes, the matrices that move it, and its maps.
    let paths = Paths::new(&binder);
    vertices::bind(&mut binder, &paths);
    matrices::bind_transforms(&mut binder, &paths);
    samplers::bind(&mut binder);

    // The lights and the camera are found by how they meet the surface.
    let geometry = Geometry::new(&binder, &paths);
    let lights = anchors::find(&mut binder, &geometry);
    matrices::bind_normal_matrices(&mut binder, &paths, geometry.lighting_space);

    // The rest is found by how it meets the lights.
    shadows::bind(&mut binder, &geometry, &lights);
    binder.weigh(cones::evidence(&binder, &lights));
    falloff::bind(&mut binder, &geometry);
    binder.weigh(planes::evidence(&binder));
    members::bind(&mut binder, &geometry, &lights);
    switches::bind(&mut binder, &lights);

    starts::choose(&mut binder);
    Bindings {
        inputs: (0..inputs.len()).map(|id| binder.binding(id)).collect(),
        lights: lights::patterns(&binder, &lights),
    }
}

fn users_word(binder: &Binder, overruled: Overruled) -> Vec<Evidence> {
    let mut found = Vec::new();
    for (id, input) in binder.inputs.iter().enumerate() {
        if let Some((meaning, how)) = overruled(input) {
            found.push(Evidence::new(id, meaning, Strength::User, how));
        }
    }
    found
}

fn unused(binder: &Binder) -> Vec<Evidence> {
    let reason = "nothing that reaches the picture depends on it";
    let unused = binder.all(|id, input| input.kind == InputKind::Uniform && binder.is_unused(id));
    unused.into_iter().map(|id| Evidence::new(id, Role::None, Strength::Proof, reason)).collect()
}

#[cfg(test)]
mod tests;
