//! The scene options of the command line, applied to a document.

use std::path::PathBuf;

use glam::Vec3;

use super::Document;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Blending, Culling};
use crate::model::params::{Motion, Options, ParamKind, Params, Pose, Rig, Settings, ToneMap, Value, View, Widget};
use crate::model::scene::{Camera, ModelSource, Placement};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Adjustments {
    pub preset: Option<String>,
    pub model: Option<ModelSource>,
    pub camera: Option<Vec3>,
    pub light: Option<Vec3>,
    pub entry: Option<String>,
    pub program: Option<String>,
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
            settings.camera = settings.camera.filter(|_| self.preset.is_some());
            settings.model.clone_from(&self.model);
        }
        settings.camera = self.camera.map(Camera::at).or(settings.camera);
        settings.entry = self.entry.clone().or(settings.entry.take());
        settings.program = self.program.clone().or(settings.program.take());
        settings.environment = self.environment.clone().or(settings.environment.take());
        let Settings { view, placement, .. } = *settings;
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
        let Some(pipeline) = document.pipeline.clone() else { return Vec::new() };
        let mut faults = document.take_preset_warnings();
        let params = &pipeline.params;
        let main = &pipeline.main().analysis;
        let programs = document.sources.programs();
        if let Some(name) = self.program.as_ref().filter(|name| !programs.contains(name)) {
            let known = if programs.is_empty() {
                "it is no host".into()
            } else {
                format!("it has `{}`", programs.join("`, `"))
            };
            faults.push(Diagnostic::about(
                &main.main,
                Code::WrongCall,
                format!("there is no program `{name}`: {known}"),
            ));
        }
        let settings = &mut document.settings;
        if let Some(entry) = self.entry.as_ref().filter(|_| main.snippet.is_none()) {
            let message = format!("--entry {entry} is for a file with no `main`, and this shader has one");
            faults.push(Diagnostic::error(Code::WrongCall, message));
        }
        if let Some(position) = self.light {
            move_lights(settings, params, position);
        }
        faults.extend(settings.take_images(params, &self.images));
        let mut warnings = Vec::new();
        if settings.placement != Placement::default() && !params.can_place() {
            warnings.push("the shader has no model matrix, so the model stays where it is".to_owned());
        }
        for (name, text) in &self.values {
            if params.is_inactive(name) {
                warnings.push(format!("`{name}` is declared but optimised away, so setting it does nothing"));
            } else if let Err(fault) = set_from_text(settings, params, name, text) {
                faults.push(fault);
            }
        }
        faults
            .extend(warnings.iter().map(|message| Diagnostic::warning(Code::UnfedInput, message).in_file(&main.main)));
        faults
    }
}

/// Puts every light that uniforms place at `position`, aimed at the origin.
fn move_lights(settings: &mut Settings, params: &Params, position: Vec3) {
    for state in settings.lights.values_mut() {
        state.motion = Motion::Still;
    }
    let before = settings.clone();
    let rig = Rig::new(params, &before);
    for light in &params.lights {
        for (param, value) in rig.moved(light, Pose::aimed_at_origin(position)) {
            if param.kind == ParamKind::Uniform {
                settings.set(param, value);
            }
        }
    }
}

fn set_from_text(settings: &mut Settings, params: &Params, name: &str, text: &str) -> Result<(), Diagnostic> {
    let param = params.require(name)?;
    let before = settings.value(param);
    let (image, options) = Options::split(text);
    let text = if let Widget::Menu(choices) = &param.widget
        && let Some((number, _)) = choices.iter().find(|(_, label)| label == text)
    {
        number.to_string()
    } else if options == Options::default() {
        // An image keeps the options that the sampler has, unless it gives others.
        format!("{image}{}", before.options())
    } else {
        text.to_owned()
    };
    let fourth = before.numbers().get(3).copied().unwrap_or(1.0);
    let here = std::env::current_dir().unwrap_or_default();
    let value = Value::parse(&text, param.ty, fourth, &here)
        .map_err(|fault| Diagnostic::error(Code::WrongCall, format!("--set {name}: {fault}")))?;
    settings.set(param, value);
    // Whoever gives a spare light a value means it to shine.
    if let Some(light) = param.light {
        settings.lights.entry(params.lights[light].name.clone()).or_default().on = Some(true);
    }
    Ok(())
}
