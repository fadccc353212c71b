//! The third step of a save: from a pipeline, its settings and its assets to the list of passes that makes one frame.
//!
//! It is a pure function, and makes no GL call.

pub mod built_in;
mod casters;
mod feed;
mod frame;
mod materials;
mod moment;
mod pyramid;
mod roles;
mod scene;
mod shadows;
mod shot;
mod wiring;

pub use feed::stream;
pub use frame::compose;
pub use moment::{Moment, STEPS_A_SECOND};
pub use roles::{current_value, with_uniforms};
pub use scene::{Bench, Scene, Staging, SurfaceOwners};
pub use shot::{Scope, Shot, UNDRAWN};
pub use wiring::Wiring;

#[cfg(test)]
mod tests;
