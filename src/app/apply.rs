//! What each command does to the state.

use std::time::Instant;

use super::{Command, Lab, Playground, Step};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Size, pattern};
use crate::lang::binding::{Meaning, Role};
use crate::model::params::{Params, Pose, Rig, Settings, View};
use crate::model::store::FileEdit;
use crate::render::compose::Moment;

/// What undoing a change brings back. The camera is not part of most: undoing a slider should not swing the view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Undo {
    Values,
    ValuesAndCamera,
}

impl Playground {
    pub fn apply(&mut self, command: Command) {
        if let Err(fault) = self.try_apply(command) {
            self.fail(fault);
        }
        self.publish_changes();
    }

    pub(super) fn fail(&mut self, fault: Diagnostic) {
        // A fault at a line of a file belongs with the others, where it can be clicked.
        if fault.place.is_some() {
            self.notices = vec![fault];
        } else {
            self.state.failure = Some(fault);
        }
        self.has_news = true;
    }

    fn try_apply(&mut self, command: Command) -> Result<(), Diagnostic> {
        if command.replaces_failure() {
            self.state.failure = None;
        }
        let pipeline = self.state.document.pipeline.clone();
        let params = pipeline.as_ref().map(|pipeline| &pipeline.params);
        match command {
            Command::Open(paths) => self.open(paths),
            Command::OpenExample(name) => self.open_example(name)?,
            Command::DuplicateExample(name) => self.duplicate_example(name)?,
            Command::RestoreExample(name) => self.restore_example(name)?,
            Command::Paste(text) => self.paste(&text)?,
            Command::New(path) => self.new_shader(path)?,
            Command::SaveAs(path) => self.save_as(path)?,
            Command::ListNeighbours => self.list_neighbours(),
            Command::WriteSupplied => self.write_supplied()?,
            Command::ApplyFix(fix) => self.apply_fix(&fix)?,
            Command::Resume => self.resume(),
            Command::Export(plan, path) => self.start_export(plan, &path)?,
            Command::CancelExport => self.cancel_export(),
            Command::SaveFullSource(folder) => self.save_full_source(&folder)?,
            Command::WriteToSource => self.write_to_source()?,

            Command::Set(name, value) => {
                if let Some(param) = params.and_then(|params| params.get(&name)).filter(|param| value.fits(param.ty)) {
                    self.change(Undo::Values).set(param, value);
                }
            }
            Command::SetPicture(name, picture) => {
                if let Some(param) =
                    params.and_then(|params| params.get(&name)).filter(|param| param.ty.sampler().is_some())
                {
                    self.change(Undo::Values).set_picture(param, picture);
                }
            }
            Command::Reset(name) => {
                self.change(Undo::Values).values.remove(&name);
            }
            Command::ResetAll => {
                let settings = self.change(Undo::Values);
                settings.values.clear();
                settings.shelved.clear();
                settings.lights.clear();
                settings.flags.clear();
                settings.passes.clear();
                self.state.active_preset = None;
            }
            Command::MoveLight(name, pose) => {
                if let Some(params) = params {
                    self.move_light(params, &name, pose);
                }
            }
            Command::SetLight(name, state) => {
                self.change(Undo::Values).lights.insert(name, state);
            }
            Command::SetRole(name, meaning) => self.set_role(pattern(&name), meaning),
            Command::SetFlag(name, Some(is_on)) => {
                self.change(Undo::Values).flags.insert(name, is_on);
            }
            Command::SetFlag(name, None) => {
                self.change(Undo::Values).flags.remove(&name);
            }
            Command::SetPass(name, choices) => {
                let passes = &mut self.change(Undo::Values).passes;
                passes.insert(name, choices);
                passes.retain(|_, own| *own != Default::default());
            }
            Command::SetModel(model) => {
                self.set_lab(Lab { detail: None, ..self.state.lab.clone() })?;
                self.change(Undo::ValuesAndCamera);
                let document = &mut self.state.document;
                document.assets.pick_model(model, &mut document.settings);
            }
            Command::SetProgram(name) => self.change(Undo::Values).program = Some(name),
            Command::SetEntry(entry) => self.change(Undo::Values).entry = Some(entry),
            Command::SetView(view) => {
                let own = &mut self.change(Undo::Values).view;
                *own = View { time: own.time, ..view };
            }
            Command::SetPlacement(placement) => self.change(Undo::Values).placement = placement,
            Command::SetEnvironment(path) => self.change(Undo::Values).environment = path,
            Command::Undo => self.travel(true)?,
            Command::Redo => self.travel(false)?,

            Command::LoadPreset(name) => self.load_preset(&name)?,
            Command::SavePreset(name) => self.save_preset(&name, false)?,
            Command::UpdatePreset(name) => self.save_preset(&name, true)?,
            Command::RenamePreset(name, new_name) => self.rename_preset(&name, &new_name)?,
            Command::DeletePreset(name) => self.delete_preset(&name)?,
            Command::Blend(from, to, t) => self.blend_presets(&from, &to, t)?,

            Command::SetLab(lab) => self.set_lab(lab)?,
            Command::Compare(reference) => self.compare(reference)?,
            Command::OpenComparison(comparison) => self.open_comparison(comparison)?,
            Command::ExportPlots(path) => self.export_plots(&path)?,

            Command::SetCamera(camera) => self.change_view().camera = Some(camera),
            Command::FrameAll => self.frame_all(),
            Command::Play(is_playing) => self.play(is_playing),
            Command::Rewind => {
                self.change_view().view.time = 0.0;
                self.restart_frames();
            }
            Command::Step => {
                self.play(false);
                self.clock.steps += 1;
            }
            Command::Seek(time) => {
                self.change_view().view.time = time;
                self.clock.last_tick = None;
            }
            Command::WantThumbnail(subject) => {
                self.state.thumbnails.entry(subject).or_default();
            }
            Command::SetPreferences(preferences) => {
                self.keep_preferences(|own| *own = preferences.clone())?;
                self.follow_typing();
            }
            Command::KeepLayout(layout) => {
                self.state.preferences.layout = layout;
                self.memory.has_new_layout = true;
                self.memory.touch();
            }
            Command::SetDismissed(identity, is_dismissed) => self.set_dismissed(identity, is_dismissed),
            Command::Report(fault) => return Err(fault),
            Command::DismissNotices => self.notices.clear(),
            Command::DismissFailure => self.state.failure = None,

            Command::Resize(size) => self.resize(size),
            Command::Point(pointer) => self.take_input(Role::Mouse, |moment| moment.pointer = pointer),
            Command::Press(at) => self.take_input(Role::Drag, |moment| moment.press(at)),
            Command::Key(code, is_down) => self.take_input(Role::None, |moment| moment.key(code, is_down)),
            Command::ReleaseKeys => self.take_input(Role::None, Moment::release_keys),
            Command::Hold(is_down) => {
                self.scheduler.note_pointer(is_down);
                if !is_down {
                    self.state.history.end_gesture();
                }
            }
            Command::SetVisible(is_visible) => {
                self.scheduler.note_visible(is_visible);
                self.clock.last_tick = None;
            }
            Command::Shown(interval) => self.scheduler.note_shown(interval),
        }
        Ok(())
    }

    fn move_light(&mut self, params: &Params, name: &str, pose: Pose) {
        let Some(light) = params.lights.iter().find(|light| light.name == name) else { return };
        let before = self.state.document.settings.clone();
        for (param, value) in Rig::new(params, &before).moved(light, pose) {
            // It may be written into the source, where a person will read it.
            let value = if self.state.document.has_source(param) { param.readable(&value) } else { value };
            self.change(Undo::Values).set(param, value);
        }
    }

    fn set_dismissed(&mut self, identity: String, is_dismissed: bool) {
        if is_dismissed {
            self.state.dismissed.insert(identity);
        } else {
            self.state.dismissed.remove(&identity);
        }
        self.memory.touch();
        self.has_news = true;
    }

    fn frame_all(&mut self) {
        let Some(scene) = self.state.document.scene() else { return };
        let size = self.state.shot().size.as_vec2();
        let camera = scene.settings.camera().framing(scene.bounds(), size.x / size.y);
        self.change_view().camera = Some(camera);
    }

    fn play(&mut self, is_playing: bool) {
        self.state.is_playing = is_playing;
        self.clock.last_tick = None;
        self.change_view();
    }

    fn resize(&mut self, size: Size) {
        let state = &mut self.state;
        let growth = size.as_vec2() / state.size.unwrap_or(size).as_vec2();
        state.size = Some(size);
        self.scheduler.note_resize(growth.element_product());
        self.change_view();
    }

    /// The picture is drawn again if `change` changes anything, and the shader has that role, if one is given.
    fn take_input(&mut self, role: Role, change: impl FnOnce(&mut Moment)) {
        let before = self.state.moment;
        change(&mut self.state.moment);
        let is_read =
            || role == Role::None || self.state.document.rig().is_some_and(|rig| rig.follows(|own| own == role));
        if self.state.moment != before && is_read() {
            self.redraw();
        }
    }

    pub(super) fn redraw(&mut self) {
        self.scheduler.note_activity(Instant::now());
        self.scheduler.spoil_picture();
        self.has_news = true;
    }

    /// The settings, for a change that is not worth an undo step.
    pub(super) fn change_view(&mut self) -> &mut Settings {
        self.redraw();
        self.memory.touch();
        &mut self.state.document.settings
    }

    /// The settings, for a change that can be undone.
    pub(super) fn change(&mut self, undo: Undo) -> &mut Settings {
        let state = &mut self.state;
        state.history.record(|| Step {
            settings: state.document.settings.clone(),
            preset: state.active_preset.clone(),
            moves_camera: undo == Undo::ValuesAndCamera,
            edits: Vec::new(),
        });
        self.scheduler.spoil_checks();
        self.change_view()
    }

    /// Changes files, as an undo step of its own.
    pub(super) fn edit_files(&mut self, edits: Vec<FileEdit>) -> Result<(), Diagnostic> {
        self.editors.apply(&edits)?;
        let state = &mut self.state;
        state.history.end_gesture();
        state.history.record(|| Step {
            settings: state.document.settings.clone(),
            preset: state.active_preset.clone(),
            moves_camera: false,
            edits: FileEdit::reversed(edits),
        });
        state.history.end_gesture();
        self.notices.clear();
        self.read_presets();
        Ok(())
    }

    fn travel(&mut self, backwards: bool) -> Result<(), Diagnostic> {
        let state = &mut self.state;
        state.document.forget_waiting_preset();
        let outcome = state.history.travel(backwards, |Step { mut settings, preset, moves_camera, edits }| {
            self.editors.apply(&edits)?;
            let now = &mut state.document.settings;
            settings.view.time = now.view.time;
            settings.opening = now.opening;
            if !moves_camera {
                settings.camera = now.camera;
            }
            Ok(Step {
                settings: std::mem::replace(now, settings),
                preset: std::mem::replace(&mut state.active_preset, preset),
                moves_camera,
                edits: FileEdit::reversed(edits),
            })
        });
        self.change_view();
        self.scheduler.spoil_checks();
        self.read_presets();
        outcome
    }

    /// An input with a new role starts afresh: a cosine is no good as a number of degrees.
    fn set_role(&mut self, name: String, meaning: Option<Meaning>) {
        let role_before = self
            .state
            .document
            .params()
            .and_then(|params| params.list.iter().find(|param| pattern(&param.name) == name))
            .map(|param| param.meaning);
        if !role_before.zip(meaning).is_some_and(|(before, now)| (before.role, before.unit) == (now.role, now.unit)) {
            std::sync::Arc::make_mut(&mut self.state.document.starts).retain(|own, _| pattern(own) != name);
        }
        let roles = &mut self.change(Undo::Values).roles;
        match meaning {
            Some(meaning) => roles.insert(name, meaning),
            None => roles.remove(&name),
        };
    }
}
