//! Finds macros that are written like statements: `#define PI = 3.14` and `#define K 0.5;`. The compiler complains only
//! where such a macro is used.

use rustc_hash::FxHashSet;

use crate::lang::glsl::token::{Directive, Token, Tokens, closing};

/// A definition that starts with `=`, or ends with `;`, or both.
pub struct Slip<'a> {
    pub name: &'a str,
    /// The `=` and the `;`. There is at least one.
    pub strays: Vec<Token<'a>>,
}

/// The slips in the macros that `code` uses, itself or through other macros.
pub fn behind<'a>(code: &[Token<'a>], tokens: &Tokens<'a>) -> Vec<Slip<'a>> {
    let mut used: FxHashSet<&str> = code.iter().map(|token| token.text).collect();
    let mut unused: Vec<&Directive> = tokens.named("define").collect();
    let mut slips = Vec::new();
    while let Some(index) = unused.iter().position(|define| used.contains(define.first())) {
        let define = unused.remove(index);
        let body = body_of(define);
        used.extend(body.iter().map(|token| token.text));
        let equals = body.first().filter(|token| token.text == "=");
        let semicolon = body.last().filter(|token| token.text == ";");
        let strays: Vec<Token> = equals.into_iter().chain(semicolon).copied().collect();
        if !strays.is_empty() {
            slips.push(Slip { name: define.first(), strays });
        }
    }
    slips
}

/// What a macro stands for, without its name and its parameters.
fn body_of<'d, 'a>(define: &'d Directive<'a>) -> &'d [Token<'a>] {
    let all = &define.arguments[..];
    let has_parameters = matches!(all, [name, bracket, ..] if bracket.text == "(" && bracket.start == name.end());
    let start = if has_parameters { closing(all, 1) + 1 } else { 1 };
    all.get(start..).unwrap_or_default()
}
