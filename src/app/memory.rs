//! Keeps each shader as it was left, and notices when the program died while running one.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Playground;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::model::store::Stored;
use crate::model::store::state::Preferences;

/// A change is written this long after it is made, which is how much a kill can lose.
const DELAY: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Memory {
    pub due: Option<Instant>,
    /// This window's state when it last read or wrote the file.
    written: Stored,
    /// The layout has changed since the preferences were written.
    pub has_new_layout: bool,
}

impl Memory {
    pub fn touch(&mut self) {
        self.due.get_or_insert_with(|| Instant::now() + DELAY);
    }
}

/// A file that exists while the driver works on a program that it has never run. If it is there at a launch, and no
/// other window holds its lock, that work has taken the process down.
pub struct CrashMarker {
    path: PathBuf,
    lock: Option<File>,
}

impl CrashMarker {
    /// The marker is a courtesy, so failing to write it is no reason to trouble the user.
    fn new(path: PathBuf) -> Self {
        let create = || {
            std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let file = File::create(&path)?;
            file.try_lock()?;
            Ok(file)
        };
        let lock = create().inspect_err(|error: &std::io::Error| log::debug!("no crash marker is kept: {error}")).ok();
        Self { path, lock }
    }

    fn is_left_at(path: &Path) -> bool {
        File::open(path).is_ok_and(|marker| !matches!(marker.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for CrashMarker {
    fn drop(&mut self) {
        if let Err(error) = std::fs::remove_file(&self.path)
            && self.lock.is_some()
        {
            log::warn!("the crash marker could not be removed: {error}");
        }
    }
}

impl Playground {
    pub(super) fn recall(&mut self) {
        let main = self.state.document.main().to_owned();
        let stored = self.folders.recall(&main).unwrap_or_else(|fault| {
            self.notices.push(fault);
            None
        });
        self.memory.written = Stored { places: Default::default(), ..stored.unwrap_or_default() };
        let Stored { settings, starts, preset, dismissed, .. } = self.memory.written.clone();
        self.state.document.settings = settings;
        self.state.document.starts = Arc::new(starts);
        self.state.active_preset = preset;
        self.state.dismissed = dismissed;
        self.resume();
        if CrashMarker::is_left_at(&self.folders.crash_marker(&main)) {
            self.hold("relight ended while the graphics driver was compiling or first drawing it");
        }
    }

    pub(super) fn hold(&mut self, reason: &str) {
        let warning = Diagnostic::warning(Code::DriverCrash, format!("this shader is paused: {reason}"))
            .in_file(self.state.document.main());
        self.hold_notice = Some(warning.with_help("save the file, or press Run, to try again".to_owned()));
        self.state.is_held = true;
    }

    pub(super) fn resume(&mut self) {
        self.has_news |= self.state.is_held;
        self.state.is_held = false;
        self.hold_notice = None;
    }

    /// Writes the state, if it has changed.
    pub(super) fn remember(&mut self) {
        let was_touched = self.memory.due.take().is_some();
        if std::mem::take(&mut self.memory.has_new_layout)
            && let Err(fault) = self.keep_preferences(|_| {})
        {
            log::warn!("the window's layout is not remembered: {}", fault.message);
        }
        let document = &self.state.document;
        if !was_touched || document.pipeline.is_none() {
            return;
        }
        let main = document.main().to_owned();
        let stored = Stored {
            settings: document.settings.clone(),
            starts: (*document.starts).clone(),
            preset: self.state.active_preset.clone(),
            dismissed: self.state.dismissed.clone(),
            ..Stored::default()
        };
        let mut outcome = Ok(());
        if stored != self.memory.written {
            outcome = self.folders.remember(&main, &self.memory.written, &stored);
        }
        self.memory.written = stored;
        if self.state.preferences.recent.first() != Some(&main) {
            outcome = outcome.and(self.keep_preferences(|preferences| preferences.note_opened(&main)));
        }
        self.notices.extend(outcome.err().filter(|fault| !self.notices.contains(fault)));
    }

    /// Changes the file as it is now, since another window may have written it.
    pub(super) fn keep_preferences(&mut self, change: impl Fn(&mut Preferences)) -> Result<(), Diagnostic> {
        let on_disk = self.folders.preferences().map(|preferences| preferences.recent).unwrap_or_default();
        let preferences = &mut self.state.preferences;
        preferences.recent = on_disk;
        change(preferences);
        self.has_news = true;
        self.folders.keep_preferences(preferences)
    }

    pub(super) fn keep_crash_marker(&mut self) {
        if !self.scheduler.is_risky() {
            self.crash_marker = None;
        } else if self.crash_marker.is_none() {
            self.crash_marker = Some(CrashMarker::new(self.folders.crash_marker(self.state.document.main())));
        }
    }
}
