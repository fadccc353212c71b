//! The settings at each moment of an export, and the frames that a shader with feedback needs before it.
//!
//! Feedback always runs from time 0 at one fixed rate. So a frame is the same whichever others are made with it.

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use glam::Vec2;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Size;
use crate::lab::compare::Reference;
use crate::model::params::{Settings, blend};
use crate::render::compose::{Moment, STEPS_A_SECOND, Shot};
use crate::render::document::Document;
use crate::render::draw::{Undrawn, advance};
use crate::render::gpu::{GoOn, Gpu};

/// Four hours.
const MOST_STEPS: u32 = 864_000;
/// After this long, a step hands the GPU back.
const STEP_TIME: Duration = Duration::from_millis(40);

/// What changes beside the time, which always runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    None,
    /// The camera goes once around.
    Turntable,
    /// To the preset of this name.
    Blend(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub motion: Motion,
    pub seconds: f64,
    /// Frames a second.
    pub rate: f64,
}

impl Animation {
    pub fn count(&self) -> u32 {
        ((self.seconds * self.rate).round() as u32).max(1)
    }
}

/// The other side of a comparison, and its own document.
pub type Other<'o> = Option<(&'o Reference, &'o Document)>;

pub struct Timeline {
    /// As it was last set.
    pub document: Document,
    reference: Option<(Reference, Document)>,
    size: Size,
    from: Settings,
    to: Option<Settings>,
    animation: Option<Animation>,
    /// The steps of feedback that have been run, if it has any.
    steps: Option<u32>,
    frozen: Option<Moment>,
}

impl Timeline {
    pub fn new(
        document: &Document,
        reference: Other,
        size: Size,
        animation: Option<Animation>,
    ) -> Result<Self, Diagnostic> {
        let to = match (animation.as_ref().map(|animation| &animation.motion), document.params()) {
            (Some(Motion::Blend(name)), Some(params)) => Some(document.presets().load(name)?.fitted(params)),
            _ => None,
        };
        let mut own = document.apart();
        let from = document.settings.clone();
        // A save must not change it halfway.
        own.sources.is_stale = false;
        let steps =
            (document.has_feedback() || reference.is_some_and(|reference| reference.1.has_feedback())).then_some(0);
        let reference = reference.map(|(reference, own)| (reference.clone(), own.apart()));
        Ok(Self { document: own, reference, size, from, to, animation, steps, frozen: None })
    }

    pub(super) fn frozen(self, document: &Document, reference: Other, moment: Moment) -> Self {
        let mut document = document.clone();
        document.sources.is_stale = false;
        let reference = reference.map(|(reference, own)| (reference.clone(), own.clone()));
        Self { document, reference, steps: None, frozen: Some(moment), ..self }
    }

    pub(super) fn reference(&self) -> Option<&Reference> {
        self.reference.as_ref().map(|(reference, _)| reference)
    }

    pub(super) fn follower(&self) -> Option<Document> {
        self.reference.as_ref().map(|(reference, own)| reference.following(&self.document, own))
    }

    fn time_of(&self, frame: u32) -> f64 {
        self.from.view.time + self.animation.as_ref().map_or(0.0, |animation| f64::from(frame) / animation.rate)
    }

    /// The share of the feedback up to `frame` that has been run.
    pub(super) fn progress(&self, frame: u32) -> Option<f32> {
        Some(self.steps? as f32 / Moment::at(self.time_of(frame)).frame.max(1) as f32)
    }

    fn go_to(&mut self, gpu: &mut Gpu, time: f64) -> Shot {
        let mut settings = self.from.clone();
        if let Some(animation) = &self.animation {
            let frame = ((time - self.from.view.time) * animation.rate).max(0.0);
            let count = f64::from(animation.count());
            // A turn stops one frame short, so that it loops. A blend ends on its preset.
            if animation.motion == Motion::Turntable {
                settings.camera = Some(settings.camera().orbited(Vec2::X * TAU * (frame / count) as f32));
            }
            if let Some((to, params)) = self.to.as_ref().zip(self.document.params()) {
                settings = blend(params, &self.from, to, frame / (count - 1.0).max(1.0) * (1.0 + 1e-12));
            }
        }
        settings.view.time = time;
        self.document.settings = settings;
        self.document.settle(gpu);
        gpu.tidy();
        Shot { moment: Some(self.frozen.unwrap_or(Moment::at(time))), ..Shot::plain(self.size) }
    }

    /// Runs some of the feedback that comes before `frame`. Once that is all done, gives the shot that draws it.
    pub(super) fn approach(&mut self, gpu: &mut Gpu, frame: u32, go_on: GoOn) -> Result<Option<Shot>, Undrawn> {
        let time = self.time_of(frame);
        let started = Instant::now();
        let due = Moment::at(time).frame;
        if self.steps.is_some() && due > MOST_STEPS {
            let cause =
                format!("a shader with feedback is run from the start, and the limit is {} seconds", MOST_STEPS / 60);
            return Err(Undrawn::Fault(Diagnostic::about(self.document.main(), Code::Limit, cause)));
        }
        while let Some(step) = self.steps.filter(|step| *step < due) {
            if started.elapsed() > STEP_TIME {
                return Ok(None);
            }
            let shot = self.go_to(gpu, f64::from(step) / STEPS_A_SECOND);
            for document in std::iter::once(&self.document).chain(&self.follower()) {
                advance(gpu, document.drawable()?, shot, go_on)?;
            }
            self.steps = Some(step + 1);
        }
        Ok(Some(self.go_to(gpu, time)))
    }

    /// The document at its own time, with all the feedback before that, and the shot that draws it.
    pub fn arrive(mut self, gpu: &mut Gpu) -> Result<(Document, Shot), Undrawn> {
        loop {
            if let Some(shot) = self.approach(gpu, 0, &|_| true)? {
                return Ok((self.document, shot));
            }
        }
    }
}
