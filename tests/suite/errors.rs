//! Bad input: where errors point, and what is said about a black picture.

use crate::support::{Folder, flat};

#[test]
fn an_error_is_placed_exactly() {
    // These stay here as strings, since each tab, space and line end in them is part of the case.
    for (text, place) in [
        ("#version 330 core\nout vec4 o;\nvoid main() {\n\t  o   =   vec4(oops);\n}", "compile a.frag:4:17"),
        ("// no version\nvoid main() {\n    gl_FragColor = texture2D(oops, vec2(0));\n}", "compile a.frag:3:30"),
        ("#include \"good.glsl\"\n\nvoid main() { gl_FragColor = vec4(oops); }", "compile a.frag:3:35"),
        ("\n#include \"bad.glsl\"\nvoid main() {}", "compile bad.glsl:2:22"),
        ("void main() {\n    float a = 1.0 /* é */   +   ;\n}", "compile a.frag:2:33"),
        ("void main() {\n    float a = 1.0 − 2.0;\n}", "foreign-character a.frag:2:19"),
        ("void main() {\n    float a = 1.0;“\n}", "foreign-character a.frag:2:19"),
        ("\n  #include \"gone.glsl\"", "missing-include a.frag:2:3"),
        ("#include \"a.frag\"", "include-cycle a.frag:1:1"),
        ("vec3 lit() {\n    return lightColr;\n}", "typo a.frag:2:12"),
    ] {
        let folder = Folder::with("a.frag", text);
        folder.write("good.glsl", "/* three\n\nlines */ float good() { return 1.0; }");
        folder.write("bad.glsl", "\nfloat bad() { return oops; }");
        assert_eq!(folder.check("a.frag")[0], place, "{text}");
    }
}

#[test]
fn the_terminal_shows_a_place_that_editors_can_follow() {
    let ran = Folder::with("a.frag", flat("", "oops")).run("check a.frag");
    assert_eq!(ran.status, 1);
    assert!(ran.err.contains("--> a.frag:5:19") && ran.err.contains("^^^^"), "{}", ran.err);
}

#[test]
fn a_link_error_points_at_what_it_names() {
    let folder = Folder::with("a.frag", flat("in vec3 shade;", "shade"));
    folder.write("a.vert", include_str!("errors/shade_as_vec2.vert"));
    assert_eq!(folder.check("a.frag"), ["link a.frag:2:9"]);
}

#[test]
fn a_known_name_in_a_complete_shader_stays_an_error_with_a_fix() {
    let ran = Folder::with("a.frag", flat("uniform vec3 eyePosition;", "camPos + eyePosition")).run("check a.frag");
    assert!(ran.status == 1 && ran.err.contains("#define camPos eyePosition"), "{}", ran.err);
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let folder = Folder::with("a.frag", flat("uniform sampler2D t;", "texture(t, vec2(0))"));
    for (name, content) in [
        ("empty.frag", &b" \n"[..]),
        ("binary.frag", b"\x7fELF\0\0"),
        ("cut.png", b"\x89PNG\r\n\x1a\n"),
        ("bad.obj", b"v 0 0 0\nf 1 2 9\n"),
        ("hollow/readme", b""),
    ] {
        folder.write(name, content);
    }
    folder.write("deep.frag", flat("", &"(".repeat(300)));
    for (arguments, first) in [
        ("gone.frag", "unreadable gone.frag"),
        ("empty.frag", "empty-file empty.frag"),
        ("binary.frag", "binary-file binary.frag"),
        ("hollow", "no-shader hollow"),
        ("a.frag cut.png", "bad-image cut.png"),
        ("a.frag bad.obj", "bad-model bad.obj"),
        ("deep.frag", "limit deep.frag:5:272"),
    ] {
        assert_eq!(
            (folder.check(arguments)[0].as_str(), folder.run(&format!("render -o o.png {arguments}")).status),
            (first, 1)
        );
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_picture() {
    let text = format!("// lumière\n/* first */\n{}", flat("", "0.2"));
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for bytes in [
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin1,
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\u{a0}").into(),
    ] {
        assert_eq!(Folder::with("mon dossier/é.frag", bytes).colour("'mon dossier/é.frag'"), [51; 3]);
    }
}

#[test]
fn a_black_picture_is_explained() {
    let lit = include_str!("errors/diffuse.frag");
    for (fragment, vertex, options, code) in [
        (lit, None, "--light 0,0.2,0", "light-inside-model"),
        (lit, None, "--set gain=0", "black-picture"),
        (include_str!("errors/root_of_a_negative.frag"), None, "", "not-a-number"),
        (include_str!("errors/white.frag"), Some(include_str!("errors/behind_the_camera.vert")), "", "nothing-in-view"),
        (include_str!("errors/heat.frag"), Some(include_str!("errors/heat.vert")), "", "unfed-input"),
    ] {
        let folder = Folder::with("a.frag", fragment);
        if let Some(vertex) = vertex {
            folder.write("a.vert", vertex);
        }
        let found = folder.check(&format!("a.frag --model sphere {options}"));
        assert!(found.len() == 1 && found[0].starts_with(code), "{code}: {found:?}");
    }
}

#[test]
fn a_shader_that_the_analysis_cannot_follow_still_runs() {
    let declarations = include_str!("errors/local_hides_a_struct.glsl");
    let folder = Folder::with("a.frag", flat(declarations, "hides()"));
    assert_eq!(folder.colour("a.frag --set gain=0.4"), [102; 3]);
    assert!(folder.check("a.frag")[0].starts_with("no-analysis"));
}
