//! What a light sees of the scene: its matrix, and the passes that draw its shadow map.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::camera::rh::{proj::opengl, view::look_at_mat4};
use glam::{Mat4, Vec3, Vec4};

use super::built_in::{self, numbers};
use super::feed::Feeder;
use crate::base::interface::{
    CUBE_FACES, FARTHEST, Feed, Filter, Format, Layout, MOST_FACES, Pass, Plane, Precision, SHADOW_SIDE, Sampling,
    Size, Surface, Wrap, first_index,
};
use crate::lang::binding::{Form, LightKind, Role};
use crate::lang::glsl::name::Name;
use crate::model::params::{Light, Param};
use crate::model::scene::Bounds;

const CUBE_SIDE: u32 = 768;
/// Like the full side, it is no power of two. llvmpipe would compile the shader again for one that is.
const REDUCED_CUBE_SIDE: u32 = 240;
/// One flat map can cover this many degrees from its axis.
const WIDEST: f32 = 80.0;
/// This is covered for a light that has no cone, and stands among the things that it lights.
const WIDE: f32 = 65.0;
const NEAREST: f32 = 0.05;
/// A map leaves this much room around a model whose vertices the shader displaces. The model's own radius is 1.
const DISPLACEMENT: f32 = 1.0;

impl Feeder<'_> {
    /// The light that a shadow map or a light's matrix goes with. Of those that it could serve, it is the one of its own
    /// index that shines and suits it best.
    fn caster(&self, param: &Param) -> Option<&Light> {
        let rig = &self.rig;
        let lights = &rig.params.lights;
        let is_cube = param.ty.sampler().is_some_and(|sampler| sampler.layout == Layout::Cube);
        let order = if is_cube {
            [LightKind::Point, LightKind::Spot, LightKind::Directional]
        } else {
            [LightKind::Directional, LightKind::Spot, LightKind::Point]
        };
        let candidates =
            lights.iter().enumerate().filter(|(index, _)| param.covers.is_empty() || param.covers.contains(index));
        // The index of a cascade says nothing of which light it is for.
        let index = first_index(&param.name).filter(|_| !Name::new(&param.name).has("cascade*|split*|csm"));
        candidates.map(|(_, light)| light).min_by_key(|light| {
            let is_other = index.is_some_and(|index| index != light.slot);
            (is_other, !rig.shines(light), order.iter().position(|kind| *kind == rig.kind(light)))
        })
    }

    fn placed_bounds(&self) -> Vec<Bounds> {
        let margin = if self.displaces() { DISPLACEMENT } else { 0.0 };
        let widened = |bounds: Bounds| Bounds::of([bounds.low - margin, bounds.high + margin].into_iter());
        self.parts.iter().map(|part| widened(part.bounds.placed(self.rig.placement))).collect()
    }

    /// The matrix from the world to the light's clip space.
    fn light_view(&self, param: &Param) -> Mat4 {
        let light = self.caster(param);
        let parts = self.placed_bounds();
        let corners = || parts.iter().flat_map(|part| part.corners());
        let pose = light.map(|light| self.rig.pose(light)).unwrap_or_default();
        let centre = Bounds::of(corners()).centre();
        let kind = light.map_or(LightKind::Directional, |light| self.rig.kind(light));
        let looking = |eye: Vec3, way: Vec3| {
            look_at_mat4(eye, eye + way, if way.y.abs() > 0.999 { Vec3::NEG_Z } else { Vec3::Y })
        };
        let axis = pose.direction.filter(|_| kind != LightKind::Point);
        let Some(eye) = pose.position.filter(|_| kind != LightKind::Directional && !param.meaning.is_parallel) else {
            let way = axis.or_else(|| (-pose.position?).try_normalize()).unwrap_or(Vec3::NEG_ONE.normalize());
            let view = looking(centre, way);
            let Bounds { low, high, .. } = Bounds::of(corners().map(|corner| view.transform_point3(corner)));
            let low = low - NEAREST;
            let high = high + NEAREST;
            return opengl::orthographic(low.x, high.x, low.y, high.y, -high.z, -low.z) * view;
        };
        let toward_centre = (centre - eye).normalize_or(Vec3::NEG_Y);
        let spread =
            corners().map(|corner| (corner - eye).angle_between(toward_centre).to_degrees()).fold(1.0, f32::max);
        let cone = light
            .and_then(|light| self.rig.params.member(light, Role::OuterCone))
            .map(|cone| self.rig.cone(cone) as f32);
        let (way, half_angle) = match axis {
            Some(axis) => (axis, cone.unwrap_or(WIDE).clamp(1.0, WIDEST)),
            None if spread < WIDE => (toward_centre, spread),
            // Most of what it misses is then above it, where there is least.
            None => ((toward_centre + 0.5 * Vec3::NEG_Y).normalize_or(Vec3::NEG_Y), WIDE),
        };
        // Shaders' biases are in steps of depth, which are the more even the farther off the near plane is.
        let nearest = parts.iter().map(|part| part.distance(eye)).fold(f32::MAX, f32::min);
        let near = (0.9 * nearest * half_angle.to_radians().cos().max(0.5)).max(NEAREST);
        let far = corners().map(|corner| corner.distance(eye)).fold(2.0 * near, f32::max) * 1.01;
        opengl::perspective(2.0 * half_angle.to_radians(), 1.0, near, far) * looking(eye, way)
    }

    /// The matrix from the world to the light's map, in the form that the shader expects.
    pub(super) fn light_matrix(&self, param: &Param) -> Mat4 {
        let shift = match param.meaning.form {
            Some(Form::Biased) => Vec3::splat(0.5),
            Some(Form::DepthBiased) => Vec3::Z * 0.5,
            _ => Vec3::ZERO,
        };
        Mat4::from_translation(shift) * Mat4::from_scale(1.0 - shift) * self.light_view(param)
    }

    /// What a shadow sampler reads. Its passes are added to `passes`, unless the same are there already.
    pub(super) fn shadow_map(&self, param: &Param, passes: &mut Vec<Pass>) -> Option<Feed> {
        let sampler = param.ty.sampler().filter(|sampler| sampler.layout.holds_shadows())?;
        let is_cube = sampler.layout == Layout::Cube;
        let has_color = !sampler.compares && (is_cube || param.meaning.form == Some(Form::Moments));
        let is_reduced = is_cube && self.shot.is_reduced;
        let side = match sampler.layout {
            Layout::Cube if is_reduced => REDUCED_CUBE_SIDE,
            Layout::Cube => CUBE_SIDE,
            _ => SHADOW_SIDE,
        };
        let (views, units) = match sampler.layout {
            Layout::Cube => self.cube(param, sampler.compares)?,
            Layout::Layers => (self.layers(param), [0.0; 2]),
            _ => (vec![self.light_view(param)], [0.0; 2]),
        };
        let format = Format {
            size: Size::new(side, side),
            layout: sampler.layout,
            layers: if is_cube { 1 } else { views.len() },
            color: has_color.then_some(Precision::Pairs),
            outputs: 1,
            has_depth: true,
        };
        // A reduced cube has a surface of its own, so that the full one is still there after a drag of the camera.
        let earlier_maps = passes.iter().filter(|pass| pass.raster.casts && pass.face == 0).count();
        let index = 2 * earlier_maps + usize::from(is_reduced);
        let mut surface = Surface::of(&self.scene.owners.shadow_maps, index, format);
        let feeds = vec![
            numbers("rlx_side", &[side as f32]),
            numbers("rlx_colorUnit", &units[..1]),
            numbers("rlx_depthUnit", &units[1..]),
        ];
        let program = if is_cube { &built_in::DISTANCE } else { &built_in::DEPTH };
        let blank = built_in::cover(&param.name, program, surface.clone(), feeds);
        let faces: Vec<Pass> = views.into_iter().map(|view| self.cast(&blank, view)).collect();
        let mut hasher = DefaultHasher::new();
        (self.geometry, has_color, sampler.layout).hash(&mut hasher);
        for pass in &faces {
            self.hash_inputs(pass, &mut hasher);
        }
        let content_hash = Some(hasher.finish());
        if let Some(same) = passes.iter().find(|pass| pass.content_hash == content_hash) {
            surface = same.surface.clone();
        } else {
            for (face, mut pass) in faces.into_iter().enumerate() {
                pass.face = face;
                pass.content_hash = content_hash;
                pass.raster.casts = true;
                pass.clear = Some(Vec4::splat(if is_cube { FARTHEST } else { 1.0 }));
                passes.push(pass);
            }
        }
        let filter = if sampler.compares || (has_color && !is_cube) { Filter::Linear } else { Filter::Nearest };
        let plane = if has_color { Plane::COLOR } else { Plane::Depth };
        let mut sampling = Sampling::new(Wrap::Unshadowed, filter);
        sampling.decoding.is_red_only = self.scene.pipeline.main().analysis.is_core;
        Some(Feed::Drawn(surface, plane, sampling))
    }

    /// For each layer of an array, the view of the light's matrix with that index. GL takes the last layer for any
    /// beyond it, so cascades, which are all one view, need only one.
    fn layers(&self, param: &Param) -> Vec<Mat4> {
        let matrices =
            self.rig.params.list.iter().filter(|own| own.role() == Role::LightMatrix && own.covers == param.covers);
        let of_index = |index| matrices.clone().find(|own| first_index(&own.name) == Some(index));
        let mut views: Vec<Mat4> = (0..MOST_FACES).map_while(of_index).map(|own| self.light_view(own)).collect();
        views.truncate(views.windows(2).rposition(|pair| pair[0] != pair[1]).map_or(1, |last| last + 2));
        if views.is_empty() { vec![self.light_view(param)] } else { views }
    }

    /// The matrix of each face, and the distances that are 1 in the colour and in the depth.
    fn cube(&self, param: &Param, compares: bool) -> Option<(Vec<Mat4>, [f32; 2])> {
        let eye = self.rig.pose(self.caster(param)?).position?;
        let far = self
            .placed_bounds()
            .iter()
            .flat_map(|part| part.corners())
            .map(|corner| corner.distance(eye))
            .fold(1.0, f32::max)
            * 1.2;
        let unit = self.rig.params.list.iter().find(|param| param.role() == Role::ShadowFar);
        let unit = unit.map_or(1.0, |param| self.rig.settings.value(param).scalar() as f32);
        let projection = opengl::perspective(std::f32::consts::FRAC_PI_2, 1.0, NEAREST, far);
        let views = CUBE_FACES.iter().map(|&[middle, _, up]| projection * look_at_mat4(eye, eye + middle, up));
        Some((views.collect(), [unit, if compares { unit } else { far }]))
    }
}
