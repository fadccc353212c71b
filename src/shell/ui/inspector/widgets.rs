//! The widget for each kind of value. Each returns the new value once the user has changed it.

use egui::{Checkbox, ComboBox, DragValue, Rect, Slider, SliderClamping, Ui, vec2};

use super::{color, direction, texture};
use crate::model::params::{Param, Rig, Scale, Value, Widget};
use crate::shell::ui::Io;
use crate::shell::ui::theme::{ROW, faint, named};

pub const FIELD_WIDTH: f32 = 50.0;
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

pub fn show(ui: &mut Ui, io: &mut Io, rig: &Rig, param: &Param, value: &Value) -> Option<Value> {
    let (name, mut numbers) = (&*param.name, value.numbers().to_vec());
    match &param.widget {
        Widget::Texture => return texture::show(ui, io, param, value),
        Widget::Unsupported => {
            _ = ui.label(faint("cannot be fed")).on_hover_text("Images, buffers and integer samplers are left unbound")
        }
        Widget::Color => return color::show(ui, name, value),
        Widget::Direction => {
            return direction::show(
                ui,
                name,
                value,
                param.meaning.shine_sign() * if param.light.is_some() { -1.0 } else { 1.0 },
                rig.camera,
            );
        }
        Widget::Toggle => {
            for (index, number) in numbers.iter_mut().enumerate() {
                let mut is_on = *number != 0.0;
                if named(
                    ui.add(Checkbox::without_text(&mut is_on)),
                    egui::Role::CheckBox,
                    &component_name(param, index),
                )
                .changed()
                {
                    *number = f64::from(is_on);
                }
            }
        }
        Widget::Menu(choices) => {
            let chosen = choices
                .iter()
                .find(|choice| choice.0 == numbers[0])
                .map_or(numbers[0].to_string(), |choice| choice.1.clone());
            let menu = ComboBox::from_id_salt(name).selected_text(chosen).truncate().width(ui.available_width());
            let menu = menu.show_ui(ui, |ui| {
                choices.iter().for_each(|(choice, label)| _ = ui.selectable_value(&mut numbers[0], *choice, label))
            });
            named(menu.response, egui::Role::ComboBox, name);
        }
        Widget::Angle(unit, scale) => {
            let mut degrees = unit.degrees(numbers[0]);
            if slider(ui, name, &mut degrees, *scale, "°") {
                numbers[0] = unit.store(degrees);
            }
        }
        Widget::Numbers(scale) if param.ty.is_scalar() => _ = slider(ui, name, &mut numbers[0], *scale, ""),
        Widget::Numbers(scale) => grid(ui, param, &mut numbers, *scale),
    }
    (numbers != value.numbers()).then(|| Value::of(param.ty, numbers))
}

fn component_name(param: &Param, index: usize) -> String {
    match (param.ty.columns(), param.ty.rows()) {
        (1, 1) => param.name.to_string(),
        (1, _) => format!("{}.{}", param.name, COMPONENTS[index]),
        (_, rows) => format!("{}[{}][{}]", param.name, index / rows, index % rows),
    }
}

/// A number to drag or to type, with no limits. It shows about three digits.
pub fn field(ui: &mut Ui, name: &str, number: &mut f64, width: f32, speed: f64, suffix: &str) -> bool {
    let shown = |number: f64, _| match number.abs() {
        size if size >= 1e5 || (size < 1e-4 && size > 1e-12) => format!("{number:.0e}"),
        size => {
            let decimals = if size >= 100.0 {
                0
            } else if size >= 10.0 {
                1
            } else if size >= 0.1 {
                2
            } else {
                4
            };
            let text = format!("{:.decimals$}", if size <= 1e-12 { 0.0 } else { number });
            if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
        }
    };
    let (mut edited, text_before) = (*number, shown(*number, 0..=0));
    // Leaving the field without typing must not round the value to what it shows.
    let parse = |text: &str| text.trim().parse().ok().filter(|typed: &f64| typed.is_finite() && text != text_before);
    ui.spacing_mut().button_padding.x = 2.0;
    let drag = DragValue::new(&mut edited)
        .speed(speed)
        .suffix(suffix)
        .custom_formatter(shown)
        .custom_parser(parse)
        .update_while_editing(false);
    let is_changed = named(ui.add_sized([width, ROW - 2.0], drag), egui::Role::SpinButton, name).changed();
    *number = if is_changed { edited } else { *number };
    is_changed
}

pub fn slider(ui: &mut Ui, name: &str, number: &mut f64, scale: Scale, suffix: &str) -> bool {
    ui.spacing_mut().slider_width = ui.available_width() - FIELD_WIDTH - ui.spacing().item_spacing.x;
    let mut slid = *number;
    let rail = Slider::new(&mut slid, scale.low..=scale.high)
        .show_value(false)
        .clamping(SliderClamping::Never)
        .logarithmic(scale.log)
        .smallest_positive(scale.high / 1000.0);
    let rail = named(ui.add(rail.step_by(scale.step.unwrap_or(0.0))), egui::Role::Slider, name);
    let is_slid =
        rail.changed() && (rail.dragged() || rail.clicked() || rail.has_focus() || rail.is_pointer_button_down_on());
    *number = if is_slid { slid } else { *number };
    let speed =
        if scale.log { number.abs().max(scale.high / 1000.0) / 100.0 } else { (scale.high - scale.low) / 300.0 };
    field(ui, name, number, FIELD_WIDTH, speed, suffix) || is_slid
}

/// A vector across one line, or a matrix as it is written in a book.
fn grid(ui: &mut Ui, param: &Param, numbers: &mut [f64], scale: Scale) {
    let (across, down) =
        if param.ty.is_matrix() { (param.ty.columns(), param.ty.rows()) } else { (param.ty.rows(), 1) };
    let (room, gap) = (ui.available_rect_before_wrap(), 2.0);
    let width = (room.width() - gap * (across - 1) as f32) / across as f32;
    for (index, number) in numbers.iter_mut().enumerate() {
        let corner = room.min + vec2((index / down) as f32 * (width + gap), (index % down) as f32 * ROW + 1.0);
        let mut cell = ui.new_child(
            egui::UiBuilder::new().id_salt(index).max_rect(Rect::from_min_size(corner, vec2(width, ROW - 2.0))),
        );
        field(&mut cell, &component_name(param, index), number, width, scale.step.map_or(0.01, |step| step / 8.0), "");
    }
}
