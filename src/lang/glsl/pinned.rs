//! Works out which stretches of text must stay constant expressions, so that no uniform can stand in for a number there.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::token::{Token, Tokens, closing, text_at, text_before};
use crate::base::interface::Type;

pub struct Pinned {
    /// The spans are sorted, and do not overlap.
    spans: Vec<Range<usize>>,
    /// The `const` of each declaration that is not pinned.
    pub loose_consts: Vec<Range<usize>>,
}

impl Pinned {
    pub fn new(tokens: &Tokens) -> Self {
        let mut definitions: FxHashMap<&str, Vec<&[Token]>> = FxHashMap::default();
        for define in tokens.named("define") {
            definitions.entry(define.first()).or_default().push(&define.arguments);
        }
        let conditions = tokens.directives.iter().filter(|directive| directive.is_condition());
        let mut work: Vec<&[Token]> = conditions.map(|condition| &condition.arguments[..]).collect();
        let needs_constants =
            |body: &&[Token]| body.iter().any(|token| matches!(token.text, "[" | "layout" | "case" | "#" | "##"));
        let strict_macros: FxHashSet<&str> = definitions
            .iter()
            .filter(|(_, bodies)| bodies.iter().any(needs_constants))
            .map(|(name, _)| *name)
            .collect();
        let mut consts = Vec::new();
        for run in tokens.runs() {
            let until = |at: usize, end: &str| {
                let rest = &run[at..];
                let length = rest.iter().position(|token| token.text == end).unwrap_or(rest.len());
                &rest[..length]
            };
            for (at, token) in run.iter().enumerate() {
                match token.text {
                    "[" => work.push(&run[at..closing(run, at)]),
                    // A loop's bounds decide whether it unrolls, and whether it needs a guard.
                    "for" | "layout" => work.push(&run[at..closing(run, at + 1)]),
                    "case" => work.push(until(at, ":")),
                    "uniform" => work.push(until(at, ";")),
                    word if word.starts_with("tex") && (word.contains("Offset") || word.contains("Gather")) => {
                        work.push(&run[at..closing(run, at + 1)]);
                    }
                    word if strict_macros.contains(word) && text_at(run, at + 1) == "(" => {
                        work.push(&run[at + 1..closing(run, at + 1).max(at + 1)]);
                    }
                    "const" if !matches!(text_before(run, at), "(" | "," | "in") => {
                        let statement = until(at, ";");
                        consts.push(token.span());
                        for pair in
                            statement.windows(2).filter(|pair| pair[0].is_word() && matches!(pair[1].text, "=" | "["))
                        {
                            definitions.entry(pair[0].text).or_default().push(statement);
                        }
                    }
                    _ => {}
                }
            }
        }
        let mut spans = Vec::new();
        let mut seen = FxHashSet::default();
        while let Some(run) = work.pop() {
            let Some(first) = run.first() else { continue };
            let last = run.last().unwrap_or(first);
            if seen.insert((first.start, last.start)) {
                spans.push(first.start..last.end());
                // A type name is "defined" by `const float[2] a`; following it would pin every such constant.
                let names = run.iter().filter(|token| Type::named(token.text).is_none());
                work.extend(names.filter_map(|token| definitions.remove(token.text)).flatten());
            }
        }
        let pinned = Self { spans: merged(spans), loose_consts: Vec::new() };
        consts.retain(|span| !pinned.holds(span.start));
        Self { loose_consts: consts, ..pinned }
    }

    pub fn holds(&self, offset: usize) -> bool {
        self.spans.get(self.spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.contains(&offset))
    }
}

/// The spans in order, with those that overlap made one.
fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}
