//! How the picture is shown. By default it is the shader's own, with nothing added.

use glam::Vec3;

use crate::base::interface::{Blending, Culling};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum ToneMap {
    #[default]
    Off,
    Reinhard,
    Aces,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub background: Vec3,
    /// The shader's time, in seconds.
    pub time: f64,
    /// How many seconds of the shader's time pass in a real second.
    pub speed: f64,
    /// The time starts again from 0 after this many seconds. A period of 0 means that it never does.
    pub period: f64,
    /// The exposure is in stops.
    pub exposure: f64,
    pub tone_map: ToneMap,
    /// The shader writes linear light, which is to be encoded for the screen.
    pub srgb: bool,
    pub blending: Blending,
    pub culling: Culling,
    /// The environment is shown behind the model.
    pub backdrop: bool,
    pub floor: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            background: Vec3::new(0.055, 0.06, 0.075),
            time: 0.0,
            speed: 1.0,
            period: 0.0,
            exposure: 0.0,
            tone_map: ToneMap::Off,
            srgb: false,
            blending: Blending::Off,
            culling: Culling::Off,
            backdrop: false,
            floor: false,
        }
    }
}

impl View {
    /// Whether the shader's colours are changed on their way to the screen.
    pub fn is_tone_mapped(&self) -> bool {
        self.exposure != 0.0 || self.tone_map != ToneMap::Off || self.srgb
    }
}
