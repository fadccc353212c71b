//! The Shader menu: making, opening and copying shaders.

use std::path::PathBuf;

use egui::{Button, Key, ScrollArea, Ui};

use super::keys::command_and;
use super::theme::{self, faint};
use super::{Action, Dialog, Io};
use crate::app::Command;
use crate::base::paths::{file_name, shown_path};

const MOST_FILES: usize = 12;

pub(super) fn show(ui: &mut Ui, io: &mut Io) {
    let state = io.state;
    for (title, keys, action) in [
        ("New…", command_and(ui, Key::N), Action::Ask(Dialog::NewShader)),
        ("Open…", command_and(ui, Key::O), Action::Ask(Dialog::Shader)),
        ("Paste as a new shader", command_and(ui, Key::V), Action::PasteShader),
        ("Save as…", String::new(), Action::Ask(Dialog::SaveAs)),
    ] {
        if ui.add(Button::new(title).shortcut_text(keys)).clicked() {
            io.actions.push(action);
        }
    }
    if let Some((_, edit)) = state.supplied_declarations() {
        let button = ui.button("Write in the supplied declarations");
        if button.on_hover_ui(|ui| _ = ui.monospace(edit.text.trim_end())).clicked() {
            io.send(Command::WriteSupplied);
        }
    }
    ui.separator();
    shaders(ui, io, "In this folder", state.neighbours.iter().collect());
    shaders(ui, io, "Recent", state.preferences.recent.iter().filter(|path| *path != state.document.main()).collect());
    ui.separator();
    theme::note(ui, "Edit one of its files");
    for file in state.document.sources.code_files().iter().take(MOST_FILES) {
        if ui.button(file.name()).on_hover_text(shown_path(&file.path)).clicked() {
            io.actions.push(Action::Edit(file.path.clone(), 1, 1));
        }
    }
}

fn shaders(ui: &mut Ui, io: &mut Io, title: &str, paths: Vec<&PathBuf>) {
    if paths.is_empty() {
        ui.add_enabled(false, Button::new(title));
        return;
    }
    ui.menu_button(title, |ui| {
        let room = ui.ctx().content_rect().height() - 160.0;
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            for path in paths {
                let folder = path.parent().filter(|folder| Some(*folder) != io.state.document.main().parent());
                let button = Button::new(file_name(path)).right_text(faint(folder.map(file_name).unwrap_or_default()));
                if ui.add(button).on_hover_text(shown_path(path)).clicked() {
                    io.send(Command::Open(vec![path.clone()]));
                }
            }
        });
    });
}
