//! Says why a picture is black or empty, by experiment.

use glam::Vec3;

use super::paint::{Shot, UNDRAWN};
use super::{Document, Shader};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::is_counted;
use crate::base::interface::{Image, Size};
use crate::lang::binding::{LightKind, Role};
use crate::model::params::{Param, ParamKind, Rig, Value};
use crate::render::gpu::Gpu;

/// No channel above this looks like anything but black.
const BLACK: f32 = 0.025;
const MOST_EXPERIMENTS: usize = 24;

/// Whether nothing but black and the background is to be seen.
pub fn looks_blank(picture: &Image, background: Vec3) -> bool {
    // Smoothed edges lie between the two.
    picture.iter().all(|texel| {
        texel.truncate().cmple(background.max(Vec3::splat(BLACK)) + 0.004).all()
            && (texel.truncate().max_element() <= BLACK
                || (texel.truncate().normalize() - background.normalize_or_zero()).length() < 0.2)
    })
}

/// The likeliest reason why the picture, which [`looks_blank`], shows nothing.
pub fn blank_picture(gpu: &mut Gpu, document: &Document, size: Size) -> Option<Diagnostic> {
    // A picture that builds up from frame to frame may well start black.
    let shader = document.shader.as_ref().filter(|_| !document.has_feedback())?;
    let shot = Shot::plain(size.scaled((64.0 / size.as_vec2().max_element()).min(1.0))).in_floats();
    let mut drawn = |document: &Document| {
        Some(
            document
                .paint(gpu, shot, &|_| true)
                .ok()?
                .image
                .iter()
                .filter(|texel| texel.w != UNDRAWN)
                .map(|texel| texel.truncate())
                .collect::<Vec<Vec3>>(),
        )
    };
    let (pixels, shows) = (drawn(document)?, |pixels: &[Vec3]| {
        pixels.iter().any(|pixel| pixel.is_finite() && pixel.max_element() > BLACK)
    });
    if shows(&pixels) {
        return None;
    }
    let mut later = document.clone();
    let mut waits = [1.0, 5.0, 20.0].into_iter().filter(|_| shader.params.has(Role::Time));
    let shows_after = |wait: &f64| {
        later.settings.view.time = document.settings.view.time + wait;
        drawn(&later).is_some_and(|pixels| shows(&pixels))
    };
    if waits.find(shows_after).is_some() {
        let message =
            format!("the picture is black at this moment, but not at {:.1} seconds", later.settings.view.time);
        return Some(Diagnostic::warning(Code::BlackPicture, message).in_file(document.main()));
    }
    let is_zero = |param: &&Param| {
        !param.is_fed()
            && !param.ty.is_matrix()
            && !is_counted(&param.name)
            && param.ty.components() > 0
            && document.settings.value(param).numbers().iter().take(3).all(|number| *number == 0.0)
    };
    let zero = shader
        .params
        .list
        .iter()
        .filter(|param| param.kind == ParamKind::Uniform)
        .filter(is_zero)
        .take(MOST_EXPERIMENTS)
        .find(|param| {
            let mut changed = document.clone();
            changed.settings.set(param, Value::Numbers(vec![1.0; param.ty.components()]));
            drawn(&changed).is_some_and(|pixels| shows(&pixels))
        });
    let warning = |code, message: &str| Diagnostic::warning(code, message).in_file(document.main());
    let blame = |warning: Diagnostic, param: &Param| warning.at(param.spot.as_ref().map(|spot| spot.place()));
    let (rig, is_nan) = (document.rig()?, pixels.iter().filter(|pixel| pixel.is_nan()).count() * 2 > pixels.len());
    let is_explained = shader.params.warnings.iter().any(|warning| warning.code == Code::UnfedInput);
    Some(match (zero, unfed_matrix(shader)) {
        _ if is_nan => {
            let help = zero.map_or(
                "look for a division by zero, normalize of a zero vector, or pow or sqrt of a negative number"
                    .to_owned(),
                |zero| format!("it shows once `{}` is not zero", zero.name),
            );
            warning(Code::NotANumber, "the picture is black because its pixels are NaN, not a number").with_help(help)
        }
        (_, Some(unfed)) if pixels.is_empty() => {
            blame(warning(Code::UnfedInput, &format!("nothing is in view, and nothing feeds `{}`", unfed.name)), unfed)
                .with_help(GIVE_A_ROLE.to_owned())
        }
        (None, _) if pixels.is_empty() => {
            warning(Code::NothingInView, "nothing is in front of the camera, or every pixel is discarded")
                .with_help("Frame all (F) brings the model back; if it does not, check gl_Position".to_owned())
        }
        _ if let Some((light, position)) = buried_light(document, shader, &rig) => blame(
            warning(
                Code::LightInsideModel,
                &format!("the picture is black because the light `{light}` is inside the model"),
            ),
            position,
        )
        .with_help("drag it out".to_owned()),
        (Some(zero), _) => {
            blame(warning(Code::BlackPicture, &format!("the picture is black because `{}` is zero", zero.name)), zero)
        }
        _ if is_explained => return None,
        _ if !shader.params.lights.is_empty() && !shader.params.lights.iter().any(|light| rig.shines(light)) => {
            warning(Code::BlackPicture, "the picture is black because every light is switched off")
        }
        _ if shader.params.lights.is_empty() => warning(Code::BlackPicture, "the shader writes black to every pixel"),
        _ => warning(Code::BlackPicture, "the picture is black: no light reaches what the camera sees")
            .with_help("a light may be behind the model, too far away, or aimed elsewhere".to_owned()),
    })
}

const GIVE_A_ROLE: &str = "give it a role in the Bindings panel, or with a comment such as // @role(matrix.view)";

fn unfed_matrix(shader: &Shader) -> Option<&Param> {
    shader.params.list.iter().find(|param| param.ty.is_matrix() && param.role() == Role::None)
}

fn buried_light<'s>(document: &Document, shader: &'s Shader, rig: &Rig) -> Option<(&'s str, &'s Param)> {
    let model = shader.draws_model().then(|| document.model())?;
    let mut lights = shader
        .params
        .lights
        .iter()
        .filter(|light| rig.shines(light) && rig.kind(light) != LightKind::Directional)
        .take(MOST_EXPERIMENTS);
    let light = lights.find(|light| {
        rig.pose(light)
            .position
            .is_some_and(|position| model.encloses(rig.placement.inverse().transform_point3(position)))
    })?;
    Some((&light.name, shader.params.member(light, Role::LightPosition)?))
}
