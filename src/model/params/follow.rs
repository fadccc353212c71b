//! Keeps each value with its own uniform or number while the source changes around it.

use std::collections::BTreeMap;

use super::{Param, ParamKind, Params, Setting, Settings, Shelved};
use crate::base::interface::{first_index, is_counted};
use crate::lang::binding::{LightKind, Meaning, Role};

/// This many shelved values are enough for every slider on a few branches.
const MOST_SHELVED: usize = 200;

/// What a uniform is for. By this it is known again under another name.
#[derive(Clone, Debug, PartialEq)]
pub struct Purpose {
    /// It has no space, because a value is kept in world space whatever the shader's is.
    pub meaning: Meaning,
    pub light: Option<(String, LightKind)>,
}

impl Param {
    fn file_version(&self) -> Option<u64> {
        self.spot.as_ref().map(|spot| spot.file.content_hash())
    }
}

/// The purpose of each uniform, by its name.
pub type Purposes = BTreeMap<String, Purpose>;

impl Params {
    /// The purposes of the uniforms that have a role or a light.
    pub fn purposes(&self) -> Purposes {
        let mut purposes = Purposes::new();
        for param in self.list.iter().filter(|param| param.kind == ParamKind::Uniform) {
            let light = param.light.map(|light| (self.lights[light].name.clone(), self.lights[light].kind));
            if param.role() != Role::None || light.is_some() {
                purposes.insert(
                    param.name.to_string(),
                    Purpose { meaning: Meaning { space: None, ..param.meaning }, light },
                );
            }
        }
        purposes
    }

    /// The param that a value was set for. A number that goes by a count is found by the code around it, since its count
    /// changes whenever another number is written before it.
    pub(super) fn owner_of(&self, name: &str, setting: &Setting) -> Option<&Param> {
        if !is_counted(name) {
            return self.get(name);
        }
        let stem = |name: &'_ str| name.split('#').next().map(str::to_owned);
        let is_in_context = |param: &&Param| param.context == setting.context && stem(&param.name) == stem(name);
        // A file that was written by hand may lack the context, and an old one the ordinal that ends it.
        let is_unchanged = |param: &&Param| {
            let own = param.context.as_deref().unwrap_or_default();
            setting.context.as_ref().is_none_or(|context| own.starts_with(&format!("{context} ")))
                && setting.was_as_written_in(param)
        };
        self.list.iter().find(is_in_context).or_else(|| self.get(name).filter(is_unchanged))
    }
}

/// Pairs each of `gone` with the one of `new` that has its key, where no other on either side has that key too.
fn unambiguous_pairs<K: PartialEq>(gone: &[(&str, K)], new: &[(&str, K)]) -> BTreeMap<String, String> {
    let only_with = |side: &[(&str, K)], key: &K| {
        let mut names = side.iter().filter(|(_, own)| own == key).map(|(name, _)| name.to_string());
        let first = names.next()?;
        names.next().is_none().then_some(first)
    };
    gone.iter().filter_map(|(_, key)| Some((only_with(gone, key)?, only_with(new, key)?))).collect()
}

/// The lights of `own` that `other` lacks, each with its kind and its place in its array.
fn lights_only_in<'p>(own: &'p Purposes, other: &Purposes) -> Vec<(&'p str, (LightKind, Option<usize>))> {
    let lights_of = |purposes: &'p Purposes| purposes.values().filter_map(|purpose| purpose.light.as_ref());
    let mut lights: BTreeMap<&str, LightKind> = lights_of(own).map(|(name, kind)| (name.as_str(), *kind)).collect();
    for (name, _) in other.values().filter_map(|purpose| purpose.light.as_ref()) {
        lights.remove(name.as_str());
    }
    lights.into_iter().map(|(name, kind)| (name, (kind, first_index(name)))).collect()
}

fn rename_keys<T>(map: &mut BTreeMap<String, T>, renames: &BTreeMap<String, String>) {
    for (old, new) in renames {
        if let Some(value) = map.remove(old) {
            map.insert(new.clone(), value);
        }
    }
}

impl Settings {
    /// Moves the value of each uniform that has been renamed since `before`, if only one new uniform has its purpose.
    pub fn follow_renames(&mut self, before: &Purposes, params: &Params) {
        let is_gone = |name: &str| params.get(name).is_none() && !params.is_inactive(name);
        if !before.keys().any(|name| is_gone(name)) {
            return;
        }
        let now = params.purposes();
        let light_renames = unambiguous_pairs(&lights_only_in(before, &now), &lights_only_in(&now, before));
        let key = |name: &str, purpose: &Purpose| {
            let light = purpose.light.as_ref().map(|(light, _)| light_renames.get(light).unwrap_or(light).clone());
            // A member of a light that has no role is told from the others by its own name.
            let member = name.rsplit('.').next().filter(|_| purpose.meaning.role == Role::None).map(str::to_owned);
            (purpose.meaning, light, first_index(name), member)
        };
        let gone = before.iter().filter(|(name, _)| is_gone(name));
        let gone: Vec<_> = gone.map(|(name, purpose)| (name.as_str(), key(name, purpose))).collect();
        let new = now.iter().filter(|(name, _)| !before.contains_key(*name) && !self.values.contains_key(*name));
        let new: Vec<_> = new.map(|(name, purpose)| (name.as_str(), key(name, purpose))).collect();
        rename_keys(&mut self.values, &unambiguous_pairs(&gone, &new));
        rename_keys(&mut self.lights, &light_renames);
    }

    /// Call when the program has changed from `before`. A value whose default has been edited gives way to that edit, and
    /// is shelved. It comes back only if its file is again just as it was, as after a visit to another branch.
    pub fn yield_to_source(&mut self, before: Option<&Params>, params: &Params) {
        let earlier = std::mem::take(&mut self.shelved);
        for (name, setting) in std::mem::take(&mut self.values) {
            match params.owner_of(&name, &setting) {
                Some(param) if setting.suits(param) => self.set(param, setting.value),
                // The value has been written into the source.
                Some(param) if param.authored.as_ref() == Some(&setting.value) => {}
                // A uniform that is optimised away, or missing for now, keeps its value.
                None if !is_counted(&name) => {
                    self.values.insert(name, setting);
                }
                _ => {
                    let version = before.and_then(|before| before.get(&name)?.file_version());
                    self.shelve(Shelved { name, setting, version });
                }
            }
        }
        for shelved in earlier {
            let is_back = |param: &&Param| {
                shelved.setting.suits(param) && shelved.version.is_none_or(|own| param.file_version() == Some(own))
            };
            match params.owner_of(&shelved.name, &shelved.setting).filter(is_back) {
                Some(param) if self.own(param).is_some() => {}
                Some(param) => self.set(param, shelved.setting.value),
                None => self.shelve(shelved),
            }
        }
    }

    fn shelve(&mut self, shelved: Shelved) {
        let is_superseded = self.shelved.iter().any(|own| own.name == shelved.name && own.version == shelved.version);
        if !is_superseded && self.shelved.len() < MOST_SHELVED {
            self.shelved.push(shelved);
        }
    }
}
