//! What a model says about the surface of one of its parts.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::textures::Substance;
use crate::base::interface::{Image, Sampling, Size, Texels, bytes_of, srgb_from_linear};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Color,
    Ambient,
    Specular,
    Emission,
    Shininess,
    Roughness,
    Metallic,
    Normal,
    Occlusion,
    Height,
}

/// A floor with no texture has this colour, which sets it off from what stands on it.
pub const FLOOR_TINT: Vec3 = Vec3::new(0.6, 0.64, 0.72);

pub type Map = (Arc<Image>, Sampling);

#[derive(Clone, Debug)]
pub struct Material {
    /// The substance supplies the maps that the material lacks.
    pub substance: Substance,
    pub is_floor: bool,
    values: Vec<Constant>,
    maps: Vec<(Quantity, Map)>,
}

/// A quantity that is the same all over a part.
#[derive(Clone, Debug)]
struct Constant {
    quantity: Quantity,
    value: Vec4,
    /// The value as one texel, for a shader that has a sampler for it and no uniform.
    texel: Arc<Image>,
}

impl From<Substance> for Material {
    fn from(substance: Substance) -> Self {
        Self { substance, is_floor: false, values: Vec::new(), maps: Vec::new() }
    }
}

impl Default for Material {
    fn default() -> Self {
        Substance::Plain.into()
    }
}

impl Material {
    pub fn floor() -> Self {
        Self { is_floor: true, ..Substance::Tile.into() }
    }

    /// The texel holds the value as it is.
    pub fn set(&mut self, quantity: Quantity, value: Vec4) {
        self.set_with_texel(quantity, value, value);
    }

    pub fn set_level(&mut self, quantity: Quantity, level: f32) {
        self.set(quantity, Vec3::splat(level).extend(1.0));
    }

    /// Sets a colour that is given in linear light, in a format whose own maps are in sRGB.
    pub fn set_linear(&mut self, quantity: Quantity, value: Vec4) {
        self.set_with_texel(quantity, value, value.map(srgb_from_linear).with_w(value.w));
    }

    fn set_with_texel(&mut self, quantity: Quantity, value: Vec4, texel: Vec4) {
        if !value.is_finite() {
            return;
        }
        // The texel is in bytes like other maps, since another format can make a driver compile the program again.
        let texels = Texels::Bytes(vec![bytes_of(texel)]);
        let texel = Arc::new(Image { size: Size::new(1, 1), texels });
        self.values.push(Constant { quantity, value, texel });
    }

    pub fn set_map(&mut self, quantity: Quantity, map: Option<Map>) {
        if let Some(map) = map {
            self.maps.push((quantity, map));
        }
    }

    pub fn value(&self, quantity: Quantity) -> Option<Vec4> {
        self.values.iter().find(|own| own.quantity == quantity).map(|own| own.value)
    }

    pub fn texel(&self, quantity: Quantity) -> Option<&Arc<Image>> {
        self.values.iter().find(|own| own.quantity == quantity).map(|own| &own.texel)
    }

    pub fn map(&self, quantity: Quantity) -> Option<&Map> {
        self.maps.iter().find(|(own, _)| *own == quantity).map(|(_, map)| map)
    }
}
