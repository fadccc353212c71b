//! A highlight peaks where a mirror would show the light, and only on the lit side.

use super::VISIBLE;
use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::lab::types::{Kind, LIGHT, NORMAL, SHININESS, Typed};
use crate::lang::glsl::machine::{Op, StepId};

/// A power of a cosine with a lower exponent may be shading of some other kind, as the fifth powers of Fresnel's are.
const LEAST_EXPONENT: f32 = 7.5;

/// The pairs whose cosine is 1 in the mirror direction.
const PEAKS: [[Kind; 2]; 3] =
    [[Kind::Normal, Kind::Halfway], [Kind::MirroredLight, Kind::ToEye], [Kind::MirroredEye, Kind::ToLight]];

impl Trial<'_> {
    pub fn is_peak(&self, [a, b]: [StepId; 2]) -> bool {
        let are = |[p, q]: [Kind; 2]| self.facet.is(a, p) && self.facet.is(b, q);
        PEAKS.iter().any(|&[p, q]| are([p, q]) || are([q, p]))
    }
}

pub fn misplaced(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let mut faults = Vec::new();
    for (id, [a, b]) in trial.cosines() {
        let is_peak = trial.is_peak([a, b]);
        let message = if is_peak {
            let is_turned_back =
                |&user: &StepId| matches!(run[user].op, Op::Negate | Op::Multiply) || run[user].callee() == "abs";
            if run[id].value.x() > 0.0
                || !typed.share_a_space(a, b)
                || typed.consumers(id, |_| false).iter().any(is_turned_back)
            {
                continue;
            }
            "the highlight is on the wrong side: its two directions are opposite where they should agree"
        } else if !is_plain(trial, a) || !is_plain(trial, b) {
            continue;
        } else if [[a, b], [b, a]]
            .into_iter()
            .any(|[own, other]| is_crooked_half_vector(typed, own) && typed.is(other, Kind::Normal))
        {
            "this half vector does not lie between the light and the eye"
        } else if is_sharpened(trial, id) && typed.has(id, NORMAL) {
            "this highlight does not peak where a mirror would show the light"
        } else {
            continue;
        };
        let help = "with N, L and V all pointing away from the surface, use `dot(N, normalize(L + V))` or `dot(reflect(-L, N), V)`";
        let is_direction = |own| !typed.types(own)[0].kind.is_point();
        let (signs, others) = (trial.sign_changes(id), trial.other_vectors(id, is_direction));
        let has_spare = run.ids().any(|own| run[own].is_store() && trial.is_spare_vector(own));
        let remedies = if has_spare && !is_peak { [others, signs] } else { [signs, others] };
        let caption =
            "On the right the light is where a mirror would show it, so the highlight should be in the middle.";
        let scenes = [trial.patch(50.0, 35.0), trial.patch(35.0, 35.0)];
        faults.push(
            trial
                .fault(Code::HighlightDirection, run[id].span, message, help)
                .seen_in(scenes, caption)
                .mended_by(remedies.concat()),
        );
    }
    faults
}

/// Whether a vector is known, or is only added up and mirrored from known ones in one space.
fn is_plain(trial: &Trial, id: StepId) -> bool {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let mut work = vec![id];
    for _ in 0..16 {
        let Some(own) = work.pop().map(|own| run.origin(own)) else { return true };
        let combines = matches!(run[own].op, Op::Add | Op::Subtract | Op::Negate)
            || matches!(run[own].callee(), "normalize" | "reflect");
        match typed.types(own).first() {
            Some(_) if (run[own].value.xyz().length() - 1.0).abs() < 0.01 || typed.is(own, Kind::Halfway) => {}
            _ if combines && run[own].args.windows(2).all(|pair| typed.share_a_space(pair[0], pair[1])) => {
                work.extend(&run[own].args)
            }
            _ => return false,
        }
    }
    false
}

fn is_crooked_half_vector(typed: &Typed, id: StepId) -> bool {
    let run = &typed.run;
    let mut own = run.origin(id);
    while run[own].op == Op::Negate || run[own].callee() == "normalize" {
        own = run.origin(run[own].args[0]);
    }
    let has = |kind| run[own].args.iter().any(|&arg| typed.is(arg, kind));
    matches!(run[own].op, Op::Add | Op::Subtract) && has(Kind::ToLight) && has(Kind::ToEye) && !typed.is_typed(own)
}

/// Whether the cosine is raised to a high power.
fn is_sharpened(trial: &Trial, dot: StepId) -> bool {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let consumers = typed.consumers(dot, |own| matches!(run[own].callee(), "max" | "clamp" | "min" | "abs"));
    consumers.into_iter().any(|user| is_highlight(typed, user))
}

pub fn is_highlight(typed: &Typed, id: StepId) -> bool {
    let step = &typed.run[id];
    let ("pow", &[base, exponent]) = (step.callee(), &step.args[..]) else { return false };
    let is_sharp = typed.run[exponent].value.x() >= LEAST_EXPONENT || typed.has(exponent, SHININESS);
    step.value.ty.is_scalar() && typed.has(base, LIGHT | NORMAL) && is_sharp
}

pub fn leak(trial: &Trial) -> Vec<Fault> {
    Vec::from_iter(leak_of(trial))
}

fn leak_of(trial: &Trial) -> Option<Fault> {
    let gain = |pair| trial.meter.gain(pair);
    let shines_past_horizon = gain(trial.mirror_pair(93.0, 85.0))? > 2.0 * VISIBLE;
    // A highlight that is faded out across the horizon has gone a few degrees further on.
    if !shines_past_horizon || gain(trial.mirror_pair(96.5, 82.0))? <= 1e-5 {
        return None;
    }
    // Wrapped, two-sided and translucent surfaces are meant to be lit from behind.
    let behind = gain([trial.patch(-160.0, 25.0), trial.patch(110.0, 25.0)])?;
    let wrapped = gain([trial.patch(93.0, 80.0), trial.patch(110.0, 80.0)])?;
    if behind.max(wrapped) >= VISIBLE {
        return None;
    }
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let is_power = |&id: &StepId| {
        run[id].callee() == "pow" && run[id].value.ty.is_scalar() && typed.has(run[id].args[0], LIGHT | NORMAL)
    };
    let highlight = typed.used().find(|&id| is_highlight(typed, id)).or_else(|| typed.used().find(is_power));
    let is_diffuse = |&(_, pair): &(StepId, [StepId; 2])| {
        [Kind::Normal, Kind::ToLight].iter().all(|&kind| pair.iter().any(|&own| typed.is(own, kind)))
    };
    let diffuse = trial.cosines().find(is_diffuse).map(|(id, _)| id);
    let message = "a highlight shows on the side that faces away from the light";
    let help = "multiply the highlight by `max(dot(N, L), 0.0)`, or add it only where that is above zero";
    let caption =
        "On the left the light is above this plane. On the right it is just below, so the plane should be dark.";
    let span = highlight.or(diffuse).map(|id| run[id].span);
    let fault = trial
        .fault(Code::SpecularLeak, span, message, help)
        .seen_in([trial.patch(-70.0, 72.0), trial.patch(-92.0, 72.0)], caption);
    let (Some(highlight), Some(diffuse)) = (highlight, diffuse) else { return Some(fault) };
    let is_cosine = |id: StepId| run[id].value.ty.is_scalar() && run[id].value.x() == run[diffuse].value.x().abs();
    let names = trial
        .names_in_scope(typed, run[highlight].span)
        .into_iter()
        .filter(|&(_, id)| is_cosine(id))
        .map(|(name, _)| name);
    let gated = names
        .chain(trial.code(run, diffuse))
        .filter_map(|cosine| trial.wrapped(run, highlight, &format!("float({cosine} > 0.0) * {{}}")));
    let lax = typed.used().filter(|&id| run[id].op == Op::Compare && run[id].args.iter().any(|&arg| is_cosine(arg)));
    let strict = lax.filter_map(|id| trial.replaced(run, id, trial.code(run, id)?.replace('=', "")));
    Some(fault.mended_by(strict).mended_by(gated))
}
