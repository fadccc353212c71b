//! Panoramas of what lies around the scene.

use std::f32::consts::PI;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{Vec2, Vec3, Vec4, vec3};

use super::noise::noise;
use crate::base::interface::{CubeLayout, Image, Size, Texels, bytes_of, way_in_panorama};

/// An evening sky, dim enough to leave the shading to the shader's own lights. `uv` is a point of the panorama.
pub(super) fn sky(uv: Vec2) -> Vec3 {
    let way = way_in_panorama(uv);
    let toward_sun = way.dot(vec3(-0.5, 0.12, -0.86).normalize()).max(0.0);
    let glow = vec3(0.55, 0.3, 0.12) * toward_sun.powi(8) + vec3(1.0, 0.85, 0.6) * toward_sun.powi(900);
    let air = vec3(0.42, 0.38, 0.36).lerp(vec3(0.1, 0.17, 0.33), way.y.max(0.0).sqrt()) + glow;
    let streaks = 0.65 * noise(uv, [10, 36].into()) + 0.35 * noise(uv, [30, 90].into());
    let cloud = ((streaks - 0.55) * 3.0).clamp(0.0, 1.0) * (1.0 - way.y * way.y);
    let ground = vec3(0.08, 0.075, 0.07).lerp(vec3(0.2, 0.18, 0.17), (1.0 + way.y).powi(8));
    ground.lerp(air.lerp(vec3(0.46, 0.42, 0.43) + glow, 0.6 * cloud), (way.y * 60.0 + 0.5).clamp(0.0, 1.0))
}

/// Images that have been made from others, each for as long as its source lives.
struct Derived(Mutex<Vec<(Weak<Image>, Arc<Image>)>>);

impl Derived {
    fn get(&self, source: &Arc<Image>, make: impl FnOnce() -> Image) -> Arc<Image> {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        made.retain(|(own_source, _)| own_source.strong_count() > 0);
        if let Some((_, image)) = made.iter().find(|(own_source, _)| own_source.as_ptr() == Arc::as_ptr(source)) {
            return Arc::clone(image);
        }
        let image = Arc::new(make());
        made.push((Arc::downgrade(source), Arc::clone(&image)));
        image
    }
}

/// The environment as a panorama, which it is already unless it has the layout of a cube's faces.
pub fn panorama(environment: &Arc<Image>) -> Arc<Image> {
    static MADE: Derived = Derived(Mutex::new(Vec::new()));
    let Some(layout) = CubeLayout::of(environment) else { return Arc::clone(environment) };
    MADE.get(environment, || {
        let height = (2 * layout.side(environment)).clamp(64, 2048);
        let size = Size::new(2 * height, height);
        let color = |uv| layout.toward(environment, way_in_panorama(uv));
        match environment.texels {
            Texels::Bytes(_) => {
                Image { size, texels: Texels::Bytes(size.middles().map(color).map(bytes_of).collect()) }
            }
            Texels::Floats(_) => Image::from_fn(size, color),
        }
    })
}

/// For each way that a matte surface can face, the mean of the light that falls on it.
pub fn irradiance(panorama: &Arc<Image>) -> Arc<Image> {
    static MADE: Derived = Derived(Mutex::new(Vec::new()));
    MADE.get(panorama, || convolved(panorama))
}

fn convolved(panorama: &Image) -> Image {
    const SIZE: Size = Size::new(48, 24);
    let size = panorama.size;
    let is_small = size.width < SIZE.width || size.height < SIZE.height;
    if is_small {
        return convolved(&Image::from_fn(SIZE, |uv| panorama.toward(way_in_panorama(uv))));
    }
    // Every texel counts, since a sun may be only one. Each cell has its light and its solid angle.
    let mut cells = vec![Vec4::ZERO; SIZE.area()];
    for y in 0..size.height {
        let area = (((y as f32 + 0.5) / size.height as f32 - 0.5) * PI).cos();
        let row = y * SIZE.height / size.height * SIZE.width;
        for x in 0..size.width {
            let column = x * SIZE.width / size.width;
            cells[(row + column) as usize] += panorama.texel(x, y).with_w(1.0) * area;
        }
    }
    let ways: Vec<Vec4> = Image::from_fn(SIZE, |uv| way_in_panorama(uv).extend(0.0)).iter().collect();
    Image::from_fn(SIZE, |uv| {
        let normal = way_in_panorama(uv).extend(0.0);
        let sum: Vec4 = cells.iter().zip(&ways).map(|(cell, way)| *cell * way.dot(normal).max(0.0)).sum();
        sum / sum.w
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn under_a_white_half_of_the_sky_a_surface_gets_as_much_as_it_faces() {
        let lit = convolved(&Image::from_fn(Size::new(96, 48), |uv| Vec4::splat(f32::from(uv.y > 0.5))));
        for way in [Vec3::X, vec3(0.0, 0.6, 0.8), vec3(-0.6, -0.8, 0.0)] {
            assert!((lit.toward(way).x - (1.0 + way.y) / 2.0).abs() < 0.01);
        }
    }
}
