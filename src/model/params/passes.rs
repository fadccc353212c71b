//! What the user has chosen for one pass.

use crate::base::interface::{Blending, Precision};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum PassFormat {
    #[default]
    Rgba32f,
    Rgba16f,
    Rgba8,
}

impl PassFormat {
    pub fn precision(self) -> Precision {
        match self {
            Self::Rgba32f => Precision::Floats,
            Self::Rgba16f => Precision::Halves,
            Self::Rgba8 => Precision::BytesWithAlpha,
        }
    }
}

/// Each is `None` while the pass is as relight has set it up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PassChoices {
    /// Its share of the picture's size.
    pub scale: Option<f32>,
    pub format: Option<PassFormat>,
    pub blending: Option<Blending>,
}
