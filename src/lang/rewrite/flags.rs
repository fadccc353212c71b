//! The macros that a shader only tests, as in `#ifdef SHADOWS`. The user can switch each on or off.

use std::collections::BTreeMap;

use crate::lang::glsl::token::{Directive, Tokens, text_at, text_before};
use crate::lang::source::{Splice, Text};

/// The driver and relight define the macros whose names start so.
const RESERVED: [&str; 4] = ["GL_", "__", "RLX_", "VULKAN"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub name: String,
    /// It is defined unless the user switches it off.
    pub starts_on: bool,
}

/// The flags that the user's own lines of `text` test. `defines` are those of the command line.
pub fn find(text: &Text, tokens: &Tokens, defines: &[String]) -> Vec<Flag> {
    let mut flags: Vec<Flag> = Vec::new();
    for (index, directive) in tokens.directives.iter().enumerate() {
        if !directive.is_condition() || text.origin(directive.span.clone()).is_none() {
            continue;
        }
        for name in tested(directive) {
            let is_reserved = RESERVED.iter().any(|start| name.starts_with(start));
            if is_reserved || is_guard(&tokens.directives[index..], name) || has_value(tokens, name) {
                continue;
            }
            let is_given = defines.iter().any(|define| defined_name(define) == name && !define.ends_with("=0"));
            let flag = Flag { name: name.into(), starts_on: is_given || tokens.defines(name) };
            if !flags.contains(&flag) {
                flags.push(flag);
            }
        }
    }
    flags
}

/// The name in `NAME` or `NAME=VALUE`.
pub fn defined_name(define: &str) -> &str {
    define.split_once('=').map_or(define, |(name, _)| name)
}

/// The names that a condition takes as true or false, and not as numbers.
fn tested<'a>(condition: &Directive<'a>) -> Vec<&'a str> {
    let words = &condition.arguments;
    let is_logical = |text: &str| matches!(text, "" | "!" | "&&" | "||" | "(" | ")" | "defined");
    let is_tested = |at: &usize| {
        let stands_alone = is_logical(text_before(words, *at)) && is_logical(text_at(words, at + 1));
        words[*at].is_word() && text_at(words, at + 1) != "(" && words[*at].text != "defined" && stands_alone
    };
    (0..words.len()).filter(is_tested).map(|at| words[at].text).collect()
}

/// Whether the first of `directives` only asks so that the second can define `name`.
fn is_guard(directives: &[Directive], name: &str) -> bool {
    matches!(directives, [_, next, ..] if next.name == "define" && next.first() == name)
}

/// A macro with a value is a number in the code, and is changed as one.
fn has_value(tokens: &Tokens, name: &str) -> bool {
    tokens.named("define").any(|define| define.first() == name && define.arguments.len() > 1)
}

/// Applies the user's `switches` to the `flags` of a text, and to the macros that are defined ahead of it.
pub fn switched(text: &Text, flags: &[Flag], switches: &BTreeMap<String, bool>, defines: &mut Vec<String>) -> Text {
    let tokens = Tokens::new(text.as_str());
    let mut splices = Vec::new();
    for flag in flags.iter().filter(|flag| switches.get(&flag.name).is_some_and(|is_on| *is_on != flag.starts_on)) {
        defines.retain(|define| defined_name(define) != flag.name);
        if flag.starts_on {
            let own = tokens.named("define").filter(|define| define.first() == flag.name);
            splices.extend(own.map(|define| Splice::new(define.span.clone(), "")));
        } else {
            defines.push(flag.name.clone());
        }
    }
    text.spliced(splices)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::lang::source::File;

    #[test]
    fn a_flag_is_tested_and_has_no_value() {
        let source = "#ifndef GUARD\n#define GUARD\n#define FOG\n#define TAPS 4\n#ifdef GL_ES\n#elif TAPS\n#endif
            #if defined(FOG) && !RIM || LEVEL > 2\n#endif\n#endif";
        let mut text = Text::default();
        text.push_copy(&Arc::new(File::new("a.frag".as_ref(), source.into())), 0..source.len());
        let flags = find(&text, &Tokens::new(source), &[]);
        let found: Vec<_> = flags.iter().map(|flag| (flag.name.as_str(), flag.starts_on)).collect();
        assert_eq!(found, [("FOG", true), ("RIM", false)]);
    }
}
