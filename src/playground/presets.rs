//! Loading, saving and blending presets in the window.

use super::{Playground, Subject};
use crate::diagnostic::Diagnostic;
use crate::params::{Settings, blend};
use crate::store::Stored;

impl Playground {
    pub(super) fn read_presets(&mut self) {
        let presets = self.state.document.presets();
        let listed: Vec<_> = presets.names().into_iter().map(|name| (name.clone(), presets.load(&name))).collect();
        if listed != self.state.presets {
            (self.state.presets, self.has_news) = (listed, true);
            self.outdate_preset_thumbnails();
        }
    }

    /// They are drawn again once they are looked at.
    pub(super) fn outdate_preset_thumbnails(&mut self) {
        self.state.thumbnails.retain(|subject, _| !matches!(subject, Subject::Preset(_)));
    }

    fn active(&self) -> Option<(String, Stored)> {
        let (name, preset) =
            self.state.presets.iter().find(|(name, _)| Some(name) == self.state.active_preset.as_ref())?;
        Some((name.clone(), preset.clone().ok()?))
    }

    /// Someone has edited the folder of presets. The one that is loaded follows its file.
    pub(super) fn presets_changed(&mut self) {
        let before = self.active();
        self.read_presets();
        if let Some((name, _)) =
            self.active().filter(|now| before.is_none_or(|before| before.1.settings != now.1.settings))
        {
            self.apply(super::Command::LoadPreset(name));
            self.state.history.end_gesture();
        }
    }

    /// Its settings, as far as they fit. What does not is reported.
    fn fitted(&mut self, name: &str) -> Result<Settings, Diagnostic> {
        let preset = self.state.document.presets().load(name)?;
        let Some(params) = self.state.document.params() else { return Ok(preset.settings) };
        self.notices.extend(preset.misfits(params));
        Ok(preset.settings.fitted(params))
    }

    pub(super) fn load_preset(&mut self, name: &str) -> Result<(), Diagnostic> {
        let preset = self.state.document.presets().load(name)?;
        self.notices.clear();
        // Another function or other roles make other params, and the values have to wait for those.
        if preset.settings.entry != self.state.document.settings.entry || self.state.document.shader.is_none() {
            *self.change(true) = Settings { values: Default::default(), ..preset.settings.clone() };
            self.pending = Some((Default::default(), Some(preset)));
        } else {
            *self.change(true) = self.fitted(name)?;
        }
        self.state.active_preset = Some(name.into());
        self.tell(format!("Loaded the preset {name}"));
        Ok(())
    }

    pub(super) fn blend_presets(&mut self, from: &str, to: &str, t: f64) -> Result<(), Diagnostic> {
        self.notices.clear();
        let (from, to) = (self.fitted(from)?, self.fitted(to)?);
        if let Some(blended) = self.state.document.params().map(|params| blend(params, &from, &to, t)) {
            *self.change(true) = blended;
            self.state.active_preset = None;
        }
        Ok(())
    }

    pub(super) fn save_preset(&mut self, name: &str, may_replace: bool) -> Result<(), Diagnostic> {
        let document = &self.state.document;
        let Some(params) = document.params() else { return Ok(()) };
        self.edit_files(vec![document.presets().save(name, &document.settings, params, may_replace)?])?;
        self.state.active_preset = Some(name.into());
        self.memory.touch();
        self.tell(format!("Saved the preset {name}"));
        Ok(())
    }

    pub(super) fn rename_preset(&mut self, name: &str, new_name: &str) -> Result<(), Diagnostic> {
        self.edit_files(self.state.document.presets().rename(name, new_name)?)?;
        self.state
            .active_preset
            .iter_mut()
            .filter(|active| *active == name)
            .for_each(|active| *active = new_name.into());
        Ok(())
    }

    pub(super) fn delete_preset(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.edit_files(vec![self.state.document.presets().delete(name)?])?;
        self.state.active_preset.take_if(|active| active == name);
        self.tell(format!("Deleted the preset {name}. Undo brings it back"));
        Ok(())
    }
}
