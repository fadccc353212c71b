//! The window's state, the commands that change it, and one scheduler for all the work that follows from them.
//! Knows nothing of egui or winit.
//!
//! Nothing here waits: the GPU works on threads of its own, and so does each model or image that loads.

mod apply;
mod clock;
mod command;
mod dispatch;
mod editors;
mod engine;
mod event;
mod exports;
mod files;
mod jobs;
mod lab;
mod memory;
mod outcomes;
mod presets;
mod reload;
mod schedule;
mod state;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

pub use command::Command;
pub use engine::DeviceChoice;
use engine::Engine;
use event::{Event, Generation, Outbox, Preview};
pub use lab::Comparison;
use schedule::Scheduler;
pub use schedule::{Previews, Subject};
pub use state::{Lab, Results, State, Status, Step, Thumbnail};

use crate::base::diagnostic::Diagnostic;
use crate::base::watch::{Method, Watcher};
use crate::lab::checks;
use crate::lab::export::Annotator;
use crate::lang::analysis::Request;
use crate::model::store::state::UserFolders;
use crate::render::document::{Adjustments, Document};
use crate::render::gpu::WindowDriver;

/// Where the playground keeps things, how it learns of saves, and what it draws on.
pub struct Surroundings {
    pub folders: UserFolders,
    pub method: Method,
    pub device: DeviceChoice,
    /// Paints gizmos and labels on the exports that ask for them.
    pub annotator: Annotator,
    /// Called from other threads when [`Playground::poll`] has something to do.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

pub struct Playground {
    pub state: State,
    folders: UserFolders,
    annotator: Annotator,
    engine: Engine,
    outbox: Outbox,
    inbox: Receiver<Event>,
    watcher: Option<Watcher>,
    scheduler: Scheduler,
    /// The running jobs read the scheduler's count of changes here.
    changes: Arc<AtomicU64>,
    generation: Generation,
    clock: clock::Clock,
    reload: reload::Reload,
    /// The picture of a save's numbers is kept here for the next draft.
    preview: Option<Box<Preview>>,
    editors: editors::Editors,
    loading: Option<dispatch::Loading>,
    exports: exports::Exports,
    presets: presets::Following,
    memory: memory::Memory,
    crash_marker: Option<memory::CrashMarker>,
    /// When one of our jobs last caused a GPU reset.
    last_reset: Option<Instant>,
    /// What was asked for at launch, until there is a program to apply it to.
    pending: Option<Adjustments>,
    /// The other side of a comparison.
    reference: Option<Document>,
    /// Problems that were met in opening the shader or a preset. They stay until they are dismissed.
    notices: Vec<Diagnostic>,
    /// Why the shader is paused, while it is.
    hold_notice: Option<Diagnostic>,
    /// What is wrong with the picture itself.
    picture_problem: Option<Diagnostic>,
    /// The UI has something new to show.
    has_news: bool,
}

impl Playground {
    pub fn new(request: Request, adjustments: Adjustments, surroundings: Surroundings) -> Self {
        let Surroundings { folders, method, device, annotator, wake } = surroundings;
        let (sender, inbox) = channel();
        let outbox = Outbox { sender, wake: Arc::clone(&wake) };
        let engine = Engine::start(&outbox, device);
        let watcher = Watcher::new(method, move || wake());
        let preferences = folders.preferences();
        let notices = watcher.as_ref().err().into_iter().chain(preferences.as_ref().err()).cloned().collect();
        let mut playground = Self {
            state: State::new(Document::new(request), preferences.unwrap_or_default(), adjustments.time.is_none()),
            editors: editors::Editors::new(&folders.state, &outbox),
            folders,
            annotator,
            engine,
            outbox,
            inbox,
            watcher: watcher.ok(),
            scheduler: Scheduler::new(Instant::now()),
            changes: Arc::default(),
            generation: 0,
            clock: Default::default(),
            reload: Default::default(),
            preview: None,
            loading: None,
            exports: Default::default(),
            presets: Default::default(),
            memory: Default::default(),
            crash_marker: None,
            last_reset: None,
            pending: None,
            reference: None,
            notices,
            hold_notice: None,
            picture_problem: None,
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
        self.scheduler.spoil_picture();
        self.publish_changes();
        self.exports.cancel();
        self.editors.close();
        self.remember();
        self.crash_marker = None;
        self.engine.stop();
        // An export that is waiting here removes its unfinished file as it is dropped.
        while self.inbox.try_recv().is_ok() {}
    }

    /// Takes up a new document as it was left, and then as `adjustments` ask.
    fn begin(&mut self, adjustments: Adjustments) {
        self.recall();
        self.read_presets();
        self.read_lesson();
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
        self.follow_anchor();
        self.dispatch(now);
        self.keep_crash_marker();
        self.follow_files();
        if self.memory.due.is_some_and(|due| due <= now) {
            self.remember();
        }
        self.report(now);
        self.inform_editors();
        std::mem::take(&mut self.has_news)
    }

    fn tell(&mut self, news: impl Into<String>) {
        self.state.status.news = news.into();
        log::trace!("{}", self.state.status.news);
        self.has_news = true;
    }

    /// Gathers all the problems, and what the status line says, into the state.
    fn report(&mut self, now: Instant) {
        let mut problems = self.state.document.diagnostics();
        let is_sound = !problems.iter().any(Diagnostic::is_error);
        let of_presets = self.state.presets.iter().filter_map(|(_, preset)| preset.as_ref().err());
        problems.extend(
            self.picture_problem.iter().chain(&self.hold_notice).chain(&self.notices).chain(of_presets).cloned(),
        );
        for fault in self.reference.iter().flat_map(Document::diagnostics) {
            if fault.is_error() && !problems.contains(&fault) {
                problems.push(fault);
            }
        }
        // The findings point at the lines of the last good text.
        if is_sound {
            checks::merge(&self.state.results.findings, &mut problems);
        }
        problems.sort_by_key(|problem| problem.severity);
        problems.dedup();
        let activity = self.activity(now);
        self.has_news |= problems != self.state.problems || activity != self.state.status.activity;
        self.state.problems = problems;
        self.state.blank_reason = self.hold_notice.clone().or(self.picture_problem.clone());
        self.state.status.activity = activity;
        self.state.status.cost = self.scheduler.cost();
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        self.close();
    }
}
