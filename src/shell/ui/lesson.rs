//! The lesson beside a shader: its text, its presets, and how the task is going.

use egui::text::{LayoutJob, TextFormat};
use egui::{Label, RichText, ScrollArea, Ui};

use super::icons::{self, Icon};
use super::theme::{self, colors, faint, named};
use super::{Io, Layout};
use crate::app::Command;
use crate::base::paths::file_name;
use crate::lab::compare::Reference;
use crate::lab::marking::Mark;
use crate::model::store::lesson::{Block, Lesson, Span};

/// The presets come before the heading that starts so, and the mark at the end of its section.
const TASK_HEADING: &str = "Task";

pub(super) fn show(ui: &mut Ui, io: &mut Io, layout: &mut Layout) {
    let Some(lesson) = &io.state.lesson else { return };
    let blocks = &lesson.blocks;
    let is_task = |block: &Block| matches!(block, Block::Heading { text, .. } if text.starts_with(TASK_HEADING));
    let links = blocks.iter().rposition(|block| !matches!(block, Block::Link(..))).map_or(0, |last| last + 1);
    let task = blocks.iter().position(is_task).unwrap_or(links);
    ScrollArea::vertical().id_salt(io.state.document.main()).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 6.0);
        ui.spacing_mut().item_spacing.y = 7.0;
        for block in &blocks[..task] {
            show_block(ui, io, layout, block);
        }
        presets(ui, io);
        for block in &blocks[task..links] {
            show_block(ui, io, layout, block);
        }
        mark(ui, io, lesson);
        for block in &blocks[links..] {
            show_block(ui, io, layout, block);
        }
    });
}

fn show_block(ui: &mut Ui, io: &mut Io, layout: &mut Layout, block: &Block) {
    match block {
        Block::Heading { is_title: true, text } => {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                if icons::button(ui, Icon::Close, "Close the lesson", false).clicked() {
                    layout.shows_lesson = false;
                }
                ui.vertical(|ui| ui.add(Label::new(RichText::new(text).heading().color(colors(ui).strong)).wrap()));
            });
        }
        Block::Heading { text, .. } => heading(ui, text),
        Block::Paragraph(spans) => {
            ui.add(Label::new(job(ui, spans)).wrap());
        }
        Block::Item(bullet, spans) => {
            ui.horizontal_top(|ui| {
                ui.label(faint(bullet));
                ui.add(Label::new(job(ui, spans)).wrap());
            });
        }
        Block::Code(code) => {
            theme::card(ui).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(Label::new(RichText::new(code).monospace()).selectable(true).wrap());
            });
        }
        Block::Link(text, path) => {
            if ui.add(theme::primary(ui, text)).on_hover_text(file_name(path)).clicked() {
                io.send(Command::Open(vec![path.clone()]));
            }
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(3.0);
    ui.add(Label::new(RichText::new(text).size(14.5).color(colors(ui).strong)).wrap());
}

fn job(ui: &Ui, spans: &[Span]) -> LayoutJob {
    let mut job = LayoutJob::default();
    for span in spans {
        let color = if span.is_strong { colors(ui).strong } else { colors(ui).text };
        let format = if span.is_code { theme::code_format(ui, color) } else { theme::prose_format(color) };
        job.append(&span.text, 0.0, TextFormat { line_height: Some(17.0), ..format });
    }
    job
}

fn presets(ui: &mut Ui, io: &mut Io) {
    let state = io.state;
    if !state.presets.is_empty() {
        heading(ui, "Try");
    }
    for (name, preset) in &state.presets {
        let Ok(preset) = preset else { continue };
        ui.horizontal_wrapped(|ui| {
            let button = ui.add(egui::Button::new(name).selected(state.active_preset.as_ref() == Some(name)));
            if named(button, egui::Role::Button, &format!("Try {name}")).clicked() {
                io.send(Command::LoadPreset(name.clone()));
            }
            ui.label(faint(&preset.about));
        });
    }
}

fn mark(ui: &mut Ui, io: &mut Io, lesson: &Lesson) {
    let Some(solution) = &lesson.solution else { return };
    let palette = colors(ui);
    let (text, color) = match &io.state.results.mark {
        _ if io.state.document.has_errors() => ("The shader has an error to mend first.".to_owned(), palette.faint),
        None => ("Looking at your picture…".to_owned(), palette.faint),
        Some(mark) if mark.is_pass() => ("Done: your picture matches from every side.".to_owned(), palette.success),
        Some(Mark::Views { matching: 0, .. }) => ("Not yet: your picture differs.".to_owned(), palette.text),
        Some(Mark::Views { matching, all }) => (format!("Nearly: {matching} of {all} views match."), palette.text),
        Some(Mark::Broken(fault)) => (format!("The solution is broken: {}", fault.message), palette.error),
    };
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(text).color(color)).wrap());
        ui.horizontal_wrapped(|ui| {
            if ui.button("Edit the starter").clicked() {
                io.edit_shader();
            }
            if ui.button("Show the goal").on_hover_text("Compare your picture with the solution's").clicked() {
                io.send(Command::Compare(Reference::Shader(solution.clone())));
            }
        });
    });
}
