//! The values at one pixel: as a list, beside their lines in the source, and as arrows on the surface.

use std::path::Path;

use egui::{Align2, Color32, FontId, Rect, RichText, ScrollArea, Stroke, Ui, vec2};
use glam::Vec3;

use crate::app::State;
use crate::lab::Showing;
use crate::lab::probe::{Probed, Reading};
use crate::lang::binding::LightKind;
use crate::model::params::{Light, Rig};
use crate::shell::ui::Io;
use crate::shell::ui::gizmos::Canvas;
use crate::shell::ui::theme::{self, DARK, ROW, colors, faint, quiet};

/// The length of an arrow, as a share of its distance from the eye.
const ARROW: f32 = 0.17;
/// A line of the source shows this many values at most. The rest are only in the list.
const MOST_BESIDE_A_LINE: usize = 4;

fn probed(state: &State) -> Option<&Probed> {
    state.lab.probed?;
    state.results.measured.probed.as_ref()?.as_ref().ok()
}

pub(super) fn controls(ui: &mut Ui, io: &mut Io) {
    let is_marked = io.state.lab.showing == Showing::Faults;
    if ui.add(quiet("Mark faults", is_marked)).on_hover_text("NaN, infinite, negative and clipped pixels").clicked() {
        io.change_lab(|lab| lab.showing = if is_marked { Showing::Picture } else { Showing::Faults });
    }
}

pub(super) fn show(ui: &mut Ui, io: &mut Io) {
    let Some(probed) = probed(io.state).filter(|probed| !probed.readings.is_empty()) else {
        let text = match &io.state.results.measured.probed {
            Some(Err(fault)) => &fault.message,
            Some(Ok(_)) => "Nothing is drawn at that pixel.",
            None => "Click the picture to see every value that the fragment shader works out there.",
        };
        ui.label(faint(text));
        return;
    };
    if probed.left_out > 0 {
        theme::note(ui, format!("The last {} values are left out.", probed.left_out));
    }
    let area = ScrollArea::vertical().id_salt("readings").auto_shrink(false);
    area.show_rows(ui, ROW, probed.readings.len(), |ui, rows| {
        for reading in &probed.readings[rows] {
            ui.horizontal(|ui| {
                let place = reading.spot.as_ref().map(|spot| format!("{}:{}", spot.file.name(), spot.line()));
                ui.label(faint(format!("{:<22}", place.unwrap_or_default())).monospace());
                value(ui, io, reading, &format!("{:<30}", reading.label()));
            });
        }
    });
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
    for first in here.iter().filter(|reading| reading.visit == 1).take(MOST_BESIDE_A_LINE) {
        let visits: Vec<_> = here.iter().filter(|reading| reading.name == first.name).collect();
        let name = first.name.split_once('.').map_or(&*first.name, |(_, variable)| variable);
        let title = if visits.len() > 1 { format!("{name} (1 of {})", visits.len()) } else { name.to_owned() };
        ui.add_space(16.0);
        value(ui, io, first, &title).on_hover_ui(|ui| {
            for reading in visits.iter().take(32) {
                ui.monospace(format!("{:>3}  {}", reading.visit, numbers(reading)));
            }
        });
    }
}

fn toward_light(rig: &Rig, light: &Light, from: Vec3) -> Option<Vec3> {
    let pose = rig.pose(light);
    let toward = match rig.kind(light) {
        LightKind::Directional => pose.direction.map(|direction| -direction).or(pose.position)?,
        _ => pose.position? - from,
    };
    toward.try_normalize()
}

/// The arrows are the scene's own geometry, against which the shader's vectors can be read.
pub(super) fn marker(ui: &Ui, io: &Io, picture: Rect, light: Option<usize>) {
    let Some(at) = io.state.lab.probed else { return };
    let painter = ui.painter_at(picture);
    let centre = picture.left_bottom() + vec2(at.x, -at.y) * picture.size();
    painter.circle_stroke(centre, 5.0, Stroke::new(3.5, Color32::BLACK));
    painter.circle_stroke(centre, 5.0, Stroke::new(1.5, Color32::WHITE));
    let Some((position, normal)) = probed(io.state).and_then(|probed| probed.surface) else { return };
    let Some(rig) = io.state.document.rig() else { return };
    let view = (rig.camera.eye - position).normalize_or_zero();
    let mut arrows = vec![("N", normal, DARK.axes[2]), ("V", view, DARK.text)];
    let light = light.and_then(|light| rig.params.lights.get(light));
    if let Some(to_light) = light.and_then(|light| toward_light(&rig, light, position)) {
        arrows.push(("L", to_light, DARK.accent));
        arrows.push(("R", (-to_light).reflect(normal), DARK.axes[0]));
        arrows.push(("H", (to_light + view).normalize_or_zero(), DARK.axes[1]));
    }
    let canvas = Canvas::new(ui, picture, rig.camera);
    for (name, direction, color) in arrows {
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
