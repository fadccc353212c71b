//! The Bindings tab: each input's role and the reason for it, with menus to overrule them.

use std::collections::BTreeSet;
use std::fmt::Display;

use egui::{ComboBox, Label, RichText, ScrollArea, Ui};
use strum::VariantArray;

use super::Io;
use super::theme::{self, ROW, faint, named};
use crate::app::Command;
use crate::base::interface::is_counted;
use crate::base::interface::pattern;
use crate::lang::binding::{Form, Meaning, Role, Sense, Space, Unit, Vectors};
use crate::model::params::{Param, ParamKind};

const HEIGHT: f32 = 2.0 * ROW + 46.0;

pub(super) fn show(ui: &mut Ui, io: &mut Io, search: &str) {
    let Some(params) = io.state.document.params() else { return };
    let mut seen = BTreeSet::new();
    let is_listed = |param: &&Param| {
        (param.kind != ParamKind::Number || !is_counted(&param.name) || param.role() != Role::None)
            && param.name.to_lowercase().contains(search)
    };
    let listed: Vec<&Param> = params
        .attributes
        .iter()
        .chain(&params.list)
        .filter(is_listed)
        .filter(|param| seen.insert(pattern(&param.name)))
        .collect();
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
    let (name, mut meaning) = (pattern(&param.name), param.meaning);
    ui.horizontal(|ui| {
        ui.label(faint(param.ty.to_string()).monospace());
        if io.state.document.settings.roles.contains_key(&name)
            && ui.small_button("Guess").on_hover_text("Drop your choice, and work the role out again").clicked()
        {
            io.send(Command::SetRole(name.clone(), None));
        }
        ui.add(Label::new(RichText::new(&name).monospace()).truncate());
    });
    ui.horizontal(|ui| {
        let (role, is_direction) = (meaning.role, matches!(meaning.role, Role::LightDirection | Role::CameraDirection));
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
            meaning.space = menu(
                ui,
                &detail("Space"),
                meaning.space.unwrap_or(Space::World),
                &[Space::Model, Space::World, Space::View],
                56.0,
            )
            .or(meaning.space);
        }
        if is_direction {
            meaning.sense =
                menu(ui, &detail("Sense"), meaning.sense.unwrap_or(Sense::Away), &[Sense::Away, Sense::Toward], 56.0)
                    .or(meaning.sense);
        }
        if role.is_cone() {
            meaning.unit = menu(ui, &detail("Unit"), meaning.cone_unit(), Unit::VARIANTS, 90.0).or(meaning.unit);
        }
        if role == Role::LightMatrix {
            let forms = [Form::Unbiased, Form::Biased, Form::DepthBiased];
            meaning.form =
                menu(ui, &detail("Form"), meaning.form.unwrap_or(Form::Unbiased), &forms, 66.0).or(meaning.form);
        }
        if role.route().is_some() {
            meaning.vectors = menu(
                ui,
                &detail("Vectors"),
                meaning.vectors.unwrap_or(Vectors::Columns),
                &[Vectors::Columns, Vectors::Rows],
                66.0,
            )
            .or(meaning.vectors);
            ui.toggle_value(&mut meaning.inverse, "inverse");
        }
    });
    theme::note(ui, &param.reason);
    if meaning != param.meaning {
        io.send(Command::SetRole(name, Some::<Meaning>(meaning)));
    }
}

fn menu<T: Copy + PartialEq + Display>(ui: &mut Ui, name: &str, current: T, choices: &[T], width: f32) -> Option<T> {
    let mut chosen = current;
    let menu = ui.allocate_ui(egui::vec2(width, ROW), |ui| {
        let menu = ComboBox::from_id_salt(name)
            .selected_text(RichText::new(current.to_string()).small())
            .truncate()
            .width(width);
        menu.show_ui(ui, |ui| {
            choices.iter().for_each(|&choice| _ = ui.selectable_value(&mut chosen, choice, choice.to_string()))
        })
        .response
    });
    named(menu.inner, egui::Role::ComboBox, name).on_hover_text(current.to_string());
    (chosen != current).then_some(chosen)
}
