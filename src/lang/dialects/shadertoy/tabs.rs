//! A Shadertoy as it stands on the site, whichever files it came from.

use crate::base::diagnostic::Diagnostic;
use crate::lang::source::Text;

/// What one `iChannel` reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// The type of the sampler. It is `None` if the source does not say.
    pub ty: Option<&'static str>,
    /// The picture, as it would be given to `--set`. With none, the site has media that are not to be had here.
    pub picture: Option<String>,
    /// How it is sampled, such as `, clamp, nearest`.
    pub options: String,
    /// What it stands in for.
    pub lacks: Option<String>,
}

impl Channel {
    pub fn of(picture: &str, options: &str) -> Self {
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
    /// The name is `buffer-a` and so on, or `image`.
    pub name: String,
    /// The code, with that of Common in front.
    pub text: Text,
    pub channels: [Channel; 4],
}

#[derive(Clone, Debug)]
pub struct Toy {
    /// These are in the order that they run, which ends with the image.
    pub tabs: Vec<Tab>,
    pub notes: Vec<Diagnostic>,
}

pub const IMAGE: &str = "image";
pub const BUFFERS: [&str; 4] = ["buffer-a", "buffer-b", "buffer-c", "buffer-d"];
