//! Starts at zero a sum that is added to before it has a value.
//!
//! GLSL leaves such a variable undefined. Some drivers make it zero, so much published code relies on that, and on
//! others it comes out as noise. Zero is one of the values that it may have, and a warning says that it is not promised.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Type;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Tokens, text_at};
use crate::lang::source::{Splice, Text};

pub fn started(text: &Text, tokens: &Tokens, notes: &mut Vec<Diagnostic>) -> Vec<Splice> {
    let mut splices = Vec::new();
    for body in Outline::new(&tokens.code).functions.iter().map(|function| &tokens.code[function.tokens.clone()]) {
        let bare = body
            .windows(4)
            .enumerate()
            .filter(|(_, w)| matches!(w[0].text, ";" | "{" | "}") && w[2].is_word() && w[3].text == ";");
        for (at, ty, name) in bare.filter_map(|(at, w)| Some((at, Type::named(w[1].text)?, w[2]))) {
            let first_use =
                (at + 4..body.len()).find(|&next| body[next].text == name.text && body[next - 1].text != ".");
            if first_use.is_some_and(|next| matches!(text_at(body, next + 1), "+=" | "-=")) {
                let start = format!(" = {ty}(0)");
                let warning = Diagnostic::warning(
                    Code::Uninitialised,
                    format!("`{}` is added to before it has a value", name.text),
                );
                notes.push(warning.at(text.place(name.span())).with_help(format!(
                    "it starts at zero here, but not on every driver: write `{ty} {}{start};`",
                    name.text
                )));
                splices.push(Splice::insert(name.end(), start));
            }
        }
    }
    splices
}
