//! Compiles and links.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

use glow::HasContext;
use rustc_hash::FxHashSet;

use super::Linked;
use super::log::{Message, parse};
use super::object::{Gl, Object};
use super::reflect::Reflection;
use crate::interface::{Precision, ProgramText, STUCK_OUTPUT, Size, Stage};

pub struct Program {
    pub object: Object<glow::Program>,
    pub linked: Linked,
    pub reflection: Reflection,
    /// It has loop guards, which report through an output of their own.
    pub reports_loops: bool,
    /// What its last whole frame took.
    pub cost: Cell<Option<(Size, Duration)>>,
    pub drawn_into: RefCell<FxHashSet<Option<Precision>>>,
}

impl Program {
    pub fn new(gl: &Gl, text: &Arc<ProgramText>) -> Result<Self, Vec<Message>> {
        let refused = |reason: String| parse(&reason, None, true);
        let (mut messages, mut shaders, mut has_failed) = (Vec::new(), Vec::new(), false);
        let reports_loops = text.stages.iter().any(|(_, source)| source.contains(STUCK_OUTPUT.0));
        // SAFETY: the context is current, and every object here is its own.
        let object = unsafe {
            let object = Object::new(gl, gl.create_program()).map_err(refused)?;
            for (stage, source) in &text.stages {
                let shader = Object::new(gl, gl.create_shader(kind(*stage))).map_err(refused)?;
                // Some drivers refuse anything but ASCII, even in comments. Offsets stay as they are.
                gl.shader_source(
                    shader.id,
                    &source
                        .bytes()
                        .map(|byte| if byte.is_ascii() { char::from(byte) } else { '@' })
                        .collect::<String>(),
                );
                gl.compile_shader(shader.id);
                let is_compiled = gl.get_shader_compile_status(shader.id);
                messages.extend(parse(&gl.get_shader_info_log(shader.id), Some(*stage), !is_compiled));
                has_failed |= !is_compiled;
                gl.attach_shader(object.id, shader.id);
                shaders.push(shader);
            }
            if !has_failed {
                if reports_loops {
                    gl.bind_frag_data_location(object.id, STUCK_OUTPUT.1, STUCK_OUTPUT.0);
                }
                gl.link_program(object.id);
                has_failed = !gl.get_program_link_status(object.id);
                messages.extend(parse(&gl.get_program_info_log(object.id), None, has_failed));
            }
            shaders.iter().for_each(|shader| gl.detach_shader(object.id, shader.id));
            object
        };
        if has_failed {
            return Err(messages);
        }
        let (reflection, interface) = Reflection::new(gl, object.id).map_err(refused)?;
        let linked = Linked { text: Arc::clone(text), interface: Arc::new(interface), warnings: messages };
        Ok(Self { object, linked, reflection, reports_loops, cost: Cell::new(None), drawn_into: RefCell::default() })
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
