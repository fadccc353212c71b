//! What a window and a language server say to each other. Lines and columns count from 1, columns in characters.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Message: Serialize + DeserializeOwned + Clone + Send + 'static {
    /// The kind of program that sends it.
    const SENDER: &str;

    /// Whether it tells a whole state, so that an earlier one of its kind need not be sent any more.
    fn is_state(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToWindow {
    Buffers(Buffers),
    /// The editor has not made an edit, for this reason.
    Refused(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buffers {
    pub open: Vec<PathBuf>,
    /// The text of each open file that differs from what is on disk.
    pub unsaved: Vec<(PathBuf, String)>,
    /// The editor can be asked to go to a line.
    pub can_show: bool,
}

impl Buffers {
    pub fn unsaved_text(&self, identity: &Path) -> Option<&str> {
        self.unsaved.iter().find(|(path, _)| path == identity).map(|(_, text)| text.as_str())
    }
}

/// Editors differ in whether they pass on a file's own line ends, and the one after its last line.
pub fn have_same_lines(first: &str, second: &str) -> bool {
    first.lines().eq(second.lines())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToEditor {
    Shader(Shown),
    /// The values at the probed pixel.
    Probe(Vec<LineValue>),
    Show {
        path: PathBuf,
        line: usize,
        column: usize,
    },
    /// The edits are made together or not at all.
    Edit(Vec<TextChange>),
}

/// The shader that a window has open, and how it was opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub paths: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineValue {
    pub path: PathBuf,
    pub line: usize,
    /// The line is known again by this, after others have been typed above it.
    pub line_text: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextChange {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

impl TextChange {
    /// Says why the change cannot be made, if the editor's `text` is not the one that it starts from.
    pub fn check(&self, text: &str) -> Result<(), String> {
        if have_same_lines(text, &self.before) {
            return Ok(());
        }
        let name = crate::base::paths::file_name(&self.path);
        Err(format!("{name} has other text in the editor than the window shows, so it is left alone"))
    }
}

impl Message for ToWindow {
    const SENDER: &str = "editor";

    fn is_state(&self) -> bool {
        matches!(self, Self::Buffers(_))
    }
}

impl Message for ToEditor {
    const SENDER: &str = "window";

    fn is_state(&self) -> bool {
        matches!(self, Self::Shader(_) | Self::Probe(_))
    }
}
