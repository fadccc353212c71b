//! Each lighting check, on three sound shaders that are written in different ways, and on a faulty form of each.

use relight::app::{Command, Lab};
use relight::lab::Showing;

use crate::support::{Folder, Session};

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
            (WORLD, &[["normalize(normal)", "normal"]], "float diffuse"),
            (VIEW, &[["normalize(surface.facing)", "surface.facing"]], "float lambert"),
            (OLD, &[["normalize(v_normal)", "v_normal"]], "light = max"),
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
            (OLD, &[["mat3(u_worldInverseTranspose) * a_normal", "a_normal"]], "attribute vec3 a_normal"),
        ],
    );
}

#[test]
fn direction_length() {
    catches(
        "direction-length",
        &[
            (WORLD, &[["normalize(lightPosition - position)", "lightPosition - position"]], "float diffuse"),
            (WORLD, &[["normalize(cameraPosition - position)", "cameraPosition - position"]], "float specular"),
            (VIEW, &[["dot(l, n)", "dot(ray, n)"]], "float lambert"),
            (
                OLD,
                &[["= u_lamp - world.xyz", "= normalize(u_lamp - world.xyz)"], ["normalize(v_toLamp)", "v_toLamp"]],
                "light = max",
            ),
        ],
    );
}

#[test]
fn mixed_spaces() {
    catches(
        "mixed-spaces",
        &[
            (WORLD, &[["normalize(normal)", "normalize(mat3(view) * normal)"]], "float diffuse"),
            (VIEW, &[["normalMatrix * vertexNormal", "vertexNormal"]], "float lambert"),
            (
                OLD,
                &[
                    ["u_viewProjection,", "u_view, u_projection,"],
                    ["u_viewProjection *", "u_projection * u_view *"],
                    ["= mat3(", "= mat3(u_view) * mat3("],
                ],
                "light = max",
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
            (WORLD, &[[") * falloff", ")"]], "float falloff"),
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
fn the_window_finds_a_fault_shows_it_and_sees_it_mended() {
    let folder = Folder::with("a.glsl", changed(WORLD, &[["normalize(normal)", "normal"]]));
    let mut session = Session::open(&folder, "a.glsl");
    session.until(|session| session.codes() == ["normal-length"]);
    let settings = session.state().document.settings.clone();
    let proof = session.state().results.findings[0].proof.clone();
    session.apply(Command::SetLab(Lab { showing: Showing::Proof(proof.unwrap().into()), ..Lab::default() }));
    // The middle of each half lies between four pixels.
    let gap = |session: &Session| {
        let Some(picture) = session.picture() else { return 0 };
        let middle = |x: u32| (0..4).map(|n| u32::from(picture.get_pixel(x - n % 2, 48 - n / 2)[0])).sum::<u32>() / 4;
        middle(24).abs_diff(middle(72))
    };
    let before = gap(&session);
    assert!(before > 10 && session.state().document.settings == settings);
    folder.write("a.glsl", SOUND[WORLD]);
    session.until(|session| gap(session) < before / 3 && session.codes().is_empty());
}
