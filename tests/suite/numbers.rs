//! Numbers in the code: their names, the fast path, and writing them back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use relight::app::Command;
use relight::lang::rewrite::Build;
use relight::model::params::Value;

use crate::support::{Folder, Session, flat};

#[test]
fn numbers_are_named_and_set_from_the_command_line() {
    let text = "#define RED 1.0\nconst vec2 GB = vec2(1.0);\nvoid main() { float k = 1.0; float s = pow(max(k, 0.0), 16); gl_FragColor = vec4(RED * s, GB, 1); }";
    let folder = Folder::with("a.frag", text);
    assert_eq!(
        folder.colour("a.frag --set RED=0.8 --set GB=0.4,0.6 --set main.k=0.5 --set main.s#2=2"),
        [51, 102, 153]
    );
    assert_eq!(folder.parameter("a.frag", "main.k")["kind"], "number");
    assert_eq!(folder.read("a.frag"), text);
}

#[test]
fn literal_cones_and_lights_get_their_roles() {
    let text = "vec3 f() { vec3 l = normalize(vec3(0, 3, 0) - FragPos); float wide = 0.8; float tight = 0.9;
        return vec3(dot(Normal, l) * smoothstep(wide, tight, dot(-l, vec3(0, -1, 0)))); }";
    let folder = Folder::with("a.glsl", text);
    let roles =
        ["f.l#1", "f.wide", "f.tight", "f.return#1"].map(|name| folder.parameter("a.glsl", name)["role"].clone());
    assert_eq!(roles, ["light.position", "light.outer_cone", "light.inner_cone", "light.direction"]);
}

#[test]
fn only_new_code_waits_for_the_compiler() {
    let folder = Folder::with("a.frag", flat("", "0.2"));
    let mut session = Session::open(&folder, "a.frag");
    for (text, level, compiles) in [
        (flat("", "0.4"), 102, 0),
        (flat("// moved\n\n", " 0.4 "), 102, 0),
        (flat("", "sqrt(0.36)"), 153, 1),
        (flat("", "0.2"), 51, 0),
    ] {
        // While a button is held, no idle work starts, so every compile that is counted is one that the save needed.
        session.playground.apply(Command::Hold(true));
        let before = session.state().status.compiles;
        folder.write("a.frag", &text);
        session.until(|session| {
            session.state().document.sources.files()[0].text == text && session.playground.is_at_rest()
        });
        assert_eq!(
            (session.colour(), session.state().status.compiles - before),
            (Some([level; 3]), compiles),
            "{text}"
        );
        session.apply(Command::Hold(false));
    }
}

#[test]
fn a_drag_compiles_nothing_and_settles_on_the_exact_program() {
    let folder = Folder::with("a.frag", flat("const float K = 0.2;", "K"));
    let mut session = Session::open(&folder, "a.frag");
    let (before, build) = (session.state().status.compiles, |session: &Session| {
        session.state().document.pipeline.as_ref().unwrap().main().build.clone()
    });
    session.playground.apply(Command::Hold(true));
    for (value, level) in [(0.4, 102), (0.6, 153)] {
        session.playground.apply(Command::Set("K".into(), Value::Numbers(vec![value])));
        session.until_shows([level; 3]);
    }
    assert_eq!((session.state().status.compiles, build(&session)), (before, Build::Variant));
    session.apply(Command::Hold(false));
    assert_eq!((session.colour(), build(&session)), (Some([153; 3]), Build::Exact));
    folder.write("a.frag", flat("\n\nfloat unused() { return 1.0; }\nconst float K = 0.2;", "K, K, 0"));
    session.until_shows([153, 153, 0]);
}

#[test]
fn write_to_source_changes_those_bytes_and_no_others() {
    let text = |a: &str, b: &str| {
        format!(
            "// lumière\r\nvoid main() {{\r\n\tfloat a = {a};  vec3 b = vec3({b});\r\n\tgl_FragColor = vec4(a * b, 1); }}"
        )
    };
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::with("a.frag", encode(text("0.50f", "1, .50, 1.")));
        let (mut session, on_disk) =
            (Session::open(&folder, "a.frag"), || std::fs::read(folder.path("a.frag")).unwrap());
        session.set("main.a", &[0.25]);
        session.set("main.b", &[-2.0, 0.5, 1.0]);
        session.apply(Command::WriteToSource);
        assert_eq!(on_disk(), encode(text("0.25f", "-2.0, .50, 1.")));
        session.apply(Command::Undo);
        assert_eq!(on_disk(), encode(text("0.50f", "1, .50, 1.")));
    }
}

#[test]
#[cfg(unix)]
fn write_to_source_keeps_links_and_permissions() {
    use std::os::unix::fs::PermissionsExt;
    for link in [std::os::unix::fs::symlink, std::fs::hard_link] {
        let folder = Folder::with("real/b.txt", flat("const float K = 0.2;", "K"));
        std::fs::set_permissions(folder.path("real/b.txt"), PermissionsExt::from_mode(0o640)).unwrap();
        link(folder.path("real/b.txt"), folder.path("a.frag")).unwrap();
        let mut session = Session::open(&folder, "a.frag");
        session.set("K", &[0.45]);
        session.apply(Command::WriteToSource);
        assert_eq!(folder.read("real/b.txt"), flat("const float K = 0.45;", "K"));
        assert_eq!(folder.path("a.frag").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn write_to_source_refuses_a_file_that_has_changed() {
    let folder = Folder::with("a.frag", flat("const float K = 0.2;", "K"));
    let mut session = Session::open(&folder, "a.frag");
    session.set("K", &[0.4]);
    folder.write("a.frag", "half an edit");
    session.apply(Command::WriteToSource);
    assert!(session.codes().contains(&"file-changed".into()) && folder.read("a.frag") == "half an edit");
}

/// It has the numbers that a uniform variant gets wrong or cannot lift: a power of a negative base, a factor that can make a
/// uniform inactive, and an array's size.
fn template([power, factor, size, shift]: [f64; 4]) -> String {
    format!(
        "uniform float gain = 0.7;\nconst int SIZE = {size};\n#define SHIFT {shift:?}\nvoid main() {{
            float power = {power:?}; float factor = {factor:?}; float table[SIZE]; vec2 at = gl_FragCoord.xy / 48.0 - 1.0;
            gl_FragColor = vec4(pow(at.x, power), factor * gain, at.y -SHIFT + float(table.length()) / 9.0, 1.0); }}"
    )
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 8, ..Config::default() })]

    #[test]
    fn a_settled_picture_equals_a_fresh_render_of_the_edited_text(edits in prop::collection::vec((0..4_usize, 0..5_u8, any::<bool>()), 1..6)) {
        let mut written = [3.0, 0.0, 2.0, 0.25];
        let (mut meant, folder) = (written, Folder::with("a.frag", template(written)));
        let mut session = Session::open(&folder, "a.frag");
        for (count, (index, step, by_save)) in edits.into_iter().enumerate() {
            meant[index] = [0.5, 0.25, 1.0, 0.25][index] * f64::from(step) + [1.0, 0.0, 1.0, -0.5][index];
            if by_save && written[index] != meant[index] {
                written[index] = meant[index];
                // A file that is just as it once was would bring back the sliders that it had then.
                let text = format!("{}// Version {count}", template(written));
                folder.write("a.frag", &text);
                session.until(|session| session.state().document.sources.files()[0].text == text);
            } else {
                session.playground.apply(Command::Set(["main.power", "main.factor", "SIZE", "SHIFT"][index].into(), Value::Numbers(vec![meant[index]])));
            }
        }
        session.rest();
        prop_assert!(session.picture() == Some(Folder::with("a.frag", template(meant)).render("a.frag")), "{meant:?}");
    }
}

#[test]
fn a_bare_numbers_value_follows_it_when_another_takes_its_count() {
    let text =
        |line: &str| format!("void main() {{ vec3 c = vec3(1); {line} c.r *= 0.5; gl_FragColor = vec4(c, 1); }}");
    let folder = Folder::with("a.frag", text(""));
    let mut session = Session::open(&folder, "a.frag");
    session.set("main.c#1", &[0.2]);
    session.apply(Command::SavePreset("p".into()));
    folder.write("a.frag", text("c.g -= 0.5;"));
    session.until_shows([51, 128, 255]);
    assert_eq!((folder.colour("a.frag --preset p"), folder.check("a.frag --preset p")), ([51, 128, 255], vec![]));
}

#[test]
fn a_save_gets_through_while_a_dragged_number_does_not_compile() {
    let folder = Folder::with("a.frag", flat("const int N = 2; float a[N];", "a.length() / 10.0"));
    let mut session = Session::open(&folder, "a.frag");
    session.set("N", &[0.0]);
    assert_eq!((session.codes()[0].as_str(), session.colour()), ("compile", Some([51; 3])));
    folder.write("a.frag", flat("const int N = 2; float a[N];", "a.length() * 0.2"));
    session.until_shows([102; 3]);
}

#[test]
fn a_save_of_numbers_alone_is_drawn_with_no_analysis_and_no_compile() {
    use relight::render::document::{Document, warm_up, with_saved_numbers};

    let folder = Folder::with("a.frag", crate::support::flat("", "0.2"));
    let mut gpu = relight::render::gpu::Gpu::headless(None).unwrap();
    let request = relight::lang::analysis::Request { paths: vec![folder.path("a.frag")], ..Default::default() };
    let mut document = Document::new(request);
    document.settle(&mut gpu);
    for wanted in document.recipe().wanted_builds(document.pipeline.as_ref().unwrap()) {
        warm_up(&mut gpu, &document, wanted);
    }
    let compiles = gpu.compiles;

    folder.write("a.frag", folder.read("a.frag").replace("0.2", "0.4"));
    let renumbered = with_saved_numbers(&mut gpu, &document).unwrap();
    let shot = relight::render::compose::Shot::plain(relight::base::interface::Size::new(8, 8));
    let image = relight::render::draw::photograph(&mut gpu, renumbered.scene().unwrap(), shot, &|_| true).unwrap();
    assert!((image.texel(4, 4).x - 0.4).abs() < 0.01 && gpu.compiles == compiles);

    folder.write("a.frag", folder.read("a.frag").replace("0.4", "sqrt(0.4)"));
    assert!(with_saved_numbers(&mut gpu, &document).is_none());
}
