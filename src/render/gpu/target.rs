//! A surface's textures, and the framebuffer that draws on them.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::time::Duration;

use glam::Vec4;
use glow::{HasContext, PixelPackData};

use super::object::{Gl, Object};
use super::textures::{DEPTHS, Texture};
use crate::base::interface::{Format, Image, Layout, MOST_FACES, Plane, Precision, STUCK_OUTPUT, Texels};

pub struct Target {
    pub format: Format,
    /// For each face, the content hash of the pass that last drew it, and what that took.
    pub content_hashs: [Cell<Option<(u64, Duration)>>; MOST_FACES],
    framebuffer: Object<glow::Framebuffer>,
    color: Option<Texture>,
    depth: Option<Texture>,
    /// A byte for each pixel, in which loop guards report. It is made for the first program that has any.
    reports: OnceCell<Texture>,
}

fn attach(gl: &Gl, point: u32, texture: Option<&Texture>, face: usize) {
    let id = texture.map(|texture| texture.object.id);
    // SAFETY: the context is current, and a framebuffer is bound.
    unsafe {
        match texture {
            Some(texture) if texture.layout != Layout::Layers => {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, texture.face(face), id, 0)
            }
            _ => gl.framebuffer_texture_layer(glow::FRAMEBUFFER, point, id, 0, face as i32),
        }
    }
}

impl Target {
    pub fn new(gl: &Gl, format: Format) -> Result<Self, String> {
        let size = format.size;
        let color = format.color.map(|precision| match precision {
            Precision::Bytes => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Precision::Floats => (glow::RGBA32F, glow::RGBA, glow::FLOAT),
            Precision::Pairs => (glow::RG32F, glow::RG, glow::FLOAT),
        });
        let target = Self {
            format,
            content_hashs: Default::default(),
            // SAFETY: the context is current.
            framebuffer: Object::new(gl, unsafe { gl.create_framebuffer() })?,
            color: color.map(|storage| Texture::blank(gl, format, storage)).transpose()?,
            depth: format.has_depth.then(|| Texture::blank(gl, format, DEPTHS)).transpose()?,
            reports: OnceCell::new(),
        };
        target.start(gl, 0, None, false)?;
        // SAFETY: the context is current.
        match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(target),
            _ => Err(format!("the driver cannot draw a picture of {}x{}", size.width, size.height)),
        }
    }

    /// Of zeros, with whatever fits of `before`.
    pub fn succeeding(gl: &Gl, format: Format, before: Option<&Self>) -> Result<Self, String> {
        let target = Self::new(gl, format)?;
        target.start(gl, 0, Some(Vec4::ZERO), false)?;
        if let Some(before) = before.filter(|before| Format { size: format.size, ..before.format } == format) {
            let [width, height] = before.format.size.as_vec2().min(format.size.as_vec2()).as_ivec2().to_array();
            // SAFETY: the context is current, and both framebuffers are its own.
            unsafe {
                gl.disable(glow::SCISSOR_TEST);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(before.framebuffer.id));
                gl.read_buffer(before.color_buffer());
                gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            }
        }
        Ok(target)
    }

    fn color_buffer(&self) -> u32 {
        if self.color.is_some() { glow::COLOR_ATTACHMENT0 } else { glow::NONE }
    }

    pub fn texture(&self, plane: Plane) -> Option<&Texture> {
        if plane == Plane::Color { &self.color } else { &self.depth }.as_ref()
    }

    /// Makes one face the place that is drawn on. It is cleared whole, which is far quicker than a part of it.
    pub fn start(&self, gl: &Gl, face: usize, clear: Option<Vec4>, has_reports: bool) -> Result<(), String> {
        let (size, mut outputs) = (self.format.size, vec![self.color_buffer()]);
        if has_reports {
            outputs.resize(STUCK_OUTPUT.1 as usize, glow::NONE);
            outputs.push(glow::COLOR_ATTACHMENT1);
            if self.reports.get().is_none() {
                let reports = Texture::blank(
                    gl,
                    Format::flat(size, Precision::Bytes),
                    (glow::R8, glow::RED, glow::UNSIGNED_BYTE),
                )?;
                self.reports.get_or_init(|| reports);
            }
        }
        // Tutorial shaders scale alpha along with the light, so on a screen it must count for nothing. Masking it has a
        // second gain: llvmpipe compiles a program twice over when it may overwrite whole pixels.
        let is_opaque = self.format.color == Some(Precision::Bytes);
        self.content_hashs[face].set(None);
        self.color.iter().chain(&self.depth).for_each(|texture| texture.has_fresh_mipmaps.set(false));
        // SAFETY: the context is current, and each clear value has as many components as its buffer.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer.id));
            attach(gl, glow::COLOR_ATTACHMENT0, self.color.as_ref(), face);
            attach(gl, glow::DEPTH_ATTACHMENT, self.depth.as_ref(), face);
            attach(gl, glow::COLOR_ATTACHMENT1, self.reports.get().filter(|_| has_reports), 0);
            gl.draw_buffers(&outputs);
            gl.read_buffer(self.color_buffer());
            gl.viewport(0, 0, size.width as i32, size.height as i32);
            gl.disable(glow::SCISSOR_TEST);
            if let Some(color) = clear {
                gl.depth_mask(true);
                gl.color_mask(true, true, true, true);
                gl.clear_buffer_f32_slice(
                    glow::COLOR,
                    0,
                    &if is_opaque { color.with_w(1.0) } else { color }.to_array(),
                );
                gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
            }
            if has_reports {
                gl.clear_buffer_f32_slice(glow::COLOR, STUCK_OUTPUT.1, &[0.0; 4]);
            }
            gl.enable(glow::SCISSOR_TEST);
            gl.color_mask(true, true, true, !is_opaque);
        }
        Ok(())
    }

    pub fn confine(&self, gl: &Gl, rows: &Range<u32>) {
        // SAFETY: the context is current.
        unsafe { gl.scissor(0, rows.start as i32, self.format.size.width as i32, rows.len() as i32) };
    }

    fn read_into(
        &self,
        gl: &Gl,
        attachment: u32,
        rows: &Range<u32>,
        (format, component): (u32, u32),
        bytes: &mut [u8],
    ) {
        // SAFETY: the context is current, and both callers size `bytes` for those rows in that format.
        unsafe {
            gl.read_buffer(attachment);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.read_pixels(
                0,
                rows.start as i32,
                self.format.size.width as i32,
                rows.len() as i32,
                format,
                component,
                PixelPackData::Slice(Some(bytes)),
            );
        }
    }

    /// The loop that gave up somewhere in `rows`.
    pub fn stuck_loop(&self, gl: &Gl, rows: &Range<u32>) -> Option<u8> {
        let mut reports = vec![0; rows.len() * self.format.size.width as usize];
        self.read_into(gl, glow::COLOR_ATTACHMENT1, rows, (glow::RED, glow::UNSIGNED_BYTE), &mut reports);
        reports.into_iter().find(|&id| id != 0)
    }

    pub fn read(&self, gl: &Gl) -> Image {
        let size = self.format.size;
        let mut texels = if self.format.color == Some(Precision::Bytes) {
            Texels::Bytes(vec![[0; 4]; size.area()])
        } else {
            Texels::Floats(vec![[0.0; 4]; size.area()])
        };
        let (component, bytes) = match &mut texels {
            Texels::Bytes(texels) => (glow::UNSIGNED_BYTE, texels.as_flattened_mut()),
            Texels::Floats(texels) => (glow::FLOAT, bytemuck::cast_slice_mut(texels)),
        };
        self.read_into(gl, glow::COLOR_ATTACHMENT0, &(0..size.height), (glow::RGBA, component), bytes);
        Image { size, texels }
    }
}
