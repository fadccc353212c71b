//! Writes each changed value to the place that it came from.

use super::Document;
use crate::base::diagnostic::Diagnostic;
use crate::lang::host::{HostValue, write_values};
use crate::model::store::{FileEdit, numbers, splices};

impl Document {
    /// The uniforms that the host sets and that the user has changed since, with their values.
    fn changed_host_values(&self) -> Vec<(&HostValue, Vec<f64>)> {
        let params = self.params().into_iter().flat_map(|params| &params.list);
        let changed = params.filter(|param| self.settings.is_changed(param));
        changed
            .filter_map(|param| Some((&**param.from_host.as_ref()?, self.settings.value(param).numbers().into())))
            .collect()
    }

    /// How many values [`Document::edits_to_source`] would write.
    pub fn unwritten_count(&self) -> usize {
        let numbers = self.pipeline.as_ref().map_or(0, |pipeline| pipeline.changed_numbers(&self.settings).len());
        numbers + self.changed_host_values().len()
    }

    /// The edits that put the changed numbers into the code, and the changed uniforms into the host.
    pub fn edits_to_source(&self) -> Result<Vec<FileEdit>, Diagnostic> {
        let Some(pipeline) = &self.pipeline else { return Ok(Vec::new()) };
        let mut all = numbers::splices(pipeline.changed_numbers(&self.settings));
        all.extend(write_values(&pipeline.main().analysis.host_values, &self.changed_host_values())?);
        Ok(splices::file_edits(&all))
    }
}
