//! The window's state, the commands that change it, and one scheduler for all the work that follows from them.
//! Knows nothing of egui or winit.
//!
//! Nothing here waits: the GPU works on a thread of its own, and so does each model or image that loads.

mod clock;
mod command;
mod device;
mod engine;
mod exports;
mod files;
mod jobs;
mod lab;
mod memory;
mod outcomes;
mod presets;
mod schedule;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub use command::Command;
pub use engine::DeviceChoice;
use engine::{Engine, Outbox};
use jobs::Event;
pub use lab::{Lab, Lesson, Previews, Results};
use schedule::Schedule;

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Size};
use crate::base::watch::{Method, Wanted, Watcher};
use crate::lab::checks;
use crate::lab::compare::Reference;
use crate::lang::binding::Role;
use crate::model::params::{History, Settings};
use crate::model::store::state::{Preferences, UserFolders};
use crate::model::store::{FileEdit, Stored};
use crate::render::document::{Adjustments, Document, Moment, Request, Shot};
use crate::render::gpu::{Device, WindowDriver};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Example(&'static str),
    Preset(String),
}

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
    pub compiles: usize,
    /// The progress of an export, from 0 to 1.
    pub export: Option<f32>,
}

/// All that the UI reads.
#[derive(Debug)]
pub struct State {
    pub document: Document,
    /// What the picture is drawn on, or why there is nothing to draw on. It is `None` while that is being opened.
    pub device: Option<Result<Device, Diagnostic>>,
    pub picture: Option<Arc<Image>>,
    /// The room for the picture, in pixels.
    pub size: Option<Size>,
    pub moment: Moment,
    pub status: Status,
    /// What is wrong with the shader and its files, errors first.
    pub problems: Vec<Diagnostic>,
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
    pub fn shot(&self) -> Shot {
        Shot { moment: Some(self.moment), ..Shot::plain(self.size.unwrap_or(Size::new(1, 1))) }
    }

    pub fn uses_time(&self) -> bool {
        self.document.rig().is_some_and(|rig| rig.moves_with_time() || rig.follows(Role::is_of_time))
            || self.document.has_feedback()
    }
}

/// What takes one change back.
#[derive(Debug)]
pub struct Step {
    settings: Settings,
    preset: Option<String>,
    /// The camera is not part of most steps: undoing a slider should not swing the view.
    moves_camera: bool,
    edits: Vec<FileEdit>,
}

/// Where the playground keeps things, how it learns of saves, and what it draws on.
pub struct Surroundings {
    pub folders: UserFolders,
    pub method: Method,
    pub device: DeviceChoice,
    /// Called from other threads when [`Playground::poll`] has something to do.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

pub struct Playground {
    pub state: State,
    folders: UserFolders,
    engine: Engine,
    outbox: Outbox,
    inbox: Receiver<Event>,
    watcher: Option<Watcher>,
    schedule: Schedule,
    memory: memory::Memory,
    /// What was asked for at launch, until there is a program to apply it to.
    pending: Option<Adjustments>,
    /// The loaded preset, as its file was when it was last seen.
    followed_preset: Option<(String, Stored)>,
    /// The folder of presets has changed since it was read.
    are_presets_stale: bool,
    /// Problems that were met in opening the shader or a preset. They stay until they are dismissed.
    notices: Vec<Diagnostic>,
    /// What is wrong with the picture itself.
    of_picture: Option<Diagnostic>,
    exports: exports::Exports,
    /// The other side of a comparison.
    reference: Option<Document>,
    /// The UI has something new to show.
    has_news: bool,
}

impl Playground {
    pub fn new(request: Request, adjustments: Adjustments, surroundings: Surroundings) -> Self {
        let Surroundings { folders, method, device, wake } = surroundings;
        let (sender, inbox) = channel();
        let outbox = Outbox { sender, wake: Arc::clone(&wake) };
        let engine = Engine::start(outbox.clone(), device);
        let watcher = Watcher::new(method, move || wake());
        let preferences = folders.preferences();
        let notices = watcher.as_ref().err().into_iter().chain(preferences.as_ref().err()).cloned().collect();
        let state = State {
            document: Document::new(request),
            device: None,
            picture: None,
            size: None,
            moment: Moment::at(0.0),
            status: Status::default(),
            problems: Vec::new(),
            failure: None,
            presets: Vec::new(),
            active_preset: None,
            is_preset_changed: false,
            thumbnails: BTreeMap::new(),
            is_playing: adjustments.time.is_none(),
            is_held: false,
            preferences: preferences.unwrap_or_default(),
            history: History::default(),
            lab: Lab::default(),
            results: Results::default(),
        };
        let (schedule, memory) = (Schedule::new(Instant::now()), memory::Memory::default());
        let mut playground = Self {
            state,
            folders,
            engine,
            outbox,
            inbox,
            watcher: watcher.ok(),
            schedule,
            memory,
            pending: None,
            followed_preset: None,
            are_presets_stale: false,
            notices,
            of_picture: None,
            exports: Default::default(),
            reference: None,
            has_news: true,
        };
        playground.begin(adjustments);
        playground.poll(Instant::now());
        playground
    }

    /// Tells which GPU the window is on.
    pub fn offer(&self, driver: WindowDriver) {
        self.engine.offer(driver);
    }

    /// Stores the state, and ends all work. It must be called wherever the process may end without dropping this.
    pub fn close(&mut self) {
        self.schedule.spoil_picture();
        self.cancel_export();
        self.remember(None);
        self.mark_building(false);
        self.engine.stop();
        // An export that is waiting here removes its unfinished file as it is dropped.
        while self.inbox.try_recv().is_ok() {}
    }

    /// Takes up a new document as it was left, and then as `adjustments` ask.
    fn begin(&mut self, adjustments: Adjustments) {
        self.recall();
        self.read_presets();
        match adjustments.start(&mut self.state.document) {
            Ok(()) if adjustments.preset.is_some() => self.state.active_preset.clone_from(&adjustments.preset),
            Ok(()) => {}
            Err(fault) => self.notices.push(fault),
        }
        self.pending = Some(adjustments);
    }

    /// Does whatever is due. Says whether the UI has something new to show.
    pub fn poll(&mut self, now: Instant) -> bool {
        for path in self.watcher.as_mut().map(|watcher| watcher.take_ready(now)).unwrap_or_default() {
            self.note_save(&path, now);
        }
        while let Ok(event) = self.inbox.try_recv() {
            self.absorb(event, now);
        }
        self.release_doubts(now);
        self.follow_presets();
        self.start_jobs(now);
        self.follow_files();
        self.remember(Some(now));
        self.report(now);
        std::mem::take(&mut self.has_news)
    }

    /// When [`Playground::poll`] is next due, unless `wake` is called first.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let of_watcher = self.watcher.as_ref().and_then(Watcher::deadline);
        [of_watcher, self.memory.due, self.schedule_deadline(now)].into_iter().flatten().min()
    }

    fn note_save(&mut self, path: &std::path::Path, now: Instant) {
        if path == self.state.document.presets().folder {
            if let Some(reference @ Reference::Preset(_)) = &self.state.lab.reference {
                self.reference = reference.open(&self.state.document).ok().or(self.reference.take());
                self.redraw();
            }
            self.are_presets_stale = true;
            return;
        }
        self.state.document.touch(path);
        self.live_reference().into_iter().for_each(|reference| reference.touch(path));
        self.schedule.note_activity(now);
        self.schedule.saved = Some((path.to_owned(), now));
        // A new version deserves a new try.
        self.resume();
    }

    fn follow_files(&mut self) {
        let mut wanted = self.state.document.wanted();
        wanted.extend(self.live_reference().into_iter().flat_map(|reference| reference.wanted()));
        wanted.insert(Wanted::Folder(self.state.document.presets().folder, &["toml"]));
        match self.watcher.as_mut().map(|watcher| watcher.follow(wanted)) {
            // They were read before they were watched.
            Some(Ok(true)) if self.schedule.has_read => {
                self.state.document.set_stale(true);
                (self.outbox.wake)();
            }
            Some(Err(fault)) => self.notices.push(fault),
            _ => {}
        }
    }

    fn report(&mut self, now: Instant) {
        let of_preset = self.state.presets.iter().filter_map(|(_, preset)| preset.as_ref().err());
        let mut problems = self.state.document.diagnostics();
        let is_sound = !problems.iter().any(Diagnostic::is_error);
        problems.extend(self.of_picture.iter().chain(&self.notices).chain(of_preset).cloned());
        problems.extend(
            self.reference
                .iter()
                .flat_map(Document::diagnostics)
                .filter(|fault| fault.is_error() && !problems.contains(fault))
                .collect::<Vec<_>>(),
        );
        // The findings point at the lines of the last good text.
        if is_sound {
            checks::merge(&self.state.results.findings, &mut problems);
        }
        problems.sort_by_key(|problem| problem.severity);
        problems.dedup();
        let activity = self.activity(now);
        self.has_news |= problems != self.state.problems || activity != self.state.status.activity;
        (self.state.problems, self.state.status.activity) = (problems, activity);
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        self.close();
    }
}
