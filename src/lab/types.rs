//! Gives each vector in a run its type: what it is, the space that it is in, and the way that it points.
//!
//! The scene of a run is known, and nothing in it lies along an axis. So a vector that equals the normal as seen from the
//! camera is the normal in view space, however the code came by it. No annotation is needed.

use std::fmt;
use std::rc::Rc;

use glam::{Mat3, Mat4, Vec3};

use super::point::{Point, PointMeter};
use super::stage::Setup;
use crate::lang::binding::{self, LightKind, Role, Sources};
use crate::lang::glsl::machine::{Op, Run, StepId};
use crate::model::params::{Param, ParamKind, Params};

pub const POSITION: Sources = Sources::one(0);
/// The vertex's normal, a normal map, or a derivative.
pub const NORMAL: Sources = Sources::one(1);
pub const TANGENT: Sources = Sources::one(2);
/// The place or the direction of the light under test.
pub const LIGHT: Sources = Sources::one(3);
pub const EYE: Sources = Sources::one(4);
pub const NORMAL_MAP: Sources = Sources::one(5);
/// A matrix of the model or of the camera.
pub const MATRIX: Sources = Sources::one(6);
pub const LIGHT_MATRIX: Sources = Sources::one(7);
/// A colour or an intensity of any light.
pub const POWER: Sources = Sources::one(8);
pub const COLOR: Sources = Sources::one(9);
pub const METALLIC: Sources = Sources::one(10);
pub const SHININESS: Sources = Sources::one(11);
/// A number that is written in the code, and has no role.
pub const CONSTANT: Sources = Sources::one(12);
pub const VERTEX_NORMAL: Sources = Sources::one(13);
pub const COLOR_MAP: Sources = Sources::one(14);
pub const MATERIAL_COLOR: Sources = Sources::one(15);
/// The ambient light.
pub const AMBIENT: Sources = Sources::one(16);

/// Two directions agree if they are less than 0.8 degrees apart, which allows for the rounding of a normal map.
const LEAST_COSINE: f32 = 1.0 - 1e-4;
/// Two points agree if they are no farther apart than this.
const MOST_DISTANCE: f32 = 2e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "position")]
    Position,
    #[strum(to_string = "light's position")]
    LightPlace,
    #[strum(to_string = "camera's position")]
    EyePlace,
    #[strum(to_string = "normal")]
    Normal,
    #[strum(to_string = "tangent")]
    Tangent,
    #[strum(to_string = "bitangent")]
    Bitangent,
    #[strum(to_string = "direction to the light")]
    ToLight,
    #[strum(to_string = "direction to the camera")]
    ToEye,
    #[strum(to_string = "spotlight's axis")]
    Axis,
    #[strum(to_string = "half vector")]
    Halfway,
    #[strum(to_string = "light's reflection")]
    MirroredLight,
    #[strum(to_string = "reflected line of sight")]
    MirroredEye,
}

impl Kind {
    pub fn is_point(self) -> bool {
        matches!(self, Self::Position | Self::LightPlace | Self::EyePlace)
    }

    /// A vector of this kind must be made from one of these.
    fn sources(self) -> Sources {
        match self {
            Self::Position => POSITION,
            Self::EyePlace => EYE | MATRIX,
            Self::Normal => NORMAL,
            Self::Tangent | Self::Bitangent => TANGENT | NORMAL,
            Self::ToEye | Self::MirroredEye => POSITION,
            Self::LightPlace | Self::ToLight | Self::Axis | Self::Halfway | Self::MirroredLight => LIGHT,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Space {
    World,
    View,
    Model,
    Tangent,
    Clip,
}

/// One thing that a vector can be. A position in view space is also the direction from the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorType {
    pub kind: Kind,
    pub space: Space,
    pub is_negated: bool,
}

impl fmt::Display for VectorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.is_negated) {
            (Kind::ToLight, true) => write!(f, "direction from the light")?,
            (Kind::ToEye, true) => write!(f, "direction from the camera")?,
            (kind, true) => write!(f, "reversed {kind}")?,
            (kind, false) => write!(f, "{kind}")?,
        }
        write!(f, " in {} space", self.space)
    }
}

/// A run, with what is known of each of its steps.
pub struct Typed {
    pub run: Rc<Run>,
    pub setup: Setup,
    sources: Vec<Sources>,
    types: Vec<Vec<VectorType>>,
    /// Whether the colour depends on the step, by its value or by a branch.
    is_used: Vec<bool>,
    users: Vec<Vec<StepId>>,
}

impl Typed {
    pub fn new(meter: &PointMeter, setup: Setup) -> Option<Self> {
        let run = meter.run(setup)?;
        let params = meter.document.params()?;
        let known = known_vectors(meter, setup)?;
        let is_used = run.behind(run.output.into_iter().chain(run.conditions.iter().copied()), |_| false);
        let users = vec![Vec::new(); run.steps.len()];
        let mut typed = Self { run: Rc::clone(&run), setup, sources: Vec::new(), types: Vec::new(), is_used, users };
        for (id, step) in run.steps.iter().enumerate() {
            let inherited = step.args.iter().fold(Sources::NONE, |all, &arg| all | typed.sources[arg]);
            let of = |name: &str| named(params, name).map_or(Sources::NONE, |param| sources_of(param, setup.light));
            let sources = match &step.op {
                Op::Input(name) => of(name),
                Op::Constant => CONSTANT,
                // A table that is looked up by the amount of light passes that on. Other maps only lie on the surface.
                Op::Lookup(name) if named(params, name).is_some_and(|own| own.role() == Role::RampMap) => inherited,
                Op::Lookup(name) => of(name),
                _ if step.callee().starts_with("dFd") => inherited | NORMAL | TANGENT,
                _ => inherited,
            };
            let types = match step.args.first() {
                Some(&arg) if step.is_copy() => typed.types[arg].clone(),
                _ if step.value.ty.is_spatial() => types_of(step.value.xyz(), sources, &known),
                _ => Vec::new(),
            };
            typed.sources.push(sources);
            typed.types.push(types);
            for &arg in step.args.iter().filter(|_| typed.is_used[id]) {
                typed.users[arg].push(id);
            }
        }
        Some(typed)
    }

    /// Keeps only the types that hold in another scene too. Among many vectors, some agree with a known one by luck.
    pub fn confirmed_by(mut self, other: &Self) -> Self {
        for (step, types) in self.run.steps.iter().zip(&mut self.types).filter(|(_, types)| !types.is_empty()) {
            if let Some(same) = other.run.find(step.key) {
                types.retain(|own| {
                    other.types[same].iter().any(|theirs| (theirs.kind, theirs.space) == (own.kind, own.space))
                });
            }
        }
        self
    }

    /// The steps that the colour depends on.
    pub fn used(&self) -> impl DoubleEndedIterator<Item = StepId> {
        self.run.ids().filter(|&id| self.is_used[id])
    }

    pub fn is_used(&self, id: StepId) -> bool {
        self.is_used[id]
    }

    /// Whether the step is made from all of these.
    pub fn has(&self, id: StepId, all: Sources) -> bool {
        self.sources[id].contains(all)
    }

    pub fn has_any(&self, id: StepId, some: Sources) -> bool {
        self.sources[id].has_any(some)
    }

    pub fn types(&self, id: StepId) -> &[VectorType] {
        &self.types[id]
    }

    pub fn is_typed(&self, id: StepId) -> bool {
        !self.types[id].is_empty()
    }

    pub fn is(&self, id: StepId, kind: Kind) -> bool {
        self.types[id].iter().any(|own| own.kind == kind)
    }

    pub fn is_in(&self, id: StepId, space: Space) -> bool {
        self.types[id].iter().any(|own| own.space == space)
    }

    pub fn share_a_space(&self, first: StepId, second: StepId) -> bool {
        self.types[first].iter().any(|own| self.is_in(second, own.space))
    }

    pub fn users(&self, id: StepId) -> &[StepId] {
        &self.users[id]
    }

    /// The steps that do something with the value, past any that only copy it or that `passes` it on.
    pub fn consumers(&self, id: StepId, passes: impl Fn(StepId) -> bool) -> Vec<StepId> {
        let mut found = Vec::new();
        let mut work = self.users[id].clone();
        while let Some(user) = work.pop() {
            if self.run[user].is_copy() || passes(user) {
                work.extend(&self.users[user]);
            } else {
                found.push(user);
            }
            work.sort_unstable_by(|a, b| b.cmp(a));
            work.dedup();
        }
        found
    }

    /// The steps that `id` is made from, itself included and the latest first. They end at maps.
    pub fn slice(&self, id: StepId) -> Vec<StepId> {
        let is_behind = self.run.behind([id], |step| matches!(step.op, Op::Lookup(_)));
        (0..=id).rev().filter(|&own| is_behind[own]).collect()
    }

    /// The type of a step in words, if it has one.
    pub fn describe(&self, id: StepId) -> Option<String> {
        let value = self.run[id].value;
        match self.types[id].iter().min_by_key(|own| own.is_negated) {
            Some(own) if own.kind.is_point() => Some(own.to_string()),
            Some(own) if (value.xyz().length() - 1.0).abs() < 0.01 => Some(format!("{own}, unit length")),
            Some(own) => Some(format!("{own}, not unit length")),
            None if !value.ty.is_spatial() => None,
            None if self.has_any(id, COLOR | POWER) => Some("colour".into()),
            None => self.has(id, POSITION | LIGHT_MATRIX).then(|| "position in light space".into()),
        }
    }
}

/// A uniform, a number in the code or an attribute.
pub fn named<'p>(params: &'p Params, name: &str) -> Option<&'p Param> {
    params.get(name).or_else(|| params.attributes.iter().find(|own| *own.name == *name))
}

fn sources_of(param: &Param, light: usize) -> Sources {
    match param.role() {
        Role::Position => POSITION,
        Role::Normal => NORMAL | VERTEX_NORMAL,
        Role::Tangent | Role::Bitangent => TANGENT,
        Role::NormalMap => NORMAL | NORMAL_MAP,
        Role::LightPosition | Role::LightDirection | Role::LightTarget if param.light == Some(light) => LIGHT,
        Role::CameraPosition => EYE,
        Role::LightMatrix => LIGHT_MATRIX,
        Role::NormalMatrix => MATRIX,
        Role::Metallic | Role::MetallicMap => METALLIC,
        Role::Shininess => SHININESS,
        Role::ColorMap => COLOR | COLOR_MAP,
        Role::MaterialColor if param.ty.is_spatial() => COLOR | MATERIAL_COLOR,
        Role::Ambient => COLOR | AMBIENT,
        role if role.route().is_some() => MATRIX,
        role if role.is_power() => POWER,
        role if role.is_shade() => COLOR,
        Role::None if param.kind == ParamKind::Number => CONSTANT,
        _ => Sources::NONE,
    }
}

/// Each vector of the scene, in each space. Directions have unit length.
fn known_vectors(meter: &PointMeter, setup: Setup) -> Option<Vec<(Kind, Space, Vec3)>> {
    let staged = setup.applied(&meter.document);
    let rig = staged.scene()?.rig();
    let point = Point::of(setup.surface);
    let to_eye = (setup.eye - point.position).normalize();
    let mut vectors = vec![
        (Kind::Position, point.position),
        (Kind::EyePlace, setup.eye),
        (Kind::Normal, point.normal),
        (Kind::Tangent, point.tangent),
        (Kind::Bitangent, point.bitangent()),
        (Kind::ToEye, to_eye),
        (Kind::MirroredEye, (-to_eye).reflect(point.normal)),
    ];
    if let Some(light) = rig.params.lights.get(setup.light) {
        let pose = rig.pose(light);
        let to_light = match (rig.kind(light), pose.position, pose.direction) {
            (LightKind::Directional, _, Some(direction)) | (_, None, Some(direction)) => -direction,
            (LightKind::Directional, Some(position), None) => position.normalize(),
            (_, position, _) => (position? - point.position).normalize(),
        };
        vectors.push((Kind::ToLight, to_light));
        vectors.push((Kind::Halfway, (to_light + to_eye).normalize()));
        vectors.push((Kind::MirroredLight, (-to_light).reflect(point.normal)));
        if rig.kind(light) != LightKind::Directional {
            vectors.extend(pose.position.map(|position| (Kind::LightPlace, position)));
            vectors.extend(pose.direction.map(|direction| (Kind::Axis, direction)));
        }
    }
    let view = rig.to_space(Some(binding::Space::View));
    let frame = Mat4::from_mat3(Mat3::from_cols(point.tangent, point.bitangent(), point.normal).transpose());
    // A tangent frame turns a point about the origin of whichever space that was in.
    let frame_at_eye = frame * Mat4::from_translation(-setup.eye);
    let mut known = Vec::new();
    for (space, matrix) in [
        (Space::World, Mat4::IDENTITY),
        (Space::View, view),
        (Space::Model, setup.placement().inverse()),
        (Space::Tangent, frame),
        (Space::Tangent, frame_at_eye),
    ] {
        for &(kind, vector) in &vectors {
            let moved = match kind {
                _ if kind.is_point() => matrix.transform_point3(vector),
                Kind::Normal => matrix.inverse().transpose().transform_vector3(vector).normalize(),
                _ => matrix.transform_vector3(vector).normalize(),
            };
            known.push((kind, space, moved));
        }
    }
    let clip = rig.camera.projection(1.0) * view * point.position.extend(1.0);
    known.push((Kind::Position, Space::Clip, clip.truncate()));
    known.retain(|(.., vector)| vector.length() > 10.0 * MOST_DISTANCE);
    Some(known)
}

fn types_of(vector: Vec3, sources: Sources, known: &[(Kind, Space, Vec3)]) -> Vec<VectorType> {
    let mut types = Vec::new();
    let Some(direction) = vector.try_normalize() else { return types };
    for &(kind, space, own) in known.iter().filter(|(kind, ..)| sources.has_any(kind.sources())) {
        // The light and its reflection add up to a multiple of the normal, but are no normal.
        if kind == Kind::Normal && sources.contains(LIGHT) {
            continue;
        }
        let is_negated = vector.dot(own) < 0.0;
        let own = if is_negated { -own } else { own };
        let agrees =
            if kind.is_point() { vector.distance(own) < MOST_DISTANCE } else { direction.dot(own) > LEAST_COSINE };
        let found = VectorType { kind, space, is_negated };
        if agrees && !types.contains(&found) {
            types.push(found);
        }
    }
    types
}
