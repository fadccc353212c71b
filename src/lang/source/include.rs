//! Expands `#include`, each file once.
//!
//! Only the driver knows which `#if` branches are taken. So a file that is included under a condition is wrapped in a
//! guard and copied again where needed, and one that is missing there becomes an `#error`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{File, Files, MOST_SOURCE_BYTES};
use super::text::Text;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::glsl::token::{Directive, TokenKind, Tokens};
use crate::lang::host::HostSource;

const MOST_DEPTH: usize = 64;
const MOST_INCLUDES: usize = 4096;

/// Gives the text for an include that is no file, by the file that asks for it and its name.
pub type Library<'l> = &'l dyn Fn(&mut Files, &Path, &str) -> Result<Option<Text>, Diagnostic>;

/// Where includes are looked for, after the folder of the file that asks.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub folders: &'s [PathBuf],
    pub library: Library<'s>,
}

impl<'s> Search<'s> {
    pub fn in_folders(folders: &'s [PathBuf]) -> Self {
        Self { folders, library: &|_, _, _| Ok(None) }
    }
}

/// A text that stands in the file `holder`, with its includes in place.
pub fn expand_text(files: &mut Files, text: &Text, holder: &Arc<File>, search: Search) -> Result<Text, Diagnostic> {
    let mut expander = Expander::new(files, search);
    expander.copy(holder, text)?;
    Ok(expander.text)
}

fn text_of(file: &Arc<File>, span: Range<usize>) -> Text {
    let mut text = Text::default();
    text.push_copy(file, span);
    text
}

/// Spans of files, one after another, with their includes in place.
pub fn expand(files: &mut Files, parts: &[(Arc<File>, Range<usize>)], search: Search) -> Result<Text, Diagnostic> {
    let mut expander = Expander::new(files, search);
    for (file, span) in parts {
        let identity = expander.files.reader.identity(&file.path);
        // A whole file that stands in front counts as included.
        if let Some(earlier) = expander.open.pop()
            && earlier.identity != identity
        {
            let included = Included { guard: expander.included.len(), under: vec![Vec::new()] };
            expander.included.insert(earlier.identity, included);
            expander.text.push_generated("\n");
        }
        expander.open.push(Open { identity, name: file.name() });
        expander.copy(file, &text_of(file, span.clone()))?;
    }
    Ok(expander.text)
}

/// A file that is being copied.
struct Open {
    identity: PathBuf,
    name: String,
}

struct Included {
    /// The number in the name of its guard macro.
    guard: usize,
    /// For each copy of the file, the `#if` branches that enclose it.
    under: Vec<Vec<usize>>,
}

struct Expander<'e, 'r> {
    files: &'e mut Files<'r>,
    search: Search<'e>,
    text: Text,
    /// The files being copied, outermost first.
    open: Vec<Open>,
    /// The `#if` branches that enclose the end of the text.
    branches: Vec<usize>,
    branch_count: usize,
    /// The files that have been copied, by their identities.
    included: BTreeMap<PathBuf, Included>,
    count: usize,
}

impl<'e, 'r> Expander<'e, 'r> {
    fn new(files: &'e mut Files<'r>, search: Search<'e>) -> Self {
        let (open, branches, included) = Default::default();
        Self { files, search, text: Text::default(), open, branches, branch_count: 0, included, count: 0 }
    }

    /// `text` stands in `file`.
    fn copy(&mut self, file: &Arc<File>, text: &Text) -> Result<(), Diagnostic> {
        if !text.as_str().contains("include") && !text.as_str().contains("pragma") {
            self.text.push_part_of(text, 0..text.as_str().len());
            return Ok(());
        }
        let tokens = Tokens::new(text.as_str());
        let outer = self.branches.len();
        let mut at = 0;
        // A file's own guard is always open, since the file is included once.
        for directive in tokens.directives.iter().skip(usize::from(has_guard_macro(&tokens))) {
            let own = directive.span.clone();
            match (directive.name, directive.first()) {
                ("include", _) | ("pragma", "include" | "once") => {
                    self.text.push_part_of(text, at..own.start);
                    at = own.end;
                    if directive.first() != "once" {
                        self.include(file, text.spot(own).map_or(0..0, |spot| spot.span), directive)?;
                    }
                }
                (name, _) => self.follow_branches(name, directive, outer),
            }
        }
        self.text.push_part_of(text, at..text.as_str().len());
        self.branches.truncate(outer);
        Ok(())
    }

    fn follow_branches(&mut self, name: &str, directive: &Directive, outer: usize) {
        if matches!(name, "else" | "elif" | "endif") && self.branches.len() > outer {
            self.branches.pop();
        }
        if directive.is_condition() || name == "else" {
            self.branch_count += 1;
            self.branches.push(self.branch_count);
        }
    }

    fn include(&mut self, parent: &Arc<File>, line: Range<usize>, directive: &Directive) -> Result<(), Diagnostic> {
        let fault = |code, message: String| Diagnostic::error(code, message).at(parent.place(line.clone()));
        let quoted = directive.arguments.iter().find(|token| token.kind == TokenKind::Path);
        let mut name = quoted.map_or("", |token| token.text).chars();
        name.next();
        name.next_back();
        // People on Windows write backslashes.
        let name = name.as_str().replace('\\', "/");
        if name.is_empty() {
            return Err(fault(Code::MissingInclude, "`#include` needs a file name in quotes".into()));
        }
        let found = self.resolve(parent, &name).map_err(|error| error.at(parent.place(line.clone())))?;
        let Some(Found { identity, name: own_name, file, text }) = found else {
            let message = format!("cannot find the include `{name}`");
            if self.branches.is_empty() {
                let help = if name.starts_with("lygia/") {
                    "LYGIA's licence does not let relight bundle it: get a copy from lygia.xyz, and name its folder with -I"
                } else {
                    "includes are looked for beside the including file, and then in each -I folder"
                };
                return Err(fault(Code::MissingInclude, message).with_help(help.to_owned()));
            }
            self.text.push_replacement(&format!("#error {}", message.replace('`', "")), parent, line);
            return Ok(());
        };
        if let Some(first) = self.open.iter().position(|open| open.identity == identity) {
            let tokens = Tokens::new(text.as_str());
            if has_guard_macro(&tokens) || tokens.named("pragma").any(|pragma| pragma.first() == "once") {
                return Ok(());
            }
            let chain: Vec<_> = self.open[first..].iter().map(|open| open.name.clone()).chain([own_name]).collect();
            return Err(fault(Code::IncludeCycle, format!("include cycle: {}", chain.join(" includes "))));
        }
        let first_time = Included { guard: self.included.len(), under: Vec::new() };
        let Included { guard, under: earlier } = self.included.entry(identity.clone()).or_insert(first_time);
        if earlier.iter().any(|branches| self.branches.starts_with(branches)) {
            return Ok(());
        }
        let guard = (!earlier.is_empty() || !self.branches.is_empty()).then_some(*guard);
        earlier.push(self.branches.clone());
        self.count += 1;
        if self.open.len() > MOST_DEPTH
            || self.count > MOST_INCLUDES
            || self.text.as_str().len() as u64 > MOST_SOURCE_BYTES
        {
            let limits = format!("{MOST_DEPTH} levels, {MOST_INCLUDES} files or {} MB", MOST_SOURCE_BYTES >> 20);
            return Err(fault(Code::Limit, format!("the includes go past the limit of {limits}")));
        }
        if let Some(guard) = guard {
            self.text.push_generated(&format!("#ifndef RLX_INCLUDED_{guard}\n#define RLX_INCLUDED_{guard}\n"));
        }
        self.open.push(Open { identity, name: own_name });
        self.copy(&file, &text)?;
        self.open.pop();
        self.text.push_generated(if guard.is_some() { "\n#endif" } else { "\n" });
        Ok(())
    }

    fn resolve(&mut self, parent: &Arc<File>, name: &str) -> Result<Option<Found>, Diagnostic> {
        let Search { folders, library } = self.search;
        // `-I` may name a library's own folder, as well as the one that holds it.
        let holders =
            folders.iter().filter(|folder| folder.file_name().is_some_and(|own| Path::new(name).starts_with(own)));
        let folders = parent.path.parent().into_iter().chain(folders.iter().map(PathBuf::as_path));
        for folder in folders.chain(holders.filter_map(|folder| folder.parent())) {
            let path: PathBuf = folder.join(name).components().collect();
            if let Some(file) = self.files.find(&path)? {
                let identity = self.files.reader.identity(&file.path);
                return Ok(Some(Found { identity, name: file.name(), text: text_of(&file, 0..file.text.len()), file }));
            }
        }
        let text = match HostSource::new(parent).and_then(|host| host.named_text(name)) {
            Some(text) => Some(text),
            None => library(self.files, &parent.path, name)?,
        };
        Ok(text.map(|text| Found { identity: name.into(), name: name.into(), file: Arc::clone(parent), text }))
    }
}

/// What an include brings in.
struct Found {
    identity: PathBuf,
    name: String,
    /// Its own includes are looked for beside this file.
    file: Arc<File>,
    text: Text,
}

/// Whether the whole file lies inside `#ifndef X`, `#define X` ... `#endif`.
fn has_guard_macro(tokens: &Tokens) -> bool {
    let [test, define, .., end] = &tokens.directives[..] else { return false };
    let encloses = tokens.code.first().is_none_or(|first| first.start > test.span.start)
        && tokens.code.last().is_none_or(|last| last.start < end.span.start);
    (test.name, define.name, end.name) == ("ifndef", "define", "endif")
        && test.first() == define.first()
        && define.arguments.len() == 1
        && encloses
}
