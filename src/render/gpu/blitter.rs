//! Copies a picture into the window's back buffer, from a texture or from memory.

use std::sync::Arc;

use glam::IVec2;
use glow::{HasContext, PixelUnpackData};

use super::area::Area;
use super::object::{Gl, Object};
use super::scanout::Scanout;
use crate::base::interface::Size;

/// A band of this many pixels fits the second-level cache.
const BAND_PIXELS: i32 = 1 << 16;

pub struct Blitter {
    /// It holds the last picture that came as pixels, which is `uploaded`.
    upload: Object<glow::Texture>,
    uploaded: Option<Arc<Scanout>>,
    upload_size: IVec2,
    reader: Object<glow::Framebuffer>,
    gl: Gl,
}

impl Blitter {
    pub fn new(gl: &Gl) -> Result<Self, String> {
        // SAFETY: the context is current.
        let (texture, framebuffer) = unsafe { (gl.create_texture(), gl.create_framebuffer()) };
        Ok(Self {
            upload: Object::new(gl, texture)?,
            uploaded: None,
            upload_size: IVec2::ZERO,
            reader: Object::new(gl, framebuffer)?,
            gl: Gl::clone(gl),
        })
    }

    /// Stretches a texture of this `size`, which GL has drawn on, over `place`.
    pub fn stretch_texture(&self, texture: glow::Texture, size: Size, place: Area, window: Size) {
        self.blit(texture, Area::of(size).gl_edges(size), place, window);
    }

    /// Stretches `image` over `place`. It is uploaded only if it is not the last one.
    pub fn stretch_image(&mut self, image: Arc<Scanout>, place: Area, window: Size) {
        let whole = Area::of(image.size);
        if self.uploaded.as_ref().is_none_or(|uploaded| !Arc::ptr_eq(uploaded, &image)) {
            self.upload(&image, whole);
            self.uploaded = Some(image);
        }
        self.blit(self.upload.id, whole.edges(), place, window);
    }

    /// Fills `part` of the window from `image`, which lies at `place` and has its size.
    ///
    /// A software renderer's texture is main memory too, and one band of it stays in the processor's cache.
    pub fn copy_in_bands(&mut self, image: &Scanout, place: Area, part: Area, window: Size) {
        let mut rest = part.intersect(place);
        self.uploaded = None;
        while !rest.is_empty() {
            let rows = (BAND_PIXELS / rest.size().x).clamp(1, rest.size().y);
            let band = Area { max: rest.max.with_y(rest.min.y + rows), ..rest };
            self.upload(image, band.moved(-place.min));
            self.blit(self.upload.id, band.moved(-band.min).edges(), band, window);
            rest.min.y = band.max.y;
        }
    }

    /// `from` has the texels' edges that go to the left, the top, the right and the bottom of `place`.
    fn blit(&self, texture: glow::Texture, from: [i32; 4], place: Area, window: Size) {
        let own_size = IVec2::new(from[2] - from[0], from[3] - from[1]).abs();
        let filter = if own_size == place.size() { glow::NEAREST } else { glow::LINEAR };
        let to = place.gl_edges(window);
        let gl = &self.gl;
        // SAFETY: the context is current, and the texture is its own or its share group's.
        unsafe {
            let attach = |texture| {
                gl.framebuffer_texture_2d(glow::READ_FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0)
            };
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.reader.id));
            // GL shows another context's changes to a texture only once it has been attached anew.
            attach(Some(texture));
            let color = glow::COLOR_BUFFER_BIT;
            gl.blit_framebuffer(from[0], from[3], from[2], from[1], to[0], to[3], to[2], to[1], color, filter);
            attach(None);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
    }

    /// Copies `part` of `image` to the start of the texture.
    fn upload(&mut self, image: &Scanout, part: Area) {
        assert_eq!(image.pixels.len(), image.size.area());
        assert_eq!(part.intersect(Area::of(image.size)), part);
        let first = part.min.y as usize * image.size.width as usize + part.min.x as usize;
        let data = PixelUnpackData::Slice(Some(image.pixels[first..].as_flattened()));
        let [width, height] = part.size().to_array();
        let gl = &self.gl;
        // SAFETY: the context is current, and the part lies within the image, which has four bytes for each pixel.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(self.upload.id));
            gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, image.size.width as i32);
            if self.upload_size.x == width && self.upload_size.y >= height {
                gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, glow::BGRA, glow::UNSIGNED_BYTE, data);
            } else {
                // Left without a size, the format lets the driver keep the bytes in the order that they come in.
                let stored = glow::RGBA as i32;
                gl.tex_image_2d(glow::TEXTURE_2D, 0, stored, width, height, 0, glow::BGRA, glow::UNSIGNED_BYTE, data);
                self.upload_size = part.size();
            }
            gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, 0);
        }
    }
}
