//! Shadows fall where the geometry says, for each kind of light and each way of reading a map.

use glam::{Vec3, vec3};
use relight::app::Command;
use relight::model::scene::Camera;

use crate::support::{Folder, Session, flat, mean_difference};

const VERTEX: &str = "in vec3 pos, nor; out vec3 P, N; uniform mat4 model, viewProj;
    void main() { P = vec3(model * vec4(pos, 1)); N = mat3(model) * nor; gl_Position = viewProj * vec4(P, 1); }";

const SUN: &str = "uniform vec3 lightDir; float shade() { return dot(normalize(N), -lightDir); }";
const LAMP: &str = "uniform vec3 lightPos; float shade() { return dot(normalize(N), normalize(lightPos - P)); }";
const SPOT: &str = "uniform vec3 lightPos, spotDir; uniform float cutOff = 0.6; float shade() {
    vec3 l = normalize(lightPos - P); return dot(-l, spotDir) > cutOff ? dot(normalize(N), l) : 0.0; }";

const FLAT_READINGS: [&str; 5] = [
    "uniform sampler2D a; uniform mat4 b; float lit() {
        vec4 c = b * vec4(P, 1); vec3 p = c.xyz / c.w * 0.5 + 0.5; return p.z > texture(a, p.xy).r ? 0.0 : 1.0; }",
    "uniform sampler2DShadow a; uniform mat4 b; float lit() { return textureProj(a, b * vec4(P, 1)); }",
    "uniform sampler2DShadow a; uniform mat4 lightView, lightProjection;
        const mat4 B = mat4(.5, 0, 0, 0, 0, .5, 0, 0, 0, 0, .5, 0, .5, .5, .5, 1);
        float lit() { return textureProj(a, B * lightProjection * lightView * vec4(P, 1)); }",
    "uniform sampler2DArrayShadow a; uniform mat4 viewProjs[2]; float lit() {
        vec4 c = viewProjs[1] * vec4(P, 1); vec3 p = (c.xyz / c.w + 1.0) / 2.0; return texture(a, vec4(p.xy, 1, p.z)); }",
    "uniform sampler2D shadowMap; uniform mat4 b; float lit() { vec4 c = b * vec4(P, 1); vec3 p = c.xyz / c.w;
        vec2 m = texture(shadowMap, p.xy).rg; float v = max(m.y - m.x * m.x, 1e-7), d = max(p.z - m.x, 0.0); return v / (v + d * d); }",
];

const CUBE_READINGS: [&str; 4] = [
    "uniform samplerCube a; float lit() { vec3 d = P - lightPos; return step(length(d), texture(a, d).r); }",
    "uniform samplerCube a; uniform float k; float lit() { vec3 d = P - lightPos; return step(length(d), texture(a, d).r * k); }",
    "uniform samplerCube a; float lit() { vec3 d = P - lightPos; return length(d) / 40.0 > texture(a, d).r ? 0.0 : 1.0; }",
    "uniform samplerCubeShadow a; uniform float k; float lit() { vec3 d = P - lightPos; return texture(a, vec4(d, length(d) / k)); }",
];

fn folder(light: &str, reading: &str) -> Folder {
    let folder =
        Folder::with("a.frag", flat(&format!("in vec3 P, N; {light} {reading}"), "min(4.0 * shade(), 1.0) * lit()"));
    folder.write("a.vert", VERTEX);
    folder
}

/// An egg on a floor, seen from straight above. Returns nothing, but fails at the first pixel that is a pixel and a half
/// or more from the edge of the true shadow, and on the wrong side of it.
#[track_caller]
fn assert_shadow(light: &str, reading: &str) {
    const SIDE: u32 = 256;
    let (place, eye, centre, radii) = (vec3(2.0, 3.0, -1.0), Vec3::Y * 6.0, vec3(0.2, 1.0, 0.1), vec3(0.5, 1.0, 0.3));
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
    let undivided =
        "uniform sampler2DShadow a; uniform mat4 b; float lit() { return texture(a, (b * vec4(P, 1)).xyz); }";
    FLAT_READINGS.iter().chain([&undivided]).for_each(|reading| assert_shadow(SUN, reading));
}

#[test]
fn so_is_a_spotlights() {
    FLAT_READINGS.iter().for_each(|reading| assert_shadow(SPOT, reading));
}

#[test]
fn so_is_a_point_lights_from_a_cube_or_a_flat_map() {
    CUBE_READINGS.iter().chain(&FLAT_READINGS[..2]).for_each(|reading| assert_shadow(LAMP, reading));
}

#[test]
fn a_map_is_drawn_again_only_when_its_light_or_the_model_has_changed() {
    let folder = folder(LAMP, CUBE_READINGS[0]);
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
        let declarations = format!(
            "in vec3 P, N; struct L {{ vec3 position; mat4 lightSpace; }}; uniform L lights[2]; uniform {maps};
            #define LIT(i) (q = lights[i].lightSpace * vec4(P, 1), q /= q.w, {lookup}) * dot(normalize(N), normalize(lights[i].position - P))
            vec3 lit() {{ vec4 q; float a = LIT(0); float b = LIT(1); return vec3(a, b, 0); }}"
        );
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
    for (light, reading) in [(SUN, FLAT_READINGS[1]), (SPOT, FLAT_READINGS[4]), (LAMP, CUBE_READINGS[0])] {
        let folder = folder(light, reading);
        let moved = folder.render(&format!("{scene} --move 0.5,0,0 --scale 0.5"));
        // The floor's vertices are far out, and stay where they are.
        let displaced = "vec4(pos + vec3(step(length(pos), 1.1), 0, 0), 1)";
        folder.write("a.vert", VERTEX.replace("vec4(pos, 1)", displaced));
        let difference = mean_difference(&folder.render(&format!("{scene} --scale 0.5")), &moved);
        assert!(difference < 1.0, "{reading}: {difference}");
    }
}
