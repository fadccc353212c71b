//! Loops: what they carry from turn to turn, and the limit on their turns.

use crate::support::{Folder, assert_near, flat};

#[test]
fn a_loop_that_does_not_end_is_reported_at_its_line() {
    for body in [
        "while (x > 0.0) x += 1.0;",
        "for (;;) { x += 1.0; if (x < 0.0) break; }",
        "for (int i = 0; i < 4; i++) { i--; x += 1.0; }",
        "for (int i = 9; i > 0; i++) x += 1.0;",
    ] {
        let folder = Folder::with(
            "a.frag",
            format!(
                "uniform float u = 1.0;\nvoid main() {{ float x = u;\n{body}\nif (x > 2.0) discard; gl_FragColor = vec4(x); }}"
            ),
        );
        assert_eq!(folder.check("a.frag"), ["endless-loop a.frag:3:1"], "{body}");
    }
    let folder = Folder::with("a.frag", flat("in float x;", "x"));
    folder.write(
        "a.vert",
        "in vec4 p; out float x; void main() { x = 1.0;\n  while (x > 0.0) x += 1.0; gl_Position = p * x; }",
    );
    assert_eq!(folder.check("a.frag"), ["endless-loop a.vert:2:3"]);
}

#[test]
fn a_guarded_loop_that_ends_is_left_to_do_its_work() {
    let folder = Folder::with(
        "a.frag",
        "uniform int n = 200; void main() { float x = 0.0; int i = 0; do { x += 0.001; } while (++i < n); gl_FragColor = vec4(x); }",
    );
    assert_eq!(folder.colour("a.frag"), [51; 3]);
}

#[test]
fn a_loop_is_guarded_when_a_changed_number_or_its_neighbours_make_it_too_long() {
    let text = "float sum(int n) { float x = 0.0;\nfor (int i = 0; i < n; i++) x += sin(x + gl_FragCoord.x); return x; }
        void main() { int m = 2; float x = 0.0; for (int j = 0; j < m; j++) x += sum(300); gl_FragColor = vec4(1.0 + abs(x)); }";
    let folder = Folder::with("a.frag", text);
    assert_eq!(folder.check("a.frag --size 8x8 --set main.m=100"), [""; 0]);
    for options in ["--set main.m=10000", "--set main.x#1=2000000000"] {
        assert!(folder.check(&format!("a.frag --size 8x8 {options}"))[0].starts_with("too-many-turns"), "{options}");
    }
}

#[test]
fn a_value_can_mend_a_loop_that_its_default_makes_endless() {
    let text =
        "uniform float dt = 0.0; void main() { float t = 0.0; while (t < 0.15) t += dt; gl_FragColor = vec4(t); }";
    assert_eq!(Folder::with("a.frag", text).colour("a.frag --set dt=0.1"), [51; 3]);
    assert_eq!(
        Folder::with("a.frag", text.replace(" = 0.0;", ";").replace("float t;", "float t = 0.0;")).check("a.frag"),
        [""; 0]
    );
}

#[test]
fn an_input_that_acts_from_a_later_turn_is_in_use() {
    for body in [
        "float a = 1.0; for (int i = 0; i < 2; i++) { x += 0.1 * a; a *= gain; }",
        "float a = 0.0, b = 0.0; for (int i = 0; i < 3; i++) { x = a; a = b; b = gain * 0.1 + 0.1; }",
        "float a = 0.1; int i = 0; while (i++ < 2) { if (a > 0.15) x = a; a = gain * 0.1 + 0.1; }",
    ] {
        let text = format!(
            "uniform float gain; // @role(time)\nvoid main() {{ float x = 0.0; {body} gl_FragColor = vec4(x); }}"
        );
        let folder = Folder::with("a.frag", text);
        assert_near(folder.colour("a.frag --time 3"), [102; 3]);
        folder.write("b.frag", folder.read("a.frag").replace("// @role(time)", "").replace("gain", "time"));
        assert_near(folder.colour("b.frag --time 3"), [102; 3]);
    }
}

#[test]
fn a_loop_that_is_first_met_on_a_later_turn_is_guarded() {
    let text = "void main() { float x = gl_FragCoord.x; int armed = 0; for (int i = 0; i < 3; i++) { if (armed > 1)
while (x > 0.0) x = abs(cos(x)) + 0.1;
armed++; } gl_FragColor = vec4(x); }";
    assert_eq!(Folder::with("a.frag", text).check("a.frag --size 8x8"), ["endless-loop a.frag:2:1"]);
}

#[test]
fn long_loops_that_end_are_drawn_rightly_or_not_at_all() {
    let mean = |turns: u32| {
        format!(
            "float mean(float x) {{ float sum = 0.0; for (int i = 0; i < {turns}; i++) sum += fract(x + float(i) * 0.37); return sum / {turns}.0; }}"
        )
    };
    let three = "mean(gl_FragCoord.x), mean(gl_FragCoord.y), mean(-gl_FragCoord.x)";
    let folder = Folder::with("a.frag", flat(&mean(20_000), three));
    assert_near(folder.render("a.frag --size 4x4").get_pixel(1, 1).0, [127; 3]);
    // A GPU draws this one. llvmpipe would cut it short.
    folder.write("a.frag", flat(&mean(40_000), three));
    let ran = folder.run("render a.frag --size 4x4 -o long.png");
    if ran.status == 0 {
        assert_near(folder.picture("long.png").get_pixel(1, 1).0, [127; 3]);
    } else {
        assert!(ran.err.contains("too-many-turns") && ran.err.contains("llvmpipe"), "{}", ran.err);
    }
}

#[test]
fn a_while_loop_with_a_plain_counter_is_known_to_end() {
    for body in [
        "while (i < 2000000) { x += 1.0; i++; }",
        "while (i < 4000000) { i += 2; if (x < 0.0) continue; x += 1.0; }",
        "while (i++ < 2000000) x += 1.0;",
        "while (x > 0.0 && --i > -2000000) x += 1.0;",
        "do { x += 1.0; i = i + 1; } while (i < 2000000);",
        "do x += 1.0; while (++i < 2000000);",
    ] {
        let found = check_loop(body);
        assert!(found.len() == 1 && found[0].starts_with("too-many-turns"), "{body}: {found:?}");
    }
}

#[test]
fn a_counter_that_may_not_advance_proves_nothing() {
    for body in [
        "while (i < 4) { x += 1.0; if (x > 0.0) continue; i++; }",
        "while (i < 4) { x += 1.0; if (x < 0.0) i++; }",
        "while (i < 4) { i++; x += 1.0; i--; }",
        "while (i < 4) { x += 1.0; { int i = 0; i++; } }",
        "while (i < 4) { int k = 0; x += 1.0; i += k; }",
        "while (i++ < 4) { x += 1.0; i = 0; }",
    ] {
        assert_eq!(check_loop(body), ["endless-loop a.frag:2:1"], "{body}");
    }
}

/// What `check` says of a loop on line 2 that works with `x` and `i`.
fn check_loop(body: &str) -> Vec<String> {
    let start = "void main() { float x = gl_FragCoord.x; int i = 0, k = 1;";
    Folder::with("a.frag", format!("{start}\n{body}\ngl_FragColor = vec4(x); }}")).check("a.frag --size 4x4")
}
