//! Old GLSL, and WebGL's, in the words of a core context.

use rustc_hash::FxHashSet;

use super::declared::Declared;
use super::versions::Versions;
use super::{fixed_function, own_names, packing, subroutines, sums};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Stage;
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::token::{Token, Tokens, text_at};
use crate::lang::source::{Splice, Text};

const OLD_NAMES: [(&str, &str); 24] = [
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
    ("texture1DLod", "textureLod"),
    ("texture3DLod", "textureLod"),
    ("texture1DProj", "textureProj"),
    ("texture3DProj", "textureProj"),
    ("texture2DRectProj", "textureProj"),
    ("texture2DProjLodEXT", "textureProjLod"),
    ("texture2DGradARB", "textureGrad"),
    ("textureCubeGradARB", "textureGrad"),
    ("textureCubeGradEXT", "textureGrad"),
    ("gl_FragDepthEXT", "gl_FragDepth"),
];

/// `text` must have its header already.
pub fn for_core_context(text: &Text, stage: Stage, versions: Versions, notes: &mut Vec<Diagnostic>) -> Text {
    let tokens = active_tokens(text.as_str());
    let declared = Declared::of(&tokens.code);
    let mut splices = Vec::new();
    if !declared.has("subroutine") {
        splices.extend(subroutines::as_switches(text.as_str(), &tokens));
    }
    splices.extend(own_names::renamed(text.as_str(), &tokens, &declared, versions));
    splices.extend(new_spellings(&tokens, &declared, stage));
    splices.extend(packing::stand_ins(text.as_str(), &tokens, &declared, versions));
    splices.extend(sums::started(text, &tokens, notes));
    splices.extend(shims_that_would_loop(&tokens));
    splices.extend(fixed_function::stand_ins(text.as_str(), &tokens, &declared, stage));
    text.spliced(splices)
}

fn new_spellings(tokens: &Tokens, declared: &Declared, stage: Stage) -> Vec<Splice> {
    let own_macros: FxHashSet<&str> = tokens.named("define").map(|define| define.first()).collect();
    let mut splices = Vec::new();
    for (index, run) in tokens.runs().enumerate() {
        let is_in_macro = index > 0;
        for (at, token) in run.iter().enumerate().filter(|(_, token)| token.is_word()) {
            let spelling = match token.text {
                "varying" if stage == Stage::Fragment => "in",
                "varying" => "out",
                word => OLD_NAMES.iter().find(|row| row.0 == word).map_or("", |row| row.1),
            };
            if spelling.is_empty() || own_macros.contains(token.text) || declared.functions.contains(token.text) {
                continue;
            }
            let is_variable = declared.variables.contains(token.text) && text_at(run, at + 1) != "(";
            // A shader that defines its own `texture` has it call `texture2D`, which must not become a call of itself.
            let would_recurse = is_in_macro && own_macros.contains(spelling);
            if !is_variable && !would_recurse {
                splices.push(Splice::new(token.span(), spelling));
            }
        }
    }
    splices
}

/// `#define texture texture2D` and `#define in varying` backport what a core context has anyway.
fn shims_that_would_loop(tokens: &Tokens) -> Vec<Splice> {
    let is_shim = |arguments: &[Token]| {
        let mut rows = OLD_NAMES.iter().chain(&[("varying", "in"), ("varying", "out")]);
        rows.any(|row| row.1 == text_at(arguments, 0) && arguments.iter().any(|token| token.text == row.0))
    };
    tokens
        .named("define")
        .filter(|define| is_shim(&define.arguments))
        .map(|define| Splice::new(define.span.clone(), ""))
        .collect()
}
