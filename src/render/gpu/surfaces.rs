//! Finds the target that holds each surface. A target whose surface has been dropped is used again for the next one.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::object::Gl;
use super::target::Target;
use crate::base::interface::{Surface, SurfaceOwner};

/// This is enough for the pictures of an animation, a smoothed picture and a few trials.
const MOST_SPARES: usize = 8;
/// The spare targets have at most this many texels together, which is five pictures of 3840x2160.
const MOST_SPARE_TEXELS: usize = 42_000_000;

/// Whether a surface that is new to the GPU must hold zeros, or will be cleared by its first pass anyway.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstContent {
    Zeros,
    Anything,
}

struct Held {
    /// The weak pointer keeps the owner's address, which is part of the key, from being used again.
    owner: Weak<SurfaceOwner>,
    target: Rc<Target>,
}

#[derive(Default)]
pub struct Surfaces {
    held: FxHashMap<(*const SurfaceOwner, usize), Held>,
    /// The one that was dropped last comes last.
    spares: Vec<Rc<Target>>,
}

fn key(surface: &Surface) -> (*const SurfaceOwner, usize) {
    (Arc::as_ptr(&surface.owner), surface.index)
}

impl Surfaces {
    pub fn find(&self, surface: &Surface) -> Option<Rc<Target>> {
        self.held.get(&key(surface)).map(|held| Rc::clone(&held.target))
    }

    /// The surface's target, which is made if need be. After a change of size it keeps the pixels that still fit.
    pub fn get(&mut self, gl: &Gl, surface: &Surface, content: FirstContent) -> Result<Rc<Target>, String> {
        let before = self.find(surface);
        if let Some(target) = before.as_ref().filter(|target| target.format == surface.format) {
            return Ok(Rc::clone(target));
        }
        let target = match self.spares.iter().rposition(|spare| spare.format == surface.format) {
            Some(index) => self.spares.remove(index),
            None => Rc::new(Target::new(gl, surface.format)?),
        };
        target.reclaim();
        if content == FirstContent::Zeros {
            target.succeed(gl, before.as_deref())?;
        }
        let held = Held { owner: Arc::downgrade(&surface.owner), target: Rc::clone(&target) };
        self.held.insert(key(surface), held);
        Ok(target)
    }

    /// Makes spares of the targets whose surfaces are gone.
    pub fn collect_dropped(&mut self) {
        let dropped = self.held.extract_if(|_, held| held.owner.strong_count() == 0);
        self.spares.extend(dropped.map(|(_, held)| held.target));
    }

    /// Frees the oldest spares, down to the limits.
    pub fn trim(&mut self) {
        self.collect_dropped();
        let texels = |spares: &[Rc<Target>]| spares.iter().map(|spare| spare.format.size.area()).sum::<usize>();
        while self.spares.len() > MOST_SPARES || texels(&self.spares) > MOST_SPARE_TEXELS {
            self.spares.remove(0);
        }
    }
}
