//! One pass of a pipeline, with what it writes and what it reads.

use super::super::host::Host;
use super::super::program::Program;
use super::flow::{Attributes, Content, Lookups};
use super::{outputs, supplied};
use crate::base::interface::{Stage, Type};
use crate::lang::binding;
use crate::lang::glsl::graph::{Graph, InputId, InputKind, Op};
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, TokenKind, Tokens};
use crate::lang::glsl::{active_tokens, trace};
use crate::lang::rewrite::vertex::{self, Coverage, Wish};
use crate::lang::rewrite::{Home, Versions};
use crate::lang::source::{Splice, Text};

/// A sampler with such a name holds a table or an image, and nothing that a pass has drawn.
const NOT_DRAWN: &str = "noise*|rand*|rotation*|dirt|lut|grain|brdf";

pub struct Output {
    pub name: String,
    pub ty: Type,
    pub location: usize,
    pub content: Content,
}

/// What a sampler reads, by the index of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The second index is into that part's outputs.
    Output(usize, usize),
    Depth,
    /// The normals that relight draws beside a forward pass.
    Normals,
}

pub struct Read {
    pub sampler: String,
    pub content: Content,
    pub is_packed: bool,
    pub is_seen_from_origin: bool,
    pub unprojecting_matrices: Vec<String>,
    pub source: Option<Source>,
}

pub struct Part {
    pub program: Program,
    /// Without this, nothing is known of what it reads and writes. Most likely it has a syntax error.
    pub is_followed: bool,
    pub draws_model: bool,
    /// What it writes depends on the model's normals.
    pub reads_normals: bool,
    /// It lights what it reads from a G-buffer.
    pub is_lighting: bool,
    /// These are the outputs that it gives a value.
    pub outputs: Vec<Output>,
    pub reads: Vec<Read>,
    pub uniforms: Vec<String>,
}

pub fn fragment_of(program: &Program) -> &Text {
    &program.stages[program.stages.len() - 1].1
}

impl Part {
    /// `may_draw_model` lets it do so even if it reads no normal.
    pub fn new(host: &Host, mut program: Program, may_draw_model: bool) -> Self {
        let mut numbered = outputs::numbered(fragment_of(&program));
        if !may_draw_model {
            numbered = outputs::with_single_samplers(&numbered);
        }
        program.stages.pop();
        program.stages.push((Stage::Fragment, numbered));
        let tokens: Vec<Tokens> = program.stages.iter().map(|(_, text)| active_tokens(text.as_str())).collect();
        let stages = program.stages.iter().zip(&tokens);
        let texts: Vec<_> = stages.map(|((stage, text), tokens)| (*stage, text.as_str(), tokens)).collect();
        // If the text cannot be followed, the driver or the analysis will say why.
        let traced = trace(&texts, &[]);
        let is_followed = traced.is_ok();
        let graph = traced.unwrap_or_default();

        let attributes = Attributes::new(&graph, &binding::attribute_roles(&graph));
        let is_flat = program.coverage != Coverage::Model || binding::is_in_screen_space(&graph);
        let reads_normals = !is_flat && graph.outputs.iter().any(|&output| attributes.has_normal(output));
        let samplers = (0..graph.inputs.len()).filter(|&id| graph.inputs[id].ty == Type::SAMPLER_2D);
        let lookups: Vec<(InputId, Lookups)> = samplers.map(|id| (id, Lookups::new(&graph, id))).collect();
        let mut reads: Vec<Read> = lookups.iter().filter_map(|(id, own)| read(&graph.inputs[*id].name, own)).collect();
        let draws_model = !is_flat && (reads_normals || may_draw_model || reads.is_empty());
        if draws_model {
            reads.clear();
        }
        let kernel = lookups.iter().find_map(|(_, own)| own.kernel()).filter(|_| !draws_model);
        let outputs = written_outputs(&graph, draws_model.then_some(&attributes));
        let has_normals = reads.iter().any(|read| read.content == Content::Normal);
        let names_a_light =
            tokens[tokens.len() - 1].code.iter().any(|token| Name::new(token.text).has("light*|sun|lamp*"));
        let has_color = outputs.first().is_some_and(|output| output.ty.is_spatial());
        let is_lighting = has_normals && has_color && (kernel.is_none() || names_a_light);

        let g_buffer = reads.first().filter(|_| has_normals);
        let sizes = g_buffer.map(|read| fixed_sizes(&tokens[tokens.len() - 1], &read.sampler)).unwrap_or_default();
        if !sizes.is_empty() {
            let last = program.stages.len() - 1;
            program.stages[last].1 = fragment_of(&program).spliced(sizes);
        }
        if let Some(kernel) = kernel.filter(|_| has_normals) {
            program.conventions.extend(supplied::occlusion_inputs(&graph, kernel));
        }
        if !draws_model && (!is_flat || !graph.unwritten.is_empty()) && !reads.is_empty() {
            cover_the_picture(host, &mut program);
        } else if !draws_model && program.coverage == Coverage::Model {
            program.is_coverage_open = true;
        }
        let uniforms = graph.inputs.iter().filter(|input| input.kind == InputKind::Uniform);
        let uniforms = uniforms.map(|input| input.name.clone()).collect();
        Self { program, is_followed, draws_model, reads_normals, is_lighting, outputs, reads, uniforms }
    }

    pub fn writes_g_buffer(&self) -> bool {
        let has = |content| self.outputs.iter().any(|output| output.content == content);
        self.outputs.len() > 1 && (has(Content::Normal) || has(Content::Position))
    }

    pub fn reads_g_buffer(&self) -> bool {
        let has = |content| self.reads.iter().any(|read| read.content == content);
        has(Content::Normal) && (has(Content::Position) || has(Content::Depth))
    }

    /// The name of the output at each location, if there are several.
    pub fn output_names(&self) -> Vec<String> {
        let count = self.outputs.iter().map(|output| output.location + 1).max().filter(|&count| count > 1);
        let at = |location| self.outputs.iter().find(|output| output.location == location);
        (0..count.unwrap_or(0)).map(|location| at(location).map(|own| own.name.clone()).unwrap_or_default()).collect()
    }
}

fn read(sampler: &str, lookups: &Lookups) -> Option<Read> {
    let is_drawn = lookups.is_by_pixel() && !sampler.contains(['[', '.']) && !Name::new(sampler).has(NOT_DRAWN);
    is_drawn.then(|| Read {
        sampler: sampler.into(),
        content: lookups.content(),
        is_packed: lookups.is_packed(),
        is_seen_from_origin: lookups.is_seen_from_origin(),
        unprojecting_matrices: lookups.unprojecting_matrices().into_iter().map(str::to_owned).collect(),
        source: None,
    })
}

/// In `gl_FragCoord.xy / vec2(1920, 1080)`, the host's window is written in. This puts the size of `sampler` in its place.
fn fixed_sizes(tokens: &Tokens, sampler: &str) -> Vec<Splice> {
    let is_constant = |token: &Token| token.kind == TokenKind::Number || tokens.defines(token.text);
    let declared_at = tokens.code.iter().position(|token| token.text == sampler).unwrap_or(tokens.code.len());
    let size = |run: &[Token]| {
        let [pixel, _, _, divide, vector, _, width, _, height, close] = run else { return None };
        let is_size = [pixel.text, divide.text, vector.text, close.text] == ["gl_FragCoord", "/", "vec2", ")"];
        (is_size && is_constant(width) && is_constant(height))
            .then(|| Splice::new(width.start..height.end(), format!("textureSize({sampler}, 0)")))
    };
    tokens.code[declared_at..].windows(10).filter_map(size).collect()
}

fn written_outputs(graph: &Graph, attributes: Option<&Attributes>) -> Vec<Output> {
    let written = graph.colors.iter().filter(|color| graph[color.node].op != Op::Unknown);
    let mut outputs: Vec<Output> = written
        .map(|color| Output {
            name: color.name.to_string(),
            ty: graph[color.declared].ty,
            location: color.location.unwrap_or(0),
            content: attributes.map_or(Content::Color, |attributes| attributes.content(color.node)),
        })
        .filter(|output| output.location < outputs::MOST_OUTPUTS)
        .collect();
    outputs.sort_by_key(|output| output.location);
    outputs
}

/// A light's volume only saves work: outside it, the light is too faint to see. So the whole picture will do for it.
fn cover_the_picture(host: &Host, program: &mut Program) {
    let fragment = fragment_of(program).clone();
    let versions = Versions::of(&Tokens::new(fragment.as_str()), Home::Unstated, host.newest);
    let (vertex, coverage) =
        vertex::supply(&fragment, versions.unwrap_or(Versions::unknown(host.newest)), Wish::Screen);
    // A volume hands on its place in clip space, from which the fragment shader works out its pixel.
    let tokens = active_tokens(fragment.as_str());
    let outline = Outline::new(&tokens.code);
    let places = outline
        .inputs()
        .filter(|input| input.ty == "vec4" && Name::new(input.name).has("pos|position*|clip|screen|proj*"));
    let assignments: String = places.map(|input| format!("    {} = gl_Position;\n", input.name)).collect();
    let end = vertex.as_str().rfind('}').unwrap_or_default();
    program.stages =
        vec![(Stage::Vertex, vertex.spliced(vec![Splice::insert(end, assignments)])), (Stage::Fragment, fragment)];
    program.coverage = coverage;
    program.is_coverage_open = false;
}
