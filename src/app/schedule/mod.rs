//! Decides what the GPU does next. It is a pure state machine: it is told what has happened and what the time is, and
//! it knows nothing of GL, threads or documents.
//!
//! There are two lanes, each of which runs one task at a time. The foreground has all that the picture waits for. Its
//! next task is chosen only when the last has ended, so of a burst of saves only the newest is built. The background
//! has the work that takes a compile and that nothing waits for, so a save never queues behind that.

mod choose;
mod task;

use std::time::{Duration, Instant};

pub use choose::SMALLEST_SCALE;
pub use task::{Finish, Lane, Needs, Previews, Subject, Task};

use crate::base::interface::ProgramKey;
use crate::render::compile::Demand;

/// A driver's cache holds many more programs than this.
const MOST_PRECOMPILED: usize = 64;

#[derive(Clone, Debug)]
pub struct Running {
    pub task: Task,
    pub since: Instant,
    /// The number of changes that there had been when it started.
    pub changes: u64,
}

pub struct Scheduler {
    foreground: Option<Running>,
    background: Option<Running>,
    /// It counts all that makes running work out of date.
    changes: u64,
    last_activity: Instant,
    /// When the last draft that answered a change was ready. It is `None` while one is being drawn.
    answered: Option<Instant>,
    /// There is no GL, so no task can succeed until the user does something.
    has_failed: bool,
    is_pointer_down: bool,
    export_had_last_turn: bool,
    picture: PictureProgress,
    programs: ProgramProgress,
    screen: ScreenPace,
}

/// What has been done for the picture on show.
struct PictureProgress {
    finish: Finish,
    /// The GPU's time for one frame at full size.
    cost: Option<Duration>,
    /// The probe and the plots go with the last draft.
    is_measured: bool,
    last_measured: Instant,
    is_checked: bool,
}

/// What has been done for the present pipeline.
struct ProgramProgress {
    /// It has not been drawn with yet, so the driver may still have to compile it.
    is_untried: bool,
    /// The background has put these into the driver's cache, each at that time.
    precompiled: Vec<(ProgramKey, Instant)>,
    warmed_up: Vec<ProgramKey>,
    /// What the foreground last took to fetch a program. With a driver that has no cache, that is a whole compile.
    last_fetch: Duration,
}

struct ScreenPace {
    is_visible: bool,
    /// This many pictures have arrived since the window last showed one.
    unshown: u8,
    frame_interval: Duration,
}

/// These tell it what has happened.
impl Scheduler {
    pub fn new(now: Instant) -> Self {
        Self {
            foreground: None,
            background: None,
            changes: 0,
            last_activity: now,
            answered: Some(now),
            has_failed: false,
            is_pointer_down: false,
            export_had_last_turn: false,
            picture: PictureProgress {
                finish: Finish::Stale,
                cost: None,
                is_measured: true,
                last_measured: now,
                is_checked: false,
            },
            programs: ProgramProgress {
                is_untried: false,
                precompiled: Vec::new(),
                warmed_up: Vec::new(),
                last_fetch: Duration::ZERO,
            },
            screen: ScreenPace { is_visible: true, unshown: 0, frame_interval: Duration::from_secs(1) / 60 },
        }
    }

    /// The user has saved a file, or done something in the window.
    pub fn note_activity(&mut self, now: Instant) {
        self.last_activity = now;
        self.has_failed = false;
        self.changes += 1;
    }

    pub fn spoil_picture(&mut self) {
        self.picture.finish = Finish::Stale;
        self.changes += 1;
    }

    pub fn spoil_checks(&mut self) {
        self.picture.is_checked = false;
    }

    pub fn spoil_measurements(&mut self) {
        self.picture.is_measured = false;
    }

    /// There is a new pipeline, or a new context that has none of the programs.
    pub fn note_new_programs(&mut self) {
        self.programs.is_untried = true;
        self.programs.warmed_up.clear();
        self.spoil_checks();
        self.spoil_picture();
    }

    pub fn note_new_document(&mut self) {
        self.picture.cost = None;
        self.spoil_picture();
    }

    /// The room for the picture has grown by this factor in area.
    pub fn note_resize(&mut self, growth: f32) {
        self.picture.cost = self.picture.cost.map(|cost| cost.mul_f32(growth));
    }

    pub fn note_pointer(&mut self, is_down: bool) {
        self.is_pointer_down = is_down;
    }

    pub fn note_visible(&mut self, is_visible: bool) {
        self.screen.is_visible = is_visible;
    }

    /// The window has drawn a frame, and can show another after `interval`.
    pub fn note_shown(&mut self, interval: Duration) {
        self.screen.unshown = 0;
        self.screen.frame_interval = interval;
    }

    pub fn note_no_gl(&mut self) {
        self.has_failed = true;
    }

    /// Call this as a task that [`Scheduler::next`] gave is handed to its lane.
    pub fn start(&mut self, task: Task, now: Instant) {
        match &task {
            Task::Draft(scale) => {
                if self.picture.finish == Finish::Stale {
                    self.answered = None;
                }
                self.picture.finish = if *scale < 1.0 { Finish::Reduced } else { Finish::Full };
                self.picture.is_measured = false;
            }
            // The previews of a reduced draft are blocky.
            Task::Refine(Finish::Full) => self.picture.is_measured = false,
            Task::Explain => self.picture.finish = Finish::Explained,
            Task::Measure => {
                self.picture.is_measured = true;
                self.picture.last_measured = now;
            }
            Task::Check => self.picture.is_checked = true,
            Task::WarmUp(key) => self.programs.warmed_up.push(*key),
            _ => {}
        }
        let lane = task.lane();
        if lane == Lane::Foreground {
            self.export_had_last_turn = task == Task::Export;
        }
        *self.slot(lane) = Some(Running { task, since: now, changes: self.changes });
    }

    /// Frees a lane, and gives the task that has ended in it.
    pub fn finish(&mut self, lane: Lane, now: Instant) -> Option<Running> {
        let ended = self.slot(lane).take()?;
        match ended.task {
            Task::Draft(_) => self.answered = self.answered.or(Some(now)),
            Task::Precompile(key) => {
                let precompiled = &mut self.programs.precompiled;
                precompiled.push((key, now));
                precompiled.drain(..precompiled.len().saturating_sub(MOST_PRECOMPILED));
            }
            Task::WarmUp(_) | Task::Rebuild(Demand::Exact) => self.programs.last_fetch = now - ended.since,
            Task::Check if self.is_outdated(&ended) => self.picture.is_checked = false,
            _ => {}
        }
        Some(ended)
    }

    /// A picture has arrived that has this `share` of the window's pixels, and took `cost`. `can_improve` says whether
    /// smoothing would change it.
    pub fn note_picture(&mut self, share: f64, cost: Duration, can_improve: bool) {
        // What a small draft takes is partly the same at any size. So it raises the estimate only if it was too slow.
        let scaled_up = cost.div_f64(share);
        let is_telling = share >= 1.0 || cost > self.too_slow();
        let earlier = self.picture.cost.filter(|_| !is_telling);
        self.picture.cost = Some(earlier.map_or(scaled_up, |earlier| earlier.min(scaled_up)));
        if self.picture.finish != Finish::Stale && share >= 1.0 {
            self.picture.finish = if can_improve { Finish::Full } else { Finish::Smooth };
        }
        self.programs.is_untried = false;
        self.screen.unshown = self.screen.unshown.saturating_add(1);
    }

    /// A picture was called off when a frame at full size looked like taking `cost`. A draft is tried again smaller. A
    /// refinement was interrupted, and can wait.
    pub fn note_called_off(&mut self, task: &Task, cost: Duration) {
        self.picture.cost = Some(cost);
        if matches!(task, Task::Draft(_)) {
            self.picture.finish = Finish::Stale;
        }
    }

    /// A picture could not be drawn, so nothing more is to be done for it until something changes.
    pub fn note_picture_fault(&mut self) {
        if self.picture.finish != Finish::Stale {
            self.picture.finish = Finish::Explained;
        }
    }

    fn slot(&mut self, lane: Lane) -> &mut Option<Running> {
        match lane {
            Lane::Foreground => &mut self.foreground,
            Lane::Background => &mut self.background,
        }
    }
}

/// These say how things stand.
impl Scheduler {
    pub fn running(&self, lane: Lane) -> Option<&Running> {
        match lane {
            Lane::Foreground => self.foreground.as_ref(),
            Lane::Background => self.background.as_ref(),
        }
    }

    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Whether something has changed since a task started.
    pub fn is_outdated(&self, running: &Running) -> bool {
        running.changes != self.changes
    }

    pub fn picture_finish(&self) -> Finish {
        self.picture.finish
    }

    pub fn cost(&self) -> Option<Duration> {
        self.picture.cost
    }

    /// Whether the driver is at work on a program that it has never run, and so might take the process down.
    pub fn is_risky(&self) -> bool {
        let is_risky = |running: &Running| match running.task {
            Task::Draft(_) => self.programs.is_untried,
            Task::Rebuild(_) | Task::Reference | Task::Precompile(_) | Task::WarmUp(_) | Task::Thumbnail(_) => true,
            _ => false,
        };
        self.foreground.iter().chain(&self.background).any(is_risky)
    }
}

#[cfg(test)]
mod tests;
