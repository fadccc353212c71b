//! Loading, saving and blending presets in the window.

use super::apply::Undo;
use super::{Playground, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::model::params::{Settings, blend};
use crate::model::store::Stored;

/// What is known of the folder of presets beside its list.
#[derive(Default)]
pub struct Following {
    /// The folder has changed since it was read.
    pub are_stale: bool,
    /// The loaded preset, as its file was when it was last seen.
    active: Option<(String, Stored)>,
}

impl Playground {
    pub(super) fn read_presets(&mut self) {
        let presets = self.state.document.presets();
        let listed: Vec<_> = presets.names().into_iter().map(|name| (name.clone(), presets.load(&name))).collect();
        if listed != self.state.presets {
            self.state.presets = listed;
            self.has_news = true;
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

    /// Keeps up with the folder of presets, and with whether the settings are still those of the active one.
    pub(super) fn follow_presets(&mut self) {
        // A change of branch replaces the shader and its presets together, and they must be fitted to the new shader.
        if self.presets.are_stale && !self.is_rebuilding() {
            self.presets.are_stale = false;
            self.read_presets();
            self.follow_active_preset();
        }
        if !self.has_news {
            return;
        }
        if self.pending.is_none() {
            self.notices.extend(self.state.document.take_preset_warnings());
        }
        let Some((name, preset)) = self.active() else {
            self.state.is_preset_changed = false;
            return;
        };
        let document = &self.state.document;
        let params = document.params().filter(|_| !document.has_waiting_preset());
        self.state.is_preset_changed =
            params.is_some_and(|params| !document.settings.is_equivalent(&preset.fitted(params), params));
        self.presets.active = Some((name, preset));
    }

    /// Applies what has been edited in the active preset's file. What the user has changed beside that stays.
    fn follow_active_preset(&mut self) {
        let Some((name, after)) = self.active() else { return };
        // A file that was missing since launch has not been edited, and the remembered values go before its own.
        let Some((_, before)) = self.presets.active.take().filter(|(own, _)| *own == name) else { return };
        if before.settings == after.settings {
            return;
        }
        let (old, new) = (&before.settings, &after.settings);
        let is_same_program = (&old.entry, &old.program) == (&new.entry, &new.program)
            && old.roles == new.roles
            && old.flags == new.flags;
        match self.state.document.pipeline.clone().filter(|_| is_same_program) {
            Some(pipeline) => {
                self.notices = after.misfits(&pipeline.params);
                self.change(Undo::ValuesAndCamera)
                    .merge(&before.fitted(&pipeline.params), &after.fitted(&pipeline.params));
            }
            None => self.apply(super::Command::LoadPreset(name)),
        }
        self.state.history.end_gesture();
    }

    /// Its settings, as far as they fit. What does not is reported.
    fn fitted(&mut self, name: &str) -> Result<Settings, Diagnostic> {
        let preset = self.state.document.presets().load(name)?;
        let Some(params) = self.state.document.params() else { return Ok(preset.settings) };
        self.notices.extend(preset.misfits(params));
        Ok(preset.fitted(params))
    }

    pub(super) fn load_preset(&mut self, name: &str) -> Result<(), Diagnostic> {
        let preset = self.state.document.presets().load(name)?;
        self.notices.clear();
        self.change(Undo::ValuesAndCamera);
        self.state.document.load_preset(preset);
        self.state.active_preset = Some(name.into());
        self.tell(format!("Loaded the preset {name}"));
        Ok(())
    }

    pub(super) fn blend_presets(&mut self, from: &str, to: &str, t: f64) -> Result<(), Diagnostic> {
        self.notices.clear();
        let from = self.fitted(from)?;
        let to = self.fitted(to)?;
        if let Some(blended) = self.state.document.params().map(|params| blend(params, &from, &to, t)) {
            *self.change(Undo::ValuesAndCamera) = blended;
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
        if self.state.active_preset.as_deref() == Some(name) {
            self.state.active_preset = Some(new_name.into());
        }
        Ok(())
    }

    pub(super) fn delete_preset(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.edit_files(vec![self.state.document.presets().delete(name)?])?;
        if self.state.active_preset.as_deref() == Some(name) {
            self.state.active_preset = None;
        }
        self.tell(format!("Deleted the preset {name}. Undo brings it back"));
        Ok(())
    }
}
