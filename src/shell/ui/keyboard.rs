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
        _ => CODES.iter().find(|(own, _)| *own == key).map(|&(_, code)| code),
    }
}

#[derive(Default)]
pub struct Keyboard {
    /// Whether the shader had the keys in the last frame.
    was_taken: bool,
    was_shift_down: bool,
}

impl Keyboard {
    /// While the pointer is on the picture, such a shader takes the plain keys away from the shortcuts.
    pub(super) fn take(&mut self, ui: &Ui, io: &mut Io, is_on_picture: bool) {
        let document = &io.state.document;
        let reads = |param| matches!(document.settings.value(param), Value::Picture(Picture::Pass(name), _) if name == KEYBOARD);
        let reads_keys = || document.params().is_some_and(|params| params.list.iter().any(reads));
        let wants_keys = is_on_picture && !ui.ctx().text_edit_focused() && reads_keys();
        if !wants_keys || !ui.input(|input| input.focused) {
            if self.was_taken {
                io.send(Command::ReleaseKeys);
            }
            *self = Self::default();
            return;
        }
        self.was_taken = true;
        let is_shift_down = ui.input(|input| input.modifiers.shift);
        if is_shift_down != self.was_shift_down {
            io.send(Command::Key(SHIFT, is_shift_down));
            self.was_shift_down = is_shift_down;
        }
        ui.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, pressed, modifiers, .. } = *event else { return true };
                let is_shortcut = modifiers.command && pressed;
                if !is_shortcut && let Some(code) = code(key) {
                    io.send(Command::Key(code, pressed));
                    return false;
                }
                true
            })
        });
    }
}
