//! Writes settings into TOML, over whatever is there, so that the user's comments and order are kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Vec3;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value as Toml};

use super::decode::is_setting;
use super::{FORMAT_VERSION, Stored};
use crate::base::paths::in_real_folder;
use crate::model::params::{LightState, Motion, Picture, Purpose, Setting, Value, View};
use crate::model::scene::{ModelSource, Placement};

/// Paths are written relative to `folder`. `previous` is the file's text so far, which has been read without a fault.
pub fn encode(stored: &Stored, folder: &Path, previous: &str) -> String {
    let mut document: DocumentMut = previous.parse().unwrap_or_default();
    let (root, settings) = (document.as_table_mut(), &stored.settings);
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
    ] {
        put(root, key, text.map(Toml::from));
    }
    let setting = |setting: &Setting| match &setting.original {
        Some(_) => setting_table(setting, folder).into(),
        None => toml(&setting.value, folder),
    };
    let shelved = settings.shelved.iter().map(|shelved| {
        let mut table = setting_table(&shelved.setting, folder);
        table.insert("name", shelved.name.as_str().into());
        table.extend(shelved.version.map(|version| ("version", version.cast_signed())));
        table
    });
    put(root, "shelved", (!settings.shelved.is_empty()).then(|| shelved.collect()));
    let camera = settings
        .camera
        .iter()
        .flat_map(|camera| [("eye".into(), point(camera.eye)), ("target".into(), point(camera.target))]);
    fill(root, "camera", camera.collect(), settings.camera.is_none());
    fill_sparsely(root, "placement", placement_entries(&settings.placement), placement_entries(&Placement::default()));
    // Whoever opens it later gets the same background, whatever the default is by then.
    fill(
        root,
        "view",
        view_entries(&settings.view).into_iter().take(2).map(|(key, value)| (key.into(), value)).collect(),
        false,
    );
    fill_sparsely(root, "view", view_entries(&settings.view), view_entries(&View::default()));
    fill(root, "values", settings.values.iter().map(|(name, own)| (name.clone(), setting(own))).collect(), true);
    fill(root, "lights", settings.lights.iter().map(|(name, state)| (name.clone(), light(state))).collect(), true);
    fill(
        root,
        "roles",
        settings.roles.iter().map(|(name, meaning)| (name.clone(), meaning.to_string().into())).collect(),
        true,
    );
    fill(root, "purposes", stored.purposes.iter().map(|(name, own)| (name.clone(), purpose(own))).collect(), true);
    fill(root, "starts", stored.starts.iter().map(|(name, start)| (name.clone(), toml(start, folder))).collect(), true);
    let mut text = document.to_string();
    // The comments of a key that has been removed go to the end.
    for comment in comments(previous).filter(|comment| !text.contains(comment)).collect::<Vec<_>>() {
        text += &format!("{comment}\n");
    }
    if previous.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

fn point(point: Vec3) -> Toml {
    toml(&Value::Numbers(Vec::new()).with_xyz(point), Path::new(""))
}

fn placement_entries(placement: &Placement) -> [(&'static str, Toml); 3] {
    [("position", point(placement.position)), ("turn", point(placement.turn)), ("scale", point(placement.scale))]
}

pub(super) fn view_entries(view: &View) -> [(&'static str, Toml); 11] {
    [
        ("background", point(view.background)),
        ("time", view.time.into()),
        ("speed", view.speed.into()),
        ("loop", view.period.into()),
        ("exposure", view.exposure.into()),
        ("tone_map", view.tone_map.to_string().into()),
        ("srgb", view.srgb.into()),
        ("blending", view.blending.to_string().into()),
        ("culling", view.culling.to_string().into()),
        ("backdrop", view.backdrop.into()),
        ("floor", view.floor.into()),
    ]
}

/// Writes the entries that differ from the `usual`, and those that the file has already.
fn fill_sparsely<const N: usize>(
    root: &mut dyn TableLike,
    name: &str,
    entries: [(&str, Toml); N],
    usual: [(&str, Toml); N],
) {
    let is_written = |key: &str| root.get(name).is_some_and(|table| table.get(key).is_some());
    let wanted =
        entries.into_iter().zip(usual).filter(|((key, value), usual)| !is_same(value, &usual.1) || is_written(key));
    let entries = wanted.map(|((key, value), _)| (key.into(), value)).collect();
    fill(root, name, entries, false);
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
    let on = state.on.map(|on| ("on", Toml::from(on)));
    let motion = (state.motion != Motion::Still).then(|| ("motion", state.motion.to_string().into()));
    InlineTable::from_iter([on, state.solo.then(|| ("solo", true.into())), motion].into_iter().flatten()).into()
}

fn toml(value: &Value, folder: &Path) -> Toml {
    let number = |&number: &f64| {
        if number.fract() == 0.0 && number.abs() < 1e15 { Toml::from(number as i64) } else { Toml::from(number) }
    };
    match value {
        Value::Picture(Picture::File(path), options) => format!("{}{options}", relative(path, folder)).into(),
        Value::Picture(picture, options) => format!("{}{options}", picture.label()).into(),
        Value::Numbers(numbers) if numbers.len() == 1 => number(&numbers[0]),
        Value::Numbers(numbers) => numbers.iter().map(number).collect(),
    }
}

/// With forward slashes, which every system reads.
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
            keys.iter().for_each(|key| put(old, key, new.get(key).cloned()));
        }
        (_, Some(new)) => _ = table.insert(key, Item::Value(new)),
        (_, None) => _ = table.remove(key),
    }
}

fn is_same(a: &Toml, b: &Toml) -> bool {
    let number = |value: &Toml| {
        value.as_float().or(value.as_integer().map(|whole| whole as f64)).or(value.as_bool().map(f64::from))
    };
    match (a, b) {
        (Toml::Array(a), Toml::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Toml::String(a), Toml::String(b)) => a.value() == b.value(),
        _ => number(a).is_some() && number(a) == number(b),
    }
}

/// Makes the table `name` hold `entries`, and if it `is_whole`, nothing else.
fn fill(root: &mut dyn TableLike, name: &str, mut entries: BTreeMap<String, Toml>, is_whole: bool) {
    if !entries.is_empty() {
        root.entry(name).or_insert(toml_edit::table());
    }
    if entries.is_empty() && name == "camera" {
        root.remove(name);
    }
    if let Some(table) = root.get_mut(name).and_then(Item::as_table_like_mut) {
        update(table, (name == "values").then_some(""), &mut entries, is_whole);
        entries.into_iter().for_each(|(key, value)| put(table, &key, Some(value)));
    }
}

/// Takes from `entries` those that the table has already. With a `prefix`, nested tables are parts of dotted names.
fn update(table: &mut dyn TableLike, prefix: Option<&str>, entries: &mut BTreeMap<String, Toml>, is_whole: bool) {
    for key in table.iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
        let (name, mut nested) =
            (format!("{}{key}", prefix.unwrap_or_default()), table.get_mut(&key).and_then(Item::as_table_like_mut));
        if let Some(nested) = nested.take_if(|nested| prefix.is_some() && !is_setting(*nested)) {
            update(nested, Some(&format!("{name}.")), entries, is_whole);
            continue;
        }
        let new = entries.remove(&name);
        if new.is_some() || is_whole {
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
