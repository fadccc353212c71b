//! How much of a light a surface sends to the eye, measured on the user's own code before its tone mapping.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::point::PointMeter;
use super::stage::{Setup, Variation, brightness, way};
use super::types::{LIGHT, NORMAL, Typed};
use crate::lang::glsl::machine::{Run, StepId};

/// The integral takes this many steps away from the normal, and this many around half of it.
const RINGS: usize = 20;
const SPOKES: usize = 8;
/// These powers are so low that no clamp is reached.
const FAINT_POWERS: [f32; 3] = [0.0, 0.02, 0.04];

pub struct Reflectance<'m> {
    meter: &'m PointMeter,
    light: usize,
    /// The key of the step that holds the colour while it is still in proportion to the light.
    pub linear: Option<u64>,
}

impl<'m> Reflectance<'m> {
    pub fn new(meter: &'m PointMeter, light: usize) -> Self {
        let mut own = Self { meter, light, linear: None };
        own.linear = own.before_tone_mapping();
        own
    }

    /// The light is 1 away, where the law of squares leaves it as it is.
    fn setup(&self, to_light: Vec3, to_eye: Vec3, variation: Variation) -> Setup {
        Setup::new(self.light, to_light, to_eye).at_distance(1.0).with(variation)
    }

    /// Tone mapping starts at the first shaded colour that does not grow in step with the light.
    fn before_tone_mapping(&self) -> Option<u64> {
        let [dark, faint, double] =
            FAINT_POWERS.map(|power| self.setup(way(-30.0, 0.0), way(40.0, 0.0), Variation::Power(power)));
        let typed = Typed::new(self.meter, faint)?;
        let [dark, double] = [self.meter.run(dark)?, self.meter.run(double)?];
        let growth = |id| {
            let step = &typed.run[id];
            let [none, twice] = [&dark, &double].map(|run| run.value_of(step).map_or(0.0, |value| value.x()));
            (twice - none) / (step.value.x() - none)
        };
        let is_linear = |id| (growth(id) - 2.0).abs() < 1e-3;
        let is_shaded = |id| typed.has(id, LIGHT | NORMAL) && growth(id).is_finite();
        let bent = typed.used().find(|&id| is_shaded(id) && !is_linear(id))?;
        let linear_arg = |id: StepId| {
            let args = typed.run[id].args.iter().copied().filter(|&arg| is_shaded(arg) && is_linear(arg));
            args.min_by_key(|&arg| typed.run.origin(arg))
        };
        // A tone map may begin by negating the colour, as `1 - exp(-color)` does.
        let rises =
            |id: &StepId| double.value_of(&typed.run[*id]).is_some_and(|twice| twice.x() > typed.run[*id].value.x());
        std::iter::successors(linear_arg(bent), |&id| linear_arg(id)).find(rises).map(|id| typed.run[id].key)
    }

    fn level(&self, run: &Run) -> f32 {
        // Most of these runs are asked only once, and the step is near their end, so an index would not pay.
        let linear = self.linear.and_then(|key| run.steps.iter().rfind(|step| step.key == key)).map(|step| step.value);
        brightness(linear.map_or(run.color().truncate(), |value| Vec3::from([0, 1, 2].map(|index| value.at(index)))))
    }

    /// What the light adds to the colour. `variation` sets its power.
    pub fn at(&self, to_light: Vec3, to_eye: Vec3, variation: Variation) -> Option<f32> {
        let unlit = self.meter.run(self.setup(-to_eye, to_eye, variation))?;
        let lit = self.meter.run_once(self.setup(to_light, to_eye, variation))?;
        Some(self.level(&lit) - self.level(&unlit)).filter(|level| level.is_finite())
    }

    /// The integral of [`Reflectance::at`] over all the light's directions, with the eye so many degrees from the normal.
    ///
    /// It runs over half vectors, which lie closest together near the normal, where a highlight is.
    pub fn albedo(&self, view_angle: f32, variation: Variation) -> Option<f32> {
        let to_eye = way(view_angle, 0.0);
        let spokes = if view_angle == 0.0 { 1 } else { SPOKES };
        let mut sum = 0.0;
        for spoke in 0..spokes {
            let around = (spoke as f32 + 0.5) * PI / spokes as f32;
            // At this tilt of the half vector, the light reaches the horizon.
            let most_tilt = to_eye.z.atan2(-to_eye.x * around.cos()) / 2.0;
            for ring in 0..RINGS {
                let share = (ring as f32 + 0.5) / RINGS as f32;
                let tilt = most_tilt * share * share;
                let halfway = way(tilt.to_degrees(), around.to_degrees());
                let of_halfway = tilt.sin() * 2.0 * most_tilt * share / RINGS as f32 * TAU / spokes as f32;
                let solid_angle = 4.0 * to_eye.dot(halfway) * of_halfway;
                sum += solid_angle * self.at((-to_eye).reflect(halfway), to_eye, variation)?;
            }
        }
        Some(sum)
    }
}
