//! Where lights start, and in what colours.

use glam::{Quat, Vec3};

use super::{ParamKind, Params, Settings, Value, lights};
use crate::lang::binding::{LightKind, Role, Space};

/// Successive lights stand this far apart around the scene, which never repeats a place.
const GOLDEN_ANGLE: f32 = 2.399_963;

fn first_place(kind: LightKind) -> Vec3 {
    match kind {
        LightKind::Point => Vec3::new(1.75, 1.8, 1.55),
        LightKind::Spot => Vec3::new(-1.3, 2.45, 1.2),
        LightKind::Directional => Vec3::new(1.2, 2.2, 1.7),
    }
}

/// Finds a place for a light that is clear of those `taken`. `turns` counts the places that its kind has tried.
fn free_place(kind: LightKind, turns: &mut u32, taken: &[Vec3]) -> Vec3 {
    for _ in 0..64 {
        let place = Quat::from_rotation_y(-GOLDEN_ANGLE * *turns as f32) * first_place(kind);
        *turns += 1;
        let is_clear = taken.iter().take(16).all(|other| other.distance(place) > 0.4);
        if is_clear {
            return place;
        }
    }
    Vec3::Y * 3.0
}

/// Defaults are held in world space, so those that the source gives in view space are carried there.
fn move_defaults_to_world(params: &mut Params) {
    let view = Settings::default().camera().view();
    for param in &mut params.list {
        let is_light_uniform = param.kind == ParamKind::Uniform && param.role().is_of_light();
        if is_light_uniform
            && param.meaning.space == Some(Space::View)
            && let Some(authored) = &param.authored
        {
            param.default = lights::transformed(param, authored, view.inverse());
        }
    }
}

/// Gives each light that has no place yet one of its own, aimed at the origin.
pub fn place_new_lights(params: &mut Params) {
    move_defaults_to_world(params);
    let mut taken: Vec<Vec3> = params
        .list
        .iter()
        .filter(|param| param.role() == Role::LightPosition && !param.is_new)
        .map(|param| param.default.xyz())
        .collect();
    let mut turns = [0; 3];
    for light in params.lights.clone() {
        let old = |role| params.member(&light, role).filter(|param| !param.is_new);
        let axis = old(Role::LightDirection)
            .and_then(|param| (param.default.xyz() * param.meaning.shine_sign()).try_normalize());
        let place = match (old(Role::LightPosition), axis) {
            (Some(position), _) => position.default.xyz(),
            // A spotlight that cannot be turned is put where it points at something.
            (None, Some(axis)) => -axis * first_place(light.kind).length(),
            (None, None) => free_place(light.kind, &mut turns[light.kind as usize], &taken),
        };
        taken.push(place);
        let place = (place * 100.0).round() / 100.0;
        for &member in &light.members {
            let param = &mut params.list[member];
            let start = match param.role() {
                Role::LightPosition if param.is_new => place.extend(1.0),
                Role::LightDirection if param.is_new => {
                    (-place.normalize_or(Vec3::Y) * param.meaning.shine_sign()).extend(0.0)
                }
                _ => continue,
            };
            param.default = Value::of(param.ty, start.as_dvec4().to_array().into_iter().take(param.ty.rows()));
        }
    }
}

/// Warm, cool, green and rose. Each is pale enough to leave a surface its own colour.
const TINTS: [Vec3; 4] =
    [Vec3::new(1.0, 0.86, 0.68), Vec3::new(0.6, 0.76, 1.0), Vec3::new(0.66, 1.0, 0.7), Vec3::new(1.0, 0.66, 0.82)];

/// Where several lights shine together, gives those that have no colour yet each a different one.
pub fn tint_new_lights(params: &mut Params) {
    let mut lights = params.lights.clone();
    // The lights that shine from the start get the first tints. A lone one stays white, and only its spares differ.
    lights.sort_by_key(|light| !light.starts_on);
    let is_alone = lights.iter().filter(|light| light.starts_on).count() < 2;
    for (light, tint) in lights.iter().zip(TINTS.into_iter().cycle()).skip(usize::from(is_alone)) {
        let has_color = params.member(light, Role::LightColor).is_some_and(|param| param.ty.is_spatial());
        let tinted: &[Role] = if has_color { &[Role::LightColor] } else { &[Role::LightDiffuse, Role::LightSpecular] };
        for &member in &light.members {
            let param = &mut params.list[member];
            if param.is_new && param.ty.is_spatial() && tinted.contains(&param.role()) {
                param.default = param.readable(&param.default.with_xyz(param.default.xyz() * tint));
            }
        }
    }
}
