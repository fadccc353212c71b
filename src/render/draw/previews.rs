//! Small pictures of what a frame's passes have drawn.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::base::interface::{
    FARTHEST, Feed, Filter, Format, Frame, Image, Layout, Plane, Precision, Sampling, Size, Surface, Texels, Wrap,
};
use crate::render::compose::built_in;
use crate::render::gpu::Gpu;

const LONGEST_SIDE: f32 = 288.0;

/// What a plane holds, with at most that many pixels a side. A cube is unfolded into a panorama.
fn copy(gpu: &mut Gpu, surface: &Surface, plane: Plane, longest_side: f32) -> Option<Image> {
    let Format { size, layout, .. } = surface.format;
    let shape = if layout == Layout::Cube { Size::new(2, 1) } else { size };
    let small =
        Surface::new(Format::flat(shape.scaled(longest_side / shape.as_vec2().max_element()), Precision::Floats));
    let feed = Feed::Drawn(surface.clone(), plane, Sampling::new(Wrap::Clamp, Filter::Nearest));
    let pass = built_in::cover("preview", &built_in::preview(layout), small.clone(), vec![("drawn".into(), feed)]);
    let outcome = gpu.draw(&Frame { passes: vec![pass] }, &|_| true).and_then(|_| gpu.read(&small));
    outcome.inspect_err(|stopped| log::warn!("a preview could not be drawn: {stopped:?}")).ok()
}

fn existing(surface: &Surface, plane: Plane) -> Plane {
    if surface.format.color.is_some() { plane } else { Plane::Depth }
}

/// A surface with no colour is shown by its depth.
pub fn preview(gpu: &mut Gpu, surface: &Surface, plane: Plane) -> Option<Arc<Image>> {
    let Format { layout, color, .. } = surface.format;
    let plane = existing(surface, plane);
    let image = copy(gpu, surface, plane, LONGEST_SIDE)?;
    let holds_depths = plane == Plane::Depth || color == Some(Precision::Pairs);
    let empty = if layout == Layout::Cube && plane != Plane::Depth { FARTHEST } else { 1.0 };
    Some(Arc::new(if holds_depths { by_nearness(&image, empty) } else { image }))
}

/// A plane at its own size, stretched so that its least value is black and its greatest white.
#[derive(Debug)]
pub struct Enlarged {
    pub image: Arc<Image>,
    pub least: f32,
    pub greatest: f32,
}

/// With no `channel`, it shows red, green and blue together. Values that are not finite are left out of the range.
pub fn enlarge(gpu: &mut Gpu, surface: &Surface, plane: Plane, channel: Option<usize>) -> Option<Enlarged> {
    let plane = existing(surface, plane);
    let image = copy(gpu, surface, plane, surface.format.size.as_vec2().max_element())?;
    let channel = if plane == Plane::Depth { Some(0) } else { channel };
    let shown = || image.iter().map(|texel| channel.map_or(texel.truncate(), |channel| Vec3::splat(texel[channel])));
    let finite = || shown().filter(|texel| texel.is_finite());
    let least = finite().map(Vec3::min_element).reduce(f32::min)?;
    let greatest = finite().map(Vec3::max_element).reduce(f32::max)?;
    let stretched = shown().map(|texel| ((texel - least) / (greatest - least).max(1e-9)).extend(1.0).into());
    let image = Arc::new(Image { size: image.size, texels: Texels::Floats(stretched.collect()) });
    Some(Enlarged { image, least, greatest })
}

/// Depths crowd together, so they are stretched: the nearest is white, and where there is nothing it is black.
fn by_nearness(depths: &Image, empty: f32) -> Image {
    let drawn = depths.iter().map(|texel| texel.x).filter(|depth| *depth < empty);
    let (near, far) = drawn.fold((f32::MAX, f32::MIN), |(near, far), depth| (near.min(depth), far.max(depth)));
    let shade = |texel: Vec4| if texel.x < empty { 1.0 - 0.8 * (texel.x - near) / (far - near).max(1e-9) } else { 0.0 };
    Image {
        size: depths.size,
        texels: Texels::Floats(depths.iter().map(|texel| Vec3::splat(shade(texel)).extend(1.0).into()).collect()),
    }
}
