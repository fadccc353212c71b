//! Mistakes that are planted in sound shaders must be found at their line, and mended to the picture that was there.

use crate::support::{Folder, mean_difference};

/// Each mistake replaces the first of two texts by the second.
struct Style {
    sound: &'static str,
    mistakes: &'static [[&'static str; 2]],
}

const STYLES: [Style; 5] = [
    Style {
        sound: include_str!("sound/world.glsl"),
        mistakes: &[
            ["position = vec3(model *", "position = vec3(view * model *"],
            ["vec4(aPosition, 1.0)", "vec4(aPosition, 0.0)"],
            ["mat3(transpose(inverse(model))) * aNormal", "aNormal"],
            ["mat3(transpose(inverse(model))) * aNormal", "vec3(model * vec4(aNormal, 1.0))"],
            ["inverse(model)", "inverse(view * model)"],
            ["normalize(normal)", "normal"],
            ["normalize(lightPosition - position)", "normalize(position - lightPosition)"],
            ["normalize(cameraPosition - position)", "cameraPosition - position"],
            ["normalize(cameraPosition - position)", "normalize(position - cameraPosition)"],
            ["max(dot(N, L), 0.0)", "dot(N, L)"],
            ["reflect(-L, N)", "reflect(L, N)"],
            ["reflect(-L, N), V", "reflect(-L, N), N"],
            ["max(dot(reflect(-L, N), V), 0.0)", "dot(reflect(-L, N), V)"],
            ["distance(lightPosition, position)", "length(lightPosition)"],
            ["specular) * falloff", "specular * falloff)"],
        ],
    },
    Style {
        sound: include_str!("sound/view.glsl"),
        mistakes: &[
            ["normalMatrix * vertexNormal", "mat3(modelView) * vertexNormal"],
            ["normalMatrix * vertexNormal", "vertexNormal"],
            ["(modelView * vec4(vertex, 1.0)).xyz", "(projection * modelView * vec4(vertex, 1.0)).xyz"],
            ["normalize(surface.facing)", "surface.facing"],
            ["ray / length(ray)", "ray"],
            ["= smoothstep(", "= 1.0 - smoothstep("],
            ["l + normalize", "l - normalize"],
            ["normalize(l + normalize(-surface.at))", "l + normalize(-surface.at)"],
            ["lambert > 0.0 ?", "lambert >= 0.0 ?"],
            ["shine * fade", "shine"],
            ["result += shade", "result = shade"],
        ],
    },
    Style {
        sound: include_str!("sound/old.glsl"),
        mistakes: &[
            ["u_lamp - world.xyz", "u_lamp - a_position.xyz"],
            ["u_eye - world.xyz", "world.xyz - u_eye"],
            ["mat3(u_worldInverseTranspose) * a_normal", "a_normal"],
            ["normalize(v_toEye)", "v_toEye"],
            ["light = max(", "float light = max("],
            ["if (light > 0.0) ", ""],
            ["normalize(l + v)", "normalize(l - v)"],
            ["gleam * dimming", "gleam"],
        ],
    },
    Style {
        sound: include_str!("sound/metal.glsl"),
        mistakes: &[
            ["uNormalMatrix * inNormal", "mat3(uModel) * inNormal"],
            ["normalize(vNormal)", "vNormal"],
            ["normalize(ray)", "normalize(-ray)"],
            ["normalize(l + v)", "normalize(v - l)"],
            ["max(dot(n, l), 0.0)", "max(dot(n, l), 1.0)"],
            [" * (1.0 - uMetallic)", ""],
            ["(1.0 - uMetallic)", "uMetallic"],
            ["12.0 / (d * d)", "12.0 / d * d"],
            ["total += (diffuse", "total = (diffuse"],
            [" * falloff * nl", " * nl"],
        ],
    },
    Style {
        sound: include_str!("sound/bumps.glsl"),
        mistakes: &[
            ["(model * vec4(position, 1.0)).xyz", "mat3(model) * position"],
            ["mat3(t, cross(n, t), n)", "mat3(cross(n, t), t, n)"],
            ["at.xy).r", "at.xy).g"],
            ["at.z - 0.005", "at.z"],
            [".xyz * 2.0 - 1.0", ".xyz"],
            ["frame * bump", "bump * frame"],
            ["normalize(eyePos - place)", "normalize(eyePos)"],
            ["dot(r, v)", "dot(r, l)"],
            ["gleam = pow", "float gleam = pow"],
            ["gleam * lightColor * lightIntensity", "gleam * lightColor"],
            ["facing * lightColor * lightIntensity", "vec3(facing) * lightIntensity"],
            ["light += glossy", "light = glossy"],
            ["vec3(0.1);", "vec3(0.1) * base.rgb;"],
        ],
    },
];

/// The model is turned, moved and stretched, so that no mistake in a transform is hidden.
const SCENE: &str = "a.glsl --model torus --turn 20,30,10 --move 0.2,0.1,0 --scale 1,1.5,0.8 --light 1,2.5,2";

#[test]
fn sound_shaders_of_every_style_get_no_warning() {
    for Style { sound, .. } in STYLES {
        assert_eq!(Folder::with("a.glsl", sound).check_on_any_driver("a.glsl"), [""; 0], "{sound}");
    }
}

#[test]
fn nine_in_ten_are_found_at_their_line_and_eight_in_ten_are_mended() {
    let (mut all, mut unfound, mut unmended) = (0, Vec::new(), Vec::new());
    for Style { sound, mistakes } in STYLES {
        let original = Folder::with("a.glsl", sound).render(SCENE);
        for [from, to] in mistakes {
            let line = sound[..sound.find(from).unwrap()].matches('\n').count() + 1;
            let folder = Folder::with("a.glsl", sound.replacen(from, to, 1));
            let said = folder.run("check a.glsl --fix").err;
            let first_place = said.split_once("a.glsl:").and_then(|(_, place)| place.split(':').next()?.parse().ok());
            all += 1;
            if first_place != Some(line) {
                unfound.push(format!("{from} => {to}, line {line}:\n{said}"));
            }
            if folder.read("a.glsl") != sound && mean_difference(&folder.render(SCENE), &original) > 0.25 {
                unmended.push(format!("{from} => {to}:\n{said}"));
            }
        }
    }
    let report = format!("of {all}, not found:\n{}\nnot mended:\n{}", unfound.join("\n"), unmended.join("\n"));
    println!("{} not found and {} not mended {report}", unfound.len(), unmended.len());
    assert!(10 * unfound.len() <= all && 5 * unmended.len() <= all, "{report}");
}
