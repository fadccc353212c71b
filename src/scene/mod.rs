//! The camera, meshes, materials and images, and their loaders. Knows nothing of GLSL, GL or the UI.

mod camera;
pub mod images;
mod mesh;
mod model;
mod obj;
pub mod shapes;
pub mod textures;

pub use camera::{Camera, Lens};
pub use mesh::{ensure_tangents, screen_quad};
pub use model::{Bounds, BuiltIn, MODEL_EXTENSIONS, Model, ModelSource, Part};
