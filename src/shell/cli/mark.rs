//! The `mark` command: the verdict of the lesson's panel, for many answers at once.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Outcome, report};
use crate::base::diagnostic::{self, Diagnostic};
use crate::base::paths::shown_path;
use crate::lab::marking::{self, Mark};
use crate::lang::analysis::Request;
use crate::lang::source::{Disk, Reader};
use crate::render::document::Document;
use crate::render::gpu::Gpu;

pub fn mark(solution: &Path, answers: &[PathBuf], gpu: Option<&str>) -> Outcome {
    let absolute = |path: &Path| std::path::absolute(path).map_err(|error| Diagnostic::unreadable(path, &error));
    let solution = absolute(solution)?;
    let mut gpu = Gpu::for_command(gpu)?;
    // An answer that was handed in alone still finds the lesson's includes.
    let request =
        Request { include_folders: solution.parent().map(Path::to_owned).into_iter().collect(), ..Request::default() };
    let mut status = ExitCode::SUCCESS;
    for answer in answers {
        let answer = absolute(answer)?;
        if gpu.reset().is_some() {
            let driver = gpu.driver.clone();
            // A thread can have only one context.
            drop(gpu);
            gpu = Gpu::new(&driver)?;
        }
        let mut document = Document::new(Request { paths: vec![answer.clone()], ..request.clone() });
        document.settle(&mut gpu);
        let is_solution = |path: &Path| Disk.identity(path) == Disk.identity(&solution);
        if !is_solution(&answer) && document.sources.files().iter().any(|file| is_solution(&file.path)) {
            report::say(&format!("{}: includes the solution", shown_path(&answer)));
            status = ExitCode::FAILURE;
            continue;
        }
        let errors: Vec<Diagnostic> = document.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
        diagnostic::print(&errors);
        let mark = errors.is_empty().then(|| marking::mark(&mut gpu, &document, &solution, &|_| true)).flatten();
        if !mark.as_ref().is_some_and(Mark::is_pass) {
            status = ExitCode::FAILURE;
        }
        let verdict = match mark {
            Some(Mark::Broken(fault)) => return Err(fault.into()),
            Some(mark) if mark.is_pass() => "right".to_owned(),
            Some(Mark::Views { matching, all }) => format!("wrong, {matching} of {all} views match"),
            None => "gives no picture".to_owned(),
        };
        report::say(&format!("{}: {verdict}", shown_path(&answer)));
        gpu.tidy();
    }
    Ok(status)
}
