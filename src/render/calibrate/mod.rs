//! Chooses the starting values of new inputs, by trying them.
//!
//! The trials ignore the user's camera, model and values, so a shader starts the same in the window and in the commands.

mod opening_scene;
mod sphere;

use glam::Vec3;

use super::compile::Pipeline;
use crate::lang::binding::Role;
use crate::model::assets::Assets;
use crate::model::params::{Param, Params};
use crate::render::gpu::Gpu;

/// No shader is likely to draw this colour.
const BACKGROUND: Vec3 = Vec3::new(1.0, 0.0, 1.0);
const MOST_TRIALS: usize = 60;
/// A heavy shader gets fewer trials, so that they take no more than this many operations a pixel together. The work is
/// estimated from the code, because the starts must not depend on how fast the machine is.
const MOST_WORK: f64 = 3e6;
/// Even the heaviest gets a look and one correction.
const LEAST_TRIALS: usize = 2;

/// First a sphere shows which values light a surface at all. Then the scene that the user will see sets the exposure.
pub fn calibrate(gpu: &mut Gpu, pipeline: &mut Pipeline, assets: &Assets) {
    for (name, place) in opening_scene::for_hosts_lights(gpu, pipeline, assets).unwrap_or_default() {
        if let Some(param) = pipeline.params.list.iter_mut().find(|param| param.name == name) {
            param.default = place;
            param.tooltip = "Your program puts it where it would not light this scene, so it starts nearer.".into();
        }
    }
    let starts = sphere::calibrate(gpu, pipeline, assets);
    pipeline.params.restart(starts);
    if let Some((starts, opening)) = opening_scene::calibrate(gpu, pipeline, assets) {
        pipeline.params.restart(starts);
        pipeline.params.opening = opening;
    }
}

fn trials_for(pipeline: &Pipeline) -> usize {
    let work: f64 = pipeline.passes().iter().map(|pass| pass.analysis.graph.work).sum();
    ((MOST_WORK / work) as usize).clamp(LEAST_TRIALS, MOST_TRIALS)
}

/// The inputs whose starts are still open, leaving out those of spare lights.
fn new_inputs(params: &Params) -> Vec<&Param> {
    let is_lit = |param: &&Param| param.light.is_none_or(|light| params.lights[light].starts_on);
    params.list.iter().filter(|param| param.is_new).filter(is_lit).collect()
}

fn colors_surface(param: &Param) -> bool {
    matches!(param.role(), Role::MaterialColor | Role::MaterialSpecular | Role::MaterialAmbient)
}

/// For each light, the factor that is best turned up or down: scaling two that multiply would square the change.
fn powers<'p>(params: &Params, new: &[&'p Param]) -> Vec<&'p Param> {
    let rank = |role| match role {
        Role::LightIntensity => Some(0),
        Role::LightDiffuse | Role::LightSpecular => Some(1),
        Role::LightColor => Some(2),
        _ => None,
    };
    let best = |light: Option<usize>| {
        new.iter().filter(|param| param.light == light).filter_map(|param| rank(param.role())).min()
    };
    let has_own = (0..params.lights.len()).any(|light| best(Some(light)).is_some());
    new.iter()
        .copied()
        .filter(|param| {
            rank(param.role()).is_some()
                && rank(param.role()) == best(param.light)
                && (param.light.is_some() || !has_own)
        })
        .collect()
}
