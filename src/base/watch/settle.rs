//! Decides when changed files are ready to read. Pure: the caller brings the events and the clock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A writer that neither closes its file nor writes more is taken to be done after this long.
const OPEN_WRITER: Duration = Duration::from_secs(2);
/// A new file may be a link or a copy that nobody will close.
const NEW_FILE: Duration = Duration::from_millis(100);
/// Editors move a file away before they write its successor.
const GONE: Duration = Duration::from_millis(250);
/// Without close events, a pause in the writing is all there is to go by.
const PAUSE: Duration = Duration::from_millis(15);
/// No event tells when a held file is let go. It is looked at again and again, ever less often, down to this.
const LONGEST_RETRY: Duration = Duration::from_millis(500);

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
    /// Files that would be ready, if another program did not hold them.
    held: BTreeMap<PathBuf, Held>,
}

#[derive(Debug)]
struct Held {
    since: Instant,
    retry_at: Instant,
}

impl Settle {
    pub fn new(reports_close: bool) -> Self {
        Self { reports_close, ready_at: BTreeMap::new(), held: BTreeMap::new() }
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
    pub fn writes_end(&self) -> Option<Instant> {
        self.ready_at.values().max().copied()
    }

    /// When [`Settle::take_ready`] may next have something to give.
    pub fn deadline(&self) -> Option<Instant> {
        self.writes_end().or_else(|| self.held.values().map(|held| held.retry_at).min())
    }

    /// A file that another program holds, and since when.
    pub fn held(&self) -> Option<(PathBuf, Instant)> {
        self.held.first_key_value().map(|(file, held)| (file.clone(), held.since))
    }

    pub fn take_ready(&mut self, now: Instant, is_held: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        if self.deadline().is_none_or(|deadline| deadline > now) {
            return Vec::new();
        }
        let mut due: BTreeMap<PathBuf, Instant> = BTreeMap::new();
        due.extend(std::mem::take(&mut self.ready_at).into_keys().map(|file| (file, now)));
        due.extend(std::mem::take(&mut self.held).into_iter().map(|(file, held)| (file, held.since)));
        let mut ready = Vec::new();
        for (file, since) in due {
            if is_held(&file) {
                let retry_at = now + ((now - since) / 4).clamp(PAUSE, LONGEST_RETRY);
                self.held.insert(file, Held { since, retry_at });
            } else {
                ready.push(file);
            }
        }
        ready
    }
}

#[cfg(test)]
mod tests {
    use super::Change::*;
    use super::*;

    /// The millisecond at which files first become ready.
    fn ready_at(reports_close: bool, events: &[(u64, &str, Change)]) -> u64 {
        let start = Instant::now();
        let mut settle = Settle::new(reports_close);
        let ready = |&ms: &u64| {
            let now = start + Duration::from_millis(ms);
            for (_, file, change) in events.iter().filter(|event| event.0 == ms) {
                settle.record(file.into(), *change, now);
            }
            !settle.take_ready(now, |_| false).is_empty()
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
    fn a_held_file_is_ready_once_it_is_let_go_and_keeps_no_other_waiting() {
        let start = Instant::now();
        let mut settle = Settle::new(false);
        settle.record("held".into(), Finished, start);
        settle.record("free".into(), Finished, start);
        let mut ready = Vec::new();
        while let Some(now) = settle.deadline() {
            let milliseconds = (now - start).as_millis();
            let is_held = |file: &Path| file == Path::new("held") && milliseconds < 40;
            ready.extend(settle.take_ready(now, is_held).into_iter().map(|file| (file, milliseconds)));
        }
        assert_eq!(ready, [("free".into(), 0), ("held".into(), 45)]);
    }

    #[test]
    fn without_close_events_a_pause_ends_the_save() {
        assert_eq!(ready_at(false, &[(0, "a", Written), (10, "a", Written)]), 25);
    }
}
