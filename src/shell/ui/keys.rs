//! The keyboard, and the list that shows it.

use egui::{Event, Grid, Id, Key, KeyboardShortcut, Modal, Modifiers, ScrollArea, Ui, vec2};

use super::lab::Tab;
use super::theme::faint;
use super::{Action, Dialog, Io, Layout};
use crate::app::Command;
use crate::model::store::state::Preferences;

type Handler = fn(&mut Io, &mut Layout);

struct Shortcut {
    keys: KeyboardShortcut,
    description: &'static str,
    handler: Handler,
}

const fn shortcut(modifiers: Modifiers, key: Key, description: &'static str, handler: Handler) -> Shortcut {
    Shortcut { keys: KeyboardShortcut::new(modifiers, key), description, handler }
}

const fn command(key: Key, description: &'static str, handler: Handler) -> Shortcut {
    shortcut(Modifiers::COMMAND, key, description, handler)
}

const fn plain(key: Key, description: &'static str, handler: Handler) -> Shortcut {
    shortcut(Modifiers::NONE, key, description, handler)
}

/// A shortcut with more modifiers comes before one with fewer, which would match it too.
const SHORTCUTS: [Shortcut; 23] = [
    command(Key::N, "A new shader", |io, _| io.actions.push(Action::Ask(Dialog::NewShader))),
    shortcut(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S, "Save as", |io, _| {
        io.actions.push(Action::Ask(Dialog::SaveAs))
    }),
    command(Key::O, "Open a shader", |io, _| io.actions.push(Action::Ask(Dialog::Shader))),
    shortcut(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, "Redo", |io, _| io.send(Command::Redo)),
    command(Key::Z, "Undo", |io, _| io.send(Command::Undo)),
    command(Key::Y, "Redo, too", |io, _| io.send(Command::Redo)),
    command(Key::F, "Search the inspector", |_, layout| layout.wants_search = true),
    command(Key::S, "Write dragged numbers to the source", |io, _| io.send(Command::WriteToSource)),
    command(Key::E, "Export", |_, layout| layout.shows_export = true),
    plain(Key::E, "Edit the shader", |io, _| io.edit_shader()),
    plain(Key::S, "Show or hide the source", |_, layout| layout.shows_source = !layout.shows_source),
    plain(Key::T, "Show or hide the lesson", |_, layout| layout.shows_lesson = !layout.shows_lesson),
    plain(Key::W, "Errors and warnings", |_, layout| layout.toggle(Tab::Problems)),
    plain(Key::P, "Probe a pixel", |_, layout| layout.toggle(Tab::Probe)),
    plain(Key::M, "Measure and plot a light", |_, layout| layout.toggle(Tab::Plots)),
    plain(Key::B, "The passes and their buffers", |_, layout| layout.toggle(Tab::Passes)),
    plain(Key::L, "The course", |_, layout| layout.shows_gallery = !layout.shows_gallery),
    plain(Key::G, "Show or hide the gizmos", |io, _| {
        io.send(Command::SetPreferences(Preferences {
            hide_gizmos: !io.state.preferences.hide_gizmos,
            ..io.state.preferences.clone()
        }));
    }),
    plain(Key::F, "Frame all", |io, _| io.send(Command::FrameAll)),
    plain(Key::Space, "Play or pause", |io, _| io.send(Command::Play(!io.state.is_playing))),
    plain(Key::Period, "Step one frame", |io, _| io.send(Command::Step)),
    plain(Key::R, "Rewind, and reset the buffers", |io, _| io.send(Command::Rewind)),
    plain(Key::F1, "This list", |_, layout| layout.shows_keys = !layout.shows_keys),
];

/// A shortcut as this system writes it: with Cmd on macOS, and Ctrl elsewhere.
pub(super) fn command_and(ui: &Ui, key: Key) -> String {
    ui.ctx().format_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const PRESET_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

const OTHER_INPUT: [(&str, &str); 12] = [
    ("Arrows", "Orbit"),
    ("+ and -", "Zoom"),
    ("Shift+arrows", "Move the selected light"),
    ("Shift+Page Up, Down", "Move it away, or nearer"),
    ("N", "Select the next light"),
    ("Tab", "Go from widget to widget"),
    ("1 to 9", "Load a preset"),
    ("Paste", "Open the clipboard as a new shader"),
    ("Drag", "Orbit"),
    ("Shift+drag, right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Right-click a name", "Reset, copy, or go to its line"),
];

pub(super) fn handle(ui: &Ui, io: &mut Io, layout: &mut Layout) {
    if ui.ctx().text_edit_focused() {
        return;
    }
    for shortcut in SHORTCUTS {
        if ui.input_mut(|input| input.consume_shortcut(&shortcut.keys)) {
            (shortcut.handler)(io, layout);
        }
    }
    for (key, (name, _)) in PRESET_KEYS.iter().zip(&io.state.presets) {
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key)) {
            io.send(Command::LoadPreset(name.clone()));
        }
    }
    let pasted = ui.input(|input| {
        input.events.iter().find_map(|event| if let Event::Paste(text) = event { Some(text.clone()) } else { None })
    });
    if let Some(text) = pasted {
        io.send(Command::Paste(text));
    }
}

pub(super) fn show(ui: &Ui, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let modal = Modal::new(Id::unique("keys")).show(ui.ctx(), |ui| {
        egui::Sides::new().show(
            ui,
            |ui| ui.heading("Keys and mouse"),
            |ui| {
                if super::icons::button(ui, super::icons::Icon::Close, "Close the keys", false).clicked() {
                    ui.close();
                }
            },
        );
        let keys = SHORTCUTS.map(|shortcut| (ui.ctx().format_shortcut(&shortcut.keys), shortcut.description));
        let rows: Vec<_> = keys.into_iter().chain(OTHER_INPUT.map(|(input, what)| (input.to_owned(), what))).collect();
        let room = ui.ctx().content_rect().size() - vec2(60.0, 90.0);
        let columns = if room.x > 760.0 { 2 } else { 1 };
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (index, column) in rows.chunks(rows.len().div_ceil(columns)).enumerate() {
                    Grid::new(("keys", index)).spacing([18.0, 1.0]).show(ui, |ui| {
                        for (input, what) in column {
                            ui.label(faint(input));
                            ui.label(*what);
                            ui.end_row();
                        }
                    });
                    ui.add_space(16.0);
                }
            });
        });
    });
    *is_open = !modal.should_close();
}
