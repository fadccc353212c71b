//! Tokens in the form that glsl-lang's parser takes.
//!
//! Its preprocessor costs more than all the rest of the analysis, so it is used only for what needs it: to choose among
//! `#if` branches, and to expand macros that take arguments.

use std::ops::Range;

use glsl_lang::ast::{FileId, NodeSpan, TextRange};
use glsl_lang::lexer::{LangLexer, ParseContext, ParseOptions, Token as Lexeme, min};
use glsl_lang::parse::DefaultLexer;
use glsl_lang_pp::processor::{ProcessorState, event::Event, str::process};
use rustc_hash::FxHashMap;

use super::token::{Token, Tokens};

/// The preprocessor never returns from a text that ends inside a macro with `##`. A backslash may eat one line break.
const END: &str = "\n\n";

/// The text with a space for each byte of a comment. glsl-lang's lexer does not see the end of one that closes with
/// `**/`.
fn without_comments(text: &str, tokens: &Tokens) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for comment in &tokens.comments {
        bytes[comment.span()].fill(b' ');
    }
    // A quote that is never closed would hide the `END` from a macro.
    for define in tokens.named("define") {
        for byte in &mut bytes[define.span.clone()] {
            if *byte == b'"' {
                *byte = b' ';
            }
        }
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// The offsets of a directive, and of the code after it, in the outline that the preprocessor is given.
struct InOutline {
    directive: usize,
    code_after: usize,
}

/// The tokens of `text` without those in branches that the preprocessor skips.
pub fn active_tokens(text: &str) -> Tokens<'_> {
    let mut tokens = Tokens::new(text);
    if !tokens.directives.iter().any(|directive| directive.opens_branch()) {
        return tokens;
    }
    // The code has no say in which branches are taken, so each stretch of it is handed over as one semicolon.
    let plain = without_comments(text, &tokens);
    let mut outline = String::new();
    let mut places = Vec::with_capacity(tokens.directives.len());
    for directive in &tokens.directives {
        let start = outline.len();
        outline.extend([&plain[directive.span.clone()], END]);
        places.push(InOutline { directive: start, code_after: outline.len() });
        outline += ";\n";
    }
    let skipped: Vec<Range<usize>> = process(&(outline + END), ProcessorState::default())
        .filter_map(|event| match event.ok()? {
            Event::Token { token, masked: true } => Some(token.text_range().range().into()),
            Event::Directive { directive, masked: true } => Some(directive.text_range().range().into()),
            _ => None,
        })
        .collect();
    let is_active = |offset: usize| {
        !skipped.get(skipped.partition_point(|range| range.end <= offset)).is_some_and(|range| range.contains(&offset))
    };
    let mut after = tokens.directives.iter().zip(&places).peekable();
    let mut is_in_active = true;
    tokens.code.retain(|token| {
        while let Some((_, place)) = after.next_if(|(directive, _)| directive.span.start < token.start) {
            is_in_active = is_active(place.code_after);
        }
        is_in_active
    });
    let mut places = places.iter();
    tokens.directives.retain(|_| places.next().is_some_and(|place| is_active(place.directive)));
    tokens
}

/// Each lexeme with its place. All that a macro expands to has the macro's. No identifier is yet known to be a type.
pub fn lexemes(text: &str, tokens: &Tokens) -> Vec<(Lexeme, NodeSpan)> {
    let options = ParseOptions { default_version: 460, ..ParseOptions::default() };
    let mut macros = FxHashMap::default();
    let mut is_simple = tokens.named("undef").next().is_none();
    for (name, body) in tokens.named("define").filter_map(|define| define.arguments.split_first()) {
        is_simple &=
            body.first().is_none_or(|next| next.start > name.end()) && body.iter().all(|token| token.text != "#");
        macros.insert(name.text, (name.start, body));
    }
    if !is_simple {
        // The preprocessor's complaints are mostly about extensions, and those are for the driver to judge.
        let all = DefaultLexer::new(&(without_comments(text, tokens) + END), &options)
            .run(ParseContext::default())
            .flatten()
            .map(|(start, lexeme, end)| (lexeme, NodeSpan::from_lexer(start, end)))
            .collect();
        return all;
    }
    let mut known = FxHashMap::default();
    let mut all = Vec::with_capacity(tokens.code.len());
    // Each token still to come, with the number of macros that are open around it.
    let mut pending: Vec<(&Token, usize)> = Vec::new();
    let mut open: Vec<&str> = Vec::new();
    for outer in &tokens.code {
        let span =
            NodeSpan::new(FileId::default(), TextRange::new((outer.start as u32).into(), (outer.end() as u32).into()));
        pending.push((outer, 0));
        while let Some((token, depth)) = pending.pop() {
            open.truncate(depth);
            if let Some((_, body)) =
                macros.get(token.text).filter(|(from, _)| *from < outer.start && !open.contains(&token.text))
            {
                open.push(token.text);
                pending.extend(body.iter().rev().map(|inner| (inner, depth + 1)));
                continue;
            }
            let read = || {
                min::str::Lexer::new(token.text, &options)
                    .run(ParseContext::default())
                    .next()
                    .and_then(Result::ok)
                    .map(|(_, lexeme, _)| lexeme)
            };
            // What is reserved only in some version is a name here, or the driver would have refused it.
            let name = || Lexeme::Identifier(token.text.into());
            let lexeme = known.entry(token.text).or_insert_with(|| read().unwrap_or_else(name));
            all.push((lexeme.clone(), span));
        }
    }
    all
}
