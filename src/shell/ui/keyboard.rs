//! Hands keys to a shader that reads the keyboard, by JavaScript's codes.

use egui::{Event, Key, Ui};

use super::Io;
use crate::app::Command;
use crate::base::interface::KEYBOARD;
use crate::model::params::{Picture, Value};

const CODES: [(Key, u8); 24] = [
    (Key::Backspace, 8),
    (Key::Tab, 9),
    (Key::Enter, 13),
    (Key::Escape, 27),
    (Key::Space, 32),
    (Key::PageUp, 33),
    (Key::PageDown, 34),
    (Key::End, 35),
    (Key::Home, 36),
    (Key::ArrowLeft, 37),
    (Key::ArrowUp, 38),
    (Key::ArrowRight, 39),
    (Key::ArrowDown, 40),
    (Key::Insert, 45),
    (Key::Delete, 46),
    (Key::Semicolon, 186),
    (Key::Equals, 187),
    (Key::Comma, 188),
    (Key::Minus, 189),
    (Key::Period, 190),
    (Key::Slash, 191),
    (Key::OpenBracket, 219),
    (Key::Backslash, 220),
    (Key::CloseBracket, 221),
];
const SHIFT: u8 = 16;

fn code(key: Key) -> Option<u8> {
    match key.name().as_bytes() {
        &[own] if own.is_ascii_alphanumeric() => Some(own),
        _ => CODES.iter().find(|row| row.0 == key).map(|row| row.1),
    }
}

#[derive(Default)]
pub struct Keyboard {
    /// The shader had the keys in the last frame, and whether Shift was down.
    taken: Option<bool>,
}

impl Keyboard {
    /// While the pointer is on the picture, such a shader takes the plain keys away from the shortcuts.
    pub(super) fn take(&mut self, ui: &Ui, io: &mut Io, is_on_picture: bool) {
        let document = &io.state.document;
        let reads = |param| matches!(document.settings.value(param), Value::Picture(Picture::Pass(name), _) if name == KEYBOARD);
        let takes = is_on_picture && !ui.ctx().text_edit_focused() && document.samplers().any(reads);
        let shift = ui.input(|input| (takes && input.focused).then_some(input.modifiers.shift));
        match (std::mem::replace(&mut self.taken, shift), shift) {
            (Some(_), None) => return io.send(Command::ReleaseKeys),
            (None, None) => return,
            (before, Some(now)) if before.unwrap_or_default() != now => io.send(Command::Key(SHIFT, now)),
            _ => {}
        }
        ui.input_mut(|input| {
            input.events.retain(|event| match event {
                Event::Key { key, pressed, modifiers, .. }
                    if !(modifiers.command && *pressed)
                        && let Some(code) = code(*key) =>
                {
                    io.send(Command::Key(code, *pressed));
                    false
                }
                _ => true,
            })
        });
    }
}
