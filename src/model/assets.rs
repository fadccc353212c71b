//! The model and the images that the settings call for, and the loading of them.

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Image, Layout};
use crate::model::params::{Param, Params, Picture, Settings, Value};
use crate::model::scene::load::{Attempt, Progress, load};
use crate::model::scene::{BuiltIn, Camera, Model, ModelSource, images};

/// A model or an image: the last version that loaded, and what was wrong with the last attempt.
#[derive(Debug)]
struct Asset<T> {
    loaded: Option<Arc<T>>,
    faults: Vec<Diagnostic>,
    /// The other files that the last attempt named.
    files: Arc<[PathBuf]>,
    is_stale: bool,
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self { loaded: self.loaded.clone(), faults: self.faults.clone(), files: Arc::clone(&self.files), ..*self }
    }
}

impl<T> Default for Asset<T> {
    fn default() -> Self {
        Self { loaded: None, faults: Vec::new(), files: Arc::default(), is_stale: false }
    }
}

impl<T> Asset<T> {
    fn absorb(&mut self, attempt: Result<T, Diagnostic>, warnings: Vec<Diagnostic>, files: Vec<PathBuf>) {
        self.files = files.into();
        match attempt {
            Ok(loaded) => {
                self.loaded = Some(Arc::new(loaded));
                self.faults = warnings;
            }
            Err(fault) => self.faults = vec![fault],
        }
    }

    fn touch(&mut self, own: &Path, changed: &Path) {
        self.is_stale |= own == changed || self.files.iter().any(|file| file == changed);
    }
}

/// An image's file, and what it is wanted as.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageFile {
    path: PathBuf,
    /// It shows all directions. So if it is one face of a cube, the other five are loaded with it.
    is_environment: bool,
}

impl ImageFile {
    pub fn environment(path: &Path) -> Self {
        Self { path: path.to_owned(), is_environment: true }
    }

    pub fn for_sampler(path: &Path, param: &Param) -> Self {
        let is_cube = param.ty.sampler().is_some_and(|sampler| sampler.layout == Layout::Cube);
        Self { path: path.to_owned(), is_environment: is_cube }
    }

    fn load(&self) -> ImageAttempt {
        let mut warnings = Vec::new();
        let mut files = Vec::new();
        let mut image = if self.is_environment {
            images::load_environment(&self.path, &mut files, &mut warnings)
        } else {
            images::load_with_warnings(&self.path, &mut warnings)
        };
        if !self.path.exists() {
            image = image.map_err(|fault| fault.with_help(Picture::hint(&self.path)));
        }
        ImageAttempt { image, warnings, files }
    }
}

#[derive(Debug)]
pub struct ImageAttempt {
    image: Result<Image, Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The faces of its cube.
    files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    Model(PathBuf),
    Image(ImageFile),
}

#[derive(Debug)]
pub enum Loaded {
    Model(PathBuf, Box<Attempt>),
    Image(ImageFile, ImageAttempt),
}

impl Load {
    pub fn path(&self) -> &Path {
        match self {
            Self::Model(path) => path,
            Self::Image(file) => &file.path,
        }
    }

    pub fn perform(self, progress: &Progress) -> Loaded {
        // A panic in one of the decoders must not leave the window waiting for ever.
        let bug =
            |path: &Path, code| Diagnostic::about(path, code, "its decoder has crashed; the terminal has details");
        match self {
            Self::Model(path) => {
                let failed =
                    |_| Attempt { model: Err(bug(&path, Code::BadModel)), warnings: Vec::new(), files: Vec::new() };
                Loaded::Model(path.clone(), Box::new(catch_unwind(|| load(&path, progress)).unwrap_or_else(failed)))
            }
            Self::Image(file) => {
                let attempt = catch_unwind(|| file.load()).unwrap_or_else(|_| ImageAttempt {
                    image: Err(bug(&file.path, Code::BadImage)),
                    warnings: Vec::new(),
                    files: Vec::new(),
                });
                Loaded::Image(file, attempt)
            }
        }
    }
}

/// The model and the images that the settings call for. `params` says which samplers there are.
pub fn called_for(settings: &Settings, params: Option<&Params>) -> Vec<Load> {
    let mut loads = Vec::new();
    if let Some(ModelSource::File(path)) = &settings.model {
        loads.push(Load::Model(path.clone()));
    }
    for param in params.iter().flat_map(|params| &params.list).filter(|param| param.ty.sampler().is_some()) {
        if let Value::Picture(Picture::File(path), _) = settings.value(param) {
            loads.push(Load::Image(ImageFile::for_sampler(path, param)));
        }
    }
    if let Some(path) = &settings.environment {
        loads.push(Load::Image(ImageFile::environment(path)));
    }
    loads
}

/// What has been loaded. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    models: BTreeMap<PathBuf, Asset<Model>>,
    images: BTreeMap<ImageFile, Asset<Image>>,
    /// What is drawn while another model loads, or fails to.
    last_model: Option<Arc<Model>>,
    /// A model that the user has picked and not yet seen, so that the camera is still aimed at the one before it.
    picked_model: Option<ModelSource>,
}

impl Assets {
    pub fn model(&self, settings: &Settings) -> Arc<Model> {
        let path = match settings.model() {
            ModelSource::BuiltIn(built_in) => return Model::built_in(built_in),
            ModelSource::File(path) => path,
        };
        let loaded = self.models.get(&path).and_then(|asset| asset.loaded.clone());
        loaded.or(self.last_model.clone()).unwrap_or_else(|| Model::built_in(BuiltIn::Scene))
    }

    pub fn image(&self, file: &ImageFile) -> Option<Arc<Image>> {
        self.images.get(file)?.loaded.clone()
    }

    /// Changes the model in `settings`. The one on show stays until the new one has loaded.
    pub fn pick_model(&mut self, model: ModelSource, settings: &mut Settings) {
        self.last_model = Some(self.model(settings));
        let is_on_face = settings.camera.is_some() && settings.camera == self.camera_on_face(settings);
        if is_on_face || model.camera() != settings.model().camera() {
            settings.camera = None;
        }
        self.picked_model = Some(model.clone());
        settings.model = Some(model);
    }

    /// Where the camera starts for a flat model that the usual one would not show well.
    fn camera_on_face(&self, settings: &Settings) -> Option<Camera> {
        let source = settings.model();
        let ModelSource::File(path) = &source else { return None };
        self.models.get(path)?.loaded.as_ref()?.camera_on_face(source.camera())
    }

    /// Turns the camera to the face of a flat model, unless a camera came with the model from an option or a preset.
    fn face_new_model(&mut self, settings: &mut Settings) {
        let was_picked = self.picked_model.take() == settings.model;
        if let Some(camera) = self.camera_on_face(settings).filter(|_| was_picked || settings.camera.is_none()) {
            settings.camera = Some(camera);
        }
    }

    /// All the files that must be watched, for what has been loaded and for what is `wanted`.
    pub fn files(&self, wanted: &[Load]) -> Vec<PathBuf> {
        let of_models = self.models.iter().flat_map(|(path, asset)| asset.files.iter().chain([path]));
        let of_images = self.images.iter().flat_map(|(file, asset)| asset.files.iter().chain([&file.path]));
        of_models.chain(of_images).cloned().chain(wanted.iter().map(|load| load.path().to_owned())).collect()
    }

    /// Notes that `path` has changed on disk.
    pub fn touch(&mut self, path: &Path) {
        for (own, asset) in &mut self.models {
            asset.touch(own, path);
        }
        for (own, asset) in &mut self.images {
            asset.touch(&own.path, path);
        }
    }

    /// Whether it has never been tried, or has changed since.
    pub fn is_due(&self, load: &Load) -> bool {
        match load {
            Load::Model(path) => self.models.get(path).is_none_or(|asset| asset.is_stale),
            Load::Image(file) => self.images.get(file).is_none_or(|asset| asset.is_stale),
        }
    }

    /// What was wrong with the last attempt to load it.
    pub fn faults(&self, load: &Load) -> &[Diagnostic] {
        match load {
            Load::Model(path) => self.models.get(path).map_or(&[], |asset| &asset.faults),
            Load::Image(file) => self.images.get(file).map_or(&[], |asset| &asset.faults),
        }
    }

    /// Call this before the file is read, so that a save during the reading is not lost.
    pub fn note_loading(&mut self, load: &Load) {
        match load {
            Load::Model(path) => self.models.entry(path.clone()).or_default().is_stale = false,
            Load::Image(file) => self.images.entry(file.clone()).or_default().is_stale = false,
        }
    }

    pub fn absorb(&mut self, loaded: Loaded, settings: &mut Settings) {
        match loaded {
            Loaded::Model(path, attempt) => {
                let asset = self.models.entry(path.clone()).or_default();
                let is_first_version = asset.loaded.is_none() && attempt.model.is_ok();
                asset.absorb(attempt.model, attempt.warnings, attempt.files);
                if asset.loaded.is_some() {
                    self.last_model = None;
                }
                if is_first_version && settings.model == Some(ModelSource::File(path)) {
                    self.face_new_model(settings);
                }
            }
            Loaded::Image(file, attempt) => {
                self.images.entry(file).or_default().absorb(attempt.image, attempt.warnings, attempt.files);
            }
        }
    }

    /// Drops the rest, since what is no longer watched could go stale unseen.
    pub fn keep_only(&mut self, wanted: &[Load]) {
        self.models.retain(|path, _| wanted.contains(&Load::Model(path.clone())));
        self.images.retain(|file, _| wanted.contains(&Load::Image(file.clone())));
    }
}
