//! An orbiting camera, +Y up and right-handed.

use glam::camera::rh::{proj::opengl, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec4Swizzles};

use super::Bounds;

const FIELD_OF_VIEW: f32 = 45_f32.to_radians();
/// Orbiting stops just short of the poles, where "up" would flip.
const STEEPEST: f32 = 89_f32.to_radians();

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
}

impl Camera {
    pub fn at(eye: Vec3) -> Self {
        Self { eye, target: Vec3::ZERO }
    }

    pub fn forward(&self) -> Vec3 {
        (self.target - self.eye).normalize_or(Vec3::NEG_Z)
    }

    fn distance(&self) -> f32 {
        self.eye.distance(self.target)
    }

    pub fn view(&self) -> Mat4 {
        let up = if self.forward().cross(Vec3::Y).length() < 1e-4 { Vec3::NEG_Z } else { Vec3::Y };
        look_at_mat4(self.eye, self.eye + self.forward(), up)
    }

    /// The clip planes. They widen once the camera is very near or far, so that the scene stays between them.
    pub fn depth_range(&self) -> (f32, f32) {
        let distance = self.distance();
        let near = (distance / 10.0).clamp(1e-3, 0.1).max(distance / 1000.0);
        let far = (distance * 4.0).max(100.0);
        (near, far)
    }

    pub fn projection(&self, aspect: f32) -> Mat4 {
        let (near, far) = self.depth_range();
        opengl::perspective(FIELD_OF_VIEW, aspect, near, far)
    }

    /// `turn` is in radians, to the right and upwards.
    pub fn orbited(self, turn: Vec2) -> Self {
        let back = -self.forward();
        let yaw = back.x.atan2(back.z) + turn.x;
        let pitch = (back.y.clamp(-1.0, 1.0).asin() + turn.y).clamp(-STEEPEST, STEEPEST);
        let back = Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
        Self { eye: self.target + back * self.distance(), ..self }
    }

    /// `shift` is in heights of the picture.
    pub fn panned(self, shift: Vec2) -> Self {
        let height = 2.0 * self.distance() * (FIELD_OF_VIEW / 2.0).tan();
        let shift = self.view().inverse().transform_vector3((shift * height).extend(0.0));
        Self { eye: self.eye + shift, target: self.target + shift }
    }

    pub fn zoomed(self, factor: f32) -> Self {
        Self { eye: self.target - self.forward() * (self.distance() / factor).clamp(0.02, 5000.0), ..self }
    }

    /// Returns a camera that looks from the same side, with all of `bounds` in view.
    pub fn framing(self, bounds: Bounds, aspect: f32) -> Self {
        let half_angle = ((FIELD_OF_VIEW / 2.0).tan() * aspect.min(1.0)).atan();
        Self {
            eye: bounds.centre() - self.forward() * 1.05 * bounds.radius / half_angle.sin(),
            target: bounds.centre(),
        }
    }

    pub fn lens(&self, aspect: f32) -> Lens {
        let to_clip = self.projection(aspect) * self.view();
        Lens { camera: *self, to_clip, from_clip: to_clip.inverse() }
    }
}

/// Converts between the world and the picture, which runs from -1 to 1, upwards and to the right.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub camera: Camera,
    to_clip: Mat4,
    from_clip: Mat4,
}

impl Lens {
    /// Where a point of the world falls in the picture. One that is behind the camera falls nowhere.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.to_clip * point.extend(1.0);
        (clip.w > 0.01).then(|| clip.xy() / clip.w)
    }

    /// The unit direction from the eye through a point of the picture.
    pub fn ray(&self, at: Vec2) -> Vec3 {
        (self.from_clip.project_point3(at.extend(0.9)) - self.camera.eye).normalize_or(self.camera.forward())
    }

    /// Where that ray meets a plane, if it does so in front of the camera.
    pub fn on_plane(&self, at: Vec2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.ray(at);
        let distance = (through - self.camera.eye).dot(normal) / ray.dot(normal);
        (distance > 0.0 && distance < 1e3).then(|| self.camera.eye + ray * distance)
    }

    /// The point of a line that passes nearest to that ray.
    pub fn on_line(&self, at: Vec2, through: Vec3, along: Vec3) -> Option<Vec3> {
        let facing = (self.camera.eye - through).reject_from(along).try_normalize()?;
        Some(through + (self.on_plane(at, through, facing)? - through).project_onto(along))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_leads_back_to_the_point_that_was_projected() {
        let lens = Camera::at(Vec3::new(1.0, 2.0, 5.0)).lens(1.5);
        let point = Vec3::new(0.7, 0.0, -0.4);
        assert!(lens.on_plane(lens.project(point).unwrap(), Vec3::ZERO, Vec3::Y).unwrap().abs_diff_eq(point, 1e-3));
    }

    #[test]
    fn looking_straight_down_is_a_valid_view() {
        assert!(Camera::at(Vec3::Y * 3.0).view().is_finite());
    }
}
