//! The reload pipeline: files to code, code to a program, and the program's inputs to params.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::paint::{Shot, Unpainted};
use super::{Code, Document, Read, Rebuilt, first_picture, locate};
use crate::binding::Meaning;
use crate::diagnostic::{self, Diagnostic};
use crate::dialect;
use crate::gpu::{Gpu, Linked};
use crate::interface::{ProgramKey, ProgramText, Size};
use crate::params::{Params, collect};
use crate::rewrite::{Build, foreign_characters};
use crate::source::{Disk, File, Files, gather};

/// Large enough to meet an endless loop, and small enough to survive one.
const TRIAL_SIZE: Size = Size::new(24, 16);

#[derive(Clone, Debug)]
pub struct Shader {
    pub code: Arc<Code>,
    pub build: Build,
    pub program: Arc<ProgramText>,
    pub params: Params,
    pub warnings: Vec<Diagnostic>,
    /// Whether getting it took a compile.
    pub was_compiled: bool,
    roles: BTreeMap<String, Meaning>,
}

/// What the settings ask of a program.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Attempt {
    /// Of the exact program and of the twin.
    keys: Option<[ProgramKey; 2]>,
    roles: BTreeMap<String, Meaning>,
}

impl Attempt {
    pub fn new(document: &Document) -> Self {
        let keys = document.shader.as_ref().map(|shader| {
            let values = shader.code.values(&document.settings);
            [Build::Exact, Build::Twin].map(|build| shader.code.live.key(&values, build))
        });
        Self { keys, roles: document.settings.roles.clone() }
    }
}

impl Shader {
    pub(super) fn serves(&self, attempt: &Attempt, at_least: Build) -> bool {
        self.roles == attempt.roles
            && attempt.keys.is_some_and(|[exact, twin]| {
                self.program.key == exact || (self.program.key == twin && at_least == Build::Twin)
            })
    }
}

impl Document {
    /// Reads the files again if need be, and gets a program for them. With `Build::Twin`, a twin that is at hand will do.
    pub fn rebuild(&self, gpu: &mut Gpu, at_least: Build) -> Rebuilt {
        let (attempt, choices) = (Attempt::new(self), self.choices());
        let again = |gpu: &mut Gpu| self.shader.as_ref().map(|shader| self.build(gpu, &shader.code, at_least));
        if !self.is_stale && self.read.choices == choices {
            return Rebuilt { shader: again(gpu), read: None, attempt };
        }
        let mut files = Files::new(&Disk);
        let sources = gather(&mut files, &self.request.paths, &self.request.include_folders);
        let main = sources.as_ref().map_or(self.main(), |sources| &sources.main).to_owned();
        let mut all: Vec<Arc<File>> = files.loaded().cloned().collect();
        all.sort_by_key(|file| (file.path != main, file.path.parent() != main.parent()));
        let read = Read { main, files: all, wanted: files.wanted, choices, faults: Vec::new() };
        let is_same = sources.is_ok() && read.files == self.read.files && read.choices == self.read.choices;
        let shader = (!is_same).then(|| {
            let program = sources
                .and_then(|sources| dialect::complete(&sources, &read.choices, gpu.glsl_version))
                .map_err(|fault| vec![fault])?;
            self.build(gpu, &Arc::new(Code::new(read.main.clone(), program)), at_least)
        });
        Rebuilt { shader, read: Some(read), attempt }
    }

    fn build(&self, gpu: &mut Gpu, code: &Arc<Code>, at_least: Build) -> Result<Arc<Shader>, Vec<Diagnostic>> {
        let values = code.values(&self.settings);
        let is_at_hand = |build| gpu.linked(code.live.key(&values, build)).is_some();
        let build = if at_least == Build::Twin && !is_at_hand(Build::Exact) && is_at_hand(Build::Twin) {
            Build::Twin
        } else {
            Build::Exact
        };
        let was_compiled = !is_at_hand(build);
        let (linked, of_driver) = self.link(gpu, code, build)?;
        let params = collect(code.facts(), &linked.interface, &self.settings.roles, &self.starts);
        let warnings =
            of_driver.iter().chain(&code.notes).chain(&code.unfollowed).chain(&params.warnings).cloned().collect();
        let shader = Shader {
            code: Arc::clone(code),
            build,
            program: linked.text,
            params,
            warnings,
            was_compiled,
            roles: self.settings.roles.clone(),
        };
        let mut trial = Self { shader: Some(Arc::new(shader)), ..self.clone() };
        if code.live.has_guards(&values)
            && let Err(Unpainted::Fault(fault)) = trial.paint(gpu, Shot::plain(TRIAL_SIZE), &|_| true)
        {
            return Err(vec![fault]);
        }
        first_picture::improve(gpu, &mut trial);
        trial.shader.ok_or_else(Vec::new)
    }

    /// The program, from the cache if it is there, and the driver's warnings about it.
    fn link(&self, gpu: &mut Gpu, code: &Code, build: Build) -> Result<(Linked, Vec<Diagnostic>), Vec<Diagnostic>> {
        let values = code.values(&self.settings);
        let key = code.live.key(&values, build);
        if let Some(linked) = gpu.linked(key).filter(|linked| linked.warnings.is_empty()) {
            return Ok((linked, Vec::new()));
        }
        let texts = code.live.texts(&values, build);
        let text = Arc::new(ProgramText {
            key,
            stages: texts.iter().map(|(stage, text)| (*stage, text.as_str().to_owned())).collect(),
        });
        match gpu.link(&text) {
            Ok(linked) => {
                let warnings = locate::diagnostics(&linked.warnings, &linked.text, &texts, &code.main);
                Ok((linked, warnings))
            }
            Err(messages) => {
                let mut faults: Vec<Diagnostic> = texts.iter().flat_map(|(_, text)| foreign_characters(text)).collect();
                if faults.is_empty() {
                    faults = locate::diagnostics(&messages, &text, &texts, &code.main);
                }
                faults.extend(code.notes.iter().filter(|note| note.code == diagnostic::Code::VersionLowered).cloned());
                Err(faults)
            }
        }
    }

    /// The key of the twin that would serve number edits to the current shader.
    pub fn twin_key(&self) -> Option<ProgramKey> {
        Attempt::new(self)
            .keys
            .map(|[_, twin]| twin)
            .filter(|_| self.shader.as_ref().is_some_and(|shader| shader.code.live.has_twin()))
    }

    /// Compiles the twin, and draws with it once: most of a compile is put off until then.
    pub fn prepare_twin(&self, gpu: &mut Gpu) {
        // Without a twin, numbers are simply compiled.
        let Some(shader) = &self.shader else { return };
        let Ok((linked, _)) = self.link(gpu, &shader.code, Build::Twin) else { return };
        let twin = Shader { build: Build::Twin, program: linked.text, ..Shader::clone(shader) };
        let _ = Self { shader: Some(Arc::new(twin)), ..self.clone() }.paint(gpu, Shot::plain(TRIAL_SIZE), &|_| true);
    }
}
