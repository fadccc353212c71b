//! The interface that every dialect implements.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::conventions::HostUniform;
use super::host::Host;
use super::program::Program;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::host::EmbeddedProgram;
use crate::lang::source::include::{self, Search};
use crate::lang::source::{File, Files, StageFile, StageText, Text, read_stages};

/// The way that shaders are written for one host, which is the program that they normally run in.
pub trait Dialect {
    /// Recognises a shader and gathers its files. The result is `None` if it is written in another dialect.
    fn read(&self, candidate: &mut Candidate) -> Result<Option<Arc<dyn Shader>>, Diagnostic>;

    /// If `file` is a lesser part of a shader in this dialect, the file that opens the whole shader.
    fn main_file(&self, _files: &mut Files, _file: &File) -> Option<Arc<File>> {
        None
    }

    /// The text of an include that the host supplies, and that is no file beside `includer`.
    fn library(&self, _files: &mut Files, _includer: &Path, _name: &str) -> Result<Option<Text>, Diagnostic> {
        Ok(None)
    }

    /// The extensions of its files, beyond the usual ones of shaders.
    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The uniforms that the host feeds by their exact names.
    fn uniforms(&self) -> &'static [HostUniform] {
        &[]
    }

    /// What the user calls `uniform`, if this dialect has renamed it.
    fn written_name<'n>(&self, _uniform: &'n str) -> Option<&'n str> {
        None
    }

    /// Which of the given images the host would hand to `sampler`, counted from 0.
    fn image_number(&self, _sampler: &str) -> Option<u8> {
        None
    }
}

/// A shader that a dialect has read. It needs no more files.
pub trait Shader: Debug + Send + Sync {
    /// What the user wrote, with includes resolved.
    fn texts(&self) -> Vec<&Text>;

    /// One program for each pass, with all that the host would declare. Exactly one is the main pass.
    fn programs(&self, host: &Host) -> Result<Vec<Program>, Diagnostic>;
}

/// The files that the user has opened, as they are offered to each dialect in turn.
pub struct Candidate<'c, 'r> {
    pub files: &'c mut Files<'r>,
    pub include_folders: &'c [PathBuf],
    /// The file that the shader goes by.
    pub main: Arc<File>,
    chosen: Vec<StageFile>,
    /// These are kept, so that a dialect that looks at them and declines costs the next one nothing.
    stages: Option<Arc<[StageText]>>,
}

impl<'c, 'r> Candidate<'c, 'r> {
    /// `chosen` is in pipeline order.
    pub fn new(
        files: &'c mut Files<'r>,
        chosen: Vec<StageFile>,
        include_folders: &'c [PathBuf],
    ) -> Result<Self, Diagnostic> {
        let Some(last) = chosen.last() else {
            return Err(Diagnostic::error(Code::NoShader, "no shader was named"));
        };
        let main = Arc::clone(&last.file);
        Ok(Self { files, include_folders, main, chosen, stages: None })
    }

    /// From now on, the stages are those of a program in the strings of the main file.
    pub fn take_embedded(&mut self, program: EmbeddedProgram) -> Result<(), Diagnostic> {
        let search = Search { folders: self.include_folders, library: &super::library };
        let mut stages = program.stages;
        for stage in &mut stages {
            stage.text = include::expand_text(self.files, &stage.text, &self.main, search)?;
        }
        self.stages = Some(stages.into());
        Ok(())
    }

    /// The files read as GLSL stages, in pipeline order. The last is the fragment stage.
    pub fn stages(&mut self) -> Result<Arc<[StageText]>, Diagnostic> {
        if let Some(stages) = &self.stages {
            return Ok(Arc::clone(stages));
        }
        let search = Search { folders: self.include_folders, library: &super::library };
        let stages: Arc<[StageText]> = read_stages(self.files, &self.chosen, search)?.into();
        self.stages = Some(Arc::clone(&stages));
        Ok(stages)
    }
}
