//! The Model menu: which one, and where it stands.

use egui::Ui;
use glam::Vec3;
use strum::VariantArray;

use super::fields::{field, tint};
use super::theme::{self, quiet};
use super::{Action, Dialog, Io};
use crate::app::Command;
use crate::model::params::View;
use crate::model::scene::{BuiltIn, ModelSource, Placement};

pub(super) fn show(ui: &mut Ui, io: &mut Io) {
    ui.set_width(250.0);
    let document = &io.state.document;
    let settings = &document.settings;
    for model in BuiltIn::VARIANTS.iter().copied().map(ModelSource::BuiltIn) {
        if ui.add(quiet(model.label(), model == settings.model())).clicked() {
            io.send(Command::SetModel(model));
            ui.close();
        }
    }
    if ui.button("Open a model…").clicked() {
        io.actions.push(Action::Ask(Dialog::Model));
        ui.close();
    }
    ui.separator();
    let mut floor = settings.view.floor;
    if ui.checkbox(&mut floor, "Stand it on a floor").changed() {
        io.send(Command::SetView(View { floor, ..settings.view }));
    }
    if !document.params().is_some_and(|params| params.can_place()) {
        theme::note(ui, "The shader has no model matrix, so the model cannot be moved.");
        return;
    }
    let mut placement = settings.placement;
    vector(ui, "Move", &mut placement.position, 0.01, "");
    vector(ui, "Turn", &mut placement.turn, 0.5, "°");
    vector(ui, "Scale", &mut placement.scale, 0.01, "");
    theme::labelled(ui, "", |ui| {
        let mut size = f64::from(placement.scale.abs().max_element());
        if field(ui, "Scale evenly", &mut size, 52.0, 0.01, "×") && size > 0.0 {
            placement.scale = placement.scale / placement.scale.abs().max_element().max(1e-6) * size as f32;
        }
        if ui.add_enabled(placement != Placement::default(), egui::Button::new("Put it back")).clicked() {
            placement = Placement::default();
        }
    });
    if placement != settings.placement {
        io.send(Command::SetPlacement(placement));
    }
}

fn vector(ui: &mut Ui, label: &str, vector: &mut Vec3, speed: f64, suffix: &str) {
    theme::labelled(ui, label, |ui| {
        for (index, axis) in ["x", "y", "z"].into_iter().enumerate() {
            let mut number = f64::from(vector[index]);
            if field(ui, &format!("{label} {axis}"), &mut number, 52.0, speed, suffix) {
                vector[index] = number.clamp(-1e6, 1e6) as f32;
            }
            tint(ui, 52.0, index);
        }
    });
}
