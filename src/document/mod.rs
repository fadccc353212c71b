//! One open shader with its settings, and the steps that bring it up to date. Knows nothing of threads, clocks or the UI.
//!
//! A step is performed on a copy and its outcome absorbed by the original, so the window can run it on another thread.
//! The commands run the same steps in a loop: see [`Document::settle`].

mod adjust;
mod build;
mod code;
pub mod explain;
mod feed;
mod first_picture;
mod locate;
mod paint;
mod variant;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use adjust::Adjustments;
pub use build::{Demand, Shader};
pub use code::Code;
pub use paint::{Shot, UNDRAWN, Unpainted};
pub use variant::Staging;

use crate::diagnostic::Diagnostic;
use crate::dialect::Choices;
use crate::gpu::Gpu;
use crate::interface::Image;
use crate::params::{Params, Picture, Rig, Settings, Starts, Value};
use crate::scene::{BuiltIn, MODEL_EXTENSIONS, Model, ModelSource, images};
use crate::source::{Disk, File, Files, main_file};
use crate::store::presets::Presets;
use crate::watch::Wanted;

/// Enough for the few numbers that are being balanced against each other.
const MOST_LATELY_CHANGED: usize = 12;

/// What to open. All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// Stages, or a folder of them.
    pub paths: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
}

/// What a path on the command line, or dropped on the window, is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Shader,
    Model,
    Image,
}

impl PathKind {
    pub fn of(path: &Path) -> Self {
        // Other formats of models are told that they are not supported, rather than compiled as shaders.
        let is_one_of = |extensions: &[&str]| {
            path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
        };
        if is_one_of(MODEL_EXTENSIONS) || is_one_of(&["gltf", "glb", "ply", "stl", "fbx", "dae"]) {
            Self::Model
        } else if is_one_of(images::IMAGE_EXTENSIONS) {
            Self::Image
        } else {
            Self::Shader
        }
    }
}

/// A model or an image: the last version that loaded, and what was wrong with the last attempt.
#[derive(Debug)]
struct Asset<T> {
    loaded: Option<Arc<T>>,
    fault: Option<Diagnostic>,
    is_stale: bool,
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self { loaded: self.loaded.clone(), fault: self.fault.clone(), is_stale: self.is_stale }
    }
}

impl<T> Default for Asset<T> {
    fn default() -> Self {
        Self { loaded: None, fault: None, is_stale: false }
    }
}

impl<T> Asset<T> {
    fn absorb(&mut self, attempt: Result<Arc<T>, Diagnostic>) {
        (self.loaded, self.fault) = (attempt.clone().ok().or(self.loaded.take()), attempt.err());
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    Model(PathBuf),
    Image(PathBuf),
}

#[derive(Debug)]
pub enum Loaded {
    Model(PathBuf, Result<Arc<Model>, Diagnostic>),
    Image(PathBuf, Result<Arc<Image>, Diagnostic>),
}

impl Load {
    pub fn path(&self) -> &Path {
        let (Self::Model(path) | Self::Image(path)) = self;
        path
    }

    pub fn perform(self) -> Loaded {
        match self {
            Self::Model(path) => Loaded::Model(path.clone(), Model::load(&path).map(Arc::new)),
            Self::Image(path) => Loaded::Image(path.clone(), images::load(&path).map(Arc::new)),
        }
    }
}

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

#[derive(Clone, Debug, Default)]
struct Read {
    main: PathBuf,
    files: Vec<Arc<File>>,
    wanted: BTreeSet<Wanted>,
    choices: Choices,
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
    /// The names of the numbers that the user is working on, the latest first.
    lately_changed: Arc<[String]>,
    models: BTreeMap<PathBuf, Asset<Model>>,
    images: BTreeMap<PathBuf, Asset<Image>>,
    /// What is drawn while another model loads, or fails to.
    last_model: Option<Arc<Model>>,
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
            lately_changed: Arc::default(),
            models: BTreeMap::new(),
            images: BTreeMap::new(),
            last_model: None,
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

    pub fn presets(&self) -> Presets {
        Presets::of(self.main())
    }

    pub fn params(&self) -> Option<&Params> {
        self.shader.as_ref().map(|shader| &shader.params)
    }

    pub fn rig(&self) -> Option<Rig<'_>> {
        let rig = Rig::new(self.params()?, &self.settings);
        Some(match &self.staging {
            Some(staging) => rig.staged(staging.placement, staging.roll),
            None => rig,
        })
    }

    pub fn model(&self) -> Arc<Model> {
        match self.settings.model() {
            _ if let Some(staging) = &self.staging => Arc::clone(&staging.model),
            ModelSource::BuiltIn(built_in) => Model::built_in(built_in),
            ModelSource::File(path) => self
                .models
                .get(&path)
                .and_then(|asset| asset.loaded.clone())
                .or(self.last_model.clone())
                .unwrap_or_else(|| Model::built_in(BuiltIn::Scene)),
        }
    }

    /// Changes the model. The one on show stays until the new one has loaded.
    pub fn set_model(&mut self, model: ModelSource) {
        self.last_model = Some(self.model());
        if model.camera() != self.settings.model().camera() {
            self.settings.camera = None;
        }
        self.settings.model = Some(model);
    }

    fn choices(&self) -> Choices {
        Choices {
            defines: self.request.defines.clone(),
            entry: self.settings.entry.clone(),
            has_model: self.settings.model.is_some(),
        }
    }

    /// The model and images that the settings call for.
    fn assets(&self) -> Vec<Load> {
        let samplers =
            self.params().into_iter().flat_map(|params| &params.list).filter(|param| param.ty.sampler().is_some());
        let images = samplers.filter_map(|param| {
            if let Value::Picture(Picture::File(path)) = self.settings.value(param) {
                Some(Load::Image(path.clone()))
            } else {
                None
            }
        });
        let model = if let Some(ModelSource::File(path)) = &self.settings.model {
            Some(Load::Model(path.clone()))
        } else {
            None
        };
        model.into_iter().chain(images).collect()
    }

    /// Whether the asset has been tried, and if so whether it is stale and what was wrong with it.
    fn status(&self, load: &Load) -> Option<(bool, Option<&Diagnostic>)> {
        match load {
            Load::Model(path) => self.models.get(path).map(|asset| (asset.is_stale, asset.fault.as_ref())),
            Load::Image(path) => self.images.get(path).map(|asset| (asset.is_stale, asset.fault.as_ref())),
        }
    }

    pub fn next_load(&self) -> Option<Load> {
        self.assets().into_iter().find(|load| self.status(load).is_none_or(|(is_stale, _)| is_stale))
    }

    /// Call before the file is read, so that a save during the reading is not lost.
    pub fn note_loading(&mut self, load: &Load) {
        match load {
            Load::Model(path) => self.models.entry(path.clone()).or_default().is_stale = false,
            Load::Image(path) => self.images.entry(path.clone()).or_default().is_stale = false,
        }
    }

    pub fn absorb_load(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Model(path, attempt) => self.models.entry(path).or_default().absorb(attempt),
            Loaded::Image(path, attempt) => self.images.entry(path).or_default().absorb(attempt),
        }
        // What is no longer watched could go stale unseen.
        let assets = self.assets();
        self.models.retain(|path, _| assets.contains(&Load::Model(path.clone())));
        self.images.retain(|path, _| assets.contains(&Load::Image(path.clone())));
    }

    /// All that must be watched.
    pub fn wanted(&self) -> BTreeSet<Wanted> {
        let assets = self
            .models
            .keys()
            .chain(self.images.keys())
            .cloned()
            .chain(self.assets().into_iter().map(|load| load.path().to_owned()));
        let given = self.request.paths.iter().chain([&self.read.main]).filter(|_| self.read.wanted.is_empty()).cloned();
        self.read.wanted.iter().cloned().chain(assets.chain(given).map(Wanted::File)).collect()
    }

    /// Notes that something from [`Document::wanted`] has changed on disk.
    pub fn touch(&mut self, path: &Path) {
        self.models.get_mut(path).into_iter().for_each(|asset| asset.is_stale = true);
        self.images.get_mut(path).into_iter().for_each(|asset| asset.is_stale = true);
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
            self.settings.yield_to_source(&shader.params);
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
        while self.needs_rebuild(Demand::Exact) {
            let rebuilt = self.rebuild(gpu, Demand::Exact);
            self.is_stale = false;
            self.absorb(rebuilt);
        }
        while let Some(load) = self.next_load() {
            self.note_loading(&load);
            self.absorb_load(load.perform());
        }
    }

    /// Errors first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let refused =
            self.refused.iter().filter(|refused| refused.0 == build::Attempt::new(self)).flat_map(|refused| &refused.1);
        let assets = self.assets();
        let of_assets = assets.iter().filter_map(|load| self.status(load)?.1);
        // The warnings of the last good text would point at lines that may have moved.
        let warnings = self.shader.iter().filter(|_| self.read.faults.is_empty()).flat_map(|shader| &shader.warnings);
        let mut all: Vec<Diagnostic> =
            self.read.faults.iter().chain(refused).chain(of_assets).chain(warnings).cloned().collect();
        all.sort_by_key(|diagnostic| diagnostic.severity);
        all.dedup();
        all
    }
}
