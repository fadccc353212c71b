//! What a document's passes write and read, by the names that the user sees.

use super::Document;
use crate::base::interface::Plane;
use crate::render::compile::PassId;

impl Document {
    /// It is `None` for a pass of relight's own.
    pub fn pass_named(&self, name: &str) -> Option<PassId> {
        let pipeline = self.pipeline.as_ref()?;
        pipeline.ids().find(|&id| pipeline[id].analysis.slot.name == name)
    }

    /// What the pass of this name has drawn, each with its name.
    pub fn planes_of(&self, name: &str) -> Vec<(String, Plane)> {
        match self.pipeline.as_ref().zip(self.pass_named(name)) {
            Some((pipeline, id)) => {
                pipeline[id].planes().into_iter().map(|plane| (pipeline[id].name_of(plane), plane)).collect()
            }
            None => vec![(name.into(), Plane::COLOR)],
        }
    }

    /// Each of a pass's samplers that reads another pass, with the name of what it reads.
    pub fn wires_into(&self, name: &str) -> Vec<(String, String)> {
        let (Some(pipeline), Some(id), Some(wiring)) = (&self.pipeline, self.pass_named(name), self.wiring()) else {
            return Vec::new();
        };
        let samplers = pipeline[id].interface.uniforms.iter().filter(|uniform| uniform.ty.sampler().is_some());
        let params = samplers.filter_map(|uniform| pipeline.params.get(&uniform.name));
        params.filter_map(|param| Some((param.name.to_string(), wiring.read_in(id, param)?))).collect()
    }
}
