//! One small front end for each kind of shader. Each turns what the user wrote into a list of whole programs that a core
//! context accepts. Knows nothing of GL or the UI.

mod conventions;
mod glsl_viewer;
mod posts;
mod shadertoy;
mod stages;

pub use conventions::Convention;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Primitive, Size, Stage};
use crate::lang::glsl::limits;
use crate::lang::glsl::token::Tokens;
pub use crate::lang::rewrite::vertex::Coverage;
use crate::lang::rewrite::vertex::Wish;
use crate::lang::rewrite::{Home, for_core_context, snippet, vertex, with_header};
use crate::lang::source::{Sources, StageText, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The function to show, in a file with no `main`.
    pub entry: Option<String>,
    pub has_model: bool,
    /// The model's vertices have colours.
    pub has_colors: bool,
}

/// When in a frame a pass runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Before,
    /// On the main pass's own surface.
    Behind,
    Main,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// Of the picture's size.
    Share(f32),
    Fixed(Size),
}

/// A program's place among the passes.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// What a sampler calls it.
    pub name: String,
    pub turn: Turn,
    pub extent: Extent,
    /// What it leaves transparent is then filled in from the colours around.
    pub is_filled: bool,
    /// It is a buffer, and so keeps the pixels that it discards from the frame before.
    pub discards: bool,
}

impl Slot {
    fn new(name: &str, turn: Turn) -> Self {
        Self { name: name.into(), turn, extent: Extent::Share(1.0), is_filled: false, discards: false }
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub slot: Slot,
    /// In pipeline order, from vertex to fragment.
    pub stages: Vec<(Stage, Text)>,
    pub coverage: Coverage,
    /// The user wrote the vertex shader and chose no model, so the analysis decides between the model and the picture.
    pub is_coverage_open: bool,
    pub primitive: Primitive,
    /// For a file with no `main`: the function that is shown, and all that could be.
    pub entries: Option<(String, Vec<String>)>,
    pub conventions: Vec<Convention>,
    pub notes: Vec<Diagnostic>,
}

/// What every front end works with.
struct Host<'h> {
    sources: &'h Sources,
    choices: &'h Choices,
    /// The driver's GLSL version.
    newest: u32,
    /// The GLSL of a text that has no `#version`.
    home: Home,
}

/// The main pass comes first, and the others in the order that they run.
pub fn complete(sources: &Sources, choices: &Choices, newest: u32) -> Result<Vec<Program>, Diagnostic> {
    let host = Host { sources, choices, newest, home: Home::Unstated };
    let mut programs = match &sources.toy {
        Some(toy) => shadertoy::programs(&Host { home: shadertoy::HOME, ..host }, toy)?,
        None => glsl_viewer::programs(&host)?,
    };
    programs.extend(posts::programs(&host)?);
    programs.sort_by_key(|program| (program.slot.turn != Turn::Main, program.slot.turn));
    Ok(programs)
}

impl Host<'_> {
    /// The stages, with the vertex shader that they lack, and with `defines` beside the user's own.
    fn program(
        &self,
        mut slot: Slot,
        sources: &[StageText],
        defines: &[String],
        wish: Wish,
    ) -> Result<Program, Diagnostic> {
        stages::check(sources, self.newest)?;
        let (mut stages, mut notes, mut coverage, mut entries) = (Vec::new(), Vec::new(), Coverage::Model, None);
        for source in sources {
            let tokens = Tokens::new(source.text.as_str());
            slot.discards |= slot.turn == Turn::Before && tokens.mentions("discard");
            limits::check(&tokens)
                .map_err(|(span, message)| Diagnostic::error(Code::Limit, message).at(source.text.place(span)))?;
            let defines: Vec<String> =
                self.choices.defines.iter().chain(defines).chain(&source.selector).cloned().collect();
            let (text, versions) = with_header(&source.text, &defines, self.home, self.newest, &mut notes);
            let mut text = for_core_context(&text, source.stage, versions, &mut notes);
            if source.stage == Stage::Fragment {
                let in_main =
                    |error: Diagnostic| if error.file.is_none() { error.in_file(&self.sources.main) } else { error };
                let entry = self.choices.entry.as_deref().filter(|_| slot.turn == Turn::Main);
                if let Some(completed) = snippet::complete(&text, entry).map_err(in_main)? {
                    (text, entries) = (completed.text, Some((completed.entry, completed.entries)));
                }
                if stages.is_empty() {
                    let vertex;
                    (vertex, coverage) = vertex::supply(&text, versions, wish);
                    stages.push((Stage::Vertex, vertex));
                }
            }
            stages.push((source.stage, text));
        }
        notes.dedup_by(|a, b| a.message == b.message);
        let (primitive, conventions) = (stages::primitive(&stages)?, conventions::by_name(&stages));
        let has_own_vertex_shader = sources.iter().map(|source| source.stage).eq([Stage::Vertex, Stage::Fragment]);
        let is_coverage_open = has_own_vertex_shader && wish == Wish::ByInputs;
        Ok(Program { slot, stages, coverage, is_coverage_open, primitive, entries, conventions, notes })
    }

    /// A pass of one fragment shader that covers its surface.
    fn covering(&self, slot: Slot, text: Text, defines: &[String]) -> Result<Program, Diagnostic> {
        self.program(slot, &[StageText { stage: Stage::Fragment, text, selector: None }], defines, Wish::Screen)
    }
}
