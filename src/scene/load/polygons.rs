//! Cuts a face into triangles.

use glam::{Vec2, Vec3};

/// Adds the face's triangles to `indices`: two fewer than it has corners, wound as it is. It may be concave.
pub fn triangulate(face: &[u32], positions: &[Vec3], indices: &mut Vec<u32>) {
    if face.len() > 3
        && let Some(cut) = concave(face, positions)
    {
        return indices.extend(cut);
    }
    indices.extend(face.windows(2).skip(1).flat_map(|edge| [face[0], edge[0], edge[1]]));
}

/// `None` if a fan will do, or nothing better can be had.
fn concave(face: &[u32], positions: &[Vec3]) -> Option<Vec<u32>> {
    let at = |corner: usize| positions[face[corner % face.len()] as usize] - positions[face[0] as usize];
    let normal: Vec3 = (1..face.len()).map(|corner| at(corner).cross(at(corner + 1))).sum();
    let turns_back =
        |corner: usize| (at(corner + 1) - at(corner)).cross(at(corner + 2) - at(corner + 1)).dot(normal) < 0.0;
    (0..face.len()).find(|&corner| turns_back(corner))?;
    let (across, up) = normal.try_normalize()?.any_orthonormal_pair();
    let flat =
        (0..face.len()).flat_map(|corner| Vec2::new(at(corner).dot(across), at(corner).dot(up)).as_dvec2().to_array());
    let cut = earcutr::earcut(&flat.collect::<Vec<f64>>(), &[], 2).ok().filter(|cut| !cut.is_empty())?;
    let wound = |&[a, b, c]: &[usize; 3]| {
        if (at(b) - at(a)).cross(at(c) - at(a)).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    Some(cut.as_chunks().0.iter().flat_map(wound).map(|corner| face[corner]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_of_an_l_cover_it_exactly_from_any_first_corner() {
        let positions =
            [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]].map(|[x, y]| Vec3::new(x as f32, 5.0, -y as f32));
        for first in 0..6 {
            let (face, mut indices): (Vec<u32>, _) = ((0..6).map(|corner| (first + corner) % 6).collect(), Vec::new());
            triangulate(&face, &positions, &mut indices);
            let area = |triangle: &[u32]| {
                let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
                (b - a).cross(c - a).y / 2.0
            };
            assert!(indices.chunks(3).all(|triangle| area(triangle) >= 0.0));
            assert_eq!(indices.chunks(3).map(area).sum::<f32>(), 3.0);
        }
    }
}
