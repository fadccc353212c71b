//! The model and the camera that a shader is shown with until the user chooses others.

use glam::Vec3;

use super::{Starts, Value};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Type;
use crate::lang::analysis::SceneTag;
use crate::model::scene::{BuiltIn, Camera, ModelSource};

/// The eye that calibration has chosen is kept among the starting values, under a name that no uniform can have.
const EYE_START: &str = "@camera";
const GREY_START: &str = "@grey";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Opening {
    pub model: Option<BuiltIn>,
    pub camera: Option<Camera>,
    /// The level of a built-in model's vertex colours, for a shader that white ones blow out.
    pub grey: Option<f32>,
}

impl Opening {
    /// What the annotations ask for. With none, it is the camera that was chosen when the shader was first seen.
    pub(super) fn read(tags: &[SceneTag], starts: &Starts, warnings: &mut Vec<Diagnostic>) -> Self {
        let mut opening = Self::default();
        for tag in tags {
            if let Err(cause) = opening.take(tag) {
                warnings.push(Diagnostic::warning(Code::Annotation, cause).at(tag.place.clone()));
            }
        }
        if opening == Self::default()
            && let Some(eye) = starts.get(EYE_START)
        {
            let grey = starts.get(GREY_START).and_then(|grey| grey.numbers().first()).map(|grey| *grey as f32);
            return Self { grey, ..Self::from_eye(eye.xyz()) };
        }
        opening
    }

    /// The usual scene, from another side.
    pub fn from_eye(eye: Vec3) -> Self {
        Self { model: None, grey: None, camera: Some(Camera { eye, ..ModelSource::BuiltIn(BuiltIn::Scene).camera() }) }
    }

    /// Keeps what calibration has chosen, so that a later save does not change it.
    pub fn keep_in(self, starts: &mut Starts) {
        if let Some(grey) = self.grey {
            starts.entry(GREY_START.into()).or_insert_with(|| Value::Numbers(vec![grey.into()]));
        }
        if let Some(camera) = self.camera {
            starts.entry(EYE_START.into()).or_insert_with(|| Value::Numbers(Vec::new()).with_xyz(camera.eye));
        }
    }

    fn take(&mut self, tag: &SceneTag) -> Result<(), &'static str> {
        if tag.name == "model" {
            let fault = "`@model` takes `scene`, `sphere`, `plane`, `cube`, `torus` or `lowpoly`";
            self.model = Some(tag.arguments.parse().map_err(|_| fault)?);
            return Ok(());
        }
        let eye = Value::parse(&tag.arguments, Type::vector(3), 1.0, "".as_ref()).map(|eye| eye.xyz());
        let eye = eye.ok().filter(|eye| (0.01..1e4).contains(&eye.length()));
        self.camera = Some(Camera::at(eye.ok_or("`@camera` takes the place of the eye: `@camera(0, 1, 4)`")?));
        Ok(())
    }
}
