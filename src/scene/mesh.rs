//! Fills in what a mesh lacks: normals, texture coordinates and tangents.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};

use crate::interface::{Mesh, Tangents};

/// One triangle that covers the picture, in clip space, with texture coordinates from 0 to 1 across it.
pub fn screen_quad() -> Arc<Mesh> {
    static QUAD: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
        let uvs = vec![Vec2::ZERO, Vec2::new(2.0, 0.0), Vec2::new(0.0, 2.0)];
        let positions = uvs.iter().map(|uv| (uv * 2.0 - 1.0).extend(0.0)).collect();
        Arc::new(Mesh { positions, normals: vec![Vec3::Z; 3], uvs, indices: vec![0, 1, 2], ..Mesh::default() })
    });
    Arc::clone(&QUAD)
}

/// Smooth normals, weighted by area, and a spherical map, where the mesh has none of its own.
pub fn complete(mesh: &mut Mesh) {
    if mesh.normals.len() != mesh.positions.len() {
        mesh.normals = vec![Vec3::ZERO; mesh.positions.len()];
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            let normal = (b - a).cross(c - a);
            triangle.iter().for_each(|&index| mesh.normals[index as usize] += normal);
        }
    }
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    if mesh.uvs.len() != mesh.positions.len() {
        let on_globe = |way: Vec3| Vec2::new(way.x.atan2(way.z) / TAU + 0.5, way.y.clamp(-1.0, 1.0).asin() / PI + 0.5);
        mesh.uvs = mesh.positions.iter().map(|position| on_globe(position.normalize_or(Vec3::Y))).collect();
    }
}

/// MikkTSpace tangents. They are slow to make, so they wait until a shader reads them.
pub fn ensure_tangents(mesh: &Mesh) {
    mesh.tangents.get_or_init(|| {
        let tangents = mesh.normals.iter().map(|normal| normal.any_orthonormal_vector().extend(1.0)).collect();
        let mut corners = Corners { mesh, tangents };
        // On failure the arbitrary tangents above remain, and they are still at right angles to the normals.
        let _ = bevy_mikktspace::generate_tangents(&mut corners);
        let bitangents = mesh
            .normals
            .iter()
            .zip(&corners.tangents)
            .map(|(normal, tangent)| normal.cross(tangent.truncate()) * tangent.w);
        Tangents { bitangents: bitangents.collect(), tangents: corners.tangents }
    });
}

struct Corners<'m> {
    mesh: &'m Mesh,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.mesh.uvs[self.vertex(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let vertex = self.vertex(face, corner);
        if let Some(tangent) =
            space.map(|space| Vec4::from(space.tangent_encoded())).filter(|tangent| tangent.truncate().length() > 0.5)
        {
            self.tangents[vertex] = tangent;
        }
    }
}
