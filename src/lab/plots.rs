//! Curves of one light's brightness, measured on the patch.

use std::panic::resume_unwind;
use std::thread::ScopedJoinHandle;

use super::albedo::Reflectance;
use super::point::PointMeter;
use super::stage::{Meter, Setup, Variation, way};
use crate::lang::binding::LightKind;
use crate::render::document::Document;
use crate::render::gpu::Gpu;

/// Degrees from the normal at which the light stands for the lobe, and so where a mirror would send it.
pub const INCIDENCE: f32 = 30.0;
/// Degrees from the normal at which the camera stands otherwise: well out of the highlight.
const ASIDE: f32 = 75.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Axis {
    #[strum(to_string = "distance")]
    Distance,
    #[strum(to_string = "degrees from the axis")]
    Cone,
    #[strum(to_string = "view angle")]
    Lobe,
    /// The same angles as for the lobe, before tone mapping and for a light of colour 1. It is drawn as a polar plot.
    #[strum(to_string = "linear lobe")]
    LinearLobe,
    /// The view angle, with the light's directions summed up.
    #[strum(to_string = "albedo")]
    Albedo,
}

impl Axis {
    fn samples(self) -> Vec<f32> {
        match self {
            // The samples are closer together near the light, where the curve bends most.
            Self::Distance => (3..=40).map(|step| (step * step) as f32 / 160.0).collect(),
            Self::Cone => (0..60).chain((60..=90).step_by(5)).map(|degrees| degrees as f32).collect(),
            Self::Albedo => vec![0.0, 15.0, 30.0, 45.0, 60.0, 70.0, 80.0],
            Self::Lobe | Self::LinearLobe => {
                (-80..10).step_by(5).chain(10..50).chain((50..=80).step_by(5)).map(|degrees| degrees as f32).collect()
            }
        }
    }

    fn setup(self, light: usize, x: f32) -> Setup {
        let overhead = Setup::new(light, way(0.0, 0.0), way(ASIDE, 0.0));
        match self {
            Self::Distance => overhead.at_distance(x),
            Self::Cone => overhead.aimed_off(x),
            Self::Lobe | Self::LinearLobe | Self::Albedo => Setup::new(light, way(-INCIDENCE, 0.0), way(x, 0.0)),
        }
    }
}

type Points = Vec<[f32; 2]>;

#[derive(Clone, Debug)]
pub struct Curve {
    pub axis: Axis,
    /// 0 for the open shader, and 1 for the other side of a comparison.
    pub side: usize,
    pub points: Points,
}

/// The curves that a light of its kind has.
pub fn measure(gpu: &mut Gpu, document: &Document, light: usize, side: usize) -> Vec<Curve> {
    let Some(rig) = document.rig() else { return Vec::new() };
    let Some(measured) = rig.params.lights.get(light) else { return Vec::new() };
    let axes: &[Axis] = match rig.kind(measured) {
        LightKind::Directional => &[Axis::Lobe],
        LightKind::Point => &[Axis::Distance, Axis::Lobe],
        LightKind::Spot => &[Axis::Distance, Axis::Cone, Axis::Lobe],
    };
    // An albedo takes 160 runs of the interpreter, so each is worked out on a thread of its own while the GPU draws.
    std::thread::scope(|scope| {
        let linear = move |axis, xs: Vec<f32>| scope.spawn(move || before_tone_mapping(document, light, axis, &xs));
        let lobe = linear(Axis::LinearLobe, Axis::LinearLobe.samples());
        let albedos: Vec<_> = Axis::Albedo.samples().into_iter().map(|x| linear(Axis::Albedo, vec![x])).collect();

        let mut meter = Meter::new(gpu, document, &|_| true);
        let mut curves = Vec::new();
        for &axis in axes {
            curves.push(Curve { axis, side, points: as_drawn(&mut meter, light, axis) });
        }

        let points_of = |thread: ScopedJoinHandle<_>| thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        let albedos: Option<Vec<Points>> = albedos.into_iter().map(points_of).collect();
        if let Some((lobe, albedos)) = points_of(lobe).zip(albedos) {
            curves.push(Curve { axis: Axis::LinearLobe, side, points: lobe });
            curves.push(Curve { axis: Axis::Albedo, side, points: albedos.concat() });
        }
        curves
    })
}

/// The curve ends at the first point that cannot be measured.
fn as_drawn(meter: &mut Meter, light: usize, axis: Axis) -> Points {
    let mut points = Vec::new();
    for x in axis.samples() {
        let Some(brightness) = meter.brightness(axis.setup(light, x)) else { break };
        points.push([x, brightness]);
    }
    points
}

/// The albedo or the linear lobe, at these view angles.
fn before_tone_mapping(document: &Document, light: usize, axis: Axis, angles: &[f32]) -> Option<Points> {
    let meter = PointMeter::new(document)?;
    let reflectance = Reflectance::new(&meter, light);
    let white = Variation::Power(1.0);
    let mut points = Vec::new();
    for &angle in angles {
        let level = match axis {
            Axis::Albedo => reflectance.albedo(angle, white)?,
            _ => reflectance.at(way(-INCIDENCE, 0.0), way(angle, 0.0), white)?,
        };
        points.push([angle, level]);
    }
    Some(points)
}

/// No name that a user has chosen goes into it, so a spreadsheet finds no formula there.
pub fn csv(curves: &[Curve]) -> String {
    let mut text = "side,plot,x,brightness\n".to_owned();
    for Curve { axis, side, points } in curves.iter().filter(|curve| curve.axis != Axis::LinearLobe) {
        let side = ["this", "other"][*side];
        for [x, y] in points {
            text += &format!("{side},{axis},{x},{y}\n");
        }
    }
    text
}
