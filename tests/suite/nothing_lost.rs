//! Writes happen whole or not at all, inputs are never overwritten, and closing the window drops no export unasked.

use egui::Role;
use relight::app::Command;
use relight::base::interface::Size;
use relight::lab::export::{Animation, Motion, Plan};
use relight::model::store::FileEdit;
use relight::shell::ui::Action;

use crate::panel_harness::Window;
use crate::support::{Folder, Session, flat};

#[test]
fn write_to_source_changes_no_file_if_one_is_read_only() {
    let folder = Folder::with("a.frag", flat("#include \"z.glsl\"\nconst float A = 0.2;", "A * Z"));
    folder.write("z.glsl", "const float Z = 1.0;");
    let mut permissions = folder.path("z.glsl").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("z.glsl"), permissions).unwrap();
    let before = folder.read("a.frag");
    let mut session = Session::open(&folder, "a.frag");
    session.set("A", &[0.8]);
    session.set("Z", &[0.5]);
    session.apply(Command::WriteToSource);
    assert_eq!(session.codes(), ["unwritable"]);
    assert_eq!(folder.read("a.frag"), before);
    assert_eq!(session.colour(), Some([102; 3]));
}

#[test]
fn edits_are_taken_back_when_a_later_one_fails() {
    let folder = Folder::with("old", "1");
    let edit = |name: &str, before: Option<&str>| FileEdit {
        path: folder.path(name),
        before: before.map(Into::into),
        after: Some("2".into()),
    };
    // The second edit puts a file where the third needs a folder.
    assert!(FileEdit::apply_all(&[edit("old", Some("1")), edit("new", None), edit("new/inner", None)]).is_err());
    assert_eq!(folder.read("old"), "1");
    assert!(!folder.path("new").exists());
}

#[test]
fn a_render_never_overwrites_what_it_is_made_from() {
    let folder = Folder::with("a.frag", flat("uniform sampler2D t;", "1.0 - texture(t, vec2(0.5)).rgb"));
    for name in ["in.png", "shot_0001.png"] {
        image::RgbImage::from_pixel(1, 1, [51; 3].into()).save(folder.path(name)).unwrap();
    }
    std::fs::hard_link(folder.path("in.png"), folder.path("link.png")).unwrap();
    for arguments in [
        "in.png -o in.png",
        "--set t=in.png -o ./in.png",
        "in.png -o link.png",
        "shot_0001.png -o shot.png --frames 0..2",
    ] {
        let ran = folder.run(&format!("render a.frag --size 8x8 {arguments}"));
        assert!(ran.status != 0 && ran.err.contains("is not overwritten"), "{arguments}: {}", ran.err);
    }
    for name in ["in.png", "shot_0001.png"] {
        assert_eq!(folder.picture(name).dimensions(), (1, 1));
    }
}

#[test]
fn closing_during_an_export_asks_and_then_waits_for_it() {
    let mut window = Window::with("uniform float time;", "fract(time)");
    let animation = Some(Animation { motion: Motion::None, seconds: 0.2, rate: 10.0 });
    let export = Command::Export(
        Plan { size: Size::new(8, 8), animation, frames: None, annotations: Default::default() },
        window.folder.path("a.gif"),
    );
    window.session().playground.apply(export);
    window.harness.state_mut().panels.close_after_export();
    window.harness.run_steps(3);
    window.click(Role::Button, "Stay open");
    assert_eq!(window.harness.state().for_shell, []);
    window.harness.state_mut().panels.close_after_export();
    window.harness.run_steps(3);
    assert_eq!(window.harness.state().for_shell, []);
    window.session();
    assert_eq!(window.harness.state().for_shell, [Action::Quit]);
    assert!(window.folder.path("a.gif").exists());
}
