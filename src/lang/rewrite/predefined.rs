//! Makes `GL_ES`, `__VERSION__`, `__LINE__` and the extensions' macros read as they would in the shader's own GLSL.
//!
//! A shader may not define or undefine those names. So each is renamed, and the new name is defined or left undefined.

use std::collections::{BTreeMap, BTreeSet};

use super::versions::{Home, Versions};
use crate::lang::glsl::token::{Token, Tokens};
use crate::lang::source::{Splice, Text};

/// Extensions of GLSL ES 1.00 that are part of desktop GLSL 3.30.
const OF_ES_100: [&str; 6] = [
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",
    "GL_EXT_shadow_samplers",
];

/// Extensions of later GLSL ES that are part of the desktop GLSL that it is compiled as.
const OF_ES_300: [&str; 7] = [
    "GL_EXT_shader_io_blocks",
    "GL_OES_shader_io_blocks",
    "GL_EXT_geometry_shader",
    "GL_OES_geometry_shader",
    "GL_EXT_tessellation_shader",
    "GL_OES_tessellation_shader",
    "GL_NV_shader_noperspective_interpolation",
];

/// Extensions of old desktop GLSL that are part of 3.30.
const OF_DESKTOP: [&str; 9] = [
    "GL_EXT_gpu_shader4",
    "GL_EXT_texture_array",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_texture_rectangle",
    "GL_ARB_draw_buffers",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_uniform_buffer_object",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_fragment_coord_conventions",
];

/// Only GLSL before 1.30 has no other way to say these.
const OLD_WORDS: [&str; 4] = ["gl_FragColor", "gl_FragData", "varying", "attribute"];

const LINE_MACRO: &str = "RLX_LINE";

/// Whether a core context has all that the extension adds, and may not know its name.
pub(super) fn is_absorbed(extension: &str) -> bool {
    [&OF_ES_100[..], &OF_ES_300, &OF_DESKTOP].iter().any(|names| names.contains(&extension))
}

enum Reading {
    Defined(u32),
    Undefined,
}

/// How `name` reads at home. It is `None` if that is for the driver to say.
fn reading(name: &str, home: Home) -> Option<Reading> {
    let defined_if = |is_defined| Some(if is_defined { Reading::Defined(1) } else { Reading::Undefined });
    match (name, home) {
        ("__VERSION__", Home::Desktop(version) | Home::Es(version)) => Some(Reading::Defined(version)),
        ("GL_ES" | "GL_FRAGMENT_PRECISION_HIGH", Home::Es(_)) => defined_if(true),
        ("GL_FRAGMENT_PRECISION_HIGH", Home::Desktop(..130)) => defined_if(false),
        ("GL_core_profile", Home::Es(_) | Home::Desktop(..150)) => defined_if(false),
        (_, Home::Es(version)) if is_absorbed(name) => {
            defined_if(if version == 100 { OF_ES_100.contains(&name) } else { OF_ES_300.contains(&name) })
        }
        (_, Home::Es(_)) if name.starts_with("GL_ARB_") => defined_if(false),
        _ if OF_DESKTOP.contains(&name) => defined_if(true),
        _ => None,
    }
}

/// The `#define` lines for the header, and the splices that make the text use them.
pub(super) fn as_at_home(text: &Text, tokens: &Tokens, versions: Versions) -> (String, Vec<Splice>) {
    let home = match versions.home {
        // This is what a driver makes of a whole shader with no `#version`.
        Home::Unstated if OLD_WORDS.iter().any(|word| tokens.mentions(word)) => Home::Desktop(110),
        home => home,
    };
    let directives =
        tokens.directives.iter().filter(|directive| directive.is_condition() || directive.name == "define");
    let words = tokens.code.iter().chain(directives.flat_map(|directive| &directive.arguments));
    let mut definitions = BTreeMap::new();
    let mut splices = Vec::new();
    for token in words.filter(|token| token.text.starts_with("GL_") || token.text == "__VERSION__") {
        let Some(reading) = reading(token.text, home) else { continue };
        let renamed = format!("RLX_{}", token.text.trim_matches('_'));
        splices.push(Splice::new(token.span(), &renamed));
        if let Reading::Defined(value) = reading {
            definitions.insert(renamed, value);
        }
    }
    if text.as_str().contains("__LINE__") {
        definitions.insert(LINE_MACRO.to_owned(), 0);
        splices.extend(line_numbers(text, tokens, home));
    }
    (definitions.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect(), splices)
}

/// Gives `__LINE__` the number of the user's own line. In a macro, that is the line on which the macro is used.
fn line_numbers(text: &Text, tokens: &Tokens, home: Home) -> Vec<Splice> {
    let line_of = |token: &Token| line_at_home(text, tokens, home, token).unwrap_or_default();
    let mut splices = Vec::new();
    // The macros that expand to `__LINE__`, directly or through an earlier one.
    let mut carriers = BTreeSet::new();
    for directive in &tokens.directives {
        for token in &directive.arguments {
            if directive.name == "define" && (token.text == "__LINE__" || carriers.contains(token.text)) {
                carriers.insert(directive.first());
            }
            if token.text == "__LINE__" {
                let value = if directive.name == "define" { LINE_MACRO.to_owned() } else { line_of(token).to_string() };
                splices.push(Splice::new(token.span(), value));
            }
        }
    }
    for token in &tokens.code {
        if token.text == "__LINE__" {
            splices.push(Splice::new(token.span(), line_of(token).to_string()));
        } else if carriers.contains(token.text) {
            let redefinition = format!("\n#undef {LINE_MACRO}\n#define {LINE_MACRO} {}\n", line_of(token));
            splices.push(Splice::insert(token.start, redefinition));
        }
    }
    splices
}

/// The token's line in its file, as renumbered by the last `#line` above it.
fn line_at_home(text: &Text, tokens: &Tokens, home: Home, token: &Token) -> Option<usize> {
    let spot = text.spot(token.span())?;
    let renumbering = tokens.named("line").filter(|line| line.span.start < token.start).last();
    let renumbered = renumbering.and_then(|line| {
        let own = text.spot(line.span.clone()).filter(|own| own.file.path == spot.file.path)?;
        let number: usize = line.first().parse().ok()?;
        // Before GLSL 3.30 the number is that of the directive's own line, and since then that of the next.
        let next_line = if matches!(home, Home::Desktop(..330)) { number + 1 } else { number };
        Some(next_line + spot.line().checked_sub(own.line() + 1)?)
    });
    renumbered.or(Some(spot.line()))
}
