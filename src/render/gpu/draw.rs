//! Draws a frame, pass by pass and batch by batch. Reading a surface back is a separate call.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use glow::HasContext;

use super::batches::{BATCH_TIME, Batch, Batches};
use super::meshes::Buffers;
use super::picture::{Content, Presented};
use super::program::Program;
use super::scanout::Scanout;
use super::surfaces::FirstContent;
use super::target::Target;
use super::timing::{Cost, Timer, Workload};
use super::{Gpu, Reset, raster};
use crate::base::interface::{
    Blending, DENSE, Draw, Feed, Frame, Image, Pass, Peek, Plane, ProgramKey, Size, Stream, Surface,
};

/// GL keeps a flag for each kind of error, and has no more kinds than this.
const MOST_GL_ERRORS: usize = 8;

/// A frame that has been drawn, and is still on the GPU.
#[derive(Clone, Debug)]
pub struct Drawn {
    /// The last pass has drawn on this.
    pub surface: Surface,
    /// The GPU's time for the draws. Shadow maps are left out, since most frames do not draw them.
    pub cost: Duration,
    pub passes: Vec<Timed>,
}

/// A pass, or several in a row that have one name, as the faces of a cube do.
#[derive(Clone, Debug)]
pub struct Timed {
    pub name: Arc<str>,
    pub surface: Surface,
    /// What it took when it was last drawn.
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

/// It is asked between batches whether to go on, and is told what the whole frame looks like costing.
pub type GoOn<'g> = &'g dyn Fn(Duration) -> bool;

/// A pass whose program is in use and whose target is bound.
struct Underway<'u> {
    pass: &'u Pass,
    program: &'u Program,
    target: &'u Target,
    load: Workload,
    /// The bytes of each uniform block.
    blocks: Vec<Vec<u8>>,
}

impl Gpu {
    pub fn draw(&mut self, frame: &Frame, go_on: GoOn) -> Result<Drawn, Stopped> {
        self.surfaces.collect_dropped();
        let outcome = self.draw_passes(frame, go_on);
        self.checked(outcome)
    }

    /// Copies the first colour of a surface that has been drawn on into memory. It waits for the draws.
    pub fn read(&mut self, surface: &Surface) -> Result<Image, Stopped> {
        let image = self.drawn_target(surface)?.read(&self.gl);
        self.checked(Ok(image))
    }

    /// Makes a picture for the window of a surface that has been drawn on.
    pub fn present(&mut self, surface: Surface, shown_size: Size) -> Result<Presented, Stopped> {
        let target = self.drawn_target(&surface)?;
        let content = match self.share_group {
            Some(group) => Content::Shared(target.lend(&self.gl, group)?, self.backup.clone()),
            None if self.device.is_software() && surface.format.size != shown_size => {
                let draft = self.copy(&target);
                Content::Copied(self.copies.filled(shown_size, |large| draft.stretch_into(large)))
            }
            None => Content::Copied(self.copy(&target)),
        };
        self.checked(Ok(Presented { surface, shown_size, content }))
    }

    /// Makes sure that a picture outlives a reset. One that has stayed on the GPU is read back for that, once.
    pub fn back_up(&mut self, picture: &Presented) -> Result<Arc<Scanout>, Stopped> {
        let backup = match &picture.content {
            Content::Copied(scanout) => return Ok(Arc::clone(scanout)),
            Content::Shared(_, backup) => backup,
        };
        if let Some(scanout) = backup.image_of(&picture.surface) {
            return Ok(scanout);
        }
        let target = self.drawn_target(&picture.surface)?;
        let scanout = self.copy(&target);
        self.checked(Ok(()))?;
        backup.keep(&picture.surface, Arc::clone(&scanout));
        Ok(scanout)
    }

    fn copy(&mut self, target: &Target) -> Arc<Scanout> {
        self.copies.filled(target.format.size, |scanout| target.scan_out(&self.gl, scanout))
    }

    fn drawn_target(&self, surface: &Surface) -> Result<Rc<Target>, String> {
        let target = self.surfaces.find(surface).filter(|target| target.texture(Plane::COLOR).is_some());
        target.ok_or_else(|| "no colour has been drawn there".to_owned())
    }

    fn draw_passes(&mut self, frame: &Frame, go_on: GoOn) -> Result<Drawn, Stopped> {
        let mut passes: Vec<Timed> = Vec::new();
        let mut spent = Duration::ZERO;
        for pass in &frame.passes {
            let before = spent;
            let predict = |own: Duration| if pass.raster.casts { before } else { before + own };
            let timed = match self.draw_pass(pass, &|own| go_on(predict(own))) {
                Err(Stopped::CalledOff(own)) => return Err(Stopped::CalledOff(predict(own))),
                outcome => outcome?,
            };
            spent = predict(timed.cost);
            match passes.last_mut().filter(|last| last.name == timed.name) {
                Some(last) => *last = Timed { cost: last.cost + timed.cost, ..timed },
                None => passes.push(timed),
            }
        }
        let last = frame.passes.last().ok_or_else(|| "the frame has no pass".to_owned())?;
        Ok(Drawn { surface: last.surface.clone(), cost: spent, passes })
    }

    fn checked<T>(&mut self, outcome: Result<T, Stopped>) -> Result<T, Stopped> {
        // SAFETY: the context is current.
        let errors: Vec<u32> = std::iter::repeat_with(|| unsafe { self.gl.get_error() })
            .take(MOST_GL_ERRORS)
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

    fn draw_pass(&mut self, pass: &Pass, go_on: GoOn) -> Result<Timed, Stopped> {
        let gl = Rc::clone(&self.gl);
        let timed =
            |cost, is_reused| Timed { name: Arc::clone(&pass.name), surface: pass.surface.clone(), cost, is_reused };
        let content = if pass.clear.is_some() { FirstContent::Anything } else { FirstContent::Zeros };
        let target = self.surfaces.get(&gl, &pass.surface, content)?;
        if let Some(cost) = pass.content_hash.and_then(|hash| target.cost_if_it_holds(pass.face, hash)) {
            return Ok(timed(cost, true));
        }
        for (_, feed) in &pass.feeds {
            if let Feed::Drawn(surface, ..) = feed {
                self.surfaces.get(&gl, surface, FirstContent::Zeros)?;
            }
        }
        let program = self
            .program(&pass.program)
            .map_err(|messages| messages.into_iter().map(|message| message.text).collect::<String>())?;
        // SAFETY: the context is current, and the program is its own.
        unsafe { gl.use_program(Some(program.object.id)) };
        target.start(&gl, pass.face, pass.clear, program.reports_loops)?;
        raster::apply(&gl, pass.raster);
        let mut blocks: Vec<Vec<u8>> = program.reflection.blocks.iter().map(|block| vec![0; block.1]).collect();
        self.feed(&program, &pass.feeds, &mut blocks)?;
        let triangles = pass.draws.iter().map(|draw| triangles_of(draw).len()).sum();
        let load = Workload { size: target.format.size, triangles };
        let mut underway = Underway { pass, program: &program, target: &target, load, blocks };
        // A software renderer's timer cannot be trusted, and a guard's report must be read after each batch.
        let may_run_ahead = !self.device.is_software() && !program.reports_loops;
        let known = program.timing.borrow_mut().cost_of(&gl, load);
        let cost = match known.filter(|cost| may_run_ahead && *cost < BATCH_TIME) {
            Some(cost) => self.draw_without_waiting(&mut underway).map(|()| cost)?,
            None => self.draw_in_timed_batches(&mut underway, go_on)?,
        };
        if let Some(hash) = pass.content_hash {
            target.note_content(pass.face, hash, cost);
        }
        Ok(timed(cost, false))
    }

    /// The pass is known to be cheap. It is still flushed in parts, in case a new value has made it slow.
    fn draw_without_waiting(&mut self, underway: &mut Underway) -> Result<(), String> {
        let gl = Rc::clone(&self.gl);
        let timer = Timer::start(&gl)?;
        let mut batches = Batches::largest(underway.load.size, underway.load.triangles, underway.pass.raster.casts);
        let outcome = batches.try_for_each(|batch| {
            self.draw_batch(underway, &batch)?;
            // SAFETY: the context is current.
            unsafe { gl.flush() };
            Ok(())
        });
        timer.stop(&gl);
        underway.program.timing.borrow_mut().note_unread(timer);
        outcome
    }

    fn draw_in_timed_batches(&mut self, underway: &mut Underway, go_on: GoOn) -> Result<Duration, Stopped> {
        let gl = Rc::clone(&self.gl);
        let Underway { pass, program, target, load, .. } = *underway;
        let mut batches = batches_for(underway).paced(self.pace);
        let mut untimed = Duration::ZERO;
        while let Some(batch) = batches.due() {
            let timer = Timer::start(&gl)?;
            let outcome = self.draw_batch(underway, &batch);
            timer.stop(&gl);
            outcome?;
            let cost = program.timing.borrow_mut().wait(&gl, &timer, target.format.color);
            if self.reset().is_some() {
                return Err(Stopped::Lost);
            }
            if program.reports_loops
                && let Some(id) = target.stuck_loop(&gl, &batch.rows)
            {
                return Err(Stopped::Stuck(pass.program.key, id));
            }
            log::trace!("`{}` has drawn {batch:?} in {:?}", pass.name, cost.whole);
            untimed += cost.untimed;
            let predicted = batches.note(&batch, cost.whole);
            if batches.due().is_some() && !go_on(predicted) {
                return Err(Stopped::CalledOff(predicted));
            }
        }
        program.timing.borrow_mut().note_pass(load, Cost { whole: batches.cost, untimed });
        Ok(batches.cost)
    }

    /// A batch counts its triangles through all of the pass's draws.
    fn draw_batch(&mut self, underway: &mut Underway, batch: &Batch) -> Result<(), String> {
        underway.target.confine(&self.gl, &batch.rows);
        let mut before = 0;
        for draw in &underway.pass.draws {
            let own = triangles_of(draw);
            let within = |index: usize| own.start + index.saturating_sub(before).min(own.len());
            let triangles = within(batch.triangles.start)..within(batch.triangles.end);
            before += own.len();
            if !triangles.is_empty() {
                self.feed(underway.program, &draw.feeds, &mut underway.blocks)?;
                self.draw_mesh(underway, draw, triangles)?;
            }
        }
        Ok(())
    }

    fn draw_mesh(&mut self, underway: &Underway, draw: &Draw, triangles: Range<usize>) -> Result<(), String> {
        let Underway { pass, program, .. } = *underway;
        let gl = &self.gl;
        let buffers = self.meshes.get(&draw.mesh, (), || Ok(Buffers::default()))?;
        for (attribute, &location) in program.linked.interface.attributes.iter().zip(&program.reflection.locations) {
            let named = pass.streams.iter().find(|(name, _)| *name == attribute.name);
            let stream = named.map_or(Stream::Constant([0.0; 4]), |(_, stream)| *stream);
            buffers.wire(gl, &draw.mesh, location, attribute.ty, stream)?;
        }
        if let Some(Peek { view, pixel, place, .. }) = draw.peek {
            // SAFETY: the context is current.
            unsafe {
                gl.viewport(place.x - pixel.x, place.y - pixel.y, view.width as i32, view.height as i32);
                gl.scissor(place.x, place.y, 1, 1);
            }
        }
        let outcome = buffers.draw(gl, &draw.mesh, pass.primitive, triangles);
        // The next program must not inherit a stream that is too short.
        for &location in &program.reflection.locations {
            // SAFETY: the context is current.
            unsafe { gl.disable_vertex_attrib_array(location) };
        }
        outcome
    }
}

fn batches_for(underway: &Underway) -> Batches {
    let Underway { pass, program, load: Workload { size, triangles }, .. } = *underway;
    // Each draw counts its triangles from 0, so a shader that reads that count must have them all in one.
    let counts_triangles = || pass.program.stages.iter().any(|(_, text)| text.contains("gl_PrimitiveID"));
    if pass.raster.casts {
        Batches::of_depths(size, triangles)
    } else if triangles > DENSE && !counts_triangles() {
        Batches::of_triangles(size, triangles)
    } else if program.reports_loops {
        // A loop that ended last time may not end with today's values.
        Batches::of_guarded_rows(size, triangles)
    } else {
        let batches = Batches::of_rows(size, triangles, program.timing.borrow().pixel_cost(size));
        let keeps_depths = pass.surface.format.has_depth && pass.raster.tests_depth;
        if keeps_depths && pass.raster.blending == Blending::Off { batches.overlapping() } else { batches }
    }
}

fn triangles_of(draw: &Draw) -> Range<usize> {
    match draw.peek.and_then(|peek| peek.triangle) {
        Some(only) => only..only + 1,
        None => 0..draw.mesh.triangles().len(),
    }
}
