//! Textures, for any kind of sampler, and the sampler objects that read them.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::hash_map::Entry;

use bytemuck::cast_slice;
use glow::{HasContext, PixelUnpackData};
use rustc_hash::FxHashMap;

use super::object::{Gl, Object};
use crate::base::interface::{
    CUBE_FACES, CubeLayout, Decoding, FARTHEST, Filter, Format, Image, Layout, Sampler, Sampling, Size, Texels, Wrap,
    linear_from_srgb,
};

/// GL's names for how texels are stored, for the channels that are given, and for the type of each.
pub type Storage = (u32, u32, u32);

pub const DEPTHS: Storage = (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT);

pub struct Texture {
    pub object: Object<glow::Texture>,
    pub layout: Layout,
    pub has_fresh_mipmaps: Cell<bool>,
}

fn target(layout: Layout) -> u32 {
    match layout {
        Layout::Line => glow::TEXTURE_1D,
        Layout::Flat => glow::TEXTURE_2D,
        Layout::Rectangle => glow::TEXTURE_RECTANGLE,
        Layout::Layers => glow::TEXTURE_2D_ARRAY,
        Layout::Volume => glow::TEXTURE_3D,
        Layout::Cube => glow::TEXTURE_CUBE_MAP,
    }
}

impl Texture {
    /// It is left bound to unit 0, which no sampler that is fed reads.
    fn new(gl: &Gl, layout: Layout, channel: Option<u8>) -> Result<Self, String> {
        // SAFETY: the context is current.
        unsafe {
            let object = Object::new(gl, gl.create_texture())?;
            gl.active_texture(glow::TEXTURE0);
            gl.bind_texture(target(layout), Some(object.id));
            if let Some(read) = channel.map(|channel| (glow::RED + u32::from(channel)) as i32) {
                let swizzle = [read, read, read, glow::ONE as i32];
                gl.tex_parameter_i32_slice(target(layout), glow::TEXTURE_SWIZZLE_RGBA, &swizzle);
            }
            Ok(Self { object, layout, has_fresh_mipmaps: Cell::new(false) })
        }
    }

    /// Chooses how a depth texture reads. It must be bound.
    pub fn read_depth_as(&self, gl: &Gl, decoding: Decoding) {
        let other = if decoding.is_red_only { glow::ZERO } else { glow::RED };
        let swizzle = [glow::RED, other, other, glow::ONE].map(|source| source as i32);
        // SAFETY: the context is current.
        unsafe { gl.tex_parameter_i32_slice(target(self.layout), glow::TEXTURE_SWIZZLE_RGBA, &swizzle) };
    }

    /// To be drawn on.
    pub fn blank(gl: &Gl, Format { layout, size, layers, .. }: Format, storage: Storage) -> Result<Self, String> {
        let texture = Self::new(gl, layout, None)?;
        let faces = if layout == Layout::Cube { 6 } else { 1 };
        for face in 0..faces {
            texture.fill(gl, face, (size, layers as i32), storage, None);
        }
        Ok(texture)
    }

    /// A cube reads the image as its six faces if it has their layout, and otherwise as a panorama. A volume reads it as a
    /// column of square slices, if it divides into those.
    pub fn of(gl: &Gl, image: &Image, sampler: Sampler, decoding: Decoding) -> Result<Self, String> {
        let texture = Self::new(gl, sampler.layout, decoding.channel)?;
        let fill = |face, image: &Image| {
            let depths: Vec<f32> = image.iter().take_while(|_| sampler.compares).map(|texel| texel.x).collect();
            let of_bytes = if decoding.srgb { glow::SRGB8_ALPHA8 } else { glow::RGBA8 };
            let (storage, bytes) = match &image.texels {
                _ if sampler.compares => (DEPTHS, cast_slice(&depths)),
                Texels::Bytes(texels) => ((of_bytes, glow::RGBA, glow::UNSIGNED_BYTE), texels.as_flattened()),
                Texels::Floats(texels) => ((glow::RGBA32F, glow::RGBA, glow::FLOAT), cast_slice(texels)),
            };
            texture.fill(gl, face, (image.size, 1), storage, Some(bytes));
        };
        if sampler.layout != Layout::Cube {
            fill(0, &decoded(image, decoding, sampler));
        } else if let Some(layout) = CubeLayout::of(image) {
            for face in 0..6 {
                fill(face, &decoded(&layout.face(image, face), decoding, sampler));
            }
        } else {
            let panorama = decoded(image, decoding, sampler);
            for face in 0..6 {
                fill(face, &cube_face(&panorama, face));
            }
        }
        Ok(texture)
    }

    fn fill(
        &self,
        gl: &Gl,
        face: usize,
        (size, layers): (Size, i32),
        (stored, format, component): Storage,
        bytes: Option<&[u8]>,
    ) {
        let (stored, width, height) = (stored as i32, size.width as i32, size.height as i32);
        let (target, data) = (target(self.layout), PixelUnpackData::Slice(bytes));
        let slices = if self.layout == Layout::Volume && height % width == 0 { height / width } else { 1 };
        // SAFETY: the context is current, the texture is bound, and `bytes` has a texel of that format for each of them.
        unsafe {
            match self.layout {
                Layout::Line => gl.tex_image_1d(target, 0, stored, width, 0, format, component, data),
                Layout::Layers | Layout::Volume => gl.tex_image_3d(
                    target,
                    0,
                    stored,
                    width,
                    height / slices,
                    slices * layers,
                    0,
                    format,
                    component,
                    data,
                ),
                _ => gl.tex_image_2d(self.face(face), 0, stored, width, height, 0, format, component, data),
            }
        }
    }

    pub fn face(&self, face: usize) -> u32 {
        if self.layout == Layout::Cube { glow::TEXTURE_CUBE_MAP_POSITIVE_X + face as u32 } else { target(self.layout) }
    }
}

fn decoded(image: &Image, decoding: Decoding, sampler: Sampler) -> Cow<'_, Image> {
    fn flipped<T: Copy>(texels: &[T], width: u32) -> Vec<T> {
        texels.rchunks(width as usize).flatten().copied().collect()
    }
    let mut image = Cow::Borrowed(image);
    if decoding.flip {
        let texels = match &image.texels {
            Texels::Bytes(texels) => Texels::Bytes(flipped(texels, image.size.width)),
            Texels::Floats(texels) => Texels::Floats(flipped(texels, image.size.width)),
        };
        image = Cow::Owned(Image { size: image.size, texels });
    }
    // The driver decodes only bytes, and a cube's faces are made of floats.
    if decoding.srgb && (sampler.layout == Layout::Cube || matches!(image.texels, Texels::Floats(_))) {
        let linear = image.iter().map(|texel| texel.map(linear_from_srgb).with_w(texel.w).into());
        image = Cow::Owned(Image { size: image.size, texels: Texels::Floats(linear.collect()) });
    }
    image
}

fn cube_face(panorama: &Image, face: usize) -> Image {
    let (side, [middle, across, up]) = ((panorama.size.height / 2).clamp(1, 1024), CUBE_FACES[face]);
    Image::from_fn(Size::new(side, side), |uv| {
        panorama.toward((middle + across * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0)).normalize())
    })
}

/// By wrap, filter, and whether they compare.
#[derive(Default)]
pub struct Samplers(FxHashMap<([Wrap; 2], Filter, bool), Object<glow::Sampler>>);

impl Samplers {
    pub fn bind(
        &mut self,
        gl: &Gl,
        unit: u32,
        texture: &Texture,
        sampling: Sampling,
        compares: bool,
    ) -> Result<(), String> {
        let Sampling { mut wrap, mut filter, .. } = sampling;
        if matches!(texture.layout, Layout::Rectangle | Layout::Cube) {
            wrap = [Wrap::Clamp; 2];
        }
        if filter == Filter::Mipmap && (compares || texture.layout == Layout::Rectangle) {
            filter = Filter::Linear;
        }
        let sampler = match self.0.entry((wrap, filter, compares)) {
            Entry::Occupied(known) => known.get().id,
            Entry::Vacant(place) => place.insert(sampler(gl, wrap, filter, compares)?).id,
        };
        // SAFETY: the context is current, and the linker has checked that there are enough units.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(target(texture.layout), Some(texture.object.id));
            gl.bind_sampler(unit, Some(sampler));
            if filter == Filter::Mipmap && !texture.has_fresh_mipmaps.replace(true) {
                gl.generate_mipmap(target(texture.layout));
            }
        }
        Ok(())
    }
}

fn sampler(gl: &Gl, wrap: [Wrap; 2], filter: Filter, compares: bool) -> Result<Object<glow::Sampler>, String> {
    let (shrunk, magnified) = match filter {
        Filter::Nearest => (glow::NEAREST, glow::NEAREST),
        Filter::Linear => (glow::LINEAR, glow::LINEAR),
        Filter::Mipmap => (glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR),
    };
    let [across, up] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => glow::REPEAT,
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
        Wrap::Unshadowed => glow::CLAMP_TO_BORDER,
    });
    // SAFETY: the context is current, and a border has four components.
    unsafe {
        let sampler = Object::new(gl, gl.create_sampler())?;
        for (name, value) in [
            (glow::TEXTURE_MIN_FILTER, shrunk),
            (glow::TEXTURE_MAG_FILTER, magnified),
            (glow::TEXTURE_WRAP_S, across),
            (glow::TEXTURE_WRAP_T, up),
            (glow::TEXTURE_WRAP_R, across),
            (glow::TEXTURE_COMPARE_MODE, if compares { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE }),
        ] {
            gl.sampler_parameter_i32(sampler.id, name, value as i32);
        }
        gl.sampler_parameter_f32_slice(sampler.id, glow::TEXTURE_BORDER_COLOR, &[FARTHEST, FARTHEST, FARTHEST, 1.0]);
        Ok(sampler)
    }
}
