//! The built-in materials and plain textures, generated on first use.

use std::f32::consts::TAU;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, Vec2, Vec3, Vec4};
use strum::VariantArray;

use super::noise::{hash, noise};
use crate::base::interface::{FARTHEST, Image, Size, Texels, bytes_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Substance {
    Tile,
    Marble,
    Wood,
    Brick,
    Metal,
    Glaze,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Map {
    Color,
    Specular,
    Normal,
    Roughness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Plain {
    White,
    Grey,
    Black,
    Checker,
    Noise,
    /// Sixteen unit vectors in the XY plane, which turn the kernel of ambient occlusion from pixel to pixel.
    Rotations,
    /// Noise for a 3D sampler.
    Volume,
    Sky,
    /// The panes of a round window, for a spotlight to project.
    Window,
    /// Steps that run from dark at the left to light at the right.
    Ramp,
    /// All of the scale and none of the bias, as a table of the split-sum BRDF nearly is.
    Brdf,
    /// Farther than any surface, as a depth or as a distance: a shadow map that shadows nothing.
    Unshadowed,
}

/// A generated texture. Its name is `checker`, or `wood` for a colour map and `wood-normal` for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    Of(Substance, Map),
    Plain(Plain),
}

impl Texture {
    pub fn all() -> impl Iterator<Item = Self> {
        let maps = Substance::VARIANTS
            .iter()
            .flat_map(|&substance| Map::VARIANTS.iter().map(move |&map| Self::Of(substance, map)));
        Plain::VARIANTS.iter().map(|&plain| Self::Plain(plain)).chain(maps)
    }

    pub fn image(self) -> Arc<Image> {
        static MADE: Mutex<Vec<(Texture, Arc<Image>)>> = Mutex::new(Vec::new());
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if !made.iter().any(|(texture, _)| *texture == self) {
            made.extend(self.generate().into_iter().map(|(texture, image)| (texture, Arc::new(image))));
        }
        match made.iter().find(|(texture, _)| *texture == self) {
            Some((_, image)) => Arc::clone(image),
            None => Arc::new(plain_image(Plain::White)),
        }
    }

    /// This texture, and those that come from the same work.
    fn generate(self) -> Vec<(Self, Image)> {
        let substance = match self {
            Self::Of(substance, _) => substance,
            Self::Plain(plain) => return vec![(self, plain_image(plain))],
        };
        let side = match substance {
            Substance::Tile | Substance::Brick => 512,
            Substance::Marble | Substance::Wood => 256,
            Substance::Metal => 128,
            Substance::Glaze | Substance::Plain => 4,
        };
        let points: Vec<Point> = (0..side * side).map(|index| surface(substance, centre(index, side))).collect();
        let height = |index: usize, step: usize| points[(index + step) % points.len()].height;
        let slope =
            |index: usize, step: usize| (height(index, points.len() - step) - height(index, step)) * side as f32 / 2.0;
        let texel = |map: Map, index: usize| match map {
            Map::Color => points[index].color,
            Map::Specular => Vec3::splat(points[index].gloss),
            Map::Roughness => Vec3::splat(0.9 - 0.6 * points[index].gloss),
            Map::Normal => Vec3::new(slope(index, 1), slope(index, side), 1.0).normalize() * 0.5 + 0.5,
        };
        let maps = if let Self::Of(_, map @ (Map::Normal | Map::Roughness)) = self {
            vec![map]
        } else {
            vec![Map::Color, Map::Specular]
        };
        maps.into_iter().map(|map| (Self::Of(substance, map), paint(side, |index, _| texel(map, index)))).collect()
    }
}

impl FromStr for Texture {
    type Err = strum::ParseError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let (substance, map) = name.split_once('-').unwrap_or((name, "color"));
        name.parse().map(Self::Plain).or_else(|_| Ok(Self::Of(substance.parse()?, map.parse()?)))
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(plain) => plain.fmt(f),
            Self::Of(substance, Map::Color) => substance.fmt(f),
            Self::Of(substance, map) => write!(f, "{substance}-{map}"),
        }
    }
}

fn centre(index: usize, side: usize) -> Vec2 {
    (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32
}

fn paint(side: usize, color: impl Fn(usize, Vec2) -> Vec3) -> Image {
    let texel = |index| bytes_of(color(index, centre(index, side)).extend(1.0));
    Image { size: Size::new(side as u32, side as u32), texels: Texels::Bytes((0..side * side).map(texel).collect()) }
}

fn plain_image(plain: Plain) -> Image {
    match plain {
        Plain::White => paint(1, |_, _| Vec3::ONE),
        Plain::Grey => paint(1, |_, _| Vec3::splat(0.5)),
        Plain::Black => paint(1, |_, _| Vec3::ZERO),
        Plain::Checker => {
            paint(256, |_, uv| Vec3::splat(if (uv * 8.0).as_ivec2().element_sum() % 2 == 0 { 0.9 } else { 0.35 }))
        }
        Plain::Noise => speckle(Size::new(256, 256)),
        Plain::Rotations => Image::from_fn(Size::new(4, 4), |uv| {
            // Neighbours are far apart in angle, since 7 has no factor in common with 16.
            let index = (uv * 4.0).floor().dot(Vec2::new(1.0, 4.0));
            Vec2::from_angle(index * 7.0 / 16.0 * TAU).extend(0.0).extend(1.0)
        }),
        Plain::Volume => speckle(Size::new(32, 32 * 32)),
        Plain::Ramp => {
            paint(64, |_, uv| Vec3::splat(((uv.x * 1.1).min(1.0) * 6.0).floor().powf(1.5) / 6_f32.powf(1.5) * 0.85))
        }
        Plain::Brdf => paint(1, |_, _| Vec3::X),
        Plain::Sky => Image::from_fn(Size::new(384, 192), |uv| super::environment::sky(uv).extend(1.0)),
        Plain::Window => paint(256, |_, uv| window(uv * 2.0 - 1.0)),
        Plain::Unshadowed => Image::from_fn(Size::new(1, 1), |_| Vec4::splat(FARTHEST).with_w(1.0)),
    }
}

fn speckle(size: Size) -> Image {
    let texel = |index| bytes_of([0, 1, 2, 3].map(|channel| hash(IVec2::new(index as i32, channel))).into());
    Image { size, texels: Texels::Bytes((0..size.area()).map(texel).collect()) }
}

/// Eight panes of two colours around a clear one. `at` runs from -1 to 1.
fn window(at: Vec2) -> Vec3 {
    let radius = at.length();
    let pane = at.to_angle() / TAU * 8.0 + 8.0;
    let from_spoke = if radius > 0.3 { (pane - pane.round()).abs() * radius * TAU / 8.0 } else { 1.0 };
    let from_lead = from_spoke.min((radius - 0.3).abs()).min(0.92 - radius);
    let glass = [Vec3::new(1.0, 0.6, 0.25), Vec3::new(0.4, 0.65, 1.0)][pane as usize % 2];
    (if radius > 0.3 { glass } else { Vec3::ONE }) * ((from_lead - 0.025) / 0.015).clamp(0.0, 1.0)
}

struct Point {
    color: Vec3,
    gloss: f32,
    /// The height is in widths of the texture.
    height: f32,
}

fn surface(substance: Substance, uv: Vec2) -> Point {
    let cloud = |cells: [i32; 2]| 0.65 * noise(uv, cells.into()) + 0.35 * noise(uv, IVec2::from(cells) * 3);
    match substance {
        Substance::Tile => {
            let cell = (uv * 4.0).as_ivec2();
            let inside = (uv * 4.0).fract();
            let face = ((inside.min(1.0 - inside).min_element() - 0.008) / 0.016).clamp(0.0, 1.0);
            let wear = cloud([12, 12]);
            let square = if cell.element_sum() % 2 == 0 { 0.8 } else { 0.6 };
            let shade = square + 0.08 * hash(cell);
            let stone = Vec3::new(1.0, 0.98, 0.95) * (shade - 0.1 * wear);
            Point {
                color: Vec3::splat(0.26).lerp(stone, face),
                gloss: face * (1.15 - 0.75 * wear),
                height: 0.002 * face + 0.0008 * wear,
            }
        }
        Substance::Marble => {
            let vein = (1.0 - ((2.0 * uv.x + uv.y + 1.1 * cloud([4, 4])) * TAU).sin().abs()).powi(5);
            Point {
                color: Vec3::new(0.93, 0.92, 0.9).lerp(Vec3::new(0.7, 0.71, 0.75), vein),
                gloss: 1.0 - 0.3 * vein,
                height: -0.0006 * vein,
            }
        }
        Substance::Wood => {
            let plank = (uv.y * 4.0) as i32;
            let inside = (uv.y * 4.0).fract();
            let face = (inside.min(1.0 - inside) / 0.035).min(1.0);
            let grain =
                0.6 * (7.0 * cloud([2, 12]) + hash(IVec2::splat(plank))).fract() + 0.4 * noise(uv, IVec2::new(6, 128));
            let color = Vec3::new(0.86, 0.62, 0.37).lerp(Vec3::new(0.6, 0.37, 0.19), grain) * (0.45 + 0.55 * face);
            Point { color, gloss: face * (0.5 - 0.3 * grain), height: 0.004 * face - 0.0005 * grain }
        }
        Substance::Brick => {
            // Every other course is shifted by half a brick.
            let course = (uv.y * 8.0).floor();
            let at = Vec2::new((uv.x * 4.0 + 0.5 * course) % 4.0, uv.y * 8.0);
            let rough = cloud([48, 48]);
            let inside = at.fract().min(1.0 - at.fract()) * Vec2::new(2.0, 1.0);
            let face = ((inside.min_element() - 0.04 - 0.04 * rough) / 0.06).clamp(0.0, 1.0);
            let clay = Vec3::new(0.72, 0.33, 0.22).lerp(Vec3::new(0.5, 0.25, 0.2), hash(at.as_ivec2()));
            Point {
                color: Vec3::new(0.66, 0.63, 0.58).lerp(clay, face) * (0.85 + 0.25 * rough),
                gloss: face * (0.45 - 0.3 * rough),
                height: 0.008 * face + 0.004 * rough,
            }
        }
        Substance::Metal => {
            let brush = noise(uv, IVec2::new(2, 64));
            Point {
                color: Vec3::new(0.95, 0.7, 0.32) * (0.92 + 0.08 * brush),
                gloss: 0.85 + 0.15 * brush,
                height: 0.0004 * brush + 0.025 * noise(uv, IVec2::splat(10)),
            }
        }
        Substance::Glaze => Point { color: Vec3::new(0.85, 0.17, 0.15), gloss: 1.0, height: 0.0 },
        Substance::Plain => Point { color: Vec3::splat(0.85), gloss: 0.8, height: 0.0 },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_texture_has_a_name_that_leads_back_to_it() {
        for texture in Texture::all() {
            assert_eq!(texture.to_string().parse(), Ok(texture));
        }
    }
}
