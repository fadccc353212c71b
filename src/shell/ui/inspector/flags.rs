//! The card of switches for the flags that a shader tests with `#if`.

use std::collections::BTreeMap;

use egui::{CollapsingHeader, RichText, Ui};

use super::labels;
use crate::app::Command;
use crate::shell::ui::Io;
use crate::shell::ui::theme::{self, colors, named};

/// With more flags than this, as a library has, the card starts folded.
const MOST_OPEN: usize = 8;

/// It is shown even if the shader has never compiled, since a switch may be the reason. Says whether there are any.
pub fn show(ui: &mut Ui, io: &mut Io, search: &str) -> bool {
    let document = &io.state.document;
    let switched = &document.settings.flags;
    let mut flags: BTreeMap<&str, bool> = BTreeMap::new();
    if document.has_errors() {
        flags.extend(switched.iter().map(|(name, is_on)| (name.as_str(), !is_on)));
    }
    let tested = document.pipeline.iter().flat_map(|pipeline| pipeline.flags());
    flags.extend(tested.map(|flag| (flag.name.as_str(), flag.starts_on)));
    flags.retain(|name, _| name.to_lowercase().contains(search));
    if flags.is_empty() {
        return false;
    }
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let title = RichText::new("Switches").color(colors(ui).strong);
        CollapsingHeader::new(title).default_open(flags.len() <= MOST_OPEN).show_unindented(ui, |ui| {
            for (name, starts_on) in flags {
                let mut is_on = switched.get(name).copied().unwrap_or(starts_on);
                let switch = named(ui.checkbox(&mut is_on, labels::of_name(name)), egui::Role::CheckBox, name);
                if switch.on_hover_text(format!("Whether {name} is defined. Your file stays as it is")).changed() {
                    io.send(Command::SetFlag(name.into(), Some(is_on).filter(|is_on| *is_on != starts_on)));
                }
            }
        });
    });
    true
}
