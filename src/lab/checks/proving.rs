//! Tries the remedies for a fault, and makes a finding of it.

use std::sync::Arc;
use std::time::Duration;

use super::trial::{Fault, Remedy, Trial};
use super::{Finding, Proof, VISIBLE};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lab::GoOn;
use crate::lab::point::PointMeter;
use crate::lab::stage::{Setup, way};
use crate::lang::binding::Role;
use crate::lang::source::{File, Splice, Spot, fix_of};
use crate::model::params::Param;
use crate::render::document::Document;
use crate::render::gpu::Gpu;

const MOST_REMEDIES: usize = 40;
/// Each remedy takes an analysis, and together those read no more than this many bytes.
const MOST_BYTES: usize = 600_000;
/// A fix that changes the user's own scene by less than this is shown in the scene where the fault was found.
const PLAIN_IMPACT: f32 = 0.03;

/// The number of remedies that can still be tried.
pub struct Budget(usize);

impl Budget {
    pub fn of(document: &Document) -> Self {
        let stages =
            document.pipeline.iter().flat_map(|pipeline| pipeline.passes()).flat_map(|pass| &pass.analysis.live.stages);
        let bytes: usize = stages.map(|(_, text)| text.as_str().len()).sum();
        Self((MOST_BYTES / bytes.max(1)).clamp(8, 3 * MOST_REMEDIES))
    }
}

/// `all` are the faults that the trial has found, `fault` among them.
pub fn finding(
    gpu: &mut Gpu,
    trial: &Trial,
    fault: &Fault,
    all: &[Fault],
    budget: &mut Budget,
    go_on: GoOn,
) -> Finding {
    let document = &trial.meter.document;
    let warning =
        Diagnostic::warning(fault.code, &fault.message).in_file(document.main()).with_help(fault.help.clone());
    // On a sphere a leaking highlight is a sliver at the outline, and on a plane it spreads out.
    let staged = |setup: Setup| if fault.code == Code::SpecularLeak { setup } else { setup.on_sphere() };
    let scenes = fault.scenes.map(|(scenes, caption)| (scenes.map(staged), caption));
    for remedy in fault.remedies.iter().take(MOST_REMEDIES.min(budget.0.div_ceil(2))) {
        if !go_on(Duration::ZERO) {
            break;
        }
        budget.0 -= 1;
        let Some(edits) = edits_of(trial, remedy) else { continue };
        let Some(meter) = document.edited(&edits).and_then(|edited| PointMeter::new(&edited)) else { continue };
        let Some(after) = Trial::new(&meter, same_light(trial, &meter.document)) else { continue };
        if !is_mended(trial, &after, fault, all) {
            continue;
        }
        let Some(mended) = meter.document.compiled(gpu) else { continue };
        let impact = impact(trial, &after);
        let (file, splice) = &edits[0];
        let place = Spot { file: Arc::clone(file), span: splice.span.clone() }.place();
        let scenes = scenes.filter(|_| impact < PLAIN_IMPACT).map(|(scenes, _)| [scenes[1]; 2]);
        let caption = if scenes.is_some() {
            "A plain shape, lit so that the fault shows: your code on the left, and with the fix on the right."
        } else {
            "Your code is on the left, and the code with the fix is on the right."
        };
        let proof = Some(Proof { scenes, mended: Some(mended), caption, is_difference: false });
        return Finding { diagnostic: warning.at(place).with_fix(fix_of(&edits)), proof, impact };
    }
    let proof =
        scenes.map(|(scenes, caption)| Proof { scenes: Some(scenes), mended: None, caption, is_difference: false });
    let impact = if fault.spoils_shading() { PLAIN_IMPACT } else { VISIBLE };
    Finding { diagnostic: warning.at(fault.spot.as_ref().map(Spot::place)), proof, impact }
}

fn edits_of(trial: &Trial, remedy: &Remedy) -> Option<Vec<(Arc<File>, Splice)>> {
    let edit = |(span, text): &(_, String)| trial.spot(*span).map(|spot| (spot.file, Splice::new(spot.span, text)));
    remedy.iter().map(edit).collect()
}

fn same_light(trial: &Trial, edited: &Document) -> usize {
    let name = trial.own_light().map(|light| &light.name);
    let lights = edited.params().map_or(&[][..], |params| &params.lights);
    lights.iter().position(|light| Some(&light.name) == name).unwrap_or(trial.light)
}

/// A law says nothing of what it does not understand, so an edit that only takes the lighting away must not pass.
fn is_mended(before: &Trial, after: &Trial, fault: &Fault, all: &[Fault]) -> bool {
    let count = |faults: &[Fault], code: Code| faults.iter().filter(|own| own.code == code).count();
    let of_law = all.iter().filter(|own| std::ptr::fn_addr_eq(own.law, fault.law)).count();
    if (fault.law)(after).len() >= of_law {
        return false;
    }
    let understood = |trial: &Trial| trial.cosines().filter(|&(_, [a, b])| trial.facet.share_a_space(a, b)).count();
    let least = understood(before)
        + usize::from(
            matches!(fault.code, Code::MixedSpaces | Code::TangentFrame)
                && understood(before) < before.cosines().count(),
        );
    let shines = |trial: &Trial| {
        trial.meter.gain([trial.patch(-20.0, 30.0), trial.patch(170.0, 30.0)]).is_some_and(|gain| gain > 1e-4)
    };
    let is_kept = understood(after) >= least && after.params.lights.len() >= before.params.lights.len();
    let keeps_role = |param: &Param| {
        after.params.get(&param.name).is_some_and(|own| own.meaning == param.meaning || own.role() == Role::None)
    };
    let keeps_matrices = before.params.list.iter().filter(|param| param.role().route().is_some()).all(keeps_role);
    let is_unmoved = after.facet.run.position.abs_diff_eq(before.facet.run.position, 1e-3);
    let is_in_place = keeps_matrices && (is_unmoved || after.draws_point_in_place());
    let keeps =
        |&setup: &Setup| after.meter.brightness(setup) >= before.meter.brightness(setup).map(|level| level / 2.0);
    let peaks = |trial: &Trial| {
        trial.cosines().filter(|&(id, pair)| trial.is_peak(pair) && trial.facet.run[id].value.x() > 0.0).count()
    };
    let has_peak = fault.code != Code::HighlightDirection || peaks(after) > peaks(before);
    if !is_kept || !is_in_place || !has_peak || !fault.kept.iter().all(keeps) || (shines(before) && !shines(after)) {
        return false;
    }
    // The laws of shading have only been asked if the vectors were sound.
    let was_spoilt = all.iter().any(Fault::spoils_shading);
    let remaining = after.faults();
    let is_comparable = |own: &&Fault| {
        !was_spoilt
            || own.spoils_shading()
            || matches!(own.code, Code::NoEffect | Code::NormalTransform | Code::NormalLength | Code::HostMustSend)
    };
    remaining.iter().filter(is_comparable).all(|own| count(&remaining, own.code) <= count(all, own.code))
}

/// The mean change of a channel, over the angles at which a model with no transform meets its light.
fn impact(before: &Trial, after: &Trial) -> f32 {
    let angles = [
        (10.0, 20.0, 1.0),
        (-30.0, 30.0, 2.0),
        (50.0, 10.0, 3.0),
        (-70.0, 50.0, 4.0),
        (100.0, -40.0, 2.0),
        (150.0, 30.0, 3.0),
    ];
    let change = |&(tilt, eye, distance): &(f32, f32, f32)| {
        let [before, after] = [before, after].map(|trial| {
            let setup = Setup::new(trial.light, way(tilt, 10.0), way(eye, 0.0)).at_distance(distance);
            trial.meter.color(setup).unwrap_or_default().clamp(glam::Vec3::ZERO, glam::Vec3::ONE)
        });
        (before - after).abs().element_sum() / 3.0
    };
    angles.iter().map(change).sum::<f32>() / angles.len() as f32
}
