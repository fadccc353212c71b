//! Cuts a face into triangles.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};

/// Adds the face's triangles to `indices`: two fewer than it has corners, wound as it is. It may be concave, or bent.
pub fn triangulate(face: &[u32], positions: &[Vec3], indices: &mut Vec<u32>) {
    if face.len() == 3 {
        indices.extend_from_slice(face);
    } else if let Some(cut) = concave(face, positions) {
        indices.extend(cut.as_flattened().iter().map(|&corner| face[corner]));
    } else {
        indices.extend(of_fan(face).flatten());
    }
}

pub fn of_fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> {
    corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]])
}

/// Every second triangle is turned over, so that all wind alike.
pub fn of_strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(3).enumerate().map(|(at, own)| [own[0], own[1 + at % 2], own[2 - at % 2]])
}

/// Triangles of the face's own corners, counted from 0. `None` if a fan will do, or nothing better can be had.
fn concave(face: &[u32], positions: &[Vec3]) -> Option<Vec<[usize; 3]>> {
    let at = |corner: usize| positions[face[corner % face.len()] as usize] - positions[face[0] as usize];
    let normal: Vec3 = (1..face.len()).map(|corner| at(corner).cross(at(corner + 1))).sum();
    // A fan is right if none of its triangles is turned over.
    let is_turned_over = |corner: usize| at(corner).cross(at(corner + 1)).dot(normal) < 0.0;
    if !(1..face.len()).any(is_turned_over) {
        return None;
    }
    let (across, up) = normal.try_normalize()?.any_orthonormal_pair();
    let flat =
        (0..face.len()).flat_map(|corner| Vec2::new(at(corner).dot(across), at(corner).dot(up)).as_dvec2().to_array());
    let cut = earcutr::earcut(&flat.collect::<Vec<f64>>(), &[], 2).ok().filter(|cut| !cut.is_empty())?;
    let mut triangles: Vec<[usize; 3]> = cut.as_chunks().0.to_vec();
    // A triangle whose corners keep the order that they have in the face winds as the face does.
    for triangle in &mut triangles {
        triangle.sort_unstable();
    }
    if triangles.len() < face.len() - 2 {
        close_gaps(face.len(), &mut triangles);
    }
    Some(triangles)
}

/// Ear clipping drops a corner that lies in line with its neighbours as seen from the front. In a bent face that leaves
/// a hole, whose rim is the edges that have a triangle on one side only.
fn close_gaps(corners: usize, triangles: &mut Vec<[usize; 3]>) {
    let mut rim: BTreeSet<(usize, usize)> = (0..corners).map(|corner| (corner, (corner + 1) % corners)).collect();
    for &[a, b, c] in triangles.iter() {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if !rim.remove(&(from, to)) {
                rim.insert((to, from));
            }
        }
    }
    while let Some((first, mut last)) = rim.pop_first() {
        let mut hole = vec![first];
        while last != first {
            hole.push(last);
            let Some(&edge) = rim.range((last, 0)..(last + 1, 0)).next() else { break };
            rim.remove(&edge);
            last = edge.1;
        }
        triangles.extend(of_fan(&hole));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_of_an_l_cover_it_exactly_from_any_first_corner() {
        let positions =
            [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]].map(|[x, y]| Vec3::new(x as f32, 5.0, -y as f32));
        for first in 0..6 {
            let face: Vec<u32> = (0..6).map(|corner| (first + corner) % 6).collect();
            let mut indices = Vec::new();
            triangulate(&face, &positions, &mut indices);
            let area = |triangle: &[u32]| {
                let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
                (b - a).cross(c - a).y / 2.0
            };
            assert!(indices.chunks(3).all(|triangle| area(triangle) >= 0.0));
            assert_eq!(indices.chunks(3).map(area).sum::<f32>(), 3.0);
        }
    }

    #[test]
    fn a_bent_face_keeps_a_corner_that_is_in_line_from_the_front() {
        // The two raised corners cancel, so that the face as a whole looks along Z.
        let corners = [[0, 0, 0], [2, 0, 1], [4, 0, 0], [4, 4, 0], [3, 4, 2], [2, 4, 0], [2, 2, 0], [0, 2, 0]];
        let positions = corners.map(|corner| glam::IVec3::from(corner).as_vec3());
        for first in 0..8 {
            let face: Vec<u32> = (0..8).map(|corner| (first + corner) % 8).collect();
            let mut indices = Vec::new();
            triangulate(&face, &positions, &mut indices);
            assert_eq!(indices.len(), 3 * 6);
            assert!(face.iter().all(|corner| indices.contains(corner)), "{indices:?}");
        }
    }
}
