//! From the settings to a preset, and from a preset back to settings that suit today's program.

use super::{LightState, Param, ParamKind, Params, Purposes, Section, Setting, Settings, Value};
use crate::base::interface::{Type, is_counted};
use crate::model::scene::ModelSource;

/// A preset's settings, made to suit a program.
pub struct Fitted {
    pub settings: Settings,
    /// The values that could not be used, each with its name in the preset and the reason.
    pub misfits: Vec<(String, String)>,
}

impl Settings {
    /// Every value that the inspector shows, and any other that has been changed, so that the picture comes back whatever
    /// the source says later. What the scene feeds is left to the scene, and an untouched material to the model's file.
    pub fn captured(&self, params: &Params) -> Self {
        let has_materials = matches!(self.model, Some(ModelSource::File(_)));
        let is_kept = |param: &&Param| match param.kind {
            _ if param.ty == Type::Other => false,
            ParamKind::Uniform if has_materials && param.role().is_of_material() => self.own(param).is_some(),
            ParamKind::Uniform if !param.is_fed() => true,
            ParamKind::Number if param.section != Section::Hidden => true,
            _ => self.is_changed(param),
        };
        let setting = |param: &Param| Setting {
            value: self.value(param).clone(),
            original: param.authored.clone().filter(|_| param.kind == ParamKind::Number),
            context: param.context.clone(),
        };
        let lights = params.lights.iter().map(|light| {
            let state = self.lights.get(&light.name).copied().unwrap_or_default();
            (light.name.clone(), LightState { on: state.on.or(Some(light.starts_on)), ..state })
        });
        Self {
            values: params.list.iter().filter(is_kept).map(|param| (param.name.to_string(), setting(param))).collect(),
            shelved: Vec::new(),
            lights: lights.collect(),
            camera: Some(self.camera()),
            model: self.model.clone().or(self.opening.model.map(ModelSource::BuiltIn)),
            ..self.clone()
        }
    }

    /// `self` is a preset's settings, and `purposes` what it says of its uniforms. Its values are set as if by hand just
    /// now: they overrule what the source says, and give way to a later edit.
    pub fn fitted(&self, purposes: &Purposes, params: &Params) -> Fitted {
        let mut settings = Self { opening: params.opening, ..self.clone() };
        settings.follow_renames(purposes, params);
        let mut misfits = Vec::new();
        for (name, setting) in std::mem::take(&mut settings.values) {
            match params.owner_of(&name, &setting) {
                // The source may have more digits than a preset keeps.
                Some(param) if param.kind == ParamKind::Number && setting.is_as_written_in(param) => {}
                Some(param) if setting.value.fits(param.ty) => settings.set(param, setting.value),
                Some(param) => {
                    let reason = format!("`{}` is a {}, which this value does not fit", param.name, param.ty);
                    misfits.push((name, reason));
                }
                None => misfits.push((name.clone(), why_missing(&name, params))),
            }
        }
        Fitted { settings, misfits }
    }

    /// Whether the two give the same picture at the same moment.
    pub fn is_equivalent(&self, other: &Self, params: &Params) -> bool {
        let mut other = other.captured(params);
        other.view.time = self.view.time;
        self.captured(params) == other
    }
}

impl Setting {
    fn is_as_written_in(&self, param: &Param) -> bool {
        let is_same = |written: &Value| Value::of(param.ty, self.value.numbers().iter().copied()) == *written;
        self.value.fits(param.ty) && param.authored.as_ref().is_some_and(is_same)
    }

    /// Whether the source says what it said when this was set, as far as that is known.
    pub(super) fn was_as_written_in(&self, param: &Param) -> bool {
        let rounded = self.original.as_ref().map(|was| Value::of(param.ty, was.numbers().iter().copied()));
        rounded.is_none() || rounded == param.authored
    }
}

fn why_missing(name: &str, params: &Params) -> String {
    if params.is_inactive(name) {
        format!("`{name}` is no longer used by the shader")
    } else if is_counted(name) {
        format!("the code around the number `{name}` has changed, so it cannot be found")
    } else {
        format!("the shader has no `{name}`")
    }
}
