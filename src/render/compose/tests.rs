//! Frames composed with no GL. The analysis stands in for the driver's list of active inputs.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::*;
use crate::base::interface::{Feed, Frame, Pass, Precision, ProgramText, Size, Surface};
use crate::lang::analysis::tests::Unsaved;
use crate::lang::rewrite::Build;
use crate::model::assets::Assets;
use crate::model::params::{Facts, Settings, Starts, Value, collect};
use crate::model::scene::Camera;
use crate::render::compile::{CompiledPass, Pipeline};

const SIZE: Size = Size::new(64, 48);
const PLAIN: &str =
    "uniform vec2 resolution; uniform float level; void main() { gl_FragColor = level * resolution.xyxy; }";
const SHADOWED: &str = "in vec3 position, normal;
    uniform vec3 lightDirection;
    uniform mat4 lightMatrix;
    uniform sampler2DShadow shadowMap;
    void main() {
        float lit = textureProj(shadowMap, lightMatrix * vec4(position, 1.0));
        gl_FragColor = vec4(lit * dot(normal, -lightDirection));
    }";

struct Fixture {
    pipeline: Pipeline,
    settings: Settings,
    assets: Assets,
    owners: SurfaceOwners,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let settings = Settings::default();
        let mut passes = Vec::new();
        for analysis in Unsaved(files).analysed().passes.unwrap() {
            let interface = analysis.declared_interface();
            passes.push(CompiledPass {
                params: Arc::new(collect(Facts::of(&analysis), &interface, &settings.roles, &Starts::default())),
                analysis,
                build: Build::Exact,
                program: Arc::new(ProgramText::verbatim(Vec::new())),
                interface: Arc::new(interface),
                was_compiled: false,
                values: Vec::new(),
            });
        }
        let pipeline = Pipeline::new(passes, settings.roles.clone()).unwrap();
        Self { pipeline, settings, assets: Assets::default(), owners: SurfaceOwners::default() }
    }

    fn set(&mut self, name: &str, value: &[f64]) {
        self.settings.set(self.pipeline.params.get(name).unwrap(), Value::Numbers(value.into()));
    }

    fn compose(&self, shot: Shot) -> Frame {
        let Self { pipeline, settings, assets, owners } = self;
        compose(Scene { pipeline, settings, assets, staging: None, owners }, shot, Vec2::ZERO)
    }

    fn frame(&self, frame: u32) -> Frame {
        self.compose(Shot { moment: Some(Moment::at(f64::from(frame) / STEPS_A_SECOND)), ..Shot::plain(SIZE) })
    }
}

fn names(frame: &Frame) -> Vec<&str> {
    frame.passes.iter().map(|pass| &*pass.name).collect()
}

fn feed<'p>(pass: &'p Pass, name: &str) -> &'p Feed {
    &pass.feeds.iter().find(|(own, _)| **own == *name).unwrap().1
}

fn surface_read<'p>(pass: &'p Pass, name: &str) -> &'p Surface {
    let Feed::Drawn(surface, ..) = feed(pass, name) else { panic!("`{name}` reads no pass") };
    surface
}

#[test]
fn a_lone_pass_draws_the_picture_with_the_scenes_values_and_the_users() {
    let mut fixture = Fixture::new(&[("a.frag", PLAIN)]);
    fixture.set("level", &[0.25]);
    let frame = fixture.frame(0);
    assert_eq!(names(&frame), ["scene"]);
    assert_eq!(frame.passes[0].surface.format.color, Some(Precision::Bytes));
    assert!(matches!(feed(&frame.passes[0], "resolution"), Feed::Numbers(size) if size == &[64.0, 48.0]));
    assert!(matches!(feed(&frame.passes[0], "level"), Feed::Numbers(level) if level == &[0.25]));
}

#[test]
fn each_picture_has_a_surface_of_its_own() {
    let fixture = Fixture::new(&[("a.frag", PLAIN)]);
    assert!(!Surface::is_same(&fixture.frame(0).passes[0].surface, &fixture.frame(0).passes[0].surface));
}

#[test]
fn a_view_setting_adds_a_pass_to_the_picture_but_not_to_a_measurement() {
    let mut fixture = Fixture::new(&[("a.frag", PLAIN)]);
    fixture.settings.view.exposure = 1.0;
    let frame = fixture.frame(0);
    assert_eq!(names(&frame), ["scene", "view"]);
    assert!(Surface::is_same(surface_read(&frame.passes[1], "picture"), &frame.passes[0].surface));
    assert_eq!(names(&fixture.compose(Shot::plain(SIZE).in_floats())), ["scene"]);
}

#[test]
fn a_post_pass_reads_the_scene_in_floats() {
    let post = "uniform sampler2D scene; in vec2 uv; void main() { gl_FragColor = texture(scene, uv); }";
    let frame = Fixture::new(&[("a.frag", PLAIN), ("a.post.frag", post)]).frame(0);
    assert_eq!(names(&frame), ["scene", "post-1"]);
    let read = surface_read(&frame.passes[1], "scene");
    assert!(Surface::is_same(read, &frame.passes[0].surface));
    assert_eq!(read.format.color, Some(Precision::Floats));
}

#[test]
fn a_pass_that_reads_itself_gets_what_it_drew_in_the_frame_before() {
    let text = "#iChannel0 \"self\"\nvoid mainImage(out vec4 color, vec2 pixel) { color = texture(iChannel0, pixel); }";
    let fixture = Fixture::new(&[("a.frag", text)]);
    let before = fixture.frame(4).passes.remove(0);
    let now = fixture.frame(5).passes.remove(0);
    assert!(Surface::is_same(surface_read(&now, "iChannel0"), &before.surface));
    assert!(!Surface::is_same(&now.surface, &before.surface));
}

#[test]
fn a_shadow_map_changes_with_its_light_and_not_with_the_camera() {
    let mut fixture = Fixture::new(&[("a.frag", SHADOWED)]);
    let first = fixture.frame(0);
    assert_eq!(names(&first), ["shadowMap", "scene"]);
    fixture.settings.camera = Some(Camera::at(Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(fixture.frame(1).passes[0].content_hash, first.passes[0].content_hash);
    fixture.set("lightDirection", &[1.0, -1.0, 0.0]);
    assert_ne!(fixture.frame(2).passes[0].content_hash, first.passes[0].content_hash);
}

#[test]
fn frames_are_alike_only_if_they_are_sure_to_make_the_same_picture() {
    let mut fixture = Fixture::new(&[("a.frag", SHADOWED)]);
    let first = fixture.frame(0);
    assert!(fixture.frame(1).is_like(&first));
    assert!(!fixture.compose(Shot::plain(Size::new(8, 8))).is_like(&first));
    fixture.settings.view.background = Vec3::ONE;
    let second = fixture.frame(0);
    assert!(!second.is_like(&first));
    fixture.set("lightDirection", &[1.0, -1.0, 0.0]);
    assert!(!fixture.frame(0).is_like(&second));

    let text = "#iChannel0 \"self\"\nvoid mainImage(out vec4 color, vec2 pixel) { color = texture(iChannel0, pixel); }";
    let with_feedback = Fixture::new(&[("a.frag", text)]);
    assert!(!with_feedback.frame(4).is_like(&with_feedback.frame(4)));
}
