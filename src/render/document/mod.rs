//! One open shader: its settings, and the latest results of the steps. Knows nothing of threads, clocks or the UI.
//!
//! A document is cheap to clone. A slow step runs on a copy and the original absorbs its outcome, so the window can run
//! it on another thread. The commands run the same steps in a loop: see [`Document::settle`].

mod adjust;
mod edited;
mod experiments;
pub mod explain;
mod passes;
mod path_kind;
mod preset;
mod rebuild;
mod renumber;
mod sources;
mod writing;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use adjust::Adjustments;
pub use experiments::{probing, warm_up, with_build};
pub use path_kind::PathKind;
pub use rebuild::{Built, Rebuilt};
pub use renumber::with_saved_numbers;
pub use sources::ReadFiles;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::watch::Wanted;
use crate::lang::analysis::Request;
use crate::lang::dialects::pass_files;
use crate::lang::source::{Disk, Files, Unsaved, shaders_in};
use crate::model::assets::{self, Assets, Load};
use crate::model::params::{Param, Params, Rig, Settings, Starts, Value};
use crate::model::store::presets::Presets;
use crate::render::compile::{Demand, Pipeline, Recipe};
use crate::render::compose::{Scene, Shot, Staging, SurfaceOwners, Wiring, current_value};
use crate::render::draw::Undrawn;
use crate::render::gpu::Gpu;

#[derive(Clone, Debug)]
pub struct Document {
    pub request: Arc<Request>,
    pub settings: Settings,
    pub starts: Arc<Starts>,
    /// The files as they were last read, whether or not they compiled.
    pub sources: ReadFiles,
    /// The last one that compiled.
    pub pipeline: Option<Arc<Pipeline>>,
    pub assets: Assets,
    pub staging: Option<Staging>,
    pub owners: SurfaceOwners,
    refused: Option<rebuild::Refused>,
    preset: preset::Applying,
    /// The names of the numbers that the user is working on, the latest first.
    lately_changed: Arc<[String]>,
}

impl Document {
    pub fn new(mut request: Request) -> Self {
        // A folder's choice among several shaders goes by their code, and must not change while that is being edited.
        if let [folder] = &request.paths[..]
            && shaders_in(&Disk, folder).len() > 1
            && let Ok(passes) = pass_files(&mut Files::new(&Disk), &request.paths)
        {
            request.paths = passes;
        }
        Self {
            sources: ReadFiles::unread(&request),
            request: Arc::new(request),
            settings: Settings::default(),
            starts: Arc::default(),
            pipeline: None,
            assets: Assets::default(),
            staging: None,
            owners: SurfaceOwners::default(),
            refused: None,
            preset: preset::Applying::default(),
            lately_changed: Arc::default(),
        }
    }

    /// A copy that draws on surfaces of its own.
    pub fn apart(&self) -> Self {
        Self { owners: SurfaceOwners::default(), ..self.clone() }
    }

    /// The file that the shader goes by.
    pub fn main(&self) -> &Path {
        &self.sources.main
    }

    pub fn presets(&self) -> Presets {
        Presets::of(self.main())
    }

    pub fn params(&self) -> Option<&Params> {
        self.pipeline.as_ref().map(|pipeline| &pipeline.params)
    }

    /// It is `None` until the shader has compiled once.
    pub fn scene(&self) -> Option<Scene<'_>> {
        Some(Scene {
            pipeline: self.pipeline.as_deref()?,
            settings: &self.settings,
            assets: &self.assets,
            staging: self.staging.as_ref(),
            owners: &self.owners,
        })
    }

    /// As [`Document::scene`], for a caller that is about to draw.
    pub fn drawable(&self) -> Result<Scene<'_>, Undrawn> {
        let fault = || Diagnostic::about(self.main(), Code::NoShader, "there is no program to draw with");
        self.scene().ok_or_else(|| Undrawn::Fault(fault()))
    }

    pub fn rig(&self) -> Option<Rig<'_>> {
        self.scene().map(Scene::rig)
    }

    pub fn wiring(&self) -> Option<Wiring<'_>> {
        Some(Wiring::new(self.pipeline.as_ref()?, &self.settings))
    }

    pub fn recipe(&self) -> Recipe<'_> {
        Recipe { settings: &self.settings, starts: &self.starts, lately_changed: &self.lately_changed }
    }

    /// What a param is at the moment, whether the scene feeds it or not.
    pub fn current(&self, param: &Param, shot: Shot) -> Value {
        self.scene().map_or_else(|| param.default.clone(), |scene| current_value(scene, param, shot))
    }

    pub fn draws_model(&self) -> bool {
        self.pipeline.as_ref().is_some_and(|pipeline| pipeline.draws_model())
    }

    /// Whether a frame depends on those before it.
    pub fn has_feedback(&self) -> bool {
        self.wiring().is_some_and(|wiring| wiring.has_feedback())
    }

    /// The model and the images that the settings call for.
    pub fn wanted_assets(&self) -> Vec<Load> {
        assets::called_for(&self.settings, self.params())
    }

    /// All that must be watched.
    pub fn wanted(&self) -> BTreeSet<Wanted> {
        let mut wanted = self.sources.wanted(&self.request);
        wanted.extend(self.assets.files(&self.wanted_assets()).into_iter().map(Wanted::File));
        wanted
    }

    /// Every file that the picture is made from, and each that was named for it.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.assets.files(&self.wanted_assets());
        inputs.extend(self.sources.files().iter().map(|file| file.path.clone()));
        inputs.extend(self.request.paths.iter().cloned());
        inputs
    }

    /// Notes that something from [`Document::wanted`] has changed on disk.
    pub fn touch(&mut self, path: &Path) {
        self.assets.touch(path);
        self.sources.touch(path);
    }

    /// From now on it reads these texts in place of their files. Returns the first of its files that this changes.
    pub fn read_from(&mut self, unsaved: Unsaved) -> Option<PathBuf> {
        let wanted = self.sources.wanted(&self.request);
        let mut paths = wanted.iter().map(Wanted::path);
        let changed = paths.find(|path| unsaved.get(path) != self.request.unsaved.get(path)).map(Path::to_owned);
        self.sources.is_stale |= changed.is_some();
        Arc::make_mut(&mut self.request).unsaved = unsaved;
        changed
    }

    /// Whether some of its text is in an editor and not on disk.
    pub fn is_unsaved(&self) -> bool {
        self.sources.files().iter().any(|file| self.request.unsaved.get(&file.path).is_some())
    }

    /// The next model or image that has to be loaded.
    pub fn next_load(&self) -> Option<Load> {
        self.wanted_assets().into_iter().find(|load| self.assets.is_due(load))
    }

    pub fn absorb_load(&mut self, loaded: assets::Loaded) {
        self.assets.absorb(loaded, &mut self.settings);
        self.assets.keep_only(&self.wanted_assets());
    }

    /// Does all that is due, here and now, and ends on the exact program.
    pub fn settle(&mut self, gpu: &mut Gpu) {
        loop {
            if self.needs_rebuild(Demand::Exact) {
                let rebuilt = self.rebuild(gpu, Demand::Exact);
                self.sources.is_stale = false;
                self.absorb(rebuilt);
            } else if let Some(load) = self.next_load() {
                self.assets.note_loading(&load);
                self.absorb_load(load.perform(&Default::default()));
            } else {
                return;
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics().iter().any(Diagnostic::is_error)
    }

    /// Errors come first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.sources.faults().to_vec();
        all.extend(self.refusal().iter().cloned());
        for load in self.wanted_assets() {
            all.extend(self.assets.faults(&load).iter().cloned());
        }
        // The warnings of the last good text would point at lines that may have moved.
        if let Some(pipeline) = self.pipeline.as_ref().filter(|_| self.sources.faults().is_empty()) {
            all.extend(pipeline.warnings.iter().cloned());
            for (name, note) in &pipeline.params.stand_ins {
                if pipeline.params.get(name).is_some_and(|param| !self.settings.is_changed(param)) {
                    all.push(note.clone());
                }
            }
        }
        all.extend(self.wiring().iter().flat_map(Wiring::dead_ends));
        all.sort_by_key(|diagnostic| diagnostic.severity);
        all.dedup();
        all
    }
}
