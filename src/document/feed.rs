//! One of the user's programs as a pass: each input gets the value that its role calls for.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::materials::material_value;
use super::paint::Shot;
use super::shadows::FLAT_SIDE;
use super::{Document, Shader};
use crate::binding::{Role, Space, Vectors};
use crate::dialect::Coverage;
use crate::interface::{Draw, Feed, Feeds, Pass, Raster, Stream, Surface};
use crate::params::{Kind, Param, Picture, Rig, Value};
use crate::rewrite::Build;
use crate::scene::{Material, Part, ensure_tangents, screen_quad, textures::Substance};

pub(super) struct Feeder<'f> {
    pub document: &'f Document,
    shader: &'f Shader,
    pub rig: Rig<'f>,
    shot: Shot,
    pub projection: Mat4,
    /// Of the scene, whether or not this program draws them.
    pub parts: Vec<Part>,
    /// The same for the same parts.
    pub geometry: (u64, usize),
}

impl<'f> Feeder<'f> {
    pub fn new(document: &'f Document, shader: &'f Shader, shot: Shot, jitter: Vec2) -> Self {
        let (rig, size, model) = (document.rig_of(&shader.params), shot.size.as_vec2(), document.model());
        let projection =
            Mat4::from_translation((2.0 * jitter / size).extend(0.0)) * rig.camera.projection(size.x / size.y);
        let floor = (document.settings.view.floor && document.bench().is_none()).then(|| model.floor(rig.placement));
        let parts: Vec<Part> = model.parts.iter().cloned().chain(floor).collect();
        Self { document, shader, rig, shot, projection, geometry: (model.id, parts.len()), parts }
    }

    /// The shadow maps that it reads are added to `passes`.
    pub fn pass(&self, name: &str, surface: Surface, passes: &mut Vec<Pass>) -> Pass {
        let (shader, settings, mut feeds) = (self.shader, self.rig.settings, Feeds::new());
        let mut of_parts = Vec::new();
        for param in shader.params.list.iter().filter(|param| param.kind == Kind::Uniform) {
            let casts = param.role() == Role::ShadowMap && self.document.bench().is_none();
            let feed = match settings.value(param) {
                Value::Picture(Picture::Auto, _) if casts => self.shadow_map(param, passes),
                Value::Picture(..) => None,
                _ if self.parts.iter().any(|part| self.of_material(param, &part.material).is_some()) => None,
                _ => Some(Feed::Numbers(self.numbers(param))),
            };
            match feed {
                Some(feed) => feeds.push((Arc::clone(&param.name), feed)),
                None => of_parts.push(param),
            }
        }
        if shader.build != Build::Exact {
            let uniforms = shader.code.live.twin_uniforms(&shader.code.values(settings));
            feeds.extend(uniforms.into_iter().map(|(name, values)| (name.into(), Feed::Numbers(values))));
        }
        let streams: Vec<_> = shader
            .params
            .attributes
            .iter()
            .map(|attribute| (attribute.name.to_string(), stream(attribute.role())))
            .collect();
        let draw = |part: &Part| {
            if streams.iter().any(|stream| matches!(stream.1, Stream::Tangent | Stream::Bitangent)) {
                ensure_tangents(&part.mesh);
            }
            let feeds = of_parts.iter().map(|param| (Arc::clone(&param.name), self.for_part(param, &part.material)));
            Draw { feeds: feeds.collect(), mesh: Arc::clone(&part.mesh), peek: None }
        };
        let draws = match shader.code.coverage {
            Coverage::Model => self.parts.iter().map(draw).collect(),
            Coverage::Screen => vec![draw(&screen())],
        };
        let (program, primitive, raster) = (Arc::clone(&shader.program), shader.code.primitive, Raster::default());
        Pass {
            name: name.into(),
            program,
            streams,
            primitive,
            feeds,
            draws,
            surface,
            face: 0,
            clear: None,
            raster,
            stamp: None,
        }
    }

    fn of_material(&self, param: &Param, material: &Material) -> Option<Value> {
        material_value(self.rig.params, param, material).filter(|_| self.rig.settings.own(param).is_none())
    }

    fn for_part(&self, param: &Param, material: &Material) -> Feed {
        if param.ty.sampler().is_some() {
            let (image, sampling) = self.document.image(param, material);
            return Feed::Image(image, sampling);
        }
        Feed::Numbers(
            self.of_material(param, material).map_or_else(|| self.numbers(param), |value| value.numbers().into()),
        )
    }

    fn numbers(&self, param: &Param) -> Vec<f64> {
        let (rig, ty) = (&self.rig, param.ty);
        if !param.is_fed() || rig.settings.own(param).is_some() {
            return rig.for_shader(param).numbers().into();
        }
        if ty.is_matrix() {
            let matrix = self.matrix(param);
            let matrix = if param.meaning.vectors == Some(Vectors::Rows) { matrix.transpose() } else { matrix };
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
            Role::ShadowSize => Vec4::splat(FLAT_SIDE as f32),
            Role::ShadowTexel => Vec4::splat(1.0 / FLAT_SIDE as f32),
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
        let from_world = |space| match space {
            Space::Clip => self.projection * self.rig.to_space(Some(Space::View)),
            space => self.rig.to_space(Some(space)),
        };
        match (param.role(), param.meaning.route()) {
            (Role::Projection, _) if !param.meaning.inverse => self.projection,
            (_, Some((from, to))) => from_world(to) * from_world(from).inverse(),
            (Role::NormalMatrix, _) => {
                let from_model = self.rig.to_space(param.meaning.space) * self.rig.placement;
                Mat4::from_mat3(Mat3::from_mat4(from_model).inverse().transpose())
            }
            _ => self.light_matrix(param) * self.rig.to_space(param.meaning.space).inverse(),
        }
    }
}

fn screen() -> Part {
    Part::new(screen_quad(), Substance::Tile.into())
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

impl Document {
    /// The part that stands for all in the inspector: the one with the most triangles.
    pub fn chief_part(&self) -> Part {
        let is_model = self.shader.as_ref().is_some_and(|shader| shader.code.coverage == Coverage::Model);
        let chief = is_model.then(|| self.model().parts.iter().max_by_key(|part| part.mesh.indices.len()).cloned());
        chief.flatten().unwrap_or_else(screen)
    }

    /// What the model gives to a uniform, whether or not the user has overruled it.
    pub fn of_model(&self, param: &Param) -> Option<Value> {
        material_value(self.params().filter(|_| param.role().is_of_surface())?, param, &self.chief_part().material)
    }

    /// What a param is at the moment, whether the scene feeds it or not.
    pub fn current(&self, param: &Param, shot: Shot) -> Value {
        match self.shader.as_ref().filter(|_| param.is_fed()) {
            Some(shader) => Value::of(param.ty, Feeder::new(self, shader, shot, Vec2::ZERO).numbers(param)),
            None => self
                .settings
                .own(param)
                .cloned()
                .or_else(|| self.of_model(param))
                .unwrap_or_else(|| param.default.clone()),
        }
    }
}
