//! Keeps each shader as it was left, and notices when the program died while running one.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Playground;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::model::store::Stored;
use crate::model::store::state::Preferences;

/// How much a kill can lose.
const DELAY: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Memory {
    pub due: Option<Instant>,
    /// This window's state when it last read or wrote the file.
    written: Stored,
    /// The crash marker, while it exists. Its lock tells another window that this one is still alive.
    marker: Option<(PathBuf, Option<File>)>,
}

impl Memory {
    pub fn touch(&mut self) {
        self.due.get_or_insert_with(|| Instant::now() + DELAY);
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
        let Stored { settings, starts, preset, .. } = self.memory.written.clone();
        (self.state.document.settings, self.state.document.starts, self.state.active_preset) =
            (settings, Arc::new(starts), preset);
        self.state.is_held = false;
        let marker = File::open(self.folders.crash_marker(&main));
        if marker.is_ok_and(|marker| !matches!(marker.try_lock(), Err(TryLockError::WouldBlock))) {
            self.hold("relight ended while the graphics driver was compiling or first drawing it");
        }
    }

    pub(super) fn hold(&mut self, reason: &str) {
        let warning = Diagnostic::warning(Code::DriverCrash, format!("this shader is paused: {reason}"))
            .in_file(self.state.document.main());
        self.notices.push(warning.with_help("save the file, or press Run, to try again".to_owned()));
        self.state.is_held = true;
    }

    pub(super) fn resume(&mut self) {
        self.has_news |= std::mem::take(&mut self.state.is_held);
        self.notices.retain(|notice| notice.code != Code::DriverCrash);
    }

    /// Writes the state if it has changed: when that is due at `now`, or with `None` at once.
    pub(super) fn remember(&mut self, now: Option<Instant>) {
        if self.memory.due.take_if(|due| now.is_none_or(|now| *due <= now)).is_none()
            || self.state.document.shader.is_none()
        {
            return;
        }
        let (document, main) = (&self.state.document, self.state.document.main().to_owned());
        let stored = Stored {
            settings: document.settings.clone(),
            starts: (*document.starts).clone(),
            preset: self.state.active_preset.clone(),
            ..Stored::default()
        };
        let mut outcome = if stored == self.memory.written {
            Ok(())
        } else {
            self.folders.remember(&main, &self.memory.written, &stored)
        };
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

    /// The marker is a courtesy, so failing to write it is no reason to trouble the user.
    pub(super) fn mark_building(&mut self, is_building: bool) {
        if !is_building {
            if let Some((path, _lock)) = self.memory.marker.take() {
                let _ = std::fs::remove_file(path);
            }
        } else if self.memory.marker.is_none() {
            let path = self.folders.crash_marker(self.state.document.main());
            let _ = path.parent().map(std::fs::create_dir_all);
            let lock = File::create(&path).ok().filter(|file| file.try_lock().is_ok());
            self.memory.marker = Some((path, lock));
        }
    }
}
