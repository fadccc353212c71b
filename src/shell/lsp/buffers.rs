//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::protocol::{path_of, uri_of};
use crate::lang::source::{Disk, File, Reader, Unsaved};

pub struct Buffer {
    /// It is spelled as the editor spells it.
    pub uri: String,
    pub file: Arc<File>,
    pub is_unsaved: bool,
}

/// They go by the identities of their files.
#[derive(Default)]
pub struct Buffers(BTreeMap<PathBuf, Buffer>);

/// Editors differ in whether they pass on a file's own line ends, and the one after its last line.
pub fn have_same_lines(first: &str, second: &str) -> bool {
    first.lines().eq(second.lines())
}

impl Buffers {
    /// Returns the file's path, if it is one.
    pub fn set(&mut self, uri: &str, text: &str) -> Option<PathBuf> {
        let path = path_of(uri)?;
        let file = Arc::new(File::new(&path, text.into()));
        let is_saved = Disk.read(&path).is_ok_and(|bytes| have_same_lines(&File::new(&path, bytes).text, &file.text));
        self.0.insert(Disk.identity(&path), Buffer { uri: uri.into(), file, is_unsaved: !is_saved });
        Some(path)
    }

    pub fn note_saved(&mut self, uri: &str) {
        if let Some(buffer) = self.0.values_mut().find(|buffer| buffer.uri == uri) {
            buffer.is_unsaved = false;
        }
    }

    pub fn close(&mut self, uri: &str) {
        self.0.retain(|_, buffer| buffer.uri != uri);
    }

    pub fn at(&self, uri: &str) -> Option<&Buffer> {
        self.0.values().find(|buffer| buffer.uri == uri)
    }

    /// Each comes with the identity of its file.
    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Buffer)> {
        self.0.iter()
    }

    pub fn uri_of(&self, path: &Path) -> String {
        self.0.get(&Disk.identity(path)).map_or_else(|| uri_of(path), |buffer| buffer.uri.clone())
    }

    /// The file as the editor has it, or else as it is on disk.
    pub fn file(&self, path: &Path) -> Option<Arc<File>> {
        match self.0.get(&Disk.identity(path)) {
            Some(buffer) => Some(Arc::clone(&buffer.file)),
            None => Some(Arc::new(File::new(path, Disk.read(path).ok()?))),
        }
    }

    pub fn texts(&self) -> Unsaved {
        let mut texts = Unsaved::default();
        for (identity, buffer) in &self.0 {
            texts.insert(identity, buffer.file.text.as_str().into());
        }
        texts
    }
}
