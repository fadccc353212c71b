//! Each lighting check, on three sound shaders that are written in different ways, and on a faulty form of each.

use egui::Role;
use egui_kittest::kittest::Queryable;
use relight::app::Command;

use crate::panel_harness::Window;
use crate::support::{Folder, mean_difference};

const SOUND: [&str; 3] =
    [include_str!("sound/world.glsl"), include_str!("sound/view.glsl"), include_str!("sound/old.glsl")];
const WORLD: usize = 0;
const VIEW: usize = 1;
const OLD: usize = 2;

/// The sound shader with each change made once.
#[track_caller]
fn changed(shader: usize, changes: &[[&str; 2]]) -> String {
    let mut text = SOUND[shader].to_owned();
    for [from, to] in changes {
        assert!(text.contains(from), "{from}");
        text = text.replacen(from, to, 1);
    }
    text
}

/// Each case is a shader, what is changed in it, and a part of the line that must be blamed.
#[track_caller]
fn catches(code: &str, cases: &[(usize, &[[&str; 2]], &str)]) {
    for (shader, changes, blamed) in cases {
        let text = changed(*shader, changes);
        let found = Folder::with("a.glsl", &text).check("a.glsl");
        let line = text.lines().position(|line| line.contains(blamed)).unwrap() + 1;
        assert!(
            found.iter().any(|one| one.starts_with(&format!("{code} a.glsl:{line}:"))),
            "{changes:?}: {found:?}, not line {line}"
        );
    }
}

#[test]
fn sound_shaders_get_no_warning() {
    let unusual: [(usize, &[[&str; 2]]); 11] = [
        // Wrapped light, fog, a rim, a pattern in screen space, gamma, no falloff at all, and a floor under the falloff.
        (WORLD, &[["0.7 * diffuse", "(0.35 + 0.35 * dot(N, L))"]]),
        (WORLD, &[["falloff, 1.0);", "falloff, 1.0) * exp(-0.1 * distance(cameraPosition, position));"]]),
        (WORLD, &[["0.05 +", "pow(1.0 - abs(dot(N, V)), 3.0) +"]]),
        (WORLD, &[["0.05 +", "0.1 * mod(floor(gl_FragCoord.x), 2.0) +"]]),
        (OLD, &[["vec4(linear,", "vec4(sqrt(linear / (1.0 + linear)),"]]),
        (OLD, &[["2.0 / (2.0 + dot(v_toLamp, v_toLamp))", "0.8"]]),
        // A highlight that fades out softly, two sides, translucency, and noise.
        (WORLD, &[["24.5) * diffuse", "24.5) * smoothstep(-0.1, 0.1, dot(N, L))"]]),
        (OLD, &[["max(0.0, dot(n, l))", "abs(dot(n, l))"]]),
        (WORLD, &[["0.7 * diffuse", "0.7 * diffuse + pow(max(dot(V, -L), 0.0), 4.0)"]]),
        (WORLD, &[["0.7 * diffuse", "diffuse * fract(43758.5 * sin(977.0 * position.x))"]]),
        (VIEW, &[["vec3 l =", "fade = max(fade, 0.2); vec3 l ="]]),
    ];
    for text in SOUND.map(str::to_owned).into_iter().chain(unusual.map(|(shader, changes)| changed(shader, changes))) {
        assert_eq!(Folder::with("a.glsl", &text).check("a.glsl"), [""; 0], "{text}");
    }
}

#[test]
fn normal_length() {
    catches(
        "normal-length",
        &[
            (WORLD, &[["normalize(normal)", "normal"]], "vec3 N"),
            (VIEW, &[["normalize(surface.facing)", "surface.facing"]], "result += shade"),
            (OLD, &[["normalize(v_normal)", "v_normal"]], "vec3 n ="),
        ],
    );
}

#[test]
fn normal_transform() {
    catches(
        "normal-transform",
        &[
            (
                WORLD,
                &[["mat3(transpose(inverse(model))) * aNormal", "vec3(model * vec4(aNormal, 1.0))"]],
                "normal = vec3",
            ),
            (VIEW, &[["normalMatrix * vertexNormal", "mat3(modelView) * vertexNormal"]], "surface.facing ="),
            (OLD, &[["mat3(u_worldInverseTranspose) * a_normal", "a_normal"]], "v_normal = a_normal"),
        ],
    );
}

#[test]
fn direction_length() {
    catches(
        "direction-length",
        &[
            (WORLD, &[["normalize(lightPosition - position)", "lightPosition - position"]], "vec3 L"),
            (WORLD, &[["normalize(cameraPosition - position)", "cameraPosition - position"]], "vec3 V"),
            (VIEW, &[["dot(l, n)", "dot(ray, n)"]], "float lambert"),
            (
                OLD,
                &[["= u_lamp - world.xyz", "= normalize(u_lamp - world.xyz)"], ["normalize(v_toLamp)", "v_toLamp"]],
                "vec3 n =",
            ),
        ],
    );
}

#[test]
fn mixed_spaces() {
    catches(
        "mixed-spaces",
        &[
            (WORLD, &[["normalize(normal)", "normalize(mat3(view) * normal)"]], "vec3 N"),
            (VIEW, &[["normalMatrix * vertexNormal", "vertexNormal"]], "surface.facing ="),
            (
                OLD,
                &[
                    ["u_viewProjection,", "u_view, u_projection,"],
                    ["u_viewProjection *", "u_projection * u_view *"],
                    ["= mat3(", "= mat3(u_view) * mat3("],
                ],
                "v_normal = mat3",
            ),
        ],
    );
}

#[test]
fn negative_light() {
    catches(
        "negative-light",
        &[
            (WORLD, &[["max(dot(N, L), 0.0)", "dot(N, L)"]], "float diffuse"),
            (
                WORLD,
                &[[
                    "clamp((dot(-L, normalize(lightDirection)) - 0.8) / 0.1, 0.0, 1.0)",
                    "min((dot(-L, lightDirection) - 0.8) / 0.1, 1.0)",
                ]],
                "float cone",
            ),
            (VIEW, &[["1.0 / (1.0 + spot.linear * length(ray))", "1.0 - length(ray) / 20.0"]], "float fade"),
            (OLD, &[["max(0.0, dot(n, l))", "dot(n, l)"]], "light = dot"),
        ],
    );
}

#[test]
fn specular_leak() {
    catches(
        "specular-leak",
        &[
            (WORLD, &[["24.5) * diffuse", "24.5)"]], "float specular"),
            (VIEW, &[["lambert > 0.0 ?", "lambert >= 0.0 ?"]], "float shine"),
            (OLD, &[["if (light > 0.0) ", ""]], "gleam = pow"),
        ],
    );
}

#[test]
fn no_falloff() {
    catches(
        "no-falloff",
        &[
            (
                WORLD,
                &[["(0.7 * diffuse + specular) * falloff", "(0.7 * diffuse + specular * falloff)"]],
                "color = vec4",
            ),
            (WORLD, &[[") * falloff", ")"]], "color = vec4"),
            (VIEW, &[["shine * fade", "shine"]], "return beam"),
            (OLD, &[["gleam * dimming", "gleam"]], "vec3 linear"),
        ],
    );
}

#[test]
fn cone_reversed() {
    catches(
        "cone-reversed",
        &[
            (
                WORLD,
                &[[
                    "clamp((dot(-L, normalize(lightDirection)) - 0.8)",
                    "clamp((0.9 - dot(-L, normalize(lightDirection)))",
                ]],
                "float cone",
            ),
            (VIEW, &[["= smoothstep(", "= 1.0 - smoothstep("]], "float beam"),
            (OLD, &[[">= u_limit", "< u_limit"], ["float u_limit;", "float u_limit = 0.9;"]], "if (dot"),
        ],
    );
}

#[test]
fn not_a_number() {
    catches(
        "not-a-number",
        &[
            (WORLD, &[["max(dot(reflect(-L, N), V), 0.0)", "dot(reflect(-L, N), V)"]], "float specular"),
            (VIEW, &[["clamp(dot(l, n), 0.0, 1.0)", "sqrt(dot(l, n))"]], "float lambert"),
            (OLD, &[["+ gleam * dimming", "+ gleam * dimming / light"]], "vec3 linear"),
        ],
    );
}

#[test]
fn a_comment_dismisses_a_check_and_no_other() {
    let text = changed(
        OLD,
        &[
            ["if (light > 0.0) ", ""],
            ["gleam * dimming", "gleam"],
            ["u_aim;", "u_aim; // @allow(cone-reversed, specular-leak)"],
        ],
    );
    let found = Folder::with("a.glsl", text).check("a.glsl");
    assert!(matches!(&found[..], [only] if only.starts_with("no-falloff")), "{found:?}");
}

#[test]
fn choices_of_style_are_no_faults() {
    let toon = ["0.7 * diffuse", "floor(diffuse * 4.0) / 4.0"];
    let hemisphere = ["0.05 +", "mix(vec3(0.1, 0.0, 0.0), vec3(0.0, 0.1, 0.2), 0.5 + 0.5 * dot(N, vec3(0, 1, 0))) +"];
    let distant_viewer = ["normalize(-surface.at)", "vec3(0.0, 0.0, 1.0)"];
    let by_hand =
        ["max(dot(N, L), 0.0)", "max(dot(N, lightPosition - position), 0.0) / length(lightPosition - position)"];
    let glass = ["falloff, 1.0)", "falloff, 0.3 + specular)"];
    let scattering = ["0.05 +", "pow(max(dot(V, -normalize(L + 0.3 * N)), 0.0), 12.0) * cone * falloff * lightColor +"];
    for (shader, change) in [
        (WORLD, toon),
        (WORLD, hemisphere),
        (VIEW, distant_viewer),
        (WORLD, by_hand),
        (WORLD, glass),
        (WORLD, scattering),
    ] {
        assert_eq!(Folder::with("a.glsl", changed(shader, &[change])).check("a.glsl"), [""; 0], "{change:?}");
    }
}

#[test]
fn what_only_works_by_our_feeding_is_named() {
    let with_eye = [
        ["uniform float shininess;", "uniform float shininess; uniform vec3 eye;"],
        ["(-surface.at)", "(eye - surface.at)"],
    ];
    let misnamed = [["u_lamp, u_eye;", "u_lampInView, u_eye;"], ["u_lamp -", "u_lampInView -"]];
    catches("host-must-send", &[(VIEW, &with_eye, "vec3 h ="), (OLD, &misnamed, "v_toLamp = ")]);
}

#[test]
fn terms_that_are_wrongly_weighted() {
    catches("ambient-per-light", &[(VIEW, &[["return beam", "return 0.1 * base + beam"]], "return 0.1")]);
    catches("lit-alpha", &[(OLD, &[["vec4(linear, 1.0)", "vec4(linear, 1.0) * light"]], "gl_FragColor")]);
    catches("falloff-distance", &[(WORLD, &[["1.0 / (1.0 + 0.2", "0.02 * (1.0 + 0.2"]], "float falloff")]);
    catches(
        "no-effect",
        &[
            (WORLD, &[[" + specular)", ")"]], "float specular"),
            (VIEW, &[["    for (", "    return;\n    for ("]], "return;"),
        ],
    );
}

#[test]
fn mixed_spaces_names_both_origins_and_json_carries_the_edit() {
    let folder = Folder::with("a.glsl", changed(WORLD, &[["inverse(model)", "inverse(view * model)"]]));
    let report: serde_json::Value = serde_json::from_str(&folder.run("check a.glsl --json").out).unwrap();
    let found = &report["diagnostics"][0];
    let help = found["help"].as_str().unwrap();
    assert!(help.contains("a.glsl:8") && help.contains("a.glsl:7"), "{help}");
    let text = "mat3(transpose(inverse(model))) * aNormal";
    let edit =
        serde_json::json!({"file": "a.glsl", "line": 8, "column": 14, "end_line": 8, "end_column": 62, "text": text});
    assert_eq!(found["edits"], serde_json::json!([edit]));
}

#[test]
fn fixing_mends_compile_errors_and_lighting_in_turn_and_leaves_what_is_not_proved() {
    let unproved = [" + specular)", ")"];
    let faulty = changed(WORLD, &[["distance(", "distanse("], ["normalize(normal)", "normal"], unproved]);
    let folder = Folder::with("a.glsl", faulty.replace('\n', "\r\n"));
    let run = folder.run("check a.glsl --fix");
    assert_eq!(folder.read("a.glsl"), changed(WORLD, &[unproved]).replace('\n', "\r\n"));
    assert!(run.status == 0 && run.err.contains("warning[no-effect]"), "{}", run.err);
}

#[test]
fn the_window_shows_a_fix_before_and_after_and_applies_it_as_a_step_of_undo() {
    let faulty = changed(WORLD, &[["(lightPosition - position)", "(position - lightPosition)"]]);
    let mut window = Window::open(Folder::with("a.glsl", &faulty), "a.glsl");
    window.session().until(|session| session.codes().contains(&"light-reversed".into()));
    let settings = window.session().state().document.settings.clone();
    window.harness.key_press(egui::Key::W);
    window.session();
    window.click(Role::Button, "Show me");
    let picture = window.session().picture().unwrap();
    let half = |x| image::imageops::crop_imm(&picture, x, 0, picture.width() / 2, picture.height()).to_image();
    assert!(mean_difference(&half(0), &half(picture.width() / 2)) > 1.0);
    assert!(window.session().state().document.settings == settings);
    window.click(Role::Button, "Apply fix");
    assert_eq!(window.folder.read("a.glsl"), SOUND[WORLD]);
    window.session().apply(Command::Undo);
    assert_eq!(window.folder.read("a.glsl"), faulty);
}

#[test]
fn the_source_shows_the_type_of_each_vector() {
    let mut window = Window::open(Folder::with("a.glsl", SOUND[VIEW]), "a.glsl");
    window.session().until(|session| !session.state().results.types.is_empty());
    let types = &window.session().state().results.types;
    let of = |name| types.iter().find(|own| own.name == name && own.is_given).map(|own| own.description.as_str());
    assert_eq!(of("ray"), Some("direction to the light in view space, not unit length"));
    assert_eq!(of("h"), Some("half vector in view space, unit length"));
    assert_eq!(of("base"), Some("colour"));
    window.click(Role::Button, "Source");
    window.harness.get_by_label("position in view space");
}
