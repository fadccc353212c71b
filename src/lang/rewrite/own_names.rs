//! Renames what a shader calls by a name that GLSL has taken, for a keyword, a type or a built-in function.
//!
//! Old code was free to use names that later versions reserve. And drivers disagree about a function that overloads a
//! built-in one: NVIDIA's adds it to the built-in overloads, Mesa's lets it hide them, and some refuse it. Under a new
//! name it means the same everywhere, once the overloads that it does not replace are passed on.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::built_ins::BuiltIn;
use super::declarations_start;
use super::declared::Declared;
use super::later_words::taken_since;
use super::versions::Versions;
use crate::base::interface::{RENAMED, Type};
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, Tokens, closing, nesting, text_at, text_before};
use crate::lang::source::Splice;

/// Words that were free in GLSL 1.10 or in GLSL ES, and that a later desktop version reserves.
const KEYWORDS: &str = "active buffer centroid coherent common filter flat invariant layout noperspective packed partition \
    patch precise readonly resource restrict row_major sample shared smooth subroutine superp writeonly \
    lowp mediump highp precision";

/// Functions that strict drivers still declare, so that a shader's own function of that name clashes. Nothing is lost
/// by hiding them: the noise is always zero, and a core context is not meant to have the rest.
const RETIRED: &str = "noise1 noise2 noise3 noise4 texture1D texture2D texture3D textureCube texture2DLod textureCubeLod \
    texture2DProj texture2DRect texture2DArray texture2DLodEXT textureCubeLodEXT texture2DGradEXT texture2DProjLod shadow2D";

fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|own| own == name)
}

/// The names to be changed.
#[derive(Default)]
struct Taken<'a> {
    variables: FxHashSet<&'a str>,
    functions: FxHashSet<&'a str>,
    /// These mean nothing but the user's own thing, wherever they stand.
    everywhere: FxHashSet<&'a str>,
}

/// `tokens` are the active ones of `text`.
pub fn renamed(text: &str, tokens: &Tokens, declared: &Declared, versions: Versions) -> Vec<Splice> {
    let is_reserved = |name: &&str| {
        let is_newer_function = BuiltIn::named(name).is_some_and(|built_in| built_in.since > 110);
        (lists(KEYWORDS, name) || is_newer_function) && !tokens.defines(name)
    };
    let mut taken = Taken {
        variables: declared.variables.iter().copied().filter(is_reserved).collect(),
        everywhere: declared.structs.iter().copied().filter(is_reserved).collect(),
        ..Taken::default()
    };
    let home = versions.home.as_desktop();
    for &name in declared.variables.iter().chain(&declared.functions).chain(&declared.structs) {
        let was_free = taken_since(name).is_some_and(|since| home.is_none_or(|home| home < since));
        if was_free && !tokens.defines(name) {
            taken.everywhere.insert(name);
        }
    }
    let mut forwarders = Vec::new();
    for &name in &declared.functions {
        if let Some(passed_on) = function_renaming(name, tokens, versions).filter(|_| !tokens.defines(name)) {
            taken.functions.insert(name);
            forwarders.push(passed_on);
        }
    }
    let mut splices: Vec<Splice> = tokens.runs().flat_map(|run| renames_in(run, &taken)).collect();
    if !taken.functions.is_empty() {
        // A constant can be made only by a built-in function, which keeps the old name.
        let constants = file_scope_constants(&tokens.code);
        let is_call = |splice: &Splice| taken.functions.contains(&text[splice.span.clone()]);
        splices.retain(|splice| !is_call(splice) || !constants.iter().any(|span| span.contains(&splice.span.start)));
        forwarders.sort();
        splices.push(Splice::insert(declarations_start(text), forwarders.concat()));
    }
    splices
}

/// `None` if the shader's function can keep its name. Otherwise it gives the code that passes the built-in overloads on.
fn function_renaming(name: &str, tokens: &Tokens, versions: Versions) -> Option<String> {
    if lists(KEYWORDS, name) || lists(RETIRED, name) {
        return Some(String::new());
    }
    let built_in = BuiltIn::named(name)?;
    let home = versions.home.as_desktop();
    if home.unwrap_or(versions.compiled) < built_in.since {
        // The shader cannot have meant to call the built-in one.
        return Some(String::new());
    }
    // Where the overloads cannot be passed on, the driver is left to judge a shader that says it has them.
    forwarders(name, built_in, tokens).or_else(|| home.is_none().then(String::new))
}

fn forwarders(name: &str, built_in: BuiltIn, tokens: &Tokens) -> Option<String> {
    let mut own_overloads: Vec<Vec<Option<Type>>> = Vec::new();
    for function in Outline::new(&tokens.code).functions.iter().filter(|function| function.name == name) {
        // A type behind a macro could be any.
        if function.parameters.iter().any(|parameter| tokens.defines(parameter.ty)) {
            return None;
        }
        let types = function.parameters.iter().map(|own| Type::named(own.ty).filter(|_| own.array.is_empty()));
        own_overloads.push(types.collect());
    }
    let overloads = Some(built_in.overloads()).filter(|overloads| !overloads.is_empty())?;
    let mut code = String::new();
    for overload in overloads {
        if own_overloads.contains(&overload.parameters.iter().map(|ty| Type::named(ty)).collect()) {
            continue;
        }
        let names = &["a", "b", "c"][..overload.parameters.len()];
        let parameters: Vec<String> =
            overload.parameters.iter().zip(names).map(|(ty, name)| format!("{ty} rlx_{name}")).collect();
        let head = format!("{} {RENAMED}{name}({})", overload.result, parameters.join(", "));
        code += &format!("{head} {{ return {name}(rlx_{}); }}\n", names.join(", rlx_"));
    }
    Some(code)
}

fn renames_in(run: &[Token], taken: &Taken) -> Vec<Splice> {
    let is_word_at = |index: usize| run.get(index).is_some_and(Token::is_word);
    let mut splices = Vec::new();
    let mut layout_end = 0;
    for (at, token) in run.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let is_call = text_at(run, at + 1) == "(";
        // A qualifier has a word after it, or after its brackets, or stands inside a `layout`.
        let is_qualifier = match token.text {
            "layout" | "subroutine" if is_call => is_word_at(closing(run, at + 1) + 1),
            _ => is_word_at(at + 1) || (at < layout_end && text_before(run, at) != "="),
        };
        if token.text == "layout" && is_qualifier {
            layout_end = closing(run, at + 1);
        }
        // An array's `.length()` is no call of a function.
        let is_method = is_call && text_before(run, at) == ".";
        let names = if is_call { &taken.functions } else { &taken.variables };
        if taken.everywhere.contains(token.text) || (names.contains(token.text) && !is_qualifier && !is_method) {
            splices.push(Splice::new(token.span(), format!("{RENAMED}{}", token.text)));
        }
    }
    splices
}

/// The bytes of each `const` and `uniform` declaration outside all functions.
fn file_scope_constants(code: &[Token]) -> Vec<Range<usize>> {
    let mut constants = Vec::new();
    let mut depth = 0;
    let mut start = None;
    for token in code {
        depth += nesting(token);
        match token.text {
            "const" | "uniform" if depth == 0 => start = Some(token.start),
            ";" if depth == 0 => constants.extend(start.take().map(|start| start..token.start)),
            "{" => start = None,
            _ => {}
        }
    }
    constants
}
