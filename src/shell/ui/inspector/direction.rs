//! A direction as a ball, seen as the camera sees the scene. Whatever is done to it, it comes out normalised.

use egui::{Sense, Stroke, Ui, vec2};
use glam::{Quat, Vec3};

use crate::model::params::Value;
use crate::model::scene::Camera;
use crate::shell::ui::fields::{field, tint};
use crate::shell::ui::theme::{ROW, colors, named};

/// `sign` turns the stored direction into the one that the ball's dot shows: for a light, the way towards it.
pub fn show(ui: &mut Ui, name: &str, value: &Value, sign: f32, camera: Camera) -> Option<Value> {
    let before = value.xyz();
    let view = camera.view();
    let (rect, ball) = ui.allocate_exact_size(egui::Vec2::splat(2.0 * ROW), Sense::drag());
    let radius = ROW - 1.0;
    let drag = ball.drag_delta() / (2.0 * ROW);
    named(ball, egui::Role::Button, &format!("{name} ball")).on_hover_text("Drag to turn it");
    let seen = Quat::from_scaled_axis(Vec3::new(drag.y, drag.x, 0.0))
        * view.transform_vector3((before * sign).normalize_or(Vec3::Y));
    let painter = ui.painter();
    let dot = rect.center() + vec2(seen.x, -seen.y) * (radius - 2.0);
    painter.circle(rect.center(), radius, colors(ui).field, Stroke::new(1.0, colors(ui).line));
    painter.line_segment([rect.center(), dot], Stroke::new(1.0, colors(ui).faint));
    // A hollow dot is on the far side.
    let fill = if seen.z >= 0.0 { colors(ui).accent } else { colors(ui).field };
    painter.circle(dot, 3.5, fill, Stroke::new(1.2, colors(ui).accent));
    let mut direction = if drag == egui::Vec2::ZERO { before } else { view.transpose().transform_vector3(seen) * sign };
    let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
    for (index, axis) in ["x", "y", "z"].iter().enumerate() {
        let mut component = f64::from(direction[index]);
        if field(ui, &format!("{name}.{axis}"), &mut component, width, 0.005, "") {
            // The component that was typed stays as typed, if it can, and the others make room.
            let own = (component as f32).clamp(-1.0, 1.0);
            let others = (direction * (Vec3::ONE - Vec3::AXES[index])).normalize_or(Vec3::AXES[(index + 1) % 3]);
            direction = Vec3::AXES[index] * own + others * (1.0 - own * own).sqrt();
        }
        tint(ui, width, index);
    }
    (direction != before).then(|| value.with_xyz(direction.normalize_or(Vec3::NEG_Y)))
}
