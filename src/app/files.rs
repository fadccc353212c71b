//! The commands that open files, make them or write to them.

use std::path::{Path, PathBuf};

use super::Lab;
use super::apply::Undo;
use super::{Command, Playground, Subject};
use crate::base::diagnostic::Fix;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::paths::{shown_path, unused_path};
use crate::lab::Showing;
use crate::lang::analysis::Request;
use crate::lang::rewrite::Build;
use crate::lang::source::{Disk, page, shaders_in};
use crate::model::params::History;
use crate::model::scene::ModelSource;
use crate::model::store::examples;
use crate::model::store::lesson::Lesson;
use crate::model::store::{FileEdit, copy, splices};
use crate::render::document::{Adjustments, Document, PathKind};

impl Playground {
    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        let of_kind = |kind| paths.iter().filter(move |path| PathKind::of(path) == kind).cloned();
        let shaders: Vec<_> = of_kind(PathKind::Shader).collect();
        let model = of_kind(PathKind::Model).next().map(ModelSource::File);
        let images: Vec<_> = of_kind(PathKind::Image).collect();
        if !shaders.is_empty() {
            return self.open_shader(shaders, Adjustments { model, images, ..Adjustments::default() });
        }
        if let Some(pipeline) = self.state.document.pipeline.clone().filter(|_| !images.is_empty()) {
            self.notices = self.change(Undo::Values).take_images(&pipeline.params, &images);
        }
        if let Some(model) = model {
            self.apply(Command::SetModel(model));
        }
    }

    pub(super) fn open_shader(&mut self, shaders: Vec<PathBuf>, adjustments: Adjustments) {
        self.remember();
        let state = &mut self.state;
        state.document = Document::new(Request { paths: shaders, ..Request::clone(&state.document.request) });
        state.lab = Default::default();
        state.results = Default::default();
        state.history = History::default();
        state.active_preset = None;
        state.picture = None;
        // The example that was open may have been edited.
        state.thumbnails.clear();
        self.generation += 1;
        self.crash_marker = None;
        self.reference = None;
        self.reload = Default::default();
        self.picture_problem = None;
        self.notices.clear();
        self.scheduler.note_new_document();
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
        self.edit_files(examples::named(name)?.restore(&examples::folder()?))?;
        self.state.thumbnails.remove(&Subject::Example(name));
        self.tell(format!("Restored {name}. Your version is kept beside it as a .bak file"));
        Ok(())
    }

    /// Each paste gets a folder of its own, so that it cannot pair up with an earlier one.
    pub(super) fn paste(&mut self, text: &str) -> Result<(), Diagnostic> {
        let Some(text) = page::code_in(text) else {
            return Err(Diagnostic::warning(Code::NoShader, "the clipboard holds no shader code"));
        };
        let path = unused_path(&self.folders.data.join("pasted"), "shader", "").join("pasted.glsl");
        FileEdit::apply_all(&[FileEdit { path: path.clone(), before: None, after: Some(text.into()) }])?;
        self.open(vec![path.clone()]);
        self.tell(format!("Pasted into {}", shown_path(&path)));
        Ok(())
    }

    /// The user has named `path` in a dialog, which has asked before replacing a file.
    pub(super) fn new_shader(&mut self, path: PathBuf) -> Result<(), Diagnostic> {
        let starter = include_str!("../../assets/glsl/starter.frag");
        let before = std::fs::read(&path).ok();
        FileEdit::apply_all(&[FileEdit { path: path.clone(), before, after: Some(starter.into()) }])?;
        self.open(vec![path.clone()]);
        self.tell(format!("Made {}", shown_path(&path)));
        Ok(())
    }

    /// The copy opens with the settings of the original.
    pub(super) fn save_as(&mut self, path: PathBuf) -> Result<(), Diagnostic> {
        let original = self.state.document.clone();
        FileEdit::apply_all(&copy::save_as(original.main(), original.sources.files(), &path)?)?;
        self.open(vec![path.clone()]);
        self.state.document.starts = original.starts;
        *self.change_view() = original.settings;
        self.tell(format!("Saved as {}", shown_path(&path)));
        Ok(())
    }

    pub(super) fn list_neighbours(&mut self) {
        let main = self.state.document.main();
        let mut paths = shaders_in(&Disk, main.parent().unwrap_or(main));
        paths.retain(|path| path != main && !Lesson::is_solution(path));
        paths.sort();
        self.state.neighbours = paths;
        self.has_news = true;
    }

    pub(super) fn read_lesson(&mut self) {
        self.state.lesson = Lesson::beside(self.state.document.main()).unwrap_or_else(|fault| {
            self.notices.push(Diagnostic { severity: Severity::Warning, ..fault });
            None
        });
        self.has_news = true;
    }

    pub(super) fn write_supplied(&mut self) -> Result<(), Diagnostic> {
        match self.state.supplied_declarations() {
            Some(edit) => self.edit_files(splices::file_edits(&[edit])),
            None => Ok(()),
        }
    }

    pub(super) fn apply_fix(&mut self, fix: &Fix) -> Result<(), Diagnostic> {
        self.edit_files(splices::fixing(&fix.edits, self.state.document.sources.files())?)?;
        if matches!(self.state.lab.showing, Showing::Proof(_)) {
            self.apply(Command::SetLab(Lab { showing: Showing::Picture, ..self.state.lab.clone() }));
        }
        Ok(())
    }

    pub(super) fn write_to_source(&mut self) -> Result<(), Diagnostic> {
        let edits = self.state.document.edits_to_source()?;
        if edits.is_empty() { Ok(()) } else { self.edit_files(edits) }
    }

    /// The stages as the driver gets them, under a name that no file in `folder` has.
    pub(super) fn save_full_source(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let Some(pipeline) = &self.state.document.pipeline else { return Ok(()) };
        let main = &pipeline.main().analysis;
        let stem = format!("{}_full", main.main.file_stem().unwrap_or_default().display());
        let fragment = unused_path(folder, &stem, ".frag");
        let texts = main.live.texts(&self.state.document.settings.number_values(main), &Build::Exact);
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
