//! The settings part of the way from one preset to another.

use glam::Vec3;

use super::{Param, Params, Settings, Value, View, Widget};
use crate::model::scene::Camera;

/// What cannot be mixed, such as a model or a switch, changes over at the middle.
pub fn blend(params: &Params, from: &Settings, to: &Settings, t: f64) -> Settings {
    let mut blended = if t < 0.5 { from } else { to }.clone();
    if t <= 0.0 || t >= 1.0 {
        return blended;
    }
    for param in &params.list {
        let start = from.value(param);
        let end = to.value(param);
        if param.ty.is_real() && !param.is_fed() && start != end {
            blended.set(param, mixed(param, start, end, t));
        }
    }
    let s = t as f32;
    blended.camera = Some(blend_cameras(from.camera(), to.camera(), s));
    blended.view = View {
        background: from.view.background.lerp(to.view.background, s),
        time: from.view.time + (to.view.time - from.view.time) * t,
        exposure: from.view.exposure + (to.view.exposure - from.view.exposure) * t,
        ..blended.view
    };
    blended.placement = from.placement.lerp(&to.placement, s);
    blended
}

/// The eye swings around the target, so that it never passes through the model.
fn blend_cameras(from: Camera, to: Camera, t: f32) -> Camera {
    let target = from.target.lerp(to.target, t);
    let offset = swung(from.eye - from.target, to.eye - to.target, t);
    Camera { eye: target + offset, target }
}

/// Interpolates along the arc between two vectors, so that the result never passes through zero.
fn swung(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    if a == Vec3::ZERO || b == Vec3::ZERO { a.lerp(b, t) } else { a.slerp(b, t) }
}

fn mixed(param: &Param, a: &Value, b: &Value, t: f64) -> Value {
    let through = |into: &dyn Fn(f64) -> f64, back: &dyn Fn(f64) -> f64| {
        let mix = |(&a, &b): (&f64, &f64)| back(into(a) + (into(b) - into(a)) * t);
        Value::of(param.ty, a.numbers().iter().zip(b.numbers()).map(mix))
    };
    let all = |test: fn(&f64) -> bool| a.numbers().iter().chain(b.numbers()).all(test);
    match &param.widget {
        Widget::Direction => a.with_xyz(swung(a.xyz(), b.xyz(), t as f32)),
        // Colours mix in linear light, so that red to green passes through a bright yellow and not a muddy one.
        Widget::Color if all(|number| *number >= 0.0) => {
            through(&|level| level.powf(2.2), &|light| light.powf(1.0 / 2.2))
        }
        Widget::Angle(unit, _) => through(&|stored| unit.degrees(stored), &|degrees| unit.store(degrees)),
        Widget::Numbers(scale) if scale.log && all(|number| *number > 0.0) => through(&f64::ln, &f64::exp),
        Widget::Menu(_) | Widget::Toggle => if t < 0.5 { a } else { b }.clone(),
        _ => through(&|number| number, &|number| number),
    }
}
