//! An export from the window. It takes its turns on the GPU between the picture's.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Playground;
use super::engine::Job;
use super::jobs::Event;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::shown_path;
use crate::lab::export::{Export, Plan};
use crate::render::document::Unpainted;

const CANCELLED: &str = "The export is cancelled";

#[derive(Default)]
pub struct Exports {
    /// Between its steps.
    pub waiting: Option<Box<Export>>,
    /// The last task was one of its steps.
    pub has_had_turn: bool,
    is_cancelled: Arc<AtomicBool>,
}

pub enum Stepped {
    More(Box<Export>),
    Done(String),
    Failed(Diagnostic),
}

impl Playground {
    pub(super) fn start_export(&mut self, plan: Plan, path: &Path) -> Result<(), Diagnostic> {
        if self.state.status.export.is_some() {
            return Err(Diagnostic::about(path, Code::Export, "another export is still running"));
        }
        if self.state.is_held {
            return Err(Diagnostic::about(path, Code::Export, "the shader is paused"));
        }
        if self.schedule.loading.is_some() {
            return Err(Diagnostic::about(path, Code::Export, "a model or an image is still loading"));
        }
        let (state, is_on_show) = (&self.state, plan.animation.is_none() && Some(plan.size) == self.state.size);
        let export = Export::new(&state.document, self.other(), state.lab.showing.clone(), plan, path)?;
        let is_of_the_moment = is_on_show || (export.is_still() && !state.document.has_feedback());
        let export =
            if is_of_the_moment { export.of_the_moment(&state.document, self.other(), state.moment) } else { export };
        self.exports = Exports { waiting: Some(Box::new(export)), ..Exports::default() };
        (self.state.status.export, self.has_news) = (Some(0.0), true);
        Ok(())
    }

    pub(super) fn cancel_export(&mut self) {
        self.exports.is_cancelled.store(true, Ordering::Relaxed);
        if self.exports.waiting.take().is_some() {
            self.absorb_export(Stepped::Done(CANCELLED.into()));
        }
    }

    pub(super) fn export_job(&mut self) -> Option<Job> {
        let (mut export, is_cancelled) = (self.exports.waiting.take()?, Arc::clone(&self.exports.is_cancelled));
        Some(Box::new(move |gpu| {
            let go_on = |_| !is_cancelled.load(Ordering::Relaxed);
            let stepped = if go_on(Default::default()) {
                export.step(gpu, &go_on)
            } else {
                Err(Unpainted::CalledOff(Default::default()))
            };
            Event::Exported(match stepped {
                Err(Unpainted::CalledOff(_)) => Stepped::Done(CANCELLED.into()),
                Err(unpainted) => Stepped::Failed(unpainted.into_diagnostic()),
                Ok(()) if export.is_drawn() => {
                    let news = format!("Exported {}", shown_path(export.path()));
                    export.finish().map_or_else(Stepped::Failed, |()| Stepped::Done(news))
                }
                Ok(()) => Stepped::More(export),
            })
        }))
    }

    pub(super) fn absorb_export(&mut self, stepped: Stepped) {
        (self.state.status.export, self.has_news) = (None, true);
        match stepped {
            Stepped::More(export) => {
                (self.state.status.export, self.exports.waiting) = (Some(export.progress()), Some(export))
            }
            Stepped::Done(news) => self.tell(news),
            Stepped::Failed(fault) => self.fail(fault),
        }
    }
}
