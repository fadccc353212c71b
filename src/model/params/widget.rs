//! Chooses the widget that fits a value: from its annotation, its role, its name and its type, in that order.

use crate::base::interface::is_counted;
use crate::base::interface::{Scalar, Type};
use crate::lang::binding::{Choice, Meaning, Role, Unit};
use crate::lang::glsl::annotation::Annotation;
use crate::lang::glsl::name::Name;

/// The span of a slider. It never limits what can be typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub step: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Widget {
    /// A slider for a scalar, and a field for each component of anything larger.
    Numbers(Scale),
    Color,
    Direction,
    /// An angle is shown in degrees, and its scale is in degrees too.
    Angle(Unit, Scale),
    Toggle,
    Menu(Vec<(f64, String)>),
    Texture,
    Unsupported,
}

impl Scale {
    const fn linear(low: f64, high: f64) -> Self {
        Self { low, high, log: false, step: None }
    }

    const fn logarithmic(low: f64, high: f64) -> Self {
        Self { low, high, log: true, step: None }
    }

    /// Lets `@range`, `@log` and `@step` overrule the scale.
    fn annotated(self, annotation: &Annotation, ty: Type) -> Self {
        let (low, high) = annotation.range.unwrap_or((self.low, self.high));
        let log = annotation.log || (self.log && annotation.range.is_none());
        let step = annotation.step.or((!ty.is_real()).then_some(1.0));
        Self { low, high, log, step }
    }
}

/// The roles that have a usual span.
const SCALES: [(Role, Scale); 9] = [
    (Role::Shininess, Scale::logarithmic(1.0, 512.0)),
    (Role::SpotExponent, Scale::logarithmic(0.0, 128.0)),
    (Role::ConstantFalloff, Scale::logarithmic(0.0, 4.0)),
    (Role::LinearFalloff, Scale::logarithmic(0.0, 4.0)),
    (Role::QuadraticFalloff, Scale::logarithmic(0.0, 4.0)),
    (Role::LightRange, Scale::logarithmic(0.1, 100.0)),
    (Role::Roughness, Scale::linear(0.0, 1.0)),
    (Role::Metallic, Scale::linear(0.0, 1.0)),
    (Role::LightIntensity, Scale::linear(0.0, 4.0)),
];

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_up(number: f64) -> f64 {
    let power = 10_f64.powf(number.log10().floor());
    let ends = [1.0, 2.0, 5.0, 10.0].map(|step| step * power);
    ends.into_iter().find(|&end| end >= number).unwrap_or(number)
}

/// Chooses a span that suits the role, and that leaves room around the default.
fn scale_for(role: Role, ty: Type, default: &[f64]) -> Scale {
    let reach = default.iter().fold(0.0, |reach: f64, number| reach.max(number.abs()));
    let mut scale = match SCALES.iter().find(|(own, _)| *own == role) {
        Some(&(_, scale)) => scale,
        None if ty.is_scalar() && !ty.is_real() => Scale::linear(0.0, 8.0),
        None if reach > 0.0 && reach < 0.02 => Scale::linear(0.0, round_up(4.0 * reach)),
        None => Scale::linear(0.0, 1.0),
    };
    let is_fraction = matches!(role, Role::Roughness | Role::Metallic);
    if reach > 0.75 * scale.high && !is_fraction {
        scale.high = round_up(2.0 * reach);
    }
    if default.iter().any(|number| *number < 0.0) {
        scale.low = -scale.high;
    }
    scale
}

fn label(choice: &Choice) -> String {
    match (&choice.label, choice.kind) {
        (Some(label), _) => label.clone(),
        (None, Some(kind)) => format!("{}: {kind}", choice.value),
        (None, None) => choice.value.to_string(),
    }
}

fn are_off_and_on(choices: &[Choice]) -> bool {
    let [off, on] = choices else { return false };
    off.value == 0.0 && on.value == 1.0 && off.label.is_none() && on.label.is_none()
}

pub fn choose(
    name: &str,
    ty: Type,
    meaning: Meaning,
    default: &[f64],
    choices: &[Choice],
    annotation: &Annotation,
) -> Widget {
    match ty {
        Type::Sampler(_) => return Widget::Texture,
        Type::Other => return Widget::Unsupported,
        _ => {}
    }
    if ty.is_scalar() && !annotation.choices.is_empty() {
        return Widget::Menu((0..).map(f64::from).zip(annotation.choices.iter().cloned()).collect());
    }
    if ty.is_spatial() && annotation.color {
        return Widget::Color;
    }
    if ty.scalar() == Some(Scalar::Bool) {
        return Widget::Toggle;
    }

    let role = meaning.role;
    let has_own_range = annotation.range.is_some() && ty.is_scalar();
    let angle = annotation.angle.as_ref().map(|unit| unit.parse().ok().or(meaning.unit).unwrap_or(Unit::Radians));
    let is_angle = angle.is_some() || (role.is_cone() && !has_own_range);
    if ty.is_scalar() && ty.is_real() && is_angle {
        let unit = angle.or(meaning.unit).unwrap_or(Unit::Cosine);
        let widest = if role.is_cone() { 90.0 } else { 360.0 };
        return Widget::Angle(unit, Scale::linear(0.0, widest).annotated(annotation, ty));
    }
    let numbers = Widget::Numbers(scale_for(role, ty, default).annotated(annotation, ty));
    if has_own_range {
        return numbers;
    }
    if role != Role::LightKind && are_off_and_on(choices) {
        return Widget::Toggle;
    }
    if !choices.is_empty() {
        return Widget::Menu(choices.iter().map(|choice| (choice.value, label(choice))).collect());
    }

    let name = Name::new(if is_counted(name) { "" } else { name.rsplit('.').next().unwrap_or_default() });
    let is_color = role.is_shade() || (role == Role::None && name.has("col|color*|colour*|tint|rgb|albedo"));
    let is_direction = role == Role::LightDirection || (role == Role::None && name.has("dir|direction|axis|normal"));
    if ty.is_spatial() && is_color {
        Widget::Color
    } else if ty.is_spatial() && is_direction {
        Widget::Direction
    } else {
        numbers
    }
}
