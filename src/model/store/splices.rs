//! Makes changes to the text of the user's files. The bytes around them are never decoded and encoded again.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::FileEdit;
use crate::base::diagnostic::{Code, Diagnostic, Edit};
use crate::lang::source::{File, Splice, on_disk};

/// The edit of each file on disk that the splices change. They must start and end at ASCII characters.
pub fn file_edits(splices: &[(Arc<File>, Splice)]) -> Vec<FileEdit> {
    let edit = |(file, splices): (&File, Vec<Splice>)| FileEdit {
        path: file.path.clone(),
        before: Some(file.bytes.clone()),
        after: Some(spliced(file, splices)),
    };
    on_disk(splices).into_iter().map(edit).collect()
}

/// The edits of the files that apply a fix. It is an error if one of `files` is no longer what the fix was made for.
pub fn fixing(edits: &[Edit], files: &[Arc<File>]) -> Result<Vec<FileEdit>, Diagnostic> {
    let mut splices = Vec::new();
    for edit in edits {
        let Some(file) = files.iter().find(|file| file.path == edit.file && file.content_hash() == edit.content_hash)
        else {
            return Err(Diagnostic::about(&edit.file, Code::FileChanged, "it has changed since the fix was found"));
        };
        splices.push((Arc::clone(file), Splice::new(edit.span.clone(), &edit.text)));
    }
    Ok(file_edits(&splices))
}

fn spliced(file: &File, mut splices: Vec<Splice>) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(&file.bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let is_wide = encoding == UTF_16LE || encoding == UTF_16BE;
    // Bytes that are not UTF-8 change length when decoded, but every ASCII byte stays one character.
    let ascii_bytes: Vec<usize> = (0..file.bytes.len()).filter(|&at| file.bytes[at].is_ascii()).collect();
    let byte_at = |offset: usize| {
        let before = &file.text[..offset];
        if is_wide {
            return mark_length + 2 * before.encode_utf16().count();
        }
        let count = before.bytes().filter(u8::is_ascii).count();
        match before.bytes().next_back() {
            None => mark_length,
            Some(last) if last.is_ascii() => ascii_bytes[count - 1] + 1,
            Some(_) => ascii_bytes.get(count).copied().unwrap_or(file.bytes.len()),
        }
    };
    let widen = |unit: u16| if encoding == UTF_16LE { unit.to_le_bytes() } else { unit.to_be_bytes() };
    let mut bytes = file.bytes.clone();
    // The later splices are made first, so that the offsets of the earlier ones still hold.
    splices.sort_by_key(|splice| (splice.span.start, !splice.span.is_empty()));
    for Splice { span, text } in splices.into_iter().rev() {
        let encoded = if is_wide { text.encode_utf16().flat_map(widen).collect() } else { text.into_bytes() };
        bytes.splice(byte_at(span.start)..byte_at(span.end), encoded);
    }
    bytes
}
