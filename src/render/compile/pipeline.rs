//! A shader that has compiled: its passes, and the params of them all.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{DEPTH_OUTPUT, Interface, Plane, ProgramKey, ProgramText, SCENE_DEPTH, output_name};
use crate::lang::analysis::PassAnalysis;
use crate::lang::binding::{Meaning, Role};
use crate::lang::dialects::{Coverage, Duty, Turn};
use crate::lang::rewrite::flags::Flag;
use crate::lang::rewrite::{Build, Number};
use crate::model::params::{Params, Settings};

/// Names one of a pipeline's passes. The ids of two passes compare as their order in a frame does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PassId(usize);

impl PassId {
    pub fn index(self) -> usize {
        self.0
    }

    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }
}

/// Whether a program that reads numbers from uniforms will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// A uniform variant will do, if one is at hand.
    Quick,
    Exact,
}

#[derive(Clone, Debug)]
pub struct CompiledPass {
    pub analysis: Arc<PassAnalysis>,
    pub build: Build,
    pub program: Arc<ProgramText>,
    pub interface: Arc<Interface>,
    /// These are its own inputs alone.
    pub params: Arc<Params>,
    /// Whether getting it took a compile.
    pub was_compiled: bool,
    /// The values that its numbers had when it was compiled.
    pub values: Vec<Vec<f64>>,
}

impl CompiledPass {
    /// If not, it covers the picture.
    pub fn draws_model(&self) -> bool {
        self.analysis.coverage == Coverage::Model
    }

    /// One that lies behind the main pass has none of its own, and a stand-in is not drawn with the others.
    pub fn has_surface(&self) -> bool {
        self.analysis.slot.turn != Turn::Behind && !self.analysis.is_stand_in()
    }

    /// What it writes. Its depth counts only in a G-buffer.
    pub fn planes(&self) -> Vec<Plane> {
        let slot = &self.analysis.slot;
        let is_written = |location: &usize| slot.outputs.get(*location).is_none_or(|name| !name.is_empty());
        let colors = (0..slot.outputs.len().max(1)).filter(is_written).map(Plane::Color);
        colors.chain((slot.duty == Duty::Geometry && slot.turn != Turn::Main).then_some(Plane::Depth)).collect()
    }

    /// What a sampler calls one of its planes.
    pub fn name_of(&self, plane: Plane) -> String {
        let slot = &self.analysis.slot;
        match plane {
            Plane::Depth if slot.turn == Turn::Main => SCENE_DEPTH.into(),
            Plane::Depth => output_name(&slot.name, DEPTH_OUTPUT),
            Plane::Color(location) => match slot.outputs.get(location) {
                Some(output) => output_name(&slot.name, output),
                None => slot.name.clone(),
            },
        }
    }

    /// The key that its program would have with these settings, built that way.
    pub fn key(&self, settings: &Settings, build: &Build) -> ProgramKey {
        self.analysis.live.key(&settings.number_values(&self.analysis), build)
    }
}

#[derive(Clone, Debug)]
pub struct Pipeline {
    /// They are in the order that they run.
    passes: Vec<CompiledPass>,
    pub main_id: PassId,
    /// These are the inputs of all the passes. A name is one value, whichever passes have it.
    pub params: Params,
    pub warnings: Vec<Diagnostic>,
    /// The roles that the user had overruled when it was compiled.
    pub roles: BTreeMap<String, Meaning>,
}

impl Index<PassId> for Pipeline {
    type Output = CompiledPass;

    fn index(&self, id: PassId) -> &CompiledPass {
        &self.passes[id.0]
    }
}

impl Pipeline {
    /// `passes` starts with the main one. It is an error if two of them give one name different types.
    pub fn new(mut passes: Vec<CompiledPass>, roles: BTreeMap<String, Meaning>) -> Result<Self, Diagnostic> {
        let mut params = Params::clone(&passes[0].params);
        for other in &passes[1..] {
            if let Some(fault) = params.clash(&other.params) {
                return Err(fault);
            }
            params.absorb(&other.params, &other.analysis.slot.name);
        }
        let mut warnings: Vec<Diagnostic> = Vec::new();
        for CompiledPass { analysis, params, .. } in &passes {
            for warning in analysis.notes.iter().chain(&analysis.unfollowed).chain(&params.warnings) {
                if !warnings.contains(warning) {
                    warnings.push(warning.clone());
                }
            }
        }
        passes.sort_by_key(|pass| pass.analysis.slot.turn);
        let main = passes.iter().position(|pass| pass.analysis.slot.turn == Turn::Main).unwrap_or_default();
        Ok(Self { passes, main_id: PassId(main), params, warnings, roles })
    }

    /// The pass that the lab looks at, and that post-processing follows.
    pub fn main(&self) -> &CompiledPass {
        &self[self.main_id]
    }

    /// The pass that draws the model in the picture.
    pub fn model_id(&self) -> PassId {
        PassId(self.main_id.0 + usize::from(self.main().analysis.is_stand_in()))
    }

    /// The pass whose surface holds the lit scene.
    pub fn scene_id(&self) -> PassId {
        let is_own = |id: &PassId| self[*id].analysis.slot.name.starts_with("pass-");
        self.ids().rfind(is_own).filter(|_| self.main().analysis.is_stand_in()).unwrap_or(self.main_id)
    }

    /// Whether a pass can be drawn over the one before it.
    pub fn can_blend(&self, pass: PassId) -> bool {
        let is_picture = |id: PassId| self[id].has_surface() && self[id].analysis.slot.outputs.is_empty();
        self[pass].analysis.slot.turn == Turn::After && is_picture(pass) && pass.previous().is_some_and(is_picture)
    }

    /// They come in the order that they run.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = PassId> + use<> {
        (0..self.passes.len()).map(PassId)
    }

    pub fn last_id(&self) -> PassId {
        PassId(self.passes.len() - 1)
    }

    pub fn passes(&self) -> &[CompiledPass] {
        &self.passes
    }

    /// The main one comes first, as in an analysis.
    pub fn analyses(&self) -> Vec<Arc<PassAnalysis>> {
        let others = self.ids().filter(|id| *id != self.main_id);
        std::iter::once(self.main_id).chain(others).map(|id| Arc::clone(&self[id].analysis)).collect()
    }

    /// A copy in which one pass is replaced by another with the same inputs.
    pub fn with_pass(&self, id: PassId, pass: CompiledPass) -> Self {
        let mut copy = self.clone();
        copy.passes[id.0] = pass;
        copy
    }

    pub fn was_compiled(&self) -> bool {
        self.passes.iter().any(|pass| pass.was_compiled)
    }

    /// Each comes once, in the order of the files.
    pub fn numbers(&self) -> Vec<&Number> {
        let mut all: Vec<&Number> = self.passes.iter().flat_map(|pass| &pass.analysis.live.numbers).collect();
        all.sort_by(|a, b| a.place().cmp(&b.place()));
        all.dedup_by(|a, b| a.name == b.name);
        all
    }

    /// The flags of all the passes, each once.
    pub fn flags(&self) -> Vec<&Flag> {
        let mut all: Vec<&Flag> = self.passes.iter().flat_map(|pass| &pass.analysis.flags).collect();
        all.sort_by_key(|flag| (&flag.name, !flag.starts_on));
        all.dedup_by(|a, b| a.name == b.name);
        all
    }

    /// The numbers that differ from the source, with their values.
    pub fn changed_numbers<'v>(&'v self, settings: &'v Settings) -> Vec<(&'v Number, &'v [f64])> {
        let all = self.passes.iter().flat_map(|pass| settings.changed_numbers(&pass.analysis));
        let by_name: BTreeMap<_, _> = all.map(|(number, value)| (&number.name, (number, value))).collect();
        by_name.into_values().collect()
    }

    pub fn draws_model(&self) -> bool {
        self.main().draws_model()
    }

    /// Only what a projection places has edges that can be smoothed.
    pub fn has_edges(&self) -> bool {
        let projections = [Role::Projection, Role::ViewProjection, Role::ModelViewProjection];
        self.draws_model() && projections.into_iter().any(|role| self.params.has(role))
    }

    /// Whether it draws what these settings ask for, with no compile.
    pub fn serves(&self, settings: &Settings, demand: Demand) -> bool {
        let serves = |pass: &CompiledPass| {
            let is_good_enough = demand == Demand::Quick || pass.build == Build::Exact;
            is_good_enough && pass.program.key == pass.key(settings, &pass.build)
        };
        self.roles == settings.roles && self.passes.iter().all(serves)
    }

    /// The names of the numbers whose values are not as they were in `before`.
    pub fn numbers_changed_since(&self, before: &Self) -> Vec<String> {
        let mut names = Vec::new();
        for (now, then) in self.passes.iter().zip(&before.passes) {
            if !now.analysis.live.is_like(&then.analysis.live) {
                continue;
            }
            for (index, number) in now.analysis.live.numbers.iter().enumerate() {
                if now.values[index] != then.values[index] {
                    names.push(number.name.clone());
                }
            }
        }
        names
    }
}
