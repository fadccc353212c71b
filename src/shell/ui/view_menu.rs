//! The View menu: how the picture is shown, and the window's own preferences.

use egui::{Button, TextEdit, Ui};
use strum::VariantArray;

use super::fields::slider;
use super::inspector::color_picker;
use super::theme::{self, choice, labelled, quiet};
use super::{Action, Dialog, Io, Layout};
use crate::app::Command;
use crate::base::interface::{Blending, Culling};
use crate::base::paths::file_name;
use crate::model::params::{Scale, ToneMap};

pub(super) fn show(ui: &mut Ui, io: &mut Io, layout: &mut Layout) {
    ui.set_width(270.0);
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 64.0).show(ui, |ui| {
        if ui.add(Button::new("Frame all").shortcut_text("F")).clicked() {
            io.send(Command::FrameAll);
        }
        ui.separator();
        picture(ui, io);
        ui.separator();
        window(ui, io);
        ui.separator();
        if ui.add(Button::new("Keys and mouse").shortcut_text("F1")).clicked() {
            layout.shows_keys = true;
            ui.close();
        }
    });
}

fn picture(ui: &mut Ui, io: &mut Io) {
    let settings = &io.state.document.settings;
    let mut view = settings.view;
    let stops = Scale { low: -4.0, high: 4.0, log: false, step: Some(0.1) };
    labelled(ui, "Exposure", |ui| slider(ui, "Exposure", &mut view.exposure, stops, ""));
    choice(ui, "Tone map", &mut view.tone_map, ToneMap::VARIANTS);
    choice(ui, "Blending", &mut view.blending, Blending::VARIANTS);
    choice(ui, "Culling", &mut view.culling, Culling::VARIANTS);
    labelled(ui, "Environment", |ui| {
        if ui.add(quiet("sky", settings.environment.is_none())).clicked() {
            io.send(Command::SetEnvironment(None));
        }
        let name = settings.environment.as_deref().map(file_name);
        if ui.add(quiet(name.as_deref().unwrap_or("an image…"), name.is_some()).truncate()).clicked() {
            io.actions.push(Action::Ask(Dialog::Environment));
        }
    });
    ui.checkbox(&mut view.backdrop, "Show the environment behind");
    ui.checkbox(&mut view.srgb, "Encode the output as sRGB");
    let picked = ui.collapsing("Background", |ui| color_picker(ui, view.background)).body_returned.flatten();
    if let Some(background) = picked {
        view.background = background;
    }
    if view != settings.view {
        io.send(Command::SetView(view));
    }
}

fn window(ui: &mut Ui, io: &mut Io) {
    let mut preferences = io.state.preferences.clone();
    ui.checkbox(&mut preferences.hide_gizmos, "Hide the gizmos (G)");
    ui.checkbox(&mut preferences.light_theme, "Light theme");
    ui.checkbox(&mut preferences.on_top, "Keep above other windows");
    let mut follows_typing = !preferences.ignores_typing;
    ui.checkbox(&mut follows_typing, "Show unsaved text")
        .on_hover_text("This takes relight's language server in your editor");
    preferences.ignores_typing = !follows_typing;
    labelled(ui, "Editor", |ui| {
        let field = ui.add(
            TextEdit::singleline(&mut preferences.editor)
                .hint_text("gvim +{line} {file}")
                .background_color(theme::colors(ui).field),
        );
        theme::named(field, egui::Role::TextInput, "Editor command")
            .on_hover_text("Leave it empty for VS Code, Zed, Sublime Text or a JetBrains IDE, whichever is installed");
    });
    if preferences != io.state.preferences {
        io.send(Command::SetPreferences(preferences));
    }
}
