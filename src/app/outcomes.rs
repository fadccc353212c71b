//! What becomes of the result of each job.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Playground;
use super::jobs::{Event, Outcome};
use super::schedule::{Finish, Task};
use crate::base::diagnostic::Code;
use crate::base::paths::file_name;
use crate::base::watch::Watcher;
use crate::lab::{Legend, Showing};
use crate::lang::source::File;
use crate::render::document::{Document, Rebuilt, Shot, Unpainted, explain};
use crate::render::gpu::Drawn;

const LAST_GOOD: &str = "Showing the last good version";

impl Playground {
    pub(super) fn absorb(&mut self, event: Event, now: Instant) {
        match event {
            Event::Loaded(generation, loaded) => {
                self.schedule.loading = None;
                if generation == self.schedule.generation {
                    self.state.document.absorb_load(loaded);
                    self.schedule.spoil_picture();
                }
            }
            Event::Exported(stepped) => {
                self.schedule.running = None;
                self.absorb_export(stepped);
            }
            Event::Opened(device) => self.note_device(device),
            Event::Reset(reset) => self.recover(reset, now),
            Event::Failed(fault) => {
                self.state.status.export.take_if(|_| self.exports.waiting.is_none());
                (self.schedule.running, self.schedule.has_failed) = (None, true);
                self.notices = vec![fault];
            }
            Event::Done(generation, outcome) => {
                self.mark_building(false);
                if let Some((task, since)) =
                    self.schedule.running.take().filter(|_| generation == self.schedule.generation)
                {
                    self.absorb_outcome(&task, outcome, now - since, now);
                }
            }
        }
    }

    fn absorb_outcome(&mut self, task: &Task, outcome: Outcome, took: Duration, now: Instant) {
        match outcome {
            Outcome::Rebuilt(rebuilt, compiles) => {
                if compiles > self.state.status.compiles {
                    (self.schedule.last_compile, self.state.status.compiles) = (took, compiles);
                }
                // Half a file fails to compile, or has no `main` and passes for a pasted function.
                let was_whole = self.state.document.shader.as_ref().is_some_and(|shader| shader.code.entries.is_none());
                let is_suspect = rebuilt.shader.as_ref().is_some_and(|shader| {
                    shader.as_ref().map_or(true, |shader| was_whole && shader.code.entries.is_some())
                });
                match self.doubt(&rebuilt).filter(|_| is_suspect) {
                    Some(doubt) => self.schedule.doubted = Some((*rebuilt, now + doubt)),
                    None => self.adopt(*rebuilt),
                }
            }
            Outcome::Painted(shot, painted) => self.show(shot, matches!(task, Task::Draft(_)), painted, now),
            Outcome::Reference(request, settled) => self.absorb_reference(&request, *settled),
            Outcome::Measured(measured) => (self.state.results.measured, self.has_news) = (measured, true),
            Outcome::Checked(Some(findings)) => self.state.results.findings = findings,
            Outcome::Checked(None) => self.schedule.is_checked = false,
            Outcome::VariantTried(compiles) => self.state.status.compiles = compiles,
            Outcome::Explained(reason) => {
                if self.schedule.finish == Finish::Explained
                    && self.of_picture.as_ref().is_none_or(|fault| !fault.is_error())
                {
                    self.of_picture = reason;
                }
            }
            Outcome::Thumbnail(subject, thumbnail) => {
                self.state.thumbnails.entry(subject).and_modify(|own| *own = thumbnail);
                self.has_news = true;
            }
        }
    }

    /// How long the file that was last saved may still turn out to be half-written. It is `None` if there was no save.
    fn doubt(&self, rebuilt: &Rebuilt) -> Option<Duration> {
        fn bytes_of<'f>(files: &'f [Arc<File>], path: &Path) -> &'f [u8] {
            files.iter().find(|file| file.path == path).map_or(&[], |file| &file.bytes)
        }
        let (saved, _) = self.schedule.saved.as_ref()?;
        let before = bytes_of(self.state.document.files(), saved);
        Some(self.watcher.as_ref()?.doubt(before, bytes_of(rebuilt.files(), saved)))
    }

    /// Accepts a doubted result once its file has stayed as it is for long enough.
    pub(super) fn release_doubts(&mut self, now: Instant) {
        let is_quiet = !self.state.document.is_stale() && !self.watcher.as_ref().is_some_and(Watcher::is_writing);
        if let Some((rebuilt, _)) = self.schedule.doubted.take_if(|doubted| is_quiet && doubted.1 <= now) {
            self.adopt(rebuilt);
        }
    }

    fn adopt(&mut self, rebuilt: Rebuilt) {
        let (outcome, main) = (rebuilt.shader.clone(), self.state.document.main().to_owned());
        let files = self.state.document.files().to_vec();
        let passes = self.state.document.pass_names();
        self.state.document.absorb(rebuilt);
        // Buffers go by their places in the list, and a new one expects to see frame 0.
        if !passes.is_empty() && self.state.document.pass_names() != passes && self.state.document.has_feedback() {
            self.restart_frames();
        }
        self.schedule.has_read = true;
        // The shader's own file was missing until now, or the folder has a new first one: it has a state of its own.
        if self.state.document.main() != main {
            let adjustments = self.pending.take().unwrap_or_default();
            self.begin(adjustments);
        }
        match outcome {
            Some(Ok(_)) => {
                if let Some(adjustments) = self.pending.take() {
                    self.notices.extend(adjustments.finish(&mut self.state.document));
                    // The time is remembered, but what the buffers held is not.
                    if adjustments.time.is_none() && self.state.moment.frame == 0 && self.state.document.has_feedback()
                    {
                        self.state.document.settings.view.time = 0.0;
                    }
                }
                self.schedule.spoil_picture();
                (self.schedule.variants_tried, self.schedule.is_untried) = (Vec::new(), true);
                self.schedule.is_checked = false;
                if self.state.document.files() != files {
                    self.state.results.findings.clear();
                }
                self.outdate_preset_thumbnails();
                self.memory.touch();
                return;
            }
            // The function that was on show has been renamed or removed.
            Some(Err(faults))
                if faults.iter().any(|fault| fault.code == Code::WrongCall)
                    && self.state.document.settings.entry.take().is_some() =>
            {
                self.notices = faults;
            }
            Some(Err(_)) => self.tell(if self.state.picture.is_some() { LAST_GOOD } else { "Waiting for a fix" }),
            // The picture may be there already, with the news held back for this second reading.
            None if !self.state.document.has_errors() => self.announce_reload(Instant::now()),
            None => {}
        }
        if self.is_up_to_date() {
            self.schedule.saved = None;
        }
    }

    fn show(&mut self, shot: Shot, is_draft: bool, painted: Result<(Drawn, Option<Legend>), Unpainted>, now: Instant) {
        let share = shot.size.area() as f64 / self.state.shot().size.area() as f64;
        let is_current = self.schedule.finish != Finish::Stale;
        match painted {
            Ok((Drawn { image, cost, passes }, legend)) => {
                let state = &mut self.state;
                (state.results.legend, state.results.passes) = (legend, passes);
                let has_edges = state.document.shader.as_ref().is_some_and(|shader| shader.has_edges());
                (state.status.cost, state.status.is_reduced) = (Some(cost.div_f64(share)), share < 1.0);
                if is_current && share >= 1.0 {
                    self.schedule.finish = if shot.is_smooth || !has_edges { Finish::Smooth } else { Finish::Full };
                }
                self.of_picture.take_if(|fault| {
                    fault.is_error() || !explain::looks_blank(&image, state.document.settings.view.background)
                });
                self.schedule.is_untried = false;
                (state.picture, self.has_news) = (Some(Arc::new(image)), true);
                self.schedule.unshown = self.schedule.unshown.saturating_add(1);
                self.note_drawn(shot.moment);
                self.announce_reload(now);
            }
            Err(Unpainted::CalledOff(cost)) => {
                self.state.status.cost = Some(cost.div_f64(share));
                // A draft was too slow, and is tried again smaller. A refinement was interrupted, and can wait.
                if is_draft {
                    self.schedule.finish = Finish::Stale;
                }
            }
            // The engine sends `Event::Reset` in place of such a picture.
            Err(Unpainted::ContextLost) => {}
            // The variable on show has been renamed or removed.
            Err(Unpainted::Fault(fault)) if matches!(fault.code, Code::WrongCall | Code::NoAnalysis) => {
                (self.state.lab.showing, self.schedule.finish) = (Showing::Picture, Finish::Stale);
                self.tell(fault.message);
            }
            Err(Unpainted::Fault(fault)) => {
                self.of_picture = Some(fault);
                self.schedule.finish = if is_current { Finish::Explained } else { Finish::Stale };
            }
        }
    }

    fn is_up_to_date(&self) -> bool {
        !self.state.document.is_stale() && !self.is_reference_due() && self.schedule.finish != Finish::Stale
    }

    fn announce_reload(&mut self, now: Instant) {
        let is_done = self.is_up_to_date() && self.schedule.doubted.is_none() && self.schedule.loading.is_none();
        if let Some((path, since)) = self.schedule.saved.take_if(|_| is_done) {
            let is_source = self.state.document.files().iter().any(|file| file.path == path);
            if !is_source
                && (self.state.document.has_errors() || self.reference.as_ref().is_some_and(Document::has_errors))
            {
                return self.tell(LAST_GOOD);
            }
            let how = if is_source && self.state.document.shader.as_ref().is_some_and(|shader| !shader.was_compiled) {
                ", with no compile"
            } else {
                ""
            };
            self.tell(format!("Reloaded {} in {} ms{how}", file_name(&path), (now - since).as_millis()));
        }
    }

    pub(super) fn tell(&mut self, news: impl Into<String>) {
        self.state.status.news = news.into();
        self.has_news = true;
    }
}
