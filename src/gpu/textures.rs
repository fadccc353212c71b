//! Makes an image into a texture for any kind of sampler.

use std::f32::consts::{PI, TAU};

use bytemuck::cast_slice;
use glam::Vec3;
use glow::{HasContext, PixelUnpackData};

use super::object::{Gl, Object};
use crate::interface::{Image, Layout, Sampler, Size, Texels, Wrap};

pub fn target(sampler: Sampler) -> u32 {
    match sampler.layout {
        Layout::Line => glow::TEXTURE_1D,
        Layout::Flat => glow::TEXTURE_2D,
        Layout::Rectangle => glow::TEXTURE_RECTANGLE,
        Layout::Layers => glow::TEXTURE_2D_ARRAY,
        Layout::Volume => glow::TEXTURE_3D,
        Layout::Cube => glow::TEXTURE_CUBE_MAP,
    }
}

pub fn upload(gl: &Gl, image: &Image, sampler: Sampler, wrap: Wrap) -> Result<Object<glow::Texture>, String> {
    let target = target(sampler);
    let has_mipmaps = image.size.area() > 1 && !sampler.compares && sampler.layout != Layout::Rectangle;
    let repeats = wrap == Wrap::Repeat && !matches!(sampler.layout, Layout::Rectangle | Layout::Cube);
    // SAFETY: the context is current.
    let texture = unsafe {
        let texture = Object::new(gl, gl.create_texture())?;
        gl.bind_texture(target, Some(texture.id));
        texture
    };
    if sampler.layout == Layout::Cube {
        (0..6).for_each(|face| fill(gl, glow::TEXTURE_CUBE_MAP_POSITIVE_X + face, &cube_face(image, face), sampler));
    } else {
        fill(gl, target, image, sampler);
    }
    // SAFETY: the context is current, and the texture is bound.
    unsafe {
        let set = |name, value: u32| gl.tex_parameter_i32(target, name, value as i32);
        set(glow::TEXTURE_MIN_FILTER, if has_mipmaps { glow::LINEAR_MIPMAP_LINEAR } else { glow::LINEAR });
        [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T]
            .into_iter()
            .for_each(|axis| set(axis, if repeats { glow::REPEAT } else { glow::CLAMP_TO_EDGE }));
        if sampler.compares {
            set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
        }
        if has_mipmaps {
            gl.generate_mipmap(target);
        }
    }
    Ok(texture)
}

fn fill(gl: &Gl, target: u32, image: &Image, sampler: Sampler) {
    let depths: Vec<f32> =
        if sampler.compares { image.iter().map(|texel| texel.x.min(1.0)).collect() } else { Vec::new() };
    let (stored, format, component, bytes) = match &image.texels {
        _ if sampler.compares => (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::FLOAT, cast_slice(&depths)),
        Texels::Bytes(texels) => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, texels.as_flattened()),
        Texels::Floats(texels) => (glow::RGBA32F, glow::RGBA, glow::FLOAT, cast_slice(texels)),
    };
    let (stored, width, height, data) = (stored as i32, image.size.width as i32, image.size.height as i32, Some(bytes));
    // SAFETY: the context is current, and `bytes` has one texel of that format for each of the image's.
    unsafe {
        match sampler.layout {
            Layout::Line => {
                gl.tex_image_1d(target, 0, stored, width, 0, format, component, PixelUnpackData::Slice(data))
            }
            Layout::Layers | Layout::Volume => {
                gl.tex_image_3d(target, 0, stored, width, height, 1, 0, format, component, PixelUnpackData::Slice(data))
            }
            _ => gl.tex_image_2d(target, 0, stored, width, height, 0, format, component, PixelUnpackData::Slice(data)),
        }
    }
}

/// One face of a cube map, from an image of longitude across and latitude up.
fn cube_face(image: &Image, face: u32) -> Image {
    let side = (image.size.height / 2).clamp(1, 1024);
    let texel = |index: u32| {
        let [s, t] = [index % side, index / side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
        let ways = [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
        let way = Vec3::from(ways[face as usize]).normalize();
        let along = |fraction: f32, length: u32| (((fraction + 0.5) * length as f32) as u32).min(length - 1);
        image
            .texel(along(way.z.atan2(way.x) / TAU, image.size.width), along(way.y.asin() / PI, image.size.height))
            .to_array()
    };
    Image { size: Size::new(side, side), texels: Texels::Floats((0..side * side).map(texel).collect()) }
}
