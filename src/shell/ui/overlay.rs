//! Errors, over the bottom of the picture. They cover half of it at most, and dim none of the rest.

use egui::{Align2, Area, CollapsingHeader, Id, Order, Rect, ScrollArea, Stroke, Ui, vec2};

use super::icons::{self, Icon};
use super::theme::{self, colors, faint};
use super::{Io, message};
use crate::app::{Command, State};
use crate::base::diagnostic::{self, Diagnostic};
use crate::lang::glsl::token::Tokens;

const MARGIN: f32 = 10.0;

/// The errors, and the reason for a picture with nothing in it to cover.
fn shown_problems(state: &State) -> Vec<Diagnostic> {
    let is_shown = |problem: &&Diagnostic| problem.is_error() || state.blank_reason.as_ref() == Some(problem);
    state.problems.iter().filter(is_shown).cloned().collect()
}

#[derive(Default)]
pub struct Overlay {
    /// What the user has closed. It comes back when there is a new problem.
    closed_on: Vec<Diagnostic>,
    height: f32,
}

impl Overlay {
    pub(super) fn show(&mut self, ui: &Ui, io: &mut Io, picture: Rect) {
        let problems = shown_problems(io.state);
        self.closed_on.retain(|closed| problems.contains(closed));
        let is_shown = problems.iter().any(|problem| !self.closed_on.contains(problem)) || io.state.is_held;
        let risen = ui.ctx().animate_bool_with_time(Id::unique("overlay"), is_shown, if is_shown { 0.1 } else { 0.0 });
        if !is_shown {
            return;
        }
        let corner = picture.left_bottom() + vec2(MARGIN, -MARGIN * risen);
        let area = Area::new(Id::unique("problems"))
            .order(Order::Middle)
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(corner)
            .show(ui.ctx(), |ui| self.card(ui, io, picture, &problems));
        // An area is placed by its size in the frame before.
        let height = area.response.rect.height();
        if self.height != height {
            self.height = height;
            ui.ctx().request_repaint();
        }
    }

    fn card(&mut self, ui: &mut Ui, io: &mut Io, picture: Rect, problems: &[Diagnostic]) {
        let Some((first, rest)) = problems.split_first() else { return };
        let card =
            theme::card(ui).fill(colors(ui).panel).stroke(Stroke::new(1.0, message::color(ui, first))).inner_margin(10);
        card.show(ui, |ui| {
            ui.set_width(picture.width() - 2.0 * MARGIN - 22.0);
            let room = picture.height() / 2.0 - MARGIN - 22.0;
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                message::show(ui, io, first, |ui, io| self.buttons(ui, io, problems));
                offer_supplied(ui, io);
                let Some(second) = rest.first() else { return };
                let may_follow = first.is_error() && second.is_error();
                let cause = if may_follow { ", which may follow from the first" } else { "" };
                let header = CollapsingHeader::new(faint(format!("{} more{cause}", rest.len()))).id_salt("rest");
                header.show(ui, |ui| {
                    for problem in rest {
                        message::show(ui, io, problem, |_, _| {});
                    }
                });
            });
        });
    }

    fn buttons(&mut self, ui: &mut Ui, io: &mut Io, problems: &[Diagnostic]) {
        if io.state.is_held {
            if ui.button("Run").clicked() {
                io.send(Command::Resume);
            }
        } else if icons::button(ui, Icon::Close, "Close the messages", false).clicked() {
            self.closed_on = problems.into();
            io.send(Command::DismissNotices);
        }
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(problems.iter().map(|problem| diagnostic::render(problem, false) + "\n\n").collect());
        }
    }
}

/// Whoever adds a `main` to pasted functions loses the declarations that were supplied for them.
fn offer_supplied(ui: &mut Ui, io: &mut Io) {
    let Some((file, edit)) = io.state.supplied_declarations() else { return };
    if !Tokens::new(&file.text).mentions("main") {
        return;
    }
    let button = ui.add(theme::primary(ui, "Write in the declarations that relight supplied"));
    if button.on_hover_ui(|ui| _ = ui.monospace(edit.text.trim_end())).clicked() {
        io.send(Command::WriteSupplied);
    }
}
