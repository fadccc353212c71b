//! The picture's place in the window, and the camera's controls.

use egui::emath::GuiRounding;
use egui::{PointerButton, Rect, Response, Sense, Ui};
use glam::Vec2;

use super::{Io, theme};
use crate::app::Command;
use crate::base::interface::Size;
use crate::lang::binding::Role;

/// A drag across the picture's height orbits by this many radians.
const ORBIT: f32 = 4.0;
/// The wheel's travel, in points, that zooms by a factor of e.
const WHEEL: f32 = 350.0;

pub(super) struct Viewport {
    /// The picture's place in the window.
    pub picture: Rect,
    /// The point that was clicked, from (0, 0) at the picture's bottom left to (1, 1) at its top right.
    pub clicked: Option<Vec2>,
}

pub(super) fn show(ui: &mut Ui, io: &mut Io) -> Viewport {
    let state = io.state;
    let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    let pixels = (rect.size() * ui.pixels_per_point()).round().max(egui::Vec2::splat(1.0));
    let size = Size::new(pixels.x as u32, pixels.y as u32);
    if state.size != Some(size) {
        io.send(Command::Resize(size));
    }
    let response = theme::named(ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), egui::Role::Image, "Picture");
    let on_picture =
        |at: egui::Pos2| Vec2::new((at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height());
    let pointer = response.hover_pos().map(on_picture);
    if let Some(pointer) = pointer {
        io.send(Command::Point(pointer));
    }
    let is_down = ui.input(|input| input.pointer.primary_down());
    // A click can come and go between two frames.
    if (is_down || response.clicked())
        && let Some(at) = response.interact_pointer_pos()
    {
        io.send(Command::Press(Some(on_picture(at))));
    }
    if !is_down {
        io.send(Command::Press(None));
    }
    let has_camera = state
        .document
        .pipeline
        .as_ref()
        .is_some_and(|shader| shader.draws_model() || shader.params.has(Role::CameraPosition));
    if has_camera {
        move_camera(ui, io, &response, rect);
    }
    Viewport { picture: rect, clicked: pointer.filter(|_| response.clicked()) }
}

fn move_camera(ui: &Ui, io: &mut Io, response: &Response, picture: Rect) {
    let before = io.state.document.settings.camera();
    let mut camera = before;
    let drag = response.drag_delta() / picture.height();
    let drag = Vec2::new(-drag.x, drag.y);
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
}
