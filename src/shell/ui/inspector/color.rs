//! A colour as a swatch and an intensity, so that it can be brighter than white.

use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::{Hsva, gamma_from_linear, linear_from_gamma};
use egui::{Color32, Popup, PopupCloseBehavior, Sense, TextEdit, TextStyle, Ui, vec2};
use glam::Vec3;

use crate::base::interface::Type;
use crate::model::params::{Param, Scale, Value};
use crate::shell::ui::fields::{field, slider, tint};
use crate::shell::ui::theme::{self, ROW, colors, named};

/// A swatch of a colour that is darker than this would look black.
const DIM: f32 = 0.25;

/// A colour in the two parts that the user edits.
#[derive(Clone, Copy, PartialEq)]
struct Parts {
    tint: Vec3,
    intensity: f64,
}

impl Parts {
    fn of(color: Vec3) -> Self {
        // A dim colour shows its hue in the swatch, and its dimness in the intensity.
        let level = color.max_element();
        let intensity = if level > 0.0 && level < DIM { level } else { level.max(1.0) };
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

/// A field that spells a colour as `#rrggbb`. Returns another once a whole one has been typed.
fn hex_field(ui: &mut Ui, name: &str, color: Vec3) -> Option<Vec3> {
    let id = ui.scope_id().with("hex");
    let [red, green, blue, _] = theme::solid(color).to_array();
    let is_typing = ui.memory(|memory| memory.has_focus(id));
    let typed: Option<String> = ui.data(|data| data.get_temp(id)).filter(|_| is_typing);
    let mut text = typed.unwrap_or_else(|| format!("#{red:02x}{green:02x}{blue:02x}"));
    let field = TextEdit::singleline(&mut text).id(id).font(TextStyle::Monospace).desired_width(70.0);
    let is_changed = named(ui.add(field), egui::Role::TextInput, &format!("{name} in hex")).changed();
    let digits = text.trim().trim_start_matches('#');
    let parsed = Color32::from_hex(&format!("#{digits}")).ok().filter(|_| is_changed && digits.len() == 6);
    ui.data_mut(|data| data.insert_temp(id, text));
    parsed.map(|color| Vec3::from_slice(&color.to_normalized_gamma_f32()))
}

pub fn show(ui: &mut Ui, param: &Param, value: &Value) -> Option<Value> {
    let name = &*param.name;
    let id = ui.scope_id().with("parts");
    let color = value.xyz();
    // Many pairs make the same colour. The user's own is kept for as long as it does.
    let tolerance = 6e-3 * color.max_element();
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
            if let Some(tint) = theme::labelled(ui, "Hex", |ui| hex_field(ui, name, parts.tint)) {
                parts.tint = tint;
            }
            theme::labelled(ui, "Exactly", |ui| {
                for (index, (number, channel)) in numbers.iter_mut().zip(["r", "g", "b", "a"]).enumerate() {
                    field(ui, &format!("{name}.{channel}"), number, 42.0, 0.005, "");
                    tint(ui, 42.0, index);
                }
            });
        });
    let scale = Scale { low: 0.0, high: 100.0, log: true, step: None };
    slider(ui, &format!("{name} intensity"), &mut parts.intensity, scale, "×");
    ui.data_mut(|data| data.insert_temp(id, parts));
    if numbers != value.numbers() {
        return Some(Value::of(Type::FLOAT, numbers));
    }
    (parts != before).then(|| param.readable(&value.with_xyz(parts.color())))
}
