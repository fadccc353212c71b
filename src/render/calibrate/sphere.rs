//! Tries the starting values of new inputs on a small sphere, and mends those that leave it black, flat or blown out.

use std::sync::Arc;

use glam::Vec3;

use super::{BACKGROUND, MOST_TRIALS, colors_surface, new_inputs, powers, trials_for};
use crate::base::interface::Size;
use crate::lang::binding::Role;
use crate::model::assets::Assets;
use crate::model::params::{
    Light, LightState, Param, ParamKind, Params, Picture, Pose, Rig, Section, Settings, Value, Widget,
};
use crate::model::scene::textures::{Plain, Texture};
use crate::model::scene::{BuiltIn, Camera, Model};
use crate::render::compile::Pipeline;
use crate::render::compose::{Bench, Scene, Shot, Staging, SurfaceOwners};
use crate::render::draw::photograph;
use crate::render::gpu::Gpu;

const SIZE: Size = Size::new(32, 32);
const EYE: Vec3 = Vec3::new(0.0, 0.0, 3.5);
/// It is off to the right, so that the sphere has a lit side and a dark one.
const LIGHT: Vec3 = Vec3::new(2.3, 0.0, 2.0);
/// The sphere's radius in the picture, where the picture's own is 1.
const OUTLINE: f32 = 0.72;
/// How bright the best-lit tenth of the sphere should be.
const BRIGHT: std::ops::Range<f32> = 0.5..0.995;

#[derive(Clone, Copy, Debug)]
struct Look {
    /// The share of pixels that are drawn where there is no sphere, or the other way about.
    misplaced: f32,
    bright: f32,
    mean: f32,
    /// The right half's mean, less the left's.
    contrast: f32,
    blown_out: f32,
}

impl Look {
    /// A good picture scores 3.
    fn score(self, follows_light: bool) -> f32 {
        let contrast = if follows_light { (self.contrast / self.bright.max(0.02) / 0.25).clamp(0.0, 1.0) } else { 1.0 };
        let exposure = (self.bright / 0.25).min(1.0) - (2.0 * self.blown_out - 0.8).max(0.0);
        if self.misplaced > 0.06 { -self.misplaced } else { 1.0 + exposure + contrast }
    }
}

/// Better starting values for the inputs of `pipeline` that are new, by their names.
pub fn calibrate(gpu: &mut Gpu, pipeline: &Pipeline, assets: &Assets) -> Vec<(Arc<str>, Value)> {
    let params = &pipeline.params;
    let new = new_inputs(params);
    if !new.iter().any(|param| param.is_doubtful || param.widget != Widget::Texture) {
        return Vec::new();
    }
    let mut trial = Trial {
        gpu,
        pipeline,
        assets,
        settings: stage(params),
        is_screen: !pipeline.draws_model(),
        left: trials_for(pipeline),
        changed: Vec::new(),
    };
    let Some(mut look) = trial.look() else { return Vec::new() };
    let powers = powers(params, &new);
    look = trial.expose(&powers, look);
    look = trial.try_alternatives(&new, look);
    look = trial.expose(&powers, look);
    // Where the lights cannot be turned up or down far enough, the surface can be.
    if look.bright < 0.3 || look.blown_out > 0.2 {
        trial.expose(&new.into_iter().filter(|param| colors_surface(param)).collect::<Vec<_>>(), look);
    }
    trial.changed
}

fn places_light(param: &Param) -> bool {
    matches!(param.role(), Role::LightPosition | Role::LightDirection)
}

/// The settings of the trial, with every light in one place.
fn stage(params: &Params) -> Settings {
    let mut settings = Settings { camera: Some(Camera::at(EYE)), ..Settings::default() };
    settings.view.background = BACKGROUND;
    let start = settings.clone();
    let rig = Rig::new(params, &start);
    // A spotlight whose axis is written in the code only shines from where it has been put.
    let (free, fixed): (Vec<_>, Vec<_>) = params.lights.iter().partition(|light| {
        params.member(light, Role::LightDirection).is_none_or(|axis| axis.kind == ParamKind::Uniform)
    });
    for light in &free {
        for (param, value) in rig.moved(light, Pose::aimed_at_origin(LIGHT)) {
            if param.kind == ParamKind::Uniform {
                settings.set(param, value);
            }
        }
    }
    if let Some(axis) = fixed.first().filter(|_| free.is_empty()).and_then(|light| rig.pose(light).direction) {
        settings.camera = Some(Camera::at((0.4 * EYE.normalize() - axis).normalize() * EYE.length()));
    }
    // A light that has just been added is judged alone.
    let is_new = |light: &Light| params.members(light).any(|param| param.is_new && places_light(param));
    if params.lights.iter().any(is_new) {
        for light in params.lights.iter().filter(|light| !is_new(light)) {
            settings.lights.insert(light.name.clone(), LightState { on: Some(false), ..LightState::default() });
        }
    }
    settings
}

fn alternatives(param: &Param, now: &Value) -> Vec<Value> {
    let numbers = match &param.widget {
        _ if param.ty.is_matrix() => Vec::new(),
        Widget::Texture => {
            return [Plain::Black, Plain::Grey].map(|plain| Picture::BuiltIn(Texture::Plain(plain)).into()).into();
        }
        Widget::Menu(choices) => choices.iter().map(|choice| choice.0).collect(),
        Widget::Toggle => vec![1.0, 0.0],
        _ if param.ty.is_real() => vec![1.0, 0.0, 0.1, 50.0],
        _ => vec![1.0, 0.0, 2.0],
    };
    numbers
        .into_iter()
        .map(|number| Value::of(param.ty, vec![number; param.ty.components()]))
        .filter(|value| value != now)
        .collect()
}

struct Trial<'t> {
    gpu: &'t mut Gpu,
    pipeline: &'t Pipeline,
    assets: &'t Assets,
    settings: Settings,
    is_screen: bool,
    left: usize,
    changed: Vec<(Arc<str>, Value)>,
}

impl Trial<'_> {
    fn look(&mut self) -> Option<Look> {
        self.left = self.left.checked_sub(1)?;
        let staging = Staging { model: Model::built_in(BuiltIn::Sphere), bench: Some(Bench::default()) };
        let scene = Scene {
            pipeline: self.pipeline,
            settings: &self.settings,
            assets: self.assets,
            staging: Some(&staging),
            owners: &SurfaceOwners::default(),
        };
        let Ok(image) = photograph(self.gpu, scene, Shot::plain(SIZE), &|_| true) else {
            // A step of zero makes a loop endless. Another value may mend that, but each try is slow.
            self.left = self.left.saturating_sub(MOST_TRIALS / 8);
            return Some(Look { misplaced: 1.0, bright: BRIGHT.start, mean: 0.0, contrast: 0.0, blown_out: 0.0 });
        };
        let mut levels = Vec::new();
        let mut halves = [0.0; 2];
        let mut misplaced = 0;
        for (texel, middle) in image.iter().zip(SIZE.middles()) {
            let at = 2.0 * middle - 1.0;
            let is_inside = self.is_screen || at.length() < OUTLINE;
            misplaced += usize::from(!self.is_screen && is_inside == (texel.truncate() == BACKGROUND));
            if is_inside && texel.truncate() != BACKGROUND {
                levels.push(texel.truncate().max_element());
                halves[usize::from(at.x > 0.0)] += texel.truncate().max_element();
            }
        }
        levels.sort_by(f32::total_cmp);
        let count = levels.len().max(1) as f32;
        Some(Look {
            misplaced: misplaced as f32 / SIZE.area() as f32,
            bright: levels.get(levels.len() * 9 / 10).copied().unwrap_or(0.0),
            mean: (halves[0] + halves[1]) / count,
            contrast: 2.0 * (halves[1] - halves[0]) / count,
            blown_out: levels.iter().filter(|level| **level > 0.995).count() as f32 / count,
        })
    }

    /// Keeps the changes if the picture `is_better` for them. Returns the look that stands.
    fn attempt(&mut self, changes: &[(&Param, Value)], look: Look, is_better: impl Fn(Look) -> bool) -> Look {
        let before = self.settings.clone();
        for (param, value) in changes {
            self.settings.set(param, value.clone());
        }
        let Some(better) = self.look().filter(|new| is_better(*new)) else {
            self.settings = before;
            return look;
        };
        self.changed.extend(changes.iter().map(|(param, value)| (Arc::clone(&param.name), value.clone())));
        better
    }

    /// Tries other values for the inputs whose starts are a guess, for as long as the picture is not good.
    fn try_alternatives(&mut self, new: &[&Param], mut look: Look) -> Look {
        const GOOD: f32 = 2.9;
        let params = &self.pipeline.params.list;
        let follows_light =
            !self.is_screen && params.iter().any(|param| param.kind == ParamKind::Uniform && places_light(param));
        let is_guess = |param: &&Param| {
            (param.is_doubtful && param.section != Section::Unused)
                || matches!(param.role(), Role::LightKind | Role::LightEnabled)
        };
        let mut doubtful: Vec<&Param> = new.iter().copied().filter(is_guess).collect();
        // Switches come first, and the hiding of a map last.
        doubtful.sort_by_key(|param| (param.widget == Widget::Texture, param.ty.is_real()));
        for param in doubtful.iter().chain(&doubtful) {
            for value in alternatives(param, self.settings.value(param)) {
                let score = look.score(follows_light);
                if score >= GOOD {
                    return look;
                }
                look = self.attempt(&[(param, value)], look, |new| new.score(follows_light) > score + 0.1);
            }
        }
        look
    }

    /// Turns these inputs up or down until the sphere is bright enough, and not blown out.
    fn expose(&mut self, powers: &[&Param], mut look: Look) -> Look {
        for _ in 0..6 {
            if powers.is_empty() || self.is_screen || BRIGHT.contains(&look.bright) {
                break;
            }
            let is_dark = look.bright < BRIGHT.start;
            let factor = if !is_dark {
                0.7
            } else if look.bright < 0.2 {
                4.0
            } else {
                2.0
            };
            let changes: Vec<_> = powers
                .iter()
                .map(|&param| (param, param.readable(&self.settings.value(param).scaled(factor))))
                .collect();
            let before = look;
            look = self.attempt(&changes, look, |new| {
                if is_dark {
                    new.bright > before.bright * 1.04
                } else {
                    new.mean < before.mean - 0.002 || new.mean > 0.995
                }
            });
            if look.mean == before.mean {
                break;
            }
        }
        look
    }
}
