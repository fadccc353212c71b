//! What becomes of the result of each job.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Playground;
use super::event::{Ending, Event, Outcome, Painted, Stepped};
use super::schedule::{Finish, Lane, Running};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lab::Showing;
use crate::render::compose::Shot;
use crate::render::draw::Undrawn;
use crate::render::gpu::{Device, Reset};

/// A shader that resets the GPU twice in this time is paused. Windows shuts down at the sixth reset in a minute.
const RESET_MEMORY: Duration = Duration::from_secs(60);

impl Playground {
    pub(super) fn absorb(&mut self, event: Event, now: Instant) {
        match event {
            Event::Loaded(generation, loaded) => {
                self.loading = None;
                if generation == self.generation {
                    self.state.document.absorb_load(loaded);
                    self.scheduler.spoil_picture();
                }
            }
            Event::Previewed(generation, preview) => {
                if generation == self.generation {
                    self.state.picture = Some(Arc::clone(&preview.painted.picture));
                    self.preview = Some(preview);
                    self.has_news = true;
                }
            }
            Event::Editor(event) => self.hear_editor(event),
            Event::Opened(device) => self.note_device(device),
            Event::Ended(lane, ending) => self.absorb_ending(lane, ending, now),
        }
    }

    fn absorb_ending(&mut self, lane: Lane, ending: Ending, now: Instant) {
        log::trace!("the task in the {lane:?} has ended");
        let ended = self.scheduler.finish(lane, now);
        self.state.status.compiles = self.engine.compiles();
        match ending {
            Ending::Done(generation, outcome) => {
                if let Some(ended) = ended.filter(|_| generation == self.generation) {
                    self.absorb_outcome(&ended, *outcome, now);
                }
            }
            Ending::Exported(stepped) => self.absorb_export(stepped),
            Ending::Reset(reset) => self.recover(lane, reset, now),
            // The picture can do without the background. Its task counts as done, so it is not tried again at once.
            Ending::Failed(fault) if lane == Lane::Background => log::warn!("idle work has failed: {}", fault.message),
            Ending::Failed(fault) => {
                if !self.exports.is_waiting() {
                    self.state.status.export = None;
                }
                self.scheduler.note_no_gl();
                self.notices = vec![fault];
            }
        }
    }

    fn absorb_outcome(&mut self, ended: &Running, outcome: Outcome, now: Instant) {
        match outcome {
            Outcome::Rebuilt(rebuilt) => self.absorb_rebuilt(rebuilt, now),
            Outcome::Painted(shot, painted) => self.absorb_picture(ended, shot, painted, now),
            Outcome::Reference(request, settled) => self.absorb_reference(&request, *settled),
            Outcome::Measured(measured) => {
                self.state.results.measured = measured;
                if !self.scheduler.is_outdated(ended) {
                    self.anchor_probe();
                }
                self.has_news = true;
            }
            Outcome::Checked(findings, types, mark) => {
                if !self.scheduler.is_outdated(ended) {
                    self.state.results.findings = findings;
                    self.has_news |= types.len() != self.state.results.types.len();
                    self.state.results.types = types;
                    self.has_news |= self.state.results.mark != mark;
                    self.state.results.mark = mark;
                }
            }
            Outcome::Explained(reason) => {
                let has_error = self.picture_problem.as_ref().is_some_and(Diagnostic::is_error);
                if self.scheduler.picture_finish() == Finish::Explained && !has_error {
                    self.picture_problem = reason;
                }
            }
            Outcome::Thumbnail(subject, thumbnail) => {
                self.state.thumbnails.entry(subject).and_modify(|own| *own = thumbnail);
                self.has_news = true;
            }
            Outcome::Compiled => {}
        }
    }

    fn absorb_picture(&mut self, ended: &Running, shot: Shot, painted: Result<Painted, Undrawn>, now: Instant) {
        let share = shot.size.area() as f64 / self.state.shot().size.area() as f64;
        match painted {
            Ok(painted) => {
                self.show(shot, share, painted);
                self.announce_reload(now);
            }
            Err(Undrawn::CalledOff(cost)) => self.scheduler.note_called_off(&ended.task, cost.div_f64(share)),
            // The engine reports the reset in place of such a picture.
            Err(Undrawn::ContextLost) => {}
            // The variable on show has been renamed or removed.
            Err(Undrawn::NoSuchView(fault)) => {
                self.state.lab.showing = Showing::Picture;
                self.scheduler.spoil_picture();
                self.tell(fault.message);
            }
            Err(Undrawn::Fault(fault)) => {
                self.picture_problem = Some(fault);
                self.scheduler.note_picture_fault();
            }
        }
    }

    /// The picture has this `share` of the window's pixels.
    fn show(&mut self, shot: Shot, share: f64, Painted { picture, drawn, legend, is_blank }: Painted) {
        let state = &mut self.state;
        let has_edges = state.document.pipeline.as_ref().is_some_and(|pipeline| pipeline.has_edges());
        self.scheduler.note_picture(share, drawn.cost, has_edges && !shot.is_smooth);
        state.status.is_reduced = share < 1.0;
        state.results.legend = legend;
        state.results.passes = drawn.passes;
        state.picture = Some(picture);
        self.has_news = true;
        if !is_blank {
            self.picture_problem = None;
        }
        let Some(moment) = shot.moment else { return };
        self.clock.note_drawn(moment);
        // With no next frame to come, a press would be news for ever.
        if state.is_playing && !state.uses_time() {
            let before = state.moment;
            state.moment.outlive(&moment);
            if state.moment != before {
                self.scheduler.spoil_picture();
            }
        }
    }

    fn note_device(&mut self, device: Result<Device, Diagnostic>) {
        let had_context = self.state.device.replace(device).is_some();
        self.has_news = true;
        if had_context {
            self.redo_gpu_work();
        }
    }

    /// The user's values are not on the GPU, so a reset costs only the work that was in hand.
    fn recover(&mut self, lane: Lane, reset: Reset, now: Instant) {
        // The foreground finds out for itself, at its next task, what has become of its own context.
        match lane {
            Lane::Foreground => self.redo_gpu_work(),
            Lane::Background => self.scheduler.spoil_picture(),
        }
        self.tell("The GPU was reset, and everything has been rebuilt");
        if reset == Reset::Guilty {
            let is_repeated = self.last_reset.is_some_and(|last| now - last < RESET_MEMORY);
            self.last_reset = Some(now);
            if is_repeated {
                self.hold("it has reset the GPU twice within a minute");
            }
        }
    }

    /// Schedules again all that depends on the foreground's context or on the driver.
    fn redo_gpu_work(&mut self) {
        // The buffers that an export has built up are gone, so it cannot go on.
        if self.state.status.export.is_some() {
            self.exports.cancel();
            let fault = Diagnostic::error(Code::Export, "the export has failed, because the GPU was reset");
            self.absorb_export(Stepped::Failed(fault));
        }
        self.preview = None;
        self.state.document.sources.is_stale = true;
        if let Some(reference) = self.live_reference() {
            reference.sources.is_stale = true;
        }
        self.state.thumbnails.retain(|_, thumbnail| thumbnail.image.is_some());
        self.scheduler.note_new_programs();
        self.restart_frames();
    }
}
