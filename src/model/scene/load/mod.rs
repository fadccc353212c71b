//! Model files: each format gives complete meshes with materials, which are then checked and fitted to the unit sphere.

mod gltf;
mod gltf_accessors;
mod gltf_file;
mod gltf_materials;
mod gltf_pose;
mod maps;
mod mtl;
mod mtl_map;
mod obj;
mod obj_faces;
mod ply;
mod ply_file;
mod polygons;
mod reader;
mod stl;
mod words;

use std::path::{Path, PathBuf};

use strum::VariantArray;

pub use reader::Progress;
use reader::Reader;

use super::{Bounds, BuiltIn, Material, Model};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Mesh;
use crate::base::paths::has_extension;

type Parts = Vec<(Mesh, Material)>;
type Format = fn(&mut Reader) -> Result<Parts, Diagnostic>;

pub const MODEL_EXTENSIONS: &[&str] = &["gltf", "glb", "obj", "ply", "stl"];
const FORMATS: [Format; 5] = [gltf::read, gltf::read, obj::read, ply::read, stl::read];

/// And as many vertices.
const MOST_TRIANGLES: usize = 50_000_000;
/// Degrees. Where a file has no normals, sharper edges than this stay sharp.
const CREASE: f32 = 60.0;
/// The crease for a file that asks for flat shading.
const FLAT: f32 = 1.0;

#[derive(Debug)]
pub struct Attempt {
    pub model: Result<Model, Diagnostic>,
    /// What had to be left out.
    pub warnings: Vec<Diagnostic>,
    /// The other files that it named, whether or not they exist.
    pub files: Vec<PathBuf>,
}

pub fn load(path: &Path, progress: &Progress) -> Attempt {
    let mut reader = Reader::new(path, progress);
    let model = read(&mut reader).and_then(|parts| fitted(&reader, parts));
    reader.report_left_out();
    Attempt { model, warnings: reader.warnings, files: reader.files.into_iter().collect() }
}

fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let Some(format) = MODEL_EXTENSIONS.iter().position(|known| has_extension(reader.path, &[known])) else {
        let names = BuiltIn::VARIANTS.iter().map(BuiltIn::to_string).collect::<Vec<_>>().join(", ");
        return Err(reader.fault(format!("a model is a glTF, GLB, OBJ, PLY or STL file, or one of {names}")));
    };
    FORMATS[format](reader)
}

fn check_size(reader: &Reader, count: usize) -> Result<(), Diagnostic> {
    let cause = format!("it has more than the limit of {} million triangles or vertices", MOST_TRIANGLES / 1_000_000);
    if count > MOST_TRIANGLES { Err(Diagnostic::about(reader.path, Code::Limit, cause)) } else { Ok(()) }
}

/// Call before anything looks up a vertex.
fn check_indices(reader: &Reader, indices: &[u32], vertices: usize) -> Result<(), Diagnostic> {
    match indices.iter().max().filter(|&&index| index as usize >= vertices) {
        Some(index) => Err(reader.fault(format!("the index {index} is out of range: there are {vertices} vertices"))),
        None => Ok(()),
    }
}

fn fitted(reader: &Reader, mut parts: Parts) -> Result<Model, Diagnostic> {
    parts.retain(|(mesh, _)| !mesh.indices.is_empty());
    if parts.is_empty() {
        return Err(reader.fault(match reader.left_out_of(reader.path) {
            Some(rest) => format!("there are no triangles in it, and the rest is left out: {rest}"),
            None => "there are no triangles in it".to_owned(),
        }));
    }
    check_size(reader, parts.iter().map(|(mesh, _)| mesh.triangles().len()).sum())?;
    let positions = parts.iter().flat_map(|(mesh, _)| &mesh.positions).copied();
    let bounds = Bounds::of(positions.clone());
    if !bounds.radius.is_normal() || !positions.clone().all(|position| position.is_finite()) {
        return Err(reader.fault("its positions are all the same, or not all finite"));
    }
    let centre = bounds.centre();
    for (mesh, _) in &mut parts {
        for position in &mut mesh.positions {
            *position = (*position - centre) / bounds.radius;
        }
    }
    Ok(Model::new(parts))
}
