//! The Bindings tab: each input's role and the reason for it, with menus to overrule them.

use std::collections::BTreeSet;
use std::fmt::Display;

use egui::{ComboBox, Label, RichText, ScrollArea, Ui};
use strum::VariantArray;

use super::Io;
use super::theme::{self, ROW, faint, named};
use crate::app::Command;
use crate::base::interface::{is_counted, pattern};
use crate::lang::binding::{Form, Meaning, Role, Sense, Space, Unit, Vectors};
use crate::model::params::{Param, ParamKind};

const HEIGHT: f32 = 2.0 * ROW + 46.0;

pub(super) fn show(ui: &mut Ui, io: &mut Io, search: &str) {
    let Some(params) = io.state.document.params() else { return };
    let mut seen = BTreeSet::new();
    let mut listed: Vec<&Param> = Vec::new();
    for param in params.attributes.iter().chain(&params.list) {
        let is_plain_literal = param.kind == ParamKind::Number && is_counted(&param.name) && param.role() == Role::None;
        if is_plain_literal || !param.name.to_lowercase().contains(search) {
            continue;
        }
        // The elements of an array share one binding.
        if seen.insert(pattern(&param.name)) {
            listed.push(param);
        }
    }
    ScrollArea::vertical().id_salt("bindings").auto_shrink(false).show_rows(ui, HEIGHT, listed.len(), |ui, range| {
        for param in &listed[range] {
            ui.push_id(&*param.name, |ui| theme::card(ui).show(ui, |ui| binding(ui, io, param)));
        }
    });
}

fn binding(ui: &mut Ui, io: &mut Io, param: &Param) {
    ui.set_width(ui.available_width());
    ui.set_height(HEIGHT - 10.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    let name = pattern(&param.name);
    ui.horizontal(|ui| {
        ui.label(faint(param.ty.to_string()).monospace());
        let is_overruled = io.state.document.settings.roles.contains_key(&name);
        if is_overruled
            && ui.small_button("Guess").on_hover_text("Drop your choice, and work the role out again").clicked()
        {
            io.send(Command::SetRole(name.clone(), None));
        }
        ui.add(Label::new(RichText::new(&name).monospace()).truncate());
    });
    let meaning = ui.horizontal(|ui| meaning_menus(ui, param, &name)).inner;
    theme::note(ui, &param.reason);
    if meaning != param.meaning {
        io.send(Command::SetRole(name, Some(meaning)));
    }
}

/// Shows a menu for the role, and one for each detail that the role has. Returns the meaning that they now spell.
fn meaning_menus(ui: &mut Ui, param: &Param, name: &str) -> Meaning {
    let mut meaning = param.meaning;
    let role = meaning.role;
    let roles: Vec<Role> = Role::VARIANTS
        .iter()
        .copied()
        .filter(|role| role.suits(param.ty, param.kind == ParamKind::Attribute))
        .collect();
    if let Some(role) = menu(ui, &format!("Role of {name}"), role, &roles, 116.0) {
        meaning = role.into();
    }
    let detail = |what: &str| format!("{what} of {name}");
    if role.has_space() {
        let space = meaning.space.unwrap_or(Space::World);
        let spaces = [Space::Model, Space::World, Space::View];
        meaning.space = menu(ui, &detail("Space"), space, &spaces, 56.0).or(meaning.space);
    }
    if matches!(role, Role::LightDirection | Role::CameraDirection) {
        let sense = meaning.sense.unwrap_or(Sense::Away);
        meaning.sense = menu(ui, &detail("Sense"), sense, &[Sense::Away, Sense::Toward], 56.0).or(meaning.sense);
    }
    if role.is_cone() {
        meaning.unit = menu(ui, &detail("Unit"), meaning.cone_unit(), Unit::VARIANTS, 90.0).or(meaning.unit);
    }
    if role == Role::LightMatrix {
        let forms = [Form::Unbiased, Form::Biased, Form::DepthBiased];
        let form = meaning.form.unwrap_or(Form::Unbiased);
        meaning.form = menu(ui, &detail("Form"), form, &forms, 66.0).or(meaning.form);
    }
    if role.route().is_some() {
        let vectors = meaning.vectors.unwrap_or(Vectors::Columns);
        let choices = [Vectors::Columns, Vectors::Rows];
        meaning.vectors = menu(ui, &detail("Vectors"), vectors, &choices, 66.0).or(meaning.vectors);
        ui.toggle_value(&mut meaning.inverse, "inverse");
    }
    meaning
}

fn menu<T: Copy + PartialEq + Display>(ui: &mut Ui, name: &str, current: T, choices: &[T], width: f32) -> Option<T> {
    let mut chosen = current;
    let menu = ui.allocate_ui(egui::vec2(width, ROW), |ui| {
        let menu = ComboBox::from_id_salt(name)
            .selected_text(RichText::new(current.to_string()).small())
            .truncate()
            .width(width);
        menu.show_ui(ui, |ui| {
            for &choice in choices {
                ui.selectable_value(&mut chosen, choice, choice.to_string());
            }
        })
        .response
    });
    named(menu.inner, egui::Role::ComboBox, name).on_hover_text(current.to_string());
    (chosen != current).then_some(chosen)
}
