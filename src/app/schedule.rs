//! Decides what the GPU does next: saves and input first, and the rest only while the user is idle.
//!
//! One job runs at a time, and the next is chosen when it ends. So of a burst of saves only the newest is built.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::clock::Clock;
use super::{Playground, Previews, Subject};
use crate::base::interface::ProgramKey;
use crate::base::paths::file_name;
use crate::base::watch::Watcher;
use crate::lang::rewrite::Build;
use crate::model::scene::load::Progress;
use crate::render::document::{Demand, Rebuilt};

/// The least quiet before idle work starts. A compile cannot be called off, so a slow one waits for as long as it takes.
const IDLE_AFTER: Duration = Duration::from_millis(70);
/// The checks may need a compile of their own, so they wait for a real pause.
const CHECK_AFTER: Duration = Duration::from_millis(1200);
const PREVIEWS_AFTER: Duration = Duration::from_millis(500);
/// Work that takes longer than this is shown in the status line.
const NOTICEABLE: Duration = Duration::from_millis(400);
/// A frame that costs more than this is drawn smaller while things change.
const TOO_SLOW: Duration = Duration::from_millis(80);
pub const SMALLEST_SCALE: f32 = 1.0 / 16.0;

/// How good the picture on show is. Each step up is a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Stale,
    Reduced,
    Full,
    Smooth,
    /// Anything that is wrong with it has been looked into.
    Explained,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Rebuild(Demand),
    /// At this scale, unless it turns out to be too slow.
    Draft(f32),
    Refine(Finish),
    /// Of the pass with this index.
    Variant(usize, Build, ProgramKey),
    Explain,
    /// Brings the other side of a comparison up to date.
    Reference,
    /// The probe and the plots.
    Measure,
    Check,
    Thumbnail(Subject),
    Export,
}

pub struct Schedule {
    /// What the GPU is doing, since when, and for which document.
    pub running: Option<(Task, Instant)>,
    pub loading: Option<(PathBuf, Instant, Arc<Progress>)>,
    /// Counts the documents that have been opened, so that a late result for an old one is dropped.
    pub generation: u64,
    pub finish: Finish,
    /// Something has changed since the running job started. Refinement stops when this is set.
    pub is_outdated: Arc<AtomicBool>,
    last_activity: Instant,
    pub is_pointer_down: bool,
    pub is_visible: bool,
    /// Pictures since the window last showed one. The next frame is drawn while it shows this one, but no more than
    /// that, so a hidden window stops the animation.
    pub unshown: u8,
    pub frame_interval: Duration,
    pub clock: Clock,
    pub last_compile: Duration,
    /// Since the program last changed.
    pub variants_tried: Vec<ProgramKey>,
    /// The last save, until it is on screen.
    pub saved: Option<(PathBuf, Instant)>,
    /// A result that may come of a half-written file, and when to believe it.
    pub doubted: Option<(Rebuilt, Instant)>,
    pub has_read: bool,
    /// The probe and the plots go with the last draft.
    pub is_measured: bool,
    pub last_measured: Instant,
    pub is_checked: bool,
    /// The program has not been drawn with yet, so the driver may still have to compile it.
    pub is_untried: bool,
    /// When one of our jobs last caused a GPU reset.
    pub last_reset: Option<Instant>,
    /// There is no GL, so no job can succeed.
    pub has_failed: bool,
}

impl Schedule {
    pub fn new(now: Instant) -> Self {
        Self {
            running: None,
            loading: None,
            generation: 0,
            finish: Finish::Stale,
            is_outdated: Arc::default(),
            last_activity: now,
            is_pointer_down: false,
            is_visible: true,
            unshown: 0,
            frame_interval: Duration::from_secs(1) / 60,
            clock: Clock::default(),
            last_compile: Duration::ZERO,
            variants_tried: Vec::new(),
            saved: None,
            doubted: None,
            has_read: false,
            is_measured: true,
            last_measured: now,
            is_checked: false,
            is_untried: false,
            last_reset: None,
            has_failed: false,
        }
    }

    pub fn note_activity(&mut self, now: Instant) {
        (self.last_activity, self.has_failed) = (now, false);
        self.is_outdated.store(true, Ordering::Relaxed);
    }

    pub fn spoil_picture(&mut self) {
        self.finish = Finish::Stale;
        self.is_outdated.store(true, Ordering::Relaxed);
    }

    fn idle_from(&self) -> Instant {
        self.last_activity + IDLE_AFTER.max(self.last_compile)
    }
}

impl Playground {
    pub(super) fn is_animating(&self) -> bool {
        self.state.is_playing && self.schedule.is_visible && self.state.uses_time()
    }

    fn draft(&self) -> Task {
        let excess = self
            .state
            .status
            .cost
            .filter(|cost| *cost > TOO_SLOW && self.can_be_reduced())
            .map_or(1.0, |cost| 2.0 * cost.div_duration_f32(TOO_SLOW));
        // Whole fractions, so that the size does not change from frame to frame.
        Task::Draft((1.0 / excess.sqrt().ceil()).max(SMALLEST_SCALE))
    }

    /// The next task, and the time from which it may run.
    fn next_task(&self, now: Instant) -> Option<(Task, Instant)> {
        let (schedule, document) = (&self.schedule, &self.state.document);
        if schedule.running.is_some() || schedule.has_failed || self.state.is_held {
            return None;
        }
        if schedule.doubted.is_none() && document.needs_rebuild(Demand::Quick) || document.is_stale() {
            return Some((Task::Rebuild(Demand::Quick), now));
        }
        // The first picture waits for its model, rather than show another one.
        let can_paint = document.shader.is_some()
            && self.state.size.is_some()
            && schedule.is_visible
            && (self.state.picture.is_some() || schedule.loading.is_none());
        if self.is_reference_due() {
            return Some((Task::Reference, now));
        }
        // Before the next draft, or a drag would never leave room for it.
        if can_paint && !schedule.is_measured && self.state.lab.wants_measuring() && !schedule.is_untried {
            return Some((Task::Measure, now));
        }
        if can_paint && (schedule.finish == Finish::Stale || (schedule.clock.steps > 0 && self.of_picture.is_none())) {
            return Some((self.draft(), now));
        }
        let next_frame = schedule.clock.last_tick.map_or(now, |tick| tick + schedule.frame_interval);
        let frame = (can_paint
            && self.is_animating()
            && schedule.unshown < 2
            && self.of_picture.as_ref().is_none_or(|fault| !fault.is_error()))
        .then(|| (self.draft(), next_frame));
        let export = self.exports.waiting.as_ref().map(|_| (Task::Export, now));
        let (early, late) = if self.exports.has_had_turn { (None, export) } else { (export, None) };
        let chore = self.idle_task(can_paint).map(|task| (task, schedule.idle_from())).or_else(|| {
            let is_due = can_paint && !schedule.is_checked && !schedule.is_pointer_down && schedule.doubted.is_none();
            is_due.then(|| (Task::Check, schedule.idle_from().max(schedule.last_activity + CHECK_AFTER)))
        });
        let wants_previews = can_paint && !schedule.is_measured && self.state.lab.previews == Previews::NowAndThen;
        let previews = (wants_previews && !schedule.is_untried)
            .then(|| (Task::Measure, schedule.idle_from().max(schedule.last_measured + PREVIEWS_AFTER)));
        [early, chore, previews, frame, late].into_iter().flatten().min_by_key(|(_, from)| now.max(*from))
    }

    fn idle_task(&self, can_paint: bool) -> Option<Task> {
        let (schedule, document) = (&self.schedule, &self.state.document);
        let refinement =
            |at: Finish, task: Task| (can_paint && schedule.finish == at && !self.is_animating()).then_some(task);
        let thumbnail = || {
            self.state
                .thumbnails
                .iter()
                .find(|(_, thumbnail)| !thumbnail.is_current)
                .map(|(subject, _)| Task::Thumbnail(subject.clone()))
        };
        // While a button is held the drag may go on at any moment, so nothing starts that cannot be called off.
        if schedule.is_pointer_down || schedule.doubted.is_some() {
            return refinement(Finish::Reduced, Task::Refine(Finish::Full));
        }
        (document.needs_rebuild(Demand::Exact).then_some(Task::Rebuild(Demand::Exact)))
            .or_else(|| {
                document
                    .wanted_variants()
                    .into_iter()
                    .find(|variant| can_paint && !schedule.variants_tried.contains(&variant.2))
                    .map(|(pass, build, key)| Task::Variant(pass, build, key))
            })
            .or_else(|| refinement(Finish::Reduced, Task::Refine(Finish::Full)))
            .or_else(|| refinement(Finish::Full, Task::Refine(Finish::Smooth)))
            .or_else(|| refinement(Finish::Smooth, Task::Explain))
            .or_else(thumbnail)
    }

    pub(super) fn start_jobs(&mut self, now: Instant) {
        if let Some(load) = self.state.document.next_load().filter(|_| self.schedule.loading.is_none()) {
            self.start_load(load, now);
        }
        let Some((task, _)) = self.next_task(now).filter(|(_, from)| *from <= now) else { return };
        if matches!(task, Task::Draft(_)) {
            self.tick(now);
        }
        self.schedule.is_outdated.store(false, Ordering::Relaxed);
        self.exports.has_had_turn = task == Task::Export;
        self.start(&task);
        self.schedule.running = Some((task, now));
    }

    /// Whether the program is about to change.
    pub(super) fn is_rebuilding(&self) -> bool {
        let is_running = matches!(self.schedule.running, Some((Task::Rebuild(_), _)));
        let is_due = self.state.document.is_stale() && !self.state.is_held;
        is_running || is_due || self.schedule.doubted.is_some()
    }

    /// Whether a save is on its way to the screen.
    pub fn is_reloading(&self) -> bool {
        self.schedule.saved.is_some()
    }

    /// Whether there is nothing left to do until the user or the clock does something.
    pub fn is_at_rest(&self) -> bool {
        let schedule = &self.schedule;
        schedule.running.is_none()
            && schedule.loading.is_none()
            && schedule.doubted.is_none()
            && self.next_task(Instant::now()).is_none_or(|(task, _)| task == Task::Check)
    }

    fn long_work(&self) -> impl Iterator<Item = (String, Instant)> {
        let running = self.schedule.running.iter().filter_map(|(task, since)| match task {
            Task::Rebuild(_) => Some(("Compiling…".to_owned(), *since)),
            Task::Draft(_) | Task::Refine(_) => Some(("Drawing…".to_owned(), *since)),
            _ => None,
        });
        let loading = self.schedule.loading.iter().map(|(path, since, progress)| {
            let share = progress.share().map(|share| format!(" {:.0}%", 100.0 * share)).unwrap_or_default();
            (format!("Loading {}…{share}", file_name(path)), *since)
        });
        let held = self.watcher.as_ref().and_then(Watcher::held);
        let held = held.map(|(path, since)| (format!("Another program holds {}…", file_name(&path)), since));
        running.chain(loading).chain(held).map(|(work, since)| (work, since + NOTICEABLE))
    }

    pub(super) fn activity(&self, now: Instant) -> Option<String> {
        self.long_work().find(|(_, from)| *from <= now).map(|(work, _)| work)
    }

    pub(super) fn schedule_deadline(&self, now: Instant) -> Option<Instant> {
        let noticed = self.long_work().map(|(_, from)| from).filter(|from| *from > now);
        let is_writing = self.watcher.as_ref().is_some_and(Watcher::is_writing);
        let believed = self.schedule.doubted.as_ref().map(|doubted| doubted.1).filter(|_| !is_writing);
        let progress = self.schedule.loading.as_ref().map(|_| now + NOTICEABLE / 4);
        noticed.chain(believed).chain(progress).chain(self.next_task(now).map(|next| next.1)).min()
    }
}
