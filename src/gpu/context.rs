//! A GL context with no window.

use std::fmt::Display as Describe;
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext, Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay, GlDisplay};
use winit::raw_window_handle::RawWindowHandle;

use super::object::{Functions, Gl};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn no_gl(cause: impl Describe) -> Diagnostic {
    let help = "relight needs OpenGL 3.3. On Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri";
    Diagnostic::error(Code::NoGl, format!("there is no usable OpenGL: {cause}")).with_help(help.to_owned())
}

/// Where contexts come from. It can be sent to the thread that will use them.
#[derive(Clone, Debug)]
pub struct Driver {
    pub(super) config: Config,
}

impl Driver {
    /// The first EGL device that gives a context. It needs no display server.
    #[cfg(all(unix, not(target_os = "macos")))]
    pub fn headless() -> Result<Self, Diagnostic> {
        use glutin::api::egl;
        use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};

        let open = |device: egl::device::Device| {
            // SAFETY: no native display is given, and the template names no window.
            let config = unsafe {
                let display = Display::Egl(egl::display::Display::with_device(&device, None).ok()?);
                display
                    .find_configs(ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build())
                    .ok()?
                    .next()?
            };
            Some(Self { config })
        };
        let devices: Vec<Self> = egl::device::Device::query_devices().map_err(no_gl)?.filter_map(open).collect();
        let is_only = devices.len() == 1;
        devices
            .into_iter()
            .find(|driver| is_only || create(&driver.config, None).is_ok())
            .ok_or_else(|| no_gl("no EGL device could be opened"))
    }

    /// Here a context is only to be had by way of a window, so a hidden one is made and never closed.
    #[cfg(not(all(unix, not(target_os = "macos"))))]
    pub fn headless() -> Result<Self, Diagnostic> {
        let events = winit::event_loop::EventLoop::new().map_err(no_gl)?;
        let hidden = glutin_winit::DisplayBuilder::new()
            .with_window_attributes(Some(winit::window::Window::default_attributes().with_visible(false)));
        let (window, config) =
            hidden.build(&events, super::screen::template(), super::screen::leanest).map_err(no_gl)?;
        std::mem::forget((window, events));
        Ok(Self { config })
    }
}

/// At least 3.3 core, and robust where that is on offer, so that a GPU reset is reported rather than fatal.
pub(super) fn create(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext, Diagnostic> {
    let attempt = |robustness| {
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(api)
            .with_profile(GlProfile::Core)
            .with_robustness(robustness)
            .build(window);
        // SAFETY: the caller keeps the window, if there is one, alive for as long as the context.
        unsafe { config.display().create_context(config, &attributes) }
    };
    attempt(Robustness::RobustLoseContextOnReset).or_else(|_| attempt(Robustness::NotRobust)).map_err(no_gl)
}

/// Loads the functions of the context that is current.
pub(super) fn functions(display: &Display, _current: &PossiblyCurrentContext) -> Result<Gl, Diagnostic> {
    // SAFETY: a context of this display is current.
    let glow = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
    if (glow.version().major, glow.version().minor) < (3, 3) {
        return Err(no_gl(format!("the driver offers only {}.{}", glow.version().major, glow.version().minor)));
    }
    let doubles = [c"glUniform1dv", c"glUniform2dv", c"glUniform3dv", c"glUniform4dv", c"glGetUniformdv"]
        .map(|name| display.get_proc_address(name));
    Ok(Rc::new(Functions { glow: Arc::new(glow), doubles }))
}

pub(super) fn renderer(gl: &glow::Context) -> String {
    // SAFETY: the context is current.
    unsafe { gl.get_parameter_string(glow::RENDERER) }
}

pub struct Context {
    _current: PossiblyCurrentContext,
}

impl Context {
    pub fn new(driver: &Driver) -> Result<(Self, Gl), Diagnostic> {
        let current = match create(&driver.config, None)? {
            #[cfg(not(target_os = "macos"))]
            NotCurrentContext::Egl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Egl),
            #[cfg(all(unix, not(target_os = "macos")))]
            NotCurrentContext::Glx(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Glx),
            #[cfg(windows)]
            NotCurrentContext::Wgl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Wgl),
            #[cfg(target_os = "macos")]
            NotCurrentContext::Cgl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Cgl),
        };
        let current = current.map_err(no_gl)?;
        let gl = functions(&driver.config.display(), &current)?;
        Ok((Self { _current: current }, gl))
    }
}
