//! The picture's place in the window, and the camera's controls.

use egui::emath::GuiRounding;
use egui::{PointerButton, Rect, Sense, Ui};
use glam::Vec2;

use super::{Io, theme};
use crate::app::Command;
use crate::base::interface::Size;

/// Radians for a drag across the picture's height.
const ORBIT: f32 = 4.0;
/// The wheel's travel, in points, that zooms by a factor of e.
const WHEEL: f32 = 350.0;

/// Returns the picture's place, and the point of it that was clicked.
pub(super) fn show(ui: &mut Ui, io: &mut Io) -> (Rect, Option<Vec2>) {
    let (state, rect) = (io.state, ui.max_rect().round_to_pixels(ui.pixels_per_point()));
    let pixels = (rect.size() * ui.pixels_per_point()).round().max(egui::Vec2::splat(1.0));
    let size = Size::new(pixels.x as u32, pixels.y as u32);
    if state.size != Some(size) {
        io.send(Command::Resize(size));
    }
    let response = theme::named(ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), egui::Role::Image, "Picture");
    let on_picture =
        |at: egui::Pos2| Vec2::new((at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height());
    let pointer = response.hover_pos().map(on_picture);
    pointer.into_iter().for_each(|pointer| io.send(Command::Point(pointer)));
    // A click can come and go between two frames.
    if let Some(at) =
        response.interact_pointer_pos().filter(|_| response.clicked() || ui.input(|input| input.pointer.primary_down()))
    {
        io.send(Command::Press(Some(on_picture(at))));
    }
    if !ui.input(|input| input.pointer.primary_down()) {
        io.send(Command::Press(None));
    }
    let outcome = (rect, pointer.filter(|_| response.clicked()));
    if state
        .document
        .shader
        .as_ref()
        .is_none_or(|shader| !shader.draws_model() && !shader.params.has(crate::lang::binding::Role::CameraPosition))
    {
        return outcome;
    }
    let (before, drag) = (state.document.settings.camera(), response.drag_delta() / rect.height());
    let (drag, mut camera) = (Vec2::new(-drag.x, drag.y), before);
    if drag != Vec2::ZERO {
        let orbits = response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        camera = if orbits { camera.orbited(drag * ORBIT) } else { camera.panned(drag) };
    }
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / WHEEL).exp());
    if response.contains_pointer() && zoom != 1.0 {
        camera = camera.zoomed(zoom);
    }
    if camera != before {
        io.send(Command::SetCamera(camera));
    }
    outcome
}
