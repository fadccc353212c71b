//! Opens the user's editor at a line. No shell is involved: a file's name is only ever one argument.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::base::diagnostic::{Code, Diagnostic};

struct Editor {
    /// The names that its program goes by.
    programs: &'static [&'static str],
    /// How it is told of a place.
    arguments: &'static str,
}

/// The first of these that is installed is used.
const EDITORS: [Editor; 4] = [
    Editor { programs: &["code", "codium", "code-insiders"], arguments: "--goto {file}:{line}:{column}" },
    Editor { programs: &["zed", "zeditor"], arguments: "{file}:{line}:{column}" },
    Editor { programs: &["subl"], arguments: "{file}:{line}:{column}" },
    Editor {
        programs: &["rustrover", "clion", "idea", "rider", "pycharm", "rustrover64", "clion64", "idea64", "rider64"],
        arguments: "--line {line} --column {column} {file}",
    },
];

const EXAMPLE_COMMAND: &str = if cfg!(windows) {
    "notepad {file}"
} else if cfg!(target_os = "macos") {
    "open -t {file}"
} else {
    "gvim +{line} {file}"
};

fn arguments_of(program: &str) -> Option<&'static str> {
    let name = Path::new(program).file_stem()?.to_str()?;
    EDITORS.iter().find(|editor| editor.programs.contains(&name)).map(|editor| editor.arguments)
}

/// The words of `command`, with the place filled in. A known editor's bare name is enough.
fn words(command: &str, file: &Path, line: usize, column: usize) -> Option<Vec<OsString>> {
    // On Windows a backslash is part of a path, not an escape.
    let escaped = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
    let mut words = shlex::split(&escaped)?;
    if !command.contains("{file}") {
        words.extend(arguments_of(words.first()?).unwrap_or("{file}").split(' ').map(str::to_owned));
    }
    let fill = |word: &String| {
        let word = word.replace("{line}", &line.to_string()).replace("{column}", &column.to_string());
        word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(file.as_os_str())
    };
    Some(words.iter().map(fill).collect())
}

/// The command for `$VISUAL` or `$EDITOR` if that is a known editor, and otherwise for any known one that is installed.
fn installed_editor() -> Option<String> {
    let preferred = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| shlex::split(&std::env::var(name).ok()?)?.into_iter().next());
    let known = EDITORS.iter().flat_map(|editor| editor.programs).map(|name| name.to_string());
    let is_usable = |program: &String| arguments_of(program).is_some() && which::which(program).is_ok();
    let program = preferred.chain(known).find(is_usable)?;
    Some(shlex::try_quote(&program).ok()?.into())
}

/// With an empty `command`, this uses a known editor if one is installed, and otherwise the system's choice.
pub fn open(command: &str, file: &Path, line: usize, column: usize) -> Result<(), Diagnostic> {
    let fault = |cause: String| {
        let help = format!("set the editor command in the View menu, for example: {EXAMPLE_COMMAND}");
        Diagnostic::error(Code::Editor, format!("cannot open an editor: {cause}")).with_help(help)
    };
    let command = if command.trim().is_empty() { installed_editor() } else { Some(command.to_owned()) };
    let Some(command) = command else {
        return open::that_detached(file).map_err(|error| fault(error.to_string()));
    };
    let words =
        words(&command, file, line, column).ok_or_else(|| fault(format!("`{command}` has an unclosed quote")))?;
    let program = which::which(&words[0]).map_err(|_| fault(format!("`{}` is not installed", words[0].display())))?;
    let mut child = Command::new(program)
        .args(&words[1..])
        .stdin(Stdio::null())
        .spawn()
        .map_err(|error| fault(error.to_string()))?;
    std::thread::spawn(move || match child.wait() {
        Ok(status) => log::debug!("the editor's command has ended: {status}"),
        Err(error) => log::warn!("cannot wait for the editor: {error}"),
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_one_argument_whatever_is_in_it() {
        let of = |command| words(command, Path::new("/a b/$(x);{line}.frag"), 12, 3).unwrap();
        assert_eq!(of("code"), ["code", "--goto", "/a b/$(x);{line}.frag:12:3"]);
        assert_eq!(of("/opt/clion.sh"), ["/opt/clion.sh", "--line", "12", "--column", "3", "/a b/$(x);{line}.frag"]);
        assert_eq!(of("'my ed' +{line} {file}"), ["my ed", "+12", "/a b/$(x);{line}.frag"]);
    }
}
