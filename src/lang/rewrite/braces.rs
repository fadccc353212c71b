//! Finds where a `}` is missing, or which one is too many. A compiler notices either far from the mistake.
//!
//! More than one place would compile, so the indentation decides where there is any.

use crate::lang::glsl::token::{Token, closing, text_at};

/// Words that can stand before a bracket and a block inside a function.
const CONTROL_WORDS: [&str; 6] = ["if", "else", "for", "while", "do", "switch"];

/// A function that is still open where the next one starts, or where the text ends.
pub struct Unclosed {
    /// The index of the function's last token.
    pub last: usize,
    /// How many blocks are open there.
    pub depth: usize,
    /// The index of the token after which the indentation says that a block ends.
    pub outdent: Option<usize>,
}

/// The text of a stage, with its active tokens.
pub struct Braces<'b, 'a> {
    pub text: &'a str,
    pub code: &'b [Token<'a>],
}

impl Braces<'_, '_> {
    pub fn unclosed(&self) -> Option<Unclosed> {
        let mut open = Vec::new();
        let mut outdent = None;
        let mut last_end = 0;
        for (at, token) in self.code.iter().enumerate() {
            if !open.is_empty() && self.is_function_head(at) {
                return Some(Unclosed { last: last_end, depth: open.len(), outdent });
            }
            if outdent.is_none() && open.last().is_some_and(|&opening| self.has_left_block(opening, at)) {
                outdent = Some(at - 1);
            }
            match token.text {
                "{" => open.push(at),
                "}" => {
                    open.pop();
                }
                _ => {}
            }
            if open.is_empty() {
                outdent = None;
            }
            if matches!(token.text, ";" | "{" | "}") {
                last_end = at;
            }
        }
        (!open.is_empty()).then_some(Unclosed { last: last_end, depth: open.len(), outdent })
    }

    /// The indices of the `}` that may be one too many, given an error at the token `error`. The likeliest is first.
    pub fn extra(&self, error: usize) -> Vec<usize> {
        let count = |brace: &str| self.code.iter().filter(|token| token.text == brace).count();
        if count("}") <= count("{") {
            return Vec::new();
        }
        let mut open = Vec::new();
        let mut misaligned = None;
        let mut last_at_file_scope = None;
        for (at, token) in self.code.iter().enumerate().take(error + 1) {
            if open.is_empty() && self.is_function_head(at) {
                misaligned = None;
            }
            if token.text == "{" {
                open.push(at);
            } else if token.text == "}" {
                let is_too_deep = open.pop().is_some_and(|opening| self.indent(at) > self.statement_indent(opening));
                if is_too_deep && misaligned.is_none() && self.is_among_closers(at) {
                    misaligned = Some(at);
                }
                if open.is_empty() {
                    last_at_file_scope = Some(at);
                }
            }
        }
        misaligned.into_iter().chain(last_at_file_scope).collect()
    }

    /// Whether `type name(...) {` starts at the token `at`.
    fn is_function_head(&self, at: usize) -> bool {
        let Some([ty, name, bracket]) = self.code.get(at..at + 3) else { return false };
        let is_name = |token: &Token| token.is_word() && !CONTROL_WORDS.contains(&token.text);
        bracket.text == "(" && is_name(ty) && is_name(name) && text_at(self.code, closing(self.code, at + 2) + 1) == "{"
    }

    /// Whether the token `at` is indented as if the block that starts at `opening` had ended.
    fn has_left_block(&self, opening: usize, at: usize) -> bool {
        let starts_statement = matches!(self.code[at - 1].text, ";" | "}");
        if !starts_statement || !self.before(at).trim().is_empty() {
            return false;
        }
        let outer = self.statement_indent(opening);
        match self.code[at].text {
            "}" => self.indent(at) < outer,
            "case" | "default" => false,
            _ => {
                let is_one_line = self.line_start(opening) == self.line_start(at - 1);
                let is_indented = self.indent(opening + 1) > outer || (is_one_line && outer > 0);
                is_indented && self.indent(at) <= outer
            }
        }
    }

    /// Whether only other `}` stand before the token `at` on its line.
    fn is_among_closers(&self, at: usize) -> bool {
        self.before(at).chars().all(|letter| letter == '}' || letter.is_whitespace())
    }

    /// The indentation of the statement that the `{` at `opening` belongs to, whose head may take several lines.
    fn statement_indent(&self, opening: usize) -> usize {
        let mut brackets = 0;
        let mut start = opening;
        while start > 0 {
            match self.code[start - 1].text {
                ")" => brackets += 1,
                "(" => brackets -= 1,
                ";" if brackets > 0 => {}
                ";" | "{" | "}" => break,
                _ => {}
            }
            start -= 1;
        }
        self.indent(start)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..self.code[at].start].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The text on the line of the token `at`, up to that token.
    fn before(&self, at: usize) -> &str {
        &self.text[self.line_start(at)..self.code[at].start]
    }

    /// The indentation of the line that the token `at` is on, with a tab counted as four spaces.
    fn indent(&self, at: usize) -> usize {
        let blanks = self.before(at).chars().take_while(|letter| letter.is_whitespace());
        blanks.map(|blank| if blank == '\t' { 4 } else { 1 }).sum()
    }
}
