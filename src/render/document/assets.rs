//! A document's model and images, and the loading of them.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Document;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Image, Layout};
use crate::model::params::{Param, Picture, Value};
use crate::model::scene::load::{Attempt, Progress, load};
use crate::model::scene::{Bounds, BuiltIn, Camera, Model, ModelSource, images};

/// A model or an image: the last version that loaded, and what was wrong with the last attempt.
#[derive(Debug)]
pub(super) struct Asset<T> {
    pub loaded: Option<Arc<T>>,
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
    pub(super) fn environment(path: &Path) -> Self {
        Self { path: path.to_owned(), is_environment: true }
    }

    pub(super) fn for_sampler(path: &Path, param: &Param) -> Self {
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

impl Document {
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
        let is_on_face = self.settings.camera.is_some() && self.settings.camera == self.camera_on_face();
        if is_on_face || model.camera() != self.settings.model().camera() {
            self.settings.camera = None;
        }
        self.picked_model = Some(model.clone());
        self.settings.model = Some(model);
    }

    /// Where the camera starts for a flat model that the usual one would not show well.
    fn camera_on_face(&self) -> Option<Camera> {
        let source = self.settings.model();
        let ModelSource::File(path) = &source else { return None };
        self.models.get(path)?.loaded.as_ref()?.camera_on_face(source.camera())
    }

    /// Turns the camera to the face of a flat model, unless a camera came with the model from an option or a preset.
    fn face_new_model(&mut self) {
        let was_picked = self.picked_model.take() == self.settings.model;
        if let Some(camera) = self.camera_on_face().filter(|_| was_picked || self.settings.camera.is_none()) {
            self.settings.camera = Some(camera);
        }
    }

    /// Of the model, where it has been put.
    pub fn bounds(&self) -> Bounds {
        self.model().bounds.placed(self.rig().map(|rig| rig.placement).unwrap_or_default())
    }

    pub fn draws_model(&self) -> bool {
        self.shader.as_ref().is_some_and(|shader| shader.draws_model())
    }

    /// The triangles that the shader draws, with no floor.
    pub fn triangles(&self) -> usize {
        if self.draws_model() { self.model().triangles() } else { 1 }
    }

    /// The model and images that the settings call for.
    pub(super) fn assets(&self) -> Vec<Load> {
        let images = self.samplers().filter_map(|param| {
            if let Value::Picture(Picture::File(path), _) = self.settings.value(param) {
                Some(Load::Image(ImageFile::for_sampler(path, param)))
            } else {
                None
            }
        });
        let model = if let Some(ModelSource::File(path)) = &self.settings.model {
            Some(Load::Model(path.clone()))
        } else {
            None
        };
        let environment = self.settings.environment.as_deref().map(ImageFile::environment).map(Load::Image);
        model.into_iter().chain(images).chain(environment).collect()
    }

    /// All the files of models and images that must be watched.
    pub(super) fn asset_files(&self) -> Vec<PathBuf> {
        let of_models = self.models.iter().flat_map(|(path, asset)| asset.files.iter().chain([path]));
        let of_images = self.images.iter().flat_map(|(file, asset)| asset.files.iter().chain([&file.path]));
        let called_for = self.assets().into_iter().map(|load| load.path().to_owned());
        of_models.chain(of_images).cloned().chain(called_for).collect()
    }

    /// Notes that `path` has changed on disk.
    pub(super) fn touch_assets(&mut self, path: &Path) {
        for (own, asset) in &mut self.models {
            asset.touch(own, path);
        }
        for (own, asset) in &mut self.images {
            asset.touch(&own.path, path);
        }
    }

    /// Whether the asset has been tried, and if so whether it is stale and what was wrong with it.
    pub(super) fn status(&self, load: &Load) -> Option<(bool, &[Diagnostic])> {
        match load {
            Load::Model(path) => self.models.get(path).map(|asset| (asset.is_stale, &asset.faults[..])),
            Load::Image(file) => self.images.get(file).map(|asset| (asset.is_stale, &asset.faults[..])),
        }
    }

    pub fn next_load(&self) -> Option<Load> {
        self.assets().into_iter().find(|load| self.status(load).is_none_or(|(is_stale, _)| is_stale))
    }

    /// Call before the file is read, so that a save during the reading is not lost.
    pub fn note_loading(&mut self, load: &Load) {
        match load {
            Load::Model(path) => self.models.entry(path.clone()).or_default().is_stale = false,
            Load::Image(file) => self.images.entry(file.clone()).or_default().is_stale = false,
        }
    }

    pub fn absorb_load(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Model(path, attempt) => {
                let asset = self.models.entry(path.clone()).or_default();
                let is_first_version = asset.loaded.is_none() && attempt.model.is_ok();
                asset.absorb(attempt.model, attempt.warnings, attempt.files);
                self.last_model.take_if(|_| asset.loaded.is_some());
                if is_first_version && self.settings.model == Some(ModelSource::File(path)) {
                    self.face_new_model();
                }
            }
            Loaded::Image(file, attempt) => {
                self.images.entry(file).or_default().absorb(attempt.image, attempt.warnings, attempt.files);
            }
        }
        // What is no longer watched could go stale unseen.
        let assets = self.assets();
        self.models.retain(|path, _| assets.contains(&Load::Model(path.clone())));
        self.images.retain(|file, _| assets.contains(&Load::Image(file.clone())));
    }
}
