//! The lines, words and numbers of the formats that are text.

use std::borrow::Cow;
use std::io::BufRead;

/// A message quotes no more of a word than this many characters.
const LONGEST_QUOTE: usize = 40;

/// The words of a line that are still to be read. A `#` starts a comment.
#[derive(Clone)]
pub struct Words<'w> {
    line: &'w str,
    at: usize,
}

impl<'w> Words<'w> {
    pub fn new(line: &'w str) -> Self {
        Self { line, at: 0 }
    }

    /// The rest of the line as one name, which may have spaces and a `#` of its own.
    pub fn rest(&self) -> &'w str {
        self.line[self.at..].trim()
    }
}

impl<'w> Iterator for Words<'w> {
    type Item = &'w str;

    fn next(&mut self) -> Option<&'w str> {
        // Control characters count as spaces, since old programs end a file with one or pad it with zeros.
        let bytes = self.line.as_bytes();
        let length = bytes.len();
        let mut start = self.at;
        while start < length && bytes[start] <= b' ' {
            start += 1;
        }
        if start == length || bytes[start] == b'#' {
            return None;
        }
        let mut end = start;
        while end < length && bytes[end] > b' ' {
            // Windows prints what is not a number as `1.#QNAN`.
            if bytes[end] == b'#' && bytes[end - 1] != b'.' {
                break;
            }
            end += 1;
        }
        self.at = end;
        Some(&self.line[start..end])
    }
}

/// Hands each statement of an OBJ or an MTL to `take`: its line's number, its keyword in lower case, and its other words.
/// A backslash at the end of a line continues the statement. An error gains the line's number.
pub fn statements(
    mut text: impl BufRead,
    mut take: impl FnMut(usize, &str, Words) -> Result<(), String>,
) -> Result<(), String> {
    let mut hand_over = |line: usize, statement: &str| {
        let mut words = Words::new(statement);
        let Some(keyword) = words.next() else { return Ok(()) };
        take(line, &lower_case(keyword), words).map_err(|cause| format!("line {line}: {cause}"))
    };
    let mut bytes = Vec::new();
    let mut continued = String::new();
    let mut count = 0;
    while read_line(&mut text, &mut bytes)? {
        count += 1;
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_ascii_end();
        // A comment may end with the name of a Windows folder.
        if let Some(start) = line.strip_suffix('\\').filter(|start| !start.contains('#')) {
            continued.push_str(start);
            continued.push(' ');
        } else if continued.is_empty() {
            hand_over(count, line)?;
        } else {
            continued.push_str(line);
            hand_over(count, &continued)?;
            continued.clear();
        }
    }
    hand_over(count, &continued)
}

/// Reads up to a line feed, a carriage return or both. Returns `false` at the end of the text.
pub fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool, String> {
    let ending = read_to_ending(text, line)?;
    if ending == Some(b'\r') {
        skip_line_feed(text)?;
    }
    Ok(ending.is_some() || !line.is_empty())
}

/// Reads up to the first line feed or carriage return, and returns which it was.
pub fn read_to_ending(text: &mut impl BufRead, line: &mut Vec<u8>) -> Result<Option<u8>, String> {
    line.clear();
    loop {
        let buffer = text.fill_buf().map_err(|error| error.to_string())?;
        if let Some(end) = memchr::memchr2(b'\n', b'\r', buffer) {
            let ending = buffer[end];
            line.extend_from_slice(&buffer[..end]);
            text.consume(end + 1);
            return Ok(Some(ending));
        }
        let length = buffer.len();
        if length == 0 {
            return Ok(None);
        }
        line.extend_from_slice(buffer);
        text.consume(length);
    }
}

pub fn skip_line_feed(text: &mut impl BufRead) -> Result<(), String> {
    if text.fill_buf().map_err(|error| error.to_string())?.first() == Some(&b'\n') {
        text.consume(1);
    }
    Ok(())
}

fn lower_case(word: &str) -> Cow<'_, str> {
    match word.as_bytes() {
        // Nearly every line of a large file is one of these, and is spared a copy.
        [b'v' | b'f'] | [b'v', b't' | b'n'] => word.into(),
        _ => word.to_ascii_lowercase().into(),
    }
}

/// Reads a number as C prints it, in any locale and on any system.
pub fn number(word: &str) -> Result<f64, String> {
    if let Ok(number) = word.parse() {
        return Ok(number);
    }
    if word.contains(".#") || word.contains("nan(") {
        return Ok(f64::NAN);
    }
    word.replace(',', ".").parse().map_err(|_| format!("{} is not a number", quoted(word)))
}

/// A word from a file, fit for a message.
pub fn quoted(word: &str) -> String {
    let start: String = word.chars().filter(|letter| !letter.is_control()).take(LONGEST_QUOTE).collect();
    format!("`{start}`")
}
