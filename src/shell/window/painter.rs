//! All that the window keeps on the GPU. A GPU reset destroys it, and a new one takes its place.

use std::sync::Arc;

use egui::epaint::{ImageDelta, TextureAtlas};
use egui::{ClippedPrimitive, Pos2, Rect, TextureId, TexturesDelta, vec2};

use super::damage::{self, Damage};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Size;
use crate::render::gpu::{Area, GlWindow, Kept, Mount, Presented, Screen};

/// What one frame of the window shows. Rectangles are in points.
#[derive(Clone, Copy)]
pub struct WindowFrame<'w> {
    pub size: [u32; 2],
    /// There are this many pixels to a point.
    pub scale: f32,
    pub primitives: &'w [ClippedPrimitive],
    /// The panels have changed within this since the last frame.
    pub damage: Damage,
    /// The system may have lost what the window showed.
    pub is_exposed: bool,
    pub picture: Option<&'w Arc<Presented>>,
    pub picture_rect: Rect,
    pub panel_color: [f32; 3],
    pub margin_color: [f32; 3],
}

impl WindowFrame<'_> {
    /// The part of `rect` that is in the window.
    fn in_pixels(&self, rect: Rect) -> Area {
        let window = Rect::from_min_size(Pos2::ZERO, vec2(self.size[0] as f32, self.size[1] as f32));
        let rect = (rect * self.scale).intersect(window);
        if !rect.is_positive() {
            return Area::NOTHING;
        }
        Area::new([rect.left(), rect.top(), rect.right(), rect.bottom()].map(|edge| edge.round() as i32))
    }

    fn primitives_within(&self, area: Area) -> Vec<ClippedPrimitive> {
        let [left, top, right, bottom] = area.edges().map(|edge| edge as f32 / self.scale);
        damage::within(self.primitives, Rect::from_x_y_ranges(left..=right, top..=bottom))
    }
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

    /// Paints one frame. Of what has been kept from the last, only the part that differs is painted again.
    pub fn paint(&mut self, frame: WindowFrame, textures: &mut TexturesDelta) -> Result<(), Diagnostic> {
        let WindowFrame { size, scale, primitives, .. } = frame;
        let window = Area::of(Size::new(size[0], size[1]));
        let mount = Mount { area: frame.in_pixels(frame.picture_rect), margin_color: frame.margin_color };
        let kept = self.screen.begin(mount.area)?;
        if !self.screen.retains() {
            self.screen.clear(window, frame.panel_color);
            self.screen.place(frame.picture, mount, mount.area);
            self.egui.paint_and_update_textures(size, scale, primitives, textures);
            return self.screen.finish(window);
        }
        // Textures are freed only after both parts have been painted.
        let mut freed = TexturesDelta::default();
        std::mem::swap(&mut freed.free, &mut textures.free);

        let of_panels = if kept == Kept::Nothing { window } else { frame.in_pixels(frame.damage.beside) };
        self.screen.clear(of_panels, frame.panel_color);
        self.egui.paint_and_update_textures(size, scale, &frame.primitives_within(of_panels), textures);
        if !of_panels.is_empty() {
            self.screen.keep(of_panels);
        }

        let mut of_picture = mount.area;
        if kept == Kept::Everything {
            let painted_over = of_panels.intersect(mount.area).union(frame.in_pixels(frame.damage.over));
            of_picture = self.screen.difference(frame.picture, mount).union(painted_over).intersect(mount.area);
        }
        self.screen.place(frame.picture, mount, of_picture);
        self.egui.paint_and_update_textures(size, scale, &frame.primitives_within(of_picture), &mut freed);
        self.screen.finish(if frame.is_exposed { window } else { of_panels.union(of_picture) })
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
