//! The other side of a comparison, and how it follows the user's camera and lights.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::paths::file_name;
use crate::lang::analysis::Request;
use crate::lang::binding::Role;
use crate::model::params::{Light, LightState, Motion, Param, ParamKind, Rig, Value, View};
use crate::render::document::Document;

/// The other side of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    Shader(PathBuf),
    Preset(String),
    /// The shader and its values as they were at one moment.
    Pinned,
}

impl Reference {
    /// It has yet to be settled.
    pub fn open(&self, leader: &Document) -> Result<Document, Diagnostic> {
        // With a request of its own, by which it is told from an earlier reference.
        let mut reference = leader.apart();
        reference.request = Arc::new(Request::clone(&leader.request));
        match self {
            Self::Shader(path) => {
                reference = Document::new(Request { paths: vec![path.clone()], ..Request::clone(&leader.request) })
            }
            Self::Preset(name) => reference.load_preset(leader.presets().load(name)?),
            Self::Pinned => reference.sources.is_stale = false,
        }
        Ok(reference)
    }

    pub fn label(&self) -> String {
        match self {
            Self::Shader(path) => file_name(path),
            Self::Preset(name) => name.clone(),
            Self::Pinned => "pinned".into(),
        }
    }

    /// Both sides share the moment and the surroundings. A preset keeps its own way of showing the light.
    fn view(&self, leader: View, own: View) -> View {
        let View { time, background, floor, backdrop, .. } = leader;
        if matches!(self, Self::Preset(_)) { View { time, background, floor, backdrop, ..own } } else { leader }
    }

    /// `reference` in the scene of `leader`, with its lights in the same places. Another shader also takes the lights' colours
    /// and shapes, and what the user has set under the same name.
    pub fn following(&self, leader: &Document, reference: &Document) -> Document {
        let mut follower = reference.clone();
        follower.staging = leader.scene().map(|scene| scene.model().into());
        follower.settings.camera = Some(leader.settings.camera());
        follower.settings.view = self.view(leader.settings.view, reference.settings.view);
        follower.settings.placement = leader.settings.placement;
        let (Some(leading), Some(params)) = (leader.rig(), reference.params()) else { return follower };
        let shares_values = matches!(self, Self::Shader(_));
        let mut values: Vec<(&Param, Value)> = Vec::new();
        for param in
            params.list.iter().filter(|param| shares_values && param.light.is_none() && param.ty.components() > 0)
        {
            let namesake = leading.params.get(&param.name).filter(|own| own.ty == param.ty);
            values.extend(namesake.and_then(|own| leader.settings.own(own)).map(|value| (param, value.clone())));
        }
        let settings = follower.settings.clone();
        let as_set = Rig::new(params, &settings);
        let mut motionless = settings.clone();
        motionless.lights.clear();
        let at_rest = Rig::new(params, &motionless);
        for (light, partner) in paired(&params.lights, &leading.params.lights) {
            // Which lights are on is a part of what a preset shows.
            let shines = if matches!(self, Self::Preset(_)) { as_set.shines(light) } else { leading.shines(partner) };
            // Moving a light to where it is would round its values, and make its direction of unit length.
            let is_in_place = as_set.pose(light) == leading.pose(partner);
            let motion = if is_in_place { as_set.state(light).motion } else { Motion::Still };
            follower.settings.lights.insert(light.name.clone(), LightState { on: Some(shines), solo: false, motion });
            if !is_in_place {
                values.extend(at_rest.moved(light, leading.pose(partner)));
            }
            for param in params.members(light).filter(|_| shares_values) {
                values.extend(shared_value(param, &leading, partner).map(|value| (param, value)));
            }
        }
        for (param, value) in values {
            // What is written in the reference's code is what is being compared.
            if param.kind == ParamKind::Uniform && value.fits(param.ty) {
                follower.settings.set(param, value);
            }
        }
        follower
    }
}

/// Gives each of `lights` a partner among `others`: by name, then by kind, and then whichever is left.
fn paired<'a, 'b>(lights: &'a [Light], others: &'b [Light]) -> Vec<(&'a Light, &'b Light)> {
    let mut free: Vec<&Light> = others.iter().collect();
    let mut pairs = Vec::new();
    for light in lights.iter().take(others.len()) {
        let by_name = free.iter().position(|other| other.name == light.name);
        let by_kind = free.iter().position(|other| other.kind == light.kind);
        pairs.push((light, free.remove(by_name.or(by_kind).unwrap_or(0))));
    }
    pairs
}

/// The colour, cone or falloff that `param` takes from the light `partner`.
fn shared_value(param: &Param, leading: &Rig, partner: &Light) -> Option<Value> {
    let role = param.role();
    let same = leading.params.member(partner, role).filter(|same| same.ty == param.ty)?;
    if role.is_cone() {
        return Some(param.cone_of(leading.cone(same)));
    }
    let is_falloff =
        matches!(role, Role::ConstantFalloff | Role::LinearFalloff | Role::QuadraticFalloff | Role::LightRange);
    (role.is_power() || is_falloff).then(|| leading.settings.value(same).clone())
}
