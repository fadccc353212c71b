//! A param's value, and its spellings on the command line and in GLSL.

use std::path::Path;

use glam::Vec3;

use super::{Options, Picture};
use crate::base::interface::{Scalar, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Matrices go column by column, and `true` is 1.
    Numbers(Vec<f64>),
    Picture(Picture, Options),
}

impl From<Picture> for Value {
    fn from(picture: Picture) -> Self {
        Self::Picture(picture, Options::default())
    }
}

impl Value {
    /// Rounds floats to the shortest decimal that the GPU cannot tell from them, so that values compare and print well.
    pub fn of(ty: Type, numbers: impl IntoIterator<Item = f64>) -> Self {
        let rounded = numbers.into_iter().map(|number| round_to(ty, number));
        Self::Numbers(rounded.collect())
    }

    pub fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    /// A picture's name with its options, as in `wall.png, clamp`.
    pub fn picture(text: &str, folder: &Path) -> Self {
        let (name, options) = Options::split(text);
        Self::Picture(Picture::named(name, folder), options)
    }

    pub fn options(&self) -> Options {
        if let Self::Picture(_, options) = self { *options } else { Options::default() }
    }

    pub fn scalar(&self) -> f64 {
        self.numbers().first().copied().unwrap_or_default()
    }

    pub fn xyz(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|index| self.numbers().get(index).copied().unwrap_or_default() as f32))
    }

    /// Replaces the first three components, and keeps any fourth.
    pub fn with_xyz(&self, xyz: Vec3) -> Self {
        Self::of(Type::FLOAT, xyz.as_dvec3().to_array().into_iter().chain(self.numbers().get(3).copied()))
    }

    /// A colour or an intensity, made brighter or darker. Alpha is kept.
    pub fn scaled(&self, factor: f64) -> Self {
        Self::of(
            Type::FLOAT,
            self.numbers().iter().enumerate().map(|(index, &number)| if index < 3 { number * factor } else { number }),
        )
    }

    pub fn fits(&self, ty: Type) -> bool {
        match self {
            Self::Numbers(numbers) => {
                numbers.len() == ty.components() && (ty.is_real() || Self::of(ty, numbers.iter().copied()) == *self)
            }
            Self::Picture(..) => ty.sampler().is_some(),
        }
    }

    /// Reads `1,0.5,0`, `true` or `wood.png`. One number fills a vector, and three leave a `vec4` its `fourth`.
    pub fn parse(text: &str, ty: Type, fourth: f64, folder: &Path) -> Result<Self, String> {
        if ty.sampler().is_some() {
            return Ok(Self::picture(text, folder));
        }
        let mut numbers = text.split(',').map(parse_number).collect::<Result<Vec<f64>, _>>()?;
        match (numbers.len(), ty.columns(), ty.rows()) {
            (1, 1, rows) => numbers = vec![numbers[0]; rows],
            (3, 1, 4) => numbers.push(fourth),
            (count, ..) if count != ty.components() => {
                return Err(format!("a {ty} takes {} numbers, not {count}", ty.components()));
            }
            _ => {}
        }
        if !Self::Numbers(numbers.clone()).fits(ty) {
            return Err(format!("`{text}` does not fit the type {ty}"));
        }
        Ok(Self::of(ty, numbers))
    }

    pub fn as_glsl(&self, ty: Type) -> String {
        let spell = |number: &f64| match ty.scalar() {
            Some(Scalar::Bool) => (*number != 0.0).to_string(),
            Some(Scalar::Uint) => format!("{number}u"),
            Some(Scalar::Int) => number.to_string(),
            _ => format!("{number:?}"),
        };
        match self {
            Self::Picture(picture, options) => format!("{}{options}", picture.label()),
            Self::Numbers(numbers) if ty.is_scalar() => numbers.iter().map(spell).collect(),
            Self::Numbers(numbers) => format!("{ty}({})", numbers.iter().map(spell).collect::<Vec<_>>().join(", ")),
        }
    }
}

fn round_to(ty: Type, number: f64) -> f64 {
    if number.is_nan() {
        return 0.0;
    }
    let rounded = match ty.scalar() {
        Some(Scalar::Float) => {
            let single = number.clamp(f32::MIN.into(), f32::MAX.into()) as f32;
            single.to_string().parse().unwrap_or(number)
        }
        Some(Scalar::Int) => f64::from(number.round() as i32),
        Some(Scalar::Uint) => f64::from(number.round() as u32),
        Some(Scalar::Bool) => f64::from(number != 0.0),
        _ => number,
    };
    // Adding zero turns -0 into 0.
    rounded + 0.0
}

fn parse_number(word: &str) -> Result<f64, String> {
    match word.trim() {
        "true" => Ok(1.0),
        "false" => Ok(0.0),
        word => match word.strip_suffix('f').unwrap_or(word).parse::<f64>() {
            Ok(number) if (number as f32).is_finite() => Ok(number),
            _ => Err(format!("`{word}` is not a number")),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str, ty: &str) -> Result<String, String> {
        let ty = Type::named(ty).unwrap();
        Value::parse(text, ty, 1.0, Path::new("")).map(|value| value.as_glsl(ty))
    }

    #[test]
    fn short_forms_fill_a_vector() {
        assert_eq!(parsed("0.1", "vec2").unwrap(), "vec2(0.1, 0.1)");
        assert_eq!(parsed("1, .5f,0", "vec4").unwrap(), "vec4(1.0, 0.5, 0.0, 1.0)");
        assert_eq!(parsed("true,0", "bvec2").unwrap(), "bvec2(true, false)");
    }

    #[test]
    fn what_would_be_changed_to_fit_is_refused() {
        for (text, ty) in [
            ("1.5", "int"),
            ("-1", "uint"),
            ("0,5", "float"),
            ("1,2", "vec3"),
            ("nan", "float"),
            ("1e60", "float"),
            ("2", "bool"),
        ] {
            assert!(parsed(text, ty).is_err(), "{text}");
        }
    }
}
