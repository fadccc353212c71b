//! The code that `relight values` prints sets what the shader is really fed.

use glam::Vec3;
use serde_json::{Value, json};

use crate::support::Folder;

const VERTEX: &str = include_str!("values/two.vert");
const FRAGMENT: &str = include_str!("values/two.frag");
/// The plane fills the picture, and the second light is off.
const SCENE: &str = "two.frag --preset dark --model plane --camera 0.3,2,0.6 --light 0.5,1,-0.5 --size 96x96";

fn two_lights() -> Folder {
    let folder = Folder::with("two.vert", VERTEX);
    folder.write("two.frag", FRAGMENT);
    folder.write("presets/two/dark.toml", "version = 1\n[lights]\n\"lights[1]\" = { on = false }\n");
    folder
}

#[test]
fn a_view_space_light_is_given_in_view_space_and_a_dark_one_is_black() {
    let values: Value = serde_json::from_str(&two_lights().succeed(&format!("values {SCENE} --as json"))).unwrap();
    let position: [f32; 3] = serde_json::from_value(values["lights[0].position"].clone()).unwrap();
    let view: [f32; 16] = serde_json::from_value(values["modelView"].clone()).unwrap();
    let wanted = glam::Mat4::from_cols_array(&view).transform_point3(Vec3::new(0.5, 1.0, -0.5));
    assert!(Vec3::from(position).abs_diff_eq(wanted, 1e-5), "{position:?}");
    assert_eq!(values["lights[1].color"], json!([0.0, 0.0, 0.0]));
}

#[test]
fn each_form_is_in_its_own_language() {
    let folder = two_lights();
    for (form, line) in [
        ("c", "glUniform1f(glGetUniformLocation(program, \"shininess\"), 20.0f);"),
        ("setters", "shader.setFloat(\"shininess\", 20.0f);"),
        ("webgl", "gl.uniform1f(gl.getUniformLocation(program, \"shininess\"), 20.0);"),
        ("three", "  shininess: { value: 20.0 },"),
        ("moderngl", "program[\"shininess\"].value = 20.0"),
        ("glow", "gl.uniform_1_f32(gl.get_uniform_location(program, \"shininess\").as_ref(), 20.0);"),
    ] {
        let code = folder.succeed(&format!("values {SCENE} --set shininess=20 --as {form}"));
        assert!(code.lines().any(|own| own == line), "{code}");
        assert!(code.lines().any(|own| own.contains("lights") && own.ends_with("depends on the camera")), "{code}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_c_form_draws_the_same_picture_in_a_c_program() {
    use std::process::Command;

    let folder = two_lights();
    folder.write("values.inc", folder.succeed(&format!("values {SCENE} --as c")));
    folder.write("draw.c", include_str!("values/draw.c"));
    let mut compiler = Command::new("cc");
    compiler.current_dir(folder.path("")).args(["draw.c", "-Wall", "-Werror", "-o", "draw", "-lEGL", "-lGL"]);
    assert!(compiler.status().unwrap().success());

    let drawn = Command::new(folder.path("draw")).args([VERTEX, FRAGMENT]).output().unwrap();
    assert!(drawn.status.success());
    let picture = image::imageops::flip_vertical(&image::RgbImage::from_raw(96, 96, drawn.stdout).unwrap());
    let wanted = folder.render(SCENE);
    assert!(wanted.get_pixel(48, 48)[0] > 50);
    assert!(crate::support::mean_difference(&picture, &wanted) < 0.5);
}

#[test]
fn a_uniform_goes_back_into_its_initialiser() {
    let text = |gain: &str, tint: &str| {
        let uniforms = format!("uniform float gain = {gain}, other = 1.0;\nuniform vec3 tint = vec3({tint});");
        crate::support::flat(&uniforms, "gain * other * tint")
    };
    let folder = Folder::with("a.frag", text("1", "0.5"));
    folder.succeed("write a.frag --set gain=0.8 --set tint=1,0.5,0.25");
    assert_eq!(folder.read("a.frag"), text("0.8", "1.0, 0.5, 0.25"));
}
