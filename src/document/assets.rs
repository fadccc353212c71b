//! A document's model and images, and the loading of them.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Document;
use crate::diagnostic::{Code, Diagnostic};
use crate::interface::Image;
use crate::params::{Picture, Value};
use crate::scene::load::{Attempt, Progress, load};
use crate::scene::{Bounds, BuiltIn, Model, ModelSource, images};

/// A model or an image: the last version that loaded, and what was wrong with the last attempt.
#[derive(Debug)]
pub(super) struct Asset<T> {
    pub loaded: Option<Arc<T>>,
    faults: Vec<Diagnostic>,
    /// The other files that the last attempt named.
    pub files: Arc<[PathBuf]>,
    pub is_stale: bool,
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
    fn absorb(&mut self, attempt: Result<T, Diagnostic>, warnings: Vec<Diagnostic>) {
        match attempt {
            Ok(loaded) => (self.loaded, self.faults) = (Some(Arc::new(loaded)), warnings),
            Err(fault) => self.faults = vec![fault],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    Model(PathBuf),
    Image(PathBuf),
}

#[derive(Debug)]
pub enum Loaded {
    Model(PathBuf, Box<Attempt>),
    Image(PathBuf, Result<Image, Diagnostic>),
}

impl Load {
    pub fn path(&self) -> &Path {
        let (Self::Model(path) | Self::Image(path)) = self;
        path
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
            Self::Image(path) => {
                let image = catch_unwind(|| images::load(&path)).unwrap_or_else(|_| Err(bug(&path, Code::BadImage)));
                let image =
                    image.map_err(|fault| if path.exists() { fault } else { fault.with_help(Picture::hint(&path)) });
                Loaded::Image(path, image)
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
        if model.camera() != self.settings.model().camera() {
            self.settings.camera = None;
        }
        self.settings.model = Some(model);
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
        model.into_iter().chain(images).chain(self.settings.environment.clone().map(Load::Image)).collect()
    }

    /// Whether the asset has been tried, and if so whether it is stale and what was wrong with it.
    pub(super) fn status(&self, load: &Load) -> Option<(bool, &[Diagnostic])> {
        match load {
            Load::Model(path) => self.models.get(path).map(|asset| (asset.is_stale, &asset.faults[..])),
            Load::Image(path) => self.images.get(path).map(|asset| (asset.is_stale, &asset.faults[..])),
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
            Loaded::Model(path, attempt) => {
                let asset = self.models.entry(path).or_default();
                asset.absorb(attempt.model, attempt.warnings);
                asset.files = attempt.files.into();
                self.last_model.take_if(|_| asset.loaded.is_some());
            }
            Loaded::Image(path, attempt) => self.images.entry(path).or_default().absorb(attempt, Vec::new()),
        }
        // What is no longer watched could go stale unseen.
        let assets = self.assets();
        self.models.retain(|path, _| assets.contains(&Load::Model(path.clone())));
        self.images.retain(|path, _| assets.contains(&Load::Image(path.clone())));
    }
}
