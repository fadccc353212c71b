//! All that a frame is composed from.

use std::sync::Arc;

use glam::Mat4;

use crate::base::interface::SurfaceOwner;
use crate::model::assets::Assets;
use crate::model::params::{Rig, Settings};
use crate::model::scene::textures::Substance;
use crate::model::scene::{Bounds, Model, Part, screen_quad};
use crate::render::compile::Pipeline;

/// What is drawn in place of the user's model. It is never stored.
#[derive(Clone, Debug)]
pub struct Staging {
    pub model: Arc<Model>,
    pub bench: Option<Bench>,
}

/// The bare conditions of an experiment: no floor, no shadows, and the model where this puts it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bench {
    pub placement: Mat4,
    /// The camera is turned about its line of sight by this many radians.
    pub roll: f32,
}

impl From<Arc<Model>> for Staging {
    fn from(model: Arc<Model>) -> Self {
        Self { model, bench: None }
    }
}

/// The surfaces that last from one frame to the next belong to these.
#[derive(Clone, Debug, Default)]
pub struct SurfaceOwners {
    pub shadow_maps: Arc<SurfaceOwner>,
    /// It owns what the user's passes draw on. With a new one, every buffer starts again from zeros.
    pub buffers: Arc<SurfaceOwner>,
}

#[derive(Clone, Copy)]
pub struct Scene<'s> {
    pub pipeline: &'s Pipeline,
    pub settings: &'s Settings,
    pub assets: &'s Assets,
    pub staging: Option<&'s Staging>,
    pub owners: &'s SurfaceOwners,
}

impl<'s> Scene<'s> {
    pub fn bench(self) -> Option<Bench> {
        self.staging?.bench
    }

    pub fn rig(self) -> Rig<'s> {
        let rig = Rig::new(&self.pipeline.params, self.settings);
        match self.bench() {
            Some(bench) => rig.staged(bench.placement, bench.roll),
            None => rig,
        }
    }

    pub fn model(self) -> Arc<Model> {
        match self.staging {
            Some(staging) => Arc::clone(&staging.model),
            None => self.assets.model(self.settings),
        }
    }

    /// The model's bounds, where it has been put.
    pub fn bounds(self) -> Bounds {
        self.model().bounds.placed(self.rig().placement)
    }

    /// The triangles that the main pass draws, with no floor.
    pub fn triangles(self) -> usize {
        if self.pipeline.draws_model() { self.model().triangles() } else { 1 }
    }

    /// The part that stands for all in the inspector: the one with the most triangles.
    pub fn chief_part(self) -> Part {
        let model = self.model();
        match model.parts.iter().max_by_key(|part| part.mesh.indices.len()) {
            Some(part) if self.pipeline.draws_model() => part.clone(),
            _ => Part::new(screen_quad(), Substance::Tile.into()),
        }
    }
}
