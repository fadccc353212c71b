//! What a pass draws into.

use std::ops::Range;

use glam::Vec4;
use glow::{HasContext, PixelPackData};

use super::object::{Gl, Object};
use crate::interface::{Image, Precision, STUCK_OUTPUT, Size, Texels};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub size: Size,
    pub precision: Precision,
    pub has_depth: bool,
    /// It has a byte for each pixel, in which loop guards report.
    pub has_reports: bool,
}

pub struct Target {
    pub format: Format,
    framebuffer: Object<glow::Framebuffer>,
    _attachments: Vec<Object<glow::Renderbuffer>>,
}

impl Target {
    pub fn new(gl: &Gl, format: Format) -> Result<Self, String> {
        let color = if format.precision == Precision::Bytes { glow::RGBA8 } else { glow::RGBA32F };
        let wanted = [
            (true, glow::COLOR_ATTACHMENT0, color),
            (format.has_depth, glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
            (format.has_reports, glow::COLOR_ATTACHMENT1, glow::R8),
        ];
        let mut outputs = vec![glow::COLOR_ATTACHMENT0];
        if format.has_reports {
            outputs.resize(STUCK_OUTPUT.1 as usize, glow::NONE);
            outputs.push(glow::COLOR_ATTACHMENT1);
        }
        // SAFETY: the context is current, and every object here is its own.
        unsafe {
            let (framebuffer, mut attachments) = (Object::new(gl, gl.create_framebuffer())?, Vec::new());
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.id));
            for (_, point, stored) in wanted.into_iter().filter(|wanted| wanted.0) {
                let buffer = Object::new(gl, gl.create_renderbuffer())?;
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer.id));
                gl.renderbuffer_storage(
                    glow::RENDERBUFFER,
                    stored,
                    format.size.width as i32,
                    format.size.height as i32,
                );
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, point, glow::RENDERBUFFER, Some(buffer.id));
                attachments.push(buffer);
            }
            gl.draw_buffers(&outputs);
            if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                return Err(format!(
                    "the driver cannot draw a picture of {}x{}",
                    format.size.width, format.size.height
                ));
            }
            Ok(Self { format, framebuffer, _attachments: attachments })
        }
    }

    /// Sets all the state that a pass depends on, and clears the whole target, which is far quicker than a part of it.
    pub fn start(&self, gl: &Gl, background: Vec4) {
        // SAFETY: the context is current, and each clear value has as many components as its buffer.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer.id));
            gl.viewport(0, 0, self.format.size.width as i32, self.format.size.height as i32);
            gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
            if self.format.has_depth {
                gl.enable(glow::DEPTH_TEST)
            } else {
                gl.disable(glow::DEPTH_TEST)
            }
            gl.disable(glow::SCISSOR_TEST);
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &background.to_array());
            gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
            if self.format.has_reports {
                gl.clear_buffer_f32_slice(glow::COLOR, STUCK_OUTPUT.1, &[0.0; 4]);
            }
            gl.enable(glow::SCISSOR_TEST);
        }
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
        let mut reports = self.format.has_reports.then(|| vec![0; rows.len() * self.format.size.width as usize])?;
        self.read_into(gl, glow::COLOR_ATTACHMENT1, rows, (glow::RED, glow::UNSIGNED_BYTE), &mut reports);
        reports.into_iter().find(|&id| id != 0)
    }

    pub fn read(&self, gl: &Gl) -> Image {
        let size = self.format.size;
        let mut texels = if self.format.precision == Precision::Bytes {
            Texels::Bytes(vec![[0; 4]; size.area()])
        } else {
            Texels::Floats(vec![[0.0; 4]; size.area()])
        };
        let (component, bytes) = match &mut texels {
            Texels::Bytes(texels) => (glow::UNSIGNED_BYTE, texels.as_flattened_mut()),
            Texels::Floats(texels) => (glow::FLOAT, bytemuck::cast_slice_mut(texels)),
        };
        self.read_into(gl, glow::COLOR_ATTACHMENT0, &(0..size.height), (glow::RGBA, component), bytes);
        // Tutorial shaders scale alpha along with the light, so on a screen it must count for nothing.
        if let Texels::Bytes(texels) = &mut texels {
            texels.iter_mut().for_each(|texel| *texel = (u32::from_le_bytes(*texel) | 0xFF00_0000).to_le_bytes());
        }
        Image { size, texels }
    }
}
