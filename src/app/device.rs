//! What the playground does when the device under it changes, or is reset.

use std::time::{Duration, Instant};

use super::Playground;
use super::exports::Stepped;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::render::gpu::{Device, Reset};

/// A shader that resets the GPU twice in this time is paused. Windows shuts down at the sixth reset in a minute.
const RESET_MEMORY: Duration = Duration::from_secs(60);

impl Playground {
    pub(super) fn note_device(&mut self, device: Result<Device, Diagnostic>) {
        let has_changed = self.state.device.as_ref().is_some_and(|before| *before != device);
        self.state.device = Some(device);
        self.has_news = true;
        if has_changed {
            self.redo_gpu_work();
        }
    }

    /// The user's values are not on the GPU, so a reset costs only the work that was in hand.
    pub(super) fn recover(&mut self, reset: Reset, now: Instant) {
        self.schedule.running = None;
        self.mark_building(false);
        // The buffers that an export has built up are gone, so it cannot go on.
        if self.state.status.export.is_some() {
            self.exports.waiting = None;
            let fault = Diagnostic::error(Code::Export, "the export has failed, because the GPU was reset");
            self.absorb_export(Stepped::Failed(fault));
        }
        self.redo_gpu_work();
        self.tell("The GPU was reset, and everything has been rebuilt");
        if reset == Reset::Guilty {
            let is_repeated = self.schedule.last_reset.is_some_and(|last| now - last < RESET_MEMORY);
            self.schedule.last_reset = Some(now);
            if is_repeated {
                self.hold("it has reset the GPU twice within a minute");
            }
        }
    }

    /// Schedules again all that depends on the context or on the driver.
    fn redo_gpu_work(&mut self) {
        self.state.document.set_stale(true);
        if let Some(reference) = self.live_reference() {
            reference.set_stale(true);
        }
        self.state.thumbnails.retain(|_, thumbnail| thumbnail.image.is_some());
        self.schedule.variants_tried.clear();
        self.schedule.is_checked = false;
        self.schedule.spoil_picture();
        self.restart_frames();
    }
}
