//! Writes that either happen whole or not at all.

use std::fs::Metadata;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::shown_path;
use crate::base::watch::retry_while_held;

/// A change to one file that can be taken back. `None` is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdit {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl FileEdit {
    /// Makes all of the edits or none. It makes none if one of the files is no longer as its edit expects.
    pub fn apply_all(edits: &[Self]) -> Result<(), Diagnostic> {
        for edit in edits {
            let now = match retry_while_held(|| std::fs::read(&edit.path)) {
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
        for edit in edits {
            writable(&edit.path).map_err(|error| unwritable(&edit.path, &error))?;
        }
        for (index, edit) in edits.iter().enumerate() {
            if let Err(fault) = edit.apply() {
                return Err(Self::take_back(&edits[..index], fault));
            }
        }
        Ok(())
    }

    fn apply(&self) -> Result<(), Diagnostic> {
        let outcome = match &self.after {
            Some(bytes) => write(&self.path, bytes, if self.before.is_some() { Mode::Replace } else { Mode::Create }),
            None => retry_while_held(|| std::fs::remove_file(&self.path)),
        };
        outcome.map_err(|error| unwritable(&self.path, &error))
    }

    /// Undoes the edits that were `made` before `fault`. The result names any file that could not be put back.
    fn take_back(made: &[Self], fault: Diagnostic) -> Diagnostic {
        let mut stuck = Vec::new();
        for undo in Self::reversed(made.to_vec()) {
            if let Err(error) = undo.apply() {
                log::warn!("cannot put {} back: {}", undo.path.display(), error.message);
                stuck.push(shown_path(&undo.path).to_string());
            }
        }
        if stuck.is_empty() {
            return fault;
        }
        fault.with_help(format!("{} had been written already, and could not be put back", stuck.join(", ")))
    }

    pub fn reversed(edits: Vec<Self>) -> Vec<Self> {
        edits.into_iter().rev().map(|edit| Self { path: edit.path, before: edit.after, after: edit.before }).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Create,
    Replace,
    /// The file can be made again, so the write does not wait for the disk, which on a busy one can take seconds.
    Remake,
}

/// Reads a file that need not exist. Any other failure is logged, and is taken for no file too.
pub(super) fn read_if_possible(path: &Path) -> Option<Vec<u8>> {
    match retry_while_held(|| std::fs::read(path)) {
        Ok(bytes) => Some(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => {
            log::warn!("cannot read {}: {error}", path.display());
            None
        }
    }
}

/// Replaces or creates a file that is not the user's own work, and the folders above it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write(path, bytes, Mode::Remake).map_err(|error| unwritable(path, &error))
}

/// A file that takes a while to write. It has a name of its own until it is finished, and is removed if it never is.
pub struct Unfinished {
    temporary: TempPath,
    path: PathBuf,
}

impl Unfinished {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        let start = || {
            let (path, existing) = writable(path)?;
            if existing.is_some_and(|metadata| !metadata.is_file()) {
                return Err(io::Error::other("not a regular file"));
            }
            Ok(Self { temporary: temporary_beside(&path)?.into_temp_path(), path })
        };
        start().map_err(|error| unwritable(path, &error))
    }

    /// The absolute path to write to meanwhile.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        put_in_place(self.temporary, &self.path, Mode::Replace).map_err(|error| unwritable(&self.path, &error))
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            let or_held = if cfg!(windows) { ", or another program holds the file" } else { "" };
            Diagnostic::unwritable(path, format!("the file or its folder is read-only{or_held}"))
        }
        _ => Diagnostic::unwritable(path, error),
    }
}

/// The file that `path` leads to, through any symbolic link, and what is there now.
fn writable(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    match path.metadata().ok() {
        Some(metadata) if metadata.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        existing => Ok((path, existing)),
    }
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut builder = tempfile::Builder::new();
    std::fs::create_dir_all(folder)?;
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(".relight").tempfile_in(folder)
}

fn write(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let (path, existing) = writable(path)?;
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return std::fs::write(&path, bytes);
    }
    let mut temporary = temporary_beside(&path)?;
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
    put_in_place(temporary.into_temp_path(), &path, mode)
}

fn put_in_place(temporary: TempPath, path: &Path, mode: Mode) -> io::Result<()> {
    // Each try takes the temporary file, and a failed one gives it back.
    let mut remaining = Some(temporary);
    retry_while_held(|| {
        let temporary = remaining.take().ok_or(io::ErrorKind::NotFound)?;
        let outcome = if mode == Mode::Create { temporary.persist_noclobber(path) } else { temporary.persist(path) };
        outcome.map_err(|failure| {
            remaining = Some(failure.path);
            failure.error
        })
    })
}
