//! Where a process can be reached: a socket or a pipe that only this user can open, and a file that announces it.
//!
//! The announcement is locked for as long as its process lives, so that one left by a crash is known for what it is.

use std::fs::{DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Listener, ListenerOptions, Name, Stream};

const ANNOUNCEMENT: &str = "open";

pub struct Address {
    announcement: PathBuf,
    _lock: File,
}

impl Address {
    /// `kind` is the kind of program that listens.
    pub fn listen(folder: &Path, kind: &str) -> io::Result<(Self, Listener)> {
        create_private_folder(folder)?;
        let unique = RandomState::new().hash_one(std::process::id());
        let announcement = folder.join(format!("{kind}-{unique:016x}.{ANNOUNCEMENT}"));
        let listener = for_this_user(ListenerOptions::new().name(socket_name(&announcement)?))?.create_sync()?;
        // It gets its name once it is locked, or another process could take it for a stale one.
        let unnamed = tempfile::NamedTempFile::new_in(folder)?;
        unnamed.as_file().lock()?;
        let lock = unnamed.persist(&announcement)?;
        Ok((Self { announcement, _lock: lock }, listener))
    }

    pub fn connect(&self) -> io::Result<Stream> {
        Stream::connect(socket_name(&self.announcement)?)
    }
}

impl Drop for Address {
    fn drop(&mut self) {
        remove(&self.announcement);
    }
}

/// A connection to each living program of that kind. What dead ones have left is removed.
pub fn connect_to_all(folder: &Path, kind: &str) -> io::Result<Vec<Stream>> {
    let mut streams = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != ANNOUNCEMENT) {
            continue;
        }
        if File::open(&path).is_ok_and(|file| file.try_lock_shared().is_ok()) {
            remove(&path);
        } else if crate::base::paths::file_name(&path).starts_with(kind) {
            match Stream::connect(socket_name(&path)?) {
                Ok(stream) => streams.push(stream),
                Err(error) => log::info!("{} does not answer: {error}", path.display()),
            }
        }
    }
    Ok(streams)
}

fn remove(announcement: &Path) {
    // A pipe has no file, and another process may have been quicker.
    for path in [announcement.with_extension(""), announcement.into()] {
        if let Err(error) = std::fs::remove_file(&path) {
            log::debug!("{} is not removed: {error}", path.display());
        }
    }
}

fn socket_name(announcement: &Path) -> io::Result<Name<'static>> {
    if cfg!(windows) {
        let stem = announcement.file_stem().unwrap_or_default().display();
        return format!(r"\\.\pipe\relight-{stem}").to_fs_name::<GenericFilePath>();
    }
    announcement.with_extension("").to_fs_name::<GenericFilePath>()
}

#[cfg(unix)]
fn create_private_folder(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};

    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))
}

/// The user's own folders are private already.
#[cfg(windows)]
fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).create(folder)
}

/// The socket's folder keeps the others out.
#[cfg(unix)]
fn for_this_user(options: ListenerOptions) -> io::Result<ListenerOptions> {
    Ok(options)
}

#[cfg(windows)]
fn for_this_user(options: ListenerOptions) -> io::Result<ListenerOptions> {
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;

    // This grants all rights to the pipe's owner, and none to anyone else.
    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    Ok(options.security_descriptor(owner_only))
}
