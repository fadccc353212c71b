//! Follows a save from the watcher's report to the news that it is on screen.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Playground;
use super::schedule::Finish;
use crate::base::paths::file_name;
use crate::base::watch::{Wanted, Watcher};
use crate::lab::compare::Reference;
use crate::lang::source::File;
use crate::model::store::lesson::Lesson;
use crate::render::compile::Pipeline;
use crate::render::document::{Built, Document, Rebuilt};

const LAST_GOOD: &str = "Showing the last good version";

#[derive(Default)]
pub struct Reload {
    /// The last save, until it is on screen.
    saved: Option<(PathBuf, Instant)>,
    pub doubted: Option<Doubted>,
    /// The document's files have been read at least once.
    has_read: bool,
}

/// A result that may come of a half-written file.
pub struct Doubted {
    rebuilt: Rebuilt,
    /// It is believed if the file stays as it is until then.
    pub until: Instant,
}

fn has_main(pipeline: &Pipeline) -> bool {
    pipeline.main().analysis.snippet.is_none()
}

impl Playground {
    /// Whether a save is on its way to the screen.
    pub fn is_reloading(&self) -> bool {
        self.reload.saved.is_some()
    }

    pub(super) fn note_save(&mut self, path: &Path, now: Instant) {
        if path == self.state.document.presets().folder {
            if let Some(reference @ Reference::Preset(_)) = &self.state.lab.reference {
                match reference.open(&self.state.document) {
                    Ok(opened) => self.reference = Some(opened),
                    Err(fault) => log::info!("the comparison keeps the preset as it was: {}", fault.message),
                }
                self.redraw();
            }
            self.presets.are_stale = true;
            return;
        }
        let main = self.state.document.main();
        if path == Lesson::path_for(main) || path == Lesson::solution_for(main) {
            self.read_lesson();
            self.scheduler.spoil_checks();
        }
        if path == Lesson::path_for(self.state.document.main()) {
            return;
        }
        log::trace!("{} is saved", path.display());
        self.state.document.touch(path);
        if let Some(reference) = self.live_reference() {
            reference.touch(path);
        }
        self.note_new_text(path, now);
        // A new version deserves a new try.
        self.resume();
    }

    pub(super) fn note_new_text(&mut self, path: &Path, now: Instant) {
        self.scheduler.note_activity(now);
        self.reload.saved = Some((path.to_owned(), now));
    }

    pub(super) fn follow_files(&mut self) {
        let mut wanted = self.state.document.wanted();
        wanted.extend(self.live_reference().into_iter().flat_map(|reference| reference.wanted()));
        wanted.insert(Wanted::Folder(self.state.document.presets().folder, &["toml"]));
        let main = self.state.document.main();
        wanted.extend([Lesson::path_for(main), Lesson::solution_for(main)].map(Wanted::File));
        match self.watcher.as_mut().map(|watcher| watcher.follow(wanted)) {
            // Some files were read before they were watched.
            Some(Ok(true)) if self.reload.has_read => {
                self.state.document.sources.is_stale = true;
                (self.outbox.wake)();
            }
            Some(Err(fault)) => self.notices.push(fault),
            _ => {}
        }
    }

    pub(super) fn absorb_rebuilt(&mut self, rebuilt: Rebuilt, now: Instant) {
        // Half a file fails to compile, or has no `main` and passes for a pasted function.
        let is_suspect = match &rebuilt.built {
            Built::Unchanged => false,
            Built::Pipeline(pipeline) => {
                self.state.document.pipeline.as_deref().is_some_and(has_main) && !has_main(pipeline)
            }
            Built::Failed(_) | Built::NoSuchEntry(_) => true,
        };
        if matches!(rebuilt.built, Built::Pipeline(_)) && !is_suspect {
            self.note_good_text(rebuilt.files());
        }
        if is_suspect && self.passes_over(rebuilt.files()) {
            self.reload.saved = None;
            return;
        }
        match is_suspect.then(|| self.doubt(&rebuilt)).flatten() {
            Some(doubt) => self.reload.doubted = Some(Doubted { rebuilt, until: now + doubt }),
            None => self.adopt(rebuilt, now),
        }
    }

    /// How long the file that was last saved may still turn out to be half-written. It is `None` if there was no save.
    fn doubt(&self, rebuilt: &Rebuilt) -> Option<Duration> {
        fn bytes_of<'f>(files: &'f [Arc<File>], path: &Path) -> &'f [u8] {
            files.iter().find(|file| file.path == path).map_or(&[], |file| &file.bytes)
        }
        let (saved, _) = self.reload.saved.as_ref()?;
        let before = bytes_of(self.state.document.sources.files(), saved);
        Some(self.watcher.as_ref()?.doubt(before, bytes_of(rebuilt.files(), saved)))
    }

    /// Accepts a doubted result once its file has stayed as it is for long enough.
    pub(super) fn release_doubts(&mut self, now: Instant) {
        let is_quiet = !self.state.document.sources.is_stale && !self.watcher.as_ref().is_some_and(Watcher::is_writing);
        if let Some(doubted) = self.reload.doubted.take_if(|doubted| is_quiet && doubted.until <= now) {
            self.adopt(doubted.rebuilt, now);
        }
    }

    fn adopt(&mut self, rebuilt: Rebuilt, now: Instant) {
        let built = rebuilt.built.clone();
        let before = self.state.document.clone();
        self.state.document.absorb(rebuilt);
        self.reload.has_read = true;
        // The shader's own file was missing until now, or the folder has a new first one: it has a state of its own.
        if self.state.document.main() != before.main() {
            let adjustments = self.pending.take().unwrap_or_default();
            self.begin(adjustments);
        }
        match built {
            Built::Pipeline(_) => return self.start_new_pipeline(&before),
            // The function that was on show has been renamed or removed.
            Built::NoSuchEntry(fault) => {
                self.state.document.settings.entry = None;
                self.notices = vec![fault];
            }
            Built::Failed(_) => self.tell(if self.state.picture.is_some() { LAST_GOOD } else { "Waiting for a fix" }),
            // The picture may be there already, with the news held back for this second reading.
            Built::Unchanged if !self.state.document.has_errors() => self.announce_reload(now),
            Built::Unchanged => {}
        }
        if self.is_up_to_date() {
            self.reload.saved = None;
        }
    }

    fn start_new_pipeline(&mut self, before: &Document) {
        // Buffers go by their places in the list, and a new one expects to see frame 0.
        let names = |document: &Document| document.wiring().map(|wiring| wiring.pass_names());
        if before.pipeline.is_some()
            && self.state.document.has_feedback()
            && names(&self.state.document) != names(before)
        {
            self.restart_frames();
        }
        let document = &mut self.state.document;
        if let Some(adjustments) = self.pending.take() {
            self.notices.extend(adjustments.finish(document));
            // The time is remembered, but what the buffers held is not.
            if adjustments.time.is_none() && self.state.moment.frame == 0 && document.has_feedback() {
                document.settings.view.time = 0.0;
            }
        }
        if document.sources.files() != before.sources.files() {
            self.state.results.findings.clear();
            self.state.results.types.clear();
            self.state.results.mark = None;
        }
        self.scheduler.note_new_programs();
        self.outdate_preset_thumbnails();
        self.memory.touch();
    }

    fn is_up_to_date(&self) -> bool {
        let is_drawn = self.scheduler.picture_finish() != Finish::Stale;
        is_drawn && !self.state.document.sources.is_stale && !self.is_reference_due()
    }

    pub(super) fn announce_reload(&mut self, now: Instant) {
        let is_done = self.is_up_to_date() && self.reload.doubted.is_none() && self.loading.is_none();
        let Some((path, since)) = self.reload.saved.take_if(|_| is_done) else { return };
        let document = &self.state.document;
        let is_source = document.sources.files().iter().any(|file| file.path == path);
        if !is_source && self.reference.iter().chain([document]).any(Document::has_errors) {
            return self.tell(LAST_GOOD);
        }
        let took_no_compile = is_source && document.pipeline.as_ref().is_some_and(|pipeline| !pipeline.was_compiled());
        let how = if took_no_compile { ": no compile was needed" } else { "" };
        self.tell(format!("Reloaded {} in {} ms{how}", file_name(&path), (now - since).as_millis()));
    }
}
