//! A read-only view of the source, in which every number can be dragged.

mod highlight;
mod page;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Layout, ScrollArea, TextStyle, Ui};
use highlight::{Colors, highlight};
use page::Page;

use super::theme::{self, colors, quiet};
use super::{Action, Dialog, Io};
use crate::app::{Command, State};
use crate::base::diagnostic::Place;
use crate::base::interface::{Stage, user_spelling};
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Tokens;
use crate::lang::host::is_host;
use crate::lang::rewrite::Number;
use crate::lang::source::File;
use crate::render::compile::Pipeline;

const LINE_HEIGHT: f32 = 17.0;

#[derive(Clone, PartialEq)]
enum Tab {
    File(PathBuf),
    /// A stage's whole text, as the driver got it.
    Full(Stage),
}

#[derive(Default)]
pub struct SourceView {
    tab: Option<Tab>,
    highlighted: Option<Highlighted>,
    /// This line is to be scrolled into view.
    wanted_line: Option<usize>,
    /// The first error and the chosen function, as they were when they were last scrolled to.
    followed_error: Option<Box<Place>>,
    followed_entry: Option<String>,
    /// The shader whose lighting has been scrolled to.
    followed_shader: PathBuf,
}

/// A file's colours, kept until the file or the theme changes.
struct Highlighted {
    file: Arc<File>,
    theme: egui::Theme,
    colors: Colors,
}

/// Offers to write the numbers that have been dragged, if any have.
pub(super) fn write_button(ui: &mut Ui, io: &mut Io) {
    let count = io.state.document.unwritten_count();
    if count == 0 {
        return;
    }
    let title = format!("Write {count} number{} to source", if count == 1 { "" } else { "s" });
    // It floats, so that the rows do not shift under the drag that brings it up.
    let corner = ui.available_rect_before_wrap().center_bottom();
    let area = egui::Area::new(egui::Id::unique("write")).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(corner);
    let button = theme::primary(ui, title).wrap_mode(egui::TextWrapMode::Extend);
    let hint =
        format!("Changes those numbers in the file, and nothing else ({})", super::keys::command_and(ui, egui::Key::S));
    if area.show(ui.ctx(), |ui| ui.add(button).on_hover_text(hint).clicked()).inner {
        io.send(Command::WriteToSource);
    }
}

impl SourceView {
    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut Io) {
        let document = &io.state.document;
        self.follow(io.state);
        self.tabs(ui, io);
        let Some(file) = self.shown_file(io) else {
            ui.take_available_space();
            return;
        };
        let theme = ui.ctx().theme();
        self.highlighted.take_if(|kept| !Arc::ptr_eq(&kept.file, &file) || kept.theme != theme);
        let highlighted = self.highlighted.get_or_insert_with(|| Highlighted {
            file: Arc::clone(&file),
            theme,
            colors: highlight(&file.text, colors(ui)),
        });
        let pipeline = document.pipeline.as_deref();
        let mut numbers: Vec<&Number> =
            pipeline.into_iter().flat_map(Pipeline::numbers).filter(|number| number.file.path == file.path).collect();
        // While the file is broken, the numbers of its last good version no longer line up with it.
        if numbers.first().is_some_and(|number| number.file.text != file.text) {
            numbers.clear();
        }
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let page = Page { file: &file, colors: &highlighted.colors, numbers: &numbers, pipeline };
        let mut area = ScrollArea::both().id_salt(&file.path).auto_shrink(false);
        if let Some(line) = self.wanted_line.take() {
            let offset = (line as f32 - 1.0) * LINE_HEIGHT - ui.available_height() / 4.0;
            area = area.scroll_offset(egui::vec2(0.0, offset.max(0.0)));
        }
        area.show_rows(ui, LINE_HEIGHT, file.line_starts().len(), |ui, lines| {
            let style = ui.style_mut();
            style.drag_value_text_style = TextStyle::Monospace;
            style.spacing.button_padding = egui::vec2(1.0, 0.0);
            style.spacing.interact_size = egui::vec2(8.0, LINE_HEIGHT);
            for index in lines {
                ui.push_id(index, |ui| {
                    ui.horizontal(|ui| {
                        page.line(ui, io, index);
                        super::lab::beside_line(ui, io, &file.path, index + 1);
                    })
                });
            }
        });
    }

    pub(super) fn reveal(&mut self, file: PathBuf, line: usize) {
        self.tab = Some(Tab::File(file));
        self.wanted_line = Some(line);
    }

    /// In a host or a pipeline, the lighting is not at the top of the first file.
    fn reveal_lighting(&mut self, pipeline: &Pipeline) {
        let Some(text) = pipeline.main().analysis.live.text(Stage::Fragment) else { return };
        let code = Tokens::new(text.as_str()).code;
        let mut mains = code.iter().rev().filter(|token| user_spelling(token.text) == "main");
        let Some(spot) = mains.find_map(|token| text.spot(token.span())) else { return };
        self.tab = Some(Tab::File(spot.file.path.clone()));
        self.wanted_line = is_host(&spot.file.path).then(|| spot.line());
    }

    /// Scrolls to the lighting of a shader that has just been opened, to a function that has just been chosen, and to a new error.
    fn follow(&mut self, state: &State) {
        if let Some(pipeline) =
            state.document.pipeline.as_ref().filter(|_| state.document.main() != self.followed_shader)
        {
            self.followed_shader = state.document.main().into();
            // A click on a line may have opened this panel.
            if self.wanted_line.is_none() {
                self.reveal_lighting(pipeline);
            }
        }
        let snippet = state.document.pipeline.as_ref().and_then(|pipeline| pipeline.main().analysis.snippet.as_ref());
        let entry = snippet.map(|snippet| &snippet.entry);
        if entry != self.followed_entry.as_ref() {
            self.followed_entry = entry.cloned();
            for file in state.document.sources.code_files() {
                let code = Tokens::new(&file.text).code;
                if let Some(function) =
                    Outline::new(&code).functions.iter().find(|own| entry.is_some_and(|entry| own.name == entry))
                {
                    self.reveal(file.path.clone(), file.line_of(code[function.tokens.start].start));
                }
            }
        }
        let error = state.problems.first().filter(|first| first.is_error()).and_then(|first| first.place.as_ref());
        if error != self.followed_error.as_ref() {
            self.followed_error = error.cloned();
            if let Some(place) = error {
                self.reveal(place.file.clone(), place.line);
            }
        }
    }

    /// The text of the chosen tab, or else the shader's first file.
    fn shown_file(&self, io: &Io) -> Option<Arc<File>> {
        let document = &io.state.document;
        if let Some(Tab::Full(stage)) = self.tab
            && let Some(pipeline) = &document.pipeline
        {
            let text =
                pipeline.main().program.stages.iter().find(|(own, _)| *own == stage).map_or("", |(_, text)| text);
            if let Some(kept) = &self.highlighted
                && kept.file.bytes == text.as_bytes()
            {
                return Some(Arc::clone(&kept.file));
            }
            return Some(Arc::new(File::new("".as_ref(), text.into())));
        }
        let files = document.sources.code_files();
        let chosen = files.iter().find(|file| matches!(&self.tab, Some(Tab::File(path)) if *path == file.path));
        chosen.or(files.first()).map(|file| Arc::clone(file))
    }

    fn tabs(&mut self, ui: &mut Ui, io: &mut Io) {
        let document = &io.state.document;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let is_full = matches!(self.tab, Some(Tab::Full(_)));
                let full = ui.add(quiet("Full source", is_full));
                if full.on_hover_text("Show what the driver got, with all that relight added").clicked() {
                    self.tab = (!is_full).then_some(Tab::Full(Stage::Fragment));
                }
                if is_full && ui.button("Save as a pair…").clicked() {
                    io.actions.push(Action::Ask(Dialog::FullSource));
                }
                let tabs: Vec<(String, Tab)> = match &document.pipeline {
                    Some(pipeline) if is_full => pipeline
                        .main()
                        .program
                        .stages
                        .iter()
                        .map(|(stage, _)| (stage.to_string(), Tab::Full(*stage)))
                        .collect(),
                    _ => document
                        .sources
                        .code_files()
                        .iter()
                        .map(|file| (file.name(), Tab::File(file.path.clone())))
                        .collect(),
                };
                let current = tabs.iter().position(|(_, tab)| self.tab.as_ref() == Some(tab)).unwrap_or(0);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| {
                        for (index, (title, tab)) in tabs.into_iter().enumerate() {
                            if ui.add(quiet(title, index == current)).clicked() {
                                self.tab = Some(tab);
                            }
                        }
                    });
                });
            });
        });
    }
}
