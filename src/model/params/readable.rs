//! Rounds what a drag has made to numbers that a person would write.

use super::{Param, Value};
use crate::base::interface::Type;
use crate::lang::binding::Unit;

/// The largest component keeps this many digits, which is finer than a drag or an eye can tell.
const DIGITS: i32 = 3;
/// A rounded angle is within this many degrees of the one that was asked for.
const ANGLE_ERROR: f64 = 0.02;

fn to_decimals(number: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (number * scale).round() / scale
}

impl Param {
    /// `value` with no more digits than it needs.
    pub fn readable(&self, value: &Value) -> Value {
        let largest = value.numbers().iter().take(3).fold(0.0, |largest: f64, number| largest.max(number.abs()));
        if !self.ty.is_real() || largest == 0.0 {
            return value.clone();
        }
        let decimals = (DIGITS - 1 - largest.log10().floor() as i32).max(0);
        Value::of(self.ty, value.numbers().iter().map(|&number| to_decimals(number, decimals)))
    }
}

impl Value {
    /// The shortest number in `unit` that stands for so many degrees.
    pub fn of_angle(unit: Unit, degrees: f64) -> Self {
        let exact = unit.store(degrees);
        let is_near = |rounded: &f64| (unit.degrees(*rounded) - degrees).abs() <= ANGLE_ERROR;
        let shortest = (0..8).map(|decimals| to_decimals(exact, decimals)).find(is_near);
        Self::of(Type::FLOAT, [shortest.unwrap_or(exact)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cosine_keeps_the_digits_that_its_angle_needs() {
        let stored = [60.0, 30.0, 2.0].map(|degrees| Value::of_angle(Unit::Cosine, degrees).scalar());
        assert_eq!(stored, [0.5, 0.866, 0.9994]);
    }
}
