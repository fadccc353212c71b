//! A light brightens the side that faces it, more from near than from far, and more inside its cone than outside.

use glam::Vec3;

use super::VISIBLE;
use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::lab::stage::Setup;
use crate::lab::types::{Kind, LIGHT, NORMAL};
use crate::lang::binding::LightKind;
use crate::lang::glsl::machine::{Op, StepId};

pub fn light_reversed(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let scenes = [trial.patch(160.0, 40.0), trial.patch(20.0, 40.0)];
    let is_diffuse =
        |[a, b]: [StepId; 2]| typed.is(a, Kind::Normal) && typed.is(b, Kind::ToLight) && typed.share_a_space(a, b);
    let mut diffuse = trial.cosines().filter(|&(_, [a, b])| is_diffuse([a, b]) || is_diffuse([b, a])).map(|(id, _)| id);
    let Some(dot) = diffuse.next().filter(|&id| run[id].value.x() < 0.0) else { return Vec::new() };
    // The camera is on the light's side, out of the way of any highlight.
    if !trial.meter.gain([trial.patch(120.0, 70.0), trial.patch(60.0, 70.0)]).is_some_and(|gain| gain > VISIBLE) {
        return Vec::new();
    }
    let message = "the side that faces away from the light is the lit one";
    let help = "the normal and the direction to the light must both point away from the surface";
    let caption = "The light is behind the sphere on the left, and in front of it on the right.";
    vec![
        trial
            .fault(Code::LightReversed, run[dot].span, message, help)
            .seen_in(scenes, caption)
            .mended_by(trial.sign_changes(dot)),
    ]
}

pub fn negative_light(trial: &Trial) -> Vec<Fault> {
    let overhead = trial.patch(0.0, 60.0);
    let graze = trial.patch(90.0, 60.0);
    let mut trials = vec![(
        trial.patch(170.0, 60.0),
        Some(graze),
        "a surface that faces away from it",
        "clamp the cosine: `max(dot(N, L), 0.0)`",
    )];
    if trial.kind() == LightKind::Spot {
        trials.push((
            overhead.aimed_off(100.0),
            None,
            "what is outside its cone",
            "clamp the cone's factor to between 0.0 and 1.0",
        ));
    }
    if trial.kind() != LightKind::Directional {
        let far = [overhead, graze].map(|setup| setup.at_distance(300.0));
        trials.push((far[0], Some(far[1]), "what is far from it", "clamp the falloff so that it cannot go below 0.0"));
    }
    let darkened = trials.into_iter().find(|&(setup, graze, ..)| darkens(trial, setup, graze) == Some(true));
    let Some(((setup, _, what, help), typed)) = darkened.and_then(|own| Some((own, trial.typed(own.0)?))) else {
        return Vec::new();
    };
    let run = &*typed.run;
    let is_negative = |&id: &StepId| {
        run[id].value.ty.is_scalar() && run[id].value.x() < 0.0 && typed.has(id, LIGHT) && !run[id].is_copy()
    };
    let scales = |&id: &StepId| {
        typed
            .consumers(id, |_| false)
            .iter()
            .any(|&user| matches!(run[user].op, Op::Multiply | Op::Add | Op::Construct))
    };
    let factors: Vec<StepId> = typed.used().filter(is_negative).filter(scales).collect();
    let clamps = |id: StepId| {
        let at_least_zero = trial.wrapped(run, id, "max({}, 0.0)");
        let mistaken_min = (run[id].callee() == "min")
            .then(|| trial.code(run, id))
            .flatten()
            .and_then(|code| trial.replaced(run, id, code.replacen("min", "max", 1)));
        at_least_zero.into_iter().chain(mistaken_min)
    };
    let caption = "The light is off at the left, and on at the right. Nothing should get darker.";
    let fault = trial.fault(
        Code::NegativeLight,
        factors.first().map(|&id| run[id].span),
        format!("the light darkens {what}"),
        help,
    );
    vec![
        fault
            .seen_in([Setup { is_on: false, ..setup }, setup], caption)
            .mended_by(factors.into_iter().flat_map(clamps)),
    ]
}

/// Switching a light off can change more than its own share, so it must be darker than at a `graze` too.
fn darkens(trial: &Trial, setup: Setup, graze: Option<Setup>) -> Option<bool> {
    let off =
        if trial.own_light()?.can_switch { trial.meter.color(Setup { is_on: false, ..setup })? } else { Vec3::ZERO };
    let least = match graze {
        Some(graze) => off.min(trial.meter.color(graze)?),
        None => off,
    };
    Some((trial.meter.color(setup)? - least).min_element() < -VISIBLE)
}

pub fn cone_reversed(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let overhead = trial.patch(0.0, 45.0);
    let aside = overhead.aimed_off(80.0);
    if trial.kind() != LightKind::Spot || !trial.meter.gain([aside, overhead]).is_some_and(|gain| gain > VISIBLE) {
        return Vec::new();
    }
    let cosine = trial.cosines().find(|&(_, pair)| pair.iter().any(|&own| typed.is(own, Kind::Axis))).map(|(id, _)| id);
    let is_of_cone = |&id: &StepId| {
        !typed.has(id, NORMAL)
            && cosine.is_some_and(|cosine| id > cosine && id < cosine + 200 && typed.slice(id).contains(&cosine))
    };
    let mut remedies = Vec::new();
    for id in typed.used().filter(|&id| run[id].value.ty.is_scalar() && !run[id].is_copy()).filter(is_of_cone) {
        remedies.extend(match (&run[id].op, run[id].callee()) {
            (Op::Compare, _) => trial.inverted(run, id),
            (Op::Subtract, _) if run[run[id].args[0]].value.x() == 1.0 => trial.reduced_to(run, id, 1),
            (Op::Subtract, _) | (_, "smoothstep" | "step") => trial.swapped(run, id),
            (Op::Divide, _) => trial.swapped(run, run.origin(run[id].args[1])),
            _ => None,
        });
    }
    // Taking an edit back is likelier than a second one that makes up for it.
    remedies.sort_by_key(Vec::len);
    let message = "the spotlight is brighter outside its cone than inside";
    let help =
        "a cosine grows towards the axis: the inner cone's is the larger, and inside means greater than the limit";
    let caption = "The spotlight aims at the middle on the left, and away from it on the right.";
    vec![
        trial
            .fault(Code::ConeReversed, cosine.map(|id| run[id].span), message, help)
            .seen_in([overhead, aside], caption)
            .mended_by(remedies),
    ]
}

pub fn rising_falloff(trial: &Trial) -> Vec<Fault> {
    let lit = trial.patch(60.0, 60.0);
    let share = |distance| trial.meter.gain([lit, trial.patch(180.0, 60.0)].map(|setup| setup.at_distance(distance)));
    let [Some(near), Some(middle), Some(far)] = [1.0, 3.0, 9.0].map(share) else { return Vec::new() };
    if trial.kind() == LightKind::Directional || far < VISIBLE || far < middle || middle < 1.1 * near || near <= 0.0 {
        return Vec::new();
    }
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let is_of_distance = |&id: &StepId| run[id].value.ty.is_scalar() && typed.has(id, LIGHT) && !typed.has(id, NORMAL);
    let scales =
        |&id: &StepId| matches!(run[id].op, Op::Multiply | Op::Divide) && run[id].args.iter().any(is_of_distance);
    let products: Vec<StepId> = typed.used().filter(scales).collect();
    let span = products.iter().rev().find(|id| is_of_distance(id)).or(products.first()).map(|&id| run[id].span);
    let fault = trial.fault(
        Code::FalloffDistance,
        span,
        "the light grows stronger with distance",
        "divide by the distance, or by its square",
    );
    let caption = "The light is near at the left, and far at the right, where it should be weaker.";
    let remedies = products
        .iter()
        .filter_map(|&id| trial.regrouped(id))
        .chain(products.iter().filter_map(|&id| trial.inverted(run, id)));
    vec![fault.seen_in([lit.at_distance(1.0), lit.at_distance(9.0)], caption).mended_by(remedies)]
}

impl Trial<'_> {
    /// Makes `a / (b * c)` of `a / b * c`.
    pub fn regrouped(&self, id: StepId) -> Option<super::trial::Remedy> {
        let run = &*self.facet.run;
        let (Op::Multiply, &[quotient, factor]) = (&run[id].op, &run[id].args[..]) else { return None };
        let (Op::Divide, &[dividend, divisor]) = (&run[quotient].op, &run[quotient].args[..]) else { return None };
        let [a, b, c] = [dividend, divisor, factor].map(|own| self.operand(run, own));
        self.replaced(run, id, format!("{} / ({} * {})", a?, b?, c?))
    }
}
