//! The command line: a thin shell over [`Document`].

mod args;
mod check;
mod commands;
mod hand_back;
mod info;
mod mark;
mod opened;
mod render;
mod report;
mod scene;
mod values;

use std::process::ExitCode;

use clap::Parser;

use crate::base::diagnostic::{Code, Diagnostic};
use args::{Cli, Command, PresetCommand};

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    crate::render::gpu::rehearsal::enable();
    let outcome = match cli.command {
        None => commands::window(cli.window),
        Some(Command::New { dir, from }) => commands::new(&dir, &from),
        Some(Command::Render { scene, output, view, animation }) => render::render(&scene, &output, &view, &animation),
        Some(Command::Info { json, device }) => info::info(device.gpu.as_deref(), json),
        Some(Command::Lsp { device, .. }) => crate::shell::lsp::run(device.gpu.as_deref()).map_err(Faults::from),
        Some(Command::Rehearse { device }) => commands::rehearse(device.gpu.as_deref()),
        Some(Command::Completions { shell }) => commands::completions(shell),
        Some(Command::Probe { scene, pixel, json }) => commands::probe(&scene, pixel, json),
        Some(Command::Plot { scene, of }) => commands::plot(&scene, of.as_deref()),
        Some(Command::Check { scene, json, strict, fix }) => {
            check::check(&scene, check::Options { is_json: json, is_strict: strict, fixes: fix })
        }
        Some(Command::Mark { solution, answers, device }) => mark::mark(&solution, &answers, device.gpu.as_deref()),
        Some(Command::Values { scene, form }) => hand_back::values(&scene, form),
        Some(Command::Write { scene }) => hand_back::write(&scene),
        Some(Command::Inspect { scene, json }) => commands::inspect(&scene, json),
        Some(Command::Preset(PresetCommand::List { scene })) => commands::list_presets(&scene),
        Some(Command::Preset(PresetCommand::Save { name, scene, force })) => {
            commands::save_preset(&name, &scene, force)
        }
    };
    outcome.unwrap_or_else(|Faults(faults)| {
        crate::base::diagnostic::print(&faults);
        status(&faults, false)
    })
}

type Outcome = Result<ExitCode, Faults>;

/// Why a command stopped. It has at least one error.
struct Faults(Vec<Diagnostic>);

impl From<Diagnostic> for Faults {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

/// The exit status is 2 for a wrong call, 1 for any other failure, and 0 for none.
fn status(diagnostics: &[Diagnostic], is_strict: bool) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for failure in diagnostics.iter().filter(|diagnostic| is_strict || diagnostic.is_error()) {
        if failure.code == Code::WrongCall {
            return ExitCode::from(2);
        }
        status = ExitCode::from(1);
    }
    status
}
