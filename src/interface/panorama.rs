//! Directions in an image of longitude across and latitude up, and in the faces of a cube map.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};

use super::Image;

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
        let at = uv * self.size.as_vec2() - 0.5;
        let (low, share) = (at.floor().as_ivec2(), at - at.floor());
        let (width, height) = (self.size.width as i32, self.size.height as i32);
        let texel = |x: i32, y: i32| self.texel(x.rem_euclid(width) as u32, y.clamp(0, height - 1) as u32);
        let row = |y| texel(low.x, y).lerp(texel(low.x + 1, y), share.x);
        row(low.y).lerp(row(low.y + 1), share.y)
    }
}
