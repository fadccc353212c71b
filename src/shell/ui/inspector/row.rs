//! One row of a card: the mark of a change, the name with its menu, and the widget.

use egui::{Align, Label, Layout, Rect, Sense, Ui, UiBuilder, vec2};

use super::cards::Row;
use super::widgets;
use crate::app::Command;
use crate::base::interface::is_counted;
use crate::lang::binding::Role;
use crate::model::params::{Param, ParamKind, Rig, Value};
use crate::shell::ui::Io;
use crate::shell::ui::theme::{self, ROW, colors, faint, named};

/// The mark of a change and the gap after it take this much of a row.
pub const INDENT: f32 = 12.0;

/// `column` is the width of the labels. A label that does not fit it is drawn in `above`.
pub fn show(ui: &mut Ui, io: &mut Io, rig: &Rig, row: &Row, column: f32, above: Rect) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (_, mark) = ui.allocate_space(vec2(9.0, ROW));
    let Some(param) = rig.params.get(&row.name) else {
        inactive(ui, io, rig, row);
        return;
    };
    let value = io.state.document.current(param, io.state.shot());
    let is_of_model = io.state.document.scene().is_some_and(|scene| scene.of_model(param).is_some());
    let is_changed = if is_of_model { rig.settings.own(param).is_some() } else { rig.settings.is_changed(param) };
    if is_of_model && !is_changed {
        ui.painter().circle_stroke(mark.center(), 2.5, (1.0, colors(ui).faint));
    }
    if let Some(from) = param.from_host.as_ref().filter(|_| !is_changed) {
        let origin = ui.interact(mark.expand(2.0), ui.scope_id().with("origin"), Sense::click());
        let title = format!("From {}:{}", from.spot.file.name(), from.spot.line());
        ui.painter().rect_filled(egui::Rect::from_center_size(mark.center(), vec2(5.0, 5.0)), 1, colors(ui).axes[2]);
        if named(origin, egui::Role::Button, &title).on_hover_text(&title).clicked() {
            io.revealed = Some((from.spot.file.path.clone(), from.spot.line()));
        }
    }
    if is_changed {
        let reset = ui.interact(mark.expand(2.0), ui.scope_id().with("reset"), Sense::click());
        let reset = named(reset, egui::Role::Button, &format!("Reset {}", param.name));
        ui.painter().circle_filled(mark.center(), if reset.hovered() { 4.0 } else { 2.5 }, colors(ui).accent);
        if reset.on_hover_text("Changed. Click to reset").clicked() {
            io.send(Command::Reset(row.name.clone()));
        }
    }
    let label = Label::new(&row.label).wrap().sense(Sense::click());
    let (_, beside) = ui.allocate_space(vec2(column, ROW));
    let place = if above.height() > 0.0 { above.with_min_x(beside.left()) } else { beside.expand2(vec2(1.0, 0.0)) };
    let label = ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center))).add(label);
    label.on_hover_ui(|ui| describe(ui, param, is_of_model)).context_menu(|ui| {
        if ui.add_enabled(is_changed, egui::Button::new("Reset")).clicked() {
            io.send(Command::Reset(row.name.clone()));
        }
        if param.ty.components() > 0 && ui.button("Copy as GLSL").clicked() {
            ui.ctx().copy_text(as_glsl(param, &value));
        }
        if let Some(spot) = &param.spot
            && ui.button(format!("Edit line {}", spot.line())).clicked()
        {
            io.edit_at(&spot.place());
        }
    });
    if let Some(value) = widgets::show(ui, io, rig, param, &value) {
        io.send(Command::Set(row.name.clone(), value));
    }
}

/// A uniform that is optimised away has only its name, which leads to its declaration.
fn inactive(ui: &mut Ui, io: &mut Io, rig: &Rig, row: &Row) {
    let label = ui.add(Label::new(faint(&row.name).monospace()).truncate().sense(Sense::click()));
    let label = label.on_hover_text("Nothing that reaches the picture depends on it, so the driver has removed it");
    if label.clicked()
        && let Some((_, spot)) = rig.params.inactive.iter().find(|(name, _)| *name == row.name)
    {
        io.edit_at(&spot.place());
    }
}

fn describe(ui: &mut Ui, param: &Param, is_of_model: bool) {
    ui.set_max_width(320.0);
    ui.monospace(format!("{} {}", param.ty, param.name));
    if !param.tooltip.is_empty() {
        ui.label(&param.tooltip);
    }
    if param.role() != Role::None {
        theme::note(ui, format!("{}: {}", param.meaning, param.reason));
    }
    if let Some(from) = &param.from_host {
        theme::note(
            ui,
            format!(
                "Your program sets it at {}:{}, and Write to source changes it there.",
                from.spot.file.name(),
                from.spot.line()
            ),
        );
    }
    if is_of_model {
        theme::note(ui, "Each part of the model gives its own, unless you set one for all.");
    }
    if param.kind == ParamKind::Uniform && param.role() == Role::MaterialColor && param.authored.is_none() {
        theme::note(ui, "With no texture, the floor gets a grey of the same brightness.");
    }
    if param.kind == ParamKind::Number {
        theme::note(ui, "A number in the code. The file stays as it is until you write to source.");
    }
}

/// A line that can stand in the shader. A member of a struct or an array can only be given as its value.
fn as_glsl(param: &Param, value: &Value) -> String {
    let ty = param.ty;
    let own = param.name.rsplit('.').next().unwrap_or_default();
    match param.kind {
        ParamKind::Uniform if !param.name.contains(['.', '[']) => {
            format!("uniform {ty} {own} = {};", value.as_glsl(ty))
        }
        ParamKind::Number if !is_counted(own) => format!("{ty} {own} = {};", value.as_glsl(ty)),
        _ => format!("{} /* {} */", value.as_glsl(ty), param.name),
    }
}
