//! The preset menu: a list with thumbnails, saving, and the blend between two.

use egui::{Align, Button, Key, Label, Layout, RichText, ScrollArea, Sense, Slider, TextEdit, Ui, UiBuilder, vec2};

use super::Io;
use super::gallery::thumbnail;
use super::icons::{self, Icon};
use super::theme::{self, colors, faint, named, note};
use crate::app::{Command, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::model::store::Stored;
use crate::model::store::presets::check_name;

#[derive(Default)]
pub struct PresetMenu {
    new_name: String,
    /// The preset whose other actions are on show, and the name that is being typed for it.
    managed: Option<(String, String)>,
    ends: [usize; 2],
    blend: f64,
}

impl PresetMenu {
    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut Io) {
        ui.set_width(330.0);
        let presets = &io.state.presets;
        let room = (ui.ctx().content_rect().height() - 220.0).max(100.0);
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            presets.iter().enumerate().for_each(|(index, (name, preset))| self.row(ui, io, index, name, preset))
        });
        if presets.is_empty() {
            note(ui, "A preset keeps the values, lights, camera and model, in a file beside the shader.");
        }
        if presets.len() > 1 {
            ui.separator();
            self.blender(ui, io);
        }
        ui.separator();
        if let Some(name) = name_field(ui, io, &mut self.new_name, "Name of a new preset", "Save") {
            io.send(Command::SavePreset(name));
            self.new_name.clear();
        }
    }

    fn row(&mut self, ui: &mut Ui, io: &mut Io, index: usize, name: &str, preset: &Result<Stored, Diagnostic>) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::click());
        if named(response.clone(), egui::Role::Button, name).clicked() {
            io.send(Command::LoadPreset(name.into()));
        }
        if response.contains_pointer() {
            ui.painter().rect_filled(rect, 4, colors(ui).field);
        }
        let is_managed = self.managed.as_ref().is_some_and(|managed| managed.0 == name);
        let mut inside =
            ui.new_child(UiBuilder::new().max_rect(rect.shrink(3.0)).layout(Layout::left_to_right(Align::Center)));
        thumbnail(&mut inside, io, Subject::Preset(name.into()), vec2(67.0, 42.0));
        inside.allocate_ui_with_layout(vec2(rect.width() - 108.0, 42.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(rect.width() - 108.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            let title = if index < 9 { format!("{}  {name}", index + 1) } else { format!("   {name}") };
            ui.add(
                Label::new(RichText::new(title).color(if io.state.active_preset.as_deref() == Some(name) {
                    colors(ui).accent
                } else {
                    colors(ui).text
                }))
                .truncate(),
            );
            match preset {
                Ok(preset) => note(ui, preset.about.chars().take(80).collect::<String>()),
                Err(_) => ui.label(RichText::new("This file cannot be read").small().color(colors(ui).error)),
            };
        });
        if icons::button(&mut inside, Icon::More, &format!("Update, rename or delete {name}"), is_managed).clicked() {
            self.managed = (!is_managed).then(|| (name.into(), name.into()));
        }
        let Some((_, new_name)) = self.managed.as_mut().filter(|_| is_managed) else { return };
        let mut command = name_field(ui, io, new_name, "New name", "Rename")
            .map(|new_name| Command::RenamePreset(name.into(), new_name));
        ui.horizontal(|ui| {
            for (title, own) in [
                ("Update with the current settings", Command::UpdatePreset(name.into())),
                ("Delete", Command::DeletePreset(name.into())),
            ] {
                if ui.add(Button::new(title).fill(colors(ui).field)).clicked() {
                    command = Some(own);
                }
            }
        });
        if let Some(command) = command {
            io.send(command);
            self.managed = None;
        }
    }

    fn blender(&mut self, ui: &mut Ui, io: &mut Io) {
        let presets = &io.state.presets;
        // The second end is counted from the first, so that the two always differ.
        let from = self.ends[0] % presets.len();
        let to = (from + 1 + self.ends[1] % (presets.len() - 1)) % presets.len();
        ui.horizontal(|ui| {
            ui.label(faint("Blend"));
            let end = |ui: &mut Ui, index: usize| {
                ui.add_sized([78.0, theme::ROW], Button::new(&presets[index].0).truncate().fill(colors(ui).field))
                    .on_hover_text("Click for the next preset")
                    .clicked()
            };
            self.ends[0] += usize::from(end(ui, from));
            ui.spacing_mut().slider_width = ui.available_width() - 84.0;
            if named(ui.add(Slider::new(&mut self.blend, 0.0..=1.0).show_value(false)), egui::Role::Slider, "Blend")
                .changed()
            {
                io.send(Command::Blend(presets[from].0.clone(), presets[to].0.clone(), self.blend));
            }
            self.ends[1] += usize::from(end(ui, to));
        });
    }
}

/// Returns the name once it is confirmed. A name that cannot be used says why, and cannot be confirmed.
fn name_field(ui: &mut Ui, io: &Io, text: &mut String, hint: &str, verb: &str) -> Option<String> {
    let name = text.trim().to_owned();
    let is_taken = io.state.presets.iter().any(|(other, _)| other.to_lowercase() == name.to_lowercase());
    let fault =
        check_name(&name).err().map(|fault| fault.message).or(is_taken.then(|| "a preset has this name".to_owned()));
    let is_confirmed = ui.horizontal(|ui| {
        let field = named(
            ui.add(
                TextEdit::singleline(text)
                    .hint_text(hint)
                    .background_color(colors(ui).field)
                    .desired_width(ui.available_width() - 72.0),
            ),
            egui::Role::TextInput,
            hint,
        );
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.add_enabled(fault.is_none(), Button::new(verb).fill(colors(ui).field)).clicked() || is_entered
    });
    if let Some(fault) = fault.as_ref().filter(|_| !name.is_empty()) {
        note(ui, fault);
    }
    (is_confirmed.inner && fault.is_none()).then_some(name)
}
