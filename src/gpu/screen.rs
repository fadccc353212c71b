//! The window's own context: it shows a finished picture, and egui over it.

use std::num::NonZeroU32;
use std::sync::Arc;

use glow::{HasContext, PixelUnpackData};
use glutin::config::{ColorBufferType, Config, ConfigTemplateBuilder, GlConfig};
use glutin::context::{NotCurrentGlContext, PossiblyCurrentContext};
use glutin::display::{GetGlDisplay, GlDisplay};
use glutin::surface::{GlSurface, Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::context::{Driver, create, functions, no_gl};
use super::object::{Gl, Object};
use crate::diagnostic::Diagnostic;
use crate::interface::{Image, Size, Texels};

pub struct Screen {
    picture: Object<glow::Texture>,
    reader: Object<glow::Framebuffer>,
    /// What `picture` holds.
    shown: Option<Arc<Image>>,
    size: Size,
    pub gl: Arc<glow::Context>,
    _functions: Gl,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    config: Config,
    // Last, so that it outlives its surface.
    pub window: Window,
}

/// The window needs no more than colour: the picture arrives finished.
pub(super) fn template() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0)
}

#[expect(clippy::expect_used, reason = "glutin fails before this when there is no config at all")]
pub(super) fn leanest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    configs
        .min_by_key(|config| {
            // Deeper ones come first on Wayland, and a compositor that draws in software can show them as black.
            let is_usual = matches!(config.color_buffer_type(), Some(ColorBufferType::Rgb { r_size: 8, .. }));
            (!config.hardware_accelerated(), !is_usual, config.num_samples(), config.alpha_size(), config.depth_size())
        })
        .expect("a config")
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Diagnostic> {
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(events, template(), leanest)
            .map_err(no_gl)?;
        let window = window.ok_or_else(|| no_gl("no window was made"))?;
        let context = create(&config, Some(window.window_handle().map_err(no_gl)?.as_raw()))?;
        let surface_attributes = window.build_surface_attributes(Default::default()).map_err(no_gl)?;
        // SAFETY: the window outlives the surface, by the order of the fields.
        let surface = unsafe { config.display().create_window_surface(&config, &surface_attributes) }.map_err(no_gl)?;
        let context = context.make_current(&surface).map_err(no_gl)?;
        // Waiting for the display would delay saves, and on Wayland it blocks for as long as the window is hidden. The
        // window paces its own frames, so a driver that refuses this only adds latency.
        let _ = surface.set_swap_interval(&context, SwapInterval::DontWait);
        let gl = functions(&config.display(), &context)?;
        // SAFETY: the context is current.
        let (picture, reader) =
            unsafe { (Object::new(&gl, gl.create_texture()), Object::new(&gl, gl.create_framebuffer())) };
        let (picture, reader) = (picture.map_err(no_gl)?, reader.map_err(no_gl)?);
        Ok(Self {
            picture,
            reader,
            shown: None,
            size: Size::new(0, 0),
            gl: Arc::clone(&gl.glow),
            _functions: gl,
            surface,
            context,
            config,
            window,
        })
    }

    /// For contexts on the same driver as the window.
    pub fn driver(&self) -> Driver {
        Driver { config: self.config.clone() }
    }

    pub fn renderer(&self) -> String {
        super::context::renderer(&self.gl)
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
        let inner = self.window.inner_size();
        let size = Size::new(inner.width, inner.height);
        if let (Some(width), Some(height), true) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height), size != self.size)
        {
            self.surface.resize(&self.context, width, height);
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
        self.window.pre_present_notify();
        self.surface.swap_buffers(&self.context).map_err(no_gl)
    }
}
