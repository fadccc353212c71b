//! A map's statement in an MTL: options, and then the name of a file.

use std::path::Path;

use glam::{Affine2, Vec2};

use super::Reader;
use super::maps::{Levels, PlacedMap};
use super::words::{Words, number, quoted};
use crate::base::interface::{Image, Wrap};
use crate::base::paths::has_extension;
use crate::model::scene::images::IMAGE_EXTENSIONS;
use crate::model::scene::material::Quantity;

/// The options that take one word. The others take numbers.
const TAKING_A_WORD: [&str; 7] = ["-clamp", "-imfchan", "-blendu", "-blendv", "-cc", "-type", "-colorspace"];

struct MapOption<'o> {
    /// The name is held in lower case.
    name: String,
    word: &'o str,
    numbers: Vec<f32>,
}

impl MapOption<'_> {
    fn number(&self, index: usize, usual: f32) -> f32 {
        self.numbers.get(index).copied().unwrap_or(usual)
    }

    fn pair(&self, usual: f32) -> Vec2 {
        Vec2::new(self.number(0, usual), self.number(1, usual))
    }
}

/// A bump map is meant for heights, but is as often used for normals. So its image decides which it is.
pub fn read(reader: &mut Reader, library: &Path, text: &str, quantity: Quantity, is_bump: bool) -> Option<PlacedMap> {
    let (options, name) = split(text);
    if name.is_empty() {
        return None;
    }
    let image = reader.image_file(library, name)?;
    let quantity = if is_bump && is_grey(&image) { Quantity::Height } else { quantity };
    let mut map = PlacedMap::new(quantity, image);
    let mut scale = Vec2::ONE;
    let mut offset = Vec2::ZERO;
    for option in options {
        let word = option.word.to_ascii_lowercase();
        match (option.name.as_str(), word.as_str()) {
            ("-s", _) => scale = option.pair(1.0),
            ("-o", _) => offset = option.pair(0.0),
            ("-clamp", "on") => map.sampling.wrap = [Wrap::Clamp; 2],
            ("-mm", _) => map.levels = Levels { base: option.number(0, 0.0), gain: option.number(1, 1.0) },
            ("-bm", _) if quantity == Quantity::Normal => map.steepness = option.number(0, 1.0),
            ("-imfchan", channel) if let Some(index) = ["r", "g", "b", "m"].iter().position(|own| *own == channel) => {
                map.sampling.decoding.channel = Some(index as u8);
            }
            // These ask for what is done anyway.
            ("-clamp" | "-cc", "off") | ("-blendu" | "-blendv", "on") | ("-imfchan", "l") => {}
            ("-bm", _) if option.number(0, 1.0) == 1.0 => {}
            ("-t" | "-boost", _) if option.pair(0.0) == Vec2::ZERO => {}
            (name, _) => reader.leave_out_of(library, format!("the map option {}", quoted(name))),
        }
    }
    map.transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    Some(map)
}

fn is_grey(image: &Image) -> bool {
    image.iter().all(|texel| (texel.x - texel.z).abs() < 0.05)
}

pub fn file_name(text: &str) -> &str {
    split(text).1
}

/// The options, and the file's name, which may have spaces. Some exporters put the options after it.
fn split(text: &str) -> (Vec<MapOption<'_>>, &str) {
    let mut options = Vec::new();
    let rest = take_options(text, &mut options);
    let is_name_end = |&end: &usize| {
        let is_followed = rest[end..].trim_start().starts_with(['#', '-']);
        is_followed && has_extension(Path::new(rest[..end].trim_matches('"')), IMAGE_EXTENSIONS)
    };
    let end = rest.match_indices([' ', '\t']).map(|(at, _)| at).find(is_name_end).unwrap_or(rest.len());
    take_options(&rest[end..], &mut options);
    (options, rest[..end].trim_matches('"'))
}

/// Returns what follows them.
fn take_options<'t>(text: &'t str, options: &mut Vec<MapOption<'t>>) -> &'t str {
    let is_option = |word: &&str| word.strip_prefix('-').is_some_and(|name| name.chars().all(char::is_alphabetic));
    let mut words = Words::new(text);
    while let Some(name) = words.clone().next().filter(is_option) {
        words.next();
        let mut option = MapOption { name: name.to_ascii_lowercase(), word: "", numbers: Vec::new() };
        let is_switch = matches!(words.clone().next(), Some("on" | "off"));
        if is_switch || TAKING_A_WORD.contains(&option.name.as_str()) {
            option.word = words.next().unwrap_or_default();
        }
        let most_numbers = match option.name.as_str() {
            _ if !option.word.is_empty() => 0,
            "-bm" | "-boost" | "-texres" => 1,
            "-mm" => 2,
            _ => 3,
        };
        for value in words.clone().take(most_numbers).map_while(|word| number(word).ok()) {
            option.numbers.push(value as f32);
            words.next();
        }
        options.push(option);
    }
    words.rest()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_what_is_neither_an_option_nor_a_comment() {
        for (text, name) in [
            ("-bm 0.5 -s 2 -1 -clamp on  old wall 2.png", "old wall 2.png"),
            ("-.png", "-.png"),
            ("-bm 1 2 walls.png", "2 walls.png"),
            ("Map #3 - old.png # the wall", "Map #3 - old.png"),
            ("\"a b.png\" -bm 0.2", "a b.png"),
        ] {
            assert_eq!(file_name(text), name);
        }
    }
}
