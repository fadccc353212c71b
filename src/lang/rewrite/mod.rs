//! Each change to a shader's text, as splices that keep the line map. Knows nothing of files, GL or the UI.

mod braces;
mod built_ins;
mod declared;
mod fixed_function;
mod fixes;
mod guards;
mod header;
mod later_words;
mod live;
mod macro_slips;
mod modern;
mod own_names;
mod packing;
mod predefined;
pub mod probe;
pub mod remedies;
pub mod snippet;
mod subroutines;
mod sums;
mod versions;
pub mod vertex;
mod zeroed;

pub use header::{foreign_characters, with_header};
pub use live::{Build, Live, Number};
pub use modern::for_core_context;
pub use versions::{Home, Versions};
pub use zeroed::zeroed;

use crate::lang::glsl::token::Tokens;

/// The start of the first line on which a declaration may stand: past `#version`, every `#extension`, and any `#if`
/// around those.
pub fn declarations_start(text: &str) -> usize {
    let tokens = Tokens::new(text);
    let first_code = tokens.code.first().map_or(text.len(), |token| token.start);
    let (mut depth, mut is_due, mut after) = (0, false, 0);
    for directive in &tokens.directives {
        depth += directive.nesting();
        is_due |= matches!(directive.name, "version" | "extension") && directive.span.start < first_code;
        if is_due && depth == 0 {
            (after, is_due) = (directive.span.end, false);
        }
    }
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |end| from + end + 1);
    // A comment that starts on that line may run over several.
    tokens.comments.iter().fold(line_end(after), |start, comment| {
        if comment.start < start && comment.end() >= start { line_end(comment.end()) } else { start }
    })
}
