//! A model as parts with materials, and the built-in ones.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Quat, Vec3};
use strum::VariantArray;

use super::shapes::{cube, placed, plane, sphere, torus};
use super::textures::Substance;
use super::{Bounds, Camera, FLOOR_TINT, Material};
use crate::base::interface::Mesh;
use crate::base::paths::file_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum BuiltIn {
    Scene,
    Sphere,
    Plane,
    Cube,
    Torus,
    /// A sphere of few triangles, which shows where lighting is worked out.
    Lowpoly,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelSource {
    BuiltIn(BuiltIn),
    File(PathBuf),
}

impl ModelSource {
    /// A built-in model's name, or else a path from `folder`.
    pub fn named(name: &str, folder: &Path) -> Self {
        name.parse().map_or_else(|_| Self::File(folder.join(name)), Self::BuiltIn)
    }

    pub fn label(&self) -> String {
        match self {
            Self::BuiltIn(built_in) => built_in.to_string(),
            Self::File(path) => file_name(path),
        }
    }

    /// Where the camera starts.
    pub fn camera(&self) -> Camera {
        match self {
            Self::BuiltIn(BuiltIn::Scene) => Camera { eye: Vec3::new(0.6, 2.7, 5.4), target: Vec3::new(0.0, 0.3, 0.0) },
            Self::BuiltIn(BuiltIn::Plane) => Camera::at(Vec3::new(0.0, 3.6, 4.4)),
            _ => Camera::at(Vec3::new(0.0, 1.3, 3.4)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    pub material: Arc<Material>,
    pub bounds: Bounds,
}

impl Part {
    pub fn new(mesh: Arc<Mesh>, material: Material) -> Self {
        Self { bounds: Bounds::of(mesh.positions.iter().copied()), mesh, material: Arc::new(material) }
    }
}

#[derive(Debug)]
pub struct Model {
    /// No other model has the same id.
    pub id: u64,
    pub parts: Vec<Part>,
    pub bounds: Bounds,
}

impl Model {
    pub fn new(parts: Vec<(Mesh, impl Into<Material>)>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let bounds = Bounds::of(parts.iter().flat_map(|part| &part.0.positions).copied());
        let parts = parts.into_iter().map(|(mesh, material)| Part::new(Arc::new(mesh), material.into()));
        Self { id: COUNT.fetch_add(1, Ordering::Relaxed), parts: parts.collect(), bounds }
    }

    pub fn plain(mesh: Mesh) -> Arc<Self> {
        Arc::new(Self::new(vec![(mesh, Substance::Plain)]))
    }

    /// A floor for it to stand on once it has been placed. It is given in the model's own space, so it is drawn with the
    /// same uniforms.
    pub fn floor(&self, placement: Mat4) -> Part {
        let height = Mat4::from_translation(Vec3::Y * (self.bounds.placed(placement).low.y - 1e-3));
        Part::new(Arc::new(ground(placed(plane(4.0, 2.0), placement.inverse() * height))), Material::floor())
    }

    pub fn built_in(which: BuiltIn) -> Arc<Self> {
        static MADE: [OnceLock<Arc<Model>>; BuiltIn::VARIANTS.len()] =
            [const { OnceLock::new() }; BuiltIn::VARIANTS.len()];
        let place = |mesh, scale: f32, turn: Quat, at: [f32; 3]| {
            placed(mesh, Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, at.into()))
        };
        let parts = || match which {
            BuiltIn::Sphere => vec![(sphere(64), Substance::Marble)],
            BuiltIn::Plane => vec![(plane(2.0, 1.0), Substance::Tile)],
            BuiltIn::Cube => vec![(place(cube(0.0), 0.7, Quat::IDENTITY, [0.0; 3]), Substance::Wood)],
            BuiltIn::Lowpoly => vec![(sphere(8), Substance::Marble)],
            BuiltIn::Torus => vec![(torus(0.32), Substance::Marble)],
            // The nearest parts come first, so that the depth test saves shading the floor behind them.
            BuiltIn::Scene => vec![
                (place(sphere(20), 0.26, Quat::IDENTITY, [0.95, 0.26, 1.45]), Substance::Glaze),
                (place(sphere(36), 0.78, Quat::from_rotation_z(0.5), [0.0, 0.78, 0.0]), Substance::Marble),
                (
                    place(
                        torus(0.3),
                        0.72,
                        Quat::from_rotation_y(-0.55) * Quat::from_rotation_x(1.57),
                        [1.85, 0.72, -0.25],
                    ),
                    Substance::Metal,
                ),
                (place(cube(0.08), 0.52, Quat::from_rotation_y(0.62), [-1.75, 0.52, 0.25]), Substance::Wood),
            ],
        };
        let make = || {
            let mut parts: Vec<(Mesh, Material)> = parts().into_iter().map(|(mesh, own)| (mesh, own.into())).collect();
            if which == BuiltIn::Scene {
                parts.push((ground(plane(6.0, 3.0)), Material::floor()));
            }
            Arc::new(Self::new(parts))
        };
        Arc::clone(MADE[which as usize].get_or_init(make))
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangles().len()).sum()
    }

    /// Whether `point` is enclosed: the first surface that it sees in each direction faces away from it.
    pub fn encloses(&self, point: Vec3) -> bool {
        let rays = [Vec3::new(0.9, 0.3, 0.2), Vec3::new(-0.7, 0.1, 0.6), Vec3::new(0.1, -0.2, -0.9)];
        rays.into_iter().all(|ray| self.first_hit_is_a_back(point, ray))
    }

    fn first_hit_is_a_back(&self, from: Vec3, ray: Vec3) -> bool {
        let mut nearest = None;
        let mut is_back = false;
        for mesh in self.parts.iter().map(|part| &part.mesh) {
            for triangle in mesh.triangles() {
                let corners = triangle.map(|index| mesh.positions[index as usize] - from);
                let Some(distance) = distance_to_triangle(ray, corners) else { continue };
                if nearest.is_none_or(|nearest| distance < nearest) {
                    nearest = Some(distance);
                    is_back = mesh.normals[triangle[0] as usize].dot(ray) > 0.0;
                }
            }
        }
        is_back
    }
}

/// Gives a floor its tint at each vertex, for a shader that takes its colour from there.
fn ground(mesh: Mesh) -> Mesh {
    Mesh { colors: vec![FLOOR_TINT.extend(1.0); mesh.positions.len()], ..mesh }
}

/// Where a ray from the origin meets a triangle, in lengths of the ray.
fn distance_to_triangle(ray: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let distance = a.dot(normal) / ray.dot(normal);
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(ray));
    let is_inside = sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);
    (distance > 0.0 && is_inside).then_some(distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torus_encloses_its_tube_but_not_its_hole() {
        let torus = Model::built_in(BuiltIn::Torus);
        assert!(torus.encloses(Vec3::X * 0.68) && !torus.encloses(Vec3::ZERO));
    }
}
