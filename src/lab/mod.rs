//! The probe, plots, checks and comparison. All that they report is measured by running the user's own shader. Knows
//! nothing of threads, clocks or the UI.

mod albedo;
pub mod checks;
pub mod compare;
pub mod export;
mod false_color;
mod legend;
pub mod marking;
pub mod plots;
mod point;
pub mod probe;
mod split;
mod stage;
mod survey;
mod types;
pub mod values;

pub use false_color::ramp;
pub use legend::{FAULT_COLORS, Legend};
pub use split::{Split, zoom_of_halves};
pub use stage::Setup;

use crate::render::compose::Shot;
use crate::render::document::Document;
use crate::render::draw::{Renderer, Undrawn, draw};
use crate::render::gpu::{Drawn, GoOn, Gpu};

/// What the picture shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Showing {
    #[default]
    Picture,
    /// The last value that it takes at each pixel, in false colour.
    Variable(String),
    /// The picture, with NaN, infinite, negative and clipped pixels marked.
    Faults,
    Comparison(Split),
    /// The scene in which the fault that a check has found can be seen.
    Proof(Box<checks::Proof>),
}

impl Showing {
    /// `reference` is the other side of a comparison.
    pub fn draw(
        &self,
        gpu: &mut Gpu,
        document: &Document,
        reference: Option<&Document>,
        shot: Shot,
        go_on: GoOn,
    ) -> Result<(Drawn, Option<Legend>), Undrawn> {
        let scene = document.drawable()?;
        match (self, reference) {
            (Self::Variable(name), _) => {
                let (floats, components) = probe::variable(gpu, document, name, shot, go_on)?;
                let mut renderer = Renderer { gpu, pipeline: scene.pipeline, go_on };
                let background = scene.settings.view.background;
                let (surface, legend) = false_color::variable(&mut renderer, &floats.surface, components, background)?;
                Ok((Drawn { surface, ..floats }, Some(legend)))
            }
            (Self::Faults, _) => {
                let floats = draw(gpu, scene, shot.in_floats(), go_on)?;
                let mut renderer = Renderer { gpu, pipeline: scene.pipeline, go_on };
                let (surface, legend) = false_color::faults(&mut renderer, &floats.surface)?;
                Ok((Drawn { surface, ..floats }, Some(legend)))
            }
            (Self::Comparison(split), Some(reference)) => {
                let (drawn, legend) = split::draw_both(gpu, [scene, reference.drawable()?], *split, shot, go_on)?;
                Ok((drawn, Some(legend)))
            }
            (Self::Proof(proof), _) => {
                let mut sides = [document.clone(), document.apart()];
                if let Some(mended) = &proof.mended {
                    sides[1].pipeline = Some(std::sync::Arc::clone(mended));
                }
                for (side, setup) in sides.iter_mut().zip(proof.scenes.iter().flatten()) {
                    *side = setup.settled(gpu, side);
                    // Most faults show where the light is faint.
                    side.settings.view.srgb = true;
                }
                let [left, right] = sides;
                let split = if proof.is_difference { Split::Difference } else { Split::SideBySide };
                let (drawn, legend) = split::draw_both(gpu, [left.drawable()?, right.drawable()?], split, shot, go_on)?;
                Ok((drawn, proof.is_difference.then_some(legend)))
            }
            (Self::Picture, _) | (Self::Comparison(_), None) => Ok((draw(gpu, scene, shot, go_on)?, None)),
        }
    }
}
