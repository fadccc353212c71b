//! Shaders in the strings of the user's own program, and the values that the program gives them.

use crate::support::{Folder, Session, fixtures};

const VERTEX: &str = include_str!("hosts/lit.vert");
const FRAGMENT: &str = include_str!("hosts/lit.frag");

/// Each line in quotes of its own, with `between` after all but the last.
fn joined(text: &str, between: &str) -> String {
    text.lines().map(|line| format!("\"{line}\\n\"")).collect::<Vec<_>>().join(between)
}

/// The name and the text of a program in each language, with both stages in strings.
fn hosts(fragment: &str) -> Vec<(&'static str, String)> {
    let both = |declare: &dyn Fn(&str, &str) -> String| declare("first", VERTEX) + &declare("second", fragment);
    vec![
        ("joined.c", both(&|name, text| format!("/* é */ const char *{name} = {};\n", joined(text, "\n    ")))),
        ("escaped.c", both(&|name, text| format!("const char *{name} = {text:?};\n"))),
        ("raw.cpp", both(&|name, text| format!("auto {name} = R\"glsl({text})glsl\";\r\n"))),
        ("a.py", both(&|name, text| format!("# It's a comment.\n{name} = \'\'\'{text}\'\'\'\n"))),
        ("a.js", both(&|name, text| format!("const {name} = /* glsl */ `{text}`;\n"))),
        ("a.ts", both(&|name, text| format!("const {name}: string = [{}].join('');\n", joined(text, ",\n")))),
        ("a.html", both(&|name, text| format!("<p>It's</p><script id=\"{name}\" type=\"x-shader\">{text}</script>\n"))),
        ("a.rs", both(&|name, text| format!("static {name}: &'static str = r#\"{text}\"#;\n"))),
        ("A.java", both(&|name, text| format!("String {name} = {};\n", joined(text, " +\n    ")))),
        ("a.kt", both(&|name, text| format!("val {name} = \"\"\"{text}\"\"\".trimIndent()\n"))),
        ("a.cs", both(&|name, text| format!("const string {name} = @\"{text}\";\n"))),
        ("a.go", both(&|name, text| format!("var {name} = `{text}` + \"\\x00\"\n"))),
    ]
}

#[test]
fn one_shader_gives_the_same_pixels_from_every_language() {
    let folder = Folder::new();
    for file in fixtures("hosts") {
        std::fs::copy(&file, folder.path(file.file_name().unwrap().to_str().unwrap())).unwrap();
    }
    let wanted = folder.render("lit.vert lit.frag");
    for (name, text) in hosts(FRAGMENT) {
        assert!(Folder::with(name, text).render(name) == wanted, "{name}");
    }
}

#[test]
fn an_error_has_the_line_and_column_of_the_host() {
    for (name, text) in hosts(&FRAGMENT.replace("max(", "biggest(")) {
        let before = &text[..text.find("biggest").unwrap()];
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        assert_eq!(Folder::with(name, text).check(name), [format!("compile {name}:{line}:{column}")]);
    }
}

#[test]
fn a_number_is_written_back_through_escapes() {
    for (name, text) in hosts(FRAGMENT) {
        let folder = Folder::with(name, &text);
        folder.succeed(&format!("write {name} --set main.ambient=0.25"));
        assert_eq!(folder.read(name), text.replace("0.125", "0.25"));
    }
}

const PAINT: &str = "uniform vec3 paint; uniform float cone; void main() { gl_FragColor = vec4(paint * cone, 1.0); }";

#[test]
fn constants_are_filled_in_and_what_is_not_constant_is_named() {
    let script = "const level = 0.2;\nconst f = `void main() { gl_FragColor = vec4(${level}); }`;";
    assert_eq!(Folder::with("a.js", script).colour("a.js"), [51; 3]);
    let ran = Folder::with("a.js", script.replace("0.2", "Math.random()")).run("check a.js");
    assert!(ran.status == 1 && (ran.out + &ran.err).contains("level"));
}

#[test]
fn the_lit_program_opens_and_another_can_be_chosen() {
    let plain = "void main() { gl_FragColor = vec4(0.2); }";
    let script = format!("const plainFs = `{plain}`, litVs = `{VERTEX}`, litFs = `{FRAGMENT}`;");
    let folder = Folder::with("a.js", script);
    assert_eq!(folder.inspect("a.js")["lights"].as_array().unwrap().len(), 1);
    assert_eq!(folder.colour("a.js --program plain"), [51; 3]);
}

#[test]
fn values_come_from_the_host_and_go_back_in_its_form() {
    let host = "s.setVec3(\"paint\", 0.4f, 0.8f, 0.0f);\r\ns.setFloat(\"cone\", cos(radians(60.0f)));\r\n";
    let folder = Folder::with("a.frag", PAINT);
    folder.write("main.cpp", host);
    assert_eq!(folder.colour("a.frag --host main.cpp"), [51, 102, 0]);

    folder.succeed("write a.frag --host main.cpp --set paint=0.4,0.2,0 --set cone=1");
    assert_eq!(folder.read("main.cpp"), host.replace("0.8f", "0.2f").replace("60.0f", "0.0f"));
    assert_eq!(folder.read("a.frag"), PAINT);
}

#[test]
fn nothing_is_written_if_one_value_has_nowhere_to_go() {
    let host = "s.setVec3(\"paint\", 0.4f, 0.8f, 0.0f); s.setFloat(\"cone\", now());";
    let folder = Folder::with("a.frag", PAINT);
    folder.write("main.cpp", host);
    let ran = folder.run("write a.frag --host main.cpp --set paint=1 --set cone=1");
    assert!(ran.status == 1 && ran.err.contains("`cone`"), "{}", ran.err);
    assert_eq!(folder.read("main.cpp"), host);
}

#[test]
fn a_save_of_the_host_brings_its_new_code_and_values() {
    let host = format!("f = '{PAINT}'\np['paint'] = (0.2, 0.2, 0.2)\np['cone'] = 1\n");
    let folder = Folder::with("a.py", &host);
    let mut session = Session::open(&folder, "a.py");
    session.until_shows([51; 3]);
    folder.write("a.py", host.replace("0.2", "0.4"));
    session.until_shows([102; 3]);
    folder.write("a.py", host.replace("paint * cone", "paint * cone + paint + paint"));
    session.until_shows([153; 3]);
}

#[test]
fn a_shader_in_another_language_gets_one_true_sentence() {
    for (name, text, word) in [
        ("a.wgsl", "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }", "WGSL"),
        ("a.js", "const code = `@fragment fn main() -> @location(0) vec4f { return vec4f(1); }`;", "WGSL"),
        ("a.txt", "float4 main() : SV_Target { return 1; }", "HLSL"),
        ("a.shader", "shader_type spatial;\nvoid fragment() {}", "Godot"),
        ("a.shader", "Shader \"a\" { SubShader { Pass { CGPROGRAM ENDCG } } }", "Unity"),
        ("a.metal", "#include <metal_stdlib>\nusing namespace metal;", "Metal"),
        ("a.glsl", "#version 430\nlayout(local_size_x = 8) in;\nvoid main() {}", "compute"),
    ] {
        let folder = Folder::with(name, text);
        assert_eq!(folder.check(name), [format!("no-shader {name}")]);
        let ran = folder.run(&format!("check {name}"));
        assert!((ran.out + &ran.err).contains(word), "{text}");
    }
}
