//! What the window remembers, in the user's state folder. The commands never read it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::write::read_if_possible;
use super::{Stored, decode, encode, write_atomically};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::{in_real_folder, shown_path};
use crate::lang::source::{File, stable_hash};
use crate::model::params::merge_entries;

const MOST_RECENT: usize = 10;

/// What is the same for every shader.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The shaders that were opened lately, the newest first.
    pub recent: Vec<PathBuf>,
    pub on_top: bool,
    pub hide_gizmos: bool,
    pub light_theme: bool,
    /// The window shows only what has been saved.
    pub ignores_typing: bool,
    /// A command with `{file}`, `{line}` and `{column}` in it. Empty to use whichever known editor is installed.
    pub editor: String,
    /// The user has closed the card that says how to begin.
    pub was_welcomed: bool,
    pub layout: WindowLayout,
}

/// The window as it was left. Sizes are in points, and are `None` until the user has had a say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowLayout {
    pub size: Option<[u32; 2]>,
    pub shows_source: bool,
    pub shows_lesson: bool,
    /// The title of the lab's tab that is open.
    pub lab: Option<String>,
    pub inspector_width: Option<u32>,
    pub source_width: Option<u32>,
    pub lab_height: Option<u32>,
}

impl Preferences {
    pub fn note_opened(&mut self, shader: &Path) {
        self.recent.retain(|other| other != shader);
        // TOML holds only Unicode.
        if shader.to_str().is_some() {
            self.recent.insert(0, shader.to_owned());
        }
        self.recent.truncate(MOST_RECENT);
    }
}

#[derive(Clone, Debug)]
pub struct UserFolders {
    pub state: PathBuf,
    pub data: PathBuf,
}

impl UserFolders {
    pub fn find() -> Result<Self, Diagnostic> {
        let folders = directories::ProjectDirs::from("", "", "relight")
            .ok_or(Diagnostic::error(Code::Unwritable, "there is no home folder to keep state in"))?;
        Ok(Self {
            state: folders.state_dir().unwrap_or(folders.data_local_dir()).into(),
            data: folders.data_dir().into(),
        })
    }

    pub fn preferences(&self) -> Result<Preferences, Diagnostic> {
        let path = self.state.join("window.toml");
        let text = read_if_possible(&path).map(|bytes| File::new(&path, bytes).text).unwrap_or_default();
        toml_edit::de::from_str(&text)
            .map_err(|error| set_aside(&path, Diagnostic::about(&path, Code::BadPreset, error.message())))
    }

    pub fn keep_preferences(&self, preferences: &Preferences) -> Result<(), Diagnostic> {
        let path = self.state.join("window.toml");
        let text =
            toml_edit::ser::to_string_pretty(preferences).map_err(|error| Diagnostic::unwritable(&path, error))?;
        write_atomically(&path, text.as_bytes())
    }

    /// Each shader's files are named by a hash of its real path.
    fn file_for(&self, shader: &Path, extension: &str) -> PathBuf {
        let hash = stable_hash(in_real_folder(shader).as_os_str().as_encoded_bytes());
        self.state.join("shaders").join(format!("{hash:016x}.{extension}"))
    }

    pub fn recall(&self, shader: &Path) -> Result<Option<Stored>, Diagnostic> {
        let path = self.file_for(shader, "toml");
        let Some(bytes) = read_if_possible(&path) else { return Ok(None) };
        decode(&File::new(&path, bytes), shader.parent().unwrap_or(shader))
            .map(Some)
            .map_err(|error| set_aside(&path, error))
    }

    /// Writes the changes that lead from `before` to `after`. Whatever another window has written meanwhile stays.
    pub fn remember(&self, shader: &Path, before: &Stored, after: &Stored) -> Result<(), Diagnostic> {
        let recalled = self.recall(shader).unwrap_or_else(|fault| {
            log::warn!("replacing the remembered state of {}: {}", shader.display(), fault.message);
            None
        });
        let mut merged = recalled.unwrap_or_else(|| before.clone());
        merged.settings.merge(&before.settings, &after.settings);
        merge_entries(&mut merged.starts, &before.starts, &after.starts);
        merged.dismissed.retain(|own| after.dismissed.contains(own) || !before.dismissed.contains(own));
        merged.dismissed.extend(after.dismissed.difference(&before.dismissed).cloned());
        if before.preset != after.preset {
            merged.preset.clone_from(&after.preset);
        }
        let text = encode(&merged, shader.parent().unwrap_or(shader), "");
        write_atomically(&self.file_for(shader, "toml"), text.as_bytes())
    }

    /// A file that exists only while the driver works on a new version of `shader`. Left behind, it tells of a crash.
    pub fn crash_marker(&self, shader: &Path) -> PathBuf {
        self.file_for(shader, "building")
    }
}

/// Moves a file that cannot be read out of the way of the next write.
fn set_aside(path: &Path, error: Diagnostic) -> Diagnostic {
    let aside = path.with_extension("unread");
    let help = match std::fs::rename(path, &aside) {
        Ok(()) => Some(format!("it has been kept as {}", shown_path(&aside))),
        Err(error) => {
            log::warn!("cannot set {} aside: {error}", path.display());
            None
        }
    };
    Diagnostic { severity: crate::base::diagnostic::Severity::Warning, ..error.with_help(help) }
}
