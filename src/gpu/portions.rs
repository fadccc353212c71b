//! Cuts a pass into portions of a few hundredths of a second. One long draw holds up every other program on the GPU,
//! and cannot be called off.

use std::ops::Range;
use std::time::Duration;

use crate::interface::Size;

const PORTION_TIME: Duration = Duration::from_millis(35);
/// Less than this may be mostly the work on vertices, which each band of rows repeats.
const TELLING_TIME: Duration = Duration::from_millis(15);
/// The first portion of a program whose cost is unknown, and the least of any.
const LEAST_PIXELS: usize = 16_000;
const LEAST_TRIANGLES: usize = 40_000;

/// Hands out ranges of rows or of triangles, each sized by what the last one took.
pub struct Portions {
    total: usize,
    least: usize,
    first: usize,
    next: usize,
    done: usize,
    pub cost: Duration,
}

impl Portions {
    /// With no cost known they go from the middle, which is the likeliest to show it, to the top and then from the bottom.
    pub fn of_rows(size: Size, pixel_cost: Option<f64>) -> Self {
        let mut portions = Self::new(size.height as usize, (LEAST_PIXELS / size.width as usize).max(1));
        match pixel_cost {
            Some(seconds) => portions.expect(seconds * f64::from(size.width)),
            None => portions.first = portions.total.saturating_sub(portions.next) / 2,
        }
        portions
    }

    /// For a dense mesh, where each band of rows would cost as much as the whole.
    pub fn of_triangles(count: usize, may_cut: bool) -> Self {
        Self::new(count, if may_cut { LEAST_TRIANGLES } else { count })
    }

    fn new(total: usize, least: usize) -> Self {
        Self { total, least, first: 0, next: least, done: 0, cost: Duration::ZERO }
    }

    fn expect(&mut self, seconds_each: f64) {
        self.next = ((PORTION_TIME.as_secs_f64() / seconds_each.max(1e-12)) as usize).max(self.least);
    }

    pub fn due(&self) -> Option<Range<usize>> {
        let start = (self.done < self.total).then(|| (self.first + self.done) % self.total)?;
        Some(start..start.saturating_add(self.next).min(if start < self.first { self.first } else { self.total }))
    }

    /// Returns what the whole pass now looks like costing, or its cost so far while that is too little to go by.
    pub fn note(&mut self, portion: &Range<usize>, cost: Duration) -> Duration {
        (self.done, self.cost) = (self.done + portion.len(), self.cost + cost);
        self.expect(cost.as_secs_f64() / portion.len() as f64);
        if self.cost < TELLING_TIME { self.cost } else { self.cost.mul_f64(self.total as f64 / self.done as f64) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fixed_cost_of_a_first_band_is_not_taken_for_a_slow_frame() {
        let predictions = |row: Duration| {
            let mut portions = Portions::of_rows(Size::new(1000, 700), None);
            let next =
                || portions.due().map(|band| portions.note(&band, Duration::from_millis(5) + row * band.len() as u32));
            std::iter::from_fn(next).collect::<Vec<_>>()
        };
        assert!(predictions(Duration::from_micros(50)).iter().all(|whole| whole.as_millis() < 150));
        assert!(predictions(Duration::from_millis(3))[0].as_secs() >= 2);
    }

    #[test]
    fn each_row_is_drawn_once_whatever_it_costs() {
        for micros in [0, 90, 5_000] {
            let (mut portions, mut rows) = (Portions::of_rows(Size::new(1000, 701), None), Vec::new());
            while let Some(band) = portions.due() {
                portions.note(&band, Duration::from_micros(micros) * band.len() as u32);
                rows.extend(band);
            }
            rows.sort_unstable();
            assert!(rows.into_iter().eq(0..701));
        }
    }
}
