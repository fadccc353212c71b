//! Reads shader files once each, and notes every path that was asked for, so that all of them can be watched.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic, Place};
use crate::base::paths::{file_name, in_real_folder};
use crate::base::watch::{Wanted, retry_while_held};

pub const MOST_SOURCE_BYTES: u64 = 4 << 20;

pub trait Reader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    /// The entries of a folder. Fails for anything else.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    /// The same for every path that leads to one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

pub struct Disk;

impl Reader for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_at_most(path, MOST_SOURCE_BYTES)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| in_real_folder(path))
    }
}

/// Another reader, with the text of some files replaced.
pub struct Overlay<'r> {
    pub base: &'r dyn Reader,
    pub texts: BTreeMap<PathBuf, String>,
}

impl Reader for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.texts.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => self.base.read(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.base.list(folder)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.base.identity(path)
    }
}

pub(super) fn too_large(limit: u64) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than the limit of {} MB", limit >> 20))
}

/// Opens a regular file, and gives its length. A pipe or a device would never end.
pub fn open_at_most(path: &Path, limit: u64) -> io::Result<(std::fs::File, u64)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    Ok((retry_while_held(|| std::fs::File::open(path))?, metadata.len()))
}

pub fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, length) = open_at_most(path, limit)?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// FNV-1a. It is stored in users' files, so it must never change.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[derive(Debug, PartialEq, Eq)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
    /// These are the bytes as they are on disk.
    pub bytes: Vec<u8>,
    line_starts: Vec<usize>,
    /// For code in a string literal, this is the file that holds it, and where in that text the string starts.
    host: Option<(Arc<Self>, usize)>,
}

impl File {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let mut text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path: path.to_owned(), text, bytes, line_starts, host: None }
    }

    /// Its path is the host's, with `#` and the title after it.
    pub(in crate::lang) fn inside(host: &Arc<Self>, title: &str, text: String, start: usize) -> Self {
        let mut path = host.path.clone().into_os_string();
        path.push(format!("#{title}"));
        Self { host: Some((Arc::clone(host), start)), ..Self::new(path.as_ref(), text.into()) }
    }

    pub fn is_inside(&self, other: &Self) -> bool {
        self.host.as_ref().is_some_and(|host| host.0.path == other.path)
    }

    /// The file on disk that holds this one, and the bytes of its text that `span` is written in.
    pub fn on_disk(&self, span: Range<usize>) -> (&Self, Range<usize>) {
        let Some((host, start)) = &self.host else { return (self, span) };
        let written = |offset: usize| {
            let hidden = usize::from(self.bytes.starts_with("\u{feff}".as_bytes()));
            let mut at = *start;
            // An escape stands for one unit of UTF-16.
            let mut units = hidden + self.text[..offset].encode_utf16().count();
            while let Some(next) = host.text[at..].chars().next().filter(|_| units > 0) {
                let escape = if host.text[at..].starts_with("\\u") { 6 } else { 2 };
                at += if next == '\\' { escape } else { next.len_utf8() };
                units = units.saturating_sub(next.len_utf16());
            }
            at
        };
        (host, written(span.start)..written(span.end))
    }

    pub fn content_hash(&self) -> u64 {
        stable_hash(&self.bytes)
    }

    /// The line of a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn line_starts(&self) -> &[usize] {
        &self.line_starts
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::on_line(&self.path, &self.text, span.clone(), self.line_of(span.start))
    }

    /// The name of a file inside another is just its title.
    pub fn name(&self) -> String {
        let name = file_name(&self.path);
        name[self.host.as_ref().map_or(0, |host| host.0.name().len() + 1)..].into()
    }
}

pub struct Files<'r> {
    pub(in crate::lang) reader: &'r dyn Reader,
    loaded: BTreeMap<PathBuf, Arc<File>>,
    pub wanted: BTreeSet<Wanted>,
}

impl<'r> Files<'r> {
    pub fn new(reader: &'r dyn Reader) -> Self {
        Self { reader, loaded: BTreeMap::new(), wanted: BTreeSet::new() }
    }

    pub fn loaded(&self) -> impl Iterator<Item = &Arc<File>> {
        self.loaded.values()
    }

    /// Lists a file that is no file on disk among those that were read.
    pub(in crate::lang) fn adopt(&mut self, file: File) -> Arc<File> {
        Arc::clone(self.loaded.entry(file.path.clone()).or_insert(Arc::new(file)))
    }

    /// `None` if there is no such file.
    pub(in crate::lang) fn find(&mut self, path: &Path) -> Result<Option<Arc<File>>, Diagnostic> {
        if let Some(file) = self.loaded.get(path) {
            return Ok(Some(Arc::clone(file)));
        }
        self.wanted.insert(Wanted::File(path.to_owned()));
        let file = match self.reader.read(path) {
            Ok(bytes) => Arc::new(File::new(path, bytes)),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Err(error) => return Err(Diagnostic::unreadable(path, &error)),
        };
        if file.text.contains('\0') {
            return Err(Diagnostic::about(
                path,
                Code::BinaryFile,
                "this is binary data, or UTF-16 with no byte-order mark, not shader text",
            ));
        }
        self.loaded.insert(path.to_owned(), Arc::clone(&file));
        Ok(Some(file))
    }

    /// A file that must exist and hold something.
    pub(in crate::lang) fn open(&mut self, path: &Path) -> Result<Arc<File>, Diagnostic> {
        match self.find(path)? {
            None => Err(Diagnostic::about(path, Code::Unreadable, "no such file")),
            Some(file) if file.text.trim().is_empty() => {
                Err(Diagnostic::about(path, Code::EmptyFile, "the file is empty"))
            }
            Some(file) => Ok(file),
        }
    }
}
