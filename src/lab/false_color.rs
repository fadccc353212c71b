//! Pictures of floats, as colours that can be read.

use glam::{Vec3, Vec4, vec3};

use super::Legend;
use crate::base::interface::bytes_of;
use crate::base::interface::{Image, Texels};
use crate::render::document::UNDRAWN;
use crate::render::gpu::Drawn;

pub const FAULT_COLORS: [(&str, Vec3); 4] = [
    ("NaN", vec3(1.0, 0.0, 1.0)),
    ("infinite", vec3(0.0, 1.0, 1.0)),
    ("negative", vec3(0.15, 0.3, 1.0)),
    ("clipped", vec3(1.0, 0.2, 0.1)),
];
/// Where the shader draws, but never reaches the variable.
const UNREACHED: Vec3 = Vec3::splat(0.25);

/// From dark blue at 0 to yellow at 1, growing lighter all the way.
pub fn ramp(t: f32) -> Vec3 {
    const STOPS: [Vec3; 4] =
        [vec3(0.05, 0.03, 0.25), vec3(0.55, 0.1, 0.5), vec3(0.95, 0.45, 0.2), vec3(1.0, 0.97, 0.45)];
    let at = t.clamp(0.0, 1.0) * 3.0;
    let stop = (at as usize).min(2);
    STOPS[stop].lerp(STOPS[stop + 1], at - stop as f32)
}

fn recolored(drawn: Drawn, color: impl FnMut(Vec4) -> Vec3) -> Drawn {
    let bytes = drawn.image.iter().map(color).map(|color| bytes_of(color.extend(1.0)));
    Drawn { image: Image { size: drawn.image.size, texels: Texels::Bytes(bytes.collect()) }, ..drawn }
}

/// An alpha of 1 marks the pixels that have a value.
pub fn variable(drawn: Drawn, components: usize, background: Vec3) -> (Drawn, Option<Legend>) {
    let values = drawn.image.iter().filter(|texel| texel.w == 1.0 && texel.is_finite());
    let values = values.flat_map(|texel| texel.to_array().into_iter().take(components.min(3)));
    let (low, high) = values.fold((0.0_f32, 0.0_f32), |(low, high), value| (low.min(value), high.max(value)));
    // Unit vectors and factors keep one scale, so that their colours hold still while a light moves.
    let (low, high) = match low >= -1.001 && high <= 1.001 && low.abs().max(high) > 0.25 {
        true => (if low < 0.0 { -1.0 } else { 0.0 }, 1.0),
        false => (low, if high > low { high } else { 1.0 }),
    };
    let drawn = recolored(drawn, |texel| {
        let scaled = (texel.truncate() - low) / (high - low);
        match texel.w {
            UNDRAWN => background,
            0.0 => UNREACHED,
            _ if !texel.is_finite() => FAULT_COLORS[usize::from(!texel.is_nan())].1,
            _ if components == 1 => ramp(scaled.x),
            _ => scaled.with_z(if components == 2 { 0.0 } else { scaled.z }),
        }
    });
    (drawn, Some(Legend::Range { low, high, is_scalar: components == 1 }))
}

/// The pixels with no fault are greyed.
pub fn faults(drawn: Drawn) -> (Drawn, Option<Legend>) {
    let mut counts = [0; 4];
    let drawn = recolored(drawn, |texel| {
        let color = texel.truncate();
        let faults = [color.is_nan(), !color.is_finite(), color.min_element() < 0.0, color.max_element() > 1.0];
        faults.iter().position(|&is_so| is_so).map_or(Vec3::splat(0.25 * color.element_sum()), |fault| {
            counts[fault] += 1;
            FAULT_COLORS[fault].1
        })
    });
    (drawn, Some(Legend::Faults(counts)))
}
