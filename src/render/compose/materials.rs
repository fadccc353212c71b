//! What a shader's material values and samplers get while one part is drawn.

use std::sync::Arc;

use super::scene::Scene;
use crate::base::interface::{Filter, Image, Layout, Sampling, Type, Wrap};
use crate::lang::binding::Role;
use crate::lang::glsl::name::Name;
use crate::model::assets::ImageFile;
use crate::model::params::{Param, ParamKind, Params, Picture, Value};
use crate::model::scene::environment::{irradiance, panorama};
use crate::model::scene::textures::{self, Plain, Substance, Texture};
use crate::model::scene::{FLOOR_TINT, Map, Material, Quantity};

/// The role of each quantity's value, and of its map.
const ROLES: [(Quantity, Role, Role); 10] = [
    (Quantity::Color, Role::MaterialColor, Role::ColorMap),
    (Quantity::Ambient, Role::MaterialAmbient, Role::None),
    (Quantity::Specular, Role::MaterialSpecular, Role::SpecularMap),
    (Quantity::Emission, Role::Emission, Role::EmissionMap),
    (Quantity::Shininess, Role::Shininess, Role::None),
    (Quantity::Roughness, Role::Roughness, Role::RoughnessMap),
    (Quantity::Metallic, Role::Metallic, Role::MetallicMap),
    (Quantity::Normal, Role::None, Role::NormalMap),
    (Quantity::Occlusion, Role::None, Role::OcclusionMap),
    (Quantity::Height, Role::None, Role::HeightMap),
];

fn row_of(role: Role) -> Option<&'static (Quantity, Role, Role)> {
    ROLES.iter().find(|row| role != Role::None && (role == row.1 || role == row.2))
}

/// A colour that starts black is one that the shader adds to its map, and the map does its work.
fn takes_a_value(param: &Param) -> bool {
    let is_added = matches!(param.role(), Role::MaterialColor | Role::MaterialSpecular | Role::MaterialAmbient)
        && param.default.xyz().max_element() == 0.0;
    param.kind == ParamKind::Uniform && param.ty.components() > 0 && !is_added && !param.keeps_own_value
}

/// What `material` gives to a uniform, whether or not the user has overruled it.
pub fn material_value(params: &Params, param: &Param, material: &Material) -> Option<Value> {
    let &(quantity, _, map_role) = row_of(param.role()).filter(|_| takes_a_value(param))?;
    // A factor that is meant for a map is no value of its own.
    let is_stranded = matches!(quantity, Quantity::Emission | Quantity::Metallic)
        && material.map(quantity).is_some()
        && !params.has(map_role);
    let mut value = material.value(quantity).filter(|_| !is_stranded)?;
    // Where the shader has no ambient light to multiply it by, its start stands for that light.
    let start = param.default.xyz().max_element();
    if quantity == Quantity::Ambient && start < 0.5 {
        value = (value.truncate() * start).extend(value.w);
    }
    // A broad highlight is meant to be faint, and this shader cannot dim it.
    if quantity == Quantity::Shininess && !params.has(Role::MaterialSpecular) && !params.has(Role::SpecularMap) {
        value = value.max(glam::Vec4::splat(32.0));
    }
    let numbers = if param.ty.is_scalar() { [value.truncate().element_sum() / 3.0; 4] } else { value.to_array() };
    Some(Value::of(param.ty, numbers.into_iter().map(f64::from).take(param.ty.rows())))
}

/// What the floor gets in place of a colour that nothing else would vary. It is as bright as the `value` for the rest.
/// A colour that the source gives is the shader's own, and is left alone.
pub fn floor_color(params: &Params, param: &Param, value: &Value) -> Option<Value> {
    let is_color = matches!(param.role(), Role::MaterialColor | Role::MaterialAmbient) && param.ty.is_spatial();
    let is_plain = is_color && param.authored.is_none() && takes_a_value(param) && !params.has(Role::ColorMap);
    is_plain.then(|| value.with_xyz(FLOOR_TINT * value.xyz().max_element()))
}

impl Scene<'_> {
    /// What the model gives to a uniform, whether or not the user has overruled it.
    pub fn of_model(&self, param: &Param) -> Option<Value> {
        if !param.role().is_of_surface() {
            return None;
        }
        material_value(&self.pipeline.params, param, &self.chief_part().material)
    }

    /// What lies around the scene: the one that the shader is given, or else the user's, or else the sky.
    fn environment(&self) -> Arc<Image> {
        let samplers = self.pipeline.params.list.iter().filter(|param| param.role() == Role::EnvironmentMap);
        let own = samplers.filter_map(|param| self.chosen_image(param)).next();
        own.or_else(|| self.assets.image(&ImageFile::environment(self.settings.environment.as_ref()?)))
            .unwrap_or_else(|| Texture::Plain(Plain::Sky).image())
    }

    pub(super) fn panorama(&self) -> Arc<Image> {
        panorama(&self.environment())
    }

    pub(super) fn chosen_image(&self, param: &Param) -> Option<Arc<Image>> {
        match self.settings.value(param) {
            Value::Picture(Picture::File(path), _) => self.assets.image(&ImageFile::for_sampler(path, param)),
            Value::Picture(Picture::BuiltIn(texture), _) => Some(texture.image()),
            // What it asks for does not exist.
            Value::Picture(Picture::Pass(_), _) => Some(Texture::Plain(Plain::Black).image()),
            _ => None,
        }
    }

    /// What a sampler reads, and how, while a part of that material is drawn.
    pub fn image(&self, param: &Param, material: &Material) -> Map {
        let role = param.role();
        let usual = match role {
            _ if !param.covers.is_empty() || role == Role::RampMap => Sampling::new(Wrap::Clamp, Filter::Mipmap),
            Role::EnvironmentMap | Role::IrradianceMap if param.ty == Type::SAMPLER_2D => Sampling::PANORAMA,
            _ => Sampling::default(),
        };
        let (mut image, sampling) = (self.chosen_image(param).map(|image| (image, usual)))
            .or_else(|| self.of_material(param, material))
            .unwrap_or_else(|| (self.generated(role, material), usual));
        let is_cube = param.ty.sampler().is_some_and(|sampler| sampler.layout == Layout::Cube);
        // An image that the user has given to a flat sampler stays as it is, since the shader may know its layout.
        if role == Role::EnvironmentMap && !is_cube && self.chosen_image(param).is_none() {
            image = panorama(&image);
        }
        (image, self.settings.value(param).options().over(sampling))
    }

    fn of_material(&self, param: &Param, material: &Material) -> Option<Map> {
        let &(quantity, value_role, _) = row_of(param.role()).filter(|_| param.covers.is_empty())?;
        if let Some((image, mut sampling)) = material.map(quantity).cloned() {
            // A shader that takes several quantities from one map picks the channels itself.
            let name = Name::new(&param.name);
            if name.fits("metal* rough*") || name.has("orm|arm|mra") {
                sampling.decoding.channel = None;
            }
            return Some((image, sampling));
        }
        // The value goes in once: by the uniform if there is one, and otherwise as a map of one texel.
        let has_uniform = self.pipeline.params.list.iter().any(|own| own.role() == value_role && takes_a_value(own));
        let texel = material.texel(quantity)?;
        Some((if has_uniform { Texture::Plain(Plain::White).image() } else { Arc::clone(texel) }, Sampling::default()))
    }

    fn generated(&self, role: Role, material: &Material) -> Arc<Image> {
        // Polished marble would show nothing of a normal map.
        let wants_bumps = material.substance == Substance::Marble && self.pipeline.params.has(Role::NormalMap);
        let substance = if wants_bumps { Substance::Brick } else { material.substance };
        let of = |map| Texture::Of(substance, map);
        let texture = match role {
            Role::EnvironmentMap => return self.environment(),
            Role::IrradianceMap => return irradiance(&self.panorama()),
            Role::SpecularMap => of(textures::Map::Specular),
            Role::NormalMap => of(textures::Map::Normal),
            Role::RoughnessMap => of(textures::Map::Roughness),
            Role::MetallicMap if substance == Substance::Metal => Texture::Plain(Plain::White),
            Role::MetallicMap | Role::EmissionMap | Role::HeightMap => Texture::Plain(Plain::Black),
            Role::OcclusionMap => Texture::Plain(Plain::White),
            Role::RampMap => Texture::Plain(Plain::Ramp),
            Role::BrdfMap => Texture::Plain(Plain::Brdf),
            Role::NoiseMap => Texture::Plain(Plain::Noise),
            Role::ShadowMap => Texture::Plain(Plain::Unshadowed),
            _ => of(textures::Map::Color),
        };
        texture.image()
    }
}
