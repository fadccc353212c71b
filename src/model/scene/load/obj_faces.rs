//! Makes meshes of an OBJ's faces, whose corners have separate indices for a position, texture coordinates and a normal.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::{CREASE, FLAT, MOST_TRIANGLES, polygons};
use crate::base::interface::Mesh;
use crate::model::scene::mesh;

/// A corner is only compared with this many vertices at its position, since the tip of a cone may have thousands.
const MOST_COMPARED: usize = 16;
const NO_VERTEX: u32 = u32::MAX;

/// What the indices of faces point into. `colors` goes with `positions`, but may be shorter.
#[derive(Default)]
pub struct Lists {
    pub positions: Vec<Vec3>,
    pub colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
}

/// Its indices count from 1, and 0 means that it has none.
#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothing {
    #[default]
    Unstated,
    Off,
    Group(u64),
}

/// Faces that are alike in this get what they lack together, whatever their materials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Surface {
    smoothing: Smoothing,
    has_uvs: bool,
    has_normals: bool,
}

/// The faces of one surface.
struct Batch {
    surface: Surface,
    vertex_count: u32,
    /// The vertices of all its faces, in a row.
    corners: Vec<u32>,
    runs: Vec<Run>,
}

/// Successive faces with the same material and as many corners.
struct Run {
    material: u32,
    corners: usize,
    faces: usize,
}

struct Vertex {
    corner: Corner,
    batch: u32,
    /// Its index among the vertices of that batch.
    index: u32,
    /// The vertex before it that has the same position.
    earlier: u32,
    /// Where it was first used.
    line: u32,
}

#[derive(Default)]
pub struct Faces {
    batches: Vec<Batch>,
    batch_of: BTreeMap<Surface, usize>,
    vertices: Vec<Vertex>,
    /// For each position, the last vertex that has it.
    latest: Vec<u32>,
    triangles: usize,
}

impl Faces {
    /// Its triangles or its vertices, whichever are more.
    pub fn size(&self) -> usize {
        self.triangles.max(self.vertices.len())
    }

    /// The face has at least three corners. They may point at what the file has yet to list.
    pub fn add(&mut self, corners: &[Corner], smoothing: Smoothing, material: u32, line: usize) -> Result<(), String> {
        self.triangles += corners.len() - 2;
        if self.size() > MOST_TRIANGLES {
            // The model will be refused, so it need take no more memory.
            return Ok(());
        }
        let mut surface = Surface { smoothing, has_uvs: true, has_normals: true };
        for corner in corners {
            surface.has_uvs &= corner.uv != 0;
            surface.has_normals &= corner.normal != 0;
            if corner.position as usize > MOST_TRIANGLES {
                return Err(format!("the index {} is out of range", corner.position));
            }
        }
        let batch = self.batch(surface);
        for corner in corners {
            let index = self.vertex(*corner, batch, line);
            self.batches[batch].corners.push(index);
        }
        let runs = &mut self.batches[batch].runs;
        match runs.last_mut() {
            Some(run) if run.material == material && run.corners == corners.len() => run.faces += 1,
            _ => runs.push(Run { material, corners: corners.len(), faces: 1 }),
        }
        Ok(())
    }

    fn batch(&mut self, surface: Surface) -> usize {
        if self.batches.last().is_some_and(|last| last.surface == surface) {
            return self.batches.len() - 1;
        }
        *self.batch_of.entry(surface).or_insert_with(|| {
            self.batches.push(Batch { surface, vertex_count: 0, corners: Vec::new(), runs: Vec::new() });
            self.batches.len() - 1
        })
    }

    /// The index in `batch` of a vertex for `corner`, which is added if there is none.
    fn vertex(&mut self, corner: Corner, batch: usize, line: usize) -> u32 {
        let position = corner.position as usize;
        if position >= self.latest.len() {
            self.latest.resize(position + 1, NO_VERTEX);
        }
        let earlier = self.latest[position];
        let mut candidate = earlier;
        let mut compared = 0;
        while candidate != NO_VERTEX && compared < MOST_COMPARED {
            let known = &self.vertices[candidate as usize];
            if known.corner == corner && known.batch as usize == batch {
                return known.index;
            }
            candidate = known.earlier;
            compared += 1;
        }
        let index = self.batches[batch].vertex_count;
        self.batches[batch].vertex_count += 1;
        self.latest[position] = self.vertices.len() as u32;
        self.vertices.push(Vertex { corner, batch: batch as u32, index, earlier, line: line as u32 });
        index
    }

    /// One complete mesh for each material.
    pub fn into_meshes(self, lists: Lists) -> Result<BTreeMap<u32, Mesh>, String> {
        let mut meshes: Vec<Mesh> = self.batches.iter().map(|_| Mesh::default()).collect();
        for vertex in self.vertices {
            let batch = vertex.batch as usize;
            let outcome = add_vertex(&mut meshes[batch], self.batches[batch].surface, vertex.corner, &lists);
            outcome.map_err(|cause| format!("line {}: {cause}", vertex.line))?;
        }
        drop(lists);
        let mut pieces: BTreeMap<u32, Vec<Mesh>> = BTreeMap::new();
        for (batch, mut mesh) in self.batches.into_iter().zip(meshes) {
            let crease = match batch.surface.smoothing {
                Smoothing::Unstated => CREASE,
                Smoothing::Off => FLAT,
                Smoothing::Group(_) => 180.0,
            };
            let materials = triangulate(batch, &mut mesh);
            mesh::complete(&mut mesh, crease);
            for (material, piece) in mesh::divided(mesh, &materials) {
                pieces.entry(material).or_default().push(piece);
            }
        }
        Ok(pieces.into_iter().map(|(material, pieces)| (material, mesh::joined(pieces))).collect())
    }
}

/// Exporters write indices into a list that they then leave out altogether. Those count for nothing.
fn add_vertex(mesh: &mut Mesh, surface: Surface, corner: Corner, lists: &Lists) -> Result<(), String> {
    mesh.positions.push(look_up(&lists.positions, corner.position, "vertices")?);
    if !lists.colors.is_empty() {
        mesh.colors.push(lists.colors.get(corner.position as usize - 1).copied().unwrap_or(Vec4::ONE));
    }
    if surface.has_uvs && !lists.uvs.is_empty() {
        mesh.uvs.push(look_up(&lists.uvs, corner.uv, "texture coordinates")?);
    }
    if surface.has_normals && !lists.normals.is_empty() {
        mesh.normals.push(look_up(&lists.normals, corner.normal, "normals")?);
    }
    Ok(())
}

fn look_up<T: Copy>(list: &[T], index: u32, name: &str) -> Result<T, String> {
    match list.get(index as usize - 1) {
        Some(found) => Ok(*found),
        None => Err(format!("the index {index} is out of range: there are {} {name}", list.len())),
    }
}

/// Gives the mesh its triangles, and returns the material of each.
fn triangulate(batch: Batch, mesh: &mut Mesh) -> Vec<u32> {
    let mut materials = Vec::new();
    let mut start = 0;
    for run in batch.runs {
        let end = start + run.corners * run.faces;
        for face in batch.corners[start..end].chunks(run.corners) {
            polygons::triangulate(face, &mesh.positions, &mut mesh.indices);
        }
        materials.resize(mesh.triangles().len(), run.material);
        start = end;
    }
    materials
}
