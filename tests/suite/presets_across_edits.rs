//! Presets and sliders while the source changes under them.

use relight::app::Command;

use crate::support::{Folder, Session, example, flat};

fn save(folder: &Folder, session: &mut Session, text: &str) {
    folder.write("a.frag", text);
    session.until(|session| session.state().document.sources.files()[0].text == text);
    session.rest();
}

#[test]
fn a_preset_brings_back_a_number_that_has_since_been_written_to_the_source() {
    let folder = Folder::with("a.frag", flat("const float ambient = 0.2;", "ambient"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::SavePreset("plain".into()));
    assert!(!session.state().is_preset_changed);
    session.set("ambient", &[0.6]);
    assert!(session.state().is_preset_changed);
    session.apply(Command::WriteToSource);
    session.until(|session| session.state().document.sources.files()[0].text.contains("0.6"));
    assert!(session.state().is_preset_changed);

    session.apply(Command::LoadPreset("plain".into()));
    assert_eq!((session.colour(), session.codes()), (Some([51; 3]), vec![]));
    assert!(!session.state().is_preset_changed);
    assert_eq!(folder.colour("a.frag --preset plain"), [51; 3]);
    save(&folder, &mut session, &flat("const float ambient = 0.8;", "ambient"));
    assert_eq!(session.colour(), Some([204; 3]));
}

#[test]
fn a_value_that_was_written_to_the_source_does_not_come_back_with_the_old_default() {
    let original = flat("const float ambient = 0.2;", "ambient");
    let folder = Folder::with("a.frag", &original);
    let mut session = Session::open(&folder, "a.frag");
    session.set("ambient", &[0.6]);
    save(&folder, &mut session, &original.replace("0.2", "0.6"));
    save(&folder, &mut session, &original);
    assert_eq!(session.colour(), Some([51; 3]));
}

#[test]
fn a_value_never_lands_on_another_number() {
    let folder = Folder::new();
    let shader = |color: &str| flat("uniform float x = 1.0;", color);
    for (before, name, after, shown) in [
        ("x, x * 0.6, x", "main.o#1", "x * 0.6, x * 0.6, x", None),
        ("x, x, x * x * x * 0.6", "main.o#1", "x * 0.4, x, x * x * x * 0.6", Some([102, 255, 51])),
        ("x, x, x * x * x * 0.6", "main.o#1", "x, x, x * x * x * 0.8", Some([255, 255, 51])),
        ("x * 0.6 * x * 0.6 * x * 0.6 * x * 0.6 * x * x", "main.o#3", "x * 0.6 * x * 0.6 * x * 0.6 * x * x", None),
    ] {
        folder.write("a.frag", shader(before));
        folder.succeed(&format!("preset save p a.frag --force --set {name}=0.2"));
        folder.write("a.frag", shader(after));
        assert_eq!(folder.colour("a.frag --preset p"), shown.unwrap_or_else(|| folder.colour("a.frag")), "{after}");
        assert_eq!(folder.check("a.frag --preset p").len(), usize::from(shown.is_none()), "{after}");
        std::fs::remove_dir_all(folder.path("presets")).unwrap();
    }
}

const TWO_LIGHTS: &str = "in vec3 FragPos, Normal; out vec4 o;
    uniform vec3 lampPos, lampColor, sunDir, sunColor;
    void main() {
        vec3 n = normalize(Normal);
        o = vec4(lampColor * max(dot(n, normalize(lampPos - FragPos)), 0.0) + sunColor * max(dot(n, -sunDir), 0.0), 1);
    }";

#[test]
fn a_renamed_uniform_is_followed_by_its_role_and_its_light() {
    let folder = Folder::with("a.frag", TWO_LIGHTS);
    folder.succeed("preset save p a.frag --set lampColor=1,0,0 --set sunColor=0,0,1 --set lampPos=2,1,2");
    let picture = folder.render("a.frag --preset p");
    let mut session = Session::open(&folder, "a.frag");
    session.set("sunColor", &[0.0, 1.0, 0.0]);

    save(&folder, &mut session, &TWO_LIGHTS.replace("lamp", "bulb").replace("sunColor", "sunTint"));
    assert!(folder.render("a.frag --preset p") == picture);
    assert_eq!(folder.check("a.frag --preset p"), folder.check("a.frag"));
    assert_eq!(session.value("sunTint"), [0.0, 1.0, 0.0]);
}

#[test]
fn a_rename_that_could_be_either_of_two_is_reported_and_not_guessed() {
    let folder = Folder::with("a.frag", flat("uniform vec3 baseColor, tintColor;", "baseColor * tintColor"));
    folder.succeed("preset save p a.frag --set baseColor=1,0,0");
    folder.write("a.frag", flat("uniform vec3 firstColor, secondColor;", "firstColor * secondColor"));
    assert_eq!(folder.colour("a.frag --preset p"), folder.colour("a.frag"));
    assert_eq!(folder.check("a.frag --preset p").len(), 2);
}

#[test]
fn a_visit_to_another_branch_loses_no_slider_on_either() {
    let main = flat("uniform float red = 1.0; const float green = 1.0; uniform float blue;", "red, green, blue");
    let other = flat("uniform float red = 0.0; const float green = 0.0; uniform vec2 blue;", "red, green, blue.x");
    let folder = Folder::with("a.frag", &main);
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::SavePreset("p".into()));
    for (name, value) in [("red", 0.2), ("green", 0.4), ("blue", 0.6)] {
        session.set(name, &[value]);
    }
    let preset = folder.read("presets/a/p.toml");
    std::fs::remove_dir_all(folder.path("presets")).unwrap();
    save(&folder, &mut session, &other);
    session.until(|session| session.state().presets.is_empty());
    assert_eq!(session.value("red"), [0.0]);
    session.set("red", &[0.8]);
    drop(session);

    let mut session = Session::open(&folder, "a.frag");
    folder.write("presets/a/p.toml", preset);
    save(&folder, &mut session, &main);
    session.until(|session| session.state().presets.len() == 1);
    session.rest();
    assert_eq!(session.colour(), Some([51, 102, 153]));
    save(&folder, &mut session, &other);
    assert_eq!(session.value("red"), [0.8]);
}

#[test]
fn an_edit_of_the_loaded_presets_file_leaves_the_other_sliders_alone() {
    let folder = Folder::with("a.frag", flat("uniform float red, green;", "red, green, 0"));
    folder.write("presets/a/p.toml", "version = 1\n[values]\nred = 0.2\ngreen = 0.2");
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::LoadPreset("p".into()));
    session.set("green", &[1.0]);
    folder.write("presets/a/p.toml", "version = 1\n[values]\nred = 0.4\ngreen = 0.2");
    session.until_shows([102, 255, 0]);
}

#[test]
fn two_windows_on_one_shader_lose_neithers_values() {
    let folder = Folder::with("a.frag", flat("uniform float red, green;", "red, green, 0"));
    let [mut first, mut second] = [(); 2].map(|()| Session::open(&folder, "a.frag"));
    first.set("red", &[0.2]);
    second.set("green", &[0.4]);
    drop((first, second));
    assert_eq!(Session::open(&folder, "a.frag").colour(), Some([51, 102, 0]));
}

#[test]
fn every_bundled_preset_equals_itself_in_a_comparison() {
    let folder = Folder::new();
    let mut count = 0;
    for shader in relight::model::store::examples::all().map(|own| example(own.name)) {
        for name in folder.succeed(&format!("preset list '{shader}'")).lines() {
            let options = format!("--preset '{name}' --compare '{name}' --split difference --size 48x27");
            let ran = folder.run(&format!("render '{shader}' {options} -o out.png"));
            assert!(ran.out.contains("maximum 0 of") && ran.err.is_empty(), "{shader} {name}: {}{}", ran.out, ran.err);
            count += 1;
        }
    }
    assert!(count >= 50);
}
