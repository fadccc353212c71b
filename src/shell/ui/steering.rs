//! The keys that move the camera and the selected light.

use egui::{Key, Modifiers, Ui};
use glam::{Vec2, Vec3};

use super::Io;
use super::gizmos::current_light;
use crate::app::Command;
use crate::model::params::{Light, Pose, Rig};
use crate::model::scene::Camera;

/// One press turns the camera, or swings a sun, by this many radians.
const TURN: f32 = 0.09;
const ZOOM: f32 = 1.12;
/// One press moves a light by this share of the camera's distance.
const STRIDE: f32 = 0.025;
/// The way that each key leads, in view space.
const WAYS: [(Key, Vec3); 6] = [
    (Key::ArrowLeft, Vec3::NEG_X),
    (Key::ArrowRight, Vec3::X),
    (Key::ArrowUp, Vec3::Y),
    (Key::ArrowDown, Vec3::NEG_Y),
    (Key::PageUp, Vec3::NEG_Z),
    (Key::PageDown, Vec3::Z),
];

pub(super) fn handle(ui: &Ui, io: &mut Io, selected: &mut Option<String>) {
    // A widget that has the keyboard uses the arrows itself.
    let Some(rig) = io.state.document.rig().filter(|_| ui.memory(|memory| memory.focused().is_none())) else { return };
    let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f32;
    let way = |modifiers| WAYS.iter().map(|&(key, way)| way * presses(modifiers, key)).sum::<Vec3>();
    let lights = &rig.params.lights;
    if let Some(index) = current_light(io.state, selected) {
        let step = way(Modifiers::SHIFT);
        if step != Vec3::ZERO {
            *selected = Some(lights[index].name.clone());
            io.send(Command::MoveLight(lights[index].name.clone(), moved(&rig, &lights[index], step)));
        }
        if presses(Modifiers::NONE, Key::N) > 0.0 {
            let mut next = lights.iter().cycle().skip(index + usize::from(selected.is_some())).take(lights.len());
            *selected = next.find(|light| rig.shines(light)).map(|light| light.name.clone());
        }
    }
    let turn = way(Modifiers::NONE).truncate();
    let zoom = presses(Modifiers::NONE, Key::Plus) + presses(Modifiers::NONE, Key::Equals)
        - presses(Modifiers::NONE, Key::Minus);
    if turn != Vec2::ZERO || zoom != 0.0 {
        io.send(Command::SetCamera(rig.camera.orbited(turn * TURN).zoomed(ZOOM.powf(zoom))));
    }
}

fn moved(rig: &Rig, light: &Light, step: Vec3) -> Pose {
    let camera = rig.camera;
    let pose = rig.pose(light);
    if let Some(position) = pose.position {
        let stride = STRIDE * camera.eye.distance(camera.target);
        return Pose { position: Some(position + camera.view().inverse().transform_vector3(step * stride)), ..pose };
    }
    // A sun has no place, so it swings around the scene as a camera would.
    let swung = pose.direction.map(|direction| Camera::at(-direction).orbited(step.truncate() * TURN).forward());
    Pose { position: None, direction: swung }
}
