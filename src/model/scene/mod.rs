//! The camera, meshes, materials and images, and their loaders. Knows nothing of GLSL, GL or the UI.

mod bounds;
mod camera;
pub mod environment;
mod flat;
pub mod images;
pub mod load;
mod material;
mod mesh;
mod model;
mod noise;
mod normals;
mod placement;
mod seams;
pub mod shapes;
pub mod textures;

pub use bounds::Bounds;
pub use camera::{Camera, Lens};
pub use load::MODEL_EXTENSIONS;
pub use material::{FLOOR_TINT, Map, Material, Quantity};
pub use mesh::{corners, ensure_tangents, screen_quad};
pub use model::{BuiltIn, Model, ModelSource, Part};
pub use placement::Placement;

use std::path::Path;

use crate::base::diagnostic::{Code, Diagnostic, Severity};

/// The warning that a file has things in it that are not shown.
fn left_out(file: &Path, list: &str) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..Diagnostic::about(file, Code::LeftOut, format!("left out: {list}")) }
}
