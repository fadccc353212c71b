//! A document's picture.

use std::time::Duration;

use glam::Vec2;

use super::{Document, Moment, Reach};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{DENSE, Frame, LLVMPIPE_TURNS, Precision, ProgramKey, Size, Texels};
use crate::lang::glsl::graph::MOST_TURNS;
use crate::render::gpu::{Device, Drawn, GoOn, Gpu, Stopped};

/// Offsets within a pixel, no two in one row or column. Shifting the projection smooths edges with the very program
/// that drew the quick picture, where multisampling would make some drivers compile it again.
const SAMPLES: [Vec2; 4] =
    [Vec2::new(-0.125, -0.375), Vec2::new(0.375, -0.125), Vec2::new(0.125, 0.375), Vec2::new(-0.375, 0.125)];

/// The background's alpha in a picture of floats. No shader is likely to write it.
pub const UNDRAWN: f32 = -4711.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub size: Size,
    pub precision: Precision,
    pub is_smooth: bool,
    pub reach: Reach,
    /// With none it is a trial: the first frame, on surfaces that are thrown away.
    pub moment: Option<Moment>,
}

impl Shot {
    pub fn plain(size: Size) -> Self {
        Self { size, precision: Precision::Bytes, is_smooth: false, reach: Reach::Whole, moment: None }
    }

    /// Just what the shader writes, to be measured.
    pub fn in_floats(self) -> Self {
        Self { precision: Precision::Floats, reach: Reach::Main, ..self }
    }

    /// As `render` writes it, and as the window shows it at rest.
    pub fn finished(size: Size) -> Self {
        Self { is_smooth: true, ..Self::plain(size) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unpainted {
    /// With what one whole frame looked like costing.
    CalledOff(Duration),
    ContextLost,
    Fault(Diagnostic),
}

impl Unpainted {
    pub fn into_diagnostic(self) -> Diagnostic {
        if let Self::Fault(fault) = self {
            fault
        } else {
            Diagnostic::error(Code::NoGl, "the GPU was reset while drawing")
        }
    }
}

impl Document {
    /// `go_on` is asked now and then, and is told what one whole frame looks like costing.
    pub fn draw(&self, gpu: &mut Gpu, frame: &Frame, go_on: GoOn) -> Result<Drawn, Unpainted> {
        gpu.draw(frame, go_on).map_err(|stopped| self.unpainted(&gpu.device, stopped))
    }

    /// Draws what later frames will read of this one, and no picture.
    pub fn advance(&self, gpu: &mut Gpu, shot: Shot, go_on: GoOn) -> Result<(), Unpainted> {
        let frame = self.frame(Shot { reach: Reach::Feedback, ..shot }, Vec2::ZERO)?;
        gpu.run(&frame, go_on).map(drop).map_err(|stopped| self.unpainted(&gpu.device, stopped))
    }

    fn unpainted(&self, device: &Device, stopped: Stopped) -> Unpainted {
        match stopped {
            Stopped::CalledOff(cost) => Unpainted::CalledOff(cost),
            Stopped::Lost => Unpainted::ContextLost,
            Stopped::Failed(reason) => Unpainted::Fault(Diagnostic::about(self.main(), Code::Link, reason)),
            Stopped::Stuck(key, id) => Unpainted::Fault(self.overrun(device, key, id)),
        }
    }

    /// The error for a report from the loop guards of the program `key`.
    fn overrun(&self, device: &Device, key: ProgramKey, id: u8) -> Diagnostic {
        let pass = self.shader.iter().flat_map(|shader| shader.passes()).find(|pass| pass.program.key == key);
        let live = pass.map(|pass| &pass.code.live);
        let overrun = live.and_then(|live| live.loops.overrun(id));
        let place = live.zip(overrun.clone()).and_then(|(live, own)| live.text(own.stage)?.place(own.keyword));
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
            Diagnostic::error(
                Code::TooManyTurns,
                format!("the loops take more than {most} turns for one pixel or vertex"),
            )
        };
        error.in_file(self.main()).at(place).with_help(help.to_owned())
    }

    pub fn paint(&self, gpu: &mut Gpu, shot: Shot, go_on: GoOn) -> Result<Drawn, Unpainted> {
        let mut draw = |jitter| self.draw(gpu, &self.frame(shot, jitter)?, go_on);
        if !shot.is_smooth
            || !self.shader.as_ref().is_some_and(|shader| shader.has_edges())
            || shot.precision != Precision::Bytes
        {
            return draw(Vec2::ZERO);
        }
        let (mut sums, [jitters @ .., last_jitter]) = (vec![0_u16; 4 * shot.size.area()], SAMPLES);
        for jitter in jitters {
            let drawn = draw(jitter)?;
            if let Texels::Bytes(texels) = &drawn.image.texels {
                sums.iter_mut().zip(texels.as_flattened()).for_each(|(sum, level)| *sum += u16::from(*level));
            }
            if !go_on(drawn.cost) {
                return Err(Unpainted::CalledOff(drawn.cost));
            }
        }
        let mut drawn = draw(last_jitter)?;
        if let Texels::Bytes(texels) = &mut drawn.image.texels {
            let mean = |sum: u16| ((sum + 2) / SAMPLES.len() as u16) as u8;
            texels
                .as_flattened_mut()
                .iter_mut()
                .zip(sums)
                .for_each(|(level, sum)| *level = mean(sum + u16::from(*level)));
        }
        Ok(drawn)
    }

    /// Whether a smaller picture is any quicker to draw, and leaves the buffers as they should be.
    pub fn can_be_reduced(&self) -> bool {
        self.triangles() <= DENSE && !self.has_feedback()
    }
}
