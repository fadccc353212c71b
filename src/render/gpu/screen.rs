//! The window's own context: it shows a finished picture, and egui over it.

use std::sync::Arc;

use glow::{HasContext, PixelUnpackData};
use glutin::config::Config;
use glutin::surface::{GlSurface, SwapInterval};
use glutin_winit::DisplayBuilder;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::context::{Context, no_gl};
use super::driver::{leanest, window_template};
use super::object::Object;
use super::{Device, Driver, WindowDriver};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Size, Texels};

/// A window that GL can draw on. It outlives a GPU reset, which its [`Screen`] does not.
#[derive(Clone)]
pub struct GlWindow {
    config: Config,
    pub window: Arc<Window>,
}

impl GlWindow {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Diagnostic> {
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(events, window_template(), leanest).map_err(no_gl)?;
        let window = window.ok_or_else(|| no_gl("no window was made"))?;
        Ok(Self { config, window: Arc::new(window) })
    }

    fn size(&self) -> Size {
        let inner = self.window.inner_size();
        Size::new(inner.width, inner.height)
    }
}

pub struct Screen {
    picture: Object<glow::Texture>,
    reader: Object<glow::Framebuffer>,
    /// What `picture` holds.
    shown: Option<Arc<Image>>,
    size: Size,
    pub gl: Arc<glow::Context>,
    // These two are last, so that the context is dropped after the objects in it, and the window after the context.
    context: Context,
    window: GlWindow,
}

impl Screen {
    /// A window can have only one screen at a time.
    pub fn new(window: &GlWindow) -> Result<Self, Diagnostic> {
        let handle = window.window.window_handle().map_err(no_gl)?.as_raw();
        // SAFETY: the screen keeps the window, and drops its context first.
        let context = unsafe { Context::new(&window.config, Some((handle, window.size()))) }?;
        if let Some(surface) = &context.surface {
            // Waiting for the display would delay saves, and on Wayland it blocks for as long as the window is hidden.
            // The window paces its own frames, so a driver that refuses this only adds latency.
            let _ = surface.set_swap_interval(&context.current, SwapInterval::DontWait);
        }
        let gl = &context.gl;
        // SAFETY: the context is current.
        let (texture, framebuffer) = unsafe { (gl.create_texture(), gl.create_framebuffer()) };
        Ok(Self {
            picture: Object::new(gl, texture).map_err(no_gl)?,
            reader: Object::new(gl, framebuffer).map_err(no_gl)?,
            shown: None,
            size: Size::new(0, 0),
            gl: Arc::clone(&gl.glow),
            context,
            window: window.clone(),
        })
    }

    /// What another thread needs to draw on the same GPU as the window.
    pub fn driver(&self, events: &ActiveEventLoop) -> Result<WindowDriver, Diagnostic> {
        Ok(WindowDriver { driver: Driver::beside_window(events, &self.window.config)?, device: Device::of(&self.gl) })
    }

    /// Whether the GPU has been reset, so that this screen must be replaced.
    pub fn is_lost(&self) -> bool {
        self.context.reset_status().is_some()
    }

    /// Whether the last frame had this very picture.
    pub fn shows(&self, picture: Option<&Arc<Image>>) -> bool {
        self.shown.as_ref().map(Arc::as_ptr) == picture.map(Arc::as_ptr)
    }

    /// Starts a frame with `picture` in the middle of an area, given in pixels. It is never stretched, since a software
    /// renderer would stall the panels to compile for that.
    pub fn begin(
        &mut self,
        picture: Option<&Arc<Image>>,
        [left, top, right, bottom]: [i32; 4],
        [panel, margin]: [[f32; 3]; 2],
    ) {
        let size = self.window.size();
        if let Some(surface) = self.context.surface.as_ref().filter(|_| size != self.size) {
            let (width, height) = size.at_least_one();
            surface.resize(&self.context.current, width, height);
            self.size = size;
        }
        match picture {
            Some(picture) if !self.shows(Some(picture)) => self.upload(picture),
            _ => self.shown = picture.cloned(),
        }
        let (gl, height) = (&self.gl, size.height as i32);
        // SAFETY: the context is current, and the framebuffer is its own.
        unsafe {
            gl.clear_color(panel[0], panel[1], panel[2], 1.0);
            gl.disable(glow::SCISSOR_TEST);
            gl.clear(glow::COLOR_BUFFER_BIT);
            if let Some(Size { width: own_width, height: own_height }) = picture.map(|picture| picture.size) {
                let (wide, high) = (own_width as i32, own_height as i32);
                let (x, y) = ((left + right - wide) / 2, height - (top + bottom + high) / 2);
                gl.enable(glow::SCISSOR_TEST);
                gl.scissor(left, height - bottom, (right - left).max(0), (bottom - top).max(0));
                if wide < right - left || high < bottom - top {
                    gl.clear_color(margin[0], margin[1], margin[2], 1.0);
                    gl.clear(glow::COLOR_BUFFER_BIT);
                }
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.reader.id));
                gl.blit_framebuffer(0, 0, wide, high, x, y, x + wide, y + high, glow::COLOR_BUFFER_BIT, glow::NEAREST);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
            }
        }
    }

    fn upload(&mut self, picture: &Arc<Image>) {
        let Texels::Bytes(texels) = &picture.texels else { return };
        let (gl, width, height) = (&self.gl, picture.size.width as i32, picture.size.height as i32);
        let data = PixelUnpackData::Slice(Some(texels.as_flattened()));
        // SAFETY: the context is current, and an image has four bytes for each of its texels.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(self.picture.id));
            if self.shown.as_ref().is_some_and(|shown| shown.size == picture.size) {
                gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, data);
            } else {
                gl.tex_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    glow::RGBA8 as i32,
                    width,
                    height,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    data,
                );
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.reader.id));
                gl.framebuffer_texture_2d(
                    glow::READ_FRAMEBUFFER,
                    glow::COLOR_ATTACHMENT0,
                    glow::TEXTURE_2D,
                    Some(self.picture.id),
                    0,
                );
            }
        }
        self.shown = Some(Arc::clone(picture));
    }

    pub fn finish(&self) -> Result<(), Diagnostic> {
        self.window.window.pre_present_notify();
        match &self.context.surface {
            Some(surface) => surface.swap_buffers(&self.context.current).map_err(no_gl),
            None => Ok(()),
        }
    }
}
