//! The numbers that the scene gives to a uniform, by its role.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::feed::Feeder;
use super::scene::Scene;
use super::shot::Shot;
use super::wiring::Wiring;
use crate::base::interface::{Feed, SHADOW_SIDE};
use crate::lang::binding::{Role, Space, Vectors};
use crate::model::params::{Param, Value};
use crate::render::compile::PassId;

/// What a param is at the moment, whether the scene feeds it or not.
pub fn current_value(scene: Scene, param: &Param, shot: Shot) -> Value {
    if !param.is_fed() {
        let of_model = scene.of_model(param).filter(|_| scene.settings.own(param).is_none());
        return of_model.unwrap_or_else(|| scene.settings.value(param).clone());
    }
    let wiring = Wiring::new(scene.pipeline, scene.settings);
    Value::of(param.ty, Feeder::new(scene, &wiring, shot, Vec2::ZERO).numbers(scene.pipeline.main_id, param))
}

/// Lends `user` a function that gives the numbers that the main pass is fed for a param.
pub fn with_uniforms<T>(scene: Scene, shot: Shot, user: impl FnOnce(&dyn Fn(&Param) -> Vec<f64>) -> T) -> T {
    let wiring = Wiring::new(scene.pipeline, scene.settings);
    let feeder = Feeder::new(scene, &wiring, shot, Vec2::ZERO);
    user(&|param| feeder.numbers(scene.pipeline.main_id, param))
}

impl Feeder<'_> {
    pub fn numbers(&self, pass: PassId, param: &Param) -> Vec<f64> {
        let numbers = self.before_projection(pass, param);
        if param.meaning.space != Some(Space::Clip) || !param.ty.is_spatial() {
            return numbers;
        }
        // The rig knows nothing of the picture's shape, so it has left this point in world space.
        let point = Value::Numbers(numbers);
        let projected = self.projection * self.rig.to_space(Some(Space::View)) * point.xyz().extend(1.0);
        point.with_xyz(projected.truncate()).numbers().into()
    }

    fn before_projection(&self, pass: PassId, param: &Param) -> Vec<f64> {
        let rig = &self.rig;
        if !param.is_fed() || rig.settings.own(param).is_some() {
            return rig.for_shader(param).numbers().into();
        }
        let components = |vector: Vec4| vector.as_dvec4().to_array().into_iter().take(param.ty.rows());
        if param.ty.is_matrix() {
            let mut matrix = self.matrix(param);
            if param.meaning.vectors == Some(Vectors::Rows) {
                matrix = matrix.transpose();
            }
            return (0..param.ty.columns()).flat_map(|column| components(matrix.col(column))).collect();
        }
        let shining = param.covers.iter().map(|&light| &rig.params.lights[light]).filter(|light| rig.shines(light));
        match param.role() {
            Role::Time => vec![rig.settings.view.time],
            Role::Frame => vec![self.moment.frame.into()],
            Role::LightCount => vec![shining.map(|light| light.slot + 1).max().unwrap_or(0) as f64],
            Role::LightMask => vec![shining.fold(0_u32, |mask, light| mask | 1 << light.slot.min(30)).into()],
            _ => components(self.vector(pass, param)).collect(),
        }
    }

    fn vector(&self, pass: PassId, param: &Param) -> Vec4 {
        let camera = self.rig.camera;
        let from_world = self.rig.to_space(param.meaning.space);
        let size = self.size(pass);
        match param.role() {
            Role::CameraPosition => from_world * camera.eye.extend(1.0),
            Role::CameraDirection => from_world * (camera.forward() * param.meaning.shine_sign()).extend(0.0),
            Role::CameraNear => Vec4::splat(camera.depth_range().0),
            Role::CameraFar => Vec4::splat(camera.depth_range().1),
            Role::CameraDistance => Vec4::splat(camera.eye.distance(camera.target)),
            Role::ModelRadius => {
                let bounds = self.scene.bounds();
                Vec4::splat(bounds.high.distance(bounds.centre()))
            }
            Role::Resolution => size.as_vec2().extend(1.0).extend(1.0),
            Role::Viewport => Vec4::new(0.0, 0.0, size.width as f32, size.height as f32),
            Role::Texel => size.as_vec2().recip().extend(1.0).extend(1.0),
            Role::MapSize | Role::ChosenSize => self.map_size(pass, param).unwrap_or_default().extend(1.0).extend(1.0),
            Role::Mouse => (self.moment.pointer * size.as_vec2()).extend(0.0).extend(0.0),
            Role::Drag => self.moment.mouse(size),
            Role::TimeStep => Vec4::splat(self.moment.step),
            Role::FrameRate => Vec4::splat(1.0 / self.moment.step),
            Role::Date => self.moment.date,
            Role::ShadowSize => Vec4::splat(SHADOW_SIDE as f32),
            Role::ShadowTexel => Vec4::splat(1.0 / SHADOW_SIDE as f32),
            // The half vector is the only role that is left.
            _ => {
                let sum = self.toward_light(param).normalize_or_zero() - camera.forward();
                from_world * sum.normalize_or_zero().extend(0.0)
            }
        }
    }

    /// The size of the sampler that `param` is named after.
    fn map_size(&self, pass: PassId, param: &Param) -> Option<Vec2> {
        let sampler = self.rig.params.get(&param.name.replace("Resolution", "").replace(['[', ']'], ""))?;
        let size = match self.drawn(pass, sampler) {
            Some(Feed::Drawn(surface, ..)) => surface.format.size,
            Some(Feed::Image(image, _)) => image.size,
            _ if param.role() == Role::ChosenSize => self.scene.chosen_image(sampler)?.size,
            _ => self.scene.image(sampler, &self.scene.chief_part().material).0.size,
        };
        Some(size.as_vec2())
    }

    /// The way from the origin to the light that `param` belongs to, or else to the first.
    fn toward_light(&self, param: &Param) -> Vec3 {
        let light = self.rig.params.lights.get(param.light.unwrap_or(0));
        let pose = light.map(|light| self.rig.pose(light)).unwrap_or_default();
        let toward = pose.position.or(pose.direction.map(|direction| -direction));
        toward.filter(|toward| toward.length() > 1e-3).unwrap_or(Vec3::ONE)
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
