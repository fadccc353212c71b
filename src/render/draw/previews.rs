//! Small pictures of what a frame's passes have drawn.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::base::interface::{
    FARTHEST, Feed, Filter, Format, Frame, Image, Layout, Plane, Precision, Sampling, Size, Surface, Texels, Wrap,
};
use crate::render::compose::built_in;
use crate::render::gpu::Gpu;

const LONGEST_SIDE: f32 = 288.0;

/// A cube is shown as a panorama, and a surface with no colour by its depth.
pub fn preview(gpu: &mut Gpu, surface: &Surface, plane: Plane) -> Option<Arc<Image>> {
    let Format { size, layout, color, .. } = surface.format;
    let shape = if layout == Layout::Cube { Size::new(2, 1) } else { size };
    let small =
        Surface::new(Format::flat(shape.scaled(LONGEST_SIDE / shape.as_vec2().max_element()), Precision::Floats));
    let color = color.filter(|_| plane != Plane::Depth);
    let plane = if color.is_some() { plane } else { Plane::Depth };
    let feed = Feed::Drawn(surface.clone(), plane, Sampling::new(Wrap::Clamp, Filter::Nearest));
    let pass = built_in::cover("preview", &built_in::preview(layout), small.clone(), vec![("drawn".into(), feed)]);
    let outcome = gpu.draw(&Frame { passes: vec![pass] }, &|_| true).and_then(|_| gpu.read(&small));
    let image = outcome.inspect_err(|stopped| log::warn!("a preview could not be drawn: {stopped:?}")).ok()?;
    let holds_depths = color.is_none_or(|color| color == Precision::Pairs);
    let empty = if layout == Layout::Cube && color.is_some() { FARTHEST } else { 1.0 };
    Some(Arc::new(if holds_depths { by_nearness(&image, empty) } else { image }))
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
