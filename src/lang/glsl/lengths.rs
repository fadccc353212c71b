//! The lengths of arrays, where they are made of whole numbers, macros and constants.

use rustc_hash::FxHashMap;

use super::token::{Token, Tokens, closing, nesting, text_at};

/// No one writes a length with more tokens than this.
const MOST_TOKENS: usize = 32;
/// The operators that bind least come first.
const PRECEDENCE: [&[&str]; 3] = [&["<<"], &["+", "-"], &["*", "/"]];

/// The macros and the constants that are whole numbers.
pub struct Constants<'a>(FxHashMap<&'a str, u64>);

impl<'a> Constants<'a> {
    pub fn new(tokens: &Tokens<'a>) -> Self {
        let macros = tokens.named("define").filter_map(|define| define.arguments.split_first());
        let mut definitions: Vec<(&Token, &[Token])> = macros.collect();
        for statement in tokens.code.split(|token| token.text == ";") {
            if let Some(at) = statement.iter().position(|token| token.text == "const")
                && let [_, _, name, equals, value @ ..] = &statement[at..]
                && equals.text == "="
            {
                definitions.push((name, value));
            }
        }
        definitions.sort_by_key(|(name, _)| name.start);
        let mut constants = Self(FxHashMap::default());
        for (name, value) in definitions {
            if let Some(value) = constants.value(value) {
                constants.0.insert(name.text, value);
            }
        }
        constants
    }

    pub fn value(&self, tokens: &[Token]) -> Option<u64> {
        match tokens {
            [] => return None,
            [only] => return only.text.trim_end_matches('u').parse().ok().or_else(|| self.0.get(only.text).copied()),
            _ if tokens.len() > MOST_TOKENS => return None,
            _ => {}
        }
        let Some(at) = PRECEDENCE.iter().find_map(|operators| last_outside_brackets(tokens, operators)) else {
            return self.value(&tokens[1..tokens.len() - 1]).filter(|_| tokens[0].text == "(");
        };
        let left = self.value(&tokens[..at])?;
        let right = self.value(&tokens[at + 1..])?;
        match tokens[at].text {
            "<<" => Some(left.saturating_mul(1 << right.min(63))),
            "+" => Some(left.saturating_add(right)),
            "-" => left.checked_sub(right),
            "*" => Some(left.saturating_mul(right)),
            _ => left.checked_div(right),
        }
    }

    /// The product of the constants in the square brackets that follow one another from `at`.
    pub fn product_of_brackets(&self, code: &[Token], mut at: usize) -> u64 {
        let mut product = 1_u64;
        while text_at(code, at) == "[" {
            let end = closing(code, at);
            let length = code.get(at + 1..end).and_then(|inside| self.value(inside));
            product = product.saturating_mul(length.unwrap_or(1));
            at = end + 1;
        }
        product
    }
}

fn last_outside_brackets(tokens: &[Token], operators: &[&str]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|token| {
        depth += nesting(token);
        depth == 0 && operators.contains(&token.text)
    })
}
