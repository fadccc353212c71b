//! What relight hands to the driver must suit strict drivers too. glslangValidator, Khronos' reference, stands for them.
//!
//! Mesa writes out every program that it is asked to link, so the texts that are judged are the very ones that ran.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, Ran, assert_near, example, fixtures, hold_to};

const CAPTURE: &str = "MESA_SHADER_CAPTURE_PATH";

/// The heading of each stage in Mesa's files, and the extension by which glslangValidator knows it.
const STAGES: [(&str, &str); 5] = [
    ("[vertex shader]", "vert"),
    ("[tessellation control shader]", "tesc"),
    ("[tessellation evaluation shader]", "tese"),
    ("[geometry shader]", "geom"),
    ("[fragment shader]", "frag"),
];

/// Each stage that Mesa has written into `folder`, once, with its extension.
fn captured_stages(folder: &Path) -> BTreeSet<(&'static str, String)> {
    let mut stages = BTreeSet::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let mut program: Vec<(&str, String)> = Vec::new();
        for line in std::fs::read_to_string(entry.unwrap().path()).unwrap().lines() {
            if let Some((_, extension)) = STAGES.iter().find(|(heading, _)| line == *heading) {
                program.push((extension, String::new()));
            } else if let Some((_, text)) = program.last_mut() {
                text.extend([line, "\n"]);
            }
        }
        stages.extend(program);
    }
    stages
}

#[track_caller]
fn assert_accepted(stages: &BTreeSet<(&str, String)>, at_least: usize) {
    assert!(stages.len() >= at_least, "only {} stages were captured", stages.len());
    let folder = Folder::new();
    let files: BTreeMap<String, &String> =
        stages.iter().enumerate().map(|(index, (extension, text))| (format!("{index}.{extension}"), text)).collect();
    for (name, text) in &files {
        folder.write(name, text);
    }
    let ran = Ran::of(Command::new("glslangValidator").args(files.keys()).current_dir(folder.path("")));
    // It prints the name of each file, and then its errors with their lines.
    let mut lines: Vec<&str> = Vec::new();
    let mut errors = BTreeSet::new();
    for line in ran.out.lines().filter(|line| !line.contains("compilation terminated")) {
        if let Some(text) = files.get(line) {
            lines = text.lines().collect();
        } else if let Some((number, error)) = line.strip_prefix("ERROR: 0:").and_then(|rest| rest.split_once(':')) {
            errors.insert(format!("{error} in `{}`", lines[number.parse::<usize>().unwrap() - 1].trim()));
        }
    }
    assert!(ran.status == 0, "{errors:#?}{}", ran.err);
}

/// Runs relight on a driver of this version, which has the extensions of a Mac if it is older than 4.2.
fn on_driver(folder: &Folder, glsl: u32, line: &str) -> Ran {
    std::fs::create_dir_all(folder.path("captured")).unwrap();
    let mut program = folder.program(line);
    hold_to(&mut program, glsl).env(CAPTURE, folder.path("captured"));
    if glsl < 420 {
        program.env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_shading_language_420pack -GL_ARB_shading_language_packing");
    }
    Ran::of(&mut program)
}

fn examples_suit_a_strict_driver(glsl: u32) {
    let folder = Folder::new();
    for name in relight::model::store::examples::all().map(|example| example.name) {
        // The checks and the probe use the other forms of a program: the one with live numbers, and the instrumented.
        for command in ["check --tone-map aces --backdrop", "probe --pixel 8,8"] {
            let ran = on_driver(&folder, glsl, &format!("{command} '{}' --size 16x16", example(name)));
            assert_eq!(ran.status, 0, "{name}: {}", ran.err);
        }
    }
    assert_accepted(&captured_stages(&folder.path("captured")), 60);
}

#[test]
fn the_examples_suit_a_strict_driver_at_330() {
    examples_suit_a_strict_driver(330);
}

#[test]
fn the_examples_suit_a_strict_driver_at_410() {
    examples_suit_a_strict_driver(410);
}

#[test]
fn the_examples_suit_a_strict_driver_at_460() {
    examples_suit_a_strict_driver(460);
}

/// Each shader in `strict/` is valid in its own GLSL, and works out the colour 0.2, 0.4, 0.6 in a roundabout way.
#[test]
fn valid_code_keeps_its_meaning_and_suits_a_strict_driver_at_every_version() {
    let folder = Folder::new();
    for glsl in [330, 410, 460] {
        for shader in fixtures("strict") {
            let ran = on_driver(&folder, glsl, &format!("render '{}' --size 9x9 -o out.png", shader.display()));
            assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{} at {glsl}", shader.display());
            println!("{} at {glsl}", shader.display());
            assert_near(folder.picture("out.png").get_pixel(4, 4).0, [51, 102, 153]);
        }
    }
    assert_accepted(&captured_stages(&folder.path("captured")), fixtures("strict").len());
}

#[test]
#[ignore = "scripts/test runs it after the other tests, on what they have compiled"]
fn all_that_the_suite_has_compiled_suits_a_strict_driver() {
    let folder = PathBuf::from(std::env::var_os(CAPTURE).unwrap());
    assert_accepted(&captured_stages(&folder), 300);
}
