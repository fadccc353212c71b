//! Fills in what a mesh lacks: normals, texture coordinates and tangents.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};

use super::{Bounds, normals};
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

/// Makes normals and a spherical map, where the mesh has none of its own. Edges of over `crease` degrees stay sharp.
pub fn complete(mesh: &mut Mesh, crease: f32) {
    let count = mesh.positions.len();
    if mesh.colors.len() != count {
        mesh.colors.clear();
    }
    if mesh.uvs.len() != count {
        let on_globe = |way: Vec3| Vec2::new(way.x.atan2(way.z) / TAU + 0.5, way.y.clamp(-1.0, 1.0).asin() / PI + 0.5);
        let centre = Bounds::of(mesh.positions.iter().copied()).centre();
        mesh.uvs = mesh.positions.iter().map(|position| on_globe((*position - centre).normalize_or(Vec3::Y))).collect();
    }
    if mesh.normals.len() != count || mesh.normals.iter().all(|normal| *normal == Vec3::ZERO) {
        mesh.tangents.take();
        normals::generate(mesh, crease);
    }
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
}

/// Completes each, and makes them one. Their tangents are kept if all have some.
pub fn joined(mut meshes: Vec<Mesh>, crease: f32) -> Mesh {
    meshes.iter_mut().for_each(|mesh| complete(mesh, crease));
    let has_colors = meshes.iter().any(|mesh| !mesh.colors.is_empty());
    for mesh in meshes.iter_mut().filter(|_| has_colors) {
        mesh.colors.resize(mesh.positions.len(), Vec4::ONE);
    }
    let join = |mut all: Mesh, mut next: Mesh| {
        if let (Some(mut own), Some(more)) = (all.tangents.take(), next.tangents.take()) {
            own.tangents.extend(more.tangents);
            own.bitangents.extend(more.bitangents);
            all.tangents = own.into();
        }
        all.indices.extend(next.indices.iter().map(|index| index + all.positions.len() as u32));
        all.positions.extend(next.positions);
        all.normals.extend(next.normals);
        all.uvs.extend(next.uvs);
        all.colors.extend(next.colors);
        all
    };
    meshes.into_iter().reduce(join).unwrap_or_default()
}

/// MikkTSpace tangents. They are slow to make, so they wait until a shader reads them.
pub fn ensure_tangents(mesh: &Mesh) {
    mesh.tangents.get_or_init(|| {
        let tangents = mesh.normals.iter().map(|normal| normal.any_orthonormal_vector().extend(1.0)).collect();
        let mut corners = Corners { mesh, tangents };
        // On failure the arbitrary tangents above remain, and they are still at right angles to the normals.
        let _ = bevy_mikktspace::generate_tangents(&mut corners);
        Tangents::new(corners.tangents, &mesh.normals)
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
        self.mesh.triangles().len()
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
