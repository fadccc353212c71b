//! Turns each subroutine uniform into an integer and a function that switches on it. The inspector then shows a menu,
//! and the shader runs on drivers that have no subroutines.

use crate::base::interface::RENAMED;
use crate::lang::glsl::outline::{Outline, Variable};
use crate::lang::glsl::token::{Tokens, closing, split, text_at};
use crate::lang::source::Splice;

pub fn as_switches(text: &str, tokens: &Tokens) -> Vec<Splice> {
    let code = &tokens.code;
    let keywords: Vec<usize> = (0..code.len()).filter(|&at| code[at].text == "subroutine").collect();
    if keywords.is_empty() {
        return Vec::new();
    }
    // A declaration starts after the previous one ends, which takes in any `layout(...)`.
    let start_of = |at: usize| {
        code[code[..at].iter().rposition(|token| matches!(token.text, ";" | "}")).map_or(0, |before| before + 1)].start
    };
    let outline = Outline::new(code);
    let mut splices = Vec::new();
    let mut implementations = Vec::new();
    for &at in keywords.iter().filter(|&&at| text_at(code, at + 1) == "(") {
        let end = closing(code, at + 1);
        if let Some(function) = outline.functions.iter().find(|function| function.tokens.start > end) {
            implementations.extend(split(&code[at + 2..end], ",").map(|ty| (text_at(ty, 0), function)));
            splices.push(Splice::new(start_of(at)..code[end].end(), ""));
        }
    }
    for &at in keywords.iter().filter(|&&at| text_at(code, at + 1) != "(") {
        let Some(end) = code[at..].iter().position(|token| token.text == ";") else { continue };
        let mut replacement = String::new();
        if let [_, uniform, ty, name] = code[at..at + end]
            && uniform.text == "uniform"
        {
            let choices: Vec<_> =
                implementations.iter().filter(|(own, _)| *own == ty.text).map(|(_, function)| function).collect();
            let Some(first) = choices.first() else { return Vec::new() };
            let listed =
                |item: &dyn Fn(&Variable) -> String| first.parameters.iter().map(item).collect::<Vec<_>>().join(", ");
            let parameters = listed(&|parameter| {
                format!("{} {} {}{}", parameter.qualifiers.join(" "), parameter.ty, parameter.name, parameter.array)
            });
            let name = name.text;
            let arguments = listed(&|parameter| parameter.name.into());
            let signature = format!("{} {name}({parameters})", first.returns);
            let labels = choices.iter().map(|choice| choice.name).collect::<Vec<_>>();
            replacement = format!("uniform int {RENAMED}{name} = 0; /* @enum({}) */ {signature};", labels.join(", "));
            let result = if first.returns == "void" { "" } else { "return " };
            let mut body = String::new();
            for (index, label) in labels.iter().enumerate() {
                let call = format!("{result}{label}({arguments});");
                let is_last = index + 1 == labels.len();
                body += &if is_last { call } else { format!("if ({RENAMED}{name} == {index}) {call}\n    else ") };
            }
            splices.push(Splice::insert(text.len(), format!("\n{signature} {{\n    {body}\n}}\n")));
        } else if text_at(code, at + 1) == "uniform" {
            // An array of subroutines is left to the driver.
            return Vec::new();
        }
        splices.push(Splice::new(start_of(at)..code[at + end].end(), replacement));
    }
    splices
}
