//! STL, as text or binary. Its own normals are often zero, so they are made afresh.

use glam::Vec3;

use super::words::{Words, number, quoted, statements};
use super::{CREASE, Parts, Reader, check_size, polygons};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Mesh;
use crate::model::scene::mesh;
use crate::model::scene::normals::welded;

/// A binary file has a header of this many bytes, then a count of its triangles, and then those.
const HEADER: usize = 80;
/// The bytes of a normal, of three corners, and two that are spare.
const TRIANGLE: usize = 50;

const TOO_SHORT: &str = "it ends before its last triangle";

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let bytes = reader.bytes(reader.path)?;
    let corners = match binary_count(&bytes) {
        Some(count) => from_binary(reader, &bytes[HEADER + 4..], count)?,
        None => from_text(reader, &encoding_rs::UTF_8.decode(&bytes).0)?,
    };
    drop(bytes);
    let mut mesh = Mesh { indices: welded(corners.iter().copied()), ..Mesh::default() };
    for (corner, &index) in corners.into_iter().zip(&mesh.indices) {
        if index as usize == mesh.positions.len() {
            mesh.positions.push(corner);
        }
    }
    mesh::complete(&mut mesh, CREASE);
    Ok(vec![(mesh, Default::default())])
}

/// `None` for a text. A binary file may start with "solid" as a text does. But a text has no zeros unless it is marked
/// as UTF-16, and below 16 million triangles a binary file's count has one.
fn binary_count(bytes: &[u8]) -> Option<usize> {
    let count = u32::from_le_bytes(*bytes.get(HEADER..)?.first_chunk()?) as usize;
    let has_its_length = bytes.len() == HEADER + 4 + TRIANGLE * count;
    let is_marked_as_text = encoding_rs::Encoding::for_bom(bytes).is_some();
    (has_its_length || (count < 1 << 24 && !is_marked_as_text)).then_some(count)
}

/// The three corners of each triangle.
fn from_binary(reader: &mut Reader, body: &[u8], count: usize) -> Result<Vec<Vec3>, Diagnostic> {
    check_size(reader, count)?;
    let triangles = body.as_chunks::<TRIANGLE>().0.get(..count).ok_or_else(|| reader.fault(TOO_SHORT))?;
    let mut corners = Vec::with_capacity(3 * count);
    let mut has_colors = false;
    for triangle in triangles {
        let numbers = triangle.as_chunks::<4>().0;
        let at = |index: usize| f32::from_le_bytes(numbers[index]);
        for first in [3, 6, 9] {
            corners.push(Vec3::new(at(first), at(first + 1), at(first + 2)));
        }
        // Some programs keep a colour in the spare bytes, and some fill them with spaces.
        has_colors |= !matches!(triangle, [.., 0, 0] | [.., b' ', b' ']);
    }
    if has_colors {
        reader.leave_out("the colours of its triangles");
    }
    Ok(corners)
}

/// What has been read of a text.
#[derive(Default)]
struct Solids {
    corners: Vec<Vec3>,
    /// The corners of the facet that is being read.
    facet: Vec<Vec3>,
    has_ended: bool,
}

fn from_text(reader: &mut Reader, text: &str) -> Result<Vec<Vec3>, Diagnostic> {
    if !text.trim_start().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("solid")) {
        return Err(reader.fault("it is not an STL file"));
    }
    let mut solids = Solids::default();
    let outcome = statements(text.as_bytes(), |_, keyword, words| solids.take(reader, keyword, words));
    outcome.map_err(|cause| reader.fault(cause))?;
    if !solids.has_ended {
        return Err(reader.fault(TOO_SHORT));
    }
    Ok(solids.corners)
}

impl Solids {
    /// A line may hold several statements.
    fn take(&mut self, reader: &mut Reader, keyword: &str, mut words: Words) -> Result<(), String> {
        let mut keyword = keyword.to_owned();
        loop {
            match keyword.as_str() {
                "vertex" => {
                    let mut next = || number(words.next().ok_or("a vertex needs three numbers")?);
                    self.facet.push(Vec3::new(next()? as f32, next()? as f32, next()? as f32));
                }
                "normal" => {
                    words.nth(2);
                }
                "endloop" | "endfacet" => self.close_facet(),
                "facet" => self.has_ended = false,
                "outer" | "loop" => {}
                // The rest of the line is a name, which may follow with no space.
                other if other.starts_with("solid") => return Ok(()),
                other if other.starts_with("endsolid") || other == "end" => {
                    self.has_ended = true;
                    return Ok(());
                }
                other => {
                    reader.leave_out(quoted(other));
                    return Ok(());
                }
            }
            let Some(word) = words.next() else { return Ok(()) };
            keyword = word.to_ascii_lowercase();
        }
    }

    fn close_facet(&mut self) {
        let face: Vec<u32> = (0..self.facet.len() as u32).collect();
        let mut indices = Vec::new();
        polygons::triangulate(&face, &self.facet, &mut indices);
        self.corners.extend(indices.iter().map(|&index| self.facet[index as usize]));
        self.facet.clear();
    }
}
