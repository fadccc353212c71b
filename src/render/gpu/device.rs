//! What a driver says of the device that a context draws on.

use glow::HasContext;

/// Parts of the names of the renderers that draw on the CPU.
const SOFTWARE_RENDERERS: [&str; 6] =
    ["llvmpipe", "softpipe", "swiftshader", "software rasterizer", "software renderer", "basic render driver"];

/// Parts of the vendor or the renderer of drivers that corrupt a texture when two threads' contexts share it: nouveau,
/// and Mesa's classic i965.
const BAD_SHARERS: [&str; 2] = ["nouveau", "mesa dri intel"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub renderer: String,
    pub vendor: String,
    /// The version of OpenGL, followed by the driver's own.
    pub version: String,
    /// The newest number that a `#version` line can have.
    pub glsl_version: u32,
}

impl Device {
    pub(super) fn of(gl: &glow::Context) -> Self {
        // SAFETY: the context is current.
        let text = |name| unsafe { gl.get_parameter_string(name) };
        Self {
            renderer: text(glow::RENDERER),
            vendor: text(glow::VENDOR),
            version: text(glow::VERSION),
            glsl_version: gl.version().major * 100 + gl.version().minor * 10,
        }
    }

    pub fn is_software(&self) -> bool {
        SOFTWARE_RENDERERS.iter().any(|name| self.is_named(name))
    }

    /// Whether the window should read the picture from a shared texture. A software renderer could share, but all its
    /// contexts in a group use one queue, so the panels would wait behind a slow shader.
    pub fn shares_well(&self) -> bool {
        let name = format!("{} {}", self.vendor, self.renderer).to_lowercase();
        !self.is_software() && !BAD_SHARERS.iter().any(|bad| name.contains(bad))
    }

    /// Whether it ends all loops after [`crate::base::interface::LLVMPIPE_TURNS`]. Mesa 22 does, and Mesa 26 does
    /// not. This only words the error: the loop guards find out by experiment.
    pub fn cuts_loops_short(&self) -> bool {
        let mesa = self.version.split_once("Mesa ").and_then(|(_, rest)| rest.split('.').next()?.parse::<u32>().ok());
        self.is_named("llvmpipe") && mesa.is_none_or(|major| major < 26)
    }

    /// Whether the renderer has `name` in it, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.renderer.to_lowercase().contains(&name.to_lowercase())
    }
}
