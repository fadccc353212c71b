//! The window's own context: it shows a finished picture, and egui over it.

use std::sync::Arc;

use glow::HasContext;
use glutin::config::Config;
use glutin::surface::{GlSurface, SwapInterval};
use glutin_winit::DisplayBuilder;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::area::Area;
use super::blitter::Blitter;
use super::context::{Context, no_gl};
use super::driver::{leanest, window_template};
use super::picture::{Content, Presented, ShareGroup};
use super::retained::Retained;
use super::sub_buffer::SubBuffer;
use super::{Device, Driver, WindowDriver};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Size;

/// With this variable set, pictures are copied even on a driver that is thought to share well.
const COPY_VARIABLE: &str = "RELIGHT_COPY_PICTURES";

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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mount {
    pub area: Area,
    /// This fills what the picture leaves of the area, while a resize is on its way.
    pub margin_color: [f32; 3],
}

/// How much of the last frame a new one starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    Nothing,
    /// All that is beside the picture.
    Panels,
    Everything,
}

/// How the last frame is kept.
enum Keeping {
    /// A GPU paints the whole window in less time than keeping it would save.
    Off,
    /// The buffers are not swapped, so the frame stays in the back buffer.
    InPlace(SubBuffer),
    /// The copy is made for the first frame of each size.
    AsCopy(Option<Retained>),
}

pub struct Screen {
    blitter: Blitter,
    is_software: bool,
    shown: Option<Arc<Presented>>,
    mount: Option<Mount>,
    share_group: ShareGroup,
    keeping: Keeping,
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
        let keeping = if is_software {
            SubBuffer::of(&context, &window.window).map_or(Keeping::AsCopy(None), Keeping::InPlace)
        } else {
            Keeping::Off
        };
        Ok(Self {
            blitter: Blitter::new(gl).map_err(no_gl)?,
            is_software,
            shown: None,
            mount: None,
            share_group: ShareGroup::new(),
            keeping,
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

    /// Starts a frame, which will have its picture in the area `picture`.
    pub fn begin(&mut self, picture: Area) -> Result<Kept, Diagnostic> {
        let size = self.window.size();
        if size != self.size {
            self.resize(size)?;
            return Ok(Kept::Nothing);
        }
        Ok(match &self.keeping {
            Keeping::Off | Keeping::AsCopy(None) => Kept::Nothing,
            Keeping::InPlace(_) => Kept::Everything,
            Keeping::AsCopy(Some(retained)) => {
                retained.restore_around(&self.context.gl, picture);
                Kept::Panels
            }
        })
    }

    /// The window has been resized, so the next frame starts afresh, even if the size is by then what it was.
    pub fn forget_size(&mut self) {
        self.size = Size::new(0, 0);
    }

    fn resize(&mut self, size: Size) -> Result<(), Diagnostic> {
        self.size = size;
        if let Some(surface) = &self.context.surface {
            let (width, height) = size.at_least_one();
            surface.resize(&self.context.current, width, height);
        }
        match &mut self.keeping {
            Keeping::Off => {}
            // Mesa's software driver looks at the window's size only after a swap.
            Keeping::InPlace(_) => self.swap()?,
            Keeping::AsCopy(retained) => *retained = None,
        }
        Ok(())
    }

    /// Whether a frame can start with a part of the last one.
    pub fn retains(&self) -> bool {
        !matches!(self.keeping, Keeping::Off)
    }

    /// Keeps an area of this frame for the next. The first that is kept at any size must be the whole window.
    pub fn keep(&mut self, area: Area) {
        if matches!(self.keeping, Keeping::AsCopy(None)) {
            self.keeping = match Retained::new(&self.context.gl, self.size) {
                Ok(retained) => Keeping::AsCopy(Some(retained)),
                Err(cause) => {
                    log::warn!("the last frame cannot be kept: {cause}");
                    Keeping::Off
                }
            };
        }
        if let Keeping::AsCopy(Some(retained)) = &self.keeping {
            retained.keep(&self.context.gl, area);
        }
    }

    /// The part of the mount's area in which `picture` would differ from what the last frame had there.
    pub fn difference(&self, picture: Option<&Arc<Presented>>, mount: Mount) -> Area {
        if self.mount != Some(mount) {
            return mount.area;
        }
        let before = self.shown.as_deref().and_then(Presented::pixels_as_shown);
        let after = picture.and_then(|picture| picture.pixels_as_shown());
        match before.zip(after) {
            Some(_) if self.shows(picture) => Area::NOTHING,
            Some((before, after)) if before.size == after.size => {
                before.difference(after).moved(mount.area.centered(after.size).min)
            }
            _ => mount.area,
        }
    }

    /// Puts `picture` in the middle of the mount's area. Only `part` of that area is painted.
    pub fn place(&mut self, picture: Option<&Arc<Presented>>, mount: Mount, part: Area) {
        let place = picture.map_or(Area::NOTHING, |picture| mount.area.centered(picture.shown_size));
        if part.intersect(place) != part {
            self.clear(part, mount.margin_color);
        }
        self.confine(part);
        if picture.is_some_and(|picture| !self.show(picture, place, part)) {
            self.clear(part, mount.margin_color);
        }
        self.shown = picture.cloned();
        self.mount = Some(mount);
    }

    /// It returns whether there was anything to show.
    fn show(&mut self, picture: &Presented, place: Area, part: Area) -> bool {
        let image = match &picture.content {
            Content::Copied(image) => Some(Arc::clone(image)),
            Content::Shared(shared, backup) => {
                let size = picture.surface.format.size;
                let blit = |texture| self.blitter.stretch_texture(texture, size, place, self.size);
                if shared.read(&self.context.gl, self.share_group, blit) {
                    return true;
                }
                backup.image()
            }
        };
        let Some(image) = image else { return false };
        if self.is_software && image.size == picture.shown_size {
            self.blitter.copy_in_bands(&image, place, part, self.size);
        } else {
            self.blitter.stretch_image(image, place, self.size);
        }
        true
    }

    pub fn clear(&self, area: Area, [red, green, blue]: [f32; 3]) {
        if area.is_empty() {
            return;
        }
        self.confine(area);
        // SAFETY: the context is current.
        unsafe {
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    fn confine(&self, area: Area) {
        let [left, bottom, width, height] = area.gl_box(self.size);
        // SAFETY: the context is current.
        unsafe {
            self.gl.enable(glow::SCISSOR_TEST);
            self.gl.scissor(left, bottom, width, height);
        }
    }

    /// Ends a frame. Outside the area `changed`, the window shows this frame already.
    pub fn finish(&self, changed: Area) -> Result<(), Diagnostic> {
        self.window.window.pre_present_notify();
        let Keeping::InPlace(sub_buffer) = &self.keeping else { return self.swap() };
        let changed = changed.intersect(Area::of(self.size));
        if !changed.is_empty() {
            sub_buffer.show(changed, self.size);
        }
        Ok(())
    }

    fn swap(&self) -> Result<(), Diagnostic> {
        match &self.context.surface {
            Some(surface) => surface.swap_buffers(&self.context.current).map_err(no_gl),
            None => Ok(()),
        }
    }
}
