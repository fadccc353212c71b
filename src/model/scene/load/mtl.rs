//! An OBJ's material libraries.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::maps::PlacedMap;
use super::words::{Words, number, quoted, statements};
use super::{Reader, mtl_map};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::model::scene::material::{Material, Quantity};

/// Exporters write these names for "no material".
const NO_MATERIAL: [&str; 4] = ["", "(null)", "none", "default"];

/// Nearly every library has these. They choose how a renderer lights the surface, which is the shader's job.
const RENDERER_HINTS: [&str; 5] = ["illum", "ni", "tf", "sharpness", "pcr"];

/// The keywords of maps. Of two for one quantity, the first counts.
const MAPS: [(&str, Quantity); 12] = [
    ("map_kd", Quantity::Color),
    ("norm", Quantity::Normal),
    ("map_kn", Quantity::Normal),
    ("map_ks", Quantity::Specular),
    ("map_ke", Quantity::Emission),
    ("map_pr", Quantity::Roughness),
    ("map_pm", Quantity::Metallic),
    ("map_ao", Quantity::Occlusion),
    ("disp", Quantity::Height),
    ("map_disp", Quantity::Height),
    ("map_bump", Quantity::Normal),
    ("bump", Quantity::Normal),
];

#[derive(Clone)]
struct Statement {
    line: usize,
    /// What follows the keyword.
    text: String,
}

/// What follows one `newmtl`.
#[derive(Clone)]
struct Definition {
    file: PathBuf,
    /// The statements, by their keywords in lower case. Each is taken out as it is understood.
    statements: BTreeMap<String, Statement>,
}

#[derive(Default)]
pub struct Libraries {
    definitions: Vec<Definition>,
    /// The index of a definition by its name, and by the [`loose`] form of that.
    exact: BTreeMap<String, usize>,
    loose: BTreeMap<String, usize>,
    /// The first that could be read.
    first: Option<PathBuf>,
    has_failed: bool,
}

impl Libraries {
    /// One that cannot be read is a warning, and counts as empty.
    pub fn read(reader: &mut Reader, names: &[String]) -> Self {
        let mut libraries = Self::default();
        for name in names {
            if let Err(fault) = libraries.add(reader, name) {
                reader.do_without(fault);
                libraries.has_failed = true;
            }
        }
        libraries
    }

    fn add(&mut self, reader: &mut Reader, name: &str) -> Result<(), Diagnostic> {
        let file = reader.locate(reader.path, name)?;
        let start = self.definitions.len();
        let outcome = statements(reader.text(&file)?, |line, keyword, words| {
            let text = words.rest().to_owned();
            if keyword == "newmtl" {
                self.loose.insert(loose(&text), self.definitions.len());
                self.exact.insert(text, self.definitions.len());
                self.definitions.push(Definition { file: file.clone(), statements: BTreeMap::new() });
            } else if let Some(definition) = self.definitions[start..].last_mut().filter(|_| !text.is_empty()) {
                definition.statements.insert(keyword.to_owned(), Statement { line, text });
            }
            Ok(())
        });
        outcome.map_err(|cause| Diagnostic::about(&file, Code::BadModel, cause))?;
        self.first.get_or_insert(file);
        Ok(())
    }

    /// One that is missing is a warning, and is plain.
    pub fn material(&self, reader: &mut Reader, name: &str) -> (Material, Vec<PlacedMap>) {
        if let Some(&index) = self.exact.get(name).or_else(|| self.loose.get(&loose(name))) {
            let mut definition = self.definitions[index].clone();
            let maps = definition.maps(reader);
            let material = definition.values(reader, &maps);
            definition.report_the_rest(reader);
            return (material, maps);
        }
        // A library that failed has had its warning, and may be where the material is.
        if !self.has_failed && !NO_MATERIAL.contains(&loose(name).as_str()) {
            let name = quoted(name);
            reader.do_without(match &self.first {
                Some(file) => Diagnostic::about(file, Code::BadModel, format!("it has no material {name}")),
                None => reader.fault(format!("it uses the material {name}, but has no `mtllib`")),
            });
        }
        Default::default()
    }
}

/// A name without its letter case, its quotes or a comment after it.
fn loose(name: &str) -> String {
    let before_comment = name.split("# ").next().unwrap_or_default();
    before_comment.trim().trim_matches('"').to_lowercase()
}

impl Definition {
    fn maps(&mut self, reader: &mut Reader) -> Vec<PlacedMap> {
        // Exporters repeat the colour map as the ambient one, and as the map of its own alpha.
        let file_of = |statement: &Statement| mtl_map::file_name(&statement.text).to_owned();
        let color_file = self.statements.get("map_kd").map(file_of);
        self.statements.retain(|keyword, statement| {
            !matches!(keyword.as_str(), "map_ka" | "map_d") || Some(file_of(statement)) != color_file
        });
        let mut maps: Vec<PlacedMap> = Vec::new();
        for (keyword, quantity) in MAPS {
            let Some(statement) = self.statements.remove(keyword) else { continue };
            let is_bump = keyword.ends_with("bump");
            let Some(map) = mtl_map::read(reader, &self.file, &statement.text, quantity, is_bump) else { continue };
            match maps.iter().find(|known| known.quantity == map.quantity) {
                None => maps.push(map),
                Some(known) if Arc::ptr_eq(&known.image, &map.image) => {}
                Some(_) => reader.leave_out_of(&self.file, quoted(keyword)),
            }
        }
        maps
    }

    fn values(&mut self, reader: &mut Reader, maps: &[PlacedMap]) -> Material {
        let mut take = |keyword| {
            let statement = self.statements.remove(keyword)?;
            color(&statement.text).map_err(|cause| skip(reader, &self.file, &statement, cause)).ok()
        };
        let [mut diffuse, ambient, mut specular, emission] = ["kd", "ka", "ks", "ke"].map(&mut take);
        let [power, roughness, metallic, opacity, transparency] =
            ["ns", "pr", "pm", "d", "tr"].map(|keyword| take(keyword).map(|levels| levels.x));

        // Exporters write black beside a colour map, and mean the map alone.
        if diffuse == Some(Vec3::ZERO) && maps.iter().any(|map| map.quantity == Quantity::Color) {
            diffuse = None;
        }
        // A power of 0 would make the whole surface a highlight, and is written to mean none.
        if power == Some(0.0) && specular.is_some() {
            specular = Some(Vec3::ZERO);
        }
        // Some exporters write `Tr 1` for opaque, and none means a surface that cannot be seen.
        let alpha = opacity.or(transparency.filter(|share| *share < 1.0).map(|share| 1.0 - share)).unwrap_or(1.0);
        if alpha < 1.0 && diffuse.is_none() {
            diffuse = Some(Vec3::ONE);
        }
        let shininess = power.map(|power| power.max(1.0));
        let roughness = roughness.or(shininess.map(|power| (2.0 / (power + 2.0)).powf(0.25)));

        let mut material = Material::default();
        for (quantity, color, alpha) in [
            (Quantity::Color, diffuse, alpha),
            (Quantity::Ambient, ambient, 1.0),
            (Quantity::Specular, specular, 1.0),
            (Quantity::Emission, emission, 1.0),
        ] {
            if let Some(color) = color {
                material.set(quantity, color.extend(alpha));
            }
        }
        for (quantity, level) in
            [(Quantity::Shininess, shininess), (Quantity::Roughness, roughness), (Quantity::Metallic, metallic)]
        {
            if let Some(level) = level {
                material.set_level(quantity, level);
            }
        }
        material
    }

    fn report_the_rest(&self, reader: &mut Reader) {
        for (keyword, statement) in &self.statements {
            // Exporters list every effect that they know of, at a level of 0.
            let is_off = color(&statement.text) == Ok(Vec3::ZERO);
            if !is_off && !RENDERER_HINTS.contains(&keyword.as_str()) {
                reader.leave_out_of(&self.file, quoted(&usual_spelling(keyword)));
            }
        }
    }
}

/// `map_ns` as `map_Ns`.
fn usual_spelling(keyword: &str) -> String {
    let name = keyword.strip_prefix("map_").unwrap_or(keyword);
    if name.len() != 2 || !name.is_ascii() {
        return keyword.to_owned();
    }
    format!("{}{}{}", &keyword[..keyword.len() - 2], name[..1].to_ascii_uppercase(), &name[1..])
}

fn skip(reader: &mut Reader, file: &Path, statement: &Statement, cause: String) {
    reader.do_without(Diagnostic::about(file, Code::BadModel, format!("line {}: {cause}", statement.line)));
}

/// One number stands for all three.
fn color(text: &str) -> Result<Vec3, String> {
    // `-halo` makes the opacity vary with the view, which is for the shader to do.
    let words = Words::new(text).filter(|word| !word.eq_ignore_ascii_case("-halo"));
    let numbers: Vec<f64> = words.map(number).collect::<Result<_, _>>()?;
    match numbers[..] {
        [level] => Ok(Vec3::splat(level as f32)),
        [red, green, blue, ..] => Ok(Vec3::new(red as f32, green as f32, blue as f32)),
        _ => Err(format!("{} is neither one number nor three", quoted(text))),
    }
}
