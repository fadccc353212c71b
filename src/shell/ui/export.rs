//! The dialog that plans an export.

use egui::{ComboBox, DragValue, Id, Modal, Ui};

use super::theme::{self, choice, labelled, named};
use super::{Action, Dialog, Io};
use crate::base::interface::{LONGEST_SIDE, Size};
use crate::lab::export::{Animation, Annotations, FileFormat, Motion, Plan};

const SIZES: [(&str, Size); 3] =
    [("720p", Size::new(1280, 720)), ("1080p", Size::new(1920, 1080)), ("4K", Size::new(3840, 2160))];
const STILL_FORMATS: [FileFormat; 2] = [FileFormat::Png, FileFormat::Exr];
const ANIMATION_FORMATS: [FileFormat; 4] = [FileFormat::Png, FileFormat::Exr, FileFormat::Gif, FileFormat::Mp4];

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum What {
    Still,
    Time,
    Turntable,
    Blend,
}

pub struct ExportDialog {
    what: What,
    format: FileFormat,
    /// With no size of its own, the export has the size of the picture.
    size: Option<Size>,
    seconds: f64,
    rate: f64,
    preset: String,
    annotations: Annotations,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            what: What::Still,
            format: FileFormat::Png,
            size: None,
            seconds: 4.0,
            rate: 30.0,
            preset: String::new(),
            annotations: Annotations::default(),
        }
    }
}

impl ExportDialog {
    pub(super) fn show(&mut self, ui: &Ui, io: &mut Io, is_open: &mut bool) {
        if !*is_open {
            return;
        }
        let modal = Modal::new(Id::unique("export")).show(ui.ctx(), |ui| {
            ui.set_width(340.0);
            ui.heading("Export");
            // This is read before the widgets are shown, since Enter takes the focus from the one that it is meant for.
            let is_entered =
                ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let plan = self.plan(ui, io);
            ui.add_space(4.0);
            labelled(ui, "", |ui| {
                if ui.add(theme::primary(ui, "Save as…")).clicked() || is_entered {
                    io.actions.push(Action::Ask(Dialog::Export(plan, self.format)));
                    ui.close();
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        *is_open = !modal.should_close();
    }

    fn plan(&mut self, ui: &mut Ui, io: &Io) -> Plan {
        let state = io.state;
        let was_still = self.what == What::Still;
        let mut possible = vec![What::Still];
        if state.uses_time() {
            possible.push(What::Time);
        }
        if state.document.draws_model() {
            possible.push(What::Turntable);
        }
        if !state.presets.is_empty() {
            possible.push(What::Blend);
        }
        if !possible.contains(&self.what) {
            self.what = What::Still;
        }
        choice(ui, "What", &mut self.what, &possible);
        let is_still = self.what == What::Still;
        if is_still != was_still {
            self.format = if is_still { FileFormat::Png } else { FileFormat::Gif };
        }
        choice(ui, "As", &mut self.format, if is_still { &STILL_FORMATS } else { &ANIMATION_FORMATS });
        let size = self.size(ui, state.shot().size);
        let animation = (!is_still).then(|| self.animation(ui, io));
        if self.format != FileFormat::Exr && state.document.draws_model() {
            labelled(ui, "With", |ui| {
                ui.checkbox(&mut self.annotations.gizmos, "Gizmos");
                if state.lab.reference.is_some() {
                    ui.checkbox(&mut self.annotations.labels, "Names of the two sides");
                }
            });
        }
        let note = match self.format {
            FileFormat::Png if is_still => "The picture as you see it.",
            FileFormat::Png => "A file for each frame, with its number after the name.",
            FileFormat::Exr => "The shader's own values, unclamped, with no view settings.",
            FileFormat::Gif => "It loops, and has 256 colours in each frame.",
            FileFormat::Mp4 => "It needs ffmpeg to be installed.",
        };
        theme::note(ui, note);
        Plan { size, animation, frames: None, annotations: self.annotations }
    }

    fn size(&mut self, ui: &mut Ui, on_show: Size) -> Size {
        let mut size = self.size.unwrap_or(on_show);
        labelled(ui, "Size", |ui| {
            for (side, name) in [(&mut size.width, "Width"), (&mut size.height, "Height")] {
                named(ui.add(DragValue::new(side).range(1..=LONGEST_SIDE).speed(4)), egui::Role::SpinButton, name);
            }
            for (name, own) in [("window", on_show)].into_iter().chain(SIZES) {
                if ui.add(theme::quiet(name, size == own)).clicked() {
                    size = own;
                }
            }
        });
        self.size = (size != on_show).then_some(size);
        size
    }

    fn animation(&mut self, ui: &mut Ui, io: &Io) -> Animation {
        labelled(ui, "Length", |ui| {
            let fastest = if self.format == FileFormat::Gif { 50.0 } else { 240.0 };
            let seconds = DragValue::new(&mut self.seconds).range(0.1..=3600.0).speed(0.05).suffix(" s");
            named(ui.add(seconds), egui::Role::SpinButton, "Seconds");
            let rate = DragValue::new(&mut self.rate)
                .range(1.0..=fastest)
                .speed(0.2)
                .max_decimals(2)
                .suffix(" frames a second");
            named(ui.add(rate), egui::Role::SpinButton, "Frames a second");
        });
        let presets = &io.state.presets;
        if !presets.iter().any(|(name, _)| *name == self.preset) {
            self.preset = presets.first().map(|(name, _)| name.clone()).unwrap_or_default();
        }
        if self.what == What::Blend {
            labelled(ui, "To preset", |ui| {
                let menu = ComboBox::from_id_salt("preset").selected_text(&self.preset);
                menu.show_ui(ui, |ui| {
                    for (name, _) in presets {
                        ui.selectable_value(&mut self.preset, name.clone(), name);
                    }
                });
            });
        }
        let motion = match self.what {
            What::Turntable => Motion::Turntable,
            What::Blend => Motion::Blend(self.preset.clone()),
            _ => Motion::None,
        };
        Animation { motion, seconds: self.seconds, rate: self.rate }
    }
}
