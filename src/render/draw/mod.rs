//! The last step of a save: from a frame to a surface on the GPU. Reading that back is a separate call.

mod previews;

use std::time::Duration;

use glam::Vec2;
pub use previews::{Enlarged, enlarge, preview};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{
    Blending, Feed, Filter, Format, Frame, Image, LLVMPIPE_TURNS, Pass, Plane, Precision, ProgramKey, Sampling,
    Surface, Wrap,
};
use crate::lang::glsl::graph::MOST_TURNS;
use crate::render::compile::Pipeline;
use crate::render::compose::built_in::{self, numbers};
use crate::render::compose::{Scene, Scope, Shot, compose};
use crate::render::gpu::{Device, Drawn, GoOn, Gpu, Stopped};

/// Offsets within a pixel, no two in one row or column. Shifting the projection smooths edges with the very program
/// that drew the quick picture, where multisampling would make some drivers compile it again.
const SAMPLES: [Vec2; 4] =
    [Vec2::new(-0.125, -0.375), Vec2::new(0.375, -0.125), Vec2::new(0.125, 0.375), Vec2::new(-0.375, 0.125)];

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq)]
pub enum Undrawn {
    /// It was called off, when one whole frame looked like costing this.
    CalledOff(Duration),
    ContextLost,
    /// The shader has no such view as was asked for, though its own picture may be sound.
    NoSuchView(Diagnostic),
    Fault(Diagnostic),
}

impl Undrawn {
    /// Says in the user's terms why the GPU has stopped drawing `pipeline`.
    pub fn new(stopped: Stopped, pipeline: &Pipeline, device: &Device) -> Self {
        match stopped {
            Stopped::CalledOff(cost) => Self::CalledOff(cost),
            Stopped::Lost => Self::ContextLost,
            Stopped::Failed(reason) => {
                Self::Fault(Diagnostic::about(&pipeline.main().analysis.main, Code::Link, reason))
            }
            Stopped::Stuck(key, id) => Self::Fault(overrun(pipeline, device, key, id)),
        }
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Self::Fault(fault) | Self::NoSuchView(fault) => fault,
            Self::CalledOff(_) => Diagnostic::error(Code::NoGl, "the drawing was called off"),
            Self::ContextLost => Diagnostic::error(Code::NoGl, "the GPU was reset while drawing"),
        }
    }
}

/// Draws one pipeline's frames on one GPU.
pub struct Renderer<'p> {
    pub gpu: &'p mut Gpu,
    pub pipeline: &'p Pipeline,
    pub go_on: GoOn<'p>,
}

impl Renderer<'_> {
    fn explained<T>(&self, outcome: Result<T, Stopped>) -> Result<T, Undrawn> {
        outcome.map_err(|stopped| Undrawn::new(stopped, self.pipeline, &self.gpu.device))
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<Drawn, Undrawn> {
        let outcome = self.gpu.draw(frame, self.go_on);
        self.explained(outcome)
    }

    /// Draws one of relight's own passes, and gives its surface.
    pub fn draw_pass(&mut self, pass: Pass) -> Result<Surface, Undrawn> {
        let outcome = self.gpu.draw(&Frame { passes: vec![pass] }, &|_| true);
        Ok(self.explained(outcome)?.surface)
    }

    pub fn read(&mut self, surface: &Surface) -> Result<Image, Undrawn> {
        let outcome = self.gpu.read(surface);
        self.explained(outcome)
    }
}

/// Composes and draws a picture, with smoothed edges if the shot asks for them.
pub fn draw(gpu: &mut Gpu, scene: Scene, shot: Shot, go_on: GoOn) -> Result<Drawn, Undrawn> {
    let mut renderer = Renderer { gpu, pipeline: scene.pipeline, go_on };
    if !shot.is_smooth || !scene.pipeline.has_edges() || shot.precision != Precision::Bytes {
        return renderer.draw(&compose(scene, shot, Vec2::ZERO));
    }
    let mean = Surface::new(Format::flat(shot.size, Precision::Shorts));
    let mut cost = Duration::ZERO;
    let mut passes = Vec::new();
    for (index, jitter) in SAMPLES.into_iter().enumerate() {
        if index > 0 && !go_on(cost) {
            return Err(Undrawn::CalledOff(cost));
        }
        // The sample before this one is let go first, so that its target can be used again.
        passes.clear();
        let sample = renderer.draw(&compose(scene, shot, jitter))?;
        let mut adding = scaled(sample.surface, 1.0 / SAMPLES.len() as f32, mean.clone());
        adding.clear = adding.clear.filter(|_| index == 0);
        adding.raster.blending = Blending::Add;
        renderer.draw_pass(adding)?;
        cost = sample.cost;
        passes = sample.passes;
    }
    let surface = renderer.draw_pass(scaled(mean, 1.0, Surface::new(Format::flat(shot.size, Precision::Bytes))))?;
    Ok(Drawn { surface, cost, passes })
}

/// Draws a picture, and copies it into memory.
pub fn photograph(gpu: &mut Gpu, scene: Scene, shot: Shot, go_on: GoOn) -> Result<Image, Undrawn> {
    let drawn = draw(gpu, scene, shot, go_on)?;
    Renderer { gpu, pipeline: scene.pipeline, go_on }.read(&drawn.surface)
}

/// Draws what later frames will read of this one, and no picture.
pub fn advance(gpu: &mut Gpu, scene: Scene, shot: Shot, go_on: GoOn) -> Result<(), Undrawn> {
    let frame = compose(scene, Shot { scope: Scope::Feedback, ..shot }, Vec2::ZERO);
    if !frame.passes.is_empty() {
        Renderer { gpu, pipeline: scene.pipeline, go_on }.draw(&frame)?;
    }
    Ok(())
}

/// Gives a built-in pass the texels of a surface, one for one.
pub fn texels(name: &str, surface: Surface) -> (std::sync::Arc<str>, Feed) {
    (name.into(), Feed::Drawn(surface, Plane::COLOR, Sampling::new(Wrap::Clamp, Filter::Nearest)))
}

fn scaled(picture: Surface, gain: f32, onto: Surface) -> Pass {
    built_in::cover("smoothing", &built_in::SCALED, onto, vec![texels("picture", picture), numbers("gain", &[gain])])
}

/// The error for a report from the loop guards of the program `key`.
fn overrun(pipeline: &Pipeline, device: &Device, key: ProgramKey, id: u8) -> Diagnostic {
    let pass = pipeline.passes().iter().find(|pass| pass.program.key == key).unwrap_or(pipeline.main());
    let live = &pass.analysis.live;
    let overrun = live.loops.overrun(id);
    let place = overrun.clone().and_then(|overrun| live.text(overrun.stage)?.place(overrun.keyword));
    let (most, help) = if device.cuts_loops_short() {
        (LLVMPIPE_TURNS, "llvmpipe, the software renderer, cuts loops short there. A GPU runs many more")
    } else {
        (MOST_TURNS, "more could hang the display. To lift the limit, write // @allow(endless-loop)")
    };
    let error = if overrun.is_some_and(|overrun| !overrun.ends) {
        Diagnostic::error(
            Code::EndlessLoop,
            format!("this loop had not ended when the limit of {most} turns was reached"),
        )
    } else {
        Diagnostic::error(Code::TooManyTurns, format!("the loops take more than {most} turns for one pixel or vertex"))
    };
    error.in_file(&pass.analysis.main).at(place).with_help(help.to_owned())
}
