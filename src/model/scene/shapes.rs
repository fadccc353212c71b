//! The built-in shapes, as surfaces over a grid.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Mat4, Vec2, Vec3};

use crate::base::interface::{Mesh, Tangents};

/// Adds a grid. `surface` maps the unit square to a position and a normal, with `u` × `v` pointing outwards.
fn add_grid(mesh: &mut Mesh, cells: [u32; 2], repeats: Vec2, surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
    let [columns, rows] = cells;
    let first = mesh.positions.len() as u32;
    for row in 0..=rows {
        for column in 0..=columns {
            let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = surface(uv);
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv * repeats);
            if row < rows && column < columns {
                let corner = first + row * (columns + 1) + column;
                let above = corner + columns + 1;
                mesh.indices.extend([corner, corner + 1, above + 1, corner, above + 1, above]);
            }
        }
    }
}

fn grid(cells: [u32; 2], repeats: Vec2, surface: impl Fn(Vec2) -> (Vec3, Vec3)) -> Mesh {
    let mut mesh = Mesh::default();
    add_grid(&mut mesh, cells, repeats, surface);
    mesh
}

/// The unit vector `u` of a turn around the Y axis, raised by `elevation`. The seam is at the back.
fn around(u: f32, elevation: f32) -> Vec3 {
    let turn = (u - 0.5) * TAU;
    Vec3::new(turn.sin() * elevation.cos(), elevation.sin(), turn.cos() * elevation.cos())
}

/// A sphere of radius 1.
pub fn sphere(rings: u32) -> Mesh {
    grid([2 * rings, rings], Vec2::new(2.0, 1.0), |uv| {
        let normal = around(uv.x, (uv.y - 0.5) * PI);
        (normal, normal)
    })
}

/// A square at y = 0, facing up. It is finely divided so that per-vertex lighting has something to work with.
pub fn plane(half_side: f32, repeats: f32) -> Mesh {
    grid([24, 24], Vec2::splat(repeats), |uv| (Vec3::new(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y) * half_side, Vec3::Y))
}

/// A cube from -1 to 1, with edges rounded to `bevel`.
pub fn cube(bevel: f32) -> Mesh {
    const CELLS: u32 = 12;
    const EDGE_CELLS: f32 = 2.0;
    // The outermost cells are squeezed into the bevel.
    let spread = |t: f32| {
        let cell = (t - 0.5) * CELLS as f32;
        let flat = CELLS as f32 / 2.0 - EDGE_CELLS;
        let inner = cell.clamp(-flat, flat);
        if bevel > 0.0 { inner / flat * (1.0 - bevel) + (cell - inner) / EDGE_CELLS * bevel } else { 2.0 * t - 1.0 }
    };
    let mut mesh = Mesh::default();
    for (out, up) in [
        (Vec3::X, Vec3::Y),
        (-Vec3::X, Vec3::Y),
        (Vec3::Z, Vec3::Y),
        (-Vec3::Z, Vec3::Y),
        (Vec3::Y, -Vec3::Z),
        (-Vec3::Y, Vec3::Z),
    ] {
        let first = mesh.uvs.len();
        add_grid(&mut mesh, [CELLS; 2], Vec2::ONE, |uv| {
            let sharp = out + up.cross(out) * spread(uv.x) + up * spread(uv.y);
            let core = sharp.clamp(Vec3::splat(bevel - 1.0), Vec3::splat(1.0 - bevel));
            let normal = if bevel > 0.0 { (sharp - core).normalize() } else { out };
            (core + normal * bevel, normal)
        });
        for uv in &mut mesh.uvs[first..] {
            *uv = uv.map(spread) * 0.5 + 0.5;
        }
    }
    mesh
}

/// A torus around the Y axis, with an outer radius of 1.
pub fn torus(tube: f32) -> Mesh {
    grid([72, 32], Vec2::new(3.0, 1.0), |uv| {
        let normal = around(uv.x, (uv.y - 0.5) * TAU);
        (around(uv.x, 0.0) * (1.0 - tube) + normal * tube, normal)
    })
}

/// Moves the vertices themselves, so that a shader with no model matrix still sees the scene as it is meant.
pub fn placed(mut mesh: Mesh, transform: Mat4) -> Mesh {
    let linear = Mat3::from_mat4(transform);
    let for_normals = linear.inverse().transpose();
    let handedness = linear.determinant().signum();
    for position in &mut mesh.positions {
        *position = transform.transform_point3(*position);
    }
    for normal in &mut mesh.normals {
        *normal = (for_normals * *normal).normalize_or(Vec3::Y);
    }
    if let Some(Tangents { tangents, .. }) = mesh.tangents.take() {
        let moved =
            tangents.iter().map(|own| (linear * own.truncate()).normalize_or(Vec3::X).extend(own.w * handedness));
        mesh.tangents.get_or_init(|| Tangents::new(moved.collect(), &mesh.normals));
    }
    if handedness < 0.0 {
        for triangle in mesh.indices.chunks_mut(3) {
            triangle.reverse();
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_winds_the_way_that_its_normals_face() {
        for mesh in [sphere(8), plane(2.0, 1.0), cube(0.0), cube(0.1), torus(0.3)] {
            for triangle in mesh.triangles() {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                assert!((b - a).cross(c - a).dot(mesh.normals[triangle[0] as usize]) > -1e-6);
            }
        }
    }
}
