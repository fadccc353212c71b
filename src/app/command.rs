//! Everything that the user can do, and what it does to the state.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use glam::Vec2;

use super::{Lab, Lesson, Playground, Step, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Size, pattern};
use crate::lab::compare::Reference;
use crate::lab::export::Plan;
use crate::lang::binding::{Meaning, Role};
use crate::model::params::{LightState, Picture, Pose, Rig, Settings, Value, View};
use crate::model::scene::{Camera, ModelSource, Placement};
use crate::model::store::FileEdit;
use crate::model::store::state::Preferences;
use crate::render::document::Moment;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Shaders, a model or images, as they would be given on the command line.
    Open(Vec<PathBuf>),
    OpenExample(&'static str),
    DuplicateExample(&'static str),
    RestoreExample(&'static str),
    /// Makes a new shader file of this text, and opens it.
    Paste(String),
    /// Runs a shader that is held back after a crash.
    Resume,
    Export(Plan, PathBuf),
    CancelExport,
    /// Into this folder.
    SaveFullSource(PathBuf),
    WriteToSource,

    Set(String, Value),
    /// The sampler keeps its options.
    SetPicture(String, Picture),
    Reset(String),
    ResetAll,
    MoveLight(String, Pose),
    SetLight(String, LightState),
    /// `None` goes back to the guess.
    SetRole(String, Option<Meaning>),
    SetModel(ModelSource),
    SetEntry(String),
    /// All but the time.
    SetView(View),
    SetPlacement(Placement),
    /// `None` is the generated sky.
    SetEnvironment(Option<PathBuf>),
    Undo,
    Redo,

    LoadPreset(String),
    SavePreset(String),
    UpdatePreset(String),
    RenamePreset(String, String),
    DeletePreset(String),
    /// From the first preset at 0 to the second at 1.
    Blend(String, String, f64),

    SetLab(Lab),
    Compare(Reference),
    OpenLesson(Lesson),
    ExportPlots(PathBuf),

    SetCamera(Camera),
    FrameAll,
    Play(bool),
    /// To time 0, with empty buffers.
    Rewind,
    /// Pauses, one frame on.
    Step,
    Seek(f64),
    WantThumbnail(Subject),
    SetPreferences(Preferences),
    /// A problem that the shell has met.
    Report(Diagnostic),
    DismissNotices,
    DismissFailure,

    /// The room for the picture.
    Resize(Size),
    /// From 0 to 1 across the picture, from its bottom left.
    Point(Vec2),
    /// Where on the picture the button is held, if it is.
    Press(Option<Vec2>),
    /// For the shader: a key's code in JavaScript, and whether it is down.
    Key(u8, bool),
    ReleaseKeys,
    /// Whether a mouse button is down. All changes made while one is are a single step of undo.
    Hold(bool),
    SetVisible(bool),
    /// The window has drawn a frame, and can show another after this long.
    Shown(Duration),
}

impl Command {
    /// Whether it is the user's next try at something that can fail, so that the last failure is old news.
    fn replaces_failure(&self) -> bool {
        matches!(
            self,
            Self::Open(_)
                | Self::OpenExample(_)
                | Self::Paste(_)
                | Self::Export(..)
                | Self::WriteToSource
                | Self::LoadPreset(_)
                | Self::SavePreset(_)
                | Self::UpdatePreset(_)
                | Self::RenamePreset(..)
                | Self::DeletePreset(_)
        )
    }
}

impl Playground {
    pub fn apply(&mut self, command: Command) {
        if let Err(fault) = self.try_apply(command) {
            self.fail(fault);
        }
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
        let shader = self.state.document.shader.clone();
        let params = shader.as_ref().map(|shader| &shader.params);
        match command {
            Command::Open(paths) => self.open(paths),
            Command::OpenExample(name) => self.open_example(name)?,
            Command::DuplicateExample(name) => self.duplicate_example(name)?,
            Command::RestoreExample(name) => self.restore_example(name)?,
            Command::Paste(text) => self.paste(&text)?,
            Command::Resume => self.resume(),
            Command::Export(plan, path) => self.start_export(plan, &path)?,
            Command::CancelExport => self.cancel_export(),
            Command::SaveFullSource(folder) => self.save_full_source(&folder)?,
            Command::WriteToSource => self.write_to_source()?,

            Command::Set(name, value) => {
                if let Some(param) = params.and_then(|params| params.get(&name)).filter(|param| value.fits(param.ty)) {
                    self.change(false).set(param, value);
                }
            }
            Command::SetPicture(name, picture) => {
                if let Some(param) =
                    params.and_then(|params| params.get(&name)).filter(|param| param.ty.sampler().is_some())
                {
                    self.change(false).set_picture(param, picture);
                }
            }
            Command::Reset(name) => _ = self.change(false).values.remove(&name),
            Command::ResetAll => {
                let settings = self.change(false);
                settings.values.clear();
                settings.shelved.clear();
                settings.lights.clear();
                self.state.active_preset = None;
            }
            Command::MoveLight(name, pose) => {
                let before = self.state.document.settings.clone();
                if let Some((params, light)) =
                    params.and_then(|params| Some((params, params.lights.iter().find(|light| light.name == name)?)))
                {
                    Rig::new(params, &before)
                        .moved(light, pose)
                        .into_iter()
                        .for_each(|(param, value)| self.change(false).set(param, value));
                }
            }
            Command::SetLight(name, state) => _ = self.change(false).lights.insert(name, state),
            Command::SetRole(name, meaning) => self.set_role(pattern(&name), meaning),
            Command::SetModel(model) => {
                self.set_lab(Lab { detail: None, ..self.state.lab.clone() })?;
                self.change(true);
                self.state.document.set_model(model);
            }
            Command::SetEntry(entry) => self.change(false).entry = Some(entry),
            Command::SetView(view) => {
                let own = &mut self.change(false).view;
                *own = View { time: own.time, ..view };
            }
            Command::SetPlacement(placement) => self.change(false).placement = placement,
            Command::SetEnvironment(path) => self.change(false).environment = path,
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
            Command::OpenLesson(lesson) => self.open_lesson(lesson)?,
            Command::ExportPlots(path) => self.export_plots(&path)?,

            Command::SetCamera(camera) => self.change_view().camera = Some(camera),
            Command::FrameAll => {
                let (document, size) = (&self.state.document, self.state.shot().size.as_vec2());
                let camera = document.settings.camera().framing(document.bounds(), size.x / size.y);
                self.change_view().camera = Some(camera);
            }
            Command::Play(is_playing) => {
                (self.state.is_playing, self.schedule.clock.last_tick) = (is_playing, None);
                self.change_view();
            }
            Command::Rewind => {
                self.change_view().view.time = 0.0;
                self.restart_frames();
            }
            Command::Step => {
                (self.state.is_playing, self.schedule.clock.last_tick) = (false, None);
                self.schedule.clock.steps += 1;
                self.change_view();
            }
            Command::Seek(time) => (self.change_view().view.time, self.schedule.clock.last_tick) = (time, None),
            Command::WantThumbnail(subject) => _ = self.state.thumbnails.entry(subject).or_default(),
            Command::SetPreferences(preferences) => self.keep_preferences(|own| *own = preferences.clone())?,
            Command::Report(fault) => return Err(fault),
            Command::DismissNotices => self.notices.clear(),
            Command::DismissFailure => self.state.failure = None,

            Command::Resize(size) => self.resize(size),
            Command::Point(pointer) => self.take_input(Role::Mouse, |moment| moment.pointer = pointer),
            Command::Press(at) => self.take_input(Role::Drag, |moment| moment.press(at)),
            Command::Key(code, is_down) => self.take_input(Role::None, |moment| moment.key(code, is_down)),
            Command::ReleaseKeys => self.take_input(Role::None, Moment::release_keys),
            Command::Hold(is_down) => {
                self.schedule.is_pointer_down = is_down;
                if !is_down {
                    self.state.history.end_gesture();
                }
            }
            Command::SetVisible(is_visible) => {
                (self.schedule.is_visible, self.schedule.clock.last_tick) = (is_visible, None)
            }
            Command::Shown(interval) => (self.schedule.unshown, self.schedule.frame_interval) = (0, interval),
        }
        Ok(())
    }

    fn resize(&mut self, size: Size) {
        let state = &mut self.state;
        let growth = size.as_vec2() / state.size.replace(size).unwrap_or(size).as_vec2();
        state.status.cost = state.status.cost.map(|cost| cost.mul_f32(growth.element_product()));
        // The camera's angle is that of the picture's height, so this keeps the probe on its surface.
        if let Some(probed) = state.lab.probed.as_mut().filter(|_| state.document.draws_model()) {
            probed.x = (0.5 + (probed.x - 0.5) * growth.y / growth.x).clamp(0.0, 1.0);
        }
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
        self.schedule.note_activity(Instant::now());
        self.schedule.spoil_picture();
        self.has_news = true;
    }

    /// The settings, for a change that is not worth an undo step.
    pub(super) fn change_view(&mut self) -> &mut Settings {
        self.redraw();
        self.memory.touch();
        &mut self.state.document.settings
    }

    /// The settings, for a change that can be undone.
    pub(super) fn change(&mut self, moves_camera: bool) -> &mut Settings {
        let state = &mut self.state;
        state.history.record(|| Step {
            settings: state.document.settings.clone(),
            preset: state.active_preset.clone(),
            moves_camera,
            edits: Vec::new(),
        });
        self.schedule.is_checked = false;
        self.change_view()
    }

    /// Changes files, as an undo step of its own.
    pub(super) fn edit_files(&mut self, edits: Vec<FileEdit>) -> Result<(), Diagnostic> {
        FileEdit::apply_all(&edits)?;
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
            FileEdit::apply_all(&edits)?;
            let now = &mut state.document.settings;
            settings.view.time = now.view.time;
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
        self.schedule.is_checked = false;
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
        let roles = &mut self.change(false).roles;
        match meaning {
            Some(meaning) => roles.insert(name, meaning),
            None => roles.remove(&name),
        };
    }
}
