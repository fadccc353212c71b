//! Tells the scheduler what the playground needs, and hands the tasks that it chooses to the lanes.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::Playground;
use super::clock::today;
use super::event::{Ending, Event};
use super::jobs::Snapshot;
use super::schedule::{Lane, Needs, Running, Task};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::DENSE;
use crate::base::paths::file_name;
use crate::base::watch::Watcher;
use crate::lab::Showing;
use crate::lang::binding::Role;
use crate::lang::rewrite::Build;
use crate::model::assets::Load;
use crate::model::scene::load::Progress;
use crate::render::compile::Demand;
use crate::render::document::Document;

/// Work that takes longer than this is shown in the status line.
const NOTICEABLE: Duration = Duration::from_millis(400);

/// A model or an image that a thread is reading.
pub struct Loading {
    path: PathBuf,
    since: Instant,
    progress: Arc<Progress>,
}

/// Whether a smaller picture is any quicker to draw, and leaves the buffers as they should be.
fn can_be_reduced(document: &Document) -> bool {
    document.scene().is_none_or(|scene| scene.triangles() <= DENSE) && !document.has_feedback()
}

impl Playground {
    fn needs(&self) -> Needs {
        let state = &self.state;
        let document = &state.document;
        let mut needs = Needs {
            is_held: state.is_held,
            is_stale: document.sources.is_stale,
            needs_program: document.needs_rebuild(Demand::Quick),
            needs_exact_program: document.needs_rebuild(Demand::Exact),
            is_doubting: self.reload.doubted.is_some(),
            is_reference_due: self.is_reference_due(),
            // The first picture waits for its model, rather than show another one.
            can_draw: document.pipeline.is_some()
                && state.size.is_some()
                && (state.picture.is_some() || self.loading.is_none()),
            can_be_reduced: self.reference.iter().chain([document]).all(can_be_reduced),
            is_moving: state.is_playing && state.uses_time(),
            last_tick: self.clock.last_tick,
            has_steps: self.clock.steps > 0,
            has_picture_error: self.picture_problem.as_ref().is_some_and(Diagnostic::is_error),
            measures_each_frame: state.lab.measures_each_frame(),
            previews: state.lab.previews,
            is_exporting: self.exports.is_waiting(),
            exact_programs: Vec::new(),
            variants: Vec::new(),
            thumbnail: state.thumbnails.iter().find(|(_, own)| !own.is_current).map(|(subject, _)| subject.clone()),
        };
        for wanted in document.pipeline.iter().flat_map(|pipeline| document.recipe().wanted_builds(pipeline)) {
            let list = if wanted.build == Build::Exact { &mut needs.exact_programs } else { &mut needs.variants };
            list.push(wanted.key);
        }
        needs
    }

    /// Starts whatever is due, and notes when the next task will be.
    pub(super) fn dispatch(&mut self, now: Instant) {
        if let Some(load) = self.state.document.next_load().filter(|_| self.loading.is_none()) {
            self.start_load(load, now);
        }
        let needs = self.needs();
        for lane in Lane::BOTH {
            if let Some((task, _)) = self.scheduler.next(lane, &needs, now).filter(|(_, from)| *from <= now) {
                self.start(task, &needs, now);
            }
        }
        self.publish_changes();
    }

    /// Lets the running jobs see whether they are out of date.
    pub(super) fn publish_changes(&self) {
        self.changes.store(self.scheduler.changes(), Ordering::Relaxed);
    }

    fn start_load(&mut self, load: Load, now: Instant) {
        self.state.document.assets.note_loading(&load);
        let progress = Arc::default();
        self.loading = Some(Loading { path: load.path().to_owned(), since: now, progress: Arc::clone(&progress) });
        let outbox = self.outbox.clone();
        let generation = self.generation;
        std::thread::spawn(move || outbox.post(Event::Loaded(generation, load.perform(&progress))));
    }

    fn start(&mut self, task: Task, needs: &Needs, now: Instant) {
        if matches!(task, Task::Draft(_)) {
            self.tick(needs.is_moving.then_some(now));
        }
        log::trace!("{task:?} starts");
        self.scheduler.start(task.clone(), now);
        self.publish_changes();
        if task == Task::Export {
            return self.engine.run(task.lane(), self.exports.next_step());
        }
        let snapshot = Snapshot {
            document: self.state.document.clone(),
            reference: if task == Task::Reference { self.reference.clone() } else { self.follower() },
            lab: self.state.lab.clone(),
            shot: self.state.shot(),
            picture: self.state.picture.clone().filter(|_| matches!(task, Task::Explain | Task::Rebuild(_))),
            passes: if task == Task::Measure { self.state.results.passes.clone() } else { Vec::new() },
            can_be_reduced: needs.can_be_reduced,
            watches_blankness: self.picture_problem.as_ref().is_some_and(|problem| !problem.is_error()),
            changes: Arc::clone(&self.changes),
            changes_at_start: self.scheduler.changes(),
            may_preview: self.scheduler.can_spare_a_frame(needs) && self.state.lab.showing == Showing::Picture,
            preview: self.preview.take_if(|_| matches!(task, Task::Draft(_))),
            solution: self.state.lesson.as_ref().and_then(|lesson| lesson.solution.clone()),
            outbox: self.outbox.clone(),
            generation: self.generation,
        };
        // From here on, a save makes the files stale again.
        match (&task, &mut self.reference) {
            (Task::Rebuild(_), _) => {
                self.state.document.sources.is_stale = false;
                self.reload.doubted = None;
            }
            (Task::Reference, Some(reference)) => reference.sources.is_stale = false,
            (Task::Thumbnail(subject), _) => {
                self.state.thumbnails.entry(subject.clone()).or_default().is_current = true
            }
            _ => {}
        }
        let generation = self.generation;
        self.engine
            .run(task.lane(), Box::new(move |gpu| Ending::Done(generation, Box::new(snapshot.perform(task, gpu)))));
    }

    /// Sets the moment that the next draft shows. `now` is `None` while time stands still.
    fn tick(&mut self, now: Option<Instant>) {
        let has_looped = self.clock.advance(now, &mut self.state.document.settings.view, &mut self.state.moment);
        if has_looped {
            self.restart_frames();
        }
        if self.state.document.params().is_some_and(|params| params.has(Role::Date)) {
            self.state.moment.date = today();
        }
        self.clock.note_drawing(now, self.state.moment);
    }

    /// Goes back to frame 0, with empty buffers. Whatever is being drawn belongs to the old ones.
    pub(super) fn restart_frames(&mut self) {
        for document in self.reference.iter_mut().chain([&mut self.state.document]) {
            document.owners.buffers = Arc::default();
        }
        self.state.moment.frame = 0;
        self.clock = Default::default();
    }

    /// Whether the program is about to change.
    pub(super) fn is_rebuilding(&self) -> bool {
        let is_running =
            matches!(self.scheduler.running(Lane::Foreground), Some(Running { task: Task::Rebuild(_), .. }));
        let is_due = self.state.document.sources.is_stale && !self.state.is_held;
        is_running || is_due || self.reload.doubted.is_some()
    }

    /// Whether there is nothing left to do until the user or the clock does something.
    pub fn is_at_rest(&self) -> bool {
        let needs = self.needs();
        let is_idle = |lane| {
            let next = self.scheduler.next(lane, &needs, Instant::now());
            self.scheduler.running(lane).is_none() && next.is_none_or(|(task, _)| task == Task::Check)
        };
        self.loading.is_none() && self.reload.doubted.is_none() && Lane::BOTH.into_iter().all(is_idle)
    }

    /// What is keeping the picture waiting, each with the time from which it is worth telling.
    fn long_work(&self) -> Vec<(String, Instant)> {
        let mut work = Vec::new();
        match self.scheduler.running(Lane::Foreground) {
            Some(Running { task: Task::Rebuild(_), since, .. }) => work.push(("Compiling…".to_owned(), *since)),
            Some(Running { task: Task::Draft(_) | Task::Refine(_), since, .. }) => {
                work.push(("Drawing…".to_owned(), *since))
            }
            _ => {}
        }
        if let Some(Loading { path, since, progress }) = &self.loading {
            let share = progress.share().map(|share| format!(" {:.0}%", 100.0 * share)).unwrap_or_default();
            work.push((format!("Loading {}…{share}", file_name(path)), *since));
        }
        if let Some((path, since)) = self.watcher.as_ref().and_then(Watcher::held) {
            work.push((format!("Another program holds {}…", file_name(&path)), since));
        }
        work.into_iter().map(|(text, since)| (text, since + NOTICEABLE)).collect()
    }

    pub(super) fn activity(&self, now: Instant) -> Option<String> {
        self.long_work().into_iter().find(|(_, from)| *from <= now).map(|(text, _)| text)
    }

    /// When [`Playground::poll`] is next due, unless `wake` is called first.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let needs = self.needs();
        let mut times: Vec<Instant> =
            self.long_work().into_iter().map(|(_, from)| from).filter(|from| *from > now).collect();
        times.extend(Lane::BOTH.into_iter().filter_map(|lane| Some(self.scheduler.next(lane, &needs, now)?.1)));
        times.extend(self.watcher.as_ref().and_then(Watcher::deadline));
        times.extend(self.memory.due);
        if !self.watcher.as_ref().is_some_and(Watcher::is_writing) {
            times.extend(self.reload.doubted.as_ref().map(|doubted| doubted.until));
        }
        if self.loading.is_some() {
            times.push(now + NOTICEABLE / 4);
        }
        times.into_iter().min()
    }
}
