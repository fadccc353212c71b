//! Everything that the user can do.

use std::path::PathBuf;
use std::time::Duration;

use glam::Vec2;

use super::{Comparison, Lab, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::base::diagnostic::Fix;
use crate::base::interface::Size;
use crate::lab::compare::Reference;
use crate::lab::export::Plan;
use crate::lang::binding::Meaning;
use crate::model::params::{LightState, PassChoices, Picture, Pose, Value, View};
use crate::model::scene::{Camera, ModelSource, Placement};
use crate::model::store::state::{Preferences, WindowLayout};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Shaders, a model or images, as they would be given on the command line.
    Open(Vec<PathBuf>),
    OpenExample(&'static str),
    DuplicateExample(&'static str),
    RestoreExample(&'static str),
    /// Makes a new shader file of this text, and opens it.
    Paste(String),
    /// Writes a small lit shader there, and opens it.
    New(PathBuf),
    SaveAs(PathBuf),
    /// Looks again for the other shaders in the folder.
    ListNeighbours,
    /// Writes into a pasted file the declarations that were supplied for it.
    WriteSupplied,
    ApplyFix(Fix),
    /// Runs a shader that is held back after a crash.
    Resume,
    Export(Plan, PathBuf),
    CancelExport,
    /// Saves it into this folder.
    SaveFullSource(PathBuf),
    WriteToSource,

    Set(String, Value),
    /// The sampler keeps its options.
    SetPicture(String, Picture),
    Reset(String),
    ResetAll,
    MoveLight(String, Pose),
    SetLight(String, LightState),
    /// `None` goes back to the guess.
    SetRole(String, Option<Meaning>),
    /// `None` leaves an `#if` flag as the source has it.
    SetFlag(String, Option<bool>),
    SetPass(String, PassChoices),
    SetModel(ModelSource),
    SetEntry(String),
    /// Shows another of the programs in a host's strings.
    SetProgram(String),
    /// Sets all of it but the time.
    SetView(View),
    SetPlacement(Placement),
    /// `None` is the generated sky.
    SetEnvironment(Option<PathBuf>),
    Undo,
    Redo,

    LoadPreset(String),
    SavePreset(String),
    UpdatePreset(String),
    RenamePreset(String, String),
    DeletePreset(String),
    /// Blends from the first preset at 0 to the second at 1.
    Blend(String, String, f64),

    SetLab(Lab),
    Compare(Reference),
    OpenComparison(Comparison),
    ExportPlots(PathBuf),

    SetCamera(Camera),
    FrameAll,
    Play(bool),
    /// Goes to time 0, with empty buffers.
    Rewind,
    /// Pauses, one frame on.
    Step,
    Seek(f64),
    WantThumbnail(Subject),
    SetPreferences(Preferences),
    KeepLayout(WindowLayout),
    /// Dismisses the warning that has this identity, or brings it back.
    SetDismissed(String, bool),
    /// A problem that the shell has met.
    Report(Diagnostic),
    DismissNotices,
    DismissFailure,

    /// The room for the picture.
    Resize(Size),
    /// The pointer's place, from 0 to 1 across the picture, from its bottom left.
    Point(Vec2),
    /// Where on the picture the button is held, if it is.
    Press(Option<Vec2>),
    /// Tells the shader a key's code in JavaScript, and whether it is down.
    Key(u8, bool),
    ReleaseKeys,
    /// Whether a mouse button is down. All changes made while one is are a single step of undo.
    Hold(bool),
    SetVisible(bool),
    /// The window has drawn a frame, and can show another after this long.
    Shown(Duration),
}

impl Command {
    /// Whether it is the user's next try at something that can fail, so that the last failure is old news.
    pub(super) fn replaces_failure(&self) -> bool {
        matches!(
            self,
            Self::Open(_)
                | Self::OpenExample(_)
                | Self::Paste(_)
                | Self::New(_)
                | Self::SaveAs(_)
                | Self::Export(..)
                | Self::WriteToSource
                | Self::LoadPreset(_)
                | Self::SavePreset(_)
                | Self::UpdatePreset(_)
                | Self::RenamePreset(..)
                | Self::DeletePreset(_)
        )
    }
}
