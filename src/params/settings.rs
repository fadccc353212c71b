//! All that the user has set. A preset is this, written down.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Kind, Param, Params, Picture, Value, View};
use crate::binding::{Meaning, Role};
use crate::diagnostic::{Code, Diagnostic};
use crate::interface::Layout;
use crate::paths::has_extension;
use crate::scene::images::are_faces_of_one_cube;
use crate::scene::{BuiltIn, Camera, ModelSource, Placement};

/// The starting values that were chosen for uniforms, kept so that a later save does not move them.
pub type Starts = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub value: Value,
    /// What the source said when the value was set. Once the source says something else, the source wins.
    pub original: Option<Value>,
    /// For a number that goes by a count, the code around it.
    pub context: Option<String>,
}

impl Setting {
    pub fn applies_to(&self, param: &Param) -> bool {
        self.original == param.authored && self.value.fits(param.ty)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Motion {
    #[default]
    Still,
    /// Circles the Y axis as time passes.
    Orbit,
    /// Sits at the camera and shines where it looks.
    Torch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LightState {
    /// `None` leaves it as it starts.
    pub on: Option<bool>,
    pub solo: bool,
    pub motion: Motion,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub values: BTreeMap<String, Setting>,
    pub lights: BTreeMap<String, LightState>,
    /// Overruled roles, by the name with empty brackets.
    pub roles: BTreeMap<String, Meaning>,
    pub model: Option<ModelSource>,
    pub placement: Placement,
    /// A panorama, in place of the generated sky.
    pub environment: Option<PathBuf>,
    pub camera: Option<Camera>,
    pub entry: Option<String>,
    pub view: View,
}

impl Settings {
    pub fn model(&self) -> ModelSource {
        self.model.clone().unwrap_or(ModelSource::BuiltIn(BuiltIn::Scene))
    }

    pub fn camera(&self) -> Camera {
        self.camera.unwrap_or_else(|| self.model().camera())
    }

    /// The value that the user has given to `param`, if it still stands.
    pub fn own(&self, param: &Param) -> Option<&Value> {
        self.values.get(&*param.name).filter(|setting| setting.applies_to(param)).map(|setting| &setting.value)
    }

    pub fn value<'v>(&'v self, param: &'v Param) -> &'v Value {
        self.own(param).unwrap_or(&param.default)
    }

    pub fn is_changed(&self, param: &Param) -> bool {
        self.own(param).is_some_and(|own| param.is_fed() || *own != param.default)
    }

    pub fn set(&mut self, param: &Param, value: Value) {
        self.values.insert(
            param.name.to_string(),
            Setting { value, original: param.authored.clone(), context: param.context.clone() },
        );
    }

    /// The sampler's options stay as they are.
    pub fn set_picture(&mut self, param: &Param, picture: Picture) {
        self.set(param, Value::Picture(picture, self.value(param).options()));
    }

    /// Gives images to the samplers in order. An HDR is the environment, if the shader reads that or has no sampler left.
    /// Returns a warning for each that has no use.
    pub fn take_images(&mut self, params: &Params, images: &[PathBuf]) -> Vec<Diagnostic> {
        let (mut samplers, mut unused) = (params.image_samplers().into_iter().peekable(), Vec::new());
        let reads_environment = params.has(Role::EnvironmentMap) || params.has(Role::IrradianceMap);
        let mut cube: Option<&PathBuf> = None;
        for image in images {
            // The first of a cube's faces has brought the others with it.
            if cube.is_some_and(|first| are_faces_of_one_cube(first, image)) {
                continue;
            }
            if has_extension(image, &["hdr", "exr"]) && (reads_environment || samplers.peek().is_none()) {
                cube = Some(image);
                self.environment = Some(image.clone());
                self.view.backdrop |= !reads_environment;
            } else if let Some(sampler) = samplers.next() {
                cube = sampler.ty.sampler().is_some_and(|own| own.layout == Layout::Cube).then_some(image);
                self.set_picture(sampler, Picture::File(image.clone()));
            } else {
                unused.push(
                    Diagnostic::warning(Code::UnfedInput, "the shader has no sampler left for this image")
                        .in_file(image),
                );
            }
        }
        unused
    }

    /// Renames each value whose number now has another count, because a number has come or gone before it.
    pub fn follow_numbers(&mut self, params: &Params) {
        let stem = |name: &str| name.split('#').next().map(str::to_owned);
        let moved = |(name, setting): (&String, &Setting)| {
            let is_it = |param: &&Param| {
                param.context == setting.context
                    && param.authored == setting.original
                    && stem(&param.name) == stem(name)
            };
            setting.context.as_ref().filter(|_| params.get(name).filter(is_it).is_none())?;
            Some((name.clone(), params.list.iter().find(is_it)?.name.to_string()))
        };
        let moves: Vec<(String, String)> = self.values.iter().filter_map(moved).collect();
        let taken: Vec<_> = moves.into_iter().filter_map(|(from, to)| Some((to, self.values.remove(&from)?))).collect();
        self.values.extend(taken);
    }

    /// Forgets the values whose defaults have since been edited in the source.
    pub fn yield_to_source(&mut self, params: &Params) {
        self.follow_numbers(params);
        self.values.retain(|name, setting| params.get(name).is_none_or(|param| param.authored == setting.original));
    }

    /// Everything spelled out, so that it gives the same picture whatever defaults are chosen later. A number that is as
    /// the source has it is left to the source, and a material that the user has not touched is left to the model's file.
    pub fn captured(&self, params: &Params) -> Self {
        let has_materials = matches!(self.model, Some(ModelSource::File(_)));
        let kept = params.list.iter().filter(|param| match param.kind {
            _ if param.ty == crate::interface::Type::Other => false,
            Kind::Uniform if has_materials && param.role().is_of_material() => self.own(param).is_some(),
            Kind::Uniform if !param.is_fed() => true,
            _ => self.is_changed(param),
        });
        let setting = |param: &Param| Setting {
            value: self.value(param).clone(),
            original: param.authored.clone().filter(|_| param.kind == Kind::Number),
            context: param.context.clone(),
        };
        let lights = params.lights.iter().map(|light| {
            let state = self.lights.get(&light.name).copied().unwrap_or_default();
            (light.name.clone(), LightState { on: state.on.or(Some(light.starts_on)), ..state })
        });
        Self {
            values: kept.map(|param| (param.name.to_string(), setting(param))).collect(),
            lights: lights.collect(),
            camera: Some(self.camera()),
            ..self.clone()
        }
    }

    /// Why a preset's value for `name` cannot be used with `params`.
    pub fn misfit(name: &str, setting: &Setting, params: &Params) -> Option<String> {
        let Some(param) = params.get(name) else {
            return Some(if params.is_inactive(name) {
                format!("`{name}` is no longer used by the shader")
            } else {
                format!("the shader has no `{name}`")
            });
        };
        match (&setting.original, &param.authored) {
            _ if !setting.value.fits(param.ty) => {
                Some(format!("`{name}` is a {}, which this value does not fit", param.ty))
            }
            (Some(was), Some(now)) if Value::of(param.ty, was.numbers().iter().copied()) != *now => Some(format!(
                "`{name}` was {} when this was saved, and the source now has {}",
                was.as_glsl(param.ty),
                now.as_glsl(param.ty)
            )),
            _ => None,
        }
    }

    /// A preset's settings, with only the values that fit `params`.
    pub fn fitted(&self, params: &Params) -> Self {
        let mut fitted = self.clone();
        fitted.follow_numbers(params);
        for (name, setting) in std::mem::take(&mut fitted.values)
            .iter()
            .filter(|(name, setting)| Self::misfit(name, setting, params).is_none())
        {
            params.get(name).into_iter().for_each(|param| fitted.set(param, setting.value.clone()));
        }
        fitted
    }
}
