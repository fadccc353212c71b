//! What a model says about the surface of one of its parts.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::textures::Substance;
use crate::base::interface::bytes_of;
use crate::base::interface::{Image, Sampling, Size, Texels, srgb_from_linear};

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

pub type Map = (Arc<Image>, Sampling);

#[derive(Clone, Debug)]
pub struct Material {
    /// Supplies the maps that it lacks.
    pub substance: Substance,
    /// Each also as one texel, for a shader that has a sampler for it and no uniform.
    values: Vec<(Quantity, Vec4, Arc<Image>)>,
    maps: Vec<(Quantity, Map)>,
}

impl From<Substance> for Material {
    fn from(substance: Substance) -> Self {
        Self { substance, values: Vec::new(), maps: Vec::new() }
    }
}

impl Default for Material {
    fn default() -> Self {
        Substance::Plain.into()
    }
}

impl Material {
    /// The texel holds the value as it is.
    pub fn set(&mut self, quantity: Quantity, value: Vec4) {
        self.set_with_texel(quantity, value, value);
    }

    pub fn set_level(&mut self, quantity: Quantity, level: f32) {
        self.set(quantity, Vec3::splat(level).extend(1.0));
    }

    /// For a colour in linear light, where the format's own maps are in sRGB.
    pub fn set_linear(&mut self, quantity: Quantity, value: Vec4) {
        self.set_with_texel(quantity, value, value.map(srgb_from_linear).with_w(value.w));
    }

    fn set_with_texel(&mut self, quantity: Quantity, value: Vec4, texel: Vec4) {
        // In bytes, like other maps: a texture of another format can make a driver compile the program again.
        let texels = Texels::Bytes(vec![bytes_of(texel)]);
        if value.is_finite() {
            self.values.push((quantity, value, Arc::new(Image { size: Size::new(1, 1), texels })));
        }
    }

    pub fn set_map(&mut self, quantity: Quantity, map: Option<Map>) {
        self.maps.extend(map.map(|map| (quantity, map)));
    }

    pub fn value(&self, quantity: Quantity) -> Option<Vec4> {
        self.values.iter().find(|own| own.0 == quantity).map(|own| own.1)
    }

    pub fn texel(&self, quantity: Quantity) -> Option<&Arc<Image>> {
        self.values.iter().find(|own| own.0 == quantity).map(|own| &own.2)
    }

    pub fn map(&self, quantity: Quantity) -> Option<&Map> {
        self.maps.iter().find(|own| own.0 == quantity).map(|own| &own.1)
    }
}
