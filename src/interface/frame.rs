//! A frame as a list of passes, with the meshes and images that they draw.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    pub fn scaled(self, factor: f32) -> Self {
        let size = (self.as_vec2() * factor).round().max(Vec2::ONE);
        Self::new(size.x as u32, size.y as u32)
    }
}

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

#[derive(Debug)]
pub struct Tangents {
    /// `w` is the handedness.
    pub tangents: Vec<Vec4>,
    pub bitangents: Vec<Vec3>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Texels {
    Bytes(Vec<[u8; 4]>),
    Floats(Vec<[f32; 4]>),
}

/// RGBA texels in GL's order: the bottom row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub size: Size,
    pub texels: Texels,
}

impl Image {
    /// The texel `x` from the left and `y` from the bottom.
    pub fn texel(&self, x: u32, y: u32) -> Vec4 {
        let index = y as usize * self.size.width as usize + x as usize;
        match &self.texels {
            Texels::Bytes(bytes) => Vec4::from(bytes[index].map(f32::from)) / 255.0,
            Texels::Floats(floats) => floats[index].into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Vec4> {
        (0..self.size.height).flat_map(move |y| (0..self.size.width).map(move |x| self.texel(x, y)))
    }
}

/// Two programs with the same key behave the same, whatever their comments and layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramKey(pub u64);

/// What the driver gets.
#[derive(Debug)]
pub struct ProgramText {
    pub key: ProgramKey,
    pub stages: Vec<(Stage, String)>,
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

#[derive(Clone, Debug)]
pub enum Feed {
    /// Matrices go column by column.
    Numbers(Vec<f64>),
    Image(Arc<Image>, Wrap),
}

/// What a texture has beyond its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Clamp,
}

pub type Feeds = Vec<(Arc<str>, Feed)>;

#[derive(Clone, Debug)]
pub struct Draw {
    pub mesh: Arc<Mesh>,
    /// Uniforms that differ from mesh to mesh.
    pub feeds: Feeds,
    pub peek: Option<Peek>,
}

/// Confines a draw to one pixel of a picture, and puts that at another place in the target.
#[derive(Clone, Copy, Debug)]
pub struct Peek {
    pub view: Size,
    pub pixel: IVec2,
    pub place: IVec2,
    /// The only one that need be drawn.
    pub triangle: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub program: Arc<ProgramText>,
    pub streams: Vec<(String, Stream)>,
    pub feeds: Feeds,
    pub draws: Vec<Draw>,
    pub background: Vec4,
    pub has_depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// Eight bits a channel, clamped, as a screen shows it.
    Bytes,
    /// Whatever the shader wrote, NaN included.
    Floats,
}

/// The passes run in order, and the last one makes the picture.
#[derive(Clone, Debug)]
pub struct Frame {
    pub size: Size,
    pub precision: Precision,
    pub passes: Vec<Pass>,
}
