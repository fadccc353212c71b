//! A window and an editor together: the picture follows the typing.

use std::process::{Command as Process, Stdio};

use glam::Vec2;
use relight::app::{Command, Lab};
use relight::model::store::state::Preferences;
use serde_json::json;

use crate::desktop::{Desktop, Running, share};
use crate::editor::Editor;
use crate::support::{Folder, Session, flat};

/// Debian's Neovim is older than the manual's lines.
const BEFORE_0_11: &str = r#"vim.api.nvim_create_autocmd("VimEnter", { callback = function()
    vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { "relight", "lsp" } }))
end })"#;

fn grey() -> Folder {
    Folder::with("a.frag", flat("/* é😀 */ float level = 0.2;", "level"))
}

#[test]
fn the_picture_follows_each_version_that_compiles_and_goes_back_to_the_file() {
    let folder = grey();
    let mut session = Session::open(&folder, "a.frag");
    let mut editor = Editor::start(&folder);
    editor.open("a.frag");
    editor.replace("a.frag", "0.2", "sqrt(0.16)");
    session.until_shows([102; 3]);
    assert!(session.state().document.is_unsaved());

    editor.replace("a.frag", "sqrt", "sqr");
    editor.until_codes("a.frag", &["compile"]);
    session.until(|session| session.playground.is_reloading());
    session.rest();
    assert_eq!((session.codes(), session.colour()), (Vec::new(), Some([102; 3])));

    editor.close("a.frag");
    session.until_shows([51; 3]);
    assert!(!session.state().document.is_unsaved());
}

#[test]
fn a_save_of_what_is_shown_compiles_nothing_and_a_saved_error_is_shown() {
    let folder = grey();
    let mut editor = Editor::start(&folder);
    editor.open("a.frag");
    editor.replace("a.frag", "0.2", "sqrt(0.16)");
    let mut session = Session::open(&folder, "a.frag");
    session.until_shows([102; 3]);
    session.rest();
    let compiles = session.state().status.compiles;
    editor.save("a.frag");
    session.until(|session| !session.state().document.is_unsaved());
    session.rest();
    assert_eq!((session.state().status.compiles, session.colour()), (compiles, Some([102; 3])));

    editor.replace("a.frag", "sqrt", "sqr");
    editor.save("a.frag");
    session.until(|session| session.codes() == ["compile"]);
}

#[test]
fn either_side_may_die_and_come_back_and_it_can_be_switched_off() {
    let folder = grey();
    let typing = |level: &str| {
        let mut editor = Editor::start(&folder);
        editor.open("a.frag");
        editor.replace("a.frag", "0.2", level);
        editor
    };
    let mut session = Session::open(&folder, "a.frag");
    let editor = typing("0.4");
    session.until_shows([102; 3]);
    drop(editor);
    session.until_shows([51; 3]);
    let _editor = typing("0.6");
    session.until_shows([153; 3]);
    drop(session);
    let mut session = Session::open(&folder, "a.frag");
    session.until_shows([153; 3]);

    session.apply(Command::SetPreferences(Preferences { ignores_typing: true, ..Preferences::default() }));
    session.until_shows([51; 3]);
    let links = folder.path("home/state/relight/links");
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&links.metadata().unwrap()) & 0o777, 0o700);
    assert_eq!(links.read_dir().unwrap().count(), 4, "a socket and an announcement for each of the living");
}

#[test]
fn write_to_source_edits_the_buffer_and_leaves_the_file_alone() {
    let folder = grey();
    let saved = folder.read("a.frag");
    let mut session = Session::open(&folder, "a.frag");
    let mut editor = Editor::start(&folder);
    editor.open("a.frag");
    editor.replace("a.frag", "0.2;", "0.4; // Typed.");
    session.until_shows([102; 3]);
    session.set("level", &[0.6]);
    session.apply(Command::WriteToSource);
    editor.next("workspace/applyEdit");
    assert_eq!(editor.text("a.frag"), saved.replace("0.2;", "0.6; // Typed."));
    session.until(|session| session.state().document.unwritten_count() == 0);
    assert_eq!((session.colour(), folder.read("a.frag")), (Some([153; 3]), saved));

    session.apply(Command::Undo);
    editor.next("workspace/applyEdit");
    assert!(editor.text("a.frag").contains("0.4; // Typed."));

    editor.replace("a.frag", "Typed.", "Typed.\nhalf typed");
    editor.until_codes("a.frag", &["compile"]);
    session.set("level", &[0.8]);
    session.apply(Command::WriteToSource);
    session.until(|session| session.state().failure.is_some());
}

#[test]
fn a_file_that_the_editor_does_not_serve_is_written_on_disk() {
    let folder = Folder::with("a.frag", flat("#include \"b.glsl\"\nconst float own = 0.5;", "own * other"));
    folder.write("b.glsl", "const float other = 0.8;\n");
    let mut session = Session::open(&folder, "a.frag");
    let mut editor = Editor::start(&folder);
    editor.open("a.frag");
    editor.replace("a.frag", "0.5", "0.25");
    session.until_shows([51; 3]);
    session.rest();
    session.set("own", &[1.0]);
    session.set("other", &[0.6]);
    session.apply(Command::WriteToSource);
    assert_eq!(session.state().failure, None);
    assert_eq!(editor.next("workspace/applyEdit")["edit"]["changes"].as_object().unwrap().len(), 1);
    assert!(editor.text("a.frag").contains("own = 1.0") && folder.read("b.glsl").contains("0.6"));
}

#[test]
fn a_shader_that_the_windows_host_names_and_does_not_show_is_checked_too() {
    let folder = Folder::with("main.cpp", r#"Shader lit("lit.vert", "lit.frag"), sky("lit.vert", "sky.frag");"#);
    folder.write("lit.vert", include_str!("hosts/lit.vert"));
    folder.write("lit.frag", include_str!("hosts/lit.frag"));
    folder.write("sky.frag", flat("", "0.2"));
    let mut session = Session::open(&folder, "main.cpp");
    let mut editor = Editor::start(&folder);
    editor.open("sky.frag");
    session.until(|session| session.playground.show_in_editor(&folder.path("sky.frag"), 1, 1));
    editor.next("window/showDocument");
    editor.replace("sky.frag", "0.2", "oops");
    editor.until_codes("sky.frag", &["compile"]);
}

#[test]
fn the_probe_shows_in_the_editor_and_a_click_goes_to_its_line() {
    let folder = Folder::with(
        "a.frag",
        "void main() {\n    /* é😀 */ float level = 0.25;\n    gl_FragColor = vec4(level);\n}\n",
    );
    let mut session = Session::open(&folder, "a.frag");
    let mut editor = Editor::start(&folder);
    editor.open("a.frag");
    session.until(|session| session.playground.show_in_editor(&folder.path("a.frag"), 2, 14));
    assert_eq!(editor.next("window/showDocument")["selection"]["start"], editor.position("a.frag", "|float"));

    session.apply(Command::SetLab(Lab { probed: Some(Vec2::splat(0.5)), ..Lab::default() }));
    let hint = editor
        .eventually(|editor| editor.ask("inlayHint", "a.frag").into_iter().find(|own| own["label"] == "level = 0.250"));
    assert_eq!(hint["position"], editor.position("a.frag", "0.25;|"));
}

#[test]
fn a_command_in_the_editor_opens_the_window() {
    let desktop = Desktop::new(grey());
    let mut program = desktop.folder.program("lsp");
    let mut editor = Editor::run(&desktop.folder, program.env("DISPLAY", &desktop.display), json!(null));
    editor.open("a.frag");
    editor.replace("a.frag", "0.2", "0.4");
    let action = editor.eventually(|editor| editor.ask("codeAction", "a.frag").pop());
    editor.request("workspace/executeCommand", action["command"].clone());
    // The window ends with its X server.
    desktop.until(|screen| share(screen, [102; 3]) > 0.5);
}

/// The lines of Lua are those of the manual.
#[test]
fn typing_in_neovim_changes_the_windows_pixels_with_no_save() {
    let desktop = Desktop::new(grey());
    let folder = &desktop.folder;
    let saved = folder.read("a.frag");
    let _window = desktop.launch("a.frag", "1");
    desktop.until_shows([51; 3]);

    let manual = include_str!("../../docs/editors.md");
    let (set_up, _) = manual.split_once("```lua\n").unwrap().1.split_once("```").unwrap();
    folder.write("init.lua", format!("if vim.lsp.config then\n{set_up}else\n{BEFORE_0_11}\nend"));
    let own_folder = std::path::Path::new(env!("CARGO_BIN_EXE_relight")).parent().unwrap().display();
    let mut neovim = Process::new("nvim");
    neovim.args(["--headless", "-i", "NONE", "-n", "-u", "init.lua", "--listen", "./nvim.socket", "a.frag"]);
    neovim.current_dir(folder.path("")).stdin(Stdio::null());
    neovim.env("PATH", format!("{own_folder}:{}", std::env::var("PATH").unwrap()));
    let _neovim = Running(neovim.env("XDG_STATE_HOME", folder.path("home/state")).spawn().unwrap());
    desktop.until(|_| folder.path("nvim.socket").exists());
    let mut keys = Process::new("nvim");
    keys.args(["--headless", "--server", "./nvim.socket", "--remote-send", r"/0\.2<CR>llr6"])
        .current_dir(folder.path(""));
    assert!(keys.status().unwrap().success());
    desktop.until_shows([153; 3]);
    assert_eq!(folder.read("a.frag"), saved);
}
