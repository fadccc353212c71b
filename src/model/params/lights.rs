//! Lights as the user sees them, in world space, and as the shader gets them.

use glam::{Mat4, Quat, Vec3};

use super::{Light, LightState, Motion, Param, ParamKind, Params, Settings, Value};
use crate::lang::binding::{LightKind, Role, Space};
use crate::model::scene::Camera;

/// How fast a light orbits, in radians a second.
const ORBIT_SPEED: f64 = 0.7;
/// A torch is held a little to the right of the eye and below it, so that its light shows form. This is in view space.
const TORCH_PLACE: Vec3 = Vec3::new(0.25, -0.2, 0.0);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Option<Vec3>,
    /// The way that it shines, of unit length.
    pub direction: Option<Vec3>,
}

impl Pose {
    pub fn aimed_at_origin(position: Vec3) -> Self {
        Self { position: Some(position), direction: Some(-position.normalize_or(Vec3::Y)) }
    }

    fn turned(self, turn: Quat) -> Self {
        Self {
            position: self.position.map(|position| turn * position),
            direction: self.direction.map(|direction| turn * direction),
        }
    }
}

/// A position, direction or target carried into another space. A position whose `w` is 0 is a direction, as in old GL.
pub(super) fn transformed(param: &Param, value: &Value, matrix: Mat4) -> Value {
    match param.role() {
        Role::LightPosition | Role::LightTarget if value.numbers().get(3) != Some(&0.0) => {
            value.with_xyz(matrix.transform_point3(value.xyz()))
        }
        Role::LightPosition | Role::LightTarget | Role::LightDirection => {
            // A direction keeps its length in the space of a model that is scaled.
            value.with_xyz(matrix.transform_vector3(value.xyz()).normalize_or_zero() * value.xyz().length())
        }
        _ => value.clone(),
    }
}

impl Param {
    /// The value that puts this cone so many degrees from its axis.
    pub fn cone_of(&self, degrees: f64) -> Value {
        Value::of(self.ty, [self.meaning.cone_unit().store(degrees)])
    }
}

/// The params with their settings, at one moment.
#[derive(Clone)]
pub struct Rig<'r> {
    pub params: &'r Params,
    pub settings: &'r Settings,
    pub camera: Camera,
    view: Mat4,
    /// The model matrix, and its inverse.
    pub placement: Mat4,
    to_model: Mat4,
    has_solo: bool,
}

impl<'r> Rig<'r> {
    pub fn new(params: &'r Params, settings: &'r Settings) -> Self {
        let has_solo =
            params.lights.iter().any(|light| settings.lights.get(&light.name).is_some_and(|state| state.solo));
        let camera = settings.camera();
        let is_placed = settings.placement != Default::default() && params.can_place();
        let placement = if is_placed { settings.placement.matrix() } else { Mat4::IDENTITY };
        let unplaced = Self {
            params,
            settings,
            camera,
            view: camera.view(),
            placement: Mat4::IDENTITY,
            to_model: Mat4::IDENTITY,
            has_solo,
        };
        unplaced.staged(placement, 0.0)
    }

    /// Returns the rig with this model matrix, and with the camera turned by `roll` about its line of sight.
    pub fn staged(self, placement: Mat4, roll: f32) -> Self {
        Self { view: Mat4::from_rotation_z(roll) * self.view, placement, to_model: placement.inverse(), ..self }
    }

    /// The matrix from world space into `space`.
    pub fn to_space(&self, space: Option<Space>) -> Mat4 {
        match space {
            Some(Space::View) => self.view,
            Some(Space::Model) => self.to_model,
            _ => Mat4::IDENTITY,
        }
    }

    pub fn state(&self, light: &Light) -> LightState {
        self.settings.lights.get(&light.name).copied().unwrap_or_default()
    }

    /// Whether the light is switched on, even if another light's solo silences it.
    pub fn is_on(&self, light: &Light) -> bool {
        self.state(light).on.unwrap_or(light.starts_on)
    }

    pub fn shines(&self, light: &Light) -> bool {
        if !light.can_switch {
            return true;
        }
        if self.has_solo { self.state(light).solo } else { self.is_on(light) }
    }

    /// Whether some uniform is fed with such a role, and has not been given a value of the user's own.
    pub fn follows(&self, is_such: impl Fn(Role) -> bool) -> bool {
        self.params.list.iter().any(|param| is_such(param.role()) && self.settings.own(param).is_none())
    }

    pub fn moves_with_time(&self) -> bool {
        self.params.lights.iter().any(|light| self.state(light).motion == Motion::Orbit && self.shines(light))
    }

    pub fn kind(&self, light: &Light) -> LightKind {
        let chosen = self.params.member(light, Role::LightKind).and_then(|param| {
            param.choices.iter().find(|choice| choice.value == self.settings.value(param).scalar())?.kind
        });
        let is_far = self
            .params
            .member(light, Role::LightPosition)
            .is_some_and(|param| self.settings.value(param).numbers().get(3) == Some(&0.0));
        chosen.unwrap_or(if is_far { LightKind::Directional } else { light.kind })
    }

    /// A number in the code stays in the space that it is written in.
    fn in_world(&self, param: &Param) -> Value {
        let value = self.settings.value(param);
        if param.kind == ParamKind::Number {
            transformed(param, value, self.to_space(param.meaning.space).inverse())
        } else {
            value.clone()
        }
    }

    fn resting_pose(&self, light: &Light) -> Pose {
        let member = |role| self.params.member(light, role);
        let xyz = |param| self.in_world(param).xyz();
        let position = member(Role::LightPosition).map(xyz);
        let target = member(Role::LightTarget).map(xyz);
        let to_target = target.zip(position).map(|(target, position)| target - position);
        let direction = member(Role::LightDirection).map(|param| xyz(param) * param.meaning.shine_sign()).or(to_target);
        Pose { position, direction: direction.map(|direction| direction.normalize_or(Vec3::NEG_Y)) }
    }

    fn orbit(&self, light: &Light) -> Quat {
        if self.state(light).motion != Motion::Orbit {
            return Quat::IDENTITY;
        }
        let angle = self.settings.view.time * ORBIT_SPEED % std::f64::consts::TAU;
        Quat::from_rotation_y(angle as f32)
    }

    pub fn pose(&self, light: &Light) -> Pose {
        let resting = self.resting_pose(light);
        if self.state(light).motion != Motion::Torch {
            return resting.turned(self.orbit(light));
        }
        let hand = self.view.inverse().transform_point3(TORCH_PLACE);
        Pose {
            position: resting.position.and(Some(hand)),
            direction: resting.direction.and((self.camera.target - hand).try_normalize()),
        }
    }

    /// The value of `param` that puts its light in `pose`. `None` if it has no part in that.
    fn value_for(&self, param: &Param, light: &Light, pose: Pose) -> Option<Value> {
        let before = self.in_world(param);
        let xyz = match param.role() {
            Role::LightPosition => pose.position?,
            Role::LightDirection => pose.direction? * param.meaning.shine_sign(),
            Role::LightTarget => {
                let position = pose.position.or(self.resting_pose(light).position)?;
                position + pose.direction? * position.length().max(1.0)
            }
            _ => return None,
        };
        let value = before.with_xyz(xyz);
        Some(if param.kind == ParamKind::Number {
            transformed(param, &value, self.to_space(param.meaning.space))
        } else {
            value
        })
    }

    /// The values that put a light in `pose` at this moment. What `pose` leaves out stays as it is.
    pub fn moved(&self, light: &'r Light, pose: Pose) -> Vec<(&'r Param, Value)> {
        let pose = pose.turned(self.orbit(light).inverse());
        self.params.members(light).filter_map(|param| Some((param, self.value_for(param, light, pose)?))).collect()
    }

    /// The angle of a cone from its axis, in degrees.
    pub fn cone(&self, param: &Param) -> f64 {
        param.meaning.cone_unit().degrees(self.settings.value(param).scalar())
    }

    /// What the shader gets for a param that is not fed by the scene: moved, dimmed and in the shader's own space.
    pub fn for_shader(&self, param: &Param) -> Value {
        let value = self.settings.value(param);
        let Some(light) = param.light.map(|light| &self.params.lights[light]) else { return value.clone() };
        let is_moving = self.state(light).motion != Motion::Still;
        let moved = if is_moving { self.value_for(param, light, self.pose(light)) } else { None };
        let value = moved.as_ref().unwrap_or(value);
        if param.kind == ParamKind::Number {
            return value.clone();
        }
        match param.role() {
            role if role.is_power() && !self.shines(light) => value.scaled(0.0),
            Role::LightEnabled if !self.shines(light) => {
                let off = param.choices.iter().find(|choice| choice.kind.is_none());
                Value::Numbers(vec![off.map_or(0.0, |off| off.value)])
            }
            _ => transformed(param, value, self.to_space(param.meaning.space)),
        }
    }
}
