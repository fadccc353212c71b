//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::protocol::{path_of, uri_of};
use crate::base::link::have_same_lines;
use crate::lang::source::{Disk, File, Reader, Unsaved};

pub struct Buffer {
    /// It is spelled as the editor spells it.
    pub uri: String,
    pub file: Arc<File>,
    pub is_unsaved: bool,
    /// The editor counts the changes to it with this.
    version: Option<i64>,
}

pub struct Buffers {
    by_identity: BTreeMap<PathBuf, Buffer>,
    /// The editor takes edits that name the version which they are for.
    takes_versions: bool,
}

impl Buffers {
    pub fn new(takes_versions: bool) -> Self {
        Self { by_identity: BTreeMap::new(), takes_versions }
    }

    /// Returns the file's path, if it is one.
    pub fn set(&mut self, uri: &str, text: &str, version: Option<i64>) -> Option<PathBuf> {
        let path = path_of(uri)?;
        let file = Arc::new(File::new(&path, text.into()));
        let is_saved = Disk.read(&path).is_ok_and(|bytes| have_same_lines(&File::new(&path, bytes).text, &file.text));
        self.by_identity.insert(Disk.identity(&path), Buffer { uri: uri.into(), file, is_unsaved: !is_saved, version });
        Some(path)
    }

    pub fn note_saved(&mut self, uri: &str) {
        if let Some(buffer) = self.by_identity.values_mut().find(|buffer| buffer.uri == uri) {
            buffer.is_unsaved = false;
        }
    }

    pub fn close(&mut self, uri: &str) {
        self.by_identity.retain(|_, buffer| buffer.uri != uri);
    }

    pub fn at(&self, uri: &str) -> Option<&Buffer> {
        self.by_identity.values().find(|buffer| buffer.uri == uri)
    }

    /// Each comes with the identity of its file.
    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Buffer)> {
        self.by_identity.iter()
    }

    pub fn uri_of(&self, path: &Path) -> String {
        self.by_identity.get(&Disk.identity(path)).map_or_else(|| uri_of(path), |buffer| buffer.uri.clone())
    }

    /// The file as the editor has it, or else as it is on disk.
    pub fn file(&self, path: &Path) -> Option<Arc<File>> {
        match self.by_identity.get(&Disk.identity(path)) {
            Some(buffer) => Some(Arc::clone(&buffer.file)),
            None => Some(Arc::new(File::new(path, Disk.read(path).ok()?))),
        }
    }

    /// A workspace edit from the text edits for each URI. With versions, the editor refuses it if it has newer text.
    pub fn workspace_edit(&self, by_uri: BTreeMap<String, Vec<Value>>) -> Value {
        if !self.takes_versions {
            return json!({ "changes": by_uri });
        }
        let versioned = |(uri, edits): (String, Vec<Value>)| {
            let version = self.at(&uri).and_then(|buffer| buffer.version);
            json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits })
        };
        json!({ "documentChanges": by_uri.into_iter().map(versioned).collect::<Vec<_>>() })
    }

    pub fn texts(&self) -> Unsaved {
        let mut texts = Unsaved::default();
        for (identity, buffer) in &self.by_identity {
            texts.insert(identity, buffer.file.text.as_str().into());
        }
        texts
    }
}
