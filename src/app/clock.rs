//! The shader's time and its count of frames.

use std::time::Instant;

use glam::{Vec4, vec4};

use crate::model::params::View;
use crate::render::compose::{Moment, STEPS_A_SECOND};

#[derive(Debug, Default)]
pub struct Clock {
    /// When it last moved by itself. It is `None` after a pause or a jump, from which no time is counted.
    pub last_tick: Option<Instant>,
    /// This many single frames have been asked for, and not yet drawn.
    pub steps: u32,
    /// The moment that is being drawn.
    drawing: Option<Moment>,
    /// The current frame has been drawn to its end, so the next can build on it.
    is_drawn: bool,
}

impl Clock {
    /// Moves on to the next frame if one is due. `now` is `None` while time stands still. It returns whether the time
    /// has run through its loop and started again.
    pub fn advance(&mut self, now: Option<Instant>, view: &mut View, moment: &mut Moment) -> bool {
        let step = match now.zip(self.last_tick) {
            Some((now, then)) => (now - then).as_secs_f64() * view.speed,
            None if self.steps > 0 && self.is_drawn => 1.0 / STEPS_A_SECOND,
            None => return false,
        };
        view.time += step;
        if let Some(drawn) = self.drawing.filter(|_| self.is_drawn) {
            self.is_drawn = false;
            self.steps = self.steps.saturating_sub(1);
            moment.outlive(&drawn);
            moment.frame = moment.frame.wrapping_add(1);
            moment.step = step as f32;
        }
        let has_looped = view.period > 0.0 && !(0.0..view.period).contains(&view.time);
        if has_looped {
            view.time = view.time.rem_euclid(view.period);
        }
        has_looped
    }

    pub fn note_drawing(&mut self, now: Option<Instant>, moment: Moment) {
        self.last_tick = now;
        self.drawing = Some(moment);
    }

    pub fn note_drawn(&mut self, moment: Moment) {
        self.is_drawn |= self.drawing == Some(moment);
    }
}

/// The year, the month from 0, the day, and the seconds since midnight.
pub fn today() -> Vec4 {
    let now = jiff::ZonedDateTime::now().datetime();
    let seconds = now.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
    vec4(now.year().into(), f32::from(now.month() - 1), now.day().into(), seconds)
}
