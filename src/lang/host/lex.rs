//! Cuts a host's source into tokens. It works on any text, and needs only to get strings and comments right.

use std::ops::Range;

use super::Language;
use crate::lang::glsl::token::{Token, TokenKind};

const PAIRS: [&str; 10] = ["==", "!=", "<=", ">=", "+=", "*=", "=>", "::", "->", ":="];
/// Template strings may hold one another to this depth.
const MOST_NESTING: usize = 32;

/// How a string is written.
pub struct Quoting {
    /// The length of the prefix and the opening quotes.
    pub opening: usize,
    pub closing: String,
    pub has_escapes: bool,
    pub is_multiline: bool,
    /// What opens an expression inside it, if anything does.
    pub hole: Option<&'static str>,
}

impl Quoting {
    /// It is `None` if no string starts there.
    pub fn at(rest: &str, language: Language) -> Option<Self> {
        let prefix = &rest[..rest.bytes().take(4).take_while(|byte| b"rRbfFuUL8@$".contains(byte)).count()];
        let after = &rest[prefix.len()..];
        let quote = after.chars().next().filter(|quote| "\"'`#".contains(*quote))?;
        let is_triple = after.starts_with("\"\"\"") || after.starts_with("'''");
        let length = if is_triple { 3 } else { 1 };
        let plain = Self {
            opening: prefix.len() + length,
            closing: after[..length].into(),
            has_escapes: true,
            is_multiline: is_triple,
            hole: None,
        };
        let raw = |opening, closing| Self {
            opening: prefix.len() + opening,
            closing,
            has_escapes: false,
            is_multiline: true,
            hole: None,
        };
        let has = |letters: &[char]| prefix.contains(letters);
        Some(match (language, quote) {
            (Language::C, '"') if has(&['R']) => {
                let delimiter = &after[1..after.bytes().take(18).position(|byte| byte == b'(')?];
                raw(delimiter.len() + 2, format!("){delimiter}\""))
            }
            (Language::Rust, '"' | '#') if has(&['r']) => {
                let hashes = &after[..after.bytes().take_while(|byte| *byte == b'#').count()];
                after[hashes.len()..].starts_with('"').then(|| raw(hashes.len() + 1, format!("\"{hashes}")))?
            }
            (Language::Rust, '"') => {
                Self { opening: prefix.len() + 1, closing: "\"".into(), is_multiline: true, ..plain }
            }
            (Language::Python, '"' | '\'') => {
                Self { has_escapes: !has(&['r', 'R']), hole: has(&['f', 'F']).then_some("{"), ..plain }
            }
            (Language::CSharp, '"') if has(&['@']) => Self { hole: has(&['$']).then_some("{"), ..raw(1, "\"".into()) },
            (Language::CSharp, '"') => {
                let hole = if prefix == "$$" { Some("{{") } else { has(&['$']).then_some("{") };
                Self { has_escapes: !is_triple, hole, ..plain }
            }
            (Language::Kotlin, '"') => Self { has_escapes: !is_triple, hole: Some("$"), ..plain },
            (Language::Go, '`') => raw(1, "`".into()),
            (Language::JavaScript | Language::Html, '`') => Self { is_multiline: true, hole: Some("${"), ..plain },
            (Language::JavaScript | Language::Html, '\'') | (_, '"') => plain,
            // This is a character. In Rust it may be a lifetime, which has no end.
            (_, '\'') if after[1..].starts_with('\\') || after.chars().nth(2) == Some('\'') => plain,
            _ => return None,
        })
    }

    /// The length of the string that `rest` starts with. One that is not closed ends with its line, or with the text.
    fn length(&self, rest: &str, language: Language, nesting: usize) -> usize {
        let bytes = rest.as_bytes();
        let mut at = self.opening;
        while at < bytes.len() {
            match bytes[at] {
                b'\\' if self.has_escapes || language == Language::Python => {
                    at += 2 + usize::from(bytes[at + 1..].starts_with(b"\r\n"))
                }
                b'\n' if !self.is_multiline => return at,
                b'$' if self.hole == Some("${") && bytes[at..].starts_with(b"${") => {
                    at += 2 + hole_length(&rest[at + 2..], language, nesting)
                }
                b'"' if language == Language::CSharp
                    && self.closing.len() == 1
                    && self.is_multiline
                    && bytes[at..].starts_with(b"\"\"") =>
                {
                    at += 2
                }
                _ if bytes[at..].starts_with(self.closing.as_bytes()) => return at + self.closing.len(),
                _ => at += 1,
            }
        }
        bytes.len()
    }
}

/// The length of the expression that `rest` starts with, up to the brace that closes it.
pub fn hole_length(rest: &str, language: Language, nesting: usize) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(next) = rest[at..].chars().next() {
        depth += i32::from(next == '{') - i32::from(next == '}');
        if depth < 0 {
            break;
        }
        let inner = Quoting::at(&rest[at..], language).filter(|_| nesting < MOST_NESTING);
        at += inner.map_or(next.len_utf8(), |inner| inner.length(&rest[at..], language, nesting + 1));
    }
    at
}

pub fn tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    if language == Language::Html {
        add_scripts(text, &mut tokens);
    } else {
        add(text, 0..text.len(), language, &mut tokens);
    }
    tokens
}

/// A script that holds a shader becomes its `id`, a colon, and a string that starts at the tag's `>`.
fn add_scripts<'t>(text: &'t str, tokens: &mut Vec<Token<'t>>) {
    let lower = text.to_ascii_lowercase();
    let find = |from: usize, wanted: &str| lower[from..].find(wanted).map(|offset| from + offset);
    let mut at = 0;
    while let Some(start) = find(at, "<script") {
        if let Some(comment) =
            lower[at..start].rfind("<!--").filter(|comment| !lower[at + comment..start].contains("-->"))
        {
            at = find(at + comment, "-->").unwrap_or(text.len());
            continue;
        }
        let Some(tag_end) = find(start, ">") else { break };
        at = find(tag_end, "</script").unwrap_or(text.len());
        let attribute = |name: &str| {
            let value = start + lower[start..tag_end].find(name)? + name.len();
            let value = value + usize::from(text[value..].starts_with(['"', '\'']));
            Some(value..value + text[value..=tag_end].find(['"', '\'', ' ', '>'])?)
        };
        let kind = attribute(" type=").map_or("", |span| &lower[span]);
        if ["", "module"].contains(&kind)
            || (kind.ends_with("script") && !kind.contains("not"))
            || kind.contains("babel")
        {
            add(text, tag_end + 1..at, Language::Html, tokens);
            continue;
        }
        let token = |kind, span: Range<usize>| Token { kind, start: span.start, text: &text[span] };
        tokens.extend(attribute(" id=").map(|id| token(TokenKind::Word, id)));
        tokens.push(Token { kind: TokenKind::Punctuation, text: ":", start: tag_end - 1 });
        tokens.push(token(TokenKind::Path, tag_end..at));
        tokens.push(Token { kind: TokenKind::Punctuation, text: ";", start: at.min(text.len() - 1) });
    }
}

pub fn add<'t>(text: &'t str, span: Range<usize>, language: Language, tokens: &mut Vec<Token<'t>>) {
    let mut at = span.start;
    while let Some(first) = text[at..span.end].chars().next() {
        let rest = &text[at..span.end];
        let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |offset| 1 + offset + end.len());
        let word_length = || rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(rest.len());
        let follows_operator = tokens
            .last()
            .is_none_or(|last| last.text == "return" || (last.text.len() == 1 && "(,=:[!&|?{;".contains(last.text)));
        let (kind, length) = match (first, language) {
            _ if first.is_whitespace() => (TokenKind::Comment, first.len_utf8()),
            ('#', Language::Python) => (TokenKind::Comment, through("\n")),
            ('/', Language::Python) => (TokenKind::Punctuation, 1),
            ('/', _) if rest.starts_with("//") => (TokenKind::Comment, through("\n")),
            ('/', _) if rest.starts_with("/*") => (TokenKind::Comment, through("*/")),
            ('/', Language::JavaScript | Language::Html) if follows_operator => {
                (TokenKind::Foreign, pattern_length(rest))
            }
            _ if first.is_ascii_digit() || (first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit())) => {
                (TokenKind::Number, number_length(rest))
            }
            _ => match Quoting::at(rest, language) {
                Some(quoting) => (TokenKind::Path, rest.ceil_char_boundary(quoting.length(rest, language, 0))),
                None if word_length() > 0 => (TokenKind::Word, word_length()),
                None => (
                    TokenKind::Punctuation,
                    PAIRS.iter().find(|pair| rest.starts_with(**pair)).map_or(first.len_utf8(), |pair| pair.len()),
                ),
            },
        };
        if kind != TokenKind::Comment {
            tokens.push(Token { kind, text: &rest[..length], start: at });
        }
        at += length;
    }
}

/// The length of a regular expression, which may hold quotes.
fn pattern_length(rest: &str) -> usize {
    let mut is_escaped = true;
    for (at, byte) in rest.bytes().enumerate().take(400).take_while(|(_, byte)| *byte != b'\n') {
        if byte == b'/' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    1
}

fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let is_part = |at: usize| match bytes[at] {
        // In `2.5.cos()` and `1..3`, the dot is no part of the number.
        b'.' => {
            !bytes[..at].contains(&b'.')
                && bytes.get(at + 1).is_none_or(|next| *next == b'f' || !next.is_ascii_alphabetic() && *next != b'.')
        }
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !rest.starts_with("0x"),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len().min(64)).find(|&at| !is_part(at)).unwrap_or(bytes.len().min(64))
}
