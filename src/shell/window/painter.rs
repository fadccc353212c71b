//! All that the window keeps on the GPU. A GPU reset destroys it, and a new one takes its place.

use std::sync::Arc;

use egui::TextureId;
use egui::epaint::{ImageDelta, TextureAtlas};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::render::gpu::{GlWindow, Screen};

pub struct Painter {
    pub egui: egui_glow::Painter,
    pub screen: Screen,
}

impl Painter {
    pub fn new(window: &GlWindow) -> Result<Self, Diagnostic> {
        let screen = Screen::new(window)?;
        let egui = egui_glow::Painter::new(Arc::clone(&screen.gl), "", None, false)
            .map_err(|error| Diagnostic::error(Code::NoGl, format!("cannot draw the panels: {error}")))?;
        Ok(Self { egui, screen })
    }

    /// egui sends each glyph only once, so a new context must be given those that have been sent.
    pub fn upload_fonts(&mut self, context: &egui::Context) {
        let atlas = context.fonts(|fonts| fonts.image());
        self.egui.set_texture(TextureId::default(), &ImageDelta::full(atlas, TextureAtlas::texture_options()));
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        self.egui.destroy();
    }
}
