//! What a dialect makes of a shader: one whole program for each pass.

use std::collections::BTreeMap;

use super::conventions::Convention;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Primitive, Size, Stage};
use crate::lang::rewrite::flags::Flag;
use crate::lang::rewrite::snippet::Snippet;
use crate::lang::rewrite::vertex::Coverage;
use crate::lang::source::Text;

/// What the user has chosen that changes the text of a program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The flags that have been switched on or off.
    pub flags: BTreeMap<String, bool>,
    /// The function to show, in a file with no `main`.
    pub entry: Option<String>,
    /// The program to show, in a host that has several.
    pub program: Option<String>,
    pub has_model: bool,
    /// The model's vertices have colours.
    pub has_colors: bool,
}

/// When in a frame a pass runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Before,
    /// The pass draws on the main pass's own surface.
    Behind,
    Main,
    After,
}

/// A pass can be these shares of the picture's size.
pub const SCALES: std::ops::RangeInclusive<f32> = 0.001..=4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// The pass is this share of the picture's size.
    Share(f32),
    Fixed(Size),
}

/// What a pass is for, where that changes how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Plain,
    /// It writes a G-buffer, which is cleared to zero.
    Geometry,
    /// It adds its light to the surface of the pass before it.
    Added,
    /// It is the main pass of a deferred pipeline, and is drawn only to be measured.
    StandIn,
}

/// A program's place among the passes.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// What a sampler calls it.
    pub name: String,
    pub turn: Turn,
    pub duty: Duty,
    /// The name of the output at each location, if it has more than one. An unwritten one has an empty name.
    pub outputs: Vec<String>,
    pub extent: Extent,
    /// What it leaves transparent is then filled in from the colours around.
    pub is_filled: bool,
    /// It is a buffer, and so keeps the pixels that it discards from the frame before.
    pub discards: bool,
}

impl Slot {
    pub(super) fn new(name: &str, turn: Turn) -> Self {
        Self {
            name: name.into(),
            turn,
            duty: Duty::Plain,
            outputs: Vec::new(),
            extent: Extent::Share(1.0),
            is_filled: false,
            discards: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub slot: Slot,
    /// The stages are in pipeline order, from vertex to fragment.
    pub stages: Vec<(Stage, Text)>,
    pub coverage: Coverage,
    /// The user wrote the vertex shader and chose no model, so the analysis decides between the model and the picture.
    pub is_coverage_open: bool,
    pub primitive: Primitive,
    /// It is there for a file with no `main`.
    pub snippet: Option<Snippet>,
    pub flags: Vec<Flag>,
    /// The macros that the host has defined for this pass.
    pub host_defines: Vec<String>,
    /// The host that it was taken to be written for, such as three.js.
    pub assumed: Option<&'static str>,
    pub conventions: Vec<Convention>,
    pub notes: Vec<Diagnostic>,
}
