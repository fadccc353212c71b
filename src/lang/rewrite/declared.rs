//! The names that a stage declares, in any scope. It goes by tokens, since the code may not parse until it is rewritten.

use rustc_hash::FxHashSet;

use super::later_words::type_since;
use crate::base::interface::Type;
use crate::lang::glsl::token::{Token, nesting, text_at, text_before};

/// Words after which a name is used, not declared.
const NOT_TYPES: [&str; 5] = ["return", "else", "do", "case", "struct"];

#[derive(Debug, Default)]
pub struct Declared<'a> {
    /// Parameters and members count as variables.
    pub variables: FxHashSet<&'a str>,
    pub functions: FxHashSet<&'a str>,
    pub structs: FxHashSet<&'a str>,
}

/// Whether a word is one of GLSL's own types, in any version.
pub fn is_type(word: &str) -> bool {
    Type::named(word).is_some() || type_since(word).is_some()
}

impl<'a> Declared<'a> {
    pub fn of(code: &[Token<'a>]) -> Self {
        let mut declared = Self::default();
        let mut depth = 0;
        let mut open_parentheses = 0;
        // The depth of the declaration that is being read. A comma at that depth is followed by another name.
        let mut list_depth = None;
        for (at, token) in code.iter().enumerate() {
            depth += nesting(token);
            open_parentheses += i32::from(token.text == "(") - i32::from(token.text == ")");
            if token.text == ";" || list_depth.is_some_and(|own| depth < own) {
                list_depth = None;
            }
            let before = text_before(code, at);
            if before == "struct" {
                declared.structs.insert(token.text);
            }
            // A word that another follows is a type or a qualifier.
            if !token.is_word() || code.get(at + 1).is_some_and(Token::is_word) {
                continue;
            }
            let follows_type = before == "]" || (at > 0 && code[at - 1].is_word() && !NOT_TYPES.contains(&before));
            let is_listed = before == "," && list_depth == Some(depth);
            if is_type(token.text) {
                // Old code may use a later type's word as a name. In a list of parameters, though, a type can stand
                // alone after a comma, and anywhere it can stand after a qualifier.
                let is_after_type = is_type(before) || before == "void" || declared.structs.contains(before);
                let is_in_list = is_listed && (open_parentheses == 0 || matches!(text_at(code, at + 1), "=" | ";"));
                if !is_after_type && !is_in_list {
                    continue;
                }
            }
            if follows_type && text_at(code, at + 1) == "(" {
                // Inside a function, only a macro can put a word before a call.
                if depth == 0 {
                    declared.functions.insert(token.text);
                }
            } else if follows_type || is_listed {
                declared.variables.insert(token.text);
                list_depth = Some(depth);
            }
        }
        declared
    }

    pub fn has(&self, name: &str) -> bool {
        self.variables.contains(name) || self.functions.contains(name) || self.structs.contains(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::glsl::token::Tokens;

    #[test]
    fn finds_every_declarator_and_no_use() {
        let text = "struct S { float a, b[2]; }; flat in int c;
            S f(in S d, float[2] e) { float g = max(x, y), h; return k(g, z); }";
        let declared = Declared::of(&Tokens::new(text).code);
        let mut variables: Vec<&str> = declared.variables.into_iter().collect();
        variables.sort_unstable();
        assert_eq!(variables, ["a", "b", "c", "d", "e", "g", "h"]);
        assert!(declared.functions.into_iter().eq(["f"]) && declared.structs.into_iter().eq(["S"]));
    }
}
