//! The window's side of the link to editors: their unsaved text comes in, and edits and probed values go out.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::Playground;
use super::event::{Event, Outbox};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::link::{Buffers, LineValue, Link, PeerEvent, PeerId, Shown, TextChange, ToEditor, ToWindow};
use crate::lab::probe::{Probed, Reading};
use crate::lang::source::{Disk, File, Reader, Unsaved};
use crate::model::store::FileEdit;

pub struct Editors {
    link: Option<Link<ToEditor>>,
    buffers: BTreeMap<PeerId, Buffers>,
    /// The last unsaved texts that compiled, which the window goes back to while the newest do not.
    last_good: Unsaved,
    /// What the editors have been told.
    shown: Shown,
    probed: Vec<LineValue>,
}

impl Editors {
    pub fn new(state_folder: &Path, outbox: &Outbox) -> Self {
        let outbox = outbox.clone();
        let link = Link::open(state_folder, move |event| outbox.post(Event::Editor(event)));
        let link = link.inspect_err(|error| log::warn!("no editor can reach this window: {error}")).ok();
        Self {
            link,
            buffers: BTreeMap::new(),
            last_good: Unsaved::default(),
            shown: Shown::default(),
            probed: Vec::new(),
        }
    }

    fn send(&self, editor: PeerId, message: ToEditor) {
        if let Some(link) = &self.link {
            link.send(editor, message);
        }
    }

    /// An editor with unsaved text for the file goes before one that merely has it open.
    fn with_open(&self, path: &Path) -> Option<PeerId> {
        let identity = Disk.identity(path);
        let holders = self.buffers.iter().filter(|(_, own)| own.open.contains(&identity));
        holders.min_by_key(|(_, own)| own.unsaved_text(&identity).is_none()).map(|(editor, _)| *editor)
    }

    /// Edits each file in the editor that has it open, so that they never fight its text. The others are edited on disk.
    pub fn apply(&self, edits: &[FileEdit]) -> Result<(), Diagnostic> {
        let mut on_disk = Vec::new();
        let mut by_editor: BTreeMap<PeerId, Vec<TextChange>> = BTreeMap::new();
        for edit in edits {
            let text = |bytes: &Option<Vec<u8>>| Some(File::new(&edit.path, bytes.clone()?).text);
            let (Some(editor), Some(before), Some(after)) =
                (self.with_open(&edit.path), text(&edit.before), text(&edit.after))
            else {
                on_disk.push(edit.clone());
                continue;
            };
            let change = TextChange { path: edit.path.clone(), before, after };
            // The editor looks again, but by then the other files have been written.
            if let Some(typed) = self.buffers[&editor].unsaved_text(&Disk.identity(&edit.path)) {
                change.check(typed).map_err(|reason| Diagnostic::error(Code::FileChanged, reason))?;
            }
            by_editor.entry(editor).or_default().push(change);
        }
        FileEdit::apply_all(&on_disk)?;
        for (editor, changes) in by_editor {
            self.send(editor, ToEditor::Edit(changes));
        }
        Ok(())
    }

    pub fn close(&mut self) {
        self.link = None;
    }
}

fn line_values(probed: &Probed) -> Vec<LineValue> {
    let value = |reading: &Reading| {
        let place = reading.spot.as_ref()?.place();
        let numbers: Vec<String> = reading.value.iter().map(|number| format!("{number:.3}")).collect();
        let label = format!("{} = {}", reading.variable(), numbers.join(", "));
        Some(LineValue { path: place.file, line: place.line, line_text: place.line_text, label })
    };
    probed.readings.iter().filter(|reading| reading.visit == 1).filter_map(value).collect()
}

impl Playground {
    pub(super) fn hear_editor(&mut self, event: PeerEvent<ToWindow>) {
        match event {
            PeerEvent::Joined(editor) => {
                self.editors.send(editor, ToEditor::Shader(self.editors.shown.clone()));
                self.editors.send(editor, ToEditor::Probe(self.editors.probed.clone()));
                self.editors.buffers.entry(editor).or_default();
            }
            PeerEvent::Said(editor, ToWindow::Buffers(buffers)) => _ = self.editors.buffers.insert(editor, buffers),
            PeerEvent::Said(_, ToWindow::Refused(reason)) => self.fail(Diagnostic::error(Code::FileChanged, reason)),
            PeerEvent::Left(editor) => _ = self.editors.buffers.remove(&editor),
        }
        self.follow_typing();
    }

    /// Has the document read the editors' newest texts.
    pub(super) fn follow_typing(&mut self) {
        let mut unsaved = Unsaved::default();
        let editors = self.editors.buffers.values().filter(|_| !self.state.preferences.ignores_typing);
        for (path, text) in editors.flat_map(|buffers| &buffers.unsaved) {
            unsaved.insert(path, text.as_str().into());
        }
        // What has been saved or closed is no longer there to go back to.
        self.editors.last_good.retain_those_of(&unsaved);
        if let Some(path) = self.state.document.read_from(unsaved) {
            self.note_new_text(&path, Instant::now());
            self.has_news = true;
        }
    }

    pub(super) fn note_good_text(&mut self, files: &[Arc<File>]) {
        let unsaved = &self.state.document.request.unsaved;
        for file in files.iter().filter(|file| unsaved.get(&file.path).is_some()) {
            self.editors.last_good.insert(&file.path, file.text.as_str().into());
        }
    }

    /// Half-typed errors stay in the editor. Returns whether these files, which do not compile, hold such text.
    pub(super) fn passes_over(&mut self, files: &[Arc<File>]) -> bool {
        let document = &mut self.state.document;
        let last_good = &self.editors.last_good;
        let is_half_typed = |file: &Arc<File>| {
            let is_typed = document.request.unsaved.get(&file.path).is_some();
            is_typed && last_good.read(&file.path).ok().as_ref() != Some(&file.bytes)
        };
        if !files.iter().any(is_half_typed) {
            return false;
        }
        // If the files are stale, newer text has come meanwhile.
        if !document.sources.is_stale {
            document.read_from(last_good.clone());
            document.sources.is_stale = true;
        }
        true
    }

    /// Tells the editors what has changed in the shader's files and in the probe.
    pub(super) fn inform_editors(&mut self) {
        let Some(link) = self.editors.link.as_ref().filter(|_| !self.editors.buffers.is_empty()) else { return };
        let document = &self.state.document;
        let shown = Shown {
            paths: document.request.paths.clone(),
            include_folders: document.request.include_folders.clone(),
            defines: document.request.defines.clone(),
            files: document.sources.files().iter().map(|file| file.path.clone()).collect(),
        };
        if shown != self.editors.shown {
            link.send_to_all(&ToEditor::Shader(shown.clone()));
            self.editors.shown = shown;
        }
        let probed = match &self.state.results.measured.probed {
            Some(Ok(probed)) if self.state.lab.probed.is_some() => line_values(probed),
            _ => Vec::new(),
        };
        if probed != self.editors.probed {
            link.send_to_all(&ToEditor::Probe(probed.clone()));
            self.editors.probed = probed;
        }
    }

    /// Asks an editor that has one of the shader's files open to go to a place. Returns whether there is one.
    pub fn show_in_editor(&self, path: &Path, line: usize, column: usize) -> bool {
        let others = self.state.document.sources.files().iter().map(|file| file.path.as_path());
        let mut editors = std::iter::once(path).chain(others).filter_map(|own| self.editors.with_open(own));
        let editor = editors.find(|editor| self.editors.buffers[editor].can_show);
        if let Some(editor) = editor {
            self.editors.send(editor, ToEditor::Show { path: path.into(), line, column });
        }
        editor.is_some()
    }
}
