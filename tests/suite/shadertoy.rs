//! Shadertoy's exports, loose files and inputs.

use glam::Vec2;
use relight::app::Command;
use serde_json::{Value as Json, json};

use crate::support::{Folder, Session};

/// `body` sets `o`. It can read channel 0 as `c(0)`, in levels of 255.
pub fn tab(body: &str) -> String {
    format!(
        "#define c(n) (255.0 * texelFetch(iChannel##n, ivec2(p), 0))\nvoid mainImage(out vec4 o, in vec2 p) {{\n    {body}\n}}\n"
    )
}

/// A counts the frames. B, which runs after it, and C, which reads the later D, show what each has seen.
const BUFFERS: [&str; 4] =
    ["o = (c(0) + STEP) / 255.0;", "o = c(0) * 10.0 / 255.0;", "o = c(3) / 255.0;", "o = vec4(iFrame + 100) / 255.0;"];
const IMAGE: &str = "o = vec4(c(0).a, c(1).r, c(2).r, 0) / 255.0;";
const COMMON: &str = "const float STEP = 1.0;";

fn export(ids: [Json; 4], kind_key: &str) -> Json {
    let inputs = (0..4)
        .rev()
        .map(|index| json!({ "id": ids[index], "channel": index, kind_key: "buffer", "sampler": { "vflip": "true" } }));
    let inputs: Vec<Json> = inputs.collect();
    let buffer = |index: usize| json!({ "type": "buffer", "code": tab(BUFFERS[index]), "inputs": inputs, "outputs": [{ "id": ids[index] }] });
    let [image, common] = [("image", tab(IMAGE)), ("common", COMMON.into())]
        .map(|(kind, code)| json!({ "type": kind, "code": code, "inputs": inputs }));
    json!({ "ver": "0.1", "renderpass": [image, buffer(0), buffer(1), common, buffer(2), buffer(3)] })
}

pub fn site_export() -> Json {
    export(["4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"].map(Json::from), "type")
}

#[test]
fn a_pass_sees_this_frames_earlier_buffers_and_the_last_frames_others() {
    let folder = Folder::with("site.json", site_export().to_string());
    folder
        .write("api.json", format!("{:#}", json!({ "Shader": export([257, 258, 259, 260].map(Json::from), "ctype") })));
    folder.write("list.JSON", format!("\u{feff}[{}]", site_export()));
    for (name, text) in ["Buffer A.glsl", "bufB.frag", "buffer_c.glsl", "Buf D.glsl"].iter().zip(BUFFERS) {
        folder.write(&format!("loose/{name}"), tab(text));
    }
    folder.write("loose/Image.glsl", tab(IMAGE));
    folder.write("loose/Common.glsl", COMMON);
    for path in ["site.json", "api.json", "list.JSON", "loose", "loose/Common.glsl"] {
        assert_eq!(folder.colour(path), [1, 10, 0], "{path}");
        // Frame 6.
        assert_eq!(folder.colour(&format!("{path} --time 0.1")), [7, 70, 105], "{path}");
        assert_eq!(folder.colour(&format!("{path} --time 0.1 --set STEP=2")), [14, 140, 105], "{path}");
    }
}

#[test]
fn an_error_in_an_export_is_at_its_pass_and_line() {
    for (pass, code, place) in [
        (2, tab("o = vec4(oops);"), "compile a.json#Buffer B:3:14"),
        (3, format!("{COMMON}\nfloat f() {{ return oops; }}"), "compile a.json#Common:2:20"),
        (0, tab("o = vec4(0); while (o.r < p.x + 1.0) o.g += 1.0;"), "endless-loop a.json#Image:3:18"),
    ] {
        let mut broken = site_export();
        broken["renderpass"][pass]["code"] = code.into();
        assert_eq!(Folder::with("a.json", broken.to_string()).check("a.json"), [place]);
    }
    assert_eq!(Folder::with("a.json", "{\"renderpass\": [{").check("a.json"), ["no-shader a.json"]);
}

#[test]
fn missing_media_and_sound_get_a_note() {
    let inputs = json!([{ "channel": 0, "ctype": "texture" }, { "channel": 1, "ctype": "volume" }, { "channel": 2, "ctype": null }]);
    let code = tab(
        "o = texture(iChannel0, p) + texture(iChannel1, p.xxy) * texture(iChannel2, p.xxy) + texture(iChannel3, p);",
    );
    let passes =
        json!([{ "type": "image", "code": code, "inputs": inputs }, { "type": "sound", "code": "not even GLSL" }]);
    let folder = Folder::with("a.json", json!({ "renderpass": passes }).to_string());
    let notes = folder.check("a.json");
    assert_eq!(
        notes,
        [
            "skipped-pass a.json",
            "stand-in a.json#Image:3:17",
            "stand-in a.json#Image:3:41",
            "stand-in a.json#Image:3:69"
        ]
    );
    let chosen = "a.json --set iChannel0=grey --set iChannel1=black --set iChannel2=white";
    assert_eq!((folder.check(chosen).len(), folder.colour(chosen)), (1, [128; 3]));
}

#[test]
fn a_loose_file_can_say_what_its_channels_read() {
    let folder = Folder::with("trail.glsl", "#iChannel0 \"self\"\n".to_owned() + &tab("o = (c(0) + 2.0) / 255.0;"));
    image::RgbImage::new(30, 7).save(folder.path("a.png")).unwrap();
    let lines = "#iChannel1 \"file://trail.glsl\"\r\n#iChannel2 'file://a.png'\r\n#iChannel2::WrapMode \"Clamp\"\r\n";
    folder.write("a.glsl", lines.to_owned() + &tab("o = vec4(c(1).r, iChannelResolution[2].xy + c(2).r, 0) / 255.0;"));
    assert_eq!((folder.colour("a.glsl --time 0.05"), folder.check("a.glsl")), ([8, 30, 7], vec![]));
}

#[test]
fn variables_and_the_colour_start_as_on_the_site() {
    let folder = Folder::with(
        "a.glsl",
        tab("for (float i, d; i++ < 5.0;) o.r += d += 0.04; o.g = o.a * iResolution.z; o.b += iTimeDelta;"),
    );
    assert_eq!((folder.colour("a.glsl"), folder.check("a.glsl")), ([153, 255, 4], vec![]));
}

#[test]
fn the_mouse_and_the_keys_are_as_on_the_site() {
    let folder =
        Folder::with("mouse.glsl", tab("o = vec4(iMouse.x + 100.0, iMouse.z + 100.0, iMouse.w + 100.0, 0) / 255.0;"));
    let mut session = Session::open(&folder, "mouse.glsl");
    for (command, wanted) in [
        (Command::Point(Vec2::ONE), [100; 3]),
        (Command::Press(Some(Vec2::new(0.25, 0.5))), [124, 124, 148]),
        (Command::Step, [124, 124, 52]),
        (Command::Press(Some(Vec2::new(0.75, 0.0))), [172, 124, 52]),
        (Command::Press(None), [172, 76, 52]),
        (Command::Play(true), [172, 76, 52]),
        (Command::Press(Some(Vec2::new(0.25, 0.5))), [124, 124, 52]),
        (Command::Play(false), [124, 124, 52]),
    ] {
        session.apply(command);
        assert_eq!(session.colour(), Some(wanted));
    }
    let rows = "for (int row = 0; row < 3; row++) o[row] = texelFetch(iChannel0, ivec2(65, row), 0).r;";
    folder.write("keys.glsl", "#iChannel0 'keyboard'\n".to_owned() + &tab(rows));
    session.apply(Command::Open(vec![folder.path("keys.glsl")]));
    for (command, wanted) in [
        (Command::Key(65, true), [255; 3]),
        (Command::Step, [255, 0, 255]),
        (Command::Key(65, false), [0, 0, 255]),
        (Command::Key(65, true), [255, 255, 0]),
    ] {
        session.apply(command);
        assert_eq!(session.colour(), Some(wanted));
    }
}

#[test]
fn a_dragged_number_is_written_into_the_exports_string() {
    let before = r#"{"renderpass": [{"code": "// é \u00e9 \"q\" \ud83d\ude00 😀\r\nvoid mainImage(out vec4 o, vec2 p) {\n\tfloat k = 0.2;\n\to = vec4(k);\n}"}]}"#;
    let folder = Folder::with("a.json", before);
    let mut session = Session::open(&folder, "a.json");
    session.set("mainImage.k", &[0.6]);
    session.apply(Command::WriteToSource);
    assert_eq!((folder.read("a.json"), session.colour()), (before.replace("0.2", "0.6"), Some([153; 3])));
}
