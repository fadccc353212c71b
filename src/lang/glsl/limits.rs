//! Refuses text that would exhaust the stack or the memory of our parsers, and tells which text might do that to a driver.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lengths::Constants;
use super::outline::{Outline, Variable};
use super::token::{Token, Tokens, closing, nesting, text_at, text_before};

pub const MOST_NESTING: i32 = 256;
pub const MOST_EXPRESSION_TOKENS: usize = 4_000;
pub const MOST_EXPANDED_TOKENS: u64 = 4_000_000;
const MOST_INLINED_TOKENS: u64 = 20_000_000;
const MOST_ELEMENTS: u64 = 1_000_000;
/// Mesa overflows its stack at about twice this many tokens, with macros expanded and calls inlined.
const MOST_ORDINARY_TOKENS: u64 = 100_000;
/// Mesa takes minutes over an array that is twice as long, if its index is not a constant.
const MOST_ORDINARY_ELEMENTS: u64 = 2_048;

/// The token at which a limit is passed, and which one.
type Passed = (Range<usize>, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bulk {
    Ordinary,
    /// It is within the limits, but may be too much for some drivers.
    Large,
}

pub fn check(tokens: &Tokens, defines: &[String]) -> Result<Bulk, Passed> {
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
    let mut expanded = 0;
    for run in std::iter::once(&tokens.code).chain(conditions.map(|directive| &directive.arguments)) {
        expanded += macros.size(run, 0).map_err(|token| {
            let message = format!(
                "macros expand to more than {MOST_EXPANDED_TOKENS} tokens, or nest more than {MOST_NESTING} deep"
            );
            (token, message)
        })?;
    }
    let outline = Outline::new(&tokens.code);
    let inlined = check_calls(&tokens.code, &outline)?;
    let constants = Constants::new(tokens, defines);
    let elements = check_variables(&tokens.code, &outline, &constants)?.max(check_arrays(&tokens.code, &constants)?);
    // This takes the macros to be spread evenly over the functions.
    let both = inlined.saturating_mul(expanded) / tokens.code.len().max(1) as u64;
    let is_large = both.max(expanded) > MOST_ORDINARY_TOKENS || elements > MOST_ORDINARY_ELEMENTS;
    Ok(if is_large { Bulk::Large } else { Bulk::Ordinary })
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
/// Returns the tokens of the largest function.
fn check_calls(code: &[Token], outline: &Outline) -> Result<u64, Passed> {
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
    Ok(known.values().map(|inlined| inlined.size).max().unwrap_or(0))
}

/// Returns the elements of the largest variable at file scope, with those of its structs.
fn check_variables(code: &[Token], outline: &Outline, constants: &Constants) -> Result<u64, Passed> {
    let mut structs: FxHashMap<&str, u64> = FxHashMap::default();
    let elements = |variable: &Variable, structs: &FxHashMap<&str, u64>| {
        let length = constants.product_of_brackets(&Tokens::new(&variable.array).code, 0);
        length.saturating_mul(structs.get(variable.ty).copied().unwrap_or(1))
    };
    let mut most = 0;
    for variable in outline.variables.iter().filter(|variable| !variable.is("buffer")) {
        if !variable.members.is_empty() {
            let size = variable.members.iter().map(|member| elements(member, &structs)).fold(0, u64::saturating_add);
            structs.insert(variable.ty, size);
        }
        most = most.max(elements(variable, &structs));
        if most > MOST_ELEMENTS {
            let name = if variable.name.is_empty() { variable.ty } else { variable.name };
            let span = code.iter().find(|token| token.text == name).map(Token::span).unwrap_or_default();
            return Err(too_many_elements(span, name));
        }
    }
    Ok(most)
}

/// Returns the length of the longest array, wherever it is declared. Storage blocks are left out.
fn check_arrays(code: &[Token], constants: &Constants) -> Result<u64, Passed> {
    let mut most = 0;
    let mut at = 0;
    let mut parentheses = 0;
    while at < code.len() {
        parentheses += i32::from(code[at].text == "(") - i32::from(code[at].text == ")");
        if code[at].text == "buffer" && text_at(code, at + 2) == "{" {
            at = closing(code, at + 2);
        } else if code[at].is_word() && text_at(code, at + 1) == "[" && is_declared_at(code, at, parentheses > 0) {
            most = most.max(constants.product_of_brackets(code, at + 1));
            if most > MOST_ELEMENTS {
                return Err(too_many_elements(code[at].span(), code[at].text));
            }
        }
        at += 1;
    }
    Ok(most)
}

/// Whether the word before some square brackets is the name or the type in a declaration. If not, they hold an index.
fn is_declared_at(code: &[Token], at: usize, is_in_call: bool) -> bool {
    let is_name = at > 0 && code[at - 1].is_word() && !matches!(text_before(code, at), "return" | "else");
    is_name
        || (!is_in_call && text_before(code, at) == ",")
        || code.get(closing(code, at + 1) + 1).is_some_and(Token::is_word)
}

fn too_many_elements(span: Range<usize>, name: &str) -> Passed {
    (span, format!("`{name}` has more than {MOST_ELEMENTS} elements"))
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
        check(&Tokens::new(text), &[]).is_ok()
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
    fn a_length_counts_wherever_it_stands_and_however_it_is_written() {
        let bulk = |text: &str| check(&Tokens::new(text), &["GIVEN=0x10".into()]).ok();
        for form in [
            "void main() { float a[$]; }",
            "void main() { float[$] a; }",
            "void main() { float b, a[$]; }",
            "#define N ($ / 10)\nfloat a[N][10];",
            "const int N = $ / 100; void main() { const uint M = (N - 1) * 100u; vec4 a[M + (1 << 2)]; }",
            "const highp uint A = 1U, N = $U / 16U; float a[N * GIVEN];",
            "struct S { float a[100]; }; S b[$ / 100];",
        ] {
            let bulks = ["200", "5000", "2000000"].map(|length| bulk(&form.replace('$', length)));
            assert_eq!(bulks, [Some(Bulk::Ordinary), Some(Bulk::Large), None], "{form}");
        }
        assert_eq!(
            bulk("buffer B { float a[2000000]; }; void main() { x = max(x, a[1500000]); }"),
            Some(Bulk::Ordinary)
        );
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
