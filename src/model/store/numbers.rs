//! Writes dragged numbers into the user's files. The bytes around them are never decoded and encoded again.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::FileEdit;
use crate::lang::rewrite::Number;
use crate::lang::source::{File, Splice};

pub fn write_to_source<'n>(changes: impl IntoIterator<Item = (&'n Number, &'n [f64])>) -> Vec<FileEdit> {
    let mut by_file: BTreeMap<_, (&File, Vec<Splice>)> = BTreeMap::new();
    for (number, value) in changes {
        let file = &number.file;
        let old_parts = number.spelled(&number.literal.value);
        let new_parts = number.spelled(value);
        for (span, (old, new)) in number.literal.parts.iter().zip(old_parts.into_iter().zip(new_parts)) {
            if new == old {
                continue;
            }
            let new = fitted_to_context(new, &file.text[..span.start], &file.text[span.clone()]);
            let (on_disk, span) = file.on_disk(span.clone());
            let (_, splices) = by_file.entry(&on_disk.path).or_insert((on_disk, Vec::new()));
            splices.push(Splice::new(span, new));
        }
    }
    by_file
        .into_values()
        .map(|(file, splices)| FileEdit {
            path: file.path.clone(),
            before: Some(file.bytes.clone()),
            after: Some(spliced(file, splices)),
        })
        .collect()
}

/// Adjusts the spelling of a `new` number, so that it can replace `old` after the text `before`.
fn fitted_to_context(mut new: String, before: &str, old: &str) -> String {
    if old.ends_with(['f', 'F']) {
        new = new.replace(',', "f,") + "f";
    }
    if before.ends_with(|c: char| c.is_ascii_alphabetic()) {
        new.insert(0, ' ');
    }
    // After `a -`, a second minus would make a decrement, or hide the sign from the next reading.
    if new.starts_with('-') && before.trim_end().ends_with('-') { format!("({new})") } else { new }
}

/// `splices` replace ASCII text with ASCII text.
fn spliced(file: &File, mut splices: Vec<Splice>) -> Vec<u8> {
    let encoding = Encoding::for_bom(&file.bytes).map(|found| found.0);
    let is_wide = encoding == Some(UTF_16LE) || encoding == Some(UTF_16BE);
    // Bytes that are not UTF-8 change length when decoded, but every ASCII byte stays one character.
    let ascii_bytes: Vec<usize> = (0..file.bytes.len()).filter(|&at| file.bytes[at].is_ascii()).collect();
    let mut bytes = file.bytes.clone();
    splices.sort_by_key(|splice| std::cmp::Reverse(splice.span.start));
    for Splice { span, text } in splices {
        let before = &file.text[..span.start];
        let widen = |byte: u8| if encoding == Some(UTF_16LE) { [byte, 0] } else { [0, byte] };
        if is_wide {
            let start = 2 + 2 * before.encode_utf16().count();
            bytes.splice(start..start + 2 * file.text[span].encode_utf16().count(), text.bytes().flat_map(widen));
        } else {
            let nth = |end: usize| ascii_bytes[file.text[..end].bytes().filter(u8::is_ascii).count()];
            bytes.splice(nth(span.start)..=nth(span.end - 1), text.bytes());
        }
    }
    bytes
}
