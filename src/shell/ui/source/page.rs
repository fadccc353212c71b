//! The lines of one file, with a widget for each number.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, DragValue, FontId, Label, Sense, Ui};

use crate::app::Command;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Scalar, Type};
use crate::lang::rewrite::Number;
use crate::lang::source::File;
use crate::model::params::Value;
use crate::render::compile::Pipeline;
use crate::shell::ui::theme::{colors, faint, named, with_code};
use crate::shell::ui::{Action, Io, message};

/// Of a generated line that is longer than this, the rest is not shown.
const LONGEST_LINE: usize = 400;

pub struct Page<'p> {
    pub file: &'p File,
    pub colors: &'p [(Range<usize>, Color32)],
    pub numbers: &'p [&'p Number],
    pub pipeline: Option<&'p Pipeline>,
}

impl Page<'_> {
    pub fn line(&self, ui: &mut Ui, io: &mut Io, index: usize) {
        let text = &self.file.text;
        let start = self.file.line_starts()[index];
        let length = text[start..].lines().next().map_or(0, str::len);
        let end = text.floor_char_boundary(start + length.min(LONGEST_LINE));
        self.gutter(ui, io, index + 1);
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

    /// Shows a line's number, and a mark for the worst of its problems.
    fn gutter(&self, ui: &mut Ui, io: &mut Io, line: usize) {
        let is_here = |problem: &&Diagnostic| {
            problem.place.as_ref().is_some_and(|place| place.line == line && place.file == self.file.path)
        };
        let problems: Vec<&Diagnostic> = io.state.open_problems().filter(is_here).collect();
        let mut gutter = ui.add(Label::new(faint(format!("{line:>4}  ")).monospace()).sense(Sense::click()));
        if let Some(worst) = problems.first() {
            let color = message::color(ui, worst);
            ui.painter().circle_filled(gutter.rect.right_center() - egui::vec2(7.0, 0.0), 3.5, color);
            ui.painter().rect_filled(gutter.rect.with_max_x(ui.clip_rect().right()), 0, color.gamma_multiply(0.1));
            gutter = named(gutter, egui::Role::Button, &format!("Problem on line {line}"));
        }
        let gutter = gutter.on_hover_ui(|ui| {
            ui.set_max_width(380.0);
            for problem in problems {
                ui.label(with_code(ui, &problem.message, message::color(ui, problem)));
            }
            ui.label(faint("Click to edit this line"));
        });
        if self.file.path.file_name().is_some() && gutter.clicked() {
            io.actions.push(Action::Edit(self.file.path.clone(), line, 1));
        }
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
