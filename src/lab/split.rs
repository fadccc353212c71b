//! Draws two scenes in one picture.

use super::legend::Legend;
use super::survey;
use crate::base::interface::{Format, Precision, Size, Surface};
use crate::render::compose::built_in::{self, BuiltInProgram, numbers};
use crate::render::compose::{Scene, Shot};
use crate::render::draw::{Renderer, Undrawn, draw, texels};
use crate::render::gpu::{Drawn, GoOn, Gpu};

/// In heights of the picture, what the camera is aimed at is taken to be no wider than this.
const WIDTH_OF_SUBJECT: f32 = 1.0;
const LEAST_GAIN: u8 = 4;
const MOST_GAIN: u8 = 16;

static PROGRAM: BuiltInProgram =
    BuiltInProgram::new(|| built_in::covering(include_str!("../../assets/glsl/compare.frag")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    /// The first scene fills this share of the width, from the left.
    Wipe(f32),
    SideBySide,
    Difference,
}

/// How much smaller each half of a picture of that shape shows the scene, so that what was in the middle still fits.
/// The lens widens and the eye stays, so the lighting does not change.
pub fn zoom_of_halves(aspect: f32) -> f32 {
    (aspect / 2.0 / aspect.min(WIDTH_OF_SUBJECT)).min(1.0)
}

pub fn draw_both(
    gpu: &mut Gpu,
    [first, second]: [Scene; 2],
    split: Split,
    shot: Shot,
    go_on: GoOn,
) -> Result<(Drawn, Legend), Undrawn> {
    let width = shot.size.width;
    let each = Size::new(if split == Split::SideBySide { width.div_ceil(2) } else { width }, shot.size.height);
    let zoom = if split == Split::SideBySide { zoom_of_halves(width as f32 / shot.size.height as f32) } else { 1.0 };
    let left = draw(gpu, first, Shot { size: each, zoom, ..shot }, go_on)?;
    let right = draw(gpu, second, Shot { size: each, zoom, ..shot }, go_on)?;
    let mut renderer = Renderer { gpu, pipeline: first.pipeline, go_on };
    let second = texels("second", right.surface);
    let blocks = survey::blocks(&mut renderer, &survey::DIFFERENCE, &left.surface, vec![second.clone()])?;
    let sum: f64 = blocks.iter().map(|block| f64::from(block.x)).sum();
    let most = blocks.iter().map(|block| block.y as u8).max().unwrap_or(0);
    let mut gain = 1;
    let [edge, shift, shown_gain] = match split {
        Split::Wipe(share) => [(share.clamp(0.0, 1.0) * width as f32).round(), 0.0, 0.0],
        Split::SideBySide => [each.width as f32, each.width as f32, 0.0],
        Split::Difference => {
            gain = (u8::MAX / most.max(1)).clamp(LEAST_GAIN, MOST_GAIN);
            [0.0, 0.0, gain.into()]
        }
    };
    let feeds = vec![
        texels("first", left.surface),
        second,
        numbers("edge", &[edge]),
        numbers("shift", &[shift]),
        numbers("gain", &[shown_gain]),
    ];
    let both = Surface::new(Format::flat(shot.size, Precision::Bytes));
    let surface = renderer.draw_pass(built_in::cover("comparison", &PROGRAM, both, feeds))?;
    let legend = Legend::Difference { mean: (sum / (3 * each.area()) as f64) as f32, most, gain };
    Ok((Drawn { surface, cost: left.cost + right.cost, passes: left.passes }, legend))
}
