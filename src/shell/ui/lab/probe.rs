//! The values at one pixel: as a list, beside their lines in the source, and as arrows on the surface.

use std::path::Path;

use egui::{Align2, Color32, FontId, Rect, RichText, ScrollArea, Stroke, Ui, vec2};

use super::side_view::{self, Arrow};
use crate::app::State;
use crate::lab::Showing;
use crate::lab::checks::Named;
use crate::lab::probe::{Probed, Reading};
use crate::shell::ui::Io;
use crate::shell::ui::gizmos::Canvas;
use crate::shell::ui::theme::{self, DARK, ROW, colors, faint, quiet};

const SIDE_VIEW: &str = "Side view";
/// Where the list of values would be narrower than this, a button chooses between it and the side view.
const LEAST_LIST: f32 = 440.0;
/// The length of an arrow, as a share of its distance from the eye.
const ARROW: f32 = 0.17;
/// A surface that is this far from the probed point, as a share of its distance from the eye, is another one.
const HIDDEN_BEYOND: f32 = 0.06;
/// A line of the source shows this many values at most. The rest are only in the list.
const MOST_BESIDE_A_LINE: usize = 4;

fn probed(state: &State) -> Option<&Probed> {
    state.lab.probed?;
    state.results.measured.probed.as_ref()?.as_ref().ok()
}

fn has_room_for_both(ui: &Ui) -> bool {
    ui.max_rect().width() >= LEAST_LIST + side_view::WIDTH
}

fn prefers_side_view(ui: &Ui) -> bool {
    ui.data(|data| data.get_temp(egui::Id::unique(SIDE_VIEW))).unwrap_or(false)
}

pub(super) fn controls(ui: &mut Ui, io: &mut Io) {
    let is_preferred = prefers_side_view(ui);
    if !has_room_for_both(ui) && ui.add(quiet(SIDE_VIEW, is_preferred)).clicked() {
        ui.data_mut(|data| data.insert_temp(egui::Id::unique(SIDE_VIEW), !is_preferred));
    }
    let is_marked = io.state.lab.showing == Showing::Faults;
    if ui.add(quiet("Mark faults", is_marked)).on_hover_text("NaN, infinite, negative and clipped pixels").clicked() {
        io.change_lab(|lab| lab.showing = if is_marked { Showing::Picture } else { Showing::Faults });
    }
}

/// Whether the camera no longer sees the point that the probe sticks to, so that its pixel shows something else.
fn is_hidden(state: &State) -> bool {
    let Some((anchor, rig)) = state.results.anchor.zip(state.document.rig()) else { return false };
    let anchor = rig.placement.transform_point3(anchor);
    let seen = probed(state).and_then(|probed| probed.surface);
    seen.is_none_or(|(position, _)| position.distance(anchor) > HIDDEN_BEYOND * anchor.distance(rig.camera.eye))
}

pub(super) fn show(ui: &mut Ui, io: &mut Io, light: Option<usize>) {
    if io.state.lab.probed.is_some() && is_hidden(io.state) {
        ui.label(faint("The probed point is out of sight. Turn back to it, or click another."));
        return;
    }
    let Some(probed) = probed(io.state).filter(|probed| !probed.readings.is_empty()) else {
        let text = match &io.state.results.measured.probed {
            Some(Err(fault)) => &fault.message,
            Some(Ok(_)) => "Nothing is drawn at that pixel.",
            None => "Click the picture to see every value that the fragment shader works out there.",
        };
        ui.label(faint(text));
        return;
    };
    if let Some((surface, rig)) = probed.surface.zip(io.state.document.rig()) {
        let arrows = side_view::arrows(&rig, light, surface, colors(ui));
        if has_room_for_both(ui) {
            let panel = egui::Panel::right("side view").exact_size(side_view::WIDTH).frame(egui::Frame::NONE);
            panel.resizable(false).show_separator_line(false).show(ui, |ui| side_view::show(ui, &arrows));
        } else if prefers_side_view(ui) {
            return side_view::show(ui, &arrows);
        }
    }
    if probed.left_out > 0 {
        theme::note(ui, format!("The last {} values are left out.", probed.left_out));
    }
    let width = probed.readings.iter().map(|reading| reading.label().len()).max().unwrap_or(0);
    let area = ScrollArea::both().id_salt("readings").auto_shrink(false);
    area.show_rows(ui, ROW, probed.readings.len(), |ui, rows| {
        for reading in &probed.readings[rows] {
            ui.horizontal(|ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                value(ui, io, reading, &format!("{:<width$}", reading.label()));
                let place = reading.spot.as_ref().map(|spot| format!("{}:{}", spot.file.name(), spot.line()));
                ui.label(faint(place.unwrap_or_default()).small());
                if let Some(named) = type_of(io.state, reading) {
                    ui.add(egui::Label::new(faint(&named.description)).truncate());
                }
            });
        }
    });
}

fn type_of<'s>(state: &'s State, reading: &Reading) -> Option<&'s Named> {
    let name = reading.name.rsplit('.').next()?;
    let spot = reading.spot.as_ref()?;
    let mut same_name =
        state.results.types.iter().filter(|own| own.name == name && own.spot.file.path == spot.file.path);
    // An input is declared on a line of its own, and has the type with which it is first read.
    same_name.find(|own| own.spot.line() >= spot.line())
}

/// Shows a reading. A click shows that variable in place of the picture, and another click goes back.
fn value(ui: &mut Ui, io: &mut Io, reading: &Reading, title: &str) -> egui::Response {
    let showing = Showing::Variable(reading.name.clone());
    let is_shown = io.state.lab.showing == showing;
    let is_finite = reading.value.iter().all(|value| value.is_finite());
    let color = if is_finite { colors(ui).accent } else { colors(ui).error };
    let text = RichText::new(format!("{title} {}", numbers(reading))).monospace().color(color);
    let response = ui.add(quiet(text, is_shown));
    if response.clicked() {
        io.change_lab(|lab| lab.showing = if is_shown { Showing::Picture } else { showing });
    }
    response
}

fn numbers(reading: &Reading) -> String {
    let number = |value: &f32| match value.abs() {
        0.0 | 1e-3..1e5 => format!("{value:7.4}"),
        _ => format!("{value:.2e}"),
    };
    reading.value.iter().map(number).collect::<Vec<_>>().join(" ")
}

/// Shows the values from the first visit to a line. Those from later visits show on hover.
pub fn beside_line(ui: &mut Ui, io: &mut Io, file: &Path, line: usize) {
    let is_here =
        |reading: &&Reading| reading.spot.as_ref().is_some_and(|spot| spot.file.path == file && spot.line() == line);
    let here: Vec<&Reading> =
        probed(io.state).into_iter().flat_map(|probed| &probed.readings).filter(is_here).collect();
    if here.is_empty() {
        types_beside_line(ui, io.state, file, line);
    }
    for first in here.iter().filter(|reading| reading.visit == 1).take(MOST_BESIDE_A_LINE) {
        let visits: Vec<_> = here.iter().filter(|reading| reading.name == first.name).collect();
        let name = first.variable();
        let title = if visits.len() > 1 { format!("{name} (1 of {})", visits.len()) } else { name.to_owned() };
        ui.add_space(16.0);
        value(ui, io, first, &title).on_hover_ui(|ui| {
            for reading in visits.iter().take(32) {
                ui.monospace(format!("{:>3}  {}", reading.visit, numbers(reading)));
            }
        });
    }
}

/// Shows the type of each vector that a line gives a value to.
fn types_beside_line(ui: &mut Ui, state: &State, file: &Path, line: usize) {
    let is_current = |own: &&Named| state.document.sources.files().iter().any(|file| **file == *own.spot.file);
    let here =
        state.results.types.iter().filter(|own| own.is_given && own.spot.file.path == file && own.spot.line() == line);
    for named in here.filter(is_current).filter(|own| own.description != "colour") {
        ui.add_space(16.0);
        ui.add(egui::Label::new(faint(&named.description).small().italics()).extend());
    }
}

pub(super) fn marker(ui: &Ui, io: &Io, picture: Rect, light: Option<usize>) {
    let Some(at) = io.state.lab.probed else { return };
    let painter = ui.painter_at(picture);
    let centre = picture.left_bottom() + vec2(at.x, -at.y) * picture.size();
    painter.circle_stroke(centre, 5.0, Stroke::new(3.5, Color32::BLACK));
    painter.circle_stroke(centre, 5.0, Stroke::new(1.5, Color32::WHITE));
    let surface = probed(io.state).and_then(|probed| probed.surface);
    let Some((position, normal)) = surface.filter(|_| !is_hidden(io.state)) else { return };
    let Some(rig) = io.state.document.rig() else { return };
    let canvas = Canvas::new(ui, picture, rig.camera);
    for Arrow { name, direction, color } in side_view::arrows(&rig, light, (position, normal), &DARK) {
        let Some(tip) = canvas.point(position + direction * ARROW * rig.camera.eye.distance(position)) else {
            continue;
        };
        // V points straight out of the picture, so it is only its name.
        let away = if name == "V" { vec2(-0.9, 0.9) } else { (tip - centre).normalized() };
        for (width, color) in [(4.0, Color32::from_black_alpha(150)), (2.0, color)] {
            painter.arrow(centre, tip - centre, Stroke::new(width, color));
        }
        painter.circle_filled(tip + away * 12.0, 8.0, Color32::from_black_alpha(190));
        painter.text(tip + away * 12.0, Align2::CENTER_CENTER, name, FontId::monospace(12.0), color);
    }
}
