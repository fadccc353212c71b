//! Shadertoy's tabs, from a JSON export or from loose files.

mod export;
mod loose;

use std::path::PathBuf;
use std::sync::Arc;

pub(super) use loose::image_beside;

use super::{File, Files, Text};
use crate::base::diagnostic::Diagnostic;
use crate::base::paths::has_extension;
use crate::lang::glsl::token::Tokens;

/// What one `iChannel` reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// `None` if the source does not say.
    pub ty: Option<&'static str>,
    /// As it would be given to `--set`. With none, the site has media that are not to be had here.
    pub picture: Option<String>,
    /// Such as `, clamp, nearest`.
    pub options: String,
    /// What it stands in for.
    pub lacks: Option<String>,
}

impl Channel {
    fn of(picture: &str, options: &str) -> Self {
        Self { ty: Some("sampler2D"), picture: Some(picture.into()), options: options.into(), lacks: None }
    }

    /// `kind` is the site's word for it, or empty.
    pub fn standing_in(kind: &str, options: &str, lacks: String) -> Self {
        let (ty, picture) = match kind {
            "cubemap" => (Some("samplerCube"), None),
            "volume" => (Some("sampler3D"), Some("volume")),
            "music" | "musicstream" | "mic" => (Some("sampler2D"), Some("grey")),
            "" => (None, None),
            _ => (Some("sampler2D"), None),
        };
        Self { ty, picture: picture.map(str::to_owned), options: options.into(), lacks: Some(lacks) }
    }
}

#[derive(Clone, Debug)]
pub struct Tab {
    /// `buffer-a` and so on, or `image`.
    pub name: String,
    /// With Common in front.
    pub text: Text,
    pub channels: [Channel; 4],
}

#[derive(Clone, Debug)]
pub struct Toy {
    /// In the order that they run, which ends with the image.
    pub tabs: Vec<Tab>,
    pub notes: Vec<Diagnostic>,
}

const IMAGE: &str = "image";
const BUFFERS: [&str; 4] = ["buffer-a", "buffer-b", "buffer-c", "buffer-d"];

/// `None` if `file` is not Shadertoy's.
pub(super) fn read(files: &mut Files, file: &Arc<File>, folders: &[PathBuf]) -> Option<Result<Toy, Diagnostic>> {
    if has_extension(&file.path, &["json"]) {
        return Some(export::read(files, file));
    }
    is_tab(file).then(|| loose::read(files, file, folders))
}

fn is_tab(file: &File) -> bool {
    file.text.contains("mainImage") && {
        let tokens = Tokens::new(&file.text);
        tokens.mentions("mainImage") && tokens.procedures("main").next().is_none()
    }
}
