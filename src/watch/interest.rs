//! Which paths on disk stand for the files that we want, and which folders must be watched to see them change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::paths::{has_extension, in_real_folder};

/// A chain of links longer than this is a loop.
const MOST_LINKS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// It need not exist yet.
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

#[derive(Default)]
pub struct Interest {
    /// Where events will appear, and what was asked for. Events name real folders. A link has an entry for itself and one for each target.
    entries: Vec<(PathBuf, Wanted)>,
}

impl Interest {
    pub fn new(wanted: &BTreeSet<Wanted>) -> Self {
        let mut entries = Vec::new();
        for wanted in wanted {
            let target = |link: &PathBuf| Some(in_real_folder(&link.parent()?.join(link.read_link().ok()?)));
            let hops = std::iter::successors(Some(in_real_folder(wanted.path())), target);
            entries.extend(hops.take(MOST_LINKS).map(|path| (path, wanted.clone())));
        }
        Self { entries }
    }

    /// The nearest existing folder of each entry, and the one above it, which sees that folder being replaced.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let homes: BTreeSet<_> = (self.entries.iter())
            .filter_map(
                |(path, wanted)| if let Wanted::File(_) = wanted { path.parent() } else { Some(path.as_path()) },
            )
            .collect();
        homes
            .iter()
            .flat_map(|home| home.ancestors().filter(|folder| folder.is_dir()).take(2))
            .map(Path::to_owned)
            .collect()
    }

    pub fn everything(&self) -> impl Iterator<Item = PathBuf> {
        self.select(|_, _| true)
    }

    /// What a change to the file `changed` affects.
    pub fn matching(&self, changed: &Path) -> impl Iterator<Item = PathBuf> {
        self.select(move |path, wanted| match wanted {
            Wanted::File(_) => path == changed,
            Wanted::Folder(..) => changed.parent() == Some(path) && wanted.has_extension_of(changed),
        })
    }

    /// What lies behind the folder `moved`.
    pub fn reached_through(&self, moved: &Path) -> impl Iterator<Item = PathBuf> {
        self.select(move |path, wanted| {
            path.starts_with(moved) && (path != moved || matches!(wanted, Wanted::Folder(..)))
        })
    }

    fn select(&self, keep: impl Fn(&Path, &Wanted) -> bool) -> impl Iterator<Item = PathBuf> {
        self.entries.iter().filter(move |(path, wanted)| keep(path, wanted)).map(|(_, wanted)| wanted.path().to_owned())
    }
}
