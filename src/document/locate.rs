//! From a driver's messages about the text that it got, to places in the user's files.

use std::ops::Range;
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Place};
use crate::glsl::token::{Token, Tokens};
use crate::gpu::log::Message;
use crate::interface::{HIDDEN, ProgramText, Stage, user_spelling};
use crate::rewrite::fixes;
use crate::source::Text;

/// After this many, more are only echoes.
const MOST_MESSAGES: usize = 100;

/// `compiled` is what the messages are about. It has the same tokens as `texts`, but may be laid out differently.
pub fn diagnostics(
    messages: &[Message],
    compiled: &ProgramText,
    texts: &[(Stage, Text)],
    main: &Path,
) -> Vec<Diagnostic> {
    let stages: Vec<StageTokens> = (compiled.stages.iter().zip(texts))
        .map(|((stage, then), (_, now))| StageTokens {
            stage: *stage,
            then,
            then_tokens: in_order(then),
            now,
            now_tokens: in_order(now.as_str()),
        })
        .collect();
    let mut all: Vec<Diagnostic> = Vec::new();
    for (index, message) in messages.iter().enumerate().take(MOST_MESSAGES) {
        let names = quoted(&message.text);
        let own = stages.iter().find(|own| Some(own.stage) == message.stage);
        let (place, hint) = match own.zip(message.line) {
            Some((own, line)) => own.on_line(line, message, &names).unzip(),
            // The linker gives no place, but it names what it is about.
            None => (stages.iter().rev().find_map(|own| own.first_of(&names[..names.len().min(1)])), None),
        };
        let is_undeclared = is_about_undeclared(message);
        // What is built on an unknown name has no type, and the driver complains of that too.
        let is_beside = |other: &Message| (other.stage, other.line) == (message.stage, message.line);
        if !is_undeclared && messages[..index].iter().any(|earlier| is_beside(earlier) && is_about_undeclared(earlier))
        {
            continue;
        }
        let fix = own
            .zip(names.first())
            .filter(|_| is_undeclared)
            .and_then(|(own, name)| fixes::for_undeclared(name, own.now.as_str()));
        // With no line to go by, a message is about our code if the name in it is one that only we have written.
        let names_ours = names.first().is_some_and(|name| stages.iter().any(|own| own.has(name)));
        let is_generated = place.is_none() && (message.line.is_some() || names_ours);
        let generated =
            is_generated.then(|| "this is in code that relight added: see Full source in the window".to_owned());
        let code = if message.stage.is_some() { Code::Compile } else { Code::Link };
        let file = own.and_then(|own| own.now.files().last()).map_or(main, |file| &file.path);
        let diagnostic = Diagnostic {
            severity: message.severity,
            ..Diagnostic::error(code, user_spelling(&message.text).replace("rlx_main", "main"))
        };
        let diagnostic = diagnostic.in_file(file).at(place).with_help(fix.or(hint.flatten()).or(generated));
        // A warning about our own code is nothing that the user can act on.
        let is_ours = is_generated || message.text.replace("rlx_main", "").contains(HIDDEN);
        if !all.contains(&diagnostic) && (diagnostic.is_error() || !is_ours) {
            all.push(diagnostic);
        }
    }
    all
}

fn is_about_undeclared(message: &Message) -> bool {
    ["undeclared", "undefined variable"].iter().any(|words| message.text.to_lowercase().contains(words))
}

/// The identifiers that a message puts in quotes.
fn quoted(text: &str) -> Vec<&str> {
    let is_name =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    text.split(['`', '\'', '"'])
        .skip(1)
        .step_by(2)
        .map(|part| part.split(['(', '[']).next().unwrap_or(part))
        .filter(is_name)
        .collect()
}

fn in_order(text: &str) -> Vec<Token<'_>> {
    let Tokens { mut code, directives, .. } = Tokens::new(text);
    for directive in directives {
        code.push(Token {
            kind: crate::glsl::token::Kind::Punctuation,
            text: &text[directive.span.clone()],
            start: directive.span.start,
        });
    }
    code.sort_by_key(|token| token.start);
    code
}

struct StageTokens<'t> {
    stage: Stage,
    then: &'t str,
    then_tokens: Vec<Token<'t>>,
    now: &'t Text,
    now_tokens: Vec<Token<'t>>,
}

impl StageTokens<'_> {
    fn place(&self, tokens: Range<usize>) -> Option<Place> {
        let own: Vec<_> =
            self.now_tokens.get(tokens)?.iter().filter(|token| self.now.origin(token.span()).is_some()).collect();
        let ((file, first), (_, last)) = (self.now.origin(own.first()?.span())?, self.now.origin(own.last()?.span())?);
        Some(file.place(first.start..last.end.max(first.end)))
    }

    fn has(&self, name: &str) -> bool {
        self.now_tokens.iter().any(|token| token.text == name)
    }

    fn first_of(&self, names: &[&str]) -> Option<Place> {
        (0..self.now_tokens.len())
            .filter(|&at| names.contains(&self.now_tokens[at].text))
            .find_map(|at| self.place(at..at + 1))
    }

    /// The place, and a hint if the true fault is likely just before it.
    fn on_line(&self, line: usize, message: &Message, names: &[&str]) -> Option<(Place, Option<String>)> {
        let lines = || self.then.split_inclusive('\n');
        let start: usize = lines().take(line.saturating_sub(1)).map(str::len).sum();
        let end = start + lines().nth(line.saturating_sub(1)).map_or(0, str::len);
        let index_at = |offset: usize| self.then_tokens.partition_point(|token| token.start < offset);
        let on_line = index_at(start)..index_at(end);
        if on_line.is_empty() {
            // The end of the file, as when a brace is missing: the user's last token is the nearest thing.
            return (0..on_line.start).rev().find_map(|at| self.place(at..at + 1)).map(|place| (place, None));
        }
        let (mut column, mut previous_end) = (1, start);
        let columns: Vec<usize> = (self.then_tokens[on_line.clone()].iter())
            .map(|token| {
                let own = column + usize::from(token.start > previous_end);
                (column, previous_end) = (own + token.text.len(), token.end());
                own
            })
            .collect();
        let distance = |at: &usize| columns[at - on_line.start].abs_diff(message.column.unwrap_or(0));
        let named =
            on_line.clone().filter(|&at| names.first() == Some(&self.then_tokens[at].text)).min_by_key(distance);
        let Some(at) = named.or(message.column.and_then(|_| on_line.clone().min_by_key(distance))) else {
            return Some((self.place(on_line)?, None));
        };
        let before = at.checked_sub(1).filter(|&before| {
            !matches!(self.then_tokens[before].text, ";" | "{" | "}" | ",")
                && !self.then_tokens[before].text.starts_with('#')
        });
        let unfinished = before
            .filter(|_| at == on_line.start && message.text.contains("syntax error"))
            .and_then(|before| self.place(before..before + 1));
        Some((
            self.place(at..at + 1).or_else(|| self.place(on_line))?,
            unfinished.map(|place| format!("line {} may lack its `;`", place.line)),
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::source::File;

    #[test]
    fn a_remark_about_code_that_we_added_is_not_the_users_warning() {
        let file = Arc::new(File::new(Path::new("a.frag"), "float own;\n".into()));
        let mut text = Text::generated("in vec4 rl_aTangent;\n");
        text.push_copy(&file, 0..file.text.len());
        let compiled = ProgramText::verbatim(vec![(Stage::Fragment, text.as_str().into())]);
        let log = "WARNING: 0:1: 'rl_aTangent' : unused
            WARNING: attribute 'rl_aTangent' is never read
            WARNING: 0:2: 'rlx_numbers' : indexed
            WARNING: 0:2: 'own' : unused";
        let messages = crate::gpu::log::parse(log, Some(Stage::Fragment), false);
        let found = diagnostics(&messages, &compiled, &[(Stage::Fragment, text)], &file.path);
        assert_eq!(found.iter().map(|warning| &warning.message).collect::<Vec<_>>(), ["'own' : unused"]);
    }
}
