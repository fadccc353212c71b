//! Asks the instrumented shader for its values: all of them at one pixel, or one of them at every pixel.

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::GoOn;
use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::base::interface::{Draw, Feed, Feeds, Peek, Size};
use crate::lang::source::Spot;
use crate::render::document::{Document, Shot, UNDRAWN, Unpainted};
use crate::render::gpu::{Drawn, Gpu};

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
    let (document, notes) = document.instrumented(gpu)?;
    let whole = document.frame(shot.in_floats(), Vec2::ZERO).map_err(Unpainted::into_diagnostic)?;
    let Some(parts) = whole.passes.last().map(|pass| &pass.draws) else { return Ok(Probed::default()) };
    let place = |slot: usize| 2 * IVec2::new((slot % ROW) as i32, (slot / ROW) as i32) + (pixel & 1);
    let draw = |question: Question, about, slot, part: usize, triangle| Draw {
        feeds: [parts[part].feeds.clone(), question.feeds(about, part, pixel - place(slot))].concat(),
        peek: Some(Peek { view: shot.size, pixel, place: place(slot), triangle }),
        ..parts[part].clone()
    };
    let mut answers = |draws: Vec<Draw>, slots: usize| -> Result<Vec<Vec4>, Diagnostic> {
        let mut frame = whole.clone();
        if let Some(pass) = frame.passes.last_mut() {
            (pass.draws, pass.surface.format.size) = (draws, Size::new(2 * ROW as u32, 2 * (slots / ROW + 1) as u32));
        }
        let image = document.draw(gpu, &frame, &|_| true).map_err(Unpainted::into_diagnostic)?.image;
        Ok((0..slots).map(place).map(|at| image.texel(at.x as u32, at.y as u32)).collect())
    };
    let found = answers((0..parts.len()).map(|part| draw(Question::Surface, 0, 0, part, None)).collect(), 1)?[0];
    if found.w == UNDRAWN {
        return Ok(Probed::default());
    }
    let (count, part) = (found.x as usize, (found.z as usize).min(parts.len() - 1));
    // A geometry shader numbers its own triangles.
    let is_direct = document.shader.as_ref().is_some_and(|shader| shader.program.stages.len() == 2);
    let triangle =
        Some(found.y as usize).filter(|triangle| is_direct && *triangle < parts[part].mesh.triangles().len());
    let slots = 2 * count.min(MOST_VALUES);
    let ask = |slot| draw([Question::Site, Question::Value][slot % 2], slot / 2, slot, part, triangle);
    let mut visits = vec![0; notes.len()];
    let reading = |[site, value]: &[Vec4; 2]| {
        let (note, visit) =
            notes.get(site.x as usize).zip(visits.get_mut(site.x as usize)).filter(|_| site.w != UNDRAWN)?;
        *visit += 1;
        let value = value.to_array()[..note.components].into();
        Some(Reading { name: note.name.clone(), spot: note.spot.clone(), visit: *visit, value })
    };
    let readings = answers((0..slots).map(ask).collect(), slots)?.as_chunks().0.iter().filter_map(reading).collect();
    let (size, mesh) = (shot.size.as_vec2(), &parts[part].mesh);
    let surface =
        triangle.filter(|_| document.shader.as_ref().is_some_and(|shader| shader.has_edges())).and_then(|triangle| {
            let corners = mesh.triangles()[triangle].map(|index| index as usize);
            let placement = document.rig()?.placement;
            let [a, b, c] = corners.map(|corner| placement.transform_point3(mesh.positions[corner]));
            let lens = document.settings.camera().lens(size.x / size.y);
            let at = lens.on_plane((pixel.as_vec2() + 0.5) / size * 2.0 - 1.0, a, (b - a).cross(c - a).normalize())?;
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - at).cross(to - at).length());
            let normal: Vec3 = corners.iter().zip(weights).map(|(&corner, weight)| mesh.normals[corner] * weight).sum();
            Some((at, placement.inverse().transpose().transform_vector3(normal).try_normalize()?))
        });
    Ok(Probed { readings, left_out: count.saturating_sub(MOST_VALUES), surface })
}

/// Floats, with an alpha of 1 where the variable has a value; and its number of components.
pub(super) fn variable(
    gpu: &mut Gpu,
    document: &Document,
    name: &str,
    shot: Shot,
    go_on: GoOn,
) -> Result<(Drawn, usize), Unpainted> {
    let (document, notes) = document.instrumented(gpu).map_err(Unpainted::Fault)?;
    let note = notes.iter().find(|note| note.name == name).ok_or_else(|| {
        let near = suggestion(name, notes.iter().map(|note| &*note.name));
        let message = format!("the fragment shader has no variable `{name}`{near}");
        Unpainted::Fault(Diagnostic::error(Code::WrongCall, message))
    })?;
    let mut frame = document.frame(shot.in_floats(), Vec2::ZERO)?;
    frame
        .passes
        .last_mut()
        .into_iter()
        .for_each(|pass| pass.feeds.extend(Question::Variable.feeds(note.variable, 0, IVec2::ZERO)));
    Ok((document.draw(gpu, &frame, go_on)?, note.components))
}
