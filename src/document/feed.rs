//! From a document to the passes of one frame: each input gets the value that its role calls for.

use std::sync::Arc;

use glam::camera::rh::{proj::opengl, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::paint::{Shot, UNDRAWN, Unpainted};
use super::{Document, Shader};
use crate::binding::{Role, Space, Vectors};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Coverage;
use crate::interface::{Draw, Feed, Feeds, Frame, Image, Pass, Precision, Stream, Wrap};
use crate::params::{Kind, Param, Picture, Rig, Value};
use crate::rewrite::Build;
use crate::scene::textures::{Map, Material, Plain, Texture};
use crate::scene::{Part, ensure_tangents, screen_quad};

impl Document {
    /// `jitter` shifts the model by that many pixels.
    pub fn frame(&self, shot: Shot, jitter: Vec2) -> Result<Frame, Unpainted> {
        let (shader, rig) = self.shader.as_ref().zip(self.rig()).ok_or_else(|| {
            Unpainted::Fault(Diagnostic::about(self.main(), Code::NoShader, "there is no program to draw with"))
        })?;
        let size = shot.size.as_vec2();
        let projection =
            Mat4::from_translation((2.0 * jitter / size).extend(0.0)) * rig.camera.projection(size.x / size.y);
        let scene = Scene { rig: &rig, shot, projection };
        let (samplers, numeric): (Vec<&Param>, Vec<&Param>) = shader
            .params
            .list
            .iter()
            .filter(|param| param.kind == Kind::Uniform)
            .partition(|param| param.ty.sampler().is_some());
        let mut feeds: Feeds =
            numeric.iter().map(|param| (Arc::clone(&param.name), Feed::Numbers(scene.numbers(param)))).collect();
        if shader.build != Build::Exact {
            let uniforms = shader.code.live.twin_uniforms(&shader.code.values(&self.settings));
            feeds.extend(uniforms.into_iter().map(|(name, values)| (name.into(), Feed::Numbers(values))));
        }
        let streams: Vec<_> = shader
            .params
            .attributes
            .iter()
            .map(|attribute| (attribute.name.to_string(), stream(attribute.role())))
            .collect();
        let draw = |part: Part| {
            if streams.iter().any(|stream| matches!(stream.1, Stream::Tangent | Stream::Bitangent)) {
                ensure_tangents(&part.mesh);
            }
            Draw {
                feeds: samplers
                    .iter()
                    .map(|param| {
                        (
                            Arc::clone(&param.name),
                            Feed::Image(
                                self.image(param, part.material),
                                if param.role() == Role::RampMap { Wrap::Clamp } else { Wrap::Repeat },
                            ),
                        )
                    })
                    .collect(),
                mesh: part.mesh,
                peek: None,
            }
        };
        let draws = self.parts(shader).into_iter().map(draw).collect();
        let has_depth = shader.code.coverage == Coverage::Model;
        let pass = Pass {
            program: Arc::clone(&shader.program),
            streams,
            feeds,
            draws,
            background: self.settings.view.background.extend(if shot.precision == Precision::Floats {
                UNDRAWN
            } else {
                1.0
            }),
            has_depth,
        };
        Ok(Frame { size: shot.size, precision: shot.precision, passes: vec![pass] })
    }

    pub fn parts(&self, shader: &Shader) -> Vec<Part> {
        match shader.code.coverage {
            Coverage::Model => self.model().parts.clone(),
            Coverage::Screen => vec![Part { mesh: screen_quad(), material: Material::Tile }],
        }
    }

    /// What a sampler reads while a part of that material is drawn.
    pub fn image(&self, param: &Param, material: Material) -> Arc<Image> {
        let loaded = match self.settings.value(param) {
            Value::Picture(Picture::File(path)) => self.images.get(path).and_then(|asset| asset.loaded.clone()),
            Value::Picture(Picture::BuiltIn(texture)) => Some(texture.image()),
            _ => None,
        };
        let fitting = match param.role() {
            Role::SpecularMap => Texture::Of(material, Map::Specular),
            Role::NormalMap => Texture::Of(material, Map::Normal),
            Role::RoughnessMap => Texture::Of(material, Map::Roughness),
            Role::MetallicMap | Role::EmissionMap | Role::HeightMap => Texture::Plain(Plain::Black),
            Role::OcclusionMap => Texture::Plain(Plain::White),
            Role::RampMap => Texture::Plain(Plain::Ramp),
            Role::BrdfMap => Texture::Plain(Plain::Brdf),
            Role::NoiseMap => Texture::Plain(Plain::Noise),
            Role::ShadowMap => Texture::Plain(Plain::Unshadowed),
            Role::EnvironmentMap => Texture::Plain(Plain::Sky),
            _ => Texture::Of(material, Map::Color),
        };
        loaded.unwrap_or_else(|| fitting.image())
    }

    /// What a param is at the moment, whether the scene feeds it or not.
    pub fn current(&self, param: &Param, shot: Shot) -> Value {
        let size = shot.size.as_vec2();
        match self.rig().filter(|_| param.is_fed()) {
            Some(rig) => Value::of(
                param.ty,
                Scene { rig: &rig, shot, projection: rig.camera.projection(size.x / size.y) }.numbers(param),
            ),
            None => self.settings.value(param).clone(),
        }
    }
}

fn stream(role: Role) -> Stream {
    match role {
        Role::Position => Stream::Position,
        Role::Normal => Stream::Normal,
        Role::Uv => Stream::Uv,
        Role::VertexColor => Stream::Color,
        Role::Tangent => Stream::Tangent,
        Role::Bitangent => Stream::Bitangent,
        Role::Weights => Stream::Constant([1.0, 0.0, 0.0, 0.0]),
        _ => Stream::Constant([0.0, 0.0, 0.0, 1.0]),
    }
}

struct Scene<'s> {
    rig: &'s Rig<'s>,
    shot: Shot,
    projection: Mat4,
}

impl Scene<'_> {
    fn numbers(&self, param: &Param) -> Vec<f64> {
        let (rig, ty) = (self.rig, param.ty);
        if !param.is_fed() || rig.settings.own(param).is_some() {
            return rig.for_shader(param).numbers().into();
        }
        if ty.is_matrix() {
            let matrix = if param.meaning.vectors == Some(Vectors::Rows) {
                self.matrix(param).transpose()
            } else {
                self.matrix(param)
            };
            return (0..ty.columns())
                .flat_map(|column| matrix.col(column).as_dvec4().to_array().into_iter().take(ty.rows()))
                .collect();
        }
        let shining = param.covers.iter().map(|&light| &rig.params.lights[light]).filter(|light| rig.shines(light));
        match param.role() {
            Role::Time => vec![rig.settings.view.time],
            Role::LightCount => vec![shining.map(|light| light.slot + 1).max().unwrap_or(0) as f64],
            Role::LightMask => vec![shining.fold(0_u32, |mask, light| mask | 1 << light.slot.min(30)).into()],
            _ => self.vector(param).as_dvec4().to_array().into_iter().take(ty.rows()).collect(),
        }
    }

    fn vector(&self, param: &Param) -> Vec4 {
        let (camera, into, size) = (self.rig.camera, self.rig.to_space(param.meaning.space), self.shot.size.as_vec2());
        match param.role() {
            Role::CameraPosition => into * camera.eye.extend(1.0),
            Role::CameraDirection => into * (camera.forward() * param.meaning.shine_sign()).extend(0.0),
            Role::CameraNear => Vec4::splat(camera.depth_range().0),
            Role::CameraFar => Vec4::splat(camera.depth_range().1),
            Role::Resolution => size.extend(1.0).extend(1.0),
            Role::Mouse => (self.shot.pointer * size).extend(0.0).extend(0.0),
            _ => {
                into * (self.toward_light(param).normalize_or_zero() - camera.forward()).normalize_or_zero().extend(0.0)
            }
        }
    }

    /// From the origin to the light that `param` belongs to, or else to the first.
    fn toward_light(&self, param: &Param) -> Vec3 {
        let pose =
            self.rig.params.lights.get(param.light.unwrap_or(0)).map(|light| self.rig.pose(light)).unwrap_or_default();
        pose.position
            .or(pose.direction.map(|direction| -direction))
            .filter(|toward| toward.length() > 1e-3)
            .unwrap_or(Vec3::ONE)
    }

    fn matrix(&self, param: &Param) -> Mat4 {
        let from_world = |space| {
            if space == Space::Clip {
                self.projection * self.rig.to_space(Some(Space::View))
            } else {
                self.rig.to_space(Some(space))
            }
        };
        match (param.role(), param.meaning.route()) {
            (Role::Projection, _) if !param.meaning.inverse => self.projection,
            (_, Some((from, to))) => from_world(to) * from_world(from).inverse(),
            (Role::NormalMatrix, _) => {
                let from_model = self.rig.to_space(param.meaning.space) * from_world(Space::Model).inverse();
                Mat4::from_mat3(glam::Mat3::from_mat4(from_model).inverse().transpose())
            }
            _ => {
                let eye = self.toward_light(param).normalize() * 12.0;
                let view = look_at_mat4(eye, Vec3::ZERO, eye.normalize().any_orthonormal_vector());
                opengl::orthographic(-9.0, 9.0, -9.0, 9.0, 1.0, 24.0)
                    * view
                    * self.rig.to_space(param.meaning.space).inverse()
            }
        }
    }
}
