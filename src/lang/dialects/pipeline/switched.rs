//! One program that an integer uniform switches between the passes.

use std::collections::BTreeSet;

use super::super::program::Program;
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Token;
use crate::lang::rewrite::declarations::span_of;
use crate::lang::source::Splice;

/// The number that three tokens compare `switch` with, as in `Pass == 2`.
fn compared(run: &[Token], switch: &str) -> Option<i64> {
    run[2].text.parse().ok().filter(|_| run[0].text == switch && run[1].text == "==")
}

/// A copy of the program for each value of the switch, with the tests of it decided. There are none if it has no switch.
pub fn programs(program: &Program) -> Vec<Program> {
    let tokens: Vec<_> = program.stages.iter().map(|(_, text)| active_tokens(text.as_str())).collect();
    let variables = Outline::new(&tokens[tokens.len() - 1].code).variables;
    let switch = variables.iter().find(|own| own.is("uniform") && own.ty == "int" && Name::new(own.name).has("pass"));
    let Some(switch) = switch.map(|own| own.name) else { return Vec::new() };
    let runs = tokens.iter().flat_map(|stage| stage.code.windows(3));
    let mut values: BTreeSet<i64> = runs.filter_map(|run| compared(run, switch)).collect();
    // With one test, the other pass is in its `else`.
    if let [&only] = values.iter().collect::<Vec<_>>()[..] {
        values.insert(only.saturating_add(1));
    }
    let decided = |value: i64| {
        let mut copy = program.clone();
        for ((_, text), tokens) in copy.stages.iter_mut().zip(&tokens) {
            let decide = |run: &[Token]| Some(Splice::new(span_of(run), (compared(run, switch)? == value).to_string()));
            *text = text.spliced(tokens.code.windows(3).filter_map(decide).collect());
        }
        copy
    };
    values.into_iter().take(super::MOST_PASSES).map(decided).collect()
}
