//! The bar under the picture of a shader that moves: play, step, scrub, speed and loop.

use egui::{Align, Layout, Slider, SliderClamping, Ui};

use super::Io;
use super::fields::field;
use super::icons::{self, Icon};
use super::theme::{faint, named, quiet};
use crate::app::Command;

/// With no loop, the slider spans this many seconds, doubled until the time fits.
const SHORTEST_SPAN: f64 = 10.0;

pub(super) fn show(ui: &mut Ui, io: &mut Io) {
    let state = io.state;
    let mut view = state.document.settings.view;
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if icons::button(ui, Icon::Rewind, "Rewind", false).clicked() {
            io.send(Command::Rewind);
        }
        let (icon, name) = if state.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        if icons::button(ui, icon, name, false).clicked() {
            io.send(Command::Play(!state.is_playing));
        }
        if icons::button(ui, Icon::Step, "Step one frame", false).clicked() {
            io.send(Command::Step);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if view.period > 0.0 && field(ui, "Length of the loop", &mut view.period, 50.0, 0.05, " s") {
                view.period = view.period.max(0.05);
            }
            if ui.add(quiet("Loop", view.period > 0.0)).on_hover_text("Start again after so many seconds").clicked() {
                view.period = if view.period > 0.0 { 0.0 } else { SHORTEST_SPAN };
            }
            field(ui, "Speed", &mut view.speed, 42.0, 0.01, "×");
            ui.label(faint(" Speed"));
            if let Some(time) = scrub(ui, view.time, view.period) {
                io.send(Command::Seek(time));
            }
        });
    });
    if view != state.document.settings.view {
        io.send(Command::SetView(view));
    }
}

fn scrub(ui: &mut Ui, before: f64, period: f64) -> Option<f64> {
    let id = ui.scope_id().with("span");
    let mut time = before;
    field(ui, "Time", &mut time, 56.0, 0.02, " s");
    // The span holds still under a drag, or its end would run away.
    let held = ui.data(|data| data.get_temp(id)).filter(|_| ui.input(|input| input.pointer.any_down()));
    let fitting = SHORTEST_SPAN * (before / SHORTEST_SPAN).max(1.0).log2().ceil().exp2();
    let span = if period > 0.0 { period } else { held.unwrap_or(fitting) };
    ui.data_mut(|data| data.insert_temp(id, span));
    ui.spacing_mut().slider_width = (ui.available_width() - 10.0).max(20.0);
    let mut slid = before;
    let rail =
        ui.add(Slider::new(&mut slid, 0.0..=span).show_value(false).smart_aim(false).clamping(SliderClamping::Never));
    let rail = named(rail, egui::Role::Slider, "Time");
    if rail.is_pointer_button_down_on() || rail.changed() { Some(slid) } else { (time != before).then_some(time) }
}
