//! Turns the names in a shader into the words that a person would say.

use crate::base::interface::is_counted;
use crate::lang::binding::Role;
use crate::lang::glsl::name::{Name, is_one_of};

/// At the start of a longer name, these only say what kind of variable it is.
const PREFIXES: &str = "u|in|gl|rl|uni|uniform";
const ABBREVIATIONS: [(&str, &str); 12] = [
    ("pos", "position"),
    ("dir", "direction"),
    ("col", "color"),
    ("spec", "specular"),
    ("diff", "diffuse"),
    ("amb", "ambient"),
    ("att", "attenuation"),
    ("atten", "attenuation"),
    ("tex", "texture"),
    ("cam", "camera"),
    ("proj", "projection"),
    ("dist", "distance"),
];
/// These say what a value is of its light, and so are no part of the light's own name.
const PLACES: &str = "position|direction|vec|vector|location|to|angle";

fn words(name: &str) -> Vec<String> {
    let spelled_out = |word: &str| ABBREVIATIONS.iter().find(|row| row.0 == word).map_or(word, |row| row.1).to_owned();
    let mut words: Vec<String> = Name::new(name).words().map(spelled_out).collect();
    if words.len() > 1 && is_one_of(&words[0], PREFIXES) {
        words.remove(0);
    }
    words
}

fn sentence(words: &[String]) -> String {
    let mut text = words.join(" ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// `specularStrength` as "Specular strength".
pub fn of_name(name: &str) -> String {
    sentence(&words(name))
}

/// A value goes by its role where its own name says nothing: where it has none, or just a letter.
pub fn of_value(name: &str, role: Role) -> String {
    let Some(role_name) = role.name().rsplit('.').next().filter(|_| role != Role::None) else { return of_name(name) };
    let title = of_name(role_name) + if role.is_falloff() && role != Role::Falloff { " falloff" } else { "" };
    if is_counted(name) {
        title
    } else if name.len() <= 2 {
        format!("{title} ({name})")
    } else {
        of_name(name)
    }
}

/// A light is named after its struct, or after the function or the variable that places it.
pub fn of_light(name: &str) -> String {
    let owner = name.split_once('.').map(|(owner, _)| owner).filter(|owner| *owner != "main");
    let own = owner.unwrap_or(name.trim_start_matches("main.").split('#').next().unwrap_or(name));
    let mut words = words(own);
    words.retain(|word| !is_one_of(word, PLACES));
    if !words.iter().any(|word| word.len() > 1 && word.starts_with(char::is_alphabetic)) {
        words.insert(0, "light".into());
    }
    sentence(&words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_whole_words() {
        assert_eq!(of_value("u_specStrength", Role::None), "Specular strength");
        assert_eq!(of_value("spec#2", Role::Shininess), "Shininess");
        assert_eq!(of_value("a", Role::QuadraticFalloff), "Quadratic falloff (a)");
        let lights = ["directLight.lightDirection#1", "lightPos", "pointLights[2]", "toSun", "position[1]"];
        assert_eq!(lights.map(of_light), ["Direct light", "Light", "Point lights 2", "Sun", "Light 1"]);
    }
}
