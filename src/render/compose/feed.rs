//! Makes a pass of one of the user's programs: its surface, its meshes, and a value for each of its inputs.

use std::sync::Arc;

use glam::{Mat4, Vec2};

use super::materials::{floor_color, material_value};
use super::moment::Moment;
use super::scene::Scene;
use super::shot::Shot;
use super::wiring::{Readers, Source, Wiring};
use crate::base::interface::{
    Blending, Draw, Feed, Feeds, Filter, Format, KEYBOARD, LONGEST_SIDE, Pass, Plane, Precision, Raster, Sampling,
    Size, Stream, Surface, SurfaceOwner, Type, Wrap,
};
use crate::lang::binding::Role;
use crate::lang::dialects::{Coverage, Duty, Extent};
use crate::lang::rewrite::Build;
use crate::model::params::{Param, PassChoices, Picture, Rig, Value};
use crate::model::scene::textures::Substance;
use crate::model::scene::{Material, ModelSource, Part, corners, ensure_tangents, screen_quad};
use crate::render::compile::PassId;

/// What all the passes of one frame are fed from.
#[derive(Clone)]
pub(super) struct Feeder<'f> {
    pub scene: Scene<'f>,
    pub wiring: &'f Wiring<'f>,
    pub rig: Rig<'f>,
    pub shot: Shot,
    pub moment: Moment,
    pub projection: Mat4,
    /// These are the model's parts and the floor, whether or not a pass draws them.
    pub parts: Vec<Part>,
    /// It is the same for the same parts.
    pub geometry: (u64, usize),
    /// It owns the surfaces of the user's passes.
    pub buffers: Arc<SurfaceOwner>,
    /// It feeds a pass that draws a shadow map, which therefore reads none.
    pub is_casting: bool,
}

impl<'f> Feeder<'f> {
    pub fn new(scene: Scene<'f>, wiring: &'f Wiring<'f>, shot: Shot, jitter: Vec2) -> Self {
        let rig = scene.rig();
        let size = shot.size.as_vec2();
        let shift = Mat4::from_translation((2.0 * jitter / size).extend(0.0));
        let model = scene.model();
        let mut parts = model.parts.clone();
        if scene.settings.view.floor && scene.bench().is_none() {
            parts.push(model.floor(rig.placement));
        }
        Self {
            scene,
            wiring,
            projection: shift
                * Mat4::from_scale(Vec2::splat(shot.zoom).extend(1.0))
                * rig.camera.projection(size.x / size.y),
            rig,
            shot,
            moment: shot.moment.unwrap_or(Moment::at(0.0)),
            geometry: (model.id, parts.len()),
            parts,
            buffers: if shot.moment.is_some() { Arc::clone(&scene.owners.buffers) } else { Arc::default() },
            is_casting: false,
        }
    }

    /// What the user has chosen for a pass.
    pub fn choices(&self, pass: PassId) -> PassChoices {
        self.scene.settings.passes.get(&self.scene.pipeline[pass].analysis.slot.name).copied().unwrap_or_default()
    }

    /// How a pass after the main one mixes with the pass before it.
    pub fn blending(&self, pass: PassId) -> Blending {
        let pipeline = self.scene.pipeline;
        let usual = if pipeline[pass].analysis.slot.duty == Duty::Added { Blending::Add } else { Blending::Off };
        let chosen = self.choices(pass).blending.filter(|_| pipeline.can_blend(pass));
        chosen.unwrap_or(usual)
    }

    /// A pass that is blended draws on the surface of the one before it.
    fn surface_owner(&self, pass: PassId) -> PassId {
        let earlier = pass.previous().filter(|_| self.blending(pass) != Blending::Off);
        earlier.map_or(pass, |earlier| self.surface_owner(earlier))
    }

    pub fn size(&self, pass: PassId) -> Size {
        let pass = self.surface_owner(pass);
        let scale = self.choices(pass).scale;
        match scale.map_or(self.scene.pipeline[pass].analysis.slot.extent, Extent::Share) {
            Extent::Share(share) => {
                let most = LONGEST_SIDE as f32 / self.shot.size.as_vec2().max_element();
                self.shot.size.scaled(share.min(most))
            }
            Extent::Fixed(size) => size,
        }
    }

    /// Where `pass` drew that many frames ago.
    ///
    /// A pass that the next frame reads has two surfaces, and draws on them in turn. So a frame can be drawn again, with
    /// other values or from another angle, and still starts from what the frame before it left.
    pub fn surface(&self, pass: PassId, frames_ago: u32) -> Surface {
        let pass = self.surface_owner(pass);
        let is_second = self.wiring.readers(pass) == Readers::NextFrame && self.moment.frame % 2 != frames_ago % 2;
        let has_depth = self.scene.pipeline[pass].draws_model();
        let outputs = self.scene.pipeline[pass].analysis.slot.outputs.len().max(1);
        let precision = self.choices(pass).format.unwrap_or_default().precision();
        let format = Format { has_depth, outputs, ..Format::flat(self.size(pass), precision) };
        Surface::of(&self.buffers, 1 + 2 * pass.index() + usize::from(is_second), format)
    }

    pub fn normals_surface(&self) -> Surface {
        Surface::of(&self.buffers, 0, Format { has_depth: true, ..Format::flat(self.shot.size, Precision::Floats) })
    }

    /// The shadow maps that it reads are added to `passes`.
    pub fn pass(&self, id: PassId, surface: Surface, passes: &mut Vec<Pass>) -> Pass {
        let own = &self.scene.pipeline[id];
        let mut feeds = Feeds::new();
        let mut by_part = Vec::new();
        for param in own.interface.uniforms.iter().filter_map(|uniform| self.rig.params.get(&uniform.name)) {
            match self.for_all_parts(id, param, passes) {
                Some(feed) => feeds.push((Arc::clone(&param.name), feed)),
                None => by_part.push(param),
            }
        }
        if own.build != Build::Exact {
            let uniforms = own.analysis.live.variant_uniforms(&self.scene.settings.number_values(&own.analysis));
            feeds.extend(uniforms.into_iter().map(|(name, values)| (name.into(), Feed::Numbers(values))));
        }
        let settings = self.scene.settings;
        let grey = settings.opening.grey.filter(|_| !matches!(settings.model, Some(ModelSource::File(_))));
        let stream_of = |attribute: &Param| match (stream(attribute), grey) {
            (Stream::Color, Some(grey)) => Stream::Constant([grey, grey, grey, 1.0]),
            (usual, _) => usual,
        };
        let streams: Vec<(String, Stream)> =
            own.params.attributes.iter().map(|attribute| (attribute.name.to_string(), stream_of(attribute))).collect();
        let needs_tangents = streams.iter().any(|(_, stream)| matches!(stream, Stream::Tangent | Stream::Bitangent));
        let draw = |part: &Part| {
            if needs_tangents {
                ensure_tangents(&part.mesh);
            }
            let feed = |param: &&Param| (Arc::clone(&param.name), self.for_part(id, param, &part.material));
            Draw { feeds: by_part.iter().map(feed).collect(), mesh: Arc::clone(&part.mesh), peek: None }
        };
        let draws = match own.analysis.coverage {
            Coverage::Model => self.parts.iter().map(draw).collect(),
            Coverage::Screen => vec![draw(&Part::new(screen_quad(), Substance::Tile.into()))],
            Coverage::Corners(vertices) => vec![draw(&Part::new(corners(vertices), Substance::Tile.into()))],
        };
        Pass {
            name: own.analysis.slot.name.as_str().into(),
            program: Arc::clone(&own.program),
            streams,
            primitive: own.analysis.primitive,
            feeds,
            draws,
            surface,
            face: 0,
            clear: None,
            raster: Raster::default(),
            content_hash: None,
        }
    }

    /// It is `None` for an input that depends on the material of the part that is drawn.
    fn for_all_parts(&self, pass: PassId, param: &Param, passes: &mut Vec<Pass>) -> Option<Feed> {
        let has_shadows = !self.is_casting && self.scene.bench().is_none();
        match self.scene.settings.value(param) {
            Value::Picture(Picture::Auto, _) if has_shadows && param.role() == Role::ShadowMap => {
                self.shadow_map(param, passes)
            }
            Value::Picture(..) => self.drawn(pass, param),
            _ if self.parts.iter().any(|part| self.of_material(param, &part.material).is_some()) => None,
            _ => Some(Feed::Numbers(self.numbers(pass, param))),
        }
    }

    /// What a sampler gets that reads a pass or the keyboard. Of a pass that has yet to run, it gets the last frame.
    pub fn drawn(&self, reader: PassId, param: &Param) -> Option<Feed> {
        let Value::Picture(Picture::Pass(name), options) = self.scene.settings.value(param) else { return None };
        let sampling = options.over(Sampling::new(Wrap::Clamp, Filter::Linear));
        match self.wiring.source_of(reader, param).filter(|_| param.ty == Type::SAMPLER_2D) {
            Some(Source::Pass(read, plane)) => {
                // A mixture of two surfaces' positions or normals belongs to neither.
                let is_geometry = self.scene.pipeline[read].analysis.slot.duty == Duty::Geometry;
                let sampling =
                    if is_geometry { options.over(Sampling::new(Wrap::Clamp, Filter::Nearest)) } else { sampling };
                Some(Feed::Drawn(self.surface(read, u32::from(reader <= read)), plane, sampling))
            }
            Some(Source::Normals) => Some(Feed::Drawn(self.normals_surface(), Plane::COLOR, sampling)),
            None => (name == KEYBOARD).then(|| Feed::Image(self.moment.keyboard(), sampling)),
        }
    }

    fn of_material(&self, param: &Param, material: &Material) -> Option<Value> {
        if material.is_floor {
            return floor_color(self.rig.params, param, self.scene.settings.value(param));
        }
        material_value(self.rig.params, param, material).filter(|_| self.scene.settings.own(param).is_none())
    }

    fn for_part(&self, pass: PassId, param: &Param, material: &Material) -> Feed {
        if param.ty.sampler().is_some() {
            let (image, sampling) = self.scene.image(param, material);
            return Feed::Image(image, sampling);
        }
        match self.of_material(param, material) {
            Some(value) => Feed::Numbers(value.numbers().into()),
            None => Feed::Numbers(self.numbers(pass, param)),
        }
    }
}

pub fn stream(attribute: &Param) -> Stream {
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
