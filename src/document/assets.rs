//! A document's model and images, and the loading of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Document;
use crate::diagnostic::Diagnostic;
use crate::interface::Image;
use crate::params::{Picture, Value};
use crate::scene::{BuiltIn, Model, ModelSource, images};

/// A model or an image: the last version that loaded, and what was wrong with the last attempt.
#[derive(Debug)]
pub(super) struct Asset<T> {
    pub loaded: Option<Arc<T>>,
    fault: Option<Diagnostic>,
    pub is_stale: bool,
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

    /// The model and images that the settings call for.
    pub(super) fn assets(&self) -> Vec<Load> {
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
    pub(super) fn status(&self, load: &Load) -> Option<(bool, Option<&Diagnostic>)> {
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
}
