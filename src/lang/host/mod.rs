//! Reads the source of a *host*, which is the user's own program: the shaders in its strings, and the values that it
//! gives their uniforms. It goes by tokens alone. The program is never run.

mod expression;
mod lex;
mod literals;
mod programs;
mod strings;
mod values;
mod writing;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use programs::EmbeddedProgram;
pub use values::HostValue;
pub use writing::write_values;

use crate::base::paths::has_extension;
use crate::lang::glsl::token::{Token, TokenKind, closing, nesting, text_at, text_before};
use crate::lang::source::File;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Language {
    C,
    CSharp,
    Go,
    Html,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
}

const LANGUAGES: [(Language, &[&str]); 9] = [
    (Language::C, &["c", "h", "cpp", "cc", "cxx", "hpp", "hh", "inl", "m", "mm"]),
    (Language::CSharp, &["cs"]),
    (Language::Go, &["go"]),
    (Language::Html, &["html", "htm", "vue", "svelte"]),
    (Language::Java, &["java"]),
    (Language::JavaScript, &["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx"]),
    (Language::Kotlin, &["kt", "kts"]),
    (Language::Python, &["py"]),
    (Language::Rust, &["rs"]),
];

/// Constants may be made of other constants to this depth.
const MOST_DEPTH: usize = 16;

pub fn extensions() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().flat_map(|(_, extensions)| extensions.iter().copied())
}

fn language_of(path: &Path) -> Option<Language> {
    LANGUAGES.iter().find(|(_, extensions)| has_extension(path, extensions)).map(|row| row.0)
}

/// Whether a file is a program's source or a web page, by its name.
pub fn is_host(path: &Path) -> bool {
    language_of(path).is_some()
}

/// A string is one token, of the kind [`TokenKind::Path`], with its quotes and its prefix.
pub struct HostSource<'f> {
    file: &'f Arc<File>,
    language: Language,
    tokens: Vec<Token<'f>>,
    /// For each name, the tokens at which it is given a value, in order.
    assignments: OnceCell<FxHashMap<&'f str, Vec<usize>>>,
}

impl<'f> HostSource<'f> {
    /// It is `None` for a file in no language that is known.
    pub fn new(file: &'f Arc<File>) -> Option<Self> {
        let language = language_of(&file.path)?;
        Some(Self { file, language, tokens: lex::tokens(&file.text, language), assignments: OnceCell::new() })
    }

    fn text(&self, at: usize) -> &'f str {
        text_at(&self.tokens, at)
    }

    fn is_string(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == TokenKind::Path)
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_word)
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.file.text[self.tokens[at - 1].end()..self.tokens[at].start].contains('\n')
    }

    /// The bracket that is open at this token, if it is near enough to be part of the same statement.
    fn enclosing(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        (at.saturating_sub(4000)..at).rev().find(|&earlier| {
            depth += nesting(&self.tokens[earlier]);
            depth > 0
        })
    }

    /// The name that the `=` at this token gives a value to, past its brackets or its type.
    fn target_of(&self, equals: usize) -> Option<usize> {
        let mut at = equals.checked_sub(1)?;
        let is_declared =
            |at: usize| matches!(text_before(&self.tokens, at), "let" | "const" | "var" | "val" | "static" | "mut");
        let on_line =
            (at.saturating_sub(12)..at).rev().take_while(|&own| !self.starts_line(own + 1) && self.text(own) != ";");
        if let Some(typed) = on_line
            .into_iter()
            .find(|&own| self.text(own + 1) == ":" && self.is_word(own) && (is_declared(own) || self.starts_line(own)))
        {
            return Some(typed);
        }
        if self.text(at) == "]" && self.language == Language::C {
            at = self.enclosing(at)?.checked_sub(1)?;
        }
        self.is_word(at).then_some(at)
    }

    /// The tokens of the value that starts at `start`, up to the end of its statement or its place in a list.
    fn value_from(&self, start: usize, ends_at_comma: bool) -> Range<usize> {
        let mut at = start;
        while at < self.tokens.len() {
            let continues = |text: &str| matches!(text, "+" | "-" | "*" | "/" | "." | "," | "=" | "\\");
            let is_new_statement = at > start
                && self.starts_line(at)
                && !continues(self.text(at))
                && !continues(self.text(at - 1))
                && !self.is_string(at);
            let text = self.text(at);
            if is_new_statement || text == ";" || nesting(&self.tokens[at]) < 0 || (text == "," && ends_at_comma) {
                break;
            }
            at = if nesting(&self.tokens[at]) > 0 { closing(&self.tokens, at) + 1 } else { at + 1 };
        }
        start..at.min(self.tokens.len())
    }

    /// Where the value of the constant `name` starts, as seen from the token `from`: the last assignment before that, or
    /// else the first of all. `owner` is what stands before a dot, if anything does.
    fn constant(&self, name: &str, owner: Option<&str>, from: usize) -> Option<usize> {
        let all = self.assignments.get_or_init(|| self.find_assignments()).get(name)?;
        let owner_at =
            |at: usize| matches!(text_before(&self.tokens, at), "." | "->").then(|| self.text(at.wrapping_sub(2)));
        let is_own = |word: &&str| !matches!(*word, "self" | "this");
        let mut fitting = all.iter().copied().filter(|&at| owner_at(at).filter(is_own) == owner.filter(is_own));
        let first = fitting.clone().next()?;
        let target = fitting
            .rfind(|&at| at < from)
            .filter(|&at| self.value_start(at).is_some_and(|start| self.value_from(start, true).end <= from))
            .unwrap_or(first);
        let is_parameter = owner.is_none()
            && (target + 1..from).rev().take(4000).any(|at| self.text(at) == name && self.is_parameter(at));
        self.value_start(target).filter(|_| !is_parameter)
    }

    fn value_start(&self, target: usize) -> Option<usize> {
        match self.text(target + 1) {
            _ if text_before(&self.tokens, target) == "define" => Some(target + 1),
            "(" | "{" => Some(target + 1),
            _ => (target + 1..target + 16).find(|&at| matches!(self.text(at), "=" | ":=")).map(|equals| equals + 1),
        }
    }

    fn is_parameter(&self, at: usize) -> bool {
        let Some(open) = self.enclosing(at).filter(|&open| self.text(open) == "(") else { return false };
        let is_statement = matches!(text_before(&self.tokens, open), "if" | "while" | "for" | "switch");
        !is_statement && matches!(self.text(closing(&self.tokens, open) + 1), "{" | ":" | "=>" | "->" | "const")
    }

    fn find_assignments(&self) -> FxHashMap<&'f str, Vec<usize>> {
        let mut all: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, token) in self.tokens.iter().enumerate() {
            // C++ also gives a value as in `vec3 color(1, 0, 0);`.
            let is_constructed = || {
                self.language == Language::C
                    && self.is_word(at.wrapping_sub(1))
                    && self.is_word(at.wrapping_sub(2))
                    && self.text(closing(&self.tokens, at) + 1) == ";"
            };
            let target = match token.text {
                "=" | ":=" => self.target_of(at),
                "define" if text_before(&self.tokens, at) == "#" => Some(at + 1),
                "(" | "{" if is_constructed() => Some(at - 1),
                _ => None,
            };
            if let Some(target) = target {
                all.entry(self.text(target)).or_default().push(target);
            }
        }
        all
    }
}

#[cfg(test)]
mod tests;
