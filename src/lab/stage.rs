//! The controlled scenes in which a light is measured: one light, a plain material, and a flat patch or a sphere.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use glam::{Mat4, Vec2, Vec3, vec3};

use super::GoOn;
use crate::base::interface::{Image, Mesh, Size};
use crate::lang::binding::Role;
use crate::lang::rewrite::Build;
use crate::model::params::{LightState, ParamKind, Pose, Value};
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
    /// Two triangles, with the origin as far from their corners as can be. The normals lean outwards by `splay`.
    Quad { half_side: f32, splay: Vec2 },
    /// The unit sphere, whatever the model matrix: its vertices are moved the other way first.
    Sphere(Mat4),
}

impl Surface {
    /// The model of the surface, and its model matrix.
    fn model(self) -> (Arc<Model>, Mat4) {
        static PATCH: LazyLock<Arc<Model>> =
            LazyLock::new(|| square(3.0, Vec2::ZERO, &[0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4]));
        match self {
            Self::Patch => (Arc::clone(&PATCH), Mat4::IDENTITY),
            Self::Quad { half_side, splay } => (square(half_side, splay, &[0, 1, 2, 0, 2, 3]), Mat4::IDENTITY),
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
fn square(half_side: f32, splay: Vec2, indices: &[u32]) -> Arc<Model> {
    let places = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [0.0, 0.0]].map(Vec2::from);
    Model::plain(Mesh {
        positions: places.map(|place| (place * half_side).extend(0.0)).into(),
        normals: places.map(|place| (place * splay).extend(1.0).normalize()).into(),
        uvs: places.map(|place| place / 2.0 + 0.5).into(),
        indices: indices.into(),
        ..Mesh::default()
    })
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
}

impl Setup {
    /// The patch, with the light and the camera in those directions.
    pub fn new(light: usize, to_light: Vec3, to_eye: Vec3) -> Self {
        let pose = Pose::aimed_at_origin(to_light * DISTANCE);
        let eye = to_eye * DISTANCE;
        Self { light, pose, is_on: true, eye, roll: 0.0, surface: Surface::Patch }
    }

    /// Neither the camera nor its up lies along an axis, so no two spaces agree by luck.
    pub fn sphere(light: usize, position: Vec3) -> Self {
        let pose = Pose::aimed_at_origin(position);
        let surface = Surface::Sphere(Mat4::IDENTITY);
        Self { pose, surface, eye: vec3(1.9, 1.1, 2.3), ..Self::new(light, Vec3::Z, Vec3::Z) }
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
            let on = Some(index == self.light && self.is_on);
            staged.settings.lights.insert(light.name.clone(), LightState { on, ..LightState::default() });
        }
        let before = staged.clone();
        let Some(rig) = before.rig() else { return staged };
        for (index, light) in params.lights.iter().enumerate() {
            let pose = if index == self.light {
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

    /// What the shader writes at the origin.
    pub fn color(&mut self, setup: Setup) -> Option<Vec3> {
        let image = self.picture(&setup.applied(&self.document), POINT_SIZE)?;
        let texel = image.texel(POINT_SIZE.width / 2, POINT_SIZE.height / 2);
        Some(if texel.w == crate::render::compose::UNDRAWN { Vec3::ZERO } else { texel.truncate() })
    }

    pub fn brightness(&mut self, setup: Setup) -> Option<f32> {
        self.color(setup).map(brightness)
    }
}

/// The mean of the three channels.
pub fn brightness(color: Vec3) -> f32 {
    color.element_sum() / 3.0
}
