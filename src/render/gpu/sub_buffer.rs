//! Shows a part of the back buffer with no swap, through `GLX_MESA_copy_sub_buffer`. The back buffer then keeps its
//! frame, so the next frame has to paint only what differs.

use std::ffi::{c_int, c_ulong, c_void};

use winit::window::Window;

use super::area::Area;
use super::context::Context;
use crate::base::interface::Size;

type CopySubBuffer = unsafe extern "C" fn(*const c_void, c_ulong, c_int, c_int, c_int, c_int);

pub struct SubBuffer {
    copy: CopySubBuffer,
    display: *const c_void,
    drawable: c_ulong,
}

impl SubBuffer {
    /// It is `None` unless the window's driver has the extension. It must not outlive `context`.
    #[cfg(all(unix, not(target_os = "macos")))]
    pub fn of(context: &Context, window: &Window) -> Option<Self> {
        use std::ffi::{CStr, c_char};
        use std::mem::transmute;

        use glutin::display::{GetGlDisplay, GlDisplay};
        use glutin::surface::{AsRawSurface, RawSurface};
        use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

        type QueryExtensions = unsafe extern "C" fn(*const c_void, c_int) -> *const c_char;

        let surface = context.surface.as_ref()?;
        let RawSurface::Glx(drawable) = surface.raw_surface() else { return None };
        let RawDisplayHandle::Xlib(xlib) = window.display_handle().ok()?.as_raw() else { return None };
        let display = xlib.display?.as_ptr().cast_const();
        let address = |name| surface.display().get_proc_address(name);
        // SAFETY: both functions have these signatures, and a null address becomes `None`. The list is a C string that
        // lives as long as the display.
        unsafe {
            // glutin lists the library's extensions, and a driver may have fewer.
            let query = transmute::<*const c_void, Option<QueryExtensions>>(address(c"glXQueryExtensionsString"))?;
            let extensions = CStr::from_ptr(query(display, xlib.screen).as_ref()?).to_string_lossy();
            if !extensions.split(' ').any(|name| name == "GLX_MESA_copy_sub_buffer") {
                return None;
            }
            let copy = transmute::<*const c_void, Option<CopySubBuffer>>(address(c"glXCopySubBufferMESA"))?;
            Some(Self { copy, display, drawable: drawable as c_ulong })
        }
    }

    /// Windows and macOS have no GLX.
    #[cfg(not(all(unix, not(target_os = "macos"))))]
    pub fn of(_: &Context, _: &Window) -> Option<Self> {
        None
    }

    pub fn show(&self, area: Area, window: Size) {
        let [left, bottom, width, height] = area.gl_box(window);
        // SAFETY: the context is current on this drawable, and keeps the display open.
        unsafe { (self.copy)(self.display, self.drawable, left, bottom, width, height) };
    }
}
