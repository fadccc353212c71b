//! The measured curves of the selected light.

use egui::{ComboBox, Shape, Stroke, Ui, Vec2, vec2};
use egui_plot::{Line, LineStyle, Plot, VLine, uniform_grid_spacer};
use strum::VariantArray;

use crate::lab::plots::{Axis, Curve, INCIDENCE};
use crate::shell::ui::theme::{self, colors, faint};
use crate::shell::ui::{Action, Dialog, Io};

const ALBEDO_HINT: &str = "The share of the light that the surface sends back. A real surface stays below 1. \
    A shader that does not divide by pi, as most that are not physically based do not, reads about three times higher.";

/// The colours of this shader's curves and of the reference's.
fn sides(ui: &Ui) -> [egui::Color32; 2] {
    [colors(ui).accent, colors(ui).axes[2]]
}

pub(super) fn controls(ui: &mut Ui, io: &mut Io, selected: &mut Option<String>) {
    let lights = io.state.document.params().map_or(&[][..], |params| &params.lights);
    let Some(current) = io.state.lab.plotted.and_then(|index| lights.get(index)) else { return };
    let menu = ComboBox::from_id_salt("plotted").selected_text(&current.name).show_ui(ui, |ui| {
        for light in lights {
            ui.selectable_value(selected, Some(light.name.clone()), &light.name);
        }
    });
    theme::named(menu.response, egui::Role::ComboBox, "Plotted light");
    if ui.button("Export CSV…").clicked() {
        io.actions.push(Action::Ask(Dialog::Plots));
    }
    if let Some(reference) = &io.state.lab.reference {
        ui.colored_label(sides(ui)[0], "this");
        ui.colored_label(sides(ui)[1], reference.label());
    }
}

pub(super) fn show(ui: &mut Ui, io: &Io) {
    let curves = &io.state.results.measured.curves;
    let axes: Vec<Axis> =
        Axis::VARIANTS.iter().copied().filter(|axis| curves.iter().any(|curve| curve.axis == *axis)).collect();
    if axes.is_empty() {
        let has_light = io.state.lab.plotted.is_some();
        ui.label(faint(if has_light { "Measuring…" } else { "This shader has no light to measure." }));
        return;
    }
    ui.columns(axes.len(), |columns| {
        for (ui, axis) in columns.iter_mut().zip(axes) {
            let (title, hint) = match axis {
                Axis::LinearLobe => ("The lobe".into(), "How much light leaves in each direction, before tone mapping"),
                Axis::Albedo => ("Albedo by view angle".into(), ALBEDO_HINT),
                _ => (format!("Brightness by {axis}"), "What the shader writes, with only this light on"),
            };
            ui.add(egui::Label::new(faint(title).small()).truncate()).on_hover_text(hint);
            if axis == Axis::LinearLobe { polar(ui, curves) } else { plot(ui, axis, curves) }
        }
    });
}

/// Draws the lobe as it stands on the surface, with the ray that comes in and its mirror image.
fn polar(ui: &mut Ui, curves: &[Curve]) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), egui::Sense::hover());
    let radius = (response.rect.width() / 2.0).min(response.rect.height()) - 6.0;
    let origin = response.rect.center() + vec2(0.0, radius / 2.0);
    let at = |degrees: f32, share: f32| origin + radius * share * Vec2::angled((degrees - 90.0).to_radians());
    for share in [0.5, 1.0] {
        let arc = (-18..=18).map(|step| at(5.0 * step as f32, share)).collect();
        painter.add(Shape::closed_line(arc, Stroke::new(1.0, colors(ui).line)));
    }
    let guide = Stroke::new(1.0, colors(ui).faint);
    painter.line_segment([at(-INCIDENCE, 1.0), origin], guide);
    painter.extend(Shape::dashed_line(&[origin, at(INCIDENCE, 1.0)], guide, 3.0, 3.0));
    for (degrees, label) in [(-INCIDENCE, "light"), (INCIDENCE, "mirror")] {
        painter.text(
            at(degrees, 1.0),
            egui::Align2::CENTER_BOTTOM,
            label,
            egui::FontId::proportional(11.0),
            guide.color,
        );
    }
    let lobes = || curves.iter().filter(|curve| curve.axis == Axis::LinearLobe);
    let most = lobes().flat_map(|curve| &curve.points).fold(1e-6, |most, point| point[1].max(most));
    for lobe in lobes() {
        let points = lobe.points.iter().map(|&[degrees, level]| at(degrees, (level / most).max(0.0))).collect();
        painter.add(Shape::line(points, Stroke::new(2.0, sides(ui)[lobe.side])));
    }
    response.on_hover_text(format!("The light comes in from the left. The outer ring is at {most:.3}."));
}

fn plot(ui: &mut Ui, axis: Axis, curves: &[Curve]) {
    let sides = sides(ui);
    let guide = colors(ui).faint;
    let plot = Plot::new(axis.to_string())
        .grid_color(colors(ui).line)
        .include_y(0.0)
        .include_y(1.0)
        .custom_x_axes(vec![egui_plot::AxisHints::new_x().label_spacing(16.0..=24.0)])
        .y_axis_min_width(24.0)
        .y_axis_formatter(|mark, _| mark.value.to_string());
    let is_crowded = axis == Axis::Lobe && ui.available_width() < 200.0;
    let step = if axis == Axis::Distance {
        2.0
    } else if is_crowded {
        60.0
    } else {
        30.0
    };
    let plot = plot.x_grid_spacer(uniform_grid_spacer(move |_| [step; 3])).grid_spacing(12.0..=200.0);
    let plot = plot.y_grid_spacer(uniform_grid_spacer(|input| [2_f64.powf((input.bounds.1 / 2.0).log2().floor()); 3]));
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).show(ui, |plot| {
        if axis == Axis::Lobe {
            plot.vline(VLine::new("mirror", INCIDENCE).color(guide).style(LineStyle::dashed_dense()));
        }
        for curve in curves.iter().filter(|curve| curve.axis == axis) {
            let points = curve.points.iter().filter(|point| point[1].is_finite()).map(|point| point.map(f64::from));
            plot.line(
                Line::new(["this", "other"][curve.side], points.collect::<Vec<_>>())
                    .color(sides[curve.side])
                    .style([LineStyle::Solid, LineStyle::dashed_loose()][curve.side])
                    .width(2.0_f32),
            );
        }
    });
}
