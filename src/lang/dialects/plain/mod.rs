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
        Ok(Some(Arc::new(OnePass { stages: candidate.stages()? })))
    }
}

#[derive(Debug)]
struct OnePass {
    stages: Arc<[StageText]>,
}

impl Shader for OnePass {
    fn texts(&self) -> Vec<&Text> {
        self.stages.iter().map(|stage| &stage.text).collect()
    }

    fn programs(&self, host: &Host) -> Result<Vec<Program>, Diagnostic> {
        let program = host.program(Slot::new(SCENE, Turn::Main), &self.stages, &[], host.usual_wish())?;
        Ok(vec![program])
    }
}
