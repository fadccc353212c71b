//! Writes settings into TOML, over whatever is there, so that the user's comments and order are kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value as Toml};

use super::format::{FORMAT_VERSION, Stored, as_number, is_setting, number, point, view_entries};
use crate::base::paths::in_real_folder;
use crate::model::params::{LightState, Motion, PassChoices, Picture, Purpose, Setting, Settings, Value, View};
use crate::model::scene::{ModelSource, Placement};

/// Paths are written relative to `folder`. `previous` is the file's text so far, which has been read without a fault.
pub fn encode(stored: &Stored, folder: &Path, previous: &str) -> String {
    let mut document: DocumentMut = previous.parse().unwrap_or_default();
    let root = document.as_table_mut();
    put_header(root, stored, folder);
    put_shelved(root, &stored.settings, folder);
    put(root, "dismissed", (!stored.dismissed.is_empty()).then(|| stored.dismissed.iter().collect()));
    put_scene(root, &stored.settings);
    put_named_tables(root, stored, folder);
    keep_comments_and_line_ends(document.to_string(), previous)
}

fn put_header(root: &mut dyn TableLike, stored: &Stored, folder: &Path) {
    let settings = &stored.settings;
    let model = settings.model.as_ref().map(|model| match model {
        ModelSource::File(path) => relative(path, folder),
        built_in => built_in.label(),
    });
    put(root, "version", Some(FORMAT_VERSION.into()));
    for (key, text) in [
        ("about", Some(&stored.about).filter(|about| !about.is_empty())),
        ("preset", stored.preset.as_ref()),
        ("model", model.as_ref()),
        ("environment", settings.environment.as_ref().map(|path| relative(path, folder)).as_ref()),
        ("entry", settings.entry.as_ref()),
        ("program", settings.program.as_ref()),
    ] {
        put(root, key, text.map(Toml::from));
    }
}

fn put_shelved(root: &mut dyn TableLike, settings: &Settings, folder: &Path) {
    let shelved = settings.shelved.iter().map(|shelved| {
        let mut table = setting_table(&shelved.setting, folder);
        table.insert("name", shelved.name.as_str().into());
        table.extend(shelved.version.map(|version| ("version", version.cast_signed())));
        table
    });
    put(root, "shelved", (!settings.shelved.is_empty()).then(|| shelved.collect()));
}

/// Writes the camera, the model's placement and the view.
fn put_scene(root: &mut dyn TableLike, settings: &Settings) {
    if let Some(camera) = settings.camera {
        let entries = [("eye".into(), point(camera.eye)), ("target".into(), point(camera.target))];
        fill(root, "camera", entries.into(), OtherKeys::Keep);
    } else {
        root.remove("camera");
    }
    fill_sparsely(root, "placement", placement_entries(&settings.placement), placement_entries(&Placement::default()));
    // The background and the time are always written, so that a later change of their defaults changes no preset.
    let always = view_entries(&settings.view).into_iter().take(2).map(|(key, value)| (key.into(), value));
    fill(root, "view", always.collect(), OtherKeys::Keep);
    fill_sparsely(root, "view", view_entries(&settings.view), view_entries(&View::default()));
}

/// Writes the tables whose keys are the names of uniforms, numbers and lights.
fn put_named_tables(root: &mut dyn TableLike, stored: &Stored, folder: &Path) {
    let settings = &stored.settings;
    let setting = |setting: &Setting| match &setting.original {
        Some(_) => setting_table(setting, folder).into(),
        None => toml(&setting.value, folder),
    };
    put_table(root, "values", &settings.values, setting);
    put_table(root, "lights", &settings.lights, light);
    put_table(root, "flags", &settings.flags, |is_on| (*is_on).into());
    put_table(root, "passes", &settings.passes, pass);
    put_table(root, "roles", &settings.roles, |meaning| meaning.to_string().into());
    put_table(root, "purposes", &stored.purposes, purpose);
    put_table(root, "starts", &stored.starts, |start| toml(start, folder));
}

fn pass(choices: &PassChoices) -> Toml {
    let mut table = InlineTable::new();
    table.extend(choices.scale.map(|scale| ("scale", f64::from(scale))));
    table.extend(choices.format.map(|format| ("format", format.to_string())));
    table.extend(choices.blending.map(|blending| ("blending", blending.to_string())));
    table.into()
}

fn put_table<T>(root: &mut dyn TableLike, name: &str, items: &BTreeMap<String, T>, spell: impl Fn(&T) -> Toml) {
    let entries = items.iter().map(|(key, item)| (key.clone(), spell(item)));
    fill(root, name, entries.collect(), OtherKeys::Remove);
}

fn keep_comments_and_line_ends(mut text: String, previous: &str) -> String {
    // The comments of a key that has been removed go to the end.
    let lost: Vec<&str> = comments(previous).filter(|comment| !text.contains(comment)).collect();
    for comment in lost {
        text += &format!("{comment}\n");
    }
    if previous.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

fn placement_entries(placement: &Placement) -> [(&'static str, Toml); 3] {
    [("position", point(placement.position)), ("turn", point(placement.turn)), ("scale", point(placement.scale))]
}

/// Writes the entries that differ from the `usual`, and those that the file has already.
fn fill_sparsely<const N: usize>(
    root: &mut dyn TableLike,
    name: &str,
    entries: [(&str, Toml); N],
    usual: [(&str, Toml); N],
) {
    let is_written = |key: &str| root.get(name).is_some_and(|table| table.get(key).is_some());
    let mut wanted = BTreeMap::new();
    for ((key, value), (_, usual)) in entries.into_iter().zip(usual) {
        if !is_same(&value, &usual) || is_written(key) {
            wanted.insert(key.to_owned(), value);
        }
    }
    fill(root, name, wanted, OtherKeys::Keep);
}

fn setting_table(setting: &Setting, folder: &Path) -> InlineTable {
    let mut table = InlineTable::from_iter([("value", toml(&setting.value, folder))]);
    table.extend(setting.original.as_ref().map(|original| ("was", toml(original, folder))));
    table.extend(setting.context.as_ref().map(|context| ("in", context)));
    table
}

fn purpose(purpose: &Purpose) -> Toml {
    let mut table = InlineTable::from_iter([("role", purpose.meaning.to_string())]);
    if let Some((light, kind)) = &purpose.light {
        table.extend([("light", light.clone()), ("kind", kind.to_string())]);
    }
    table.into()
}

fn light(state: &LightState) -> Toml {
    let mut table = InlineTable::new();
    if let Some(on) = state.on {
        table.insert("on", on.into());
    }
    if state.solo {
        table.insert("solo", true.into());
    }
    if state.motion != Motion::Still {
        table.insert("motion", state.motion.to_string().into());
    }
    table.into()
}

fn toml(value: &Value, folder: &Path) -> Toml {
    match value {
        Value::Picture(Picture::File(path), options) => format!("{}{options}", relative(path, folder)).into(),
        Value::Picture(picture, options) => format!("{}{options}", picture.label()).into(),
        Value::Numbers(numbers) if numbers.len() == 1 => number(numbers[0]),
        Value::Numbers(numbers) => numbers.iter().copied().map(number).collect(),
    }
}

/// Spells a path from `folder` with forward slashes, which every system reads.
fn relative(path: &Path, folder: &Path) -> String {
    let relative: PathBuf = match path.strip_prefix(folder) {
        Ok(inside) => inside.to_owned(),
        Err(_) => pathdiff::diff_paths(in_real_folder(path), folder.canonicalize().unwrap_or(folder.to_owned()))
            .unwrap_or(path.to_owned()),
    };
    // On Windows, a file on another drive has no relative path.
    let text = dunce::simplified(&relative).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Without a dot or a slash, it could be taken for a built-in name.
    if text.contains(['.', '/']) { text } else { format!("./{text}") }
}

/// Sets or removes one key. The comments around it stay, and so does the spelling of a value that has not changed.
fn put(table: &mut dyn TableLike, key: &str, value: Option<Toml>) {
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), Some(mut new)) => {
            if !is_same(old, &new) {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
        }
        (Some(Item::Table(old)), Some(Toml::InlineTable(new))) => {
            let keys: Vec<String> =
                old.iter().map(|(key, _)| key.to_owned()).chain(new.iter().map(|(key, _)| key.to_owned())).collect();
            for key in &keys {
                put(old, key, new.get(key).cloned());
            }
        }
        (_, Some(new)) => {
            table.insert(key, Item::Value(new));
        }
        (_, None) => {
            table.remove(key);
        }
    }
}

fn is_same(a: &Toml, b: &Toml) -> bool {
    match (a, b) {
        (Toml::Array(a), Toml::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Toml::String(a), Toml::String(b)) => a.value() == b.value(),
        (Toml::Boolean(a), Toml::Boolean(b)) => a.value() == b.value(),
        (Toml::InlineTable(a), Toml::InlineTable(b)) => {
            a.len() == b.len() && a.iter().all(|(key, own)| b.get(key).is_some_and(|other| is_same(own, other)))
        }
        _ => as_number(a).is_some() && as_number(a) == as_number(b),
    }
}

/// What becomes of the keys that a table has, but that are not among the new entries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OtherKeys {
    Keep,
    Remove,
}

/// Makes the table `name` hold `entries`.
fn fill(root: &mut dyn TableLike, name: &str, mut entries: BTreeMap<String, Toml>, others: OtherKeys) {
    if !entries.is_empty() {
        root.entry(name).or_insert(toml_edit::table());
    }
    if let Some(table) = root.get_mut(name).and_then(Item::as_table_like_mut) {
        update(table, (name == "values").then_some(""), &mut entries, others);
        for (key, value) in entries {
            put(table, &key, Some(value));
        }
    }
}

/// Takes from `entries` those that the table has already. With a `prefix`, nested tables are parts of dotted names.
fn update(table: &mut dyn TableLike, prefix: Option<&str>, entries: &mut BTreeMap<String, Toml>, others: OtherKeys) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        let name = format!("{}{key}", prefix.unwrap_or_default());
        if prefix.is_some()
            && let Some(nested) = table.get_mut(&key).and_then(Item::as_table_like_mut)
            && !is_setting(nested)
        {
            update(nested, Some(&format!("{name}.")), entries, others);
            continue;
        }
        let new = entries.remove(&name);
        if new.is_some() || others == OtherKeys::Remove {
            put(table, &key, new);
        }
    }
}

/// Each comment of a TOML text, from its `#` to the end of its line.
fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens =
        toml_parser::Source::new(text).lex().filter(|token| token.kind() == toml_parser::lexer::TokenKind::Comment);
    tokens.map(|token| text[token.span().start()..token.span().end()].trim_end())
}
