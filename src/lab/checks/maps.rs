//! A flat normal map is as good as none, a bump is lit from the light's side, and a lone plane does not shadow itself.

use super::VISIBLE;
use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::lab::stage::Variation;
use crate::lab::types::{Kind, LIGHT, LIGHT_MATRIX, MATRIX, NORMAL, NORMAL_MAP, TANGENT, VERTEX_NORMAL};
use crate::lang::binding::{Form, Role};
use crate::lang::glsl::machine::{Op, StepId};
use crate::model::params::Param;

/// A depth in a shadow map is rounded by at least this much.
const ROUNDING: f32 = 4e-6;

pub fn tangent_frame(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let pairs = trial.cosines().flat_map(|(id, [a, b])| [(id, a, b), (id, b, a)]);
    let mut diffuse = pairs.filter(|&(_, normal, light)| {
        typed.has(normal, NORMAL_MAP) && !typed.has(normal, LIGHT) && typed.is(light, Kind::ToLight)
    });
    let Some((dot, normal, _)) = diffuse.next() else { return Vec::new() };
    let mut slice = typed.slice(normal);
    slice.retain(|&id| trial.spot(run[id].span).is_some());
    let lookup = slice.iter().copied().rfind(|&id| trial.role(&run[id].op) == Role::NormalMap);
    let frame = slice
        .iter()
        .copied()
        .find(|&id| run[id].op == Op::Construct && run[id].value.ty.is_matrix() && run[id].args.len() == 3);
    if !typed.is_typed(normal) {
        // A map that only goes through the model's matrices holds normals in model space, and has no flat colour.
        let is_of_model = typed.has(normal, MATRIX) && !typed.has_any(normal, VERTEX_NORMAL | TANGENT);
        let is_spoilt_earlier =
            slice.iter().any(|&id| trial.product(id).is_some() && !typed.has(id, NORMAL_MAP) && !typed.is_typed(id));
        if is_of_model || is_spoilt_earlier {
            return Vec::new();
        }
        let loses_it = |&id: &StepId| {
            run[id].value.ty.is_spatial()
                && !typed.is_typed(id)
                && run[id].args.iter().any(|&arg| typed.is(arg, Kind::Normal) && typed.has(arg, NORMAL_MAP))
        };
        let lost = slice.iter().copied().rfind(loses_it);
        let message = "a flat normal map does not give the surface's own normal";
        let help =
            "decode the texel with `* 2.0 - 1.0`, finish it in tangent space, and then multiply by `mat3(T, B, N)`";
        let texels =
            slice.iter().copied().rev().filter(|&id| typed.has(id, NORMAL_MAP) && run[id].value.ty.rows() == 3);
        let decoded = texels.take(1).filter_map(|id| trial.wrapped(run, id, "({} * 2.0 - 1.0)"));
        let turned = lost.and_then(|id| trial.swapped(run, id));
        let untransposed = slice
            .iter()
            .filter(|&&id| run[id].callee() == "transpose" && typed.has(id, NORMAL))
            .filter_map(|&id| trial.reduced_to(run, id, 0));
        let fault = trial.fault(Code::TangentFrame, lost.or(lookup).map(|id| run[id].span), message, help);
        return vec![fault.mended_by(untransposed).mended_by(turned).mended_by(decoded)];
    }
    let bumped = trial.meter.run(typed.setup.with(Variation::Bumped)).and_then(|bumped| bumped.value_of(&run[dot]));
    if !bumped.is_some_and(|bumped| bumped.x().abs() < run[dot].value.x().abs() - 0.01) {
        return Vec::new();
    }
    let message = "a bump in the normal map is lit on the side that faces away from the light";
    let help = "the frame's first column is the tangent, which points the way that the first texture coordinate grows";
    let fault = trial.fault(Code::TangentFrame, frame.or(lookup).map(|id| run[id].span), message, help);
    let columns = frame.map_or(&[][..], |frame| &run[frame].args);
    let unnegated = columns
        .iter()
        .filter(|&&id| run[id].op == Op::Negate)
        .filter_map(|&id| trial.reduced_to(run, id, 0))
        .flatten()
        .collect();
    vec![fault.mended_by([unnegated]).mended_by(frame.and_then(|frame| trial.swapped(run, frame)))]
}

impl Trial<'_> {
    fn shadow_lookups(&self) -> impl Iterator<Item = StepId> {
        let run = &self.facet.run;
        let is_depth = |&id: &StepId| {
            matches!(run[id].op, Op::Lookup(_))
                && self.role(&run[id].op) == Role::ShadowMap
                && run[id].value.ty.rows() == 4
        };
        self.facet.used().filter(is_depth)
    }
}

pub fn shadow_channel(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let misread = |lookup: StepId| {
        let &[channel] = &typed.consumers(lookup, |_| false)[..] else { return None };
        matches!(run[channel].op, Op::Swizzle(1..)).then_some(channel)
    };
    let Some(channel) = trial.shadow_lookups().find_map(misread).filter(|_| trial.analysis.is_core) else {
        return Vec::new();
    };
    let message = "in core OpenGL a depth texture has its depth only in the first channel";
    let fault =
        trial.fault(Code::ShadowChannel, run[channel].span, message, "read `.r`: green and blue are 0, and alpha is 1");
    let first =
        trial.code(run, run[channel].args[0]).and_then(|texel| trial.replaced(run, channel, format!("{texel}.r")));
    vec![fault.mended_by(first)]
}

pub fn self_shadow(trial: &Trial) -> Vec<Fault> {
    Vec::from_iter(self_shadow_of(trial))
}

fn self_shadow_of(trial: &Trial) -> Option<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let has_moments = trial.params.list.iter().any(|param| param.meaning.form == Some(Form::Moments));
    let lookup = trial.shadow_lookups().next().filter(|_| !has_moments)?;
    let tests = typed.consumers(lookup, |own| matches!(run[own].op, Op::Swizzle(0)));
    let test = tests.into_iter().find(|&own| run[own].op == Op::Compare || run[own].callee() == "step")?;
    // An offset along the normal is a bias too.
    let depth = run[test].args.iter().copied().find(|&arg| typed.has(arg, LIGHT_MATRIX) && !typed.has(arg, NORMAL))?;
    let projected = typed.slice(depth).into_iter().find(|&own| trial.product(own).is_some())?;
    let clip = run[projected].value.vec4();
    let is_biased = |param: &Param| param.role() == Role::LightMatrix && param.meaning.form != Some(Form::Unbiased);
    let own_depth = if trial.params.list.iter().any(is_biased) { clip.z / clip.w } else { 0.5 + 0.5 * clip.z / clip.w };
    // A depth that has been shifted at all is taken to suit the way that the map is drawn.
    if (own_depth - run[depth].value.x()).abs() > 1e-6 {
        return None;
    }
    let scenes = [typed.setup, typed.setup.with(Variation::Shadowed(own_depth - ROUNDING))];
    if trial.meter.gain(scenes)? < VISIBLE {
        return None;
    }
    let message = "with no bias, the rounding of a shadow map makes a lit surface shadow itself";
    let help =
        "take a small bias from the depth before the test. relight's own maps hide this, as `glPolygonOffset` would";
    Some(trial.fault(Code::ShadowBias, run[test].span, message, help).mended_by(trial.wrapped(
        run,
        depth,
        "{} - 0.005",
    )))
}
