//! What a newcomer meets: the layout, the warnings, making and pasting shaders, and the first picture.

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use relight::app::Command;
use relight::model::params::Value;
use relight::shell::ui::{Action, EditorChoice, EditorOffer};

use crate::panel_harness::Window;
use crate::support::{Folder, Session, example, flat, painted};

const STARTER: &str = include_str!("../../assets/glsl/starter.frag");

/// A shader that is lit by `light`, an expression of the normal `n` and the position `p`.
fn lit(declarations: &str, light: &str) -> String {
    let head = "#version 330 core\nin vec3 position, normal;\nout vec4 o;";
    format!(
        "{head}\n{declarations}\nvoid main() {{\n vec3 n = normalize(normal), p = position;\n o = vec4({light}, 1.0);\n}}"
    )
}

#[test]
fn the_picture_keeps_its_least_size_with_every_panel_open_and_the_layout_is_remembered() {
    let mut window = Window::open(Folder::new(), &example("torch"));
    for key in [Key::S, Key::T, Key::M] {
        window.harness.key_press(key);
    }
    window.session();
    let size = window.harness.state().panels.picture.unwrap().size();
    assert!(size.x >= 320.0 && size.y >= 200.0, "{size}");
    window.session().playground.close();
    let Window { folder, .. } = window;
    let mut window = Window::open(folder, &example("torch"));
    window.session();
    assert_eq!(window.harness.state().panels.picture.unwrap().size(), size);
}

#[test]
fn a_warning_stays_off_the_picture_and_its_dismissal_lasts() {
    let mut window = Window::with("uniform float x; // @rnage(0, 1)", "x");
    window.harness.key_press(Key::S);
    window.session();
    window.node(Role::Button, "Problem on line 2");
    assert!(window.harness.query_by_label_contains("unknown annotation").is_none());
    window.click(Role::Button, "1 warning");
    window.harness.get_by_label_contains("unknown annotation");
    window.click(Role::Button, "Dismiss");
    window.session().playground.close();
    window.folder.write("a.frag", flat("\nuniform float x; // @rnage(0, 1)", "x"));
    let session = Session::open(&window.folder, "a.frag");
    assert_eq!((session.state().problems.len(), session.state().open_problems().count()), (1, 0));
}

#[test]
fn the_source_scrolls_to_an_error() {
    let mut window = Window::with(&"\n".repeat(300), "oops");
    window.harness.key_press(Key::S);
    window.session();
    window.node(Role::Button, "Problem on line 305");
}

#[test]
fn an_editor_that_is_chosen_is_remembered_and_opened() {
    let mut window = Window::with("", "1.0");
    let installed = vec![EditorChoice { title: "Vim, in a terminal".into(), command: "vim".into() }];
    let offer = EditorOffer { place: ("a.frag".into(), 3, 4), reason: String::new(), installed };
    window.harness.state_mut().panels.offer_editors(offer);
    window.session();
    window.click(Role::Button, "Vim, in a terminal");
    assert_eq!(window.session().state().preferences.editor, "vim");
    assert_eq!(window.harness.state().for_shell, [Action::Edit("a.frag".into(), 3, 4)]);
}

#[test]
fn a_new_shader_is_sound_and_a_copy_takes_its_stages_includes_and_presets() {
    let folder = Folder::new();
    folder.succeed("new . --from gouraud");
    let mut session = Session::open(&folder, "gouraud.frag");
    session.set("shininess", &[7.0]);
    let before = session.picture();
    session.apply(Command::SaveAs(folder.path("other/mine.frag")));
    assert!(session.state().document.main().ends_with("other/mine.frag") && session.picture() == before);
    assert_eq!(folder.succeed("preset list other/mine.frag"), "coarse\nfine\n");

    folder.write("other/taken.vert", "mine");
    session.apply(Command::SaveAs(folder.path("other/taken.frag")));
    assert!(session.codes() == ["unwritable"] && !folder.path("other/taken.frag").exists());

    session.apply(Command::New(folder.path("other/new.frag")));
    session.apply(Command::ListNeighbours);
    assert_eq!(session.state().neighbours, [folder.path("other/mine.frag")]);
    folder.succeed("check --strict other/new.frag");
}

#[test]
fn a_folder_opens_its_lit_shader_and_stays_on_it() {
    let folder = Folder::with("s/a_sky.frag", flat("", "0, 0, 1"));
    folder.write("s/lamp.frag", flat("uniform vec3 lightColor;", "lightColor"));
    folder.write("s/model.frag", STARTER);
    let mut session = Session::open(&folder, "s");
    folder.write("s/model.frag", flat("", "0, 1, 0"));
    session.until_shows([0, 255, 0]);
}

#[test]
fn a_main_that_is_added_to_a_pasted_page_can_keep_the_supplied_declarations() {
    let mut window = Window::with("", "1.0");
    let function = "vec4 lamp() {\n    return lightColor * dot(normalize(Normal), normalize(lightPos - crntPos));\n}";
    let page = format!("Here is how a lamp lights the things that are near it.\n{function}And that is all of it.");
    window.harness.event(Event::Paste(page));
    let path = window.session().state().document.main().to_owned();
    let before = window.session().picture();
    assert_eq!(std::fs::read_to_string(&path).unwrap().trim(), function);
    std::fs::write(&path, format!("{function}\nout vec4 o;\nvoid main() {{ o = lamp(); }}\n")).unwrap();
    window.session().until(|session| session.state().document.has_errors());
    window.session();
    window.click(Role::Button, "Write in the declarations that relight supplied");
    window.session().until(|session| !session.state().document.has_errors());
    assert_eq!(window.session().picture(), before);
}

#[test]
fn a_flag_is_a_switch_that_a_preset_keeps() {
    let flags = "#define RED\n#ifdef RED\nfloat r = 1.0;\n#else\nfloat r = 0.0;\n#endif\n#if defined(BLUE)\nfloat b = 1.0;\n#else\nfloat b = 0.0;\n#endif";
    let mut window = Window::with(flags, "r, 0, b");
    window.click(Role::CheckBox, "RED");
    window.click(Role::CheckBox, "BLUE");
    assert_eq!(window.session().colour(), Some([0, 0, 255]));
    window.session().apply(Command::SavePreset("blue".into()));
    assert_eq!(window.folder.colour("a.frag --preset blue"), [0, 0, 255]);
    assert_eq!(window.folder.colour("a.frag"), [255, 0, 0]);
}

#[test]
fn a_bare_shininess_has_a_row_and_a_dragged_light_is_written_in_few_digits() {
    let light = "vec3(pow(max(dot(reflect(-normalize(lightPos - p), n), normalize(viewPos - p)), 0.0), 32.0))";
    let text = lit("uniform vec3 viewPos; const vec3 lightPos = vec3(1.0, 2.0, 1.5);", light);
    let mut window = Window::open(Folder::with("a.frag", text), "a.frag");
    window.session();
    window.harness.get_by_label("Shininess");
    window.drag(Role::Button, "Move lightPos", egui::vec2(17.0, 9.0));
    window.session().apply(Command::WriteToSource);
    let text = window.folder.read("a.frag");
    let written = text.split("lightPos = vec3(").nth(1).unwrap().split(')').next().unwrap();
    assert!(written != "1.0, 2.0, 1.5" && written.split(", ").all(|number| number.len() <= 4), "{written}");
}

#[test]
fn a_colour_takes_hex_and_a_name_typed_in_one_frame_is_whole() {
    let mut window = Window::with("uniform vec3 color = vec3(1.0);", "color");
    window.click(Role::ColorWell, "color");
    window.type_into(Role::TextInput, "color in hex", "#ff8033");
    assert_eq!(window.session().colour(), Some([255, 128, 51]));
    window.harness.key_press(Key::Escape);
    window.click(Role::ComboBox, "Preset");
    window.click(Role::TextInput, "Name of a new preset");
    let enter =
        Event::Key { key: Key::Enter, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    window.harness.input_mut().events.extend([Event::Text("evening".into()), enter]);
    assert_eq!(window.session().state().active_preset.as_deref(), Some("evening"));
}

#[test]
fn keys_orbit_and_move_a_light_and_the_probe_stays_on_its_point() {
    let mut window = Window::open(Folder::new(), &example("per_pixel"));
    window.harness.key_press(Key::P);
    window.session();
    window.click(Role::Image, "Picture");
    let probed_point = |window: &mut Window| {
        window.session().state().results.measured.probed.clone().unwrap().unwrap().surface.unwrap().0
    };
    let (point, eye) = (probed_point(&mut window), window.session().state().document.settings.camera().eye);
    for _ in 0..5 {
        window.harness.key_press(Key::ArrowRight);
    }
    assert!(window.session().state().document.settings.camera().eye.x > eye.x + 1.0);
    assert!(probed_point(&mut window).distance(point) < 0.02);
    window.click(Role::Button, "Side view");
    window.harness.get_by_label("N to L");

    let before = window.session().value("lightPosition");
    window.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowUp);
    assert!(window.session().value("lightPosition")[1] > before[1]);
}

/// The share of the drawn pixels that are at full brightness, and the level of the brightest twentieth.
fn exposure(folder: &Folder) -> (f32, u8) {
    let picture = folder.render("a.frag --background 1,0,1");
    let drawn = picture.pixels().filter(|pixel| pixel.0 != [255, 0, 255]);
    let mut levels: Vec<u8> = drawn.map(|pixel| pixel.0.into_iter().max().unwrap()).collect();
    levels.sort_unstable();
    (levels.iter().filter(|level| **level > 250).count() as f32 / levels.len() as f32, levels[levels.len() * 19 / 20])
}

#[test]
fn a_light_whose_power_the_code_fixes_is_moved_to_suit() {
    for power in ["30.0", "0.5"] {
        let light =
            format!("vec3({power} * max(dot(n, normalize(lightPos - p)), 0.0) / dot(lightPos - p, lightPos - p))");
        let (blown_out, bright) = exposure(&Folder::with("a.frag", lit("uniform vec3 lightPos;", &light)));
        assert!(blown_out < 0.2 && bright > 70, "{power}: {blown_out} {bright}");
    }
}

#[test]
fn a_light_that_the_code_fixes_behind_the_scene_brings_the_camera_round() {
    let text = lit("const vec3 lightDir = vec3(0.0, 0.0, -1.0);", "vec3(max(dot(n, lightDir), 0.0))");
    assert!(exposure(&Folder::with("a.frag", text)).1 > 100);
}

#[test]
fn two_lights_start_in_different_colours_and_a_plain_floor_differs_from_what_stands_on_it() {
    let term = |name: &str| format!("{name}Color * max(dot(n, normalize({name}Pos - p)), 0.0)");
    let declarations = "uniform vec3 light1Pos, light2Pos, light1Color, light2Color;";
    let folder = Folder::with("a.frag", lit(declarations, &format!("{} + {}", term("light1"), term("light2"))));
    let session = Session::open(&folder, "a.frag");
    let [first, second] = ["light1Color", "light2Color"].map(|name| Value::Numbers(session.value(name)).xyz());
    assert!(first.angle_between(second) > 0.25);

    let folder = Folder::with("a.frag", painted("uniform vec3 objectColor;", "objectColor"));
    let picture = folder.render("a.frag --set objectColor=1,0,0");
    assert_eq!([picture.get_pixel(48, 40).0, picture.get_pixel(20, 90).0], [[255, 0, 0], [153, 163, 184]]);
}
