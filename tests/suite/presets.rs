//! Presets: that they give the same picture anywhere, and that nothing in them is ever lost.

use std::path::Path;

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use relight::app::Command;
use relight::lang::source::File;
use relight::model::params::{LightState, Motion, Options, Picture, Setting, Settings, Shelved, ToneMap, Value, View};
use relight::model::scene::{BuiltIn, Camera, ModelSource, Placement};
use relight::model::store::{Stored, decode, encode};
use strum::VariantArray;

use crate::support::{Folder, Session, flat};

#[test]
fn a_preset_from_the_window_renders_the_same_after_its_folder_has_moved() {
    let folder = Folder::new();
    folder.succeed("new before");
    image::RgbImage::from_fn(4, 4, |x, y| [60 * x as u8, 60 * y as u8, 200].into())
        .save(folder.path("before/paint.png"))
        .unwrap();
    let mut session = Session::open(&folder, "before/default.frag");
    session.set("lamp.position", &[1.0, 2.0, 0.5]);
    session.set("reflected.gloss#1", &[0.7]);
    for command in [
        Command::Open(vec![folder.path("before/paint.png")]),
        Command::SetModel(ModelSource::BuiltIn(BuiltIn::Torus)),
        Command::SetCamera(Camera { eye: Vec3::new(1.0, 2.0, 3.0), target: Vec3::X * 0.3 }),
        Command::SetLight("spot".into(), LightState { motion: Motion::Torch, ..LightState::default() }),
        Command::SetView(View { background: Vec3::new(0.2, 0.1, 0.3), exposure: 0.5, floor: true, ..View::default() }),
        Command::SetPlacement(Placement { turn: Vec3::X * 40.0, ..Placement::default() }),
        Command::SavePreset("mine".into()),
    ] {
        session.apply(command);
    }
    let shown = session.picture();
    drop(session);
    std::fs::rename(folder.path("before"), folder.path("after")).unwrap();
    assert!(Some(folder.render("after --preset mine")) == shown);
    assert!(Some(folder.render("after")) != shown);
}

#[test]
fn replacing_is_deliberate_and_keeps_comments_and_what_no_longer_fits() {
    let folder = Folder::with("a.frag", flat("uniform float x; const float K = 1.0;", "x * K"));
    let old = "# My notes\nversion = 1\n\n[values]\n# why x\nx = 0.5 # half\ngone.level = 3\nK = { value = 0.1, was = 2.0 }\n";
    folder.write("presets/a/p.toml", old);
    assert_eq!(folder.check("a.frag --preset p"), ["preset-mismatch presets/a/p.toml:7:6"]);
    assert_eq!(folder.colour("a.frag --preset p"), [(255.0_f32 * 0.5 * 0.1).round() as u8; 3]);
    assert_eq!((folder.run("preset save P a.frag").status, folder.read("presets/a/p.toml").as_str()), (1, old));
    folder.succeed("preset save p a.frag --set x=0.2 --force");
    let new = folder.read("presets/a/p.toml");
    assert!(
        ["# My notes\n", "# why x\nx = 0.2 # half\n", "gone.level = 3"].iter().all(|part| new.contains(part)),
        "{new}"
    );
    assert_eq!(folder.succeed("preset list a.frag"), "p\n");
}

#[test]
fn a_broken_or_newer_preset_is_reported_at_its_line_and_left_alone() {
    let folder = Folder::with("a.frag", flat("uniform float x;", "x"));
    for (text, first) in [
        ("version = 1\n[values]\nx = 0,5", "bad-preset presets/a/p.toml:3:"),
        ("\nversion = 2", "newer-preset presets/a/p.toml:2:"),
        ("version = 1\ncamera = 3", "bad-preset presets/a/p.toml:2:"),
    ] {
        folder.write("presets/a/p.toml", text);
        assert!(folder.check("a.frag --preset p")[0].starts_with(first), "{text}");
        assert_eq!(
            (folder.run("preset save p a.frag --force").status, folder.read("presets/a/p.toml").as_str()),
            (1, text)
        );
    }
}

#[test]
fn an_unsafe_name_or_an_unwritable_place_is_refused() {
    let folder = Folder::with("a.frag", flat("", "1"));
    assert_eq!(folder.run("preset save ../../escape a.frag").status, 2);
    folder.succeed("preset save p a.frag");
    let mut permissions = folder.path("presets/a/p.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("presets/a/p.toml"), permissions).unwrap();
    assert!(folder.run("preset save p a.frag --force").err.contains("read-only"));
}

#[test]
fn presets_are_watched_blended_renamed_and_undeleted() {
    let folder = Folder::with(
        "a.frag",
        flat("uniform vec3 tint = vec3(1); uniform vec3 axisDir = vec3(1, 0, 0);", "tint * length(axisDir)"),
    );
    let preset = |tint, axis| format!("version = 1\n[values]\ntint = {tint}\naxisDir = {axis}");
    folder.write("presets/a/red.toml", preset("[1, 0, 0]", "[1, 0, 0]"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::LoadPreset("red".into()));
    folder.write("presets/a/green.toml", preset("[0, 1, 0]", "[0, 1, 0]"));
    folder.write("presets/a/red.toml", preset("[1, 0, 1]", "[1, 0, 0]"));
    session.until_shows([255, 0, 255]);
    session.apply(Command::Blend("red".into(), "green".into(), 0.5));
    // Half the light of each, and a direction that is still of unit length.
    assert_eq!(session.colour(), Some([(255.0 * 0.5_f64.powf(1.0 / 2.2)).round() as u8; 3]));
    session.apply(Command::RenamePreset("green".into(), "leaf".into()));
    session.apply(Command::DeletePreset("leaf".into()));
    assert_eq!(folder.succeed("preset list a.frag"), "red\n");
    session.apply(Command::Undo);
    assert_eq!(folder.read("presets/a/leaf.toml"), preset("[0, 1, 0]", "[0, 1, 0]"));
}

#[test]
fn a_kill_during_a_save_never_leaves_a_damaged_preset() {
    let folder = Folder::with("a.frag", flat("uniform vec4 many[200]; uniform int i;", "many[i]"));
    folder.succeed("preset save p a.frag");
    let (home, mut interrupted) = (folder.path("presets/a"), 0);
    let listing = || {
        std::fs::read_dir(&home)
            .unwrap()
            .flatten()
            .map(|entry| (entry.path(), entry.metadata().and_then(|own| own.modified()).ok()))
            .collect::<Vec<_>>()
    };
    for round in 0..15 {
        let before = listing();
        let mut child = folder
            .program(&format!("preset save p a.frag --force --set many[199]={round}"))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        // The kill comes as soon as anything in the folder stirs.
        while listing() == before && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        interrupted += usize::from(!child.wait().unwrap().success());
        let stored = decode(&File::new(Path::new("p"), folder.read("presets/a/p.toml").into()), &home).unwrap();
        assert_eq!(stored.settings.values.len(), 201);
    }
    assert!(interrupted > 0);
    assert_eq!(folder.succeed("preset list a.frag"), "p\n");
}

fn settings() -> impl Strategy<Value = Settings> {
    let point = || prop::array::uniform3(-1e3_f32..1e3).prop_map(Vec3::from);
    let numbers = || {
        prop::collection::vec(prop_oneof![-3e38..3e38, -2.0..2.0, (-9..9).prop_map(f64::from)], 1..17)
            .prop_map(Value::Numbers)
    };
    let file = || "(white|sphere|auto|[a-zé #\"]{1,6}(/b\\.png)?)".prop_map(|name| Path::new("/home").join(name));
    let value = prop_oneof![
        numbers(),
        (file(), any::<bool>())
            .prop_map(|(path, flip)| Value::Picture(Picture::File(path), Options { flip, ..Options::default() })),
        Just(Picture::Auto.into())
    ];
    let setting = (value, prop::option::of(numbers()), prop::option::of("[a-z#*( _]{1,9}")).prop_map(
        |(value, original, context)| Setting { value, context: context.filter(|_| original.is_some()), original },
    );
    let light = (
        any::<Option<bool>>(),
        any::<bool>(),
        prop::sample::select(&[Motion::Still, Motion::Orbit, Motion::Torch][..]),
    );
    let light = light.prop_map(|(on, solo, motion)| LightState { on, solo, motion });
    let role = prop::sample::select(&["none", "light.direction, view, toward", "matrix.view, rows, inverse"][..])
        .prop_map(|role| role.parse().unwrap());
    let name = "(value|was|[a-c]{1,2}(\\[[0-9]\\])?(\\.[a-c](#2)?)?)";
    let maps = (
        prop::collection::btree_map(name, setting, 0..6),
        prop::collection::btree_map(name, light, 0..3),
        prop::collection::btree_map(name, role, 0..3),
    );
    let rest = (
        prop::option::of(file().prop_map(ModelSource::File)),
        prop::option::of((point(), point())),
        prop::option::of("[a-z]{1,5}"),
        point(),
        0.0..1e4,
    );
    let extras = (
        prop::option::of(file()),
        prop::option::of(point()),
        any::<[bool; 3]>(),
        prop::sample::select(ToneMap::VARIANTS),
    );
    (maps, rest, extras).prop_map(
        |(
            (values, lights, roles),
            (model, camera, entry, background, time),
            (environment, turn, [srgb, backdrop, floor], tone_map),
        )| Settings {
            program: entry.clone(),
            flags: Default::default(),
            passes: Default::default(),
            opening: Default::default(),
            environment,
            shelved: values
                .clone()
                .into_iter()
                .map(|(name, setting)| Shelved { name, setting, version: Some(u64::MAX) })
                .collect(),
            placement: Placement { turn: turn.unwrap_or_default(), ..Placement::default() },
            values,
            lights,
            roles,
            model,
            camera: camera.map(|(eye, target)| Camera { eye, target }),
            entry,
            view: View { background, time, srgb, backdrop, floor, tone_map, ..View::default() },
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_preset_round_trips_even_over_another(earlier in settings(), settings in settings()) {
        let write = |settings: &Settings, over: &str| encode(&Stored { settings: settings.clone(), ..Stored::default() }, Path::new("/home"), over);
        for text in [write(&settings, ""), write(&settings, &write(&earlier, ""))] {
            let stored = decode(&File::new(Path::new("p"), text.clone().into()), Path::new("/home")).unwrap();
            prop_assert_eq!((&stored.settings, stored.warnings.len()), (&settings, 0), "{}", text);
        }
    }
}

#[test]
fn the_comments_of_removed_keys_and_roles_that_do_not_fit_are_kept() {
    let folder = Folder::with("a.frag", flat("const float K = 1.0;", "K"));
    folder.write(
        "presets/a/p.toml",
        "version = 1\n# one\nmodel = 'cube'\n[values]\nK = { value = 0.5, was = 1 } # two\n[roles]\ngone = 'time'",
    );
    assert_eq!(folder.check("a.frag --preset p"), ["preset-mismatch presets/a/p.toml:7:1"]);
    folder.succeed("preset save p a.frag --force");
    let text = folder.read("presets/a/p.toml");
    assert!(
        ["# one", "# two", "gone = 'time'"].iter().all(|part| text.contains(part)) && !text.contains("cube"),
        "{text}"
    );
}

#[test]
fn restoring_an_example_keeps_the_users_version() {
    let folder = Folder::with("spot.frag", "mine");
    relight::model::store::FileEdit::apply_all(
        &relight::model::store::examples::named("spot").unwrap().restore(&folder.path("")),
    )
    .unwrap();
    assert!(folder.read("spot.frag.bak") == "mine" && folder.read("spot.frag").starts_with("// Spot"));
}
