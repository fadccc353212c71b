//! The passes of the picture on show, as a graph: what each has drawn, what it reads, and what that took.

use egui::epaint::CubicBezierShape;
use egui::{Color32, DragValue, Id, Image, Label, Modal, Pos2, ScrollArea, Sense, Ui, Vec2, vec2};
use strum::VariantArray;

use crate::app::{Command, Previews};
use crate::base::interface::{Blending, DEPTH_OUTPUT, Layout, Stage, pass_and_output};
use crate::lang::dialects::{Duty, SCALES};
use crate::model::params::{PassChoices, PassFormat, Picture};
use crate::render::gpu::Timed;
use crate::shell::ui::Io;
use crate::shell::ui::theme::{self, ROW, named};

/// The wires run in a band of this height above the cards.
const BAND: f32 = 22.0;
const NARROWEST: f32 = 132.0;
const CHANNELS: [(Option<usize>, &str); 5] =
    [(None, "RGB"), (Some(0), "Red"), (Some(1), "Green"), (Some(2), "Blue"), (Some(3), "Alpha")];

pub fn controls(ui: &mut Ui, io: &mut Io) {
    if io.state.document.has_feedback() && ui.button("Reset the buffers (R)").clicked() {
        io.send(Command::Rewind);
    }
}

pub fn show(ui: &mut Ui, io: &mut Io) {
    io.wants_previews = Previews::EachFrame;
    let state = io.state;
    let planes = |pass: &Timed| state.document.planes_of(&pass.name);
    let count = state.results.passes.iter().map(|pass| planes(pass).len()).sum::<usize>().max(1) as f32;
    let width = (ui.available_width() / count - 10.0).max(NARROWEST);
    let room = vec2(width, (ui.available_height() - 3.5 * ROW - BAND).clamp(30.0, 224.0));
    ScrollArea::horizontal().show(ui, |ui| {
        ui.add_space(BAND);
        // This holds the name of each output, and the top of its thumbnail.
        let mut tops: Vec<(String, Pos2)> = Vec::new();
        let mut wires = Vec::new();
        ui.horizontal_top(|ui| {
            for pass in &state.results.passes {
                let first = tops.len();
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing = vec2(3.0, 1.0);
                    let row = ui.horizontal_top(|ui| {
                        tops.extend(planes(pass).into_iter().map(|(name, _)| thumbnail(ui, io, pass, name, room)));
                    });
                    ui.set_width(row.response.rect.width().max(NARROWEST));
                    caption(ui, io, pass);
                });
                let into = tops.get(first).map(|(_, top)| *top - vec2(16.0, 0.0));
                wires.extend(
                    state.document.wires_into(&pass.name).into_iter().filter_map(|(_, read)| Some((read, into?))),
                );
            }
        });
        for (read, to) in wires {
            let Some(&(_, from)) = tops.iter().find(|(name, _)| *name == read) else { continue };
            let lift = vec2(0.0, -1.25 * BAND);
            let color = ui.visuals().weak_text_color();
            let points = [from, from + lift, to + lift, to];
            ui.painter().add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, (1.0, color)));
            ui.painter().circle_filled(to, 2.5, color);
        }
    });
    enlarged(ui, io);
}

fn thumbnail(ui: &mut Ui, io: &mut Io, pass: &Timed, name: String, room: Vec2) -> (String, Pos2) {
    let image = io.state.results.measured.previews.get(&name);
    let shape = image.map_or(pass.surface.format.size, |image| image.size).as_vec2();
    let size = vec2(shape.x, shape.y) * (room.x / shape.x).min(room.y / shape.y);
    let column = ui.vertical(|ui| {
        ui.set_width(size.x);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        if let Some(image) = image {
            Image::new((io.textures.of(ui.ctx(), image), size)).paint_at(ui, rect);
        }
        if named(response, egui::Role::Button, &format!("Enlarge {name}"))
            .on_hover_text("Click to see it large")
            .clicked()
        {
            io.change_lab(|lab| lab.enlarged = Some((name.clone(), None)));
        }
        if let (_, Some(output)) = pass_and_output(&name) {
            ui.add(Label::new(if output == DEPTH_OUTPUT { "depth" } else { output }).truncate());
        }
        rect.center_top()
    });
    (name, column.inner)
}

fn caption(ui: &mut Ui, io: &mut Io, pass: &Timed) {
    let document = &io.state.document;
    if let Some((pipeline, id)) = document.pipeline.as_ref().zip(document.pass_named(&pass.name)) {
        let config =
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let file = pipeline[id].analysis.live.text(Stage::Fragment).and_then(|text| text.files().next());
        ui.horizontal(|ui| {
            egui::containers::menu::MenuButton::new(&*pass.name).config(config).ui(ui, |ui| settings(ui, io, pass));
            ui.add(Label::new(theme::faint(file.map(|file| file.name()).unwrap_or_default())).truncate());
        });
    } else {
        ui.add(Label::new(&*pass.name).truncate());
    }
    let format = pass.surface.format;
    let faces = if format.layout == Layout::Cube { "6 × " } else { "" };
    let detail =
        format!("{:.1} ms, {faces}{}×{}", 1000.0 * pass.cost.as_secs_f64(), format.size.width, format.size.height);
    let note = theme::note(ui, detail);
    if pass.is_reused {
        note.on_hover_text("It is drawn again only when something that it depends on changes");
    }
}

/// The menu of one of the user's passes.
fn settings(ui: &mut Ui, io: &mut Io, pass: &Timed) {
    let document = &io.state.document;
    let (Some(pipeline), Some(id), Some(wiring)) =
        (&document.pipeline, document.pass_named(&pass.name), document.wiring())
    else {
        return;
    };
    let before = document.settings.passes.get(&*pass.name).copied().unwrap_or_default();
    let mut choices = before;
    theme::labelled(ui, "Size", |ui| {
        let mut scale =
            before.scale.unwrap_or(pass.surface.format.size.width as f32 / io.state.shot().size.width as f32);
        if ui.add(DragValue::new(&mut scale).range(SCALES).speed(0.01).suffix(" ×")).changed() {
            choices.scale = Some(scale);
        }
    });
    choose(ui, "Format", &mut choices.format, PassFormat::default());
    if pipeline.can_blend(id) {
        let is_added = pipeline[id].analysis.slot.duty == Duty::Added;
        choose(ui, "Blending", &mut choices.blending, if is_added { Blending::Add } else { Blending::Off });
    }
    for (sampler, read) in document.wires_into(&pass.name) {
        ui.menu_button(format!("{sampler} reads {read}"), |ui| {
            for name in wiring.pass_names() {
                if ui.selectable_label(name == read, &name).clicked() {
                    io.send(Command::SetPicture(sampler.clone(), Picture::Pass(name)));
                }
            }
        });
    }
    if before != PassChoices::default() && ui.button("Reset").clicked() {
        choices = PassChoices::default();
    }
    if choices != before {
        io.send(Command::SetPass(pass.name.to_string(), choices));
    }
}

fn choose<T: VariantArray + Copy + PartialEq + std::fmt::Display>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut Option<T>,
    usual: T,
) {
    let mut now = chosen.unwrap_or(usual);
    theme::choice(ui, label, &mut now, T::VARIANTS);
    *chosen = Some(now).filter(|now| *now != usual);
}

fn enlarged(ui: &mut Ui, io: &mut Io) {
    let state = io.state;
    let Some((name, mut channel)) = state.lab.enlarged.clone() else { return };
    let room = ui.ctx().content_rect().size() * 0.75;
    let modal = Modal::new(Id::unique("enlarged")).show(ui.ctx(), |ui| {
        ui.horizontal(|ui| {
            ui.strong(&name);
            for (own, label) in CHANNELS {
                ui.selectable_value(&mut channel, own, label);
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
        let Some(enlarged) = &state.results.measured.enlarged else { return };
        let shape = enlarged.image.size.as_vec2();
        let size = vec2(shape.x, shape.y) * (room.x / shape.x).min(room.y / shape.y);
        ui.image((io.textures.within(ui.ctx(), &enlarged.image, size.max_elem() * ui.pixels_per_point()), size));
        theme::note(ui, format!("Black is {:.4} and white is {:.4}.", enlarged.least, enlarged.greatest));
    });
    io.change_lab(|lab| lab.enlarged = (!modal.should_close()).then_some((name, channel)));
}
