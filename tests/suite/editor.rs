//! A stand-in for an editor, which talks to `relight lsp` through the protocol.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{Message, Notification, Request, Response};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use crate::desktop::Running;
use crate::support::{Folder, PATIENCE, windows_build};

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');

pub struct Editor<'f> {
    folder: &'f Folder,
    pub server: Running,
    input: ChildStdin,
    output: Receiver<Message>,
    texts: BTreeMap<String, String>,
    /// The latest diagnostics, by their files' URIs.
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// All else that the server has sent of its own accord.
    pub heard: Vec<(String, Value)>,
    requests: i32,
}

/// The position of a byte of `text`.
fn position_at(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let on_line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": on_line.encode_utf16().count() })
}

fn offset_of(text: &str, position: &Value) -> usize {
    (0..=text.len()).find(|&at| text.is_char_boundary(at) && position_at(text, at) == *position).unwrap()
}

impl<'f> Editor<'f> {
    pub fn start(folder: &'f Folder) -> Self {
        Self::run(folder, &mut folder.program("lsp"), Value::Null)
    }

    pub fn run(folder: &'f Folder, program: &mut Command, options: Value) -> Self {
        let mut child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = channel();
        let mut reader = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut reader).ok()?).map_while(|own| sender.send(own).ok()).count()
        });
        let input = child.stdin.take().unwrap();
        let (texts, diagnostics, heard) = Default::default();
        let mut editor = Self { folder, server: Running(child), input, output, texts, diagnostics, heard, requests: 0 };
        let capabilities = json!({ "window": { "showDocument": { "support": true } } });
        editor.request(
            "initialize",
            json!({ "rootUri": editor.uri(""), "capabilities": capabilities, "initializationOptions": options }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let drive = if windows_build().is_some() { "/Z:" } else { "" };
        let path = self.folder.path(name).display().to_string();
        format!("file://{drive}{}", utf8_percent_encode(&path, ESCAPED))
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub fn open(&mut self, name: &str) {
        let text = self.folder.read(name);
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 0, "text": text } }),
        );
        self.texts.insert(name.into(), text);
    }

    pub fn text(&self, name: &str) -> &str {
        &self.texts[name]
    }

    pub fn set(&mut self, name: &str, text: String) {
        let change = json!({ "textDocument": { "uri": self.uri(name) }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", change);
        self.texts.insert(name.into(), text);
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{old}");
        self.set(name, self.text(name).replacen(old, new, 1));
    }

    pub fn save(&mut self, name: &str) {
        self.folder.write(name, self.text(name));
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The position of the `|` in `marked`, which is otherwise a part of the file.
    pub fn position(&self, name: &str, marked: &str) -> Value {
        let text = self.text(name);
        position_at(text, text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap())
    }

    pub fn apply(&mut self, edit: &Value) {
        for name in self.texts.keys().cloned().collect::<Vec<_>>() {
            let Some(changes) = edit["changes"][self.uri(&name)].as_array() else { continue };
            let mut text = self.text(&name).to_owned();
            for change in changes.iter().rev() {
                let [start, end] = ["start", "end"].map(|end| offset_of(&text, &change["range"][end]));
                text.replace_range(start..end, change["newText"].as_str().unwrap());
            }
            self.set(&name, text);
        }
    }

    /// Takes in one message. It is returned if it answers a request.
    fn hear(&mut self) -> Option<Response> {
        let Ok(message) = self.output.recv_timeout(PATIENCE) else {
            panic!("nothing more came: {:#?}", self.diagnostics)
        };
        match message {
            Message::Response(response) => return Some(response),
            Message::Notification(own) if own.method == "textDocument/publishDiagnostics" => {
                let diagnostics = own.params["diagnostics"].as_array().unwrap().clone();
                self.diagnostics.insert(own.params["uri"].as_str().unwrap().into(), diagnostics);
            }
            Message::Notification(own) => self.heard.push((own.method, own.params)),
            Message::Request(own) => {
                self.apply(&own.params["edit"]);
                Message::from(Response::new_ok(own.id, json!({ "applied": true }))).write(&mut self.input).unwrap();
                self.heard.push((own.method, own.params));
            }
        }
        None
    }

    pub fn until(&mut self, condition: impl Fn(&Self) -> bool) {
        while !condition(self) {
            self.hear();
        }
    }

    /// Waits for the next message of that method, and returns its parameters.
    pub fn next(&mut self, method: &str) -> Value {
        self.until(|editor| editor.heard.iter().any(|(own, _)| own == method));
        self.heard.remove(self.heard.iter().position(|(own, _)| own == method).unwrap()).1
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        Message::from(Request::new(self.requests.into(), method.into(), params)).write(&mut self.input).unwrap();
        std::iter::repeat_with(|| self.hear()).flatten().next().unwrap().response_result.unwrap()
    }

    /// A request about the whole of a file.
    pub fn ask(&mut self, method: &str, name: &str) -> Vec<Value> {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9999, "character": 0 } });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "range": range });
        self.request(&format!("textDocument/{method}"), params).as_array().unwrap().clone()
    }

    pub fn ask_at(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": self.position(name, marked) });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Asks again and again, for an answer that waits on a check.
    pub fn eventually<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> T {
        let limit = std::time::Instant::now() + PATIENCE;
        loop {
            if let Some(outcome) = attempt(self) {
                return outcome;
            }
            assert!(std::time::Instant::now() < limit, "it never happened");
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }

    pub fn diagnostics(&self, name: &str) -> &[Value] {
        self.diagnostics.get(&self.uri(name)).map_or(&[], Vec::as_slice)
    }

    /// Waits until the file has just these codes, and returns its diagnostics.
    pub fn until_codes(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        self.until(|editor| {
            editor.diagnostics(name).iter().map(|own| own["code"].as_str().unwrap()).eq(codes.iter().copied())
        });
        self.diagnostics(name).into()
    }

    /// Applies the first quick fix in a file, once there is one.
    pub fn fix(&mut self, name: &str) {
        let action =
            self.eventually(|editor| editor.ask("codeAction", name).into_iter().find(|own| own["kind"] == "quickfix"));
        self.apply(&action["edit"]);
    }
}
