//! The bar along the top. A menu has an arrow, the panels' toggles share one outline, and an action is a filled button.

use egui::{Align, Frame, Key, Layout as Flow, Popup, PopupCloseBehavior, Response, ScrollArea, Stroke, Ui, vec2};

use super::icons::{self, Icon};
use super::keys::command_and;
use super::lab::{Tab, compare_menu};
use super::presets::PresetMenu;
use super::theme::{self, colors, faint, quiet};
use super::{Io, Layout, model_menu, shader_menu, view_menu};
use crate::app::Command;
use crate::base::paths::file_name;

/// Longer names are cut, so that the bar fits a small window.
const LONGEST_TITLE: usize = 24;
/// Widths of the window below which names are cut shorter, and then lose their labels. What still does not fit scrolls.
const NARROW: f32 = 1350.0;
const NARROWER: f32 = 1120.0;

pub(super) fn show(ui: &mut Ui, io: &mut Io, layout: &mut Layout, presets: &mut PresetMenu) {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.with_layout(Flow::right_to_left(Align::Center), |ui| {
        right_end(ui, io, layout);
        ui.with_layout(Flow::left_to_right(Align::Center), |ui| {
            ScrollArea::horizontal().show(ui, |ui| ui.horizontal_centered(|ui| left_end(ui, io, layout, presets)));
        });
    });
}

fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().shrink(8.0).spacing(8.0));
}

/// The shader comes first, and then what it is shown with.
fn left_end(ui: &mut Ui, io: &mut Io, layout: &mut Layout, presets: &mut PresetMenu) {
    let state = io.state;
    let shader = menu(ui, "Shader", &file_name(state.document.main()));
    if shader.clicked() {
        io.send(Command::ListNeighbours);
    }
    Popup::menu(&shader).show(|ui| shader_menu::show(ui, io));
    program_menu(ui, io);
    function_menu(ui, io);
    if ui.button("Edit").on_hover_text("Open the shader in your editor (E)").clicked() {
        io.edit_shader();
    }
    divider(ui);
    let is_flat = state.document.pipeline.as_ref().is_some_and(|pipeline| !pipeline.draws_model());
    let model = if is_flat { String::new() } else { state.document.settings.model().label() };
    let stays_open = |menu: &Response| Popup::menu(menu).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    stays_open(&menu(ui, "Model", &model)).show(|ui| model_menu::show(ui, io));
    let mut preset = menu(ui, "Preset", state.active_preset.as_deref().unwrap_or_default());
    if state.is_preset_changed {
        // It is the dot that marks a changed value in the inspector.
        ui.painter().circle_filled(preset.rect.right_top() + vec2(-3.0, 4.0), 3.0, colors(ui).accent);
        preset = preset.on_hover_text("The settings have changed since this preset was loaded");
    }
    stays_open(&preset).show(|ui| presets.show(ui, io));
    Popup::menu(&menu(ui, "Compare", "")).show(|ui| compare_menu(ui, io));
    stays_open(&menu(ui, "View", "")).show(|ui| view_menu::show(ui, io, layout));
}

/// A host may have several programs in its strings.
fn program_menu(ui: &mut Ui, io: &mut Io) {
    let [shown, _, ..] = io.state.document.sources.programs() else { return };
    let mut names = io.state.document.sources.programs().to_vec();
    names.sort();
    Popup::menu(&menu(ui, "Program", shown)).show(|ui| {
        for name in names {
            if ui.add(quiet(&name, name == *shown)).clicked() {
                io.send(Command::SetProgram(name));
            }
        }
    });
}

/// A file with no `main` may have several functions that can be shown.
fn function_menu(ui: &mut Ui, io: &mut Io) {
    let Some(pipeline) = &io.state.document.pipeline else { return };
    let Some(snippet) = pipeline.main().analysis.snippet.as_ref().filter(|own| own.entries.len() > 1) else { return };
    Popup::menu(&menu(ui, "Function", &snippet.entry)).show(|ui| {
        for entry in &snippet.entries {
            if ui.add(quiet(entry, *entry == snippet.entry)).clicked() {
                io.send(Command::SetEntry(entry.clone()));
            }
        }
    });
}

/// These widgets are laid out from right to left.
fn right_end(ui: &mut Ui, io: &mut Io, layout: &mut Layout) {
    let state = io.state;
    let export = ui.add_enabled(state.picture.is_some(), egui::Button::new("Export"));
    let hint = format!("Save the picture, or an animation ({})", command_and(ui, Key::E));
    layout.shows_export |= export.on_hover_text(hint).clicked();
    layout.shows_gallery |= ui.button("Course").on_hover_text("A short course in lighting (L)").clicked();
    for (icon, name, is_possible, command) in [
        (Icon::Redo, "Redo", state.history.can_redo(), Command::Redo),
        (Icon::Undo, "Undo", state.history.can_undo(), Command::Undo),
    ] {
        if ui.add_enabled_ui(is_possible, |ui| icons::button(ui, icon, name, false)).inner.clicked() {
            io.send(command);
        }
    }
    divider(ui);
    let outline = Frame::NONE.stroke(Stroke::new(1.0, colors(ui).line)).corner_radius(5).inner_margin(1);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), theme::ROW + 4.0), *ui.layout(), |ui| {
        outline.show(ui, |ui| panel_toggles(ui, io, layout));
    });
}

fn panel_toggles(ui: &mut Ui, io: &Io, layout: &mut Layout) {
    ui.spacing_mut().item_spacing.x = 1.0;
    let lab = ui.add(quiet("Lab", layout.lab.is_some()));
    if lab.on_hover_text("List the problems (W), probe a pixel (P), plot a light (M), or see the passes (B)").clicked()
    {
        layout.lab = if layout.lab.is_some() { None } else { Some(Tab::Probe) };
    }
    let source = ui.add(quiet("Source", layout.shows_source));
    layout.shows_source ^= source.on_hover_text("Drag any number in the code (S)").clicked();
    if io.state.lesson.is_some() {
        let lesson = ui.add(quiet("Lesson", layout.shows_lesson));
        layout.shows_lesson ^= lesson.on_hover_text("What this shader teaches, and a task (T)").clicked();
    }
}

/// The button of a menu, which says what is chosen in it if `value` is not empty.
fn menu(ui: &mut Ui, title: &str, value: &str) -> Response {
    let width = ui.ctx().content_rect().width();
    let longest = if width < NARROW { LONGEST_TITLE * 2 / 3 } else { LONGEST_TITLE };
    let is_cut = value.chars().count() > longest;
    let shown: String = if is_cut { value.chars().take(longest - 1).chain(['…']).collect() } else { value.into() };
    let arrow = egui::Atom::custom(egui::IdSalt::new(title), vec2(8.0, 8.0));
    let button = if value.is_empty() {
        quiet((title, arrow), false)
    } else if width < NARROWER {
        quiet((shown, arrow), false)
    } else {
        quiet((faint(title), shown, arrow), false)
    };
    let mut response = ui.add(button);
    icons::paint(ui.painter(), Icon::Open, response.rect.right_center() - vec2(10.0, 0.0), colors(ui).faint);
    if is_cut || (width < NARROWER && !value.is_empty()) {
        response = response.on_hover_text(format!("{title}: {value}"));
    }
    theme::named(response, egui::Role::ComboBox, title)
}
