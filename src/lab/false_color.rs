//! Pictures of floats, as colours that can be read.

use glam::{UVec4, Vec3, vec3};

use super::legend::Legend;
use super::survey;
use crate::base::interface::{Feeds, Format, Precision, Surface};
use crate::render::compose::UNDRAWN;
use crate::render::compose::built_in::{self, BuiltInProgram, numbers};
use crate::render::draw::{Renderer, Undrawn, texels};

use super::legend::FAULT_COLORS;

const RAMP: [Vec3; 4] = [vec3(0.05, 0.03, 0.25), vec3(0.55, 0.1, 0.5), vec3(0.95, 0.45, 0.2), vec3(1.0, 0.97, 0.45)];

static PROGRAM: BuiltInProgram =
    BuiltInProgram::new(|| survey::with_classes(include_str!("../../assets/glsl/false_color.frag")));

/// It runs from dark blue at 0 to yellow at 1, growing lighter all the way.
pub fn ramp(share: f32) -> Vec3 {
    let along = share.clamp(0.0, 1.0) * 3.0;
    let stop = (along as usize).min(2);
    RAMP[stop].lerp(RAMP[stop + 1], along - stop as f32)
}

fn recolored(renderer: &mut Renderer, floats: &Surface, mut feeds: Feeds) -> Result<Surface, Undrawn> {
    feeds.extend([texels("picture", floats.clone()), numbers("undrawn", &[UNDRAWN])]);
    for (index, (stop, (_, fault))) in RAMP.iter().zip(FAULT_COLORS).enumerate() {
        feeds.push(numbers(&format!("ramp[{index}]"), stop.as_ref()));
        feeds.push(numbers(&format!("faultColors[{index}]"), fault.as_ref()));
    }
    let surface = Surface::new(Format::flat(floats.format.size, Precision::Bytes));
    renderer.draw_pass(built_in::cover("false colour", &PROGRAM, surface, feeds))
}

/// In `floats`, an alpha of 1 marks the pixels that have a value.
pub fn variable(
    renderer: &mut Renderer,
    floats: &Surface,
    components: usize,
    background: Vec3,
) -> Result<(Surface, Legend), Undrawn> {
    let counted = numbers("components", &[components.min(3) as f32]);
    let blocks = survey::blocks(renderer, &survey::RANGE, floats, vec![counted.clone()])?;
    let mut low = blocks.iter().map(|block| block.x).fold(0.0, f32::min);
    let mut high = blocks.iter().map(|block| block.y).fold(0.0, f32::max);
    // Unit vectors and factors keep one scale, so that their colours hold still while a light moves.
    let is_of_unit_size = low >= -1.001 && high <= 1.001 && low.abs().max(high) > 0.25;
    if is_of_unit_size && low < 0.0 {
        low = -1.0;
    }
    if is_of_unit_size || high <= low {
        high = 1.0;
    }
    let feeds = vec![counted, numbers("range", &[low, high]), numbers("background", background.as_ref())];
    Ok((recolored(renderer, floats, feeds)?, Legend::Range { low, high, is_scalar: components == 1 }))
}

/// The pixels with no fault are greyed.
pub fn faults(renderer: &mut Renderer, floats: &Surface) -> Result<(Surface, Legend), Undrawn> {
    let blocks = survey::blocks(renderer, &survey::FAULTS, floats, Vec::new())?;
    let counts: UVec4 = blocks.iter().map(|block| block.as_uvec4()).sum();
    let surface = recolored(renderer, floats, vec![numbers("components", &[0.0])])?;
    Ok((surface, Legend::Faults(counts.to_array().map(|count| count as usize))))
}
