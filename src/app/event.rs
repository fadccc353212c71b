//! What other threads report to the playground.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::schedule::{Lane, Subject};
use super::state::{Measured, Thumbnail};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Frame;
use crate::base::link::{PeerEvent, ToWindow};
use crate::lab::Legend;
use crate::lab::checks::{Finding, Named};
use crate::lab::export::Export;
use crate::lab::marking::Mark;
use crate::lang::analysis::Request;
use crate::model::assets::Loaded;
use crate::render::compose::Shot;
use crate::render::document::{Document, Rebuilt};
use crate::render::draw::Undrawn;
use crate::render::gpu::{Device, Drawn, Presented, Reset};

/// Counts the documents that have been opened, so that a late result for an old one is dropped.
pub type Generation = u64;

pub enum Event {
    /// A lane's task has ended, in one way or another.
    Ended(Lane, Ending),
    Loaded(Generation, Loaded),
    /// A rebuild has drawn the numbers of a save, and goes on to analyse it.
    Previewed(Generation, Box<Preview>),
    Editor(PeerEvent<ToWindow>),
    /// The foreground has a new context on this device, or has found none.
    Opened(Result<Device, Diagnostic>),
}

pub enum Ending {
    Done(Generation, Box<Outcome>),
    Exported(Stepped),
    /// The GPU was reset, and the task has come to nothing. The lane has a new context.
    Reset(Reset),
    Failed(Diagnostic),
}

pub enum Outcome {
    Rebuilt(Rebuilt),
    Painted(Shot, Result<Painted, Undrawn>),
    /// It comes with the request of the reference that it was made from.
    Reference(Arc<Request>, Box<Document>),
    Measured(Measured),
    /// It comes with the mark of the lesson's task, if there is one.
    Checked(Vec<Finding>, Vec<Named>, Option<Mark>),
    Explained(Option<Diagnostic>),
    /// It is not current if it was called off.
    Thumbnail(Subject, Thumbnail),
    Compiled,
}

/// The picture of a save's numbers. If the analysis leads to a like frame, that need not be drawn.
pub struct Preview {
    pub frame: Frame,
    pub painted: Painted,
}

#[derive(Clone)]
pub struct Painted {
    pub picture: Arc<Presented>,
    pub drawn: Drawn,
    pub legend: Option<Legend>,
    /// It is known only if the task was asked to look.
    pub is_blank: bool,
}

/// What has come of one step of an export.
pub enum Stepped {
    More(Box<Export>),
    Done(String),
    Failed(Diagnostic),
}

#[derive(Clone)]
pub struct Outbox {
    pub sender: Sender<Event>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Outbox {
    pub fn post(&self, event: Event) {
        if self.sender.send(event).is_ok() {
            (self.wake)();
        }
    }
}
