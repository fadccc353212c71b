//! The words that tell which stage a file, a section or a text is.

use crate::base::interface::Stage;
use crate::lang::glsl::name::is_one_of;
use crate::lang::glsl::token::Tokens;

/// These occur as extensions, and as words in file names, markers and macros.
const STAGE_WORDS: [(&str, Stage); 5] = [
    ("vert|vs|vsh|vertex|vertexshader|vshader|glslv|vp|v", Stage::Vertex),
    ("frag|fs|fsh|fragment|fragmentshader|fshader|glslf|fp|pixel|ps|f", Stage::Fragment),
    ("geom|gs|gsh|geometry", Stage::Geometry),
    ("tesc|tcs", Stage::Control),
    ("tese|tes", Stage::Evaluation),
];

pub fn stage_of_word(word: &str) -> Option<Stage> {
    STAGE_WORDS.iter().find(|(words, _)| is_one_of(word, words)).map(|row| row.1)
}

pub fn stage_of_code(text: &str) -> Stage {
    let tokens = Tokens::new(text);
    let signs = [
        ("EmitVertex", Stage::Geometry),
        ("gl_TessCoord", Stage::Evaluation),
        ("gl_TessLevelOuter", Stage::Control),
        ("gl_Position", Stage::Vertex),
    ];
    signs.iter().find(|(word, _)| tokens.mentions(word)).map_or(Stage::Fragment, |sign| sign.1)
}
