//! Errors and warnings, over the bottom of the picture. They cover half of it at most, and dim none of the rest.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Align2, Area, CollapsingHeader, Color32, FontId, Id, Label, Layout, Link, Order, Rect, RichText, ScrollArea,
    Sense, Stroke, Ui, vec2,
};

use super::icons::{self, Icon};
use super::theme::{self, colors, faint};
use super::{Action, Io};
use crate::app::Command;
use crate::base::diagnostic::{self, Diagnostic, Place};
use crate::base::paths::{file_name, shown_path};

const MARGIN: f32 = 10.0;
/// Of a very long line, only this many bytes on each side of the mark are shown.
const CONTEXT: usize = 80;

#[derive(Default)]
pub struct Overlay {
    /// What the user has closed. It comes back when there is a new problem.
    closed_on: Vec<Diagnostic>,
    height: f32,
}

impl Overlay {
    pub fn toggle(&mut self, problems: &[Diagnostic]) {
        self.closed_on = if self.is_closed_on(problems) { Vec::new() } else { problems.into() };
    }

    /// A warning is not new for having moved to another line.
    fn is_closed_on(&self, problems: &[Diagnostic]) -> bool {
        let is_same = |a: &Diagnostic, b: &Diagnostic| a == b || (!a.is_error() && a.message == b.message);
        problems.iter().all(|problem| self.closed_on.iter().any(|closed| is_same(problem, closed)))
    }

    pub(super) fn show(&mut self, ui: &Ui, io: &mut Io, picture: Rect) {
        let problems = &io.state.problems;
        let is_shown = !problems.is_empty() && (!self.is_closed_on(problems) || io.state.is_held);
        let risen = ui.ctx().animate_bool_with_time(Id::unique("overlay"), is_shown, if is_shown { 0.1 } else { 0.0 });
        if !is_shown {
            return;
        }
        let corner = picture.left_bottom() + vec2(MARGIN, -MARGIN * risen);
        let area = Area::new(Id::unique("problems"))
            .order(Order::Middle)
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(corner)
            .show(ui.ctx(), |ui| self.card(ui, io, picture));
        // An area is placed by its size in the frame before.
        let height = area.response.rect.height();
        if self.height != height {
            self.height = height;
            ui.ctx().request_repaint();
        }
    }

    fn card(&mut self, ui: &mut Ui, io: &mut Io, picture: Rect) {
        let Some((first, rest)) = io.state.problems.split_first() else { return };
        let card = theme::card(ui).fill(colors(ui).panel).stroke(Stroke::new(1.0, color(ui, first))).inner_margin(10);
        card.show(ui, |ui| {
            ui.set_width(picture.width() - 2.0 * MARGIN - 22.0);
            let room = picture.height() / 2.0 - MARGIN - 22.0;
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                entry(ui, io, first, |ui, io| self.buttons(ui, io));
                let Some(second) = rest.first() else { return };
                let may_follow = first.is_error() && second.is_error();
                let cause = if may_follow { ", which may follow from the first" } else { "" };
                let header = CollapsingHeader::new(faint(format!("{} more{cause}", rest.len()))).id_salt("rest");
                header.show(ui, |ui| {
                    for problem in rest {
                        entry(ui, io, problem, |_, _| {});
                    }
                });
            });
        });
    }

    fn buttons(&mut self, ui: &mut Ui, io: &mut Io) {
        let problems = &io.state.problems;
        if io.state.is_held {
            if ui.button("Run").clicked() {
                io.send(Command::Resume);
            }
        } else if icons::button(ui, Icon::Close, "Close the messages", false).clicked() {
            self.closed_on = problems.clone();
            io.send(Command::DismissNotices);
        }
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(problems.iter().map(|problem| diagnostic::render(problem, false) + "\n\n").collect());
        }
    }
}

fn color(ui: &Ui, problem: &Diagnostic) -> Color32 {
    if problem.is_error() { colors(ui).error } else { colors(ui).warning }
}

fn entry(ui: &mut Ui, io: &mut Io, problem: &Diagnostic, buttons: impl FnOnce(&mut Ui, &mut Io)) {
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
    ui.add(Label::new(RichText::new(&problem.message).size(14.0).color(colors(ui).strong)).selectable(true).wrap());
    if let Some(place) = &problem.place {
        let line = theme::card(ui).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(marked_line(ui, place, color(ui, problem))).wrap().sense(Sense::click()))
        });
        if line.inner.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            io.edit_at(place);
        }
    }
    if let Some(help) = &problem.help {
        // Any lines after the first are code to paste.
        let (advice, lines) = help.split_once('\n').unwrap_or((help, ""));
        ui.add(Label::new(faint(advice)).selectable(true).wrap());
        if !lines.is_empty() && ui.button(RichText::new(lines).monospace()).on_hover_text("Click to copy").clicked() {
            ui.ctx().copy_text(format!("{lines}\n"));
        }
    }
    ui.add_space(2.0);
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
    job.append(text[start..marked.start].trim_start(), 0.0, plain(colors(ui).text));
    let mark =
        TextFormat { underline: Stroke::new(1.5, color), background: color.gamma_multiply(0.18), ..plain(color) };
    job.append(&text[marked.start..end], 0.0, mark);
    job.append(&text[end..text.ceil_char_boundary(end + CONTEXT)], 0.0, plain(colors(ui).text));
    job
}
