//! The inspector: a card for each light, then the material, then the rest.

mod cards;
mod color;
mod direction;
mod flags;
mod labels;
mod row;
mod texture;
mod widgets;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use egui::{Align, Label, Layout as Flow, Popup, Rect, ScrollArea, Sense, TextEdit, Ui, UiBuilder, vec2};

pub(super) use color::picker as color_picker;

use super::icons::{self, Icon};
use super::theme::{self, ROW, colors, faint, named, quiet};
use super::{Io, Layout, gizmos};
use crate::app::Command;
use crate::lab::values::{self, Form};
use crate::model::params::{Light, LightState, Motion, ParamKind, Rig};
use crate::render::compile::Pipeline;
use cards::{Card, Content};
use strum::VariantArray;

const GAP: f32 = 3.0;
const PADDING: f32 = 5.0;
/// Three fields need this much room.
const LEAST_WIDGET: f32 = 138.0;

#[derive(Default)]
pub struct Inspector {
    search: String,
    cards: Vec<Card>,
    /// The shader and the search that the cards were arranged for.
    arranged_shader: Weak<Pipeline>,
    arranged_search: String,
    /// The cards that the user has opened or folded, by title.
    is_open: BTreeMap<String, bool>,
}

impl Inspector {
    /// The tabs and the search field, which the Bindings tab shares. Returns the search in lower case.
    pub(super) fn header(&mut self, ui: &mut Ui, io: &mut Io, layout: &mut Layout) -> String {
        ui.horizontal(|ui| {
            for (title, is_bindings) in [("Inspector", false), ("Bindings", true)] {
                if ui.add(quiet(title, layout.shows_bindings == is_bindings)).clicked() {
                    layout.shows_bindings = is_bindings;
                }
            }
            let field = ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search")
                    .desired_width(ui.available_width() - ROW - 14.0),
            );
            if layout.wants_search {
                layout.wants_search = false;
                field.request_focus();
            }
            named(field, egui::Role::TextInput, "Search");
            Popup::menu(&icons::button(ui, Icon::More, "All values", false)).show(|ui| {
                if ui.button("Reset all").clicked() {
                    io.send(Command::ResetAll);
                }
                ui.separator();
                theme::note(ui, "Copy the values for");
                for &form in Form::VARIANTS {
                    if ui.button(form.title()).clicked()
                        && let Some(scene) = io.state.document.scene()
                    {
                        ui.ctx().copy_text(values::as_code(scene, io.state.shot().size, form));
                    }
                }
            });
        });
        ui.add_space(2.0);
        self.search.trim().to_lowercase()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut Io, search: &str, selected: &mut Option<String>) {
        let document = &io.state.document;
        let (Some(pipeline), Some(rig)) = (&document.pipeline, document.rig()) else {
            flags::show(ui, io, search);
            return;
        };
        let is_stale = self.arranged_shader.as_ptr() != Arc::as_ptr(pipeline) || self.arranged_search != search;
        if is_stale {
            let font = egui::TextStyle::Body.resolve(ui.style());
            self.cards = ui.ctx().fonts_mut(|fonts| {
                cards::arrange(&pipeline.params, search, |text| text.chars().map(|c| fonts.glyph_width(&font, c)).sum())
            });
            self.arranged_shader = Arc::downgrade(pipeline);
            self.arranged_search = search.into();
        }
        super::source::write_button(ui, io);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            let has_flags = flags::show(ui, io, search);
            if self.cards.is_empty() && !has_flags {
                let hint = "Declare a uniform and use it, and it gets a widget here.";
                theme::note(ui, if search.is_empty() { hint } else { "Nothing matches." });
            }
            let width = ui.available_width() - 2.0 * PADDING - 2.0;
            let column = self.label_column(width);
            let above = |row: &cards::Row| row.height_above(column, width - row::INDENT);
            for card in &self.cards {
                let light = match card.content {
                    Content::Light(index) => Some(&rig.params.lights[index]),
                    _ => None,
                };
                let starts_open = card.starts_open && light.is_none_or(|light| rig.is_on(light));
                let is_open = !search.is_empty() || self.is_open.get(&card.title).copied().unwrap_or(starts_open);
                let rows = if is_open { &card.rows[..] } else { &[] };
                // Only what is in view is built, so a thousand uniforms cost no more than twenty.
                let height = ROW + 2.0 * PADDING + rows.iter().map(|row| above(row) + row.height + GAP).sum::<f32>();
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
                if !ui.is_rect_visible(rect) {
                    continue;
                }
                ui.painter().rect_filled(rect.intersect(ui.clip_rect().expand(8.0)), 6, colors(ui).card);
                let mut place = Rect::from_min_size(rect.min + vec2(PADDING, PADDING), vec2(width, ROW));
                if title(&mut line(ui, place, &card.title), io, card, light.map(|light| (&rig, light)), is_open) {
                    self.is_open.insert(card.title.clone(), !is_open);
                }
                let sent = io.actions.len();
                for row in rows {
                    let label = Rect::from_min_size(place.left_bottom() + vec2(0.0, GAP), vec2(width, above(row)));
                    place = Rect::from_min_size(label.left_bottom(), vec2(width, row.height));
                    if ui.is_rect_visible(place.union(label)) {
                        row::show(&mut line(ui, place, &row.name), io, &rig, row, column, label);
                    }
                }
                let was_edited = io.actions.len() > sent;
                if was_edited && let Some(light) = light {
                    *selected = Some(light.name.clone());
                }
            }
            // The button that writes to the source floats over this.
            ui.add_space(28.0);
        });
    }

    /// The width of the labels in rows that are `width` wide: that of the widest which leaves room for its widget.
    fn label_column(&self, width: f32) -> f32 {
        let widths = self.cards.iter().flat_map(|card| &card.rows).map(|row| row.label_width.ceil() + 2.0);
        widths.filter(|own| *own <= width - row::INDENT - LEAST_WIDGET).fold(0.25 * width, f32::max)
    }
}

/// Makes the `Ui` of one row. Its id comes from its name alone, so that a drag goes on while other rows come and go.
fn line(ui: &mut Ui, rect: Rect, name: &str) -> Ui {
    ui.new_child(
        UiBuilder::new()
            .scope_id(egui::Id::unique(("inspector", name)))
            .max_rect(rect)
            .layout(Flow::left_to_right(Align::Center)),
    )
}

/// Says whether the card is to be opened or folded.
fn title(ui: &mut Ui, io: &mut Io, card: &Card, light: Option<(&Rig, &Light)>, is_open: bool) -> bool {
    let rect = ui.max_rect();
    let fold = ui.interact(rect, ui.scope_id().with("fold"), Sense::click());
    let fold = named(fold, egui::Role::Button, &format!("{} card", card.title));
    let arrow = if is_open { Icon::Open } else { Icon::Closed };
    icons::paint(ui.painter(), arrow, rect.left_center() + vec2(6.0, 0.0), colors(ui).faint);
    ui.add_space(16.0);
    ui.with_layout(Flow::right_to_left(Align::Center), |ui| {
        if let Some((rig, light)) = light {
            switches(ui, io, rig, light);
        }
        ui.with_layout(Flow::left_to_right(Align::Center), |ui| {
            if let Some((rig, light)) = light {
                let (_, dot) = ui.allocate_space(vec2(9.0, 9.0));
                let fill = if rig.shines(light) { gizmos::color(rig, light) } else { colors(ui).line };
                ui.painter().circle(dot.center(), 4.5, fill, (1.0, colors(ui).line));
            }
            ui.add(Label::new(egui::RichText::new(&card.title).color(colors(ui).strong)).truncate());
            let detail = match light {
                Some((rig, light)) => rig.kind(light).to_string(),
                None if is_open => String::new(),
                None => card.rows.len().to_string(),
            };
            if ui.available_width() > 6.0 * detail.len() as f32 {
                ui.add(Label::new(faint(detail).small()).extend());
            }
        });
    });
    fold.clicked()
}

fn switches(ui: &mut Ui, io: &mut Io, rig: &Rig, light: &Light) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let state = rig.state(light);
    let name = &light.name;
    let is_on = rig.is_on(light) || state.solo;
    let moving = |motion| LightState { motion: if state.motion == motion { Motion::Still } else { motion }, ..state };
    // Moving a number in the code with every frame would be an edit, not a motion.
    let can_move = rig.params.members(light).any(|param| param.kind == ParamKind::Uniform && param.role().has_space());
    let mut switch = |icon, what: String, is_lit, changed| {
        if icons::button(ui, icon, &what, is_lit).clicked() {
            io.send(Command::SetLight(name.clone(), changed));
        }
    };
    if light.can_switch {
        let toggled = LightState { on: Some(!is_on), solo: false, ..state };
        switch(Icon::Power, format!("Switch {name} on or off"), is_on, toggled);
    }
    if light.can_switch && rig.params.lights.len() > 1 {
        switch(Icon::Solo, format!("Solo {name}"), state.solo, LightState { solo: !state.solo, ..state });
    }
    if can_move {
        let is_torch = state.motion == Motion::Torch;
        switch(Icon::Torch, format!("Attach {name} to the camera"), is_torch, moving(Motion::Torch));
        switch(Icon::Orbit, format!("Orbit {name}"), state.motion == Motion::Orbit, moving(Motion::Orbit));
    }
    ui.spacing_mut().item_spacing.x = 5.0;
}
