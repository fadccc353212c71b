//! Answers the editor's requests. None waits for a lane.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::lanes::Knowledge;
use super::protocol::offset;
use super::server::{OPEN_WINDOW, Server};
use super::subject::Subject;
use super::{colors, hints, navigation};
use crate::lang::glsl::token::{TokenKind, Tokens};
use crate::lang::host::HostSource;
use crate::lang::source::{Disk, File, Reader, Text};
use crate::lang::symbols::Index;

/// The file that a request is about.
struct About<'a> {
    server: &'a Server,
    file: &'a Arc<File>,
    identity: std::path::PathBuf,
    subjects: &'a [Subject],
}

impl Server {
    /// It is `None` for a method that relight does not have.
    pub fn answer(&self, method: &str, params: &Value) -> Option<Value> {
        if method == "workspace/executeCommand" && params["command"] == OPEN_WINDOW {
            self.open_window(params["arguments"][0].as_str().unwrap_or_default());
            return Some(Value::Null);
        }
        let answer: fn(&About, &Value) -> Option<Value> = match method.strip_prefix("textDocument/")? {
            "hover" => hover,
            "definition" => definition,
            "completion" => completion,
            "documentSymbol" => {
                |about, _| Some(navigation::symbols(&about.index(None), |file| about.is(&file.path)).into())
            }
            "documentColor" => document_colors,
            "colorPresentation" => color_presentation,
            "inlayHint" => inlay_hints,
            "codeAction" => code_actions,
            _ => return None,
        };
        let Some(buffer) = params["textDocument"]["uri"].as_str().and_then(|uri| self.buffers.at(uri)) else {
            return Some(Value::Null);
        };
        let subjects = self.subjects.get(&buffer.file.path).map_or(&[][..], Vec::as_slice);
        let about = About { server: self, file: &buffer.file, identity: Disk.identity(&buffer.file.path), subjects };
        Some(answer(&about, params).unwrap_or_default())
    }
}

impl About<'_> {
    fn is(&self, path: &Path) -> bool {
        path == self.file.path
            || (path.file_name() == self.file.path.file_name() && Disk.identity(path) == self.identity)
    }

    fn knowledge(&self) -> impl Iterator<Item = &Knowledge> {
        self.subjects.iter().filter_map(|subject| self.server.problems.knowledge(subject))
    }

    /// The symbols of the shader that has this byte of the file in it, or with none, of all that the file holds.
    fn index(&self, at: Option<usize>) -> Index {
        let has_it = |text: &Text| match at {
            Some(at) => text.offset_of(|file| self.is(&file.path), at).is_some(),
            None => text.files().any(|file| self.is(&file.path)),
        };
        if let Some(host) = HostSource::new(self.file) {
            let programs = host.programs();
            let own = programs.iter().filter(|program| program.stages.iter().any(|stage| has_it(&stage.text)));
            return Index::new(own.flat_map(|program| &program.stages).map(|stage| &stage.text));
        }
        let texts = self.server.buffers.texts();
        let fallback = Subject::new(&self.file.path, &self.server.options);
        let reading = self.subjects.first().unwrap_or(&fallback).read(&texts, 0);
        if let Some(sources) = reading.sources().ok().filter(|sources| sources.texts().any(has_it)) {
            return Index::new(sources.texts());
        }
        // An include that is half typed leaves the file on its own.
        let mut text = Text::default();
        text.push_copy(self.file, 0..self.file.text.len());
        Index::new([&text])
    }
}

fn hover(about: &About, params: &Value) -> Option<Value> {
    let at = offset(about.file, &params["position"]);
    let index = about.index(Some(at));
    let cursor = index.cursor(|file| about.is(&file.path), at)?;
    let all =
        about.knowledge().map(Some).chain([None]).filter_map(|own| navigation::hover(cursor, own, about.file, at));
    // Of a host's programs, the one that knows the name has the most to say.
    all.max_by_key(|hover| hover["contents"]["value"].as_str().map(str::len))
}

fn definition(about: &About, params: &Value) -> Option<Value> {
    let at = offset(about.file, &params["position"]);
    if let Some(included) = included_at(about, at) {
        return Some(included);
    }
    let index = about.index(Some(at));
    navigation::definition(index.cursor(|file| about.is(&file.path), at)?, &about.server.buffers)
}

/// The start of the file that an `#include` at this byte names.
fn included_at(about: &About, at: usize) -> Option<Value> {
    let tokens = Tokens::new(&about.file.text);
    let directive = tokens.directives.iter().find(|own| own.is_include() && own.span.contains(&at))?;
    let name =
        directive.arguments.iter().find(|token| token.kind == TokenKind::Path)?.text.trim_matches(['"', '<', '>']);
    let others = about.subjects.first()?.include_folders.iter().map(|folder| folder.as_path());
    let path = about
        .file
        .path
        .parent()
        .into_iter()
        .chain(others)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())?;
    let start = json!({ "line": 0, "character": 0 });
    Some(
        json!({ "uri": about.server.buffers.uri_of(&Disk.identity(&path)), "range": { "start": start, "end": start } }),
    )
}

fn completion(about: &About, params: &Value) -> Option<Value> {
    let at = offset(about.file, &params["position"]);
    let index = about.index(Some(at));
    Some(navigation::completions(index.cursor(|file| about.is(&file.path), at)?).into())
}

fn document_colors(about: &About, _: &Value) -> Option<Value> {
    Some(colors::colors(&about.index(None), |file| about.is(&file.path), about.knowledge()).into())
}

fn color_presentation(about: &About, params: &Value) -> Option<Value> {
    let [start, end] = ["start", "end"].map(|end| offset(about.file, &params["range"][end]));
    let text = about.file.text.get(start..end).and_then(|written| colors::presentation(written, &params["color"]));
    Some(
        text.iter()
            .map(|text| json!({ "label": text, "textEdit": { "range": params["range"], "newText": text } }))
            .collect(),
    )
}

/// The lines of a request's range, which count from 0.
fn lines(params: &Value) -> std::ops::RangeInclusive<usize> {
    let [first, last] = ["start", "end"].map(|end| params["range"][end]["line"].as_u64().unwrap_or(0) as usize);
    first..=last
}

fn inlay_hints(about: &About, params: &Value) -> Option<Value> {
    let types = about.knowledge().flat_map(|own| &own.types).filter(|own| about.is(&own.spot.file.path));
    let windows = about.server.windows.all.values();
    let values = windows.flat_map(|window| &window.probed).filter(|own| about.is(&own.path));
    let mut hints = hints::hints(about.file, types, values);
    hints.retain(|hint| hint["position"]["line"].as_u64().is_some_and(|line| lines(params).contains(&(line as usize))));
    Some(hints.into())
}

fn code_actions(about: &About, params: &Value) -> Option<Value> {
    let uri = params["textDocument"]["uri"].as_str()?;
    let mut actions = about.server.problems.fixes(&about.server.buffers, uri, lines(params));
    if !about.subjects.is_empty() {
        let title = "Open in relight";
        let command = json!({ "title": title, "command": OPEN_WINDOW, "arguments": [uri] });
        actions.push(json!({ "title": title, "kind": "source", "command": command }));
    }
    Some(actions.into())
}
