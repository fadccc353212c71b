//! A role with its details, and how that is spelled in `@role`, presets and `inspect`.

use std::fmt;
use std::str::FromStr;

use strum::VariantArray;

use super::role::{ROUTES, Role, Space};
use crate::base::diagnostic::suggestion;

/// How an angle from a cone's axis is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Unit {
    Cosine,
    Degrees,
    Radians,
    /// The whole opening, which is twice the angle from the axis.
    FullDegrees,
    FullRadians,
}

impl Unit {
    pub fn store(self, degrees: f64) -> f64 {
        match self {
            Self::Cosine => degrees.to_radians().cos(),
            Self::Degrees => degrees,
            Self::Radians => degrees.to_radians(),
            Self::FullDegrees => 2.0 * degrees,
            Self::FullRadians => 2.0 * degrees.to_radians(),
        }
    }

    pub fn degrees(self, stored: f64) -> f64 {
        if self == Self::Cosine { stored.clamp(-1.0, 1.0).acos().to_degrees() } else { stored / self.store(1.0) }
    }
}

/// Which way a direction points, with respect to its light or camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Sense {
    /// The way that the light shines.
    Away,
    Toward,
}

/// Which side of a matrix its vectors stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Vectors {
    Columns,
    Rows,
}

/// How a shader reads a light's matrix or a shadow map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Form {
    /// The matrix leads to clip space, from -1 to 1.
    Unbiased,
    /// The matrix leads straight to the map's own coordinates and depths, from 0 to 1.
    Biased,
    /// It does that for the depth alone.
    DepthBiased,
    /// The map has the square of the depth in its second channel.
    Moments,
}

/// A role with its details. A detail that is `None` has not been said or found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Meaning {
    pub role: Role,
    pub space: Option<Space>,
    pub unit: Option<Unit>,
    pub sense: Option<Sense>,
    pub vectors: Option<Vectors>,
    pub form: Option<Form>,
    pub inverse: bool,
    /// The shader does not divide by `w`, so the light must see the scene without perspective.
    pub is_parallel: bool,
}

impl Meaning {
    pub fn in_space(role: Role, space: impl Into<Option<Space>>) -> Self {
        Self { role, space: space.into(), ..Self::default() }
    }

    /// The matrix that leads from one space to another. Between a space and itself there is none.
    pub fn between(from: Space, to: Space) -> Self {
        let forward = (from.min(to), from.max(to));
        let row = ROUTES.iter().find(|&&(_, start, end)| (start, end) == forward);
        let role = row.map_or(Role::None, |&(role, ..)| role);
        Self { role, inverse: from > to, ..Self::default() }
    }

    pub fn route(self) -> Option<(Space, Space)> {
        self.role.route().map(|(from, to)| if self.inverse { (to, from) } else { (from, to) })
    }

    /// Takes the details that it leaves open from `other`.
    pub fn completed_by(self, other: Self) -> Self {
        Self {
            space: self.space.or(other.space),
            unit: self.unit.or(other.unit),
            sense: self.sense.or(other.sense),
            vectors: self.vectors.or(other.vectors),
            form: self.form.or(other.form),
            is_parallel: self.is_parallel || other.is_parallel,
            ..self
        }
    }

    /// Cones are most often stored as cosines.
    pub fn cone_unit(self) -> Unit {
        self.unit.unwrap_or(Unit::Cosine)
    }

    /// Multiplies a stored direction into the way that the light shines, and back.
    pub fn shine_sign(self) -> f32 {
        if self.sense == Some(Sense::Toward) { -1.0 } else { 1.0 }
    }
}

impl From<Role> for Meaning {
    fn from(role: Role) -> Self {
        Self { role, ..Self::default() }
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = [
            self.space.map(|space| space.to_string()),
            self.unit.map(|unit| unit.to_string()),
            self.sense.map(|sense| sense.to_string()),
            self.vectors.map(|vectors| vectors.to_string()),
            self.form.map(|form| form.to_string()),
            self.inverse.then(|| "inverse".into()),
            self.is_parallel.then(|| "parallel".into()),
        ];
        write!(f, "{}", self.role)?;
        for detail in details.iter().flatten() {
            write!(f, ", {detail}")?;
        }
        Ok(())
    }
}

impl FromStr for Meaning {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split([',', ' ']).filter(|word| !word.is_empty());
        let role = words.next().unwrap_or_default();
        let unknown =
            |_| format!("unknown role `{role}`{}", suggestion(role, Role::VARIANTS.iter().map(|role| role.name())));
        let mut meaning = Self::from(role.parse::<Role>().map_err(unknown)?);
        for word in words {
            let space = word.parse().ok().filter(|space| *space != Space::Clip);
            let detail = Self {
                space,
                unit: word.parse().ok(),
                sense: word.parse().ok(),
                vectors: word.parse().ok(),
                form: word.parse().ok(),
                is_parallel: word == "parallel",
                ..Self::default()
            };
            if word == "inverse" {
                meaning.inverse = true;
            } else if detail == Self::default() {
                return Err(format!(
                    "`{word}` is not a detail such as `view`, `degrees`, `toward`, `rows` or `biased`"
                ));
            } else {
                meaning = meaning.completed_by(detail);
            }
        }
        Ok(meaning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meaning_reads_back_as_it_is_written() {
        for text in
            ["light.direction, view, toward", "light.outer_cone, full_degrees", "matrix.view, rows, inverse", "none"]
        {
            assert_eq!(text.parse::<Meaning>().unwrap().to_string(), text);
        }
        assert!("light.postion".parse::<Meaning>().unwrap_err().contains("`light.position`"));
    }
}
