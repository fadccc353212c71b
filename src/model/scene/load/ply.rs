//! PLY: what its elements and their properties mean.

use std::io::BufRead;

use glam::{DVec3, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::ply_file::{self, Body, Element, Record, Scalar};
use super::words::quoted;
use super::{CREASE, Parts, Reader, check_indices, check_size, polygons};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Mesh, Sampling, bytes_of};
use crate::model::scene::material::{Material, Quantity};
use crate::model::scene::mesh;

const CORNER_NAMES: &[&str] = &["vertex_indices", "vertex_index"];

/// The faces as they were read. `uvs` has an entry for each corner, and `colors` and `textures` for each face, or none.
#[derive(Default)]
struct Faces {
    corners: Vec<u32>,
    lengths: Vec<u32>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    textures: Vec<u32>,
}

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let (header, mut body) = ply_file::open(reader.open(reader.path)?.0).map_err(|cause| reader.fault(cause))?;
    for element in &header.elements {
        check_size(reader, element.count)?;
    }
    let mut mesh = Mesh::default();
    let mut faces = Faces::default();
    for element in header.elements.iter().filter(|element| element.count > 0 && !element.properties.is_empty()) {
        let mut columns = Columns { element, is_used: vec![false; element.properties.len()] };
        let outcome = match element.name.as_str() {
            "vertex" => read_vertices(&mut body, &mut columns, &mut mesh),
            "face" => read_faces(&mut body, &mut columns, &mut faces),
            "tristrips" => read_strips(&mut body, &mut columns, &mut faces),
            _ => each_record(&mut body, element, |_| {}),
        };
        outcome.map_err(|cause| reader.fault(cause))?;
        columns.report_unused(reader);
    }
    if body.has_spare_values {
        reader.leave_out("numbers that the header does not declare");
    }
    if faces.lengths.is_empty() && !mesh.positions.is_empty() {
        reader.leave_out("points");
    }
    if faces.lengths.iter().any(|length| matches!(length, 1 | 2)) {
        reader.leave_out("faces of fewer than three corners");
    }
    if !mesh.colors.is_empty() && !faces.colors.is_empty() {
        reader.leave_out("the colours of its faces, since its vertices have their own");
        faces.colors.clear();
    }
    check_indices(reader, &faces.corners, mesh.positions.len())?;

    let mut mesh = with_values_of_faces(mesh, &mut faces);
    mesh::scale_byte_colors(&mut mesh.colors);
    let has_uvs = !mesh.uvs.is_empty();
    if !has_uvs && !header.textures.is_empty() {
        reader.leave_out("a `TextureFile` with no texture coordinates");
    }
    let textures = triangulate(faces, &mut mesh);
    mesh::complete(&mut mesh, CREASE);
    let mut parts = Parts::new();
    for (texture, mesh) in mesh::divided(mesh, &textures) {
        let name = header.textures.get(texture as usize).filter(|_| has_uvs);
        let image = name.and_then(|name| reader.image_file(reader.path, name));
        let mut material = Material::default();
        material.set_map(Quantity::Color, image.map(|image| (image, Sampling::default())));
        parts.push((mesh, material));
    }
    Ok(parts)
}

/// Finds an element's properties by name, and keeps note of those that were asked for.
struct Columns<'c> {
    element: &'c Element,
    is_used: Vec<bool>,
}

/// The property of one channel of a colour, and the value that means full brightness.
#[derive(Clone, Copy)]
struct Channel {
    property: usize,
    full: f64,
}

impl Columns<'_> {
    fn find(&mut self, names: &[&str], is_list: bool) -> Option<usize> {
        let mut properties = self.element.properties.iter();
        let index = properties.position(|own| own.length.is_some() == is_list && names.contains(&own.name.as_str()))?;
        self.is_used[index] = true;
        Some(index)
    }

    fn value(&mut self, names: &[&str]) -> Option<usize> {
        self.find(names, false)
    }

    fn list(&mut self, names: &[&str]) -> Option<usize> {
        self.find(names, true)
    }

    fn normal(&mut self) -> Option<[usize; 3]> {
        Some([self.value(&["nx", "normal_x"])?, self.value(&["ny", "normal_y"])?, self.value(&["nz", "normal_z"])?])
    }

    fn color(&mut self) -> Option<[Option<Channel>; 4]> {
        let channels = ["red", "green", "blue", "alpha"].map(|name| {
            let property = self.value(&[name, &name[..1], &format!("diffuse_{name}")])?;
            let full = match self.element.properties[property].scalar {
                Scalar::F32 | Scalar::F64 => 1.0,
                Scalar::U16 => 65535.0,
                _ => 255.0,
            };
            Some(Channel { property, full })
        });
        channels[0].is_some().then_some(channels)
    }

    fn report_unused(&self, reader: &mut Reader) {
        if !self.is_used.contains(&true) {
            reader.leave_out(format!("the element {}", quoted(&self.element.name)));
            return;
        }
        for (property, _) in self.element.properties.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used) {
            reader.leave_out(format!("the {} property {}", self.element.name, quoted(&property.name)));
        }
    }
}

fn color(record: &Record, channels: [Option<Channel>; 4]) -> Vec4 {
    channels.map(|channel| channel.map_or(1.0, |own| (record.value(own.property) / own.full) as f32)).into()
}

fn vector(record: &Record, [x, y, z]: [usize; 3]) -> DVec3 {
    DVec3::new(record.value(x), record.value(y), record.value(z))
}

/// A negative index is as far out of range as any.
fn vertex_index(value: f64) -> u32 {
    if value >= 0.0 { value as u32 } else { u32::MAX }
}

fn each_record(body: &mut Body<impl BufRead>, element: &Element, mut take: impl FnMut(&Record)) -> Result<(), String> {
    let mut record = Record::default();
    for _ in 0..element.count {
        body.read(element, &mut record)?;
        take(&record);
    }
    Ok(())
}

fn read_vertices(body: &mut Body<impl BufRead>, columns: &mut Columns, mesh: &mut Mesh) -> Result<(), String> {
    let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(|name| columns.value(&[name])) else {
        return Err("its vertices lack an `x`, a `y` or a `z`".into());
    };
    let normal = columns.normal();
    let u = columns.value(&["s", "u", "texture_s", "texture_u"]);
    let v = columns.value(&["t", "v", "texture_t", "texture_v"]);
    let channels = columns.color();
    // Positions are kept relative to the first, so that a survey far from the origin keeps its detail in 32 bits.
    let mut origin = None;
    each_record(body, columns.element, |record| {
        let position = vector(record, [x, y, z]);
        mesh.positions.push((position - *origin.get_or_insert(position)).as_vec3());
        if let Some(normal) = normal {
            mesh.normals.push(vector(record, normal).as_vec3());
        }
        if let (Some(u), Some(v)) = (u, v) {
            mesh.uvs.push(Vec2::new(record.value(u) as f32, record.value(v) as f32));
        }
        if let Some(channels) = channels {
            mesh.colors.push(color(record, channels));
        }
    })
}

fn read_faces(body: &mut Body<impl BufRead>, columns: &mut Columns, faces: &mut Faces) -> Result<(), String> {
    let corners = columns.list(CORNER_NAMES).ok_or("its faces have no list of `vertex_indices`")?;
    let uvs = columns.list(&["texcoord"]);
    let texture = columns.value(&["texnumber"]);
    let channels = columns.color();
    each_record(body, columns.element, |record| {
        let corners = record.list(corners);
        faces.lengths.push(corners.len() as u32);
        for &corner in corners {
            faces.corners.push(vertex_index(corner));
        }
        if let Some(uvs) = uvs {
            let pairs = record.list(uvs).as_chunks().0;
            faces.uvs.extend(pairs.iter().map(|&[u, v]| Vec2::new(u as f32, v as f32)));
            // A face that has no texture may have an empty list.
            faces.uvs.resize(faces.corners.len(), Vec2::ZERO);
        }
        if let Some(texture) = texture {
            faces.textures.push(vertex_index(record.value(texture)));
        }
        if let Some(channels) = channels {
            faces.colors.push(color(record, channels));
        }
    })
}

/// An index of -1 ends one strip and starts the next.
fn read_strips(body: &mut Body<impl BufRead>, columns: &mut Columns, faces: &mut Faces) -> Result<(), String> {
    let corners = columns.list(CORNER_NAMES).ok_or("its strips have no list of `vertex_indices`")?;
    each_record(body, columns.element, |record| {
        for strip in record.list(corners).split(|corner| *corner == -1.0) {
            let strip: Vec<u32> = strip.iter().copied().map(vertex_index).collect();
            for triangle in polygons::of_strip(&strip) {
                faces.corners.extend(triangle);
                faces.lengths.push(3);
            }
        }
    })
}

/// Where faces have texture coordinates or colours of their own, a vertex is made for each combination of them.
fn with_values_of_faces(old: Mesh, faces: &mut Faces) -> Mesh {
    let has_uvs = !faces.uvs.is_empty();
    let has_colors = !faces.colors.is_empty();
    if !has_uvs && !has_colors {
        return old;
    }
    let mut mesh = Mesh::default();
    let mut known = FxHashMap::default();
    let face_of_corner =
        faces.lengths.iter().enumerate().flat_map(|(face, length)| std::iter::repeat_n(face, *length as usize));
    for ((at, corner), face) in faces.corners.iter_mut().enumerate().zip(face_of_corner) {
        let index = *corner as usize;
        let uv = faces.uvs.get(at).or(old.uvs.get(index)).copied();
        let color = old.colors.get(index).or(faces.colors.get(face)).copied();
        let uv_bits = uv.unwrap_or_default().to_array().map(f32::to_bits);
        let color_bytes = bytes_of(color.unwrap_or_default());
        *corner = *known.entry((*corner, uv_bits, color_bytes)).or_insert_with(|| {
            mesh.positions.push(old.positions[index]);
            mesh.normals.extend(old.normals.get(index));
            mesh.colors.extend(color);
            mesh.uvs.extend(uv);
            mesh.positions.len() as u32 - 1
        });
    }
    mesh
}

/// Gives the mesh its triangles. Returns the texture of each, if the faces name theirs.
fn triangulate(faces: Faces, mesh: &mut Mesh) -> Vec<u32> {
    let mut textures = Vec::new();
    let mut start = 0;
    for (face, &length) in faces.lengths.iter().enumerate() {
        let end = start + length as usize;
        polygons::triangulate(&faces.corners[start..end], &mesh.positions, &mut mesh.indices);
        if !faces.textures.is_empty() {
            textures.resize(mesh.triangles().len(), faces.textures.get(face).copied().unwrap_or_default());
        }
        start = end;
    }
    textures
}
