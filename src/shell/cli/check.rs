//! The `check` command.

use super::opened::Opened;
use super::scene::Scene;
use super::{Outcome, report, status};
use crate::base::diagnostic::{self, Diagnostic};
use crate::base::interface::{Image, Precision, Size, Texels, bytes_of};
use crate::lab::checks;
use crate::model::store::{FileEdit, splices};
use crate::render::compose::{Moment, Shot};
use crate::render::document::explain;
use crate::render::draw::photograph;

/// It is large enough to meet an endless loop or a black picture.
const SIZE: Size = Size::new(160, 90);
/// Fixes are applied one at a time, since each has been proved alone.
const MOST_FIXES: usize = 32;

pub struct Options {
    pub is_json: bool,
    pub is_strict: bool,
    pub fixes: bool,
}

pub fn check(scene: &Scene, options: Options) -> Outcome {
    let mut fixes_left = if options.fixes { MOST_FIXES } else { 0 };
    let diagnostics = loop {
        let mut opened = match Opened::new(scene) {
            Ok(opened) => opened,
            Err(fault) => break vec![fault],
        };
        if opened.is_sound() {
            examine(&mut opened, scene.size.unwrap_or(SIZE));
        }
        if fixes_left == 0 || !apply_next_fix(&opened)? {
            break opened.diagnostics;
        }
        fixes_left -= 1;
    };
    if options.is_json {
        report::say(&report::diagnostics_json(&diagnostics))
    } else {
        diagnostic::print(&diagnostics)
    }
    Ok(status(&diagnostics, options.is_strict))
}

/// Returns whether there was one.
fn apply_next_fix(opened: &Opened) -> Result<bool, Diagnostic> {
    let Some((mended, fix)) = opened.diagnostics.iter().find_map(|own| Some((own, own.fix.as_ref()?))) else {
        return Ok(false);
    };
    FileEdit::apply_all(&splices::fixing(&fix.edits, opened.document.sources.files())?)?;
    let place = mended.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
    let lines: Vec<String> = fix.diff().into_iter().map(|(sign, line)| format!("  {sign} {line}")).collect();
    anstream::eprintln!("Fixed {}{place}:\n{}\n", mended.code, lines.join("\n"));
    Ok(true)
}

/// Adds to the diagnostics whatever drawing the picture shows.
fn examine(Opened { gpu, document, diagnostics }: &mut Opened, size: Size) {
    let view = document.settings.view;
    // The checks draw in floats, and some drivers compile a program again for each format that it draws in.
    let precision = if view.is_tone_mapped() { Precision::Bytes } else { Precision::Floats };
    let shot = Shot { moment: Some(Moment::at(view.time)), precision, ..Shot::plain(size) };
    let Some(scene) = document.scene() else { return };
    match photograph(gpu, scene, shot, &|_| true) {
        Err(undrawn) => diagnostics.insert(0, undrawn.into_diagnostic()),
        Ok(image) => {
            let image = Image { size: image.size, texels: Texels::Bytes(image.iter().map(bytes_of).collect()) };
            if explain::looks_blank(&image, scene.settings.view.background) {
                diagnostics.extend(explain::blank_picture(gpu, scene, size));
            }
            checks::merge(&checks::run(gpu, document, &|_| true), diagnostics);
        }
    }
}
