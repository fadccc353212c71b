//! The shader's time and its count of frames.

use std::time::Instant;

use glam::{Vec4, vec4};

use super::Playground;
use crate::lang::binding::Role;
use crate::render::document::{Moment, STEPS_A_SECOND};

#[derive(Debug, Default)]
pub struct Clock {
    /// When it last moved by itself.
    pub last_tick: Option<Instant>,
    /// Single frames that have been asked for, and not yet drawn.
    pub steps: u32,
    /// The moment that is being drawn.
    pub drawing: Moment,
    /// The current frame has been drawn to its end, so the next can build on it.
    is_drawn: bool,
}

impl Playground {
    /// Call as a draft starts. It moves to the next frame if one is due.
    pub(super) fn tick(&mut self, now: Instant) {
        let ticks = self.is_animating().then_some(now);
        let (clock, state) = (&mut self.schedule.clock, &mut self.state);
        let view = &mut state.document.settings.view;
        let elapsed = ticks.zip(clock.last_tick).map(|(now, then)| (now - then).as_secs_f64() * view.speed);
        if let Some(step) = elapsed.or((clock.steps > 0 && clock.is_drawn).then_some(1.0 / STEPS_A_SECOND)) {
            view.time += step;
            if std::mem::take(&mut clock.is_drawn) {
                clock.steps = clock.steps.saturating_sub(1);
                state.moment.outlive(&clock.drawing);
                (state.moment.frame, state.moment.step) = (state.moment.frame.wrapping_add(1), step as f32);
            }
            if view.period > 0.0 && !(0.0..view.period).contains(&view.time) {
                view.time = view.time.rem_euclid(view.period);
                self.restart_frames();
            }
        }
        if self.state.document.params().is_some_and(|params| params.has(Role::Date)) {
            self.state.moment.date = today();
        }
        (self.schedule.clock.last_tick, self.schedule.clock.drawing) = (ticks, self.state.moment);
    }

    /// Call when a picture of `moment` arrives.
    pub(super) fn note_drawn(&mut self, moment: Option<Moment>) {
        self.schedule.clock.is_drawn |= moment == Some(self.schedule.clock.drawing);
        // With no next frame to come, a press would be news for ever.
        if let Some(drawn) = moment.filter(|_| self.state.is_playing && !self.state.uses_time()) {
            let before = self.state.moment;
            self.state.moment.outlive(&drawn);
            if self.state.moment != before {
                self.schedule.spoil_picture();
            }
        }
    }

    /// Back to frame 0, with empty buffers.
    pub(super) fn restart_frames(&mut self) {
        self.state.document.forget_frames();
        self.reference.iter_mut().for_each(|reference| reference.forget_frames());
        (self.state.moment.frame, self.schedule.clock) = (0, Clock::default());
        // Whatever is being drawn belongs to the old buffers.
        self.schedule.clock.drawing.frame = u32::MAX;
    }
}

fn today() -> Vec4 {
    let now = jiff::ZonedDateTime::now().datetime();
    let seconds = now.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
    vec4(now.year().into(), f32::from(now.month() - 1), now.day().into(), seconds)
}
