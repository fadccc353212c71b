//! Finds out which remedy mends each compile error, by trying them on the driver. Only those that work are passed on.

use std::path::Path;
use std::sync::Arc;

use super::locate::{Located, locate};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{ProgramText, Stage};
use crate::lang::analysis::{PassAnalysis, Request, analyse};
use crate::lang::dialects::Choices;
use crate::lang::glsl::complaint::Complaint;
use crate::lang::glsl::token::Tokens;
use crate::lang::rewrite::remedies::{Remedy, Symptom, remedies};
use crate::lang::rewrite::{Build, foreign_characters};
use crate::lang::source::{File, Overlay, Text, edited_texts, fix_of};
use crate::model::params::Settings;
use crate::render::gpu::Gpu;

/// Each trial is an analysis and a compile with no link, and the error waits for them all.
const MOST_TRIALS: usize = 24;
/// A long shader gets fewer, so that the trials read no more than this many bytes together.
const MOST_BYTES: usize = 1_000_000;
const MOST_ERRORS: usize = 8;

/// An error, and the remedies that might mend it.
struct Case {
    diagnostic: Diagnostic,
    symptom: Option<Symptom>,
    remedies: Vec<Remedy>,
}

pub(super) struct Adviser<'a> {
    gpu: &'a mut Gpu,
    request: &'a Request,
    choices: &'a Choices,
    trials_left: usize,
}

impl<'a> Adviser<'a> {
    /// The compile errors of `codes` as they are written, each with the advice that has been proved.
    pub fn errors(
        gpu: &'a mut Gpu,
        request: &'a Request,
        choices: &'a Choices,
        codes: &[Arc<PassAnalysis>],
    ) -> Vec<Diagnostic> {
        let bytes: usize = codes.iter().flat_map(|code| &code.live.stages).map(|(_, text)| text.as_str().len()).sum();
        let trials_left = (MOST_BYTES / bytes.max(1)).clamp(2, MOST_TRIALS);
        let mut adviser = Self { gpu, request, choices, trials_left };
        let mut cases: Vec<Case> = Vec::new();
        for code in codes.iter().filter(|code| !code.is_stand_in()) {
            for Located { diagnostic, symptom } in adviser.compile(code) {
                if cases.iter().all(|case| case.diagnostic != diagnostic) {
                    let wanted = symptom.as_ref().filter(|_| cases.len() < MOST_ERRORS);
                    let remedies = wanted.map(|symptom| remedies(symptom, &code.live.stages)).unwrap_or_default();
                    cases.push(Case { diagnostic, symptom, remedies });
                }
            }
        }
        let proved = adviser.prove(&cases);
        cases.into_iter().zip(proved).map(|(case, remedy)| case.advised(remedy)).collect()
    }

    fn compile(&mut self, code: &PassAnalysis) -> Vec<Located> {
        let texts = code.live.texts(&Settings::default().number_values(code), &Build::Exact);
        compiler_errors(self.gpu, &texts, &code.main)
    }

    /// For each case, the index of a remedy that works. They are tried together, since one unknown name hides the
    /// errors in the type of another. Then each case that is not mended tries its other remedies.
    fn prove(&mut self, cases: &[Case]) -> Vec<Option<usize>> {
        let mut chosen: Vec<Option<usize>> =
            cases.iter().map(|case| (!case.remedies.is_empty()).then_some(0)).collect();
        if chosen.iter().all(Option::is_none) {
            return chosen;
        }
        let Some(mut remaining) = self.errors_after(cases, &chosen) else { return vec![None; cases.len()] };
        for (index, case) in cases.iter().enumerate() {
            for remedy in 1..case.remedies.len() {
                if chosen[index].is_some_and(|own| case.is_mended(own, &remaining)) {
                    break;
                }
                let mut other = chosen.clone();
                other[index] = Some(remedy);
                let is_better =
                    |errors: &Vec<Located>| case.is_mended(remedy, errors) || weight(errors) < weight(&remaining);
                if let Some(errors) = self.errors_after(cases, &other).filter(is_better) {
                    chosen = other;
                    remaining = errors;
                }
            }
        }
        let proved = |(case, remedy): (&Case, Option<usize>)| remedy.filter(|&own| case.is_mended(own, &remaining));
        cases.iter().zip(chosen).map(proved).collect()
    }

    /// The errors that are left with these remedies applied. It is `None` if that cannot be found out.
    fn errors_after(&mut self, cases: &[Case], chosen: &[Option<usize>]) -> Option<Vec<Located>> {
        self.trials_left = self.trials_left.checked_sub(1)?;
        let remedies = cases.iter().zip(chosen).filter_map(|(case, index)| case.remedies.get((*index)?));
        let reader =
            Overlay { base: &self.request.unsaved, texts: edited_texts(remedies.flat_map(|remedy| &remedy.edits)) };
        let analysis = analyse(&reader, self.request, self.choices, self.gpu.device.glsl_version);
        let mut errors = Vec::new();
        for code in analysis.passes.ok()?.into_iter().filter(|code| !code.is_stand_in()) {
            errors.extend(self.compile(&code));
            errors.extend(code.unwritten_inputs().into_iter().map(|diagnostic| Located { diagnostic, symptom: None }));
        }
        Some(errors)
    }
}

/// What the compiler refuses in the stages of one program. Nothing is linked.
pub(super) fn compiler_errors(gpu: &Gpu, texts: &[(Stage, Text)], main: &Path) -> Vec<Located> {
    let messages = gpu.compile(&ProgramText::verbatim(super::strings(texts)));
    if messages.is_empty() {
        return Vec::new();
    }
    let mut errors = locate(&messages, texts, main);
    errors.retain(|located| located.diagnostic.is_error());
    let foreign: Vec<Diagnostic> = texts.iter().flat_map(|(_, text)| foreign_characters(text)).collect();
    if errors.is_empty() || foreign.is_empty() {
        return errors;
    }
    foreign.into_iter().map(|diagnostic| Located { diagnostic, symptom: None }).collect()
}

fn is_syntax_error(located: &Located) -> bool {
    located.symptom.as_ref().is_some_and(|symptom| symptom.complaint == Complaint::Syntax)
}

/// How bad some errors are together. The first field counts for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    /// A syntax error stops the compiler, and so may hide any number of others.
    has_syntax_error: bool,
    count: usize,
}

fn weight(errors: &[Located]) -> Weight {
    Weight { has_syntax_error: errors.iter().any(is_syntax_error), count: errors.len() }
}

impl Case {
    /// Whether no error is left on any line that the mistake or its remedy has a part in.
    fn is_mended(&self, remedy: usize, remaining: &[Located]) -> bool {
        let Some(symptom) = &self.symptom else { return false };
        let edits = &self.remedies[remedy].edits;
        let is_near = |located: &Located| {
            let Some(place) = &located.diagnostic.place else { return true };
            let is_on = |file: &File, offset: usize| file.path == place.file && file.line_of(offset) == place.line;
            let has_name =
                symptom.complaint != Complaint::Syntax && Tokens::new(&place.line_text).mentions(&symptom.name);
            has_name
                || is_on(&symptom.spot.file, symptom.spot.span.start)
                || edits.iter().any(|(file, edit)| is_on(file, edit.span.start))
        };
        // A syntax error further down may be a second mistake. After a wrong bracket, it is more likely the same one.
        let can_hide = |located: &Located| is_syntax_error(located) && edits.iter().any(|(_, edit)| edit.text != ";");
        !remaining.iter().any(|located| is_near(located) || can_hide(located))
    }

    fn advised(self, proved: Option<usize>) -> Diagnostic {
        let Some(remedy) = proved.and_then(|index| self.remedies.into_iter().nth(index)) else {
            return self.diagnostic;
        };
        let mut diagnostic = self.diagnostic.with_help(remedy.help).with_fix(fix_of(&remedy.edits));
        if let Some((message, place)) = remedy.mistake {
            diagnostic.message = message;
            diagnostic = diagnostic.at(place);
        }
        diagnostic
    }
}
