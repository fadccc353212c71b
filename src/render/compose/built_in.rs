//! The passes that relight's own programs draw.

use std::sync::{Arc, LazyLock};

use glam::{Mat4, Vec4};

use crate::base::interface::{Draw, Feed, Feeds, Layout, Pass, Primitive, ProgramText, Raster, Stage, Stream, Surface};
use crate::model::scene::{Part, screen_quad};

pub type BuiltInProgram = LazyLock<Arc<ProgramText>>;

const PLAIN: &str = include_str!("../../../assets/glsl/plain.vert");
const COVER: &str = include_str!("../../../assets/glsl/cover.vert");

pub static DEPTH: BuiltInProgram =
    BuiltInProgram::new(|| program(PLAIN, include_str!("../../../assets/glsl/depth.frag")));
pub static DISTANCE: BuiltInProgram =
    BuiltInProgram::new(|| program(PLAIN, include_str!("../../../assets/glsl/distance.frag")));
pub static NORMALS: BuiltInProgram =
    BuiltInProgram::new(|| program(PLAIN, include_str!("../../../assets/glsl/normals.frag")));
pub static BACKDROP: BuiltInProgram =
    BuiltInProgram::new(|| program(COVER, include_str!("../../../assets/glsl/backdrop.frag")));
pub static PYRAMID: BuiltInProgram =
    BuiltInProgram::new(|| program(COVER, include_str!("../../../assets/glsl/pyramid.frag")));
pub static SCALED: BuiltInProgram =
    BuiltInProgram::new(|| program(COVER, include_str!("../../../assets/glsl/scaled.frag")));
pub static TONE_MAP: BuiltInProgram = BuiltInProgram::new(|| tone_map(false));
pub static DEFERRED_TONE_MAP: BuiltInProgram = BuiltInProgram::new(|| tone_map(true));

fn tone_map(is_deferred: bool) -> Arc<ProgramText> {
    program(
        COVER,
        &include_str!("../../../assets/glsl/tone_map.frag").replace("$IS_DEFERRED", &is_deferred.to_string()),
    )
}

pub fn preview(layout: Layout) -> Arc<ProgramText> {
    program(
        COVER,
        &include_str!("../../../assets/glsl/preview.frag").replace("$LAYOUT", &format!("{layout:?}").to_uppercase()),
    )
}

/// A program that covers its surface with this fragment shader.
pub fn covering(fragment: &str) -> Arc<ProgramText> {
    program(COVER, fragment)
}

fn program(vertex: &str, fragment: &str) -> Arc<ProgramText> {
    Arc::new(ProgramText::verbatim(vec![(Stage::Vertex, vertex.into()), (Stage::Fragment, fragment.into())]))
}

pub fn numbers(name: &str, values: &[f32]) -> (Arc<str>, Feed) {
    (name.into(), Feed::Numbers(values.iter().copied().map(f64::from).collect()))
}

/// A pass that covers `surface`.
pub fn cover(name: &str, program: &Arc<ProgramText>, surface: Surface, feeds: Feeds) -> Pass {
    Pass {
        name: name.into(),
        program: Arc::clone(program),
        streams: vec![("position".into(), Stream::Position), ("normal".into(), Stream::Normal)],
        primitive: Primitive::Triangles,
        feeds,
        draws: vec![Draw { mesh: screen_quad(), feeds: Vec::new(), peek: None }],
        surface,
        face: 0,
        clear: Some(Vec4::ZERO),
        raster: Raster::default(),
        content_hash: None,
    }
}

/// Makes `pass` draw `parts`, with the matrices to the world and from there to clip space.
pub fn on_parts(mut pass: Pass, parts: &[Part], to_world: Mat4, to_clip: Mat4) -> Pass {
    pass.feeds.extend([numbers("toWorld", to_world.as_ref()), numbers("toClip", to_clip.as_ref())]);
    pass.draws =
        parts.iter().map(|part| Draw { mesh: Arc::clone(&part.mesh), feeds: Vec::new(), peek: None }).collect();
    pass.raster.tests_depth = true;
    pass
}
