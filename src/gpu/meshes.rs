//! A mesh's buffers, and their wiring to a program's attributes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use bytemuck::cast_slice;
use glow::HasContext;

use super::object::{Gl, Object};
use crate::interface::{Mesh, Primitive, Scalar, Stream, Type};

#[derive(Default)]
pub struct Buffers {
    /// Of triangles, of edges and of quads, each uploaded when it is first drawn.
    indices: [OnceCell<Object<glow::Buffer>>; 3],
    /// Each stream is uploaded when a program first reads it.
    streams: [OnceCell<Object<glow::Buffer>>; 7],
}

fn upload(gl: &Gl, target: u32, bytes: &[u8]) -> Result<Object<glow::Buffer>, String> {
    // SAFETY: the context is current.
    unsafe {
        let buffer = Object::new(gl, gl.create_buffer())?;
        gl.bind_buffer(target, Some(buffer.id));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

impl Buffers {
    /// Draws some of the mesh's triangles, with the attributes as they are wired.
    pub fn draw(&self, gl: &Gl, mesh: &Mesh, primitive: Primitive, triangles: Range<usize>) -> Result<(), String> {
        let (mode, kind, corners): (_, _, &[usize]) = match primitive {
            Primitive::Triangles => (glow::TRIANGLES, 0, &[0, 1, 2]),
            Primitive::TrianglePatches => (glow::PATCHES, 0, &[0, 1, 2]),
            Primitive::Lines => (glow::LINES, 1, &[0, 1, 1, 2, 2, 0]),
            Primitive::QuadPatches => (glow::PATCHES, 2, &[0, 1, 2, 2]),
            Primitive::Points => {
                let [first, end] = [triangles.start, triangles.end]
                    .map(|at| (at * mesh.positions.len() / mesh.triangles().len().max(1)) as i32);
                // SAFETY: the context is current, and each enabled stream covers the mesh.
                unsafe { gl.draw_arrays(glow::POINTS, first, end - first) };
                return Ok(());
            }
        };
        if self.indices[kind].get().is_none() {
            let spread = mesh.triangles().iter().flat_map(|triangle| corners.iter().map(|&corner| triangle[corner]));
            let indices = if kind == 0 { Cow::Borrowed(&mesh.indices[..]) } else { spread.collect() };
            let buffer = upload(gl, glow::ELEMENT_ARRAY_BUFFER, cast_slice(&indices))?;
            self.indices[kind].get_or_init(|| buffer);
        }
        let (first, count) = (triangles.start * corners.len(), triangles.len() * corners.len());
        // SAFETY: the context is current, each enabled stream covers the mesh, and its indices are in range. A program
        // that takes patches has linked only if the driver has them.
        unsafe {
            if mode == glow::PATCHES {
                gl.patch_parameter_i32(glow::PATCH_VERTICES, corners.len() as i32);
            }
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, self.indices[kind].get().map(|buffer| buffer.id));
            gl.draw_elements(mode, count as i32, glow::UNSIGNED_INT, 4 * first as i32);
        }
        Ok(())
    }

    /// Feeds the attribute at `location`. What the mesh lacks is a light grey, or whatever `stream` says.
    pub fn wire(&self, gl: &Gl, mesh: &Mesh, location: u32, ty: Type, stream: Stream) -> Result<(), String> {
        let (index, components, bytes): (usize, i32, &[u8]) = match (stream, mesh.tangents.get()) {
            (Stream::Position, _) => (0, 3, cast_slice(&mesh.positions)),
            // As a `vec4`, a normal needs a `w` of 0, which GL would make 1.
            (Stream::Normal, _) if ty.rows() == 4 => (5, 4, &[0]),
            (Stream::Normal, _) => (1, 3, cast_slice(&mesh.normals)),
            (Stream::Uv, _) => (2, 2, cast_slice(&mesh.uvs)),
            (Stream::Color, _) => (3, 4, cast_slice(&mesh.colors)),
            (Stream::Tangent, Some(made)) => (4, 4, cast_slice(&made.tangents)),
            (Stream::Bitangent, Some(made)) => (6, 3, cast_slice(&made.bitangents)),
            _ => (0, 0, &[]),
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
        if self.streams[index].get().is_none() {
            let widened: Vec<glam::Vec4> =
                mesh.normals.iter().filter(|_| index == 5).map(|normal| normal.extend(0.0)).collect();
            let buffer = upload(gl, glow::ARRAY_BUFFER, if index == 5 { cast_slice(&widened) } else { bytes })?;
            self.streams[index].get_or_init(|| buffer);
        }
        // SAFETY: the context is current, and the buffer has that many components for every vertex of the mesh.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, self.streams[index].get().map(|buffer| buffer.id));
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
