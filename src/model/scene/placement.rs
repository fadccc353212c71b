//! Where the user has put the model.

use glam::{EulerRot, Mat4, Quat, Vec3};

/// A scale nearer to zero than this has no usable inverse.
const LEAST_SCALE: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    /// Degrees about X, then Y, then Z.
    pub turn: Vec3,
    pub scale: Vec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { position: Vec3::ZERO, turn: Vec3::ZERO, scale: Vec3::ONE }
    }
}

impl Placement {
    /// The model matrix: it scales, then turns, then moves.
    pub fn matrix(&self) -> Mat4 {
        let turn = self.turn.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::ZYX, turn.z, turn.y, turn.x);
        let scale = self.scale.map(|own| own.abs().max(LEAST_SCALE).copysign(own));
        Mat4::from_scale_rotation_translation(scale, rotation, self.position)
    }

    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            turn: self.turn.lerp(other.turn, t),
            scale: self.scale.lerp(other.scale, t),
        }
    }
}
