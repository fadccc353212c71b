//! Draws the model into a shadow map. A shader that displaces its vertices does that with its own vertex stages.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Mat4;

use super::built_in;
use super::feed::Feeder;
use crate::base::interface::{Feed, Pass, ProgramText, Stage};
use crate::lang::binding::Space;

impl Feeder<'_> {
    /// Whether the main pass moves vertices by more than its matrices, and has a projection to put a light's in place of.
    pub(super) fn displaces(&self) -> bool {
        self.scene.pipeline.main().analysis.displaces && self.scene.pipeline.has_edges()
    }

    /// `blank` has the fragment shader that fills the map. `to_clip` is the light's matrix, from the world.
    pub(super) fn cast(&self, blank: &Pass, to_clip: Mat4) -> Pass {
        if !self.displaces() {
            return built_in::on_parts(blank.clone(), &self.parts, self.rig.placement, to_clip);
        }
        // The shader keeps the camera's view matrix, which it may displace by, and the projection makes up for that.
        let projection = to_clip * self.rig.to_space(Some(Space::View)).inverse();
        let from_light = Feeder { projection, is_casting: true, ..self.clone() };
        let mut pass = from_light.pass(self.scene.pipeline.main_id, blank.surface.clone(), &mut Vec::new());
        let own = pass.program.stages.iter().filter(|(stage, _)| *stage != Stage::Fragment);
        let filling = blank.program.stages.iter().filter(|(stage, _)| *stage == Stage::Fragment);
        pass.program = Arc::new(ProgramText::verbatim(own.chain(filling).cloned().collect()));
        pass.name = Arc::clone(&blank.name);
        pass.feeds.extend(blank.feeds.iter().cloned());
        pass.raster.tests_depth = true;
        pass
    }

    /// Adds all that the outcome of `pass` depends on, but for its meshes.
    pub(super) fn hash_inputs(&self, pass: &Pass, hasher: &mut impl Hasher) {
        pass.program.key.hash(hasher);
        for (_, feed) in pass.feeds.iter().chain(pass.draws.iter().flat_map(|draw| &draw.feeds)) {
            match feed {
                Feed::Numbers(numbers) => hasher.write(bytemuck::cast_slice(numbers)),
                Feed::Image(image, sampling) => (Arc::as_ptr(image), sampling).hash(hasher),
                Feed::Drawn(..) => self.moment.frame.hash(hasher),
            }
        }
    }
}
