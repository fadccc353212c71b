//! The work that all dialects share: from the stages of one pass to a whole program.

use std::path::Path;

use super::conventions::Convention;
use super::program::{Choices, Program, Slot, Turn};
use super::stages;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{LARGE_MARK, Stage};
use crate::lang::glsl::token::Tokens;
use crate::lang::glsl::{active_tokens, limits};
use crate::lang::rewrite::vertex::{Coverage, Wish};
use crate::lang::rewrite::{Home, flags, for_core_context, instances, snippet, storage, vertex, with_header};
use crate::lang::source::{StageText, Text};

/// Stands in for the program that a shader was written for.
pub struct Host<'h> {
    /// The file that the shader goes by.
    pub main: &'h Path,
    pub choices: &'h Choices,
    /// The driver's GLSL version.
    pub newest: u32,
    /// The GLSL of a text that has no `#version`.
    pub home: Home,
    /// Without this, programs lack the stages and the passes that relight would add, and are not wired.
    pub supplies_stages: bool,
}

impl Host<'_> {
    /// What the main pass should cover, unless its dialect knows better.
    pub fn usual_wish(&self) -> Wish {
        if self.choices.has_model { Wish::Textured } else { Wish::ByInputs }
    }

    /// The stages, with the vertex shader that they lack, and with `defines` beside the user's own.
    pub fn program(
        &self,
        mut slot: Slot,
        sources: &[StageText],
        defines: &[String],
        wish: Wish,
    ) -> Result<Program, Diagnostic> {
        stages::check(sources, self.newest)?;
        let mut stages = Vec::new();
        let mut notes = Vec::new();
        let mut coverage = Coverage::Model;
        let mut completion = None;
        let mut all_flags = Vec::new();
        let mut conventions = Vec::new();
        let mut host_defines = defines.to_vec();
        for source in sources {
            let tokens = Tokens::new(source.text.as_str());
            if slot.turn == Turn::Before && tokens.mentions("discard") {
                slot.discards = true;
            }
            let bulk = limits::check(&tokens, &self.choices.defines)
                .map_err(|(span, message)| Diagnostic::error(Code::Limit, message).at(source.text.place(span)))?;
            host_defines.extend(source.selector.clone());
            let own_flags = flags::find(&source.text, &tokens, &self.choices.defines);
            let mut all_defines = self.choices.defines.clone();
            let mut text = source.text.clone();
            if !self.choices.flags.is_empty() {
                text = flags::switched(&text, &own_flags, &self.choices.flags, &mut all_defines);
            }
            all_flags.extend(own_flags);
            all_defines.extend(defines.iter().chain(&source.selector).cloned());
            let (text, versions) = with_header(&text, &all_defines, self.home, self.newest, &mut notes);
            notes.extend(source.notes.iter().cloned());
            let text = with_plain_uniforms(text, source.stage, &mut conventions);
            let mut text = for_core_context(&text, source.stage, versions, &mut notes);
            if source.stage == Stage::Fragment {
                let entry = self.choices.entry.as_deref().filter(|_| slot.turn == Turn::Main);
                if !tokens.mentions("main")
                    && let Some((completed, snippet)) =
                        snippet::complete(&text, entry).map_err(|error| self.with_file(error))?
                {
                    text = completed;
                    completion = Some(snippet);
                }
                if stages.is_empty() && self.supplies_stages {
                    let (vertex, covered) = vertex::supply(&text, versions, wish);
                    stages.push((Stage::Vertex, vertex));
                    coverage = covered;
                }
            }
            if bulk == limits::Bulk::Large {
                text.push_generated(LARGE_MARK);
            }
            stages.push((source.stage, text));
        }
        notes.dedup_by(|a, b| a.message == b.message);
        let primitive = stages::primitive(&stages)?;
        let has_own_vertex_shader = sources.iter().map(|source| source.stage).eq([Stage::Vertex, Stage::Fragment]);
        let is_coverage_open = has_own_vertex_shader && wish == Wish::ByInputs;
        Ok(Program {
            slot,
            stages,
            coverage,
            is_coverage_open,
            primitive,
            snippet: completion,
            flags: all_flags,
            host_defines,
            assumed: None,
            conventions,
            notes,
        })
    }

    /// A pass of one fragment shader that covers its surface.
    pub fn covering(&self, slot: Slot, text: Text, defines: &[String]) -> Result<Program, Diagnostic> {
        let fragment = StageText::new(Stage::Fragment, text);
        self.program(slot, &[fragment], defines, Wish::Screen)
    }

    /// An error that names no file is about the main one.
    fn with_file(&self, error: Diagnostic) -> Diagnostic {
        if error.file.is_none() { error.in_file(self.main) } else { error }
    }
}

/// Makes uniforms of what a host would keep in buffers: storage blocks, and the matrices of instances.
fn with_plain_uniforms(text: Text, stage: Stage, conventions: &mut Vec<Convention>) -> Text {
    if stage != Stage::Vertex && !text.as_str().contains("buffer") {
        return text;
    }
    let tokens = active_tokens(text.as_str());
    let storage::Rewritten { mut splices, lists } = storage::as_uniform_blocks(&tokens);
    for (name, value) in lists {
        conventions.push(Convention::new(&name, None, Some(&value.to_string())));
    }
    if stage == Stage::Vertex {
        splices.extend(instances::as_uniforms(&tokens));
    }
    text.spliced(splices)
}
