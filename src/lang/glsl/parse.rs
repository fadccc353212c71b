//! Drives glsl-lang's parser, and steers it past the valid GLSL that it refuses.

use std::iter::Peekable;

use glsl_lang::ast::{NodeSpan, TranslationUnit};
use glsl_lang::lexer::{HasLexerError, LangLexer, ParseContext, Token as Lexeme};
use glsl_lang::parse::{DefaultLexer, HasParser, LangParser};

use super::lex::lexemes;
use super::token::Tokens;
use super::{Lost, Site};
use crate::base::interface::Stage;

type Lexed = <DefaultLexer<'static> as LangLexer<'static>>::Iter;

/// Tells types from variables as the parser learns of them. `sample`, and a variable that is named like a struct, are
/// variables wherever only a variable could stand.
struct Feed {
    lexemes: Peekable<std::vec::IntoIter<(Lexeme, NodeSpan)>>,
    context: ParseContext,
    is_after_type_or_dot: bool,
    /// Where the last lexeme that was taken starts.
    offset: usize,
}

impl HasLexerError for Feed {
    type Error = <Lexed as HasLexerError>::Error;
}

impl Iterator for Feed {
    type Item = <Lexed as Iterator>::Item;

    fn next(&mut self) -> Option<Self::Item> {
        let (lexeme, span) = self.lexemes.next()?;
        let next = self.lexemes.peek().map(|next| &next.0);
        let may_follow_type = matches!(
            next,
            Some(Lexeme::Identifier(_) | Lexeme::Sample | Lexeme::LeftParen | Lexeme::LeftBracket | Lexeme::RightParen)
        );
        let must_be_variable = self.is_after_type_or_dot || !may_follow_type;
        let lexeme = match lexeme {
            Lexeme::Identifier(name) if !must_be_variable && self.context.is_type_name(&name) => Lexeme::TypeName(name),
            Lexeme::Sample if !matches!(next, Some(Lexeme::In | Lexeme::Out)) => Lexeme::Identifier("sample".into()),
            other => other,
        };
        match lexeme {
            Lexeme::LeftBrace => self.context.push_scope(),
            Lexeme::RightBrace => self.context.pop_scope(),
            _ => {}
        }
        self.is_after_type_or_dot =
            matches!(lexeme, Lexeme::TypeName(_) | Lexeme::Dot | Lexeme::Float | Lexeme::Vec3 | Lexeme::Vec4);
        self.offset = span.start().offset.into();
        Some(Ok((span.start(), lexeme, span.end())))
    }
}

/// `tokens` are the active ones of `text`.
pub fn parse(stage: Stage, text: &str, tokens: &Tokens) -> Result<TranslationUnit, Lost> {
    let context = ParseContext::default();
    let mut feed = Feed {
        lexemes: lexemes(text, tokens).into_iter().peekable(),
        context: context.clone(),
        is_after_type_or_dot: false,
        offset: 0,
    };
    let parser: <TranslationUnit as HasParser>::Parser = LangParser::new();
    let parsed = LangParser::parse(&parser, context, &mut feed);
    parsed.map_err(|_| Lost {
        site: Site { stage, offset: feed.offset },
        reason: "the analysis cannot read this syntax".into(),
    })
}
