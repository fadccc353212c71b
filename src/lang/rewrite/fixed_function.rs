//! Declares `gl_Vertex`, `gl_LightSource`, `gl_FragColor` and their kin, under names that a core context allows.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::declarations_start;
use super::declared::Declared;
use crate::base::interface::{RENAMED, Stage};
use crate::lang::glsl::token::{Tokens, closing, text_at};
use crate::lang::source::{Splice, Text};

struct Section {
    stage: Option<&'static str>,
    names: Vec<&'static str>,
    text: &'static str,
}

static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let sections = include_str!("../../../assets/glsl/fixed_function.glsl")
        .split("\n//: ")
        .skip(1)
        .filter_map(|section| section.split_once('\n'));
    let section = |(heading, text): (&'static str, _)| {
        let (stages, names): (Vec<_>, Vec<_>) =
            heading.split_whitespace().partition(|word| matches!(*word, "vertex" | "fragment"));
        Section { stage: stages.first().copied(), names, text }
    };
    sections.map(section).collect()
});

pub fn stand_ins(text: &str, tokens: &Tokens, declared: &Declared, stage: Stage) -> Vec<Splice> {
    let is_candidate = |word: &&str| word.starts_with("gl_") || word.starts_with("shadow2D") || *word == "ftransform";
    let used: FxHashSet<&str> = tokens
        .runs()
        .flatten()
        .map(|token| token.text)
        .filter(is_candidate)
        .filter(|word| !tokens.defines(word) && !declared.functions.contains(word))
        .collect();
    let is_needed = |section: &&Section| {
        section.stage.is_none_or(|own| own == stage.to_string()) && section.names.iter().any(|name| used.contains(name))
    };
    let needed: Vec<&Section> = SECTIONS.iter().filter(is_needed).collect();
    if needed.is_empty() {
        return Vec::new();
    }
    let declarations = Text::generated(&needed.iter().map(|section| format!("{}\n", section.text)).collect::<String>());
    let declarations = declarations.spliced(renames(&Tokens::new(declarations.as_str()), |word| is_candidate(&word)));
    let mut splices =
        renames(tokens, |word| used.contains(word) && needed.iter().any(|section| section.names.contains(&word)));
    splices.push(Splice::insert(declarations_start(text), declarations.as_str()));
    splices
}

fn renames(tokens: &Tokens, is_old: impl Fn(&str) -> bool) -> Vec<Splice> {
    let mut splices = Vec::new();
    for run in tokens.runs() {
        for (at, token) in run.iter().enumerate().filter(|(_, token)| is_old(token.text)) {
            splices.push(Splice::new(token.span(), format!("{RENAMED}{}", token.text)));
            // The products of a light and the material are worked out by a function.
            if let Some(end) = run
                .get(closing(run, at + 1))
                .filter(|_| token.text.ends_with("LightProduct") && text_at(run, at + 1) == "[")
            {
                splices.extend([Splice::new(run[at + 1].span(), "("), Splice::new(end.span(), ")")]);
            }
        }
    }
    splices
}
