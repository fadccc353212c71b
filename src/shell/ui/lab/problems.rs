//! The list of errors and warnings. Of the warnings, the one that changes the picture most comes first.

use egui::{CollapsingHeader, ScrollArea, Ui};

use crate::app::Command;
use crate::base::diagnostic::{self, Diagnostic};
use crate::shell::ui::theme::{self, faint};
use crate::shell::ui::{Io, message};

pub(super) fn controls(ui: &mut Ui, io: &Io) {
    if !io.state.problems.is_empty() && ui.button("Copy all").clicked() {
        ui.ctx()
            .copy_text(io.state.open_problems().map(|problem| diagnostic::render(problem, false) + "\n\n").collect());
    }
}

pub(super) fn show(ui: &mut Ui, io: &mut Io) {
    let state = io.state;
    let open: Vec<&Diagnostic> = state.open_problems().collect();
    let dismissed: Vec<&Diagnostic> = state.problems.iter().filter(|problem| !open.contains(problem)).collect();
    ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
        if open.is_empty() {
            ui.label(faint("Nothing is known to be wrong. The lighting is checked a moment after each change."));
        }
        for problem in open {
            entry(ui, io, problem, true);
        }
        if !dismissed.is_empty() {
            CollapsingHeader::new(faint(format!("{} dismissed", dismissed.len()))).id_salt("dismissed").show(
                ui,
                |ui| {
                    for problem in dismissed {
                        entry(ui, io, problem, false);
                    }
                },
            );
        }
    });
}

fn entry(ui: &mut Ui, io: &mut Io, problem: &Diagnostic, is_open: bool) {
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        message::show(ui, io, problem, |ui, io| {
            let (title, hint) = match is_open {
                true => ("Dismiss", "Stop showing this for this shader"),
                false => ("Bring back", "Show this again"),
            };
            if !problem.is_error() && ui.button(title).on_hover_text(hint).clicked() {
                io.send(Command::SetDismissed(problem.identity(), is_open));
            }
        });
    });
}
