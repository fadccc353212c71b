//! Handles for the lights, drawn over the picture. They change the same values as the inspector does.

mod canvas;
mod spot;

use egui::{Color32, Rect, Ui};
use glam::Vec3;

use super::Io;
use super::theme::{self, DARK};
use crate::app::{Command, State};
use crate::lang::binding::{LightKind, Role};
use crate::model::params::{Light, Motion, Pose, Rig};
pub(super) use canvas::Canvas;
use canvas::Handle;

/// More gizmos than this would hide the picture.
const MOST_GIZMOS: usize = 32;
/// Among more lights than this, only the selected one has guides.
const MOST_WITH_GUIDES: usize = 8;

#[derive(Default)]
pub struct Gizmos {
    /// The light that shows its axes: the last one touched, here or in the inspector.
    pub selected: Option<String>,
}

impl Gizmos {
    pub(super) fn show(&mut self, ui: &Ui, io: &mut Io, picture: Rect) {
        let document = &io.state.document;
        let is_shown = !io.state.preferences.hide_gizmos && document.draws_model();
        let Some(rig) = document.rig().filter(|_| is_shown) else { return };
        let canvas = Canvas::new(ui, picture, rig.camera);
        let has_gizmo = |light: &&Light| rig.shines(light) && rig.state(light).motion != Motion::Torch;
        let lights: Vec<&Light> = rig.params.lights.iter().filter(has_gizmo).take(MOST_GIZMOS).collect();
        for &light in &lights {
            let sent = io.actions.len();
            let is_selected = self.selected.as_ref() == Some(&light.name);
            let gizmo = Gizmo {
                canvas: &canvas,
                rig: &rig,
                light,
                pose: rig.pose(light),
                floor: document.scene().map_or(0.0, |scene| scene.bounds().low.y),
                color: color(&rig, light),
                is_selected,
                has_guides: is_selected || lights.len() <= MOST_WITH_GUIDES,
            };
            let is_pressed = gizmo.show(io);
            if is_pressed || io.actions.len() > sent {
                self.selected = Some(light.name.clone());
            }
        }
    }
}

/// The index of the selected light, or else of the first.
pub(super) fn current_light(state: &State, selected: &Option<String>) -> Option<usize> {
    let lights = state.document.params().map_or(&[][..], |params| &params.lights);
    let index = lights.iter().position(|light| Some(&light.name) == selected.as_ref());
    index.or((!lights.is_empty()).then_some(0))
}

/// The light's own hue, at full brightness.
pub(super) fn color(rig: &Rig, light: &Light) -> Color32 {
    let colors = rig
        .params
        .members(light)
        .filter(|param| param.role().is_power() && param.role() != Role::LightAmbient && param.ty.is_spatial());
    let color = colors
        .map(|param| rig.settings.value(param).xyz())
        .find(|color| color.max_element() > 0.0)
        .unwrap_or(Vec3::ONE);
    theme::solid((color / color.max_element()).max(Vec3::ZERO).powf(0.6))
}

struct Gizmo<'g> {
    canvas: &'g Canvas<'g>,
    rig: &'g Rig<'g>,
    light: &'g Light,
    pose: Pose,
    /// The height of the ground.
    floor: f32,
    color: Color32,
    is_selected: bool,
    /// Whether to draw its line to the floor, and a spotlight's target and rings.
    has_guides: bool,
}

impl Gizmo<'_> {
    /// Says whether the light's own handle is being pressed.
    fn show(&self, io: &mut Io) -> bool {
        let kind = self.rig.kind(self.light);
        let Some(position) = self.pose.position.filter(|_| kind != LightKind::Directional) else { return self.sun(io) };
        if kind == LightKind::Spot
            && self.has_guides
            && let Some(direction) = self.pose.direction
        {
            spot::show(self, io, position, direction);
        }
        self.bulb(io, position)
    }

    /// A spotlight keeps pointing the same way while it moves.
    fn place_at(&self, io: &mut Io, position: Vec3) {
        self.move_to(io, Pose { position: Some(position), ..self.pose });
    }

    fn move_to(&self, io: &mut Io, pose: Pose) {
        io.send(Command::MoveLight(self.light.name.clone(), pose));
    }

    /// Says whether it is being pressed.
    fn bulb(&self, io: &mut Io, position: Vec3) -> bool {
        let canvas = self.canvas;
        let foot = position.with_y(self.floor);
        if self.has_guides {
            canvas.dashed([position, foot], self.color.gamma_multiply(0.55));
            canvas.circle(foot, Vec3::Y, 0.07, self.color.gamma_multiply(0.55));
        }
        if self.is_selected && canvas.shows(position) {
            self.axes(io, position);
        }
        let grab = canvas.handle(&format!("Move {}", self.light.name), position, Handle::Bulb, self.color);
        if let Some(at) = grab.dragged_to
            && let Some(place) = canvas.lens.on_plane(at, position, self.rig.camera.forward())
        {
            self.place_at(io, place);
        }
        grab.is_pressed
    }

    /// Shows three arms, each of which moves the light along one axis.
    fn axes(&self, io: &mut Io, position: Vec3) {
        let canvas = self.canvas;
        for (index, axis) in Vec3::AXES.into_iter().enumerate() {
            let arm = axis * 0.085 * position.distance(self.rig.camera.eye);
            canvas.line(&[position, position + arm], DARK.axes[index], 1.5);
            let name = format!("Move {} along {}", self.light.name, ["X", "Y", "Z"][index]);
            let grab = canvas.handle(&name, position + arm, Handle::Tip, DARK.axes[index]);
            if let Some(at) = grab.dragged_to
                && let Some(tip) = canvas.lens.on_line(at, position, axis)
            {
                self.place_at(io, tip - arm);
            }
        }
    }

    /// A directional light has no place, so its handle swings on a sphere around the middle of the view.
    fn sun(&self, io: &mut Io) -> bool {
        let canvas = self.canvas;
        let camera = self.rig.camera;
        let toward = self.pose.direction.map(|direction| -direction).or(self.pose.position);
        let toward = toward.unwrap_or(Vec3::Y).normalize_or(Vec3::Y);
        let centre = camera.target;
        let radius = 0.33 * camera.eye.distance(camera.target);
        let sun = centre + toward * radius;
        canvas.dashed([sun, centre], self.color.gamma_multiply(0.7));
        canvas.circle(centre + toward * 0.85 * radius, toward, 0.06 * radius, self.color.gamma_multiply(0.7));
        let grab = canvas.handle(&format!("Swing {}", self.light.name), sun, Handle::Sun, self.color);
        if let Some(at) = grab.dragged_to {
            // The ray meets the sphere twice, and the sun stays on the side that it is on. A ray that misses gives the rim.
            let ray = canvas.lens.ray(at);
            let nearest = camera.eye + ray * (centre - camera.eye).dot(ray) - centre;
            let depth = (radius * radius - nearest.length_squared()).max(0.0).sqrt();
            let side = if toward.dot(ray) > 0.02 { 1.0 } else { -1.0 };
            let toward = (nearest + ray * depth * side).normalize_or(toward);
            let distance = self.pose.position.map_or(1.0, |position| position.length().max(1.0));
            self.move_to(io, Pose { position: Some(toward * distance), direction: Some(-toward) });
        }
        grab.is_pressed
    }
}
