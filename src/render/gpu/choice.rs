//! Chooses the device to draw on. Devices are opened one at a time, the likeliest first, so that no other GPU is woken.

use glutin::context::NotCurrentContext;

use super::context::no_gl;
use super::driver::{DeviceClass, egl_devices};
use super::picture::ShareGroup;
use super::{Device, Driver, Gpu};
use crate::base::diagnostic::{Code, Diagnostic};

const HOW_TO_CHOOSE: &str = if cfg!(windows) {
    "Windows chooses the GPU for each program, in Settings > System > Display > Graphics"
} else if cfg!(target_os = "macos") {
    "macOS chooses the GPU for each program"
} else {
    "give a part of one of those names"
};

/// Why a device is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Reason {
    #[strum(to_string = "--gpu names it")]
    Named,
    #[strum(to_string = "the system gives it to relight's windows")]
    Window,
    #[strum(to_string = "it is the GPU that drives the screen")]
    Display,
    #[strum(to_string = "it is the first GPU that gives OpenGL 3.3")]
    FirstGpu,
    #[strum(to_string = "no GPU gives OpenGL 3.3, so this draws in software")]
    Software,
}

/// The window's driver, with the device that the window got from it.
#[derive(Debug)]
pub struct WindowDriver {
    /// A context that shares its textures with the window's. It comes first, so that it is dropped before the driver.
    pub(super) shared: Option<(NotCurrentContext, ShareGroup)>,
    pub(super) driver: Driver,
    pub(super) device: Device,
}

impl WindowDriver {
    pub fn can_share(&self) -> bool {
        self.shared.is_some()
    }

    fn open(self) -> Result<Gpu, Diagnostic> {
        let Some((context, group)) = self.shared else { return Gpu::new(&self.driver) };
        match self.driver.take_up(context) {
            Ok(context) => Ok(Gpu::with_context(&self.driver, context, Some(group))),
            Err(fault) => {
                log::warn!("pictures will be copied, because the shared context has failed: {}", fault.message);
                Gpu::new(&self.driver)
            }
        }
    }
}

/// A way to a device that has not been tried yet.
struct Candidate<T> {
    reason: Reason,
    open: Box<dyn FnOnce() -> Result<T, Diagnostic>>,
}

impl Candidate<Gpu> {
    fn new(reason: Reason, driver: impl FnOnce() -> Result<Driver, Diagnostic> + 'static) -> Self {
        Self { reason, open: Box::new(move || Gpu::new(&driver()?)) }
    }
}

/// The EGL devices, the best first.
fn headless_candidates() -> Vec<Candidate<Gpu>> {
    let mut devices = egl_devices();
    devices.sort_by_key(|device| device.class);
    let mut candidates = Vec::new();
    for device in devices {
        let reason = match device.class {
            DeviceClass::Display => Reason::Display,
            DeviceClass::OtherGpu => Reason::FirstGpu,
            DeviceClass::Software => Reason::Software,
        };
        candidates.push(Candidate::new(reason, device.open));
    }
    candidates
}

fn command_candidates() -> Vec<Candidate<Gpu>> {
    let mut candidates = headless_candidates();
    candidates.push(Candidate::new(Reason::Window, Driver::of_desktop));
    candidates
}

/// Opens the first candidate that works and, if a name is given, has that name. The rest are left alone.
fn first_usable<T>(
    candidates: Vec<Candidate<T>>,
    name: Option<&str>,
    device_of: impl Fn(&T) -> &Device,
) -> Result<(T, Reason), Diagnostic> {
    let mut others: Vec<String> = Vec::new();
    let mut first_fault = None;
    for candidate in candidates {
        match ((candidate.open)(), name) {
            (Ok(opened), None) => return Ok((opened, candidate.reason)),
            (Ok(opened), Some(name)) if device_of(&opened).is_named(name) => return Ok((opened, Reason::Named)),
            (Ok(opened), Some(_)) => {
                let renderer = format!("`{}`", device_of(&opened).renderer);
                if !others.contains(&renderer) {
                    others.push(renderer);
                }
            }
            (Err(fault), _) => first_fault = first_fault.or(Some(fault)),
        }
    }
    match name {
        Some(name) if !others.is_empty() => {
            let message = format!("no device has `{name}` in its name; this machine offers {}", others.join(" and "));
            Err(Diagnostic::error(Code::WrongCall, message).with_help(HOW_TO_CHOOSE.to_owned()))
        }
        _ => Err(first_fault.unwrap_or_else(|| no_gl("there is no EGL device"))),
    }
}

/// Every device of the machine, and the one that the commands use.
pub struct Survey {
    pub devices: Vec<Device>,
    pub of_window: Option<Device>,
    pub chosen: Result<(Device, Reason), Diagnostic>,
}

impl Survey {
    /// Opens every device in turn. It is for the main thread of a process that has no window.
    pub fn take(name: Option<&str>) -> Self {
        let mut devices = Vec::new();
        let mut of_window = None;
        let mut tried = Vec::new();
        for Candidate { reason, open } in command_candidates() {
            let outcome = open().map(|gpu| gpu.device.clone());
            if let Ok(device) = &outcome {
                if !devices.contains(device) {
                    devices.push(device.clone());
                }
                if reason == Reason::Window {
                    of_window = Some(device.clone());
                }
            }
            tried.push(Candidate { reason, open: Box::new(|| outcome) });
        }
        Self { devices, of_window, chosen: first_usable(tried, name, |device| device) }
    }
}

impl Gpu {
    fn open(candidates: Vec<Candidate<Self>>, name: Option<&str>) -> Result<Self, Diagnostic> {
        first_usable(candidates, name, |gpu| &gpu.device).map(|(gpu, _)| gpu)
    }

    /// The best EGL device. Any thread can call this.
    pub fn headless(name: Option<&str>) -> Result<Self, Diagnostic> {
        Self::open(headless_candidates(), name)
    }

    /// The best EGL device, or else the desktop's. It is for the main thread of a process that has no window.
    pub fn for_command(name: Option<&str>) -> Result<Self, Diagnostic> {
        Self::open(command_candidates(), name)
    }

    /// A device that can start work while the window is still opening. Only a machine with no GPU has one: on any other,
    /// the window must first tell which GPU is the right one.
    pub fn before_window() -> Option<Self> {
        let candidates = headless_candidates();
        let has_gpu = candidates.iter().any(|candidate| candidate.reason != Reason::Software);
        if has_gpu { None } else { Self::open(candidates, None).ok() }
    }

    /// Whether this is as good as what [`Gpu::for_window`] would give, when no device is named.
    pub fn suits(&self, window: &WindowDriver) -> bool {
        !window.can_share() && self.device.renderer == window.device.renderer
    }

    /// The window's own GPU. No other context may be current on this thread.
    ///
    /// A window that is drawn in software gets an EGL device. That may be a GPU, and if not, its separate connection to
    /// the driver has its own threads, so the panels never queue behind the shader.
    pub fn for_window(window: WindowDriver, name: Option<&str>) -> Result<Self, Diagnostic> {
        let mut candidates = headless_candidates();
        let place = if window.device.is_software() { candidates.len() } else { 0 };
        candidates.insert(place, Candidate { reason: Reason::Window, open: Box::new(move || window.open()) });
        Self::open(candidates, name)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;

    /// The outcome on a laptop whose first device is broken, and the renderers that were opened for it.
    fn choose(name: Option<&str>) -> (Result<(String, Reason), Code>, Vec<&'static str>) {
        let opened = Rc::new(RefCell::new(Vec::new()));
        let mut candidates = vec![Candidate { reason: Reason::Window, open: Box::new(|| Err(no_gl("it is broken"))) }];
        for (renderer, reason) in [("Intel UHD 630", Reason::Display), ("GeForce RTX 3060", Reason::FirstGpu)] {
            let opened = Rc::clone(&opened);
            let open = move || {
                opened.borrow_mut().push(renderer);
                Ok(Device { renderer: renderer.into(), vendor: "".into(), version: "".into(), glsl_version: 460 })
            };
            candidates.push(Candidate { reason, open: Box::new(open) });
        }
        let outcome = first_usable(candidates, name, |device| device);
        (outcome.map(|(device, reason)| (device.renderer, reason)).map_err(|fault| fault.code), opened.take())
    }

    #[test]
    fn no_device_is_opened_after_the_one_that_is_used() {
        assert_eq!(choose(None), (Ok(("Intel UHD 630".into(), Reason::Display)), vec!["Intel UHD 630"]));
    }

    #[test]
    fn a_name_picks_a_device_in_any_letter_case() {
        assert_eq!(choose(Some("rtx")).0, Ok(("GeForce RTX 3060".into(), Reason::Named)));
        assert_eq!(choose(Some("radeon")).0, Err(Code::WrongCall));
    }
}
