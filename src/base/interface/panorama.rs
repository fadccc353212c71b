//! Directions in an image of longitude across and latitude up, and in the faces of a cube map.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};

use super::{Image, Sampling};

/// For each face in GL's order: the way to its middle, and the ways in which `s` and `t` grow.
pub const CUBE_FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// The unit vector that a point of a panorama shows. The middle is +X.
pub fn way_in_panorama(uv: Vec2) -> Vec3 {
    let (around, up) = (Vec2::from_angle((uv.x - 0.5) * TAU), Vec2::from_angle((uv.y - 0.5) * PI));
    Vec3::new(around.x * up.x, up.y, around.y * up.x)
}

impl Image {
    /// What this panorama shows along the unit vector `way`, blended from four texels.
    pub fn toward(&self, way: Vec3) -> Vec4 {
        let uv = Vec2::new(way.z.atan2(way.x) / TAU, way.y.clamp(-1.0, 1.0).asin() / PI) + 0.5;
        self.blended(uv, Sampling::PANORAMA.wrap)
    }
}
