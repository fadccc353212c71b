//! All that the window keeps on the GPU. A GPU reset destroys it, and a new one takes its place.

use std::sync::Arc;

use egui::epaint::{ImageDelta, TextureAtlas};
use egui::{ClippedPrimitive, Pos2, Rect, TextureId, TexturesDelta, vec2};

use super::damage;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::render::gpu::{GlWindow, Mount, Presented, Screen};

/// What one frame of the window shows. Rectangles are in points.
#[derive(Clone, Copy)]
pub struct WindowFrame<'w> {
    pub size: [u32; 2],
    /// There are this many pixels to a point.
    pub scale: f32,
    pub primitives: &'w [ClippedPrimitive],
    /// The panels have changed within this since the last frame.
    pub damage: Rect,
    pub picture: Option<&'w Arc<Presented>>,
    pub picture_rect: Rect,
    pub panel_color: [f32; 3],
    pub margin_color: [f32; 3],
}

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

    /// Paints one frame. Of the panels beside the picture, only the damaged part is painted, if the rest has been kept.
    pub fn paint(&mut self, frame: WindowFrame, textures: &mut TexturesDelta) -> Result<(), Diagnostic> {
        let WindowFrame { size, scale, primitives, .. } = frame;
        let in_pixels = |rect: Rect| {
            [rect.left(), rect.top(), rect.right(), rect.bottom()].map(|edge| (edge * scale).round() as i32)
        };
        let window = Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32) / scale);
        let picture = frame.picture_rect.intersect(window);
        let mount = Mount { area: in_pixels(picture), margin_color: frame.margin_color };
        let is_restored = self.screen.begin(mount.area);
        if !self.screen.retains() {
            self.screen.clear(in_pixels(window), frame.panel_color);
            self.screen.place(frame.picture, mount);
            self.egui.paint_and_update_textures(size, scale, primitives, textures);
            return self.screen.finish();
        }
        // Textures are freed only after both parts have been painted.
        let mut freed = TexturesDelta::default();
        std::mem::swap(&mut freed.free, &mut textures.free);
        let damaged = if is_restored { frame.damage.intersect(window) } else { window };
        if damaged.is_positive() {
            self.screen.clear(in_pixels(damaged), frame.panel_color);
            self.egui.paint_and_update_textures(size, scale, &damage::within(primitives, damaged), textures);
            self.screen.keep(in_pixels(damaged));
        } else {
            self.egui.paint_and_update_textures(size, scale, &[], textures);
        }
        self.screen.place(frame.picture, mount);
        self.egui.paint_and_update_textures(size, scale, &damage::within(primitives, picture), &mut freed);
        self.screen.finish()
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
