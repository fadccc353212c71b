//! Measures what a program's draws cost, and remembers that for its next frame.

use std::time::{Duration, Instant};

use glow::HasContext;
use rustc_hash::FxHashSet;

use super::object::{Gl, Object};
use crate::base::interface::{Precision, Size};

/// How much a pass has to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workload {
    pub size: Size,
    pub triangles: usize,
}

/// What a draw took, and how much of that the GPU's timer did not see.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub whole: Duration,
    pub untimed: Duration,
}

/// One of the GPU's timers. It is running from its start until [`Timer::stop`].
pub struct Timer {
    query: Object<glow::Query>,
    started: Instant,
}

impl Timer {
    pub fn start(gl: &Gl) -> Result<Self, String> {
        // SAFETY: the context is current, and no other timer is running.
        unsafe {
            let query = Object::new(gl, gl.create_query())?;
            gl.begin_query(glow::TIME_ELAPSED, query.id);
            Ok(Self { query, started: Instant::now() })
        }
    }

    pub fn stop(&self, gl: &Gl) {
        // SAFETY: the context is current.
        unsafe { gl.end_query(glow::TIME_ELAPSED) };
    }

    fn is_ready(&self, gl: &Gl) -> bool {
        // SAFETY: the context is current, and the query has ended.
        unsafe { gl.get_query_parameter_u32(self.query.id, glow::QUERY_RESULT_AVAILABLE) != 0 }
    }

    /// It waits for the draws, unless the timer is ready.
    fn elapsed(&self, gl: &Gl) -> Duration {
        // SAFETY: the context is current, and the query has ended.
        Duration::from_nanos(unsafe { gl.get_query_parameter_u32(self.query.id, glow::QUERY_RESULT) }.into())
    }
}

/// All that is known of the cost of one program.
#[derive(Default)]
pub struct Timing {
    last_pass: Option<(Workload, Cost)>,
    /// The timer of a pass that was not waited for.
    unread: Option<Timer>,
    /// The formats that it has drawn into. Drivers put off a part of the compile until the first draw into each.
    warm_formats: FxHashSet<Option<Precision>>,
}

impl Timing {
    /// Waits for the draws that `timer` has timed.
    pub fn wait(&mut self, gl: &Gl, timer: &Timer, format: Option<Precision>) -> Cost {
        let timed = timer.elapsed(gl);
        let waited = timer.started.elapsed();
        // The timer holds only four seconds, and a software driver's covers only its last tile. The clock has neither
        // fault, but at a first draw it counts the compile.
        let is_warm = !self.warm_formats.insert(format);
        let is_doubtful = timed.is_zero() || waited.as_secs() >= 4 || (is_warm && waited > 2 * timed);
        let whole = if is_doubtful { waited } else { timed.min(waited) };
        Cost { whole, untimed: whole.saturating_sub(timed) }
    }

    /// Keeps the cost of a whole pass. A trial of a few pixels says less than the last picture did, and is ignored.
    pub fn note_pass(&mut self, load: Workload, cost: Cost) {
        if self.last_pass.is_none_or(|(before, _)| before.size.area() <= 64 * load.size.area()) {
            self.last_pass = Some((load, cost));
            self.unread = None;
        }
    }

    /// Keeps the timer of a pass that is not waited for, unless an earlier one has yet to be read.
    pub fn note_unread(&mut self, timer: Timer) {
        self.unread.get_or_insert(timer);
    }

    /// What the last pass of exactly this load took. It never waits.
    pub fn cost_of(&mut self, gl: &Gl, load: Workload) -> Option<Duration> {
        let (known, cost) = self.last_pass.as_mut()?;
        if let Some(timer) = self.unread.take_if(|timer| timer.is_ready(gl)) {
            cost.whole = timer.elapsed(gl) + cost.untimed;
        }
        (*known == load).then_some(cost.whole)
    }

    /// The seconds that a pixel takes, if a picture of about this size has been drawn.
    pub fn pixel_cost(&self, size: Size) -> Option<f64> {
        let (known, cost) = self.last_pass.filter(|(known, _)| known.size.area() * 4 >= size.area())?;
        Some(cost.whole.as_secs_f64() / known.size.area() as f64)
    }
}
