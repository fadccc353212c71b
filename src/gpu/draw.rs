//! Draws a frame. A pass that may be slow goes in bands of rows, because one long draw holds up every other program on
//! the GPU, and cannot be called off.

use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glow::HasContext;

use super::meshes::Buffers;
use super::object::Object;
use super::program::Program;
use super::reflect::Slot;
use super::target::{Format, Target};
use super::{Gpu, textures, uniforms};
use crate::interface::{Feed, Feeds, Frame, Image, Pass, Peek, Stream};

const BAND_TIME: Duration = Duration::from_millis(35);
/// The first band of a program whose cost is unknown, and the least of any band.
const LEAST_BAND_PIXELS: u32 = 16_000;
/// The window's picture, a reduced one, thumbnails and trials.
const MOST_TARGETS: usize = 4;

#[derive(Clone, Debug)]
pub struct Drawn {
    pub image: Image,
    /// The GPU's time for the draws, by its own timer.
    pub cost: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// The guard with this id gave up on its loop.
    Stuck(u8),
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

impl Gpu {
    /// `go_on` is asked between bands, and is told what the whole frame looks like costing.
    pub fn draw(&mut self, frame: &Frame, go_on: &dyn Fn(Duration) -> bool) -> Result<Drawn, Stopped> {
        let outcome = self.draw_passes(frame, go_on);
        // SAFETY: the context is current.
        let errors: Vec<u32> = std::iter::repeat_with(|| unsafe { self.gl.get_error() })
            .take(8)
            .take_while(|&error| error != glow::NO_ERROR)
            .collect();
        self.is_lost |= errors.contains(&glow::CONTEXT_LOST);
        match errors.first() {
            _ if self.is_lost => Err(Stopped::Lost),
            Some(&glow::OUT_OF_MEMORY) => Err(Stopped::Failed("the GPU is out of memory".into())),
            Some(error) if outcome.is_ok() => {
                Err(Stopped::Failed(format!("the driver refused to draw it (GL error {error:#06x})")))
            }
            _ => outcome,
        }
    }

    fn draw_passes(&mut self, frame: &Frame, go_on: &dyn Fn(Duration) -> bool) -> Result<Drawn, Stopped> {
        let (mut cost, mut last) = (Duration::ZERO, None);
        for pass in &frame.passes {
            let program = self
                .program(&pass.program)
                .map_err(|messages| messages.into_iter().map(|message| message.text).collect::<String>())?;
            let target = self.target(Format {
                size: frame.size,
                precision: frame.precision,
                has_depth: pass.has_depth,
                has_reports: program.reports_loops,
            })?;
            cost += self.draw_in_bands(pass, &program, &target, go_on)?;
            last = Some(target);
        }
        Ok(Drawn { image: last.ok_or("the frame has no pass".to_owned())?.read(&self.gl), cost })
    }

    fn target(&mut self, format: Format) -> Result<Rc<Target>, String> {
        let target = match self.targets.iter().position(|target| target.format == format) {
            Some(index) => self.targets.remove(index),
            None => Rc::new(Target::new(&self.gl, format)?),
        };
        self.targets.drain(..self.targets.len().saturating_sub(MOST_TARGETS - 1));
        self.targets.push(Rc::clone(&target));
        Ok(target)
    }

    fn draw_in_bands(
        &mut self,
        pass: &Pass,
        program: &Program,
        target: &Target,
        go_on: &dyn Fn(Duration) -> bool,
    ) -> Result<Duration, Stopped> {
        let (gl, size) = (Rc::clone(&self.gl), target.format.size);
        // SAFETY: the context is current, and the program is its own.
        let timer = unsafe {
            gl.use_program(Some(program.object.id));
            Object::new(&gl, gl.create_query())?
        };
        target.start(&gl, pass.background);
        let mut blocks: Vec<Vec<u8>> = program.reflection.blocks.iter().map(|block| vec![0; block.1]).collect();
        self.feed(program, &pass.feeds, &mut blocks)?;
        let least_rows = (LEAST_BAND_PIXELS / size.width).max(1);
        let rows_in_time =
            |row_cost: Duration| ((BAND_TIME.as_secs_f64() / row_cost.as_secs_f64().max(1e-9)) as u32).max(least_rows);
        // A loop that ended last time may not end with today's values.
        let known = program.cost.get().filter(|(before, _)| before.area() * 4 >= size.area() && !program.reports_loops);
        let mut rows = known.map_or(least_rows, |(before, cost)| {
            rows_in_time(cost.mul_f64(f64::from(size.width) / before.area() as f64))
        });
        // The middle is the likeliest to show the true cost, so bands go from there to the top, and then from the bottom.
        let first = if rows >= size.height { 0 } else { (size.height - rows) / 2 };
        let (mut done, mut cost) = (0, Duration::ZERO);
        while done < size.height {
            let start = (first + done) % size.height;
            let band = start..start.saturating_add(rows).min(if start < first { first } else { size.height });
            let band_cost = self.draw_band(pass, program, target, &band, (&timer, &mut blocks))?;
            (done, cost, rows) =
                (done + band.len() as u32, cost + band_cost, rows_in_time(band_cost / band.len() as u32));
            if let Some(id) = target.stuck_loop(&gl, &band) {
                return Err(Stopped::Stuck(id));
            }
            let predicted = cost.mul_f64(f64::from(size.height) / f64::from(done));
            if done < size.height && !go_on(predicted) {
                return Err(Stopped::CalledOff(predicted));
            }
        }
        // A trial of a few pixels says less than the last whole picture did.
        program
            .cost
            .set(program.cost.get().filter(|(before, _)| before.area() > 64 * size.area()).or(Some((size, cost))));
        Ok(cost)
    }

    fn draw_band(
        &mut self,
        pass: &Pass,
        program: &Program,
        target: &Target,
        rows: &Range<u32>,
        (timer, blocks): (&Object<glow::Query>, &mut [Vec<u8>]),
    ) -> Result<Duration, String> {
        let (gl, started) = (Rc::clone(&self.gl), Instant::now());
        target.confine(&gl, rows);
        // SAFETY: the context is current.
        unsafe { gl.begin_query(glow::TIME_ELAPSED, timer.id) };
        let drawn = pass.draws.iter().try_for_each(|draw| {
            self.feed(program, &draw.feeds, blocks)?;
            let buffers = self.meshes.get(&draw.mesh, (), || Buffers::new(&gl, &draw.mesh))?;
            for (attribute, &location) in program.linked.interface.attributes.iter().zip(&program.reflection.locations)
            {
                let stream = pass
                    .streams
                    .iter()
                    .find(|stream| stream.0 == attribute.name)
                    .map_or(Stream::Constant([0.0; 4]), |stream| stream.1);
                buffers.wire(&gl, &draw.mesh, location, attribute.ty, stream)?;
            }
            // SAFETY: the context is current, each enabled stream covers the mesh, and its indices are in range. The
            // streams are then disabled, so that the next program does not inherit one that is too short.
            unsafe {
                gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffers.indices.id));
                if let Some(Peek { view, pixel, place, .. }) = draw.peek {
                    gl.viewport(place.x - pixel.x, place.y - pixel.y, view.width as i32, view.height as i32);
                    gl.scissor(place.x, place.y, 1, 1);
                }
                let (first, count) =
                    draw.peek.and_then(|peek| peek.triangle).map_or((0, draw.mesh.indices.len()), |only| (3 * only, 3));
                gl.draw_elements(glow::TRIANGLES, count as i32, glow::UNSIGNED_INT, 4 * first as i32);
                program.reflection.locations.iter().for_each(|&location| gl.disable_vertex_attrib_array(location));
            }
            Ok(())
        });
        // SAFETY: the context is current, and the query was begun above. Asking for its result waits for the draws.
        let nanoseconds = unsafe {
            gl.end_query(glow::TIME_ELAPSED);
            gl.get_query_parameter_u32(timer.id, glow::QUERY_RESULT)
        };
        // The timer holds only four seconds, and a software driver's covers only its last tile. The clock has neither
        // fault, but at a first draw it counts the compile that drivers put off until then.
        let (waited, timed) = (started.elapsed(), Duration::from_nanos(nanoseconds.into()));
        let is_warm = !program.drawn_into.borrow_mut().insert(target.format.precision);
        let is_doubtful = nanoseconds == 0 || waited.as_secs() >= 4 || (is_warm && waited > 2 * timed);
        drawn.map(|()| if is_doubtful { waited } else { timed.min(waited) })
    }

    fn feed(&mut self, program: &Program, feeds: &Feeds, blocks: &mut [Vec<u8>]) -> Result<(), String> {
        let gl = &self.gl;
        for (name, feed) in feeds {
            for &(ty, slot) in program.reflection.slots.get(&**name).into_iter().flatten() {
                match (feed, slot, ty.sampler()) {
                    (Feed::Numbers(values), Slot::Plain(location), _) => uniforms::set(gl, location, ty, values),
                    (Feed::Numbers(values), Slot::InBlock { block, offset, strides }, _) => {
                        uniforms::pack(&mut blocks[block], offset, strides, ty, values)
                    }
                    // SAFETY: the context is current, and the linker has checked that there are enough units.
                    (&Feed::Image(ref image, wrap), Slot::Unit(unit), Some(sampler)) => unsafe {
                        gl.active_texture(glow::TEXTURE0 + unit);
                        let texture =
                            self.textures.get(image, (sampler, wrap), || textures::upload(gl, image, sampler, wrap))?;
                        gl.bind_texture(textures::target(sampler), Some(texture.id));
                    },
                    _ => {}
                }
            }
        }
        let has_numbers = feeds.iter().any(|feed| matches!(feed.1, Feed::Numbers(_)));
        for (binding, ((buffer, _), bytes)) in
            program.reflection.blocks.iter().zip(blocks).enumerate().filter(|_| has_numbers)
        {
            // SAFETY: the context is current.
            unsafe {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, binding as u32, Some(buffer.id));
                gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, bytes, glow::STREAM_DRAW);
            }
        }
        Ok(())
    }
}
