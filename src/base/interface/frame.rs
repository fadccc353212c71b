//! A frame as a list of passes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{IVec2, Vec4};

use super::{Image, Layout, Mesh, Primitive, Sampling, Size, Stage, Stream};

/// Two programs with the same key behave the same, whatever their comments and layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramKey(pub u64);

/// What the driver gets.
#[derive(Debug)]
pub struct ProgramText {
    pub key: ProgramKey,
    pub stages: Vec<(Stage, String)>,
}

impl ProgramText {
    /// With a key that stands for exactly this text.
    pub fn verbatim(stages: Vec<(Stage, String)>) -> Self {
        let mut hasher = DefaultHasher::new();
        stages.hash(&mut hasher);
        Self { key: ProgramKey(hasher.finish()), stages }
    }
}

#[derive(Clone, Debug)]
pub enum Feed {
    /// Matrices go column by column.
    Numbers(Vec<f64>),
    Image(Arc<Image>, Sampling),
    /// What has been drawn there, in this frame or an earlier one. Before that it is all zeros.
    Drawn(Surface, Plane, Sampling),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// Eight bits a channel, clamped and opaque, as a screen shows it.
    Bytes,
    /// Whatever the shader wrote, NaN included.
    Floats,
    /// As `Floats`, but only red and green.
    Pairs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub size: Size,
    pub layout: Layout,
    /// Of an array, up to [`MOST_FACES`]. Otherwise 1.
    pub layers: usize,
    pub color: Option<Precision>,
    pub has_depth: bool,
}

impl Format {
    pub fn flat(size: Size, precision: Precision) -> Self {
        Self { size, layout: Layout::Flat, layers: 1, color: Some(precision), has_depth: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    Color,
    Depth,
}

/// The GPU keeps a owner's surfaces, and what has been drawn on them, for as long as the owner lives.
#[derive(Debug, Default)]
pub struct SurfaceOwner;

/// What a pass draws on. Given another size, a kept one keeps the pixels that still fit.
#[derive(Clone, Debug)]
pub struct Surface {
    /// Its owner, and its number among that one's. The picture has none.
    pub home: Option<(Arc<SurfaceOwner>, usize)>,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Blending {
    #[default]
    Off,
    /// Over what is there, by the shader's alpha.
    Alpha,
    Add,
}

/// The faces that are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Culling {
    #[default]
    Off,
    Back,
    Front,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raster {
    pub tests_depth: bool,
    pub blending: Blending,
    pub culling: Culling,
    /// The model matrix is a mirror's, so front faces wind the other way.
    pub is_mirrored: bool,
    /// It draws a shadow map: depths are pushed back by their slope, and nothing is too near to be drawn.
    pub casts: bool,
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub name: Arc<str>,
    pub program: Arc<ProgramText>,
    pub streams: Vec<(String, Stream)>,
    pub primitive: Primitive,
    pub feeds: Feeds,
    pub draws: Vec<Draw>,
    pub surface: Surface,
    /// Of a cube.
    pub face: usize,
    /// With none, it draws over what is there.
    pub clear: Option<Vec4>,
    pub raster: Raster,
    /// Stands for all that the outcome depends on. The pass is skipped if its face was last drawn with the same.
    pub content_hash: Option<u64>,
}

/// Of a picture, and of any pass.
pub const LONGEST_SIDE: u32 = 8192;
/// Of a flat shadow map.
pub const SHADOW_SIDE: u32 = 2048;

/// With more triangles than this, a pass costs about the same at any size.
pub const DENSE: usize = 100_000;

/// The passes run in order, and the last one makes the picture.
#[derive(Clone, Debug)]
pub struct Frame {
    pub passes: Vec<Pass>,
}

/// Of a cube, or layers of an array, that passes can draw on.
pub const MOST_FACES: usize = 8;
