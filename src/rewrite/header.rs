//! Gives a stage one `#version` that a core context accepts, and the macros from the command line.

use crate::diagnostic::{Code, Diagnostic};
use crate::glsl::active_tokens;
use crate::glsl::name::Name;
use crate::glsl::token::{Kind, Token, Tokens, text_at};
use crate::source::{Splice, Text};

const OLDEST_CORE: u32 = 330;

/// Words that a source with no `#version` can only have been meant to use at that version or later.
const NEWER_WORDS: [(&str, u32); 11] = [
    ("packHalf2x16", 420),
    ("unpackHalf2x16", 420),
    ("packSnorm2x16", 420),
    ("packUnorm2x16", 400),
    ("gl_TessCoord", 400),
    ("gl_TessLevelOuter", 400),
    ("textureGather", 400),
    ("textureQueryLod", 400),
    ("fma", 400),
    ("binding", 420),
    ("std430", 430),
];

/// Part of GLSL 3.30 itself, and unknown by these names to a core context.
const ABSORBED_EXTENSIONS: [&str; 6] = [
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",
    "GL_EXT_gpu_shader4",
    "GL_ARB_shader_texture_lod",
];

/// What some drivers allow at any version, such as `return 0;` from a float function or `layout(binding = 1)`, so that
/// published code has come to rely on it. Each has the version from which every driver has it.
const LENIENCIES: [(&str, u32); 3] = [
    ("GL_ARB_separate_shader_objects", 410),
    ("GL_ARB_shading_language_420pack", 420),
    ("GL_ARB_explicit_uniform_location", 430),
];

fn is_blank(token: &Token) -> bool {
    token.text.chars().all(|c| {
        c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
    })
}

fn foreign<'t, 'a>(tokens: &'t Tokens<'a>) -> impl Iterator<Item = &'t Token<'a>> {
    tokens
        .code
        .iter()
        .chain(tokens.directives.iter().flat_map(|directive| &directive.arguments))
        .filter(|token| token.kind == Kind::Foreign)
}

/// `defines` are `NAME` or `NAME=VALUE`. `newest` is the driver's GLSL version.
pub fn with_header(text: &Text, defines: &[String], newest: u32, notes: &mut Vec<Diagnostic>) -> Text {
    // Web pages pad code with no-break spaces.
    let text = text.spliced(
        foreign(&Tokens::new(text.as_str()))
            .filter(|token| is_blank(token))
            .map(|token| Splice::new(token.span(), " "))
            .collect(),
    );
    let tokens = Tokens::new(text.as_str());
    let stated = tokens.named("version").next();
    let is_es = stated.is_some_and(|version| text_at(&version.arguments, 1) == "es");
    let wanted = match stated.map(|version| version.first().parse::<u32>()) {
        // The driver is better at describing a malformed version.
        Some(Err(_)) => return text,
        Some(Ok(310)) if is_es => 430,
        Some(Ok(320)) if is_es => 450,
        Some(Ok(100 | 110 | 120 | 130 | 140 | 150 | 300)) => OLDEST_CORE,
        Some(Ok(version)) if version < OLDEST_CORE => return text,
        Some(Ok(version)) => version,
        None => NEWER_WORDS
            .iter()
            .filter(|row| tokens.mentions(row.0))
            .map(|row| row.1.min(newest))
            .max()
            .unwrap_or(OLDEST_CORE),
    };
    let version = wanted.min(newest);
    if let Some(stated) = stated.filter(|_| version < wanted) {
        let message =
            format!("this driver stops at GLSL {newest}, so the shader is compiled as that and not as {wanted}");
        notes.push(Diagnostic::warning(Code::VersionLowered, message).at(text.place(stated.span.clone())));
    }
    let mut header = format!("#version {version} core\n");
    for (extension, core_from) in LENIENCIES.into_iter().filter(|(_, core_from)| version < *core_from) {
        let line = format!("#extension {extension} : enable\n");
        // An older driver may have it too, and would warn if not.
        header += &if core_from <= newest { line } else { format!("#ifdef {extension}\n{line}#endif\n") };
    }
    for define in defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        header += &format!("#define {name} {value}\n");
    }
    // An engine that adds the `#version` itself often passes it on in a macro of its own.
    let conditions =
        tokens.directives.iter().filter(|directive| stated.is_none() && matches!(directive.name, "if" | "elif"));
    for pair in conditions.flat_map(|directive| directive.arguments.windows(3)) {
        let (name, is_version) =
            (pair[0].text, pair[2].text.parse::<u32>().is_ok_and(|number| (100..=460).contains(&number)));
        if is_version
            && Name::new(name).has("version")
            && !name.starts_with("__")
            && !tokens.defines(name)
            && !header.contains(&format!(" {name} "))
        {
            header += &format!("#define {name} {version}\n");
        }
    }
    let is_dropped = |name, first| name == "version" || (name == "extension" && ABSORBED_EXTENSIONS.contains(&first));
    let dropped = tokens.directives.iter().filter(|directive| is_dropped(directive.name, directive.first()));
    let mut splices: Vec<Splice> = dropped.map(|directive| Splice::new(directive.span.clone(), "")).collect();
    splices.push(Splice::insert(0, header));
    text.spliced(splices)
}

/// An error for each character in the code that only looks like GLSL. Drivers describe these badly or not at all.
pub fn foreign_characters(text: &Text) -> Vec<Diagnostic> {
    let describe = |token: &Token| {
        let character = token.text.chars().next().unwrap_or_default();
        let (message, help) = match character {
            char::REPLACEMENT_CHARACTER => (
                "a byte that is not UTF-8 stands in the code".to_owned(),
                "it may be a no-break space: delete it, and type a space",
            ),
            _ => (
                format!("`{}` (U+{:04X}) cannot stand in GLSL code", character.escape_debug(), u32::from(character)),
                match character {
                    '−' | '–' | '—' | '‐' | '‑' => "type a plain `-`",
                    '×' | '·' | '∗' => "type a plain `*`",
                    '‘' | '’' | '“' | '”' => "this is a curly quote, and GLSL has no strings: delete it",
                    _ => "only ASCII is allowed outside comments",
                },
            ),
        };
        Diagnostic::error(Code::ForeignCharacter, message).at(text.place(token.span())).with_help(help.to_owned())
    };
    let tokens = active_tokens(text.as_str());
    tokens.runs().flatten().filter(|token| token.kind == Kind::Foreign).take(20).map(describe).collect()
}
