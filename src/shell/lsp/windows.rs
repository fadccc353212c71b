//! The server's side of the link to windows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::process::{Command, Stdio};
use std::sync::mpsc::Sender;

use serde_json::{Value, json};

use super::buffers::Buffers;
use super::protocol::range;
use super::server::Event;
use super::subject::Subject;
use crate::base::link::{self, LineValue, Link, PeerId, Shown, TextChange, ToWindow};
use crate::base::paths::file_name;
use crate::lang::source::File;
use crate::model::store::state::UserFolders;

#[derive(Default)]
pub struct Window {
    pub shown: Shown,
    pub probed: Vec<LineValue>,
}

pub struct Windows {
    link: Option<Link<ToWindow>>,
    pub all: BTreeMap<PeerId, Window>,
}

impl Windows {
    pub fn new(events: &Sender<Event>) -> Self {
        let events = events.clone();
        let link = UserFolders::find().map_err(|fault| fault.message).and_then(|folders| {
            Link::open(&folders.state, move |event| _ = events.send(Event::Window(event)))
                .map_err(|error| error.to_string())
        });
        let link = link.inspect_err(|cause| log::warn!("no window can reach this server: {cause}")).ok();
        Self { link, all: BTreeMap::new() }
    }

    pub fn tell_buffers(&self, buffers: &Buffers, can_show: bool) {
        let Some(link) = self.link.as_ref().filter(|_| !self.all.is_empty()) else { return };
        let unsaved = buffers.iter().filter(|(_, buffer)| buffer.is_unsaved);
        link.send_to_all(&ToWindow::Buffers(link::Buffers {
            open: buffers.iter().map(|(path, _)| path.clone()).collect(),
            unsaved: unsaved.map(|(path, buffer)| (path.clone(), buffer.file.text.clone())).collect(),
            can_show,
        }));
    }

    pub fn refuse(&self, window: PeerId, reason: String) {
        if let Some(link) = &self.link {
            link.send(window, ToWindow::Refused(reason));
        }
    }
}

/// Starts a window that outlives the server.
pub fn open(subject: &Subject) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    for folder in &subject.include_folders {
        command.arg("-I").arg(folder);
    }
    command.args(subject.defines.iter().map(|define| format!("-D{define}")));
    command.args(subject.program.iter().map(|program| format!("--program={program}")));
    command.args(subject.real_paths());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // The server's own streams carry the protocol.
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// The workspace edit that makes a window's changes, or why it cannot be made.
pub fn workspace_edit(buffers: &Buffers, changes: &[TextChange]) -> Result<Value, String> {
    let mut by_uri = BTreeMap::new();
    for change @ TextChange { path, after, .. } in changes {
        let file = buffers.file(path).ok_or_else(|| format!("{} cannot be read", file_name(path)))?;
        change.check(&file.text)?;
        let edit = |(span, text)| json!({ "range": range(&file, span), "newText": text });
        by_uri.insert(buffers.uri_of(path), differences(&file, after).into_iter().map(edit).collect::<Vec<_>>());
    }
    Ok(buffers.workspace_edit(by_uri))
}

/// The edits are kept small, so that the editor's cursor and marks stay where they are.
fn differences(file: &File, after: &str) -> Vec<(Range<usize>, String)> {
    let (old, new): (Vec<&str>, Vec<&str>) = (file.text.lines().collect(), after.lines().collect());
    if old.len() != new.len() {
        let line_end = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
        let last_end = if file.text.ends_with('\n') { line_end } else { "" };
        return vec![narrowed(0, &file.text, &(new.join(line_end) + last_end))];
    }
    let changed = (0..old.len()).filter(|&line| old[line] != new[line]);
    changed.map(|line| narrowed(file.line_starts()[line], old[line], new[line])).collect()
}

/// `old` starts at `start`. What both begin and end with is left out.
fn narrowed(start: usize, old: &str, new: &str) -> (Range<usize>, String) {
    let same_bytes = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let head = same_bytes(&mut old.chars().zip(new.chars()));
    let tail = same_bytes(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
    (start + head..start + old.len() - tail, new[head..new.len() - tail].into())
}
