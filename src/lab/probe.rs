//! Asks the instrumented shader for its values: all of them at one pixel, or one of them at every pixel.

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::base::interface::{Draw, Feed, Feeds, Format, Frame, Mesh, Peek, Size, Surface};
use crate::lang::rewrite::probe::Note;
use crate::lang::source::Spot;
use crate::render::compose::{Scene, Shot, UNDRAWN, compose};
use crate::render::document::{Document, probing};
use crate::render::draw::{Renderer, Undrawn};
use crate::render::gpu::{Drawn, GoOn, Gpu};

pub const MOST_VALUES: usize = 1000;
/// Answers in a row of the target. Each has a block of 2 by 2 pixels, so that derivatives are as in the picture.
const ROW: usize = 64;

/// As `assets/glsl/probe.glsl` numbers them.
#[derive(Clone, Copy)]
enum Question {
    Surface,
    Site,
    Value,
    Variable,
}

impl Question {
    fn feeds(self, about: usize, part: usize, shift: IVec2) -> Feeds {
        vec![
            ("rlx_probe".into(), Feed::Numbers(vec![f64::from(self as u8), about as f64, part as f64])),
            ("rlx_shift".into(), Feed::Numbers(vec![shift.x.into(), shift.y.into(), 0.0, 0.0])),
        ]
    }
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub name: String,
    pub spot: Option<Spot>,
    /// Counts the times that its line has run, from 1: calls, and turns of a loop.
    pub visit: usize,
    pub value: Vec<f32>,
}

impl Reading {
    /// Its name without that of its function.
    pub fn variable(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(_, variable)| variable)
    }

    pub fn label(&self) -> String {
        if self.visit == 1 { self.name.clone() } else { format!("{} (visit {})", self.name, self.visit) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Probed {
    /// In the order in which the shader came to them. Empty where nothing is drawn.
    pub readings: Vec<Reading>,
    /// Values past `MOST_VALUES`.
    pub left_out: usize,
    /// The model's position and normal there.
    pub surface: Option<(Vec3, Vec3)>,
}

/// `pixel` counts from the bottom left.
pub fn pixel(gpu: &mut Gpu, document: &Document, shot: Shot, pixel: IVec2) -> Result<Probed, Diagnostic> {
    let (document, notes) = probing(gpu, document)?;
    let scene = document.drawable().map_err(Undrawn::into_diagnostic)?;
    let frame = compose(scene, shot.in_floats(), Vec2::ZERO);
    let Some(parts) = frame.passes.last().map(|pass| &pass.draws) else { return Ok(Probed::default()) };
    let renderer = Renderer { gpu, pipeline: scene.pipeline, go_on: &|_| true };
    let mut inquiry = Inquiry { renderer, frame: &frame, parts, size: shot.size, pixel };
    let in_each_part = (0..parts.len()).map(|part| inquiry.ask(Question::Surface, 0, 0, part, None)).collect();
    let found = inquiry.answers(in_each_part, 1)?[0];
    if found.w == UNDRAWN {
        return Ok(Probed::default());
    }
    let count = found.x as usize;
    let part = (found.z as usize).min(parts.len() - 1);
    let mesh = &parts[part].mesh;
    // A geometry shader numbers its own triangles.
    let is_direct = scene.pipeline.main().program.stages.len() == 2;
    let triangle = Some(found.y as usize).filter(|triangle| is_direct && *triangle < mesh.triangles().len());
    let slots = 2 * count.min(MOST_VALUES);
    let ask = |slot| inquiry.ask([Question::Site, Question::Value][slot % 2], slot / 2, slot, part, triangle);
    let questions = (0..slots).map(ask).collect();
    let readings = readings(&inquiry.answers(questions, slots)?, &notes);
    let place = (pixel.as_vec2() + 0.5) / shot.size.as_vec2() * 2.0 - 1.0;
    let surface = triangle.and_then(|triangle| surface_at(scene, mesh, triangle, shot.size, place));
    Ok(Probed { readings, left_out: count.saturating_sub(MOST_VALUES), surface })
}

/// Puts questions about one pixel to a program that has been instrumented. Each answer lands on a slot of its own.
struct Inquiry<'i> {
    renderer: Renderer<'i>,
    frame: &'i Frame,
    parts: &'i [Draw],
    size: Size,
    pixel: IVec2,
}

impl Inquiry<'_> {
    /// A slot has the same place in its block of two by two as the pixel has, so that derivatives come out the same.
    fn place(&self, slot: usize) -> IVec2 {
        2 * IVec2::new((slot % ROW) as i32, (slot / ROW) as i32) + (self.pixel & 1)
    }

    fn ask(&self, question: Question, about: usize, slot: usize, part: usize, triangle: Option<usize>) -> Draw {
        let place = self.place(slot);
        let mut draw = self.parts[part].clone();
        draw.feeds.extend(question.feeds(about, part, self.pixel - place));
        draw.peek = Some(Peek { view: self.size, pixel: self.pixel, place, triangle });
        draw
    }

    fn answers(&mut self, questions: Vec<Draw>, slots: usize) -> Result<Vec<Vec4>, Diagnostic> {
        let mut frame = self.frame.clone();
        if let Some(pass) = frame.passes.last_mut() {
            let size = Size::new(2 * ROW as u32, 2 * (slots / ROW + 1) as u32);
            pass.surface = Surface::new(Format { size, ..pass.surface.format });
            pass.draws = questions;
        }
        let drawn = self.renderer.draw(&frame).map_err(Undrawn::into_diagnostic)?;
        let image = self.renderer.read(&drawn.surface).map_err(Undrawn::into_diagnostic)?;
        Ok((0..slots).map(|slot| self.place(slot)).map(|at| image.texel(at.x as u32, at.y as u32)).collect())
    }
}

/// `answers` has the site and then the value of each assignment that was run.
fn readings(answers: &[Vec4], notes: &[Note]) -> Vec<Reading> {
    let mut visits = vec![0; notes.len()];
    let mut readings = Vec::new();
    for [site, value] in answers.as_chunks().0 {
        let index = site.x as usize;
        let Some(note) = notes.get(index).filter(|_| site.w != UNDRAWN) else { continue };
        visits[index] += 1;
        let value = value.to_array()[..note.components].into();
        readings.push(Reading { name: note.name.clone(), spot: note.spot.clone(), visit: visits[index], value });
    }
    readings
}

/// The position and the normal of a triangle at a `place` in the picture, which runs from -1 to 1.
fn surface_at(scene: Scene, mesh: &Mesh, triangle: usize, size: Size, place: Vec2) -> Option<(Vec3, Vec3)> {
    if !scene.pipeline.has_edges() {
        return None;
    }
    let corners = mesh.triangles()[triangle].map(|index| index as usize);
    let placement = scene.rig().placement;
    let [a, b, c] = corners.map(|corner| placement.transform_point3(mesh.positions[corner]));
    let lens = scene.settings.camera().lens(size.width as f32 / size.height as f32);
    let position = lens.on_plane(place, a, (b - a).cross(c - a).normalize())?;
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - position).cross(to - position).length());
    let normal: Vec3 = corners.iter().zip(weights).map(|(&corner, weight)| mesh.normals[corner] * weight).sum();
    Some((position, placement.inverse().transpose().transform_vector3(normal).try_normalize()?))
}

/// A picture of floats, with an alpha of 1 where the variable has a value, and the variable's number of components.
pub(super) fn variable(
    gpu: &mut Gpu,
    document: &Document,
    name: &str,
    shot: Shot,
    go_on: GoOn,
) -> Result<(Drawn, usize), Undrawn> {
    let (document, notes) = probing(gpu, document).map_err(Undrawn::NoSuchView)?;
    let Some(note) = notes.iter().find(|note| note.name == name) else {
        let near = suggestion(name, notes.iter().map(|note| &*note.name));
        let message = format!("the fragment shader has no variable `{name}`{near}");
        return Err(Undrawn::NoSuchView(Diagnostic::error(Code::WrongCall, message)));
    };
    let scene = document.drawable()?;
    let mut frame = compose(scene, shot.in_floats(), Vec2::ZERO);
    if let Some(pass) = frame.passes.last_mut() {
        pass.feeds.extend(Question::Variable.feeds(note.variable, 0, IVec2::ZERO));
    }
    Ok((Renderer { gpu, pipeline: scene.pipeline, go_on }.draw(&frame)?, note.components))
}
