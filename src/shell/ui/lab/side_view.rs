//! The vectors at the probed point, and a diagram that shows them side-on with their angles.

use egui::{Align2, Color32, FontId, Grid, Pos2, Sense, Stroke, Ui, vec2};
use glam::Vec3;

use crate::lang::binding::LightKind;
use crate::model::params::{Light, Rig};
use crate::shell::ui::theme::{Palette, colors, faint};

/// The diagram and its table together are this wide.
pub const WIDTH: f32 = 270.0;
const RADIUS: f32 = 64.0;
/// Each row of the table is the angle between two of the vectors.
const PAIRS: [[&str; 2]; 4] = [["N", "L"], ["N", "V"], ["R", "V"], ["N", "H"]];

pub struct Arrow {
    pub name: &'static str,
    pub direction: Vec3,
    pub color: Color32,
}

fn toward_light(rig: &Rig, light: &Light, from: Vec3) -> Option<Vec3> {
    let pose = rig.pose(light);
    let toward = match rig.kind(light) {
        LightKind::Directional => pose.direction.map(|direction| -direction).or(pose.position)?,
        _ => pose.position? - from,
    };
    toward.try_normalize()
}

/// They are the scene's own geometry, against which the shader's vectors can be read.
pub fn arrows(rig: &Rig, light: Option<usize>, (position, normal): (Vec3, Vec3), palette: &Palette) -> Vec<Arrow> {
    let view = (rig.camera.eye - position).normalize_or_zero();
    let mut all = vec![("N", normal, palette.axes[2]), ("V", view, palette.text)];
    let light = light.and_then(|light| rig.params.lights.get(light));
    if let Some(to_light) = light.and_then(|light| toward_light(rig, light, position)) {
        all.push(("L", to_light, palette.accent));
        all.push(("R", (-to_light).reflect(normal), palette.axes[0]));
        all.push(("H", (to_light + view).normalize_or_zero(), palette.axes[1]));
    }
    all.into_iter().map(|(name, direction, color)| Arrow { name, direction, color }).collect()
}

/// The normal points up, and the light is at the left. Each arrow is at its true angle from the normal.
pub fn show(ui: &mut Ui, arrows: &[Arrow]) {
    let direction = |name| arrows.iter().find(|arrow| arrow.name == name).map(|arrow| arrow.direction);
    let Some(normal) = direction("N") else { return };
    let right = direction("R").map_or(Vec3::ZERO, |mirrored| mirrored.reject_from(normal));
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(2.0 * RADIUS + 44.0, RADIUS + 56.0), Sense::hover());
        let foot = Pos2::new(rect.center().x, rect.top() + RADIUS + 20.0);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect.with_min_y(foot.y), 3, colors(ui).field);
        for (index, arrow) in arrows.iter().enumerate() {
            let side = if arrow.direction.dot(right) < 0.0 { -1.0 } else { 1.0 };
            let angle = side * normal.angle_between(arrow.direction);
            let way = vec2(angle.sin(), -angle.cos());
            // The lengths differ, so that the names of two arrows that nearly meet can both be read.
            let length = RADIUS * [1.0, 0.8, 1.0, 1.0, 0.55][index];
            painter.line_segment([foot, foot + way * length], Stroke::new(1.6, arrow.color));
            painter.circle_filled(foot + way * length, 2.2, arrow.color);
            let place = foot + way * (length + 10.0);
            painter.text(place, Align2::CENTER_CENTER, arrow.name, FontId::monospace(12.0), arrow.color);
        }
        Grid::new("angles").min_col_width(20.0).spacing([6.0, 2.0]).show(ui, |ui| {
            for [first, second] in PAIRS {
                let Some((a, b)) = direction(first).zip(direction(second)) else { continue };
                ui.label(faint(format!("{first} to {second}")));
                let cosine = format!("Its cosine, dot({first}, {second}), is {:.3}", a.dot(b));
                ui.monospace(format!("{:>3.0}°", a.angle_between(b).to_degrees())).on_hover_text(cosine);
                ui.end_row();
            }
        });
    });
}
