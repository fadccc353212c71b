//! Tells shaders, models and images apart by their names.

use std::path::Path;

use crate::base::paths::has_extension;
use crate::model::scene::{MODEL_EXTENSIONS, images::IMAGE_EXTENSIONS};

/// These are told that they are no model that can be opened, rather than compiled as shaders.
const OTHER_MODEL_FILES: &[&str] = &["fbx", "dae", "3ds", "blend", "usdz", "mtl", "bin"];
/// These are told the same as images.
const OTHER_IMAGE_FILES: &[&str] = &["dds", "ktx", "ktx2", "psd", "avif", "heic", "jxl", "svg"];

/// What a path on the command line, or dropped on the window, is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Shader,
    Model,
    Image,
}

impl PathKind {
    pub fn of(path: &Path) -> Self {
        if has_extension(path, MODEL_EXTENSIONS) || has_extension(path, OTHER_MODEL_FILES) {
            Self::Model
        } else if has_extension(path, IMAGE_EXTENSIONS) || has_extension(path, OTHER_IMAGE_FILES) {
            Self::Image
        } else {
            Self::Shader
        }
    }
}
