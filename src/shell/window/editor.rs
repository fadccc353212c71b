//! Opens the user's editor at a line. No shell is involved: a file's name is only ever one argument.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::base::diagnostic::{Code, Diagnostic};

/// The names of an editor's program, and how it is told of a place. The first that is installed is used.
const EDITORS: [(&[&str], &str); 4] = [
    (&["code", "codium", "code-insiders"], "--goto {file}:{line}:{column}"),
    (&["zed", "zeditor"], "{file}:{line}:{column}"),
    (&["subl"], "{file}:{line}:{column}"),
    (
        &["rustrover", "clion", "idea", "rider", "pycharm", "rustrover64", "clion64", "idea64", "rider64"],
        "--line {line} --column {column} {file}",
    ),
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
    EDITORS.iter().find(|(names, _)| names.contains(&name)).map(|editor| editor.1)
}

/// The words of `command`, with the place filled in. A known editor's bare name is enough.
fn words(command: &str, file: &Path, line: usize, column: usize) -> Option<Vec<OsString>> {
    // On Windows a backslash is part of a path, not an escape.
    let mut words = shlex::split(&if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() })?;
    if !command.contains("{file}") {
        words.extend(arguments_of(words.first()?).unwrap_or("{file}").split(' ').map(str::to_owned));
    }
    let fill = |word: &String| {
        let word = word.replace("{line}", &line.to_string()).replace("{column}", &column.to_string());
        word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(file.as_os_str())
    };
    Some(words.iter().map(fill).collect())
}

/// With an empty `command`: `$VISUAL` or `$EDITOR` if it is a known one, any known one, or the system's choice.
pub fn open(command: &str, file: &Path, line: usize, column: usize) -> Result<(), Diagnostic> {
    let fault = |cause: String| {
        let help = format!("set the editor command in the View menu, for example: {EXAMPLE_COMMAND}");
        Diagnostic::error(Code::Editor, format!("cannot open an editor: {cause}")).with_help(help)
    };
    let preferred = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| shlex::split(&std::env::var(name).ok()?)?.into_iter().next());
    let known = EDITORS.iter().flat_map(|editor| editor.0).map(|name| name.to_string());
    let mut installed =
        preferred.chain(known).filter(|program| arguments_of(program).is_some() && which::which(program).is_ok());
    let Some(command) = Some(command.to_owned())
        .filter(|command| !command.trim().is_empty())
        .or_else(|| Some(shlex::try_quote(&installed.next()?).ok()?.into()))
    else {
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
    std::thread::spawn(move || child.wait());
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
