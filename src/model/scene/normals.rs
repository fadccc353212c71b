//! Normals for a mesh that has none: smooth across gentle edges, and sharp at the rest.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::base::interface::Mesh;

/// At a point where more creases than this meet, a face is only matched with the latest.
const MOST_FANS: usize = 12;

/// The faces at one point that are shaded as one surface.
struct Fan {
    /// Their normals, weighted by area.
    sum: Vec3,
    earlier: Option<u32>,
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
    let (points, least_cosine) = (welded(mesh.positions.iter().copied()), crease.to_radians().cos());
    let (mut fans, mut latest): (Vec<Fan>, Vec<Option<u32>>) = (Vec::new(), vec![None; points.len()]);
    // For each vertex: its fan, and the next copy of it.
    let mut vertices: Vec<(Option<u32>, Option<u32>)> = vec![(None, None); points.len()];
    // The squares of areas would not fit in 32 bits for a model in very small or very large units.
    let first = mesh.positions.first().copied().unwrap_or_default();
    let scale =
        mesh.positions.iter().map(|position| (*position - first).abs().max_element()).fold(0.0, f32::max).recip();
    for triangle in mesh.indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        let normal = ((b - a) * scale).cross((c - a) * scale);
        let Some(way) = normal.try_normalize() else { continue };
        for index in triangle {
            let (own, point) = (*index as usize, points[*index as usize] as usize);
            let fits = |fan: &u32| way.dot(fans[*fan as usize].sum) >= least_cosine * fans[*fan as usize].sum.length();
            let around = std::iter::successors(latest[point], |&fan| fans[fan as usize].earlier);
            let fan = around.take(MOST_FANS).find(fits).unwrap_or_else(|| {
                fans.push(Fan { sum: Vec3::ZERO, earlier: latest[point].replace(fans.len() as u32) });
                fans.len() as u32 - 1
            });
            fans[fan as usize].sum += normal;
            vertices[own].0.get_or_insert(fan);
            let copies = std::iter::successors(Some(*index), |&copy| vertices[copy as usize].1);
            *index =
                copies.take(MOST_FANS + 1).find(|&copy| vertices[copy as usize].0 == Some(fan)).unwrap_or_else(|| {
                    let copy = vertices.len() as u32;
                    let next = vertices[own].1.replace(copy);
                    vertices.push((Some(fan), next));
                    mesh.positions.push(mesh.positions[own]);
                    mesh.uvs.extend(mesh.uvs.get(own).copied());
                    mesh.colors.extend(mesh.colors.get(own).copied());
                    copy
                });
        }
    }
    mesh.normals = vertices.iter().map(|(fan, _)| fan.map_or(Vec3::Y, |fan| fans[fan as usize].sum)).collect();
}

/// Gives each normal a length of 1. One that is zero, or not a number, is made from the triangles around it.
pub fn normalize(mesh: &mut Mesh) {
    let mut missing: FxHashMap<u32, Vec3> = FxHashMap::default();
    for (index, normal) in mesh.normals.iter_mut().enumerate() {
        match normal.try_normalize() {
            Some(unit) => *normal = unit,
            None => _ = missing.insert(index as u32, Vec3::ZERO),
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
