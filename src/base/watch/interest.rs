//! Which paths on disk stand for the files that we want, and which folders must be watched to see them change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::paths::{has_extension, in_real_folder};

/// A chain of links longer than this is a loop.
const MOST_LINKS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// One file, which need not exist yet.
    File(PathBuf),
    /// Every file in this folder with one of these extensions, present or future.
    Folder(PathBuf, &'static [&'static str]),
}

impl Wanted {
    pub fn path(&self) -> &Path {
        let (Self::File(path) | Self::Folder(path, _)) = self;
        path
    }

    pub(super) fn has_extension_of(&self, file: &Path) -> bool {
        matches!(self, Self::Folder(_, extensions) if has_extension(file, extensions))
    }
}

/// A path at which events will appear. Events name real folders, so a link has an entry for itself and for each target.
struct Entry {
    path: PathBuf,
    /// `path` in lower case.
    folded: PathBuf,
    wanted: Wanted,
}

#[derive(Default)]
pub struct Interest {
    entries: Vec<Entry>,
}

/// NTFS and APFS open `common.glsl` for `#include "Common.glsl"`, and their events have the name that is on disk. So paths
/// are compared without their case. Where case does count, the cost is one needless look at the files.
fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

impl Interest {
    pub fn new(wanted: &BTreeSet<Wanted>) -> Self {
        let target = |link: &PathBuf| Some(in_real_folder(&link.parent()?.join(link.read_link().ok()?)));
        let mut entries = Vec::new();
        for wanted in wanted {
            let hops = std::iter::successors(Some(in_real_folder(wanted.path())), target);
            let mut paths: BTreeSet<PathBuf> = hops.take(MOST_LINKS).collect();
            // The name on disk can differ in more than case: macOS has two spellings of `é`, and Windows short names.
            paths.extend(wanted.path().canonicalize());
            entries.extend(paths.into_iter().map(|path| Entry { folded: folded(&path), path, wanted: wanted.clone() }));
        }
        Self { entries }
    }

    /// The nearest existing folder of each entry, and the one above it, which sees that folder being replaced.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let homes: BTreeSet<&Path> = self.entries.iter().filter_map(Entry::home).collect();
        let mut folders = BTreeSet::new();
        for home in homes {
            let existing = home.ancestors().filter(|folder| folder.is_dir());
            folders.extend(existing.take(2).map(Path::to_owned));
        }
        folders
    }

    pub fn everything(&self) -> impl Iterator<Item = PathBuf> {
        self.select(|_, _| true)
    }

    /// What a change to the file `changed` affects.
    pub fn matching(&self, changed: &Path) -> impl Iterator<Item = PathBuf> {
        let changed = folded(changed);
        self.select(move |path, wanted| match wanted {
            Wanted::File(_) => path == changed,
            Wanted::Folder(..) => changed.parent() == Some(path) && wanted.has_extension_of(&changed),
        })
    }

    /// What lies behind the folder `moved`.
    pub fn reached_through(&self, moved: &Path) -> impl Iterator<Item = PathBuf> {
        let moved = folded(moved);
        self.select(move |path, wanted| {
            path.starts_with(&moved) && (path != moved || matches!(wanted, Wanted::Folder(..)))
        })
    }

    /// `keep` is given each entry's path in lower case.
    fn select(&self, keep: impl Fn(&Path, &Wanted) -> bool) -> impl Iterator<Item = PathBuf> {
        let kept = self.entries.iter().filter(move |entry| keep(&entry.folded, &entry.wanted));
        kept.map(|entry| entry.wanted.path().to_owned())
    }
}

impl Entry {
    /// The folder in which its events happen.
    fn home(&self) -> Option<&Path> {
        match self.wanted {
            Wanted::File(_) => self.path.parent(),
            Wanted::Folder(..) => Some(&self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_finds_a_file_that_was_asked_for_in_another_case() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        let include = folder.join("Lib").join("Éclairage.GLSL");
        let interest = Interest::new(&BTreeSet::from([Wanted::File(include.clone())]));
        let on_disk = folder.join("lib").join("éclairage.glsl");
        assert!(interest.matching(&on_disk).eq([include.clone()]));
        assert!(interest.reached_through(&folder.join("LIB")).eq([include]));
        assert_eq!(interest.matching(&on_disk.with_extension("frag")).count(), 0);
    }
}
