//! Old GLSL, and WebGL's, in the words of a core context.

use rustc_hash::FxHashSet;

use super::{fixed_function, subroutines, sums};
use crate::diagnostic::Diagnostic;
use crate::glsl::active_tokens;
use crate::glsl::token::{Token, Tokens, text_at};
use crate::interface::{RENAMED, Stage, Type};
use crate::source::{Splice, Text};

const OLD_NAMES: [(&str, &str); 15] = [
    ("attribute", "in"),
    ("texture1D", "texture"),
    ("texture2D", "texture"),
    ("texture3D", "texture"),
    ("textureCube", "texture"),
    ("texture2DRect", "texture"),
    ("texture2DArray", "texture"),
    ("texture2DProj", "textureProj"),
    ("texture2DLod", "textureLod"),
    ("texture2DLodEXT", "textureLod"),
    ("textureCubeLod", "textureLod"),
    ("textureCubeLodEXT", "textureLod"),
    ("texture2DGradEXT", "textureGrad"),
    ("texture2DProjLod", "textureProjLod"),
    ("gl_FragDepthEXT", "gl_FragDepth"),
];

/// Names that old code was free to use, and that later versions took for keywords or built-in functions.
const TAKEN_NAMES: [&str; 27] = [
    "texture",
    "textureProj",
    "textureLod",
    "textureSize",
    "inverse",
    "transpose",
    "determinant",
    "round",
    "trunc",
    "sinh",
    "cosh",
    "tanh",
    "isnan",
    "isinf",
    "modf",
    "smooth",
    "flat",
    "layout",
    "filter",
    "common",
    "active",
    "partition",
    "sample",
    "patch",
    "buffer",
    "shared",
    "noperspective",
];

/// `text` must have its header already.
pub fn for_core_context(text: &Text, stage: Stage, notes: &mut Vec<Diagnostic>) -> Text {
    let tokens = active_tokens(text.as_str());
    let is_type = |token: &Token| Type::named(token.text).is_some();
    let declared = |as_function: bool| -> FxHashSet<&str> {
        let declarations = tokens
            .code
            .windows(3)
            .filter(|w| (w[2].text == "(") == as_function && TAKEN_NAMES.contains(&w[1].text) && is_type(&w[0]));
        declarations.map(|w| w[1].text).collect()
    };
    let (variables, functions) = (declared(false), declared(true));
    let own_macros: FxHashSet<&str> = tokens.named("define").map(|define| define.first()).collect();
    let mut splices = subroutines::as_switches(text.as_str(), &tokens);
    for run in tokens.runs() {
        for (at, token) in
            run.iter().enumerate().filter(|(_, token)| token.is_word() && !own_macros.contains(token.text))
        {
            let is_call = text_at(run, at + 1) == "(";
            let replacement = match token.text {
                "varying" => (if stage == Stage::Fragment { "in" } else { "out" }).to_owned(),
                word if (if is_call { &functions } else { &variables }).contains(word) => format!("{RENAMED}{word}"),
                word => match OLD_NAMES.iter().find(|row| row.0 == word && (is_call || !word.starts_with("texture"))) {
                    // A shader that defines its own `texture2D` has it call `texture`, and must not become that.
                    Some(row) if !own_macros.contains(row.1) || run.as_ptr() == tokens.code.as_ptr() => {
                        row.1.to_owned()
                    }
                    _ => continue,
                },
            };
            splices.push(Splice::new(token.span(), replacement));
        }
    }
    splices.extend(sums::started(text, &tokens, notes));
    splices.extend(shims_that_would_loop(&tokens));
    splices.extend(fixed_function::stand_ins(text.as_str(), &tokens, stage));
    text.spliced(splices)
}

/// `#define texture texture2D` backports a function that a core context has anyway.
fn shims_that_would_loop(tokens: &Tokens) -> Vec<Splice> {
    let is_shim = |arguments: &[Token]| {
        OLD_NAMES.iter().any(|row| row.1 == text_at(arguments, 0) && arguments.iter().any(|token| token.text == row.0))
    };
    tokens
        .named("define")
        .filter(|define| is_shim(&define.arguments))
        .map(|define| Splice::new(define.span.clone(), ""))
        .collect()
}
