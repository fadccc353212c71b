//! The one way to apply a preset to a document.

use std::sync::Arc;

use super::Document;
use crate::base::diagnostic::Diagnostic;
use crate::model::params::Settings;
use crate::model::store::Stored;

/// A preset on its way into the settings.
#[derive(Clone, Debug, Default)]
pub(super) struct Applying {
    /// Its values wait for a program that suits it.
    waiting: Option<Arc<Stored>>,
    warnings: Vec<Diagnostic>,
}

impl Document {
    /// A preset may choose another function or other roles, which make other params. Its values then wait for the rebuild.
    pub fn load_preset(&mut self, preset: Stored) {
        self.settings =
            Settings { values: Default::default(), opening: self.settings.opening, ..preset.settings.clone() };
        self.preset.waiting = Some(Arc::new(preset));
        self.fit_waiting_preset();
    }

    /// Call when other settings take the place of a preset that may still be waiting.
    pub fn forget_waiting_preset(&mut self) {
        self.preset.waiting = None;
    }

    pub fn has_waiting_preset(&self) -> bool {
        self.preset.waiting.is_some()
    }

    /// What could not be applied of the last preset. Each warning is given once.
    pub fn take_preset_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.preset.warnings)
    }

    pub(super) fn fit_waiting_preset(&mut self) {
        let read = &self.sources.basis.choices;
        let wanted = self.choices();
        let is_chosen = (&read.entry, &read.program) == (&wanted.entry, &wanted.program)
            && read.flags == wanted.flags
            && read.has_model == wanted.has_model;
        let Some(pipeline) =
            self.pipeline.as_ref().filter(|pipeline| is_chosen && pipeline.roles == self.settings.roles)
        else {
            return;
        };
        if let Some(preset) = self.preset.waiting.take() {
            let fitted = preset.fitted(&pipeline.params);
            self.settings.values = fitted.values;
            self.settings.lights = fitted.lights;
            self.preset.warnings = preset.misfits(&pipeline.params);
        }
    }
}
