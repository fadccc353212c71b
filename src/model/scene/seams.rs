//! Gives triangles vertices of their own along the lines where texture coordinates do not run on smoothly.

use rustc_hash::FxHashMap;

use crate::base::interface::Mesh;

/// Which way round the texture lies on a triangle.
#[derive(Clone, Copy, PartialEq)]
enum Handedness {
    Unknown,
    Right,
    Left,
}

/// Where a texture is mirrored, the tangents on the two sides point apart. A vertex has only one, so each side needs its
/// own vertices.
pub fn split_where_mirrored(mesh: &mut Mesh) {
    let mut of_vertex = vec![Handedness::Unknown; mesh.positions.len()];
    let mut copies = FxHashMap::default();
    let mut indices = std::mem::take(&mut mesh.indices);
    for triangle in indices.as_chunks_mut::<3>().0 {
        let first = mesh.uvs[triangle[0] as usize];
        let area = (mesh.uvs[triangle[1] as usize] - first).perp_dot(mesh.uvs[triangle[2] as usize] - first);
        if area == 0.0 {
            continue;
        }
        let handedness = if area > 0.0 { Handedness::Right } else { Handedness::Left };
        for index in triangle {
            let own = &mut of_vertex[*index as usize];
            if *own == Handedness::Unknown {
                *own = handedness;
            } else if *own != handedness {
                *index = *copies.entry(*index).or_insert_with(|| copy_vertex(mesh, *index));
            }
        }
    }
    mesh.indices = indices;
}

/// At the back of a spherical map, u falls from 1 to 0. A triangle across that line would show the whole texture
/// backwards, so its u goes on past 1 instead.
pub fn split_where_longitude_wraps(mesh: &mut Mesh) {
    let mut copies = FxHashMap::default();
    let mut indices = std::mem::take(&mut mesh.indices);
    for triangle in indices.as_chunks_mut::<3>().0 {
        let u = |corner: usize| mesh.uvs[triangle[corner] as usize].x;
        let greatest = u(0).max(u(1)).max(u(2));
        // Only what lies behind the middle can cross the line.
        if greatest <= 0.75 {
            continue;
        }
        for index in triangle {
            if greatest - mesh.uvs[*index as usize].x > 0.5 {
                *index = *copies.entry(*index).or_insert_with(|| {
                    let copy = copy_vertex(mesh, *index);
                    mesh.uvs[copy as usize].x += 1.0;
                    copy
                });
            }
        }
    }
    mesh.indices = indices;
}

/// Returns the index of the copy. The mesh has no tangents yet.
fn copy_vertex(mesh: &mut Mesh, index: u32) -> u32 {
    let index = index as usize;
    mesh.positions.push(mesh.positions[index]);
    mesh.normals.push(mesh.normals[index]);
    mesh.uvs.push(mesh.uvs[index]);
    mesh.colors.extend(mesh.colors.get(index).copied());
    mesh.positions.len() as u32 - 1
}
