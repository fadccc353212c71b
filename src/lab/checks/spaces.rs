//! Vectors that meet must be in one space, and the way to a light is its position less the surface's.

use std::f32::consts::PI;

use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::base::interface::Stage;
use crate::lab::stage::Setup;
use crate::lab::types::{CONSTANT, Kind, LIGHT, NORMAL, POSITION, Space};
use crate::lang::glsl::machine::{Op, StepId};

pub fn mixed(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let mut faults = Vec::new();
    let mut blamed = Vec::new();
    for id in typed.used() {
        let joins = matches!(run[id].op, Op::Add | Op::Subtract)
            || matches!(run[id].callee(), "dot" | "distance" | "reflect" | "cross" | "mix");
        let (true, &[a, b, ..]) = (joins, &run[id].args[..]) else { continue };
        let is_from_screen = |own, other| {
            let is_uniform = matches!(run[run.origin(other)].op, Op::Input(_)) && !typed.has(other, CONSTANT);
            let makes_direction = typed.consumers(id, |_| false).iter().any(|&user| run[user].callee() == "normalize");
            typed.is_in(own, Space::Clip) && is_uniform && run[other].value.ty.is_spatial() && makes_direction
        };
        let are_apart = typed.is_typed(a) && typed.is_typed(b) && !typed.share_a_space(a, b);
        if !(are_apart || is_from_screen(a, b) || is_from_screen(b, a)) {
            continue;
        }
        let [odd, other] = if trial.oddness(b) > trial.oddness(a) { [b, a] } else { [a, b] };
        let origin = trial.origin_of_space(odd);
        if !blamed.contains(&run[origin].span) {
            blamed.push(run[origin].span);
            faults.push((typed.is_in(odd, Space::Model), meeting(trial, odd, other)));
        }
    }
    // A light is fed in the space of the normal that it meets, so a normal that is left in model space takes it along.
    let has_unmoved_normal = faults.iter().any(|(_, fault)| fault.code == Code::NormalTransform);
    faults.retain(|(is_of_model, fault)| !(has_unmoved_normal && *is_of_model) || fault.code == Code::NormalTransform);
    faults.into_iter().map(|(_, fault)| fault).collect()
}

fn meeting(trial: &Trial, odd: StepId, other: StepId) -> Fault {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let origin = |id| run[trial.origin_of_space(id)].span;
    let space = |id| typed.types(id).first().map_or(Space::World, |own| own.space);
    let line = |id| {
        trial
            .spot(origin(id))
            .map_or("in code that relight adds".into(), |spot| format!("at {}:{}", spot.file.name(), spot.line()))
    };
    let [odd_name, other_name] = [odd, other].map(|id| trial.name(id));
    let message = format!("{odd_name} is in {} space, but {other_name} is in {} space", space(odd), space(other));
    let help =
        format!("{odd_name} gets its space {}, and {other_name} {}: bring both into one", line(odd), line(other));
    let is_unmoved_normal = typed.is(odd, Kind::Normal) && space(odd) == Space::Model && space(other) == Space::World;
    let code = if is_unmoved_normal { Code::NormalTransform } else { Code::MixedSpaces };
    let turned = typed.setup;
    let is_same_thing =
        |own| typed.share_a_space(own, other) && typed.types(odd).iter().any(|ty| typed.is(own, ty.kind));
    let fault = trial
        .fault(code, origin(odd), message, help)
        .mended_by([odd, other].into_iter().flat_map(|id| trial.other_transforms(id)));
    let fault = fault.mended_by(trial.other_vectors(odd, is_same_thing).into_iter().take(6));
    if [odd, other].into_iter().any(|id| space(id) == Space::Model) {
        let caption =
            "The same sphere twice. On the right its model matrix is not the identity, which should change nothing.";
        return fault.seen_in([Setup::facet(trial.light, glam::Mat4::IDENTITY), turned], caption);
    }
    let caption = "On the right the camera is upside down. The picture should be too, and otherwise the same.";
    fault.seen_in([turned, Setup { roll: PI, ..turned }], caption)
}

impl Trial<'_> {
    /// Of two vectors in different spaces, the one with the higher figure is more likely to be in the wrong one.
    fn oddness(&self, id: StepId) -> (bool, isize, bool) {
        let typed = &self.facet;
        let Some(own) = typed.types(id).first() else { return (false, isize::MIN, false) };
        let is_lit_in =
            |other: &StepId| typed.run[*other].span.stage == typed.run[id].span.stage && typed.is_in(*other, own.space);
        let mut kinds: Vec<u8> = typed.used().filter(is_lit_in).map(|other| typed.types(other)[0].kind as u8).collect();
        kinds.sort_unstable();
        kinds.dedup();
        (matches!(own.space, Space::Clip | Space::Model), -(kinds.len() as isize), own.kind == Kind::Normal)
    }

    /// The product that has put a vector in its space, or else the first statement that passes it on unmoved.
    pub fn origin_of_space(&self, id: StepId) -> StepId {
        let (typed, run) = (&self.facet, &*self.facet.run);
        let mut slice = typed.slice(id);
        slice.retain(|&own| typed.share_a_space(own, id) && self.spot(run[own].span).is_some());
        let is_of_surface =
            |own: &StepId| typed.has_any(*own, POSITION | NORMAL) == typed.has_any(id, POSITION | NORMAL);
        let product = slice.iter().copied().filter(is_of_surface).find(|&own| self.product(own).is_some());
        let handed_on = slice
            .iter()
            .rev()
            .copied()
            .filter(is_of_surface)
            .find(|&own| run[own].is_store() && run[own].span.stage == Stage::Vertex);
        product.or(handed_on).or(slice.iter().rev().copied().find(|&own| run[own].is_store())).unwrap_or(id)
    }
}

/// A position means nothing alone: only its difference from another does.
pub fn misused_points(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let shades = run.behind(trial.cosines().map(|(id, _)| id), |step| matches!(step.op, Op::Lookup(_)));
    let is_far_point = |id| typed.is(id, Kind::LightPlace) || typed.is(id, Kind::EyePlace);
    let mut faults = Vec::new();
    for id in typed.used() {
        let step = &run[id];
        let fault = match (&step.op, step.callee(), &step.args[..]) {
            (Op::Add | Op::Subtract, _, &[a, b]) if !typed.is_typed(id) && typed.share_a_space(a, b) => {
                let pair = [[a, b], [b, a]]
                    .into_iter()
                    .find(|&[far, near]| is_far_point(far) && typed.is(near, Kind::Position));
                let Some([far, near]) = pair else { continue };
                let message = format!(
                    "{} and {} add up, where one should be taken from the other",
                    trial.name(far),
                    trial.name(near)
                );
                let negation = typed.slice(id).into_iter().find(|&own| run[own].op == Op::Negate);
                let help = "the way from the surface to a point is that point less the surface's position";
                let unnegated = negation.and_then(|own| trial.reduced_to(run, own, 0));
                trial
                    .fault(Code::LightReversed, run[negation.unwrap_or(id)].span, message, help)
                    .mended_by(unnegated)
                    .mended_by(trial.sign_changes(id))
            }
            (_, "length", &[point]) if typed.is(point, Kind::LightPlace) && !trial.normalises_by_hand(id) => {
                let message = format!(
                    "the length of {} is its distance from the origin, not from the surface",
                    trial.name(point)
                );
                trial
                    .fault(
                        Code::FalloffDistance,
                        step.span,
                        message,
                        "take the surface's position from the light's first",
                    )
                    .mended_by(lines_from(trial, point))
            }
            (_, "distance", &[a, b]) if [a, b].into_iter().all(is_far_point) && typed.has(id, LIGHT) => {
                let message = "this is the light's distance from the camera, not from the surface";
                trial
                    .fault(
                        Code::FalloffDistance,
                        step.span,
                        message,
                        "measure from the light to the surface's position",
                    )
                    .mended_by(trial.other_vectors(id, |own| typed.is(own, Kind::Position)))
            }
            (_, "normalize", &[point])
                if shades[id]
                    && !typed.is_typed(id)
                    && (typed.is(point, Kind::EyePlace) || typed.is(point, Kind::Position)) =>
            {
                let Some(own) = typed.types(point).first().filter(|own| own.is_negated == (own.kind == Kind::Position))
                else {
                    continue;
                };
                let message = format!("{} is a {own}, but is used as the direction to the camera", trial.name(point));
                let help =
                    "take the surface's position from the camera's. Only in view space is the camera at the origin";
                trial
                    .fault(Code::MixedSpaces, step.span, message, help)
                    .mended_by(lines_from(trial, point))
                    .mended_by(trial.other_transforms(point))
            }
            _ => continue,
        };
        faults.push(fault);
    }
    faults
}

/// Ways to take the surface's position from a point.
fn lines_from(trial: &Trial, point: StepId) -> Vec<super::trial::Remedy> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let mut names = trial.names_in_scope(typed, run[point].span);
    names.retain(|&(_, own)| typed.is(own, Kind::Position) && typed.share_a_space(own, point));
    let difference = |(name, own): (String, StepId)| {
        let part = if run[own].value.ty == run[point].value.ty { "" } else { ".xyz" };
        trial.wrapped(run, point, &format!("{{}} - {name}{part}"))
    };
    names.into_iter().filter_map(difference).collect()
}

impl Trial<'_> {
    /// Whether a length is only what its own vector is divided by.
    fn normalises_by_hand(&self, length: StepId) -> bool {
        let run = &self.facet.run;
        let vector = run.origin(run[length].args[0]);
        self.facet
            .consumers(length, |_| false)
            .iter()
            .all(|&user| run[user].op == Op::Divide && run.origin(run[user].args[0]) == vector)
    }
}
