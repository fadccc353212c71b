//! One of the user's programs as a pass: each input gets the value that its role calls for.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::materials::material_value;
use super::paint::Shot;
use super::wiring::Wiring;
use super::{Document, Moment};
use crate::base::interface::{
    Draw, Feed, Feeds, Filter, KEYBOARD, Pass, Raster, SHADOW_SIDE, Sampling, Stream, Surface, Type, Wrap,
};
use crate::lang::binding::{Role, Space, Vectors};
use crate::lang::dialects::Coverage;
use crate::lang::rewrite::Build;
use crate::model::params::{Param, Picture, Rig, Value};
use crate::model::scene::{Material, Part, corners, ensure_tangents, screen_quad, textures::Substance};

#[derive(Clone)]
pub(super) struct Feeder<'f> {
    pub document: &'f Document,
    pub wiring: &'f Wiring<'f>,
    pub rig: Rig<'f>,
    pub shot: Shot,
    pub moment: Moment,
    pub projection: Mat4,
    /// Of the scene, whether or not this program draws them.
    pub parts: Vec<Part>,
    /// The same for the same parts.
    pub geometry: (u64, usize),
    /// It feeds a pass that draws a shadow map, which therefore reads none.
    pub is_casting: bool,
}

impl<'f> Feeder<'f> {
    pub fn new(document: &'f Document, wiring: &'f Wiring<'f>, shot: Shot, jitter: Vec2) -> Self {
        let (rig, size, model) =
            (document.rig_of(&wiring.passes[wiring.main].params), shot.size.as_vec2(), document.model());
        let projection =
            Mat4::from_translation((2.0 * jitter / size).extend(0.0)) * rig.camera.projection(size.x / size.y);
        let floor = (document.settings.view.floor && document.bench().is_none()).then(|| model.floor(rig.placement));
        let parts: Vec<Part> = model.parts.iter().cloned().chain(floor).collect();
        let moment = shot.moment.unwrap_or(Moment::at(0.0));
        Self {
            document,
            wiring,
            rig,
            shot,
            moment,
            projection,
            geometry: (model.id, parts.len()),
            parts,
            is_casting: false,
        }
    }

    /// The shadow maps that it reads are added to `passes`.
    pub fn pass(&self, index: usize, surface: Surface, passes: &mut Vec<Pass>) -> Pass {
        let (shader, settings, mut feeds) = (self.wiring.passes[index], self.rig.settings, Feeds::new());
        let mut of_parts = Vec::new();
        for param in shader.interface.uniforms.iter().filter_map(|uniform| self.rig.params.get(&uniform.name)) {
            let casts = param.role() == Role::ShadowMap && !self.is_casting && self.document.bench().is_none();
            let feed = match settings.value(param) {
                Value::Picture(Picture::Auto, _) if casts => self.shadow_map(param, passes),
                Value::Picture(..) => self.drawn(index, param),
                _ if self.parts.iter().any(|part| self.of_material(param, &part.material).is_some()) => None,
                _ => Some(Feed::Numbers(self.numbers(index, param))),
            };
            match feed {
                Some(feed) => feeds.push((Arc::clone(&param.name), feed)),
                None => of_parts.push(param),
            }
        }
        if shader.build != Build::Exact {
            let uniforms = shader.code.live.variant_uniforms(&shader.code.values(settings));
            feeds.extend(uniforms.into_iter().map(|(name, values)| (name.into(), Feed::Numbers(values))));
        }
        let streams: Vec<_> =
            shader.params.attributes.iter().map(|attribute| (attribute.name.to_string(), stream(attribute))).collect();
        let draw = |part: &Part| {
            if streams.iter().any(|stream| matches!(stream.1, Stream::Tangent | Stream::Bitangent)) {
                ensure_tangents(&part.mesh);
            }
            let feeds =
                of_parts.iter().map(|param| (Arc::clone(&param.name), self.for_part(index, param, &part.material)));
            Draw { feeds: feeds.collect(), mesh: Arc::clone(&part.mesh), peek: None }
        };
        let draws = match shader.code.coverage {
            Coverage::Model => self.parts.iter().map(draw).collect(),
            Coverage::Screen => vec![draw(&screen())],
            Coverage::Corners(vertices) => vec![draw(&Part::new(corners(vertices), Substance::Tile.into()))],
        };
        let (program, primitive, raster) = (Arc::clone(&shader.program), shader.code.primitive, Raster::default());
        Pass {
            name: shader.code.slot.name.as_str().into(),
            program,
            streams,
            primitive,
            feeds,
            draws,
            surface,
            face: 0,
            clear: None,
            raster,
            content_hash: None,
        }
    }

    /// For a sampler that reads a pass or the keyboard.
    fn drawn(&self, pass: usize, param: &Param) -> Option<Feed> {
        let Value::Picture(Picture::Pass(name), options) = self.rig.settings.value(param) else { return None };
        let sampling = options.over(Sampling::new(Wrap::Clamp, Filter::Linear));
        let drawn = self.wiring.read(pass, name).filter(|_| param.ty == Type::SAMPLER_2D);
        let keyboard = || (name == KEYBOARD).then(|| Feed::Image(self.moment.keyboard(), sampling));
        drawn.map(|(surface, plane)| Feed::Drawn(surface, plane, sampling)).or_else(keyboard)
    }

    /// Of the sampler that `param` is named after.
    fn map_size(&self, pass: usize, param: &Param) -> Option<Vec2> {
        let sampler = self.rig.params.get(&param.name.replace("Resolution", "").replace(['[', ']'], ""))?;
        let size = match self.drawn(pass, sampler) {
            Some(Feed::Drawn(surface, ..)) => surface.format.size,
            Some(Feed::Image(image, _)) => image.size,
            _ if param.role() == Role::ChosenSize => self.document.chosen_image(sampler)?.size,
            _ => self.document.image(sampler, &self.document.chief_part().material).0.size,
        };
        Some(size.as_vec2())
    }

    fn of_material(&self, param: &Param, material: &Material) -> Option<Value> {
        material_value(self.rig.params, param, material).filter(|_| self.rig.settings.own(param).is_none())
    }

    fn for_part(&self, pass: usize, param: &Param, material: &Material) -> Feed {
        if param.ty.sampler().is_some() {
            let (image, sampling) = self.document.image(param, material);
            return Feed::Image(image, sampling);
        }
        Feed::Numbers(
            self.of_material(param, material).map_or_else(|| self.numbers(pass, param), |value| value.numbers().into()),
        )
    }

    fn numbers(&self, pass: usize, param: &Param) -> Vec<f64> {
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
            Role::Frame => vec![self.moment.frame.into()],
            Role::LightCount => vec![shining.map(|light| light.slot + 1).max().unwrap_or(0) as f64],
            Role::LightMask => vec![shining.fold(0_u32, |mask, light| mask | 1 << light.slot.min(30)).into()],
            _ => self.vector(pass, param).as_dvec4().to_array().into_iter().take(ty.rows()).collect(),
        }
    }

    fn vector(&self, pass: usize, param: &Param) -> Vec4 {
        let (camera, into, size) = (self.rig.camera, self.rig.to_space(param.meaning.space), self.wiring.size(pass));
        match param.role() {
            Role::CameraPosition => into * camera.eye.extend(1.0),
            Role::CameraDirection => into * (camera.forward() * param.meaning.shine_sign()).extend(0.0),
            Role::CameraNear => Vec4::splat(camera.depth_range().0),
            Role::CameraFar => Vec4::splat(camera.depth_range().1),
            Role::CameraDistance => Vec4::splat(camera.eye.distance(camera.target)),
            Role::ModelRadius => Vec4::splat(self.document.bounds().high.distance(self.document.bounds().centre())),
            Role::Resolution => size.as_vec2().extend(1.0).extend(1.0),
            Role::Texel => size.as_vec2().recip().extend(1.0).extend(1.0),
            Role::MapSize | Role::ChosenSize => self.map_size(pass, param).unwrap_or_default().extend(1.0).extend(1.0),
            Role::Mouse => (self.moment.pointer * size.as_vec2()).extend(0.0).extend(0.0),
            Role::Drag => self.moment.mouse(size),
            Role::TimeStep => Vec4::splat(self.moment.step),
            Role::FrameRate => Vec4::splat(1.0 / self.moment.step),
            Role::Date => self.moment.date,
            Role::ShadowSize => Vec4::splat(SHADOW_SIDE as f32),
            Role::ShadowTexel => Vec4::splat(1.0 / SHADOW_SIDE as f32),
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

fn stream(attribute: &Param) -> Stream {
    match attribute.role() {
        Role::Position => Stream::Position,
        Role::Normal => Stream::Normal,
        Role::Uv => Stream::Uv,
        Role::VertexColor => Stream::Color,
        Role::Tangent => Stream::Tangent,
        Role::Bitangent => Stream::Bitangent,
        Role::Weights => Stream::Constant([1.0, 0.0, 0.0, 0.0]),
        Role::None if attribute.default.numbers().first() == Some(&1.0) => Stream::Constant([1.0; 4]),
        _ => Stream::Constant([0.0, 0.0, 0.0, 1.0]),
    }
}

impl Document {
    /// The part that stands for all in the inspector: the one with the most triangles.
    pub fn chief_part(&self) -> Part {
        let chief =
            self.draws_model().then(|| self.model().parts.iter().max_by_key(|part| part.mesh.indices.len()).cloned());
        chief.flatten().unwrap_or_else(screen)
    }

    /// What the model gives to a uniform, whether or not the user has overruled it.
    pub fn of_model(&self, param: &Param) -> Option<Value> {
        material_value(self.params().filter(|_| param.role().is_of_surface())?, param, &self.chief_part().material)
    }

    /// What a param is at the moment, whether the scene feeds it or not.
    pub fn current(&self, param: &Param, shot: Shot) -> Value {
        match self.shader.as_ref().filter(|_| param.is_fed()) {
            Some(shader) => {
                let wiring = Wiring::new(self, shader, shot);
                Value::of(param.ty, Feeder::new(self, &wiring, shot, Vec2::ZERO).numbers(wiring.main, param))
            }
            None => self
                .settings
                .own(param)
                .cloned()
                .or_else(|| self.of_model(param))
                .unwrap_or_else(|| param.default.clone()),
        }
    }
}
