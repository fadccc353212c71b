//! Draws a frame, pass by pass and batch by batch.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glow::HasContext;

use super::batches::{Batch, Batches};
use super::meshes::Buffers;
use super::object::Object;
use super::program::Program;
use super::target::Target;
use super::{Gpu, Reset, raster};
use crate::base::interface::{DENSE, Draw, Feed, Frame, Image, Pass, Peek, ProgramKey, Stream, Surface};

/// The window's picture, a reduced one, thumbnails and trials.
const MOST_TARGETS: usize = 4;

#[derive(Clone, Debug)]
pub struct Drawn {
    pub image: Image,
    /// The GPU's time for the draws, by its own timer. Shadow maps are left out, since most frames do not draw them.
    pub cost: Duration,
    pub passes: Vec<Timed>,
}

/// A pass, or several in a row that have one name, as the faces of a cube do.
#[derive(Clone, Debug)]
pub struct Timed {
    pub name: Arc<str>,
    pub surface: Surface,
    /// When it was last drawn.
    pub cost: Duration,
    /// It was not drawn again for this frame.
    pub is_reused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// In this program, the guard with this id gave up on its loop.
    Stuck(ProgramKey, u8),
    /// The caller called it off, when the whole frame looked like costing this.
    CalledOff(Duration),
    /// The GPU has been reset. Nothing more can be done with this context.
    Lost,
    Failed(String),
}

impl From<String> for Stopped {
    fn from(reason: String) -> Self {
        Self::Failed(reason)
    }
}

pub type GoOn<'g> = &'g dyn Fn(Duration) -> bool;

impl Gpu {
    /// `go_on` is asked between batches, and is told what the whole frame looks like costing.
    pub fn draw(&mut self, frame: &Frame, go_on: GoOn) -> Result<Drawn, Stopped> {
        let passes = self.run(frame, go_on)?;
        let last = frame.passes.last().ok_or("the frame has no pass".to_owned())?;
        let image = self.target(&last.surface)?.read(&self.gl);
        let casts = |timed: &&Timed| frame.passes.iter().any(|pass| pass.raster.casts && pass.name == timed.name);
        let cost = passes.iter().filter(|timed| !casts(timed)).map(|timed| timed.cost).sum();
        self.checked(Ok(Drawn { image, cost, passes }))
    }

    /// As [`Gpu::draw`], only for the sake of the surfaces that are kept.
    pub fn run(&mut self, frame: &Frame, go_on: GoOn) -> Result<Vec<Timed>, Stopped> {
        self.kept.forget_dropped();
        let (mut timed, mut spent): (Vec<Timed>, _) = (Vec::new(), Duration::ZERO);
        let outcome = frame.passes.iter().try_for_each(|pass| {
            let predict = |own: Duration| if pass.raster.casts { spent } else { spent + own };
            let (cost, is_reused) =
                self.draw_pass(pass, &|own| go_on(predict(own))).map_err(|stopped| match stopped {
                    Stopped::CalledOff(own) => Stopped::CalledOff(predict(own)),
                    other => other,
                })?;
            spent = predict(cost);
            match timed.last_mut().filter(|last| last.name == pass.name) {
                Some(last) => (last.cost, last.surface) = (last.cost + cost, pass.surface.clone()),
                None => {
                    timed.push(Timed { name: Arc::clone(&pass.name), surface: pass.surface.clone(), cost, is_reused })
                }
            }
            Ok(())
        });
        self.checked(outcome.map(|()| timed))
    }

    fn checked<T>(&mut self, outcome: Result<T, Stopped>) -> Result<T, Stopped> {
        // SAFETY: the context is current.
        let errors: Vec<u32> = std::iter::repeat_with(|| unsafe { self.gl.get_error() })
            .take(8)
            .take_while(|&error| error != glow::NO_ERROR)
            .collect();
        if self.reset().is_none() && errors.contains(&glow::CONTEXT_LOST) {
            self.reset = Some(Reset::Guilty);
        }
        match errors.first() {
            _ if self.reset.is_some() => Err(Stopped::Lost),
            Some(&glow::OUT_OF_MEMORY) => Err(Stopped::Failed("the GPU is out of memory".into())),
            Some(error) if outcome.is_ok() => {
                Err(Stopped::Failed(format!("the driver refused to draw it (GL error {error:#06x})")))
            }
            _ => outcome,
        }
    }

    fn target(&mut self, Surface { home, format }: &Surface) -> Result<Rc<Target>, String> {
        if let Some((owner, index)) = home {
            return Ok(match self.kept.find(owner, *index) {
                Some(target) if target.format == *format => target,
                before => self.kept.insert(owner, *index, Target::succeeding(&self.gl, *format, before.as_deref())?),
            });
        }
        let target = match self.targets.iter().position(|target| target.format == *format) {
            Some(index) => self.targets.remove(index),
            None => Rc::new(Target::new(&self.gl, *format)?),
        };
        self.targets.drain(..self.targets.len().saturating_sub(MOST_TARGETS - 1));
        self.targets.push(Rc::clone(&target));
        Ok(target)
    }

    /// Returns its cost, and whether it was there already.
    fn draw_pass(&mut self, pass: &Pass, go_on: GoOn) -> Result<(Duration, bool), Stopped> {
        let (gl, target) = (Rc::clone(&self.gl), self.target(&pass.surface)?);
        if let Some((_, cost)) =
            target.content_hashs[pass.face].get().filter(|drawn| Some(drawn.0) == pass.content_hash)
        {
            return Ok((cost, true));
        }
        for (_, feed) in &pass.feeds {
            if let Feed::Drawn(surface, ..) = feed {
                self.target(surface)?;
            }
        }
        let program = self
            .program(&pass.program)
            .map_err(|messages| messages.into_iter().map(|message| message.text).collect::<String>())?;
        // SAFETY: the context is current, and the program is its own.
        unsafe { gl.use_program(Some(program.object.id)) };
        target.start(&gl, pass.face, pass.clear, program.reports_loops)?;
        raster::apply(&gl, pass.raster);
        let cost = self.draw_in_batches(pass, &program, &target, go_on)?;
        target.content_hashs[pass.face].set(pass.content_hash.map(|content_hash| (content_hash, cost)));
        Ok((cost, false))
    }

    fn draw_in_batches(
        &mut self,
        pass: &Pass,
        program: &Program,
        target: &Target,
        go_on: GoOn,
    ) -> Result<Duration, Stopped> {
        let (gl, size) = (Rc::clone(&self.gl), target.format.size);
        let mut blocks: Vec<Vec<u8>> = program.reflection.blocks.iter().map(|block| vec![0; block.1]).collect();
        self.feed(program, &pass.feeds, &mut blocks)?;
        let count: usize = pass.draws.iter().map(|draw| triangles_of(draw).len()).sum();
        // Each draw counts its triangles from 0, so a shader that reads that count must have them all in one.
        let counts_triangles = || pass.program.stages.iter().any(|(_, text)| text.contains("gl_PrimitiveID"));
        let mut batches = if pass.raster.casts {
            Batches::of_depths(size, count)
        } else if count > DENSE && !counts_triangles() {
            Batches::of_triangles(size, count)
        } else if program.reports_loops {
            // A loop that ended last time may not end with today's values.
            Batches::of_guarded_rows(size, count)
        } else {
            let known = program.cost.get().filter(|(before, _)| before.area() * 4 >= size.area());
            Batches::of_rows(size, count, known.map(|(before, cost)| cost.as_secs_f64() / before.area() as f64))
        };
        while let Some(batch) = batches.due() {
            let Batch { rows, triangles } = batch.clone();
            target.confine(&gl, &rows);
            let cost = self.timed(program, target, |gpu| gpu.draw_triangles(pass, program, triangles, &mut blocks))?;
            if self.reset().is_some() {
                return Err(Stopped::Lost);
            }
            if let Some(id) = program.reports_loops.then(|| target.stuck_loop(&gl, &rows)).flatten() {
                return Err(Stopped::Stuck(pass.program.key, id));
            }
            let predicted = batches.note(&batch, cost);
            if batches.due().is_some() && !go_on(predicted) {
                return Err(Stopped::CalledOff(predicted));
            }
        }
        // A trial of a few pixels says less than the last whole picture did.
        let kept = program.cost.get().filter(|(before, _)| before.area() > 64 * size.area());
        program.cost.set(kept.or(Some((size, batches.cost))));
        Ok(batches.cost)
    }

    fn timed(
        &mut self,
        program: &Program,
        target: &Target,
        draw: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<Duration, String> {
        let (gl, started) = (Rc::clone(&self.gl), Instant::now());
        // SAFETY: the context is current. Asking for the query's result waits for the draws.
        let (drawn, nanoseconds) = unsafe {
            let timer = Object::new(&gl, gl.create_query())?;
            gl.begin_query(glow::TIME_ELAPSED, timer.id);
            let drawn = draw(self);
            gl.end_query(glow::TIME_ELAPSED);
            (drawn, gl.get_query_parameter_u32(timer.id, glow::QUERY_RESULT))
        };
        // The timer holds only four seconds, and a software driver's covers only its last tile. The clock has neither
        // fault, but at a first draw it counts the compile that drivers put off until then.
        let (waited, timed) = (started.elapsed(), Duration::from_nanos(nanoseconds.into()));
        let is_warm = !program.drawn_into.borrow_mut().insert(target.format.color);
        let is_doubtful = nanoseconds == 0 || waited.as_secs() >= 4 || (is_warm && waited > 2 * timed);
        drawn.map(|()| if is_doubtful { waited } else { timed.min(waited) })
    }

    /// `wanted` counts through all of the pass's draws.
    fn draw_triangles(
        &mut self,
        pass: &Pass,
        program: &Program,
        wanted: Range<usize>,
        blocks: &mut [Vec<u8>],
    ) -> Result<(), String> {
        let (gl, mut before) = (Rc::clone(&self.gl), 0);
        for draw in &pass.draws {
            let own = triangles_of(draw);
            let [start, end] =
                [wanted.start, wanted.end].map(|at| own.start + at.saturating_sub(before).min(own.len()));
            before += own.len();
            if start == end {
                continue;
            }
            self.feed(program, &draw.feeds, blocks)?;
            let buffers = self.meshes.get(&draw.mesh, (), || Ok(Buffers::default()))?;
            for (attribute, &location) in program.linked.interface.attributes.iter().zip(&program.reflection.locations)
            {
                let stream = pass.streams.iter().find(|stream| stream.0 == attribute.name);
                buffers.wire(
                    &gl,
                    &draw.mesh,
                    location,
                    attribute.ty,
                    stream.map_or(Stream::Constant([0.0; 4]), |stream| stream.1),
                )?;
            }
            if let Some(Peek { view, pixel, place, .. }) = draw.peek {
                // SAFETY: the context is current.
                unsafe {
                    gl.viewport(place.x - pixel.x, place.y - pixel.y, view.width as i32, view.height as i32);
                    gl.scissor(place.x, place.y, 1, 1);
                }
            }
            let drawn = buffers.draw(&gl, &draw.mesh, pass.primitive, start..end);
            // SAFETY: the context is current. The next program must not inherit a stream that is too short.
            program
                .reflection
                .locations
                .iter()
                .for_each(|&location| unsafe { gl.disable_vertex_attrib_array(location) });
            drawn?;
        }
        Ok(())
    }
}

fn triangles_of(draw: &Draw) -> Range<usize> {
    draw.peek.and_then(|peek| peek.triangle).map_or(0..draw.mesh.triangles().len(), |only| only..only + 1)
}
