//! Joins literals and constants into the texts that the host would build.

use std::ops::Range;

use super::literals::{Part, parts};
use super::{HostSource, Language, MOST_DEPTH, lex};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::glsl::token::{Token, TokenKind, closing, text_at, text_before};
use crate::lang::source::{MOST_SOURCE_BYTES, Text};

/// All the strings of one file together may expand this many constants.
const MOST_EXPANSIONS: usize = 10_000;

/// A text that the host builds.
#[derive(Default)]
pub struct Joined {
    pub text: Text,
    /// A warning for each part that could not be worked out.
    pub notes: Vec<Diagnostic>,
    expansions: usize,
}

impl<'f> HostSource<'f> {
    /// The tokens of each text in the file, in order.
    pub(super) fn chains(&self) -> Vec<Range<usize>> {
        let mut chains = Vec::new();
        let mut at = 0;
        while at < self.tokens.len() {
            let starts = self.is_string(at)
                || (self.text(at + 1) == "+" && self.is_string(at + 2) && self.is_word(at))
                || self.is_quoting_macro(at);
            let mut start = at;
            while starts
                && self.is_word(start)
                && text_before(&self.tokens, start) == "."
                && self.is_word(start.wrapping_sub(2))
            {
                start -= 2;
            }
            at = if starts { self.chain_end(start).max(at + 1) } else { at + 1 };
            chains.extend(starts.then_some(start..at));
        }
        chains
    }

    /// Whether this is a macro such as `GLSL(...)`, which makes a string of the code in it.
    fn is_quoting_macro(&self, at: usize) -> bool {
        let is_macro = self.language == Language::C
            && self.text(at + 1) == "("
            && self.is_word(at)
            && !self.text(at).contains(char::is_lowercase);
        is_macro
            && self.tokens[at..closing(&self.tokens, at + 1)]
                .windows(2)
                .any(|pair| pair[0].text == "void" && pair[1].text == "main")
    }

    /// The end of a string, or of a name with its members and its calls.
    fn operand_end(&self, start: usize) -> usize {
        let mut at = start + usize::from(self.text(start) != "(");
        while !self.is_string(start) && at < self.tokens.len() {
            at = match self.text(at) {
                "(" | "[" => closing(&self.tokens, at) + 1,
                "." | "::" => at + 2,
                _ => break,
            };
        }
        at.min(self.tokens.len())
    }

    fn chain_end(&self, start: usize) -> usize {
        // The elements of a list are the lines of one shader, unless each is a whole one.
        let in_list =
            matches!(text_before(&self.tokens, start), "[" | "{") || (start > 2 && self.text(start - 3) == "concat");
        let is_whole = |token: &Token| token.kind == TokenKind::Path && token.text.contains("main");
        let is_lines = in_list
            && self.tokens[start..closing(&self.tokens, start - 1)].iter().filter(|own| is_whole(own)).count() == 1;
        let mut at = self.operand_end(start);
        loop {
            let is_operand = |at: usize| {
                self.is_string(at)
                    || self.is_word(at)
                    || self.text(at) == "("
                    || self.tokens.get(at).is_some_and(|own| own.kind == TokenKind::Number)
            };
            let is_adjacent =
                self.is_string(at) || (self.language == Language::C && self.is_word(at) && self.is_string(at + 1));
            at = match self.text(at) {
                "\\" => at + 1,
                "+" if self.text(at + 1) == "\\" => at + 1,
                "+" if is_operand(at + 1) => self.operand_end(at + 1),
                "," if is_lines && is_operand(at + 1) => self.operand_end(at + 1),
                _ if is_adjacent && matches!(self.language, Language::C | Language::Python) && self.may_adjoin(at) => {
                    self.operand_end(at)
                }
                _ => return at,
            };
        }
    }

    /// In Python, a string on a line of its own goes on from the line before only inside brackets.
    fn may_adjoin(&self, at: usize) -> bool {
        self.language == Language::C
            || !self.starts_line(at)
            || self.text(at - 1) == "\\"
            || self.enclosing(at).is_some()
    }

    /// The text of a chain, and of whatever is then added to its variable with `+=`.
    pub(super) fn joined(&self, chain: Range<usize>) -> Joined {
        let mut joined = Joined::default();
        self.add_chain(&mut joined, chain.clone(), 0);
        let mut at = chain.end + usize::from(self.text(chain.end) == ";");
        while self.text(at + 1) == "+=" && self.label(chain.start) == self.text(at) {
            let more = at + 2..self.chain_end(at + 2);
            at = more.end + usize::from(self.text(more.end) == ";");
            self.add_chain(&mut joined, more, 0);
        }
        joined
    }

    fn add_chain(&self, joined: &mut Joined, chain: Range<usize>, depth: usize) {
        let mut at = chain.start;
        while at < chain.end {
            let end = if matches!(self.text(at), "+" | "\\" | ",") { at + 1 } else { self.operand_end(at) };
            match self.text(at) {
                "+" | "\\" => {}
                "," => joined.text.push_generated("\n"),
                _ if self.is_string(at) => self.add_literal(joined, at, depth),
                _ if self.is_quoting_macro(at) => self.add_quoted_code(joined, at),
                _ => self.add_expression(joined, &self.tokens[at..end], at, depth),
            }
            at = end;
        }
    }

    /// Some of these macros take the version first, as in `GLSL(330 core, ...)`.
    fn add_quoted_code(&self, joined: &mut Joined, at: usize) {
        let end = self.tokens.get(closing(&self.tokens, at + 1)).map_or(self.file.text.len(), |token| token.start);
        let mut start = self.tokens[at + 1].end();
        if let Some(comma) =
            (at + 3..at + 5).find(|&own| self.text(own) == "," && self.tokens[at + 2].kind == TokenKind::Number)
        {
            joined.text.push_generated("#version ");
            joined.text.push_copy(self.file, start..self.tokens[comma].start);
            joined.text.push_generated("\n");
            start = self.tokens[comma].end();
        }
        joined.text.push_copy(self.file, start..end);
    }

    fn add_literal(&self, joined: &mut Joined, at: usize, depth: usize) {
        for part in parts(&self.tokens[at], self.language) {
            match part {
                Part::Copied(span) => joined.text.push_copy(self.file, span),
                Part::Escape(span, meaning) => {
                    joined.text.push_replacement(&String::from_iter(meaning), self.file, span)
                }
                Part::Hole(span) => {
                    let mut tokens = Vec::new();
                    lex::add(&self.file.text, span, self.language, &mut tokens);
                    self.add_expression(joined, &tokens, at, depth);
                }
            }
        }
    }

    /// `from` is the token near which the expression stands.
    fn add_expression(&self, joined: &mut Joined, tokens: &[Token<'f>], from: usize, depth: usize) {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
        let span = first.start..last.end();
        joined.expansions += 1;
        let is_within_limits = depth < MOST_DEPTH
            && joined.expansions < MOST_EXPANSIONS
            && (joined.text.as_str().len() as u64) < MOST_SOURCE_BYTES;
        // three.js hands out its chunks as strings too.
        if tokens.iter().any(|token| token.text == "ShaderChunk") {
            let name =
                tokens.iter().rfind(|token| token.text != "]").map_or("", |token| token.text.trim_matches(['"', '\'']));
            return joined.text.push_replacement(&format!("\n#include <{name}>\n"), self.file, span);
        }
        let is_name = tokens.iter().all(|token| token.is_word() || token.text == ".");
        let owner = Some(text_at(tokens, tokens.len().wrapping_sub(3))).filter(|owner| !owner.is_empty());
        let value = self.constant(last.text, owner, from).filter(|_| is_name && is_within_limits);
        let value =
            value.map(|start| start + usize::from(matches!(self.text(start), "(" | "[") || self.text(start) == "glsl"));
        match value {
            Some(start) if self.is_string(start) => self.add_chain(joined, start..self.chain_end(start), depth + 1),
            // The literal itself is copied, so that dragging it changes the constant.
            Some(start)
                if self.value_from(start, true).len() == 1
                    && self.tokens[start].text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
                    && self.prints_as_written(start) =>
            {
                joined.text.push_copy(self.file, self.tokens[start].span())
            }
            _ => match self.printed(tokens, from).filter(|_| is_within_limits) {
                Some(number) => joined.text.push_replacement(&number, self.file, span),
                None => self.add_unknown(joined, span, is_name),
            },
        }
    }

    /// JavaScript prints `2.0` as `2`, and shaders count on that with `${x}.0`.
    fn prints_as_written(&self, number: usize) -> bool {
        !matches!(self.language, Language::JavaScript | Language::Html)
            || self.text(number).parse::<f64>().is_ok_and(|own| own.to_string() == self.text(number))
    }

    /// A number as the host would print it, by `toFixed(2)` or a format such as `:.2f` if it has one.
    fn printed(&self, tokens: &[Token<'f>], from: usize) -> Option<String> {
        let format = tokens.iter().position(|token| token.text == "toFixed" || token.text == ":");
        let end = format.map_or(tokens.len(), |at| at - usize::from(tokens[at].text != ":" && at > 0));
        let [number] = &self.evaluate(&tokens[..end], from)?[..] else { return None };
        let digits = format.and_then(|at| {
            tokens[at..]
                .iter()
                .find_map(|token| token.text.trim_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().ok())
        });
        Some(digits.map_or(number.value.to_string(), |digits| format!("{:.*}", digits.min(20), number.value)))
    }

    /// A plain name stays in the code, where `-D` can define it. Anything that is alone on its line is left out.
    fn add_unknown(&self, joined: &mut Joined, span: Range<usize>, is_name: bool) {
        let code = &self.file.text[span.clone()];
        let starts_line = joined.text.as_str().rsplit('\n').next().is_none_or(|line| line.trim().is_empty());
        let is_kept = is_name && !starts_line && !code.contains('.');
        let help = if is_kept {
            format!("give it a value with `-D {code}=VALUE`")
        } else {
            "it is left out of the shader".into()
        };
        let message = format!(
            "relight cannot work out `{}` without running the program",
            code.lines().next().unwrap_or_default()
        );
        if joined.notes.len() < 20 {
            joined
                .notes
                .push(Diagnostic::warning(Code::Unfilled, message).at(self.file.place(span.clone())).with_help(help));
        }
        joined.text.push_replacement(if is_kept { code } else { "" }, self.file, span);
    }

    /// What the host calls the text that starts at this token: its variable, its key, or the function that returns it.
    pub(super) fn label(&self, start: usize) -> &'f str {
        let mut before = (start.saturating_sub(24)..start)
            .rev()
            .take_while(|&at| !matches!(self.text(at), ";" | "}") && !self.is_string(at + 1) || at + 1 == start);
        let label = before.find_map(|at| match self.text(at) {
            "=" | ":=" if self.text(at.wrapping_sub(1)) == "]" && self.is_string(at.wrapping_sub(2)) => Some(at - 2),
            "=" | ":=" => self.target_of(at),
            ":" => at.checked_sub(1),
            "define" => Some(at + 1),
            "(" if self.is_word(at.wrapping_sub(1))
                && self.is_word(at.wrapping_sub(2))
                && self.text(at - 2) != "new" =>
            {
                Some(at - 1)
            }
            _ => None,
        });
        label.map_or("", |at| self.text(at).trim_matches(['"', '\'']))
    }

    /// The text that the host keeps under this name, as for an `#include` that it resolves itself.
    pub fn named_text(&self, name: &str) -> Option<Text> {
        self.chains().into_iter().find(|chain| self.label(chain.start) == name).map(|chain| self.joined(chain).text)
    }

    /// The longest text, which is the one that a module of a shader library exports.
    pub fn longest_text(&self) -> Option<Text> {
        self.chains().into_iter().map(|chain| self.joined(chain).text).max_by_key(|text| text.as_str().len())
    }

    /// Each short string, as the host would have it. Some are the names of files.
    pub fn short_strings(&self) -> impl Iterator<Item = String> {
        let short = (0..self.tokens.len()).filter(|&at| self.is_string(at) && self.tokens[at].text.len() < 260);
        short.map(|at| self.joined(at..at + 1).text.as_str().to_owned())
    }
}
