//! Puts a limit on loops that may never end. A real GPU would hang on one, and take the desktop with it.
//!
//! The same code reports when llvmpipe has cut the loops short, which it does in silence.

use std::ops::Range;

use crate::base::interface::{LLVMPIPE_TURNS, Stage};
use crate::lang::glsl::Site;
use crate::lang::glsl::graph::{Ending, Graph, InputId, MOST_TURNS};
use crate::lang::glsl::token::{Token, Tokens, closing, split, text_at};
use crate::lang::source::Splice;

const TEMPLATE: &str = include_str!("../../../assets/glsl/guard.glsl");
/// A report is one byte. This one says that loops were cut short, and the smaller ones are the ids of loops.
const CUT_SHORT: u8 = 255;

#[derive(Clone, Debug)]
struct Loop {
    stage: Stage,
    keyword: Range<usize>,
    /// The span is empty in `for (;;)`.
    condition: Range<usize>,
    ending: Ending,
    /// The indices of the numbers that a count of its turns rests on.
    numbers: Vec<usize>,
}

/// What a report from the guards means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overrun {
    pub stage: Stage,
    pub keyword: Range<usize>,
    /// The loop is known to end, or the counted loops of its stage are too long by themselves.
    pub ends: bool,
}

/// The loops of a program's vertex and fragment stages.
#[derive(Debug, Default)]
pub struct Loops {
    all: Vec<Loop>,
    /// The stages whose counted loops could add up to more than llvmpipe runs.
    long_stages: Vec<Stage>,
    /// The user has lifted the limit.
    is_unlimited: bool,
}

/// The guards that a program needs, with its numbers as they are set.
pub struct Guards<'l> {
    loops: &'l Loops,
    /// The indices of the loops that get a guard.
    pub guarded: Vec<usize>,
}

/// The keyword and the condition of each loop in `run`.
fn loops_in<'t, 'a>(run: &'t [Token<'a>]) -> Vec<(&'t Token<'a>, Range<usize>)> {
    let mut loops = Vec::new();
    for (at, keyword) in run.iter().enumerate() {
        if !matches!(keyword.text, "for" | "while") || text_at(run, at + 1) != "(" {
            continue;
        }
        let Some(header) = run.get(at + 2..closing(run, at + 1)) else { continue };
        let mut clauses = split(header, ";");
        let before = if keyword.text == "for" { clauses.next().map_or(0, |start| start.len() + 1) } else { 0 };
        let condition = match clauses.next() {
            // `while (bool b = f())` declares, and nothing can be put in front of it.
            Some([first, second, ..]) if first.is_word() && second.is_word() => continue,
            Some(tokens @ [first, ..]) => first.start..tokens.last().unwrap_or(first).end(),
            Some([]) if keyword.text == "for" => run[at + 1 + before].end()..run[at + 1 + before].end(),
            _ => continue,
        };
        loops.push((keyword, condition));
    }
    loops
}

impl Loops {
    /// Without a graph, no loop is known to end. `number_of` gives the index of the number that an input of it is.
    pub fn find<'t>(
        stages: impl Iterator<Item = (Stage, &'t Tokens<'t>)>,
        graph: Option<&Graph>,
        number_of: impl Fn(InputId) -> Option<usize>,
        is_unlimited: bool,
    ) -> Self {
        let mut loops = Self { is_unlimited, ..Self::default() };
        for (stage, tokens) in stages.filter(|(stage, _)| matches!(stage, Stage::Vertex | Stage::Fragment)) {
            // A margin is left for the turns that end the loops, and for those in macros.
            if graph.and_then(|graph| graph.counted_turns.get(&stage)) > Some(&(0.9 * f64::from(LLVMPIPE_TURNS))) {
                loops.long_stages.push(stage);
            }
            for (index, run) in tokens.runs().enumerate() {
                for (keyword, condition) in loops_in(run) {
                    let is_plain_for = keyword.text == "for" && index == 0;
                    // The graph knows a `do` loop by its condition, and any other by its keyword.
                    let sites = [keyword.start, condition.start].map(|offset| Site { stage, offset });
                    let ending = match graph.map(|graph| sites.iter().find_map(|site| graph.loops.get(site))) {
                        Some(Some(ending)) => ending.clone(),
                        // A `for` that the graph never met is never run.
                        Some(None) if is_plain_for => Ending::Counted(Vec::new()),
                        _ => Ending::Unknown,
                    };
                    let inputs = if let Ending::Counted(inputs) = &ending { &inputs[..] } else { &[] };
                    let numbers = inputs.iter().filter_map(|&input| number_of(input)).collect();
                    loops.all.push(Loop { stage, keyword: keyword.span(), condition, ending, numbers });
                }
            }
        }
        loops
    }

    /// The numbers that must be compiled in, because a count of turns rests on them.
    pub fn counted_numbers(&self) -> impl Iterator<Item = usize> {
        self.all.iter().flat_map(|own| own.numbers.iter().copied())
    }

    /// A count of turns says nothing once a number that it rests on has been changed.
    pub fn guards(&self, is_as_written: impl Fn(usize) -> bool) -> Guards<'_> {
        let is_counted = |own: &Loop| {
            matches!(own.ending, Ending::Counted(_)) && own.numbers.iter().all(|&number| is_as_written(number))
        };
        Guards { loops: self, guarded: (0..self.all.len()).filter(|&index| !is_counted(&self.all[index])).collect() }
    }

    /// The id that a loop reports. A bounded one that runs inside one that may be endless reports for that.
    fn id_of(&self, index: usize) -> u8 {
        let is_outer =
            |own: &Loop| self.all[index].ending == Ending::Inside(Site { stage: own.stage, offset: own.keyword.start });
        let blamed = self.all.iter().position(is_outer).unwrap_or(index);
        (blamed % usize::from(CUT_SHORT - 1)) as u8 + 1
    }

    pub fn overrun(&self, id: u8) -> Option<Overrun> {
        let own = match self.long_stages.first().filter(|_| id == CUT_SHORT) {
            Some(stage) => self.all.iter().find(|own| own.stage == *stage && !own.numbers.is_empty()),
            None => self.all.get(usize::from(id) - 1),
        }?;
        let ends = own.ending != Ending::Unknown || self.long_stages.contains(&own.stage);
        Some(Overrun { stage: own.stage, keyword: own.keyword.clone(), ends })
    }
}

impl Guards<'_> {
    fn watches(&self, stage: Stage) -> bool {
        self.loops.long_stages.contains(&stage)
            || self.guarded.iter().any(|&index| self.loops.all[index].stage == stage)
    }

    pub fn is_empty(&self) -> bool {
        self.guarded.is_empty() && self.loops.long_stages.is_empty()
    }

    pub fn hash(&self, hasher: &mut impl std::hash::Hasher) {
        std::hash::Hash::hash(&(&self.guarded, &self.loops.long_stages, self.loops.is_unlimited), hasher);
    }

    pub fn splices(&self, stage: Stage, text: &str, has_middle_stage: bool) -> Vec<Splice> {
        let reports_vertex = !has_middle_stage && self.watches(Stage::Vertex);
        let passes_report_on = stage == Stage::Fragment && reports_vertex;
        if !self.watches(stage) && !passes_report_on {
            return Vec::new();
        }
        let most_turns = if self.loops.is_unlimited { i32::MAX as u32 } else { MOST_TURNS };
        let mut sections = TEMPLATE.split("//: ");
        let head = sections.next().unwrap_or_default();
        let head = head.replace("$MOST_TURNS", &most_turns.to_string()).replace("$CUT_SHORT", &CUT_SHORT.to_string());
        let main = sections.find_map(|section| section.strip_prefix(&stage.to_string())).unwrap_or_default();
        let define = if reports_vertex { "#define RLX_VERTEX_GUARD\n" } else { "" };
        let mut splices =
            vec![Splice::insert(super::declarations_start(text), head + define), Splice::insert(text.len(), main)];
        let tokens = Tokens::new(text);
        splices.extend(tokens.procedures("main").map(|name| Splice::new(name.span(), "rlx_main")));
        // A stuck pixel must live to tell.
        for pair in tokens.code.windows(2).filter(|pair| pair[0].text == "discard" && pair[1].text == ";") {
            let checked = "{ rlx_checkTurns(); if (rlx_stuck == 0) discard; }";
            splices.push(Splice::new(pair[0].start..pair[1].end(), checked));
        }
        for &index in self.guarded.iter().filter(|&&index| self.loops.all[index].stage == stage) {
            let condition = &self.loops.all[index].condition;
            let test = format!("rlx_go({})", self.loops.id_of(index));
            if condition.is_empty() {
                splices.push(Splice::insert(condition.start, test));
            } else {
                splices.extend([Splice::insert(condition.start, test + " && ("), Splice::insert(condition.end, ")")]);
            }
        }
        splices
    }
}
