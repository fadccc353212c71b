//! Gives each of a fragment shader's outputs a name and a location of its own, as its host would have by calls.
//! An array of samplers is taken apart in the same way, so that each can be wired.

use std::collections::BTreeSet;

use crate::base::interface::STUCK_OUTPUT;
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::token::{Token, text_at, text_before};
use crate::lang::rewrite::declarations::{Declaration, at_file_scope, span_of};
use crate::lang::source::{Splice, Text};

/// Loop guards report in the one after these.
pub const MOST_OUTPUTS: usize = STUCK_OUTPUT.1 as usize;

fn declared<'t, 'a>(code: &'t [Token<'a>]) -> Vec<Declaration<'t, 'a>> {
    at_file_scope(code)
        .into_iter()
        .filter(|own| own.word("out").is_some() && own.block().is_none())
        .filter(is_variable)
        .collect()
}

/// A function's prototype has `out` among its parameters.
fn is_variable(declaration: &Declaration) -> bool {
    declaration.head().iter().all(|token| token.text != "(")
}

pub fn has_several(fragment: &Text) -> bool {
    let text = fragment.as_str();
    let may_have = text.matches("out ").count() + text.matches("out\t").count() > 1 || text.contains("[1]");
    may_have && {
        let tokens = active_tokens(text);
        let outputs = declared(&tokens.code);
        outputs.len() > 1 || outputs.iter().any(|own| own.word("[").is_some())
    }
}

pub fn numbered(fragment: &Text) -> Text {
    let tokens = active_tokens(fragment.as_str());
    let outputs = declared(&tokens.code);
    let mut splices = Vec::new();
    for (index, output) in outputs.iter().enumerate() {
        if output.word("[").is_some() {
            let qualifiers = |element| format!("layout(location = {element}) out");
            splices.extend(taken_apart(&tokens.code, *output, qualifiers).unwrap_or_default());
        } else if outputs.len() > 1 && outputs.iter().all(|own| own.layout("location").is_none()) {
            splices.push(Splice::insert(output.0[0].start, format!("layout(location = {index}) ")));
        }
    }
    fragment.spliced(splices)
}

/// Shadow maps stay in their array, since binding goes by its index.
pub fn with_single_samplers(fragment: &Text) -> Text {
    let tokens = active_tokens(fragment.as_str());
    let is_array = |own: &Declaration| ["uniform", "sampler2D", "["].iter().all(|word| own.word(word).is_some());
    let is_of_shadows = |own: &Declaration| own.0.iter().any(|token| Name::new(token.text).has("shadow*"));
    let arrays = at_file_scope(&tokens.code).into_iter().filter(|own| is_array(own) && !is_of_shadows(own));
    fragment
        .spliced(arrays.filter_map(|array| taken_apart(&tokens.code, array, |_| "uniform".into())).flatten().collect())
}

/// Makes a variable of each element of an array. It is `None` if some index is not a literal.
fn taken_apart(code: &[Token], array: Declaration, qualifiers: fn(usize) -> String) -> Option<Vec<Splice>> {
    let open = array.0.iter().position(|token| token.text == "[")?;
    let (ty, name) = (text_before(array.0, open.checked_sub(1)?), text_before(array.0, open));
    let whole = span_of(array.0);
    let mut splices = Vec::new();
    let mut elements = BTreeSet::new();
    for at in (0..code.len()).filter(|&at| code[at].text == name && !whole.contains(&code[at].start)) {
        let element: usize = text_at(code, at + 2).parse().ok().filter(|_| text_at(code, at + 3) == "]")?;
        elements.insert(element);
        splices.push(Splice::new(span_of(&code[at..at + 4]), format!("{name}{element}")));
    }
    let declare = |&element: &usize| format!("{} {ty} {name}{element}", qualifiers(element));
    let declarations: Vec<String> = elements.iter().map(declare).collect();
    splices.push(Splice::new(whole, declarations.join("; ")));
    (!elements.is_empty()).then_some(splices)
}
