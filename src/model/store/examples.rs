//! The course of examples that is embedded in the binary, and editable copies of it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::write::{FileEdit, read_if_possible};
use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::base::paths::{file_name, unused_path};

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The examples, in the course's order. Each is `<name>.frag`, whose first line is `// <Title>: <what it teaches>`.
const COURSE: [&str; 24] = [
    "default",
    "ambient",
    "directional",
    "point",
    "spot",
    "torch",
    "phong",
    "flat",
    "gouraud",
    "per_pixel",
    "specular_map",
    "many_lights",
    "toon",
    "ggx",
    "normal_map",
    "spot_shadow",
    "point_shadow",
    "projector",
    "area",
    "normals",
    "bloom",
    "beam",
    "deferred",
    "ssao",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
}

pub fn all() -> impl Iterator<Item = Example> {
    COURSE.into_iter().map(|name| {
        let first_line = SHADERS
            .get_file(format!("{name}.frag"))
            .and_then(|file| file.contents_utf8()?.lines().next())
            .unwrap_or_default();
        let (title, summary) = first_line.trim_start_matches("// ").split_once(": ").unwrap_or((name, ""));
        Example { name, title, summary }
    })
}

pub fn named(name: &str) -> Result<Example, Diagnostic> {
    all().find(|example| example.name == name).ok_or_else(|| {
        let message = format!("there is no example `{name}`{}", suggestion(name, COURSE));
        Diagnostic::error(Code::WrongCall, message).with_help(format!("the examples are {}", COURSE.join(", ")))
    })
}

fn files_under(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_under)).collect()
}

fn new_file(path: PathBuf, bytes: &[u8]) -> FileEdit {
    FileEdit { path, before: None, after: Some(bytes.into()) }
}

/// What opens when no file is named: the default example, or its folder if the user has deleted it.
pub fn opening_path() -> Result<PathBuf, Diagnostic> {
    let folder = folder()?;
    Ok(Some(folder.join("default.frag")).filter(|path| path.exists()).unwrap_or(folder))
}

/// Where the examples can be edited: `shaders/` in a checkout of relight, and otherwise a copy in the user's data folder.
pub fn folder() -> Result<PathBuf, Diagnostic> {
    let here = std::env::current_dir().unwrap_or_default();
    let is_checkout =
        std::fs::read_to_string(here.join("Cargo.toml")).is_ok_and(|manifest| manifest.contains("name = \"relight\""));
    if is_checkout && here.join("shaders").is_dir() {
        return Ok(here.join("shaders"));
    }
    let copy = super::state::UserFolders::find()?.data.join("shaders");
    install(&copy)?;
    Ok(copy)
}

/// Writes the examples and libraries that `folder` lacks. The user's edits stay, and so does the loss of a preset.
fn install(folder: &Path) -> Result<(), Diagnostic> {
    let lacking: Vec<Example> = all().filter(|example| !example.path_in(folder).exists()).collect();
    let shaders = files_under(&SHADERS).into_iter().filter(|file| !file.path().starts_with("presets"));
    for file in lacking.iter().flat_map(Example::own_files).chain(shaders) {
        let path = folder.join(file.path());
        if !path.exists() {
            write_if_absent(&path, file.contents()).map_err(|error| Diagnostic::unwritable(&path, error))?;
        }
    }
    Ok(())
}

/// An example can always be written again, so this does not wait for the disk.
fn write_if_absent(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let created = std::fs::create_dir_all(folder).and_then(|()| std::fs::File::create_new(path));
    match created {
        Ok(mut file) => file.write_all(bytes),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}

impl Example {
    pub fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.frag", self.name))
    }

    /// The embedded files of its stages and presets.
    fn own_files(&self) -> impl Iterator<Item = &'static include_dir::File<'static>> + use<> {
        let name = self.name;
        files_under(&SHADERS).into_iter().filter(move |file| {
            file.path().to_str().is_some_and(|path| path.split('.').next() == Some(name))
                || file.path().starts_with(Path::new("presets").join(name))
        })
    }

    /// The edits that write it, with all that it needs, into `folder`. They fail if any of those files is there.
    pub fn copy_to(&self, folder: &Path) -> Result<Vec<FileEdit>, Diagnostic> {
        let has_vertex = SHADERS.get_file(format!("{}.vert", self.name)).is_some();
        let is_shared = |file: &&include_dir::File| {
            file.path().starts_with("lib") || (!has_vertex && file.path() == Path::new("default.vert"))
        };
        let files = self.own_files().chain(files_under(&SHADERS).into_iter().filter(is_shared));
        let target = |path: &Path| {
            if path == Path::new("default.vert") {
                folder.join(format!("{}.vert", self.name))
            } else {
                folder.join(path)
            }
        };
        let edits: Vec<FileEdit> = files.map(|file| new_file(target(file.path()), file.contents())).collect();
        match edits.iter().find(|edit| edit.path.symlink_metadata().is_ok()) {
            Some(edit) => {
                Err(Diagnostic::about(&edit.path, Code::Unwritable, "it exists already, and nothing is overwritten"))
            }
            None => Ok(edits),
        }
    }

    /// The edits that copy it, as it is in `folder` now, to a new name there. Returns the copy's path too.
    pub fn duplicate(&self, folder: &Path) -> (PathBuf, Vec<FileEdit>) {
        let copy = unused_path(folder, &format!("{}_copy", self.name), ".frag");
        let stem = copy.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let edit = |file: &'static include_dir::File| {
            let path = folder.join(file.path());
            let bytes = std::fs::read(&path).unwrap_or_else(|error| {
                log::debug!("copying the built-in version of {}: {error}", path.display());
                file.contents().into()
            });
            new_file(folder.join(file.path().to_string_lossy().replacen(self.name, &stem, 1)), &bytes)
        };
        (copy, self.own_files().map(edit).collect())
    }

    /// The edits that put its own files in `folder` back as they came. What the user had is kept beside each.
    pub fn restore(&self, folder: &Path) -> Vec<FileEdit> {
        let mut edits = Vec::new();
        for file in self.own_files() {
            let path = folder.join(file.path());
            let before = read_if_possible(&path);
            if before.as_deref() == Some(file.contents()) {
                continue;
            }
            if let Some(bytes) = &before {
                let backup = unused_path(path.parent().unwrap_or(folder), &file_name(&path), ".bak");
                edits.push(new_file(backup, bytes));
            }
            edits.push(FileEdit { before, ..new_file(path, file.contents()) });
        }
        edits
    }
}
