//! Drives glsl-lang's preprocessor and parser, and steers them past the valid GLSL that they refuse.

use std::iter::Peekable;
use std::ops::Range;

use glsl_lang::ast::TranslationUnit;
use glsl_lang::lexer::{HasLexerError, LangLexer, LangLexerIterator, ParseContext, ParseOptions, Token};
use glsl_lang::parse::{DefaultLexer, HasParser, LangParser};
use glsl_lang_pp::processor::{ProcessorState, event::Event, str::process};

use super::token::Tokens;
use super::{Lost, Site};
use crate::interface::Stage;

/// With spaces for comments, byte for byte: glsl-lang's lexer does not see the end of one that closes with `**/`.
fn without_comments(text: &str, tokens: &Tokens) -> String {
    let mut bytes = text.as_bytes().to_vec();
    tokens.comments.iter().for_each(|comment| bytes[comment.span()].fill(b' '));
    String::from_utf8(bytes).unwrap_or_default()
}

/// The tokens of `text` without those in branches that the preprocessor skips.
pub fn active_tokens(text: &str) -> Tokens<'_> {
    let mut tokens = Tokens::new(text);
    if !tokens.directives.iter().any(|directive| directive.opens_branch()) {
        return tokens;
    }
    let skipped: Vec<Range<usize>> = process(&without_comments(text, &tokens), ProcessorState::default())
        .filter_map(|event| match event.ok()? {
            Event::Token { token, masked: true } => Some(token.text_range().range().into()),
            Event::Directive { directive, masked: true } => Some(directive.text_range().range().into()),
            _ => None,
        })
        .collect();
    let is_active = |offset: usize| {
        !skipped.get(skipped.partition_point(|range| range.end <= offset)).is_some_and(|range| range.contains(&offset))
    };
    tokens.code.retain(|token| is_active(token.start));
    tokens.comments.retain(|token| is_active(token.start));
    tokens.directives.retain(|directive| is_active(directive.span.start));
    tokens
}

type Lexed<'a> = <DefaultLexer<'a> as LangLexer<'a>>::Iter;

/// Turns back into identifiers what the lexer takes for a keyword or a type: `sample`, and a variable that is named
/// like a struct.
struct Lenient<'l, 'a: 'l> {
    tokens: Peekable<&'l mut Lexed<'a>>,
    after_type_or_dot: bool,
}

impl<'a> HasLexerError for Lenient<'_, 'a> {
    type Error = <Lexed<'a> as HasLexerError>::Error;
}

impl<'a> Iterator for Lenient<'_, 'a> {
    type Item = <Lexed<'a> as Iterator>::Item;

    fn next(&mut self) -> Option<Self::Item> {
        // The preprocessor's complaints are mostly about extensions, and those are for the driver to judge.
        let (start, mut token, end) = self.tokens.find_map(Result::ok)?;
        let word = match &token {
            Token::TypeName(name) => Some(name.clone()),
            Token::Sample => Some("sample".into()),
            _ => None,
        };
        if let Some(word) = word {
            let next = self.tokens.peek().and_then(|next| next.as_ref().ok()).map(|next| &next.1);
            let is_variable = match token {
                Token::Sample => !matches!(next, Some(Token::In | Token::Out)),
                _ => self.after_type_or_dot || matches!(next, Some(Token::Dot | Token::Comma | Token::Semicolon)),
            };
            if is_variable {
                token = Token::Identifier(word);
            }
        }
        self.after_type_or_dot =
            matches!(token, Token::TypeName(_) | Token::Dot | Token::Float | Token::Vec3 | Token::Vec4);
        Some(Ok((start, token, end)))
    }
}

pub fn parse(stage: Stage, text: &str) -> Result<TranslationUnit, Lost> {
    let (text, context) = (&without_comments(text, &Tokens::new(text)), ParseContext::default());
    let options = ParseOptions { default_version: 330, ..ParseOptions::default() };
    let mut lexed = DefaultLexer::new(text, &options).run(context.clone());
    let mut tokens = Lenient { tokens: lexed.by_ref().peekable(), after_type_or_dot: false };
    let parser: <TranslationUnit as HasParser>::Parser = LangParser::new();
    LangParser::parse(&parser, context, &mut tokens).map_err(|error| Lost {
        site: Site { stage, offset: lexed.resolve_err(error).pos().start().into() },
        reason: "the analysis cannot read this syntax".into(),
    })
}
