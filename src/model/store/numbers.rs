//! Writes dragged numbers into the user's files.

use std::sync::Arc;

use crate::lang::rewrite::Number;
use crate::lang::source::{File, Splice};

pub fn splices<'n>(changes: impl IntoIterator<Item = (&'n Number, &'n [f64])>) -> Vec<(Arc<File>, Splice)> {
    let mut splices = Vec::new();
    for (number, value) in changes {
        let file = &number.file;
        let old_parts = number.spelled(&number.literal.value);
        let new_parts = number.spelled(value);
        for (span, (old, new)) in number.literal.parts.iter().zip(old_parts.into_iter().zip(new_parts)) {
            if new == old {
                continue;
            }
            let new = fitted_to_context(new, &file.text[..span.start], &file.text[span.clone()]);
            splices.push((Arc::clone(file), Splice::new(span.clone(), new)));
        }
    }
    splices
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
