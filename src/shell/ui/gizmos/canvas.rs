//! Lines and handles at places in the world.

use std::f32::consts::TAU;

use egui::{Color32, CursorIcon, Id, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, vec2};
use glam::{Vec2, Vec3};

use crate::model::scene::{Camera, Lens};
use crate::shell::ui::theme;

/// A light that is out of view keeps a handle this far inside the edge.
const INSET: f32 = 14.0;
const OUTLINE: Color32 = Color32::from_black_alpha(170);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Bulb,
    Sun,
    Target,
    Tip,
}

impl Handle {
    fn is_light(self) -> bool {
        matches!(self, Self::Bulb | Self::Sun)
    }
}

/// What the pointer is doing to a handle.
#[derive(Default)]
pub struct Grab {
    pub is_pressed: bool,
    /// While the handle is being dragged, this is the point of the picture that it is to follow.
    pub dragged_to: Option<Vec2>,
}

pub struct Canvas<'c> {
    ui: &'c Ui,
    painter: Painter,
    rect: Rect,
    pub lens: Lens,
}

impl<'c> Canvas<'c> {
    pub fn new(ui: &'c Ui, rect: Rect, camera: Camera) -> Self {
        Self { ui, painter: ui.painter_at(rect), rect, lens: camera.lens(rect.aspect_ratio()) }
    }

    /// For a picture that shows the scene smaller by `zoom`.
    pub fn zoomed(self, zoom: f32) -> Self {
        Self { rect: self.rect.scale_from_center(zoom), ..self }
    }

    pub fn point(&self, place: Vec3) -> Option<Pos2> {
        let at = self.lens.project(place).filter(|at| at.abs().max_element() < 20.0)?;
        Some(self.rect.center() + vec2(at.x, -at.y) * self.rect.size() / 2.0)
    }

    pub fn shows(&self, place: Vec3) -> bool {
        self.point(place).is_some_and(|point| self.rect.shrink(INSET).contains(point))
    }

    pub fn line(&self, places: &[Vec3], color: Color32, width: f32) {
        let points: Vec<Option<Pos2>> = places.iter().map(|&place| self.point(place)).collect();
        for run in points.split(Option::is_none) {
            self.painter.add(Shape::line(run.iter().flatten().copied().collect(), Stroke::new(width, color)));
        }
    }

    pub fn dashed(&self, ends: [Vec3; 2], color: Color32) {
        if let [Some(from), Some(to)] = ends.map(|end| self.point(end)) {
            self.painter.extend(Shape::dashed_line(&[from, to], Stroke::new(1.0, color), 4.0, 4.0));
        }
    }

    pub fn circle(&self, centre: Vec3, normal: Vec3, radius: f32, color: Color32) {
        let (a, b) = normal.any_orthonormal_pair();
        let places: Vec<Vec3> = (0..=48)
            .map(|step| Vec2::from_angle(step as f32 / 48.0 * TAU))
            .map(|turn| centre + (a * turn.x + b * turn.y) * radius)
            .collect();
        self.line(&places, color, 1.0);
    }

    pub fn handle(&self, name: &str, place: Vec3, kind: Handle, color: Color32) -> Grab {
        let id = Id::unique(name);
        let is_shown = kind.is_light() || self.shows(place) || self.ui.ctx().is_being_dragged(id);
        let Some(centre) = self.point(place).filter(|_| is_shown) else { return Grab::default() };
        // A picture may be smaller than its two insets.
        let room = (self.rect.size() - egui::Vec2::splat(2.0 * INSET)).max(egui::Vec2::ZERO);
        let centre = Rect::from_center_size(self.rect.center(), room).clamp(centre);
        let side = if kind.is_light() { 24.0 } else { 15.0 };
        let response = self.ui.interact(Rect::from_center_size(centre, egui::Vec2::splat(side)), id, Sense::DRAG);
        let response =
            theme::named(response, egui::Role::Button, name).on_hover_cursor(CursorIcon::Grab).on_hover_text(name);
        let grow = if response.hovered() || response.dragged() { 1.3 } else { 1.0 };
        let radius = if kind.is_light() { 6.0 } else { 3.5 };
        self.paint_handle(kind, centre, grow * radius, color);
        Grab { is_pressed: response.is_pointer_button_down_on(), dragged_to: self.dragged_to(&response, centre) }
    }

    fn paint_handle(&self, kind: Handle, centre: Pos2, radius: f32, color: Color32) {
        if kind == Handle::Target {
            self.painter.circle_stroke(centre, 1.5 * radius, Stroke::new(3.5, OUTLINE));
            self.painter.circle_stroke(centre, 1.5 * radius, Stroke::new(1.5, color));
            return;
        }
        self.painter.circle(centre, radius, color, Stroke::new(1.2, OUTLINE));
        if kind == Handle::Sun {
            for index in 0..8 {
                let ray = egui::Vec2::angled(index as f32 / 8.0 * TAU) * radius;
                self.painter.line_segment([centre + ray * 1.5, centre + ray * 2.1], Stroke::new(1.5, color));
            }
        } else if kind == Handle::Bulb {
            self.painter.circle_stroke(centre, 1.7 * radius, Stroke::new(1.0, color.gamma_multiply(0.6)));
        }
    }

    /// A handle keeps the distance from the pointer that it had when it was grabbed, so that it does not jump.
    fn dragged_to(&self, response: &Response, centre: Pos2) -> Option<Vec2> {
        if response.drag_started()
            && let Some(origin) = self.ui.input(|input| input.pointer.press_origin())
        {
            self.ui.data_mut(|data| data.insert_temp(response.id, centre - origin));
        }
        if response.drag_delta() == egui::Vec2::ZERO {
            return None;
        }
        let offset = self.ui.data(|data| data.get_temp(response.id)).unwrap_or(egui::Vec2::ZERO);
        let from_centre = response.interact_pointer_pos()? + offset - self.rect.center();
        let aim = from_centre / self.rect.size() * 2.0;
        Some(Vec2::new(aim.x, -aim.y))
    }
}
