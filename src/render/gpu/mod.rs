//! Contexts, programs, reflection, driver logs, and the drawing of a list of passes. All `unsafe` lives here.
//!
//! The picture is drawn in a context of its own, and [`Presented`] carries it to the window's context.
//!
//! Every GL call needs its context to be current. A [`Gpu`] or a [`Screen`] makes its context current on the thread
//! that creates it, cannot leave that thread, and outlives the objects that it owns. Each thread has at most one.
#![allow(unsafe_code)]

mod area;
mod batches;
mod blitter;
mod choice;
mod context;
mod device;
mod draw;
mod driver;
mod feed;
mod heap;
pub mod log;
mod meshes;
mod object;
mod picture;
mod program;
mod raster;
mod reflect;
pub mod rehearsal;
mod retained;
mod scanout;
mod screen;
mod sub_buffer;
mod surfaces;
mod target;
mod textures;
mod timing;
mod uniforms;

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;

pub use area::Area;
pub use batches::Pace;
pub use choice::{Reason, Survey, WindowDriver};
pub use context::Reset;
pub use device::Device;
pub use draw::{Drawn, GoOn, Stopped, Timed};
pub use driver::Driver;
pub use heap::next_job;
pub use picture::Presented;
pub use program::Linked;
pub use screen::{GlWindow, Kept, Mount, Screen};

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Decoding, Image, Mesh, ProgramKey, ProgramText, Sampler};
use object::{Gl, Uploads};
use program::{Compiled, Program};

/// Enough for undo in an editor to land on a program that is still here, passes, uniform variants and all.
const MOST_PROGRAMS: usize = 40;

pub struct Gpu {
    /// The most recently used last.
    programs: Vec<Rc<Program>>,
    meshes: Uploads<Mesh, (), meshes::Buffers>,
    textures: Uploads<Image, (Sampler, Decoding), textures::Texture>,
    samplers: textures::Samplers,
    surfaces: surfaces::Surfaces,
    /// It is there if the window's context can read this one's textures.
    share_group: Option<picture::ShareGroup>,
    copies: scanout::Scanouts,
    backup: picture::Backup,
    pub pace: Pace,
    pub device: Device,
    reset: Option<Reset>,
    /// How many programs have been compiled.
    pub compiles: usize,
    gl: Gl,
    // These two are last, so that the context is dropped after the objects in it, and the driver after the context.
    context: context::Context,
    pub driver: Driver,
}

impl Gpu {
    pub fn new(driver: &Driver) -> Result<Self, Diagnostic> {
        Ok(Self::with_context(driver, driver.context()?, None))
    }

    fn with_context(driver: &Driver, context: context::Context, share_group: Option<picture::ShareGroup>) -> Self {
        let gl = Rc::clone(&context.gl);
        // SAFETY: the context has just been made current. A core context draws nothing without a vertex array, and this
        // one lives as long as the context.
        unsafe { gl.bind_vertex_array(gl.create_vertex_array().ok()) };
        Self {
            programs: Vec::new(),
            meshes: Uploads::default(),
            textures: Uploads::default(),
            samplers: Default::default(),
            surfaces: Default::default(),
            share_group,
            copies: Default::default(),
            backup: Default::default(),
            pace: Pace::Urgent,
            device: Device::of(&gl),
            reset: None,
            compiles: 0,
            gl,
            context,
            driver: driver.clone(),
        }
    }

    /// The program with this key, if it needs no compile.
    pub fn linked(&self, key: ProgramKey) -> Option<Linked> {
        self.programs.iter().find(|program| program.linked.text.key == key).map(|program| program.linked.clone())
    }

    pub fn link(&mut self, text: &Arc<ProgramText>) -> Result<Linked, Vec<log::Message>> {
        self.program(text).map(|program| program.linked.clone())
    }

    /// All that the compiler says of the stages, warnings included. Nothing is linked or kept.
    ///
    /// A driver says nothing of a text that it finds in its cache. So each gets a comment that no text has had before.
    pub fn compile(&self, text: &ProgramText) -> Vec<log::Message> {
        if let Err(refusal) = rehearsal::check(text, &self.device.renderer) {
            return refusal;
        }
        let unique = RandomState::new().hash_one(text.key);
        Compiled::new(&self.gl, text, &format!("\n// {unique}\n")).messages
    }

    fn program(&mut self, text: &Arc<ProgramText>) -> Result<Rc<Program>, Vec<log::Message>> {
        let program = match self.programs.iter().position(|program| program.linked.text.key == text.key) {
            Some(index) => self.programs.remove(index),
            None => {
                rehearsal::check(text, &self.device.renderer)?;
                self.compiles += 1;
                Rc::new(Program::new(&self.gl, text)?)
            }
        };
        self.programs.push(Rc::clone(&program));
        Ok(program)
    }

    /// Frees what is no longer needed. It is kept apart from drawing, so that it never delays a picture.
    pub fn tidy(&mut self) {
        self.programs.drain(..self.programs.len().saturating_sub(MOST_PROGRAMS));
        self.meshes.forget_dropped();
        self.textures.forget_dropped();
        self.surfaces.trim();
    }

    /// Frees the copies of all meshes and images. They are uploaded again when they are next drawn.
    pub fn forget_uploads(&mut self) {
        self.meshes = Uploads::default();
        self.textures = Uploads::default();
    }

    /// Whether its pictures stay on the GPU on their way to the window.
    pub fn shares_pictures(&self) -> bool {
        self.share_group.is_some()
    }

    /// Whether the GPU has been reset. After that nothing that this context draws or reports can be trusted.
    pub fn reset(&mut self) -> Option<Reset> {
        self.reset = self.reset.or_else(|| self.context.reset_status());
        self.reset
    }

    /// How many GL objects are alive. Each holds the functions, as this and its context do.
    pub fn objects(&self) -> usize {
        Rc::strong_count(&self.gl) - 2
    }
}
