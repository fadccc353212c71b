//! Finds the numbers written in the code, and gives each a name that survives the moving of lines.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::pinned::Pinned;
use super::token::{Token, TokenKind, Tokens, closing, nesting, split, text_at, text_before};
use crate::base::interface::{Scalar, Type, user_spelling};

/// A literal's context has this many tokens on each side.
const CONTEXT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The whole value of a variable or constant.
    Declared,
    /// The whole body of a `#define`.
    Defined,
    /// Part of an expression.
    Bare,
}

/// A literal, or a vector of literals, in the text of one stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// The stem is `function.variable`, or the variable alone at file scope. It is not yet unique.
    pub stem: String,
    pub form: Form,
    /// The code on both sides of it, by which it is known again if another number takes its count.
    pub context: String,
    pub ty: Type,
    pub value: Vec<f64>,
    pub span: Range<usize>,
    /// Each component with its sign. `vec3(0.5)` has one part for all three.
    pub parts: Vec<Range<usize>>,
    /// It must stay a constant expression, as an array's size must.
    pub pinned: bool,
    /// The first value of a variable that the code goes on to change, such as a sum.
    pub is_seed: bool,
}

#[derive(Debug, Default)]
pub struct Literals {
    /// The literals come in the order of the text.
    pub found: Vec<Literal>,
    /// These are the whole initialisers of uniforms, each with the uniform's name as its stem.
    pub initialisers: Vec<Literal>,
    /// Each `const` that must go when unpinned literals become uniforms.
    pub loose_consts: Vec<Range<usize>>,
}

pub fn find(tokens: &Tokens) -> Literals {
    let code = &tokens.code;
    let pinned = Pinned::new(tokens);
    let mut finder = Finder { pinned: &pinned, found: Vec::new(), scope: String::new(), changed: FxHashSet::default() };
    let mut at = 0;
    for function in Outline::new(code).functions {
        finder.statements(None, &code[at..function.tokens.start]);
        at = function.tokens.end;
        finder.statements(Some(function.name), &code[function.tokens]);
    }
    finder.statements(None, &code[at..]);
    finder.scope.clear();
    for define in tokens.named("define") {
        let Some((name, mut body)) = define.arguments.split_first() else { continue };
        let is_in_brackets =
            text_at(body, 0) == "(" && body[0].start > name.end() && closing(body, 0) == body.len() - 1;
        if is_in_brackets {
            body = &body[1..body.len() - 1];
        }
        finder.expression(body, name.text, Some((Form::Defined, None)));
    }
    finder.found.sort_by_key(|literal| literal.span.start);
    Literals { found: finder.found, initialisers: initialisers(code), loose_consts: pinned.loose_consts }
}

fn initialisers(code: &[Token]) -> Vec<Literal> {
    let statements = code.split(|token| token.text == ";");
    let uniforms = statements.filter_map(|own| own.split(|token| token.text == "uniform").nth(1));
    let whole = |declarator: &[Token]| {
        let equals = declarator.iter().position(|token| token.text == "=")?;
        let value = declarator.get(equals + 1..).filter(|value| !value.is_empty())?;
        let (literal, end) = vector(value, 0).or_else(|| scalar(value, 0))?;
        (end == value.len()).then(|| Literal { stem: user_spelling(text_before(declarator, equals)), ..literal })
    };
    uniforms.flat_map(|own| split(own, ",")).filter_map(whole).collect()
}

/// What a number is known by.
pub struct Label {
    pub name: String,
    /// Only a number that goes by a count has one.
    pub context: Option<String>,
}

/// A label for each of a shader's literals. No two have the same name, and no two of one stem the same context.
pub fn labels(literals: &[&Literal]) -> Vec<Label> {
    let mut declarations: FxHashMap<&str, usize> = FxHashMap::default();
    for literal in literals.iter().filter(|literal| literal.form != Form::Bare) {
        *declarations.entry(&literal.stem).or_default() += 1;
    }
    let is_named = |literal: &Literal| literal.form != Form::Bare && declarations[literal.stem.as_str()] == 1;
    let mut alike: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for literal in literals.iter().filter(|literal| !is_named(literal)) {
        *alike.entry((&literal.stem, &literal.context)).or_default() += 1;
    }
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    let mut ordinals: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    let mut labels = Vec::new();
    for literal in literals {
        let Literal { stem, context, .. } = literal;
        if is_named(literal) {
            labels.push(Label { name: stem.clone(), context: None });
            continue;
        }
        let count = counts.entry(stem).or_default();
        *count += 1;
        let ordinal = ordinals.entry((stem, context)).or_default();
        *ordinal += 1;
        let context = match alike[&(stem.as_str(), context.as_str())] {
            1 => context.clone(),
            total => format!("{context} {ordinal}/{total}"),
        };
        labels.push(Label { name: format!("{stem}#{count}"), context: Some(context) });
    }
    labels
}

struct Finder<'p, 'a> {
    pinned: &'p Pinned,
    found: Vec<Literal>,
    scope: String,
    changed: FxHashSet<&'a str>,
}

impl<'a> Finder<'_, 'a> {
    fn statements(&mut self, function: Option<&str>, code: &[Token<'a>]) {
        self.scope = function.map_or_else(String::new, |name| format!("{name}."));
        let statements = || code.split(|token| matches!(token.text, ";" | "{" | "}")).flat_map(step_and_body);
        self.changed = statements().filter(|statement| declaration(statement).is_none()).filter_map(assigned).collect();
        for statement in statements() {
            if statement.iter().any(|token| matches!(token.text, "uniform" | "layout")) {
                continue;
            }
            let Some((ty, declarators)) = declaration(statement) else {
                let first_word = statement.iter().find(|token| token.is_word() && token.text != "else");
                let variable = assigned(statement).or(first_word.map(|token| token.text)).unwrap_or("value");
                self.expression(statement, variable, None);
                continue;
            };
            for declarator in split(declarators, ",").filter(|declarator| !declarator.is_empty()) {
                match text_at(declarator, 1) {
                    "=" => {
                        self.expression(&declarator[2..], declarator[0].text, Some((Form::Declared, Type::named(ty))))
                    }
                    _ => self.expression(declarator, declarator[0].text, None),
                }
            }
        }
    }

    /// `whole` says what a literal is, and what type it is given, if it makes up all of `tokens`.
    fn expression(&mut self, tokens: &[Token], variable: &str, whole: Option<(Form, Option<Type>)>) {
        let mut at = 0;
        let mut calls = Vec::new();
        while at < tokens.len() {
            let Some((mut literal, end)) = vector(tokens, at).or_else(|| scalar(tokens, at)) else {
                match tokens[at].text {
                    "(" => calls.push(text_before(tokens, at)),
                    ")" => {
                        calls.pop();
                    }
                    _ => {}
                }
                at += 1;
                continue;
            };
            // A whole number can still be dragged smoothly where only a float will do.
            let is_argument = matches!(text_before(tokens, at), "(" | ",") && matches!(text_at(tokens, end), ")" | ",");
            let mut is_float = is_argument
                && matches!(calls.last(), Some(&("pow" | "smoothstep" | "radians" | "vec2" | "vec3" | "vec4")));
            if let Some((form, declared)) = whole.filter(|_| at == 0 && end == tokens.len()) {
                literal.form = form;
                literal.is_seed = self.changed.contains(variable);
                is_float = declared == Some(Type::FLOAT);
            }
            if is_float && literal.ty.is_scalar() {
                literal.ty = Type::FLOAT;
            }
            literal.stem = user_spelling(&format!("{}{variable}", self.scope));
            let around = |tokens: &[Token]| {
                tokens
                    .iter()
                    .map(|token| if token.kind == TokenKind::Number { "#" } else { token.text })
                    .collect::<String>()
            };
            literal.context = format!(
                "{} _ {}",
                around(&tokens[at.saturating_sub(CONTEXT)..at]),
                around(&tokens[end..tokens.len().min(end + CONTEXT)])
            );
            literal.pinned = self.pinned.holds(literal.span.start);
            self.found.push(literal);
            at = end;
        }
    }
}

/// Parts the last clause of a `for` from a body with no braces. Any other statement comes back whole.
fn step_and_body<'t, 'a>(statement: &'t [Token<'a>]) -> [&'t [Token<'a>]; 2] {
    let mut depth = 0;
    let end = statement.iter().position(|token| {
        depth += nesting(token);
        depth < 0
    });
    statement.split_at(end.map_or(statement.len(), |end| end + 1)).into()
}

/// The type and the declarators of a statement that declares variables.
pub(super) fn declaration<'t, 'a>(statement: &'t [Token<'a>]) -> Option<(&'a str, &'t [Token<'a>])> {
    let start = statement
        .iter()
        .position(|token| !matches!(token.text, "for" | "(" | "const" | "highp" | "mediump" | "lowp"))?;
    let [ty, name, ..] = &statement[start..] else { return None };
    let declares = ty.is_word() && name.is_word() && !matches!(ty.text, "return" | "else" | "case" | "do");
    (declares && text_at(statement, start + 2) != "(").then(|| (ty.text, &statement[start + 1..]))
}

/// The variable that a statement assigns to.
fn assigned<'a>(statement: &[Token<'a>]) -> Option<&'a str> {
    let operator =
        statement.iter().position(|token| matches!(token.text, "=" | "+=" | "-=" | "*=" | "/=" | "++" | "--"))?;
    let mut depth = 0;
    let is_root = |&i: &usize| {
        depth += nesting(&statement[i]);
        depth == 0 && statement[i].is_word() && text_before(statement, i) != "."
    };
    (0..operator)
        .rev()
        .find(is_root)
        .or(Some(operator + 1))
        .map(|i| text_at(statement, i))
        .filter(|name| !name.is_empty())
}

fn bare(ty: Type, value: Vec<f64>, span: Range<usize>, parts: Vec<Range<usize>>) -> Literal {
    Literal {
        stem: String::new(),
        context: String::new(),
        form: Form::Bare,
        ty,
        value,
        span,
        parts,
        pinned: false,
        is_seed: false,
    }
}

/// The number at `at`, with its sign if it has one, and the index after it.
fn scalar(tokens: &[Token], at: usize) -> Option<(Literal, usize)> {
    let after_operand = tokens.get(at.wrapping_sub(1)).is_some_and(|before| match before.kind {
        TokenKind::Punctuation => matches!(before.text, ")" | "]" | "++" | "--"),
        _ => before.text != "return",
    });
    let is_negative = text_at(tokens, at) == "-" && !after_operand;
    let last = at + usize::from(is_negative);
    let digits = tokens.get(last).filter(|token| token.kind == TokenKind::Number)?;
    let (scalar, magnitude) = read(digits.text)?;
    let span = tokens[at].start..digits.end();
    let value = vec![if is_negative { -magnitude } else { magnitude }];
    Some((bare(Type::of(scalar, 1), value, span.clone(), vec![span]), last + 1))
}

/// The `vecN(...)` at `at`, if all of its arguments are numbers.
fn vector(tokens: &[Token], at: usize) -> Option<(Literal, usize)> {
    if !tokens[at].text.starts_with("vec") || text_at(tokens, at + 1) != "(" {
        return None;
    }
    let ty = Type::named(tokens[at].text)?;
    let mut value = Vec::new();
    let mut parts = Vec::new();
    let mut end = at + 1;
    while parts.is_empty() || text_at(tokens, end) == "," {
        let (part, next) = scalar(tokens, end + 1)?;
        value.extend(part.value);
        parts.push(part.span);
        end = next;
    }
    if let [all] = value[..] {
        value = vec![all; ty.rows()];
    }
    (text_at(tokens, end) == ")" && value.len() == ty.rows())
        .then(|| (bare(ty, value, tokens[at].start..tokens[end].end(), parts), end + 1))
}

/// A decimal literal. Hexadecimal and octal ones are masks and hashes, and doubles would lose digits: none is dragged.
fn read(text: &str) -> Option<(Scalar, f64)> {
    if text.contains(['.', 'e', 'E']) && !text.contains(['x', 'X']) {
        let value: f64 = text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok()?;
        return (value as f32).is_finite().then_some((Scalar::Float, value));
    }
    match text.strip_suffix(['u', 'U']) {
        _ if text.starts_with('0') && text.as_bytes().get(1).is_some_and(u8::is_ascii_digit) => None,
        Some(digits) => Some((Scalar::Uint, digits.parse::<u32>().ok()?.into())),
        None => Some((Scalar::Int, text.parse::<i32>().ok()?.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &[&str]) {
        let describe = |literal: &Literal| {
            let flags =
                [(literal.form == Form::Bare, " bare"), (literal.pinned, " pinned"), (literal.is_seed, " seed")];
            let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
            format!("{} {} {:?}{flags}", literal.ty, literal.stem, literal.value)
        };
        assert_eq!(find(&Tokens::new(text)).found.iter().map(describe).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn declared_numbers_take_their_variable_and_its_type() {
        check(
            "#define GAIN (2.5)\nconst vec3 SKY = vec3(.5); void f() { float a = 3, b = -0.7f; vec2 c = vec2(1, -2); c.x *= a; }",
            &[
                "float GAIN [2.5]",
                "vec3 SKY [0.5, 0.5, 0.5]",
                "float f.a [3.0]",
                "float f.b [-0.7]",
                "vec2 f.c [1.0, -2.0] seed",
            ],
        );
    }

    #[test]
    fn bare_numbers_take_the_variable_of_their_statement() {
        check(
            "float f() { float s = pow(max(d, 0.0), 16); if (a) c[i].rgb += s - 1.0; return -2 * s; }",
            &["float f.s [0.0] bare", "float f.s [16.0] bare", "float f.c [1.0] bare", "int f.return [-2.0] bare"],
        );
    }

    #[test]
    fn the_body_of_a_loop_is_a_statement_of_its_own() {
        check("void f() { for (; i < n; i += 2) x += 3.0; }", &["int f.i [2.0] bare pinned", "float f.x [3.0] bare"]);
    }

    #[test]
    fn a_macro_that_needs_a_constant_pins_its_arguments() {
        check("#define OUT(n) layout(location = n) out\nOUT(1) vec4 o;", &["int OUT [1.0] bare pinned"]);
    }

    #[test]
    fn a_constant_expression_pins_all_that_it_is_made_of() {
        check(
            "#define A 2\nconst int B = A + 1; const float C = 4.0; uniform float u = C; float x[B]; const int FREE = 5;",
            &["int A [2.0] pinned", "int B [1.0] bare pinned", "float C [4.0] pinned", "int FREE [5.0]"],
        );
    }
}
