//! Wavefront OBJ.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, Read};

use bytemuck::allocation::pod_collect_to_vec;
use glam::Vec3;

use super::{CREASE, Parts, Reader, mtl, polygons};
use crate::diagnostic::Diagnostic;
use crate::interface::Mesh;
use crate::scene::mesh;

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let (mut text, libraries) = (
        Lines { text: reader.text(reader.path)?, count: 0, materials: BTreeSet::new() },
        RefCell::new(mtl::Libraries::new(reader)),
    );
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let loaded = tobj::load_obj_buf(&mut text, &options, |name| libraries.borrow_mut().read(&name.to_string_lossy()));
    let mut libraries = libraries.into_inner();
    let (objects, _) = loaded.map_err(|error| libraries.reader.fault(cause(error, text.count)))?;
    libraries.require(&text.materials);
    // One part for each material, however many groups there are.
    let mut groups: BTreeMap<Option<usize>, Vec<Mesh>> = BTreeMap::new();
    for tobj::Model { mesh, .. } in objects {
        groups.entry(mesh.material_id).or_default().push(converted(mesh));
    }
    Ok(groups.into_iter().map(|(id, meshes)| (mesh::joined(meshes, CREASE), libraries.material(id))).collect())
}

fn cause(error: tobj::LoadError, line: usize) -> String {
    use tobj::LoadError::*;
    let list = match error {
        FaceVertexOutOfBounds => "vertex",
        FaceTexCoordOutOfBounds => "texture coordinate",
        FaceNormalOutOfBounds => "normal",
        _ => return format!("line {line}: {}", error.to_string().to_lowercase()),
    };
    format!("a face has an index that is out of range: there is no such {list}")
}

fn converted(read: tobj::Mesh) -> Mesh {
    let colors = pod_collect_to_vec::<_, Vec3>(&read.vertex_color).into_iter().map(|color| color.extend(1.0));
    let mut mesh = Mesh {
        positions: pod_collect_to_vec(&read.positions),
        normals: pod_collect_to_vec(&read.normals),
        uvs: pod_collect_to_vec(&read.texcoords),
        colors: colors.collect(),
        ..Mesh::default()
    };
    let mut rest = &read.indices[..];
    for face in read.face_arities.iter().filter_map(|&corners| rest.split_off(..corners as usize)) {
        polygons::triangulate(face, &mesh.positions, &mut mesh.indices);
    }
    // With nothing but triangles, there are no arities.
    mesh.indices.extend(rest);
    mesh
}

/// Counts the lines that are read, since the library's errors have no place.
struct Lines<T> {
    text: T,
    count: usize,
    /// All that are used. The library passes over those that it does not know.
    materials: BTreeSet<String>,
}

impl<T: Read> Read for Lines<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

impl<T: BufRead> BufRead for Lines<T> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.text.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.text.consume(count);
    }

    fn read_line(&mut self, line: &mut String) -> io::Result<usize> {
        self.count += 1;
        let length = self.text.read_line(line)?;
        // The library takes a comment after a vertex or a face for more of it. A name may have a `#` of its own.
        if line.starts_with(['v', 'f']) {
            line.truncate(line.find('#').unwrap_or(line.len()));
        }
        self.materials.extend(line.strip_prefix("usemtl").map(|name| name.trim().to_owned()));
        Ok(length)
    }
}
