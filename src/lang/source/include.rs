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

const MOST_DEPTH: usize = 64;
const MOST_INCLUDES: usize = 4096;

/// Spans of files, one after another, with their includes in place.
pub fn expand(files: &mut Files, parts: &[(Arc<File>, Range<usize>)], folders: &[PathBuf]) -> Result<Text, Diagnostic> {
    let mut expander = Expander {
        files,
        folders,
        text: Text::default(),
        open: Vec::new(),
        branches: Vec::new(),
        branch_count: 0,
        included: BTreeMap::new(),
        count: 0,
    };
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
        expander.open.push(Open { identity, file: Arc::clone(file) });
        expander.copy(file, span.clone())?;
    }
    Ok(expander.text)
}

/// A file that is being copied.
struct Open {
    identity: PathBuf,
    file: Arc<File>,
}

struct Included {
    /// The number in the name of its guard macro.
    guard: usize,
    /// For each copy of the file, the `#if` branches that enclose it.
    under: Vec<Vec<usize>>,
}

struct Expander<'e, 'r> {
    files: &'e mut Files<'r>,
    folders: &'e [PathBuf],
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

impl Expander<'_, '_> {
    fn copy(&mut self, file: &Arc<File>, span: Range<usize>) -> Result<(), Diagnostic> {
        let tokens = Tokens::new(&file.text[span.clone()]);
        let outer = self.branches.len();
        let mut at = span.start;
        // A file's own guard is always open, since the file is included once.
        for directive in tokens.directives.iter().skip(usize::from(has_guard_macro(&tokens))) {
            let own = span.start + directive.span.start..span.start + directive.span.end;
            match (directive.name, directive.first()) {
                ("include", _) | ("pragma", "include" | "once") => {
                    self.text.push_copy(file, at..own.start);
                    at = own.end;
                    if directive.first() != "once" {
                        self.include(file, own, directive)?;
                    }
                }
                (name, _) => self.follow_branches(name, directive, outer),
            }
        }
        self.text.push_copy(file, at..span.end);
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
        let Some(file) = self.resolve(&parent.path, &name).map_err(|error| error.at(parent.place(line.clone())))?
        else {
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
        let identity = self.files.reader.identity(&file.path);
        if let Some(first) = self.open.iter().position(|open| open.identity == identity) {
            let tokens = Tokens::new(&file.text);
            if has_guard_macro(&tokens) || tokens.named("pragma").any(|pragma| pragma.first() == "once") {
                return Ok(());
            }
            let chain: Vec<_> = self.open[first..].iter().map(|open| open.file.name()).chain([file.name()]).collect();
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
        self.open.push(Open { identity, file: Arc::clone(&file) });
        self.copy(&file, 0..file.text.len())?;
        self.open.pop();
        self.text.push_generated(if guard.is_some() { "\n#endif" } else { "\n" });
        Ok(())
    }

    fn resolve(&mut self, parent: &Path, name: &str) -> Result<Option<Arc<File>>, Diagnostic> {
        let folders = parent.parent().into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        // `-I` may name a library's own folder, as well as the one that holds it.
        let holders =
            self.folders.iter().filter(|folder| folder.file_name().is_some_and(|own| Path::new(name).starts_with(own)));
        for folder in folders.chain(holders.filter_map(|folder| folder.parent())) {
            let path: PathBuf = folder.join(name).components().collect();
            if let Some(file) = self.files.find(&path)? {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }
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
