//! Finds the shaders that an open file is a part of. An include has no meaning of its own, so it is checked in its includer.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::base::link::Shown;
use crate::base::paths::{file_name, has_extension};
use crate::lang::analysis::{Reading, Request};
use crate::lang::dialects::Choices;
use crate::lang::glsl::token::Tokens;
use crate::lang::host::{HostSource, is_host};
use crate::lang::source::{Disk, File, Reader, SHADER_EXTENSIONS, Unsaved, posts};

/// A host with more programs than this has only its first ones checked.
const MOST_PROGRAMS: usize = 16;
/// The search for an includer looks at no more entries of folders than this.
const MOST_ENTRIES: usize = 4000;
/// Outside the workspace, it starts this many folders above the include's own.
const FOLDERS_ABOVE: usize = 1;
const SKIPPED_FOLDERS: [&str; 3] = ["node_modules", "target", "build"];
/// A stage with no fragment shader is checked beside a file of this name, which is on no disk.
const BLANK_FRAGMENT: &str = ".relight-blank.frag";

/// What the editor's settings give to every shader.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
    #[serde(skip)]
    pub workspace: Option<PathBuf>,
}

/// One shader to check.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub paths: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// It is there for a host, which may have several.
    pub program: Option<String>,
}

impl Subject {
    pub fn new(path: &Path, options: &Options) -> Self {
        let Options { include_folders, defines, .. } = options.clone();
        Self { paths: vec![path.into()], include_folders, defines, program: None }
    }

    /// The paths that are files on disk, or will be once they are saved.
    pub fn real_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(|path| !path.ends_with(BLANK_FRAGMENT))
    }

    pub fn request(&self, texts: &Unsaved) -> Request {
        let Self { paths, include_folders, defines, .. } = self.clone();
        let mut unsaved = texts.clone();
        if let Some(blank) = paths.last().filter(|path| path.ends_with(BLANK_FRAGMENT)) {
            unsaved.insert(blank, "void main() { gl_FragColor = vec4(1.0); }".into());
        }
        Request { paths, include_folders, defines, unsaved }
    }

    pub fn choices(&self) -> Choices {
        Choices { defines: self.defines.clone(), program: self.program.clone(), ..Choices::default() }
    }

    pub fn read(&self, texts: &Unsaved, glsl_version: u32) -> Reading {
        let request = self.request(texts);
        Reading::new(&request.unsaved, &request, &self.choices(), glsl_version)
    }

    /// Whether the file is a part of the shader. If that cannot be put together, it is enough that the file was read.
    fn has(&self, texts: &Unsaved, path: &Path) -> bool {
        let identity = Disk.identity(path);
        let reading = self.read(texts, 0);
        let is_it = |file: &Arc<File>| Disk.identity(&file.path) == identity;
        match reading.sources() {
            Ok(sources) => sources.texts().any(|text| text.files().any(is_it)),
            Err(_) => reading.basis.files.iter().any(is_it),
        }
    }
}

fn has_entry(text: &str) -> bool {
    let tokens = Tokens::new(text);
    tokens.procedures("main").chain(tokens.procedures("mainImage")).next().is_some()
}

pub struct Finder<'f> {
    pub texts: &'f Unsaved,
    pub options: &'f Options,
    pub windows: &'f [Shown],
    /// The includer that each file was last found to have, if any. The search is too slow for each keystroke.
    pub includers: &'f mut std::collections::BTreeMap<PathBuf, Option<Subject>>,
}

impl Finder<'_> {
    pub fn subjects_of(&mut self, file: &Arc<File>) -> Vec<Subject> {
        let path = &file.path;
        let identity = Disk.identity(path);
        let window = self.windows.iter().find(|shown| shown.files.iter().any(|own| Disk.identity(own) == identity));
        let shown = window.cloned().map(|Shown { paths, include_folders, defines, .. }| Subject {
            paths,
            include_folders,
            defines,
            program: None,
        });
        let own = Subject::new(path, self.options);
        if let Some(host) = HostSource::new(file) {
            let programs = host.programs();
            if programs.is_empty() {
                return shown.into_iter().collect();
            }
            let base = shown.filter(|shown| shown.paths == own.paths).unwrap_or(own);
            let named = programs.into_iter().take(MOST_PROGRAMS);
            return named.map(|program| Subject { program: Some(program.name), ..base.clone() }).collect();
        }
        // A window on a host reads all the shaders that it names, and runs only some.
        if let Some(shown) =
            shown.filter(|shown| !shown.paths.iter().any(|own| is_host(own)) || shown.has(self.texts, path))
        {
            return vec![shown];
        }
        if let Some(lighting) = posts::owner_of_kind(path, "pre").map(|owner| Subject::new(&owner, self.options))
            && lighting.has(self.texts, path)
        {
            return vec![lighting];
        }
        if has_entry(&file.text) {
            return vec![self.with_fragment_stage(own, file)];
        }
        if !self.includers.contains_key(path) {
            let found = self.includer_of(path);
            self.includers.insert(path.clone(), found);
        }
        vec![self.includers[path].clone().unwrap_or(own)]
    }

    fn with_fragment_stage(&self, own: Subject, file: &File) -> Subject {
        if !file.text.contains("gl_Position") || own.read(self.texts, 0).sources().is_ok() {
            return own;
        }
        let mut padded = own.clone();
        padded.paths.push(own.paths[0].with_file_name(BLANK_FRAGMENT));
        if padded.read(self.texts, 0).sources().is_ok() { padded } else { own }
    }

    /// The nearest shader that includes `path`, by way of other includes or not.
    fn includer_of(&self, path: &Path) -> Option<Subject> {
        let inside = self.options.workspace.as_deref().filter(|workspace| path.starts_with(workspace));
        let top = inside.or(path.ancestors().take(FOLDERS_ABOVE + 2).last())?;
        let mut files: Vec<File> = Vec::new();
        for own in shader_files(path.parent()?, top) {
            files.extend(self.texts.read(&own).ok().map(|bytes| File::new(&own, bytes)));
        }
        files.retain(|file| file.text.contains("include"));
        let mut names = vec![file_name(path)];
        while let Some(name) = names.pop() {
            for file in files.extract_if(.., |file| file.text.contains(&name)) {
                if !has_entry(&file.text) {
                    names.push(file.name());
                    continue;
                }
                let subject = self.with_fragment_stage(Subject::new(&file.path, self.options), &file);
                if subject.has(self.texts, path) {
                    return Some(subject);
                }
            }
        }
        None
    }
}

/// The shader files under `top`, those nearest to `start` first.
fn shader_files(start: &Path, top: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut seen = vec![start.to_owned()];
    let mut folders = VecDeque::from([start.to_owned()]);
    let mut entries_left = MOST_ENTRIES;
    while let Some(folder) = folders.pop_front() {
        let mut entries = Disk.list(&folder).unwrap_or_default();
        entries.sort();
        entries.truncate(entries_left);
        entries_left -= entries.len();
        let above = folder.parent().filter(|above| above.starts_with(top)).map(Path::to_owned);
        for entry in above.into_iter().chain(entries) {
            let name = file_name(&entry);
            if has_extension(&entry, SHADER_EXTENSIONS) {
                files.push(entry);
            } else if entry.is_dir()
                && !seen.contains(&entry)
                && (start.starts_with(&entry) || !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name.as_str()))
            {
                seen.push(entry.clone());
                folders.push_back(entry);
            }
        }
    }
    files
}
