//! The panels, worked by their labels, over a real playground.

use egui::{Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use relight::lab::export::{FileFormat, Motion};
use relight::model::params::{Picture, Value};
use relight::shell::ui::{Action, Dialog};

use crate::panel_harness::Window;
use crate::support::{Folder, Session, example, flat};

#[test]
fn the_lab_probes_a_click_shows_a_variable_and_compares() {
    let mut window = Window::open(Folder::new(), &example("per_pixel"));
    window.click(Role::Button, "Lab");
    window.session();
    window.click(Role::Image, "Picture");
    let plain = window.session().colour();
    window.harness.get_by_label_contains("main.N ").click();
    assert_ne!(window.session().colour(), plain);
    window.click(Role::Button, "Back to the picture");
    assert_eq!(window.session().colour(), plain);
    window.click(Role::ComboBox, "Compare");
    window.click(Role::Button, "Pin this version");
    window.click(Role::Button, "Difference");
    assert_eq!(window.session().colour(), Some([0; 3]));
    window.click(Role::Button, "Plots");
    assert_eq!(
        window.session().state().results.measured.curves.iter().map(|curve| curve.side).collect::<Vec<_>>(),
        [0, 0, 0, 0, 1, 1, 1, 1]
    );
    window.click(Role::Button, "Export CSV…");
    assert_eq!(window.harness.state().for_shell, [Action::Ask(Dialog::Plots)]);
}

#[test]
fn each_numeric_type_has_a_field_that_reaches_the_picture() {
    for (declaration, color, field, typed) in [
        ("uniform float x;", "x / 1000.0", "x", "200"),
        ("uniform int x;", "x / -10.0", "x", "-2"),
        ("uniform uint x;", "x / 100.0", "x", "20"),
        ("uniform vec2 x;", "x.y", "x.y", "0.2"),
        ("uniform ivec4 x;", "x.w / 10.0", "x.w", "2"),
        ("uniform mat3 x;", "x[2][1]", "x[2][1]", "0.2"),
        ("uniform float x[2];", "x[1]", "x[1]", "0.2"),
        ("struct A { float y; }; struct B { A a; }; uniform B x;", "x.a.y", "x.a.y", "0.2"),
        ("uniform Block { float x; };", "x", "x", "0.2"),
        ("const float X = 1.0;", "X", "X", "0.2"),
    ] {
        let mut window = Window::with(declaration, color);
        window.type_into(Role::SpinButton, field, typed);
        assert_eq!(window.session().colour(), Some([51; 3]), "{declaration}");
    }
}

#[test]
fn a_slider_drag_is_marked_and_is_one_step_of_undo() {
    let mut window = Window::with("uniform float x = 0.2; // @range(0, 1)", "x");
    window.drag(Role::Slider, "x", vec2(200.0, 0.0));
    assert_eq!(window.session().value("x"), [1.0]);
    window.click(Role::Button, "Undo");
    assert_eq!(window.session().value("x"), [0.2]);
    window.click(Role::Button, "Redo");
    window.click(Role::Button, "Reset x");
    assert_eq!(window.session().colour(), Some([51; 3]));
}

#[test]
fn a_logarithmic_slider_has_the_geometric_mean_in_its_middle() {
    let mut window = Window::with("uniform float x = 1.0; // @range(1, 100) @log", "x / 100.0");
    window.click(Role::Slider, "x");
    assert!((9.0..11.0).contains(&window.session().value("x")[0]));
}

#[test]
fn toggles_and_menus() {
    let mut window = Window::with(
        "uniform bvec2 b = bvec2(false);\nuniform int mode; // @enum(Off, Low, High) @default(Low)",
        "b.y, mode / 5.0, 0",
    );
    window.click(Role::CheckBox, "b.y");
    window.click(Role::ComboBox, "mode");
    window.harness.get_by_label("High").click();
    assert_eq!(window.session().colour(), Some([255, 102, 0]));
}

#[test]
fn a_colour_has_a_picker_and_an_intensity() {
    let mut window = Window::with("uniform vec3 glowColor = vec3(1.0, 0.5, 0.0);", "glowColor / 10.0");
    window.type_into(Role::SpinButton, "glowColor intensity", "4");
    assert_eq!(window.session().value("glowColor"), [4.0, 2.0, 0.0]);
    window.click(Role::ColorWell, "glowColor");
    window.type_into(Role::SpinButton, "glowColor.b", "6");
    assert_eq!(window.session().colour(), Some([102, 51, 153]));
}

#[test]
fn a_direction_stays_normalised() {
    let mut window = Window::with("uniform vec3 windDir = vec3(0, 0, 1);", "windDir");
    window.drag(Role::Button, "windDir ball", vec2(30.0, 0.0));
    let turned = Value::Numbers(window.session().value("windDir")).xyz();
    assert!(turned.is_normalized() && turned.x > 0.4, "{turned}");
    window.type_into(Role::SpinButton, "windDir.y", "0.6");
    let typed = Value::Numbers(window.session().value("windDir")).xyz();
    assert!(typed.is_normalized() && (typed.y - 0.6).abs() < 1e-5, "{typed}");
}

#[test]
fn a_sampler_has_built_in_textures_and_a_dialog() {
    let mut window = Window::with("uniform sampler2D t;", "texture(t, vec2(0))");
    window.click(Role::ComboBox, "t");
    window.harness.get_by_label("grey").click();
    assert_eq!(window.session().colour(), Some([128; 3]));
    assert!(matches!(
        window.session().state().document.settings.values["t"].value,
        Value::Picture(Picture::BuiltIn(_), _)
    ));
    window.click(Role::Button, "Choose an image for t");
    assert_eq!(window.harness.state().for_shell, [Action::Ask(Dialog::Image("t".into()))]);
}

#[test]
fn a_spotlights_gizmo_and_card_change_the_same_values() {
    let mut window = Window::open(Folder::new(), &example("spot"));
    window.type_into(Role::SpinButton, "outerCone", "60");
    assert!((window.session().value("outerCone")[0] - 0.5).abs() < 1e-6);
    for (handle, name) in [
        ("Size of innerCone", "innerCone"),
        ("Aim lightPosition", "lightDirection"),
        ("Move lightPosition", "lightPosition"),
    ] {
        let before = window.session().value(name);
        window.drag(Role::Button, handle, vec2(25.0, 10.0));
        assert_ne!(window.session().value(name), before, "{handle}");
    }
    window.type_into(Role::SpinButton, "innerCone", "30");
    window.type_into(Role::SpinButton, "outerCone", "31");
    for shift in [vec2(-40.0, 0.0), vec2(80.0, 0.0)] {
        window.drag(Role::Button, "Size of outerCone", shift);
        assert!(window.session().value("innerCone") > window.session().value("outerCone"));
    }
    let before = window.session().value("lightPosition");
    window.drag(Role::Button, "Move lightPosition along X", vec2(30.0, 30.0));
    let after = window.session().value("lightPosition");
    assert!(after[0] > before[0] && (after[1] - before[1]).abs() + (after[2] - before[2]).abs() < 1e-5, "{after:?}");
    window.harness.key_press(Key::G);
    window.session();
    assert!(window.harness.query_by_label("Move lightPosition").is_none());
}

#[test]
fn a_directional_light_swings() {
    let mut window = Window::open(Folder::new(), &example("directional"));
    window.drag(Role::Button, "Swing sunDirection", vec2(-200.0, 0.0));
    let direction = Value::Numbers(window.session().value("sunDirection")).xyz();
    assert!((direction.length() - 1.0).abs() < 1e-3 && direction.x > 0.0, "{direction}");
}

#[test]
fn search_narrows_the_inspector_and_unused_uniforms_are_listed() {
    let mut window = Window::with("uniform float alpha, beta, idle;", "alpha * beta");
    window.harness.get_by_label("Declared, but optimised away card");
    window.type_into(Role::TextInput, "Search", "BET");
    assert!(
        window.harness.query_by_role_and_label(Role::Slider, "alpha").is_none()
            && window.harness.query_by_role_and_label(Role::Slider, "beta").is_some()
    );
}

#[test]
fn a_bare_number_is_changed_in_the_source_view_and_written_back() {
    let mut window = Window::with("", "0.5 * 2.0");
    window.harness.key_press(Key::S);
    window.session();
    window.type_into(Role::SpinButton, "main.o#1 in the source", "0.1");
    assert_eq!(window.session().colour(), Some([51; 3]));
    window.click(Role::Button, "Write 1 number to source");
    assert_eq!(window.folder.read("a.frag"), flat("", "0.1 * 2.0"));
}

#[test]
fn a_role_is_overruled_from_the_bindings_tab() {
    let mut window = Window::with("uniform float t = 0.2;", "t");
    window.harness.get_by_label("Bindings").click();
    window.type_into(Role::TextInput, "Search", "t");
    window.click(Role::ComboBox, "Role of t");
    window.harness.get_by_label("camera.far").click();
    assert_eq!(window.session().colour(), Some([255; 3]));
}

#[test]
fn a_preset_is_saved_from_its_menu_and_loaded_by_its_key() {
    let mut window = Window::with("uniform float x = 0.2;", "x");
    window.click(Role::ComboBox, "Preset");
    window.type_into(Role::TextInput, "Name of a new preset", "dim");
    window.harness.key_press(Key::Escape);
    window.session().set("x", &[1.0]);
    window.harness.key_press(Key::Num1);
    assert_eq!(window.session().colour(), Some([51; 3]));
}

#[test]
fn a_click_on_an_error_asks_for_the_editor_at_its_place() {
    let mut window = Window::with("", "oops");
    window.session();
    window.harness.get_by_label("a.frag:5:19").click();
    window.session();
    assert_eq!(window.harness.state().for_shell, [Action::Edit(window.folder.path("a.frag"), 5, 19)]);
}

#[test]
fn the_export_dialog_asks_where_to_put_what_was_chosen() {
    let mut window = Window::open(Folder::new(), &example("point"));
    window.session();
    for label in ["Export", "What turntable", "As gif", "Save as…"] {
        window.click(Role::Button, label);
    }
    let [Action::Ask(Dialog::Export(plan, FileFormat::Gif))] = &window.harness.state().for_shell[..] else { panic!() };
    assert_eq!(plan.animation.as_ref().unwrap().motion, Motion::Turntable);
}

#[test]
fn the_light_theme_is_remembered() {
    let mut window = Window::with("", "1.0");
    window.click(Role::ComboBox, "View");
    window.click(Role::CheckBox, "Light theme");
    assert!(Session::open(&window.folder, "a.frag").state().preferences.light_theme);
}
