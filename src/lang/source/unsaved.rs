//! The disk, with the texts that an editor has in place of some of its files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Disk, MOST_SOURCE_BYTES, Reader, too_large};

/// The texts go by the identities of their files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unsaved(BTreeMap<PathBuf, Arc<str>>);

impl Unsaved {
    pub fn insert(&mut self, path: &Path, text: Arc<str>) {
        self.0.insert(Disk.identity(path), text);
    }

    /// Keeps the texts of the files that `other` has a text for too.
    pub fn retain_those_of(&mut self, other: &Self) {
        self.0.retain(|path, _| other.0.contains_key(path));
    }

    pub fn get(&self, path: &Path) -> Option<&Arc<str>> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(path).or_else(|| self.0.get(&Disk.identity(path)))
    }
}

impl Reader for Unsaved {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.get(path) {
            Some(text) if text.len() as u64 > MOST_SOURCE_BYTES => Err(too_large(MOST_SOURCE_BYTES)),
            Some(text) => Ok(text.as_bytes().into()),
            None => Disk.read(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Disk.list(folder)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
