//! The Windows build, under Wine. `scripts/other-systems` runs these, and the commands' tests, with that build.

use std::process::Stdio;

use crate::desktop::{Desktop, ERROR, share};
use crate::editor::Editor;
use crate::support::{Folder, Ran, example, flat, hold_to, mean_difference, windows_build};

fn folder() -> Folder {
    assert!(windows_build().is_some(), "run this with scripts/other-systems");
    Folder::new()
}

#[test]
#[ignore = "it needs the Windows build"]
fn every_example_renders_as_on_linux() {
    let folder = folder();
    for name in relight::model::store::examples::all().map(|example| example.name) {
        let arguments = format!("'{}' --size 320x180", example(name));
        assert_eq!(Ran::of(&mut folder.native_program(&format!("render {arguments} -o linux.png"))).status, 0);
        let difference = mean_difference(&folder.render(&arguments), &folder.picture("linux.png"));
        println!("{name}: {difference:.3}");
        assert!(difference <= 2.0, "{name} differs by {difference}");
    }
}

#[test]
#[ignore = "it needs the Windows build"]
fn paths_are_printed_as_windows_writes_them() {
    let folder = folder();
    let written = Ran::of(&mut folder.program("new 'my work/first' --from spot")).out;
    assert!(written.ends_with("relight \"my work\\first\\spot.frag\"\n"), "{written}");
    folder.write("a.frag", flat("#include \"lib/broken.glsl\"", "level()"));
    folder.write("lib/broken.glsl", "float level() { return oops; }");
    let error = Ran::of(&mut folder.program("check a.frag")).err;
    assert!(error.contains(r"--> lib\broken.glsl:1:"), "{error}");
    assert!(folder.succeed("info").contains("on windows"));
}

#[test]
#[ignore = "it needs the Windows build"]
fn an_old_driver_gets_advice_that_suits_windows() {
    let ran = Ran::of(hold_to(&mut folder().program("info"), 210));
    assert!(ran.status == 1 && ran.err.contains("NVIDIA, AMD or Intel") && !ran.err.contains("apt"), "{}", ran.err);
}

#[test]
#[ignore = "it needs the Windows build"]
fn window_opens_the_default_scene_lit() {
    let desktop = Desktop::new(folder());
    // All runs under Wine share one state folder, so this is a copy that none of them remembers.
    assert_eq!(Ran::of(&mut desktop.folder.native_program("new own --from default")).status, 0);
    let _program = desktop.launch("own", "1");
    let is_warm = |pixel: &&image::Rgb<u8>| pixel[0] > 120 && pixel[0] > pixel[2].saturating_add(25);
    desktop.until(|screen| screen.pixels().filter(is_warm).count() > 20_000 && share(screen, ERROR) == 0.0);
}

#[test]
#[ignore = "it needs the Windows build"]
fn window_shows_a_save_an_error_its_fix_and_a_preset() {
    let desktop = Desktop::new(folder());
    let folder = &desktop.folder;
    // Windows opens this include whatever its case, and its saves must be seen all the same.
    folder.write("a.frag", flat("#include \"Tint.GLSL\"\nuniform float x = 1.0;", "x * tint()"));
    let save = |color: &str| folder.write("tint.glsl", format!("vec3 tint() {{ return {color}; }}"));
    save("vec3(1, 0, 0)");
    assert!(desktop.program("preset save dim a.frag --set x=0.4").stdout(Stdio::null()).status().unwrap().success());
    let _program = desktop.launch("a.frag", "1");
    desktop.until_shows([255, 0, 0]);
    save("vec3(0, 1, 0).xyz");
    desktop.until_shows([0, 255, 0]);
    save("oops");
    desktop.until(|screen| share(screen, ERROR) > 0.001 && share(screen, [0, 255, 0]) > 0.35);
    save("vec3(0, 0, 1).xyz");
    desktop.until_shows([0, 0, 255]);
    desktop.xdotool("mousemove 400 400 click 1 key 1");
    desktop.until_shows([0, 0, 102]);
}

#[test]
#[ignore = "it needs the Windows build"]
fn window_pastes_a_shader_writes_to_source_and_exports() {
    let desktop = Desktop::new(folder());
    let folder = &desktop.folder;
    folder.write("a.frag", flat("const float blue = 0.6; // @range(0, 1)", "0, 0, blue"));
    let _program = desktop.launch("a.frag", "1");
    desktop.until_shows([0, 0, 153]);
    desktop.drag_first_slider(|screen| share(screen, [0, 0, 255]) >= 0.7);
    desktop.xdotool("key ctrl+s");
    desktop.until(|_| folder.read("a.frag").contains("blue = 1.0;"));

    desktop.xdotool("key ctrl+e");
    desktop.until(|screen| share(screen, [0, 0, 255]) < 0.1);
    desktop.xdotool("key Return");
    // The system's dialog proposes the shader's name and folder. It ignores keys until it is ready.
    desktop.until(|_| {
        desktop.ask("xdotool", &["search", "--name", "^Export$", "windowfocus", "key", "Return"]);
        folder.path("a.png").exists()
    });
    assert_eq!(folder.picture("a.png").get_pixel(9, 9).0, [0, 0, 255]);

    let _clipboard = desktop.copy(&flat("", "1, 1, 0"));
    desktop.xdotool("mousemove 400 400 click 1 key ctrl+v");
    desktop.until_shows([255, 255, 0]);
}

#[test]
#[ignore = "it needs the Windows build"]
fn window_follows_the_typing_in_an_editor() {
    let desktop = Desktop::new(folder());
    desktop.folder.write("a.frag", flat("", "0.2"));
    let _program = desktop.launch("a.frag", "1");
    desktop.until_shows([51; 3]);
    let mut server = desktop.folder.program("lsp");
    let mut editor = Editor::run(&desktop.folder, server.env("DISPLAY", &desktop.display), Default::default());
    editor.open("a.frag");
    editor.replace("a.frag", "0.2", "sqrt(0.16)");
    desktop.until_shows([102; 3]);
    editor.close("a.frag");
    desktop.until_shows([51; 3]);
}
