//! A GL context that is current on the thread that made it.

use std::ffi::c_void;
use std::fmt::Display as Describe;
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, NotCurrentGlContext, PossiblyCurrentContext,
    PossiblyCurrentGlContext, Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay, GlDisplay};
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use winit::raw_window_handle::RawWindowHandle;

use super::object::{Functions, Gl};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Size;

/// The versions of OpenGL that relight can use, the newest first.
const VERSIONS: [(u8, u8); 8] = [(4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3)];

const HOW_TO_GET_GL: &str = if cfg!(windows) {
    "relight needs OpenGL 3.3. Install the graphics driver from NVIDIA, AMD or Intel: Windows' basic one stops at 1.1"
} else if cfg!(target_os = "macos") {
    "relight needs OpenGL 3.3, which macOS gives only to a program that runs in a desktop session"
} else {
    "relight needs OpenGL 3.3. On Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri"
};

pub(super) fn no_gl(cause: impl Describe) -> Diagnostic {
    Diagnostic::error(Code::NoGl, format!("there is no usable OpenGL: {cause}")).with_help(HOW_TO_GET_GL.to_owned())
}

/// Whose fault it was that the GPU was reset. A reset destroys every object in a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    /// This context caused it, or the driver cannot tell.
    Guilty,
    /// Another program caused it, or the driver was restarted.
    Innocent,
}

type GetResetStatus = unsafe extern "system" fn() -> u32;

pub struct Context {
    pub gl: Gl,
    get_reset_status: Option<GetResetStatus>,
    pub current: PossiblyCurrentContext,
    pub surface: Option<Surface<WindowSurface>>,
}

impl Context {
    /// Makes the newest context that the driver has, and makes it current on `window`, or on no surface.
    ///
    /// # Safety
    /// The window must outlive the context.
    pub unsafe fn new(config: &Config, window: Option<(RawWindowHandle, Size)>) -> Result<Self, Diagnostic> {
        // SAFETY: the caller keeps the window alive.
        unsafe { Self::make_current(config, Self::create(config, window, None)?, window) }
    }

    /// Makes the newest context that the driver has. It shares its objects with `partner`, which must be current on this
    /// thread: WGL refuses to share with a context that another thread is using.
    ///
    /// # Safety
    /// The window must outlive the context.
    pub unsafe fn create(
        config: &Config,
        window: Option<(RawWindowHandle, Size)>,
        partner: Option<&Self>,
    ) -> Result<NotCurrentContext, Diagnostic> {
        let create = |version, robustness| {
            let mut builder = ContextAttributesBuilder::new()
                .with_context_api(ContextApi::OpenGl(Some(version)))
                .with_profile(GlProfile::Core)
                .with_robustness(robustness);
            if let Some(partner) = partner {
                builder = builder.with_sharing(&partner.current);
            }
            // SAFETY: the caller keeps the window alive.
            unsafe { config.display().create_context(config, &builder.build(window.map(|(handle, _)| handle))) }
        };
        newest(create).map_err(no_gl)
    }

    /// # Safety
    /// `window` is the one that the context was created for, and must outlive it.
    pub unsafe fn make_current(
        config: &Config,
        context: NotCurrentContext,
        window: Option<(RawWindowHandle, Size)>,
    ) -> Result<Self, Diagnostic> {
        let display = config.display();
        let mut surface = None;
        if let Some((handle, size)) = window {
            let (width, height) = size.at_least_one();
            let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
            // SAFETY: the caller keeps the window alive.
            surface = Some(unsafe { display.create_window_surface(config, &attributes) }.map_err(no_gl)?);
        }
        let current = match &surface {
            Some(surface) => context.make_current(surface),
            None => make_current_without_surface(context),
        };
        let current = current.map_err(no_gl)?;
        let gl = load_functions(&display, &current);
        let get_reset_status = load_reset_status(&display, &gl);
        let context = Self { gl, get_reset_status, current, surface };
        // macOS and old Windows drivers give whatever they have, without looking at the version that was asked for.
        let version = context.gl.version();
        if (version.major, version.minor) < (3, 3) {
            return Err(no_gl(format!("the driver offers only {}.{}", version.major, version.minor)));
        }
        Ok(context)
    }

    /// Asks the driver whether the GPU has been reset. It may say so only once, so the caller keeps the answer.
    pub fn reset_status(&self) -> Option<Reset> {
        let get_reset_status = self.get_reset_status?;
        // SAFETY: the context is current, and has this function.
        match unsafe { get_reset_status() } {
            glow::NO_ERROR => None,
            glow::INNOCENT_CONTEXT_RESET => Some(Reset::Innocent),
            _ => Some(Reset::Guilty),
        }
    }
}

impl Drop for Context {
    /// A context that is destroyed while it is current stays current. GLX would then refuse a thread that has used EGL.
    fn drop(&mut self) {
        // On macOS this waits for the main thread, which may itself be waiting for this one to end.
        if !cfg!(target_os = "macos") {
            // It can fail only for a context that is lost, and so is current no longer.
            if let Err(error) = self.current.make_not_current_in_place() {
                log::debug!("a context could not be released: {error}");
            }
        }
    }
}

/// Returns the first context that `create` gives, or its last error.
///
/// NVIDIA's drivers, and Intel's and AMD's on Windows, give exactly the version that is asked for. So the newest is asked
/// for first. A robust context is preferred, because it reports a GPU reset where another would end the process.
fn newest<C, E>(mut create: impl FnMut(Version, Robustness) -> Result<C, E>) -> Result<C, E> {
    let mut attempt = |(major, minor)| {
        let version = Version::new(major, minor);
        create(version, Robustness::RobustLoseContextOnReset).or_else(|_| create(version, Robustness::NotRobust))
    };
    let [newer @ .., oldest] = VERSIONS;
    for version in newer {
        if let Ok(context) = attempt(version) {
            return Ok(context);
        }
    }
    attempt(oldest)
}

fn make_current_without_surface(context: NotCurrentContext) -> glutin::error::Result<PossiblyCurrentContext> {
    match context {
        #[cfg(not(target_os = "macos"))]
        NotCurrentContext::Egl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Egl),
        #[cfg(all(unix, not(target_os = "macos")))]
        NotCurrentContext::Glx(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Glx),
        #[cfg(windows)]
        NotCurrentContext::Wgl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Wgl),
        #[cfg(target_os = "macos")]
        NotCurrentContext::Cgl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Cgl),
    }
}

fn load_functions(display: &Display, _current: &PossiblyCurrentContext) -> Gl {
    // SAFETY: a context of this display is current.
    let glow = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
    let doubles = [c"glUniform1dv", c"glUniform2dv", c"glUniform3dv", c"glUniform4dv", c"glGetUniformdv"]
        .map(|name| display.get_proc_address(name));
    Rc::new(Functions { glow: Arc::new(glow), doubles })
}

/// GLX gives an address for any name at all, so the version and the extensions decide whether the function exists.
fn load_reset_status(display: &Display, gl: &glow::Context) -> Option<GetResetStatus> {
    let extensions = gl.supported_extensions();
    let is_core = (gl.version().major, gl.version().minor) >= (4, 5) || extensions.contains("GL_KHR_robustness");
    let name = if is_core {
        c"glGetGraphicsResetStatus"
    } else if extensions.contains("GL_ARB_robustness") {
        c"glGetGraphicsResetStatusARB"
    } else {
        return None;
    };
    // SAFETY: both functions have this signature, and a null address becomes `None`.
    unsafe { std::mem::transmute::<*const c_void, Option<GetResetStatus>>(display.get_proc_address(name)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `newest` gets from a driver that gives exactly what is asked for, up to `latest`.
    fn from_exact_driver(latest: (u8, u8), can_be_robust: bool) -> Option<((u8, u8), Robustness)> {
        let create = |version: Version, robustness| {
            let version = (version.major, version.minor);
            let is_offered = version <= latest && (can_be_robust || robustness == Robustness::NotRobust);
            if is_offered { Ok((version, robustness)) } else { Err(()) }
        };
        newest(create).ok()
    }

    #[test]
    fn a_driver_that_gives_exactly_what_is_asked_for_gives_its_newest() {
        for latest in [(3, 3), (4, 0), (4, 1), (4, 3), (4, 6)] {
            assert_eq!(from_exact_driver(latest, true), Some((latest, Robustness::RobustLoseContextOnReset)));
            assert_eq!(from_exact_driver(latest, false), Some((latest, Robustness::NotRobust)));
        }
        assert_eq!(from_exact_driver((3, 2), true), None);
    }
}
