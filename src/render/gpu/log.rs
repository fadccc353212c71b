//! Reads drivers' compile and link logs.

use crate::base::diagnostic::Severity;
use crate::base::interface::Stage;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// `None` for the linker.
    pub stage: Option<Stage>,
    pub severity: Severity,
    /// Of the text that the driver got, from 1.
    pub line: Option<usize>,
    /// From 1, counted after the preprocessor has made each run of blanks and comments one space.
    pub column: Option<usize>,
    pub text: String,
    /// The signatures of the overloads that a call could have meant.
    pub candidates: Vec<String>,
}

impl Message {
    fn unplaced(stage: Option<Stage>, severity: Severity, text: &str) -> Self {
        Self { stage, severity, line: None, column: None, text: text.into(), candidates: Vec::new() }
    }

    /// Mesa lists each candidate for a call as an error of its own, at the same place.
    fn is_candidate_for(&self, call: &Self) -> bool {
        call.text.ends_with("candidates are:")
            && (self.line, self.column) == (call.line, call.column)
            && self.text.ends_with(')')
            && !self.text.contains('`')
    }
}

/// How a located line starts. `#` is the source's number, `L` the line, `C` the column, and `S` a word that may give
/// the severity. A space stands for any number of them.
const FORMATS: [&str; 5] = [
    "#:L(C): S:", // Mesa
    "#(L) : S:",  // NVIDIA
    "S: #:L: S)", // AMD, with `error(#228)`
    "S: #:L:",    // AMD, Intel, Apple, ANGLE, Adreno
    "#:L: S:",    // Mali
];

/// Lines that only announce or count the others.
const CHATTER: [&str; 9] = [
    "compilation error",
    "No code generated",
    "failed to compile with the following",
    "compilation terminated",
    "-----",
    "No errors",
    "successfully compiled",
    "shader(s) linked",
    "shader(s) failed to link",
];

/// Linkers' remarks on a vertex output that the next stage does not read. That is valid and usual, since one vertex
/// shader serves many fragment shaders.
const UNREAD_OUTPUT: [&str; 3] = ["not read by", "not consumed by", "is not used by the next"];

/// NVIDIA's link log has a section for each stage, under these headings.
const HEADINGS: [(&str, Stage); 5] = [
    ("Vertex info", Stage::Vertex),
    ("Tessellation control info", Stage::Control),
    ("Tessellation evaluation info", Stage::Evaluation),
    ("Geometry info", Stage::Geometry),
    ("Fragment info", Stage::Fragment),
];

fn read(format: &str, line: &str, stage: Option<Stage>) -> Option<Message> {
    let mut rest = line;
    let mut message = Message::unplaced(stage, Severity::Error, "");
    let mut symbols = format.chars().peekable();
    while let Some(symbol) = symbols.next() {
        let length = match symbol {
            ' ' => rest.len() - rest.trim_start().len(),
            '#' | 'L' | 'C' => {
                let digits = rest.find(|c: char| !c.is_ascii_digit())?;
                let number = rest[..digits].parse().ok()?;
                match symbol {
                    'L' => message.line = Some(number),
                    'C' => message.column = Some(number),
                    _ => {}
                }
                digits
            }
            'S' => {
                let word = rest[..rest.find(*symbols.peek()?)?].to_lowercase();
                if word.len() > 24 || word.contains('\'') {
                    return None;
                }
                if word.contains("warning") {
                    message.severity = Severity::Warning;
                }
                word.len()
            }
            _ => rest.strip_prefix(symbol).map(|_| 1)?,
        };
        rest = rest.get(length..)?;
    }
    Some(Message { text: rest.trim().trim_start_matches("'' :").trim().into(), ..message })
}

/// A log in an unknown format comes back whole, as one message. So a failure always has at least one error.
pub fn parse(log: &str, mut stage: Option<Stage>, has_failed: bool) -> Vec<Message> {
    let log = log.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    let mut messages: Vec<Message> = Vec::new();
    for line in log.lines().map(str::trim) {
        if line.is_empty() || CHATTER.iter().any(|chatter| line.contains(chatter)) {
            continue;
        }
        if let Some((_, own)) = HEADINGS.iter().find(|(heading, _)| line == *heading) {
            stage = Some(*own);
            continue;
        }
        let plain = line.split_once(':').and_then(|(word, text)| match word.to_lowercase().as_str() {
            "error" => Some(Message::unplaced(stage, Severity::Error, text.trim())),
            "warning" => Some(Message::unplaced(stage, Severity::Warning, text.trim())),
            _ => None,
        });
        match (FORMATS.iter().find_map(|format| read(format, line, stage)).or(plain), messages.last_mut()) {
            (Some(message), Some(last)) if message.is_candidate_for(last) => last.candidates.push(message.text),
            (Some(message), _) => messages.push(message),
            (None, Some(last)) => last.text += &format!("\n{line}"),
            (None, None) => {}
        }
    }
    messages.retain(|message| {
        message.severity == Severity::Error || !UNREAD_OUTPUT.iter().any(|words| message.text.contains(words))
    });
    if has_failed && messages.iter().all(|message| message.severity != Severity::Error) {
        messages.push(Message::unplaced(
            stage,
            Severity::Error,
            if log.is_empty() { "the driver refused the shader, and gave no reason" } else { log },
        ));
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(log: &str, expected: &[&str]) {
        let describe = |message: &Message| {
            format!(
                "{:?} {}:{} {}",
                message.severity,
                message.line.unwrap_or(0),
                message.column.unwrap_or(0),
                message.text
            )
        };
        assert_eq!(parse(log, None, true).iter().map(describe).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn mesa() {
        check(
            "0:6(16): error: `x' undeclared\n0:7(2): warning: unused\n",
            &["Error 6:16 `x' undeclared", "Warning 7:2 unused"],
        );
        check("0:3(1): preprocessor error: #error no: really\nmore", &["Error 3:1 #error no: really\nmore"]);
    }

    #[test]
    fn nvidia() {
        check(
            "0(14) : error C1008: undefined variable \"x\"\n0(2) : warning C7050: y",
            &["Error 14:0 undefined variable \"x\"", "Warning 2:0 y"],
        );
    }

    #[test]
    fn amd_intel_apple_angle_and_adreno() {
        check(
            "WARNING: 0:1: old\nERROR: 0:41: 'f()' : no such function\nERROR: 1 compilation errors.  No code generated.\0",
            &["Warning 1:0 old", "Error 41:0 'f()' : no such function"],
        );
        check(
            "Fragment shader failed to compile with the following errors:\nERROR: 0:9: error(#228) Type should be float",
            &["Error 9:0 Type should be float"],
        );
    }

    #[test]
    fn a_line_in_nvidias_link_log_belongs_to_the_stage_above_it() {
        let log = "Vertex info\n-----------\n0(3) : warning C7050: a\n\nFragment info\n-------------\n0(9) : warning C7050: b";
        let places: Vec<_> = parse(log, None, false).iter().map(|message| (message.stage, message.line)).collect();
        assert_eq!(places, [(Some(Stage::Vertex), Some(3)), (Some(Stage::Fragment), Some(9))]);
    }

    #[test]
    fn an_unread_vertex_output_and_news_of_success_are_no_warnings() {
        let log = "WARNING: Output of vertex shader 'uv' not read by fragment shader\nNo errors.";
        assert_eq!(parse(log, None, false), []);
    }

    #[test]
    fn mali() {
        check("6:6: L0002: Undeclared variable 'x'", &["Error 6:0 Undeclared variable 'x'"]);
    }

    #[test]
    fn a_link_error_has_no_place() {
        check(
            "error: fragment shader input `n' has no matching output",
            &["Error 0:0 fragment shader input `n' has no matching output"],
        );
    }

    #[test]
    fn an_unknown_or_empty_log_still_makes_an_error() {
        check("Oh dear\n  at line seven", &["Error 0:0 Oh dear\n  at line seven"]);
        check("", &["Error 0:0 the driver refused the shader, and gave no reason"]);
    }
}
