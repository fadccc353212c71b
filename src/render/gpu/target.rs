//! A surface's textures, and the framebuffer that draws on them.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec4;
use glow::{HasContext, PixelPackData};

use super::object::{Gl, Object};
use super::picture::{Loan, ShareGroup, SharedTexture};
use super::scanout::Scanout;
use super::textures::{DEPTHS, Storage, Texture};
use crate::base::interface::{Format, Image, Layout, MOST_FACES, Plane, Precision, STUCK_OUTPUT, Texels};

/// The attachment in which loop guards report.
const REPORTS: u32 = glow::COLOR_ATTACHMENT0 + STUCK_OUTPUT.1;

/// With this on, rows are read with the top one first.
const PACK_INVERT_MESA: u32 = 0x8758;

/// What a face was last drawn with.
#[derive(Clone, Copy)]
struct Content {
    hash: u64,
    cost: Duration,
}

pub struct Target {
    pub format: Format,
    contents: [Cell<Option<Content>>; MOST_FACES],
    /// It is there while the window may read the first colour.
    loan: RefCell<Option<Loan>>,
    framebuffer: Object<glow::Framebuffer>,
    colors: Vec<Texture>,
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
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, texture.face(face), id, 0);
            }
            _ => gl.framebuffer_texture_layer(glow::FRAMEBUFFER, point, id, 0, face as i32),
        }
    }
}

fn storage(precision: Precision) -> Storage {
    match precision {
        // Left without a size, the format lets the driver store the bytes in the order that a window has them.
        Precision::Bytes => (glow::RGBA, glow::BGRA, glow::UNSIGNED_BYTE),
        Precision::Shorts => (glow::RGBA16, glow::RGBA, glow::UNSIGNED_SHORT),
        Precision::Floats => (glow::RGBA32F, glow::RGBA, glow::FLOAT),
        Precision::Halves => (glow::RGBA16F, glow::RGBA, glow::FLOAT),
        Precision::BytesWithAlpha => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
        Precision::Pairs => (glow::RG32F, glow::RG, glow::FLOAT),
    }
}

impl Target {
    /// What it holds is undefined until a pass clears it, or until [`Target::succeed`].
    pub fn new(gl: &Gl, format: Format) -> Result<Self, String> {
        let mut colors = Vec::new();
        if let Some(precision) = format.color {
            for _ in 0..format.outputs {
                colors.push(Texture::blank(gl, format, storage(precision))?);
            }
        }
        let target = Self {
            format,
            contents: Default::default(),
            loan: RefCell::default(),
            // SAFETY: the context is current.
            framebuffer: Object::new(gl, unsafe { gl.create_framebuffer() })?,
            colors,
            depth: format.has_depth.then(|| Texture::blank(gl, format, DEPTHS)).transpose()?,
            reports: OnceCell::new(),
        };
        target.start(gl, 0, None, false)?;
        // SAFETY: the context is current.
        match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(target),
            _ => Err(format!("the driver cannot draw a picture of {}x{}", format.size.width, format.size.height)),
        }
    }

    /// Forgets the surface that it has held, and takes its texture back from the window.
    pub fn reclaim(&self) {
        self.loan.take();
        for content in &self.contents {
            content.set(None);
        }
    }

    /// Fills it with zeros, and then with whatever fits of the first colour of `before`.
    pub fn succeed(&self, gl: &Gl, before: Option<&Self>) -> Result<(), String> {
        self.start(gl, 0, Some(Vec4::ZERO), false)?;
        let size = self.format.size;
        let Some(before) = before.filter(|before| Format { size, ..before.format } == self.format) else {
            return Ok(());
        };
        let [width, height] = before.format.size.as_vec2().min(size.as_vec2()).as_ivec2().to_array();
        // SAFETY: the context is current, and both framebuffers are its own.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(before.framebuffer.id));
            gl.read_buffer(before.first_color());
            gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
        Ok(())
    }

    /// Lets the window's context read the first colour, until the target is reclaimed.
    pub(super) fn lend(&self, gl: &Gl, group: ShareGroup) -> Result<Arc<SharedTexture>, String> {
        let loan = Loan::new(gl, self.colors[0].object.id, group)?;
        let shared = Arc::clone(&loan.shared);
        self.loan.replace(Some(loan));
        Ok(shared)
    }

    /// What a face took to draw, if it was last drawn by a pass with this content hash.
    pub fn cost_if_it_holds(&self, face: usize, hash: u64) -> Option<Duration> {
        self.contents[face].get().filter(|content| content.hash == hash).map(|content| content.cost)
    }

    pub fn note_content(&self, face: usize, hash: u64, cost: Duration) {
        self.contents[face].set(Some(Content { hash, cost }));
    }

    fn first_color(&self) -> u32 {
        if self.colors.is_empty() { glow::NONE } else { glow::COLOR_ATTACHMENT0 }
    }

    pub fn texture(&self, plane: Plane) -> Option<&Texture> {
        match plane {
            Plane::Color(output) => self.colors.get(output),
            Plane::Depth => self.depth.as_ref(),
        }
    }

    /// Makes one face the place that is drawn on. It is cleared whole, which is far quicker than a part of it.
    pub fn start(&self, gl: &Gl, face: usize, clear: Option<Vec4>, has_reports: bool) -> Result<(), String> {
        let size = self.format.size;
        let mut outputs: Vec<u32> = (glow::COLOR_ATTACHMENT0..).take(self.colors.len()).collect();
        outputs.resize(outputs.len().max(1), glow::NONE);
        if has_reports {
            outputs.resize(STUCK_OUTPUT.1 as usize, glow::NONE);
            outputs.push(REPORTS);
            if self.reports.get().is_none() {
                let bytes = (glow::R8, glow::RED, glow::UNSIGNED_BYTE);
                let reports = Texture::blank(gl, Format::flat(size, Precision::Bytes), bytes)?;
                self.reports.get_or_init(|| reports);
            }
        }
        self.contents[face].set(None);
        for texture in self.colors.iter().chain(&self.depth) {
            texture.has_fresh_mipmaps.set(false);
        }
        // Tutorial shaders scale alpha along with the light, so on a screen it must count for nothing. Masking it has a
        // second gain: llvmpipe compiles a program twice over when it may overwrite whole pixels.
        let is_opaque = matches!(self.format.color, Some(Precision::Bytes | Precision::Shorts));
        // SAFETY: the context is current, and each clear value has as many components as its buffer.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer.id));
            for (point, color) in (glow::COLOR_ATTACHMENT0..).zip(&self.colors) {
                attach(gl, point, Some(color), face);
            }
            attach(gl, glow::DEPTH_ATTACHMENT, self.depth.as_ref(), face);
            attach(gl, REPORTS, self.reports.get().filter(|_| has_reports), 0);
            gl.draw_buffers(&outputs);
            gl.read_buffer(self.first_color());
            gl.viewport(0, 0, size.width as i32, size.height as i32);
            gl.disable(glow::SCISSOR_TEST);
            gl.depth_mask(true);
            gl.color_mask(true, true, true, true);
            if let Some(color) = clear {
                let color = if is_opaque { color.with_w(1.0) } else { color };
                for output in 0..self.colors.len() {
                    gl.clear_buffer_f32_slice(glow::COLOR, output as u32, &color.to_array());
                }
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

    fn read_rows(&self, gl: &Gl, attachment: u32, rows: &Range<u32>, [format, component]: [u32; 2], bytes: &mut [u8]) {
        let width = self.format.size.width as i32;
        let into = PixelPackData::Slice(Some(bytes));
        // SAFETY: the context is current, and each caller sizes `bytes` for those rows in that format.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer.id));
            gl.read_buffer(attachment);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.read_pixels(0, rows.start as i32, width, rows.len() as i32, format, component, into);
        }
    }

    /// The loop that gave up somewhere in `rows`.
    pub fn stuck_loop(&self, gl: &Gl, rows: &Range<u32>) -> Option<u8> {
        let mut reports = vec![0; rows.len() * self.format.size.width as usize];
        self.read_rows(gl, REPORTS, rows, [glow::RED, glow::UNSIGNED_BYTE], &mut reports);
        reports.into_iter().find(|&id| id != 0)
    }

    pub fn read(&self, gl: &Gl) -> Image {
        let size = self.format.size;
        let mut texels = match self.format.color {
            Some(Precision::Bytes) => Texels::Bytes(vec![[0; 4]; size.area()]),
            _ => Texels::Floats(vec![[0.0; 4]; size.area()]),
        };
        let (component, bytes) = match &mut texels {
            Texels::Bytes(texels) => (glow::UNSIGNED_BYTE, texels.as_flattened_mut()),
            Texels::Floats(texels) => (glow::FLOAT, bytemuck::cast_slice_mut(texels)),
        };
        self.read_rows(gl, glow::COLOR_ATTACHMENT0, &(0..size.height), [glow::RGBA, component], bytes);
        Image { size, texels }
    }

    /// `scanout` has the target's size.
    pub fn scan_out(&self, gl: &Gl, scanout: &mut Scanout) {
        assert_eq!(scanout.pixels.len(), self.format.size.area());
        let bytes = scanout.pixels.as_flattened_mut();
        let rows = 0..self.format.size.height;
        let can_invert = gl.supported_extensions().contains("GL_MESA_pack_invert");
        let invert = |is_on: bool| {
            if can_invert {
                // SAFETY: the context is current, and has the extension.
                unsafe { gl.pixel_store_i32(PACK_INVERT_MESA, is_on.into()) };
            }
        };
        invert(true);
        self.read_rows(gl, glow::COLOR_ATTACHMENT0, &rows, [glow::BGRA, glow::UNSIGNED_BYTE], bytes);
        invert(false);
        if !can_invert {
            scanout.flip();
        }
    }
}
