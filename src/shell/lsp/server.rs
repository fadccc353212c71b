//! The thread that talks to the editor.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use super::buffers::Buffers;
use super::lanes::{Findings, Job};
use super::problems::Problems;
use super::protocol::{path_of, position};
use super::subject::{Options, Subject};
use super::windows::{self, Windows};
use crate::base::diagnostic::Diagnostic;
use crate::base::link::{PeerEvent, PeerId, ToEditor};

pub const OPEN_WINDOW: &str = "relight.openWindow";
/// The protocol's numbers for the kinds of a message to the user.
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

pub enum Event {
    Editor(Message),
    /// The editor has closed its end.
    Ended,
    Window(PeerEvent<ToEditor>),
    NoGl(Diagnostic),
    /// The subjects of each open file.
    Subjects(Vec<(PathBuf, Vec<Subject>)>),
    /// What a lane has found in a revision of a subject.
    Found(u64, Subject, Findings),
}

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "documentSymbolProvider": true,
        "completionProvider": { "triggerCharacters": [".", "@"] },
        "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
        "inlayHintProvider": true,
        "colorProvider": true,
        "executeCommandProvider": { "commands": [OPEN_WINDOW] },
    })
}

pub struct Server {
    send: Box<dyn Fn(Message) + Send>,
    jobs: Sender<Job>,
    can_show: bool,
    can_refresh_hints: bool,
    pub options: Options,
    pub buffers: Buffers,
    /// The file that was changed last.
    focus: Option<PathBuf>,
    revision: Arc<AtomicU64>,
    disk_revision: u64,
    pub subjects: BTreeMap<PathBuf, Vec<Subject>>,
    pub problems: Problems,
    pub windows: Windows,
    requests_sent: i32,
    /// The window that each edit in progress has come from.
    edits: BTreeMap<RequestId, PeerId>,
}

impl Server {
    /// `greeting` holds the parameters of the editor's first request.
    pub fn new(
        send: impl Fn(Message) + Send + 'static,
        greeting: &Value,
        jobs: Sender<Job>,
        events: &Sender<Event>,
    ) -> Self {
        let mut server = Self {
            send: Box::new(send),
            jobs,
            can_show: greeting["capabilities"]["window"]["showDocument"]["support"] == true,
            can_refresh_hints: greeting["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true,
            options: Options::default(),
            buffers: Buffers::new(greeting["capabilities"]["workspace"]["workspaceEdit"]["documentChanges"] == true),
            focus: None,
            revision: Arc::default(),
            disk_revision: 0,
            subjects: BTreeMap::new(),
            problems: Problems::default(),
            windows: Windows::new(events),
            requests_sent: 0,
            edits: BTreeMap::new(),
        };
        match serde_json::from_value::<Option<Options>>(greeting["initializationOptions"].clone()) {
            Ok(options) => server.options = options.unwrap_or_default(),
            Err(error) => server.tell(WARNING, &format!("relight cannot read its options: {error}")),
        }
        let workspace = greeting["rootUri"].as_str().and_then(path_of);
        let base = workspace.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        for folder in &mut server.options.include_folders {
            *folder = base.join(&folder);
        }
        server.options.workspace = workspace;
        server
    }

    /// Returns whether the editor has asked it to shut down before it ended.
    pub fn serve(mut self, inbox: &Receiver<Event>) -> bool {
        let mut is_shut_down = false;
        for event in inbox {
            match event {
                Event::Ended => break,
                Event::Editor(Message::Notification(own)) if own.method == "exit" => break,
                Event::Editor(Message::Notification(own)) => self.note(&own),
                Event::Editor(Message::Request(own)) if own.method == "shutdown" => {
                    is_shut_down = true;
                    (self.send)(Response::new_ok(own.id, ()).into());
                }
                Event::Editor(Message::Request(own)) => self.respond(own),
                Event::Editor(Message::Response(own)) => self.take_answer(own),
                Event::Window(event) => self.hear_window(event),
                Event::NoGl(fault) => {
                    self.tell(
                        WARNING,
                        &format!("relight has no OpenGL, so it finds only some errors: {}", fault.message),
                    );
                }
                Event::Subjects(subjects) => {
                    self.problems.keep_only(|subject| subjects.iter().any(|(_, own)| own.contains(subject)));
                    self.subjects = subjects.into_iter().collect();
                    self.publish();
                }
                Event::Found(revision, subject, findings) => self.take_findings(revision, subject, findings),
            }
        }
        // This calls off the check that is running.
        self.revision.fetch_add(1, Ordering::Relaxed);
        is_shut_down
    }

    fn notify(&self, method: &str, params: Value) {
        (self.send)(Notification::new(method.into(), params).into());
    }

    fn tell(&self, kind: u8, message: &str) {
        self.notify("window/showMessage", json!({ "type": kind, "message": message }));
    }

    fn ask(&mut self, method: &str, params: Value) -> RequestId {
        self.requests_sent += 1;
        (self.send)(Request::new(self.requests_sent.into(), method.into(), params).into());
        self.requests_sent.into()
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        let response = match catch_unwind(AssertUnwindSafe(|| self.answer(&method, &params))) {
            Ok(Some(result)) => Response::new_ok(id, result),
            Ok(None) => Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("relight has no `{method}`")),
            Err(_) => Response::new_err(
                id,
                ErrorCode::InternalError as i32,
                "relight has a bug that this text has found".into(),
            ),
        };
        (self.send)(response.into());
    }

    fn note(&mut self, Notification { method, params }: &Notification) {
        let Some(uri) = params["textDocument"]["uri"].as_str() else { return };
        let last_change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        let text = last_change.unwrap_or(&params["textDocument"])["text"].as_str();
        match (method.as_str(), text) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.focus = self.buffers.set(uri, text, params["textDocument"]["version"].as_i64())
            }
            ("textDocument/didSave", _) => self.buffers.note_saved(uri),
            ("textDocument/didClose", _) => self.buffers.close(uri),
            _ => return,
        }
        self.disk_revision += u64::from(method != "textDocument/didChange");
        self.windows.tell_buffers(&self.buffers, self.can_show);
        self.check();
    }

    fn check(&mut self) {
        let mut open: Vec<_> = self.buffers.iter().map(|(_, buffer)| Arc::clone(&buffer.file)).collect();
        open.sort_by_key(|file| Some(&file.path) != self.focus.as_ref());
        let job = Job {
            revision: self.revision.fetch_add(1, Ordering::Relaxed) + 1,
            newest_revision: Arc::clone(&self.revision),
            disk_revision: self.disk_revision,
            open,
            texts: self.buffers.texts(),
            options: self.options.clone(),
            windows: self.windows.all.values().map(|window| window.shown.clone()).collect(),
        };
        if self.jobs.send(job).is_err() {
            log::warn!("the quick lane has ended");
        }
    }

    fn take_findings(&mut self, revision: u64, subject: Subject, findings: Findings) {
        let is_thorough = matches!(findings, Findings::Thorough(..));
        if is_thorough && revision != self.revision.load(Ordering::Relaxed) {
            return;
        }
        self.problems.note(revision, subject, findings);
        self.publish();
        if is_thorough {
            self.refresh_hints();
        }
    }

    fn publish(&mut self) {
        for params in self.problems.news(&self.buffers) {
            self.notify("textDocument/publishDiagnostics", params);
        }
    }

    fn refresh_hints(&mut self) {
        if self.can_refresh_hints {
            self.ask("workspace/inlayHint/refresh", Value::Null);
        }
    }

    fn hear_window(&mut self, event: PeerEvent<ToEditor>) {
        match event {
            PeerEvent::Joined(window) => {
                self.windows.all.entry(window).or_default();
                self.windows.tell_buffers(&self.buffers, self.can_show);
            }
            PeerEvent::Left(window) => {
                self.windows.all.remove(&window);
                self.refresh_hints();
                self.check();
            }
            PeerEvent::Said(window, ToEditor::Shader(shown)) => {
                self.windows.all.entry(window).or_default().shown = shown;
                self.check();
            }
            PeerEvent::Said(window, ToEditor::Probe(values)) => {
                self.windows.all.entry(window).or_default().probed = values;
                self.refresh_hints();
            }
            PeerEvent::Said(_, ToEditor::Show { path, line, column }) => {
                let Some(file) = self.buffers.file(&path) else { return };
                let start = file.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(file.text.len());
                let on_line = file.text[start..].lines().next().unwrap_or_default().chars();
                let at =
                    position(&file, start + on_line.take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>());
                let uri = self.buffers.uri_of(&path);
                self.ask(
                    "window/showDocument",
                    json!({ "uri": uri, "takeFocus": true, "selection": { "start": at, "end": at } }),
                );
            }
            PeerEvent::Said(window, ToEditor::Edit(changes)) => {
                match windows::workspace_edit(&self.buffers, &changes) {
                    Ok(edit) => {
                        let id = self.ask("workspace/applyEdit", json!({ "label": "relight", "edit": edit }));
                        self.edits.insert(id, window);
                    }
                    Err(reason) => self.windows.refuse(window, reason),
                }
            }
        }
    }

    fn take_answer(&mut self, Response { id, response_result }: Response) {
        let is_applied = response_result.is_ok_and(|result| result["applied"] == true);
        if let Some(window) = self.edits.remove(&id).filter(|_| !is_applied) {
            self.windows.refuse(window, "the editor has not made the edit".into());
        }
    }

    pub fn open_window(&self, uri: &str) {
        let subject = self.buffers.at(uri).and_then(|buffer| self.subjects.get(&buffer.file.path)?.first());
        let Some(subject) = subject else { return self.tell(INFORMATION, "relight finds no shader in this file") };
        if self.windows.all.values().any(|window| window.shown.paths == subject.paths) {
            self.tell(INFORMATION, "A window of relight shows this shader already");
        } else if let Err(error) = windows::open(subject) {
            self.tell(WARNING, &format!("relight cannot open its window: {error}"));
        }
    }
}
