//! Which pass reads which. A sampler's value can name a pass, so this is a setting like any other.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{
    DEPTH_OUTPUT, KEYBOARD, PREVIOUS, Plane, SCENE, SCENE_DEPTH, SCENE_NORMAL, pass_and_output,
};
use crate::lang::dialects::Turn;
use crate::model::params::{Param, Picture, Settings, Value};
use crate::render::compile::{PassId, Pipeline};

/// Something that a pass can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Pass(PassId, Plane),
    Normals,
}

/// When what a pass has drawn is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Readers {
    None,
    ThisFrame,
    /// It is read by itself or by an earlier pass, which get what it drew in the frame before.
    NextFrame,
}

pub struct Wiring<'w> {
    pipeline: &'w Pipeline,
    settings: &'w Settings,
    /// There is one for each pass.
    readers: Vec<Readers>,
    pub(super) reads_normals: bool,
}

impl<'w> Wiring<'w> {
    pub fn new(pipeline: &'w Pipeline, settings: &'w Settings) -> Self {
        let readers = vec![Readers::None; pipeline.passes().len()];
        let mut wiring = Self { pipeline, settings, readers, reads_normals: false };
        for reader in pipeline.ids() {
            let samplers = pipeline[reader].interface.uniforms.iter().filter(|uniform| uniform.ty.sampler().is_some());
            for param in samplers.filter_map(|uniform| pipeline.params.get(&uniform.name)) {
                match wiring.source_of(reader, param) {
                    Some(Source::Pass(read, _)) => {
                        let when = if reader <= read { Readers::NextFrame } else { Readers::ThisFrame };
                        wiring.readers[read.index()] = when.max(wiring.readers(read));
                    }
                    Some(Source::Normals) => wiring.reads_normals = true,
                    None => {}
                }
            }
        }
        wiring
    }

    pub(super) fn readers(&self, pass: PassId) -> Readers {
        self.readers[pass.index()]
    }

    /// What the sampler `param` reads in the pass `reader`, if that is something that has been drawn.
    pub(super) fn source_of(&self, reader: PassId, param: &Param) -> Option<Source> {
        let Value::Picture(Picture::Pass(name), _) = self.settings.value(param) else { return None };
        let pipeline = self.pipeline;
        // A stand-in is drawn alone.
        if pipeline[reader].analysis.is_stand_in() {
            return None;
        }
        let (name, output) = pass_and_output(name);
        let read = match name {
            SCENE_DEPTH => return pipeline.draws_model().then_some(Source::Pass(pipeline.model_id(), Plane::Depth)),
            SCENE_NORMAL => return pipeline.draws_model().then_some(Source::Normals),
            SCENE => pipeline.scene_id(),
            PREVIOUS => reader.previous()?,
            _ => pipeline.ids().find(|&id| pipeline[id].analysis.slot.name == name)?,
        };
        let plane = match output {
            None => Plane::COLOR,
            Some(DEPTH_OUTPUT) => pipeline[read].draws_model().then_some(Plane::Depth)?,
            Some(output) => Plane::Color(pipeline[read].analysis.slot.outputs.iter().position(|own| own == output)?),
        };
        pipeline[read].has_surface().then_some(Source::Pass(read, plane))
    }

    /// The last pass that a later frame depends on.
    pub(super) fn last_fed_back(&self) -> Option<PassId> {
        self.pipeline
            .ids()
            .rfind(|&id| self.readers(id) == Readers::NextFrame || self.pipeline[id].analysis.slot.discards)
    }

    /// Whether a frame depends on those before it.
    pub fn has_feedback(&self) -> bool {
        self.last_fed_back().is_some()
    }

    /// The pass that a sampler reads. For `previous`, that is as its first reader sees it.
    pub fn pass_read_by(&self, param: &Param) -> Option<String> {
        let pipeline = self.pipeline;
        let has_it = |id: &PassId| pipeline[*id].interface.uniforms.iter().any(|uniform| *uniform.name == *param.name);
        pipeline.ids().filter(has_it).find_map(|reader| self.read_in(reader, param))
    }

    /// The name of what a sampler reads in the pass `reader`.
    pub fn read_in(&self, reader: PassId, param: &Param) -> Option<String> {
        Some(match self.source_of(reader, param)? {
            Source::Pass(read, plane) => self.pipeline[read].name_of(plane),
            Source::Normals => SCENE_NORMAL.into(),
        })
    }

    /// A warning for each sampler that the user has set to a pass that there is not.
    pub fn dead_ends(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for param in self.pipeline.params.list.iter().filter(|param| param.ty.sampler().is_some()) {
            let Some(Value::Picture(Picture::Pass(name), _)) = self.settings.own(param) else { continue };
            if name != KEYBOARD && self.pass_read_by(param).is_none() {
                let cause = format!("`{}` is set to `{name}`, and there is no such pass for it to read", param.name);
                warnings
                    .push(Diagnostic::warning(Code::SkippedPass, cause).in_file(&self.pipeline.main().analysis.main));
            }
        }
        warnings
    }

    /// All that a sampler could read beside images.
    pub fn pass_names(&self) -> Vec<String> {
        let passes = self.pipeline.passes();
        let mut names = Vec::new();
        for pass in passes.iter().filter(|pass| pass.has_surface()) {
            names.extend(pass.planes().into_iter().map(|plane| pass.name_of(plane)));
        }
        if passes.iter().any(|pass| pass.analysis.slot.turn == Turn::After) {
            names.extend([PREVIOUS, SCENE_DEPTH, SCENE_NORMAL].map(str::to_owned));
        }
        names.push(KEYBOARD.into());
        names
    }
}
