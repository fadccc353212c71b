//! What users have stored in version 1 of the formats. The fixtures were written by the build of commit 5d0149b.

use std::path::Path;

use relight::model::store::state::UserFolders;

use crate::support::{Folder, Session, mean_difference};

const PRESET: &str = include_str!("released/warm.toml");

#[test]
fn a_preset_gives_the_picture_that_it_gave_then() {
    let folder = Folder::with("lit.frag", include_str!("released/lit.frag"));
    folder.write("presets/lit/warm.toml", PRESET);
    folder.write("then.png", include_bytes!("released/warm.png"));
    let arguments = "lit.frag --preset warm --size 96x54";
    assert!(!folder.check(arguments).iter().any(|own| own.starts_with("preset")));
    assert!(mean_difference(&folder.render(arguments), &folder.picture("then.png")) < 0.5);

    let mut session = Session::open(&folder, "lit.frag");
    session.apply(relight::app::Command::LoadPreset("warm".into()));
    assert_eq!(["AMBIENT", "main.gain", "bands"].map(|name| session.value(name)[0]), [0.25, 0.7, 5.0]);
}

#[test]
fn remembered_state_is_found_under_its_name_and_opens_whole() {
    let folder = Folder::with("window.toml", include_str!("released/window.toml"));
    folder.write("shaders/4df021c54fbedb69.toml", include_str!("released/remembered.toml"));
    let user = UserFolders { state: folder.path(""), data: folder.path("") };
    let preferences = user.preferences().unwrap();
    assert!(preferences.hide_gizmos && preferences.recent == [Path::new("/tmp/lit.frag")]);

    let stored = user.recall(&preferences.recent[0]).unwrap().unwrap();
    assert_eq!((stored.preset.as_deref(), stored.starts.len(), stored.warnings.len()), (Some("warm"), 4, 0));
    let settings = &stored.settings;
    assert_eq!((settings.values.len(), settings.values["bands"].value.numbers()), (7, &[3.0][..]));
    assert_eq!((settings.camera().eye.z, settings.view.exposure, settings.placement.turn.y), (4.0, 0.5, 30.0));
}
