//! The paths that a document is opened from.

use std::path::{Path, PathBuf};

use crate::base::paths::has_extension;
use crate::model::scene::{MODEL_EXTENSIONS, images::IMAGE_EXTENSIONS};

/// These are told that they are no model that can be opened, rather than compiled as shaders.
const OTHER_MODEL_FILES: &[&str] = &["fbx", "dae", "3ds", "blend", "usdz", "mtl", "bin"];
/// Likewise for images.
const OTHER_IMAGE_FILES: &[&str] = &["dds", "ktx", "ktx2", "psd", "avif", "heic", "jxl", "svg"];

/// What to open. All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// Stages, or a folder of them.
    pub paths: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
}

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
