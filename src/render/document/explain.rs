//! Says why a picture is black or empty, by experiment.

use glam::Vec3;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Image, Size, is_counted};
use crate::lang::binding::{LightKind, Role};
use crate::model::params::{Param, ParamKind, Settings, Value};
use crate::render::compose::{Scene, Shot, UNDRAWN, Wiring};
use crate::render::draw::photograph;
use crate::render::gpu::Gpu;

/// A colour with no channel above this looks black.
const BLACK: f32 = 0.025;
const MOST_EXPERIMENTS: usize = 24;
const LONGEST_SIDE: f32 = 64.0;
/// A shader that moves is looked at again after this many seconds.
const WAITS: [f64; 3] = [1.0, 5.0, 20.0];

/// Whether nothing but black and the background is to be seen.
pub fn looks_blank(picture: &Image, background: Vec3) -> bool {
    let brightest = background.max(Vec3::splat(BLACK)) + 0.004;
    let is_blank = |color: Vec3| {
        // Smoothed edges lie between the two.
        let is_dimmed_background = || (color.normalize() - background.normalize_or_zero()).length() < 0.2;
        color.cmple(brightest).all() && (color.max_element() <= BLACK || is_dimmed_background())
    };
    picture.iter().all(|texel| is_blank(texel.truncate()))
}

/// The likeliest reason why the picture, which [`looks_blank`], shows nothing.
pub fn blank_picture(gpu: &mut Gpu, scene: Scene, size: Size) -> Option<Diagnostic> {
    // A picture that builds up from frame to frame may well start black.
    if Wiring::new(scene.pipeline, scene.settings).has_feedback() {
        return None;
    }
    let small = size.scaled((LONGEST_SIDE / size.as_vec2().max_element()).min(1.0));
    let mut inquiry = Inquiry { gpu, scene, shot: Shot::plain(small).in_floats() };
    let pixels = inquiry.pixels(scene.settings)?;
    if shows(&pixels) {
        return None;
    }
    Some(inquiry.cause(&pixels)?.in_file(&scene.pipeline.main().analysis.main))
}

fn shows(pixels: &[Vec3]) -> bool {
    pixels.iter().any(|pixel| pixel.is_finite() && pixel.max_element() > BLACK)
}

fn blame(code: Code, message: String, param: &Param) -> Diagnostic {
    Diagnostic::warning(code, message).at(param.spot.as_ref().map(|spot| spot.place()))
}

struct Inquiry<'i> {
    gpu: &'i mut Gpu,
    scene: Scene<'i>,
    shot: Shot,
}

impl<'i> Inquiry<'i> {
    /// The colours that the shader writes with these settings.
    fn pixels(&mut self, settings: &Settings) -> Option<Vec<Vec3>> {
        let image = photograph(self.gpu, Scene { settings, ..self.scene }, self.shot, &|_| true).ok()?;
        Some(image.iter().filter(|texel| texel.w != UNDRAWN).map(|texel| texel.truncate()).collect())
    }

    fn shows_with(&mut self, change: impl FnOnce(&mut Settings)) -> bool {
        let mut settings = self.scene.settings.clone();
        change(&mut settings);
        self.pixels(&settings).is_some_and(|pixels| shows(&pixels))
    }

    /// It is `None` if a warning that the shader has already is the likeliest cause.
    fn cause(&mut self, pixels: &[Vec3]) -> Option<Diagnostic> {
        let params = &self.scene.pipeline.params;
        if let Some(time) = self.later_time() {
            let message = format!("the picture is black at this moment, but not at {time:.1} seconds");
            return Some(Diagnostic::warning(Code::BlackPicture, message));
        }
        let zero = self.guilty_zero();
        if pixels.iter().filter(|pixel| pixel.is_nan()).count() * 2 > pixels.len() {
            let help = match zero {
                Some(zero) => format!("it shows once `{}` is not zero", zero.name),
                None => "look for a division by zero, normalize of a zero vector, or pow or sqrt of a negative number"
                    .into(),
            };
            let message = "the picture is black because its pixels are NaN, not a number";
            return Some(Diagnostic::warning(Code::NotANumber, message).with_help(help));
        }
        let unfed_matrix = params.list.iter().find(|param| param.ty.is_matrix() && param.role() == Role::None);
        if let Some(unfed) = unfed_matrix.filter(|_| pixels.is_empty()) {
            let help = "give it a role in the Bindings panel, or with a comment such as // @role(matrix.view)";
            let message = format!("nothing is in view, and nothing feeds `{}`", unfed.name);
            return Some(blame(Code::UnfedInput, message, unfed).with_help(help.to_owned()));
        }
        if pixels.is_empty() && zero.is_none() {
            let help = "Frame all (F) brings the model back; if it does not, check gl_Position";
            let message = "nothing is in front of the camera, or every pixel is discarded";
            return Some(Diagnostic::warning(Code::NothingInView, message).with_help(help.to_owned()));
        }
        if let Some((light, position)) = self.buried_light() {
            let message = format!("the picture is black because the light `{light}` is inside the model");
            return Some(blame(Code::LightInsideModel, message, position).with_help("drag it out".to_owned()));
        }
        if let Some(zero) = zero {
            return Some(blame(
                Code::BlackPicture,
                format!("the picture is black because `{}` is zero", zero.name),
                zero,
            ));
        }
        let has_unfed_input = params.warnings.iter().any(|warning| warning.code == Code::UnfedInput);
        (!has_unfed_input).then(|| self.want_of_light())
    }

    /// A later time at which something shows.
    fn later_time(&mut self) -> Option<f64> {
        if !self.scene.pipeline.params.has(Role::Time) {
            return None;
        }
        let now = self.scene.settings.view.time;
        WAITS.into_iter().map(|wait| now + wait).find(|&time| self.shows_with(|settings| settings.view.time = time))
    }

    /// A uniform that is zero, and with which something shows once it is one.
    fn guilty_zero(&mut self) -> Option<&'i Param> {
        let scene = self.scene;
        let is_zero = |param: &&Param| {
            let is_plain = param.kind == ParamKind::Uniform && !param.is_fed() && !is_counted(&param.name);
            let is_vector = param.ty.components() > 0 && !param.ty.is_matrix();
            is_plain && is_vector && scene.settings.value(param).numbers().iter().take(3).all(|number| *number == 0.0)
        };
        let mut suspects = scene.pipeline.params.list.iter().filter(is_zero).take(MOST_EXPERIMENTS);
        suspects.find(|param| {
            self.shows_with(|settings| settings.set(param, Value::Numbers(vec![1.0; param.ty.components()])))
        })
    }

    /// The name and the position of a light that is inside the model.
    fn buried_light(&self) -> Option<(&'i str, &'i Param)> {
        let params = &self.scene.pipeline.params;
        let model = self.scene.pipeline.draws_model().then(|| self.scene.model())?;
        let rig = self.scene.rig();
        let is_inside = |position: Vec3| model.encloses(rig.placement.inverse().transform_point3(position));
        let placed =
            params.lights.iter().filter(|light| rig.shines(light) && rig.kind(light) != LightKind::Directional);
        let light = placed.take(MOST_EXPERIMENTS).find(|light| rig.pose(light).position.is_some_and(is_inside))?;
        Some((&light.name, params.member(light, Role::LightPosition)?))
    }

    fn want_of_light(&self) -> Diagnostic {
        let rig = self.scene.rig();
        let lights = &rig.params.lights;
        if lights.is_empty() {
            return Diagnostic::warning(Code::BlackPicture, "the shader writes black to every pixel");
        }
        if !lights.iter().any(|light| rig.shines(light)) {
            return Diagnostic::warning(Code::BlackPicture, "the picture is black because every light is switched off");
        }
        Diagnostic::warning(Code::BlackPicture, "the picture is black: no light reaches what the camera sees")
            .with_help("a light may be behind the model, too far away, or aimed elsewhere".to_owned())
    }
}
