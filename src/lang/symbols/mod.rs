//! What the names in a shader stand for, and which of them can be named at a place. It works on broken text too.

mod scan;

use std::ops::Range;

pub use scan::{Symbol, SymbolKind};

use crate::lang::glsl::token::{Token, TokenKind, Tokens, nesting, text_before};
use crate::lang::source::{File, Spot, Text};

/// The symbols of one stage, with its includes.
pub struct StageSymbols {
    pub text: Text,
    pub symbols: Vec<Symbol>,
}

/// The stages of a shader, in pipeline order.
pub struct Index(pub Vec<StageSymbols>);

/// A place in one of the stages.
#[derive(Clone, Copy)]
pub struct Cursor<'i> {
    index: &'i Index,
    stage: usize,
    offset: usize,
}

#[derive(Clone, Copy)]
pub struct Found<'i> {
    pub symbol: &'i Symbol,
    text: &'i Text,
}

impl Found<'_> {
    /// It is `None` for a name that relight has declared.
    pub fn spot(&self) -> Option<Spot> {
        self.text.spot(self.symbol.span.clone())
    }
}

impl StageSymbols {
    fn all(&self) -> impl DoubleEndedIterator<Item = Found<'_>> {
        self.symbols.iter().map(|symbol| Found { symbol, text: &self.text })
    }
}

impl Index {
    pub fn new<'t>(texts: impl IntoIterator<Item = &'t Text>) -> Self {
        Self(
            texts
                .into_iter()
                .map(|text| StageSymbols { symbols: scan::scan(text.as_str()), text: text.clone() })
                .collect(),
        )
    }

    /// The cursor at a byte of the file that `is_it` picks. Of a file that several stages include, the last has it.
    pub fn cursor(&self, is_it: impl Fn(&File) -> bool, offset: usize) -> Option<Cursor<'_>> {
        let mut stages = self.0.iter().enumerate().rev();
        stages.find_map(|(stage, own)| Some(Cursor { index: self, stage, offset: own.text.offset_of(&is_it, offset)? }))
    }
}

impl<'i> Cursor<'i> {
    fn own(self) -> &'i StageSymbols {
        &self.index.0[self.stage]
    }

    /// The bytes of the name that it is in or just after. They are empty if there is none.
    fn word_span(self) -> Range<usize> {
        let is_boundary = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let (before, after) = self.own().text.as_str().split_at(self.offset);
        let start = before.trim_end_matches(|c| !is_boundary(c)).len();
        start..self.offset + after.find(is_boundary).unwrap_or(after.len())
    }

    pub fn word(self) -> &'i str {
        &self.own().text.as_str()[self.word_span()]
    }

    /// The comment that it is in, up to itself.
    pub fn comment_before(self) -> Option<&'i str> {
        let before = &self.own().text.as_str()[..self.offset];
        let last = Tokens::new(before).comments.pop()?;
        (last.end() == before.len() && !last.text.ends_with("*/")).then_some(last.text)
    }

    /// The tokens of its line before the name that it is in.
    fn tokens_before(self) -> Vec<Token<'i>> {
        let before = &self.own().text.as_str()[..self.word_span().start];
        Tokens::new(before.rsplit('\n').next().unwrap_or_default()).code
    }

    /// The names that can stand here on their own, the innermost first.
    pub fn in_scope(self) -> Vec<Found<'i>> {
        let mut found: Vec<Found> = self.own().all().rev().collect();
        found.retain(|own| (own.symbol.scope.start..=own.symbol.scope.end).contains(&self.offset));
        found.sort_by_key(|own| (own.symbol.kind != SymbolKind::Local, own.symbol.kind == SymbolKind::Prototype));
        found
    }

    pub fn is_after_dot(self) -> bool {
        self.tokens_before().last().is_some_and(|last| last.text == ".")
    }

    /// The type of what stands before the dot that it is after.
    pub fn type_before_dot(self) -> Option<&'i str> {
        let tokens = self.tokens_before();
        let mut names = Vec::new();
        let mut at = tokens.len();
        while text_before(&tokens, at) == "." {
            let mut depth = 0;
            // The brackets of an index or of a call are passed over.
            at = (0..at - 1).rev().find(|&own| {
                depth += nesting(&tokens[own]);
                depth >= 0 && tokens[own].kind != TokenKind::Punctuation
            })?;
            names.push(tokens[at].text);
        }
        let first = names.pop()?;
        let mut ty = &self.in_scope().into_iter().find(|own| own.symbol.name == first)?.symbol.ty;
        for name in names.into_iter().rev() {
            ty = &self.members_of(ty).into_iter().find(|own| own.symbol.name == name)?.symbol.ty;
        }
        Some(ty)
    }

    pub fn members_of(self, ty: &str) -> Vec<Found<'i>> {
        self.own().all().filter(|own| own.symbol.owner.as_deref() == Some(ty)).collect()
    }

    /// The declaration of the name that it is in.
    pub fn declaration(self) -> Option<Found<'i>> {
        let is_named = |own: &Found| own.symbol.name == self.word();
        if self.is_after_dot() {
            return self.members_of(self.type_before_dot()?).into_iter().find(is_named);
        }
        let in_scope = self.in_scope().into_iter().find(is_named);
        let is_defined = |own: &Found| is_named(own) && own.symbol.kind == SymbolKind::Function;
        match in_scope {
            Some(own) if own.symbol.kind != SymbolKind::Prototype => Some(own),
            _ => self.own().all().find(is_defined).or(in_scope),
        }
    }

    /// As [`Cursor::declaration`], but from the declaration of an input it goes on to the stage that writes it.
    pub fn definition(self) -> Option<Found<'i>> {
        let own = self.declaration();
        let is_on_input =
            own.is_none_or(|own| own.symbol.kind == SymbolKind::Input && own.symbol.span == self.word_span());
        let earlier = self.index.0[..self.stage].iter().rev().flat_map(StageSymbols::all);
        let mut outputs = earlier.filter(|own| matches!(own.symbol.kind, SymbolKind::Output | SymbolKind::Input));
        outputs.find(|output| is_on_input && output.symbol.name == self.word()).or(own)
    }
}
