//! Which panels are open, how large they may be, and what of that is remembered.

use std::ops::RangeInclusive;

use egui::{Vec2, vec2};
use strum::VariantArray;

use super::lab::Tab;
use crate::model::store::state::WindowLayout;

/// The panels give way before the picture is smaller than this.
pub const LEAST_PICTURE: Vec2 = vec2(320.0, 200.0);

#[derive(Default)]
pub struct Layout {
    pub shows_bindings: bool,
    pub shows_source: bool,
    pub shows_lesson: bool,
    pub lab: Option<Tab>,
    pub inspector_width: Option<f32>,
    pub source_width: Option<f32>,
    pub lab_height: Option<f32>,
    pub shows_gallery: bool,
    pub shows_keys: bool,
    pub shows_export: bool,
    pub is_closing: bool,
    pub wants_search: bool,
}

impl Layout {
    pub fn restore(&mut self, kept: &WindowLayout) {
        self.shows_source = kept.shows_source;
        self.shows_lesson = kept.shows_lesson;
        self.lab = Tab::VARIANTS.iter().copied().find(|tab| kept.lab == Some(tab.to_string()));
        self.inspector_width = kept.inspector_width.map(|width| width as f32);
        self.source_width = kept.source_width.map(|width| width as f32);
        self.lab_height = kept.lab_height.map(|height| height as f32);
    }

    /// The window's own size is the shell's to keep, so it is taken from `before`.
    pub fn kept(&self, before: &WindowLayout) -> WindowLayout {
        WindowLayout {
            size: before.size,
            shows_source: self.shows_source,
            shows_lesson: self.shows_lesson,
            lab: self.lab.map(|tab| tab.to_string()),
            inspector_width: self.inspector_width.map(|width| width as u32),
            source_width: self.source_width.map(|width| width as u32),
            lab_height: self.lab_height.map(|height| height as u32),
        }
    }

    /// Whether some open panel shows the values at a probed pixel.
    pub fn can_probe(&self) -> bool {
        self.shows_source || self.lab == Some(Tab::Probe)
    }

    pub fn toggle(&mut self, tab: Tab) {
        self.lab = (self.lab != Some(tab)).then_some(tab);
    }
}

/// The sizes that a panel may have, if it is of use from `least` on, and there is `room` for it beside the picture.
/// In a window too small for both, it takes no more than a part of the `whole`.
pub fn sizes(least: f32, room: f32, whole: f32) -> RangeInclusive<f32> {
    let least = least.min(0.45 * whole).max(0.0);
    least..=room.max(least)
}
