//! What each command does.

use std::path::Path;
use std::process::ExitCode;

use super::args::{Scene, WindowArgs};
use super::{Faults, report, status};
use crate::diagnostic::{self, Code, Diagnostic, shown_path};
use crate::document::{Adjustments, Document, Request, Shot, explain};
use crate::gpu::{Driver, Gpu};
use crate::interface::{Image, Size};
use crate::source::{Disk, Files, main_file};
use crate::store::{FileEdit, examples, presets, write_png};
use crate::watch::Method;

type Outcome = Result<ExitCode, Faults>;

const DEFAULT_SIZE: Size = Size::new(1280, 720);
/// Enough for `check` to meet an endless loop or a black picture.
const CHECK_SIZE: Size = Size::new(160, 90);

/// With no shader given, the examples are opened.
fn read(scene: &Scene) -> Result<(Request, Adjustments), Diagnostic> {
    let (mut request, adjustments) = scene.read()?;
    if request.paths.is_empty() {
        request.paths.push(examples::folder()?);
    }
    Ok((request, adjustments))
}

struct Opened {
    gpu: Gpu,
    document: Document,
    diagnostics: Vec<Diagnostic>,
}

impl Opened {
    fn new(scene: &Scene) -> Result<Self, Diagnostic> {
        let (request, adjustments) = read(scene)?;
        let (mut gpu, mut document) = (Gpu::new(&Driver::headless()?)?, Document::new(request));
        let preset = adjustments.start(&mut document)?;
        document.settle(&mut gpu);
        let unapplied = adjustments.finish(&mut document, preset.as_ref());
        document.settle(&mut gpu);
        let mut diagnostics = [document.diagnostics(), unapplied].concat();
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        Ok(Self { gpu, document, diagnostics })
    }

    fn is_sound(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Draws the picture, and adds to the diagnostics whatever that shows.
    fn paint(&mut self, shot: Shot) -> Option<Image> {
        let painted = self.is_sound().then(|| self.document.paint(&mut self.gpu, shot, &|_| true))?;
        let image = painted.map_err(|unpainted| self.diagnostics.insert(0, unpainted.into_diagnostic())).ok()?.image;
        if explain::looks_blank(&image, self.document.settings.view.background) {
            self.diagnostics.extend(explain::blank_picture(&mut self.gpu, &self.document, shot.size));
        }
        Some(image)
    }

    /// Stops at an error. Warnings are printed.
    fn checked(self) -> Result<Document, Faults> {
        if !self.is_sound() {
            return Err(Faults(self.diagnostics));
        }
        diagnostic::print(&self.diagnostics);
        Ok(self.document)
    }
}

pub fn window(args: WindowArgs) -> Outcome {
    let (request, adjustments) = read(&args.scene)?;
    let method = if args.poll { Method::Poll } else { Method::Events };
    crate::window::run(crate::window::Launch {
        request,
        adjustments,
        method,
        size: args.scene.size,
        editor: args.editor,
    })?;
    Ok(ExitCode::SUCCESS)
}

pub fn new(folder: &Path, name: &str) -> Outcome {
    let example = examples::named(name)?;
    FileEdit::apply_all(&example.copy_to(folder)?)?;
    let path = shown_path(&example.path_in(folder));
    report::say(&format!("Wrote {path}. To open it:\n  relight {}", shlex::try_quote(&path).unwrap_or_default()));
    Ok(ExitCode::SUCCESS)
}

pub fn render(scene: &Scene, output: &Path) -> Outcome {
    if output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(
            Diagnostic::about(output, Code::WrongCall, "the picture is a PNG, so its name must end in .png").into()
        );
    }
    let mut opened = Opened::new(scene)?;
    let image = opened.paint(Shot::finished(scene.size.unwrap_or(DEFAULT_SIZE)));
    opened.checked()?;
    if let Some(image) = image {
        write_png(output, &image)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn check(scene: &Scene, is_json: bool, is_strict: bool) -> Outcome {
    let diagnostics = Opened::new(scene).map_or_else(
        |fault| vec![fault],
        |mut opened| {
            opened.paint(Shot::plain(scene.size.unwrap_or(CHECK_SIZE)));
            opened.diagnostics
        },
    );
    if is_json {
        report::say(&report::diagnostics_json(&diagnostics))
    } else {
        diagnostic::print(&diagnostics)
    }
    Ok(status(&diagnostics, is_strict))
}

pub fn inspect(scene: &Scene, is_json: bool) -> Outcome {
    let (document, shot) = (Opened::new(scene)?.checked()?, Shot::plain(scene.size.unwrap_or(DEFAULT_SIZE)));
    report::say(&if is_json { report::inspection_json(&document, shot) } else { report::inspection(&document, shot) });
    Ok(ExitCode::SUCCESS)
}

pub fn list_presets(scene: &Scene) -> Outcome {
    let presets = presets::Presets::of(&main_file(&mut Files::new(&Disk), &read(scene)?.0.paths)?);
    let names = presets.names();
    names.iter().for_each(|name| report::say(name));
    let faults: Vec<Diagnostic> = names.iter().filter_map(|name| presets.load(name).err()).collect();
    if faults.is_empty() { Ok(ExitCode::SUCCESS) } else { Err(Faults(faults)) }
}

pub fn save_preset(name: &str, scene: &Scene, may_replace: bool) -> Outcome {
    presets::check_name(name)?;
    let document = Opened::new(scene)?.checked()?;
    if let Some(params) = document.params() {
        let edit = document.presets().save(name, &document.settings, params, may_replace)?;
        FileEdit::apply_all(std::slice::from_ref(&edit))?;
        report::say(&format!("Saved {}", shown_path(&edit.path)));
    }
    Ok(ExitCode::SUCCESS)
}
