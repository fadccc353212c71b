//! The second step of a save: from an analysis to programs, and from the programs' inputs to params.

mod advice;
mod locate;
mod pipeline;
mod plain;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use pipeline::{CompiledPass, Demand, PassId, Pipeline};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Interface, ProgramKey, ProgramText, Stage, pattern};
use crate::lang::analysis::{PassAnalysis, Request};
use crate::lang::dialects::Choices;
use crate::lang::rewrite::Build;
use crate::lang::source::Text;
use crate::model::params::{Facts, Settings, Starts, collect};
use crate::render::gpu::{Gpu, Linked};
use advice::Adviser;
use locate::locate;

/// What a compile depends on beside the analysis.
#[derive(Clone, Copy)]
pub struct Recipe<'r> {
    pub settings: &'r Settings,
    pub starts: &'r Starts,
    /// The names of the numbers that the user is working on.
    pub lately_changed: &'r Arc<[String]>,
}

/// One way to build one of a pipeline's passes.
#[derive(Clone, Debug, PartialEq)]
pub struct PassBuild {
    pub pass: PassId,
    pub build: Build,
    pub key: ProgramKey,
}

impl Recipe<'_> {
    /// The uniform variants that can serve changes to a pass's numbers, the fastest first.
    fn variants(&self, pass: &PassAnalysis) -> Vec<Build> {
        let mut variants = Vec::new();
        if pass.live.numbers.iter().any(|number| number.is_liftable() && self.lately_changed.contains(&number.name)) {
            variants.push(Build::NarrowVariant(Arc::clone(self.lately_changed)));
        }
        if pass.live.has_variant() {
            variants.push(Build::Variant);
        }
        variants
    }

    /// The programs that are worth having beside those in `pipeline`, the most useful first.
    pub fn wanted_builds(&self, pipeline: &Pipeline) -> Vec<PassBuild> {
        let mut wanted = Vec::new();
        for pass in pipeline.ids().filter(|&id| !pipeline[id].analysis.is_stand_in()) {
            let own = &pipeline[pass];
            for build in std::iter::once(Build::Exact).chain(self.variants(&own.analysis).into_iter().rev()) {
                let key = own.key(self.settings, &build);
                if key != own.program.key {
                    wanted.push(PassBuild { pass, build, key });
                }
            }
        }
        wanted.sort_by_key(|wanted| wanted.build != Build::Exact);
        wanted
    }
}

/// All of the passes compile, or none does. Those that have not changed are found in the cache.
pub fn compile(
    gpu: &mut Gpu,
    passes: &[Arc<PassAnalysis>],
    recipe: Recipe,
    demand: Demand,
) -> Result<Pipeline, Vec<Diagnostic>> {
    let mut compiled = Vec::new();
    let mut faults = Vec::new();
    for pass in passes.iter().filter(|pass| !pass.is_stand_in()) {
        match compile_pass(gpu, pass, recipe, demand) {
            Ok(pass) => compiled.push(pass),
            Err(own) => add_new(&mut faults, own),
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    if let Some(analysis) = passes.iter().find(|pass| pass.is_stand_in()) {
        compiled.insert(0, stand_in(analysis, &compiled, recipe));
    }
    Pipeline::new(compiled, recipe.settings.roles.clone()).map_err(|fault| vec![fault])
}

fn compile_pass(
    gpu: &mut Gpu,
    analysis: &Arc<PassAnalysis>,
    recipe: Recipe,
    demand: Demand,
) -> Result<CompiledPass, Vec<Diagnostic>> {
    let unwritten = analysis.unwritten_inputs();
    if !unwritten.is_empty() {
        return Err(unwritten);
    }
    let values = recipe.settings.number_values(analysis);
    let at_hand = build_at_hand(gpu, analysis, recipe, demand);
    let was_compiled = at_hand.is_none();
    let build = at_hand.unwrap_or(Build::Exact);
    let linked = link(gpu, analysis, &values, &build)?;
    let params = collect(Facts::of(analysis), &linked.interface, &recipe.settings.roles, recipe.starts);
    Ok(CompiledPass {
        analysis: Arc::clone(analysis),
        build,
        program: linked.text,
        interface: linked.interface,
        params: Arc::new(params),
        was_compiled,
        values: values.iter().map(|value| value.to_vec()).collect(),
    })
}

/// A stand-in has the inputs of the passes that it joins. It is compiled only when it is first drawn, so no save waits for it.
fn stand_in(analysis: &Arc<PassAnalysis>, joined: &[CompiledPass], recipe: Recipe) -> CompiledPass {
    let graph = &analysis.graph;
    let in_use = graph.in_use();
    let is_used = |name: &str| graph.inputs.iter().any(|input| in_use[input.node] && input.name == name);
    let mut interface = Interface { uniforms: Vec::new(), ..Interface::clone(&joined[0].interface) };
    let mut seen = FxHashSet::default();
    for uniform in joined.iter().flat_map(|pass| &pass.interface.uniforms) {
        if is_used(&pattern(&uniform.name)) && seen.insert(&uniform.name) {
            interface.uniforms.push(uniform.clone());
        }
    }
    let values = recipe.settings.number_values(analysis);
    CompiledPass {
        analysis: Arc::clone(analysis),
        build: Build::Exact,
        program: unlinked(analysis, &values),
        params: Arc::new(collect(Facts::of(analysis), &interface, &recipe.settings.roles, recipe.starts)),
        interface: Arc::new(interface),
        was_compiled: false,
        values: values.iter().map(|value| value.to_vec()).collect(),
    }
}

fn unlinked(pass: &PassAnalysis, values: &[&[f64]]) -> Arc<ProgramText> {
    let stages = strings(&pass.live.texts(values, &Build::Exact));
    Arc::new(ProgramText { key: pass.live.key(values, &Build::Exact), stages })
}

/// The fastest way to build a pass that takes no compile.
fn build_at_hand(gpu: &mut Gpu, analysis: &PassAnalysis, recipe: Recipe, demand: Demand) -> Option<Build> {
    if analysis.is_stand_in() {
        return Some(Build::Exact);
    }
    let values = recipe.settings.number_values(analysis);
    let mut builds = vec![Build::Exact];
    if demand == Demand::Quick {
        builds.extend(recipe.variants(analysis));
    }
    builds.into_iter().find(|build| gpu.linked(analysis.live.key(&values, build)).is_some())
}

/// A copy of `pipeline` that draws the recipe's numbers, if all the programs for that are in the cache.
pub fn from_cache(gpu: &mut Gpu, pipeline: &Pipeline, recipe: Recipe) -> Option<Pipeline> {
    let mut copy = None;
    for pass in pipeline.ids() {
        let build = build_at_hand(gpu, &pipeline[pass].analysis, recipe, Demand::Quick)?;
        copy = Some(rebuilt(gpu, copy.as_ref().unwrap_or(pipeline), recipe.settings, pass, build)?);
    }
    copy
}

/// The program, from the cache if it is there.
fn link(gpu: &mut Gpu, pass: &PassAnalysis, values: &[&[f64]], build: &Build) -> Result<Linked, Vec<Diagnostic>> {
    let key = pass.live.key(values, build);
    if let Some(linked) = gpu.linked(key) {
        return Ok(linked);
    }
    let texts = pass.live.texts(values, build);
    gpu.link(&Arc::new(ProgramText { key, stages: strings(&texts) })).map_err(|messages| {
        locate(&messages, &texts, &pass.main).into_iter().map(|located| located.diagnostic).collect()
    })
}

/// A copy of `pipeline` in which one pass is built another way. It is `None` if the driver refuses that.
pub fn rebuilt(
    gpu: &mut Gpu,
    pipeline: &Pipeline,
    settings: &Settings,
    pass: PassId,
    build: Build,
) -> Option<Pipeline> {
    let own = &pipeline[pass];
    let values = settings.number_values(&own.analysis);
    if own.analysis.is_stand_in() && build == Build::Exact {
        let program = unlinked(&own.analysis, &values);
        return Some(pipeline.with_pass(pass, CompiledPass { program, build, ..own.clone() }));
    }
    match link(gpu, &own.analysis, &values, &build) {
        Ok(linked) => Some(pipeline.with_pass(pass, CompiledPass { program: linked.text, build, ..own.clone() })),
        Err(faults) => {
            log::info!("{build:?} of `{}` does not compile: {faults:?}", own.analysis.slot.name);
            None
        }
    }
}

/// What to tell the user of passes that did not compile. Where the stages do not compile even as they are written, that
/// comes before the `faults` that have been found.
pub fn explain_failure(
    gpu: &mut Gpu,
    request: &Request,
    choices: &Choices,
    passes: &[Arc<PassAnalysis>],
    faults: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let errors = Adviser::errors(gpu, request, choices, passes);
    let mut told = if errors.is_empty() { faults } else { errors };
    let notes = passes.iter().flat_map(|pass| &pass.notes);
    told.extend(notes.filter(|note| matches!(note.code, Code::VersionLowered | Code::Unfilled)).cloned());
    told
}

/// The compiler's errors in stages that have not been analysed. This is the quickest way to them, and gives no advice.
pub fn first_errors(gpu: &Gpu, stages: &[(Stage, Text)], main: &Path) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for stage in stages {
        let located = advice::compiler_errors(gpu, std::slice::from_ref(stage), main);
        add_new(&mut errors, located.into_iter().map(|located| located.diagnostic));
    }
    errors
}

/// What the driver warns of in a pipeline. It takes a compile, so a save does not wait for it.
pub fn driver_warnings(gpu: &Gpu, pipeline: &Pipeline, settings: &Settings) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for pass in pipeline.analyses().into_iter().filter(|pass| !pass.is_stand_in()) {
        let texts = pass.live.texts(&settings.number_values(&pass), &Build::Exact);
        let located = locate(&gpu.compile(&ProgramText::verbatim(strings(&texts))), &texts, &pass.main);
        add_new(&mut warnings, located.into_iter().map(|located| located.diagnostic).filter(|own| !own.is_error()));
    }
    warnings
}

/// The texts without their line maps, as the driver takes them.
fn strings(texts: &[(Stage, Text)]) -> Vec<(Stage, String)> {
    texts.iter().map(|(stage, text)| (*stage, text.as_str().to_owned())).collect()
}

fn add_new(all: &mut Vec<Diagnostic>, more: impl IntoIterator<Item = Diagnostic>) {
    for diagnostic in more {
        if !all.contains(&diagnostic) {
            all.push(diagnostic);
        }
    }
}
