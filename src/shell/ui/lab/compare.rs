//! Choosing the other side of a comparison, and the wipe, labels and wireframe over the picture.

use egui::{Align2, Color32, CursorIcon, FontId, Id, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::app::{Command, State};
use crate::base::paths::file_name;
use crate::lab::compare::Reference;
use crate::lab::{Showing, Split, zoom_of_halves};
use crate::shell::ui::gizmos::Canvas;
use crate::shell::ui::theme::{self, DARK};
use crate::shell::ui::{Action, Dialog, Io};

/// More edges than this would hide the shading.
const MOST_WIRED_TRIANGLES: usize = 20_000;

/// The labels stand this far down, which is below the strip and clear of the messages at the bottom.
const LABELS_DOWN: f32 = 52.0;

pub fn menu(ui: &mut Ui, io: &mut Io) {
    if ui.button("Pin this version").on_hover_text("Then edit or drag, and see the two together").clicked() {
        io.send(Command::Compare(Reference::Pinned));
    }
    if ui.button("With another shader…").clicked() {
        io.actions.push(Action::Ask(Dialog::Reference));
    }
    if !io.state.presets.is_empty() {
        ui.separator();
        theme::note(ui, "With a preset");
    }
    for (name, preset) in &io.state.presets {
        if preset.is_ok() && ui.button(name).clicked() {
            io.send(Command::Compare(Reference::Preset(name.clone())));
        }
    }
}

pub(super) fn over_picture(ui: &Ui, io: &mut Io, picture: Rect, shows_wireframe: bool) {
    let state = io.state;
    let Showing::Comparison(split) = &state.lab.showing else { return };
    let halves = <[Rect; 2]>::from(picture.split_left_right_at_fraction(0.5));
    let views = if *split == Split::SideBySide { &halves[..] } else { std::slice::from_ref(&picture) };
    if shows_wireframe {
        let zoom = if *split == Split::SideBySide { zoom_of_halves(picture.aspect_ratio()) } else { 1.0 };
        for &view in views {
            wireframe(ui, io, view, zoom);
        }
    }
    labels(ui, state, picture, LABELS_DOWN);
    if let Split::Wipe(share) = split {
        let x = picture.left() + share * picture.width();
        let grip = Rect::from_center_size(pos2(x, picture.center().y), vec2(14.0, picture.height()));
        let response = theme::named(ui.interact(grip, Id::unique("wipe"), Sense::DRAG), egui::Role::Slider, "Wipe");
        ui.painter_at(picture).circle(grip.center(), 7.0, DARK.card, Stroke::new(1.5, DARK.text));
        if let Some(pointer) = response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            let share = ((pointer.x - picture.left()) / picture.width()).clamp(0.01, 0.99);
            io.change_lab(|lab| lab.showing = Showing::Comparison(Split::Wipe(share)));
        }
    }
}

/// Draws the line between the two sides, and their names so far `down` from the top.
pub fn labels(ui: &Ui, state: &State, picture: Rect, down: f32) {
    let (Showing::Comparison(split), Some(reference)) = (&state.lab.showing, &state.lab.reference) else { return };
    let painter = ui.painter_at(picture);
    let x = match *split {
        Split::Difference => return,
        Split::SideBySide => picture.center().x,
        Split::Wipe(share) => picture.left() + share * picture.width(),
    };
    painter.vline(x, picture.y_range(), Stroke::new(1.5, DARK.text));
    let own = state.active_preset.clone().filter(|_| matches!(reference, Reference::Preset(_)));
    let own = own.unwrap_or_else(|| file_name(state.document.main()));
    for (text, align, shift) in [(own, Align2::RIGHT_TOP, -12.0), (reference.label(), Align2::LEFT_TOP, 12.0)] {
        let galley = painter.layout_no_wrap(text, FontId::proportional(13.0), DARK.text);
        let rect = align.anchor_size(pos2(x + shift, picture.top() + down), galley.size());
        painter.rect_filled(rect.expand(4.0), 4, Color32::from_black_alpha(180));
        painter.galley(rect.min, galley, DARK.text);
    }
}

/// Draws the edges of the triangles that face the camera.
fn wireframe(ui: &Ui, io: &Io, view: Rect, zoom: f32) {
    let Some(scene) = io.state.document.scene() else { return };
    let model = scene.model();
    if model.triangles() > MOST_WIRED_TRIANGLES {
        return;
    }
    let camera = io.state.document.settings.camera();
    let canvas = Canvas::new(ui, view, camera).zoomed(zoom);
    let placement = scene.rig().placement;
    for mesh in model.parts.iter().map(|part| &part.mesh) {
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|index| placement.transform_point3(mesh.positions[index as usize]));
            // A sphere's poles have triangles with no area, which face nowhere.
            if (b - a).cross(c - a).dot(camera.eye - a) > 1e-6 {
                for edge in [[a, b], [b, c], [c, a]] {
                    canvas.line(&edge, Color32::from_white_alpha(36), 1.0);
                }
            }
        }
    }
}
