//! The scene options of the command line, applied to a document.

use std::path::PathBuf;

use glam::Vec3;

use super::Document;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Blending, Culling};
use crate::model::params::{Motion, Options, ParamKind, Pose, Rig, ToneMap, Value, View};
use crate::model::scene::{Camera, ModelSource, Placement};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Adjustments {
    pub preset: Option<String>,
    pub model: Option<ModelSource>,
    pub camera: Option<Vec3>,
    pub light: Option<Vec3>,
    pub entry: Option<String>,
    pub time: Option<f64>,
    pub background: Option<Vec3>,
    pub exposure: Option<f64>,
    pub tone_map: Option<ToneMap>,
    pub srgb: Option<bool>,
    pub blending: Option<Blending>,
    pub culling: Option<Culling>,
    pub backdrop: Option<bool>,
    pub floor: Option<bool>,
    pub environment: Option<PathBuf>,
    pub position: Option<Vec3>,
    pub turn: Option<Vec3>,
    pub scale: Option<Vec3>,
    /// Names, and values as they were typed.
    pub values: Vec<(String, String)>,
    /// For the samplers, in order.
    pub images: Vec<PathBuf>,
}

impl Adjustments {
    /// Applies what does not depend on the program. If the preset cannot be read, the rest is applied all the same.
    pub fn start(&self, document: &mut Document) -> Result<(), Diagnostic> {
        let mut outcome = Ok(());
        if let Some(name) = &self.preset {
            outcome = document.presets().load(name).map(|preset| document.load_preset(preset));
        }
        let settings = &mut document.settings;
        if self.model.is_some() && self.model != settings.model {
            // A preset's camera is part of what was asked for. A remembered one was aimed at another model.
            (settings.model, settings.camera) = (self.model.clone(), settings.camera.filter(|_| self.preset.is_some()));
        }
        settings.camera = self.camera.map(Camera::at).or(settings.camera);
        settings.entry = self.entry.clone().or(settings.entry.take());
        settings.environment = self.environment.clone().or(settings.environment.take());
        let (view, placement) = (settings.view, settings.placement);
        settings.view = View {
            background: self.background.unwrap_or(view.background),
            time: self.time.unwrap_or(view.time),
            exposure: self.exposure.unwrap_or(view.exposure),
            tone_map: self.tone_map.unwrap_or(view.tone_map),
            srgb: self.srgb.unwrap_or(view.srgb),
            blending: self.blending.unwrap_or(view.blending),
            culling: self.culling.unwrap_or(view.culling),
            backdrop: self.backdrop.unwrap_or(view.backdrop),
            floor: self.floor.unwrap_or(view.floor),
            ..view
        };
        settings.placement = Placement {
            position: self.position.unwrap_or(placement.position),
            turn: self.turn.unwrap_or(placement.turn),
            scale: self.scale.unwrap_or(placement.scale),
        };
        outcome
    }

    /// Applies the rest, once the document has a program. Returns what could not be applied.
    pub fn finish(&self, document: &mut Document) -> Vec<Diagnostic> {
        let Some(shader) = document.shader.clone() else { return Vec::new() };
        let mut faults = document.take_preset_warnings();
        let params = &shader.params;
        let settings = &mut document.settings;
        if let Some(entry) = self.entry.as_ref().filter(|_| shader.code.entries.is_none()) {
            faults.push(Diagnostic::error(
                Code::WrongCall,
                format!("--entry {entry} is for a file with no `main`, and this shader has one"),
            ));
        }
        if let Some(position) = self.light {
            settings.lights.values_mut().for_each(|state| state.motion = Motion::Still);
            let before = settings.clone();
            let rig = Rig::new(params, &before);
            for (param, value) in params
                .lights
                .iter()
                .flat_map(|light| rig.moved(light, Pose::aimed_at_origin(position)))
                .filter(|(param, _)| param.kind == ParamKind::Uniform)
            {
                settings.set(param, value);
            }
        }
        faults.extend(settings.take_images(params, &self.images));
        if settings.placement != Placement::default() && !params.can_place() {
            let message = "the shader has no model matrix, so the model stays where it is";
            faults.push(Diagnostic::warning(Code::UnfedInput, message).in_file(&shader.code.main));
        }
        let here = std::env::current_dir().unwrap_or_default();
        for (name, text) in &self.values {
            if params.is_inactive(name) {
                faults.push(
                    Diagnostic::warning(
                        Code::UnfedInput,
                        format!("`{name}` is declared but optimised away, so setting it does nothing"),
                    )
                    .in_file(&shader.code.main),
                );
                continue;
            }
            let outcome = params.require(name).and_then(|param| {
                let fourth = settings.value(param).numbers().get(3).copied().unwrap_or(1.0);
                let choice = if let crate::model::params::Widget::Menu(choices) = &param.widget {
                    choices.iter().find(|choice| choice.1 == *text)
                } else {
                    None
                };
                // An image keeps the options that the sampler has, unless it gives others.
                let text = match (choice, Options::split(text)) {
                    (Some(choice), _) => choice.0.to_string(),
                    (None, (name, options)) if options == Options::default() => {
                        format!("{name}{}", settings.value(param).options())
                    }
                    _ => text.clone(),
                };
                let value = Value::parse(&text, param.ty, fourth, &here);
                settings.set(
                    param,
                    value.map_err(|fault| Diagnostic::error(Code::WrongCall, format!("--set {name}: {fault}")))?,
                );
                // Whoever gives a spare light a value means it to shine.
                if let Some(light) = param.light.map(|light| &params.lights[light]) {
                    settings.lights.entry(light.name.clone()).or_default().on = Some(true);
                }
                Ok(())
            });
            faults.extend(outcome.err());
        }
        faults
    }
}
