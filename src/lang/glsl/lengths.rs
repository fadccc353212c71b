//! The lengths of arrays, where they are made of whole numbers, macros and constants.

use rustc_hash::FxHashMap;

use super::token::{Token, Tokens, closing, nesting, split, text_at};

/// No one writes a length with more tokens than this.
const MOST_TOKENS: usize = 32;
/// The operators that bind least come first.
const PRECEDENCE: [&[&str]; 3] = [&["<<"], &["+", "-"], &["*", "/"]];

/// The macros and the constants that are whole numbers.
pub struct Constants<'a>(FxHashMap<&'a str, u64>);

impl<'a> Constants<'a> {
    /// `defines` come from outside the text, each as `NAME=VALUE`.
    pub fn new(tokens: &Tokens<'a>, defines: &'a [String]) -> Self {
        let macros = tokens.named("define").filter_map(|define| define.arguments.split_first());
        let mut definitions: Vec<(&Token, &[Token])> = macros.collect();
        let statements = tokens.code.split(|token| token.text == ";");
        let declarations = statements.filter_map(|own| own.split(|token| token.text == "const").nth(1));
        for declarator in declarations.flat_map(|own| split(own, ",")) {
            if let Some(equals) = declarator.iter().position(|token| token.text == "=").filter(|&at| at > 0) {
                definitions.push((&declarator[equals - 1], &declarator[equals + 1..]));
            }
        }
        definitions.sort_by_key(|(name, _)| name.start);
        let given = defines.iter().filter_map(|define| define.split_once('='));
        let mut constants = Self(given.filter_map(|(name, value)| Some((name, whole_number(value)?))).collect());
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
            [only] => return whole_number(only.text).or_else(|| self.0.get(only.text).copied()),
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

fn whole_number(text: &str) -> Option<u64> {
    let digits = text.trim_end_matches(['u', 'U']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    }
}

fn last_outside_brackets(tokens: &[Token], operators: &[&str]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|token| {
        depth += nesting(token);
        depth == 0 && operators.contains(&token.text)
    })
}
