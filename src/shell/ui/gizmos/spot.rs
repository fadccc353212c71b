//! A spotlight's target and cone rings.

use glam::Vec3;

use super::Gizmo;
use super::canvas::Handle;
use crate::app::Command;
use crate::lang::binding::Role;
use crate::model::params::{Param, Pose, Value};
use crate::shell::ui::Io;

/// Where the target stands on an axis that does not meet the floor nearby.
const FARTHEST: f32 = 6.0;
/// A ring for a wider cone than this would be far out of view.
const WIDEST_DEGREES: f64 = 85.0;
/// The inner ring stays at least this far inside the outer one.
const GAP_DEGREES: f64 = 0.25;

pub fn show(gizmo: &Gizmo, io: &mut Io, position: Vec3, direction: Vec3) {
    let reach = target(gizmo, io, position, direction);
    // The rings stand near the light, where they cover little of what it lights.
    rings(gizmo, io, position, direction, (0.3 * reach).min(0.9));
}

/// Shows the handle that aims the light, and returns its distance from the light.
fn target(gizmo: &Gizmo, io: &mut Io, position: Vec3, direction: Vec3) -> f32 {
    let canvas = gizmo.canvas;
    let to_floor = Some((gizmo.floor - position.y) / direction.y).filter(|distance| (0.3..FARTHEST).contains(distance));
    let reach = to_floor.unwrap_or(position.length().clamp(1.0, FARTHEST));
    let target = position + direction * reach;
    canvas.dashed([position, target], gizmo.color.gamma_multiply(0.55));
    let grab = canvas.handle(&format!("Aim {}", gizmo.light.name), target, Handle::Target, gizmo.color);
    let Some(at) = grab.dragged_to else { return reach };
    let on_floor = canvas.lens.on_plane(at, target, Vec3::Y);
    let on_floor = on_floor.filter(|place| to_floor.is_some() && place.distance(position) < FARTHEST);
    let place = on_floor.or(canvas.lens.on_plane(at, target, gizmo.rig.camera.forward()));
    if let Some(place) = place
        && let Some(direction) = (place - position).try_normalize()
    {
        gizmo.move_to(io, Pose { position: None, direction: Some(direction) });
    }
    reach
}

fn cones<'g>(gizmo: &Gizmo<'g>) -> impl Iterator<Item = &'g Param> {
    gizmo.rig.params.members(gizmo.light).filter(|param| param.role().is_cone())
}

fn rings(gizmo: &Gizmo, io: &mut Io, position: Vec3, direction: Vec3, distance: f32) {
    let canvas = gizmo.canvas;
    let centre = position + direction * distance;
    let across = direction.cross(gizmo.rig.camera.forward()).normalize_or(direction.any_orthonormal_vector());
    for param in cones(gizmo) {
        let is_outer = param.role() == Role::OuterCone;
        let radius = distance * gizmo.rig.cone(param).clamp(0.0, WIDEST_DEGREES).to_radians().tan() as f32;
        let side = if is_outer { across } else { -across };
        let color = gizmo.color.gamma_multiply(if is_outer { 0.9 } else { 0.5 });
        canvas.circle(centre, direction, radius, color);
        if is_outer {
            canvas.line(&[centre + side * radius, position, centre - side * radius], color.gamma_multiply(0.6), 1.0);
        }
        let grab = canvas.handle(&format!("Size of {}", param.name), centre + side * radius, Handle::Tip, gizmo.color);
        if let Some(at) = grab.dragged_to
            && let Some(place) = canvas.lens.on_line(at, centre, side)
        {
            let degrees = f64::from((place - centre).dot(side).atan2(distance).to_degrees()).clamp(0.5, WIDEST_DEGREES);
            resize(gizmo, io, param, degrees);
        }
    }
}

/// Rings that crossed would turn the spotlight inside out, so the one that is dragged pushes the other.
fn resize(gizmo: &Gizmo, io: &mut Io, dragged: &Param, degrees: f64) {
    for cone in cones(gizmo) {
        let before = gizmo.rig.cone(cone);
        let after = if cone.name == dragged.name {
            degrees
        } else if dragged.role() == Role::OuterCone {
            before.min(degrees - GAP_DEGREES)
        } else {
            before.max(degrees + GAP_DEGREES)
        };
        if after != before {
            io.send(Command::Set(cone.name.to_string(), Value::of_angle(cone.meaning.cone_unit(), after)));
        }
    }
}
