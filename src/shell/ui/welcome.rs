//! The card that tells a newcomer how to begin.

use egui::{Label, Panel, RichText, Stroke, Ui};

use super::icons::{self, Icon};
use super::theme::{self, colors};
use super::{Io, Layout};
use crate::app::Command;
use crate::base::paths::{file_name, shown_path};
use crate::model::store::examples;
use crate::model::store::state::Preferences;

pub(super) fn show(ui: &mut Ui, io: &mut Io, layout: &mut Layout) {
    let state = io.state;
    if state.preferences.was_welcomed {
        return;
    }
    let card = theme::card(ui).stroke(Stroke::new(1.0, colors(ui).accent)).inner_margin(8);
    let card = card.outer_margin(egui::Margin { top: 6, ..egui::Margin::ZERO });
    Panel::bottom("welcome").frame(card).show_separator_line(false).show(ui, |ui| {
        let mut is_done = false;
        ui.horizontal(|ui| {
            ui.label(RichText::new("Welcome to relight").color(colors(ui).strong));
            is_done = icons::last_button(ui, Icon::Close, "Close the welcome").clicked();
        });
        let main = state.document.main();
        let text =
            format!("Edit `{}` in your own editor, and each save shows here. `F1` lists the keys.", file_name(main));
        ui.add(Label::new(theme::with_code(ui, &text, colors(ui).text)).wrap()).on_hover_text(shown_path(main));
        ui.horizontal(|ui| {
            if ui.add(theme::primary(ui, "Edit the file")).clicked() {
                io.edit_shader();
            }
            // A student may have been sent this shader for its task.
            let is_example = examples::all().any(|example| main.file_stem() == Some(example.name.as_ref()));
            let is_set_work = state.lesson.is_some() && !is_example;
            if is_set_work && ui.button("Read the lesson").clicked() {
                layout.shows_lesson = true;
                is_done = true;
            }
            if !is_set_work && ui.button("Take the course").clicked() {
                layout.shows_gallery = true;
                is_done = true;
            }
        });
        if is_done {
            io.send(Command::SetPreferences(Preferences { was_welcomed: true, ..state.preferences.clone() }));
        }
    });
}
