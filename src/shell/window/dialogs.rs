//! File dialogs. They are waited for on a thread of their own, so the picture goes on.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use crate::app::Command;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::{file_name, unused_path};
use crate::lab::compare::Reference;
use crate::lang::dialects;
use crate::model::params::Picture;
use crate::model::scene::{MODEL_EXTENSIONS, ModelSource, images::IMAGE_EXTENSIONS};
use crate::shell::ui::Dialog;

/// On Linux, rfd answers alike whether the user cancels or there is no dialog to show. Only the time tells them apart.
/// Windows and macOS always have a dialog.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);

/// `answer` gets `None` if the dialog is cancelled.
pub fn ask(dialog: Dialog, shader: &Path, answer: impl FnOnce(Option<Command>) + Send + 'static) {
    let asked = Instant::now();
    let picked = open(&dialog, shader);
    std::thread::spawn(move || {
        if let Some(file) = pollster::block_on(picked) {
            answer(Some(command(dialog, file.path().into())));
            return;
        }
        let can_be_missing = !cfg!(any(windows, target_os = "macos"));
        let was_missing = can_be_missing && asked.elapsed() < QUICKEST_CANCEL;
        answer(was_missing.then(no_dialog));
    });
}

fn open(dialog: &Dialog, shader: &Path) -> Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> {
    let base = AsyncFileDialog::new().set_directory(shader.parent().unwrap_or(shader));
    match dialog {
        Dialog::Shader | Dialog::Reference => Box::pin(
            base.set_title("Open a shader")
                .add_filter("Shaders", &dialects::extensions())
                .add_filter("All files", &["*"])
                .pick_file(),
        ),
        Dialog::NewShader => Box::pin(base.set_title("A new shader").set_file_name("light.frag").save_file()),
        Dialog::SaveAs => Box::pin(base.set_title("Save the shader as").set_file_name(file_name(shader)).save_file()),
        Dialog::Model => Box::pin(base.set_title("Open a model").add_filter("Models", MODEL_EXTENSIONS).pick_file()),
        Dialog::Image(sampler) => Box::pin(
            base.set_title(format!("An image for {sampler}")).add_filter("Images", IMAGE_EXTENSIONS).pick_file(),
        ),
        Dialog::Environment => {
            Box::pin(base.set_title("A panorama").add_filter("Images", IMAGE_EXTENSIONS).pick_file())
        }
        Dialog::Export(_, kind) => {
            let name = shader.file_stem().unwrap_or_default().display();
            let kind = kind.to_string();
            Box::pin(
                base.set_title("Export")
                    .add_filter(kind.to_uppercase(), &[&kind])
                    .set_file_name(format!("{name}.{kind}"))
                    .save_file(),
            )
        }
        Dialog::Plots => Box::pin(
            base.set_title("Export the plots").add_filter("CSV", &["csv"]).set_file_name("plots.csv").save_file(),
        ),
        Dialog::FullSource => Box::pin(base.set_title("A folder for the full source").pick_folder()),
    }
}

/// What to do with the path that the user has chosen.
fn command(dialog: Dialog, path: PathBuf) -> Command {
    match dialog {
        Dialog::Shader => Command::Open(vec![path]),
        Dialog::Model => Command::SetModel(ModelSource::File(path)),
        Dialog::Image(sampler) => Command::SetPicture(sampler, Picture::File(path)),
        Dialog::Environment => Command::SetEnvironment(Some(path)),
        Dialog::Export(plan, kind) => Command::Export(plan, with_extension(path, &kind.to_string())),
        Dialog::NewShader => Command::New(with_extension(path, "frag")),
        Dialog::SaveAs => Command::SaveAs(with_extension(path, "frag")),
        Dialog::Reference => Command::Compare(Reference::Shader(path)),
        Dialog::Plots => Command::ExportPlots(path),
        Dialog::FullSource => Command::SaveFullSource(path),
    }
}

/// Gives an extension to a name that was typed without one. The dialog has not asked about replacing a file of that name.
fn with_extension(path: PathBuf, extension: &str) -> PathBuf {
    if path.extension().is_some() {
        return path;
    }
    unused_path(path.parent().unwrap_or(&path), &file_name(&path), &format!(".{extension}"))
}

fn no_dialog() -> Command {
    let help =
        "install xdg-desktop-portal or zenity. Files can also be dropped on the window, and `relight render` exports";
    Command::Report(Diagnostic::error(Code::NoDialog, "no file dialog could be opened").with_help(help.to_owned()))
}
