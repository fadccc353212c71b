//! All that is worked out from a program's text before the driver sees it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::diagnostic::{self, Diagnostic};
use crate::base::interface::{Primitive, Stage};
use crate::lang::binding;
use crate::lang::dialects::{Convention, Coverage, Program, Slot};
use crate::lang::glsl::annotation::{Annotation, allows};
use crate::lang::glsl::graph::{Graph, InputKind};
use crate::lang::glsl::numbers::Form;
use crate::lang::glsl::token::Tokens;
use crate::lang::glsl::{Lost, Site, active_tokens, trace};
use crate::lang::rewrite::{Live, Number};
use crate::lang::source::Text;
use crate::model::params::{Facts, Settings, Value};

#[derive(Debug)]
pub struct Code {
    pub main: PathBuf,
    pub slot: Slot,
    pub coverage: Coverage,
    /// It moves vertices by more than matrices.
    pub displaces: bool,
    pub primitive: Primitive,
    /// For a file with no `main`: the function that is shown, and all that could be.
    pub entries: Option<(String, Vec<String>)>,
    pub live: Live,
    graph: Graph,
    conventions: Vec<Convention>,
    annotations: FxHashMap<Site, Annotation>,
    pub notes: Vec<Diagnostic>,
    /// Shown only if the driver accepts the text: if not, its errors say more.
    pub unfollowed: Option<Diagnostic>,
}

/// The texts without their line maps, as the driver takes them.
pub(super) fn strings(texts: &[(Stage, Text)]) -> Vec<(Stage, String)> {
    texts.iter().map(|(stage, text)| (*stage, text.as_str().to_owned())).collect()
}

impl Code {
    /// One for each pass of a shader.
    pub fn of_all(main: &Path, programs: &[Program]) -> Vec<Arc<Self>> {
        let tokens: Vec<Vec<Tokens>> = (programs.iter())
            .map(|program| program.stages.iter().map(|(_, text)| active_tokens(text.as_str())).collect())
            .collect();
        let mut lives: Vec<Live> =
            programs.iter().zip(&tokens).map(|(program, tokens)| Live::new(&program.stages, tokens)).collect();
        Live::name_numbers(&mut lives);
        let passes = programs.iter().zip(&tokens).zip(lives);
        passes.map(|((program, tokens), live)| Arc::new(Self::new(main.into(), program, tokens, live))).collect()
    }

    fn new(main: PathBuf, program: &Program, tokens: &[Tokens], mut live: Live) -> Self {
        let stages = &program.stages;
        let (texts, tracked): (Vec<_>, _) = (
            stages.iter().zip(tokens).map(|((stage, text), tokens)| (*stage, text.as_str(), tokens)).collect(),
            live.tracked(tokens),
        );
        let (graph, lost) = trace(&texts, &tracked).map_or_else(|lost| (None, Some(lost)), |graph| (Some(graph), None));
        let is_allowed = |code: diagnostic::Code| tokens.iter().any(|tokens| allows(&tokens.comments, code.into()));
        let is_unlimited = is_allowed(diagnostic::Code::EndlessLoop) || is_allowed(diagnostic::Code::TooManyTurns);
        live.find_loops(tokens, graph.as_ref(), is_unlimited);
        let unfollowed = lost.map(|Lost { site, reason }| {
            let place = live.text(site.stage).and_then(|text| text.place(site.offset..site.offset + 1));
            let message = format!("{reason}, so roles come from names alone, and annotations are not read");
            Diagnostic::warning(diagnostic::Code::NoAnalysis, message).in_file(&main).at(place)
        });
        let is_flat = program.is_coverage_open && graph.as_ref().is_some_and(binding::is_in_screen_space);
        let coverage = if is_flat { Coverage::of_vertex_shader(&tokens[0]) } else { program.coverage };
        let mut code = Self {
            main,
            slot: program.slot.clone(),
            coverage,
            displaces: graph.as_ref().is_some_and(binding::displaces),
            primitive: program.primitive,
            entries: program.entries.clone(),
            conventions: program.conventions.clone(),
            live,
            graph: graph.unwrap_or_default(),
            annotations: FxHashMap::default(),
            notes: program.notes.clone(),
            unfollowed,
        };
        code.read_annotations(tokens);
        code.note_storage_blocks(tokens);
        code
    }

    fn read_annotations(&mut self, tokens: &[Tokens]) {
        let inputs = self
            .graph
            .inputs
            .iter()
            .filter(|input| input.kind != InputKind::Number)
            .flat_map(|input| input.sites.iter().copied());
        let numbers =
            self.live.numbers.iter().filter(|number| number.literal.form != Form::Bare).map(|number| number.site());
        for site in inputs.chain(numbers) {
            let Some(((_, text), tokens)) =
                self.live.stages.iter().zip(tokens).find(|((stage, _), _)| *stage == site.stage)
            else {
                continue;
            };
            let Some(annotation) = Annotation::after(text.as_str(), &tokens.comments, site.offset)
                .filter(|_| !self.annotations.contains_key(&site))
            else {
                continue;
            };
            for (span, fault) in &annotation.faults {
                let warning = Diagnostic::warning(diagnostic::Code::Annotation, fault).at(text.place(span.clone()));
                if !self.notes.contains(&warning) {
                    self.notes.push(warning);
                }
            }
            self.annotations.insert(site, annotation);
        }
    }

    fn note_storage_blocks(&mut self, tokens: &[Tokens]) {
        for ((_, text), tokens) in self.live.stages.iter().zip(tokens) {
            for block in tokens.code.windows(3).filter(|three| three[0].text == "buffer" && three[2].text == "{") {
                let message = format!("nothing feeds the storage block `{}`", block[1].text);
                let warning = Diagnostic::warning(diagnostic::Code::UnfedInput, message);
                self.notes.push(warning.at(text.place(block[1].span())));
            }
        }
    }

    /// An error for each input that the picture depends on and that no stage writes. A driver would draw garbage.
    pub fn unwritten_inputs(&self) -> Vec<Diagnostic> {
        if self.graph.unwritten.is_empty() {
            return Vec::new();
        }
        let mut is_unreported = self.graph.in_use();
        let mut errors = Vec::new();
        for input in &self.graph.unwritten {
            if !std::mem::take(&mut is_unreported[input.node]) {
                continue;
            }
            let Site { stage, offset } = input.site;
            let earlier =
                self.live.stages.iter().rev().map(|own| own.0).find(|own| *own < stage).unwrap_or(Stage::Vertex);
            let cause = if input.is_declared { "never gives it a value" } else { "has no output of that name" };
            let length = input.name.split('.').next().unwrap_or_default().len();
            let message = format!("`{}` is read here, but the {earlier} shader {cause}", input.name);
            let place = self.live.text(stage).and_then(|text| text.place(offset..offset + length));
            errors.push(Diagnostic::error(diagnostic::Code::UnwrittenInput, message).in_file(&self.main).at(place));
        }
        errors
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts {
            main: &self.main,
            live: &self.live,
            graph: &self.graph,
            annotations: &self.annotations,
            conventions: &self.conventions,
        }
    }

    /// The numbers that differ from the source, with their values.
    pub fn changed_numbers<'v>(&'v self, settings: &'v Settings) -> Vec<(&'v Number, &'v [f64])> {
        let differs = |(number, value): &(&Number, &[f64])| {
            number.literal.value != *value && number.spelled(value) != number.spelled(&number.literal.value)
        };
        self.live.numbers.iter().zip(self.values(settings)).filter(differs).collect()
    }

    /// The value of each number: the user's if it still stands, and otherwise the source's.
    pub fn values<'v>(&'v self, settings: &'v Settings) -> Vec<&'v [f64]> {
        let value = |number: &'v Number| {
            let (ty, written) = (number.literal.ty, &number.literal.value);
            let stands = |setting: &&crate::model::params::Setting| {
                setting.value.fits(ty)
                    && setting.context == number.context
                    && setting.original == Some(Value::of(ty, written.iter().copied()))
            };
            settings.values.get(&number.name).filter(stands).map_or(&written[..], |setting| setting.value.numbers())
        };
        self.live.numbers.iter().map(value).collect()
    }
}
