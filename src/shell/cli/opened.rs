//! A shader, opened as the scene options ask.

use super::Faults;
use super::scene::Scene;
use crate::base::diagnostic::{self, Diagnostic};
use crate::render::document::Document;
use crate::render::gpu::Gpu;

pub struct Opened {
    pub gpu: Gpu,
    pub document: Document,
    pub diagnostics: Vec<Diagnostic>,
}

impl Opened {
    pub fn new(scene: &Scene) -> Result<Self, Diagnostic> {
        let (request, adjustments) = scene.read()?;
        let mut gpu = Gpu::for_command(scene.device.gpu.as_deref())?;
        let mut document = Document::new(request);
        adjustments.start(&mut document)?;
        document.settle(&mut gpu);
        let unapplied = adjustments.finish(&mut document);
        document.settle(&mut gpu);
        let mut diagnostics = [document.diagnostics(), unapplied].concat();
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        Ok(Self { gpu, document, diagnostics })
    }

    pub fn is_sound(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Stops at an error. Warnings are printed.
    pub fn checked(self) -> Result<(Gpu, Document), Faults> {
        if !self.is_sound() {
            return Err(Faults(self.diagnostics));
        }
        diagnostic::print(&self.diagnostics);
        Ok((self.gpu, self.document))
    }
}
