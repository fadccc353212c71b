//! One mistake gives one error, in plain words, with advice that works.

use relight::app::Command;
use relight::base::diagnostic::{Code, Diagnostic};

use crate::support::{Folder, Session, flat};

/// The message and the help of each diagnostic.
fn words(folder: &Folder) -> Vec<(String, String)> {
    let report: serde_json::Value = serde_json::from_str(&folder.run("check --json a.frag").out).unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    report["diagnostics"].as_array().unwrap().iter().map(|one| (text(&one["message"]), text(&one["help"]))).collect()
}

#[test]
fn one_mistake_gives_one_error_in_plain_words() {
    for (body, line, message, help) in [
        ("float a = 1.0\nfloat b = a;", 4, "a `;` is missing after `1.0`", ""),
        ("float a = max(1.0, 2.0;", 4, "a `)` is missing after `2.0`", ""),
        ("flaot a = 1.0;", 4, "`flaot` is not a type or a keyword", "did you mean `float`?"),
        ("float a = lenght(o);\no *= a + lenght(o);", 4, "`lenght`", "did you mean `length`?"),
        ("o = lerp(o, o, 0.5);", 4, "`lerp`", "did you mean `mix`?"),
        (
            "o = vec4(clamp(0.5, o.rgb, o.rgb), 1.0);",
            4,
            "`clamp` cannot be called with (float, vec3, vec3)",
            "it takes",
        ),
        ("o = o.rgb * 0.5;", 4, "vec3", "adds a fourth component"),
        ("vec3 c = o + o;", 4, "vec4", "takes the first three"),
        ("total = total + o.rgb;", 4, "`total` is not declared", "vec3 total = vec3(0);"),
    ] {
        let folder =
            Folder::with("a.frag", format!("#version 330 core\nout vec4 o;\nvoid main() {{ o = vec4(1);\n{body}\n}}"));
        let found = words(&folder);
        assert!(found.len() == 1 && found[0].0.contains(message) && found[0].1.contains(help), "{body}: {found:?}");
        assert!(folder.check("a.frag")[0].starts_with(&format!("compile a.frag:{line}:")), "{body}");
    }
}

#[test]
fn the_declarations_that_are_advised_make_the_shader_work() {
    let body = "out vec3 vNormal;\nvoid main() {\nvNormal = normalMatrix * normal;\ngl_Position = mvpMatrix * vec4(position, 1);\n}";
    let folder = Folder::with("a.frag", flat("in vec3 vNormal;", "vNormal * 0.5 + 0.5"));
    folder.write("a.vert", format!("#version 330 core\n{body}"));
    let advised: Vec<String> = words(&folder).iter().map(|(_, help)| help.lines().last().unwrap().to_owned()).collect();
    assert_eq!(
        advised,
        ["uniform mat3 normalMatrix;", "in vec3 normal;", "uniform mat4 mvpMatrix;", "in vec3 position;"]
    );
    folder.write("a.vert", format!("#version 330 core\n{}\n{body}", advised.concat()));
    assert_eq!(folder.check("a.frag"), [""; 0]);
}

#[test]
fn an_input_that_no_stage_writes_is_an_error_and_the_last_picture_stays() {
    let vertex = |rest: &str| format!("#version 330 core\nin vec2 p; {rest} gl_Position = vec4(p, 0, 1); }}");
    let folder = Folder::with("a.frag", flat("in float shade;", "shade"));
    folder.write("a.vert", vertex("out float shade; void main() { shade = 0.2;"));
    let mut session = Session::open(&folder, "a.frag");
    for rest in ["out float shade; void main() {", "void main() {"] {
        folder.write("a.vert", vertex(rest));
        assert_eq!(folder.check("a.frag"), ["unwritten-input a.frag:2:10"]);
        session.until(|session| session.codes() == ["unwritten-input"]);
        assert_eq!(session.colour(), Some([51; 3]));
    }
}

#[test]
fn check_says_the_same_with_a_cold_and_a_warm_driver_cache() {
    let folder = Folder::with("a.frag", flat("float f() { float unset; return unset; }", "0.5 + 0.0 * f()"));
    let check = || {
        let mut process = folder.native_program("check a.frag");
        process.env("MESA_SHADER_CACHE_DIR", folder.path("cache")).env("MESA_SHADER_CACHE_DISABLE", "false");
        String::from_utf8(process.output().unwrap().stderr).unwrap()
    };
    let cold = check();
    assert!(cold.contains("`unset"), "{cold}");
    assert_eq!(check(), cold);
}

#[test]
fn what_the_window_fails_to_do_is_not_the_shaders_problem() {
    let folder = Folder::with("a.frag", flat("", "0.2"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::Report(Diagnostic::error(Code::Editor, "the editor did not start")));
    assert_eq!(session.state().problems, []);
    assert_eq!(session.state().failure.as_ref().map(|failure| failure.code), Some(Code::Editor));
}

/// Checks that `code`, which starts on line 3, gives one error, at `line`, whose message holds `message`.
fn assert_one_error(code: &str, line: usize, message: &str) {
    let folder = Folder::with("a.frag", format!("#version 330 core\nout vec4 o;\n{code}"));
    let found = words(&folder);
    assert!(found.len() == 1 && found[0].0.contains(message), "{code}: {found:?}");
    let places = folder.check("a.frag");
    assert!(places[0].starts_with(&format!("compile a.frag:{line}:")), "{code}: {places:?}");
}

#[test]
fn a_missing_brace_is_reported_where_its_block_should_end() {
    let main = "void main() {\no = vec4(f(1.0));\n}";
    for (function, line) in [
        ("float f(float x) {\nreturn x;\n", 4),
        ("float f(float x) {\nif (x > 0.0) {\nreturn x;\nreturn 0.0;\n}", 7),
        ("float f(float x) {\n  if (x > 0.0) {\n    return x;\n  return 0.0;\n}", 5),
        ("float f(float x) {\n  return x;\nuniform float u;", 4),
    ] {
        assert_one_error(&format!("{function}\n{main}"), line, "a `}` is missing");
    }
    let in_main = "void main() {\n  for (int i = 0; i < 2; i++) {\n    o.x += 0.1;\n  o.y = 1.0;\n}";
    assert_one_error(in_main, 5, "a `}` is missing");
}

#[test]
fn an_extra_brace_is_reported_where_it_stands() {
    for (code, line) in [
        ("void main() {\no = vec4(1);\n}\no.x = 1.0;\n}", 5),
        ("void main() {\no = vec4(1);\n}\n}", 6),
        ("void main() {\n  o = vec4(1);\n  }\n  float a = 1.0;\n}", 5),
        ("void main() {\n  if (true) {\n    o = vec4(1);\n    }\n  }\n  o.x = 1.0;\n}", 6),
    ] {
        assert_one_error(code, line, "there is one `}` too many");
    }
}

#[test]
fn a_macro_that_is_written_like_a_statement_is_blamed_at_its_definition() {
    for (defines, message) in [
        ("#define K 0.5;", "`K` takes the `;`"),
        ("#define K = 0.5", "`K` takes the `=`"),
        ("#define K = 0.5;", "`K` takes the `=` and the `;`"),
        ("#define HALF(x) x * 0.5;\n#define K HALF(1.0)", "`HALF` takes the `;`"),
        ("#define J 0.5;\n#define L 0.5;\n#define K J * L", "`J` takes the `;`"),
    ] {
        assert_one_error(&format!("{defines}\nvoid main() {{\no = vec4(2.0 * K);\no += K;\n}}"), 3, message);
    }
    let meant = "#define CLEAR o = vec4(0);\nvoid main() {\nCLEAR o.x = 1.0\no.y = 1.0;\n}";
    assert_one_error(meant, 5, "a `;` is missing after `1.0`");
}
