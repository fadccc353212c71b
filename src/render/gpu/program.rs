//! Compiles and links.

use std::cell::RefCell;
use std::sync::Arc;

use glow::HasContext;

use super::log::{Message, parse};
use super::object::{Gl, Object};
use super::reflect::Reflection;
use super::timing::Timing;
use crate::base::interface::{Interface, ProgramText, STUCK_OUTPUT, Stage};

/// A program that has linked.
#[derive(Clone, Debug)]
pub struct Linked {
    pub text: Arc<ProgramText>,
    pub interface: Arc<Interface>,
}

pub struct Program {
    pub object: Object<glow::Program>,
    pub linked: Linked,
    pub reflection: Reflection,
    /// It has loop guards, which report through an output of their own.
    pub reports_loops: bool,
    pub timing: RefCell<Timing>,
}

/// The stages of a program, compiled and not yet linked.
pub struct Compiled {
    shaders: Vec<Object<glow::Shader>>,
    pub messages: Vec<Message>,
    has_failed: bool,
}

impl Compiled {
    /// `comment` is added to the end of each stage.
    pub fn new(gl: &Gl, text: &ProgramText, comment: &str) -> Self {
        let mut compiled = Self { shaders: Vec::new(), messages: Vec::new(), has_failed: false };
        for (stage, source) in &text.stages {
            // Some drivers refuse anything but ASCII, even in comments. Offsets stay as they are.
            let ascii = source.bytes().map(|byte| if byte.is_ascii() { char::from(byte) } else { '@' });
            let source: String = ascii.chain(comment.chars()).collect();
            let (is_compiled, log) = compiled.add(gl, *stage, &source).unwrap_or_else(|reason| (false, reason));
            compiled.messages.extend(parse(&log, Some(*stage), !is_compiled));
            compiled.has_failed |= !is_compiled;
        }
        compiled
    }

    /// Returns whether the stage has compiled, and its log.
    fn add(&mut self, gl: &Gl, stage: Stage, source: &str) -> Result<(bool, String), String> {
        // SAFETY: the context is current, and the shader is its own.
        unsafe {
            let shader = Object::new(gl, gl.create_shader(kind(stage)))?;
            gl.shader_source(shader.id, source);
            gl.compile_shader(shader.id);
            let outcome = (gl.get_shader_compile_status(shader.id), gl.get_shader_info_log(shader.id));
            self.shaders.push(shader);
            Ok(outcome)
        }
    }
}

impl Program {
    pub fn new(gl: &Gl, text: &Arc<ProgramText>) -> Result<Self, Vec<Message>> {
        let compiled = Compiled::new(gl, text, "");
        if compiled.has_failed {
            return Err(compiled.messages);
        }
        let refused = |reason: String| parse(&reason, None, true);
        let reports_loops = text.stages.iter().any(|(_, source)| source.contains(STUCK_OUTPUT.0));
        // SAFETY: the context is current, and every object here is its own.
        let object = unsafe {
            let object = Object::new(gl, gl.create_program()).map_err(refused)?;
            for shader in &compiled.shaders {
                gl.attach_shader(object.id, shader.id);
            }
            if reports_loops {
                gl.bind_frag_data_location(object.id, STUCK_OUTPUT.1, STUCK_OUTPUT.0);
            }
            gl.link_program(object.id);
            if !gl.get_program_link_status(object.id) {
                return Err(refused(gl.get_program_info_log(object.id)));
            }
            for shader in &compiled.shaders {
                gl.detach_shader(object.id, shader.id);
            }
            object
        };
        let (reflection, interface) = Reflection::new(gl, object.id).map_err(refused)?;
        let linked = Linked { text: Arc::clone(text), interface: Arc::new(interface) };
        Ok(Self { object, linked, reflection, reports_loops, timing: RefCell::default() })
    }
}

fn kind(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::Control => glow::TESS_CONTROL_SHADER,
        Stage::Evaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
    }
}
