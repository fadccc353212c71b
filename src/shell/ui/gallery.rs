//! The course of examples, with thumbnails.

use egui::{Align, Id, Label, Layout, Modal, Popup, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use strum::VariantArray;

use super::icons::{self, Icon};
use super::theme::{self, colors, named, note};
use super::{Action, Io};
use crate::app::{Command, Comparison, Subject};
use crate::model::store::examples::{self, Example};

const WIDTH: f32 = 184.0;
const HEIGHT: f32 = 176.0;
const GAP: f32 = 12.0;

/// Shows a thumbnail, and asks for it to be drawn once it is in view.
pub(super) fn thumbnail(ui: &mut Ui, io: &mut Io, subject: Subject, size: Vec2) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect_filled(rect, 3, colors(ui).panel);
    match io.state.thumbnails.get(&subject).map(|thumbnail| &thumbnail.image) {
        Some(Some(image)) => egui::Image::new((io.textures.of(ui.ctx(), image), size)).paint_at(ui, rect),
        None if ui.is_rect_visible(rect) => io.send(Command::WantThumbnail(subject)),
        _ => {}
    }
    response
}

pub(super) fn show(ui: &Ui, io: &mut Io, layout: &mut super::Layout) {
    let is_open = &mut layout.shows_gallery;
    if !*is_open {
        return;
    }
    let room = ui.ctx().content_rect().size() - vec2(60.0, 134.0);
    let columns = ((room.x / (WIDTH + GAP)) as usize).clamp(1, 5);
    let all: Vec<Example> = examples::all().collect();
    let sent = io.actions.len();
    let modal = Modal::new(Id::unique("gallery")).frame(theme::card(ui).inner_margin(14)).show(ui.ctx(), |ui| {
        ui.set_width(columns as f32 * (WIDTH + GAP) - GAP);
        ui.horizontal(|ui| {
            ui.heading("A short course in lighting");
            if columns > 3 {
                ui.label(theme::faint("  Each lesson is a file that you can edit, with presets to try and a task."));
            }
            *is_open = !icons::last_button(ui, Icon::Close, "Close the gallery").clicked();
        });
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::faint("Compare"));
            for &comparison in Comparison::VARIANTS {
                if ui.button(comparison.to_string()).clicked() {
                    io.send(Command::OpenComparison(comparison));
                }
            }
        });
        ui.add_space(4.0);
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            for row in all.chunks(columns) {
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = GAP;
                    for example in row {
                        ui.allocate_ui_with_layout(vec2(WIDTH, HEIGHT), Layout::top_down(Align::Min), |ui| {
                            lesson(ui, io, example)
                        });
                    }
                });
            }
        });
    });
    let has_opened = io.actions[sent..].iter().any(opens_a_shader);
    if modal.should_close() || has_opened {
        *is_open = false;
    }
    layout.shows_lesson |= has_opened;
}

fn opens_a_shader(action: &Action) -> bool {
    matches!(action, Action::Do(Command::OpenExample(_) | Command::DuplicateExample(_) | Command::OpenComparison(_)))
}

fn lesson(ui: &mut Ui, io: &mut Io, example: &Example) {
    ui.set_min_size(vec2(WIDTH, HEIGHT));
    ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
    let picture = thumbnail(ui, io, Subject::Example(example.name), vec2(WIDTH, WIDTH / 1.6));
    let picture = ui.interact(picture.rect, Id::unique(example.name), Sense::click());
    let picture = named(picture, egui::Role::Button, &format!("Open {}", example.title));
    if picture.hovered() {
        ui.painter().rect_stroke(picture.rect, 3, Stroke::new(1.5, colors(ui).accent), StrokeKind::Inside);
    }
    if picture.clicked() {
        io.send(Command::OpenExample(example.name));
    }
    ui.horizontal(|ui| {
        ui.add(Label::new(example.title).truncate());
        let more = icons::last_button(ui, Icon::More, &format!("Duplicate or restore {}", example.title));
        Popup::menu(&more).show(|ui| {
            if ui.button("Duplicate").clicked() {
                io.send(Command::DuplicateExample(example.name));
            }
            if ui.button("Restore the original").clicked() {
                io.send(Command::RestoreExample(example.name));
            }
        });
    });
    note(ui, example.summary);
}
