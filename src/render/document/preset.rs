//! The one way to apply a preset to a document.

use std::sync::Arc;

use super::Document;
use crate::base::diagnostic::Diagnostic;
use crate::model::params::Settings;
use crate::model::store::Stored;

impl Document {
    /// A preset may choose another function or other roles, which make other params. Its values then wait for the rebuild.
    pub fn load_preset(&mut self, preset: Stored) {
        self.settings = Settings { values: Default::default(), ..preset.settings.clone() };
        self.waiting_preset = Some(Arc::new(preset));
        self.fit_waiting_preset();
    }

    /// Call when other settings take the place of a preset that may still be waiting.
    pub fn forget_waiting_preset(&mut self) {
        self.waiting_preset = None;
    }

    pub fn has_waiting_preset(&self) -> bool {
        self.waiting_preset.is_some()
    }

    /// What could not be applied of the last preset. Each warning is given once.
    pub fn take_preset_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.preset_warnings)
    }

    pub(super) fn fit_waiting_preset(&mut self) {
        let (read, wanted) = (&self.read.choices, self.choices());
        let is_chosen = read.entry == wanted.entry && read.has_model == wanted.has_model;
        let Some(shader) = self.shader.as_ref().filter(|shader| is_chosen && shader.roles == self.settings.roles)
        else {
            return;
        };
        if let Some(preset) = self.waiting_preset.take() {
            let fitted = preset.fitted(&shader.params);
            self.settings.values = fitted.values;
            self.settings.lights = fitted.lights;
            self.preset_warnings = preset.misfits(&shader.params);
        }
    }
}
