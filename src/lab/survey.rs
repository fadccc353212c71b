//! Sums up a picture on the GPU, block by block, so that a legend costs no copy of the picture.

use std::sync::Arc;

use crate::base::interface::{Feeds, Format, Image, Precision, ProgramText, Size, Surface};
use crate::render::compose::built_in::{self, BuiltInProgram, numbers};
use crate::render::draw::{Renderer, Undrawn, texels};

const BLOCK_SIDE: u32 = 32;

/// Each block gives the sum of the differences to the picture `second`, and the largest, in levels of 255.
pub static DIFFERENCE: BuiltInProgram = BuiltInProgram::new(|| program("DIFFERENCE"));
/// Each block gives the least and the greatest of a variable's `components`.
pub static RANGE: BuiltInProgram = BuiltInProgram::new(|| program("RANGE"));
/// Each block gives its numbers of NaN, infinite, negative and clipped pixels.
pub static FAULTS: BuiltInProgram = BuiltInProgram::new(|| program("FAULTS"));

fn program(measure: &str) -> Arc<ProgramText> {
    with_classes(&include_str!("../../assets/glsl/survey.frag").replace("$MEASURE", measure))
}

/// A program that covers its surface, with the functions that tell sound values from faulty ones.
pub fn with_classes(fragment: &str) -> Arc<ProgramText> {
    built_in::covering(&fragment.replace("$CLASSES", include_str!("../../assets/glsl/classes.glsl")))
}

/// One texel for each block of `picture`.
pub fn blocks(
    renderer: &mut Renderer,
    program: &BuiltInProgram,
    picture: &Surface,
    mut feeds: Feeds,
) -> Result<Image, Undrawn> {
    let Size { width, height } = picture.format.size;
    let size = Size::new(width.div_ceil(BLOCK_SIDE), height.div_ceil(BLOCK_SIDE));
    feeds.extend([texels("first", picture.clone()), numbers("side", &[BLOCK_SIDE as f32])]);
    let summary = Surface::new(Format::flat(size, Precision::Floats));
    renderer.draw_pass(built_in::cover("survey", program, summary.clone(), feeds))?;
    renderer.read(&summary)
}
