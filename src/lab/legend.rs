//! What is needed to read one of the lab's pictures.

use glam::{Vec3, vec3};

pub const FAULT_COLORS: [(&str, Vec3); 4] = [
    ("NaN", vec3(1.0, 0.0, 1.0)),
    ("infinite", vec3(0.0, 1.0, 1.0)),
    ("negative", vec3(0.15, 0.3, 1.0)),
    ("clipped", vec3(1.0, 0.2, 0.1)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legend {
    /// The ends of the ramp for a scalar, and of each channel for a vector.
    Range { low: f32, high: f32, is_scalar: bool },
    /// The number of pixels in each of `FAULT_COLORS`.
    Faults([usize; 4]),
    /// The differences are in levels of 255.
    Difference { mean: f32, most: u8, gain: u8 },
}

impl std::fmt::Display for Legend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Range { low, high, is_scalar: true } => write!(f, "From {low} (dark blue) to {high} (yellow)"),
            Self::Range { low, high, .. } => {
                write!(f, "x, y and z are red, green and blue, each from {low:.3} to {high:.3}")
            }
            Self::Faults(counts) => {
                let counts = FAULT_COLORS.iter().zip(counts).map(|((name, _), count)| format!("{count} {name}"));
                write!(f, "Pixels: {}", counts.collect::<Vec<_>>().join(", "))
            }
            Self::Difference { mean, most, gain } => {
                write!(f, "Difference: mean {mean:.2}, maximum {most} of 255")?;
                if *gain > 1 { write!(f, ", shown {gain} times as bright") } else { Ok(()) }
            }
        }
    }
}
