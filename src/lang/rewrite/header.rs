//! Gives a stage one `#version` that a core context accepts, and the macros from the command line.

use super::predefined::{as_at_home, is_absorbed};
use super::versions::{Home, Versions};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::token::{Directive, Token, TokenKind, Tokens};
use crate::lang::source::{Splice, Text};

fn is_blank(token: &Token) -> bool {
    token.text.chars().all(|c| {
        c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
    })
}

/// A text that passes this has no foreign character, and need not be cut into tokens to find one.
fn is_plain(text: &Text) -> bool {
    text.as_str().bytes().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

fn foreign<'t, 'a>(tokens: &'t Tokens<'a>) -> impl Iterator<Item = &'t Token<'a>> {
    tokens
        .code
        .iter()
        .chain(tokens.directives.iter().flat_map(|directive| &directive.arguments))
        .filter(|token| token.kind == TokenKind::Foreign)
}

/// `defines` are `NAME` or `NAME=VALUE`. `usual` is the GLSL of a text with no `#version`, and `newest` the driver's.
pub fn with_header(
    text: &Text,
    defines: &[String],
    usual: Home,
    newest: u32,
    notes: &mut Vec<Diagnostic>,
) -> (Text, Versions) {
    // Web pages pad code with no-break spaces.
    let padded = if is_plain(text) { Tokens::default() } else { Tokens::new(text.as_str()) };
    let blanks = foreign(&padded).filter(|token| is_blank(token));
    let text = text.spliced(blanks.map(|token| Splice::new(token.span(), " ")).collect());
    let tokens = Tokens::new(text.as_str());
    let Some(versions) = Versions::of(&tokens, usual, newest) else { return (text, Versions::unknown(newest)) };
    let stated = tokens.named("version").next();
    if let Some(stated) = stated
        && let Some(wanted) = versions.home.as_desktop()
        && wanted > newest
    {
        let message =
            format!("this driver stops at GLSL {newest}, so the shader is compiled as that and not as {wanted}");
        notes.push(Diagnostic::warning(Code::VersionLowered, message).at(text.place(stated.span.clone())));
    }
    let mut header = versions.preamble();
    for define in defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        header += &format!("#define {name} {value}\n");
    }
    if stated.is_none() {
        for name in version_macros(&tokens) {
            if !header.contains(&format!(" {name} ")) {
                header += &format!("#define {name} {}\n", versions.compiled);
            }
        }
    }
    let (definitions, mut splices) = as_at_home(&text, &tokens, versions);
    let dropped = tokens.directives.iter().filter(|directive| is_dropped(directive));
    splices.extend(dropped.map(|directive| Splice::new(directive.span.clone(), "")));
    splices.push(Splice::insert(0, header + &definitions));
    (text.spliced(splices), versions)
}

/// A `#line` would put the driver's messages on lines that the text does not have.
fn is_dropped(directive: &Directive) -> bool {
    matches!(directive.name, "version" | "line") || (directive.name == "extension" && is_absorbed(directive.first()))
}

/// An engine that adds the `#version` itself often passes it on in a macro of its own. These are the ones that are tested.
fn version_macros<'a>(tokens: &Tokens<'a>) -> Vec<&'a str> {
    let conditions = tokens.directives.iter().filter(|directive| matches!(directive.name, "if" | "elif"));
    let mut names = Vec::new();
    for comparison in conditions.flat_map(|directive| directive.arguments.windows(3)) {
        let name = comparison[0].text;
        let is_version = comparison[2].text.parse::<u32>().is_ok_and(|number| (100..=460).contains(&number));
        if is_version && Name::new(name).has("version") && !name.starts_with("__") && !tokens.defines(name) {
            names.push(name);
        }
    }
    names
}

/// An error for each character in the code that only looks like GLSL. Drivers describe these badly or not at all.
pub fn foreign_characters(text: &Text) -> Vec<Diagnostic> {
    let describe = |token: &Token| {
        let character = token.text.chars().next().unwrap_or_default();
        let message = if character == char::REPLACEMENT_CHARACTER {
            "a byte that is not UTF-8 stands in the code".to_owned()
        } else {
            format!("`{}` (U+{:04X}) cannot stand in GLSL code", character.escape_debug(), u32::from(character))
        };
        let help = match character {
            char::REPLACEMENT_CHARACTER => "it may be a no-break space: delete it, and type a space",
            '−' | '–' | '—' | '‐' | '‑' => "type a plain `-`",
            '×' | '·' | '∗' => "type a plain `*`",
            '‘' | '’' | '“' | '”' => "this is a curly quote, and GLSL has no strings: delete it",
            _ => "only ASCII is allowed outside comments",
        };
        Diagnostic::error(Code::ForeignCharacter, message).at(text.place(token.span())).with_help(help.to_owned())
    };
    let tokens = if is_plain(text) { Tokens::default() } else { active_tokens(text.as_str()) };
    tokens.runs().flatten().filter(|token| token.kind == TokenKind::Foreign).take(20).map(describe).collect()
}
