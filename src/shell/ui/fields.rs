//! The field and the slider for one number, which the inspector and the menus share.

use egui::{DragValue, Slider, SliderClamping, Ui};

use super::theme::{ROW, colors, named};
use crate::model::params::Scale;

const FIELD_WIDTH: f32 = 50.0;
/// A number that is no larger than this is rounding noise, and shows as 0.
const NOISE: f64 = 1e-12;

/// Spells a number with about three digits.
fn shortened(number: f64) -> String {
    let size = number.abs();
    if size <= NOISE {
        return "0".to_owned();
    }
    let decimals = match size {
        ..1e-4 | 1e5.. => return format!("{number:.0e}"),
        100.0.. => return format!("{number:.0}"),
        10.0.. => 1,
        0.1.. => 2,
        _ => 4,
    };
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Shows a number to drag or to type, with no limits. Says whether it has been changed.
pub fn field(ui: &mut Ui, name: &str, number: &mut f64, width: f32, speed: f64, suffix: &str) -> bool {
    let mut edited = *number;
    let text_before = shortened(*number);
    // Leaving the field without typing must not round the value to what it shows.
    let parse = |text: &str| text.trim().parse().ok().filter(|typed: &f64| typed.is_finite() && text != text_before);
    ui.spacing_mut().button_padding.x = 2.0;
    let drag = DragValue::new(&mut edited)
        .speed(speed)
        .suffix(suffix)
        .custom_formatter(|number, _| shortened(number))
        .custom_parser(parse)
        .update_while_editing(false);
    let is_changed = named(ui.add_sized([width, ROW - 2.0], drag), egui::Role::SpinButton, name).changed();
    if is_changed {
        *number = edited;
    }
    is_changed
}

/// Marks the field that has just been added to `ui` with the colour of an axis, counted from 0 for X.
pub fn tint(ui: &Ui, width: f32, axis: usize) {
    let Some(&color) = colors(ui).axes.get(axis) else { return };
    let corner = egui::pos2(ui.min_rect().right() - width, ui.min_rect().center().y - ROW / 2.0 + 1.0);
    let corners = egui::CornerRadius { nw: 3, sw: 3, ne: 0, se: 0 };
    ui.painter().rect_filled(egui::Rect::from_min_size(corner, egui::vec2(3.0, ROW - 2.0)), corners, color);
}

/// Shows a slider with a field after it. Says whether either has changed the number.
pub fn slider(ui: &mut Ui, name: &str, number: &mut f64, scale: Scale, suffix: &str) -> bool {
    ui.spacing_mut().slider_width = ui.available_width() - FIELD_WIDTH - ui.spacing().item_spacing.x;
    let mut slid = *number;
    let rail = Slider::new(&mut slid, scale.low..=scale.high)
        .show_value(false)
        .clamping(SliderClamping::Never)
        .logarithmic(scale.log)
        .smallest_positive(scale.high / 1000.0);
    let rail = named(ui.add(rail.step_by(scale.step.unwrap_or(0.0))), egui::Role::Slider, name);
    let is_in_use = rail.dragged() || rail.clicked() || rail.has_focus() || rail.is_pointer_button_down_on();
    let is_slid = rail.changed() && is_in_use;
    if is_slid {
        *number = slid;
    }
    let speed =
        if scale.log { number.abs().max(scale.high / 1000.0) / 100.0 } else { (scale.high - scale.low) / 300.0 };
    field(ui, name, number, FIELD_WIDTH, speed, suffix) || is_slid
}
