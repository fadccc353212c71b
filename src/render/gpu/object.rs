//! GL objects that delete themselves, so that no error path leaks one.

use std::collections::hash_map::Entry;
use std::ffi::c_void;
use std::hash::Hash;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use glow::HasContext;
use rustc_hash::FxHashMap;

/// GL's functions, with the few that glow lacks.
pub struct Functions {
    pub glow: Arc<glow::Context>,
    /// `glUniform1dv` to `glUniform4dv`, then `glGetUniformdv`. They are called only for a program that has doubles.
    pub doubles: [*const c_void; 5],
}

impl Deref for Functions {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.glow
    }
}

pub type Gl = Rc<Functions>;

pub trait Deletable: Copy {
    /// # Safety
    /// The context of `gl` is current, and owns `self`.
    unsafe fn delete(self, gl: &glow::Context);
}

macro_rules! kinds {
    ($($kind:ident $delete:ident),*) => {$(
        impl Deletable for glow::$kind {
            unsafe fn delete(self, gl: &glow::Context) {
                // SAFETY: the caller's promise.
                unsafe { gl.$delete(self) }
            }
        }
    )*};
}

kinds! {
    NativeBuffer delete_buffer,
    NativeFramebuffer delete_framebuffer,
    NativeProgram delete_program,
    NativeQuery delete_query,
    NativeSampler delete_sampler,
    NativeShader delete_shader,
    NativeTexture delete_texture
}

pub struct Object<K: Deletable> {
    pub id: K,
    gl: Gl,
}

impl<K: Deletable> Object<K> {
    /// Takes the result of one of glow's `create_` functions.
    pub fn new(gl: &Gl, created: Result<K, String>) -> Result<Self, String> {
        created.map(|id| Self { id, gl: Rc::clone(gl) })
    }
}

impl<K: Deletable> Drop for Object<K> {
    fn drop(&mut self) {
        // SAFETY: `Rc` has kept this on its context's thread, and its owner drops it before the context.
        unsafe { self.id.delete(&self.gl) }
    }
}

/// The GPU's copies of shared data, each for as long as the data lives.
pub struct Uploads<Data, Form, Copy>(FxHashMap<(*const Data, Form), Upload<Data, Copy>>);

/// The weak pointer keeps the address from being used again.
type Upload<Data, Copy> = (Weak<Data>, Rc<Copy>);

impl<Data, Form, Copy> Default for Uploads<Data, Form, Copy> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Data, Form: Eq + Hash, Copy> Uploads<Data, Form, Copy> {
    pub fn get(
        &mut self,
        data: &Arc<Data>,
        form: Form,
        upload: impl FnOnce() -> Result<Copy, String>,
    ) -> Result<Rc<Copy>, String> {
        let (_, copy) = match self.0.entry((Arc::as_ptr(data), form)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert((Arc::downgrade(data), Rc::new(upload()?))),
        };
        Ok(Rc::clone(copy))
    }

    pub fn forget_dropped(&mut self) {
        self.0.retain(|_, upload| upload.0.strong_count() > 0);
    }
}
