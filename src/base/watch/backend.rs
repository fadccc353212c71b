//! What the events of each system mean. Pure: the caller brings the events, and what is on disk.

use std::time::Duration;

use notify::EventKind;
use notify::event::{AccessKind, AccessMode, MetadataKind, ModifyKind, RenameMode};

use super::settle::Change;

/// A file that looks broken may be half-written, so its errors are held back for this long.
const SHORT_DOUBT: Duration = Duration::from_millis(80);
/// This is for a file that seems to have lost its end, where no event will tell when its writer is done.
const LONG_DOUBT: Duration = Duration::from_millis(700);
/// Two versions of a file end alike if they share this many last bytes.
const TAIL: usize = 16;
/// A file that has shrunk by more than this, and ends differently, is likelier cut short than edited.
const LONGEST_EDIT: usize = 60;
/// Buffered writers hand over multiples of this.
const BLOCK: usize = 4096;

/// Where the news of changes comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// On Linux, inotify alone tells when a writer has closed the file.
    Inotify,
    /// On Windows, the events of `ReadDirectoryChangesW` come in order.
    Windows,
    /// On macOS, FSEvents merges what has lately happened to a path into one set of flags. notify reports them in a
    /// fixed order, with a removal last.
    FsEvents,
    Poll,
}

impl Backend {
    /// The one that notify uses here. BSD's kqueue gives no more than Windows does.
    pub const NATIVE: Self = if cfg!(target_os = "linux") {
        Self::Inotify
    } else if cfg!(target_os = "macos") {
        Self::FsEvents
    } else {
        Self::Windows
    };

    pub fn reports_close(self) -> bool {
        self == Self::Inotify
    }

    /// What an event means for its file. `exists` is asked only where the event itself does not tell.
    pub fn change(self, kind: EventKind, exists: impl FnOnce() -> bool) -> Option<Change> {
        let is_unordered = self == Self::FsEvents;
        Some(match kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => Change::Finished,
            // Each half of a rename also comes as an event of its own.
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return None,
            _ if is_unordered && !exists() => Change::Removed,
            // The file is there, so whatever removed it came before the write.
            _ if is_unordered => Change::Written,
            EventKind::Create(_) => Change::Created,
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => Change::Removed,
            EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Change::Finished,
            EventKind::Modify(ModifyKind::Metadata(kind)) if kind != MetadataKind::WriteTime => Change::Touched,
            _ => Change::Written,
        })
    }

    /// How long to hold back the errors of a saved file, given its bytes before the save and now.
    pub fn doubt(self, before: &[u8], now: &[u8]) -> Duration {
        let ends_alike = now.ends_with(&before[before.len().saturating_sub(TAIL)..]);
        let has_shrunk = now.len() + LONGEST_EDIT < before.len();
        let seems_cut_short = !ends_alike && (has_shrunk || now.len().is_multiple_of(BLOCK));
        if seems_cut_short && !self.reports_close() { LONG_DOUBT } else { SHORT_DOUBT }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use notify::event::{CreateKind, DataChange, RemoveKind};

    use super::super::settle::Settle;
    use super::*;

    // The kinds are those that notify 9 makes, in its `inotify.rs`, `windows.rs` and `fsevent.rs`.
    const CREATE: EventKind = EventKind::Create(CreateKind::File);
    const REMOVE: EventKind = EventKind::Remove(RemoveKind::File);
    const CLOSE: EventKind = EventKind::Access(AccessKind::Close(AccessMode::Write));
    const MOVED_AWAY: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::From));
    const MOVED_HERE: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::To));
    const MOVED_BOTH: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::Both));
    const INOTIFY_WRITE: EventKind = EventKind::Modify(ModifyKind::Data(DataChange::Any));
    const WINDOWS_WRITE: EventKind = EventKind::Modify(ModifyKind::Any);
    const MAC_WRITE: EventKind = EventKind::Modify(ModifyKind::Data(DataChange::Content));
    const MAC_MOVED: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::Any));
    const MAC_INODE: EventKind = EventKind::Modify(ModifyKind::Metadata(MetadataKind::Any));

    /// Events that arrive together: at which millisecond, and whether the file exists then.
    struct Batch(u64, &'static [EventKind], bool);

    /// The milliseconds at which the file is ready to read.
    fn ready_at(backend: Backend, batches: &[Batch]) -> Vec<u64> {
        let start = Instant::now();
        let mut settle = Settle::new(backend.reports_close());
        let mut ready = Vec::new();
        for millisecond in 0..3000 {
            let now = start + Duration::from_millis(millisecond);
            for Batch(_, kinds, exists) in batches.iter().filter(|batch| batch.0 == millisecond) {
                for change in kinds.iter().filter_map(|kind| backend.change(*kind, || *exists)) {
                    settle.record("a.frag".into(), change, now);
                }
            }
            if !settle.take_ready(now, |_| false).is_empty() {
                ready.push(millisecond);
            }
        }
        ready
    }

    #[test]
    fn a_save_in_place_is_read_once_and_promptly() {
        let linux = [Batch(0, &[INOTIFY_WRITE], true), Batch(2, &[INOTIFY_WRITE, CLOSE], true)];
        assert_eq!(ready_at(Backend::Inotify, &linux), [2]);
        let windows = [Batch(0, &[WINDOWS_WRITE], true), Batch(2, &[WINDOWS_WRITE], true)];
        assert_eq!(ready_at(Backend::Windows, &windows), [17]);
        // A file that was made lately still has the flag of its creation.
        let mac = [Batch(0, &[CREATE, MAC_INODE, MAC_WRITE], true)];
        assert_eq!(ready_at(Backend::FsEvents, &mac), [15]);
    }

    #[test]
    fn a_save_that_renames_a_new_file_over_the_old_is_read_once_and_promptly() {
        assert_eq!(ready_at(Backend::Inotify, &[Batch(0, &[MOVED_HERE, MOVED_BOTH], true)]), [0]);
        assert_eq!(ready_at(Backend::Windows, &[Batch(0, &[REMOVE, MOVED_HERE], true)]), [0]);
        assert_eq!(ready_at(Backend::FsEvents, &[Batch(0, &[MAC_MOVED, REMOVE], true)]), [15]);
    }

    #[test]
    fn a_save_that_moves_the_old_file_away_first_is_not_read_in_the_gap() {
        let linux = [Batch(0, &[MOVED_AWAY, MOVED_BOTH], false), Batch(60, &[CREATE, INOTIFY_WRITE, CLOSE], true)];
        assert_eq!(ready_at(Backend::Inotify, &linux), [60]);
        let windows = [Batch(0, &[MOVED_AWAY], false), Batch(60, &[CREATE, WINDOWS_WRITE], true)];
        assert_eq!(ready_at(Backend::Windows, &windows), [75]);
        let mac = [Batch(0, &[MAC_MOVED, MAC_WRITE], false), Batch(60, &[CREATE, MAC_MOVED, MAC_WRITE], true)];
        assert_eq!(ready_at(Backend::FsEvents, &mac), [75]);
    }

    #[test]
    fn on_macos_a_merged_removal_delays_only_a_file_that_is_really_gone() {
        assert_eq!(ready_at(Backend::FsEvents, &[Batch(0, &[CREATE, MAC_WRITE, REMOVE], true)]), [15]);
        assert_eq!(ready_at(Backend::FsEvents, &[Batch(0, &[CREATE, MAC_WRITE, REMOVE], false)]), [250]);
    }

    #[test]
    fn a_mistake_is_reported_as_promptly_everywhere_and_only_half_a_file_waits() {
        let before = format!("{}void main() {{\n    color = vec4(light, 1.0);\n}}\n", "float f();\n".repeat(900));
        let mistakes = [
            before.replace("light", "lihgt"),
            before.replace("1.0);", "1.0)"),
            before.replace("}\n", ""),
            before.replacen("float f();\n", "", 20),
        ];
        for backend in [Backend::Windows, Backend::FsEvents, Backend::Poll] {
            for now in &mistakes {
                assert_eq!(backend.doubt(before.as_bytes(), now.as_bytes()), SHORT_DOUBT);
            }
            for length in [0, 30, 8192] {
                assert_eq!(backend.doubt(before.as_bytes(), &before.as_bytes()[..length]), LONG_DOUBT);
            }
        }
        assert_eq!(Backend::Inotify.doubt(before.as_bytes(), b""), SHORT_DOUBT);
    }
}
