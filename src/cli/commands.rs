//! What each command does.

use std::path::Path;
use std::process::ExitCode;

use glam::IVec2;

use super::args::{self, View, WindowArgs};
use super::scene::Scene;
use super::{Faults, report, status};
use crate::diagnostic::{self, Code, Diagnostic, shown_path};
use crate::document::{Adjustments, Document, Request, Shot, Unpainted, explain};
use crate::gpu::{Driver, Gpu};
use crate::interface::{Image, Size};
use crate::lab::compare::{Rival, Split};
use crate::lab::{Showing, checks, plots, probe};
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
    fn checked(self) -> Result<(Gpu, Document), Faults> {
        if !self.is_sound() {
            return Err(Faults(self.diagnostics));
        }
        diagnostic::print(&self.diagnostics);
        Ok((self.gpu, self.document))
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

pub fn render(scene: &Scene, output: &Path, view: &View) -> Outcome {
    if output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(
            Diagnostic::about(output, Code::WrongCall, "the picture is a PNG, so its name must end in .png").into()
        );
    }
    let (mut opened, shot) = (Opened::new(scene)?, Shot::finished(scene.size.unwrap_or(DEFAULT_SIZE)));
    let showing = showing(view);
    let plain = (showing == Showing::Picture).then(|| opened.paint(shot)).flatten();
    let (mut gpu, document) = opened.checked()?;
    if let Some(image) = plain {
        write_png(output, &image)?;
        return Ok(ExitCode::SUCCESS);
    }
    let rival = view.compare.as_ref().map(|other| open_rival(&mut gpu, &document, other)).transpose()?;
    let (drawn, legend) =
        showing.paint(&mut gpu, (&document, rival.as_ref()), shot, &|_| true).map_err(Unpainted::into_diagnostic)?;
    write_png(output, &drawn.image)?;
    legend.iter().for_each(|legend| report::say(&legend.to_string()));
    Ok(ExitCode::SUCCESS)
}

fn showing(view: &View) -> Showing {
    match view {
        View { show: Some(name), .. } => Showing::Variable(name.clone()),
        View { faults: true, .. } => Showing::Faults,
        View { compare: None, .. } => Showing::Picture,
        View { split: args::Split::SideBySide, .. } => Showing::Comparison(Split::SideBySide),
        View { split: args::Split::Wipe, .. } => Showing::Comparison(Split::Wipe(0.5)),
        View { split: args::Split::Difference, .. } => Showing::Comparison(Split::Difference),
    }
}

/// `other` is a preset if the shader has one of that name, and otherwise a path.
fn open_rival(gpu: &mut Gpu, document: &Document, other: &Path) -> Result<Document, Faults> {
    let preset = document.presets().names().into_iter().find(|name| other.as_os_str() == name.as_str());
    let path = std::path::absolute(other).map_err(|error| Diagnostic::about(other, Code::WrongCall, error))?;
    let rival = preset.map_or(Rival::Shader(path), Rival::Preset);
    let mut opened = rival.open(document)?;
    opened.settle(gpu);
    let faults = opened.diagnostics();
    if faults.iter().any(Diagnostic::is_error) { Err(Faults(faults)) } else { Ok(rival.following(document, &opened)) }
}

pub fn probe(scene: &Scene, pixel: IVec2, is_json: bool) -> Outcome {
    let size @ Size { width, height } = scene.size.unwrap_or(DEFAULT_SIZE);
    if pixel.x as u32 >= width || pixel.y as u32 >= height {
        let message = format!("the pixel {},{} is outside a picture of {width}x{height}", pixel.x, pixel.y);
        return Err(Diagnostic::error(Code::WrongCall, message).into());
    }
    let (mut gpu, document) = Opened::new(scene)?.checked()?;
    let probed = probe::pixel(&mut gpu, &document, Shot::plain(size), pixel.with_y(height as i32 - 1 - pixel.y))?;
    report::say(&if is_json { report::probe_json(&probed, document.main()) } else { report::probe(&probed) });
    Ok(ExitCode::SUCCESS)
}

pub fn plot(scene: &Scene, name: Option<&str>) -> Outcome {
    let (mut gpu, document) = Opened::new(scene)?.checked()?;
    let names: Vec<&str> =
        document.params().iter().flat_map(|params| &params.lights).map(|light| &*light.name).collect();
    let light = names.iter().position(|own| name.is_none_or(|name| name == *own)).ok_or_else(|| {
        let cause = if names.is_empty() {
            "it has no light".to_owned()
        } else {
            format!("its lights are {}", names.join(", "))
        };
        Diagnostic::about(document.main(), Code::WrongCall, cause)
    })?;
    report::say(plots::csv(&plots::measure(&mut gpu, &document, light, 0)).trim_end());
    Ok(ExitCode::SUCCESS)
}

pub fn check(scene: &Scene, is_json: bool, is_strict: bool) -> Outcome {
    let diagnostics = Opened::new(scene).map_or_else(
        |fault| vec![fault],
        |mut opened| {
            opened.paint(Shot::plain(scene.size.unwrap_or(CHECK_SIZE)));
            if opened.is_sound() {
                let found = checks::run(&mut opened.gpu, &opened.document, &|_| true);
                checks::merge(&found, &mut opened.diagnostics);
            }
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
    let ((_, document), shot) = (Opened::new(scene)?.checked()?, Shot::plain(scene.size.unwrap_or(DEFAULT_SIZE)));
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
    let (_, document) = Opened::new(scene)?.checked()?;
    if let Some(params) = document.params() {
        let edit = document.presets().save(name, &document.settings, params, may_replace)?;
        FileEdit::apply_all(std::slice::from_ref(&edit))?;
        report::say(&format!("Saved {}", shown_path(&edit.path)));
    }
    Ok(ExitCode::SUCCESS)
}
