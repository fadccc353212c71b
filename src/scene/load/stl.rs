//! STL, as text or binary. Its own normals are often zero, so they are made afresh.

use std::io::{self, Cursor};

use glam::Vec3;

use super::{CREASE, Parts, Reader, check_size};
use crate::diagnostic::Diagnostic;
use crate::interface::Mesh;
use crate::scene::mesh;
use crate::scene::normals::welded;

const HEADER: usize = 80;
const TRIANGLE: usize = 50;

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let mut bytes = reader.bytes(reader.path)?;
    // A binary file may start with "solid" as a text does. But a text has no zeros, and below 16 million triangles a
    // binary file's count has one.
    let stated = bytes.get(HEADER..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count) as usize);
    let is_binary = |count: &usize| *count < 1 << 24 || bytes.len() == HEADER + 4 + TRIANGLE * count;
    let corners = if let Some(count) = stated.filter(is_binary) {
        check_size(reader, count)?;
        // Some programs keep a colour in the two bytes at the end of each triangle.
        let has_color = |triangle: &[u8; TRIANGLE]| !matches!(triangle, [.., 0, 0] | [.., b' ', b' ']);
        if bytes[HEADER + 4..].as_chunks().0.iter().take(count).any(has_color) {
            reader.leave_out("the colours of its triangles");
        }
        bytes[..HEADER].fill(0);
        corners(&bytes)
    } else {
        solids(&bytes)
    };
    drop(bytes);
    let corners = corners.map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => reader.fault("it ends before its last triangle"),
        _ => reader.fault(error),
    })?;
    let mut mesh = Mesh { indices: welded(corners.iter().copied()), ..Mesh::default() };
    for (corner, &index) in corners.into_iter().zip(&mesh.indices) {
        if index as usize == mesh.positions.len() {
            mesh.positions.push(corner);
        }
    }
    mesh::complete(&mut mesh, CREASE);
    Ok(vec![(mesh, Default::default())])
}

fn corners(bytes: &[u8]) -> io::Result<Vec<Vec3>> {
    let mut corners = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        corners.extend(triangle?.vertices.map(|vertex| Vec3::from(vertex.0)));
    }
    Ok(corners)
}

/// The library reads one solid, in lower case, with a name. So it is given all of them as one.
fn solids(bytes: &[u8]) -> io::Result<Vec<Vec3>> {
    let text = encoding_rs::UTF_8.decode(bytes).0.to_ascii_lowercase();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    if !lines.next().is_some_and(|first| first.starts_with("solid")) {
        return Err(io::Error::other("it is not an STL file"));
    }
    let end = lines.next_back();
    let facets = lines.filter(|line| !line.starts_with("solid") && !line.starts_with("endsolid"));
    let joined = facets.chain(end).fold("solid all".to_owned(), |all, line| all + "\n" + line);
    drop(text);
    corners(joined.as_bytes())
}
