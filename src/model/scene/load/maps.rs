//! Fits a material's maps to a shader, which gets one set of texture coordinates and reads texels as they are.
//!
//! A file may give each map a transform of its own. One transform goes into the mesh's coordinates, and a map with
//! another is redrawn to suit them.

use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};

use super::Reader;
use crate::base::interface::{Filter, Image, Mesh, Sampling, Size, Texels, Wrap, bytes_of};
use crate::model::scene::material::{Material, Quantity};

/// A map that repeats many times is redrawn no larger than this, unless it was larger already.
const LONGEST_SIDE: u32 = 4096;
/// Transforms that differ by less than this move nothing by a whole texel.
const TOLERANCE: f32 = 1e-4;

/// A map as its file describes it.
pub struct PlacedMap {
    pub quantity: Quantity,
    pub image: Arc<Image>,
    pub sampling: Sampling,
    /// The transform from the mesh's texture coordinates to the image's.
    pub transform: Affine2,
    pub levels: Levels,
    /// Scales the slopes of a normal map.
    pub steepness: f32,
}

/// A texel reads `base + gain * texel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub base: f32,
    pub gain: f32,
}

impl Levels {
    const UNCHANGED: Self = Self { base: 0.0, gain: 1.0 };
}

impl PlacedMap {
    pub fn new(quantity: Quantity, image: Arc<Image>) -> Self {
        let sampling = Sampling::default();
        Self { quantity, image, sampling, transform: Affine2::IDENTITY, levels: Levels::UNCHANGED, steepness: 1.0 }
    }
}

/// Gives the maps to the material, and transforms the mesh's texture coordinates to suit them.
pub fn attach(reader: &mut Reader, mesh: &mut Mesh, material: &mut Material, mut maps: Vec<PlacedMap>) {
    for map in maps.iter_mut().filter(|map| !map.transform.is_finite()) {
        reader.leave_out("a map's transform that is not finite");
        map.transform = Affine2::IDENTITY;
    }
    let shared = shared_transform(&mesh.uvs, &maps);
    if shared != Affine2::IDENTITY {
        for uv in &mut mesh.uvs {
            *uv = shared.transform_point2(*uv);
        }
    }
    for map in maps {
        let remaining = remaining_transform(&map, shared);
        material.set_map(map.quantity, fitted(reader, &map, remaining));
    }
}

/// The transform from the shader's coordinates to the image's.
fn remaining_transform(map: &PlacedMap, shared: Affine2) -> Affine2 {
    if map.transform.abs_diff_eq(shared, TOLERANCE) { Affine2::IDENTITY } else { map.transform * shared.inverse() }
}

/// The transform for the mesh: that of the first map to which all the others can be redrawn. Failing that, it is the one
/// that puts the whole mesh in the unit square, where any map can be.
fn shared_transform(uvs: &[Vec2], maps: &[PlacedMap]) -> Affine2 {
    let Some(first) = maps.first() else { return Affine2::IDENTITY };
    if maps.iter().all(|map| map.transform.abs_diff_eq(first.transform, TOLERANCE)) {
        return first.transform;
    }
    let is_in_square = |uv: Vec2| (uv - 0.5).abs().max_element() <= 0.5 + TOLERANCE;
    for candidate in maps.iter().map(|map| map.transform).chain([Affine2::IDENTITY]) {
        if !candidate.inverse().is_finite() {
            continue;
        }
        let all_repeat = maps.iter().all(|map| {
            let remaining = remaining_transform(map, candidate);
            remaining == Affine2::IDENTITY || repeats_with_the_square(map, remaining)
        });
        if all_repeat || uvs.iter().all(|uv| is_in_square(candidate.transform_point2(*uv))) {
            return candidate;
        }
    }
    let low = uvs.iter().copied().fold(Vec2::INFINITY, Vec2::min);
    let high = uvs.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max);
    Affine2::from_scale((high - low).max(Vec2::splat(TOLERANCE)).recip()) * Affine2::from_translation(-low)
}

/// Whether the map repeats a whole number of times across the unit square, so that a picture of that square can repeat too.
fn repeats_with_the_square(map: &PlacedMap, transform: Affine2) -> bool {
    let is_whole = |number: &f32| (number - number.round()).abs() < TOLERANCE;
    map.sampling.wrap == [Wrap::Repeat; 2] && transform.matrix2.to_cols_array().iter().all(is_whole)
}

fn fitted(reader: &mut Reader, map: &PlacedMap, transform: Affine2) -> Option<(Arc<Image>, Sampling)> {
    let is_moved = transform != Affine2::IDENTITY;
    if !is_moved && map.levels == Levels::UNCHANGED && map.steepness == 1.0 {
        return Some((Arc::clone(&map.image), map.sampling));
    }
    let own = map.image.size;
    let texels_along = |axis: Vec2| ((axis * own.as_vec2()).length().round() as u32).max(1);
    let wanted = Size::new(texels_along(transform.matrix2.x_axis), texels_along(transform.matrix2.y_axis));
    let longest = LONGEST_SIDE.max(own.width).max(own.height);
    let size = Size::new(wanted.width.min(longest), wanted.height.min(longest));
    if size != wanted {
        reader.leave_out(format!("the finest detail of a map that would be over {longest} texels across the mesh"));
    }
    let source = (Arc::as_ptr(&map.image), map.quantity == Quantity::Normal, map.sampling.wrap, map.sampling.filter);
    let key = format!("#{source:?} {transform:?} {:?} {}", map.levels, map.steepness);
    let image = reader.image(&key, |_| Ok(redrawn(map, transform, size)))?;
    let mut sampling = map.sampling;
    if is_moved && !repeats_with_the_square(map, transform) {
        sampling.wrap = [Wrap::Clamp; 2];
    }
    Some((image, sampling))
}

fn redrawn(map: &PlacedMap, transform: Affine2, size: Size) -> Image {
    let Levels { base, gain } = map.levels;
    // Slopes are along the image's axes, which the transform may turn or mirror.
    let axes = transform.matrix2;
    let turn = Mat2::from_cols(axes.x_axis.normalize_or(Vec2::X), axes.y_axis.normalize_or(Vec2::Y)).transpose();
    let slopes = turn * map.steepness;
    let has_new_slopes = map.quantity == Quantity::Normal && slopes != Mat2::IDENTITY;
    let color_at = |uv: Vec2| -> Vec4 {
        let mut uv = transform.transform_point2(uv);
        if map.sampling.filter == Filter::Nearest {
            uv = ((uv * map.image.size.as_vec2()).floor() + 0.5) / map.image.size.as_vec2();
        }
        let texel = map.image.blended(uv, map.sampling.wrap);
        let mut color = base + gain * texel.truncate();
        if has_new_slopes {
            let normal = color * 2.0 - 1.0;
            color = (slopes * normal.truncate()).extend(normal.z).normalize_or(Vec3::Z) * 0.5 + 0.5;
        }
        color.extend(texel.w)
    };
    let stays_in_range = [base, base + gain].iter().all(|level| (0.0..=1.0).contains(level));
    if !stays_in_range || matches!(map.image.texels, Texels::Floats(_)) {
        return Image::from_fn(size, color_at);
    }
    Image { size, texels: Texels::Bytes(size.middles().map(|uv| bytes_of(color_at(uv))).collect()) }
}
