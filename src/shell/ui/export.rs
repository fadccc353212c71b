//! The dialog that plans an export.

use egui::{ComboBox, DragValue, Id, Modal, Ui};

use super::theme::{self, choice, labelled, named};
use super::{Action, Dialog, Io};
use crate::base::interface::{LONGEST_SIDE, Size};
use crate::lab::export::{Animation, FileFormat, Motion, Plan};

const SIZES: [(&str, Size); 3] =
    [("720p", Size::new(1280, 720)), ("1080p", Size::new(1920, 1080)), ("4K", Size::new(3840, 2160))];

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
    kind: FileFormat,
    /// With none, it is the picture's.
    size: Option<Size>,
    seconds: f64,
    rate: f64,
    preset: String,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self { what: What::Still, kind: FileFormat::Png, size: None, seconds: 4.0, rate: 30.0, preset: String::new() }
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
            // Before the widgets, since Enter takes the focus away from the one that it is meant for.
            let is_entered =
                ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let plan = self.plan(ui, io);
            ui.add_space(4.0);
            labelled(ui, "", |ui| {
                if ui.add(theme::chief(ui, "Save as…")).clicked() || is_entered {
                    io.actions.push(Action::Ask(Dialog::Export(plan, self.kind)));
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
        let (state, was_still) = (io.state, self.what == What::Still);
        let has_camera = state.document.draws_model();
        let possible = [
            (What::Still, true),
            (What::Time, state.uses_time()),
            (What::Turntable, has_camera),
            (What::Blend, !state.presets.is_empty()),
        ];
        let possible: Vec<What> = possible.iter().filter(|own| own.1).map(|own| own.0).collect();
        self.what = if possible.contains(&self.what) { self.what } else { What::Still };
        choice(ui, "What", &mut self.what, &possible);
        let is_still = self.what == What::Still;
        if is_still != was_still {
            self.kind = if is_still { FileFormat::Png } else { FileFormat::Gif };
        }
        choice(
            ui,
            "As",
            &mut self.kind,
            &[FileFormat::Png, FileFormat::Exr, FileFormat::Gif, FileFormat::Mp4][..if is_still { 2 } else { 4 }],
        );
        let size = self.size(ui, state.shot().size);
        let animation = (!is_still).then(|| self.animation(ui, io));
        theme::note(
            ui,
            match self.kind {
                FileFormat::Png if is_still => "The picture as you see it, with no gizmos.",
                FileFormat::Png => "A file for each frame, with its number after the name.",
                FileFormat::Exr => "The shader's own values, unclamped, with no view settings.",
                FileFormat::Gif => "It loops, and has 256 colours in each frame.",
                FileFormat::Mp4 => "It needs ffmpeg to be installed.",
            },
        );
        Plan { size, animation, frames: None }
    }

    fn size(&mut self, ui: &mut Ui, on_show: Size) -> Size {
        let mut size = self.size.unwrap_or(on_show);
        labelled(ui, "Size", |ui| {
            for (side, name) in [(&mut size.width, "Width"), (&mut size.height, "Height")] {
                named(ui.add(DragValue::new(side).range(1..=LONGEST_SIDE).speed(4)), egui::Role::SpinButton, name);
            }
            for (name, own) in [("window", on_show)].into_iter().chain(SIZES) {
                size = if ui.add(theme::quiet(name, size == own)).clicked() { own } else { size };
            }
        });
        self.size = (size != on_show).then_some(size);
        size
    }

    fn animation(&mut self, ui: &mut Ui, io: &Io) -> Animation {
        labelled(ui, "Length", |ui| {
            let fastest = if self.kind == FileFormat::Gif { 50.0 } else { 240.0 };
            named(
                ui.add(DragValue::new(&mut self.seconds).range(0.1..=3600.0).speed(0.05).suffix(" s")),
                egui::Role::SpinButton,
                "Seconds",
            );
            let rate = DragValue::new(&mut self.rate)
                .range(1.0..=fastest)
                .speed(0.2)
                .max_decimals(2)
                .suffix(" frames a second");
            named(ui.add(rate), egui::Role::SpinButton, "Frames a second");
        });
        let mut names = io.state.presets.iter().map(|(name, _)| name);
        if !names.clone().any(|name| *name == self.preset) {
            self.preset = names.clone().next().cloned().unwrap_or_default();
        }
        if self.what == What::Blend {
            labelled(ui, "To preset", |ui| {
                let menu = ComboBox::from_id_salt("preset").selected_text(&self.preset);
                menu.show_ui(ui, |ui| {
                    names.by_ref().for_each(|name| _ = ui.selectable_value(&mut self.preset, name.clone(), name))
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
