//! A copy of the window's last frame. GL does not promise that the back buffer still holds it after a swap.

use glow::{HasContext, PixelUnpackData};

use super::area::Area;
use super::object::{Gl, Object};
use crate::base::interface::Size;

pub struct Retained {
    size: Size,
    framebuffer: Object<glow::Framebuffer>,
    _texture: Object<glow::Texture>,
}

impl Retained {
    /// It is laid out as a [`super::scanout::Scanout`] is, and for the same reason.
    pub fn new(gl: &Gl, size: Size) -> Result<Self, String> {
        let [width, height] = size.as_vec2().as_ivec2().to_array();
        let blank = PixelUnpackData::Slice(None);
        // SAFETY: the context is current, and both objects are its own.
        unsafe {
            let texture = Object::new(gl, gl.create_texture())?;
            gl.bind_texture(glow::TEXTURE_2D, Some(texture.id));
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                glow::RGBA as i32,
                width,
                height,
                0,
                glow::BGRA,
                glow::UNSIGNED_BYTE,
                blank,
            );
            let framebuffer = Object::new(gl, gl.create_framebuffer())?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.id));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture.id),
                0,
            );
            let status = gl.check_framebuffer_status(glow::FRAMEBUFFER);
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            if status != glow::FRAMEBUFFER_COMPLETE {
                return Err(format!("its framebuffer is incomplete ({status:#06x})"));
            }
            Ok(Self { size, framebuffer, _texture: texture })
        }
    }

    /// Copies an area of the window.
    pub fn keep(&self, gl: &Gl, area: Area) {
        self.blit(gl, glow::DRAW_FRAMEBUFFER, area.gl_edges(self.size), area.edges());
    }

    /// Puts all of it back into the window, but for the area `hole`.
    pub fn restore_around(&self, gl: &Gl, hole: Area) {
        let [width, height] = self.size.as_vec2().as_ivec2().to_array();
        let [left, top, right, bottom] = hole.edges();
        let strips =
            [[0, 0, width, top], [0, bottom, width, height], [0, top, left, bottom], [right, top, width, bottom]];
        for strip in strips.map(Area::new) {
            if !strip.is_empty() {
                self.blit(gl, glow::READ_FRAMEBUFFER, strip.edges(), strip.gl_edges(self.size));
            }
        }
    }

    fn blit(&self, gl: &Gl, own_side: u32, from: [i32; 4], to: [i32; 4]) {
        // SAFETY: the context is current, and the framebuffer is its own.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.bind_framebuffer(own_side, Some(self.framebuffer.id));
            let color = glow::COLOR_BUFFER_BIT;
            gl.blit_framebuffer(from[0], from[1], from[2], from[3], to[0], to[1], to[2], to[3], color, glow::NEAREST);
            gl.bind_framebuffer(own_side, None);
        }
    }
}
