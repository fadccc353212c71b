//! One open shader with its settings, and the steps that bring it up to date. Knows nothing of threads, clocks or the UI.
//!
//! A step is performed on a copy and its outcome absorbed by the original, so the window can run it on another thread.
//! The commands run the same steps in a loop: see [`Document::settle`].

mod adjust;
mod advice;
mod assets;
mod build;
mod built_in;
mod casters;
mod code;
mod compose;
pub mod explain;
mod feed;
mod first_picture;
mod locate;
mod materials;
mod moment;
mod paint;
mod plain;
mod preset;
mod previews;
mod pyramid;
mod request;
mod shader;
mod shadows;
mod staging;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use adjust::Adjustments;
use assets::{Asset, ImageFile};
pub use assets::{Load, Loaded};
pub use build::Demand;
pub use code::Code;
pub use compose::Reach;
pub use moment::{Moment, STEPS_A_SECOND};
pub use paint::{Shot, UNDRAWN, Unpainted};
pub use previews::{preview, stretched};
pub use request::{PathKind, Request};
pub use shader::Shader;
pub use staging::{Bench, Staging};

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, SurfaceOwner};
use crate::base::watch::Wanted;
use crate::lang::dialects::{Choices, main_file};
use crate::lang::source::{Disk, File, Files};
use crate::model::params::{Param, Params, Rig, Settings, Starts};
use crate::model::scene::{Model, ModelSource};
use crate::model::store::Stored;
use crate::model::store::presets::Presets;
use crate::render::gpu::Gpu;

/// Enough for the few numbers that are being balanced against each other.
const MOST_LATELY_CHANGED: usize = 12;

/// The outcome of [`Document::rebuild`].
#[derive(Debug)]
pub struct Rebuilt {
    /// `None` if nothing has changed.
    pub shader: Option<Result<Arc<Shader>, Vec<Diagnostic>>>,
    /// What was read, if the files were.
    read: Option<Read>,
    /// The settings that were tried.
    attempt: build::Attempt,
}

impl Rebuilt {
    /// The files that were read for it, if any were.
    pub fn files(&self) -> &[Arc<File>] {
        self.read.as_ref().map_or(&[], |read| &read.files)
    }
}

#[derive(Clone, Debug, Default)]
struct Read {
    main: PathBuf,
    files: Vec<Arc<File>>,
    wanted: BTreeSet<Wanted>,
    choices: Choices,
    /// The newest GLSL of the driver that it was read for.
    glsl_version: u32,
    faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub request: Arc<Request>,
    pub settings: Settings,
    pub starts: Arc<Starts>,
    /// The last one that built.
    pub shader: Option<Arc<Shader>>,
    pub staging: Option<Staging>,
    read: Arc<Read>,
    is_stale: bool,
    /// Settings that did not build, and why.
    refused: Option<(build::Attempt, Vec<Diagnostic>)>,
    /// A preset whose values wait for a program that suits it.
    waiting_preset: Option<Arc<Stored>>,
    preset_warnings: Vec<Diagnostic>,
    /// The names of the numbers that the user is working on, the latest first.
    lately_changed: Arc<[String]>,
    models: BTreeMap<PathBuf, Asset<Model>>,
    images: BTreeMap<ImageFile, Asset<Image>>,
    /// What is drawn while another model loads, or fails to.
    last_model: Option<Arc<Model>>,
    /// A model that the user has picked and not yet seen, so that the camera is still aimed at the one before it.
    picked_model: Option<ModelSource>,
    shadow_maps: Arc<SurfaceOwner>,
    /// Of the other passes.
    surfaces: Arc<SurfaceOwner>,
}

impl Document {
    pub fn new(request: Request) -> Self {
        let main = main_file(&mut Files::new(&Disk), &request.paths)
            .ok()
            .or(request.paths.last().cloned())
            .unwrap_or_default();
        Self {
            request: Arc::new(request),
            settings: Settings::default(),
            starts: Arc::default(),
            shader: None,
            staging: None,
            read: Arc::new(Read { main, ..Read::default() }),
            is_stale: true,
            refused: None,
            waiting_preset: None,
            preset_warnings: Vec::new(),
            lately_changed: Arc::default(),
            models: BTreeMap::new(),
            images: BTreeMap::new(),
            last_model: None,
            picked_model: None,
            shadow_maps: Arc::default(),
            surfaces: Arc::default(),
        }
    }

    /// The file that the shader goes by.
    pub fn main(&self) -> &Path {
        &self.read.main
    }

    /// The files that were last read, whether or not they built. The main one is first.
    pub fn files(&self) -> &[Arc<File>] {
        &self.read.files
    }

    /// Those of them that hold GLSL. In a JSON export that is its passes, with the image first.
    pub fn code_files(&self) -> Vec<&Arc<File>> {
        let inner: Vec<_> = self.files().iter().rev().filter(|file| file.is_inside(&self.files()[0])).collect();
        if inner.is_empty() { self.files().iter().collect() } else { inner }
    }

    /// Where a line and a column of one of those are, for an editor. A pass of a JSON export is a string in that.
    pub fn on_disk(&self, path: PathBuf, line: usize, column: usize) -> (PathBuf, usize, usize) {
        let inner = self.files().iter().find(|file| file.path == path).and_then(|file| {
            let start = *file.line_starts().get(line.checked_sub(1)?)?;
            let (host, span) = file.on_disk(start..start);
            Some(host.place(span))
        });
        inner.map_or((path, line, column), |place| (place.file, place.line, place.column + column - 1))
    }

    pub fn presets(&self) -> Presets {
        Presets::of(self.main())
    }

    pub fn params(&self) -> Option<&Params> {
        self.shader.as_ref().map(|shader| &shader.params)
    }

    pub fn samplers(&self) -> impl Iterator<Item = &Param> {
        self.params().into_iter().flat_map(|params| &params.list).filter(|param| param.ty.sampler().is_some())
    }

    pub fn rig(&self) -> Option<Rig<'_>> {
        Some(self.rig_of(self.params()?))
    }

    fn rig_of<'r>(&'r self, params: &'r Params) -> Rig<'r> {
        let rig = Rig::new(params, &self.settings);
        match self.bench() {
            Some(bench) => rig.staged(bench.placement, bench.roll),
            None => rig,
        }
    }

    fn choices(&self) -> Choices {
        Choices {
            defines: self.request.defines.clone(),
            entry: self.settings.entry.clone(),
            has_model: self.settings.model.is_some(),
            has_colors: matches!(self.settings.model, Some(ModelSource::File(_)))
                && self.model().parts.iter().any(|part| !part.mesh.colors.is_empty()),
        }
    }

    /// All that must be watched.
    pub fn wanted(&self) -> BTreeSet<Wanted> {
        let assets = self.asset_files().into_iter();
        let given = self.request.paths.iter().chain([&self.read.main]).filter(|_| self.read.wanted.is_empty()).cloned();
        self.read.wanted.iter().cloned().chain(assets.chain(given).map(Wanted::File)).collect()
    }

    /// Every file that the picture is made from, and each that was named for it.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let sources = self.files().iter().map(|file| file.path.clone());
        sources.chain(self.asset_files()).chain(self.request.paths.iter().cloned()).collect()
    }

    /// Notes that something from [`Document::wanted`] has changed on disk.
    pub fn touch(&mut self, path: &Path) {
        self.touch_assets(path);
        self.is_stale |= self.read.wanted.is_empty() || self.read.wanted.iter().any(|wanted| wanted.path() == path);
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Sets whether the shader's files must be read again.
    pub fn set_stale(&mut self, is_stale: bool) {
        self.is_stale = is_stale;
    }

    /// Whether the files or the settings call for [`Document::rebuild`].
    pub fn needs_rebuild(&self, demand: Demand) -> bool {
        let is_unserved = self.shader.as_ref().is_some_and(|shader| !shader.serves(&self.settings, demand));
        let is_refused = || self.refused.as_ref().is_some_and(|refused| refused.0 == build::Attempt::new(self));
        self.is_stale || self.read.choices != self.choices() || (is_unserved && !is_refused())
    }

    pub fn absorb(&mut self, rebuilt: Rebuilt) {
        let (shader, faults) = match rebuilt.shader {
            Some(Ok(shader)) => (Some(shader), Some(Vec::new())),
            Some(Err(faults)) => (None, Some(faults)),
            None => (None, None),
        };
        match (rebuilt.read, faults) {
            (Some(read), faults) => {
                self.read = Arc::new(Read { faults: faults.unwrap_or_else(|| self.read.faults.clone()), ..read })
            }
            (None, Some(faults)) if !faults.is_empty() => self.refused = Some((rebuilt.attempt, faults)),
            (None, _) => {}
        }
        if let Some(shader) = shader {
            if let Some(before) = &self.shader {
                self.settings.follow_renames(&before.params.purposes(), &shader.params);
            }
            self.settings.yield_to_source(self.shader.as_ref().map(|before| &before.params), &shader.params);
            let new: Vec<_> = shader
                .params
                .list
                .iter()
                .filter(|param| param.is_new)
                .map(|param| (param.name.to_string(), param.default.clone()))
                .collect();
            if !new.is_empty() {
                Arc::make_mut(&mut self.starts).extend(new);
            }
            let changed = self.shader.iter().flat_map(|before| shader.numbers_changed_since(before));
            let changed = changed.filter(|name| !self.lately_changed.contains(name)).chain(self.lately_changed.iter());
            self.lately_changed = changed.take(MOST_LATELY_CHANGED).cloned().collect();
            self.shader = Some(shader);
        }
        self.fit_waiting_preset();
    }

    /// Gets a program for the numbers as they are set, and reads no file.
    pub fn settle_numbers(&mut self, gpu: &mut Gpu) {
        self.is_stale = false;
        if self.needs_rebuild(Demand::Quick) {
            self.absorb(self.rebuild(gpu, Demand::Quick));
        }
    }

    /// Does all that is due, here and now, and ends on the exact program.
    pub fn settle(&mut self, gpu: &mut Gpu) {
        loop {
            if self.needs_rebuild(Demand::Exact) {
                let rebuilt = self.rebuild(gpu, Demand::Exact);
                self.is_stale = false;
                self.absorb(rebuilt);
            } else if let Some(load) = self.next_load() {
                self.note_loading(&load);
                self.absorb_load(load.perform(&Default::default()));
            } else {
                return;
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics().iter().any(Diagnostic::is_error)
    }

    /// Errors first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let refused =
            self.refused.iter().filter(|refused| refused.0 == build::Attempt::new(self)).flat_map(|refused| &refused.1);
        let assets = self.assets();
        let of_assets = assets.iter().filter_map(|load| self.status(load)).flat_map(|status| status.1);
        // The warnings of the last good text would point at lines that may have moved.
        let warnings = self.shader.iter().filter(|_| self.read.faults.is_empty()).flat_map(|shader| {
            let stands = |name: &str| shader.params.get(name).is_some_and(|param| !self.settings.is_changed(param));
            shader
                .warnings
                .iter()
                .chain(shader.params.stand_ins.iter().filter(move |own| stands(&own.0)).map(|own| &own.1))
        });
        let mut all: Vec<Diagnostic> = self
            .read
            .faults
            .iter()
            .chain(refused)
            .chain(of_assets)
            .chain(warnings)
            .cloned()
            .chain(self.dead_ends())
            .collect();
        all.sort_by_key(|diagnostic| diagnostic.severity);
        all.dedup();
        all
    }
}
