//! A shader's files as they were last read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::watch::Wanted;
use crate::lang::analysis::{Basis, Request};
use crate::lang::dialects::main_file;
use crate::lang::source::{File, Files};

#[derive(Clone, Debug)]
pub struct ReadFiles {
    pub(super) main: PathBuf,
    pub(super) basis: Arc<Basis>,
    /// Why they do not compile, if they do not.
    pub(super) faults: Arc<[Diagnostic]>,
    /// They must be read again.
    pub is_stale: bool,
}

impl ReadFiles {
    pub(super) fn unread(request: &Request) -> Self {
        // What is wrong with the paths is reported when they are read.
        let found = main_file(&mut Files::new(&request.unsaved), &request.paths).ok();
        let main = found.or(request.paths.last().cloned()).unwrap_or_default();
        Self { main, basis: Arc::default(), faults: Arc::default(), is_stale: true }
    }

    /// The main one comes first.
    pub fn files(&self) -> &[Arc<File>] {
        &self.basis.files
    }

    /// The names of the programs in a host's strings, the one on show first.
    pub fn programs(&self) -> &[String] {
        &self.basis.programs
    }

    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// The files that hold GLSL. In a JSON export those are its passes, with the image first.
    pub fn code_files(&self) -> Vec<&Arc<File>> {
        let files = self.files();
        let inner: Vec<_> = files.iter().rev().filter(|file| file.is_inside(&files[0])).collect();
        if inner.is_empty() { files.iter().collect() } else { inner }
    }

    /// Where a line and a column of one of those are, for an editor. A pass of a JSON export is a string in that.
    pub fn on_disk(&self, path: PathBuf, line: usize, column: usize) -> (PathBuf, usize, usize) {
        let start_of_line = self.files().iter().find(|file| file.path == path).and_then(|file| {
            let start = *file.line_starts().get(line.checked_sub(1)?)?;
            let (host, span) = file.on_disk(start..start);
            Some(host.place(span))
        });
        match start_of_line {
            Some(place) => (place.file, place.line, place.column + column - 1),
            None => (path, line, column),
        }
    }

    /// What must be watched. Until the files have been read, that is whatever was named.
    pub(super) fn wanted(&self, request: &Request) -> BTreeSet<Wanted> {
        if self.basis.wanted.is_empty() {
            return request.paths.iter().chain([&self.main]).cloned().map(Wanted::File).collect();
        }
        self.basis.wanted.clone()
    }

    pub(super) fn touch(&mut self, path: &Path) {
        let wanted = &self.basis.wanted;
        self.is_stale |= wanted.is_empty() || wanted.iter().any(|wanted| wanted.path() == path);
    }
}
