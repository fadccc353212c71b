//! The diagnostics that the editor shows, and their fixes as its code actions.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::buffers::Buffers;
use super::lanes::{Findings, Knowledge};
use super::protocol::{range, range_of_place};
use super::subject::Subject;
use crate::base::diagnostic::{Code, Diagnostic, Fix};
use crate::lang::host::is_host;

#[derive(Default)]
struct Standing {
    diagnostics: Vec<Diagnostic>,
    /// The compiler has refused the newest text that it has seen.
    is_refused: bool,
    /// The last revision that has been checked thoroughly.
    checked: u64,
    /// It is kept while the text is broken.
    knowledge: Option<Arc<Knowledge>>,
}

#[derive(Default)]
pub struct Problems {
    subjects: BTreeMap<Subject, Standing>,
    /// What the editor has been told of each file, by its URI.
    published: BTreeMap<String, Vec<Value>>,
}

/// A file that is empty or holds no shader yet is no mistake, and a host's other code is none of relight's business.
fn is_for_editor(diagnostic: &Diagnostic) -> bool {
    let is_about_whole_host = diagnostic.place.is_none() && diagnostic.file.as_deref().is_some_and(is_host);
    !matches!(diagnostic.code, Code::EmptyFile | Code::NoShader) && (!is_about_whole_host || diagnostic.is_error())
}

fn for_editor(diagnostic: &Diagnostic) -> Value {
    let start = json!({ "line": 0, "character": 0 });
    let help = diagnostic.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
    json!({
        "range": diagnostic.place.as_deref().map_or(json!({ "start": start, "end": start }), range_of_place),
        "severity": if diagnostic.is_error() { 1 } else { 2 },
        "code": diagnostic.code.to_string(),
        "source": "relight",
        "message": format!("{}{help}", diagnostic.message),
    })
}

impl Problems {
    pub fn note(&mut self, revision: u64, subject: Subject, findings: Findings) {
        let standing = self.subjects.entry(subject).or_default();
        match findings {
            Findings::Quick(_) if revision <= standing.checked => {}
            Findings::Quick(errors) => {
                // Warnings stay until they have been looked for again, so that they do not flicker with each key.
                let is_refused = !errors.is_empty();
                if is_refused || standing.is_refused {
                    standing.diagnostics = errors;
                }
                standing.is_refused = is_refused;
            }
            Findings::Thorough(diagnostics, knowledge) => {
                standing.diagnostics = diagnostics;
                standing.checked = revision;
                standing.knowledge = knowledge.or(standing.knowledge.take());
            }
        }
    }

    pub fn keep_only(&mut self, is_wanted: impl Fn(&Subject) -> bool) {
        self.subjects.retain(|subject, _| is_wanted(subject));
    }

    pub fn knowledge(&self, subject: &Subject) -> Option<&Knowledge> {
        self.subjects.get(subject)?.knowledge.as_deref()
    }

    /// Each comes once, with the URI of its file.
    fn all(&self, buffers: &Buffers) -> Vec<(String, &Diagnostic)> {
        let mut all: Vec<(String, &Diagnostic)> = Vec::new();
        for diagnostic in self.subjects.values().flat_map(|own| &own.diagnostics).filter(|own| is_for_editor(own)) {
            let Some(uri) = diagnostic.file.as_deref().map(|file| buffers.uri_of(file)) else { continue };
            if !all.iter().any(|(own_uri, own)| *own_uri == uri && for_editor(own) == for_editor(diagnostic)) {
                all.push((uri, diagnostic));
            }
        }
        all
    }

    /// The parameters of a notification for each file whose diagnostics have changed.
    pub fn news(&mut self, buffers: &Buffers) -> Vec<Value> {
        let mut now: BTreeMap<String, Vec<Value>> =
            self.published.keys().map(|uri| (uri.clone(), Vec::new())).collect();
        for (uri, diagnostic) in self.all(buffers) {
            now.entry(uri).or_default().push(for_editor(diagnostic));
        }
        let changed = now.iter().filter(|(uri, diagnostics)| self.published.get(*uri) != Some(diagnostics));
        let news = changed.map(|(uri, diagnostics)| json!({ "uri": uri, "diagnostics": diagnostics })).collect();
        now.retain(|_, diagnostics| !diagnostics.is_empty());
        self.published = now;
        news
    }

    /// The quick fixes for the diagnostics on these lines of a file, which count from 0.
    pub fn fixes(&self, buffers: &Buffers, uri: &str, lines: std::ops::RangeInclusive<usize>) -> Vec<Value> {
        let mut actions = Vec::new();
        for (_, diagnostic) in self.all(buffers).into_iter().filter(|(own, _)| own == uri) {
            let is_here = diagnostic.place.as_ref().is_some_and(|place| lines.contains(&(place.line - 1)));
            let Some(fix) = diagnostic.fix.as_deref().filter(|_| is_here) else { continue };
            let Some(changes) = changes(buffers, fix) else { continue };
            let new_line = fix.diff().into_iter().find(|(sign, _)| *sign == '+');
            let title = new_line.map_or("Remove it".into(), |(_, line)| format!("Change to: {line}"));
            actions.push(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [for_editor(diagnostic)],
                "edit": buffers.workspace_edit(changes),
            }));
        }
        actions
    }
}

/// It is `None` if a file has changed since the fix was proved.
fn changes(buffers: &Buffers, fix: &Fix) -> Option<BTreeMap<String, Vec<Value>>> {
    let mut changes: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for edit in &fix.edits {
        let file = buffers.file(&edit.file).filter(|file| file.content_hash() == edit.content_hash)?;
        let change = json!({ "range": range(&file, edit.span.clone()), "newText": edit.text });
        changes.entry(buffers.uri_of(&edit.file)).or_default().push(change);
    }
    Some(changes)
}
