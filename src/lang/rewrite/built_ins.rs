//! What the rewrites must know of GLSL's built-in functions: when each came, and its overloads.

use std::collections::BTreeSet;

use super::versions::PACKING_FUNCTIONS;

/// Some names, the desktop version that brought them, and their signatures, each a result and then the parameters.
/// `T` is a float or a vector of floats, `I`, `U` and `B` are the same of other scalars, and `M` is a square matrix.
/// A function with very many overloads has none listed.
const FUNCTIONS: [(&str, u32, &[&str]); 27] = [
    ("radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt", 110, &["T T"]),
    ("floor ceil fract normalize", 110, &["T T"]),
    ("abs sign", 110, &["T T", "I I"]),
    ("atan", 110, &["T T", "T T T"]),
    ("pow reflect", 110, &["T T T"]),
    ("mod", 110, &["T T T", "T T float"]),
    ("min max", 110, &["T T T", "T T float", "I I I", "I I int", "U U U", "U U uint"]),
    ("clamp", 110, &["T T T T", "T T float float", "I I I I", "I I int int", "U U U U", "U U uint uint"]),
    ("mix", 110, &["T T T T", "T T T float", "T T T B"]),
    ("step", 110, &["T T T", "T float T"]),
    ("smoothstep", 110, &["T T T T", "T float float T"]),
    ("length", 110, &["float T"]),
    ("dot distance", 110, &["float T T"]),
    ("cross", 110, &["vec3 vec3 vec3"]),
    ("faceforward", 110, &["T T T T"]),
    ("refract", 110, &["T T T float"]),
    ("transpose", 120, &["M M"]),
    ("outerProduct", 120, &[]),
    ("round roundEven trunc sinh cosh tanh asinh acosh atanh", 130, &["T T"]),
    ("isnan isinf", 130, &["B T"]),
    ("modf texelFetch textureSize textureOffset texture textureProj textureLod textureProjLod textureGrad", 130, &[]),
    ("inverse", 140, &["M M"]),
    ("determinant", 150, &["float M"]),
    ("floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat", 330, &[]),
    ("fma", 400, &["T T T T"]),
    ("frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldReverse", 400, &[]),
    ("packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8", 400, &[]),
];

/// Each letter of a signature, with the type that it is at each of the four sizes.
const GENERIC_TYPES: [(&str, [&str; 4]); 5] = [
    ("T", ["float", "vec2", "vec3", "vec4"]),
    ("I", ["int", "ivec2", "ivec3", "ivec4"]),
    ("U", ["uint", "uvec2", "uvec3", "uvec4"]),
    ("B", ["bool", "bvec2", "bvec3", "bvec4"]),
    ("M", ["mat2", "mat2", "mat3", "mat4"]),
];

#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub since: u32,
    signatures: &'static [&'static str],
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Overload {
    pub result: &'static str,
    pub parameters: Vec<&'static str>,
}

impl BuiltIn {
    pub fn named(name: &str) -> Option<Self> {
        if let Some(&(_, since)) = PACKING_FUNCTIONS.iter().find(|row| row.0 == name) {
            return Some(Self { since, signatures: &[] });
        }
        let &(_, since, signatures) = FUNCTIONS.iter().find(|row| row.0.split(' ').any(|own| own == name))?;
        Some(Self { since, signatures })
    }

    /// It is empty if they are not listed.
    pub fn overloads(self) -> BTreeSet<Overload> {
        let mut overloads = BTreeSet::new();
        for signature in self.signatures {
            for size in 0..4 {
                let spell = |word| GENERIC_TYPES.iter().find(|row| row.0 == word).map_or(word, |row| row.1[size]);
                let mut types = signature.split(' ').map(spell);
                overloads.insert(Overload { result: types.next().unwrap_or_default(), parameters: types.collect() });
            }
        }
        overloads
    }
}

/// The names of the built-in functions that people use.
pub fn names() -> impl Iterator<Item = &'static str> {
    let others =
        "dFdx dFdy fwidth any all not lessThan greaterThan equal notEqual texture2D textureCube matrixCompMult";
    FUNCTIONS.iter().map(|row| row.0).chain([others]).flat_map(|names| names.split(' '))
}
