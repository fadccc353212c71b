//! Opens the user's editor at a line. No shell is involved: a file's name is only ever one argument.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::shell::ui::EditorChoice;

/// An editor that ends with an error within this time has never shown its window.
const STARTING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Habitat {
    /// It is used with no question asked, if it is installed.
    Preferred,
    Window,
    Terminal,
}

struct Editor {
    title: &'static str,
    /// The names that its program goes by.
    programs: &'static [&'static str],
    /// How it is told of a place.
    arguments: &'static str,
    habitat: Habitat,
}

const fn editor(
    title: &'static str,
    programs: &'static [&'static str],
    arguments: &'static str,
    habitat: Habitat,
) -> Editor {
    Editor { title, programs, arguments, habitat }
}

const JETBRAINS: &[&str] =
    &["rustrover", "clion", "idea", "rider", "pycharm", "rustrover64", "clion64", "idea64", "rider64"];
const EDITORS: [Editor; 17] = [
    editor("VS Code", &["code", "codium", "code-insiders"], "--goto {file}:{line}:{column}", Habitat::Preferred),
    editor("Zed", &["zed", "zeditor"], "{file}:{line}:{column}", Habitat::Preferred),
    editor("Sublime Text", &["subl"], "{file}:{line}:{column}", Habitat::Preferred),
    editor("A JetBrains IDE", JETBRAINS, "--line {line} --column {column} {file}", Habitat::Preferred),
    editor("Kate", &["kate"], "--line {line} --column {column} {file}", Habitat::Window),
    editor("GNOME's editor", &["gnome-text-editor", "gedit"], "+{line} {file}", Habitat::Window),
    editor("Geany", &["geany"], "+{line} {file}", Habitat::Window),
    editor("Mousepad", &["mousepad"], "--line {line} {file}", Habitat::Window),
    editor("Emacs", &["emacs"], "+{line}:{column} {file}", Habitat::Window),
    editor("gVim", &["gvim", "mvim"], "+{line} {file}", Habitat::Window),
    editor("Notepad++", &["notepad++"], "-n{line} -c{column} {file}", Habitat::Window),
    editor("Notepad", &["notepad"], "{file}", Habitat::Window),
    editor("Neovim", &["nvim"], "+{line} {file}", Habitat::Terminal),
    editor("Vim", &["vim", "vi"], "+{line} {file}", Habitat::Terminal),
    editor("Helix", &["hx", "helix"], "{file}:{line}:{column}", Habitat::Terminal),
    editor("nano", &["nano"], "+{line} {file}", Habitat::Terminal),
    editor("micro", &["micro"], "+{line} {file}", Habitat::Terminal),
];
/// Each terminal, with the words after which it takes a program and its arguments.
const TERMINALS: [&[&str]; 10] = [
    &["gnome-terminal", "--"],
    &["konsole", "-e"],
    &["xfce4-terminal", "-x"],
    &["kitty", "--"],
    &["alacritty", "-e"],
    &["ghostty", "-e"],
    &["wezterm", "start", "--"],
    &["foot", "--"],
    &["x-terminal-emulator", "-e"],
    &["xterm", "-e"],
];

fn known(program: &str) -> Option<&'static Editor> {
    let name = Path::new(program).file_stem()?.to_str()?;
    EDITORS.iter().find(|editor| editor.programs.contains(&name))
}

fn is_installed(program: &str) -> bool {
    which::which(program).is_ok()
}

/// The words that run a program in a terminal of its own. Windows gives one to any program that asks.
fn terminal() -> Option<&'static [&'static str]> {
    if cfg!(windows) {
        return Some(&[]);
    }
    TERMINALS.into_iter().find(|words| is_installed(words[0]))
}

/// The editors that can be started on this machine.
pub fn installed() -> Vec<EditorChoice> {
    let mut choices = Vec::new();
    let has_terminal = terminal().is_some();
    for editor in EDITORS.iter().filter(|editor| has_terminal || editor.habitat != Habitat::Terminal) {
        if let Some(program) = editor.programs.iter().find(|program| is_installed(program)) {
            let place = if editor.habitat == Habitat::Terminal { ", in a terminal" } else { "" };
            choices.push(EditorChoice { title: format!("{}{place}", editor.title), command: (*program).into() });
        }
    }
    if cfg!(target_os = "macos") {
        choices.push(EditorChoice { title: "TextEdit".into(), command: "open -t {file}".into() });
    }
    choices
}

/// The words of `command`, with the place filled in. A known editor's bare name is enough.
fn words(command: &str, file: &Path, line: usize, column: usize) -> Option<Vec<OsString>> {
    // On Windows a backslash is part of a path, not an escape.
    let escaped = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
    let mut words = shlex::split(&escaped)?;
    if !command.contains("{file}") {
        words.extend(known(words.first()?).map_or("{file}", |editor| editor.arguments).split(' ').map(str::to_owned));
    }
    let fill = |word: &String| {
        let word = word.replace("{line}", &line.to_string()).replace("{column}", &column.to_string());
        word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(file.as_os_str())
    };
    Some(words.iter().map(fill).collect())
}

/// The editor that `$VISUAL` or `$EDITOR` names if it has a window, and otherwise a preferred one that is installed.
fn usual_editor() -> Option<String> {
    let named = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| shlex::split(&std::env::var(name).ok()?)?.into_iter().next());
    let named = named.filter(|program| known(program).is_some_and(|editor| editor.habitat != Habitat::Terminal));
    let preferred = EDITORS.iter().filter(|editor| editor.habitat == Habitat::Preferred);
    let preferred = preferred.flat_map(|editor| editor.programs).map(|name| name.to_string());
    let program = named.chain(preferred).find(|program| is_installed(program))?;
    Some(shlex::try_quote(&program).ok()?.into())
}

/// An empty `command` stands for the usual editor. The error says why the user has to choose one, and `on_failure` is
/// told the same of an editor that gives up as it starts.
pub fn open(
    command: &str,
    (file, line, column): (&Path, usize, usize),
    on_failure: impl FnOnce(String) + Send + 'static,
) -> Result<(), String> {
    let chosen = Some(command.to_owned()).filter(|command| !command.trim().is_empty());
    let command =
        chosen.or_else(usual_editor).ok_or("Choose an editor. relight remembers it, and the View menu changes it.")?;
    let mut words = words(&command, file, line, column).ok_or(format!("`{command}` has an unclosed quote."))?;
    let name = words[0].to_string_lossy().into_owned();
    words[0] = which::which(&words[0]).map_err(|_| format!("`{name}` is not installed."))?.into();
    // A command that is spelled out is run as it is: it may be meant to reach an editor that is already running.
    let needs_terminal =
        !command.contains("{file}") && known(&name).is_some_and(|own| own.habitat == Habitat::Terminal);
    if needs_terminal {
        let terminal = terminal().ok_or(format!("`{name}` needs a terminal, and none has been found."))?;
        words.splice(0..0, terminal.iter().map(OsString::from));
    }
    let mut process = Command::new(&words[0]);
    process.args(&words[1..]);
    if !needs_terminal {
        process.stdin(Stdio::null());
    }
    #[cfg(windows)]
    if needs_terminal {
        const CREATE_NEW_CONSOLE: u32 = 0x10;
        std::os::windows::process::CommandExt::creation_flags(&mut process, CREATE_NEW_CONSOLE);
    }
    let started = Instant::now();
    let mut child = process.spawn().map_err(|error| format!("`{name}` could not be started: {error}."))?;
    std::thread::spawn(move || match child.wait() {
        Ok(status) if !status.success() && started.elapsed() < STARTING_TIME => {
            log::info!("the editor has given up: {status}");
            on_failure(format!("`{name}` ended as soon as it had started."));
        }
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
