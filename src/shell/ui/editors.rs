//! The dialog that asks which editor to use.

use std::path::PathBuf;

use egui::{Button, Id, Key, Label, Modal, TextEdit, Ui};

use super::theme::{self, colors, named};
use super::{Action, Io};
use crate::app::Command;
use crate::base::paths::{file_name, shown_path};
use crate::model::store::state::Preferences;

#[derive(Clone, Debug, PartialEq)]
pub struct EditorChoice {
    pub title: String,
    pub command: String,
}

#[derive(Clone, Debug)]
pub struct EditorOffer {
    /// The file, the line and the column that were to be opened.
    pub place: (PathBuf, usize, usize),
    /// Why the user is asked.
    pub reason: String,
    pub installed: Vec<EditorChoice>,
}

#[derive(Default)]
pub struct EditorDialog {
    offer: Option<EditorOffer>,
    typed: String,
}

impl EditorDialog {
    pub fn offer(&mut self, offer: EditorOffer) {
        self.offer = Some(offer);
    }

    pub(super) fn show(&mut self, ui: &Ui, io: &mut Io) {
        let Some(offer) = &self.offer else { return };
        let (file, line, column) = &offer.place;
        let modal = Modal::new(Id::unique("editors")).show(ui.ctx(), |ui| {
            ui.set_width(380.0);
            ui.heading(format!("Edit {} with…", file_name(file)));
            ui.add(Label::new(theme::with_code(ui, &offer.reason, colors(ui).faint)).wrap());
            let mut chosen = None;
            for editor in &offer.installed {
                if ui.add_sized([380.0, 24.0], Button::new(&editor.title)).on_hover_text(&editor.command).clicked() {
                    chosen = Some(editor.command.clone());
                }
            }
            if let Some(command) = chosen.or(typed_command(ui, &mut self.typed)) {
                io.send(Command::SetPreferences(Preferences { editor: command, ..io.state.preferences.clone() }));
                io.actions.push(Action::Edit(file.clone(), *line, *column));
                ui.close();
            }
            ui.separator();
            theme::note(ui, format!("Or open it yourself. Each save shows here all the same.\n{}", shown_path(file)));
            ui.horizontal(|ui| {
                if ui.button("Copy the path").clicked() {
                    ui.ctx().copy_text(file.display().to_string());
                    ui.close();
                }
                for (title, path) in [("Show the folder", file.parent()), ("System's choice", Some(file.as_path()))] {
                    if ui.button(title).clicked() {
                        io.actions.extend(path.map(|path| Action::OpenWithSystem(path.into())));
                        ui.close();
                    }
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        if modal.should_close() {
            self.offer = None;
        }
    }
}

/// Returns the command once it is confirmed.
fn typed_command(ui: &mut Ui, typed: &mut String) -> Option<String> {
    let is_confirmed = ui.horizontal(|ui| {
        let field =
            TextEdit::singleline(typed).hint_text("A command, such as gvim +{line} {file}").desired_width(320.0);
        let field = named(ui.add(field), egui::Role::TextInput, "Another editor");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.add_enabled(!typed.trim().is_empty(), Button::new("Use")).clicked() || is_entered
    });
    (is_confirmed.inner && !typed.trim().is_empty()).then(|| typed.trim().to_owned())
}
