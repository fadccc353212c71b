//! A spotlight's target and cone rings.

use glam::Vec3;

use super::Gizmo;
use super::canvas::Handle;
use crate::app::Command;
use crate::model::params::Pose;
use crate::shell::ui::Io;

/// Where the target stands on an axis that does not meet the floor nearby.
const FARTHEST: f32 = 6.0;
/// A ring for a wider cone than this would be far out of view.
const WIDEST_DEGREES: f64 = 85.0;
const GAP_DEGREES: f64 = 0.25;

pub fn show(gizmo: &Gizmo, io: &mut Io, position: Vec3, direction: Vec3) {
    let (canvas, camera, name) = (gizmo.canvas, gizmo.rig.camera, &gizmo.light.name);
    let to_floor = Some((gizmo.floor - position.y) / direction.y).filter(|distance| (0.3..FARTHEST).contains(distance));
    let reach = to_floor.unwrap_or(position.length().clamp(1.0, FARTHEST));
    let target = position + direction * reach;
    canvas.dashed([position, target], gizmo.color.gamma_multiply(0.55));
    let dragged = canvas.handle(&format!("Aim {name}"), target, Handle::Target, gizmo.color).1;
    let on_floor = |at| {
        canvas
            .lens
            .on_plane(at, target, Vec3::Y)
            .filter(|place| to_floor.is_some() && place.distance(position) < FARTHEST)
    };
    if let Some(direction) = dragged.and_then(|at| {
        (on_floor(at).or(canvas.lens.on_plane(at, target, camera.forward()))? - position).try_normalize()
    }) {
        gizmo.move_to(io, Pose { position: None, direction: Some(direction) });
    }
    // The rings stand near the light, where they cover little of what it lights.
    let distance = (0.3 * reach).min(0.9);
    let (centre, across) = (
        position + direction * distance,
        direction.cross(camera.forward()).normalize_or(direction.any_orthonormal_vector()),
    );
    let cones = || gizmo.rig.params.members(gizmo.light).filter(|param| param.role().is_cone());
    for param in cones() {
        let is_outer = param.role() == crate::lang::binding::Role::OuterCone;
        let (radius, side) = (
            distance * gizmo.rig.cone(param).clamp(0.0, WIDEST_DEGREES).to_radians().tan() as f32,
            if is_outer { across } else { -across },
        );
        let color = gizmo.color.gamma_multiply(if is_outer { 0.9 } else { 0.5 });
        canvas.circle(centre, direction, radius, color);
        if is_outer {
            canvas.line(&[centre + side * radius, position, centre - side * radius], color.gamma_multiply(0.6), 1.0);
        }
        let dragged =
            canvas.handle(&format!("Size of {}", param.name), centre + side * radius, Handle::Tip, gizmo.color).1;
        if let Some(place) = dragged.and_then(|at| canvas.lens.on_line(at, centre, side)) {
            let degrees = f64::from((place - centre).dot(side).atan2(distance).to_degrees()).clamp(0.5, WIDEST_DEGREES);
            // Rings that crossed would turn the spotlight inside out, so one pushes the other.
            for own in cones() {
                let degrees = match is_outer {
                    _ if own.name == param.name => degrees,
                    true => gizmo.rig.cone(own).min(degrees - GAP_DEGREES),
                    false => gizmo.rig.cone(own).max(degrees + GAP_DEGREES),
                };
                if degrees != gizmo.rig.cone(own) {
                    io.send(Command::Set(own.name.to_string(), own.cone_of(degrees)));
                }
            }
        }
    }
}
