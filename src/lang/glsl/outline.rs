//! What stands at file scope, skimmed from tokens. It serves where there is no tree: in code that is incomplete, or
//! that has yet to be rewritten.

use std::ops::Range;

use super::token::{Token, closing, split, text_at};

const QUALIFIERS: [&str; 19] = [
    "const",
    "in",
    "out",
    "inout",
    "uniform",
    "attribute",
    "varying",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "invariant",
    "precise",
    "patch",
    "highp",
    "mediump",
    "lowp",
    "buffer",
    "struct",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    pub qualifiers: Vec<&'a str>,
    /// The type of a struct or a block is its name.
    pub ty: &'a str,
    /// The name is empty for a block with no instance name, or a struct on its own.
    pub name: &'a str,
    /// The array brackets, if any, with what is in them.
    pub array: String,
    pub location: Option<&'a str>,
    pub members: Vec<Variable<'a>>,
}

impl Variable<'_> {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.contains(&qualifier)
    }
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub returns: &'a str,
    pub name: &'a str,
    pub parameters: Vec<Variable<'a>>,
    /// The indices of the tokens from the return type to the closing brace.
    pub tokens: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Outline<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(code: &[Token<'a>]) -> Self {
        let mut outline = Self::default();
        let mut start = 0;
        let mut at = 0;
        let mut last_open = 0;
        while at < code.len() {
            match code[at].text {
                "(" => {
                    last_open = at;
                    at = closing(code, at);
                }
                "{" if last_open >= start + 2 && code[at - 1].text == ")" => {
                    let parameters =
                        split(&code[last_open + 1..at - 1], ",").flat_map(|part| variables(part, false)).collect();
                    let returns = code[last_open - 2].text;
                    let name = code[last_open - 1].text;
                    at = closing(code, at);
                    start = code.len().min(at + 1);
                    outline.functions.push(Function { returns, name, parameters, tokens: last_open - 2..start });
                }
                "{" => at = closing(code, at),
                ";" => {
                    outline.variables.extend(variables(&code[start..at], true));
                    start = at + 1;
                }
                _ => {}
            }
            at += 1;
        }
        outline
    }

    /// A shader may declare a built-in variable again, to give it a layout or a size. That does not make it its own.
    fn own_variables(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.variables.iter().filter(|variable| !variable.name.starts_with("gl_") && !variable.ty.starts_with("gl_"))
    }

    /// What a fragment shader takes from the stage before it.
    pub fn inputs(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.own_variables().filter(|variable| variable.is("in") || variable.is("varying"))
    }

    /// What a vertex shader hands on.
    pub fn outputs(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.own_variables().filter(|variable| variable.is("out") || variable.is("varying"))
    }
}

/// The variables of one declaration, given without its semicolon.
fn variables<'a>(tokens: &[Token<'a>], may_have_members: bool) -> Vec<Variable<'a>> {
    let mut qualifiers = Vec::new();
    let mut location = None;
    let mut at = 0;
    loop {
        match text_at(tokens, at) {
            "layout" => {
                let end = closing(tokens, at + 1);
                location = tokens[at..end].windows(3).find(|w| w[0].text == "location").map(|w| w[2].text);
                at = end;
            }
            word if QUALIFIERS.contains(&word) => qualifiers.push(word),
            _ => break,
        }
        at += 1;
    }
    let ty = text_at(tokens, at);
    let mut members = Vec::new();
    at += 1;
    if may_have_members && text_at(tokens, at) == "{" {
        let end = closing(tokens, at);
        members = split(&tokens[at + 1..end], ";").flat_map(|member| variables(member, false)).collect();
        at = end + 1;
    }
    let declarators = split(tokens.get(at..).unwrap_or_default(), ",");
    let is_variable = |declarator: &&[Token]| match declarator.first() {
        Some(name) => name.is_word() && text_at(declarator, 1) != "(" && ty != "precision",
        None => !members.is_empty(),
    };
    let variable = |declarator: &[Token<'a>]| Variable {
        qualifiers: qualifiers.clone(),
        ty,
        name: text_at(declarator, 0),
        array: declarator.iter().skip(1).map(|token| token.text).take_while(|text| *text != "=").collect(),
        location,
        members: members.clone(),
    };
    declarators.filter(is_variable).map(variable).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::glsl::token::Tokens;

    #[test]
    fn finds_inputs_blocks_and_functions() {
        let text = "layout(location = 2) flat in vec3 a, b[2]; in Block { vec2 uv; } v; float f(int);
            vec4 shade(in vec3 n, Light l) { if (x) { } }";
        let outline = Outline::new(&Tokens::new(text).code);
        let inputs: Vec<_> =
            outline.inputs().map(|v| (v.ty, v.name, v.array.as_str(), v.location, v.members.len())).collect();
        assert_eq!(
            inputs,
            [("vec3", "a", "", Some("2"), 0), ("vec3", "b", "[2]", Some("2"), 0), ("Block", "v", "", None, 1)]
        );
        let [shade] = &outline.functions[..] else { panic!() };
        assert_eq!((shade.returns, shade.name, shade.parameters[1].ty), ("vec4", "shade", "Light"));
    }
}
