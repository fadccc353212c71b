//! Reads the values of options.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{IVec2, Vec3};

use crate::base::interface::{LONGEST_SIDE, Size};

/// One of the words that name the variants of `T`.
pub fn word<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + ToString + FromStr<Err = strum::ParseError> + Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|word| word.parse())
}

pub fn not_negative(text: &str) -> Result<f64, String> {
    number(text).and_then(|number| if number < 0.0 { Err("it must not be negative".into()) } else { Ok(number) })
}

pub fn positive(text: &str) -> Result<f64, String> {
    let number = number(text)?;
    if number <= 0.0 {
        return Err("give a number above 0".into());
    }
    Ok(number)
}

pub fn frames(text: &str) -> Result<std::ops::Range<u32>, String> {
    let range =
        text.split_once("..").and_then(|(start, end)| Some(start.trim().parse().ok()?..end.trim().parse().ok()?));
    range.ok_or("give two whole numbers, as in 0..60".into())
}

pub fn scale(text: &str) -> Result<Vec3, String> {
    let factors = if text.contains(',') { triple(text)? } else { Vec3::splat(number(text)? as f32) };
    if factors.abs().min_element() == 0.0 {
        return Err("a scale of 0 leaves nothing".into());
    }
    Ok(factors)
}

pub fn number(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.abs() < 1e18 => Ok(number),
        _ => Err(format!("`{text}` is not a finite number")),
    }
}

pub fn triple(text: &str) -> Result<Vec3, String> {
    match text.split(',').map(number).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z] => Ok(Vec3::new(x as f32, y as f32, z as f32)),
        _ => Err("give three numbers with commas between them".into()),
    }
}

pub fn eye(text: &str) -> Result<Vec3, String> {
    let eye = triple(text)?;
    if eye.length() == 0.0 {
        return Err("the camera looks at the origin, so it cannot be there".into());
    }
    Ok(eye)
}

pub fn color(text: &str) -> Result<Vec3, String> {
    let color = triple(text)?;
    if color.min_element() < 0.0 || color.max_element() > 1.0 {
        return Err("colours run from 0 to 1".into());
    }
    Ok(color)
}

pub fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(Size::new(side(width)?, side(height)?)));
    size.ok_or(format!("give a width and a height from 1 to {LONGEST_SIDE}, as in 1280x720"))
}

pub fn pixel(text: &str) -> Result<IVec2, String> {
    let whole = |text: &str| text.trim().parse::<u16>().ok().map(i32::from);
    let pixel = text.split_once(',').and_then(|(x, y)| Some(IVec2::new(whole(x)?, whole(y)?)));
    pixel.ok_or("give two whole numbers, as in 640,360".into())
}

pub fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("give NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub fn define(text: &str) -> Result<String, String> {
    let is_valid = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !text.contains(['\n', '\r']);
    if is_valid { Ok(text.into()) } else { Err("give NAME or NAME=VALUE, on one line".into()) }
}
