//! The few questions that every part asks of a path.

use std::path::{Path, PathBuf};

/// Spells a path for the user: relative to the working folder when it lies inside it, so that terminals can link it.
/// On Windows it has backslashes throughout, and no `\\?\` in front.
pub fn shown_path(path: &Path) -> String {
    let path = dunce::simplified(path);
    let here = std::env::current_dir().unwrap_or_default();
    let shown = match path.strip_prefix(dunce::simplified(&here)) {
        Ok(inside) if !inside.as_os_str().is_empty() => inside,
        _ => path,
    };
    shown.components().collect::<PathBuf>().display().to_string()
}

/// A path as it is typed into this system's shell.
pub fn quoted_for_shell(path: &str) -> String {
    if !cfg!(windows) {
        return shlex::try_quote(path).unwrap_or_default().into_owned();
    }
    // Both cmd and PowerShell take double quotes, which a Windows path cannot contain, and leave backslashes alone.
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || r"\/:._-".contains(c));
    if is_plain { path.to_owned() } else { format!("\"{path}\"") }
}

/// The last part of a path, as text.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Whether the path has one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// `path` with the links in its existing folders resolved. The file itself may be a link, or missing.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let resolve = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// `stem` and `ending` in `folder`, with a number after the stem if that is taken.
pub fn unused_path(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let path =
        |count: u32| folder.join(if count == 1 { format!("{stem}{ending}") } else { format!("{stem}{count}{ending}") });
    (1..u32::MAX).map(path).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
