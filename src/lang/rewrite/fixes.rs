//! What can be said about a name that is not declared: its likely type, its declaration, and the name that was meant.

use std::collections::BTreeSet;

use super::vertex::Supply;
use crate::base::interface::Type;
use crate::lang::binding::{Role, spellings};
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;

/// Names that tutorials use without declaring them.
const WELL_KNOWN: [&str; 16] = [
    "crntPos",
    "FragPos",
    "Normal",
    "texCoord",
    "TexCoords",
    "camPos",
    "viewPos",
    "cameraPos",
    "viewDir",
    "lightPos",
    "lightDir",
    "lightColor",
    "objectColor",
    "lightPosition",
    "lightDirection",
    "shininess",
];

/// The well-known or `declared` name that `name` is one slip away from.
pub(super) fn near_miss<'a>(name: &str, declared: &BTreeSet<&'a str>) -> Option<&'a str> {
    // Capitals, numbering, plurals, British spelling and a one-letter prefix are choices, not slips.
    let plain = |name: &str| {
        let words = Name::new(name);
        let kept =
            words.words().enumerate().filter(|(at, word)| (*at > 0 || word.len() > 1) && word.parse::<u32>().is_err());
        kept.map(|(_, word)| word).collect::<String>().replace("colour", "color")
    };
    let own = plain(name);
    let known = || WELL_KNOWN.iter().chain(declared).map(|known| (*known, plain(known)));
    if own.len() < 5 || known().any(|(_, known)| known == own || format!("{known}s") == own) {
        return None;
    }
    known().find(|(_, known)| known.len() >= 5 && strsim::damerau_levenshtein(&own, known) == 1).map(|(name, _)| name)
}

pub(super) fn type_by_name(name: &Name, is_member: bool) -> Type {
    let is_amount = name.has("strength|intens*|factor|power|exp*|amount|scale|dist*|radius|angle");
    match Supply::named(name) {
        Some(Supply::Frame) => Type::matrix(3, 3),
        _ if name.fits("norm* mat|matrix") => Type::matrix(3, 3),
        _ if name.has("matrix") => Type::matrix(4, 4),
        _ if name.has("map|sampler|texture") && !name.has("coord*") && !is_amount => Type::SAMPLER_2D,
        Some(Supply::Uv) => {
            if name.has("coord*|uv*|st|tc") {
                Type::vector(2)
            } else {
                Type::SAMPLER_2D
            }
        }
        _ if name.has("resolution|mouse") => Type::vector(2),
        _ if is_amount => Type::FLOAT,
        _ if name.has(spellings::POSITION)
            || name.has(spellings::DIRECTION)
            || name.has("col|color*|colour*|albedo|norm*|tangent|bitangent") =>
        {
            Type::vector(3)
        }
        _ if is_member && name.has("ambient|diffuse|specular|emiss*") => Type::vector(3),
        _ => Type::FLOAT,
    }
}

/// What of the surface a variable is, if it comes from the vertex shader rather than from a uniform.
fn varying(name: &Name, ty: Type) -> Option<Supply> {
    if ty.is_matrix() && !name.has("tbn") {
        return None;
    }
    let is_place_of_camera = name.has(spellings::CAMERA) && name.has(spellings::POSITION);
    Supply::named(name).filter(|supply| {
        ty.rows() > 1
            && !is_place_of_camera
            && !matches!(supply, Supply::Color | Supply::Light | Supply::ToLight | Supply::Camera | Supply::One)
    })
}

pub(super) fn declaration(name: &str, ty: Type, array: &str) -> String {
    let storage = if array.is_empty() && varying(&Name::new(name), ty).is_some() { "in" } else { "uniform" };
    format!("{storage} {ty} {name}{array};")
}

/// What a variable stands for, going by its name.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Varying(Supply),
    Uniform(Role),
}

fn sense(name: &Name, ty: Type) -> Option<Sense> {
    if let Some(supply) = varying(name, ty) {
        return Some(Sense::Varying(supply));
    }
    let role = if ty.sampler().is_some() {
        spellings::sampler(name).or(Some(if name.has("1") { Role::SpecularMap } else { Role::ColorMap }))
    } else if name.has(spellings::LIGHT) {
        spellings::of_light(name, ty)
    } else {
        spellings::scene(name, ty).or(spellings::of_surface(name, ty))
    };
    role.map(Sense::Uniform)
}

/// An input of the shader that seems to stand for the same thing as the undeclared `name`.
pub(super) fn same_input<'a>(name: &str, outline: &Outline<'a>) -> Option<&'a str> {
    let words = Name::new(name);
    let wanted = sense(&words, type_by_name(&words, false))?;
    let mut inputs = outline.variables.iter().filter(|variable| variable.is("in") || variable.is("uniform"));
    let same =
        inputs.find(|input| Type::named(input.ty).and_then(|ty| sense(&Name::new(input.name), ty)) == Some(wanted));
    same.map(|input| input.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_a_typo_and_a_variation_is_not() {
        let miss = |name| near_miss(name, &BTreeSet::new());
        assert_eq!(
            [miss("lihgtPos"), miss("lightColr"), miss("Nromal")],
            [Some("lightPos"), Some("lightColor"), Some("Normal")]
        );
        assert_eq!(
            [miss("lightPos2"), miss("uLightPos"), miss("lightColour"), miss("normal"), miss("lightColors")],
            [None; 5]
        );
    }

    #[test]
    fn a_known_name_is_matched_with_an_input_of_the_same_sense() {
        let tokens = crate::lang::glsl::token::Tokens::new("in vec3 worldPosition; uniform vec3 cameraPosition;");
        let outline = Outline::new(&tokens.code);
        let same = ["crntPos", "camPos", "lightPos", "banana"].map(|name| same_input(name, &outline));
        assert_eq!(same, [Some("worldPosition"), Some("cameraPosition"), None, None]);
    }
}
