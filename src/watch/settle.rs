//! Decides when changed files are ready to read. Pure: the caller brings the events and the clock.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A writer that neither closes its file nor writes more is taken to be done after this long.
const OPEN_WRITER: Duration = Duration::from_secs(2);
/// A new file may be a link or a copy that nobody will close.
const NEW_FILE: Duration = Duration::from_millis(100);
/// Editors move a file away before they write its successor.
const GONE: Duration = Duration::from_millis(250);
/// Without close events, a pause in the writing is all there is to go by.
const PAUSE: Duration = Duration::from_millis(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Created,
    Written,
    /// Closed after writing, or renamed into place.
    Finished,
    Removed,
    /// Permissions or times changed.
    Touched,
}

#[derive(Debug)]
pub struct Settle {
    reports_close: bool,
    ready_at: BTreeMap<PathBuf, Instant>,
}

impl Settle {
    pub fn new(reports_close: bool) -> Self {
        Self { reports_close, ready_at: BTreeMap::new() }
    }

    pub fn record(&mut self, file: PathBuf, change: Change, now: Instant) {
        let wait = match change {
            Change::Touched if self.ready_at.contains_key(&file) => return,
            Change::Finished => Duration::ZERO,
            Change::Removed => GONE,
            Change::Written if self.reports_close => OPEN_WRITER,
            Change::Created if self.reports_close => NEW_FILE,
            Change::Written | Change::Created | Change::Touched => PAUSE,
        };
        self.ready_at.insert(file, now + wait);
    }

    /// When every changed file will be ready. They go together, since a shader is read as a whole.
    pub fn deadline(&self) -> Option<Instant> {
        self.ready_at.values().max().copied()
    }

    pub fn take_ready(&mut self, now: Instant) -> Vec<PathBuf> {
        if self.deadline().is_some_and(|deadline| deadline > now) {
            return Vec::new();
        }
        std::mem::take(&mut self.ready_at).into_keys().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Change::*;
    use super::*;

    /// The millisecond at which files first become ready.
    fn ready_at(reports_close: bool, events: &[(u64, &str, Change)]) -> u64 {
        let (start, mut settle) = (Instant::now(), Settle::new(reports_close));
        let ready = |&ms: &u64| {
            let now = start + Duration::from_millis(ms);
            for (_, file, change) in events.iter().filter(|event| event.0 == ms) {
                settle.record(file.into(), *change, now);
            }
            !settle.take_ready(now).is_empty()
        };
        (0..5000).find(ready).unwrap()
    }

    #[test]
    fn a_slow_write_is_ready_at_its_close_and_no_later() {
        assert_eq!(
            ready_at(true, &[(0, "a", Written), (5, "a", Touched), (300, "a", Written), (900, "a", Finished)]),
            900
        );
    }

    #[test]
    fn a_file_that_was_moved_away_waits_for_its_successor() {
        assert_eq!(
            ready_at(true, &[(0, "a", Removed), (20, "a", Created), (21, "a", Written), (22, "a", Finished)]),
            22
        );
        assert_eq!(ready_at(true, &[(0, "a", Removed)]), 250);
    }

    #[test]
    fn a_finished_file_waits_for_one_that_is_half_written() {
        assert_eq!(ready_at(true, &[(0, "a", Written), (10, "b", Finished), (50, "a", Finished)]), 50);
    }

    #[test]
    fn a_writer_that_never_closes_is_not_waited_for_forever() {
        assert_eq!(ready_at(true, &[(0, "a", Written)]), 2000);
    }

    #[test]
    fn without_close_events_a_pause_ends_the_save() {
        assert_eq!(ready_at(false, &[(0, "a", Written), (10, "a", Written)]), 25);
    }
}
