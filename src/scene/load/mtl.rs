//! An OBJ's material libraries.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::Reader;
use crate::diagnostic::{Code, Diagnostic};
use crate::interface::{Filter, Image, Sampling, Wrap};
use crate::scene::material::{Map, Material, Quantity};

/// The options before a map's file that take more than one word, with the most that each takes.
const OPTIONS: [(&str, usize); 4] = [("-o", 3), ("-s", 3), ("-t", 3), ("-mm", 2)];

pub struct Libraries<'l, 'r> {
    pub reader: &'l mut Reader<'r>,
    /// As the OBJ numbers them, each with its file.
    materials: Vec<(PathBuf, tobj::Material)>,
}

impl<'l, 'r> Libraries<'l, 'r> {
    pub fn new(reader: &'l mut Reader<'r>) -> Self {
        Self { reader, materials: Vec::new() }
    }

    /// One that cannot be read is a warning, and counts as empty.
    pub fn read(&mut self, name: &str) -> tobj::MTLLoadResult {
        let read = self.reader.locate(self.reader.path, name).and_then(|path| {
            let library = tobj::load_mtl_buf(&mut self.reader.text(&path)?)
                .map_err(|error| Diagnostic::about(&path, Code::BadModel, error))?;
            self.materials.extend(library.0.iter().map(|material| (path.clone(), material.clone())));
            Ok(library)
        });
        Ok(read.map_err(|fault| self.reader.do_without(fault)).unwrap_or_default())
    }

    /// Warns of a material that is missing from libraries that were read.
    pub fn require(&mut self, names: &BTreeSet<String>) {
        let known: BTreeSet<&String> = self.materials.iter().map(|(_, material)| &material.name).collect();
        // Exporters write these for "no material".
        let missing = names
            .iter()
            .find(|name| !known.contains(name) && !["", "(null)", "None", "default"].contains(&name.as_str()));
        if let Some((name, (file, _))) = missing.zip(self.materials.first()) {
            self.reader.do_without(Diagnostic::about(file, Code::BadModel, format!("it has no material `{name}`")));
        }
    }

    pub fn material(&mut self, id: Option<usize>) -> Material {
        let mut material = Material::default();
        let Some((file, own)) = id.and_then(|id| self.materials.get(id)) else { return material };
        let extra = |key: &str| own.unknown_param.get(key);
        for (quantity, color) in [
            // Exporters write black beside a colour map, and mean the map alone.
            (Quantity::Color, own.diffuse.filter(|color| own.diffuse_texture.is_none() || *color != [0.0; 3])),
            (Quantity::Ambient, own.ambient),
            // A power of 0 would make the whole surface a highlight, and is written to mean none.
            (Quantity::Specular, own.specular.map(|color| if own.shininess == Some(0.0) { [0.0; 3] } else { color })),
            (Quantity::Emission, own.emissive),
        ] {
            let alpha = own.dissolve.filter(|_| quantity == Quantity::Color).unwrap_or(1.0);
            color.into_iter().for_each(|color| material.set(quantity, Vec3::from(color).extend(alpha)));
        }
        let shininess = own.shininess.map(|power| power.max(1.0));
        let number = |key| extra(key).and_then(|text| text.parse::<f32>().ok());
        for (quantity, level) in [
            (Quantity::Shininess, shininess),
            (Quantity::Roughness, number("Pr").or(shininess.map(|power| (2.0 / (power + 2.0)).powf(0.25)))),
            (Quantity::Metallic, number("Pm")),
        ] {
            level.into_iter().for_each(|level| material.set_level(quantity, level));
        }
        let mut map = |statement: Option<&String>| map(self.reader, file, statement?);
        let bump = map(own.normal_texture.as_ref());
        let (heights, normals) =
            if bump.as_ref().is_some_and(|bump| is_grey(&bump.0)) { (bump, None) } else { (None, bump) };
        for (quantity, map) in [
            (Quantity::Color, map(own.diffuse_texture.as_ref())),
            (Quantity::Specular, map(own.specular_texture.as_ref())),
            (Quantity::Emission, map(extra("map_Ke"))),
            (Quantity::Roughness, map(extra("map_Pr"))),
            (Quantity::Metallic, map(extra("map_Pm"))),
            (Quantity::Normal, map(extra("norm")).or(normals)),
            (Quantity::Height, map(extra("disp")).or(heights)),
        ] {
            material.set_map(quantity, map);
        }
        material
    }
}

/// `bump` is meant for heights, but is as often used for normals.
fn is_grey(image: &Image) -> bool {
    image.iter().all(|texel| (texel.x - texel.z).abs() < 0.05)
}

fn map(reader: &mut Reader, library: &Path, statement: &str) -> Option<Map> {
    let wrap = if statement.contains("-clamp on") { Wrap::Clamp } else { Wrap::Repeat };
    Some((reader.image_file(library, file_name(statement))?, Sampling::new(wrap, Filter::Mipmap)))
}

/// What follows the options. It may have spaces.
fn file_name(statement: &str) -> &str {
    fn word(text: &str) -> Option<(&str, &str)> {
        text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
    }
    let mut rest = statement;
    while let Some((option, after)) = word(rest).filter(|(option, _)| option.starts_with('-')) {
        rest = word(after).map_or(after, |(_, rest)| rest);
        for _ in 1..OPTIONS.iter().find(|row| row.0 == option).map_or(1, |row| row.1) {
            rest = word(rest).filter(|(number, _)| number.parse::<f32>().is_ok()).map_or(rest, |(_, rest)| rest);
        }
    }
    rest.trim_matches('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_what_follows_the_options() {
        assert_eq!(file_name("-bm 0.5 -s 2 -1 -clamp on  old wall 2.png"), "old wall 2.png");
        assert_eq!(file_name("-.png"), "-.png");
    }
}
