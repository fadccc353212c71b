//! What has been drawn, at other sizes: small pictures of a frame's passes, and a draft at the size of the window.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::built_in;
use crate::base::interface::{
    FARTHEST, Feed, Filter, Format, Frame, Image, Layout, Plane, Precision, Sampling, Size, Surface, Texels, Wrap,
};
use crate::render::gpu::Gpu;

const LONGEST_SIDE: f32 = 288.0;

/// `None` for the picture itself, which is not kept. A cube is shown as a panorama, and a surface with no
/// colour by its depth.
pub fn preview(gpu: &mut Gpu, surface: &Surface, plane: Plane) -> Option<Arc<Image>> {
    let (_, Format { size, layout, color, .. }) = (surface.home.as_ref()?, surface.format);
    let shape = if layout == Layout::Cube { Size::new(2, 1) } else { size };
    let format = Format::flat(shape.scaled(LONGEST_SIDE / shape.as_vec2().max_element()), Precision::Floats);
    let color = color.filter(|_| plane == Plane::Color);
    let plane = if color.is_some() { Plane::Color } else { Plane::Depth };
    let feeds =
        vec![("drawn".into(), Feed::Drawn(surface.clone(), plane, Sampling::new(Wrap::Clamp, Filter::Nearest)))];
    let pass = built_in::cover("Preview", &built_in::preview(layout), Surface { home: None, format }, feeds);
    let image = gpu.draw(&Frame { passes: vec![pass] }, &|_| true).ok()?.image;
    let empty = if layout == Layout::Cube && color.is_some() { FARTHEST } else { 1.0 };
    Some(Arc::new(if color.is_none_or(|color| color == Precision::Pairs) { by_nearness(&image, empty) } else { image }))
}

pub fn stretched(gpu: &mut Gpu, image: Image, size: Size) -> Image {
    let image = Arc::new(image);
    let feeds = vec![("picture".into(), Feed::Image(Arc::clone(&image), Sampling::new(Wrap::Clamp, Filter::Linear)))];
    let pass = built_in::cover(
        "Stretch",
        &built_in::STRETCH,
        Surface { home: None, format: Format::flat(size, Precision::Bytes) },
        feeds,
    );
    gpu.draw(&Frame { passes: vec![pass] }, &|_| true).map_or_else(|_| Arc::unwrap_or_clone(image), |drawn| drawn.image)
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
