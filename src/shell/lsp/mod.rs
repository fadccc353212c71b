//! The language server. One thread answers the editor from tokens alone, so that it never waits for a compile. Two lanes
//! have GL contexts: the quick one finds compile errors, and the thorough one does what `relight check` does.

mod buffers;
mod colors;
mod hints;
mod lanes;
mod navigation;
mod problems;
mod protocol;
mod requests;
mod server;
mod subject;
mod windows;

use std::process::ExitCode;
use std::sync::mpsc::channel;

use lsp_server::Connection;
use serde_json::json;

use crate::base::diagnostic::{Code, Diagnostic};
use server::{Event, Server};

pub fn run(gpu_name: Option<&str>) -> Result<ExitCode, Diagnostic> {
    let (connection, _threads) = Connection::stdio();
    let broken = |error| Diagnostic::error(Code::Editor, format!("the editor does not follow the protocol: {error}"));
    let (id, greeting) = connection.initialize_start().map_err(broken)?;
    let info = json!({ "name": "relight", "version": env!("CARGO_PKG_VERSION") });
    let answer = json!({ "capabilities": server::capabilities(), "serverInfo": info });
    connection.initialize_finish(id, answer).map_err(broken)?;

    let (events, inbox) = channel();
    let (jobs, waiting_jobs) = channel();
    let server = Server::new(move |message| _ = connection.sender.send(message), &greeting, jobs, &events);
    let from_editor = events.clone();
    std::thread::spawn(move || {
        let all = connection.receiver.iter().map(Event::Editor).chain([Event::Ended]);
        all.map_while(|event| from_editor.send(event).ok()).count()
    });
    let answering = std::thread::spawn(move || server.serve(&inbox));
    // Some systems give a context only to the main thread. It returns when the server has gone.
    lanes::serve(gpu_name, &waiting_jobs, &events);
    let was_shut_down = answering.join().unwrap_or(false);
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
