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
    expanded: Option<Expanded>,
    /// How often each end of the blend has been clicked, which steps it through the presets.
    from_clicks: usize,
    to_clicks: usize,
    blend: f64,
}

/// The preset whose other actions are on show.
struct Expanded {
    name: String,
    /// The name that is being typed for it.
    new_name: String,
}

impl PresetMenu {
    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut Io) {
        ui.set_width(330.0);
        let presets = &io.state.presets;
        let room = (ui.ctx().content_rect().height() - 220.0).max(100.0);
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            for (index, (name, preset)) in presets.iter().enumerate() {
                self.row(ui, io, index, name, preset);
            }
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
        let is_expanded = self.expanded.as_ref().is_some_and(|expanded| expanded.name == name);
        let mut inside =
            ui.new_child(UiBuilder::new().max_rect(rect.shrink(3.0)).layout(Layout::left_to_right(Align::Center)));
        thumbnail(&mut inside, io, Subject::Preset(name.into()), vec2(67.0, 42.0));
        inside.allocate_ui_with_layout(vec2(rect.width() - 108.0, 42.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(rect.width() - 108.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            let title = if index < 9 { format!("{}  {name}", index + 1) } else { format!("   {name}") };
            let is_active = io.state.active_preset.as_deref() == Some(name);
            let color = if is_active { colors(ui).accent } else { colors(ui).text };
            ui.add(Label::new(RichText::new(title).color(color)).truncate());
            match preset {
                Ok(preset) => note(ui, preset.about.chars().take(80).collect::<String>()),
                Err(_) => ui.label(RichText::new("This file cannot be read").small().color(colors(ui).error)),
            };
        });
        if icons::button(&mut inside, Icon::More, &format!("Update, rename or delete {name}"), is_expanded).clicked() {
            self.expanded = (!is_expanded).then(|| Expanded { name: name.into(), new_name: name.into() });
        }
        if is_expanded
            && let Some(expanded) = &mut self.expanded
            && let Some(command) = other_actions(ui, io, expanded)
        {
            io.send(command);
            self.expanded = None;
        }
    }

    fn blender(&mut self, ui: &mut Ui, io: &mut Io) {
        let presets = &io.state.presets;
        // The second end is counted from the first, so that the two always differ.
        let from = self.from_clicks % presets.len();
        let to = (from + 1 + self.to_clicks % (presets.len() - 1)) % presets.len();
        ui.horizontal(|ui| {
            ui.label(faint("Blend"));
            let end = |ui: &mut Ui, index: usize| {
                ui.add_sized([78.0, theme::ROW], Button::new(&presets[index].0).truncate().fill(colors(ui).field))
                    .on_hover_text("Click for the next preset")
                    .clicked()
            };
            if end(ui, from) {
                self.from_clicks += 1;
            }
            ui.spacing_mut().slider_width = ui.available_width() - 84.0;
            let slider = ui.add(Slider::new(&mut self.blend, 0.0..=1.0).show_value(false));
            if named(slider, egui::Role::Slider, "Blend").changed() {
                io.send(Command::Blend(presets[from].0.clone(), presets[to].0.clone(), self.blend));
            }
            if end(ui, to) {
                self.to_clicks += 1;
            }
        });
    }
}

/// Offers to rename, update or delete a preset, and returns what the user has chosen.
fn other_actions(ui: &mut Ui, io: &Io, expanded: &mut Expanded) -> Option<Command> {
    let name = &expanded.name;
    let new_name = name_field(ui, io, &mut expanded.new_name, "New name", "Rename");
    let mut command = new_name.map(|new_name| Command::RenamePreset(name.clone(), new_name));
    ui.horizontal(|ui| {
        if ui.add(Button::new("Update with the current settings").fill(colors(ui).field)).clicked() {
            command = Some(Command::UpdatePreset(name.clone()));
        }
        if ui.add(Button::new("Delete").fill(colors(ui).field)).clicked() {
            command = Some(Command::DeletePreset(name.clone()));
        }
    });
    command
}

/// Returns the name once it is confirmed. A name that cannot be used says why, and cannot be confirmed.
fn name_field(ui: &mut Ui, io: &Io, text: &mut String, hint: &str, verb: &str) -> Option<String> {
    let is_confirmed = ui.horizontal(|ui| {
        let field = TextEdit::singleline(text)
            .hint_text(hint)
            .background_color(colors(ui).field)
            .desired_width(ui.available_width() - 72.0);
        let field = named(ui.add(field), egui::Role::TextInput, hint);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let button = Button::new(verb).fill(colors(ui).field);
        ui.add_enabled(name_fault(io, text.trim()).is_none(), button).clicked() || is_entered
    });
    // The last letters may have come in the same frame as Enter, so the name is read only now.
    let name = text.trim().to_owned();
    let fault = name_fault(io, &name);
    if !name.is_empty()
        && let Some(fault) = &fault
    {
        note(ui, fault);
    }
    (is_confirmed.inner && fault.is_none()).then_some(name)
}

fn name_fault(io: &Io, name: &str) -> Option<String> {
    let is_taken = io.state.presets.iter().any(|(other, _)| other.to_lowercase() == name.to_lowercase());
    check_name(name).err().map(|fault| fault.message).or(is_taken.then(|| "a preset has this name".to_owned()))
}
