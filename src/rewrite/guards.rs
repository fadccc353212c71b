//! Puts a limit on loops that may never end. A real GPU would hang on one, and take the desktop with it.

use std::ops::Range;

use crate::glsl::graph::MOST_TURNS;
use crate::glsl::token::{Tokens, closing, split, text_at};
use crate::interface::Stage;
use crate::source::Splice;

const TEMPLATE: &str = include_str!("../../assets/glsl/guard.glsl");

#[derive(Clone, Debug)]
pub struct Loop {
    pub stage: Stage,
    pub keyword: Range<usize>,
    /// Empty in `for (;;)`.
    pub condition: Range<usize>,
    /// If it is proved to end soon, the indices of the numbers that the proof rests on.
    pub proof: Option<Vec<usize>>,
}

/// The loops of a stage. `proof` knows them by the offset of their keyword, and is told which are a `for` outside any macro.
pub fn find(stage: Stage, tokens: &Tokens, proof: impl Fn(usize, bool) -> Option<Vec<usize>>) -> Vec<Loop> {
    let mut loops = Vec::new();
    for run in tokens.runs().filter(|_| matches!(stage, Stage::Vertex | Stage::Fragment)) {
        for (at, keyword) in run
            .iter()
            .enumerate()
            .filter(|(at, token)| matches!(token.text, "for" | "while") && text_at(run, at + 1) == "(")
        {
            let Some(header) = run.get(at + 2..closing(run, at + 1)) else { continue };
            let mut parts = split(header, ";");
            let (before, condition) = if keyword.text == "for" {
                (parts.next().map_or(0, |start| start.len() + 1), parts.next())
            } else {
                (0, parts.next())
            };
            let condition = match condition {
                // `while (bool b = f())` declares, and nothing can be put in front of it.
                Some([first, second, ..]) if first.is_word() && second.is_word() => continue,
                Some(tokens @ [first, ..]) => first.start..tokens.last().unwrap_or(first).end(),
                Some([]) if keyword.text == "for" => run[at + 1 + before].end()..run[at + 1 + before].end(),
                _ => continue,
            };
            let is_plain_for = keyword.text == "for" && run.as_ptr() == tokens.code.as_ptr();
            loops.push(Loop { stage, keyword: keyword.span(), condition, proof: proof(keyword.start, is_plain_for) });
        }
    }
    loops
}

/// Loops report themselves in one byte, from 1.
pub fn id_of(index: usize) -> u8 {
    (index % 255) as u8 + 1
}

/// The splices for one stage. `guarded` has the loops of all stages, with their indices.
pub fn splices(stage: Stage, text: &str, guarded: &[(usize, &Loop)], has_middle_stage: bool) -> Vec<Splice> {
    let reports_vertex = !has_middle_stage && guarded.iter().any(|(_, own)| own.stage == Stage::Vertex);
    let own: Vec<_> = guarded.iter().filter(|(_, own)| own.stage == stage).collect();
    if own.is_empty() && !(stage == Stage::Fragment && reports_vertex) {
        return Vec::new();
    }
    let mut sections = TEMPLATE.split("//: ");
    let counter = sections.next().unwrap_or_default().replace("$MOST_TURNS", &MOST_TURNS.to_string());
    let main = sections.find_map(|section| section.strip_prefix(&stage.to_string())).unwrap_or_default();
    let define = if reports_vertex { "#define RLX_VERTEX_GUARD\n" } else { "" };
    let mut splices =
        vec![Splice::insert(super::declarations_start(text), counter + define), Splice::insert(text.len(), main)];
    let tokens = Tokens::new(text);
    splices.extend(tokens.procedures("main").map(|name| Splice::new(name.span(), "rlx_main")));
    // A stuck pixel must live to tell.
    let discards = tokens.code.windows(2).filter(|pair| pair[0].text == "discard" && pair[1].text == ";");
    splices.extend(discards.map(|pair| Splice::new(pair[0].start..pair[1].end(), "{ if (rlx_stuck == 0) discard; }")));
    for (index, Loop { condition, .. }) in own {
        let test = format!("rlx_go({})", id_of(*index));
        match condition.is_empty() {
            true => splices.push(Splice::insert(condition.start, test)),
            false => {
                splices.extend([Splice::insert(condition.start, test + " && ("), Splice::insert(condition.end, ")")])
            }
        }
    }
    splices
}
