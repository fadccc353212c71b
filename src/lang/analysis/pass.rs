//! All that is worked out from a program's text before the driver sees it.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::diagnostic::{self, Diagnostic, Place};
use crate::base::interface::{Attribute, Interface, Primitive, Stage, Type, Uniform};
use crate::lang::binding;
use crate::lang::dialects::{Convention, Coverage, Duty, Program, Slot, Sources};
use crate::lang::glsl::annotation::{Annotation, allows, tagged};
use crate::lang::glsl::graph::{Graph, InputKind};
use crate::lang::glsl::numbers::Form;
use crate::lang::glsl::token::Tokens;
use crate::lang::glsl::{Lost, Site, active_tokens, machine, trace};
use crate::lang::host::{HostSource, HostValue};
use crate::lang::rewrite::Live;
use crate::lang::rewrite::flags::Flag;
use crate::lang::rewrite::snippet::Snippet;

/// An annotation that says how the shader is first shown.
#[derive(Clone, Debug)]
pub struct SceneTag {
    pub name: &'static str,
    pub arguments: String,
    pub place: Option<Place>,
}

fn scene_tags(program: &Program, tokens: &[Tokens]) -> Vec<SceneTag> {
    let mut tags = Vec::new();
    for ((_, text), tokens) in program.stages.iter().zip(tokens) {
        for name in ["model", "camera"] {
            for (comment, arguments) in tagged(&tokens.comments, name) {
                tags.push(SceneTag { name, arguments: arguments.into(), place: text.place(comment.span()) });
            }
        }
    }
    tags
}

fn is_core(program: &Program) -> bool {
    let first_files = program.stages.iter().filter_map(|(_, text)| text.files().next());
    first_files.filter_map(|file| file.text.split_once("#version")?.1.lines().next()).any(|line| {
        let number: Option<u32> = line.split_whitespace().next().and_then(|word| word.parse().ok());
        number >= Some(140) && !line.contains("compatibility")
    })
}

#[derive(Debug)]
pub struct PassAnalysis {
    pub main: PathBuf,
    pub slot: Slot,
    pub coverage: Coverage,
    /// It moves vertices by more than matrices.
    pub displaces: bool,
    pub primitive: Primitive,
    /// The user has stated a version of GLSL that core OpenGL runs, and has not asked for compatibility.
    pub is_core: bool,
    /// It is there for a file with no `main`.
    pub snippet: Option<Snippet>,
    pub flags: Vec<Flag>,
    pub scene_tags: Vec<SceneTag>,
    pub live: Live,
    pub graph: Graph,
    /// The host that it was taken to be written for, such as three.js.
    pub assumed: Option<&'static str>,
    /// The constants that the user's program gives to the uniforms of all the passes.
    pub host_values: Vec<Arc<HostValue>>,
    pub conventions: Vec<Convention>,
    pub annotations: FxHashMap<Site, Annotation>,
    pub notes: Vec<Diagnostic>,
    /// It is shown only if the driver accepts the text. If not, its errors say more.
    pub unfollowed: Option<Diagnostic>,
}

impl PassAnalysis {
    /// Analyses all the passes of one shader.
    pub fn of_all(sources: &Sources, programs: &[Program]) -> Vec<Arc<Self>> {
        let tokens: Vec<Vec<Tokens>> = (programs.iter())
            .map(|program| program.stages.iter().map(|(_, text)| active_tokens(text.as_str())).collect())
            .collect();
        let mut lives: Vec<Live> =
            programs.iter().zip(&tokens).map(|(program, tokens)| Live::new(&program.stages, tokens)).collect();
        // Numbers are named as the user's own passes have them, so a stand-in comes last for that.
        let stand_ins = usize::from(programs[0].slot.duty == Duty::StandIn);
        lives.rotate_left(stand_ins);
        Live::name_numbers(&mut lives);
        lives.rotate_right(stand_ins);
        let passes = programs.iter().zip(&tokens).zip(lives);
        let mut passes: Vec<Self> =
            passes.map(|((program, tokens), live)| Self::new(sources.main.clone(), program, tokens, live)).collect();
        if let Some(host) = sources.host.as_ref().and_then(HostSource::new) {
            let inputs =
                passes.iter().flat_map(|pass| &pass.graph.inputs).filter(|input| input.kind == InputKind::Uniform);
            let types: FxHashMap<&str, Type> = inputs.map(|input| (input.name.as_str(), input.ty)).collect();
            let values: Vec<_> = host.values(&|name| types.get(name).copied()).into_iter().map(Arc::new).collect();
            for pass in &mut passes {
                pass.host_values.clone_from(&values);
            }
        }
        passes.into_iter().map(Arc::new).collect()
    }

    fn new(main: PathBuf, program: &Program, tokens: &[Tokens], mut live: Live) -> Self {
        let stages = program.stages.iter().zip(tokens);
        let texts: Vec<_> = stages.map(|((stage, text), tokens)| (*stage, text.as_str(), tokens)).collect();
        let (graph, lost) = match trace(&texts, &live.tracked(tokens)) {
            Ok(graph) => (Some(graph), None),
            Err(lost) => (None, Some(lost)),
        };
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
            is_core: is_core(program),
            snippet: program.snippet.clone(),
            flags: program.flags.clone(),
            scene_tags: scene_tags(program, tokens),
            assumed: program.assumed,
            host_values: Vec::new(),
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
                let message =
                    format!("nothing feeds the storage block `{}`, since the shader writes to it", block[1].text);
                let warning = Diagnostic::warning(diagnostic::Code::UnfedInput, message);
                self.notes.push(warning.at(text.place(block[1].span())));
            }
        }
    }

    pub fn is_stand_in(&self) -> bool {
        self.slot.duty == Duty::StandIn
    }

    /// The pass in the form in which it can be run on numbers.
    pub fn for_machine(&self) -> Option<machine::Program> {
        if self.unfollowed.is_some() {
            return None;
        }
        let tokens: Vec<Tokens> = self.live.stages.iter().map(|(_, text)| active_tokens(text.as_str())).collect();
        let stages = self.live.stages.iter().zip(&tokens);
        let texts: Vec<_> = stages.map(|((stage, text), tokens)| (*stage, text.as_str(), tokens)).collect();
        machine::Program::new(&texts, &self.live.tracked(&tokens))
    }

    /// An error for each input that the picture depends on and that no stage writes. A driver would draw garbage.
    pub fn unwritten_inputs(&self) -> Vec<Diagnostic> {
        if self.graph.unwritten.is_empty() {
            return Vec::new();
        }
        let mut is_unreported = self.graph.in_use();
        let mut errors = Vec::new();
        for input in &self.graph.unwritten {
            if !is_unreported[input.node] {
                continue;
            }
            is_unreported[input.node] = false;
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

    /// What a driver would report if it optimised nothing away, and each array had two elements.
    pub fn declared_interface(&self) -> Interface {
        let mut interface = Interface::default();
        for input in &self.graph.inputs {
            let elements = if input.is_in_array() { 2 } else { 1 };
            for index in 0..elements {
                let name = input.name.replace("[]", &format!("[{index}]"));
                let ty = input.ty;
                let initial = vec![0.0; ty.components()];
                match input.kind {
                    InputKind::Uniform => interface.uniforms.push(Uniform { name, ty, initial }),
                    InputKind::Attribute => interface.attributes.push(Attribute { name, ty }),
                    InputKind::Number => {}
                }
            }
        }
        interface
    }
}
