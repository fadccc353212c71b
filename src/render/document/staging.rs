//! Copies of a document that draw with another program, or on a stage of their own, for experiments.

use std::sync::Arc;

use glam::Mat4;

use super::{Document, Shader};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{ProgramText, Stage};
use crate::lang::rewrite::probe::{self, Note};
use crate::model::params::collect;
use crate::model::scene::Model;
use crate::render::gpu::Gpu;

/// What is drawn in place of the user's model. It is never stored.
#[derive(Clone, Debug)]
pub struct Staging {
    pub model: Arc<Model>,
    pub bench: Option<Bench>,
}

/// The bare conditions of an experiment: no floor, no shadows, and the model where this puts it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bench {
    pub placement: Mat4,
    /// Radians by which the camera is turned about its line of sight.
    pub roll: f32,
}

impl From<Arc<Model>> for Staging {
    fn from(model: Arc<Model>) -> Self {
        Self { model, bench: None }
    }
}

impl Document {
    pub(super) fn bench(&self) -> Option<Bench> {
        self.staging.as_ref()?.bench
    }

    /// A copy that draws on surfaces of its own.
    pub fn apart(&self) -> Self {
        Self { shadow_maps: Arc::default(), surfaces: Arc::default(), ..self.clone() }
    }

    pub(super) fn drawing_with(&self, shader: Shader) -> Self {
        Self { shader: Some(Arc::new(shader)), ..self.clone() }
    }

    /// With a program that answers the probe's questions.
    pub fn instrumented(&self, gpu: &mut Gpu) -> Result<(Self, Vec<Note>), Diagnostic> {
        let refusal =
            |cause: &str| Diagnostic::about(self.main(), Code::NoAnalysis, format!("it cannot be probed: {cause}"));
        let shader = self.shader.as_ref().ok_or_else(|| refusal("there is no program"))?;
        let (code, mut notes) = (&shader.code, Vec::new());
        let stages =
            code.live.texts(&code.values(&self.settings), &shader.build).into_iter().map(|(stage, mut text)| {
                if stage == Stage::Fragment {
                    (text, notes) = probe::instrumented(&text);
                }
                (stage, text.as_str().to_owned())
            });
        let linked = gpu
            .link(&Arc::new(ProgramText::verbatim(stages.collect())))
            .map_err(|messages| refusal(messages.first().map_or("", |message| &message.text)))?;
        // The probe reads inputs that the picture does not depend on, and those must be fed too.
        let mut params = collect(code.facts(), &linked.interface, &self.settings.roles, &self.starts);
        shader.others.iter().for_each(|other| params.absorb(&other.params, &other.code.slot.name));
        Ok((
            self.drawing_with(Shader {
                program: linked.text,
                interface: linked.interface,
                params,
                ..Shader::clone(shader)
            }),
            notes,
        ))
    }
}
