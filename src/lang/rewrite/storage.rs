//! Makes uniform blocks of the storage blocks that are only read, so that they are fed like any other, on any driver.

use rustc_hash::FxHashMap;

use super::declarations::{Declaration, at_file_scope, span_of};
use crate::base::interface::{Scalar, Type};
use crate::lang::glsl::token::{Token, Tokens, closing, split, text_at, text_before};
use crate::lang::source::Splice;

/// An array with no length gets this many elements, and so does one that is longer than `LONGEST_KEPT`.
const LENGTH: usize = 4;
const LONGEST_KEPT: usize = 64;
const MEMORY_QUALIFIERS: [&str; 4] = ["readonly", "restrict", "coherent", "volatile"];

#[derive(Default)]
pub struct Rewritten {
    pub splices: Vec<Splice>,
    /// Uniforms by their GL names, with the values that make a list of lights name them all.
    pub lists: Vec<(String, i32)>,
}

struct Member<'t, 'a> {
    ty: &'a str,
    name: &'a str,
    /// Its brackets, with what is in them.
    brackets: &'t [Token<'a>],
}

fn members<'t, 'a>(body: &'t [Token<'a>]) -> Vec<Member<'t, 'a>> {
    let mut members = Vec::new();
    for line in split(body, ";").filter(|line| line.len() > 1) {
        let mut ty = "";
        for part in split(line, ",") {
            let open = part.iter().position(|token| token.text == "[").unwrap_or(part.len());
            if open > 1 {
                ty = part[open - 2].text;
            }
            members.push(Member { ty, name: text_before(part, open), brackets: &part[open..] });
        }
    }
    members
}

struct Rewriter<'t, 'a> {
    tokens: &'t Tokens<'a>,
    structs: FxHashMap<&'a str, &'t [Token<'a>]>,
    rewritten: Rewritten,
}

pub fn as_uniform_blocks(tokens: &Tokens) -> Rewritten {
    let declarations = at_file_scope(&tokens.code);
    let structs = declarations.iter().filter(|own| own.word("struct").is_some()).filter_map(|own| own.block());
    let structs = structs.map(|(name, body, _)| (name.text, body)).collect();
    let mut rewriter = Rewriter { tokens, structs, rewritten: Rewritten::default() };
    for declaration in
        declarations.into_iter().filter(|own| own.word("buffer").is_some() && own.word("writeonly").is_none())
    {
        rewriter.block(declaration);
    }
    rewriter.rewritten
}

impl<'t, 'a> Rewriter<'t, 'a> {
    fn block(&mut self, declaration: Declaration<'t, 'a>) {
        let Some((name, body, instance)) = declaration.block() else { return };
        let own_names: Vec<&str> = instance
            .first()
            .map_or_else(|| members(body).iter().map(|own| own.name).collect(), |first| vec![first.text]);
        if own_names.iter().any(|name| self.is_written(name)) {
            return;
        }
        let splices = &mut self.rewritten.splices;
        splices
            .extend(declaration.without_qualifiers(|name| matches!(name, "std430" | "binding" | "scalar" | "offset")));
        for token in
            declaration.0.iter().filter(|token| token.text == "buffer" || MEMORY_QUALIFIERS.contains(&token.text))
        {
            splices.push(Splice::new(token.span(), if token.text == "buffer" { "uniform" } else { "" }));
        }
        let prefix = if instance.is_empty() { String::new() } else { format!("{}.", name.text) };
        for member in members(body) {
            self.resize(&member, 0);
            if !member.brackets.is_empty() && self.holds_only_integers(member.ty, 0) {
                self.list(&member, &prefix, 0);
            }
        }
    }

    /// Whether some statement assigns to a part of `name`, or hands it to an atomic function.
    fn is_written(&self, name: &str) -> bool {
        let code = &self.tokens.code;
        (2..code.len()).filter(|&at| code[at].text == name && !code[at - 1].is_word() && code[at - 1].text != ".").any(
            |at| {
                let mut end = at + 1;
                while matches!(text_at(code, end), "." | "[") {
                    end = if code[end].text == "." { end + 2 } else { closing(code, end) + 1 };
                }
                matches!(text_at(code, end), "=" | "+=" | "-=" | "*=" | "|=" | "++")
                    || code[at - 2].text.starts_with("atomic")
            },
        )
    }

    fn resize(&mut self, member: &Member<'t, 'a>, depth: usize) {
        if let [open, inside @ .., close] = member.brackets {
            let is_long = self.value_of(text_at(inside, 0)).is_some_and(|length| length > LONGEST_KEPT);
            if inside.is_empty() || (inside.len() == 1 && is_long) {
                self.rewritten.splices.push(Splice::new(open.start..close.end(), format!("[{LENGTH}]")));
            }
        }
        for inner in self.structs.get(member.ty).filter(|_| depth < 4).map(|body| members(body)).unwrap_or_default() {
            self.resize(&inner, depth + 1);
        }
    }

    /// A literal, or a macro or a constant that is one.
    fn value_of(&self, word: &str) -> Option<usize> {
        let defined = self
            .tokens
            .named("define")
            .find(|define| define.first() == word)
            .map(|define| text_at(&define.arguments, 1));
        let constant =
            self.tokens.code.windows(3).find(|run| run[0].text == word && run[1].text == "=").map(|run| run[2].text);
        defined.or(constant).unwrap_or(word).trim_end_matches('u').parse().ok()
    }

    fn holds_only_integers(&self, ty: &str, depth: usize) -> bool {
        match self.structs.get(ty) {
            Some(body) => {
                depth < 4 && members(body).iter().all(|member| self.holds_only_integers(member.ty, depth + 1))
            }
            None => Type::named(ty).is_some_and(|ty| matches!(ty.scalar(), Some(Scalar::Int | Scalar::Uint))),
        }
    }

    /// Every tile has the same list, which counts up from 0. So an index into it keeps only the counter of its loop.
    fn list(&mut self, member: &Member<'t, 'a>, prefix: &str, depth: usize) {
        let is_array = !member.brackets.is_empty();
        let is_counted = is_array && self.index_by_counter(member);
        for element in 0..if is_counted { LENGTH } else { 1 } {
            let name = if is_array {
                format!("{prefix}{}[{element}]", member.name)
            } else {
                format!("{prefix}{}", member.name)
            };
            let Some(body) = self.structs.get(member.ty).filter(|_| depth < 4) else {
                let place = if is_counted {
                    Some(element)
                } else {
                    crate::base::interface::first_index(prefix)
                        .filter(|_| !member.name.to_lowercase().contains("count"))
                };
                self.add_entry(name, place, member.name);
                continue;
            };
            for inner in members(body) {
                self.list(&inner, &format!("{name}."), depth + 1);
            }
        }
    }

    /// `place` is that of an entry in its list. What has none is the list's length, or its offset.
    fn add_entry(&mut self, name: String, place: Option<usize>, member: &str) {
        let has_end_mark = self
            .tokens
            .code
            .windows(3)
            .any(|run| matches!(run[0].text, "==" | "!=") && run[1].text == "-" && run[2].text == "1");
        let value = match place {
            Some(place) if place + 1 == LENGTH && has_end_mark => -1,
            Some(place) => place as i32,
            None if crate::lang::glsl::name::Name::new(member).has("count|num*|size|length") => LENGTH as i32,
            None => 0,
        };
        self.rewritten.lists.push((name, value));
    }

    /// Returns whether any index has a counter in it.
    fn index_by_counter(&mut self, member: &Member) -> bool {
        let code = &self.tokens.code;
        let is_counter = |word: &str| code.windows(4).any(|run| run[0].text == "for" && run[3].text == word);
        let declared_at = span_of(member.brackets).start;
        let mut has_counter = false;
        for at in (1..code.len())
            .filter(|&at| code[at].text == "[" && code[at - 1].text == member.name && code[at].start != declared_at)
        {
            let is_other_declaration = at > 1 && code[at - 2].is_word() && code[at - 2].text != "return";
            let Some(index) =
                code.get(at + 1..closing(code, at)).filter(|index| !index.is_empty() && !is_other_declaration)
            else {
                continue;
            };
            let counter = index.iter().rfind(|token| token.is_word() && is_counter(token.text));
            has_counter |= counter.is_some();
            let text = counter.map_or("0".into(), |counter| format!("min(int({}), {})", counter.text, LENGTH - 1));
            self.rewritten.splices.push(Splice::new(span_of(index), text));
        }
        has_counter
    }
}
