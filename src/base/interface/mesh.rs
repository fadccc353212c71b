//! What a pass draws.

use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec4};

/// Indexed triangles. Every array has one entry for each vertex, except `colors`, which may be empty.
#[derive(Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec4>,
    pub indices: Vec<u32>,
    /// Filled by `scene` once a shader reads them.
    pub tangents: OnceLock<Tangents>,
}

impl Mesh {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }
}

#[derive(Debug)]
pub struct Tangents {
    /// `w` is the handedness.
    pub tangents: Vec<Vec4>,
    pub bitangents: Vec<Vec3>,
}

impl Tangents {
    pub fn new(tangents: Vec<Vec4>, normals: &[Vec3]) -> Self {
        let bitangents =
            normals.iter().zip(&tangents).map(|(normal, tangent)| normal.cross(tangent.truncate()) * tangent.w);
        Self { bitangents: bitangents.collect(), tangents }
    }
}

/// Where a vertex attribute comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    Position,
    Normal,
    Uv,
    Color,
    Tangent,
    Bitangent,
    /// The same for every vertex. A matrix attribute is always the identity.
    Constant([f32; 4]),
}

/// The form in which a program takes a mesh's triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Primitive {
    #[default]
    Triangles,
    /// Each vertex, once.
    Points,
    /// The three edges of each triangle.
    Lines,
    TrianglePatches,
    /// With the last corner twice.
    QuadPatches,
}
