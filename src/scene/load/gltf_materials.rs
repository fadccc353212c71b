//! glTF's materials, with Phong terms that look about the same for shaders that want those.

use glam::{Vec3, Vec4};
use gltf::texture::{Info, MagFilter, MinFilter, WrappingMode};

use super::Reader;
use super::gltf_file::{Container, bytes_at, named_file};
use crate::interface::{Decoding, Filter, Sampling, Wrap};
use crate::scene::images;
use crate::scene::material::{Map, Material, Quantity};

pub fn color_texture<'m>(material: &gltf::Material<'m>) -> Option<Info<'m>> {
    let older = || material.pbr_specular_glossiness()?.diffuse_texture();
    material.pbr_metallic_roughness().base_color_texture().or_else(older)
}

pub fn convert(reader: &mut Reader, container: &Container, own: &gltf::Material) -> Material {
    let (mut material, pbr, older) = (Material::default(), own.pbr_metallic_roughness(), own.pbr_specular_glossiness());
    if own.index().is_none() {
        return material;
    }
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
    material.set_level(Quantity::Specular, 0.04 + 0.76 * (1.0 - usual));
    let packed = || pbr.metallic_roughness_texture().map(|info| info.texture());
    for (quantity, texture, channel) in [
        (Quantity::Color, color_texture(own).map(|info| info.texture()), None),
        (Quantity::Emission, own.emissive_texture().map(|info| info.texture()), None),
        (Quantity::Normal, own.normal_texture().map(|info| info.texture()), None),
        (
            Quantity::Specular,
            older.and_then(|older| older.specular_glossiness_texture()).map(|info| info.texture()),
            None,
        ),
        (Quantity::Occlusion, own.occlusion_texture().map(|info| info.texture()), Some(0)),
        (Quantity::Roughness, packed(), Some(1)),
        (Quantity::Metallic, packed(), Some(2)),
    ] {
        material.set_map(quantity, texture.and_then(|texture| map(reader, container, &texture, channel)));
    }
    material
}

fn map(reader: &mut Reader, container: &Container, texture: &gltf::Texture, channel: Option<u8>) -> Option<Map> {
    let root = container.document.as_json();
    let index = root.textures[texture.index()].source.value();
    let own = root.images.get(index)?;
    let image = match own.uri.as_deref().and_then(named_file) {
        Some(name) => reader.image_file(reader.path, &name),
        None => reader.image(&format!("#{index}"), |reader| {
            let from_uri = own.uri.as_ref().map(|uri| bytes_at(reader, uri)).transpose()?;
            let bytes = from_uri.as_deref().or_else(|| container.view(own.buffer_view?.value()));
            let decoded = bytes.ok_or("its data is missing".to_owned()).and_then(|bytes| images::decode(bytes, None));
            decoded.map_err(|cause| reader.fault(format!("image {index}: {cause}")))
        }),
    }?;
    let sampler = texture.sampler();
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
    Some((image, Sampling { wrap, filter, decoding: Decoding { channel, ..Decoding::default() } }))
}
