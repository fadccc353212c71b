//! A rewrite never changes or refuses valid code. The driver itself, given the same text, is the judge.

use crate::plain_gl::{SIDE, drawn_as_written};
use crate::support::{Folder, assert_near, fixtures, flat};

#[test]
fn a_shader_draws_what_the_driver_draws_from_the_same_text() {
    for path in fixtures("meaning") {
        let text = std::fs::read_to_string(&path).unwrap();
        let wanted = drawn_as_written(&text);
        assert!(wanted.pixels().any(|pixel| pixel != wanted.get_pixel(0, 0)), "{path:?} draws one colour");
        let found = Folder::with("a.frag", text).render(&format!("a.frag --size {SIDE}x{SIDE}"));
        let worst = found.iter().zip(wanted.iter()).map(|(found, wanted)| found.abs_diff(*wanted)).max();
        assert!(worst <= Some(1), "{path:?} differs by {worst:?}");
    }
}

#[test]
fn every_variable_of_a_shadertoy_starts_at_zero() {
    for code in [
        "void add(out float sum, float x) { sum += x; } float f(float x) { float sum = 9.0; add(sum, x); return sum; }",
        "const int N = 2; float f(float x) { float all[N + 1]; all[int(x * 5.0)] += x; return all[0] + all[1] + all[2]; }",
        "struct Hit { vec2 at[2]; float t; }; float f(float x) { Hit hit; hit.t += x; return hit.t + hit.at[1].y; }",
        "struct Hit { float t; }; Hit hits[2]; float f(float x) { hits[int(x)].t += x; return hits[0].t + hits[1].t; }",
        "struct Hit { float t; }; void add(out Hit hit, float x) { hit.t += x; } float f(float x) { Hit hit = Hit(1.0); add(hit, x); return hit.t; }",
    ] {
        let text = format!("{code}\nvoid mainImage(out vec4 o, vec2 p) {{ o = vec4(f(0.2 * sign(p.x))); }}");
        let folder = Folder::with("a.frag", text);
        assert_eq!(folder.colour("a.frag"), [51; 3], "{code}");
        assert_eq!(folder.check("a.frag"), [""; 0], "{code}");
    }
}

#[test]
fn nothing_in_the_name_of_an_include_starts_a_comment() {
    for name in ["\"lib//level.glsl\" // why", "<lib//level.glsl>", "\"lib/Ann's.glsl\" /* \"no\" */"] {
        let folder = Folder::with("a.frag", flat(&format!("#include {name}"), "LEVEL"));
        folder.write("lib/level.glsl", "const float LEVEL = 0.2;");
        folder.write("lib/Ann's.glsl", "const float LEVEL = 0.2;");
        assert_eq!(folder.colour("a.frag"), [51; 3], "{name}");
    }
}

#[test]
fn a_vertex_shader_with_no_transform_gets_the_corners_of_the_picture() {
    let folder = Folder::with("a.frag", flat("in vec2 uv;", "uv, 0.2"));
    let six = "vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1))[gl_VertexID]";
    for (inputs, uv, position) in [
        ("in vec3 corner; in vec2 texCoord;", "texCoord", "corner.xy"),
        ("in vec2 corner;", "corner * 0.5 + 0.5", "corner"),
        ("", "vec2(gl_VertexID << 1 & 2, gl_VertexID & 2)", "uv * 2.0 - 1.0"),
        ("", "vec2(gl_VertexID & 1, gl_VertexID >> 1)", "uv * 2.0 - 1.0"),
        ("", six, "uv * 2.0 - 1.0"),
    ] {
        let main = format!("void main() {{ uv = {uv}; gl_Position = vec4({position}, 0, 1); }}");
        folder.write("a.vert", format!("#version 330 core\n{inputs} out vec2 uv; {main}"));
        for (x, y, pixel) in folder.render("a.frag --size 16x16").enumerate_pixels() {
            assert_near(pixel.0, [16 * x as u8 + 8, 247 - 16 * y as u8, 51]);
        }
    }
}

#[test]
fn a_word_that_a_later_version_has_taken_stays_the_users() {
    let words = "uint uvec2 mat2x3 dmat3 isampler2D sampler2DArray samplerBuffer image2D atomic_uint case highp";
    let uses = [
        "float f() { float $ = 0.2; return $; }",
        "float f() { float a = 0.1, $; $ = a; return a + $; }",
        "float $(float x) { return x; } float f() { return $(0.2); }",
        "struct $ { float x; }; float f() { $ own = $(0.2); return own.x; }",
    ];
    for code in uses {
        let own = |word| code.replace('$', word).replace("f()", &format!("f_{word}()"));
        let functions: Vec<String> = words.split(' ').map(own).collect();
        let calls: Vec<String> = words.split(' ').map(|word| format!("f_{word}()")).collect();
        let main = format!("void main() {{ gl_FragColor = vec4(({}) / {}.0); }}", calls.join(" + "), calls.len());
        let folder = Folder::with("a.frag", format!("#version 110\n{}\n{main}", functions.join("\n")));
        assert_eq!(folder.colour("a.frag"), [51; 3], "{code}");
    }
}

#[test]
fn a_later_type_stays_a_type_in_a_text_with_no_version() {
    let text = "precision highp usampler2D; float f(float a, uint, in uvec2);
        float f(float a, uint b, in uvec2 c) { return a * float(b + c.x); }
        void main() { gl_FragColor = vec4(f(0.1, uint(1), uvec2(1))); }";
    assert_eq!(Folder::with("a.frag", text).colour("a.frag"), [51; 3]);
}
