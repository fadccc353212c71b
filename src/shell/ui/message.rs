//! One error or warning, as the overlay and the list of problems both show it.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Label, Layout, Link, RichText, Sense, Stroke, Ui};

use super::theme::{self, colors, with_code};
use super::{Action, Io};
use crate::app::Command;
use crate::base::diagnostic::{Diagnostic, Fix, Place};
use crate::base::paths::{file_name, shown_path};

/// Of a very long line, only this many bytes on each side of the mark are shown.
const CONTEXT: usize = 80;

pub fn color(ui: &Ui, problem: &Diagnostic) -> Color32 {
    if problem.is_error() { colors(ui).error } else { colors(ui).warning }
}

pub fn show(ui: &mut Ui, io: &mut Io, problem: &Diagnostic, buttons: impl FnOnce(&mut Ui, &mut Io)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, io);
            let finding = io.state.results.findings.iter().find(|finding| finding.diagnostic == *problem);
            if let Some(evidence) = finding.and_then(|finding| finding.evidence())
                && ui.button("Show me").clicked()
            {
                io.change_lab(|lab| lab.showing = evidence);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                ui.label(RichText::new(<&str>::from(problem.severity)).color(color(ui, problem)).monospace());
                file_link(ui, io, problem);
            });
        });
    });
    ui.add(Label::new(with_code(ui, &problem.message, colors(ui).strong)).selectable(true).wrap());
    if let Some(place) = &problem.place {
        let line = theme::card(ui).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(marked_line(ui, place, color(ui, problem))).wrap().sense(Sense::click()))
        });
        if line.inner.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text("Show it in the source").clicked() {
            io.revealed = Some((place.file.clone(), place.line));
        }
    }
    if let Some(help) = &problem.help {
        // Any lines after the first are code to paste.
        let (advice, lines) = help.split_once('\n').unwrap_or((help, ""));
        ui.add(Label::new(with_code(ui, advice, colors(ui).faint)).selectable(true).wrap());
        if !lines.is_empty() && ui.button(RichText::new(lines).monospace()).on_hover_text("Click to copy").clicked() {
            ui.ctx().copy_text(format!("{lines}\n"));
        }
    }
    if let Some(fix) = &problem.fix {
        offer(ui, io, fix);
    }
    ui.add_space(2.0);
}

/// Shows what a fix changes, beside the button that applies it.
fn offer(ui: &mut Ui, io: &mut Io, fix: &Fix) {
    ui.horizontal_top(|ui| {
        let hint = "This has been tried, and it works. Undo takes it back.";
        if ui.add(theme::primary(ui, "Apply fix")).on_hover_text(hint).clicked() {
            io.send(Command::ApplyFix(fix.clone()));
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut lines: Vec<String> = fix.edits.iter().map(|edit| edit.ends[0][0].to_string()).collect();
            lines.dedup();
            if lines.len() > 1 {
                theme::note(ui, format!("It changes lines {}.", lines.join(", ")));
            }
            for (sign, line) in fix.diff() {
                let color = if sign == '+' { colors(ui).axes[1] } else { colors(ui).faint };
                let shown = &line[..line.floor_char_boundary(4 * CONTEXT)];
                ui.add(Label::new(RichText::new(format!("{sign} {shown}")).monospace().color(color)).wrap());
            }
        });
    });
}

fn file_link(ui: &mut Ui, io: &mut Io, problem: &Diagnostic) {
    let Some(file) = &problem.file else { return };
    let (line, column) = problem.place.as_ref().map_or((1, 1), |place| (place.line, place.column));
    let at = problem.place.as_ref().map(|_| format!(":{line}:{column}")).unwrap_or_default();
    let link = Link::new(RichText::new(format!("{}{at}", file_name(file))).monospace().underline());
    if ui.add(link).on_hover_text(format!("Edit {}", shown_path(file))).clicked() {
        io.actions.push(Action::Edit(file.clone(), line, column));
    }
}

fn marked_line(ui: &Ui, place: &Place, color: Color32) -> LayoutJob {
    let text = &place.line_text;
    let marked = &place.marked;
    let start = text.floor_char_boundary(marked.start.saturating_sub(CONTEXT));
    let end = text.ceil_char_boundary(marked.end.min(marked.start + CONTEXT));
    let plain = |color| TextFormat::simple(FontId::monospace(12.5), color);
    let mut job = LayoutJob::default();
    job.append(&format!("{:>3}  ", place.line), 0.0, plain(colors(ui).faint));
    let ellipsis = |left_out: &str| if left_out.trim().is_empty() { "" } else { "…" };
    job.append(ellipsis(&text[..start]), 0.0, plain(colors(ui).faint));
    job.append(text[start..marked.start].trim_start(), 0.0, plain(colors(ui).text));
    let mark =
        TextFormat { underline: Stroke::new(1.5, color), background: color.gamma_multiply(0.18), ..plain(color) };
    job.append(&text[marked.start..end], 0.0, mark);
    let last = text.ceil_char_boundary(end + CONTEXT);
    job.append(&text[end..last], 0.0, plain(colors(ui).text));
    job.append(ellipsis(&text[last..]), 0.0, plain(colors(ui).faint));
    job
}
