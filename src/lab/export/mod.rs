//! Stills and animations, a short step at a time. Knows nothing of threads or the UI.

mod sink;
mod timeline;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub use sink::FileFormat;
use sink::Sink;
pub use timeline::{Animation, Motion, Other, Timeline};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Image, Precision, Size};
use crate::lab::compare::Reference;
use crate::lab::{Legend, Showing};
use crate::render::compose::{Moment, Shot};
use crate::render::document::{Document, explain};
use crate::render::draw::{Renderer, Undrawn};
use crate::render::gpu::{GoOn, Gpu};

pub const MOST_FRAMES: u32 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub size: Size,
    /// With none it is a still.
    pub animation: Option<Animation>,
    /// The part of the animation to make, if not all.
    pub frames: Option<Range<u32>>,
    pub annotations: Annotations,
}

/// What is painted over each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    pub gizmos: bool,
    /// The names of the two sides of a comparison.
    pub labels: bool,
}

/// All that the annotations of one frame are made from.
pub struct Annotated<'a> {
    pub annotations: Annotations,
    pub document: &'a Document,
    pub showing: &'a Showing,
    pub reference: Option<&'a Reference>,
}

/// Paints them. The shell supplies it, since it is the window's own way of drawing them.
pub type Annotator = fn(&mut Image, &Annotated);

impl Plan {
    /// The kind of file that `path` names, if it can hold this.
    pub fn kind(&self, path: &Path) -> Result<FileFormat, Diagnostic> {
        let fault = |cause: String| Err(Diagnostic::about(path, Code::WrongCall, cause));
        let Ok(kind) = path
            .extension()
            .map_or(Ok(FileFormat::Png), |extension| extension.to_string_lossy().to_lowercase().parse())
        else {
            return fault("its name must end in .png, .exr, .gif or .mp4".into());
        };
        let count = self.animation.as_ref().map_or(1, Animation::count);
        match (&self.animation, &self.frames) {
            _ if count > MOST_FRAMES => fault(format!("it would have more than the limit of {MOST_FRAMES} frames")),
            (_, Some(frames)) if frames.is_empty() || frames.end > count => {
                fault(format!("the frames {frames:?} are not among the animation's 0..{count}"))
            }
            (Some(animation), _) if kind == FileFormat::Gif && animation.rate > 50.0 => {
                fault("a GIF has at most 50 frames a second".into())
            }
            _ => Ok(kind),
        }
    }
}

/// One that is dropped unfinished leaves nothing under the final name, and of numbered files only whole ones.
pub struct Export {
    path: PathBuf,
    timeline: Timeline,
    showing: Showing,
    precision: Precision,
    frames: Range<u32>,
    next: u32,
    sink: Sink,
    annotations: Annotations,
    pub annotator: Option<Annotator>,
    /// Of a still: how to read it, or why it shows nothing.
    pub legend: Option<Legend>,
    pub warning: Option<Diagnostic>,
}

impl Export {
    pub fn new(
        document: &Document,
        reference: Other,
        showing: Showing,
        plan: Plan,
        path: &Path,
    ) -> Result<Self, Diagnostic> {
        let kind = plan.kind(path)?;
        if kind == FileFormat::Exr && showing != Showing::Picture {
            return Err(Diagnostic::about(
                path,
                Code::WrongCall,
                "an EXR holds the shader's own values, not a view of the lab",
            ));
        }
        let frames = plan.frames.unwrap_or(0..plan.animation.as_ref().map_or(1, Animation::count));
        let rate = plan.animation.as_ref().map(|animation| animation.rate);
        let are_numbered = rate.is_some() && matches!(kind, FileFormat::Png | FileFormat::Exr);
        let documents = std::iter::once(document).chain(reference.map(|(_, other)| other));
        for input in documents.flat_map(Document::inputs) {
            let frame = sink::number_in(&input).filter(|frame| frames.contains(frame));
            let output =
                if are_numbered { frame.map(|frame| sink::numbered(path, frame, kind)) } else { Some(path.into()) };
            if let Some(output) = output {
                refuse_overwriting(&input, &output)?;
            }
        }
        Ok(Self {
            path: path.into(),
            timeline: Timeline::new(document, reference, plan.size, plan.animation)?,
            showing,
            precision: if kind == FileFormat::Exr { Precision::Floats } else { Precision::Bytes },
            next: frames.start,
            frames,
            sink: Sink::open(path, kind, plan.size, rate)?,
            annotations: if kind == FileFormat::Exr { Annotations::default() } else { plan.annotations },
            annotator: None,
            legend: None,
            warning: None,
        })
    }

    /// Makes a still of the frame that `document` is at, buffers and all, and not of one that is run up from the start.
    pub fn of_the_moment(self, document: &Document, reference: Other, moment: Moment) -> Self {
        Self { timeline: self.timeline.frozen(document, reference, moment), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        let of_frames = (self.next - self.frames.start) as f32 / self.frames.len() as f32;
        self.timeline.progress(self.frames.end - 1).unwrap_or(of_frames)
    }

    pub fn is_still(&self) -> bool {
        self.frames.len() == 1
    }

    pub fn is_drawn(&self) -> bool {
        self.next == self.frames.end
    }

    /// Draws one frame, or gets a little nearer to it.
    pub fn step(&mut self, gpu: &mut Gpu, go_on: GoOn) -> Result<(), Undrawn> {
        let Some(shot) = self.timeline.approach(gpu, self.next, go_on)? else { return Ok(()) };
        let shot = Shot { precision: self.precision, is_smooth: true, ..shot };
        let document = &self.timeline.document;
        let scene = document.drawable()?;
        let (drawn, legend) = self.showing.draw(gpu, document, self.timeline.follower().as_ref(), shot, go_on)?;
        let mut image = Renderer { gpu, pipeline: scene.pipeline, go_on }.read(&drawn.surface)?;
        if self.is_still() {
            self.legend = legend;
            if self.showing == Showing::Picture && explain::looks_blank(&image, scene.settings.view.background) {
                self.warning = explain::blank_picture(gpu, scene, shot.size);
            }
        }
        if let Some(annotator) = self.annotator.filter(|_| self.annotations != Annotations::default()) {
            let reference = self.timeline.reference();
            annotator(
                &mut image,
                &Annotated { annotations: self.annotations, document, showing: &self.showing, reference },
            );
        }
        self.sink.add(self.next, &image).map_err(Undrawn::Fault)?;
        self.next += 1;
        Ok(())
    }

    /// Gives the file its name.
    pub fn finish(self) -> Result<(), Diagnostic> {
        self.sink.finish()
    }
}

/// It is an error if `output` is the file `input`, under whatever name.
fn refuse_overwriting(input: &Path, output: &Path) -> Result<(), Diagnostic> {
    // Only a regular file can be an input, and to open anything else might wait for ever.
    if input.is_file() && output.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
        let fault =
            Diagnostic::about(output, Code::WrongCall, "the picture is made from this file, so it is not overwritten");
        return Err(fault.with_help("give the output another name".to_owned()));
    }
    Ok(())
}
