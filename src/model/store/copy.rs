//! Saves a shader under another name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::FileEdit;
use super::presets::Presets;
use super::write::read_if_possible;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::{file_name, shown_path};
use crate::lang::source::{File, names_a_stage};

/// The edits that write the shader `main`, which is made of `files`, as `target`. Its other stages and its presets take
/// the new name too, and its includes keep theirs. Only `target` itself may replace a file, since the user has named it.
pub fn save_as(main: &Path, files: &[Arc<File>], target: &Path) -> Result<Vec<FileEdit>, Diagnostic> {
    let mut copies: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for file in files.iter().filter(|file| !file.is_inside(&files[0])) {
        if let Some(path) = destination(main, &file.path, target)? {
            if copies.iter().any(|(taken, _)| *taken == path) {
                let cause = "its passes cannot all take one name, so copy their folder instead";
                return Err(Diagnostic::about(main, Code::Unwritable, cause));
            }
            copies.push((path, file.bytes.clone()));
        }
    }
    let presets = Presets::of(main);
    for name in presets.names() {
        if let Some(bytes) = read_if_possible(&presets.path(&name)?) {
            copies.push((Presets::of(target).path(&name)?, bytes));
        }
    }
    let mut edits = Vec::new();
    for (path, bytes) in copies {
        let before = read_if_possible(&path);
        if before.as_ref() == Some(&bytes) {
            continue;
        }
        if before.is_some() && path != target {
            return Err(Diagnostic::about(
                &path,
                Code::Unwritable,
                "the copy needs this name, and another file has it",
            ));
        }
        edits.push(FileEdit { path, before, after: Some(bytes) });
    }
    Ok(edits)
}

/// Where one of the shader's files goes. It is `None` for one that the copy can find where it is.
fn destination(main: &Path, path: &Path, target: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    if path == main {
        return Ok(Some(target.into()));
    }
    let stem = |path: &Path| file_name(path).split('.').next().unwrap_or_default().to_owned();
    if names_a_stage(path) {
        let name = file_name(path);
        return Ok(Some(target.with_file_name(stem(target) + &name[stem(path).len()..])));
    }
    let Ok(inside) = path.strip_prefix(main.parent().unwrap_or(main)) else { return Ok(None) };
    if main.parent() == target.parent() {
        return Ok(None);
    }
    if inside.components().any(|part| part == std::path::Component::ParentDir) {
        let cause = format!("it includes {}, which a copy in another folder would not find", shown_path(path));
        return Err(Diagnostic::about(main, Code::Unwritable, cause).with_help("save it in its own folder".to_owned()));
    }
    Ok(Some(target.with_file_name("").join(inside)))
}
