//! The noise from which the built-in textures and the sky are made.

use glam::{IVec2, Vec2};

/// A number from 0 to 1 that looks random, but is always the same for one cell.
pub(super) fn hash(cell: IVec2) -> f32 {
    let mixed = (cell.x as u32).wrapping_mul(0x9E37_79B1) ^ (cell.y as u32).wrapping_add(7).wrapping_mul(0x85EB_CA6B);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise that repeats across the unit square, with that many cells along each side.
pub(super) fn noise(uv: Vec2, cells: IVec2) -> f32 {
    let at = uv * cells.as_vec2();
    let low = at.as_ivec2();
    let high = IVec2::select((low + 1).cmpeq(cells), IVec2::ZERO, low + 1);
    let t = at - low.as_vec2();
    let t = t * t * (3.0 - 2.0 * t);
    let row = |y: i32| hash(IVec2::new(low.x, y)) * (1.0 - t.x) + hash(IVec2::new(high.x, y)) * t.x;
    row(low.y) * (1.0 - t.y) + row(high.y) * t.y
}
