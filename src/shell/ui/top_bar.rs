//! The bar along the top: shader, model, preset, compare, time, undo, view and export.

use egui::{Align, Button, Key, Layout as Flow, Popup, PopupCloseBehavior, Response, ScrollArea, Ui, vec2};

use super::icons::{self, Icon};
use super::keys::command_and;
use super::lab::{Tab, compare_menu};
use super::presets::PresetMenu;
use super::theme::{self, colors, faint, quiet};
use super::{Action, Dialog, Io, Layout, model_menu, view_menu};
use crate::app::Command;
use crate::base::paths::{file_name, shown_path};

/// Longer names are cut, so that the bar fits a small window.
const LONGEST_TITLE: usize = 20;
/// Widths of the window below which names are cut shorter, and then lose their labels. What still does not fit scrolls.
const NARROW: f32 = 1250.0;
const NARROWER: f32 = 1050.0;
const NONE: &str = "none";

pub(super) fn show(ui: &mut Ui, io: &mut Io, layout: &mut Layout, presets: &mut PresetMenu) {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.with_layout(Flow::right_to_left(Align::Center), |ui| {
        right_end(ui, io, layout);
        ui.with_layout(Flow::left_to_right(Align::Center), |ui| {
            ScrollArea::horizontal().show(ui, |ui| ui.horizontal_centered(|ui| left_end(ui, io, layout, presets)));
        });
    });
}

fn left_end(ui: &mut Ui, io: &mut Io, layout: &mut Layout, presets: &mut PresetMenu) {
    let state = io.state;
    let name = file_name(state.document.main());
    Popup::menu(&drop_down(ui, "Shader", &name)).show(|ui| shader_menu(ui, io));
    if ui.button("Edit").on_hover_text("Open the shader in your editor (E)").clicked() {
        io.edit_shader();
    }
    panel_toggles(ui, layout);
    ui.add(egui::Separator::default().shrink(8.0));
    function_menu(ui, io);
    let is_flat = state.document.pipeline.as_ref().is_some_and(|pipeline| !pipeline.draws_model());
    let model = if is_flat { NONE.into() } else { state.document.settings.model().label() };
    Popup::menu(&drop_down(ui, "Model", &model))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| model_menu::show(ui, io));
    let mut preset = drop_down(ui, "Preset", state.active_preset.as_deref().unwrap_or(NONE));
    if state.is_preset_changed {
        // It is the dot that marks a changed value in the inspector.
        ui.painter().circle_filled(preset.rect.right_top() + vec2(-3.0, 4.0), 3.0, colors(ui).accent);
        preset = preset.on_hover_text("The settings have changed since this preset was loaded");
    }
    Popup::menu(&preset).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| presets.show(ui, io));
    Popup::menu(&ui.add(quiet("Compare", state.lab.reference.is_some()))).show(|ui| compare_menu(ui, io));
}

fn panel_toggles(ui: &mut Ui, layout: &mut Layout) {
    let source = ui.add(quiet("Source", layout.shows_source));
    if source.on_hover_text("Drag any number in the code (S)").clicked() {
        layout.shows_source = !layout.shows_source;
    }
    let lab = ui.add(quiet("Lab", layout.lab.is_some()));
    if lab.on_hover_text("Probe a pixel (P), plot a light (M), or see the passes (B)").clicked() {
        layout.lab = if layout.lab.is_some() { None } else { Some(Tab::Probe) };
    }
    let gallery = ui.add(quiet("Gallery", layout.shows_gallery));
    if gallery.on_hover_text("A short course in lighting (L)").clicked() {
        layout.shows_gallery = !layout.shows_gallery;
    }
}

/// A file with no `main` may have several functions that can be shown.
fn function_menu(ui: &mut Ui, io: &mut Io) {
    let Some(pipeline) = &io.state.document.pipeline else { return };
    let Some((shown, all)) = &pipeline.main().analysis.entries else { return };
    if all.len() < 2 {
        return;
    }
    Popup::menu(&drop_down(ui, "Function", shown)).show(|ui| {
        for entry in all {
            if ui.add(quiet(entry, entry == shown)).clicked() {
                io.send(Command::SetEntry(entry.clone()));
            }
        }
    });
}

/// These widgets are laid out from right to left.
fn right_end(ui: &mut Ui, io: &mut Io, layout: &mut Layout) {
    let state = io.state;
    let export = ui.add_enabled(state.picture.is_some(), quiet("Export", false));
    let hint = format!("Save the picture, or an animation ({})", command_and(ui, Key::E));
    if export.on_hover_text(hint).clicked() {
        layout.shows_export = true;
    }
    Popup::menu(&ui.add(quiet("View", false)))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| view_menu::show(ui, io, layout));
    for (icon, name, is_possible, command) in [
        (Icon::Redo, "Redo", state.history.can_redo(), Command::Redo),
        (Icon::Undo, "Undo", state.history.can_undo(), Command::Undo),
    ] {
        if ui.add_enabled_ui(is_possible, |ui| icons::button(ui, icon, name, false)).inner.clicked() {
            io.send(command);
        }
    }
}

fn drop_down(ui: &mut Ui, title: &str, value: &str) -> Response {
    let width = ui.ctx().content_rect().width();
    let longest = if width < NARROW { LONGEST_TITLE * 2 / 3 } else { LONGEST_TITLE };
    let value = if value.chars().count() > longest {
        value.chars().take(longest - 1).chain(['…']).collect()
    } else {
        value.to_owned()
    };
    let label = if width < NARROWER && value != NONE { "" } else { title };
    let response =
        ui.add(quiet((faint(label), value, egui::Atom::custom(egui::IdSalt::new(title), vec2(8.0, 8.0))), false));
    icons::paint(ui.painter(), Icon::Open, response.rect.right_center() - vec2(10.0, 0.0), colors(ui).faint);
    theme::named(response, egui::Role::ComboBox, title)
}

fn shader_menu(ui: &mut Ui, io: &mut Io) {
    let state = io.state;
    if ui.add(Button::new("Open…").shortcut_text(command_and(ui, Key::O))).clicked() {
        io.actions.push(Action::Ask(Dialog::Shader));
    }
    if ui.add(Button::new("Paste as a new shader").shortcut_text(command_and(ui, Key::V))).clicked() {
        io.actions.push(Action::PasteShader);
    }
    ui.separator();
    theme::note(ui, "Edit one of its files");
    for file in state.document.sources.code_files().iter().take(12) {
        if ui.button(file.name()).on_hover_text(shown_path(&file.path)).clicked() {
            io.actions.push(Action::Edit(file.path.clone(), 1, 1));
        }
    }
    let recent: Vec<_> = state.preferences.recent.iter().filter(|path| *path != state.document.main()).collect();
    if !recent.is_empty() {
        ui.separator();
        theme::note(ui, "Recent");
    }
    for path in recent {
        let folder = path.parent().map(file_name).unwrap_or_default();
        if ui.add(Button::new(file_name(path)).right_text(faint(folder))).on_hover_text(shown_path(path)).clicked() {
            io.send(Command::Open(vec![path.clone()]));
        }
    }
}
