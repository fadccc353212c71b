//! Refuses text that would exhaust the stack or the memory of a parser, ours or the driver's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::outline::{Outline, Variable};
use super::token::{Token, Tokens, nesting};

pub const MOST_NESTING: i32 = 256;
pub const MOST_EXPRESSION_TOKENS: usize = 4_000;
pub const MOST_EXPANDED_TOKENS: u64 = 4_000_000;
const MOST_INLINED_TOKENS: u64 = 20_000_000;
const MOST_ELEMENTS: u64 = 1_000_000;

type Passed = (Range<usize>, String);

/// The token at which a limit is passed, and which one.
pub fn check(tokens: &Tokens) -> Result<(), Passed> {
    for run in std::iter::once(&tokens.code).chain(tokens.directives.iter().map(|directive| &directive.arguments)) {
        let mut depth = 0;
        let mut length = 0;
        for token in run {
            depth = (depth + nesting(token)).max(0);
            length = if matches!(token.text, ";" | ",") { 0 } else { length + 1 };
            if depth > MOST_NESTING {
                return Err((token.span(), format!("brackets are nested more than {MOST_NESTING} deep")));
            }
            if length > MOST_EXPRESSION_TOKENS {
                return Err((token.span(), format!("an expression is longer than {MOST_EXPRESSION_TOKENS} tokens")));
            }
        }
    }
    let bodies = tokens.named("define").filter_map(|define| define.arguments.split_first());
    let mut macros =
        Macros { bodies: bodies.map(|(name, body)| (name.text, body)).collect(), sizes: FxHashMap::default() };
    let conditions = tokens.directives.iter().filter(|directive| matches!(directive.name, "if" | "elif"));
    for run in std::iter::once(&tokens.code).chain(conditions.map(|directive| &directive.arguments)) {
        if let Err(token) = macros.size(run, 0) {
            let message = format!(
                "macros expand to more than {MOST_EXPANDED_TOKENS} tokens, or nest more than {MOST_NESTING} deep"
            );
            return Err((token, message));
        }
    }
    let outline = Outline::new(&tokens.code);
    check_calls(&tokens.code, &outline)?;
    check_variables(&tokens.code, &outline)
}

/// A function with all its calls inlined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Inlined {
    /// The number of its tokens.
    size: u64,
    /// How deep its calls nest.
    depth: i32,
}

/// Drivers inline every call. Of several functions with one name the smallest counts, so that no sound text is refused.
fn check_calls(code: &[Token], outline: &Outline) -> Result<(), Passed> {
    let mut known: FxHashMap<&str, Inlined> = FxHashMap::default();
    for function in &outline.functions {
        let own = &code[function.tokens.clone()];
        let calls =
            own.windows(2).skip(2).filter(|pair| pair[1].text == "(").filter_map(|pair| known.get(pair[0].text));
        let mut size = own.len() as u64;
        let mut depth = 0;
        for callee in calls {
            size = size.saturating_add(callee.size);
            depth = depth.max(callee.depth + 1);
        }
        if function.name == "main" && (size > MOST_INLINED_TOKENS || depth > MOST_NESTING) {
            let message = format!(
                "calls inline to more than {MOST_INLINED_TOKENS} tokens, or nest more than {MOST_NESTING} deep"
            );
            return Err((own[1].span(), message));
        }
        let inlined = Inlined { size, depth };
        let least = known.entry(function.name).or_insert(inlined);
        *least = inlined.min(*least);
    }
    Ok(())
}

fn check_variables(code: &[Token], outline: &Outline) -> Result<(), Passed> {
    let mut structs: FxHashMap<&str, u64> = FxHashMap::default();
    for variable in outline.variables.iter().filter(|variable| !variable.is("buffer")) {
        if !variable.members.is_empty() {
            let size = variable.members.iter().map(|member| elements(member, &structs)).fold(0, u64::saturating_add);
            structs.insert(variable.ty, size);
        }
        if elements(variable, &structs) > MOST_ELEMENTS {
            let name = if variable.name.is_empty() { variable.ty } else { variable.name };
            let span = code.iter().find(|token| token.text == name).map(Token::span).unwrap_or_default();
            return Err((span, format!("`{name}` has more than {MOST_ELEMENTS} elements")));
        }
    }
    Ok(())
}

fn elements(variable: &Variable, structs: &FxHashMap<&str, u64>) -> u64 {
    let lengths = variable.array.split(['[', ']']).filter_map(|length| length.parse().ok());
    lengths.fold(structs.get(variable.ty).copied().unwrap_or(1), u64::saturating_mul)
}

struct Macros<'t, 'a> {
    bodies: FxHashMap<&'a str, &'t [Token<'a>]>,
    sizes: FxHashMap<&'a str, u64>,
}

impl<'a> Macros<'_, 'a> {
    /// An estimate of the tokens that `run` expands to: a macro's arguments count once for each use in its body.
    fn size(&mut self, run: &[Token<'a>], depth: i32) -> Result<u64, Range<usize>> {
        let mut total = 0_u64;
        let mut weights = vec![1_u64];
        let mut next_weight = 1;
        for token in run {
            let weight = weights.last().copied().unwrap_or(1);
            match token.text {
                "(" => weights.push(weight.saturating_mul(next_weight)),
                ")" if weights.len() > 1 => {
                    weights.pop();
                }
                _ => {}
            }
            let body = self.bodies.get(token.text).copied();
            next_weight = body.map_or(1, most_uses_of_a_parameter);
            let size = match (body, self.sizes.get(token.text)) {
                (None, _) => 1,
                (_, Some(&size)) => size,
                (Some(_), None) if depth > MOST_NESTING => return Err(token.span()),
                (Some(body), None) => {
                    // A macro does not expand inside itself.
                    self.sizes.insert(token.text, 1);
                    let size = self.size(body, depth + 1)?;
                    self.sizes.insert(token.text, size);
                    size
                }
            };
            total = total.saturating_add(size.saturating_mul(weight));
            if total > MOST_EXPANDED_TOKENS {
                return Err(token.span());
            }
        }
        Ok(total)
    }
}

fn most_uses_of_a_parameter(body: &[Token]) -> u64 {
    let Some(end) = body.iter().position(|token| token.text == ")").filter(|_| body[0].text == "(") else { return 1 };
    let uses = |parameter: &Token| body[end..].iter().filter(|token| token.text == parameter.text).count() as u64;
    body[..end].iter().filter(|token| token.is_word()).map(uses).max().unwrap_or(1).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(text: &str) -> bool {
        check(&Tokens::new(text)).is_ok()
    }

    #[test]
    fn deep_brackets_are_refused() {
        assert!(passes(&"(".repeat(256)));
        assert!(!passes(&"(".repeat(257)));
    }

    #[test]
    fn so_are_calls_and_structs_that_double_and_huge_arrays() {
        let calls = |n: usize, body: &str| {
            let function = |i: usize| format!("void f{}() {{ {} }}", i + 1, body.replace('$', &i.to_string()));
            (0..n).map(function).collect::<String>() + &format!("void main() {{ f{n}(); }}")
        };
        let structs = |n: usize| (0..n).map(|i| format!("struct S{} {{ S{i} a, b; }};", i + 1)).collect::<String>();
        assert!(passes(&calls(10, "f$(); f$();")) && passes(&calls(200, "f$();")) && passes(&structs(10)));
        assert!(!passes(&calls(40, "f$(); f$();")) && !passes(&calls(300, "f$();")) && !passes(&structs(40)));
        assert!(passes("uniform vec4 a[4096];") && !passes("uniform vec4 a[4096][4096];"));
    }

    #[test]
    fn macros_that_double_are_refused_only_when_huge() {
        let chain =
            |n: usize| (0..n).map(|i| format!("#define M{} M{i} M{i}\n", i + 1)).collect::<String>() + &format!("M{n}");
        let nest = |n: usize| format!("#define D(x) x x\n{}1{}", "D(".repeat(n), ")".repeat(n));
        assert!(passes(&chain(10)) && passes(&nest(10)) && passes("#define A A\nA"));
        assert!(!passes(&chain(40)) && !passes(&nest(40)));
    }
}
