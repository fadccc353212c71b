//! The window's own context: it shows a finished picture, and egui over it.

use std::sync::Arc;

use glam::IVec2;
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
use super::picture::{Content, Presented, ShareGroup};
use super::retained::{Area, Retained};
use super::scanout::Scanout;
use super::{Device, Driver, WindowDriver};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Size;

/// With this variable set, pictures are copied even on a driver that is thought to share well.
const COPY_VARIABLE: &str = "RELIGHT_COPY_PICTURES";

/// A band of this many pixels fits the second-level cache.
const BAND_PIXELS: usize = 1 << 16;

/// A window that GL can draw on. It outlives a GPU reset, which its [`Screen`] does not.
#[derive(Clone)]
pub struct GlWindow {
    config: Config,
    /// It gives other threads their contexts on the window's GPU.
    driver: Driver,
    pub window: Arc<Window>,
}

impl GlWindow {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Diagnostic> {
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(events, window_template(), leanest).map_err(no_gl)?;
        let window = window.ok_or_else(|| no_gl("no window was made"))?;
        Ok(Self { driver: Driver::beside_window(events, &config)?, config, window: Arc::new(window) })
    }

    fn size(&self) -> Size {
        let inner = self.window.inner_size();
        Size::new(inner.width, inner.height)
    }
}

/// Where the picture goes in the window, and what is around it.
#[derive(Clone, Copy, Debug)]
pub struct Mount {
    pub area: Area,
    /// This fills what the picture leaves of the area, while a resize is on its way.
    pub margin_color: [f32; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rows {
    BottomFirst,
    TopFirst,
}

pub struct Screen {
    /// It holds the last picture that came as pixels, which is `uploaded`.
    upload: Object<glow::Texture>,
    uploaded: Option<Arc<Scanout>>,
    upload_size: Size,
    is_software: bool,
    reader: Object<glow::Framebuffer>,
    shown: Option<Arc<Presented>>,
    share_group: ShareGroup,
    /// Only a software renderer keeps its last frame: a GPU paints all the panels in less time than that saves.
    retains: bool,
    retained: Option<Retained>,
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
            if let Err(error) = surface.set_swap_interval(&context.current, SwapInterval::DontWait) {
                log::info!("the driver insists on waiting for the display: {error}");
            }
        }
        let gl = &context.gl;
        let is_software = Device::of(gl).is_software();
        // SAFETY: the context is current.
        let (texture, framebuffer) = unsafe { (gl.create_texture(), gl.create_framebuffer()) };
        Ok(Self {
            upload: Object::new(gl, texture).map_err(no_gl)?,
            uploaded: None,
            upload_size: Size::new(0, 0),
            is_software,
            share_group: ShareGroup::new(),
            retains: is_software,
            retained: None,
            reader: Object::new(gl, framebuffer).map_err(no_gl)?,
            shown: None,
            size: Size::new(0, 0),
            gl: Arc::clone(&gl.glow),
            context,
            window: window.clone(),
        })
    }

    /// What another thread needs to draw on the same GPU as the window.
    pub fn driver(&self) -> WindowDriver {
        let driver = self.window.driver.clone();
        let device = Device::of(&self.gl);
        let mut shared = None;
        if device.shares_well() && std::env::var_os(COPY_VARIABLE).is_none() {
            match driver.shared_context(&self.context) {
                Ok(context) => shared = Some((context, self.share_group)),
                Err(fault) => log::warn!("pictures will be copied, because the driver cannot share: {}", fault.message),
            }
        }
        WindowDriver { shared, driver, device }
    }

    /// Whether the GPU has been reset, so that this screen must be replaced.
    pub fn is_lost(&self) -> bool {
        self.context.reset_status().is_some()
    }

    /// Whether the last frame had this very picture.
    pub fn shows(&self, picture: Option<&Arc<Presented>>) -> bool {
        self.shown.as_ref().map(Arc::as_ptr) == picture.map(Arc::as_ptr)
    }

    /// Starts a frame. It returns whether all but the area `picture` has been put back as it was when last kept.
    pub fn begin(&mut self, picture: Area) -> bool {
        let size = self.window.size();
        if let Some(surface) = self.context.surface.as_ref().filter(|_| size != self.size) {
            let (width, height) = size.at_least_one();
            surface.resize(&self.context.current, width, height);
            self.size = size;
        }
        let Some(retained) = self.retained.as_ref().filter(|retained| retained.size == size) else {
            self.retained = None;
            return false;
        };
        retained.restore_around(&self.context.gl, picture);
        true
    }

    /// Whether [`Screen::keep`] does anything.
    pub fn retains(&self) -> bool {
        self.retains
    }

    /// Keeps an area of this frame for the next. The first that is kept at any size must be the whole window.
    pub fn keep(&mut self, area: Area) {
        if self.retains && self.retained.is_none() {
            let made = Retained::new(&self.context.gl, self.size);
            self.retained = made.inspect_err(|cause| log::warn!("the last frame cannot be kept: {cause}")).ok();
            self.retains = self.retained.is_some();
        }
        if let Some(retained) = &self.retained {
            retained.keep(&self.context.gl, area);
        }
    }

    /// Puts `picture` in the middle of the mount's area.
    pub fn place(&mut self, picture: Option<&Arc<Presented>>, mount: Mount) {
        if !picture.is_some_and(|picture| self.show(picture, mount)) {
            self.clear(mount.area, mount.margin_color);
        }
        self.shown = picture.cloned();
    }

    /// It returns whether there was anything to show.
    fn show(&mut self, picture: &Presented, mount: Mount) -> bool {
        let image = match &picture.content {
            Content::Copied(image) => Some(Arc::clone(image)),
            Content::Shared(shared, backup) => {
                let blit = |texture| {
                    self.blit(
                        texture,
                        Rows::BottomFirst,
                        picture.surface.format.size,
                        self.corners(picture.shown_size, mount),
                    )
                };
                if shared.read(&self.context.gl, self.share_group, blit) {
                    return true;
                }
                backup.image()
            }
        };
        let Some(image) = image else { return false };
        if self.is_software && image.size == picture.shown_size {
            self.copy_in_bands(&image, mount);
            return true;
        }
        if self.uploaded.as_ref().is_none_or(|uploaded| !Arc::ptr_eq(uploaded, &image)) {
            self.upload(&image.pixels, image.size);
            self.uploaded = Some(Arc::clone(&image));
        }
        let [low, high] = self.corners(picture.shown_size, mount);
        self.blit(self.upload.id, Rows::TopFirst, image.size, [low, high]);
        true
    }

    pub fn clear(&self, area: Area, [red, green, blue]: [f32; 3]) {
        self.confine(area);
        // SAFETY: the context is current.
        unsafe {
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    fn confine(&self, [left, top, right, bottom]: Area) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.enable(glow::SCISSOR_TEST);
            self.gl.scissor(left, self.size.height as i32 - bottom, (right - left).max(0), (bottom - top).max(0));
        }
    }

    /// The bottom left and the top right of a picture in the window. What it leaves of the mount is cleared.
    fn corners(&self, shown: Size, mount: Mount) -> [IVec2; 2] {
        let [left, top, right, bottom] = mount.area;
        let shown = shown.as_vec2().as_ivec2();
        if shown.x < right - left || shown.y < bottom - top {
            self.clear(mount.area, mount.margin_color);
        }
        self.confine(mount.area);
        let low = IVec2::new((left + right - shown.x) / 2, self.size.height as i32 - (top + bottom + shown.y) / 2);
        [low, low + shown]
    }

    /// A software renderer's texture is main memory too, and one band of it stays in the processor's cache.
    fn copy_in_bands(&mut self, image: &Scanout, mount: Mount) {
        let [low, mut high] = self.corners(image.size, mount);
        let width = image.size.width as usize;
        self.uploaded = None;
        for band in image.pixels.chunks(BAND_PIXELS.div_ceil(width) * width) {
            let size = Size::new(image.size.width, (band.len() / width) as u32);
            let bottom = high.y - size.height as i32;
            self.upload(band, size);
            self.blit(self.upload.id, Rows::TopFirst, size, [low.with_y(bottom), high]);
            high.y = bottom;
        }
    }

    fn blit(&self, texture: glow::Texture, rows: Rows, own: Size, [low, high]: [IVec2; 2]) {
        let own = own.as_vec2().as_ivec2();
        let filter = if own == high - low { glow::NEAREST } else { glow::LINEAR };
        let [first, last] = if rows == Rows::TopFirst { [own.y, 0] } else { [0, own.y] };
        let gl = &self.gl;
        // SAFETY: the context is current, and the texture is its own or its share group's.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.reader.id));
            // GL shows another context's changes to a texture only once it has been attached anew.
            gl.framebuffer_texture_2d(
                glow::READ_FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            gl.blit_framebuffer(0, first, own.x, last, low.x, low.y, high.x, high.y, glow::COLOR_BUFFER_BIT, filter);
            gl.framebuffer_texture_2d(glow::READ_FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, None, 0);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
    }

    /// `pixels` are laid out as those of a [`Scanout`], and go to the start of the texture.
    fn upload(&mut self, pixels: &[[u8; 4]], size: Size) {
        assert_eq!(pixels.len(), size.area());
        let [width, height] = size.as_vec2().as_ivec2().to_array();
        let data = PixelUnpackData::Slice(Some(pixels.as_flattened()));
        let gl = &self.gl;
        // SAFETY: the context is current, and an image has four bytes for each of its texels.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(self.upload.id));
            if self.upload_size.width == size.width && self.upload_size.height >= size.height {
                gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, glow::BGRA, glow::UNSIGNED_BYTE, data);
            } else {
                // Left without a size, the format lets the driver keep the bytes in the order that they come in.
                let stored = glow::RGBA as i32;
                gl.tex_image_2d(glow::TEXTURE_2D, 0, stored, width, height, 0, glow::BGRA, glow::UNSIGNED_BYTE, data);
                self.upload_size = size;
            }
        }
    }

    pub fn finish(&self) -> Result<(), Diagnostic> {
        self.window.window.pre_present_notify();
        match &self.context.surface {
            Some(surface) => surface.swap_buffers(&self.context.current).map_err(no_gl),
            None => Ok(()),
        }
    }
}
