//! Normals for a mesh that has none: smooth across gentle edges, and sharp at the rest.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::base::interface::Mesh;

/// At a point where more creases than this meet, a face is only matched with the latest.
const MOST_FANS: usize = 12;

/// The faces at one point that are shaded as one surface.
struct Fan {
    /// The sum of their normals, each weighted by its face's area.
    sum: Vec3,
    /// The fan that was started before this one at the same point.
    earlier: Option<u32>,
}

/// The fans at every point of a mesh.
struct Fans {
    all: Vec<Fan>,
    /// For each point, the fan that was started there last.
    latest: Vec<Option<u32>>,
    least_cosine: f32,
}

impl Fans {
    /// Adds a face to the fan at `point` that it fits, or else to a new one. `way` is its `normal` at unit length.
    fn join(&mut self, point: usize, normal: Vec3, way: Vec3) -> u32 {
        let fits = |&fan: &u32| {
            let sum = self.all[fan as usize].sum;
            way.dot(sum) >= self.least_cosine * sum.length()
        };
        let around = std::iter::successors(self.latest[point], |&fan| self.all[fan as usize].earlier);
        let fitting = around.take(MOST_FANS).find(fits);
        let fan = fitting.unwrap_or_else(|| self.start(point));
        self.all[fan as usize].sum += normal;
        fan
    }

    fn start(&mut self, point: usize) -> u32 {
        let fan = self.all.len() as u32;
        self.all.push(Fan { sum: Vec3::ZERO, earlier: self.latest[point] });
        self.latest[point] = Some(fan);
        fan
    }
}

/// A vertex has one normal, so it is copied for each further fan that uses it.
#[derive(Clone, Copy, Default)]
struct Vertex {
    fan: Option<u32>,
    next_copy: Option<u32>,
}

/// For each position, a number that equal positions share. They count up in order of first appearance.
pub fn welded(positions: impl Iterator<Item = Vec3>) -> Vec<u32> {
    let mut known: FxHashMap<[u32; 3], u32> = FxHashMap::default();
    let number = |position: Vec3| {
        let next = known.len() as u32;
        *known.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(next)
    };
    positions.map(number).collect()
}

/// Faces that meet at more than `crease` degrees get vertices of their own. A seam in the UVs is no edge.
pub fn generate(mesh: &mut Mesh, crease: f32) {
    let points = welded(mesh.positions.iter().copied());
    let mut fans = Fans { all: Vec::new(), latest: vec![None; points.len()], least_cosine: crease.to_radians().cos() };
    let mut vertices = vec![Vertex::default(); points.len()];
    // The squares of areas would not fit in 32 bits for a model in very small or very large units.
    let first = mesh.positions.first().copied().unwrap_or_default();
    let scale =
        mesh.positions.iter().map(|position| (*position - first).abs().max_element()).fold(0.0, f32::max).recip();
    for triangle in mesh.indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        let normal = ((b - a) * scale).cross((c - a) * scale);
        let Some(way) = normal.try_normalize() else { continue };
        for index in triangle {
            let own = *index as usize;
            let fan = Some(fans.join(points[own] as usize, normal, way));
            if vertices[own].fan.is_none() {
                vertices[own].fan = fan;
            }
            let copies = std::iter::successors(Some(*index), |&copy| vertices[copy as usize].next_copy);
            if let Some(copy) = copies.take(MOST_FANS + 1).find(|&copy| vertices[copy as usize].fan == fan) {
                *index = copy;
                continue;
            }
            *index = vertices.len() as u32;
            vertices.push(Vertex { fan, next_copy: vertices[own].next_copy });
            vertices[own].next_copy = Some(*index);
            mesh.positions.push(mesh.positions[own]);
            mesh.uvs.extend(mesh.uvs.get(own).copied());
            mesh.colors.extend(mesh.colors.get(own).copied());
        }
    }
    mesh.normals = vertices.iter().map(|vertex| vertex.fan.map_or(Vec3::Y, |fan| fans.all[fan as usize].sum)).collect();
}

/// Gives each normal a length of 1. One that is zero, or not a number, is made from the triangles around it.
pub fn normalize(mesh: &mut Mesh) {
    let mut missing: FxHashMap<u32, Vec3> = FxHashMap::default();
    for (index, normal) in mesh.normals.iter_mut().enumerate() {
        if let Some(unit) = normal.try_normalize() {
            *normal = unit;
        } else {
            missing.insert(index as u32, Vec3::ZERO);
        }
    }
    if missing.is_empty() {
        return;
    }
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        for index in triangle {
            if let Some(sum) = missing.get_mut(index) {
                *sum += (b - a).cross(c - a);
            }
        }
    }
    for (index, sum) in missing {
        mesh.normals[index as usize] = sum.normalize_or(Vec3::Y);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::scene::shapes::{cube, sphere};

    #[test]
    fn a_cube_gets_edges_and_a_sphere_gets_no_seam() {
        for (shape, least_cosine) in [(cube(0.0), 0.9999), (sphere(16), 0.99)] {
            let mut mesh =
                Mesh { positions: shape.positions.clone(), indices: shape.indices.clone(), ..Mesh::default() };
            generate(&mut mesh, 60.0);
            for (made, known) in mesh.triangles().iter().zip(shape.triangles()) {
                let [a, b, c] = known.map(|index| shape.positions[index as usize]);
                let cosine = mesh.normals[made[0] as usize].normalize().dot(shape.normals[known[0] as usize]);
                assert!(cosine > least_cosine || (b - a).cross(c - a).length() < 1e-6, "{cosine} at {a}");
            }
        }
    }
}
