//! Turns file events into a list of files that are ready to read. Knows nothing of GLSL, GL or the UI.
//!
//! Folders are watched, not files, because most editors replace a file rather than write to it.

mod backend;
mod held;
mod interest;
mod poll;
mod settle;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::base::diagnostic::{Code, Diagnostic};
use backend::Backend;
pub use held::retry_while_held;
use interest::Interest;
pub use interest::Wanted;
use settle::{Change, Settle};

const POLL_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Events,
    /// Looks at the files now and then, for mounts that send no events.
    Poll,
}

struct Shared {
    interest: Interest,
    settle: Settle,
    /// A folder came or went, so the watches may be on the wrong ones.
    folders_moved: bool,
    /// When polling, each fingerprint as it was last seen.
    polled: BTreeMap<Wanted, u64>,
}

pub struct Watcher {
    /// The system's watcher, which is absent when polling.
    native: Option<RecommendedWatcher>,
    backend: Backend,
    wanted: BTreeSet<Wanted>,
    watched: BTreeSet<PathBuf>,
    shared: Arc<Mutex<Shared>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// `wake` is called, from another thread, whenever [`Watcher::deadline`] may have changed.
    pub fn new(method: Method, wake: impl Fn() + Send + 'static) -> Result<Self, Diagnostic> {
        let backend = if method == Method::Poll { Backend::Poll } else { Backend::NATIVE };
        let settle = Settle::new(backend.reports_close());
        let shared = Arc::new(Mutex::new(Shared {
            interest: Interest::default(),
            settle,
            folders_moved: false,
            polled: BTreeMap::new(),
        }));
        let inbox = Arc::downgrade(&shared);
        let native = if method == Method::Poll {
            std::thread::spawn(move || keep_polling(&inbox, wake));
            None
        } else {
            Some(native_watcher(inbox, wake)?)
        };
        Ok(Self { native, backend, wanted: BTreeSet::new(), watched: BTreeSet::new(), shared })
    }

    /// Watches these and nothing else. Says whether any is new: a save before this call went unseen.
    pub fn follow(&mut self, wanted: BTreeSet<Wanted>) -> Result<bool, Diagnostic> {
        if wanted == self.wanted {
            return Ok(false);
        }
        let grew = !wanted.is_subset(&self.wanted);
        self.wanted = wanted;
        self.place_watches()?;
        Ok(grew)
    }

    fn place_watches(&mut self) -> Result<(), Diagnostic> {
        let Some(native) = &mut self.native else {
            let polled = &mut lock(&self.shared).polled;
            polled.retain(|wanted, _| self.wanted.contains(wanted));
            for wanted in &self.wanted {
                polled.entry(wanted.clone()).or_insert_with(|| poll::fingerprint(wanted));
            }
            return Ok(());
        };
        let interest = Interest::new(&self.wanted);
        let folders = interest.folders();
        lock(&self.shared).interest = interest;
        for stale in self.watched.difference(&folders) {
            unwatch(native, stale);
        }
        let mut outcome = Ok(());
        for folder in folders.difference(&self.watched) {
            match native.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => {}
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => outcome = Err(failure(error)),
                // A folder that is unreadable or has just gone is reported by whoever reads from it.
                Err(error) => log::debug!("cannot watch {}: {error}", folder.display()),
            }
        }
        self.watched = folders;
        // A folder that appeared before its parent was watched has sent no event.
        if lock(&self.shared).interest.folders() == self.watched { outcome } else { self.place_watches() }
    }

    /// When to call [`Watcher::take_ready`]. `None` while no file is changing.
    pub fn deadline(&self) -> Option<Instant> {
        lock(&self.shared).settle.deadline()
    }

    /// Whether some file is in the middle of a save.
    pub fn is_writing(&self) -> bool {
        lock(&self.shared).settle.writes_end().is_some()
    }

    /// A saved file that cannot be read yet because another program holds it, and since when.
    pub fn held(&self) -> Option<(PathBuf, Instant)> {
        lock(&self.shared).settle.held()
    }

    /// How long a file that looks broken may still turn out to be half-written, given its bytes before and now.
    pub fn doubt(&self, before: &[u8], now: &[u8]) -> Duration {
        self.backend.doubt(before, now)
    }

    /// The wanted paths that have changed and can be read now.
    pub fn take_ready(&mut self, now: Instant) -> Vec<PathBuf> {
        let ready = lock(&self.shared).settle.take_ready(now, held::is_held);
        // The watches move before the files are read, so that no save falls between the two.
        if !ready.is_empty() {
            self.follow_moved_folders();
        }
        ready
    }

    /// Places every watch again, if a folder has come or gone.
    fn follow_moved_folders(&mut self) {
        let have_moved = std::mem::take(&mut lock(&self.shared).folders_moved);
        if !have_moved {
            return;
        }
        if let Some(native) = &mut self.native {
            for folder in &self.watched {
                unwatch(native, folder);
            }
        }
        self.watched.clear();
        // `follow` has already told the user of a lack of watches.
        if let Err(fault) = self.place_watches() {
            log::warn!("{}", fault.message);
        }
    }
}

fn native_watcher(
    inbox: Weak<Mutex<Shared>>,
    wake: impl Fn() + Send + 'static,
) -> Result<RecommendedWatcher, Diagnostic> {
    let handler = move |event: notify::Result<Event>| {
        let Some(shared) = inbox.upgrade() else { return };
        match event {
            Ok(event) => {
                let concerns_us = lock(&shared).record(&event);
                if concerns_us {
                    wake();
                }
            }
            Err(error) => log::warn!("a file event has been lost: {error}"),
        }
    };
    // By default notify reports our own reads too.
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    RecommendedWatcher::new(handler, config).map_err(failure)
}

/// This may fail harmlessly, since a deleted folder has already lost its watch.
fn unwatch(native: &mut RecommendedWatcher, folder: &Path) {
    if let Err(error) = native.unwatch(folder) {
        log::debug!("cannot stop watching {}: {error}", folder.display());
    }
}

impl Shared {
    /// Says whether the event concerns us.
    fn record(&mut self, event: &Event) -> bool {
        let now = Instant::now();
        let mut concerned = Vec::new();
        if event.need_rescan() {
            self.folders_moved = true;
            concerned.extend(self.interest.everything().map(|path| (path, Change::Finished)));
        } else {
            let moves = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            for path in &event.paths {
                let Some(change) = Backend::NATIVE.change(event.kind, || path.symlink_metadata().is_ok()) else {
                    continue;
                };
                concerned.extend(self.interest.matching(path).map(|wanted| (wanted, change)));
                if moves {
                    let behind: Vec<_> = self.interest.reached_through(path).collect();
                    self.folders_moved |= !behind.is_empty() || path.is_symlink();
                    concerned.extend(behind.into_iter().map(|wanted| (wanted, change)));
                }
            }
        }
        for (path, change) in &concerned {
            self.settle.record(path.clone(), *change, now);
        }
        !concerned.is_empty()
    }
}

/// Polls until the watcher is dropped.
fn keep_polling(inbox: &Weak<Mutex<Shared>>, wake: impl Fn()) {
    while let Some(shared) = inbox.upgrade() {
        if poll_once(&shared) {
            wake();
        }
        drop(shared);
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Says whether anything has changed. The lock is not held while the disk is read.
fn poll_once(shared: &Mutex<Shared>) -> bool {
    let known = lock(shared).polled.clone();
    let mut changed = Vec::new();
    for (wanted, before) in known {
        let now = poll::fingerprint(&wanted);
        if now != before {
            changed.push((wanted, now));
        }
    }
    let mut shared = lock(shared);
    for (wanted, fingerprint) in &changed {
        if let Some(known) = shared.polled.get_mut(wanted) {
            *known = *fingerprint;
        }
        shared.settle.record(wanted.path().into(), Change::Written, Instant::now());
    }
    !changed.is_empty()
}

fn failure(error: notify::Error) -> Diagnostic {
    Diagnostic::warning(Code::Watch, format!("saves will not be noticed: {error}"))
        .with_help("start with --poll".to_owned())
}
