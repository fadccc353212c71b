//! The live loop, through the playground: saves, errors, and what survives them.

use std::io::Write;
use std::time::{Duration, Instant};

use relight::app::Command;
use relight::base::watch::Method;
use relight::model::params::{LightState, Motion};

use crate::support::{Folder, Session, flat};

fn grey(level: u8) -> String {
    flat("", &format!("{level}.0 / 255.0"))
}

#[test]
fn every_way_of_saving_reaches_the_picture() {
    for method in [Method::Events, Method::Poll] {
        let folder = Folder::with("s/a.frag", grey(10));
        let (mut session, file) = (Session::start(&folder, &folder.path("s/a.frag"), method), folder.path("s/a.frag"));
        let saves: [&dyn Fn(String); 5] = [
            &|text| folder.write("s/a.frag", text),
            &|text| (folder.write("s/tmp", text), std::fs::rename(folder.path("s/tmp"), &file).unwrap()).0,
            &|text| (std::fs::rename(&file, folder.path("s/a.frag~")).unwrap(), folder.write("s/a.frag", text)).1,
            &|text| (std::fs::remove_dir_all(folder.path("s")).unwrap(), folder.write("s/a.frag", text)).1,
            &|text| (0..50).map(grey).chain([text]).for_each(|text| folder.write("s/a.frag", text)),
        ];
        for (save, level) in saves.iter().zip((100..).step_by(10)) {
            save(grey(level));
            session.until_shows([level; 3]);
            session.rest();
        }
        assert_eq!((session.colour(), session.codes()), (Some([140; 3]), vec![]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_write_never_shows_an_error() {
    let folder = Folder::with("a.frag", grey(10));
    let (mut session, text) = (Session::open(&folder, "a.frag"), grey(200));
    let mut file = std::fs::File::create(folder.path("a.frag")).unwrap();
    for part in text.as_bytes().chunks(30) {
        file.write_all(part).unwrap();
        let pause = Instant::now() + Duration::from_millis(250);
        session.until(|session| {
            assert_eq!((session.codes(), session.colour()), (vec![], Some([10; 3])));
            Instant::now() > pause
        });
    }
    drop(file);
    session.until_shows([200; 3]);
    assert_eq!(session.codes(), [""; 0]);
}

#[test]
fn a_broken_save_keeps_the_picture_and_a_broken_launch_recovers() {
    let folder = Folder::with("a.frag", flat("#include \"lib/later.glsl\"", "level()"));
    let mut session = Session::open(&folder, "a.frag");
    assert_eq!((session.codes(), session.colour()), (vec!["missing-include".into()], None));
    folder.write("lib/later.glsl", "float level() { return 0.2; }");
    session.until_shows([51; 3]);
    folder.write("lib/later.glsl", "float level() { return oops; }");
    session.until(|session| !session.codes().is_empty());
    assert_eq!(session.colour(), Some([51; 3]));
    folder.write("lib/later.glsl", "float level() { return 0.2; }");
    session.until(|session| session.codes().is_empty());
}

#[test]
fn an_endless_loop_keeps_the_last_good_picture() {
    let folder = Folder::with("a.frag", grey(10));
    let mut session = Session::open(&folder, "a.frag");
    folder.write(
        "a.frag",
        "uniform float u = 1.0; void main() { float x = u; while (x > 0.0) x += u; gl_FragColor = vec4(x); }",
    );
    session.until(|session| session.codes() == ["endless-loop"]);
    assert_eq!(session.colour(), Some([10; 3]));
}

#[test]
fn an_image_reloads_when_it_is_saved() {
    let folder = Folder::with("a.frag", flat("uniform sampler2D t;", "texture(t, vec2(0))"));
    let paint = |level: u8| image::RgbImage::from_pixel(2, 2, [level; 3].into()).save(folder.path("t.png")).unwrap();
    paint(40);
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::Open(vec![folder.path("t.png")]));
    assert_eq!(session.colour(), Some([40; 3]));
    paint(90);
    session.until_shows([90; 3]);
}

#[test]
fn a_value_survives_going_inactive_and_yields_to_a_new_default() {
    let folder = Folder::with("a.frag", flat("uniform float x = 1.0;", "x"));
    let mut session = Session::open(&folder, "a.frag");
    session.set("x", &[0.2]);
    for (declaration, color, shown) in [
        ("uniform float x = 1.0;", "0.0, 0.0, 1.0", [0, 0, 255]),
        ("uniform float x = 1.0;", "x, x, 0.0", [51, 51, 0]),
        ("uniform float x = 0.4;", "x", [102; 3]),
    ] {
        folder.write("a.frag", flat(declaration, color));
        session.until_shows(shown);
    }
}

const ONE_LIGHT: &str = "in vec3 FragPos, Normal; uniform vec3 lightPos, lightColor; out vec4 o;
    void main() { o = vec4(lightColor * max(dot(normalize(Normal), normalize(lightPos - FragPos)), 0.0), 1); }";

#[test]
fn a_new_light_shines_at_once_and_the_old_one_stays_put() {
    let folder = Folder::with("a.frag", ONE_LIGHT);
    let mut session = Session::open(&folder, "a.frag");
    let before = (session.value("lightPos"), session.value("lightColor"));
    let added = "1); o.rgb += lampColor * max(dot(Normal, normalize(lampPos - FragPos)), 0.0); }";
    folder
        .write("a.frag", ONE_LIGHT.replace("uniform vec3", "uniform vec3 lampPos, lampColor,").replace("1); }", added));
    session.until(|session| session.state().document.params().unwrap().lights.len() == 2);
    assert_eq!((session.value("lightPos"), session.value("lightColor")), before);
    session.apply(Command::SetLight("lampPos".into(), LightState { solo: true, ..LightState::default() }));
    assert!(
        session.value("lampPos") != before.0
            && session.picture().unwrap().pixels().filter(|pixel| pixel[0] > 100).count() > 500
    );
}

#[test]
fn a_light_can_be_muted_or_carried_as_a_torch_and_none_of_it_compiles() {
    let folder = Folder::with("a.frag", ONE_LIGHT);
    let mut session = Session::open(&folder, "a.frag");
    let compiles = session.state().status.compiles;
    session.set("lightPos", &[0.0, -5.0, -5.0]);
    assert_eq!(session.colour(), Some([0; 3]));
    session.apply(Command::SetLight("lightPos".into(), LightState { motion: Motion::Torch, ..LightState::default() }));
    assert!(session.colour().unwrap()[0] > 150);
    session.apply(Command::SetLight("lightPos".into(), LightState { on: Some(false), ..LightState::default() }));
    assert_eq!(
        (session.colour(), session.codes(), session.state().status.compiles),
        (Some([0; 3]), vec!["black-picture".into()], compiles)
    );
}

#[test]
fn an_overruled_role_takes_effect_and_can_be_undone() {
    let folder = Folder::with("a.frag", flat("uniform float t = 0.2;", "t"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::SetRole("t".into(), Some("time".parse().unwrap())));
    assert_eq!(session.colour(), Some([0; 3]));
    session.apply(Command::Undo);
    assert_eq!(session.colour(), Some([51; 3]));
}

#[test]
fn pasted_text_becomes_a_file_whose_full_source_stands_alone() {
    let folder = Folder::with("a.frag", grey(10));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::Paste("vec3 lit() { return abs(normalize(Normal)); }".into()));
    assert!(session.state().document.main().starts_with(folder.path("home/data/pasted")));
    session.apply(Command::SaveFullSource(folder.path("out")));
    assert_eq!(Some(folder.render("out/pasted_full.vert out/pasted_full.frag")), session.picture());
}

#[test]
fn after_a_crash_in_the_driver_the_shader_opens_paused() {
    let folder = Folder::with("a.frag", grey(10));
    let folders = relight::model::store::state::UserFolders {
        state: folder.path("home/state/relight"),
        data: folder.path("home/data"),
    };
    let marker = folders.crash_marker(&folder.path("a.frag"));
    folder.write(marker.to_str().unwrap(), "");
    let mut session = Session::open(&folder, "a.frag");
    assert_eq!((session.codes(), session.colour()), (vec!["driver-crash".into()], None));
    session.apply(Command::Resume);
    assert_eq!((session.codes(), session.colour(), marker.exists()), (vec![], Some([10; 3]), false));
}

#[test]
fn the_first_good_save_of_an_empty_file_is_announced() {
    let folder = Folder::with("a.frag", "");
    let mut session = Session::open(&folder, "a.frag");
    assert_eq!(session.state().status.news, "Waiting for a fix");
    folder.write("a.frag", flat("", "1.0"));
    session.until_shows([255; 3]);
    session.rest();
    assert!(session.state().status.news.starts_with("Reloaded a.frag"), "{}", session.state().status.news);
}

#[test]
fn each_function_of_a_file_starts_as_it_does_on_the_command_line() {
    let diffuse = "float d = max(dot(normalize(Normal), normalize(lightPos - FragPos)), 0.0);";
    let cone = "smoothstep(0.8, 0.9, dot(vec3(0.0, -1.0, 0.0), normalize(FragPos - lightPos)))";
    let text = format!("float lamp() {{ {diffuse} return d; }}\nfloat spot() {{ {diffuse} return d * {cone}; }}\n");
    let folder = Folder::with("a.glsl", text);
    let mut session = Session::open(&folder, "a.glsl");
    let of_lamp = session.value("lightPos");
    session.apply(Command::SetEntry("spot".into()));
    let alone: Vec<f64> =
        serde_json::from_value(folder.parameter("a.glsl --entry spot", "lightPos")["value"].clone()).unwrap();
    assert!(session.value("lightPos") == alone && alone != of_lamp);
}
