//! The conventions for keeping several stages in one file.

use std::ops::Range;

use super::stage_words::{stage_of_code, stage_of_word};
use crate::base::interface::Stage;
use crate::lang::glsl::name::{Name, is_one_of};
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Tokens;

/// Words that may stand beside the stage's in a macro such as `VS_BUILD`.
const SELECTOR_FILLERS: &str = "shader|build*|stage|compil*|type|program|is|use|glsl|main";

/// No marker of a stage starts with one of these.
const USUAL_DIRECTIVES: [&str; 8] = ["version", "define", "include", "if", "el", "endif", "extension", "undef"];

/// The spans of each stage of a file that is cut into sections.
pub fn sections(text: &str) -> Option<Vec<(Stage, Vec<Range<usize>>)>> {
    // Each save asks this more than once, and most files are plainly one stage.
    let is_usual = |rest: &str| USUAL_DIRECTIVES.iter().any(|name| rest.starts_with(name));
    if text.matches("main").nth(1).is_none() && text.split('#').skip(1).all(is_usual) {
        return None;
    }
    let tokens = Tokens::new(text);
    by_markers(text, &tokens).or_else(|| by_mains(text, &tokens))
}

/// `#shader vertex`, `#type vertex` or `#pragma stage vertex`. What comes before the first is shared.
fn by_markers(text: &str, tokens: &Tokens) -> Option<Vec<(Stage, Vec<Range<usize>>)>> {
    let markers: Vec<(Stage, Range<usize>)> = (tokens.directives.iter())
        .filter_map(|directive| {
            let word = match (directive.name, directive.first()) {
                ("shader" | "type" | "stage", word) => word,
                ("pragma", "stage" | "shader") => directive.arguments.last()?.text,
                (word, _) => word,
            };
            Some((stage_of_word(&word.to_lowercase())?, directive.span.clone()))
        })
        .collect();
    let (_, first) = markers.first()?;
    let shared = 0..first.start;
    let mut sections = Vec::new();
    for (index, (stage, marker)) in markers.iter().enumerate() {
        let end = markers.get(index + 1).map_or(text.len(), |(_, next)| next.start);
        sections.push((*stage, vec![shared.clone(), marker.end..end]));
    }
    Some(sections)
}

/// Whole shaders, one after another, as a tutorial prints them.
fn by_mains(text: &str, tokens: &Tokens) -> Option<Vec<(Stage, Vec<Range<usize>>)>> {
    tokens.procedures("main").nth(1)?;
    let is_unconditional = |offset: usize| {
        let before = tokens.directives.iter().take_while(|directive| directive.span.start < offset);
        before.map(|directive| directive.nesting()).sum::<i32>() == 0
    };
    let mains = Outline::new(&tokens.code).functions.into_iter().filter(|function| function.name == "main");
    let ends: Vec<usize> =
        mains.take(8).map(|main| tokens.code[main.tokens.end - 1].end()).filter(|&end| is_unconditional(end)).collect();
    let next_version = |pair: &[usize]| {
        tokens.named("version").map(|version| version.span.start).find(|at| (pair[0]..pair[1]).contains(at))
    };
    let cuts: Vec<usize> = std::iter::once(0)
        .chain(ends.windows(2).map(|pair| next_version(pair).unwrap_or(pair[0])))
        .chain([text.len()])
        .collect();
    let sections: Vec<_> = cuts
        .windows(2)
        .map(|cut| (stage_of_code(&text[cut[0]..cut[1]]), std::iter::once(cut[0]..cut[1]).collect()))
        .collect();
    // Two mains of one stage are a mistake, which the driver describes best.
    sections.windows(2).any(|pair| pair[0].0 != pair[1].0).then_some(sections)
}

/// The macro that selects each stage of a text that is compiled once for each. A stage under `#else` needs none.
pub fn selectors(text: &str) -> Option<Vec<(Stage, Option<String>)>> {
    text.matches("main").nth(1)?;
    let tokens = Tokens::new(text);
    tokens.procedures("main").nth(1)?;
    let mut selectors: Vec<(Stage, Option<String>)> = Vec::new();
    for token in
        tokens.directives.iter().filter(|directive| directive.is_condition()).flat_map(|directive| &directive.arguments)
    {
        let name = Name::new(token.text);
        let mut telling = name.words().filter(|word| !is_one_of(word, SELECTOR_FILLERS));
        if let Some(stage) = telling.next().and_then(stage_of_word)
            && telling.next().is_none()
            && !tokens.defines(token.text)
            && selectors.iter().all(|known| known.0 != stage)
        {
            selectors.push((stage, Some(token.text.into())));
        }
    }
    if selectors.is_empty() {
        return None;
    }
    for stage in [Stage::Vertex, Stage::Fragment] {
        if selectors.iter().all(|known| known.0 != stage) {
            selectors.push((stage, None));
        }
    }
    Some(selectors)
}
