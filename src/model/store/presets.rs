//! The presets of one shader: a TOML file each, in `presets/<shader name>/` beside it.

use std::io;
use std::path::{Path, PathBuf};

use super::{FileEdit, Stored, decode, encode};
use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::lang::source::{File, read_at_most};
use crate::model::params::{Params, Settings};

const MOST_BYTES: u64 = 8 << 20;
const LONGEST_NAME: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presets {
    pub folder: PathBuf,
    /// The shader's folder, which paths in the files are relative to.
    home: PathBuf,
}

/// Refuses a name that is not safe as a file name on Linux, macOS and Windows alike.
pub fn check_name(name: &str) -> Result<(), Diagnostic> {
    let first_part = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let numbered = first_part.strip_prefix("COM").or(first_part.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&first_part.as_str())
        || numbered.is_some_and(|rest| rest.chars().count() == 1 && rest.chars().all(char::is_numeric));
    let fault = if name.is_empty() {
        "it is empty".to_owned()
    } else if name.len() > LONGEST_NAME {
        format!("it is longer than {LONGEST_NAME} bytes")
    } else if let Some(bad) = name.chars().find(|&c| c.is_control() || r#"/\:*?"<>|"#.contains(c)) {
        format!("`{}` is not allowed in a file name on every system", bad.escape_debug())
    } else if name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) {
        "it starts or ends with a dot or a space".to_owned()
    } else if is_device {
        "Windows keeps that name for a device".to_owned()
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::WrongCall, format!("`{}` cannot name a preset: {fault}", name.escape_debug())))
}

impl Presets {
    pub fn of(shader: &Path) -> Self {
        let home = shader.parent().unwrap_or(Path::new("")).to_owned();
        let stem = shader
            .file_stem()
            .filter(|stem| !stem.as_encoded_bytes().iter().all(|&byte| byte == b'.'))
            .unwrap_or("shader".as_ref());
        Self { folder: home.join("presets").join(stem), home }
    }

    /// Lists the presets in the order of the number keys.
    pub fn names(&self) -> Vec<String> {
        let entries = match std::fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error) => {
                if error.kind() != io::ErrorKind::NotFound {
                    log::warn!("cannot list the presets in {}: {error}", self.folder.display());
                }
                return Vec::new();
            }
        };
        let paths = entries.flatten().map(|entry| entry.path());
        let stems = paths.filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".toml")?.to_owned()));
        let mut names: Vec<String> = stems.filter(|name| check_name(name).is_ok()).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names
    }

    pub fn path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        check_name(name)?;
        Ok(self.folder.join(format!("{name}.toml")))
    }

    fn file(&self, name: &str) -> Result<File, Diagnostic> {
        let path = self.path(name)?;
        read_at_most(&path, MOST_BYTES).map(|bytes| File::new(&path, bytes)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                let near = suggestion(name, self.names().iter().map(String::as_str));
                Diagnostic::about(&path, Code::Unreadable, format!("there is no preset `{name}`{near}"))
            }
            _ => Diagnostic::about(&path, Code::Unreadable, error),
        })
    }

    pub fn load(&self, name: &str) -> Result<Stored, Diagnostic> {
        decode(&self.file(name)?, &self.home)
    }

    /// The preset that `name` would land on. Some file systems take names that differ only in case for the same.
    fn namesake(&self, name: &str) -> Option<String> {
        let names = self.names();
        if names.iter().any(|own| own == name) {
            return Some(name.to_owned());
        }
        names.into_iter().find(|own| own.to_lowercase() == name.to_lowercase())
    }

    /// The error for a name that is taken. `name` is one of [`Presets::names`].
    fn exists(&self, name: &str) -> Diagnostic {
        let path = self.path(name).unwrap_or_default();
        Diagnostic::about(&path, Code::PresetExists, format!("there is already a preset `{name}`"))
    }

    /// The edit that saves `settings`. Values of the old file that do not fit the shader today are kept in it.
    pub fn save(
        &self,
        name: &str,
        settings: &Settings,
        params: &Params,
        may_replace: bool,
    ) -> Result<FileEdit, Diagnostic> {
        let mut stored =
            Stored { settings: settings.captured(params), purposes: params.purposes(), ..Stored::default() };
        stored.purposes.retain(|name, _| stored.settings.values.contains_key(name));
        let Some(old_name) = self.namesake(name) else {
            return Ok(FileEdit {
                path: self.path(name)?,
                before: None,
                after: Some(encode(&stored, &self.home, "").into()),
            });
        };
        if !may_replace {
            return Err(self.exists(&old_name).with_help(
                "choose another name, or replace it: Update in the window, --force on the command line".to_owned(),
            ));
        }
        let file = self.file(&old_name)?;
        let old = decode(&file, &self.home)?;
        if let Some(at) = file.text.find(char::REPLACEMENT_CHARACTER) {
            let fault = Diagnostic::about(
                &file.path,
                Code::BadPreset,
                "this is not UTF-8, and rewriting the file would spoil it",
            );
            return Err(fault.at(file.place(at..at + 1)));
        }
        stored.keep_misfits_of(&old, params);
        stored.about = old.about;
        let after = Some(encode(&stored, &self.home, &file.text).into());
        Ok(FileEdit { path: file.path, before: Some(file.bytes), after })
    }

    pub fn delete(&self, name: &str) -> Result<FileEdit, Diagnostic> {
        let file = self.file(name)?;
        Ok(FileEdit { path: file.path, before: Some(file.bytes), after: None })
    }

    /// The new file is made before the old one goes, so that a crash in between loses nothing.
    pub fn rename(&self, name: &str, new_name: &str) -> Result<Vec<FileEdit>, Diagnostic> {
        if let Some(other) = self.namesake(new_name) {
            return Err(self.exists(&other));
        }
        let delete = self.delete(name)?;
        Ok(vec![FileEdit { path: self.path(new_name)?, before: None, after: delete.before.clone() }, delete])
    }
}

impl Stored {
    /// Takes over from `old` whatever does not suit `params`, since it may suit them again.
    fn keep_misfits_of(&mut self, old: &Self, params: &Params) {
        let fitted = old.settings.fitted(&old.purposes, params);
        for (name, _) in fitted.misfits {
            let is_set_anew = self.settings.values.contains_key(&name);
            if !is_set_anew && let Some(setting) = old.settings.values.get(&name) {
                self.purposes.extend(old.purposes.get(&name).map(|purpose| (name.clone(), purpose.clone())));
                self.settings.values.insert(name, setting.clone());
            }
        }
        self.settings.roles.extend(fitted.settings.roles.into_iter().filter(|(name, _)| !params.has_pattern(name)));
        for (name, state) in fitted.settings.lights {
            self.settings.lights.entry(name).or_insert(state);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_safe_everywhere_or_refused() {
        for name in ["warm", "soft edge 2", "lumière", "v1.2", "console"] {
            assert!(check_name(name).is_ok(), "{name}");
        }
        for name in
            ["", "..", "../x", "a/b", "a\\b", "C:x", "nul", "Com1.x", "a.", " a", "a\n", "what?", &"x".repeat(101)]
        {
            assert!(check_name(name).is_err(), "{name}");
        }
    }
}
