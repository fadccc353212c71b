//! Brings a document's pipeline up to date with its files and its settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Document;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{ProgramKey, Size};
use crate::lang::analysis::{Analysis, Basis, PassAnalysis, Reading, analyse};
use crate::lang::binding::Meaning;
use crate::lang::dialects::Choices;
use crate::lang::rewrite::Build;
use crate::lang::source::File;
use crate::model::params::Settings;
use crate::model::scene::ModelSource;
use crate::render::calibrate::calibrate;
use crate::render::compile::{Demand, Pipeline, Recipe, compile, explain_failure};
use crate::render::compose::{Scene, Shot};
use crate::render::draw::{Undrawn, draw};
use crate::render::gpu::Gpu;

/// This is enough for the few numbers that are being balanced against each other.
const MOST_LATELY_CHANGED: usize = 12;
/// This is large enough to meet an endless loop, and small enough to survive one.
pub(super) const TRIAL_SIZE: Size = Size::new(24, 16);

/// What the settings ask of a pipeline.
#[derive(Clone, Debug, PartialEq)]
struct Attempt {
    keys: Vec<ProgramKey>,
    roles: BTreeMap<String, Meaning>,
}

impl Attempt {
    fn new(document: &Document) -> Self {
        let passes = document.pipeline.iter().flat_map(|pipeline| pipeline.passes());
        let keys = passes.map(|pass| pass.key(&document.settings, &Build::Exact)).collect();
        Self { keys, roles: document.settings.roles.clone() }
    }
}

/// Settings with which sound files did not compile.
#[derive(Clone, Debug)]
pub(super) struct Refused {
    attempt: Attempt,
    faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub enum Built {
    Unchanged,
    Pipeline(Arc<Pipeline>),
    Failed(Vec<Diagnostic>),
    /// The function that is to be shown is not in the file, which is otherwise sound.
    NoSuchEntry(Diagnostic),
}

/// The outcome of [`Document::rebuild`].
#[derive(Debug)]
pub struct Rebuilt {
    pub built: Built,
    /// It is there if the files were read.
    basis: Option<Basis>,
    attempt: Attempt,
}

impl Rebuilt {
    /// The files that were read for it, if any were.
    pub fn files(&self) -> &[Arc<File>] {
        self.basis.as_ref().map_or(&[], |basis| &basis.files)
    }
}

impl Document {
    pub(super) fn choices(&self) -> Choices {
        let has_colors = matches!(self.settings.model, Some(ModelSource::File(_)))
            && self.assets.model(&self.settings).parts.iter().any(|part| !part.mesh.colors.is_empty());
        Choices {
            defines: self.request.defines.clone(),
            flags: self.settings.flags.clone(),
            entry: self.settings.entry.clone(),
            program: self.settings.program.clone(),
            has_model: self.settings.model.is_some(),
            has_colors,
        }
    }

    /// Why the present settings do not compile, if they have been tried and do not.
    pub(super) fn refusal(&self) -> &[Diagnostic] {
        match &self.refused {
            Some(refused) if refused.attempt == Attempt::new(self) => &refused.faults,
            _ => &[],
        }
    }

    fn needs_analysis(&self) -> bool {
        self.sources.is_stale || self.sources.basis.choices != self.choices()
    }

    /// Whether the files or the settings call for [`Document::rebuild`].
    pub fn needs_rebuild(&self, demand: Demand) -> bool {
        let is_unserved = self.pipeline.as_ref().is_some_and(|pipeline| !pipeline.serves(&self.settings, demand));
        self.needs_analysis() || (is_unserved && self.refusal().is_empty())
    }

    /// Analyses the files again if need be, and compiles them. The document itself is left as it is.
    pub fn rebuild(&self, gpu: &mut Gpu, demand: Demand) -> Rebuilt {
        let attempt = Attempt::new(self);
        if !self.needs_analysis() {
            let again = self.pipeline.as_ref().map(|own| build(gpu, self, &own.analyses(), self.recipe(), demand));
            let built = again.map_or(Built::Unchanged, |outcome| outcome.map_or_else(Built::Failed, Built::Pipeline));
            return Rebuilt { built, basis: None, attempt };
        }
        let reading = Reading::new(&self.request.unsaved, &self.request, &self.choices(), gpu.device.glsl_version);
        if reading.repeats(&self.sources.basis) {
            return Rebuilt { built: Built::Unchanged, basis: Some(reading.basis), attempt };
        }
        let analysis = reading.analyse();
        log::trace!("the files are analysed");
        Rebuilt { built: build_saved(gpu, self, &analysis, demand), basis: Some(analysis.basis), attempt }
    }

    pub fn absorb(&mut self, Rebuilt { built, basis, attempt }: Rebuilt) {
        let faults = match built {
            Built::Unchanged => None,
            Built::Pipeline(pipeline) => {
                self.take_up(pipeline);
                Some(Vec::new())
            }
            Built::Failed(faults) => Some(faults),
            Built::NoSuchEntry(fault) => Some(vec![fault]),
        };
        if let Some(basis) = basis {
            if let Some(main) = &basis.main {
                self.sources.main.clone_from(main);
            }
            if let Some(faults) = faults {
                self.sources.faults = faults.into();
            }
            self.sources.basis = Arc::new(basis);
        } else if let Some(faults) = faults.filter(|faults| !faults.is_empty()) {
            self.refused = Some(Refused { attempt, faults });
        }
        self.fit_waiting_preset();
    }

    /// Carries the user's values over to a new pipeline.
    fn take_up(&mut self, pipeline: Arc<Pipeline>) {
        let before = self.pipeline.replace(Arc::clone(&pipeline));
        if let Some(before) = &before {
            self.settings.follow_renames(&before.params.purposes(), &pipeline.params);
            let mut changed = pipeline.numbers_changed_since(before);
            changed.retain(|name| !self.lately_changed.contains(name));
            changed.extend(self.lately_changed.iter().cloned());
            changed.truncate(MOST_LATELY_CHANGED);
            self.lately_changed = changed.into();
        }
        self.settings.yield_to_source(before.as_ref().map(|before| &before.params), &pipeline.params);
        self.settings.opening = pipeline.params.opening;
        if pipeline.main().analysis.scene_tags.is_empty() {
            pipeline.params.opening.keep_in(Arc::make_mut(&mut self.starts));
        }
        for param in pipeline.params.list.iter().filter(|param| param.is_new) {
            Arc::make_mut(&mut self.starts).insert(param.name.to_string(), param.default.clone());
        }
    }
}

/// Builds files that have just been analysed, and words any failure for the user.
fn build_saved(gpu: &mut Gpu, document: &Document, analysis: &Analysis, demand: Demand) -> Built {
    let Basis { choices, glsl_version, .. } = &analysis.basis;
    let passes = match &analysis.passes {
        Ok(passes) => passes,
        Err(fault) => {
            let without_entry = Choices { entry: None, ..choices.clone() };
            let is_entry_at_fault = choices.entry.is_some()
                && analyse(&document.request.unsaved, &document.request, &without_entry, *glsl_version).passes.is_ok();
            return if is_entry_at_fault {
                Built::NoSuchEntry(fault.clone())
            } else {
                Built::Failed(vec![fault.clone()])
            };
        }
    };
    let mut recipe = document.recipe();
    // Another function is another shader, and a place that suited one's light may not suit the other's.
    let no_starts = Default::default();
    if document.pipeline.is_some() && document.sources.basis.choices.entry != choices.entry {
        recipe.starts = &no_starts;
    }
    let mut outcome = build(gpu, document, passes, recipe, demand);
    // If it is a dragged number that does not compile, the save itself is good, and the number is blamed next.
    if outcome.is_err() && !is_as_written(passes, recipe.settings) {
        let settings = without_values(recipe.settings);
        outcome = build(gpu, document, passes, Recipe { settings: &settings, ..recipe }, demand);
    }
    match outcome {
        Ok(pipeline) => Built::Pipeline(pipeline),
        Err(faults) => Built::Failed(explain_failure(gpu, &document.request, choices, passes, faults)),
    }
}

/// Compiles, chooses the starting values of new inputs, and tries any loop that may not end.
fn build(
    gpu: &mut Gpu,
    document: &Document,
    passes: &[Arc<PassAnalysis>],
    recipe: Recipe,
    demand: Demand,
) -> Result<Arc<Pipeline>, Vec<Diagnostic>> {
    let mut pipeline = compile(gpu, passes, recipe, demand)?;
    calibrate(gpu, &mut pipeline, &document.assets);
    // A loop that is endless as written is a broken save. With the user's own values, or with nothing to fall back on,
    // the program is kept, so that there are widgets to mend it with.
    let has_guards = passes.iter().any(|pass| pass.live.has_guards(&recipe.settings.number_values(pass)));
    if let Some(before) = document.scene().filter(|_| has_guards && is_as_written(passes, recipe.settings)) {
        let scene = Scene { pipeline: &pipeline, settings: &without_values(recipe.settings), ..before };
        if let Err(Undrawn::Fault(fault)) = draw(gpu, scene, Shot::plain(TRIAL_SIZE), &|_| true) {
            return Err(vec![fault]);
        }
    }
    Ok(Arc::new(pipeline))
}

fn is_as_written(passes: &[Arc<PassAnalysis>], settings: &Settings) -> bool {
    passes.iter().all(|pass| settings.changed_numbers(pass).is_empty())
}

fn without_values(settings: &Settings) -> Settings {
    Settings { values: Default::default(), ..settings.clone() }
}
