//! The ways to reach a graphics driver: through a window, or through an EGL device.

use std::sync::Arc;

use glutin::config::{Api, ColorBufferType, Config, ConfigTemplateBuilder, GlConfig};
use glutin::context::NotCurrentContext;
use glutin_winit::DisplayBuilder;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle, Win32WindowHandle};
use winit::window::{Window, WindowAttributes};

use super::context::{Context, no_gl};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Size;

/// Where contexts come from. It can be sent to the thread that will use them.
#[derive(Clone, Debug)]
pub struct Driver {
    config: Config,
    hidden_window: Option<Arc<HiddenWindow>>,
}

/// On Windows a context can be current only on a surface, even if it never draws there.
#[derive(Debug)]
struct HiddenWindow {
    /// winit gives this only to the thread that made the window.
    handle: Win32WindowHandle,
    _window: Window,
}

impl Driver {
    fn new(config: Config, hidden: Option<Window>) -> Self {
        let hidden_window = hidden.and_then(|window| match window.window_handle().ok()?.as_raw() {
            RawWindowHandle::Win32(handle) => Some(Arc::new(HiddenWindow { handle, _window: window })),
            _ => None,
        });
        Self { config, hidden_window }
    }

    /// The driver of a window that has this config.
    pub(super) fn beside_window(events: &ActiveEventLoop, config: &Config) -> Result<Self, Diagnostic> {
        let hidden = hidden_attributes().map(|attributes| events.create_window(attributes));
        Ok(Self::new(config.clone(), hidden.transpose().map_err(no_gl)?))
    }

    /// The driver that a window would get. A process that has no window can call this once, on its main thread.
    pub(super) fn of_desktop() -> Result<Self, Diagnostic> {
        let events = EventLoop::new().map_err(no_gl)?;
        let builder = DisplayBuilder::new().with_window_attributes(hidden_attributes());
        let (hidden, config) = builder.build(&events, window_template(), leanest).map_err(no_gl)?;
        // The event loop owns the connection to the display, which the config needs for as long as the process runs.
        std::mem::forget(events);
        Ok(Self::new(config, hidden))
    }

    fn window(&self) -> Option<(RawWindowHandle, Size)> {
        self.hidden_window.as_ref().map(|hidden| (hidden.handle.into(), Size::new(1, 1)))
    }

    /// The context must be dropped before the last copy of this driver is. That goes for the next two as well.
    pub(super) fn context(&self) -> Result<Context, Diagnostic> {
        // SAFETY: the only caller is `Gpu`, which keeps a copy of the driver and drops its context first.
        unsafe { Context::new(&self.config, self.window()) }
    }

    /// A context for another thread, which shares its objects with `partner`.
    pub(super) fn shared_context(&self, partner: &Context) -> Result<NotCurrentContext, Diagnostic> {
        // SAFETY: `WindowDriver` keeps a copy of the driver beside the context, and drops the context first.
        unsafe { Context::create(&self.config, self.window(), Some(partner)) }
    }

    /// Makes what [`Driver::shared_context`] gave current on this thread.
    pub(super) fn take_up(&self, context: NotCurrentContext) -> Result<Context, Diagnostic> {
        // SAFETY: as for `context`.
        unsafe { Context::make_current(&self.config, context, self.window()) }
    }
}

fn hidden_attributes() -> Option<WindowAttributes> {
    cfg!(windows).then(|| Window::default_attributes().with_title("hidden").with_visible(false).with_active(false))
}

/// The window needs no more than colour, because the picture arrives finished.
pub(super) fn window_template() -> ConfigTemplateBuilder {
    // Unless it is told otherwise, EGL lists the configs of OpenGL ES.
    ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_alpha_size(0).with_depth_size(0).with_stencil_size(0)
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

/// What is known of an EGL device without opening it, which could wake a GPU that is asleep. The best is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(all(unix, not(target_os = "macos"))), allow(dead_code))]
pub(super) enum DeviceClass {
    /// The GPU that the machine's own screen is wired to. It is always awake.
    Display,
    OtherGpu,
    Software,
}

pub(super) struct EglDevice {
    pub class: DeviceClass,
    pub open: Box<dyn FnOnce() -> Result<Driver, Diagnostic>>,
}

/// The devices that need no display server.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn egl_devices() -> Vec<EglDevice> {
    use glutin::api::egl;
    use glutin::config::ConfigSurfaceTypes;
    use glutin::display::{Display, GlDisplay};

    fn drives_display(device: &egl::device::Device) -> bool {
        let Some(card) = device.drm_device_node_path().and_then(std::path::Path::file_name) else { return false };
        let flag = std::path::Path::new("/sys/class/drm").join(card).join("device/boot_vga");
        std::fs::read_to_string(flag).is_ok_and(|flag| flag.trim() == "1")
    }

    fn open(device: &egl::device::Device) -> Result<Driver, Diagnostic> {
        let template = window_template().with_surface_type(ConfigSurfaceTypes::empty()).build();
        // SAFETY: no native display is given, and the template names no window.
        let config = unsafe {
            let display = Display::Egl(egl::display::Display::with_device(device, None).map_err(no_gl)?);
            display.find_configs(template).map_err(no_gl)?.next()
        };
        Ok(Driver::new(config.ok_or_else(|| no_gl("the device has only OpenGL ES"))?, None))
    }

    let describe = |device: egl::device::Device| {
        let class = if device.extensions().contains("EGL_MESA_device_software") {
            DeviceClass::Software
        } else if drives_display(&device) {
            DeviceClass::Display
        } else {
            DeviceClass::OtherGpu
        };
        EglDevice { class, open: Box::new(move || open(&device)) }
    };
    // A machine with no EGL can still be reached through a window.
    egl::device::Device::query_devices().into_iter().flatten().map(describe).collect()
}

/// Windows and macOS have no EGL devices. They choose the GPU for a program themselves.
#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(super) fn egl_devices() -> Vec<EglDevice> {
    Vec::new()
}
