//! The room that things take up.

use glam::{BVec3, Mat4, Vec3};

/// A box along the axes, and a sphere about its middle. Each holds everything.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
    pub radius: f32,
}

impl Bounds {
    pub fn of(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let mut low = Vec3::INFINITY;
        let mut high = Vec3::NEG_INFINITY;
        for point in points.clone() {
            low = low.min(point);
            high = high.max(point);
        }
        let centre = low.midpoint(high);
        Self { low, high, radius: points.map(|at| at.distance_squared(centre)).fold(0.0, f32::max).sqrt() }
    }

    pub fn centre(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn corners(self) -> impl Iterator<Item = Vec3> + Clone {
        (0..8).map(move |bits| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.high, self.low))
    }

    pub fn placed(self, matrix: Mat4) -> Self {
        let around = Self::of(self.corners().map(|corner| matrix.transform_point3(corner)));
        let stretch = (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f32::max);
        Self { radius: around.radius.min(self.radius * stretch), ..around }
    }

    /// A lower bound on the distance from `point` to anything inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        point.distance(point.clamp(self.low, self.high)).max(point.distance(self.centre()) - self.radius)
    }
}
