//! Reads the TOML of a preset or of remembered state.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use glam::Vec3;
use strum::VariantArray;
use toml_edit::{Document, Item, TableLike};

use super::format::{FORMAT_VERSION, Stored, as_number, is_setting, view_entries};
use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::lang::binding::Meaning;
use crate::lang::dialects::SCALES;
use crate::lang::source::File;
use crate::model::params::{LightState, PassChoices, Purpose, Setting, Shelved, Value, View};
use crate::model::scene::{Camera, ModelSource, Placement};

const ROOT_KEYS: [&str; 19] = [
    "flags",
    "passes",
    "dismissed",
    "version",
    "about",
    "model",
    "environment",
    "entry",
    "program",
    "preset",
    "placement",
    "camera",
    "view",
    "values",
    "lights",
    "roles",
    "purposes",
    "starts",
    "shelved",
];

/// Paths in the file are relative to `folder`.
pub fn decode(file: &File, folder: &Path) -> Result<Stored, Diagnostic> {
    let mut decoder = Decoder { file, folder, stored: Stored::default() };
    let document =
        Document::parse(file.text.as_str()).map_err(|error| decoder.fault(error.span(), error.message().trim()))?;
    decoder.check_version(document.get("version"))?;
    decoder.document(document.as_table())?;
    Ok(decoder.stored)
}

struct Decoder<'d> {
    file: &'d File,
    folder: &'d Path,
    stored: Stored,
}

impl Decoder<'_> {
    fn fault(&self, span: Option<Range<usize>>, message: &str) -> Diagnostic {
        Diagnostic::about(&self.file.path, Code::BadPreset, message).at(self.file.place(span.unwrap_or(0..0)))
    }

    fn check_version(&self, item: Option<&Item>) -> Result<(), Diagnostic> {
        let span = item.and_then(Item::span);
        match item.and_then(Item::as_integer) {
            Some(FORMAT_VERSION) => Ok(()),
            Some(version) if version > FORMAT_VERSION => {
                let message =
                    format!("this is format {version}, from a newer relight; this one reads format {FORMAT_VERSION}");
                Err(Diagnostic { code: Code::NewerPreset, ..self.fault(span, &message) })
            }
            _ => Err(self.fault(span, &format!("a preset starts with `version = {FORMAT_VERSION}`"))),
        }
    }

    fn expect<T>(&self, item: &Item, read: Option<T>, what: &str) -> Result<T, Diagnostic> {
        read.ok_or_else(|| self.fault(item.span(), &format!("expected {what}")))
    }

    fn text<'i>(&self, item: &'i Item) -> Result<&'i str, Diagnostic> {
        self.expect(item, item.as_str(), "text in quotes")
    }

    fn table<'i>(&mut self, item: &'i Item, keys: &[&str]) -> Result<&'i dyn TableLike, Diagnostic> {
        let table = self.expect(item, item.as_table_like(), "a table")?;
        self.check_keys(table, keys);
        Ok(table)
    }

    fn note_place(&mut self, name: &str, table: &dyn TableLike, key: &str) {
        let span = table.key(key).and_then(|key| key.span()).unwrap_or(0..0);
        self.stored.places.insert(name.into(), self.file.place(span));
    }

    fn check_keys(&mut self, table: &dyn TableLike, keys: &[&str]) {
        // With no list of keys, the table may hold any.
        if keys.is_empty() {
            return;
        }
        for (key, _) in table.iter().filter(|(key, _)| !keys.contains(key)) {
            let message = format!("`{key}` means nothing here{}", suggestion(key, keys.iter().copied()));
            let place = self.file.place(table.key(key).and_then(|key| key.span()).unwrap_or(0..0));
            self.stored.warnings.push(Diagnostic::warning(Code::BadPreset, message).at(place));
        }
    }

    fn value(&self, item: &Item) -> Result<Value, Diagnostic> {
        let number = |value: &toml_edit::Value| as_number(value).filter(|number| (*number as f32).is_finite());
        let value = match item.as_value() {
            Some(toml_edit::Value::String(name)) => Some(Value::picture(name.value(), self.folder)),
            Some(toml_edit::Value::Array(numbers)) => {
                numbers.iter().map(number).collect::<Option<_>>().map(Value::Numbers)
            }
            other => other.and_then(number).map(|number| Value::Numbers(vec![number])),
        };
        self.expect(item, value, "a finite number, a list of them, or an image's name")
    }

    fn point(&self, item: &Item) -> Result<Vec3, Diagnostic> {
        let value = self.value(item)?;
        self.expect(item, (value.numbers().len() == 3).then(|| value.xyz()), "three numbers")
    }

    fn document(&mut self, root: &dyn TableLike) -> Result<(), Diagnostic> {
        self.check_keys(root, &ROOT_KEYS);
        for (key, item) in root.iter() {
            match key {
                "about" => self.stored.about = self.text(item)?.into(),
                "preset" => self.stored.preset = Some(self.text(item)?.into()),
                "model" => self.stored.settings.model = Some(ModelSource::named(self.text(item)?, self.folder)),
                "environment" => self.stored.settings.environment = Some(self.folder.join(self.text(item)?)),
                "placement" => self.placement(item)?,
                "program" => self.stored.settings.program = Some(self.text(item)?.into()),
                "entry" => self.stored.settings.entry = Some(self.text(item)?.into()),
                "camera" => self.camera(item)?,
                "view" => self.view(item)?,
                "values" => self.values(item, "")?,
                "lights" => self.lights(item)?,
                "roles" => self.roles(item)?,
                "purposes" => self.purposes(item)?,
                "shelved" => self.shelved(item)?,
                "starts" => self.starts(item)?,
                "flags" => self.flags(item)?,
                "passes" => self.passes(item)?,
                "dismissed" => self.dismissed(item)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn camera(&mut self, item: &Item) -> Result<(), Diagnostic> {
        let table = self.table(item, &["eye", "target"])?;
        let eye = self.point(self.expect(item, table.get("eye"), "an `eye`")?)?;
        let target = match table.get("target") {
            Some(target) => self.point(target)?,
            None => Vec3::ZERO,
        };
        self.stored.settings.camera = Some(Camera { eye, target });
        Ok(())
    }

    fn roles(&mut self, item: &Item) -> Result<(), Diagnostic> {
        let table = self.table(item, &[])?;
        for (name, role) in table.iter() {
            self.note_place(name, table, name);
            self.stored.settings.roles.insert(name.into(), self.meaning(role)?);
        }
        Ok(())
    }

    fn flags(&mut self, item: &Item) -> Result<(), Diagnostic> {
        for (name, is_on) in self.table(item, &[])?.iter() {
            self.stored.settings.flags.insert(name.into(), self.flag(is_on)?);
        }
        Ok(())
    }

    fn passes(&mut self, item: &Item) -> Result<(), Diagnostic> {
        for (name, pass) in self.table(item, &[])?.iter() {
            let table = self.table(pass, &["scale", "format", "blending"])?;
            let scale = |item: &Item| {
                let scale = Some(self.number(item)? as f32).filter(|scale| SCALES.contains(scale));
                self.expect(item, scale, "a number from 0.001 to 4")
            };
            let choices = PassChoices {
                scale: table.get("scale").map(scale).transpose()?,
                format: table.get("format").map(|format| self.word(format)).transpose()?,
                blending: table.get("blending").map(|blending| self.word(blending)).transpose()?,
            };
            self.stored.settings.passes.insert(name.into(), choices);
        }
        Ok(())
    }

    fn dismissed(&mut self, item: &Item) -> Result<(), Diagnostic> {
        for entry in self.expect(item, item.as_array(), "a list")? {
            self.stored.dismissed.insert(self.expect(item, entry.as_str(), "text in quotes")?.into());
        }
        Ok(())
    }

    fn starts(&mut self, item: &Item) -> Result<(), Diagnostic> {
        for (name, start) in self.table(item, &[])?.iter() {
            self.stored.starts.insert(name.into(), self.value(start)?);
        }
        Ok(())
    }

    fn number(&self, item: &Item) -> Result<f64, Diagnostic> {
        let value = self.value(item)?;
        self.expect(item, (value.numbers().len() == 1).then(|| value.scalar()), "one number")
    }

    fn flag(&self, item: &Item) -> Result<bool, Diagnostic> {
        self.expect(item, item.as_bool(), "true or false")
    }

    fn word<T: VariantArray + Display + FromStr>(&self, item: &Item) -> Result<T, Diagnostic> {
        let words: Vec<String> = T::VARIANTS.iter().map(|word| format!("\"{word}\"")).collect();
        self.expect(item, self.text(item)?.parse().ok(), &format!("one of {}", words.join(", ")))
    }

    fn view(&mut self, item: &Item) -> Result<(), Diagnostic> {
        let mut view = View::default();
        let keys = view_entries(&view).map(|(key, _)| key);
        for (key, item) in self.table(item, &keys)?.iter() {
            match key {
                "background" => view.background = self.point(item)?,
                "time" => view.time = self.number(item)?,
                "speed" => view.speed = self.number(item)?,
                "loop" => view.period = self.number(item)?,
                "exposure" => view.exposure = self.number(item)?,
                "tone_map" => view.tone_map = self.word(item)?,
                "srgb" => view.srgb = self.flag(item)?,
                "blending" => view.blending = self.word(item)?,
                "culling" => view.culling = self.word(item)?,
                "backdrop" => view.backdrop = self.flag(item)?,
                "floor" => view.floor = self.flag(item)?,
                _ => {}
            }
        }
        self.stored.settings.view = view;
        Ok(())
    }

    fn placement(&mut self, item: &Item) -> Result<(), Diagnostic> {
        let table = self.table(item, &["position", "turn", "scale"])?;
        let usual = Placement::default();
        let point = |key, usual| table.get(key).map_or(Ok(usual), |item| self.point(item));
        self.stored.settings.placement = Placement {
            position: point("position", usual.position)?,
            turn: point("turn", usual.turn)?,
            scale: point("scale", usual.scale)?,
        };
        Ok(())
    }

    /// `light.color = ...` without quotes is a nested table in TOML, and means the same as with them.
    fn values(&mut self, item: &Item, prefix: &str) -> Result<(), Diagnostic> {
        let table = self.table(item, &[])?;
        for (key, item) in table.iter() {
            let name = format!("{prefix}{key}");
            let setting = match item.as_table_like() {
                Some(both) if is_setting(both) => self.setting(item)?,
                Some(_) => {
                    self.values(item, &format!("{name}."))?;
                    continue;
                }
                None => Setting { value: self.value(item)?, original: None, context: None },
            };
            self.note_place(&name, table, key);
            if self.stored.settings.values.insert(name.clone(), setting).is_some() {
                return Err(self.fault(item.span(), &format!("`{name}` is set twice")));
            }
        }
        Ok(())
    }

    fn setting(&self, item: &Item) -> Result<Setting, Diagnostic> {
        Ok(Setting {
            value: self.value(self.expect(item, item.get("value"), "a `value`")?)?,
            original: item.get("was").map(|was| self.value(was)).transpose()?,
            context: item.get("in").and_then(Item::as_str).map(str::to_owned),
        })
    }

    fn meaning(&self, item: &Item) -> Result<Meaning, Diagnostic> {
        self.text(item)?.parse().map_err(|fault: String| self.fault(item.span(), &fault))
    }

    fn purposes(&mut self, item: &Item) -> Result<(), Diagnostic> {
        for (name, entry) in self.table(item, &[])?.iter() {
            let table = self.table(entry, &["role", "light", "kind"])?;
            let meaning = self.meaning(self.expect(entry, table.get("role"), "a `role`")?)?;
            let mut light = None;
            if let Some((name, kind)) = table.get("light").zip(table.get("kind")) {
                light = Some((self.text(name)?.to_owned(), self.word(kind)?));
            }
            self.stored.purposes.insert(name.into(), Purpose { meaning, light });
        }
        Ok(())
    }

    fn shelved(&mut self, item: &Item) -> Result<(), Diagnostic> {
        for entry in self.expect(item, item.as_array(), "a list")? {
            let entry = Item::Value(entry.clone());
            let name = self.text(self.expect(&entry, entry.get("name"), "a `name`")?)?.to_owned();
            let version = entry.get("version").and_then(Item::as_integer).map(i64::cast_unsigned);
            self.stored.settings.shelved.push(Shelved { name, setting: self.setting(&entry)?, version });
        }
        Ok(())
    }

    fn lights(&mut self, item: &Item) -> Result<(), Diagnostic> {
        let lights = self.table(item, &[])?;
        for (name, light) in lights.iter() {
            self.note_place(name, lights, name);
            let table = self.table(light, &["on", "solo", "motion"])?;
            let flag = |key| table.get(key).map(|flag| self.flag(flag)).transpose();
            let motion = table.get("motion").map(|motion| self.word(motion));
            let state = LightState {
                on: flag("on")?,
                solo: flag("solo")?.unwrap_or(false),
                motion: motion.transpose()?.unwrap_or_default(),
            };
            self.stored.settings.lights.insert(name.into(), state);
        }
        Ok(())
    }
}
