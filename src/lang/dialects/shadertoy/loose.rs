//! Tabs as files of their own. They say nothing of what each channel reads, unless they have `#iChannel` lines.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tabs::{BUFFERS, Channel, IMAGE, Tab, Toy};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::has_extension;
use crate::base::watch::Wanted;
use crate::lang::glsl::token::{Directive, Tokens};
use crate::lang::source::pairing::neighbours;
use crate::lang::source::{File, Files, SHADER_EXTENSIONS, Splice, include};

const AS_A_BUFFER: &str = ", linear, clamp";

/// Whether the file has a `mainImage`, and no `main` of its own to call it.
pub fn is_tab(file: &File) -> bool {
    if !file.text.contains("mainImage") {
        return false;
    }
    let tokens = Tokens::new(&file.text);
    tokens.mentions("mainImage") && tokens.procedures("main").next().is_none()
}

/// The tab that a file such as `Buffer A.glsl`, `buf_a.frag` or `Common.glsl` is named after.
fn tab_named(path: &Path) -> Option<&'static str> {
    let name = path.file_stem()?.to_str()?.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    match name.strip_prefix("buffer").or(name.strip_prefix("buf")) {
        Some(letter) => BUFFERS.into_iter().find(|buffer| buffer.strip_prefix("buffer-") == Some(letter)),
        None => [IMAGE, "common", "sound"].into_iter().find(|tab| *tab == name),
    }
}

fn siblings(files: &Files, path: &Path) -> Vec<(&'static str, PathBuf)> {
    let Some(folder) = path.parent().filter(|_| tab_named(path).is_some()) else { return Vec::new() };
    neighbours(files.reader, folder).into_iter().filter_map(|path| Some((tab_named(&path)?, path))).collect()
}

/// For a file that is named after a tab, the image that it belongs to.
pub fn image_beside(files: &mut Files, path: &Path) -> Option<Arc<File>> {
    let (_, image) = siblings(files, path).into_iter().find(|(tab, _)| *tab == IMAGE)?;
    files.open(&image).ok().filter(|image| is_tab(image))
}

pub fn read(files: &mut Files, image: &Arc<File>, folders: &[PathBuf]) -> Result<Toy, Diagnostic> {
    let mut others = Vec::new();
    if tab_named(&image.path) == Some(IMAGE)
        && let Some(folder) = image.path.parent()
    {
        others = siblings(files, &image.path);
        files.wanted.insert(Wanted::Folder(folder.to_owned(), SHADER_EXTENSIONS));
    }
    let find = |wanted: &str| others.iter().find(|(tab, _)| *tab == wanted).map(|(_, path)| path.clone());
    let common = match find("common") {
        Some(path) => files.find(&path)?,
        None => None,
    };
    let mut reading = Reading { files, folders, common, buffers: BUFFERS.map(find) };
    let mut tabs = vec![reading.tab(IMAGE, image)?];
    // A buffer can name another, which is read in its turn.
    while let Some((name, path)) = reading.unread_buffer(&tabs) {
        let file = reading.files.open(&path)?;
        tabs.push(reading.tab(name, &file)?);
    }
    tabs.sort_by(|a, b| a.name.cmp(&b.name));
    let note = |path: PathBuf| Diagnostic::warning(Code::SkippedPass, "a sound pass is not run").in_file(&path);
    Ok(Toy { tabs, notes: find("sound").map(note).into_iter().collect() })
}

struct Reading<'r, 'f> {
    files: &'r mut Files<'f>,
    folders: &'r [PathBuf],
    common: Option<Arc<File>>,
    buffers: [Option<PathBuf>; 4],
}

impl Reading<'_, '_> {
    /// The name and the file of a buffer that is not yet among `tabs`.
    fn unread_buffer(&self, tabs: &[Tab]) -> Option<(&'static str, PathBuf)> {
        for (name, path) in BUFFERS.into_iter().zip(&self.buffers) {
            if let Some(path) = path
                && tabs.iter().all(|tab| tab.name != name)
            {
                return Some((name, path.clone()));
            }
        }
        None
    }

    fn tab(&mut self, name: &str, file: &Arc<File>) -> Result<Tab, Diagnostic> {
        let parts: Vec<_> =
            self.common.iter().chain([file]).map(|file| (Arc::clone(file), 0..file.text.len())).collect();
        let text = include::expand(self.files, &parts, include::Search::in_folders(self.folders))?;
        let mut channels = [0, 1, 2, 3].map(|index| match self.buffers[index] {
            Some(_) => Channel { ty: None, ..Channel::of(BUFFERS[index], AS_A_BUFFER) },
            None => Channel::standing_in("", "", "something that the file does not name".into()),
        });
        let mut splices = Vec::new();
        for Line { span, channel, key, value } in lines(text.as_str()) {
            let own = &mut channels[channel];
            match (key.as_str(), value.to_lowercase().as_str()) {
                ("", _) => *own = self.named(name, file, value).map_err(|fault| fault.at(text.place(span.clone())))?,
                ("type", "cubemap") => own.ty = Some("samplerCube"),
                ("minfilter", filter) if filter.contains("mipmap") => own.options += ", mipmap",
                ("minfilter" | "magfilter", word @ ("nearest" | "linear"))
                | ("wrapmode", word @ ("clamp" | "repeat" | "mirror")) => own.options += &format!(", {word}"),
                _ => {}
            }
            splices.push(Splice::new(span, ""));
        }
        Ok(Tab { name: name.into(), text: text.spliced(splices), channels })
    }

    /// What `value` means in the tab `name`.
    fn named(&mut self, name: &str, file: &File, value: &str) -> Result<Channel, Diagnostic> {
        let path = file.path.with_file_name(value.strip_prefix("file://").unwrap_or(value));
        Ok(match value {
            _ if value == "self" || path == file.path => Channel::of(name, AS_A_BUFFER),
            "keyboard" => Channel::of(value, ", nearest, clamp"),
            _ if value.starts_with("http") && value.contains("://") => {
                Channel::standing_in("", "", "something on the web".into())
            }
            _ if has_extension(&path, SHADER_EXTENSIONS) => {
                let place = |wanted: Option<&PathBuf>| self.buffers.iter().position(|own| own.as_ref() == wanted);
                let index = place(Some(&path)).or_else(|| place(None));
                let index =
                    index.ok_or_else(|| Diagnostic::error(Code::Limit, "there can be no more than four buffers"))?;
                self.buffers[index] = Some(path);
                Channel::of(BUFFERS[index], AS_A_BUFFER)
            }
            _ => Channel::of(&path.to_string_lossy(), ""),
        })
    }
}

/// `#iChannel0 "value"` or `#iChannel0::Key "value"`, as the VS Code extension has them.
struct Line<'l> {
    span: Range<usize>,
    channel: usize,
    /// The key is in lower case.
    key: String,
    value: &'l str,
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |directive: &Directive| {
        let channel = directive.name.strip_prefix("iChannel")?.parse().ok().filter(|channel| *channel < 4)?;
        // This reads to the end of the line, since the `//` in a value is no comment.
        let whole = text[directive.span.start..].lines().next()?;
        let mut parts = whole.split(['"', '\'']);
        let key = parts.next()?.split_once("::").map_or("", |(_, key)| key).trim().to_lowercase();
        Some(Line {
            span: directive.span.start..directive.span.start + whole.len(),
            channel,
            key,
            value: parts.next()?,
        })
    };
    Tokens::new(text).directives.iter().filter_map(line).collect()
}
