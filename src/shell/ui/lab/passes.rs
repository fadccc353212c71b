//! The passes of the picture on show, in order, each with what it drew and what that took.

use egui::{Label, ScrollArea, Ui, vec2};

use crate::app::{Command, Previews};
use crate::base::interface::Layout;
use crate::render::gpu::Timed;
use crate::shell::ui::Io;
use crate::shell::ui::theme::{self, ROW};

pub fn controls(ui: &mut Ui, io: &mut Io) {
    if io.state.document.has_feedback() && ui.button("Reset the buffers (R)").clicked() {
        io.send(Command::Rewind);
    }
}

pub fn show(ui: &mut Ui, io: &mut Io) {
    io.wants_previews = Previews::EachFrame;
    let count = io.state.results.passes.len().max(1) as f32;
    let width = (ui.available_width() / count - 6.0).max(132.0);
    let height = (ui.available_height() - 3.0 * ROW).clamp(30.0, 224.0);
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for pass in &io.state.results.passes {
                ui.vertical(|ui| card(ui, io, pass, vec2(width, height)));
            }
        });
    });
}

fn card(ui: &mut Ui, io: &mut Io, pass: &Timed, room: egui::Vec2) {
    let state = io.state;
    let format = pass.surface.format;
    let image = state.results.measured.previews.get(&pass.name);
    let shape = image.map_or(format.size, |image| image.size).as_vec2();
    let size = vec2(shape.x, shape.y) * (room.x / shape.x).min(room.y / shape.y);
    ui.set_width(size.x.max(132.0));
    ui.spacing_mut().item_spacing.y = 1.0;
    if let Some(image) = image {
        ui.image((io.textures.of(ui.ctx(), image), size));
    } else {
        ui.allocate_space(size);
    }
    ui.add_space(2.0);
    ui.add(Label::new(&*pass.name).truncate());
    let faces = if format.layout == Layout::Cube { "6 × " } else { "" };
    let detail =
        format!("{:.1} ms, {faces}{}×{}", 1000.0 * pass.cost.as_secs_f64(), format.size.width, format.size.height);
    let note = theme::note(ui, detail);
    if pass.is_reused {
        note.on_hover_text("It is drawn again only when its light or the model changes");
    }
}
