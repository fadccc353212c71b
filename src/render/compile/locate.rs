//! From a driver's messages about the text that it got, to one diagnostic for each mistake in the user's files.

use std::ops::Range;
use std::path::Path;

use super::plain::{nearest_overloads, plain_words};
use crate::base::diagnostic::{Code, Diagnostic, Place, Severity};
use crate::base::interface::{HIDDEN, Stage, user_spelling};
use crate::lang::glsl::complaint::{Complaint, is_about_end};
use crate::lang::glsl::token::{Token, TokenKind, Tokens};
use crate::lang::rewrite::remedies::Symptom;
use crate::lang::source::Text;
use crate::render::gpu::log::Message;

/// After this many, more are only echoes.
const MOST_DIAGNOSTICS: usize = 100;

pub struct Located {
    pub diagnostic: Diagnostic,
    /// It is there if the error is at a token of the user's.
    pub symptom: Option<Symptom>,
}

/// `texts` is what the driver got. If there is an error, the warnings are left out: most would follow from it.
pub fn locate(messages: &[Message], texts: &[(Stage, Text)], main: &Path) -> Vec<Located> {
    let stages: Vec<StageTokens> = texts.iter().map(|(stage, text)| StageTokens::new(*stage, text)).collect();
    let severity = messages.iter().map(|message| message.severity).min();
    let mut all: Vec<Located> = Vec::new();
    let mut faulty_statements: Vec<(Stage, Option<usize>)> = Vec::new();
    for message in messages.iter().filter(|message| Some(message.severity) == severity) {
        let own = stages.iter().find(|own| Some(own.stage) == message.stage);
        let name = quoted(&message.text).unwrap_or_default();
        let complaint = Complaint::of(&message.text);
        let tokens = own.zip(message.line).map(|(own, line)| (own, own.tokens_meant(line, message.column, name)));
        // What is built on a mistake has no type, and the driver complains of that too. An unknown name is news, though.
        let statement = tokens.as_ref().map(|(own, tokens)| (own.stage, own.statement_of(tokens.start)));
        let is_in_faulty_statement = statement.is_some_and(|statement| faulty_statements.contains(&statement));
        let is_echo = is_in_faulty_statement || (complaint == Complaint::Echo && !all.is_empty());
        faulty_statements.extend(statement);
        if is_echo && message.severity == Severity::Error && !complaint.is_of_unknown_name() {
            continue;
        }
        let place = match &tokens {
            Some((own, tokens)) => own.place_near(tokens.clone()),
            // The linker gives no place, but it names what it is about.
            None => stages.iter().rev().find_map(|own| own.first_of(name)),
        };
        // With no line to go by, a message is about our code if the name in it is one that only we have written.
        let is_generated = place.is_none() && (message.line.is_some() || stages.iter().any(|own| own.has(name)));
        let is_ours = is_generated || message.text.replace("rlx_main", "").contains(HIDDEN);
        if is_ours && message.severity == Severity::Warning {
            continue;
        }
        let is_at_end = is_about_end(&message.text);
        let token = tokens.as_ref().filter(|_| !is_at_end).and_then(|(own, tokens)| own.tokens.get(tokens.start));
        let code = if message.stage.is_some() { Code::Compile } else { Code::Link };
        let generated =
            is_generated.then(|| "this is in code that relight added: see Full source in the window".into());
        let diagnostic = Diagnostic::error(code, plain_words(message, complaint, name, token.map(|token| token.text)))
            .in_file(own.and_then(|own| own.text.files().last()).map_or(main, |file| &file.path))
            .at(place)
            .with_help(nearest_overloads(message).or(generated));
        let diagnostic = Diagnostic { severity: message.severity, ..diagnostic };
        // A name that is missing is one mistake, however often it is used.
        let is_about_name = complaint.is_of_unknown_name() || complaint == Complaint::NoOverload;
        let is_same =
            |earlier: &Diagnostic| *earlier == diagnostic || (is_about_name && earlier.message == diagnostic.message);
        if all.len() < MOST_DIAGNOSTICS && !all.iter().any(|earlier| is_same(&earlier.diagnostic)) {
            let symptom = tokens.and_then(|(own, tokens)| {
                let spot = own.text.spot(own.tokens[own.users_token_near(tokens.start)?].span())?;
                Some(Symptom { complaint, stage: own.stage, name: user_spelling(name), spot, is_at_end })
            });
            all.push(Located { diagnostic, symptom });
        }
    }
    all
}

/// The first identifier that a message puts in quotes.
fn quoted(text: &str) -> Option<&str> {
    let is_name =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // Mesa ends some messages with the name of the function that the mistake is in.
    let text = text.split("in function `").next().unwrap_or(text);
    let parts = text.split(['`', '\'', '"']).skip(1).step_by(2);
    parts.map(|part| part.split(['(', '[']).next().unwrap_or(part)).find(is_name)
}

struct StageTokens<'t> {
    stage: Stage,
    text: &'t Text,
    /// The tokens are in order. A directive counts as one token.
    tokens: Vec<Token<'t>>,
    line_starts: Vec<usize>,
}

impl<'t> StageTokens<'t> {
    fn new(stage: Stage, text: &'t Text) -> Self {
        let source = text.as_str();
        let Tokens { code: mut tokens, directives, .. } = Tokens::new(source);
        for span in directives.into_iter().map(|directive| directive.span) {
            tokens.push(Token { kind: TokenKind::Punctuation, start: span.start, text: &source[span] });
        }
        tokens.sort_by_key(|token| token.start);
        let line_starts = std::iter::once(0).chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { stage, text, tokens, line_starts }
    }

    fn is_users(&self, index: usize) -> bool {
        self.text.origin(self.tokens[index].span()).is_some()
    }

    fn place(&self, tokens: Range<usize>) -> Option<Place> {
        let mut own = tokens.filter_map(|index| self.text.origin(self.tokens[index].span()));
        let (file, first) = own.next()?;
        let end = own.next_back().map_or(first.end, |(_, last)| last.end.max(first.end));
        Some(file.place(first.start..end))
    }

    /// At the end of the file, as when a brace is missing, the user's last token is the nearest thing.
    fn place_near(&self, tokens: Range<usize>) -> Option<Place> {
        if !tokens.is_empty() {
            return self.place(tokens);
        }
        let last = self.users_token_near(tokens.start)?;
        self.place(last..last + 1)
    }

    /// The token at `index` if the user wrote it, or else the last one before it that they did.
    fn users_token_near(&self, index: usize) -> Option<usize> {
        (0..self.tokens.len().min(index + 1)).rev().find(|&index| self.is_users(index))
    }

    fn has(&self, name: &str) -> bool {
        self.tokens.iter().any(|token| token.text == name)
    }

    fn first_of(&self, name: &str) -> Option<Place> {
        (0..self.tokens.len()).filter(|&at| self.tokens[at].text == name).find_map(|at| self.place(at..at + 1))
    }

    /// The index of the token that ends the statement before the one that holds `index`.
    fn statement_of(&self, index: usize) -> Option<usize> {
        self.tokens[..index].iter().rposition(|token| matches!(token.text, ";" | "{" | "}"))
    }

    /// The one token that a message is about, or failing that all those of its line.
    fn tokens_meant(&self, line: usize, column: Option<usize>, name: &str) -> Range<usize> {
        let start_of = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.as_str().len());
        let index_at = |offset: usize| self.tokens.partition_point(|token| token.start < offset);
        let line_start = start_of(line.saturating_sub(1));
        let on_line = index_at(line_start)..index_at(start_of(line));
        // The driver counts columns after it has made each run of blanks and comments one space.
        let mut columns = Vec::new();
        let mut next_column = 1;
        let mut previous_end = line_start;
        for token in &self.tokens[on_line.clone()] {
            let own = next_column + usize::from(token.start > previous_end);
            columns.push(own);
            next_column = own + token.text.len();
            previous_end = token.end();
        }
        let distance = |at: &usize| columns[at - on_line.start].abs_diff(column.unwrap_or(0));
        let named = on_line.clone().filter(|&at| self.tokens[at].text == name).min_by_key(distance);
        let nearest = named.or_else(|| on_line.clone().filter(|_| column.is_some()).min_by_key(distance));
        nearest.filter(|&at| self.is_users(at)).map_or(on_line, |at| at..at + 1)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::lang::source::File;

    /// The messages that the user gets for a log about one line of ours and then their `code`.
    fn messages_for(code: &str, log: &str) -> Vec<String> {
        let file = Arc::new(File::new(Path::new("a.frag"), code.into()));
        let mut text = Text::generated("in vec4 rl_aTangent;\n");
        text.push_copy(&file, 0..file.text.len());
        let messages = crate::render::gpu::log::parse(log, Some(Stage::Fragment), false);
        let found = locate(&messages, &[(Stage::Fragment, text)], &file.path);
        found.into_iter().map(|located| located.diagnostic.message).collect()
    }

    #[test]
    fn a_remark_about_code_that_we_added_is_not_the_users_warning() {
        let log = "WARNING: 0:1: 'rl_aTangent' : unused
            WARNING: attribute 'rl_aTangent' is never read
            WARNING: 0:2: 'rlx_numbers' : indexed
            WARNING: 0:2: 'own' : unused";
        assert_eq!(messages_for("float own;\n", log), ["'own' : unused"]);
    }

    #[test]
    fn other_drivers_words_become_the_same_plain_ones() {
        let code = "float a = oops;\nfloat b = oops + a;\n";
        let nvidia = "0(2) : error C1008: undefined variable \"oops\"\n0(3) : error C1008: undefined variable \"oops\"";
        let amd = "ERROR: 0:2: 'oops' : undeclared identifier\nERROR: 0:2: '=' : cannot convert from 'int' to 'float'";
        for log in [nvidia, amd] {
            assert_eq!(messages_for(code, log), ["`oops` is not declared"]);
        }
        let log = "0(3) : error C0000: syntax error, unexpected reserved word \"float\" at token \"float\"";
        assert_eq!(messages_for(code, log), ["`float` was not expected here"]);
    }

    #[test]
    fn a_hundred_warnings_cannot_hide_an_error() {
        let log = "0:2(1): warning: unused\n".repeat(150) + "0:2(11): error: `oops' undeclared";
        assert_eq!(messages_for("float a = oops;\n", &log), ["`oops` is not declared"]);
    }
}
