//! The declarations at file scope, as runs of tokens, for the rewrites that change their qualifiers.

use std::ops::Range;

use crate::lang::glsl::token::{Token, closing, split, text_at};
use crate::lang::source::Splice;

/// All from the first qualifier up to the semicolon, which is left out.
#[derive(Clone, Copy)]
pub struct Declaration<'t, 'a>(pub &'t [Token<'a>]);

pub fn at_file_scope<'t, 'a>(code: &'t [Token<'a>]) -> Vec<Declaration<'t, 'a>> {
    let mut all = Vec::new();
    let (mut start, mut at) = (0, 0);
    while at < code.len() {
        match code[at].text {
            "{" if at > 0 && code[at - 1].text == ")" => {
                at = closing(code, at);
                start = at + 1;
            }
            "{" | "(" => at = closing(code, at),
            ";" => {
                all.extend((start < at).then(|| Declaration(&code[start..at])));
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    all
}

/// The bytes from the first of some tokens to the last.
pub fn span_of(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

impl<'t, 'a> Declaration<'t, 'a> {
    fn brace(self) -> Option<usize> {
        self.0.iter().position(|token| token.text == "{")
    }

    /// The tokens before its members or its initialiser, without its layouts.
    pub fn head(self) -> Vec<&'t Token<'a>> {
        let layouts: Vec<Range<usize>> = self.layouts().map(span_of).collect();
        let outside = self.0.iter().filter(|token| !layouts.iter().any(|layout| layout.contains(&token.start)));
        outside.take_while(|token| !matches!(token.text, "{" | "=")).collect()
    }

    pub fn word(self, text: &str) -> Option<&'t Token<'a>> {
        self.head().into_iter().find(|token| token.text == text)
    }

    /// The name of a block or a struct, its members, and the tokens after them.
    pub fn block(self) -> Option<(&'t Token<'a>, &'t [Token<'a>], &'t [Token<'a>])> {
        let open = self.brace()?;
        let close = closing(self.0, open);
        Some((self.0.get(open.checked_sub(1)?)?, self.0.get(open + 1..close)?, self.0.get(close + 1..)?))
    }

    /// Each `layout(...)`, those of its members included.
    pub fn layouts(self) -> impl Iterator<Item = &'t [Token<'a>]> {
        let starts = (0..self.0.len()).filter(move |&at| self.0[at].text == "layout" && text_at(self.0, at + 1) == "(");
        starts.filter_map(move |at| self.0.get(at..=closing(self.0, at + 1)))
    }

    /// What follows `name =` in one of its layouts, or nothing for a qualifier that stands alone.
    pub fn layout(self, name: &str) -> Option<&'a str> {
        let mut qualifiers = self.layouts().flat_map(|layout| split(&layout[2..layout.len() - 1], ","));
        qualifiers.find(|own| text_at(own, 0) == name).map(|own| text_at(own, 2))
    }

    /// The splices that take these qualifiers out of its layouts, and a layout away that has no other.
    pub fn without_qualifiers(self, is_dropped: impl Fn(&str) -> bool) -> Vec<Splice> {
        let mut splices = Vec::new();
        for layout in self.layouts() {
            let all: Vec<&[Token]> = split(&layout[2..layout.len() - 1], ",").collect();
            let kept = all.iter().filter(|own| !is_dropped(text_at(own, 0)));
            let kept: Vec<String> =
                kept.map(|own| own.iter().map(|token| token.text).collect::<Vec<_>>().join(" ")).collect();
            if kept.len() < all.len() {
                splices.push(Splice::new(
                    span_of(layout),
                    if kept.is_empty() { String::new() } else { format!("layout({})", kept.join(", ")) },
                ));
            }
        }
        splices
    }
}
