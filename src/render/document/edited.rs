//! A document as it would be if its files were edited. Nothing is written.

use std::sync::Arc;

use super::Document;
use crate::base::interface::Interface;
use crate::lang::analysis::analyse;
use crate::lang::source::{File, Overlay, Splice, edited_texts};
use crate::model::params::{Facts, collect};
use crate::render::compile::{CompiledPass, Demand, Pipeline, compile};
use crate::render::gpu::Gpu;

impl Document {
    /// The edited code is analysed and bound, but not compiled, so the copy can be run on numbers and not drawn.
    pub fn edited(&self, edits: &[(Arc<File>, Splice)]) -> Option<Self> {
        let pipeline = self.pipeline.as_deref()?;
        let basis = &self.sources.basis;
        let mut texts = edited_texts(edits);
        for file in &basis.files {
            texts.entry(file.path.clone()).or_insert_with(|| file.text.clone());
        }
        let analyses =
            analyse(&Overlay { base: &self.request.unsaved, texts }, &self.request, &basis.choices, basis.glsl_version)
                .passes;
        let ids = std::iter::once(pipeline.main_id).chain(pipeline.ids().filter(|id| *id != pipeline.main_id));
        let mut passes = Vec::new();
        for (analysis, id) in analyses.ok()?.into_iter().zip(ids) {
            // The edit may bring in a uniform that the driver had optimised away.
            let mut interface = Interface::clone(&pipeline[id].interface);
            let mut declared = analysis.declared_interface().uniforms;
            declared.retain(|uniform| interface.uniforms.iter().all(|own| own.name != uniform.name));
            interface.uniforms.extend(declared);
            let params = Arc::new(collect(Facts::of(&analysis), &interface, &self.settings.roles, &self.starts));
            passes.push(CompiledPass { analysis, params, interface: Arc::new(interface), ..pipeline[id].clone() });
        }
        let pipeline = Pipeline::new(passes, self.settings.roles.clone()).ok()?;
        Some(Self { pipeline: Some(Arc::new(pipeline)), ..self.clone() })
    }

    /// The pipeline of a copy that [`Document::edited`] has made, if the driver accepts it.
    pub fn compiled(&self, gpu: &mut Gpu) -> Option<Arc<Pipeline>> {
        compile(gpu, &self.pipeline.as_ref()?.analyses(), self.recipe(), Demand::Exact).ok().map(Arc::new)
    }
}
