//! Finds mistakes in the lighting, and fixes for them.
//!
//! A *law* is something that all sound lighting obeys. It looks at runs of the shader, and returns a *fault* where it is
//! broken, with *remedies*: small edits that might mend it. A remedy that makes the law hold and breaks no other is a *fix*.
//! A false alarm costs more than a miss, so a law says nothing of a vector whose type is not known.

mod feeding;
mod highlights;
mod idle;
mod lengths;
mod maps;
mod nan;
mod physics;
mod proving;
mod remedies;
mod shading;
mod spaces;
mod terms;
mod transforms;
mod trial;

use std::sync::Arc;
use std::time::Duration;

use super::point::PointMeter;
use super::stage::Setup;
use super::{GoOn, Showing};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::glsl::annotation::allows;
use crate::lang::glsl::token::Tokens;
use crate::lang::source::Spot;
use crate::model::params::{ParamKind, Value, Widget};
use crate::render::compile::{Pipeline, driver_warnings};
use crate::render::document::Document;
use crate::render::gpu::Gpu;
use trial::{Fault, Trial};

const MOST_LIGHTS: usize = 4;
/// This many other settings of the shader's switches are tried, for the code that only they reach.
const MOST_SWITCHES: usize = 12;
const MOST_OF_ONE_CODE: usize = 4;
/// A difference that shows: about two levels of 255.
const VISIBLE: f32 = 0.008;

/// Two pictures, to be shown side by side.
#[derive(Clone, Debug)]
pub struct Proof {
    /// With none, both are of the user's own scene.
    pub scenes: Option<[Setup; 2]>,
    /// The one on the right is drawn with this code.
    pub mended: Option<Arc<Pipeline>>,
    /// What to look for.
    pub caption: &'static str,
    /// It is shown as the difference between the two.
    pub is_difference: bool,
}

impl PartialEq for Proof {
    fn eq(&self, other: &Self) -> bool {
        self.is_difference == other.is_difference
            && self.scenes == other.scenes
            && self.mended.as_ref().map(Arc::as_ptr) == other.mended.as_ref().map(Arc::as_ptr)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub proof: Option<Proof>,
    /// How much its fix changes a channel of the picture on average, from 0 to 1.
    pub impact: f32,
}

impl Finding {
    fn plain(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, proof: None, impact: VISIBLE }
    }

    /// The picture in which the fault can be seen.
    pub fn evidence(&self) -> Option<Showing> {
        match &self.proof {
            Some(proof) => Some(Showing::Proof(Box::new(proof.clone()))),
            None => (self.diagnostic.code == Code::NotANumber).then_some(Showing::Faults),
        }
    }
}

/// What the laws and the driver find, with the greatest impact first. If `go_on` says no, the list is incomplete.
pub fn run(gpu: &mut Gpu, document: &Document, go_on: GoOn) -> Vec<Finding> {
    let Some(pipeline) = &document.pipeline else { return Vec::new() };
    let mut findings = by_laws(gpu, document, go_on);
    let is_explained = findings.iter().any(|finding| finding.diagnostic.code == Code::NotANumber);
    if pipeline.draws_model() && !is_explained && !is_allowed(document, Code::NotANumber) {
        findings.extend(nan::in_picture(gpu, document, go_on));
    }
    if go_on(Duration::ZERO) {
        findings.extend(driver_warnings(gpu, pipeline, &document.settings).into_iter().map(Finding::plain));
    }
    findings.sort_by(|a, b| b.impact.total_cmp(&a.impact));
    findings
}

fn by_laws(gpu: &mut Gpu, document: &Document, go_on: GoOn) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (Some(mut meter), Some(params)) = (PointMeter::new(document), document.params()) else { return findings };
    // The lights of an array share their code. A shader in which no light has been recognised still has laws to obey.
    let mut lights: Vec<usize> = (0..params.lights.len()).filter(|&light| params.lights[light].slot == 0).collect();
    lights.resize(lights.len().clamp(1, MOST_LIGHTS), 0);
    let mut seen: Vec<(Code, Option<Spot>)> = Vec::new();
    let mut reached = rustc_hash::FxHashSet::default();
    let mut budget = proving::Budget::of(document);
    for (turn, variant) in std::iter::once(document.clone()).chain(with_other_switches(document)).enumerate() {
        meter.take_settings(variant);
        for &light in &lights {
            let Some(trial) = Trial::new(&meter, light).filter(|_| go_on(Duration::ZERO)) else { continue };
            let known = reached.len();
            reached.extend(trial.facet.used().map(|id| trial.facet.run[id].span));
            if turn > 0 && reached.len() == known {
                continue;
            }
            let faults = trial.faults();
            for fault in &faults {
                // A switch may be there to turn the normals around, as for the inside of a room.
                let is_chosen = turn > 0 && matches!(fault.code, Code::LightReversed | Code::HighlightDirection);
                if !is_chosen && is_new(fault, &seen) && !is_allowed(document, fault.code) {
                    seen.push((fault.code, fault.spot.clone()));
                    let finding = proving::finding(gpu, &trial, fault, &faults, &mut budget, go_on);
                    findings.push(Finding { proof: finding.proof.filter(|_| turn == 0), ..finding });
                }
            }
        }
    }
    // Two faults that one edit mends are one mistake.
    let mut fixes = Vec::new();
    findings.retain(|finding| {
        let is_known = finding.diagnostic.fix.is_some() && fixes.contains(&finding.diagnostic.fix);
        fixes.push(finding.diagnostic.fix.clone());
        !is_known
    });
    findings
}

/// A line gets one warning of each code, and a value that has no effect only if nothing else is said of it.
fn is_new(fault: &Fault, seen: &[(Code, Option<Spot>)]) -> bool {
    let line = |spot: &Option<Spot>| spot.as_ref().map(|spot| (spot.file.path.clone(), spot.line()));
    let covers = |(code, spot): &(Code, _)| {
        (*code == fault.code || fault.code == Code::NoEffect) && line(spot) == line(&fault.spot)
    };
    !seen.iter().any(covers) && seen.iter().filter(|(code, _)| *code == fault.code).count() < MOST_OF_ONE_CODE
}

/// Copies of the document, each with one switch or menu set another way.
fn with_other_switches(document: &Document) -> impl Iterator<Item = Document> {
    let params = document.params().into_iter().flat_map(|params| &params.list);
    let is_first = |name: &str| name.split('[').skip(1).all(|index| index.starts_with("0]"));
    let switches =
        params.filter(move |param| param.kind == ParamKind::Uniform && param.ty.is_scalar() && is_first(&param.name));
    let others = switches.flat_map(move |param| {
        let values = match &param.widget {
            Widget::Toggle => vec![0.0, 1.0],
            Widget::Menu(choices) => choices.iter().map(|choice| choice.0).collect(),
            _ => Vec::new(),
        };
        values.into_iter().filter(|value| *value != document.settings.value(param).scalar()).map(move |value| {
            let mut copy = document.clone();
            copy.settings.set(param, Value::of(param.ty, [value]));
            copy
        })
    });
    others.take(MOST_SWITCHES)
}

/// Adds the findings to `diagnostics`, except where one there has the same code.
pub fn merge(findings: &[Finding], diagnostics: &mut Vec<Diagnostic>) {
    let known = diagnostics.len();
    for Finding { diagnostic, .. } in findings {
        match diagnostics[..known].iter_mut().find(|own| own.code == diagnostic.code) {
            Some(own) if diagnostic.fix.is_some() => *own = diagnostic.clone(),
            Some(_) => {}
            None => diagnostics.push(diagnostic.clone()),
        }
    }
}

/// Whether a comment says `@allow(code)`.
fn is_allowed(document: &Document, code: Code) -> bool {
    let mut files = document.sources.files().iter().filter(|file| file.text.contains("@allow("));
    files.any(|file| allows(&Tokens::new(&file.text).comments, code.into()))
}

/// The type of each variable that has one, at each place where it is given a value or read.
pub fn types(document: &Document) -> Vec<Named> {
    let Some(meter) = PointMeter::new(document) else { return Vec::new() };
    let lights = document.params().map_or(&[][..], |params| &params.lights);
    let mut all: Vec<Named> = Vec::new();
    for light in
        (0..lights.len().max(1)).filter(|&light| lights.get(light).is_none_or(|own| own.slot == 0)).take(MOST_LIGHTS)
    {
        for named in Trial::new(&meter, light).iter().flat_map(Trial::variables) {
            let is_same = |own: &Named| own.spot.span == named.spot.span && own.spot.file.path == named.spot.file.path;
            if !all.iter().any(is_same) {
                all.push(named);
            }
        }
    }
    all
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub spot: Spot,
    pub description: String,
    /// It is there for a position or a direction.
    pub space: Option<String>,
    /// It is given its value there. If not, it is only read.
    pub is_given: bool,
}
