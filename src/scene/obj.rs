//! Wavefront OBJ.

use std::path::Path;

use glam::{Vec2, Vec3};

use crate::diagnostic::{Code, Diagnostic};
use crate::interface::Mesh;
use crate::source::read_at_most;

const MOST_BYTES: u64 = 1 << 30;

pub fn read(path: &Path) -> Result<Vec<Mesh>, Diagnostic> {
    let bytes = read_at_most(path, MOST_BYTES).map_err(|error| Diagnostic::about(path, Code::Unreadable, error))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, |_| Err(tobj::LoadError::OpenFileFailed))
            .map_err(|error| Diagnostic::about(path, Code::BadModel, error))?;
    let triples = |flat: &[f32]| flat.as_chunks().0.iter().copied().map(Vec3::from_array).collect::<Vec<_>>();
    let meshes = models.into_iter().map(|tobj::Model { mesh, .. }| Mesh {
        positions: triples(&mesh.positions),
        normals: triples(&mesh.normals),
        uvs: mesh.texcoords.as_chunks().0.iter().copied().map(Vec2::from_array).collect(),
        colors: if mesh.vertex_color.len() == mesh.positions.len() {
            triples(&mesh.vertex_color).iter().map(|color| color.extend(1.0)).collect()
        } else {
            Vec::new()
        },
        indices: mesh.indices,
        ..Mesh::default()
    });
    Ok(meshes.collect())
}
