//! The line along the bottom: the shader's files, what was reloaded, and what a frame costs.

use egui::{Align, Button, Label, Layout, Link, RichText, Ui};

use super::lab::Tab;
use super::theme::{colors, faint};
use super::{Action, Io, message};
use crate::app::Command;
use crate::base::paths::shown_path;

const MOST_FILES: usize = 4;

pub(super) fn show(ui: &mut Ui, io: &mut Io, layout: &mut super::Layout) {
    let state = io.state;
    let status = &state.status;
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 10.0;
        badge(ui, io, layout);
        file_links(ui, io);
        if state.document.is_unsaved() {
            let hint = "The picture is of the text in your editor, as it last compiled";
            ui.label(RichText::new("Unsaved").small().color(colors(ui).accent)).on_hover_text(hint);
        }
        if let Some(host) = state.document.pipeline.as_ref().and_then(|pipeline| pipeline.main().analysis.assumed) {
            let hint = format!("The code looks written for {host}, so relight stands in for it. Full source shows what that has changed.");
            ui.label(RichText::new(format!("Read as {host}")).small().color(colors(ui).accent)).on_hover_text(hint);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(Ok(device)) = &state.device
                && device.is_software()
            {
                let hint = format!("{} draws on the CPU. `relight info` lists this machine's GPUs", device.renderer);
                ui.label(faint("Software rendering").small()).on_hover_text(hint);
            }
            if let Some(cost) = status.cost {
                let reduced = if status.is_reduced { ", shown at lower resolution" } else { "" };
                ui.label(faint(format!("{:.1} ms a frame{reduced}", 1000.0 * cost.as_secs_f64())).small())
                    .on_hover_text("The GPU's own time for the full picture");
            }
            if let Some(share) = status.export {
                export_progress(ui, io, share);
            }
            let news = match &status.activity {
                Some(activity) => RichText::new(activity).color(colors(ui).accent),
                None => RichText::new(&status.news),
            };
            ui.add(Label::new(news.small()).truncate());
        });
    });
}

fn file_links(ui: &mut Ui, io: &mut Io) {
    let files = io.state.document.sources.code_files();
    for file in files.iter().take(MOST_FILES) {
        let link = ui.add(Link::new(faint(file.name()).small()));
        if link.on_hover_text(format!("Edit {}", shown_path(&file.path))).clicked() {
            io.actions.push(Action::Edit(file.path.clone(), 1, 1));
        }
    }
    if files.len() > MOST_FILES {
        ui.label(faint(format!("and {} more", files.len() - MOST_FILES)).small());
    }
}

fn export_progress(ui: &mut Ui, io: &mut Io, share: f32) {
    if ui.add(Link::new(RichText::new("Cancel").small().color(colors(ui).accent))).clicked() {
        io.send(Command::CancelExport);
    }
    ui.add(egui::ProgressBar::new(share).desired_width(120.0).desired_height(6.0).fill(colors(ui).accent));
    ui.label(RichText::new(format!("Exporting, {:.0}%", 100.0 * share)).small());
}

/// Counts the problems of the worst severity. A click shows or hides their list.
fn badge(ui: &mut Ui, io: &Io, layout: &mut super::Layout) {
    let Some(first) = io.state.open_problems().next() else { return };
    let count = io.state.open_problems().filter(|problem| problem.severity == first.severity).count();
    let text = format!("{count} {}{}", <&str>::from(first.severity), if count == 1 { "" } else { "s" });
    let badge = Button::new(RichText::new(text).small().color(colors(ui).panel)).fill(message::color(ui, first));
    if ui.add(badge.small().corner_radius(8)).on_hover_text("List them (W)").clicked() {
        layout.toggle(Tab::Problems);
    }
}
