//! The first step of a save: from files to all that can be known of a shader without a driver.
//!
//! It makes no GL call, and reads only through the reader that it is given, which may hold unsaved text.

mod pass;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use pass::{PassAnalysis, SceneTag};

use crate::base::diagnostic::Diagnostic;
use crate::base::watch::Wanted;
use crate::lang::dialects::{self, Choices, Sources};
use crate::lang::source::{File, Files, Reader, Unsaved};

/// What to open. All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// These are stages, a folder of them, or a host.
    pub paths: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// A document reads its files through this.
    pub unsaved: Unsaved,
}

/// All that an analysis was made from.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    /// The file that the shader goes by. It is `None` if the files could not be put together into a shader.
    pub main: Option<PathBuf>,
    /// The files that were read, with the main one first.
    pub files: Vec<Arc<File>>,
    /// A change to any of these may change the analysis. They include files that were looked for and not found.
    pub wanted: BTreeSet<Wanted>,
    /// The names of the programs in a host's strings, the one that has been read first.
    pub programs: Vec<String>,
    pub choices: Choices,
    /// The newest GLSL that the driver has.
    pub glsl_version: u32,
}

#[derive(Debug)]
pub struct Analysis {
    pub basis: Basis,
    /// The main pass comes first, and the others in the order that they run.
    pub passes: Result<Vec<Arc<PassAnalysis>>, Diagnostic>,
}

pub fn analyse(reader: &dyn Reader, request: &Request, choices: &Choices, glsl_version: u32) -> Analysis {
    Reading::new(reader, request, choices, glsl_version).analyse()
}

/// The first half of [`analyse`], after which a caller can tell that nothing has changed.
pub struct Reading {
    pub basis: Basis,
    sources: Result<Sources, Diagnostic>,
}

impl Reading {
    pub fn new(reader: &dyn Reader, request: &Request, choices: &Choices, glsl_version: u32) -> Self {
        let mut files = Files::new(reader);
        let sources = dialects::read(&mut files, &request.paths, &request.include_folders, choices.program.as_deref());
        let main = sources.as_ref().ok().map(|sources| sources.main.clone());
        let mut loaded: Vec<Arc<File>> = files.loaded().cloned().collect();
        if let Some(first) = main.as_ref().or(request.paths.last()) {
            loaded.sort_by_key(|file| (file.path != *first, file.path.parent() != first.parent()));
        }
        let programs = sources.as_ref().map(|sources| sources.programs.clone()).unwrap_or_default();
        let basis =
            Basis { main, programs, files: loaded, wanted: files.wanted, choices: choices.clone(), glsl_version };
        Self { basis, sources }
    }

    /// Whether its analysis would be the very one that was made from `earlier`.
    pub fn repeats(&self, earlier: &Basis) -> bool {
        self.sources.is_ok()
            && self.basis.files == earlier.files
            && self.basis.choices == earlier.choices
            && self.basis.glsl_version == earlier.glsl_version
    }

    pub fn sources(&self) -> Result<&Sources, Diagnostic> {
        self.sources.as_ref().map_err(Diagnostic::clone)
    }

    pub fn analyse(self) -> Analysis {
        let Self { basis, sources } = self;
        let passes = sources.and_then(|sources| {
            let programs = dialects::complete(&sources, &basis.choices, basis.glsl_version)?;
            Ok(PassAnalysis::of_all(&sources, &programs))
        });
        Analysis { basis, passes }
    }
}

#[cfg(test)]
pub mod tests;
