//! The types of GLSL values that can cross into a program.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

/// Each scalar with its own name and the letter that starts its vectors' names.
const SCALARS: [(Scalar, &str, &str); 5] = [
    (Scalar::Float, "float", ""),
    (Scalar::Double, "double", "d"),
    (Scalar::Int, "int", "i"),
    (Scalar::Uint, "uint", "u"),
    (Scalar::Bool, "bool", "b"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
pub enum Layout {
    #[strum(serialize = "1D")]
    Line,
    #[strum(serialize = "2D")]
    Flat,
    #[strum(serialize = "2DRect")]
    Rectangle,
    #[strum(serialize = "2DArray")]
    Layers,
    #[strum(serialize = "3D")]
    Volume,
    Cube,
}

impl Layout {
    /// Whether relight can draw a shadow map into a texture of this layout.
    pub fn holds_shadows(self) -> bool {
        matches!(self, Self::Flat | Self::Layers | Self::Cube)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub layout: Layout,
    /// A comparison sampler, such as `sampler2DShadow`.
    pub compares: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A scalar has one row and one column; a vector has one column.
    Numeric {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Sampler(Sampler),
    /// Images, atomic counters, buffer and integer samplers, and whatever else nothing here can feed.
    Other,
}

impl Type {
    pub const FLOAT: Self = Self::vector(1);
    pub const INT: Self = Self::of(Scalar::Int, 1);
    pub const BOOL: Self = Self::of(Scalar::Bool, 1);
    pub const SAMPLER_2D: Self = Self::Sampler(Sampler { layout: Layout::Flat, compares: false });

    pub const fn of(scalar: Scalar, rows: u8) -> Self {
        Self::Numeric { scalar, columns: 1, rows }
    }

    pub const fn vector(rows: u8) -> Self {
        Self::of(Scalar::Float, rows)
    }

    pub const fn matrix(columns: u8, rows: u8) -> Self {
        Self::Numeric { scalar: Scalar::Float, columns, rows }
    }

    /// The type that a GLSL keyword names.
    pub fn named(name: &str) -> Option<Self> {
        let size = |digit: &u8| matches!(digit, b'2'..=b'4').then(|| digit - b'0');
        for (scalar, own_name, letter) in SCALARS {
            if name == own_name {
                return Some(Self::of(scalar, 1));
            }
            let (columns, rows) = match name.strip_prefix(letter).map(str::as_bytes) {
                Some([b'v', b'e', b'c', rows]) => (1, size(rows)?),
                Some([b'm', b'a', b't', side]) => (size(side)?, size(side)?),
                Some([b'm', b'a', b't', columns, b'x', rows]) => (size(columns)?, size(rows)?),
                _ => continue,
            };
            return Some(Self::Numeric { scalar, columns, rows });
        }
        let kind = name.strip_prefix("sampler")?;
        let layout = kind.strip_suffix("Shadow").unwrap_or(kind).parse().ok()?;
        Some(Self::Sampler(Sampler { layout, compares: kind.ends_with("Shadow") }))
    }

    pub fn scalar(self) -> Option<Scalar> {
        if let Self::Numeric { scalar, .. } = self { Some(scalar) } else { None }
    }

    pub fn sampler(self) -> Option<Sampler> {
        if let Self::Sampler(sampler) = self { Some(sampler) } else { None }
    }

    pub fn columns(self) -> usize {
        if let Self::Numeric { columns, .. } = self { columns.into() } else { 0 }
    }

    pub fn rows(self) -> usize {
        if let Self::Numeric { rows, .. } = self { rows.into() } else { 0 }
    }

    pub fn components(self) -> usize {
        self.columns() * self.rows()
    }

    pub fn is_real(self) -> bool {
        matches!(self.scalar(), Some(Scalar::Float | Scalar::Double))
    }

    pub fn is_scalar(self) -> bool {
        self.components() == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    /// A `vec3` or a `vec4`: what positions, directions and colours are made of.
    pub fn is_spatial(self) -> bool {
        self.is_real() && self.columns() == 1 && self.rows() >= 3
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Numeric { scalar, columns, rows } => {
                let (_, own_name, letter) = SCALARS[scalar as usize];
                match (columns, rows) {
                    (1, 1) => f.write_str(own_name),
                    (1, _) => write!(f, "{letter}vec{rows}"),
                    _ if columns == rows => write!(f, "{letter}mat{rows}"),
                    _ => write!(f, "{letter}mat{columns}x{rows}"),
                }
            }
            Self::Sampler(Sampler { layout, compares }) => {
                write!(f, "sampler{layout}{}", if compares { "Shadow" } else { "" })
            }
            Self::Other => f.write_str("opaque"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for name in ["float", "uint", "bvec3", "dvec2", "mat3", "dmat2x4", "samplerCubeShadow", "sampler2DArray"] {
            assert_eq!(Type::named(name).unwrap().to_string(), name);
        }
        assert_eq!(Type::named("vec5"), None);
    }
}
