//! Hands a finished picture from the context that drew it to the window's context.
//!
//! On a GPU the two contexts share their textures, and the picture stays where it was drawn. A software renderer, and
//! a driver that shares badly, get a copy of the pixels instead.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use glow::HasContext;

use super::object::Gl;
use super::scanout::Scanout;
use crate::base::interface::{Image, Size, Surface, SurfaceOwner};

/// Stands for the contexts that can use each other's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShareGroup(u64);

impl ShareGroup {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A picture that the window can show.
#[derive(Debug)]
pub struct Presented {
    /// The GPU does not draw on this again for as long as the picture lives.
    pub surface: Surface,
    /// A draft with fewer pixels than this is stretched to it.
    pub shown_size: Size,
    pub(super) content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    Shared(Arc<SharedTexture>, Backup),
    Copied(Arc<Scanout>),
}

/// The last picture that was copied out of a context that shares its pictures. A GPU reset destroys every texture, and
/// the window then shows this.
#[derive(Clone, Debug, Default)]
pub(super) struct Backup(Arc<Mutex<Option<Saved>>>);

#[derive(Debug)]
struct Saved {
    of: Weak<SurfaceOwner>,
    image: Arc<Scanout>,
}

impl Backup {
    fn lock(&self) -> MutexGuard<'_, Option<Saved>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn image(&self) -> Option<Arc<Scanout>> {
        self.lock().as_ref().map(|copy| Arc::clone(&copy.image))
    }

    pub fn image_of(&self, surface: &Surface) -> Option<Arc<Scanout>> {
        let is_of_it = |copy: &&Saved| copy.of.as_ptr() == Arc::as_ptr(&surface.owner);
        self.lock().as_ref().filter(is_of_it).map(|copy| Arc::clone(&copy.image))
    }

    pub fn keep(&self, surface: &Surface, image: Arc<Scanout>) {
        *self.lock() = Some(Saved { of: Arc::downgrade(&surface.owner), image });
    }
}

impl Presented {
    /// The copy of its pixels, if it has one that needs no stretching.
    pub(super) fn pixels_as_shown(&self) -> Option<&Scanout> {
        match &self.content {
            Content::Copied(scanout) if scanout.size == self.shown_size => Some(scanout),
            _ => None,
        }
    }

    /// It is `None` for a picture that has stayed on the GPU.
    pub fn copied_image(&self) -> Option<Image> {
        match &self.content {
            Content::Shared(..) => None,
            Content::Copied(scanout) => Some(scanout.to_image()),
        }
    }
}

#[derive(Debug)]
struct Fence(glow::Fence);

// SAFETY: a sync object belongs to the whole share group, and any thread with a context in that group may use it.
unsafe impl Send for Fence {}

/// The fences keep each context from touching the texture while the other still has work on it in the queue.
#[derive(Debug)]
struct Fences {
    drawn: Fence,
    read: Option<Fence>,
}

#[derive(Debug)]
pub(super) struct SharedTexture {
    texture: glow::Texture,
    group: ShareGroup,
    /// It is `None` once the drawing context has taken the texture back.
    fences: Mutex<Option<Fences>>,
}

impl SharedTexture {
    /// Calls `read` with the texture, in the window's context, and says whether it could. It cannot if the
    /// texture is gone, or of another group.
    pub fn read(&self, gl: &Gl, group: ShareGroup, read: impl FnOnce(glow::Texture)) -> bool {
        let mut fences = self.fences.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(fences) = fences.as_mut().filter(|_| group == self.group) else { return false };
        // SAFETY: the context is current and in the fences' group, and the lock keeps them from being deleted.
        unsafe {
            gl.wait_sync(fences.drawn.0, 0, glow::TIMEOUT_IGNORED);
            read(self.texture);
            if let Some(earlier) = fences.read.take() {
                gl.delete_sync(earlier.0);
            }
            fences.read = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).ok().map(Fence);
            // Another context may wait for a fence only once it has been flushed.
            gl.flush();
        }
        true
    }
}

/// The drawing context's side of a shared texture. Dropping it takes the texture back.
pub(super) struct Loan {
    pub shared: Arc<SharedTexture>,
    gl: Gl,
}

impl Loan {
    pub fn new(gl: &Gl, texture: glow::Texture, group: ShareGroup) -> Result<Self, String> {
        // SAFETY: the context is current.
        let drawn = unsafe { gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }?;
        // SAFETY: the context is current.
        unsafe { gl.flush() };
        let fences = Mutex::new(Some(Fences { drawn: Fence(drawn), read: None }));
        Ok(Self { shared: Arc::new(SharedTexture { texture, group, fences }), gl: Gl::clone(gl) })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let Some(fences) = self.shared.fences.lock().unwrap_or_else(PoisonError::into_inner).take() else { return };
        // SAFETY: `Rc` has kept this on its context's thread, and the window can no longer reach the fences.
        unsafe {
            if let Some(read) = fences.read {
                self.gl.wait_sync(read.0, 0, glow::TIMEOUT_IGNORED);
                self.gl.delete_sync(read.0);
            }
            self.gl.delete_sync(fences.drawn.0);
        }
    }
}
