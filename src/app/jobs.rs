//! What each task does on the GPU's thread.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::engine::Job;
use super::exports::Stepped;
use super::lab::Measured;
use super::schedule::{Finish, SMALLEST_SCALE, Task};
use super::{Playground, Subject, Thumbnail};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Size};
use crate::lab::Legend;
use crate::lab::checks::{self, Finding};
use crate::model::store::examples;
use crate::render::document::{Document, Load, Loaded, Rebuilt, Request, Shot, Unpainted, explain, stretched};
use crate::render::gpu::{Device, Drawn, GoOn, Gpu, Reset};

const THUMBNAIL_SIZE: Size = Size::new(288, 180);
const SLOWEST_THUMBNAIL: Duration = Duration::from_secs(2);
/// A draft that looks like taking longer than this is started again, smaller.
const SLOWEST_DRAFT: Duration = Duration::from_millis(200);

pub enum Event {
    /// For the document of that generation.
    Done(u64, Outcome),
    Loaded(u64, Loaded),
    Exported(Stepped),
    /// The GPU's thread has taken up this device, or has found none.
    Opened(Result<Device, Diagnostic>),
    /// The GPU was reset, and the job that was running has come to nothing. There is a new context.
    Reset(Reset),
    Failed(Diagnostic),
}

pub enum Outcome {
    /// With the number of compiles so far.
    Rebuilt(Box<Rebuilt>, usize),
    Painted(Shot, Result<(Drawn, Option<Legend>), Unpainted>),
    /// With the request of the reference that it was made from.
    Reference(Arc<Request>, Box<Document>),
    Measured(Measured),
    /// `None` if they were called off.
    Checked(Option<Vec<Finding>>),
    VariantTried(usize),
    Explained(Option<Diagnostic>),
    /// It is not current if it was called off.
    Thumbnail(Subject, Thumbnail),
}

impl Playground {
    pub(super) fn start_load(&mut self, load: Load, now: Instant) {
        self.state.document.note_loading(&load);
        let progress = Arc::default();
        self.schedule.loading = Some((load.path().to_owned(), now, Arc::clone(&progress)));
        let (outbox, generation) = (self.outbox.clone(), self.schedule.generation);
        std::thread::spawn(move || outbox.post(Event::Loaded(generation, load.perform(&progress))));
    }

    pub(super) fn start(&mut self, task: &Task) {
        let (document, shot, generation) = (self.state.document.clone(), self.state.shot(), self.schedule.generation);
        let is_outdated = Arc::clone(&self.schedule.is_outdated);
        let go_on = move |_| !is_outdated.load(Ordering::Relaxed);
        let (lab, reference) = (self.state.lab.clone(), self.follower());
        let work: Box<dyn FnOnce(&mut Gpu) -> Outcome + Send> = match task.clone() {
            Task::Rebuild(demand) => {
                self.state.document.set_stale(false);
                self.schedule.doubted = None;
                Box::new(move |gpu| Outcome::Rebuilt(Box::new(document.rebuild(gpu, demand)), gpu.compiles))
            }
            Task::Draft(scale) => {
                self.schedule.finish = if scale < 1.0 { Finish::Reduced } else { Finish::Full };
                self.schedule.is_measured = false;
                let (size, can_be_reduced) = (shot.size, self.can_be_reduced());
                let shot = Shot { size: size.scaled(scale), ..shot };
                let go_on = move |cost| cost < SLOWEST_DRAFT || scale <= SMALLEST_SCALE || !can_be_reduced;
                Box::new(move |gpu| {
                    let painted = lab.showing.paint(gpu, (&document, reference.as_ref()), shot, &go_on);
                    let in_full = |(drawn, legend): (Drawn, _)| {
                        (Drawn { image: stretched(gpu, drawn.image, size), ..drawn }, legend)
                    };
                    Outcome::Painted(shot, if scale < 1.0 { painted.map(in_full) } else { painted })
                })
            }
            Task::Refine(finish) => {
                let shot = Shot { is_smooth: finish == Finish::Smooth, ..shot };
                Box::new(move |gpu| {
                    Outcome::Painted(shot, lab.showing.paint(gpu, (&document, reference.as_ref()), shot, &go_on))
                })
            }
            Task::Variant(pass, build, key) => {
                self.schedule.variants_tried.push(key);
                Box::new(move |gpu| {
                    document.prepare_variant(gpu, pass, build);
                    Outcome::VariantTried(gpu.compiles)
                })
            }
            Task::Explain => {
                self.schedule.finish = Finish::Explained;
                let picture = self
                    .state
                    .picture
                    .clone()
                    .filter(|picture| explain::looks_blank(picture, document.settings.view.background));
                Box::new(move |gpu| {
                    Outcome::Explained(picture.and_then(|_| explain::blank_picture(gpu, &document, shot.size)))
                })
            }
            Task::Reference => {
                let mut reference = self.reference.clone().unwrap_or(document);
                self.reference.iter_mut().for_each(|own| own.set_stale(false));
                Box::new(move |gpu| {
                    reference.settle(gpu);
                    Outcome::Reference(Arc::clone(&reference.request), Box::new(reference))
                })
            }
            Task::Measure => {
                (self.schedule.is_measured, self.schedule.last_measured) = (true, Instant::now());
                let passes = self.state.results.passes.clone();
                Box::new(move |gpu| Outcome::Measured(lab.measure(gpu, (&document, reference.as_ref()), shot, &passes)))
            }
            Task::Check => {
                self.schedule.is_checked = true;
                Box::new(move |gpu| {
                    Outcome::Checked(Some(checks::run(gpu, &document, &go_on)).filter(|_| go_on(Duration::ZERO)))
                })
            }
            Task::Thumbnail(subject) => {
                self.state.thumbnails.entry(subject.clone()).or_default().is_current = true;
                Box::new(move |gpu| {
                    let image = thumbnail(gpu, &document, &subject, &go_on);
                    let is_current = image.is_some() || go_on(Duration::ZERO);
                    Outcome::Thumbnail(subject, Thumbnail { image: image.map(Arc::new), is_current })
                })
            }
            Task::Export => return self.export_job().into_iter().for_each(|job| self.engine.run(job)),
        };
        let job: Job = Box::new(move |gpu| Event::Done(generation, work(gpu)));
        self.engine.run(job);
        if matches!(task, Task::Rebuild(_) | Task::Variant(..) | Task::Thumbnail(_) | Task::Reference)
            || (matches!(task, Task::Draft(_)) && self.schedule.is_untried)
        {
            self.mark_building(true);
        }
    }
}

fn thumbnail(gpu: &mut Gpu, document: &Document, subject: &Subject, go_on: GoOn) -> Option<Image> {
    let mut document = document.apart();
    match subject {
        Subject::Example(name) => {
            document = Document::new(Request {
                paths: vec![examples::named(name).ok()?.path_in(&examples::folder().ok()?)],
                ..Request::default()
            })
        }
        Subject::Preset(name) => document.load_preset(document.presets().load(name).ok()?),
    }
    document.staging = None;
    document.settle(gpu);
    document
        .paint(gpu, Shot::finished(THUMBNAIL_SIZE), &|cost| go_on(cost) && cost < SLOWEST_THUMBNAIL)
        .ok()
        .map(|drawn| drawn.image)
}
