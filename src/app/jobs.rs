//! What each task does on its lane's thread. A job works on copies, and touches nothing of the playground's.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glam::Vec2;

use super::event::{Event, Generation, Outbox, Outcome, Painted, Preview};
use super::schedule::{Finish, Previews, SMALLEST_SCALE, Subject, Task};
use super::state::{Lab, Measured, Thumbnail};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Frame, Image, Plane, ProgramKey, SCENE, SCENE_DEPTH, Size};
use crate::lab::{Showing, checks, marking, plots, probe};
use crate::lang::analysis::Request;
use crate::model::store::examples;
use crate::render::compose::{Shot, compose};
use crate::render::document::{Document, explain, warm_up, with_saved_numbers};
use crate::render::draw::{Undrawn, enlarge, photograph, preview};
use crate::render::gpu::{GoOn, Gpu, Pace, Presented, Timed};

const THUMBNAIL_SIZE: Size = Size::new(288, 180);
const SLOWEST_THUMBNAIL: Duration = Duration::from_secs(2);
/// A draft that looks like taking longer than this is started again, smaller.
const SLOWEST_DRAFT: Duration = Duration::from_millis(200);

/// The playground as it was when a task started.
pub struct Snapshot {
    pub document: Document,
    /// The other side of a comparison. For every task but [`Task::Reference`], it is in this document's scene.
    pub reference: Option<Document>,
    pub lab: Lab,
    pub shot: Shot,
    pub picture: Option<Arc<Presented>>,
    pub passes: Vec<Timed>,
    pub can_be_reduced: bool,
    /// A warning says that the picture is blank, so each new one has to be looked at.
    pub watches_blankness: bool,
    /// This is the scheduler's count of changes, as it is now and as it was when the task started.
    pub changes: Arc<AtomicU64>,
    pub changes_at_start: u64,
    /// A frame is cheap enough to be drawn twice, so a rebuild may show a save's numbers ahead of its analysis.
    pub may_preview: bool,
    /// What the last rebuild has shown of a save. Only a draft gets it.
    pub preview: Option<Box<Preview>>,
    /// The solution to the lesson's task.
    pub solution: Option<PathBuf>,
    pub outbox: Outbox,
    pub generation: Generation,
}

impl Snapshot {
    fn is_current(&self) -> bool {
        self.changes.load(Ordering::Relaxed) == self.changes_at_start
    }

    pub fn perform(&self, task: Task, gpu: &mut Gpu) -> Outcome {
        let while_current = |_| self.is_current();
        match task {
            Task::Rebuild(demand) => {
                if self.document.sources.is_stale {
                    self.meet_save(gpu);
                }
                Outcome::Rebuilt(self.document.rebuild(gpu, demand))
            }
            Task::Draft(_) if let Some(painted) = self.confirmed_preview() => Outcome::Painted(self.shot, Ok(painted)),
            Task::Draft(scale) => {
                let shot = Shot { size: self.shot.size.scaled(scale), is_reduced: scale < 1.0, ..self.shot };
                let has_smaller = scale > SMALLEST_SCALE && self.can_be_reduced;
                Outcome::Painted(
                    shot,
                    self.paint(gpu, &self.document, shot, &|cost| cost < SLOWEST_DRAFT || !has_smaller),
                )
            }
            Task::Refine(finish) => {
                gpu.pace = Pace::Idle;
                let shot = Shot { is_smooth: finish == Finish::Smooth, ..self.shot };
                Outcome::Painted(shot, self.paint(gpu, &self.document, shot, &while_current))
            }
            Task::Explain => Outcome::Explained(self.explain(gpu)),
            Task::Reference => {
                let mut reference = self.reference.clone().unwrap_or_else(|| self.document.clone());
                reference.settle(gpu);
                Outcome::Reference(Arc::clone(&reference.request), Box::new(reference))
            }
            Task::Measure => Outcome::Measured(self.measure(gpu)),
            Task::Precompile(key) | Task::WarmUp(key) => {
                self.warm_up(gpu, key);
                Outcome::Compiled
            }
            Task::Check => {
                let solution = self.solution.as_ref();
                let mark = solution.and_then(|solution| marking::mark(gpu, &self.document, solution, &while_current));
                Outcome::Checked(checks::run(gpu, &self.document, &while_current), checks::types(&self.document), mark)
            }
            Task::Thumbnail(subject) => {
                let image = self.thumbnail(gpu, &subject).map(Arc::new);
                let is_current = image.is_some() || self.is_current();
                Outcome::Thumbnail(subject, Thumbnail { image, is_current })
            }
            Task::Export => unreachable!("an export brings its own job"),
        }
    }

    /// Does what comes before the analysis of a save.
    fn meet_save(&self, gpu: &mut Gpu) {
        if self.may_preview
            && let Some(renumbered) = with_saved_numbers(gpu, &self.document)
            && let Some(frame) = self.frame_of(&renumbered)
        {
            match self.paint(gpu, &renumbered, self.shot, &|cost| cost < SLOWEST_DRAFT) {
                Ok(painted) => {
                    let preview = Box::new(Preview { frame, painted });
                    return self.outbox.post(Event::Previewed(self.generation, preview));
                }
                Err(undrawn) => log::debug!("the saved numbers wait for the analysis: {undrawn:?}"),
            }
        }
        // New code may hang the GPU, and the last good picture has to outlive that.
        if let Some(picture) = &self.picture
            && let Err(stopped) = gpu.back_up(picture)
        {
            log::debug!("the picture has no backup: {stopped:?}");
        }
    }

    fn frame_of(&self, document: &Document) -> Option<Frame> {
        Some(compose(document.scene()?, self.shot, Vec2::ZERO))
    }

    /// The picture of a save's numbers, if it is just what would be drawn now.
    fn confirmed_preview(&self) -> Option<Painted> {
        let preview = self.preview.as_ref().filter(|_| self.lab.showing == Showing::Picture)?;
        let is_alike = self.frame_of(&self.document)?.is_like(&preview.frame);
        is_alike.then(|| preview.painted.clone())
    }

    fn paint(&self, gpu: &mut Gpu, document: &Document, shot: Shot, go_on: GoOn) -> Result<Painted, Undrawn> {
        let (drawn, legend) = self.lab.showing.draw(gpu, document, self.reference.as_ref(), shot, go_on)?;
        let pipeline = document.drawable()?.pipeline;
        let picture = gpu.present(drawn.surface.clone(), self.shot.size);
        let picture = picture.map_err(|stopped| Undrawn::new(stopped, pipeline, &gpu.device))?;
        let is_blank = self.watches_blankness && self.looks_blank(gpu, &picture);
        Ok(Painted { picture: Arc::new(picture), drawn, legend, is_blank })
    }

    fn looks_blank(&self, gpu: &mut Gpu, picture: &Presented) -> bool {
        let background = self.document.settings.view.background;
        gpu.back_up(picture).is_ok_and(|pixels| explain::looks_blank(&pixels.to_image(), background))
    }

    fn explain(&self, gpu: &mut Gpu) -> Option<Diagnostic> {
        if !self.looks_blank(gpu, self.picture.as_ref()?) {
            return None;
        }
        explain::blank_picture(gpu, self.document.scene()?, self.shot.size)
    }

    fn warm_up(&self, gpu: &mut Gpu, key: ProgramKey) {
        let Some(pipeline) = &self.document.pipeline else { return };
        if let Some(wanted) = self.document.recipe().wanted_builds(pipeline).into_iter().find(|own| own.key == key) {
            warm_up(gpu, &self.document, wanted);
        }
    }

    fn measure(&self, gpu: &mut Gpu) -> Measured {
        let mut measured = Measured::default();
        for pass in self.passes.iter().filter(|_| self.lab.previews != Previews::None) {
            let mut planes = self.document.planes_of(&pass.name);
            if *pass.name == *SCENE && self.is_depth_read() {
                planes.push((SCENE_DEPTH.into(), Plane::Depth));
            }
            for (name, plane) in planes {
                if let Some((_, channel)) = self.lab.enlarged.as_ref().filter(|(own, _)| *own == name) {
                    measured.enlarged = enlarge(gpu, &pass.surface, plane, *channel);
                }
                measured.previews.extend(preview(gpu, &pass.surface, plane).map(|image| (name, image)));
            }
        }
        if let Some(place) = self.lab.probed {
            let size = self.shot.size.as_vec2();
            let pixel = (place * size).clamp(Vec2::ZERO, size - 1.0).as_ivec2();
            measured.probed = Some(probe::pixel(gpu, &self.document, self.shot, pixel));
        }
        if let Some(light) = self.lab.plotted {
            for (side, document) in std::iter::once(&self.document).chain(&self.reference).enumerate() {
                measured.curves.extend(plots::measure(gpu, document, light, side));
            }
        }
        measured
    }

    fn is_depth_read(&self) -> bool {
        let Some((wiring, params)) = self.document.wiring().zip(self.document.params()) else { return false };
        let mut samplers = params.list.iter().filter(|param| param.ty.sampler().is_some());
        samplers.any(|param| wiring.pass_read_by(param).as_deref() == Some(SCENE_DEPTH))
    }

    fn thumbnail(&self, gpu: &mut Gpu, subject: &Subject) -> Option<Image> {
        let opened =
            self.open(subject).inspect_err(|fault| log::info!("{subject:?} has no thumbnail: {}", fault.message));
        let mut document = opened.ok()?;
        document.settle(gpu);
        let go_on = |cost| self.is_current() && cost < SLOWEST_THUMBNAIL;
        photograph(gpu, document.scene()?, Shot::finished(THUMBNAIL_SIZE), &go_on).ok()
    }

    fn open(&self, subject: &Subject) -> Result<Document, Diagnostic> {
        match subject {
            Subject::Example(name) => {
                let path = examples::named(name)?.path_in(&examples::folder()?);
                Ok(Document::new(Request { paths: vec![path], ..Request::default() }))
            }
            Subject::Preset(name) => {
                let mut document = self.document.apart();
                document.staging = None;
                document.load_preset(document.presets().load(name)?);
                Ok(document)
            }
        }
    }
}
