//! The scheduler's policy: which task comes next, and from when.

use std::time::{Duration, Instant};

use super::{Finish, Lane, Needs, Previews, Running, Scheduler, Task};
use crate::base::interface::ProgramKey;
use crate::render::compile::Demand;

/// Idle work starts after at least this much quiet.
const IDLE_AFTER: Duration = Duration::from_millis(70);
/// It also leaves the window this long to show the picture that the user is waiting for.
const SHOWING_TIME: Duration = Duration::from_millis(25);
/// The checks take a core for a while, so they wait for a real pause.
const CHECK_AFTER: Duration = Duration::from_millis(1200);
const PREVIEWS_AFTER: Duration = Duration::from_millis(500);
/// Drivers write their caches on a thread of their own, which is given this long.
const CACHE_DELAY: Duration = Duration::from_millis(30);
/// A frame that costs more than this is drawn smaller while things change.
const TOO_SLOW: Duration = Duration::from_millis(80);
/// A drag must keep up with the pointer, so it is allowed one frame of the screen.
const TOO_SLOW_FOR_A_DRAG: Duration = Duration::from_millis(17);
pub const SMALLEST_SCALE: f32 = 1.0 / 16.0;
/// The next frame is drawn while the window shows this one, but no more than that. So a hidden window stops an animation.
const MOST_UNSHOWN: u8 = 2;

/// A task, and the time from which it may run.
type Due = (Task, Instant);

impl Scheduler {
    /// The next task for a lane that is free.
    pub fn next(&self, lane: Lane, needs: &Needs, now: Instant) -> Option<Due> {
        if self.running(lane).is_some() || self.has_failed || needs.is_held {
            return None;
        }
        match lane {
            Lane::Foreground => self.urgent(needs).map(|task| (task, now)).or_else(|| self.unhurried(needs, now)),
            Lane::Background => self.in_background(needs),
        }
    }

    fn can_draw(&self, needs: &Needs) -> bool {
        needs.can_draw && self.screen.is_visible
    }

    fn is_animating(&self, needs: &Needs) -> bool {
        needs.is_moving && self.screen.is_visible
    }

    fn idle_from(&self) -> Instant {
        let quiet = self.last_activity + IDLE_AFTER;
        self.answered.map_or(quiet, |answered| quiet.max(answered + SHOWING_TIME))
    }

    /// What a save or a gesture is waiting for.
    fn urgent(&self, needs: &Needs) -> Option<Task> {
        if needs.is_stale || (needs.needs_program && !needs.is_doubting) {
            return Some(Task::Rebuild(Demand::Quick));
        }
        if needs.is_reference_due {
            return Some(Task::Reference);
        }
        if !self.can_draw(needs) {
            return None;
        }
        // The measurements come before the next draft, or a drag would never leave room for them.
        if needs.measures_each_frame && !self.picture.is_measured && !self.programs.is_untried {
            return Some(Task::Measure);
        }
        let is_draft_due = self.picture.finish == Finish::Stale || (needs.has_steps && !needs.has_picture_error);
        is_draft_due.then(|| self.draft(needs))
    }

    /// The earliest of the next frame, the export's next step and idle work. An export takes turns with the others.
    fn unhurried(&self, needs: &Needs, now: Instant) -> Option<Due> {
        let can_draw = self.can_draw(needs);
        let wants_frame =
            can_draw && self.is_animating(needs) && self.screen.unshown < MOST_UNSHOWN && !needs.has_picture_error;
        let next_frame = needs.last_tick.map_or(now, |tick| tick + self.screen.frame_interval);
        let frame = wants_frame.then(|| (self.draft(needs), next_frame));
        let wants_previews = can_draw
            && needs.previews == Previews::NowAndThen
            && !self.picture.is_measured
            && !self.programs.is_untried;
        let previews =
            wants_previews.then(|| (Task::Measure, self.idle_from().max(self.picture.last_measured + PREVIEWS_AFTER)));
        let mut candidates = vec![self.fetch(needs), self.refinement(needs), previews, frame];
        let place = if self.export_had_last_turn { candidates.len() } else { 0 };
        candidates.insert(place, needs.is_exporting.then_some((Task::Export, now)));
        candidates.into_iter().flatten().min_by_key(|(_, from)| now.max(*from))
    }

    /// While a button is held the drag may go on at any moment, and a doubted save may be completed.
    fn expects_more(&self, needs: &Needs) -> bool {
        self.is_pointer_down || needs.is_doubting
    }

    /// When a program will be in the driver's cache, if the background has compiled it.
    fn cached_from(&self, key: ProgramKey) -> Option<Instant> {
        self.programs.precompiled.iter().find(|(own, _)| *own == key).map(|(_, when)| *when + CACHE_DELAY)
    }

    /// Takes up a program that the background has compiled. That cannot be called off, so it waits for a quiet that is
    /// as long as the last one took.
    fn fetch(&self, needs: &Needs) -> Option<Due> {
        if self.expects_more(needs) {
            return None;
        }
        let quiet = self.idle_from().max(self.last_activity + self.programs.last_fetch);
        let mut exact = needs.exact_programs.iter().map(|&key| self.cached_from(key));
        if needs.needs_exact_program
            && let Some(from) = exact.try_fold(quiet, |latest, own| Some(latest.max(own?)))
        {
            return Some((Task::Rebuild(Demand::Exact), from));
        }
        let mut cold =
            needs.variants.iter().filter(|key| self.can_draw(needs) && !self.programs.warmed_up.contains(key));
        cold.find_map(|&key| Some((Task::WarmUp(key), quiet.max(self.cached_from(key)?))))
    }

    fn refinement(&self, needs: &Needs) -> Option<Due> {
        if !self.can_draw(needs) || self.is_animating(needs) {
            return None;
        }
        let task = match self.picture.finish {
            Finish::Reduced => Task::Refine(Finish::Full),
            // The exact program is about to draw the picture again.
            _ if self.expects_more(needs) || needs.needs_exact_program => return None,
            Finish::Full => Task::Refine(Finish::Smooth),
            Finish::Smooth => Task::Explain,
            Finish::Stale | Finish::Explained => return None,
        };
        Some((task, self.idle_from()))
    }

    fn in_background(&self, needs: &Needs) -> Option<Due> {
        let is_rebuilding = matches!(self.foreground, Some(Running { task: Task::Rebuild(Demand::Quick), .. }));
        let is_drafting = self.answered.is_none() || (self.can_draw(needs) && self.picture.finish == Finish::Stale);
        // It leaves the machine to a save that is on its way.
        if self.expects_more(needs) || needs.is_stale || needs.needs_program || is_rebuilding || is_drafting {
            return None;
        }
        let exact = needs.exact_programs.iter().filter(|_| needs.needs_exact_program);
        let variants = needs.variants.iter().filter(|_| self.can_draw(needs));
        if let Some(&key) = exact.chain(variants).find(|&&key| self.cached_from(key).is_none()) {
            return Some((Task::Precompile(key), self.idle_from()));
        }
        if let Some(subject) = &needs.thumbnail {
            return Some((Task::Thumbnail(subject.clone()), self.idle_from()));
        }
        let wants_check = self.can_draw(needs) && !self.picture.is_checked && !needs.needs_exact_program;
        wants_check.then(|| (Task::Check, self.last_activity + CHECK_AFTER))
    }

    /// Whether one more frame at full size would keep nothing waiting for long.
    pub fn can_spare_a_frame(&self, needs: &Needs) -> bool {
        self.can_draw(needs) && self.picture.cost.is_some_and(|cost| cost <= self.too_slow())
    }

    pub(super) fn too_slow(&self) -> Duration {
        if self.is_pointer_down { TOO_SLOW_FOR_A_DRAG } else { TOO_SLOW }
    }

    /// A draft that is reduced aims at half the time that is allowed.
    fn draft(&self, needs: &Needs) -> Task {
        let Some(cost) = self.picture.cost.filter(|cost| needs.can_be_reduced && *cost > self.too_slow()) else {
            return Task::Draft(1.0);
        };
        // The scale is a whole fraction, so that the size does not change from frame to frame.
        let divisor = (2.0 * cost.div_duration_f32(self.too_slow())).sqrt().ceil();
        Task::Draft(divisor.recip().max(SMALLEST_SCALE))
    }
}
