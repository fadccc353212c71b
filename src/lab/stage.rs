//! The controlled scenes in which a light is measured: one light, a plain material, and a flat patch or a sphere.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use glam::{Mat4, Vec2, Vec3, vec3};

use super::GoOn;
use crate::base::interface::{Image, Mesh, Size};
use crate::lang::binding::Role;
use crate::lang::rewrite::Build;
use crate::model::params::{LightState, Param, ParamKind, Params, Pose, Value};
use crate::model::scene::{Camera, Model, shapes};
use crate::render::compile::Demand;
use crate::render::compose::{Bench, Shot, Staging};
use crate::render::document::{Document, with_build};
use crate::render::draw::photograph;
use crate::render::gpu::Gpu;

/// The distance of the light and of the camera from the origin, unless an experiment varies it.
pub const DISTANCE: f32 = 2.0;
/// The sides are odd, so that the middle pixel looks exactly at the origin.
const POINT_SIZE: Size = Size::new(9, 9);

/// The unit vector that is `tilt` degrees from the patch's normal, +Z, and turned `around` it from +X.
pub fn way(tilt: f32, around: f32) -> Vec3 {
    (Vec2::from_angle(around.to_radians()) * tilt.to_radians().sin()).extend(tilt.to_radians().cos())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// A flat square with a vertex at the origin, so that lighting per vertex is exact there.
    Patch,
    /// The unit sphere, whatever the model matrix: its vertices are moved the other way first.
    Sphere(Mat4),
    /// One point that lies and faces along no axis, so that no two of its vectors agree by luck. It is run on numbers,
    /// and a sphere is drawn in its place. A leaning one lies between two vertices whose normals lean apart.
    Facet { placement: Mat4, leans: bool },
}

impl Surface {
    /// The model of the surface, and its model matrix.
    fn model(self) -> (Arc<Model>, Mat4) {
        static PATCH: LazyLock<Arc<Model>> = LazyLock::new(patch);
        match self {
            Self::Patch => (Arc::clone(&PATCH), Mat4::IDENTITY),
            Self::Facet { placement, .. } => (Arc::clone(&PATCH), placement),
            Self::Sphere(placement) => {
                let mut mesh = shapes::sphere(16);
                let back = placement.inverse();
                for position in &mut mesh.positions {
                    *position = back.transform_point3(*position);
                }
                for normal in &mut mesh.normals {
                    *normal = placement.transpose().transform_vector3(*normal).normalize();
                }
                (Model::plain(mesh), placement)
            }
        }
    }
}

/// Its corners are vertices 0 to 3, and its middle is vertex 4.
fn patch() -> Arc<Model> {
    let places = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [0.0, 0.0]].map(Vec2::from);
    Model::plain(Mesh {
        positions: places.map(|place| (place * 3.0).extend(0.0)).into(),
        normals: vec![Vec3::Z; places.len()],
        uvs: places.map(|place| place / 2.0 + 0.5).into(),
        indices: vec![0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4],
        ..Mesh::default()
    })
}

/// What an experiment changes beside the places of things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variation {
    None,
    /// The light's value with this role is zero.
    Without(Role),
    /// The light is white, this strong, and has no ambient share.
    Power(f32),
    /// The first two lights of each array are on, and all of them are black.
    AllBlack,
    /// The surface is of this material and this grey, and the light is white.
    Material {
        metallic: f32,
        roughness: f32,
        albedo: f32,
    },
    /// The normal map leans along the tangent.
    Bumped,
    /// The shadow maps hold this depth.
    Shadowed(f32),
}

impl Variation {
    /// The value that it gives a param in an experiment on `light`, for all of its components.
    fn level(self, params: &Params, light: usize, param: &Param) -> Option<f32> {
        let role = param.role();
        let is_of_light = role.is_power() && param.light.is_none_or(|own| own == light);
        match self {
            Self::Without(missing) => (is_of_light && role == missing).then_some(0.0),
            Self::AllBlack => role.is_power().then_some(0.0),
            Self::Material { metallic, .. } if role == Role::Metallic => Some(metallic),
            Self::Material { roughness, .. } if role == Role::Roughness => Some(roughness),
            Self::Material { albedo, .. } if role == Role::MaterialColor => Some(albedo),
            Self::Material { .. } => Self::Power(1.0).level(params, light, param),
            Self::Power(power) if is_of_light => {
                // Of factors that multiply each other, only one carries the power.
                let has = |role| params.list.iter().any(|own| own.role() == role && own.light == param.light);
                let carrier = [Role::LightColor, Role::LightIntensity].into_iter().find(|role| has(*role));
                let level = if carrier.is_none_or(|carrier| carrier == role) { power } else { 1.0 };
                Some(if role == Role::LightAmbient { 0.0 } else { level })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    /// The light under test, as an index into the document's lights.
    pub light: usize,
    pub pose: Pose,
    pub is_on: bool,
    pub eye: Vec3,
    pub roll: f32,
    pub surface: Surface,
    pub variation: Variation,
}

impl Setup {
    /// The patch, with the light and the camera in those directions.
    pub fn new(light: usize, to_light: Vec3, to_eye: Vec3) -> Self {
        let pose = Pose::aimed_at_origin(to_light * DISTANCE);
        let eye = to_eye * DISTANCE;
        Self { light, pose, is_on: true, eye, roll: 0.0, surface: Surface::Patch, variation: Variation::None }
    }

    /// Neither the camera nor its up lies along an axis, so no two spaces agree by luck.
    pub fn sphere(light: usize, position: Vec3) -> Self {
        let pose = Pose::aimed_at_origin(position);
        let surface = Surface::Sphere(Mat4::IDENTITY);
        Self { pose, surface, eye: vec3(1.9, 1.1, 2.3), ..Self::new(light, Vec3::Z, Vec3::Z) }
    }

    pub fn with(self, variation: Variation) -> Self {
        Self { variation, ..self }
    }

    /// The same on a whole sphere, where a person can see what goes wrong at the one point that was measured.
    pub fn on_sphere(self) -> Self {
        let placement = match self.surface {
            Surface::Sphere(_) => return self,
            Surface::Patch => Mat4::IDENTITY,
            Surface::Facet { placement, .. } => placement,
        };
        let position = self.pose.position.map(|at| at + at.normalize_or_zero());
        let eye = self.eye.normalize() * 3.2;
        Self { surface: Surface::Sphere(placement), pose: Pose { position, ..self.pose }, eye, ..self }
    }

    pub fn at_distance(self, distance: f32) -> Self {
        let position = self.pose.position.map(|at| at.normalize() * distance);
        Self { pose: Pose { position, ..self.pose }, ..self }
    }

    /// Turns a light that stands on the patch's normal, so that the origin is that many degrees from its axis.
    pub fn aimed_off(self, degrees: f32) -> Self {
        Self { pose: Pose { direction: Some(-way(degrees, 0.0)), ..self.pose }, ..self }
    }

    pub fn applied(&self, document: &Document) -> Document {
        let mut staged = document.clone();
        let Some(params) = document.params() else { return staged };
        let (model, placement) = self.surface.model();
        staged.staging = Some(Staging { model, bench: Some(Bench { placement, roll: self.roll }) });
        staged.settings.camera = Some(Camera::at(self.eye));
        staged.settings.values.retain(|_, setting| !matches!(setting.value, Value::Picture(..)));
        for (index, light) in params.lights.iter().enumerate() {
            let is_lit_too = self.variation == Variation::AllBlack && light.slot < 2;
            let on = Some((index == self.light && self.is_on) || is_lit_too);
            staged.settings.lights.insert(light.name.clone(), LightState { on, ..LightState::default() });
        }
        let before = staged.clone();
        let Some(rig) = before.rig() else { return staged };
        for (index, light) in params.lights.iter().enumerate() {
            let pose = if index == self.light || self.variation == Variation::AllBlack {
                self.pose
            } else if light.can_switch {
                continue;
            } else {
                // A light that cannot be put out goes behind the patch.
                Pose::aimed_at_origin(Vec3::NEG_Z * DISTANCE)
            };
            for (param, value) in rig.moved(light, pose) {
                staged.settings.set(param, value);
            }
        }
        for param in &params.list {
            if let Some(level) = self.variation.level(params, self.light, param) {
                let value = staged.settings.value(param);
                let value = if param.ty.is_scalar() {
                    Value::of(param.ty, [level.into()])
                } else {
                    value.with_xyz(Vec3::splat(level))
                };
                staged.settings.set(param, value);
            }
        }
        staged
    }

    /// Applies the setup, and compiles again if the light's place is written in the code.
    pub fn settled(&self, gpu: &mut Gpu, document: &Document) -> Document {
        let mut staged = self.applied(document);
        // An experiment reads no file.
        staged.sources.is_stale = false;
        if staged.needs_rebuild(Demand::Quick) {
            staged.absorb(staged.rebuild(gpu, Demand::Quick));
        }
        staged
    }
}

/// Each measurement is `None` if it was called off, or could not be drawn.
pub struct Meter<'m> {
    pub gpu: &'m mut Gpu,
    pub document: Document,
    go_on: GoOn<'m>,
}

impl<'m> Meter<'m> {
    /// Lights whose places are written in the code are lifted into uniforms, so that they move with no compile.
    pub fn new(gpu: &'m mut Gpu, document: &Document, go_on: GoOn<'m>) -> Self {
        let params = document.params().into_iter().flat_map(|params| &params.list);
        let places = params.filter(|param| {
            param.kind == ParamKind::Number
                && matches!(param.role(), Role::LightPosition | Role::LightDirection | Role::LightTarget)
        });
        let names: Arc<[String]> = places.map(|param| param.name.to_string()).collect();
        let main = document.pipeline.as_ref().map(|pipeline| pipeline.main_id).filter(|_| !names.is_empty());
        let variant = main.and_then(|main| with_build(gpu, document, main, Build::NarrowVariant(names)));
        Self { gpu, document: variant.unwrap_or_else(|| document.clone()), go_on }
    }

    pub fn picture(&mut self, document: &Document, size: Size) -> Option<Image> {
        let image = photograph(self.gpu, document.scene()?, Shot::plain(size).in_floats(), self.go_on).ok()?;
        (self.go_on)(Duration::ZERO).then_some(image)
    }

    /// The brightness of what the shader writes at the origin.
    pub fn brightness(&mut self, setup: Setup) -> Option<f32> {
        let image = self.picture(&setup.applied(&self.document), POINT_SIZE)?;
        let texel = image.texel(POINT_SIZE.width / 2, POINT_SIZE.height / 2);
        Some(if texel.w == crate::render::compose::UNDRAWN { 0.0 } else { brightness(texel.truncate()) })
    }
}

/// The mean of the three channels.
pub fn brightness(color: Vec3) -> f32 {
    color.element_sum() / 3.0
}
