//! Finds the classic mistakes by experiment. A false alarm costs more than a miss, so each experiment compares two scenes
//! that any correct shader must draw alike, or in a known order.

mod blame;
mod shading;
mod spaces;

use std::time::Duration;

use glam::{IVec2, Vec3};

use super::stage::{Meter, Setup};
use super::{GoOn, Showing, probe};
use crate::base::diagnostic::{Code, Diagnostic, Place};
use crate::base::interface::Size;
use crate::lang::glsl::annotation::allows;
use crate::lang::glsl::token::Tokens;
use crate::render::compile::driver_warnings;
use crate::render::compose::{Shot, UNDRAWN};
use crate::render::document::Document;
use crate::render::gpu::Gpu;
use blame::Suspects;

const MOST_LIGHTS: usize = 4;
const SIZE: Size = Size::new(40, 40);
/// A difference that shows: about two levels of 255.
const VISIBLE: f32 = 0.008;

/// Two scenes, to be shown side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    pub scenes: [Setup; 2],
    /// What to look for.
    pub caption: &'static str,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// With none, the fault is in the user's own scene.
    pub proof: Option<Proof>,
}

impl Finding {
    /// The picture in which the fault can be seen. A warning from the driver has none.
    pub fn evidence(&self) -> Option<Showing> {
        match &self.proof {
            Some(proof) => Some(Showing::Proof(Box::new(proof.clone()))),
            None => (self.diagnostic.code == Code::NotANumber).then_some(Showing::Faults),
        }
    }
}

/// One light's experiments. Each gives a finding, or `None` if it passes, does not apply, or is called off.
struct Trial<'t, 'm> {
    meter: &'t mut Meter<'m>,
    document: &'t Document,
    light: usize,
    suspects: Suspects<'t>,
}

impl Trial<'_, '_> {
    fn found(&self, code: Code, [cause, fix]: [&str; 2], place: Option<Place>, proof: Proof) -> Option<Finding> {
        let warning =
            Diagnostic::warning(code, cause).in_file(self.document.main()).at(place).with_help(fix.to_owned());
        Some(Finding { diagnostic: warning, proof: Some(proof) })
    }
}

/// The driver's own warnings, and what the experiments find. If `go_on` says no, the list is incomplete.
pub fn run(gpu: &mut Gpu, document: &Document, go_on: GoOn) -> Vec<Finding> {
    let mut findings = experiments(gpu, document, go_on);
    if let Some(pipeline) = document.pipeline.as_ref().filter(|_| go_on(Duration::ZERO)) {
        let warnings = driver_warnings(gpu, pipeline, &document.settings);
        findings.extend(warnings.into_iter().map(|diagnostic| Finding { diagnostic, proof: None }));
    }
    findings
}

/// At most one finding for each code.
fn experiments(gpu: &mut Gpu, document: &Document, go_on: GoOn) -> Vec<Finding> {
    let (Some(pipeline), Some(rig)) = (&document.pipeline, document.rig()) else { return Vec::new() };
    if !pipeline.draws_model() {
        return Vec::new();
    }
    let mut meter = Meter::new(gpu, document, go_on);
    let mut findings = Vec::from_iter(not_a_number(&mut meter, document));
    // The lights of an array share their code.
    let lights = rig.params.lights.iter().enumerate().filter(|(_, light)| light.slot == 0).take(MOST_LIGHTS);
    for (light, own) in lights {
        let mut trial = Trial { meter: &mut meter, document, light, suspects: Suspects::new(pipeline, own) };
        findings.extend(trial.normal_transform());
        // With its spaces mixed, a light is not where the other experiments put it.
        match trial.mixed_spaces() {
            Some(finding) => findings.push(finding),
            None => findings.extend(trial.shading(rig.kind(own), own.can_switch)),
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    findings.retain(|finding| seen.insert(finding.diagnostic.code) && !is_allowed(document, finding.diagnostic.code));
    findings
}

/// Adds the findings to `diagnostics`, except where one there has the same code.
pub fn merge(findings: &[Finding], diagnostics: &mut Vec<Diagnostic>) {
    let known = diagnostics.len();
    for Finding { diagnostic, .. } in findings {
        if !diagnostics[..known].iter().any(|own| own.code == diagnostic.code) {
            diagnostics.push(diagnostic.clone());
        }
    }
}

/// Whether a comment says `@allow(code)`.
fn is_allowed(document: &Document, code: Code) -> bool {
    let mut files = document.sources.files().iter().filter(|file| file.text.contains("@allow("));
    files.any(|file| allows(&Tokens::new(&file.text).comments, code.into()))
}

fn not_a_number(meter: &mut Meter, document: &Document) -> Option<Finding> {
    let lit = [Vec3::new(-1.0, 2.0, 2.0), Vec3::new(1.0, -1.0, -2.5)].map(|position| Setup::sphere(0, position));
    for setup in [None, Some(lit[0]), Some(lit[1])] {
        let scene = setup.map_or_else(|| document.clone(), |setup| setup.applied(&meter.document));
        let image = meter.picture(&scene, SIZE)?;
        let drawn = image.iter().enumerate().filter(|(_, texel)| texel.w != UNDRAWN);
        let bad: Vec<usize> =
            drawn.filter(|(_, texel)| !texel.truncate().is_finite()).map(|(index, _)| index).collect();
        // One or two can come of rounding, at an outline or the middle of a highlight.
        if bad.len() <= 2 {
            continue;
        }
        let index = bad[bad.len() / 2] as i32;
        let width = SIZE.width as i32;
        let probed = probe::pixel(meter.gpu, &scene, Shot::plain(SIZE), IVec2::new(index % width, index / width))
            .unwrap_or_default();
        let first = probed.readings.iter().find(|reading| reading.value.iter().any(|value| !value.is_finite()));
        let origin = first.map(|reading| format!(", starting with `{}`", reading.name)).unwrap_or_default();
        let diagnostic = Diagnostic::warning(Code::NotANumber, format!("some pixels are NaN or infinite{origin}"))
            .in_file(document.main())
            .at(first.and_then(|reading| Some(reading.spot.as_ref()?.place())))
            .with_help(
                "use max(x, 0.0) before pow and sqrt, and do not divide by zero or normalize a zero vector".to_owned(),
            );
        let proof =
            setup.map(|_| Proof { scenes: lit, caption: "NaN shows as black here, and may not on another driver." });
        return Some(Finding { diagnostic, proof });
    }
    None
}
