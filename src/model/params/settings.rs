//! All that the user has set. A preset is this, written down.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Opening, Param, Params, Picture, Value, View};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Layout;
use crate::base::paths::has_extension;
use crate::lang::binding::{Meaning, Role};
use crate::model::scene::images::are_faces_of_one_cube;
use crate::model::scene::{BuiltIn, Camera, ModelSource, Placement};

/// The starting values that were chosen for uniforms, kept so that a later save does not move them.
pub type Starts = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub value: Value,
    /// What the source said when the value was set. Once the source says something else, the source wins.
    pub original: Option<Value>,
    /// A number that is named by a count, as `main.o#1` is, is recognised by this code around it.
    pub context: Option<String>,
}

/// A value that was set for another version of the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Shelved {
    pub name: String,
    pub setting: Setting,
    /// The content hash of the file that declared it then, if that is known.
    pub version: Option<u64>,
}

impl Setting {
    pub fn applies_to(&self, param: &Param) -> bool {
        self.context == param.context && self.suits(param)
    }

    /// Whether the param has the default and the type that this was set for.
    pub(super) fn suits(&self, param: &Param) -> bool {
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
    /// Values that were set for another version of the source, the latest first.
    pub shelved: Vec<Shelved>,
    pub lights: BTreeMap<String, LightState>,
    /// The roles that the user has chosen, by the input's name with empty brackets.
    pub roles: BTreeMap<String, Meaning>,
    pub model: Option<ModelSource>,
    pub placement: Placement,
    /// A panorama, in place of the generated sky.
    pub environment: Option<PathBuf>,
    pub camera: Option<Camera>,
    pub entry: Option<String>,
    /// The program to show, in a host that has several.
    pub program: Option<String>,
    pub view: View,
    /// The `#if` flags that the user has switched.
    pub flags: BTreeMap<String, bool>,
    /// They go by the names of the passes.
    pub passes: BTreeMap<String, super::PassChoices>,
    /// It is copied from the params, and never stored.
    pub opening: Opening,
}

impl Settings {
    pub fn model(&self) -> ModelSource {
        self.model.clone().unwrap_or(ModelSource::BuiltIn(self.opening.model.unwrap_or(BuiltIn::Scene)))
    }

    pub fn camera(&self) -> Camera {
        let model = self.model();
        let is_opening_model = model == ModelSource::BuiltIn(self.opening.model.unwrap_or(BuiltIn::Scene));
        self.camera.or(self.opening.camera.filter(|_| is_opening_model)).unwrap_or_else(|| model.camera())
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
        let mut samplers = params.image_samplers().into_iter().peekable();
        let mut unused = Vec::new();
        let reads_environment = params.has(Role::EnvironmentMap) || params.has(Role::IrradianceMap);
        let mut cube: Option<&PathBuf> = None;
        for image in images {
            // The first of a cube's faces has brought the others with it.
            if cube.is_some_and(|first| are_faces_of_one_cube(first, image)) {
                continue;
            }
            let is_hdr = has_extension(image, &["hdr", "exr"]);
            if is_hdr && (reads_environment || samplers.peek().is_none()) {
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
}
