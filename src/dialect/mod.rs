//! The front end: from the stages that the user wrote to a whole program that a core context accepts.
//! Knows nothing of GL or the UI.

mod stages;

use crate::diagnostic::{Code, Diagnostic};
use crate::glsl::limits;
use crate::glsl::token::Tokens;
use crate::interface::{Primitive, Stage};
pub use crate::rewrite::vertex::Coverage;
use crate::rewrite::{for_core_context, snippet, vertex, with_header};
use crate::source::{Sources, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The function to show, in a file with no `main`.
    pub entry: Option<String>,
    pub has_model: bool,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// In pipeline order, from vertex to fragment.
    pub stages: Vec<(Stage, Text)>,
    pub coverage: Coverage,
    pub primitive: Primitive,
    /// For a file with no `main`: the function that is shown, and all that could be.
    pub entries: Option<(String, Vec<String>)>,
    pub notes: Vec<Diagnostic>,
}

/// `newest` is the driver's GLSL version.
pub fn complete(sources: &Sources, choices: &Choices, newest: u32) -> Result<Program, Diagnostic> {
    stages::check(&sources.stages, newest)?;
    let mut program = Program {
        stages: Vec::new(),
        coverage: Coverage::Model,
        primitive: Primitive::Triangles,
        entries: None,
        notes: Vec::new(),
    };
    for source in &sources.stages {
        limits::check(&Tokens::new(source.text.as_str()))
            .map_err(|(span, message)| Diagnostic::error(Code::Limit, message).at(source.text.place(span)))?;
        let defines: Vec<String> = choices.defines.iter().chain(&source.selector).cloned().collect();
        let mut text = for_core_context(
            &with_header(&source.text, &defines, newest, &mut program.notes),
            source.stage,
            &mut program.notes,
        );
        if source.stage == Stage::Fragment {
            if let Some(completed) = snippet::complete(&text, choices.entry.as_deref())
                .map_err(|error| if error.file.is_none() { error.in_file(&sources.main) } else { error })?
            {
                (text, program.entries) = (completed.text, Some((completed.entry, completed.entries)));
            }
            if sources.stages[0].stage != Stage::Vertex {
                let (vertex, coverage) = vertex::supply(&text, choices.has_model);
                program.stages.insert(0, (Stage::Vertex, vertex));
                program.coverage = coverage;
            }
        }
        program.stages.push((source.stage, text));
    }
    program.primitive = stages::primitive(&program.stages)?;
    program.notes.dedup_by(|a, b| a.message == b.message);
    Ok(program)
}
