//! Writes each changed value to the place that it came from.

use super::Document;
use crate::base::diagnostic::Diagnostic;
use crate::lang::host::{HostValue, write_values};
use crate::lang::rewrite::Number;
use crate::model::params::{Param, ParamKind};
use crate::model::store::{FileEdit, numbers, splices};

impl Document {
    fn changed_uniforms(&self) -> impl Iterator<Item = &Param> {
        let params = self.params().into_iter().flat_map(|params| &params.list);
        params.filter(|param| param.kind == ParamKind::Uniform && self.settings.is_changed(param))
    }

    /// The literals that give a uniform its starting value, in every stage. One that is in another space is left out.
    fn initialisers<'d>(&'d self, param: &Param) -> Vec<&'d Number> {
        let passes = self.pipeline.iter().flat_map(|pipeline| pipeline.ids().map(|id| &pipeline[id].analysis));
        let singles = |numbers: &[f64]| numbers.iter().map(|&own| own as f32).collect::<Vec<_>>();
        let mut found: Vec<&Number> = passes.flat_map(|pass| &pass.live.initialisers).collect();
        found.retain(|own| {
            own.literal.stem == *param.name && singles(&own.literal.value) == singles(param.default.numbers())
        });
        found.sort_by_key(|own| own.place());
        found.dedup_by_key(|own| own.place());
        found
    }

    /// Whether a change to it can be written anywhere.
    pub fn has_source(&self, param: &Param) -> bool {
        param.kind == ParamKind::Number || param.from_host.is_some() || !self.initialisers(param).is_empty()
    }

    /// The uniforms that the host sets and that the user has changed since, with their values.
    fn changed_host_values(&self) -> Vec<(&HostValue, Vec<f64>)> {
        self.changed_uniforms()
            .filter_map(|param| Some((&**param.from_host.as_ref()?, self.settings.value(param).numbers().into())))
            .collect()
    }

    /// How many values [`Document::edits_to_source`] would write.
    pub fn unwritten_count(&self) -> usize {
        let numbers = self.pipeline.as_ref().map_or(0, |pipeline| pipeline.changed_numbers(&self.settings).len());
        numbers + self.changed_uniforms().filter(|param| self.has_source(param)).count()
    }

    /// The edits that put the changed numbers into the code, and each changed uniform into the host or else its initialiser.
    pub fn edits_to_source(&self) -> Result<Vec<FileEdit>, Diagnostic> {
        let Some(pipeline) = &self.pipeline else { return Ok(Vec::new()) };
        let mut all = numbers::splices(pipeline.changed_numbers(&self.settings));
        for param in self.changed_uniforms().filter(|param| param.from_host.is_none()) {
            let value = self.settings.value(param).numbers();
            for own in self.initialisers(param) {
                // A `float` may have been given a whole number.
                let mut retyped = own.clone();
                retyped.literal.ty = param.ty;
                all.extend(numbers::splices([(&retyped, value)]));
            }
        }
        all.extend(write_values(&pipeline.main().analysis.host_values, &self.changed_host_values())?);
        Ok(splices::file_edits(&all))
    }
}
