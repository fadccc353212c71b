//! PLY, as text or binary.

use std::io::BufRead;

use glam::{Vec2, Vec3, Vec4};
use ply_rs_bw::parser::{self, Parser};
use ply_rs_bw::ply::{ElementDef, Header, Property, PropertyAccess, PropertyAccessResult};
use rustc_hash::FxHashMap;

use super::{Parts, Reader, check_indices, check_size, polygons};
use crate::diagnostic::Diagnostic;
use crate::interface::{Mesh, Sampling};
use crate::scene::material::{Material, Quantity};

/// Elements are read this many at a time, so that only the mesh grows with the file.
const BATCH: usize = 8192;

/// Any element: a vertex uses the numbers, and a face the lists.
struct Element {
    numbers: [f32; 12],
    corners: Vec<u32>,
    uvs: Vec<f32>,
}

/// The place of a property among an element's numbers.
fn slot(name: &str) -> Option<usize> {
    Some(match name.strip_prefix("diffuse_").or(name.strip_prefix("texture_")).unwrap_or(name) {
        "x" => 0,
        "y" => 1,
        "z" => 2,
        "nx" => 3,
        "ny" => 4,
        "nz" => 5,
        "s" | "u" => 6,
        "t" | "v" => 7,
        "red" | "r" => 8,
        "green" | "g" => 9,
        "blue" | "b" => 10,
        "alpha" | "a" => 11,
        _ => return None,
    })
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { numbers: [1.0; 12], corners: Vec::new(), uvs: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (slot(name), property) {
            (Some(slot @ 8..), Property::UShort(level)) => self.numbers[slot] = f32::from(level) / 65535.0,
            (Some(slot), property) => {
                let is_real = slot < 8 || matches!(property, Property::Float(_) | Property::Double(_));
                self.numbers[slot] = property.to_f32_lossy().unwrap_or_default() / if is_real { 1.0 } else { 255.0 };
            }
            // A negative index is as far out of range as any.
            (None, list) if name.starts_with("vertex_ind") => {
                self.corners = list.to_u32_list().unwrap_or(vec![u32::MAX])
            }
            (None, Property::ListFloat(uvs)) if name == "texcoord" => self.uvs = uvs,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let mut file = parser::Reader::new(reader.open(reader.path)?.0);
    let header = Parser::<Element>::new().read_header(&mut file).map_err(|error| reader.fault(cause(&error)))?;
    header.elements.values().try_for_each(|element| check_size(reader, element.count))?;
    let (mut mesh, mut corners, mut arities) = (Mesh::default(), Vec::new(), Vec::new());
    let mut corner_uvs = Vec::new();
    for (name, definition) in &header.elements {
        let has = |wanted| definition.properties.keys().any(|name| slot(name) == Some(wanted));
        let (has_normals, has_uvs, has_colors) = (has(3), has(6), has(8));
        let take = |Element { numbers, corners: own, uvs }| match name.as_str() {
            "vertex" => {
                mesh.positions.push(Vec3::from_slice(&numbers));
                mesh.normals.extend(has_normals.then(|| Vec3::from_slice(&numbers[3..])));
                mesh.uvs.extend(has_uvs.then(|| Vec2::from_slice(&numbers[6..])));
                mesh.colors.extend(has_colors.then(|| Vec4::from_slice(&numbers[8..])));
            }
            "face" => {
                arities.push(own.len() as u32);
                corner_uvs.extend(uvs.as_chunks().0.iter().copied().map(Vec2::from));
                corners.extend(own);
            }
            _ => {}
        };
        each(&mut file, &header, definition, take).map_err(|cause| reader.fault(cause))?;
    }
    check_indices(reader, &corners, mesh.positions.len())?;
    if corner_uvs.len() == corners.len() {
        mesh = split(&mesh, &mut corners, corner_uvs);
    }
    let mut rest = &corners[..];
    for face in arities.iter().filter_map(|&count| rest.split_off(..count as usize)) {
        polygons::triangulate(face, &mesh.positions, &mut mesh.indices);
    }
    // MeshLab's way to name a texture.
    let (named, mut material) =
        (header.comments.iter().find_map(|comment| comment.strip_prefix("TextureFile ")), Material::default());
    let image = named.filter(|_| !mesh.uvs.is_empty()).and_then(|name| reader.image_file(reader.path, name.trim()));
    material.set_map(Quantity::Color, image.map(|image| (image, Sampling::default())));
    Ok(vec![(mesh, material)])
}

/// With a vertex for each pair of an old vertex and a corner's own texture coordinates.
fn split(old: &Mesh, corners: &mut [u32], uvs: Vec<Vec2>) -> Mesh {
    let (mut mesh, mut known) = (Mesh::default(), FxHashMap::default());
    for (corner, uv) in corners.iter_mut().zip(uvs) {
        let index = *corner as usize;
        *corner = *known.entry((index, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
            mesh.positions.push(old.positions[index]);
            mesh.normals.extend(old.normals.get(index));
            mesh.colors.extend(old.colors.get(index));
            mesh.uvs.push(uv);
            mesh.uvs.len() as u32 - 1
        });
    }
    mesh
}

/// On one line, and without the dump of the library's grammar.
fn cause(error: &parser::ParseError) -> String {
    let text = error.to_string();
    text.split("Error:").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn each(
    file: &mut parser::Reader<impl BufRead>,
    header: &Header,
    definition: &ElementDef,
    mut take: impl FnMut(Element),
) -> Result<(), String> {
    for first in (0..definition.count).step_by(BATCH) {
        let batch = ElementDef { count: BATCH.min(definition.count - first), ..definition.clone() };
        let elements = Parser::<Element>::new().read_payload_for_element(file, &batch, header);
        let explain = |error: parser::ParseError| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => format!("it ends before its last {}", definition.name),
            _ => cause(&error),
        };
        elements.map_err(explain)?.into_iter().for_each(&mut take);
    }
    Ok(())
}
