//! What can be said about a name that is not declared: its likely type, the name that was meant, the lines that fix it.

use std::collections::BTreeSet;

use super::vertex::Supply;
use crate::binding::{Role, spellings};
use crate::glsl::name::Name;
use crate::glsl::outline::Outline;
use crate::glsl::token::Tokens;
use crate::interface::Type;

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
    let (own, known) = (plain(name), || WELL_KNOWN.iter().chain(declared).map(|known| (*known, plain(known))));
    if own.len() < 5 || known().any(|(_, known)| known == own || format!("{known}s") == own) {
        return None;
    }
    known().find(|(_, known)| known.len() >= 5 && strsim::damerau_levenshtein(&own, known) == 1).map(|(name, _)| name)
}

pub(super) fn type_by_name(name: &Name, is_member: bool) -> Type {
    let is_amount = name.has("strength|intens*|factor|power|exp*|amount|scale|dist*|radius|angle");
    match Supply::named(name) {
        Some(Supply::Frame) => Type::matrix(3, 3),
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

/// How to mend the complete shader `text`, in which `name` is used but not declared.
pub fn for_undeclared(name: &str, text: &str) -> Option<String> {
    let (tokens, words) = (Tokens::new(text), Name::new(name));
    let ty = type_by_name(&words, false);
    let meaning = |name: &Name, ty: Type| match varying(name, ty) {
        Some(supply) => Some(Err(supply)),
        None if ty.sampler().is_some() => {
            Some(Ok(spellings::sampler(name).unwrap_or(if name.has("1") { Role::SpecularMap } else { Role::ColorMap })))
        }
        None if name.has(spellings::LIGHT) => spellings::of_light(name, ty).map(Ok),
        None => spellings::scene(name, ty).or(spellings::of_surface(name, ty)).map(Ok),
    };
    let declared: BTreeSet<&str> =
        tokens.code.windows(2).filter(|pair| Type::named(pair[0].text).is_some()).map(|pair| pair[1].text).collect();
    if let Some(meant) = near_miss(name, &declared).filter(|meant| declared.contains(meant)) {
        return Some(format!("did you mean `{meant}`?"));
    }
    let wanted = meaning(&words, ty)?;
    let outline = Outline::new(&tokens.code);
    let mut inputs = outline.variables.iter().filter(|variable| variable.is("in") || variable.is("uniform"));
    let same = inputs.find(|variable| {
        Type::named(variable.ty).is_some_and(|own| meaning(&Name::new(variable.name), own) == Some(wanted))
    });
    Some(match same {
        Some(same) => format!(
            "this shader calls it `{0}`: rename it, or add this line above its use:\n#define {name} {0}",
            same.name
        ),
        None if wanted.is_err() => {
            format!("add this line, and a matching `out` to the vertex shader:\n{}", declaration(name, ty, ""))
        }
        None => format!("add this line above its use:\n{}", declaration(name, ty, "")),
    })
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
    fn a_known_name_is_renamed_if_the_shader_has_its_like_and_declared_if_not() {
        let text = "in vec3 worldPosition; uniform vec3 cameraPosition;";
        assert!(for_undeclared("crntPos", text).unwrap().ends_with("#define crntPos worldPosition"));
        assert!(for_undeclared("camPos", text).unwrap().ends_with("#define camPos cameraPosition"));
        assert!(for_undeclared("lightPos", text).unwrap().ends_with("uniform vec3 lightPos;"));
        assert_eq!(for_undeclared("banana", text), None);
    }
}
