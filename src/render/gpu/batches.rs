//! Cuts a pass into batches of a few hundredths of a second.
//!
//! One long draw holds up every other program on the GPU, and cannot be called off. After two seconds, Windows' watchdog
//! resets the GPU.

use std::ops::Range;
use std::time::Duration;

use crate::base::interface::Size;

pub const BATCH_TIME: Duration = Duration::from_millis(35);
/// Idle work is cut finer, since a save has to wait for the batch that is being drawn.
const IDLE_BATCH_TIME: Duration = Duration::from_millis(8);
/// A batch that would take longer than this is made smaller than the usual least.
const LONGEST_TIME: Duration = Duration::from_millis(250);
/// Less than this may be mostly the work on vertices, which each band of rows repeats.
const TELLING_TIME: Duration = Duration::from_millis(15);
/// The first batch of a program whose cost is unknown, and the usual least. Smaller ones are mostly overhead.
const LEAST_PIXELS: usize = 16_000;
const LEAST_TRIANGLES: usize = 40_000;
/// A cheap batch says little about the next: it may have been all sky. So each is at most this many times the last,
/// and has at most this many pixels or triangles.
const MOST_GROWTH: usize = 8;
const MOST_PIXELS: usize = 1 << 20;
const MOST_TRIANGLES: usize = 1 << 21;
/// A few triangles can cover the picture, so a dense mesh is drawn in bands too. Each band repeats the work on its
/// vertices, so they are larger: one holds 1920x1080.
const MOST_PIXELS_OF_DENSE: usize = 1 << 21;

/// Whether a frame is wanted at once, or may be called off at any moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    #[default]
    Urgent,
    Idle,
}

/// One draw: these triangles, confined to these rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    pub rows: Range<u32>,
    pub triangles: Range<usize>,
}

/// What the batches are counted in.
#[derive(Clone, Copy)]
enum Unit {
    /// A row of the picture, with all the triangles. The count starts at the row `first`, and wraps around at the top.
    Row { first: usize },
    /// A triangle in one band of this many rows. The count runs through the mesh once for each band.
    Triangle { band: usize },
}

/// Hands out batches, each sized by what the last one took.
pub struct Batches {
    unit: Unit,
    height: usize,
    triangles: usize,
    /// This and the next four are in units.
    total: usize,
    least: usize,
    most: usize,
    next: usize,
    done: usize,
    batch_time: Duration,
    may_overlap: bool,
    pub cost: Duration,
}

impl Batches {
    /// `pixel_cost` is in seconds. With none, the rows start at the middle, which is the likeliest to show the cost.
    pub fn of_rows(size: Size, triangles: usize, pixel_cost: Option<f64>) -> Self {
        let height = size.height as usize;
        let least = rows_with(LEAST_PIXELS, size);
        let first = if pixel_cost.is_some() { 0 } else { height.saturating_sub(least) / 2 };
        let mut batches = Self {
            unit: Unit::Row { first },
            height,
            triangles,
            total: height,
            least,
            most: rows_with(MOST_PIXELS, size),
            next: least,
            done: 0,
            batch_time: BATCH_TIME,
            may_overlap: false,
            cost: Duration::ZERO,
        };
        if let Some(seconds) = pixel_cost {
            batches.next = batches.fitting(seconds * f64::from(size.width));
        }
        batches
    }

    /// For a program with a loop that may not end, in which each pixel can take a million turns. The first band is small.
    pub fn of_guarded_rows(size: Size, triangles: usize) -> Self {
        let batches = Self::of_rows(size, triangles, None);
        Self { next: batches.next.div_ceil(MOST_GROWTH), ..batches }
    }

    /// For a dense mesh, where a narrow band of rows would cost as much as the whole.
    pub fn of_triangles(size: Size, triangles: usize) -> Self {
        Self::in_bands(size, triangles, rows_with(MOST_PIXELS_OF_DENSE, size))
    }

    /// For a shadow map, whose pixels cost next to nothing.
    pub fn of_depths(size: Size, triangles: usize) -> Self {
        Self::in_bands(size, triangles, size.height as usize)
    }

    fn in_bands(size: Size, triangles: usize, band: usize) -> Self {
        let height = size.height as usize;
        Self {
            unit: Unit::Triangle { band },
            height,
            triangles,
            total: triangles * height.div_ceil(band),
            least: LEAST_TRIANGLES,
            most: MOST_TRIANGLES,
            next: LEAST_TRIANGLES,
            done: 0,
            batch_time: BATCH_TIME,
            may_overlap: false,
            cost: Duration::ZERO,
        }
    }

    /// All the batches of a pass that is known to be cheap. They are as large as any may be.
    pub fn largest(size: Size, triangles: usize, casts: bool) -> impl Iterator<Item = Batch> {
        let mut batches =
            if casts { Self::of_depths(size, triangles) } else { Self::of_rows(size, triangles, Some(0.0)) };
        batches.next = batches.most;
        std::iter::from_fn(move || {
            let batch = batches.due()?;
            batches.note(&batch, Duration::ZERO);
            Some(batch)
        })
    }

    pub fn paced(mut self, pace: Pace) -> Self {
        if pace == Pace::Idle {
            let share = IDLE_BATCH_TIME.div_duration_f64(BATCH_TIME);
            self.next = ((self.next as f64 * share) as usize).max(self.least.min(self.next));
            self.batch_time = IDLE_BATCH_TIME;
        }
        self
    }

    /// For a pass whose depth test rejects whatever is drawn a second time. Once the whole picture fits one batch, the
    /// rows on both sides of the middle are drawn together, which saves a wait and a run over the vertices.
    pub fn overlapping(self) -> Self {
        Self { may_overlap: true, ..self }
    }

    /// How many units make a batch, if each takes that long.
    fn fitting(&self, seconds_each: f64) -> usize {
        let units_in = |time: Duration| (time.as_secs_f64() / seconds_each.max(1e-12)) as usize;
        let least = self.least.min(units_in(LONGEST_TIME)).max(1);
        units_in(self.batch_time).clamp(least, self.most)
    }

    pub fn due(&self) -> Option<Batch> {
        if self.done >= self.total {
            return None;
        }
        let (rows, triangles) = match self.unit {
            Unit::Row { .. } if self.may_overlap && self.next >= self.total => (0..self.height, 0..self.triangles),
            Unit::Row { first } => {
                let start = (first + self.done) % self.height;
                let end = if start < first { first } else { self.height };
                (start..end.min(start + self.next), 0..self.triangles)
            }
            Unit::Triangle { band } => {
                let bottom = self.done / self.triangles * band;
                let start = self.done % self.triangles;
                (bottom..self.height.min(bottom + band), start..self.triangles.min(start + self.next))
            }
        };
        Some(Batch { rows: rows.start as u32..rows.end as u32, triangles })
    }

    /// Returns what the whole pass now looks like costing, or its cost so far while that is too little to go by.
    pub fn note(&mut self, batch: &Batch, cost: Duration) -> Duration {
        let units = match self.unit {
            Unit::Row { .. } => batch.rows.len(),
            Unit::Triangle { .. } => batch.triangles.len(),
        };
        self.done = self.total.min(self.done + units);
        self.cost += cost;
        self.next = self.fitting(cost.as_secs_f64() / units as f64).min(MOST_GROWTH * self.next);
        if self.cost < TELLING_TIME { self.cost } else { self.cost.mul_f64(self.total as f64 / self.done as f64) }
    }
}

fn rows_with(pixels: usize, size: Size) -> usize {
    (pixels / size.width as usize).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each batch with its cost, and what the whole pass was then predicted to cost.
    fn run(mut batches: Batches, cost_of: impl Fn(&Batch) -> Duration) -> Vec<(Batch, Duration, Duration)> {
        let mut drawn = Vec::new();
        while let Some(batch) = batches.due() {
            let cost = cost_of(&batch);
            let predicted = batches.note(&batch, cost);
            drawn.push((batch, cost, predicted));
        }
        drawn
    }

    #[test]
    fn the_fixed_cost_of_a_first_band_is_not_taken_for_a_slow_frame() {
        let predictions = |row: Duration| {
            let batches = Batches::of_rows(Size::new(1000, 700), 1, None);
            run(batches, |batch| Duration::from_millis(5) + row * batch.rows.len() as u32)
        };
        assert!(predictions(Duration::from_micros(50)).iter().all(|(_, _, whole)| whole.as_millis() < 150));
        assert!(predictions(Duration::from_millis(3))[0].2.as_secs() >= 2);
    }

    #[test]
    fn each_row_is_drawn_once_whatever_it_costs() {
        for micros in [0, 90, 5_000] {
            let batches = Batches::of_rows(Size::new(1000, 701), 1, None);
            let drawn = run(batches, |batch| Duration::from_micros(micros) * batch.rows.len() as u32);
            let mut rows: Vec<u32> = drawn.into_iter().flat_map(|(batch, ..)| batch.rows).collect();
            rows.sort_unstable();
            assert!(rows.into_iter().eq(0..701));
        }
    }

    #[test]
    fn only_a_cheap_pass_ends_with_one_batch_over_the_rows_that_it_has_drawn() {
        let rows = |micros| {
            let batches = Batches::of_rows(Size::new(1000, 700), 1, None).overlapping();
            let drawn = run(batches, |batch| Duration::from_micros(micros) * batch.rows.len() as u32);
            drawn.into_iter().map(|(batch, ..)| batch.rows).collect::<Vec<_>>()
        };
        assert_eq!(rows(10), [342..358, 358..486, 0..700]);
        assert_eq!(rows(500).into_iter().flatten().count(), 700);
    }

    #[test]
    fn an_empty_sky_does_not_lead_to_one_long_draw_of_the_ground() {
        // The ground is the lowest third, and takes a microsecond a pixel: 22 seconds in all.
        let cost_of = |batch: &Batch| {
            let ground = batch.rows.clone().filter(|row| *row < 2730).count();
            Duration::from_micros(8192) * ground as u32
        };
        for known_cost in [None, Some(0.0)] {
            let drawn = run(Batches::of_rows(Size::new(8192, 8192), 1, known_cost), cost_of);
            assert!(drawn.iter().all(|(_, cost, _)| *cost < Duration::from_secs(2)));
        }
    }

    #[test]
    fn a_very_slow_shader_gets_batches_below_the_usual_least() {
        let batches = Batches::of_rows(Size::new(1000, 700), 1, None);
        let drawn = run(batches, |batch| Duration::from_millis(100) * batch.rows.len() as u32);
        assert!(drawn[1..].iter().all(|(_, cost, _)| *cost <= LONGEST_TIME));
    }

    #[test]
    fn a_dense_mesh_is_drawn_whole_in_each_band_of_a_large_picture() {
        let drawn = run(Batches::of_triangles(Size::new(4096, 1100), 5_000_000), |_| Duration::ZERO);
        for band in [0..512, 512..1024, 1024..1100] {
            let of_band = drawn.iter().filter(|(batch, ..)| batch.rows == band);
            assert!(of_band.flat_map(|(batch, ..)| batch.triangles.clone()).eq(0..5_000_000));
        }
        assert!(drawn.iter().all(|(batch, ..)| batch.triangles.len() <= MOST_TRIANGLES));
    }
}
