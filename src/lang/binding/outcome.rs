//! What binding hands to the rest of the program.

use super::meaning::Meaning;
use crate::lang::glsl::Site;
use crate::lang::glsl::graph::InputId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

/// What has been decided about one input, and about all its elements if it is in an array.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binding {
    pub meaning: Meaning,
    pub reason: String,
    /// The code that the reason speaks of.
    pub site: Option<Site>,
    /// Index into [`Bindings::lights`].
    pub light: Option<usize>,
    /// A value that shows something. Positions and directions of lights have none: they depend on the other lights.
    pub start: Vec<f64>,
    /// For a switch, the values that the code tells apart.
    pub choices: Vec<Choice>,
    /// The start is a guess, which a trial render may improve on.
    pub is_doubtful: bool,
    /// Nothing that reaches the picture depends on it.
    pub is_unused: bool,
    /// The user has given the role, or the kind of shader has.
    pub is_overruled: bool,
    /// The source gives it a value and its role is only a guess, so a model's material does not replace that value.
    pub keeps_own_value: bool,
    /// For a count or a mask, the lights that it covers. For a shadow map or a light's matrix, those that it can serve.
    pub covers: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub value: f64,
    /// The constant that the code compares with, if it has a name.
    pub label: Option<String>,
    /// What this value makes of the switch's light. `None` puts it out.
    pub kind: Option<LightKind>,
}

/// A light of the shader, or an array of them.
#[derive(Clone, Debug, PartialEq)]
pub struct LightPattern {
    pub kind: LightKind,
    /// The input that places it.
    pub anchor: InputId,
}

#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// There is one binding for each input, in the same order.
    pub inputs: Vec<Binding>,
    pub lights: Vec<LightPattern>,
}
