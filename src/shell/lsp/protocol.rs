//! The protocol's ways to name a file and a place in it. Lines count from 0, and columns in units of UTF-16.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::base::diagnostic::Place;
use crate::lang::source::File;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// It is `None` for a document that is no file, such as one that has never been saved.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = path.strip_prefix("//").filter(|rest| rest.starts_with('/')).unwrap_or(&path);
    let has_drive = cfg!(windows) && local.get(2..3) == Some(":");
    Some(Path::new(if has_drive { &local[1..] } else { local }).components().collect())
}

pub fn uri_of(path: &Path) -> String {
    let mut text = dunce::simplified(path).to_string_lossy().into_owned();
    if cfg!(windows) {
        text = text.replace('\\', "/");
    }
    let start = match text.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&text, ESCAPED))
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

pub fn position(file: &File, offset: usize) -> Value {
    let line = file.line_of(offset) - 1;
    json!({ "line": line, "character": units(&file.text[file.line_starts()[line]..offset]) })
}

pub fn range(file: &File, span: Range<usize>) -> Value {
    json!({ "start": position(file, span.start), "end": position(file, span.end) })
}

/// The position of a byte of a line, whose number counts from 1.
pub fn position_on_line(line: usize, line_text: &str, offset: usize) -> Value {
    json!({ "line": line.saturating_sub(1), "character": units(&line_text[..offset]) })
}

pub fn range_of_place(place: &Place) -> Value {
    let [start, end] =
        [place.marked.start, place.marked.end].map(|offset| position_on_line(place.line, &place.line_text, offset));
    json!({ "start": start, "end": end })
}

/// A position past the end of its line or of the file stands for that end.
pub fn offset(file: &File, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap_or(0) as usize;
    let Some(&start) = file.line_starts().get(number("line")) else { return file.text.len() };
    let line = file.text[start..].lines().next().unwrap_or_default();
    let mut counted = 0;
    let reaches = |(_, letter): &(usize, char)| {
        counted += letter.len_utf16();
        counted > number("character")
    };
    start + line.char_indices().find(reaches).map_or(line.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_units_of_utf_16() {
        let file = File::new(Path::new("a"), "a\r\né😀x\r\n".into());
        let x = file.text.find('x').unwrap_or_default();
        assert_eq!(position(&file, x), json!({ "line": 1, "character": 3 }));
        assert_eq!(offset(&file, &position(&file, x)), x);
        assert_eq!(offset(&file, &json!({ "line": 1, "character": 99 })), x + 1);
    }

    #[test]
    fn a_path_survives_as_a_uri() {
        let path = Path::new("/a b/é#%.frag");
        assert_eq!(uri_of(path), "file:///a%20b/%C3%A9%23%25.frag");
        assert_eq!(path_of(&uri_of(path)).as_deref(), Some(path));
    }
}
