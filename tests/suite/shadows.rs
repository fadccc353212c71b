//! Shadows fall where the geometry says, for each kind of light and each way of reading a map.
//!
//! The uniforms in `shadows/` have names such as `a` and `b`, so that only their use can tell what they are.

use glam::{Vec3, vec3};
use relight::app::Command;
use relight::model::scene::Camera;

use crate::support::{Folder, Session, flat, mean_difference};

const VERTEX: &str = include_str!("shadows/model.vert");

// Each light defines `shade()`, and each reading of a map defines `lit()`.
const SUN: &str = include_str!("shadows/lights/sun.glsl");
const LAMP: &str = include_str!("shadows/lights/lamp.glsl");
const SPOT: &str = include_str!("shadows/lights/spot.glsl");

const COMPARED_BY_HAND: &str = include_str!("shadows/flat/compared_by_hand.glsl");
const PROJECTIVE: &str = include_str!("shadows/flat/projective.glsl");
const VARIANCE: &str = include_str!("shadows/flat/variance.glsl");
const FLAT_READINGS: [&str; 5] = [
    COMPARED_BY_HAND,
    PROJECTIVE,
    include_str!("shadows/flat/bias_matrix.glsl"),
    include_str!("shadows/flat/array_layer.glsl"),
    VARIANCE,
];

const CUBE_DISTANCE: &str = include_str!("shadows/cube/distance.glsl");
const CUBE_READINGS: [&str; 4] = [
    CUBE_DISTANCE,
    include_str!("shadows/cube/scaled_by_uniform.glsl"),
    include_str!("shadows/cube/scaled_by_literal.glsl"),
    include_str!("shadows/cube/shadow_sampler.glsl"),
];

fn folder(light: &str, reading: &str) -> Folder {
    let declarations = format!("in vec3 P, N;\n{light}\n{reading}");
    let folder = Folder::with("a.frag", flat(&declarations, "min(4.0 * shade(), 1.0) * lit()"));
    folder.write("a.vert", VERTEX);
    folder
}

/// Draws an egg on a floor, seen from straight above, and fails at the first pixel that is a pixel and a half
/// or more from the edge of the true shadow, and on the wrong side of it.
#[track_caller]
fn assert_shadow(light: &str, reading: &str) {
    const SIDE: u32 = 256;
    let place = vec3(2.0, 3.0, -1.0);
    let eye = Vec3::Y * 6.0;
    let centre = vec3(0.2, 1.0, 0.1);
    let radii = vec3(0.5, 1.0, 0.3);
    let scene = "--model sphere --floor --move 0.2,1,0.1 --scale 0.5,1,0.3 --light 2,3,-1 --camera 0,6,0";
    let picture = folder(light, reading).render(&format!("a.frag {scene} --size {SIDE}x{SIDE}"));
    let meets_egg = |from: Vec3, way: Vec3| ((centre - from) / radii).reject_from(way / radii).length() < 1.0;
    let is_shadowed = |x: f32, y: f32| {
        let [x, z] = [x, y].map(|at| ((at + 0.5) / SIDE as f32 * 2.0 - 1.0) * 22.5_f32.to_radians().tan() * eye.y);
        let point = vec3(x, 0.0, z);
        let is_in_cone = (point - place).normalize().dot(-place.normalize()) > 0.85;
        (is_in_cone && !meets_egg(point, eye - point))
            .then(|| meets_egg(point, if light == SUN { place } else { place - point }))
    };
    let mut counts = [0; 2];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let around = [(-1.5, -1.5), (1.5, -1.5), (-1.5, 1.5), (1.5, 1.5)]
            .map(|(dx, dy)| is_shadowed(x as f32 + dx, y as f32 + dy));
        if let Some(is_dark) = around[0].filter(|_| around.iter().all(|other| *other == around[0])) {
            assert!(pixel[0].abs_diff(if is_dark { 0 } else { 255 }) < 60, "{x},{y} is {} with {reading}", pixel[0]);
            counts[usize::from(is_dark)] += 1;
        }
    }
    assert!(counts[0] > 10_000 && counts[1] > 800, "{counts:?}");
}

#[test]
fn a_directional_lights_shadow_is_where_the_geometry_puts_it() {
    for reading in FLAT_READINGS {
        assert_shadow(SUN, reading);
    }
    assert_shadow(SUN, include_str!("shadows/flat/undivided.glsl"));
}

#[test]
fn so_is_a_spotlights() {
    for reading in FLAT_READINGS {
        assert_shadow(SPOT, reading);
    }
}

#[test]
fn so_is_a_point_lights_from_a_cube_or_a_flat_map() {
    for reading in CUBE_READINGS.into_iter().chain([COMPARED_BY_HAND, PROJECTIVE]) {
        assert_shadow(LAMP, reading);
    }
}

#[test]
fn a_map_is_drawn_again_only_when_its_light_or_the_model_has_changed() {
    let folder = folder(LAMP, CUBE_DISTANCE);
    let mut session = Session::open(&folder, "a.frag");
    let mut is_redrawn = |command: Command| {
        let before = session.state().picture.clone().unwrap();
        session.playground.apply(command);
        session.until(|session| !std::sync::Arc::ptr_eq(session.state().picture.as_ref().unwrap(), &before));
        let is_redrawn = !session.state().results.passes[0].is_reused;
        session.rest();
        is_redrawn
    };
    assert!(!is_redrawn(Command::SetCamera(Camera::at(Vec3::ONE * 3.0))));
    assert!(!is_redrawn(Command::Set("main.o#1".into(), relight::model::params::Value::Numbers(vec![2.0]))));
    assert!(is_redrawn(Command::Set("lightPos".into(), relight::model::params::Value::Numbers(vec![0.0, 3.0, 0.0]))));
    assert!(is_redrawn(Command::SetPlacement(relight::model::scene::Placement {
        turn: Vec3::Y,
        ..Default::default()
    })));
}

#[test]
fn each_layer_of_an_array_is_the_map_of_its_own_light() {
    let render = |maps: &str, lookup: &str| {
        let declarations = include_str!("shadows/two_lights.glsl").replace("MAPS", maps).replace("LOOKUP", lookup);
        let folder = Folder::with("a.frag", flat(&declarations, "lit()"));
        folder.write("a.vert", VERTEX);
        folder.render("a.frag --set lights[0].position=3,5,0 --set lights[1].position=-3,5,1")
    };
    let layered = render("sampler2DArrayShadow shadowMaps", "texture(shadowMaps, vec4(q.xy, i, q.z))");
    assert!(layered == render("sampler2DShadow shadowMaps[2]", "texture(shadowMaps[i], q.xyz)"));
    assert!(layered != render("sampler2DShadow shadowMaps[2]", "max(texture(shadowMaps[i], q.xyz), 1.0)"));
}

#[test]
fn a_shadow_follows_what_the_vertex_shader_displaces() {
    let scene = "a.frag --model sphere --floor --light 2,3,-1 --camera 0,6,0 --size 128x128";
    for (light, reading) in [(SUN, PROJECTIVE), (SPOT, VARIANCE), (LAMP, CUBE_DISTANCE)] {
        let folder = folder(light, reading);
        let moved = folder.render(&format!("{scene} --move 0.5,0,0 --scale 0.5"));
        // The floor's vertices are far out, and stay where they are.
        let displaced = "vec4(pos + vec3(step(length(pos), 1.1), 0, 0), 1)";
        folder.write("a.vert", VERTEX.replace("vec4(pos, 1)", displaced));
        let difference = mean_difference(&folder.render(&format!("{scene} --scale 0.5")), &moved);
        assert!(difference < 1.0, "{reading}: {difference}");
    }
}
