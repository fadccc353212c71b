//! A colour as a swatch and an intensity, so that it can be brighter than white.

use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::{Hsva, gamma_from_linear, linear_from_gamma};
use egui::{Popup, PopupCloseBehavior, Sense, Ui, vec2};
use glam::Vec3;

use super::widgets::{field, slider};
use crate::base::interface::Type;
use crate::model::params::{Scale, Value};
use crate::shell::ui::theme::{self, ROW, colors, named};

/// It shows channels as the screen would, since the picture is the shader's own.
pub fn picker(ui: &mut Ui, color: Vec3) -> Option<Vec3> {
    let (id, shown) = (ui.scope_id().with("hue"), |hsva: Hsva| Vec3::from(hsva.to_rgb().map(gamma_from_linear)));
    // Black and grey have no hue of their own, so the picker keeps the last one.
    let kept = ui.data(|data| data.get_temp::<Hsva>(id)).filter(|kept| shown(*kept).abs_diff_eq(color, 2e-3));
    let mut hsva =
        kept.unwrap_or_else(|| Hsva::from_rgb(color.clamp(Vec3::ZERO, Vec3::ONE).to_array().map(linear_from_gamma)));
    ui.spacing_mut().slider_width = 220.0;
    let is_changed = color_picker_hsva_2d(ui, &mut hsva, Alpha::Opaque);
    ui.data_mut(|data| data.insert_temp(id, hsva));
    is_changed.then(|| (shown(hsva) * 1000.0).round() / 1000.0)
}

pub fn show(ui: &mut Ui, name: &str, value: &Value) -> Option<Value> {
    let (id, color) = (ui.scope_id().with("parts"), value.xyz());
    // Many pairs make the same colour. The user's own is kept for as long as it does.
    let kept = ui.data(|data| data.get_temp::<(Vec3, f64)>(id)).filter(|(tint, intensity)| {
        (*tint * *intensity as f32).abs_diff_eq(color, 1e-4 * color.max_element().max(1.0))
    });
    let before = kept.unwrap_or_else(|| (color / color.max_element().max(1.0), color.max_element().max(1.0).into()));
    let ((mut tint, mut intensity), mut numbers) = (before, value.numbers().to_vec());
    let (rect, swatch) = ui.allocate_exact_size(vec2(1.5 * ROW, ROW - 4.0), Sense::click());
    ui.painter().rect(rect, 4, theme::solid(tint), (1.0, colors(ui).line), egui::StrokeKind::Inside);
    Popup::menu(&named(swatch, egui::Role::ColorWell, name))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            tint = picker(ui, tint).unwrap_or(tint);
            ui.horizontal(|ui| {
                ui.label(theme::faint("Exactly"));
                numbers
                    .iter_mut()
                    .zip(["r", "g", "b", "a"])
                    .for_each(|(number, channel)| _ = field(ui, &format!("{name}.{channel}"), number, 42.0, 0.005, ""));
            });
        });
    slider(
        ui,
        &format!("{name} intensity"),
        &mut intensity,
        Scale { low: 0.0, high: 100.0, log: true, step: None },
        "×",
    );
    ui.data_mut(|data| data.insert_temp(id, (tint, intensity)));
    if numbers != value.numbers() {
        return Some(Value::of(Type::FLOAT, numbers));
    }
    ((tint, intensity) != before).then(|| value.with_xyz(tint * intensity as f32))
}
