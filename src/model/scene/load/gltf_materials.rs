//! glTF's materials, with Phong terms that look about the same for shaders that want those.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::Texture;
use gltf::json::extensions::texture::TextureTransform;
use gltf::texture::{Info, MagFilter, MinFilter, WrappingMode};

use super::Reader;
use super::gltf_file::{Container, bytes_at, named_file};
use super::maps::{Levels, PlacedMap};
use crate::base::interface::{Decoding, Filter, Image, Sampling, Wrap};
use crate::model::scene::images;
use crate::model::scene::material::{Material, Quantity};

/// One use of a texture by a material.
struct Slot<'s> {
    quantity: Quantity,
    texture: Texture<'s>,
    uv_set: u32,
    /// The transform is in glTF's own coordinates, where v runs down.
    transform: Affine2,
}

impl<'s> Slot<'s> {
    fn of(quantity: Quantity, info: &Info<'s>) -> Self {
        let mut slot =
            Self { quantity, texture: info.texture(), uv_set: info.tex_coord(), transform: Affine2::IDENTITY };
        if let Some(own) = info.texture_transform() {
            slot.place(own.scale(), own.rotation(), own.offset(), own.tex_coord());
        }
        slot
    }

    /// Reads a normal or occlusion map, whose transform the library leaves as JSON.
    fn of_json(quantity: Quantity, texture: Texture<'s>, uv_set: u32, json: Option<&serde_json::Value>) -> Self {
        let mut slot = Self { quantity, texture, uv_set, transform: Affine2::IDENTITY };
        if let Some(Ok(own)) = json.map(|json| serde_json::from_str::<TextureTransform>(&json.to_string())) {
            slot.place(own.scale.0, own.rotation.0, own.offset.0, own.tex_coord);
        }
        slot
    }

    fn place(&mut self, scale: [f32; 2], rotation: f32, offset: [f32; 2], uv_set: Option<u32>) {
        self.transform = Affine2::from_scale_angle_translation(scale.into(), -rotation, offset.into());
        self.uv_set = uv_set.unwrap_or(self.uv_set);
    }
}

/// Those that matter most to the picture come first.
fn slots<'s>(own: &gltf::Material<'s>) -> Vec<Slot<'s>> {
    const TRANSFORM: &str = "KHR_texture_transform";
    let pbr = own.pbr_metallic_roughness();
    let older = own.pbr_specular_glossiness();
    let color = older.as_ref().and_then(|older| older.diffuse_texture()).or(pbr.base_color_texture());
    let mut slots = Vec::from_iter(color.map(|info| Slot::of(Quantity::Color, &info)));
    if let Some(info) = own.normal_texture() {
        slots.push(Slot::of_json(Quantity::Normal, info.texture(), info.tex_coord(), info.extension_value(TRANSFORM)));
    }
    for (quantity, info) in [
        (Quantity::Roughness, pbr.metallic_roughness_texture()),
        (Quantity::Metallic, pbr.metallic_roughness_texture()),
        (Quantity::Specular, older.and_then(|older| older.specular_glossiness_texture())),
        (Quantity::Emission, own.emissive_texture()),
    ] {
        slots.extend(info.map(|info| Slot::of(quantity, &info)));
    }
    if let Some(info) = own.occlusion_texture() {
        let transform = info.extension_value(TRANSFORM);
        slots.push(Slot::of_json(Quantity::Occlusion, info.texture(), info.tex_coord(), transform));
    }
    slots
}

/// A shader gets one set of texture coordinates: that of the first map.
pub fn uv_set(own: &gltf::Material) -> u32 {
    slots(own).first().map_or(0, |slot| slot.uv_set)
}

pub fn values(own: &gltf::Material) -> Material {
    let mut material = Material::default();
    if own.index().is_none() {
        return material;
    }
    let pbr = own.pbr_metallic_roughness();
    let older = own.pbr_specular_glossiness();
    let color = Vec4::from(older.as_ref().map_or(pbr.base_color_factor(), |older| older.diffuse_factor()));
    let roughness = older.as_ref().map_or(pbr.roughness_factor(), |older| 1.0 - older.glossiness_factor());
    let emission = Vec3::from(own.emissive_factor()) * own.emissive_strength().unwrap_or(1.0);
    material.set_linear(Quantity::Color, color);
    material.set(Quantity::Ambient, color);
    material.set_linear(Quantity::Emission, emission.extend(1.0));
    material.set_level(Quantity::Roughness, roughness);
    material.set_level(Quantity::Metallic, if older.is_some() { 0.0 } else { pbr.metallic_factor() });
    // With a map, the factor is only the most that the roughness can be.
    let usual = if pbr.metallic_roughness_texture().is_some() { 0.5 * roughness } else { roughness };
    material.set_level(Quantity::Shininess, (2.0 / usual.powi(4) - 2.0).clamp(2.0, 1000.0));
    match older {
        Some(older) => material.set_linear(Quantity::Specular, Vec3::from(older.specular_factor()).extend(1.0)),
        None => material.set_level(Quantity::Specular, 0.04 + 0.76 * (1.0 - usual)),
    }
    material
}

pub fn maps(reader: &mut Reader, container: &Container, own: &gltf::Material) -> Vec<PlacedMap> {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let shared_set = uv_set(own);
    let mut maps = Vec::new();
    for slot in slots(own) {
        if slot.uv_set != shared_set {
            let quantity = format!("{:?}", slot.quantity).to_lowercase();
            reader.leave_out(format!("the {quantity} map that needs a second UV set (`TEXCOORD_{}`)", slot.uv_set));
            continue;
        }
        let Some(image) = image(reader, container, &slot.texture) else { continue };
        let mut map = PlacedMap::new(slot.quantity, image);
        map.sampling = sampling(&slot);
        map.transform = flip * slot.transform * flip;
        if let (Quantity::Normal, Some(info)) = (slot.quantity, own.normal_texture()) {
            map.steepness = info.scale();
        }
        if let (Quantity::Occlusion, Some(info)) = (slot.quantity, own.occlusion_texture()) {
            map.levels = Levels { base: 1.0 - info.strength(), gain: info.strength() };
        }
        maps.push(map);
    }
    maps
}

fn image(reader: &mut Reader, container: &Container, texture: &Texture) -> Option<Arc<Image>> {
    let root = container.document.as_json();
    let webp = texture.extension_value("EXT_texture_webp").and_then(|webp| webp["source"].as_u64());
    let index = webp.map_or(root.textures[texture.index()].source.value(), |index| index as usize);
    let Some(own) = root.images.get(index) else {
        reader.leave_out("a texture with no PNG, JPEG or WebP image");
        return None;
    };
    if let Some(name) = own.uri.as_deref().and_then(named_file) {
        return reader.image_file(reader.path, &name);
    }
    reader.image(&format!("#{index}"), |reader| {
        let from_uri = own.uri.as_ref().map(|uri| bytes_at(reader, uri)).transpose()?;
        let bytes = from_uri.as_deref().or_else(|| container.view(own.buffer_view?.value()));
        let decoded = bytes.ok_or("its data is missing".to_owned()).and_then(|bytes| images::decode(bytes, None));
        let decoded = decoded.map_err(|cause| reader.fault(format!("image {index}: {cause}")))?;
        if let Some(what) = decoded.left_out {
            reader.leave_out(format!("{what} of image {index}"));
        }
        Ok(decoded.image)
    })
}

fn sampling(slot: &Slot) -> Sampling {
    let sampler = slot.texture.sampler();
    let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|wrap| match wrap {
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::Repeat => Wrap::Repeat,
    });
    let filter = match (sampler.mag_filter(), sampler.min_filter()) {
        (Some(MagFilter::Nearest), _) => Filter::Nearest,
        (_, Some(MinFilter::Linear | MinFilter::Nearest)) => Filter::Linear,
        _ => Filter::Mipmap,
    };
    let channel = match slot.quantity {
        Quantity::Occlusion => Some(0),
        Quantity::Roughness => Some(1),
        Quantity::Metallic => Some(2),
        _ => None,
    };
    Sampling { wrap, filter, decoding: Decoding { channel, ..Decoding::default() } }
}
