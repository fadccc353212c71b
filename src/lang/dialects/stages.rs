//! The stages between vertex and fragment: whether they can run, and in what form they take the model.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Primitive, Stage};
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::token::{Token, closing, text_at};
use crate::lang::source::{StageText, Text};

const FIRST_WITH_TESSELLATION: u32 = 400;

/// `newest` is the driver's GLSL version.
pub fn check(stages: &[StageText], newest: u32) -> Result<(), Diagnostic> {
    let has = |stage| stages.iter().any(|own| own.stage == stage);
    for StageText { stage, text, .. } in stages {
        if matches!(stage, Stage::Vertex | Stage::Fragment) {
            continue;
        }
        let cause = if *stage != Stage::Geometry && newest < FIRST_WITH_TESSELLATION {
            format!("needs OpenGL 4.0, and this driver stops at GLSL {newest}")
        } else if !has(Stage::Vertex) {
            "needs a vertex shader before it".to_owned()
        } else if *stage == Stage::Control && !has(Stage::Evaluation) {
            "needs a tessellation evaluation shader after it".to_owned()
        } else {
            continue;
        };
        let help = "to run without it, name the vertex and fragment shaders alone".to_owned();
        return Err(Diagnostic::error(Code::NoShader, format!("a {stage} shader {cause}"))
            .at(text.place(0..0))
            .with_help(help));
    }
    Ok(())
}

/// What the stage after the vertex shader asks for.
pub fn primitive(stages: &[(Stage, Text)]) -> Result<Primitive, Diagnostic> {
    let Some((stage, text)) = stages.get(1).filter(|next| next.0 != Stage::Fragment) else {
        return Ok(Primitive::Triangles);
    };
    let code = active_tokens(text.as_str()).code;
    let refuse = |token: &Token, what: &str| {
        Err(Diagnostic::error(Code::NoShader, format!("this takes {what}, and a model is made of triangles"))
            .at(text.place(token.span())))
    };
    for at in (0..code.len()).filter(|&at| code[at].text == "layout") {
        let end = closing(&code, at + 1);
        let words = code.get(at + 2..end).unwrap_or_default();
        for (index, word) in words.iter().enumerate() {
            match (stage, word.text, text_at(&code, end + 1)) {
                (Stage::Geometry, "points", "in") => return Ok(Primitive::Points),
                (Stage::Geometry, "lines", "in") => return Ok(Primitive::Lines),
                (Stage::Geometry, "lines_adjacency" | "triangles_adjacency", "in") => return refuse(word, "adjacency"),
                (Stage::Evaluation, "quads", "in") => return Ok(Primitive::QuadPatches),
                (Stage::Control, "vertices", "out") => match text_at(words, index + 2).parse() {
                    Ok(4) => return Ok(Primitive::QuadPatches),
                    Ok(count @ 16..) => return refuse(word, &format!("patches of {count} points")),
                    _ => {}
                },
                _ => {}
            }
        }
    }
    Ok(if *stage == Stage::Geometry { Primitive::Triangles } else { Primitive::TrianglePatches })
}
