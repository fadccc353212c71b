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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Sixteen bits a channel, from 0 to 1 and opaque. The samples of a smoothed picture are summed in these.
    Shorts,
    /// Whatever the shader wrote, NaN included.
    Floats,
    /// As `Floats`, in sixteen bits a channel.
    Halves,
    /// As `Bytes`, with the alpha that the shader wrote.
    BytesWithAlpha,
    /// As `Floats`, but only red and green.
    Pairs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub size: Size,
    pub layout: Layout,
    /// An array has up to [`MOST_FACES`] of them, and anything else has one.
    pub layers: usize,
    pub color: Option<Precision>,
    /// How many colours it has, if it has any: one for each of a fragment shader's outputs, from location 0. There can
    /// be seven, since loop guards report in the eighth.
    pub outputs: usize,
    pub has_depth: bool,
}

impl Format {
    pub fn flat(size: Size, precision: Precision) -> Self {
        Self { size, layout: Layout::Flat, layers: 1, color: Some(precision), outputs: 1, has_depth: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// What the fragment shader has written to the output at this location.
    Color(usize),
    Depth,
}

impl Plane {
    pub const COLOR: Self = Self::Color(0);
}

/// The GPU keeps an owner's surfaces, and what has been drawn on them, for as long as the owner lives.
#[derive(Debug, Default)]
pub struct SurfaceOwner;

/// What a pass draws on. Given another size, it keeps the pixels that still fit.
#[derive(Clone, Debug)]
pub struct Surface {
    pub owner: Arc<SurfaceOwner>,
    /// This tells it from the owner's other surfaces.
    pub index: usize,
    pub format: Format,
}

impl Surface {
    /// A surface that lives for as long as any copy of this value does.
    pub fn new(format: Format) -> Self {
        Self::of(&Arc::default(), 0, format)
    }

    pub fn of(owner: &Arc<SurfaceOwner>, index: usize, format: Format) -> Self {
        Self { owner: Arc::clone(owner), index, format }
    }

    /// Whether both name the same textures on the GPU, whatever their formats.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.owner, &other.owner) && self.index == other.index
    }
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
    /// The face of a cube, or the layer of an array, that it draws on.
    pub face: usize,
    /// With none, it draws over what is there.
    pub clear: Option<Vec4>,
    pub raster: Raster,
    /// Stands for all that the outcome depends on. The pass is skipped if its face was last drawn with the same.
    pub content_hash: Option<u64>,
}

/// Neither a picture nor a pass is wider or taller than this.
pub const LONGEST_SIDE: u32 = 8192;
/// A flat shadow map has this many texels a side.
pub const SHADOW_SIDE: u32 = 2048;

/// With more triangles than this, a pass costs about the same at any size.
pub const DENSE: usize = 100_000;

/// The passes run in order, and the last one makes the picture.
#[derive(Clone, Debug)]
pub struct Frame {
    pub passes: Vec<Pass>,
}

/// Passes can draw on this many faces of a cube, or layers of an array.
pub const MOST_FACES: usize = 8;
