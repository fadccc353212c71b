//! A copy of a picture, laid out as a window's own buffer is.
//!
//! A software renderer copies such an image to the window as plain memory. Any other layout goes through a shader,
//! which takes it fifty times as long.

use std::sync::Arc;

use super::area::Area;
use crate::base::interface::{Image, Size, Texels};

#[derive(Clone, Debug)]
pub struct Scanout {
    pub size: Size,
    /// Each is blue, green, red and alpha. The top row comes first.
    pub pixels: Vec<[u8; 4]>,
}

impl Scanout {
    pub fn black(size: Size) -> Self {
        Self { size, pixels: vec![[0; 4]; size.area()] }
    }

    /// Turns over rows that have been read in GL's order.
    pub fn flip(&mut self) {
        let mut rows = self.pixels.chunks_exact_mut(self.size.width as usize);
        while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
            top.swap_with_slice(bottom);
        }
    }

    /// Fills `large` as a linear filter would. A software renderer's own filter takes five times as long.
    pub fn stretch_into(&self, large: &mut Self) {
        let columns: Vec<Tap> = Tap::all(self.size.width, large.size.width).collect();
        let mut wide_rows: Vec<[u8; 4]> = Vec::with_capacity(columns.len() * self.size.height as usize);
        for row in self.pixels.chunks(self.size.width as usize) {
            let blend =
                |tap: &Tap| std::array::from_fn(|channel| tap.blend(row[tap.low][channel], row[tap.high][channel]));
            wide_rows.extend(columns.iter().map(blend));
        }
        let wide_row = |index: usize| wide_rows[index * columns.len()..][..columns.len()].as_flattened();
        for (row, tap) in large.pixels.chunks_mut(columns.len()).zip(Tap::all(self.size.height, large.size.height)) {
            for ((level, low), high) in row.as_flattened_mut().iter_mut().zip(wide_row(tap.low)).zip(wide_row(tap.high))
            {
                *level = tap.blend(*low, *high);
            }
        }
    }

    /// The bounds of the pixels that differ in `other`, which has the same size.
    pub fn difference(&self, other: &Self) -> Area {
        let width = self.size.width as usize;
        let rows = || self.pixels.chunks(width).zip(other.pixels.chunks(width));
        let Some(top) = rows().position(|(own, other)| own != other) else { return Area::NOTHING };
        let bottom = 1 + rows().rposition(|(own, other)| own != other).unwrap_or(top);
        let mut left = width;
        let mut right = 0;
        // Only what lies outside the bounds so far is read, so a picture that changes all over costs next to nothing.
        for (own, other) in rows().take(bottom).skip(top) {
            let differs = |column: &usize| own[*column] != other[*column];
            if own[..left] != other[..left] {
                left = (0..left).find(differs).unwrap_or(left);
            }
            if own[right..] != other[right..] {
                right = (right..width).rfind(differs).map_or(right, |column| column + 1);
            }
        }
        Area::new([left, top, right, bottom].map(|edge| edge as i32))
    }

    pub fn to_image(&self) -> Image {
        let mut texels = Vec::with_capacity(self.pixels.len());
        for row in self.pixels.rchunks(self.size.width as usize) {
            texels.extend(row.iter().map(|&[blue, green, red, alpha]| [red, green, blue, alpha]));
        }
        Image { size: self.size, texels: Texels::Bytes(texels) }
    }
}

/// The two neighbours that a stretched pixel lies between, along one axis.
struct Tap {
    low: usize,
    high: usize,
    /// The share of `high`, out of 256.
    weight: u16,
}

impl Tap {
    fn all(from: u32, to: u32) -> impl Iterator<Item = Self> {
        (0..to).map(move |index| {
            let place = ((index as f32 + 0.5) * from as f32 / to as f32 - 0.5).max(0.0);
            let low = place as usize;
            Self { low, high: (low + 1).min(from as usize - 1), weight: (256.0 * place.fract()) as u16 }
        })
    }

    fn blend(&self, low: u8, high: u8) -> u8 {
        ((u16::from(low) * (256 - self.weight) + u16::from(high) * self.weight + 128) >> 8) as u8
    }
}

/// The buffers that pictures are copied into. One that nothing shows any more is used again.
#[derive(Default)]
pub struct Scanouts(Vec<Arc<Scanout>>);

impl Scanouts {
    /// One is on show, one waits for the window, one is being filled, and one holds the draft that it is stretched from.
    const MOST: usize = 4;

    pub fn filled(&mut self, size: Size, fill: impl FnOnce(&mut Scanout)) -> Arc<Scanout> {
        let free = self.0.iter().position(|scanout| scanout.size == size && Arc::strong_count(scanout) == 1);
        let mut scanout = match free {
            Some(index) => self.0.remove(index),
            None => Arc::new(Scanout::black(size)),
        };
        fill(Arc::make_mut(&mut scanout));
        self.0.push(Arc::clone(&scanout));
        if self.0.len() > Self::MOST {
            self.0.remove(0);
        }
        scanout
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_stretched_smoothly_to_its_edges() {
        let draft = Scanout { size: Size::new(1, 2), pixels: vec![[0; 4], [200; 4]] };
        let mut large = Scanout::black(Size::new(3, 4));
        draft.stretch_into(&mut large);
        assert_eq!([0, 1, 2, 3].map(|row| large.pixels[3 * row + 2][0]), [0, 50, 150, 200]);
    }

    #[test]
    fn a_difference_has_the_bounds_of_the_pixels_that_differ() {
        let black = Scanout::black(Size::new(6, 5));
        let difference = |pixels: &[(usize, usize)]| {
            let mut other = black.clone();
            for (x, y) in pixels {
                other.pixels[6 * y + x][1] = 1;
            }
            black.difference(&other)
        };
        assert_eq!(difference(&[]), Area::NOTHING);
        assert_eq!(difference(&[(2, 3)]), Area::new([2, 3, 3, 4]));
        assert_eq!(difference(&[(3, 1), (1, 2), (4, 2), (2, 3)]), Area::new([1, 1, 5, 4]));
        assert_eq!(difference(&[(5, 0), (0, 4)]), Area::of(black.size));
    }

    #[test]
    fn a_buffer_is_used_again_only_once_nothing_shows_it() {
        let size = Size::new(2, 2);
        let mut buffers = Scanouts::default();
        let first = buffers.filled(size, |scanout| scanout.pixels[0] = [1; 4]);
        let second = buffers.filled(size, |scanout| scanout.pixels[0] = [2; 4]);
        assert_eq!([first.pixels[0], second.pixels[0]], [[1; 4], [2; 4]]);
        let address = first.pixels.as_ptr();
        drop(first);
        assert_eq!(buffers.filled(size, |_| {}).pixels.as_ptr(), address);
    }
}
