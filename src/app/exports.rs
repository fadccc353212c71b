//! An export from the window. It takes its turns on the GPU between the picture's.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Playground;
use super::engine::Job;
use super::event::{Ending, Stepped};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::shown_path;
use crate::lab::export::{Export, Plan};
use crate::render::draw::Undrawn;
use crate::render::gpu::Gpu;

const CANCELLED: &str = "The export is cancelled";

#[derive(Default)]
pub struct Exports {
    /// The export is here between its steps.
    waiting: Option<Box<Export>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Exports {
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Drops an export that is waiting. One that is running ends at its next batch.
    pub fn cancel(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.waiting = None;
    }

    pub fn next_step(&mut self) -> Job {
        let export = self.waiting.take();
        let is_cancelled = Arc::clone(&self.is_cancelled);
        Box::new(move |gpu| {
            Ending::Exported(match export.filter(|_| !is_cancelled.load(Ordering::Relaxed)) {
                Some(export) => step(export, gpu, &is_cancelled),
                None => Stepped::Done(CANCELLED.into()),
            })
        })
    }
}

fn step(mut export: Box<Export>, gpu: &mut Gpu, is_cancelled: &AtomicBool) -> Stepped {
    match export.step(gpu, &|_| !is_cancelled.load(Ordering::Relaxed)) {
        Err(Undrawn::CalledOff(_)) => Stepped::Done(CANCELLED.into()),
        Err(undrawn) => Stepped::Failed(undrawn.into_diagnostic()),
        Ok(()) if export.is_drawn() => {
            let news = format!("Exported {}", shown_path(export.path()));
            export.finish().map_or_else(Stepped::Failed, |()| Stepped::Done(news))
        }
        Ok(()) => Stepped::More(export),
    }
}

impl Playground {
    pub(super) fn start_export(&mut self, plan: Plan, path: &Path) -> Result<(), Diagnostic> {
        if self.state.status.export.is_some() {
            return Err(Diagnostic::about(path, Code::Export, "another export is still running"));
        }
        if self.state.is_held {
            return Err(Diagnostic::about(path, Code::Export, "the shader is paused"));
        }
        if self.loading.is_some() {
            return Err(Diagnostic::about(path, Code::Export, "a model or an image is still loading"));
        }
        let state = &self.state;
        let is_on_show = plan.animation.is_none() && Some(plan.size) == state.size;
        let mut export = Export::new(&state.document, self.other(), state.lab.showing.clone(), plan, path)?;
        export.annotator = Some(self.annotator);
        if is_on_show || (export.is_still() && !state.document.has_feedback()) {
            export = export.of_the_moment(&state.document, self.other(), state.moment);
        }
        self.exports = Exports::default();
        self.absorb_export(Stepped::More(Box::new(export)));
        Ok(())
    }

    pub(super) fn cancel_export(&mut self) {
        let was_waiting = self.exports.is_waiting();
        self.exports.cancel();
        if was_waiting {
            self.absorb_export(Stepped::Done(CANCELLED.into()));
        }
    }

    pub(super) fn absorb_export(&mut self, stepped: Stepped) {
        self.state.status.export = None;
        self.has_news = true;
        match stepped {
            Stepped::More(export) => {
                self.state.status.export = Some(export.progress());
                self.exports.waiting = Some(export);
            }
            Stepped::Done(news) => self.tell(news),
            Stepped::Failed(fault) => self.fail(fault),
        }
    }
}
