//! Diagnostics as text, in the layout of rustc.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::base::paths::shown_path;

/// Prints to standard error, in colour if that is a terminal.
pub fn print(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        // With nobody listening there is nobody to tell.
        let _ = writeln!(anstream::stderr(), "{}\n", render(diagnostic, true));
    }
}

pub fn render(diagnostic: &Diagnostic, coloured: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code.to_string()));
    let path = diagnostic.file.as_deref().map(shown_path);
    if let (Some(place), Some(path)) = (&diagnostic.place, &path) {
        let mark = AnnotationKind::Primary.span(place.marked.clone());
        group = group.element(Snippet::source(&place.line_text).line_start(place.line).path(path).annotation(mark));
    } else if let Some(path) = path.as_ref().filter(|path| !diagnostic.message.contains(*path)) {
        group = group.element(Origin::path(path));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(help));
    }
    if let Some(fix) = &diagnostic.fix {
        let lines: Vec<String> = fix.diff().into_iter().map(|(sign, line)| format!("{sign} {line}")).collect();
        let message = format!("this has been tried, and `check --fix` applies it\n{}", lines.join("\n"));
        group = group.element(Level::HELP.with_name("fix").message(message));
    }
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}
