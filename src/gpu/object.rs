//! GL objects that delete themselves, so that no error path leaks one.

use std::ffi::c_void;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use glow::HasContext;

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

pub trait Kind: Copy {
    /// # Safety
    /// The context of `gl` is current, and owns `self`.
    unsafe fn delete(self, gl: &glow::Context);
}

macro_rules! kinds {
    ($($kind:ident $delete:ident),*) => {$(
        impl Kind for glow::$kind {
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
    NativeRenderbuffer delete_renderbuffer,
    NativeShader delete_shader,
    NativeTexture delete_texture
}

pub struct Object<K: Kind> {
    pub id: K,
    gl: Gl,
}

impl<K: Kind> Object<K> {
    /// Takes the result of one of glow's `create_` functions.
    pub fn new(gl: &Gl, created: Result<K, String>) -> Result<Self, String> {
        created.map(|id| Self { id, gl: Rc::clone(gl) })
    }
}

impl<K: Kind> Drop for Object<K> {
    fn drop(&mut self) {
        // SAFETY: `Rc` has kept this on its context's thread, and its owner drops it before the context.
        unsafe { self.id.delete(&self.gl) }
    }
}

/// The GPU's copies of shared data, each for as long as the data lives.
pub struct Uploads<Data, Form, Copy>(Vec<(Weak<Data>, Form, Rc<Copy>)>);

impl<Data, Form, Copy> Default for Uploads<Data, Form, Copy> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Data, Form: PartialEq, Copy> Uploads<Data, Form, Copy> {
    pub fn get(
        &mut self,
        data: &Arc<Data>,
        form: Form,
        upload: impl FnOnce() -> Result<Copy, String>,
    ) -> Result<Rc<Copy>, String> {
        if let Some(found) = self.0.iter().find(|entry| entry.0.as_ptr() == Arc::as_ptr(data) && entry.1 == form) {
            return Ok(Rc::clone(&found.2));
        }
        let copy = Rc::new(upload()?);
        self.0.push((Arc::downgrade(data), form, Rc::clone(&copy)));
        Ok(copy)
    }

    pub fn forget_dropped(&mut self) {
        self.0.retain(|entry| entry.0.strong_count() > 0);
    }
}
