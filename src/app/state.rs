//! All that the UI reads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};

use super::schedule::{Previews, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Size};
use crate::lab::checks::{Finding, Named};
use crate::lab::compare::Reference;
use crate::lab::marking::Mark;
use crate::lab::plots::Curve;
use crate::lab::probe::Probed;
use crate::lab::{Legend, Showing};
use crate::lang::binding::Role;
use crate::lang::source::{File, Splice};
use crate::model::params::{History, Settings};
use crate::model::store::lesson::Lesson;
use crate::model::store::state::Preferences;
use crate::model::store::{FileEdit, Stored};
use crate::render::compose::{Moment, Shot};
use crate::render::document::Document;
use crate::render::draw::Enlarged;
use crate::render::gpu::{Device, Presented, Timed};

#[derive(Clone, Debug, Default)]
pub struct Thumbnail {
    pub image: Option<Arc<Image>>,
    pub is_current: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    /// What happened last.
    pub news: String,
    /// What is keeping the picture waiting, once that has gone on long enough to notice.
    pub activity: Option<String>,
    /// The GPU's time for one frame at full size.
    pub cost: Option<Duration>,
    /// The picture has fewer pixels than the window, for speed.
    pub is_reduced: bool,
    /// How many programs have been compiled for the picture.
    pub compiles: usize,
    /// The progress of an export, from 0 to 1.
    pub export: Option<f32>,
}

#[derive(Debug)]
pub struct State {
    pub document: Document,
    /// What the picture is drawn on, or why there is nothing to draw on. It is `None` while that is being opened.
    pub device: Option<Result<Device, Diagnostic>>,
    pub picture: Option<Arc<Presented>>,
    /// The room for the picture, in pixels.
    pub size: Option<Size>,
    pub moment: Moment,
    pub status: Status,
    /// What is wrong with the shader and its files, errors first.
    pub problems: Vec<Diagnostic>,
    /// Why there is nothing to see, if that is so and no error says why. It is among the problems too.
    pub blank_reason: Option<Diagnostic>,
    /// The identities of the warnings that the user has dismissed.
    pub dismissed: BTreeSet<String>,
    pub lesson: Option<Lesson>,
    /// The other shaders in the folder, as they were last listed.
    pub neighbours: Vec<PathBuf>,
    /// Why the last command or export failed.
    pub failure: Option<Diagnostic>,
    pub presets: Vec<(String, Result<Stored, Diagnostic>)>,
    pub active_preset: Option<String>,
    /// The settings are no longer those of the active preset.
    pub is_preset_changed: bool,
    pub thumbnails: BTreeMap<Subject, Thumbnail>,
    pub is_playing: bool,
    /// The shader is not run, because the program died the last time that it was.
    pub is_held: bool,
    pub preferences: Preferences,
    pub history: History<Step>,
    pub lab: Lab,
    pub results: Results,
}

impl State {
    pub fn new(document: Document, preferences: Preferences, is_playing: bool) -> Self {
        Self {
            document,
            device: None,
            picture: None,
            size: None,
            moment: Moment::at(0.0),
            status: Status::default(),
            problems: Vec::new(),
            blank_reason: None,
            dismissed: BTreeSet::new(),
            lesson: None,
            neighbours: Vec::new(),
            failure: None,
            presets: Vec::new(),
            active_preset: None,
            is_preset_changed: false,
            thumbnails: BTreeMap::new(),
            is_playing,
            is_held: false,
            preferences,
            history: History::default(),
            lab: Lab::default(),
            results: Results::default(),
        }
    }

    pub fn shot(&self) -> Shot {
        Shot { moment: Some(self.moment), ..Shot::plain(self.size.unwrap_or(Size::new(1, 1))) }
    }

    /// The problems that have not been dismissed.
    pub fn open_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.problems.iter().filter(|problem| problem.is_error() || !self.dismissed.contains(&problem.identity()))
    }

    /// The edit that writes into a pasted file the declarations that it has been supplied with, if it still lacks any.
    pub fn supplied_declarations(&self) -> Option<(Arc<File>, Splice)> {
        let snippet = self.document.pipeline.as_ref()?.main().analysis.snippet.as_ref()?;
        let file = self.document.sources.code_files().into_iter().next()?;
        Some((Arc::clone(file), snippet.writing_in(&file.text)?))
    }

    pub fn uses_time(&self) -> bool {
        self.document.rig().is_some_and(|rig| rig.moves_with_time() || rig.follows(Role::is_of_time))
            || self.document.has_feedback()
    }
}

/// What takes one change back.
#[derive(Debug)]
pub struct Step {
    pub(super) settings: Settings,
    pub(super) preset: Option<String>,
    /// The camera is not part of most steps: undoing a slider should not swing the view.
    pub(super) moves_camera: bool,
    pub(super) edits: Vec<FileEdit>,
}

/// What the user has asked of the lab. None of it is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lab {
    pub showing: Showing,
    pub reference: Option<Reference>,
    /// It runs from 0 to 1 across the picture, from its bottom left.
    pub probed: Option<Vec2>,
    /// The index of the light whose curves are wanted.
    pub plotted: Option<usize>,
    pub previews: Previews,
    /// The name of the output that is shown large, and the channel if it is only one.
    pub enlarged: Option<(String, Option<usize>)>,
    /// The rings of a sphere that stands in for the model.
    pub detail: Option<u32>,
}

/// What the lab has found.
#[derive(Debug, Default)]
pub struct Results {
    pub legend: Option<Legend>,
    pub measured: Measured,
    /// The point that the probe sticks to, in the model's own space.
    pub anchor: Option<Vec3>,
    pub findings: Vec<Finding>,
    /// The types of the variables, as of the last check.
    pub types: Vec<Named>,
    /// How the shader does at its lesson's task.
    pub mark: Option<Mark>,
    /// These are the passes of the picture on show.
    pub passes: Vec<Timed>,
}

#[derive(Debug, Default)]
pub struct Measured {
    pub probed: Option<Result<Probed, Diagnostic>>,
    pub curves: Vec<Curve>,
    /// They go by the names that samplers have for them.
    pub previews: BTreeMap<String, Arc<Image>>,
    pub enlarged: Option<Enlarged>,
}

impl Lab {
    pub(super) fn measures_each_frame(&self) -> bool {
        self.probed.is_some() || self.plotted.is_some() || self.previews == Previews::EachFrame
    }
}
