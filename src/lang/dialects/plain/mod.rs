//! Ordinary GLSL stages, which make one pass. Their host declares nothing for them.

use std::sync::Arc;

use super::dialect::{Candidate, Dialect, Shader};
use super::host::Host;
use super::program::{Program, Slot, Turn};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::SCENE;
use crate::lang::source::{StageText, Text};

pub struct Plain;

impl Dialect for Plain {
    fn read(&self, candidate: &mut Candidate) -> Result<Option<Arc<dyn Shader>>, Diagnostic> {
        Ok(Some(Arc::new(Stages::new(candidate.stages()?))))
    }
}

/// Stages that need nothing more from their host than macros.
#[derive(Debug)]
pub struct Stages {
    pub stages: Arc<[StageText]>,
    pub defines: Vec<String>,
    /// The host that they were taken to be written for, if that has changed their text.
    pub assumed: Option<&'static str>,
}

impl Stages {
    pub fn new(stages: Arc<[StageText]>) -> Self {
        Self { stages, defines: Vec::new(), assumed: None }
    }
}

impl Shader for Stages {
    fn texts(&self) -> Vec<&Text> {
        self.stages.iter().map(|stage| &stage.text).collect()
    }

    fn programs(&self, host: &Host) -> Result<Vec<Program>, Diagnostic> {
        let program = host.program(Slot::new(SCENE, Turn::Main), &self.stages, &self.defines, host.usual_wish())?;
        Ok(vec![Program { assumed: self.assumed, ..program }])
    }
}
