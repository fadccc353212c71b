//! Notices changes by looking, on mounts that send no events.
//!
//! notify's own poller cannot wait for a file that does not exist yet, and to catch two saves within one timestamp it
//! would read every model in full several times a second.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::interest::Wanted;

/// Files up to this size are compared by content too.
const SMALL: u64 = 1 << 20;

/// A number that changes when what is wanted does.
pub fn fingerprint(wanted: &Wanted) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut add = |path: &Path| {
        let Ok(metadata) = path.metadata() else { return };
        let content = (metadata.is_file() && metadata.len() <= SMALL).then(|| std::fs::read(path).ok());
        (path, metadata.len(), metadata.modified().ok(), content).hash(&mut hasher);
    };
    match wanted {
        Wanted::File(path) => add(path),
        Wanted::Folder(folder, _) => {
            let mut paths: Vec<_> =
                std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            paths.sort();
            for path in paths.iter().filter(|path| wanted.has_extension_of(path)) {
                add(path);
            }
        }
    }
    hasher.finish()
}
