//! What the scheduler is told, and what it answers.

use std::time::Instant;

use crate::base::interface::ProgramKey;
use crate::render::compile::Demand;

/// A thread with a GL context of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Foreground,
    Background,
}

impl Lane {
    pub const BOTH: [Self; 2] = [Self::Foreground, Self::Background];
}

/// How good the picture on show is. Each step up is a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Stale,
    Reduced,
    Full,
    Smooth,
    /// Anything that is wrong with it has been looked into.
    Explained,
}

/// What a thumbnail shows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Example(&'static str),
    Preset(String),
}

/// How often small pictures of the passes are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Previews {
    #[default]
    None,
    NowAndThen,
    EachFrame,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Rebuild(Demand),
    /// Draws at this scale, unless that turns out to be too slow.
    Draft(f32),
    Refine(Finish),
    /// Finds out why the picture is blank, if it is.
    Explain,
    /// Brings the other side of a comparison up to date.
    Reference,
    /// Runs the probe, the plots and the previews.
    Measure,
    Export,
    /// Compiles a program in the background, which leaves it in the driver's cache.
    Precompile(ProgramKey),
    /// Gives the foreground its own copy of a program that has been precompiled.
    WarmUp(ProgramKey),
    Check,
    Thumbnail(Subject),
}

impl Task {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Precompile(_) | Self::Check | Self::Thumbnail(_) => Lane::Background,
            _ => Lane::Foreground,
        }
    }
}

/// What the document and the window call for at one moment.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The shader is paused after a crash.
    pub is_held: bool,
    /// A file has been saved since it was read.
    pub is_stale: bool,
    /// The pipeline cannot draw the present settings.
    pub needs_program: bool,
    /// It draws them with a uniform variant, or not at all.
    pub needs_exact_program: bool,
    /// The last save may turn out to be half-written.
    pub is_doubting: bool,
    pub is_reference_due: bool,
    /// There is a pipeline, a model and room for a picture.
    pub can_draw: bool,
    pub can_be_reduced: bool,
    /// Time is running, and the picture depends on it.
    pub is_moving: bool,
    pub last_tick: Option<Instant>,
    /// Single frames have been asked for.
    pub has_steps: bool,
    pub has_picture_error: bool,
    pub measures_each_frame: bool,
    pub previews: Previews,
    pub is_exporting: bool,
    /// The exact programs that the pipeline lacks.
    pub exact_programs: Vec<ProgramKey>,
    /// The uniform variants that are worth having, the most useful first.
    pub variants: Vec<ProgramKey>,
    pub thumbnail: Option<Subject>,
}
