//! A colour as a swatch and an intensity, so that it can be brighter than white.

use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::{Hsva, gamma_from_linear, linear_from_gamma};
use egui::{Popup, PopupCloseBehavior, Sense, Ui, vec2};
use glam::Vec3;

use crate::base::interface::Type;
use crate::model::params::{Scale, Value};
use crate::shell::ui::fields::{field, slider};
use crate::shell::ui::theme::{self, ROW, colors, named};

/// A colour in the two parts that the user edits.
#[derive(Clone, Copy, PartialEq)]
struct Parts {
    tint: Vec3,
    intensity: f64,
}

impl Parts {
    fn of(color: Vec3) -> Self {
        let intensity = color.max_element().max(1.0);
        Self { tint: color / intensity, intensity: intensity.into() }
    }

    fn color(self) -> Vec3 {
        self.tint * self.intensity as f32
    }
}

/// The picker shows channels as the screen would, since the picture is the shader's own.
pub fn picker(ui: &mut Ui, color: Vec3) -> Option<Vec3> {
    let id = ui.scope_id().with("hue");
    let shown = |hsva: Hsva| Vec3::from(hsva.to_rgb().map(gamma_from_linear));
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
    let id = ui.scope_id().with("parts");
    let color = value.xyz();
    // Many pairs make the same colour. The user's own is kept for as long as it does.
    let tolerance = 1e-4 * color.max_element().max(1.0);
    let kept = ui.data(|data| data.get_temp::<Parts>(id)).filter(|kept| kept.color().abs_diff_eq(color, tolerance));
    let before = kept.unwrap_or_else(|| Parts::of(color));
    let mut parts = before;
    let mut numbers = value.numbers().to_vec();
    let (rect, swatch) = ui.allocate_exact_size(vec2(1.5 * ROW, ROW - 4.0), Sense::click());
    ui.painter().rect(rect, 4, theme::solid(parts.tint), (1.0, colors(ui).line), egui::StrokeKind::Inside);
    Popup::menu(&named(swatch, egui::Role::ColorWell, name))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            if let Some(tint) = picker(ui, parts.tint) {
                parts.tint = tint;
            }
            ui.horizontal(|ui| {
                ui.label(theme::faint("Exactly"));
                for (number, channel) in numbers.iter_mut().zip(["r", "g", "b", "a"]) {
                    field(ui, &format!("{name}.{channel}"), number, 42.0, 0.005, "");
                }
            });
        });
    let scale = Scale { low: 0.0, high: 100.0, log: true, step: None };
    slider(ui, &format!("{name} intensity"), &mut parts.intensity, scale, "×");
    ui.data_mut(|data| data.insert_temp(id, parts));
    if numbers != value.numbers() {
        return Some(Value::of(Type::FLOAT, numbers));
    }
    (parts != before).then(|| value.with_xyz(parts.color()))
}
