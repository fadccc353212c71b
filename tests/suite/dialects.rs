//! One diffuse light, written in every way that people write it, must give one picture.

use glam::Vec3;

use crate::support::{Folder, LIGHT, ON_SPHERE, assert_matches};

const VERTEX: &str = "in vec3 position; in vec3 normal; uniform mat4 mv, proj; out vec3 p, n;
    void main() { p = vec3(mv * vec4(position, 1)); n = mat3(mv) * normal; gl_Position = proj * vec4(p, 1); }";
const FRAGMENT: &str =
    "in vec3 p, n; uniform vec3 q; out vec4 o; void main() { o = vec4(dot(normalize(n), normalize(q - p))); }";

fn diffuse(point: Vec3) -> Vec3 {
    Vec3::splat(point.dot((LIGHT - point).normalize()))
}

#[track_caller]
fn check(files: &[(&str, &str)], options: &str) {
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(name, text);
    }
    assert_matches(&folder.render(&format!("{} {ON_SPHERE} {options}", files[0].0)), diffuse);
}

#[test]
fn every_version_runs() {
    for version in [
        "",
        "#version 130",
        "#version 300 es\nprecision mediump float;",
        "#version 310 es\nprecision highp float;",
        "#version 410 core",
        "#version 460",
    ] {
        check(
            &[("a.vert", &format!("{version}\n{VERTEX}")), ("a.frag", &format!("// first\n{version}\n{FRAGMENT}"))],
            "",
        );
    }
}

#[test]
fn webgl_1_runs_with_a_sampler_called_texture() {
    let vertex = VERTEX.replace("in vec3", "attribute vec3").replace("out vec3", "varying vec3");
    let fragment = "#extension GL_OES_standard_derivatives : enable\nprecision mediump float; varying vec3 p, n; uniform vec3 q; uniform sampler2D texture;
        void main() { gl_FragData[0] = texture2D(texture, p.xy) * dot(normalize(n), normalize(q - p)); }";
    check(&[("a.fs", fragment), ("a.vs", &vertex)], "--set texture=white");
}

#[test]
fn fixed_function_state_is_supplied() {
    let vertex = "#version 110\nvarying vec3 n; void main() { n = gl_NormalMatrix * gl_Normal; gl_TexCoord[0] = gl_ModelViewMatrix * gl_Vertex; gl_Position = ftransform(); }";
    let fragment = "varying vec3 n; void main() { gl_FragColor = gl_FrontLightProduct[0].diffuse * dot(normalize(n), normalize(gl_LightSource[0].position.xyz - gl_TexCoord[0].xyz)); }";
    check(
        &[("a.vert", vertex), ("a.frag", fragment)],
        "--set gl_LightSource[0].diffuse=1 --set gl_FrontMaterial.diffuse=1",
    );
}

#[test]
fn both_stages_can_share_a_file() {
    for text in [
        format!("#shader vertex\n#version 330\n{VERTEX}\n#shader fragment\n#version 330\n{FRAGMENT}"),
        format!("#version 330\n{VERTEX}\n#version 330\n{FRAGMENT}"),
        format!(
            "#if defined(VERTEX_SHADER) && ENGINE_VERSION >= 150\n{VERTEX}\n#elif defined(FRAGMENT_SHADER)\n{FRAGMENT}\n#endif"
        ),
    ] {
        check(&[("a.glsl", &text)], "");
    }
}

#[test]
fn a_lone_fragment_shader_is_supplied_by_name_or_by_use() {
    check(&[("a.frag", FRAGMENT)], "");
    check(
        &[(
            "a.frag",
            "in Surface { vec3 eyeNormal; vec3 toLight; } s; out vec4 o; void main() { o = vec4(dot(normalize(s.eyeNormal), normalize(s.toLight))); }",
        )],
        "",
    );
    check(
        &[(
            "a.frag",
            "in vec3 x, y; uniform vec3 z; out vec4 o; void main() { o = vec4(dot(normalize(y), normalize(z - x))); }",
        )],
        "",
    );
}

#[test]
fn a_bare_function_gets_its_inputs_declared_with_their_types() {
    let text = "float facing(vec3 way) { return dot(normalize(Normal), way); }
        vec4 lamp() { return texture(albedo, texCoord) * facing(normalize(lightPos - FragPos)) * lightColor * gain; }
        vec3 other() { return vec3(0.5); }";
    check(&[("a.glsl", text)], "--set albedo=white --set lightColor=1,1,1,1 --set gain=1");
    assert_eq!(Folder::with("a.glsl", text).colour("a.glsl --entry other"), [128; 3]);
}

#[test]
fn a_bare_function_gets_its_parameters_and_its_struct() {
    let text = "vec3 shade(Bulb bulb, vec3 normal, vec3 fragPos) { return bulb.diffuse * dot(normal, normalize(bulb.position - fragPos)); }";
    check(&[("a.glsl", text)], "--set bulb.diffuse=1");
}

#[test]
fn subroutines_become_a_menu() {
    let fragment = "#version 400\nin vec3 p, n; uniform vec3 q; out vec4 o; subroutine float Term(vec3 l); subroutine uniform Term term;
        subroutine(Term) float dim(vec3 l) { return 0.1; }
        subroutine(Term) float lambert(vec3 l) { return dot(normalize(n), l); }
        void main() { o = vec4(term(normalize(q - p))); }";
    check(&[("a.frag", fragment), ("a.vert", VERTEX)], "--set term=lambert");
}

#[test]
fn what_lenient_drivers_allow_runs_too() {
    let fragment = "#version 330\nin vec3 p, n; uniform vec3 q; out vec4 o; float none() { return 0; }
        void main() { float sum; for (int i = 0; i < 2; i++) sum += max(dot(normalize(n), normalize(q - p)), 0.0) / 2.0; o = vec4(sum + none()); }";
    check(&[("a.frag", fragment)], "");
    assert_eq!(Folder::with("a.frag", fragment).check("a.frag"), ["uninitialised a.frag:3:29"]);
}

#[test]
fn spare_slots_are_harmless() {
    let fragment = "struct Light { vec3 at, color; float k; }; uniform Light lights[8]; in vec3 p, n; out vec4 o; void main() { o = vec4(0);
        for (int i = 0; i < 8; i++) o.rgb += lights[i].color * dot(normalize(n), normalize(lights[i].at - p)) / (lights[i].k + 0.0 * distance(lights[i].at, p)); }";
    check(&[("a.frag", fragment)], "--set lights[0].color=1");
}

#[test]
fn a_trial_render_finds_the_brightness_and_the_switches() {
    let fragment = "in vec3 p, n; uniform vec3 q, lightColor; uniform bool mystery; out vec4 o; void main() {
        vec3 l = q - p; o = vec4(float(!mystery) * lightColor * dot(normalize(n), normalize(l)) / (20.0 * dot(l, l)), 1); }";
    let picture = Folder::with("a.frag", fragment).render(&format!("a.frag {ON_SPHERE} --background 0,0,0"));
    let lit = picture.pixels().filter(|pixel| pixel[0] > 90).count();
    let white = picture.pixels().filter(|pixel| pixel[0] == 255).count();
    assert!(lit > 3000 && white < 3000, "{lit} lit, {white} white");
}

#[test]
fn a_spotlight_with_a_fixed_axis_is_judged_from_the_side_that_it_lights() {
    let fragment = "in vec3 p, n; uniform vec3 q, lightColor; out vec4 o; void main() { vec3 l = normalize(q - p);
        o = vec4(lightColor * (0.1 + 0.8 * dot(normalize(n), l) * step(0.9, dot(vec3(0, -1, 0), -l))), 1); }";
    let picture = Folder::with("a.frag", fragment).render("a.frag --model plane --size 64x64");
    let brightest = picture.pixels().map(|pixel| pixel[0]).max().unwrap();
    assert!((150..255).contains(&brightest), "{brightest}");
}

#[test]
fn a_clip_plane_starts_by_clipping_nothing() {
    let vertex = "#version 330\nin vec3 a, normal; uniform mat4 mvp; uniform vec4 cut; out vec3 p, n;
        void main() { p = a; n = normal; gl_Position = mvp * vec4(a, 1); gl_ClipDistance[0] = dot(vec4(a, 1), cut); }";
    let folder = Folder::with("a.vert", vertex);
    folder.write("a.frag", "#version 330\nout vec4 o; in vec3 n; void main() { o = vec4(1.0 + abs(n), 1); }");
    assert_eq!(folder.colour("a.frag --model sphere --camera -2,-2,-2"), [255; 3]);
}

#[test]
fn a_vector_that_is_zero_until_it_is_filled_in_is_no_light() {
    let fragment = "in vec3 p, n; uniform vec3 q; uniform bool on; out vec4 o; void main() {
        vec3 l = vec3(0.0); if (on) l = normalize(q - p); o = vec4(dot(normalize(n), l)); }";
    let report = Folder::with("a.frag", fragment).succeed("inspect a.frag");
    assert!(report.contains("q: point") && !report.contains("directional"), "{report}");
}

#[test]
fn a_normal_matrix_that_the_view_matrix_follows_leads_to_the_world() {
    let vertex = "in vec3 a, normal; uniform mat4 model, view, projection; uniform mat3 turn; uniform vec3 q; out vec3 l, n; void main() {
        vec4 p = view * model * vec4(a, 1); l = (view * vec4(q, 1) - p).xyz; n = mat3(view) * (turn * normal); gl_Position = projection * p; }";
    let fragment = "in vec3 l, n; out vec4 o; void main() { o = vec4(dot(normalize(n), normalize(l))); }";
    check(&[("a.frag", fragment), ("a.vert", vertex)], "");
}
