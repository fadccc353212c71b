//! The commands that open files, make them or write to them.

use std::path::{Path, PathBuf};

use super::{Command, Playground, Subject};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::{shown_path, unused_path};
use crate::lang::rewrite::Build;
use crate::model::params::History;
use crate::model::scene::ModelSource;
use crate::model::store::examples;
use crate::model::store::{FileEdit, numbers};
use crate::render::document::{Adjustments, Document, PathKind, Request};

impl Playground {
    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        let of_kind = |kind| paths.iter().filter(move |path| PathKind::of(path) == kind).cloned();
        let (shaders, model): (Vec<_>, _) =
            (of_kind(PathKind::Shader).collect(), of_kind(PathKind::Model).next().map(ModelSource::File));
        let images: Vec<_> = of_kind(PathKind::Image).collect();
        if shaders.is_empty() {
            if let Some(shader) = self.state.document.shader.clone().filter(|_| !images.is_empty()) {
                self.notices = self.change(false).take_images(&shader.params, &images);
            }
            return model.into_iter().for_each(|model| self.apply(Command::SetModel(model)));
        }
        self.open_shader(shaders, Adjustments { model, images, ..Adjustments::default() });
    }

    pub(super) fn open_shader(&mut self, shaders: Vec<PathBuf>, adjustments: Adjustments) {
        self.remember(None);
        self.mark_building(false);
        (self.state.lab, self.state.results, self.reference) = Default::default();
        let state = &mut self.state;
        state.document = Document::new(Request { paths: shaders, ..Request::clone(&state.document.request) });
        (state.history, state.active_preset, state.picture, state.status.cost) = (History::default(), None, None, None);
        // The example that was open may have been edited.
        state.thumbnails.clear();
        let schedule = &mut self.schedule;
        (schedule.generation, schedule.doubted, schedule.saved, schedule.has_read) =
            (schedule.generation + 1, None, None, false);
        (self.notices, self.of_picture) = (Vec::new(), None);
        self.restart_frames();
        self.change_view();
        self.tell("");
        self.begin(adjustments);
    }

    pub(super) fn open_example(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.open(vec![examples::named(name)?.path_in(&examples::folder()?)]);
        Ok(())
    }

    pub(super) fn duplicate_example(&mut self, name: &str) -> Result<(), Diagnostic> {
        let (copy, edits) = examples::named(name)?.duplicate(&examples::folder()?);
        FileEdit::apply_all(&edits)?;
        self.open(vec![copy.clone()]);
        self.tell(format!("Made {}", shown_path(&copy)));
        Ok(())
    }

    pub(super) fn restore_example(&mut self, name: &'static str) -> Result<(), Diagnostic> {
        let (example, folder) = (examples::named(name)?, examples::folder()?);
        self.edit_files(example.restore(&folder))?;
        self.state.thumbnails.remove(&Subject::Example(name));
        self.tell(format!("Restored {name}. Your version is kept beside it as a .bak file"));
        Ok(())
    }

    /// Each paste gets a folder of its own, so that it cannot pair up with an earlier one.
    pub(super) fn paste(&mut self, text: &str) -> Result<(), Diagnostic> {
        if !text.contains('{') {
            return Err(Diagnostic::warning(Code::NoShader, "the clipboard holds no shader code"));
        }
        let path = unused_path(&self.folders.data.join("pasted"), "shader", "").join("pasted.glsl");
        FileEdit::apply_all(&[FileEdit { path: path.clone(), before: None, after: Some(text.into()) }])?;
        self.open(vec![path.clone()]);
        self.tell(format!("Pasted into {}", shown_path(&path)));
        Ok(())
    }

    pub(super) fn write_to_source(&mut self) -> Result<(), Diagnostic> {
        let Some(shader) = self.state.document.shader.clone() else { return Ok(()) };
        let edits = numbers::write_to_source(shader.changed_numbers(&self.state.document.settings));
        if edits.is_empty() { Ok(()) } else { self.edit_files(edits) }
    }

    /// The stages as the driver gets them, under a name that no file in `folder` has.
    pub(super) fn save_full_source(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let Some(shader) = &self.state.document.shader else { return Ok(()) };
        let stem = format!("{}_full", shader.code.main.file_stem().unwrap_or_default().display());
        let fragment = unused_path(folder, &stem, ".frag");
        let texts = shader.code.live.texts(&shader.code.values(&self.state.document.settings), &Build::Exact);
        let edits = texts.iter().map(|(stage, text)| FileEdit {
            path: fragment.with_extension(stage.extension()),
            before: None,
            after: Some(text.as_str().into()),
        });
        self.edit_files(edits.collect())?;
        self.tell(format!("Saved {} and its partner", shown_path(&fragment)));
        Ok(())
    }
}
