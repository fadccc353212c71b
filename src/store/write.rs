//! Writes that either happen whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic};
use crate::interface::Image;
use crate::scene::images::encode_png;

/// A change to one file that can be taken back. `None` is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdit {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl FileEdit {
    /// Makes all of the edits, unless one of the files is no longer as its edit expects.
    pub fn apply_all(edits: &[Self]) -> Result<(), Diagnostic> {
        for edit in edits {
            let now = match std::fs::read(&edit.path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                read => Some(read.map_err(|error| Diagnostic::about(&edit.path, Code::Unreadable, error))?),
            };
            if now != edit.before {
                return Err(Diagnostic::about(
                    &edit.path,
                    Code::FileChanged,
                    "it has changed meanwhile, so it is left alone",
                ));
            }
        }
        edits.iter().try_for_each(|edit| match &edit.after {
            Some(bytes) => write(&edit.path, bytes, if edit.before.is_some() { Mode::Replace } else { Mode::Create })
                .map_err(|error| unwritable(&edit.path, &error)),
            None => std::fs::remove_file(&edit.path).map_err(|error| unwritable(&edit.path, &error)),
        })
    }

    pub fn reversed(edits: Vec<Self>) -> Vec<Self> {
        edits.into_iter().rev().map(|edit| Self { path: edit.path, before: edit.after, after: edit.before }).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Create,
    Replace,
    /// For what can be made again. It does not wait for the disk, which on a busy one can take seconds.
    Remake,
}

/// Replaces or creates a file that is not the user's own work, and the folders above it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write(path, bytes, Mode::Remake).map_err(|error| unwritable(path, &error))
}

pub fn write_png(path: &Path, image: &Image) -> Result<(), Diagnostic> {
    write_atomically(path, &encode_png(image).map_err(|error| Diagnostic::about(path, Code::Unwritable, error))?)
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "the file or its folder is read-only".to_owned()
        }
        _ => error.to_string(),
    };
    Diagnostic::about(path, Code::Unwritable, format!("cannot write: {cause}"))
}

fn write(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    // Through a symbolic link, not over it.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let (folder, existing) = (path.parent().unwrap_or(&path), path.metadata().ok());
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return std::fs::write(&path, bytes);
    }
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut temporary = builder.prefix(".relight").tempfile_in(folder)?;
    temporary.write_all(bytes)?;
    if mode != Mode::Remake {
        temporary.as_file().sync_all()?;
    }
    if let Some(metadata) = existing {
        // A rename would part the file from its other names. The copy above has shown that there is room, and gives
        // that room back first.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
            drop(temporary);
            let mut file = std::fs::OpenOptions::new().write(true).open(&path)?;
            file.write_all(bytes)?;
            return file.set_len(bytes.len() as u64);
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    if mode != Mode::Create { temporary.persist(&path) } else { temporary.persist_noclobber(&path) }
        .map(drop)
        .map_err(|error| error.error)
}
