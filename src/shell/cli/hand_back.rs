//! The commands that take the values back to the user's own program.

use std::process::ExitCode;

use super::opened::Opened;
use super::scene::Scene;
use super::{Outcome, report};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::shown_path;
use crate::lab::values::{Form, as_code};
use crate::model::params::Param;
use crate::model::store::FileEdit;

pub fn values(scene: &Scene, form: Form) -> Outcome {
    let (_, document) = Opened::new(scene)?.checked()?;
    if let Some(opened) = document.scene() {
        report::say(as_code(opened, scene.size(), form).trim_end());
    }
    Ok(ExitCode::SUCCESS)
}

/// A value that has been named and has no place to go to is an error, and then nothing is written.
pub fn write(scene: &Scene) -> Outcome {
    let (_, document) = Opened::new(scene)?.checked()?;
    let is_homeless = |param: &&Param| scene.sets(&param.name) && !document.has_source(param);
    if let Some(param) = document.params().into_iter().flat_map(|params| &params.list).find(is_homeless) {
        let message = format!(
            "neither a host nor an initialiser sets the uniform `{}`, so there is nowhere to write it",
            param.name
        );
        let help = "name the program with `--host`, or get code to paste from `relight values`".to_owned();
        return Err(Diagnostic::error(Code::Unwritable, message).in_file(document.main()).with_help(help).into());
    }
    let edits = document.edits_to_source()?;
    FileEdit::apply_all(&edits)?;
    let names: Vec<String> = edits.iter().map(|edit| shown_path(&edit.path)).collect();
    report::say(&if names.is_empty() {
        "Nothing differs from the source.".into()
    } else {
        format!("Wrote {}.", names.join(" and "))
    });
    Ok(ExitCode::SUCCESS)
}
