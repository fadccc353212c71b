//! A rectangle of the window's pixels.

use glam::IVec2;

use crate::base::interface::Size;

/// The corners are in pixels from the window's top left. The area ends just before `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    pub const NOTHING: Self = Self { min: IVec2::ZERO, max: IVec2::ZERO };

    pub fn new([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }
    }

    pub fn of(size: Size) -> Self {
        Self { min: IVec2::ZERO, max: size.as_vec2().as_ivec2() }
    }

    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        if other.is_empty() {
            return self;
        }
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// An area of this size, in the middle of this one.
    pub fn centered(self, size: Size) -> Self {
        let own = Self::of(size);
        own.moved((self.min + self.max - own.max) / 2)
    }

    /// The left, top, right and bottom edges.
    pub fn edges(self) -> [i32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }

    /// The same edges as GL counts them, from the bottom of the window.
    pub(super) fn gl_edges(self, window: Size) -> [i32; 4] {
        let height = window.height as i32;
        [self.min.x, height - self.min.y, self.max.x, height - self.max.y]
    }

    /// The left edge, the bottom edge, the width and the height, as GL takes a box.
    pub(super) fn gl_box(self, window: Size) -> [i32; 4] {
        [self.min.x, window.height as i32 - self.max.y, self.size().x, self.size().y]
    }
}
