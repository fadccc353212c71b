//! Finds the face of a flat model, so that it is not first seen from its edge or its back.

use glam::Vec3;

use super::{Camera, Model};

/// A model is flat if it is no thicker than this share of its radius.
const THICKEST: f32 = 0.25;
/// About this many triangles are enough to tell which way a model faces.
const SAMPLES: usize = 4096;
/// A camera that is within 45° of the face's normal sees it well.
const LEAST_COSINE: f32 = std::f32::consts::FRAC_1_SQRT_2;

impl Model {
    /// A camera that shows the face of a flat model, if `usual` does not. It is as far off, and also a little to one side.
    pub fn camera_on_face(&self, usual: Camera) -> Option<Camera> {
        let toward_eye = -usual.forward();
        let normal = self.face(toward_eye).filter(|normal| normal.dot(toward_eye) < LEAST_COSINE)?;
        let side = if normal.y.abs() > LEAST_COSINE { Vec3::Z } else { Vec3::Y };
        let way = (normal + 0.4 * side.reject_from(normal)).normalize();
        Some(Camera { eye: usual.target + way * usual.eye.distance(usual.target), ..usual })
    }

    /// The normal of a flat model. If the model has two faces, this is the normal that is nearer to `toward_eye`.
    fn face(&self, toward_eye: Vec3) -> Option<Vec3> {
        // `axis` adds up both faces, where in `front` they cancel.
        let mut axis = Vec3::ZERO;
        let mut front = Vec3::ZERO;
        // An odd stride does not fall in step with triangles that come in pairs.
        let stride = (self.triangles() / SAMPLES) | 1;
        let mut normals = Vec::new();
        for mesh in self.parts.iter().map(|part| &part.mesh) {
            for triangle in mesh.triangles().iter().step_by(stride) {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                let normal = (b - a).cross(c - a);
                normals.push(normal * normal.dot(mesh.normals[triangle[0] as usize]).signum());
            }
        }
        // The largest come first, so that the narrow rim of a slab does not decide which way the axis points.
        normals.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        for normal in normals {
            axis += normal * normal.dot(axis).signum();
            front += normal;
        }
        let has_one_face = front.length() > 0.5 * axis.length();
        let normal = if has_one_face { front } else { axis * axis.dot(toward_eye).signum() }.try_normalize()?;
        self.is_thin_along(normal).then_some(normal)
    }

    fn is_thin_along(&self, normal: Vec3) -> bool {
        let mut low = f32::INFINITY;
        let mut high = f32::NEG_INFINITY;
        for position in self.parts.iter().flat_map(|part| &part.mesh.positions) {
            low = low.min(position.dot(normal));
            high = high.max(position.dot(normal));
            if high - low > THICKEST * self.bounds.radius {
                return false;
            }
        }
        true
    }
}
