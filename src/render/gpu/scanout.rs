//! A copy of a picture, laid out as a window's own buffer is.
//!
//! A software renderer copies such an image to the window as plain memory. Any other layout goes through a shader,
//! which takes it fifty times as long.

use std::sync::Arc;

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

    pub fn to_image(&self) -> Image {
        let mut texels = Vec::with_capacity(self.pixels.len());
        for row in self.pixels.rchunks(self.size.width as usize) {
            texels.extend(row.iter().map(|&[blue, green, red, alpha]| [red, green, blue, alpha]));
        }
        Image { size: self.size, texels: Texels::Bytes(texels) }
    }
}

/// The buffers that pictures are copied into. One that nothing shows any more is used again.
#[derive(Default)]
pub struct Scanouts(Vec<Arc<Scanout>>);

impl Scanouts {
    /// One is on show, one waits for the window, and one is being filled.
    const MOST: usize = 3;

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
