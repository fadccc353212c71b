//! The widget for each kind of value. Each returns the new value once the user has changed it.

use egui::{Checkbox, ComboBox, Rect, Ui, vec2};

use super::{color, direction, texture};
use crate::model::params::{Param, ParamKind, Rig, Scale, Value, Widget};
use crate::shell::ui::Io;
use crate::shell::ui::fields::{field, slider, tint};
use crate::shell::ui::theme::{ROW, faint, named};

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

pub fn show(ui: &mut Ui, io: &mut Io, rig: &Rig, param: &Param, value: &Value) -> Option<Value> {
    let name = &*param.name;
    let mut numbers = value.numbers().to_vec();
    match &param.widget {
        Widget::Texture => return texture::show(ui, io, param, value),
        Widget::Unsupported => {
            ui.label(faint("cannot be fed")).on_hover_text("Images, buffers and integer samplers are left unbound");
        }
        Widget::Color => return color::show(ui, param, value),
        Widget::Direction => {
            // A light's ball shows the way towards the light.
            let sign = if param.light.is_some() { -param.meaning.shine_sign() } else { param.meaning.shine_sign() };
            let turned = direction::show(ui, name, value, sign, rig.camera)?;
            return Some(if param.kind == ParamKind::Number { param.readable(&turned) } else { turned });
        }
        Widget::Toggle => toggles(ui, param, &mut numbers),
        Widget::Menu(choices) => menu(ui, name, &mut numbers[0], choices),
        Widget::Angle(unit, scale) => {
            let mut degrees = unit.degrees(numbers[0]);
            if slider(ui, name, &mut degrees, *scale, "°") {
                numbers[0] = Value::of_angle(*unit, degrees).scalar();
            }
        }
        Widget::Numbers(scale) if param.ty.is_scalar() => {
            slider(ui, name, &mut numbers[0], *scale, "");
        }
        Widget::Numbers(scale) => grid(ui, param, &mut numbers, *scale),
    }
    (numbers != value.numbers()).then(|| Value::of(param.ty, numbers))
}

fn toggles(ui: &mut Ui, param: &Param, numbers: &mut [f64]) {
    for (index, number) in numbers.iter_mut().enumerate() {
        let mut is_on = *number != 0.0;
        let checkbox = ui.add(Checkbox::without_text(&mut is_on));
        if named(checkbox, egui::Role::CheckBox, &component_name(param, index)).changed() {
            *number = f64::from(is_on);
        }
    }
}

fn menu(ui: &mut Ui, name: &str, number: &mut f64, choices: &[(f64, String)]) {
    let chosen = match choices.iter().find(|(value, _)| value == number) {
        Some((_, label)) => label.clone(),
        None => number.to_string(),
    };
    let menu = ComboBox::from_id_salt(name).selected_text(chosen).truncate().width(ui.available_width());
    let menu = menu.show_ui(ui, |ui| {
        for (value, label) in choices {
            ui.selectable_value(number, *value, label);
        }
    });
    named(menu.response, egui::Role::ComboBox, name);
}

fn component_name(param: &Param, index: usize) -> String {
    match (param.ty.columns(), param.ty.rows()) {
        (1, 1) => param.name.to_string(),
        (1, _) => format!("{}.{}", param.name, COMPONENTS[index]),
        (_, rows) => format!("{}[{}][{}]", param.name, index / rows, index % rows),
    }
}

/// A vector across one line, or a matrix as it is written in a book.
fn grid(ui: &mut Ui, param: &Param, numbers: &mut [f64], scale: Scale) {
    let (across, down) =
        if param.ty.is_matrix() { (param.ty.columns(), param.ty.rows()) } else { (param.ty.rows(), 1) };
    let room = ui.available_rect_before_wrap();
    let gap = 2.0;
    let width = (room.width() - gap * (across - 1) as f32) / across as f32;
    for (index, number) in numbers.iter_mut().enumerate() {
        let corner = room.min + vec2((index / down) as f32 * (width + gap), (index % down) as f32 * ROW + 1.0);
        let mut cell = ui.new_child(
            egui::UiBuilder::new().id_salt(index).max_rect(Rect::from_min_size(corner, vec2(width, ROW - 2.0))),
        );
        field(&mut cell, &component_name(param, index), number, width, scale.step.map_or(0.01, |step| step / 8.0), "");
        if !param.ty.is_matrix() {
            tint(&cell, width, index);
        }
    }
}
