//! Wavefront OBJ: its statements, and the materials of its faces.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::mtl::Libraries;
use super::obj_faces::{Corner, Faces, Lists, Smoothing};
use super::words::{Words, number, quoted, statements};
use super::{Parts, Reader, check_size, maps};
use crate::base::diagnostic::Diagnostic;
use crate::model::scene::mesh;

/// What has been read so far.
#[derive(Default)]
struct Obj {
    lists: Lists,
    /// Positions are kept relative to the first, so that a survey far from the origin keeps its detail in 32 bits.
    origin: Option<DVec3>,
    faces: Faces,
    libraries: Vec<String>,
    /// The number of each material that has been named. Faces with none have 0.
    materials: BTreeMap<String, u32>,
    material: u32,
    smoothing: Smoothing,
    /// The corners of the latest face.
    corners: Vec<Corner>,
}

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let mut obj = Obj::default();
    let text = reader.text(reader.path)?;
    let outcome = statements(text, |line, keyword, words| obj.take(reader, line, keyword, words));
    outcome.map_err(|cause| reader.fault(cause))?;
    check_size(reader, obj.faces.size())?;
    mesh::scale_byte_colors(&mut obj.lists.colors);
    let meshes = obj.faces.into_meshes(obj.lists).map_err(|cause| reader.fault(cause))?;

    let libraries = Libraries::read(reader, &obj.libraries);
    let names: BTreeMap<u32, &str> = obj.materials.iter().map(|(name, number)| (*number, name.as_str())).collect();
    let mut parts = Parts::new();
    for (number, mut mesh) in meshes {
        let (mut material, own_maps) = libraries.material(reader, names.get(&number).unwrap_or(&""));
        maps::attach(reader, &mut mesh, &mut material, own_maps);
        parts.push((mesh, material));
    }
    Ok(parts)
}

impl Obj {
    fn take(&mut self, reader: &mut Reader, line: usize, keyword: &str, mut words: Words) -> Result<(), String> {
        match keyword {
            "v" => self.vertex(words)?,
            "f" | "fo" => self.face(reader, line, words)?,
            "vt" => {
                let ([u, v, ..], _) = numbers(words, 1)?;
                let uv = Vec2::new(u as f32, v as f32);
                self.lists.uvs.push(if uv.is_finite() { uv } else { Vec2::ZERO });
            }
            "vn" => {
                let ([x, y, z, ..], _) = numbers(words, 3)?;
                self.lists.normals.push(Vec3::new(x as f32, y as f32, z as f32));
            }
            "s" => self.smoothing = smoothing(words.next().unwrap_or("off")),
            "usemtl" => {
                let next = self.materials.len() as u32 + 1;
                self.material = *self.materials.entry(words.rest().to_owned()).or_insert(next);
            }
            "mtllib" => self.libraries.extend(library_names(words.rest())),
            // Names of objects and groups change nothing in the picture.
            "o" | "g" | "mg" => {}
            "l" => reader.leave_out("lines"),
            "p" => reader.leave_out("points"),
            "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2" | "surf" | "parm" | "trim" | "hole"
            | "scrv" | "sp" | "end" | "con" | "ctech" | "stech" => reader.leave_out("curves and curved surfaces"),
            _ => reader.leave_out(quoted(keyword)),
        }
        Ok(())
    }

    /// A fourth number alone is a weight, which only curves use. Three or four more are a colour.
    fn vertex(&mut self, words: Words) -> Result<(), String> {
        let ([x, y, z, red, green, blue, alpha], count) = numbers(words, 3)?;
        let position = DVec3::new(x, y, z);
        if self.origin.is_none() && position.is_finite() {
            self.origin = Some(position);
        }
        if count >= 6 {
            let alpha = if count > 6 { alpha } else { 1.0 };
            self.lists.colors.resize(self.lists.positions.len(), Vec4::ONE);
            self.lists.colors.push(Vec4::new(red as f32, green as f32, blue as f32, alpha as f32));
        }
        self.lists.positions.push((position - self.origin.unwrap_or_default()).as_vec3());
        Ok(())
    }

    fn face(&mut self, reader: &mut Reader, line: usize, words: Words) -> Result<(), String> {
        self.corners.clear();
        for word in words {
            self.corners.push(corner(word, &self.lists)?);
        }
        match self.corners.len() {
            0 => {}
            1 => reader.leave_out("points"),
            2 => reader.leave_out("lines"),
            _ => self.faces.add(&self.corners, self.smoothing, self.material, line)?,
        }
        Ok(())
    }
}

/// The first seven numbers, with zeros for those that are missing, and how many there were.
fn numbers(words: Words, least: usize) -> Result<([f64; 7], usize), String> {
    let mut numbers = [0.0; 7];
    let mut count = 0;
    for word in words {
        if count == numbers.len() {
            break;
        }
        numbers[count] = number(word)?;
        count += 1;
    }
    if count < least {
        return Err(format!("it has {count} of the {least} numbers that it needs"));
    }
    Ok((numbers, count))
}

/// Reads `position`, `position/uv`, `position//normal` or `position/uv/normal`.
fn corner(word: &str, lists: &Lists) -> Result<Corner, String> {
    let mut indices = [0_u32; 3];
    let mut counts_back = [false; 3];
    let mut field = 0;
    for &byte in word.as_bytes() {
        match byte {
            b'0'..=b'9' if indices[field] < u32::MAX / 10 => {
                indices[field] = indices[field] * 10 + (byte - b'0') as u32
            }
            b'0'..=b'9' => return Err(format!("the index {} is out of range", quoted(word))),
            b'/' if field < 2 => field += 1,
            b'-' if indices[field] == 0 => counts_back[field] = true,
            b'+' if indices[field] == 0 => {}
            _ => return Err(format!("{} is not a corner of a face", quoted(word))),
        }
    }
    let resolve = |field: usize, count: usize| match counts_back[field] {
        false => indices[field],
        true if indices[field] == 0 || indices[field] as usize > count => 0,
        true => count as u32 + 1 - indices[field],
    };
    let corner = Corner {
        position: resolve(0, lists.positions.len()),
        uv: resolve(1, lists.uvs.len()),
        normal: resolve(2, lists.normals.len()),
    };
    if corner.position == 0 {
        return Err(format!("the index {} is out of range", quoted(word)));
    }
    Ok(corner)
}

fn smoothing(word: &str) -> Smoothing {
    match word.parse() {
        Ok(0) => Smoothing::Off,
        Ok(group) => Smoothing::Group(group),
        Err(_) if word.eq_ignore_ascii_case("on") => Smoothing::Group(1),
        Err(_) => Smoothing::Off,
    }
}

/// A line may name several libraries, and a name may have spaces. So each name ends at its `.mtl`.
fn library_names(line: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut name = String::new();
    for piece in line.split_inclusive([' ', '\t']) {
        if piece.starts_with('#') && name.trim().is_empty() && !names.is_empty() {
            break;
        }
        name.push_str(piece);
        if name.trim_end().trim_end_matches('"').to_ascii_lowercase().ends_with(".mtl") {
            names.push(std::mem::take(&mut name));
        }
    }
    names.push(name);
    names.iter().map(|name| name.trim().trim_matches('"').to_owned()).filter(|name| !name.is_empty()).collect()
}
