//! Looks at the picture that a shader opens with, and mends one that is blown out, dark or flat.
//!
//! It first turns the lights up or down. Where the code fixes their power it moves them, and where the code fixes their
//! places too it moves the camera.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{BACKGROUND, colors_surface, new_inputs, powers, trials_for};
use crate::base::interface::Size;
use crate::lang::binding::Role;
use crate::model::assets::Assets;
use crate::model::params::{Opening, Param, ParamKind, Settings, Value, Widget};
use crate::render::compile::Pipeline;
use crate::render::compose::{Bench, Scene, Shot, Staging, SurfaceOwners};
use crate::render::draw::photograph;
use crate::render::gpu::Gpu;

const SIZE: Size = Size::new(40, 32);
/// A good picture has no more than this share of its pixels at full brightness.
const MOST_BLOWN_OUT: f32 = 0.1;
/// The brightest twentieth of a good picture reaches this level.
const LEAST_BRIGHT: f32 = 0.45;
/// The levels of a good picture have at least this standard deviation.
const LEAST_SPREAD: f32 = 0.07;
/// A change is kept only if it takes away this much of what is wrong.
const LEAST_GAIN: f32 = 0.03;
/// The camera is moved only for a picture that is plainly bad, and for one that is much better.
const LEAST_GAIN_OF_CAMERA: f32 = 0.3;
const DISTANCES_OF_LIGHTS: [f32; 3] = [3.0, 6.0, 12.0];
const GREYS: [f32; 2] = [0.5, 0.25];
const MOST_REPEATS: usize = 5;
/// These are the other sides that the camera is tried on, in radians around the scene and upwards.
const OTHER_VIEWS: [Vec2; 4] = [Vec2::new(1.0, 0.0), Vec2::new(-1.0, 0.0), Vec2::new(2.8, 0.0), Vec2::new(0.0, 0.6)];

/// The starting values that it has changed, by their names.
type Changes = Vec<(Arc<str>, Value)>;

/// It is `None` if there is nothing to choose.
pub fn calibrate(gpu: &mut Gpu, pipeline: &Pipeline, assets: &Assets) -> Option<(Changes, Opening)> {
    let params = &pipeline.params;
    let mut new = new_inputs(params);
    new.retain(|param| param.widget != Widget::Texture);
    let is_camera_open = params.opening == Opening::default();
    // Once the shader has been seen, the user is in charge of its exposure: a light that is added must show.
    let has_been_seen = !is_camera_open && params.list.iter().any(|param| param.role().is_of_light() && !param.is_new);
    if !pipeline.draws_model() || has_been_seen || (new.is_empty() && !is_camera_open) {
        return None;
    }

    let such = |is_such: fn(&Param) -> bool| new.iter().copied().filter(|param| is_such(param)).collect::<Vec<_>>();
    let powers = powers(params, &new);
    let ambient = such(|param| matches!(param.role(), Role::Ambient | Role::LightAmbient));
    let places = such(|param| param.role() == Role::LightPosition);
    let surfaces = such(colors_surface);
    // A uniform whose place the user has stated, in the shader or in the host, says where the light is meant to be.
    let is_placed = |param: &Param| {
        param.kind == ParamKind::Uniform && param.authored.is_some() && param.role() == Role::LightPosition
    };
    let tries_views =
        is_camera_open && places.is_empty() && !params.lights.is_empty() && !params.list.iter().any(is_placed);
    let has_vertex_colors = params.attributes.iter().any(|attribute| attribute.role() == Role::VertexColor);
    let tries_greys = is_camera_open && has_vertex_colors && powers.is_empty() && surfaces.is_empty();
    if !tries_views && !tries_greys && [&powers, &ambient, &places, &surfaces].iter().all(|inputs| inputs.is_empty()) {
        // Even one look would cost some drivers a compile.
        return is_camera_open.then(|| (Vec::new(), Opening::from_eye(Settings::default().camera().eye)));
    }

    let mut trial = Trial::new(gpu, pipeline, assets)?;
    for (inputs, factor) in [(&powers, 0.75), (&powers, 1.6), (&ambient, 0.5), (&surfaces, 0.75), (&surfaces, 1.5)] {
        trial.scale(inputs, factor, MOST_REPEATS);
    }
    // Where the code fixes a light's power, the light is moved instead. It comes no nearer than the edge of the scene.
    if powers.is_empty() {
        trial.scale(&places, 1.4, MOST_REPEATS);
        trial.scale(&places, 0.8, 2);
    }
    if tries_views {
        trial.try_other_views();
    }
    if tries_greys {
        trial.try_greys();
    }
    let mut opening = params.opening;
    if is_camera_open {
        opening = Opening { grey: trial.settings.opening.grey, ..Opening::from_eye(trial.settings.camera().eye) };
    }
    let changed = new.iter().filter_map(|param| Some((Arc::clone(&param.name), trial.settings.own(param)?.clone())));
    Some((changed.collect(), opening))
}

/// A host's scene may be of another size or have its floor elsewhere. If its lights' places give a poor picture here,
/// this returns places on the same side that give a better one.
pub fn for_hosts_lights(gpu: &mut Gpu, pipeline: &Pipeline, assets: &Assets) -> Option<Changes> {
    let is_placed = |param: &&Param| param.from_host.is_some() && param.role() == Role::LightPosition;
    let placed: Vec<&Param> = pipeline.params.list.iter().filter(is_placed).collect();
    if placed.is_empty() {
        return None;
    }
    let mut trial = Trial::new(gpu, pipeline, assets)?;
    for distance in DISTANCES_OF_LIGHTS {
        let mut settings = trial.settings.clone();
        for param in &placed {
            let way = param.default.xyz().normalize_or(Vec3::Y);
            let above_floor = way.with_y(way.y.abs().max(0.5)).normalize();
            settings.set(param, param.readable(&param.default.with_xyz(distance * above_floor)));
        }
        trial.attempt(settings, LEAST_GAIN_OF_CAMERA);
    }
    Some(
        placed.iter().filter_map(|param| Some((Arc::clone(&param.name), trial.settings.own(param)?.clone()))).collect(),
    )
}

struct Trial<'t> {
    gpu: &'t mut Gpu,
    pipeline: &'t Pipeline,
    assets: &'t Assets,
    /// These are the best settings so far, and `fault` says how far their picture is from a good one.
    settings: Settings,
    fault: f32,
    left: usize,
}

impl<'t> Trial<'t> {
    fn new(gpu: &'t mut Gpu, pipeline: &'t Pipeline, assets: &'t Assets) -> Option<Self> {
        let mut settings = Settings { opening: pipeline.params.opening, ..Settings::default() };
        settings.view.background = BACKGROUND;
        let mut trial = Self { gpu, pipeline, assets, settings, left: trials_for(pipeline), fault: 0.0 };
        trial.fault = trial.look(&trial.settings.clone())?;
        Some(trial)
    }

    /// How far the picture is from a good one. Each of the three faults counts for about 1 at its worst.
    fn look(&mut self, settings: &Settings) -> Option<f32> {
        self.left = self.left.checked_sub(1)?;
        let staging = Staging { model: self.assets.model(settings), bench: Some(Bench::default()) };
        let owners = SurfaceOwners::default();
        let scene =
            Scene { pipeline: self.pipeline, settings, assets: self.assets, staging: Some(&staging), owners: &owners };
        let image = photograph(self.gpu, scene, Shot::plain(SIZE), &|_| true).ok()?;
        let drawn = image.iter().map(|texel| texel.truncate()).filter(|color| *color != BACKGROUND);
        let mut levels: Vec<f32> = drawn.map(|color| color.max_element()).collect();
        levels.sort_by(f32::total_cmp);
        let bright = *levels.get(levels.len() * 19 / 20)?;
        let count = levels.len() as f32;
        let mean = levels.iter().sum::<f32>() / count;
        let spread = (levels.iter().map(|level| (level - mean).powi(2)).sum::<f32>() / count).sqrt();
        let blown_out = levels.iter().filter(|level| **level > 0.98).count() as f32 / count;
        let shortfall = |found: f32, least: f32| (1.0 - found / least).max(0.0);
        let excess = 2.0 * (blown_out - MOST_BLOWN_OUT).max(0.0);
        Some(excess + shortfall(bright, LEAST_BRIGHT) + shortfall(spread, LEAST_SPREAD))
    }

    /// Takes `settings` if their picture is better by `least_gain`.
    fn attempt(&mut self, settings: Settings, least_gain: f32) -> bool {
        if self.fault < least_gain {
            return false;
        }
        let Some(fault) = self.look(&settings).filter(|fault| *fault <= self.fault - least_gain) else { return false };
        self.settings = settings;
        self.fault = fault;
        true
    }

    /// Multiplies the inputs by `factor` for as long as that helps.
    fn scale(&mut self, inputs: &[&Param], factor: f64, most_repeats: usize) {
        for _ in 0..most_repeats {
            let mut settings = self.settings.clone();
            for param in inputs {
                settings.set(param, param.readable(&self.settings.value(param).scaled(factor)));
            }
            if inputs.is_empty() || !self.attempt(settings, LEAST_GAIN) {
                return;
            }
        }
    }

    /// Where nothing else can be turned down, the vertices are made darker.
    fn try_greys(&mut self) {
        for grey in GREYS {
            let mut settings = self.settings.clone();
            settings.opening.grey = Some(grey);
            self.attempt(settings, LEAST_GAIN_OF_CAMERA);
        }
    }

    fn try_other_views(&mut self) {
        let usual = self.settings.camera();
        for turn in OTHER_VIEWS {
            let settings = Settings { camera: Some(usual.orbited(turn)), ..self.settings.clone() };
            self.attempt(settings, LEAST_GAIN_OF_CAMERA);
        }
    }
}
