//! Small line icons, drawn rather than taken from a font so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::theme::{self, ROW, colors};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Play,
    Pause,
    Rewind,
    Step,
    Undo,
    Redo,
    Close,
    Open,
    Closed,
    Power,
    Solo,
    Orbit,
    Torch,
    More,
}

fn arc(centre: Vec2, radii: Vec2, degrees: std::ops::RangeInclusive<i32>) -> Vec<Vec2> {
    degrees.step_by(15).map(|degrees| centre + radii * Vec2::angled((degrees as f32).to_radians())).collect()
}

pub fn paint(painter: &Painter, icon: Icon, centre: Pos2, color: Color32) {
    let mirror = if matches!(icon, Icon::Redo | Icon::Step) { vec2(-1.0, 1.0) } else { Vec2::splat(1.0) };
    let at = |points: &[Vec2]| points.iter().map(|point| centre + *point * mirror).collect::<Vec<_>>();
    let line = |points: &[Vec2]| {
        painter.add(Shape::line(at(points), Stroke::new(1.4, color)));
    };
    let solid = |points: &[Vec2]| {
        painter.add(Shape::convex_polygon(at(points), color, Stroke::NONE));
    };
    let dot = |point: Vec2, radius: f32| {
        painter.circle_filled(centre + point, radius, color);
    };
    match icon {
        Icon::Play => solid(&[vec2(-4.0, -5.5), vec2(5.0, 0.0), vec2(-4.0, 5.5)]),
        Icon::Pause => {
            for x in [-4.0, 1.5] {
                solid(&[vec2(x, -5.0), vec2(x + 2.5, -5.0), vec2(x + 2.5, 5.0), vec2(x, 5.0)]);
            }
        }
        Icon::Rewind | Icon::Step => {
            line(&[vec2(-4.0, -5.0), vec2(-4.0, 5.0)]);
            solid(&[vec2(4.5, -5.0), vec2(4.5, 5.0), vec2(-3.0, 0.0)]);
        }
        Icon::Undo | Icon::Redo => {
            let mut shaft = vec![vec2(-5.0, -2.0)];
            shaft.extend(arc(vec2(1.5, 1.5), Vec2::splat(3.5), -90..=90));
            shaft.push(vec2(-2.0, 5.0));
            line(&shaft);
            line(&[vec2(-2.0, -5.0), vec2(-5.0, -2.0), vec2(-2.0, 1.0)]);
        }
        Icon::Close => {
            line(&[vec2(-4.0, -4.0), vec2(4.0, 4.0)]);
            line(&[vec2(-4.0, 4.0), vec2(4.0, -4.0)]);
        }
        Icon::Open => line(&[vec2(-3.5, -1.5), vec2(0.0, 2.0), vec2(3.5, -1.5)]),
        Icon::Closed => line(&[vec2(-1.5, -3.5), vec2(2.0, 0.0), vec2(-1.5, 3.5)]),
        Icon::Power => {
            line(&arc(vec2(0.0, 0.5), Vec2::splat(4.8), -60..=240));
            line(&[vec2(0.0, -6.0), vec2(0.0, 0.0)]);
        }
        Icon::Solo => {
            painter.text(centre, egui::Align2::CENTER_CENTER, "S", egui::FontId::monospace(13.0), color);
        }
        Icon::Orbit => {
            line(&arc(Vec2::ZERO, vec2(6.5, 3.5), 0..=360));
            dot(vec2(3.5, 3.0), 2.4);
        }
        Icon::Torch => {
            solid(&[vec2(-6.5, -1.5), vec2(-1.0, -1.5), vec2(-1.0, 1.5), vec2(-6.5, 1.5)]);
            line(&[vec2(6.0, -5.0), vec2(-1.0, -1.2), vec2(-1.0, 1.2), vec2(6.0, 5.0)]);
        }
        Icon::More => {
            for x in [-4.5, 0.0, 4.5] {
                dot(vec2(x, 0.0), 1.3);
            }
        }
    }
}

/// A [`button`] at the right end of the row.
pub fn last_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| button(ui, icon, name, false)).inner
}

pub fn button(ui: &mut Ui, icon: Icon, name: &str, is_lit: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW), Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(rect, 4, ui.visuals().widgets.hovered.bg_fill);
    }
    let color = if is_lit {
        colors(ui).accent
    } else if response.hovered() {
        colors(ui).text
    } else {
        colors(ui).faint
    };
    paint(ui.painter(), icon, rect.center(), color);
    theme::named(response, egui::Role::Button, name).on_hover_text(name)
}
