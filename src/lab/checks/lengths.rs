//! A dot product is a cosine only if both of its vectors have unit length.

use glam::{Mat4, Vec3};

use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::lab::stage::{Setup, Surface};
use crate::lab::types::{Kind, LIGHT};
use crate::lang::glsl::machine::{Op, StepId};

const TOLERANCE: f32 = 0.015;

/// A scene in which a vector may lose its length.
struct Strain {
    setup: Setup,
    cause: &'static str,
    help: &'static str,
}

pub fn not_unit(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let placement = typed.setup.placement();
    let on = |placement, leans| Setup { surface: Surface::Facet { placement, leans }, ..typed.setup };
    let mut strains = vec![
        Strain {
            setup: typed.setup,
            cause: "is used without normalising it",
            help: "a dot product is a cosine only between vectors of length 1",
        },
        Strain {
            setup: on(placement, true),
            cause: "is interpolated, and used without normalising it",
            help: "call `normalize` on it in the fragment shader: between vertices it is shorter than 1",
        },
    ];
    if trial.params.can_place() {
        let setup = on(placement * Mat4::from_scale(Vec3::splat(1.6)), false);
        strains.push(Strain {
            setup,
            cause: "changes its length when the model is scaled",
            help: "call `normalize` on it after the matrix",
        });
    }
    let mut faults = Vec::new();
    let mut blamed = Vec::new();
    let mut needs = needing_unit_length(trial);
    // A reflection has its length from the vectors that it is made of, so those are looked at first.
    needs.sort_by_key(|&(_, vector)| run.origin(vector));
    for &(user, vector) in &needs {
        let length_in = |strain: &Strain| Some(trial.meter.run(strain.setup)?.value_of(&run[vector])?.xyz().length());
        let broken = strains
            .iter()
            .find_map(|strain| Some((strain, length_in(strain).filter(|length| (length - 1.0).abs() > TOLERANCE)?)));
        let Some((strain, length)) = broken else { continue };
        // A vector whose length is measured as well must keep it.
        let measures = |&own: &StepId| {
            run[own].callee() == "length"
                || (run[own].callee() == "dot" && run.origin(run[own].args[0]) == run.origin(run[own].args[1]))
        };
        let mut measurers = typed.consumers(run.origin(vector), |_| false);
        measurers.retain(measures);
        let is_measured = !measurers.is_empty();
        let leads_to_measure =
            |own: StepId| measurers.iter().any(|&user| run.copies(run[user].args[0]).any(|copy| copy == own));
        let definition =
            trial.definition(run, vector).filter(|&own| !leads_to_measure(own) && trial.code(run, own).is_some());
        if typed.slice(vector).iter().any(|part| blamed.contains(part))
            || is_allowed_for(trial, user, strain.setup, length)
        {
            continue;
        }
        blamed.push(run.origin(vector));
        let is_normal = typed.is(vector, Kind::Normal);
        let code = if is_normal { Code::NormalLength } else { Code::DirectionLength };
        let message = format!("{} {}", trial.name(vector), strain.cause);
        let fault = trial.fault(code, run[definition.unwrap_or(vector)].span, message, strain.help);
        let unit = |own| trial.wrapped(run, own, "normalize({})");
        let reads: Vec<StepId> =
            needs.iter().map(|&(_, own)| own).filter(|&own| run.origin(own) == run.origin(vector)).collect();
        let mut everywhere: Vec<_> = reads.into_iter().filter_map(unit).flatten().collect();
        everywhere.dedup();
        // A name that is already in scope for the same vector at unit length was most likely the one that was meant.
        let is_twin = |own: StepId| (is_measured || !typed.is_used(own)) && typed.types(own) == typed.types(vector);
        let twins = trial.names_in_scope(typed, run[vector].span).into_iter().filter(|&(_, own)| is_twin(own));
        let passed = run
            .copies(vector)
            .filter(|&own| run[own].op == Op::Read && run[own].span.stage == run[vector].span.stage)
            .last();
        let fault = fault.mended_by(twins.filter_map(|(name, _)| trial.replaced(run, vector, name)));
        let fault = fault
            .mended_by(definition.and_then(unit))
            .mended_by(passed.filter(|&own| own != vector && !is_measured).and_then(unit))
            .mended_by([everywhere]);
        let caption =
            "The same sphere twice. On the right its model matrix is not the identity, which should change nothing.";
        faults.push(if strain.setup.placement() == placement {
            fault
        } else {
            fault.seen_in([typed.setup, strain.setup], caption)
        });
    }
    faults
}

/// Each step that takes a direction to have unit length, with that direction.
fn needing_unit_length(trial: &Trial) -> Vec<(StepId, StepId)> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let is_any = |id, kinds: &[Kind]| kinds.iter().any(|&kind| typed.is(id, kind));
    let mut needs = Vec::new();
    for id in typed.used().filter(|&id| typed.has(id, LIGHT)) {
        let &[a, b] = &run[id].args[..] else { continue };
        for [own, other] in [[a, b], [b, a]].into_iter().filter(|&[own, other]| typed.share_a_space(own, other)) {
            let is_needed = match (&run[id].op, run[id].callee()) {
                // The distance along a spotlight's axis, or along a reflection, is a measure in its own right.
                (_, "dot") if typed.is(own, Kind::ToLight) => {
                    typed.is(other, Kind::Normal) || (typed.is(other, Kind::Axis) && is_cone(trial, id))
                }
                (_, "dot") => {
                    run.origin(own) != run.origin(other)
                        && is_any(
                            own,
                            &[Kind::Normal, Kind::ToEye, Kind::Halfway, Kind::MirroredLight, Kind::MirroredEye],
                        )
                }
                (_, "reflect") => own == b && typed.is(own, Kind::Normal),
                (Op::Add | Op::Subtract, _) => {
                    [[own, other], [other, own]]
                        .into_iter()
                        .any(|[l, v]| typed.is(l, Kind::ToLight) && typed.is(v, Kind::ToEye))
                        && is_half_vector(trial, id)
                }
                _ => false,
            };
            if is_needed {
                needs.push((id, own));
            }
        }
    }
    needs
}

/// Whether the product is held against a cone's limit.
fn is_cone(trial: &Trial, dot: StepId) -> bool {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let meets_cone = |&user: &StepId| run[user].args.iter().any(|&arg| trial.role(&run[run.origin(arg)].op).is_cone());
    typed.consumers(dot, |_| false).iter().any(meets_cone)
}

fn is_half_vector(trial: &Trial, sum: StepId) -> bool {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let meets_normal =
        |&user: &StepId| run[user].callee() == "dot" && run[user].args.iter().any(|&arg| typed.is(arg, Kind::Normal));
    typed.consumers(sum, |own| run[own].callee() == "normalize").iter().any(meets_normal)
}

/// Whether only the sign of the product matters, or the code divides it by the length afterwards.
fn is_allowed_for(trial: &Trial, dot: StepId, setup: Setup, length: f32) -> bool {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let Some(strained) = trial.meter.run(setup).filter(|_| run[dot].callee() == "dot") else { return false };
    let is_power_of_length = |id: StepId| {
        let Some(value) = strained.value_of(&run[id]).filter(|value| value.ty.is_scalar()) else { return false };
        let exponent = value.x().abs().ln() / length.ln();
        run[id].span.stage == run[dot].span.stage && (1..=3).any(|whole| (exponent.abs() - whole as f32).abs() < 0.01)
    };
    let is_harmless = |&user: &StepId| match run[user].op {
        Op::Compare => run[user].args.iter().any(|&arg| run[arg].value.x() == 0.0),
        Op::Divide | Op::Multiply => run[user].args.iter().any(|&arg| is_power_of_length(arg)),
        _ => run[user].callee() == "sign" || (run[user].callee() == "step" && run[run[user].args[0]].value.x() == 0.0),
    };
    let passes = |own: StepId| matches!(run[own].callee(), "max" | "abs") || run[own].op == Op::Negate;
    let consumers = typed.consumers(dot, passes);
    !consumers.is_empty() && consumers.iter().all(is_harmless)
}
