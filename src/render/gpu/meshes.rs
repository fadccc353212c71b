//! A mesh's buffers, and their wiring to a program's attributes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use bytemuck::cast_slice;
use glow::HasContext;
use strum::EnumCount;

use super::object::{Gl, Object};
use crate::base::interface::{Mesh, Primitive, Scalar, Stream, Type};

/// What a buffer holds.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumCount)]
enum Content {
    Triangles,
    Edges,
    Quads,
    Positions,
    Normals,
    /// As a `vec4`, a normal needs a `w` of 0, which GL would make 1.
    WideNormals,
    Uvs,
    Colors,
    Tangents,
    Bitangents,
}

/// Each is uploaded when a program first needs it.
#[derive(Default)]
pub struct Buffers([OnceCell<Object<glow::Buffer>>; Content::COUNT]);

impl Buffers {
    fn bind<'b>(
        &self,
        gl: &Gl,
        target: u32,
        content: Content,
        bytes: impl FnOnce() -> Cow<'b, [u8]>,
    ) -> Result<(), String> {
        let own = &self.0[content as usize];
        // SAFETY: the context is current.
        unsafe {
            if let Some(buffer) = own.get() {
                gl.bind_buffer(target, Some(buffer.id));
            } else {
                let buffer = Object::new(gl, gl.create_buffer())?;
                gl.bind_buffer(target, Some(own.get_or_init(|| buffer).id));
                gl.buffer_data_u8_slice(target, &bytes(), glow::STATIC_DRAW);
            }
        }
        Ok(())
    }

    /// Draws some of the mesh's triangles, with the attributes as they are wired.
    pub fn draw(&self, gl: &Gl, mesh: &Mesh, primitive: Primitive, triangles: Range<usize>) -> Result<(), String> {
        let (mode, content, corners): (_, _, &[usize]) = match primitive {
            Primitive::Triangles => (glow::TRIANGLES, Content::Triangles, &[0, 1, 2]),
            Primitive::TrianglePatches => (glow::PATCHES, Content::Triangles, &[0, 1, 2]),
            Primitive::Lines => (glow::LINES, Content::Edges, &[0, 1, 1, 2, 2, 0]),
            Primitive::QuadPatches => (glow::PATCHES, Content::Quads, &[0, 1, 2, 2]),
            Primitive::Points => {
                let [first, end] = [triangles.start, triangles.end]
                    .map(|at| (at * mesh.positions.len() / mesh.triangles().len().max(1)) as i32);
                // SAFETY: the context is current, and each enabled stream covers the mesh.
                unsafe { gl.draw_arrays(glow::POINTS, first, end - first) };
                return Ok(());
            }
        };
        let spread = mesh.triangles().iter().flat_map(|triangle| corners.iter().map(|&corner| triangle[corner]));
        self.bind(gl, glow::ELEMENT_ARRAY_BUFFER, content, || match content {
            Content::Triangles => cast_slice(&mesh.indices).into(),
            _ => spread.flat_map(u32::to_ne_bytes).collect(),
        })?;
        let (first, count) = (triangles.start * corners.len(), triangles.len() * corners.len());
        // SAFETY: the context is current, each enabled stream covers the mesh, and its indices are in range. A program
        // that takes patches has linked only if the driver has them.
        unsafe {
            if mode == glow::PATCHES {
                gl.patch_parameter_i32(glow::PATCH_VERTICES, corners.len() as i32);
            }
            gl.draw_elements(mode, count as i32, glow::UNSIGNED_INT, 4 * first as i32);
        }
        Ok(())
    }

    /// Feeds the attribute at `location`. What the mesh lacks is a light grey, or whatever `stream` says.
    pub fn wire(&self, gl: &Gl, mesh: &Mesh, location: u32, ty: Type, stream: Stream) -> Result<(), String> {
        let (content, components, bytes): (_, _, &[u8]) = match (stream, mesh.tangents.get()) {
            (Stream::Position, _) => (Content::Positions, 3, cast_slice(&mesh.positions)),
            (Stream::Normal, _) if ty.rows() == 4 => (Content::WideNormals, 4, cast_slice(&mesh.normals)),
            (Stream::Normal, _) => (Content::Normals, 3, cast_slice(&mesh.normals)),
            (Stream::Uv, _) => (Content::Uvs, 2, cast_slice(&mesh.uvs)),
            (Stream::Color, _) => (Content::Colors, 4, cast_slice(&mesh.colors)),
            (Stream::Tangent, Some(made)) => (Content::Tangents, 4, cast_slice(&made.tangents)),
            (Stream::Bitangent, Some(made)) => (Content::Bitangents, 3, cast_slice(&made.bitangents)),
            _ => (Content::Colors, 4, &[]),
        };
        if bytes.is_empty() || ty.scalar() != Some(Scalar::Float) || ty.is_matrix() {
            set_constant(
                gl,
                location,
                ty,
                if let Stream::Constant(value) = stream { value } else { [0.85, 0.85, 0.85, 1.0] },
            );
            return Ok(());
        }
        let widened = mesh.normals.iter().flat_map(|normal| normal.extend(0.0).to_array());
        self.bind(gl, glow::ARRAY_BUFFER, content, || match content {
            Content::WideNormals => widened.flat_map(f32::to_ne_bytes).collect(),
            _ => bytes.into(),
        })?;
        // SAFETY: the context is current, and the buffer has that many components for every vertex of the mesh.
        unsafe {
            gl.vertex_attrib_pointer_f32(location, components, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(location);
        }
        Ok(())
    }
}

fn set_constant(gl: &Gl, location: u32, ty: Type, value: [f32; 4]) {
    for column in 0..ty.columns() as u32 {
        let [x, y, z, w] = if ty.is_matrix() { glam::Mat4::IDENTITY.col(column as usize).into() } else { value };
        // SAFETY: the context is current, and a matrix has a location for each column.
        unsafe {
            gl.disable_vertex_attrib_array(location + column);
            match ty.scalar() {
                Some(Scalar::Int) => gl.vertex_attrib_4_i32(location, 0, 0, 0, 0),
                Some(Scalar::Uint) => gl.vertex_attrib_4_u32(location, 0, 0, 0, 0),
                _ => gl.vertex_attrib_4_f32(location + column, x, y, z, w),
            }
        }
    }
}
