//! Finds where the directives that must come first end, so that declarations can be added after them.

use crate::lang::glsl::token::Tokens;

/// The start of the first line on which a declaration may stand: past `#version`, every `#extension`, and any `#if`
/// around those.
pub fn declarations_start(text: &str) -> usize {
    let tokens = Tokens::new(text);
    let first_code = tokens.code.first().map_or(text.len(), |token| token.start);
    let mut depth = 0;
    let mut is_due = false;
    let mut after = 0;
    for directive in &tokens.directives {
        depth += directive.nesting();
        is_due |= matches!(directive.name, "version" | "extension") && directive.span.start < first_code;
        if is_due && depth == 0 {
            after = directive.span.end;
            is_due = false;
        }
    }
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |end| from + end + 1);
    // A comment that starts on that line may run over several.
    let mut start = line_end(after);
    for comment in &tokens.comments {
        if comment.start < start && comment.end() >= start {
            start = line_end(comment.end());
        }
    }
    start
}
