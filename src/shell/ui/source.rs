//! A read-only view of the source, in which every number can be dragged.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, DragValue, FontId, Label, Layout, ScrollArea, Sense, TextStyle, Ui};

use super::theme::{self, Palette, colors, faint, named, quiet};
use super::{Action, Dialog, Io};
use crate::app::Command;
use crate::base::interface::{Scalar, Stage, Type};
use crate::lang::glsl::token::{TokenKind, Tokens, text_at};
use crate::lang::rewrite::Number;
use crate::lang::source::File;
use crate::model::params::Value;
use crate::render::compile::Pipeline;

const LINE_HEIGHT: f32 = 17.0;
/// Of a generated line that is longer than this, the rest is not shown.
const LONGEST_LINE: usize = 400;
const KEYWORDS: &str = "if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|const|in|out|inout|uniform|\
    attribute|varying|layout|flat|void|true|false|precision";

/// The coloured spans of a text, in its order.
type Colors = Vec<(Range<usize>, Color32)>;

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
}

/// A file's colours, kept until the file or the theme changes.
struct Highlighted {
    file: Arc<File>,
    theme: egui::Theme,
    colors: Colors,
}

/// Offers to write the numbers that have been dragged, if any have.
pub(super) fn write_button(ui: &mut Ui, io: &mut Io) {
    let Some(pipeline) = &io.state.document.pipeline else { return };
    let count = pipeline.changed_numbers(&io.state.document.settings).len();
    if count == 0 {
        return;
    }
    let title = format!("Write {count} number{} to source", if count == 1 { "" } else { "s" });
    // It floats, so that the rows do not shift under the drag that brings it up.
    let corner = ui.max_rect().center_bottom();
    let area = egui::Area::new(egui::Id::unique("write")).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(corner);
    let button = theme::primary(ui, title).min_size(egui::vec2(200.0, 24.0));
    let hint =
        format!("Changes those numbers in the file, and nothing else ({})", super::keys::command_and(ui, egui::Key::S));
    if area.show(ui.ctx(), |ui| ui.add(button).on_hover_text(hint).clicked()).inner {
        io.send(Command::WriteToSource);
    }
}

impl SourceView {
    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut Io) {
        let document = &io.state.document;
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
        let area = ScrollArea::both().id_salt(&file.path).auto_shrink(false);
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

fn highlight(text: &str, palette: &Palette) -> Colors {
    let tokens = Tokens::new(text);
    let mut colors = Colors::new();
    for (at, token) in tokens.code.iter().enumerate() {
        let color = match token.kind {
            TokenKind::Number => palette.number,
            TokenKind::Word if Type::named(token.text).is_some() => palette.ty,
            TokenKind::Word if crate::lang::glsl::name::is_one_of(token.text, KEYWORDS) => palette.keyword,
            TokenKind::Word if text_at(&tokens.code, at + 1) == "(" => palette.call,
            _ => continue,
        };
        colors.push((token.span(), color));
    }
    for directive in &tokens.directives {
        let end = directive.arguments.first().map_or(directive.span.end, |first| first.start);
        colors.push((directive.span.start..end, palette.keyword));
    }
    for comment in &tokens.comments {
        colors.push((comment.span(), palette.comment));
    }
    colors.sort_by_key(|(span, _)| span.start);
    colors
}

struct Page<'p> {
    file: &'p File,
    colors: &'p [(Range<usize>, Color32)],
    numbers: &'p [&'p Number],
    pipeline: Option<&'p Pipeline>,
}

impl Page<'_> {
    fn line(&self, ui: &mut Ui, io: &mut Io, index: usize) {
        let text = &self.file.text;
        let start = self.file.line_starts()[index];
        let length = text[start..].lines().next().map_or(0, str::len);
        let end = text.floor_char_boundary(start + length.min(LONGEST_LINE));
        let gutter = ui.add(Label::new(faint(format!("{:>4}  ", index + 1)).monospace()).sense(Sense::click()));
        if self.file.path.file_name().is_some() && gutter.on_hover_text("Edit this line").clicked() {
            io.actions.push(Action::Edit(self.file.path.clone(), index + 1, 1));
        }
        let mut parts = Vec::new();
        for &number in self.numbers {
            for (part, span) in number.literal.parts.iter().enumerate() {
                if span.start >= start && span.end <= end {
                    parts.push((span, number, part));
                }
            }
        }
        parts.sort_by_key(|(span, ..)| span.start);
        let mut at = start;
        for (span, number, part) in parts {
            self.text(ui, at..span.start);
            self.number(ui, io, number, part);
            at = span.end;
        }
        self.text(ui, at..end);
    }

    fn text(&self, ui: &mut Ui, span: Range<usize>) {
        let mut job = LayoutJob::default();
        let mut at = span.start;
        let mut add = |span: Range<usize>, color| {
            job.append(&self.file.text[span], 0.0, TextFormat::simple(FontId::monospace(12.0), color))
        };
        let first = self.colors.partition_point(|(own, _)| own.end <= span.start);
        for (own, color) in self.colors[first..].iter().take_while(|(own, _)| own.start < span.end) {
            let from = own.start.max(at);
            let to = own.end.clamp(from, span.end);
            add(at..from, colors(ui).text);
            add(from..to, *color);
            at = to;
        }
        add(at..span.end, colors(ui).text);
        ui.add(Label::new(job).extend());
    }

    fn number(&self, ui: &mut Ui, io: &mut Io, number: &Number, part: usize) {
        let Some(param) = self.pipeline.and_then(|pipeline| pipeline.params.get(&number.name)) else { return };
        let mut value = io.state.document.settings.value(param).numbers().to_vec();
        let written = param.default.numbers()[part];
        let before = value[part];
        let mut edited = before;
        let spelled = |shown: f64, _| {
            if shown == written {
                self.file.text[number.literal.parts[part].clone()].to_owned()
            } else {
                let component = Type::of(param.ty.scalar().unwrap_or(Scalar::Float), 1);
                Value::of(param.ty, [shown]).as_glsl(component)
            }
        };
        let drag = DragValue::new(&mut edited)
            .speed(drag_speed(param.ty, written))
            .custom_formatter(spelled)
            .custom_parser(|text| text.trim().trim_end_matches(['f', 'F', 'u']).parse().ok());
        ui.visuals_mut().override_text_color =
            Some(if before == written { colors(ui).number } else { colors(ui).accent });
        ui.visuals_mut().widgets.inactive.weak_bg_fill = colors(ui).card;
        let response = ui.add(drag.update_while_editing(false));
        let response = named(response, egui::Role::SpinButton, &format!("{} in the source", number.name));
        ui.visuals_mut().override_text_color = None;
        let response = response.on_hover_ui(|ui| {
            ui.monospace(&number.name);
            let hint = if number.is_liftable() {
                "Drag, or click to type. Right-click to reset."
            } else {
                "This one must stay a constant, so each change compiles."
            };
            ui.colored_label(colors(ui).faint, hint);
        });
        if response.secondary_clicked() {
            io.send(Command::Reset(number.name.clone()));
        } else if edited != before && edited.is_finite() {
            let components = if number.literal.parts.len() == 1 { 0..value.len() } else { part..part + 1 };
            value[components].fill(edited);
            io.send(Command::Set(number.name.clone(), Value::of(param.ty, value)));
        }
    }
}

/// How much a number changes for each point of a drag. It goes by the size of what the source says.
fn drag_speed(ty: Type, written: f64) -> f64 {
    if !ty.is_real() {
        (written.abs() / 100.0).max(0.08)
    } else if written == 0.0 {
        0.005
    } else {
        written.abs() / 150.0
    }
}
