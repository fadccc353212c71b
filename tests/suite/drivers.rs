//! The choice of a context and of a device, and GPU resets. `tests/drivers/stand_in.c` plays the other drivers.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use image::{GenericImageView, RgbImage};
use serde_json::Value as Json;

use crate::desktop::{Desktop, ERROR, HEIGHT, Running, WIDTH, share};
use crate::support::{Folder, Ran, flat, hold_to};

static STAND_IN: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("stand_in.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/drivers/stand_in.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-Wall", "-Werror", source, "-o"]).arg(&library);
    assert!(compiler.status().unwrap().success());
    library
});

fn with_stand_in(mut program: Command, folder: &Folder) -> Command {
    program.env("LD_PRELOAD", &*STAND_IN).env("STAND_IN_RESETS", folder.path("resets")).env("STAND_IN_HANG", "hang");
    program
}

fn launch(desktop: &Desktop, arguments: &str) -> Running {
    Running(with_stand_in(desktop.program(arguments), &desktop.folder).spawn().unwrap())
}

fn reset_the_gpu(folder: &Folder) {
    let mut resets = std::fs::File::options().create(true).append(true).open(folder.path("resets")).unwrap();
    resets.write_all(b"!").unwrap();
}

fn info(program: &mut Command) -> Json {
    serde_json::from_str(&Ran::of(program).out).unwrap()
}

#[test]
fn a_driver_that_gives_exactly_what_is_asked_for_is_asked_for_its_newest() {
    let folder = Folder::new();
    for newest in [330, 410, 460] {
        let mut program = with_stand_in(folder.program("info --json"), &folder);
        let report = info(hold_to(&mut program, newest).env("STAND_IN_EXACT_VERSION", "1"));
        assert!(report["devices"][0]["version"].as_str().unwrap().ends_with("Stand-in"));
        assert_eq!(report["devices"][0]["glsl"], newest);
    }
}

#[test]
fn info_names_the_device_that_is_used_and_gpu_picks_one() {
    let folder = Folder::with("a.frag", flat("", "1, 0, 0"));
    let report = info(&mut folder.program("info --json"));
    let renderer = report["used"].as_str().unwrap();
    let used: Vec<_> = report["devices"].as_array().unwrap().iter().filter(|device| device["used"] == true).collect();
    assert!(used.len() == 1 && used[0]["renderer"] == renderer, "{report:#}");
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    assert!(folder.succeed("info").contains(renderer));

    let name = renderer[1..6].to_uppercase();
    assert_eq!(info(&mut folder.program(&format!("info --json --gpu '{name}'")))["reason"], "--gpu names it");
    assert_eq!(folder.colour(&format!("a.frag --gpu '{name}'")), [255, 0, 0]);
    let refused = folder.run("check a.frag --gpu voodoo");
    assert!(refused.status == 2 && refused.err.contains(renderer), "{}", refused.err);
}

#[test]
fn a_window_on_a_gpu_draws_there_though_the_only_egl_device_is_software() {
    let desktop = Desktop::new(Folder::with("a.frag", flat("", "1, 0, 0")));
    let status_line = |gpu: Option<&str>, arguments: &str| {
        let mut program = with_stand_in(desktop.program(arguments), &desktop.folder);
        program.envs(gpu.map(|name| ("STAND_IN_WINDOW_GPU", name)));
        desktop.until(|screen| share(screen, [255, 0, 0]) == 0.0);
        let _program = Running(program.spawn().unwrap());
        desktop.until_shows([255, 0, 0]);
        // The window has surely taken up its own device once it has shown a save.
        desktop.folder.write("a.frag", flat("", "0, 1, 0"));
        desktop.until_shows([0, 255, 0]);
        desktop.folder.write("a.frag", flat("", "1, 0, 0"));
        let screen = desktop.until_shows([255, 0, 0]);
        screen.view(WIDTH - 90, HEIGHT - 20, 90, 18).to_image()
    };
    let in_software = status_line(None, "a.frag");
    assert_ne!(status_line(Some("Some GPU"), "a.frag"), in_software);
    assert_eq!(status_line(Some("Some GPU"), "a.frag --gpu llvmpipe"), in_software);
    assert_eq!(Ran::of(&mut desktop.program("a.frag --gpu voodoo")).status, 2);
}

#[test]
fn after_a_reset_the_window_has_its_picture_its_panels_and_the_users_values() {
    let shader = |color| flat("uniform float x = 0.6; // @range(0, 1)", color);
    Desktop::both_ways(
        || Folder::with("a.frag", shader("0, 0, x")),
        |desktop| {
            let _program = launch(desktop, "a.frag");
            desktop.until_shows([0, 0, 153]);
            desktop.drag_first_slider(|screen| share(screen, [0, 0, 255]) >= 0.7);
            // The name of the shader is text from egui's texture of glyphs.
            let title = |screen: &RgbImage| screen.view(0, 0, 200, 30).to_image();
            let before = title(&desktop.screen());
            for (color, shown) in [("0, x, 0", [0, 255, 0]), ("x, 0, 0", [255, 0, 0]), ("x, x, 0", [255, 255, 0])] {
                reset_the_gpu(&desktop.folder);
                desktop.folder.write("a.frag", shader(color));
                desktop.until_shows(shown);
                desktop.until(|screen| title(screen) == before);
            }
        },
    );
}

#[test]
fn a_shader_that_keeps_resetting_the_gpu_is_paused_until_it_is_saved_again() {
    Desktop::both_ways(
        || Folder::with("a.frag", flat("", "1, 0, 0")),
        |desktop| {
            let mut program = with_stand_in(desktop.program("a.frag"), &desktop.folder);
            let _program =
                Running(program.stderr(std::fs::File::create(desktop.folder.path("log")).unwrap()).spawn().unwrap());
            desktop.until_shows([255, 0, 0]);
            desktop.folder.write("resets", "");
            desktop.folder.write("a.frag", flat("uniform float hang = 1.0;", "hang"));
            desktop.until(|screen| {
                desktop.folder.read("log").contains("driver-crash") && share(screen, [255, 0, 0]) > 0.4
            });
            assert_eq!(desktop.folder.read("resets").len(), 2);
            desktop.folder.write("a.frag", flat("", "0, 1, 0"));
            desktop.until_shows([0, 255, 0]);
        },
    );
}

#[test]
fn an_export_that_is_hit_by_a_reset_fails_and_leaves_no_file() {
    let folder = Folder::with("a.frag", flat("uniform float hang = 1.0;", "hang"));
    folder.write("resets", "");
    for output in ["out.png", "out.gif"] {
        let ran = Ran::of(&mut with_stand_in(folder.program(&format!("render a.frag -o {output}")), &folder));
        assert!(ran.status == 1 && ran.err.contains("reset"), "{}", ran.err);
    }
    assert_eq!(files_in(&folder), ["a.frag", "resets"]);
}

#[test]
fn an_export_from_the_window_that_is_hit_by_a_reset_fails_and_leaves_no_file() {
    Desktop::both_ways(
        || Folder::with("a.frag", flat("uniform float hang = 1.0;", "hang, 0, 0")),
        |desktop| {
            let folder = &desktop.folder;
            // The shader starts to hang the GPU just as the dialog closes.
            folder.write("bin/zenity", "#!/bin/sh\n: >resets\necho \"$PWD/shot.png\"\n");
            std::fs::set_permissions(folder.path("bin/zenity"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .unwrap();
            let _program = launch(desktop, "a.frag");
            desktop.until_shows([255, 0, 0]);
            desktop.xdotool("search --name relight windowfocus --sync key ctrl+e");
            desktop.until(|screen| share(screen, [255, 0, 0]) < 0.1);
            desktop.xdotool("key Return");
            desktop.until(|screen| share(screen, ERROR) > 0.001 && share(screen, [255, 0, 0]) > 0.4);
            assert!(files_in(folder).iter().all(|name| !name.contains("shot") && !name.contains(".relight")));
        },
    );
}

fn files_in(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn on_a_gpu_an_animation_is_neither_read_back_nor_waited_for() {
    let text = flat("uniform float time;", "1, fract(time), 0");
    for is_shared in [true, false] {
        let desktop = Desktop::with_gpu(Folder::with("a.frag", &text));
        let mut program = with_stand_in(desktop.program("a.frag"), &desktop.folder);
        program.env("STAND_IN_STALLS", desktop.folder.path("stalls"));
        if !is_shared {
            program.env("RELIGHT_COPY_PICTURES", "1");
        }
        let _program = Running(program.spawn().unwrap());
        let wait_for_frames = || {
            for _ in 0..5 {
                let before = *desktop.until(|screen| screen.get_pixel(400, 300).0[0] == 255).get_pixel(400, 300);
                desktop.until(|screen| *screen.get_pixel(400, 300) != before);
            }
        };
        // The first frames are timed, and idle work has draws of its own. So a quiet stretch is waited for.
        let stalls_in_frames = || {
            desktop.folder.write("stalls", "");
            wait_for_frames();
            desktop.folder.read("stalls")
        };
        if is_shared {
            desktop.until(|_| stalls_in_frames().is_empty());
        } else {
            assert!(stalls_in_frames().contains("read"));
        }
    }
}
