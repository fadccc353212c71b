//! What one string literal stands for.

use std::ops::Range;

use super::Language;
use super::lex::{Quoting, hole_length};
use crate::lang::glsl::token::Token;

/// Each span is of the host's text.
pub enum Part {
    Copied(Range<usize>),
    /// It stands for this character, or for none.
    Escape(Range<usize>, Option<char>),
    /// The value of this expression goes here.
    Hole(Range<usize>),
}

pub fn parts(token: &Token, language: Language) -> Vec<Part> {
    let Some(quoting) = Quoting::at(token.text, language) else {
        // It is the content of a script tag.
        return vec![Part::Copied(token.start + 1..token.end())];
    };
    let content = token.text.get(quoting.opening..).unwrap_or_default();
    let content = content.strip_suffix(&quoting.closing).unwrap_or(content);
    let start = token.start + quoting.opening;
    let mut parts = Vec::new();
    let (mut copied_from, mut at) = (0, 0);
    while let Some(offset) = content[at..].find(['\\', '$', '{', '}', '"']) {
        at += offset;
        let Some((length, part)) = special(&content[at..], start + at, &quoting, language) else {
            at += 1;
            continue;
        };
        parts.extend([Part::Copied(start + copied_from..start + at), part]);
        at += length;
        copied_from = at;
    }
    parts.push(Part::Copied(start + copied_from..start + content.len()));
    parts
}

/// The escape or the hole that `rest` starts with, and its length. `rest` is at `start` in the host's text.
fn special(rest: &str, start: usize, quoting: &Quoting, language: Language) -> Option<(usize, Part)> {
    let escape = |length: usize, meaning| Some((length, Part::Escape(start..start + length, meaning)));
    let first = rest.chars().next()?;
    if first == '\\' && quoting.has_escapes {
        let (length, meaning) = escaped(&rest[1..], language)?;
        return escape(1 + length, meaning);
    }
    let is_doubled = rest[1..].starts_with(first);
    if is_doubled
        && ((quoting.hole == Some("{") && "{}".contains(first)) || (first == '"' && language == Language::CSharp))
    {
        return escape(2, Some(first));
    }
    let opening = quoting.hole.filter(|opening| rest.starts_with(opening))?;
    if opening == "$" && !rest.starts_with("${") {
        let length = rest[1..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len() - 1);
        return (length > 0).then(|| (1 + length, Part::Hole(start + 1..start + 1 + length)));
    }
    let (before, after) = if opening == "{{" { (2, 2) } else { (if opening == "{" { 1 } else { 2 }, 1) };
    let length = hole_length(&rest[before..], language, 0);
    Some((rest.ceil_char_boundary(before + length + after), Part::Hole(start + before..start + before + length)))
}

/// The length and the meaning of what follows a backslash.
fn escaped(rest: &str, language: Language) -> Option<(usize, Option<char>)> {
    let first = rest.chars().next()?;
    let code = |digits: Range<usize>| u32::from_str_radix(rest.get(digits)?, 16).ok().and_then(char::from_u32);
    // Go's programs end their strings with a zero for C.
    let is_printed = |own: &char| *own != '\0';
    Some(match first {
        '\r' | '\n' if language == Language::Rust => (rest.len() - rest.trim_start().len(), None),
        '\r' | '\n' => (1 + usize::from(rest.starts_with("\r\n")), None),
        'n' => (1, Some('\n')),
        'r' => (1, Some('\r')),
        't' | 's' => (1, Some(' ')),
        '0' => (1, None),
        'x' => (3, Some(code(1..3)?).filter(is_printed)),
        'u' if rest[1..].starts_with('{') => (1 + rest.find('}')?, code(2..rest.find('}')?)),
        'u' => (5, Some(code(1..5)?).filter(is_printed)),
        other => (other.len_utf8(), Some(other)),
    })
}
