//! The language server on its own. Most places are after characters that take one or two units of UTF-16.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::support::Folder;

const VERTEX: &str = include_str!("hosts/lit.vert");
const FRAGMENT: &str = include_str!("lsp/lit.frag");
const LIBRARY: &str = include_str!("lsp/lamp.glsl");

fn project() -> Folder {
    let folder = Folder::with("lit.vert", VERTEX);
    folder.write("lit.frag", FRAGMENT);
    folder.write("lib/lamp.glsl", LIBRARY);
    folder
}

fn labels(items: &Value) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn an_unsaved_error_is_placed_exactly_and_its_quick_fix_mends_it() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lit.frag");
    editor.replace("lit.frag", "normalize(facing)", "normalise(facing)");
    let errors = editor.until_codes("lit.frag", &["compile"]);
    assert_eq!(errors[0]["range"]["start"], editor.position("lit.frag", "|normalise"));
    assert_eq!(errors[0]["range"]["end"], editor.position("lit.frag", "normalise|"));

    editor.fix("lit.frag");
    assert_eq!(editor.text("lit.frag"), FRAGMENT);
    editor.until_codes("lit.frag", &[]);
    assert_eq!(folder.read("lit.frag"), FRAGMENT);
}

#[test]
fn a_lighting_check_comes_with_its_fix() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lit.frag");
    editor.replace("lit.frag", "normalize(facing)", "facing");
    assert_eq!(editor.until_codes("lit.frag", &["normal-length"])[0]["severity"], 2);
    editor.fix("lit.frag");
    assert_eq!(editor.text("lit.frag"), FRAGMENT);
    editor.until_codes("lit.frag", &[]);
}

#[test]
fn an_include_is_checked_as_its_includer_sees_it() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lib/lamp.glsl");
    // `point` is declared only in the includer, so it is the one error that this must not give.
    editor.replace("lib/lamp.glsl", "lamp.tint", "lamp.tin");
    let errors = editor.until_codes("lib/lamp.glsl", &["compile"]);
    assert_eq!(errors[0]["range"]["start"]["line"], editor.position("lib/lamp.glsl", "|lamp.tin")["line"]);
    editor.close("lib/lamp.glsl");
    editor.until_codes("lib/lamp.glsl", &[]);
}

#[test]
fn a_change_to_one_stage_can_be_an_error_in_its_partner() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lit.vert");
    editor.set("lit.vert", VERTEX.replace("facing", "turned"));
    editor.until_codes("lit.frag", &["unwritten-input"]);
}

#[test]
fn a_vertex_shader_with_no_partner_is_checked_too() {
    let folder = Folder::with("a.vert", VERTEX.replace("projection * view", "oops * view"));
    let mut editor = Editor::start(&folder);
    editor.open("a.vert");
    editor.until_codes("a.vert", &["compile"]);
}

#[test]
fn each_shader_in_a_host_is_served_and_nothing_else_in_it() {
    let second = "uniform float gain; void main() { /* é😀 */ gl_FragColor = vec4(gain); }";
    let host = format!("oops(((;\nconst aFs = `void main() {{ gl_FragColor = vec4(1); }}`;\nconst bFs = `{second}`;\n");
    let folder = Folder::with("a.js", &host);
    folder.write("b.h", "int not_glsl(char *text);");
    let mut editor = Editor::start(&folder);
    editor.open("b.h");
    editor.open("a.js");
    assert_eq!(editor.ask_at("hover", "a.js", "oo|ps"), Value::Null);
    assert_eq!(editor.ask_at("completion", "a.js", "oo|ps"), Value::Null);
    assert_eq!(
        editor.ask_at("definition", "a.js", "vec4(ga|in")["range"]["start"],
        editor.position("a.js", "float |gain")
    );

    editor.replace("a.js", "vec4(gain)", "vec4(gian)");
    assert_eq!(editor.until_codes("a.js", &["compile"])[0]["range"]["start"], editor.position("a.js", "|gian"));
    editor.fix("a.js");
    assert_eq!(editor.text("a.js"), host);
    assert!(editor.diagnostics("b.h").is_empty());
}

#[test]
fn hover_and_hints_give_the_space_and_the_role_and_outlast_an_error() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lit.frag");
    editor.open("lib/lamp.glsl");
    editor.eventually(|editor| editor.ask("inlayHint", "lit.frag").pop());
    editor.replace("lit.frag", "void main", "\n\nvec3 half typed(\nvoid main");
    editor.until_codes("lit.frag", &["compile"]);

    let hint = json!([editor.position("lit.frag", "vec3 N|"), ": world"]);
    assert!(editor.ask("inlayHint", "lit.frag").iter().any(|own| json!([own["position"], own["label"]]) == hint));
    let mut hover =
        |name, marked| editor.ask_at("hover", name, marked)["contents"]["value"].as_str().unwrap().to_owned();
    assert_eq!(hover("lit.frag", "shade(key, |N"), "```glsl\nvec3 N\n```\n\nNormal in world space, unit length");
    assert!(hover("lib/lamp.glsl", "lamp.pl|ace").contains("**light.position, world**: subtracted from"));
    assert!(hover("lit.frag", "norma|lize").contains("vec3 normalize(vec3)"));
}

#[test]
fn definitions_lead_across_includes_and_stages() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    for name in ["lit.vert", "lib/lamp.glsl", "lit.frag"] {
        editor.open(name);
    }
    editor.replace("lit.frag", "color = ", "oops( color = ");
    editor.until_codes("lit.frag", &["compile"]);
    for (from, marked, to, target) in [
        ("lit.frag", "sha|de(key", "lib/lamp.glsl", "vec3 |shade"),
        ("lit.frag", "key, N|", "lit.frag", "vec3 |N"),
        ("lit.frag", "(fac|ing)", "lit.frag", "point, |facing"),
        ("lit.frag", "point, fac|ing", "lit.vert", "point, |facing"),
        ("lit.frag", "lib/la|mp", "lib/lamp.glsl", "|struct"),
        ("lib/lamp.glsl", "lamp.ti|nt", "lib/lamp.glsl", "vec3 |tint"),
        ("lib/lamp.glsl", "- po|int", "lit.frag", "vec3 |point"),
    ] {
        let found = editor.ask_at("definition", from, marked);
        assert_eq!(
            json!([found["uri"], found["range"]["start"]]),
            json!([editor.uri(to), editor.position(to, target)]),
            "{marked}"
        );
    }
    let symbols = editor.ask("documentSymbol", "lib/lamp.glsl");
    let names: Vec<_> = symbols.iter().map(|own| json!([own["name"], own["children"][1]["name"]])).collect();
    assert_eq!(names, [json!(["Lamp", "tint"]), json!(["shade", null])]);
}

#[test]
fn completion_offers_what_can_stand_there() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lit.frag");
    let mut offered = |typed: &str| {
        editor.set("lit.frag", FRAGMENT.replace("color = ", &format!("/* é😀 */ {typed}\n    color = ")));
        editor.ask_at("completion", "lit.frag", &format!("{typed}|\n"))
    };
    let names = offered("float x = s");
    assert!(["shade", "N", "key", "smoothstep", "gl_FragCoord"].iter().all(|name| labels(&names).contains(name)));
    assert!(!labels(&names).contains(&"toLight"), "that is a local of another function");
    assert_eq!(labels(&offered("dot(key.")), ["place", "tint"]);
    assert!(labels(&offered("key.tint.")).contains(&"rgb"));
    assert!(labels(&offered("// @")).contains(&"range"));
    assert!(labels(&offered("// @role(light.")).contains(&"position"));
}

#[test]
fn a_bright_colour_is_picked_by_its_hue_and_keeps_its_brightness() {
    let folder = project();
    let mut editor = Editor::start(&folder);
    editor.open("lit.frag");
    let colors = editor.ask("documentColor", "lit.frag");
    assert_eq!(colors.len(), 1, "{colors:?}");
    assert_eq!(colors[0]["range"]["start"], editor.position("lit.frag", "|vec3(2.0, 1.0"));
    assert_eq!(colors[0]["color"], json!({ "red": 1.0, "green": 0.5, "blue": 0.25, "alpha": 1.0 }));
    let color = json!({ "red": 0.25, "green": 1, "blue": 0, "alpha": 1 });
    let params =
        json!({ "textDocument": { "uri": editor.uri("lit.frag") }, "range": colors[0]["range"], "color": color });
    assert_eq!(labels(&editor.request("textDocument/colorPresentation", params)), ["vec3(0.5, 2.0, 0.0)"]);
}

#[test]
fn the_editors_options_give_include_folders_and_macros() {
    let folder = project();
    folder.write("lit.frag", FRAGMENT.replace("lib/lamp", "lamp").replace("normalize(facing)", "UNIT(facing)"));
    let options = json!({ "includeFolders": ["lib"], "defines": ["UNIT="] });
    let mut editor = Editor::run(&folder, &mut folder.program("lsp"), options);
    editor.open("lit.frag");
    editor.until_codes("lit.frag", &["normal-length"]);
}

#[test]
fn without_gl_it_gives_what_the_analysis_can() {
    let folder = project();
    let mut program = folder.native_program("lsp");
    let mut editor = Editor::run(&folder, program.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none"), Value::Null);
    editor.open("lit.frag");
    assert!(editor.next("window/showMessage")["message"].as_str().unwrap().contains("no OpenGL"));
    editor.eventually(|editor| {
        editor.ask_at("hover", "lit.frag", "lightCo|lor")["contents"]["value"].as_str()?.find("light.color")
    });
    editor.replace("lit.frag", "N), 1.0);", "N), 1.0)");
    editor.until_codes("lit.frag", &["no-analysis"]);
    editor.replace("lit.frag", "lib/lamp", "gone");
    editor.until_codes("lit.frag", &["missing-include"]);
}

#[test]
fn a_burst_of_typing_is_not_built_key_by_key_and_the_server_ends_when_asked() {
    let folder = project();
    let mut program = folder.program("lsp");
    program.env("RELIGHT_LOG", "debug").stderr(std::fs::File::create(folder.path("log")).unwrap());
    let mut editor = Editor::run(&folder, &mut program, Value::Null);
    editor.open("lit.frag");
    for count in 1..=200 {
        editor.set("lit.frag", FRAGMENT.replace("(facing)", &format!("(oops{count})")));
    }
    editor.until(|editor| {
        editor.diagnostics("lit.frag").iter().any(|own| own["message"].to_string().contains("oops200"))
    });
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.0.wait().unwrap().success());
    assert!((1..100).contains(&folder.read("log").matches("is compiled").count()));
}
