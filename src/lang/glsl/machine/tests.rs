use glam::{Vec4, vec4};

use super::*;
use crate::lang::glsl::active_tokens;

/// The attribute is 1 at one corner and 3 at the other. Each uniform is the length of its name.
struct Fixed;

impl Inputs for Fixed {
    fn uniform(&self, name: &str) -> Option<Vec<f64>> {
        Some(vec![name.len() as f64])
    }

    fn attribute(&self, _: &str, corner: usize) -> Vec4 {
        Vec4::splat(1.0 + 2.0 * corner as f32)
    }

    fn texel(&self, _: &str, place: Vec4) -> Vec4 {
        place.with_w(9.0)
    }

    fn corners(&self) -> usize {
        2
    }
}

fn color(declarations: &str, body: &str) -> Option<Vec4> {
    let vertex = "in float a; out Block { float v; } block; void main() { block.v = a * a; }";
    let fragment = format!("in Block {{ float v; }}; out vec4 o; {declarations} void main() {{ {body} }}");
    let tokens = [active_tokens(vertex), active_tokens(&fragment)];
    let program = Program::new(&[(Stage::Vertex, vertex, &tokens[0]), (Stage::Fragment, &fragment, &tokens[1])], &[])?;
    program.run(&Fixed, None).map(|run| run.color())
}

#[test]
fn code_means_what_it_means_in_glsl() {
    for (declarations, body, expected) in [
        ("", "o = vec4(v, 7 / 2, 7 % 4, 1 << 3);", vec4(5.0, 3.0, 3.0, 8.0)),
        ("", "float x = 7; o.wx = vec2(x / 2, 1); o[1] = 2.0;", vec4(1.0, 2.0, 0.0, 3.5)),
        ("", "mat2 m = mat2(1, 2, 3, 4); o = vec4(m * vec2(1, 0), vec2(1, 0) * m);", vec4(1.0, 2.0, 1.0, 3.0)),
        ("", "o = vec4(reflect(vec2(1, -1), vec2(0, 2)), (inverse(mat2(2)) * mat2(4))[1]);", vec4(1.0, 7.0, 0.0, 2.0)),
        ("", "for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i > 3) break; o += i; }", Vec4::splat(5.0)),
        (
            "",
            "switch (2) { default: o.x = 1.0; case 2: o.y = 1.0; case 3: o.z = 1.0; break; }",
            vec4(0.0, 1.0, 1.0, 0.0),
        ),
        ("struct S { float p[2]; }; uniform S s[3];", "S t = s[2]; o = vec4(t.p[1]);", Vec4::splat(9.0)),
        ("float f(float x) { return 1.0; } float f(vec2 x) { return 2.0; }", "o.x = f(vec2(0)) + f(1);", 3.0 * Vec4::X),
        ("void f(inout float x, float o) { x += o; }", "float v = 1.0; f(v, 2.0); o.x = v;", 3.0 * Vec4::X),
        ("uniform sampler2D t;", "o = texture(t, vec2(1, 2));", vec4(1.0, 2.0, 0.0, 9.0)),
        ("const float A[] = float[](1.0, 2.0);", "o.x = A[A.length() - 1];", 2.0 * Vec4::X),
    ] {
        assert_eq!(color(declarations, body), Some(expected), "{body}");
    }
}

#[test]
fn what_cannot_be_followed_gives_no_run() {
    for body in ["for (;;) {}", "o = missing;", "o.x = unheardOf(1.0);", "float a[100000];"] {
        assert_eq!(color("", body), None, "{body}");
    }
    assert_eq!(color("float f() { return f(); }", "f();"), None);
}
