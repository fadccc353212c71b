//! The passes that fill in the transparent parts of a buffer from a pyramid of smaller copies.

use std::sync::Arc;

use super::built_in::{self, numbers};
use crate::base::interface::{Feed, Filter, Format, Pass, Plane, Sampling, Size, Surface, SurfaceOwner, Wrap};

/// This is more than there are surfaces of whole passes, and of one pyramid.
const SURFACES: usize = 128;

/// `pass` is redirected to a surface of its own, and followed by those that leave the filled image where it was to draw.
pub fn filled(mut pass: Pass, index: usize, owner: &Arc<SurfaceOwner>) -> Vec<Pass> {
    let result = pass.surface.clone();
    let name = Arc::clone(&pass.name);
    let Size { width, height } = result.format.size;
    let depth = (width.min(height).ilog2() as usize).saturating_sub(1).max(1);
    let level = |level: usize, is_rising: bool| {
        let size = Size::new((width >> level).max(1), (height >> level).max(1));
        Surface::of(
            owner,
            SURFACES * (index + 1) + 2 * level + usize::from(is_rising),
            Format { size, ..result.format },
        )
    };
    let step = |surface: Surface, finer: Surface, coarser: Option<Surface>| {
        let read = |surface| Feed::Drawn(surface, Plane::COLOR, Sampling::new(Wrap::Clamp, Filter::Nearest));
        let feeds = vec![
            numbers("isRising", &[coarser.is_some().into()]),
            numbers("texel", surface.format.size.as_vec2().recip().as_ref()),
            ("coarser".into(), read(coarser.unwrap_or(finer.clone()))),
            ("finer".into(), read(finer)),
        ];
        built_in::cover(&name, &built_in::PYRAMID, surface, feeds)
    };
    pass.surface = level(0, false);
    let down = (1..=depth).map(|at| step(level(at, false), level(at - 1, false), None));
    let up = (0..depth).rev().map(|at| {
        step(
            if at == 0 { result.clone() } else { level(at, true) },
            level(at, false),
            Some(level(at + 1, at + 1 < depth)),
        )
    });
    std::iter::once(pass).chain(down).chain(up).collect()
}
