//! Images, and the ways to read one.

use std::num::NonZeroU32;

use glam::{Vec2, Vec4};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The width and the height, with 1 in place of 0.
    pub fn at_least_one(self) -> (NonZeroU32, NonZeroU32) {
        let side = |length| NonZeroU32::new(length).unwrap_or(NonZeroU32::MIN);
        (side(self.width), side(self.height))
    }

    /// The middle of each texel, from 0 to 1 across the image, with the bottom row first.
    pub fn middles(self) -> impl Iterator<Item = Vec2> {
        let places = (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Vec2::new(x as f32, y as f32)));
        places.map(move |at| (at + 0.5) / self.as_vec2())
    }

    pub fn scaled(self, factor: f32) -> Self {
        let size = (self.as_vec2() * factor).round().max(Vec2::ONE);
        Self::new(size.x as u32, size.y as u32)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Texels {
    Bytes(Vec<[u8; 4]>),
    Floats(Vec<[f32; 4]>),
}

/// RGBA texels in GL's order: the bottom row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub size: Size,
    pub texels: Texels,
}

impl Image {
    /// An image of floats. `color` is given the middle of each texel, from 0 to 1 across the image.
    pub fn from_fn(size: Size, color: impl Fn(Vec2) -> Vec4) -> Self {
        Self { size, texels: Texels::Floats(size.middles().map(|uv| color(uv).into()).collect()) }
    }

    /// The texel `x` from the left and `y` from the bottom.
    pub fn texel(&self, x: u32, y: u32) -> Vec4 {
        let index = y as usize * self.size.width as usize + x as usize;
        match &self.texels {
            Texels::Bytes(bytes) => Vec4::from(bytes[index].map(f32::from)) / 255.0,
            Texels::Floats(floats) => floats[index].into(),
        }
    }

    /// What a linear filter reads at `uv`.
    pub fn blended(&self, uv: Vec2, [across, up]: [Wrap; 2]) -> Vec4 {
        let at = uv * self.size.as_vec2() - 0.5;
        let share = at - at.floor();
        let low = at.floor().as_ivec2().as_i64vec2();
        let texel = |x: i64, y: i64| self.texel(across.inside(x, self.size.width), up.inside(y, self.size.height));
        let row = |y| texel(low.x, y).lerp(texel(low.x + 1, y), share.x);
        row(low.y).lerp(row(low.y + 1), share.y)
    }

    pub fn iter(&self) -> impl Iterator<Item = Vec4> {
        (0..self.size.height).flat_map(move |y| (0..self.size.width).map(move |x| self.texel(x, y)))
    }
}

/// What a texture has beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
    /// [`FARTHEST`], so that nothing outside a shadow map is in shadow.
    Unshadowed,
}

impl Wrap {
    /// Which of `count` texels in a row is read at `index`.
    fn inside(self, index: i64, count: u32) -> u32 {
        let count = i64::from(count);
        let inside = match self {
            Self::Repeat => index.rem_euclid(count),
            Self::Mirror => index.rem_euclid(2 * count).min((-1 - index).rem_euclid(2 * count)),
            Self::Clamp | Self::Unshadowed => index.clamp(0, count - 1),
        };
        inside as u32
    }
}

/// Farther than any surface, as a depth or as a distance.
pub const FARTHEST: f32 = 1e4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Filter {
    Nearest,
    Linear,
    #[default]
    Mipmap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Across, and up.
    pub wrap: [Wrap; 2],
    pub filter: Filter,
    pub decoding: Decoding,
}

impl Sampling {
    /// A mipmap would show a seam where the longitude wraps.
    pub const PANORAMA: Self = Self {
        wrap: [Wrap::Repeat, Wrap::Clamp],
        filter: Filter::Linear,
        decoding: Decoding { flip: false, srgb: false, channel: None, is_red_only: false },
    };

    pub fn new(wrap: Wrap, filter: Filter) -> Self {
        Self { wrap: [wrap; 2], filter, decoding: Decoding::default() }
    }
}

/// How an image's texels become a texture's. It does not apply to what a pass has drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decoding {
    /// The top row is at v = 0.
    pub flip: bool,
    /// From sRGB to linear light.
    pub srgb: bool,
    /// The one channel that is read as red, green and blue alike.
    pub channel: Option<u8>,
    /// A depth is read only as red, as core GL has it. Otherwise it is grey, as it was in old GL.
    pub is_red_only: bool,
}

/// Rounded, and clamped as a screen would.
pub fn bytes_of(color: Vec4) -> [u8; 4] {
    (color * 255.0 + 0.5).to_array().map(|level| level as u8)
}

pub fn linear_from_srgb(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
