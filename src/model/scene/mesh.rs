//! Fills in what a mesh lacks: normals, texture coordinates and tangents. Joins meshes, and divides them.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};

use super::{Bounds, normals, seams};
use crate::base::interface::{Mesh, Tangents};

/// One triangle that covers the picture, in clip space, with texture coordinates from 0 to 1 across it.
pub fn screen_quad() -> Arc<Mesh> {
    static QUAD: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
        let uvs = vec![Vec2::ZERO, Vec2::new(2.0, 0.0), Vec2::new(0.0, 2.0)];
        let positions = uvs.iter().map(|uv| (uv * 2.0 - 1.0).extend(0.0)).collect();
        Arc::new(Mesh { positions, normals: vec![Vec3::Z; 3], uvs, indices: vec![0, 1, 2], ..Mesh::default() })
    });
    Arc::clone(&QUAD)
}

/// The picture's corners in clip space. Four vertices come in the order of a strip, and six as two separate triangles.
/// Three are the triangle of [`screen_quad`].
pub fn corners(vertices: usize) -> Arc<Mesh> {
    const STRIP: [u32; 6] = [0, 1, 2, 2, 1, 3];
    fn quad(corners: &[u32], indices: [u32; 6]) -> Arc<Mesh> {
        let uvs: Vec<Vec2> = corners.iter().map(|corner| Vec2::new((corner % 2) as f32, (corner / 2) as f32)).collect();
        let positions = uvs.iter().map(|uv| (uv * 2.0 - 1.0).extend(0.0)).collect();
        let normals = vec![Vec3::Z; uvs.len()];
        Arc::new(Mesh { positions, normals, uvs, indices: indices.into(), ..Mesh::default() })
    }
    static FOUR: LazyLock<Arc<Mesh>> = LazyLock::new(|| quad(&[0, 1, 2, 3], STRIP));
    static SIX: LazyLock<Arc<Mesh>> = LazyLock::new(|| quad(&STRIP, [0, 1, 2, 3, 4, 5]));
    match vertices {
        3 => screen_quad(),
        6 => Arc::clone(&SIX),
        _ => Arc::clone(&FOUR),
    }
}

/// Makes normals and a spherical map, where the mesh has none of its own. Edges of over `crease` degrees stay sharp.
/// The triangles keep their order.
pub fn complete(mesh: &mut Mesh, crease: f32) {
    let count = mesh.positions.len();
    let has_uvs = mesh.uvs.len() == count;
    if mesh.colors.len() != count {
        mesh.colors.clear();
    }
    if !has_uvs {
        mesh.uvs.clear();
        mesh.tangents.take();
    }
    let has_normals = mesh.normals.len() == count && mesh.normals.iter().any(|normal| normal.try_normalize().is_some());
    if !has_normals {
        mesh.tangents.take();
        normals::generate(mesh, crease);
    }
    normals::normalize(mesh);
    if !has_uvs {
        let on_globe = |way: Vec3| Vec2::new(way.x.atan2(way.z) / TAU + 0.5, way.y.clamp(-1.0, 1.0).asin() / PI + 0.5);
        let centre = Bounds::of(mesh.positions.iter().copied()).centre();
        mesh.uvs = mesh.positions.iter().map(|position| on_globe((*position - centre).normalize_or(Vec3::Y))).collect();
        seams::split_where_longitude_wraps(mesh);
    } else if mesh.tangents.get().is_none() {
        seams::split_where_mirrored(mesh);
    }
}

/// Some exporters write colours from 0 to 255, where others write them from 0 to 1.
pub fn scale_byte_colors(colors: &mut [Vec4]) {
    let is_byte = |color: &Vec4| *color == color.round() && color.max_element() <= 255.0;
    if !colors.iter().all(is_byte) || colors.iter().all(|color| color.max_element() <= 1.0) {
        return;
    }
    let has_byte_alpha = colors.iter().any(|color| color.w > 1.0);
    let full = Vec3::splat(255.0).extend(if has_byte_alpha { 255.0 } else { 1.0 });
    for color in colors {
        *color /= full;
    }
}

/// Makes complete meshes one. Their tangents are kept if all have some.
pub fn joined(mut meshes: Vec<Mesh>) -> Mesh {
    let has_colors = meshes.iter().any(|mesh| !mesh.colors.is_empty());
    let has_tangents = meshes.iter().all(|mesh| mesh.tangents.get().is_some());
    for mesh in &mut meshes {
        if has_colors {
            mesh.colors.resize(mesh.positions.len(), Vec4::ONE);
        }
        if !has_tangents && mesh.tangents.get().is_some() {
            mesh.tangents.take();
            seams::split_where_mirrored(mesh);
        }
    }
    let join = |mut all: Mesh, mut next: Mesh| {
        let own = all.tangents.take();
        let more = next.tangents.take();
        if let (Some(mut own), Some(more)) = (own, more) {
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

/// Cuts a complete mesh with no tangents into parts. `parts` has the part of each triangle, or is empty if all are in
/// part 0.
pub fn divided(mesh: Mesh, parts: &[u32]) -> Vec<(u32, Mesh)> {
    let first = parts.first().copied().unwrap_or_default();
    if parts.iter().all(|part| *part == first) {
        return vec![(first, mesh)];
    }
    let mut pieces: BTreeMap<u32, Mesh> = BTreeMap::new();
    for (part, triangle) in parts.iter().zip(mesh.triangles()) {
        pieces.entry(*part).or_default().indices.extend(triangle);
    }
    // For each vertex: the last part that took it, and its index there.
    let mut taken: Vec<Option<(u32, u32)>> = vec![None; mesh.positions.len()];
    for (&part, piece) in &mut pieces {
        for index in &mut piece.indices {
            let old = *index as usize;
            if let Some((_, known)) = taken[old].filter(|(taker, _)| *taker == part) {
                *index = known;
                continue;
            }
            *index = piece.positions.len() as u32;
            taken[old] = Some((part, *index));
            piece.positions.push(mesh.positions[old]);
            piece.normals.push(mesh.normals[old]);
            piece.uvs.push(mesh.uvs[old]);
            piece.colors.extend(mesh.colors.get(old));
        }
    }
    pieces.into_iter().collect()
}

/// MikkTSpace tangents. They are slow to make, so they wait until a shader reads them.
pub fn ensure_tangents(mesh: &Mesh) {
    mesh.tangents.get_or_init(|| {
        let tangents = mesh.normals.iter().map(|normal| normal.any_orthonormal_vector().extend(1.0)).collect();
        let mut corners = Corners { mesh, tangents };
        // On failure the arbitrary tangents above remain, and they are still at right angles to the normals.
        if let Err(error) = bevy_mikktspace::generate_tangents(&mut corners) {
            log::warn!("cannot generate tangents: {error:?}");
        }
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
        let Some(space) = space else { return };
        let tangent = Vec4::from(space.tangent_encoded());
        if tangent.truncate().length() > 0.5 {
            self.tangents[vertex] = tangent;
        }
    }
}
