//! The model is one instance in one draw. So what varies by instance becomes a uniform, which can have a role.

use super::declarations::{Declaration, at_file_scope, span_of};
use crate::base::interface::Type;
use crate::lang::glsl::token::{Tokens, closing, split, text_at};
use crate::lang::source::Splice;

/// They are all zero in a single draw, and only GLSL 4.60 has them.
const DRAW_PARAMETERS: [&str; 3] = ["gl_DrawID", "gl_BaseInstance", "gl_BaseVertex"];

/// `tokens` are those of a vertex shader.
pub fn as_uniforms(tokens: &Tokens) -> Vec<Splice> {
    let code = &tokens.code;
    let mut attributes = at_file_scope(code);
    attributes.retain(|own| own.word("in").or(own.word("attribute")).is_some());
    let parameters = code.iter().filter(|token| DRAW_PARAMETERS.contains(&token.text.trim_end_matches("ARB")));
    let mut splices: Vec<Splice> = parameters.map(|token| Splice::new(token.span(), "0")).collect();
    for attribute in &attributes {
        if attribute.head().iter().any(|token| Type::named(token.text).is_some_and(Type::is_matrix)) {
            splices.extend(stored_as(*attribute, "uniform"));
        }
    }
    // A matrix may also come as one attribute for each column, which the shader puts together.
    for at in (0..code.len()).filter(|&at| matches!(code[at].text, "mat3" | "mat4") && text_at(code, at + 1) == "(") {
        let Some(arguments) = code.get(at + 2..closing(code, at + 1)) else { continue };
        let columns: Vec<&str> =
            split(arguments, ",").map(|column| if column.len() == 1 { column[0].text } else { "" }).collect();
        let stem =
            |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || "_xyzwXYZW".contains(c)).to_owned();
        let declarations: Vec<_> =
            attributes.iter().filter(|own| columns.iter().any(|column| own.word(column).is_some())).collect();
        let are_columns = columns.len() > 2
            && columns.iter().all(|column| {
                stem(column) == stem(columns[0]) && declarations.iter().any(|own| own.word(column).is_some())
            });
        if !are_columns {
            continue;
        }
        let name = format!("{}_columns", stem(columns[0]));
        let declaration =
            Splice::insert(span_of(declarations[0].0).start, format!("uniform {} {name}; ", code[at].text));
        splices.extend((!splices.contains(&declaration)).then_some(declaration));
        splices.extend(declarations.into_iter().flat_map(|own| stored_as(*own, "")));
        splices.push(Splice::new(
            code[at].start..span_of(&code[at..=closing(code, at + 1).min(code.len() - 1)]).end,
            name,
        ));
    }
    splices
}

fn stored_as(attribute: Declaration, storage: &str) -> Vec<Splice> {
    let mut splices = attribute.without_qualifiers(|_| true);
    splices.extend(attribute.word("in").or(attribute.word("attribute")).map(|word| Splice::new(word.span(), storage)));
    splices
}
