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
    /// Shown in degrees, which is what the scale is in.
    Angle(Unit, Scale),
    Toggle,
    Menu(Vec<(f64, String)>),
    Texture,
    Unsupported,
}

/// The role, the ends of its slider, and whether that is logarithmic.
const SCALES: [(Role, f64, f64, bool); 9] = [
    (Role::Shininess, 1.0, 512.0, true),
    (Role::SpotExponent, 0.0, 128.0, true),
    (Role::ConstantFalloff, 0.0, 4.0, true),
    (Role::LinearFalloff, 0.0, 4.0, true),
    (Role::QuadraticFalloff, 0.0, 4.0, true),
    (Role::LightRange, 0.1, 100.0, true),
    (Role::Roughness, 0.0, 1.0, false),
    (Role::Metallic, 0.0, 1.0, false),
    (Role::LightIntensity, 0.0, 4.0, false),
];

pub fn choose(
    name: &str,
    ty: Type,
    meaning: Meaning,
    default: &[f64],
    choices: &[Choice],
    annotation: &Annotation,
) -> Widget {
    let (role, is_whole) = (meaning.role, ty.is_scalar() && !ty.is_real());
    let name = Name::new(if is_counted(name) { "" } else { name.rsplit('.').next().unwrap_or_default() });
    let reach = default.iter().fold(0.0, |reach: f64, number| reach.max(number.abs()));
    let round_up = |number: f64| {
        [1.0, 2.0, 5.0, 10.0]
            .map(|step| step * 10_f64.powf(number.log10().floor()))
            .into_iter()
            .find(|&end| end >= number)
            .unwrap_or(number)
    };
    let (low, high, log) =
        SCALES.iter().find(|row| row.0 == role).map(|row| (row.1, row.2, row.3)).unwrap_or_else(|| {
            let high = if is_whole {
                8.0
            } else if reach > 0.0 && reach < 0.02 {
                round_up(4.0 * reach)
            } else {
                1.0
            };
            (0.0, high, false)
        });
    let high = if reach > 0.75 * high && !matches!(role, Role::Roughness | Role::Metallic) {
        round_up(2.0 * reach)
    } else {
        high
    };
    let low = if default.iter().any(|number| *number < 0.0) { -high } else { low };
    let scale = |low, high, log| {
        let (low, high) = annotation.range.unwrap_or((low, high));
        Scale {
            low,
            high,
            log: annotation.log || (log && annotation.range.is_none()),
            step: annotation.step.or((!ty.is_real()).then_some(1.0)),
        }
    };
    let is_plain = annotation.range.is_some() && ty.is_scalar();
    let angle = annotation.angle.as_ref().map(|unit| unit.parse().ok().or(meaning.unit).unwrap_or(Unit::Radians));
    let label = |choice: &Choice| {
        choice
            .label
            .clone()
            .or(choice.kind.map(|kind| format!("{}: {kind}", choice.value)))
            .unwrap_or(choice.value.to_string())
    };
    match ty {
        Type::Sampler(_) => Widget::Texture,
        Type::Other => Widget::Unsupported,
        _ if ty.is_scalar() && !annotation.choices.is_empty() => {
            Widget::Menu((0..).map(f64::from).zip(annotation.choices.iter().cloned()).collect())
        }
        _ if ty.is_spatial() && annotation.color => Widget::Color,
        _ if ty.scalar() == Some(Scalar::Bool) => Widget::Toggle,
        _ if ty.is_scalar() && ty.is_real() && (angle.is_some() || (role.is_cone() && !is_plain)) => Widget::Angle(
            angle.or(meaning.unit).unwrap_or(Unit::Cosine),
            scale(0.0, if role.is_cone() { 90.0 } else { 360.0 }, false),
        ),
        _ if is_plain => Widget::Numbers(scale(low, high, log)),
        _ if role != Role::LightKind
            && choices.iter().map(|choice| (choice.value, choice.label.is_some())).eq([(0.0, false), (1.0, false)]) =>
        {
            Widget::Toggle
        }
        _ if !choices.is_empty() => Widget::Menu(choices.iter().map(|choice| (choice.value, label(choice))).collect()),
        _ if ty.is_spatial()
            && (role.is_shade() || (role == Role::None && name.has("col|color*|colour*|tint|rgb|albedo"))) =>
        {
            Widget::Color
        }
        _ if ty.is_spatial()
            && (role == Role::LightDirection || (role == Role::None && name.has("dir|direction|axis|normal"))) =>
        {
            Widget::Direction
        }
        _ => Widget::Numbers(scale(low, high, log)),
    }
}
