//! The probe, plots, checks and comparison. All that they report is measured by running the user's own shader. Knows
//! nothing of threads, clocks or the UI.

pub mod checks;
pub mod compare;
pub mod export;
mod false_color;
pub mod plots;
pub mod probe;
mod stage;

use compare::Split;
pub use false_color::{FAULT_COLORS, ramp};
pub use stage::Setup;

use crate::render::document::{Document, Shot, Unpainted};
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

/// What is needed to read a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legend {
    /// The ends of the ramp for a scalar, and of each channel for a vector.
    Range { low: f32, high: f32, is_scalar: bool },
    /// The number of pixels in each of `FAULT_COLORS`.
    Faults([usize; 4]),
    /// In levels of 255.
    Difference { mean: f32, most: u8, gain: u8 },
}

impl std::fmt::Display for Legend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Range { low, high, is_scalar: true } => write!(f, "From {low} (dark blue) to {high} (yellow)"),
            Self::Range { low, high, .. } => {
                write!(f, "x, y and z are red, green and blue, each from {low:.3} to {high:.3}")
            }
            Self::Faults(counts) => {
                let counts = FAULT_COLORS.iter().zip(counts).map(|((name, _), count)| format!("{count} {name}"));
                write!(f, "Pixels: {}", counts.collect::<Vec<_>>().join(", "))
            }
            Self::Difference { mean, most, gain } => {
                write!(f, "Difference: mean {mean:.2}, maximum {most} of 255")?;
                if *gain > 1 { write!(f, ", shown {gain} times as bright") } else { Ok(()) }
            }
        }
    }
}

impl Showing {
    /// `reference` is the other side of a comparison.
    pub fn paint(
        &self,
        gpu: &mut Gpu,
        (document, reference): (&Document, Option<&Document>),
        shot: Shot,
        go_on: GoOn,
    ) -> Result<(Drawn, Option<Legend>), Unpainted> {
        match (self, reference) {
            (Self::Variable(name), _) => {
                let (drawn, components) = probe::variable(gpu, document, name, shot, go_on)?;
                Ok(false_color::variable(drawn, components, document.settings.view.background))
            }
            (Self::Faults, _) => Ok(false_color::faults(document.paint(gpu, shot.in_floats(), go_on)?)),
            (Self::Comparison(split), Some(reference)) => {
                compare::paint(gpu, [document, reference], *split, shot, go_on)
            }
            (Self::Proof(proof), _) => {
                let [left, right] = proof.scenes.each_ref().map(|setup| setup.settled(gpu, document));
                Ok((compare::paint(gpu, [&left, &right], Split::SideBySide, shot, go_on)?.0, None))
            }
            _ => Ok((document.paint(gpu, shot, go_on)?, None)),
        }
    }
}
