//! GLSL for Vulkan. Its text is changed into OpenGL's, so that names and lines stay the user's.

mod blocks;

use std::sync::Arc;

use super::dialect::{Candidate, Dialect, Shader};
use super::plain::Stages;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Stage;
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::token::{Token, Tokens, closing, split, text_at, text_before};
use crate::lang::rewrite::declarations::{Declaration, at_file_scope, span_of};
use crate::lang::source::{Splice, StageText};

/// Only Vulkan has these in a layout.
const OWN_QUALIFIERS: [&str; 4] = ["set", "push_constant", "constant_id", "input_attachment_index"];
/// OpenGL's words for Vulkan's. A sampler with no texture does nothing here, so any type will do for it.
const WORDS: [(&str, &str); 8] = [
    ("gl_VertexIndex", "gl_VertexID"),
    ("gl_InstanceIndex", "gl_InstanceID"),
    ("gl_ViewIndex", "0"),
    ("nonuniformEXT", ""),
    ("subpassInput", "sampler2D"),
    ("sampler", "int"),
    ("samplerShadow", "int"),
    ("demote", "discard"),
];
const TEXTURE_TYPES: [&str; 5] = ["texture1D", "texture2D", "texture3D", "textureCube", "texture2DArray"];

pub struct Vulkan;

impl Dialect for Vulkan {
    fn read(&self, candidate: &mut Candidate) -> Result<Option<Arc<dyn Shader>>, Diagnostic> {
        let stages = candidate.stages()?;
        let has_layout = |stage: &StageText| {
            stage.text.as_str().contains("#version 4") || stage.text.as_str().contains("#version 31")
        };
        if !stages.iter().any(has_layout) {
            return Ok(None);
        }
        let tokens: Vec<Tokens> = stages.iter().map(|stage| active_tokens(stage.text.as_str())).collect();
        let mut splices = blocks::matched(&tokens, &stages);
        if !tokens.iter().any(is_for_vulkan) && splices.iter().all(Vec::is_empty) {
            return Ok(None);
        }
        let mut translated = stages.to_vec();
        for ((stage, tokens), splices) in translated.iter_mut().zip(&tokens).zip(&mut splices) {
            splices.extend(translation(tokens, stage.stage));
            stage.text = stage.text.spliced(std::mem::take(splices));
        }
        Ok(Some(Arc::new(Stages { assumed: Some("Vulkan"), ..Stages::new(translated.into()) })))
    }
}

fn is_for_vulkan(tokens: &Tokens) -> bool {
    let has_own_qualifier = |own: &Declaration| OWN_QUALIFIERS.iter().any(|name| own.layout(name).is_some());
    let is_separate =
        |own: &Declaration| own.word("uniform").is_some() && TEXTURE_TYPES.iter().any(|ty| own.word(ty).is_some());
    tokens.mentions("gl_VertexIndex")
        || tokens.mentions("gl_InstanceIndex")
        || at_file_scope(&tokens.code).iter().any(|own| has_own_qualifier(own) || is_separate(own))
}

fn translation(tokens: &Tokens, stage: Stage) -> Vec<Splice> {
    let extensions = tokens
        .named("extension")
        .filter(|own| ["GL_EXT_", "GL_KHR_", "GL_GOOGLE_"].iter().any(|prefix| own.first().starts_with(prefix)));
    let mut splices: Vec<Splice> = extensions.map(|own| Splice::new(own.span.clone(), "")).collect();
    for declaration in at_file_scope(&tokens.code) {
        splices.extend(declared_for_gl(declaration));
    }
    for code in tokens.runs() {
        splices.extend((0..code.len()).flat_map(|at| spelled_for_gl(code, at)));
    }
    if stage != Stage::Fragment {
        splices.extend(flips(&tokens.code));
    }
    splices
}

fn declared_for_gl(declaration: Declaration) -> Vec<Splice> {
    let is_sampler = declaration.word("sampler").or(declaration.word("samplerShadow")).is_some();
    let is_resource = declaration.word("uniform").or(declaration.word("buffer")).is_some();
    // relight binds each resource itself, and asks the driver where its members are.
    let is_dropped = |name: &str| OWN_QUALIFIERS.contains(&name) || (is_resource && !name.ends_with("_major"));
    let mut splices = declaration.without_qualifiers(is_dropped);
    let mut replace =
        |word: &str, by: &str| splices.extend(declaration.word(word).map(|own| Splice::new(own.span(), by)));
    if declaration.word("uniform").is_some() {
        replace("readonly", "");
    }
    if is_sampler {
        replace("uniform", "");
    }
    // Any other specialisation constant is a number in the code, and so has a widget already.
    if declaration.layout("constant_id").is_some() && declaration.word("bool").is_some() {
        replace("const", "uniform");
    }
    if let [.., open, close] = declaration.0
        && open.text == "["
        && is_resource
    {
        splices.push(Splice::insert(close.start, "1"));
    }
    splices
}

fn spelled_for_gl(code: &[Token], at: usize) -> Vec<Splice> {
    let token = &code[at];
    let is_called = text_at(code, at + 1) == "(";
    let call = || code.get(at..=closing(code, at + 1)).filter(|_| is_called);
    if let Some(call) = call().filter(|_| token.text.starts_with("sampler")) {
        // Of `sampler2D(texture, sampler)`, only the texture is left.
        let texture = span_of(split(&call[2..], ",").next().unwrap_or_default());
        return vec![Splice::new(token.start..texture.start, ""), Splice::new(texture.end..span_of(call).end, "")];
    }
    if let Some(call) = call().filter(|_| token.text == "subpassLoad") {
        return vec![
            Splice::new(token.span(), "texelFetch"),
            Splice::insert(span_of(call).end - 1, ", ivec2(gl_FragCoord.xy), 0"),
        ];
    }
    let is_declaring = code.get(at + 1).is_some_and(Token::is_word);
    if TEXTURE_TYPES.contains(&token.text) && is_declaring {
        let compares = code
            .windows(3)
            .any(|run| run[0].text.ends_with("Shadow") && run[1].text == "(" && run[2].text == code[at + 1].text);
        return vec![Splice::new(
            token.span(),
            token.text.replace("texture", "sampler") + if compares { "Shadow" } else { "" },
        )];
    }
    let is_own_name = token.text.starts_with("sampler") && (!is_declaring || text_before(code, at) == ".");
    WORDS
        .iter()
        .filter(|(word, _)| *word == token.text && !is_own_name)
        .map(|(_, own)| Splice::new(token.span(), *own))
        .collect()
}

/// Vulkan's Y points down, and some shaders turn it over themselves. relight's matrices have it up already.
fn flips(code: &[Token]) -> Vec<Splice> {
    let statements = split_statements(code)
        .filter(|statement| text_at(statement, 0) == "gl_Position" && text_at(statement, 2) == "y");
    let is_flip = |statement: &&[Token]| {
        let rest: String = statement[3..].iter().map(|token| token.text).collect();
        rest == "=-gl_Position.y"
            || rest.strip_prefix("*=-1").is_some_and(|zeros| zeros.trim_matches(['.', '0', 'f']).is_empty())
    };
    statements.filter(is_flip).map(|statement| Splice::new(span_of(statement), "")).collect()
}

fn split_statements<'t, 'a>(code: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    code.split(|token| matches!(token.text, ";" | "{" | "}"))
}
