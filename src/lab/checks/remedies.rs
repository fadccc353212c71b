//! The small edits that laws propose. Each is `None` where it does not apply, or where the code is not the user's.

use super::trial::{Remedy, Trial};
use crate::base::interface::Stage;
use crate::lab::types::{LIGHT, POSITION, Typed};
use crate::lang::glsl::machine::{Op, Run, Span, StepId};
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Tokens;

impl Trial<'_> {
    fn stage_text(&self, span: Span) -> Option<&str> {
        self.analysis.live.text(span.stage)?.as_str().get(span.range())
    }

    /// Whether the step is the `+` of a `+=`, or one of its kin.
    pub fn is_compound(&self, run: &Run, id: StepId) -> bool {
        run.steps.get(id + 1).is_some_and(|next| {
            next.is_store()
                && next.span == run[id].span
                && self.operator(run, id).is_some_and(|(_, own)| own.len() == 2)
        })
    }

    /// The operator of a binary step, and where it stands.
    fn operator(&self, run: &Run, id: StepId) -> Option<(Span, &str)> {
        let &[left, right] = &run[id].args[..] else { return None };
        let between = Span { start: run[left].span.end, end: run[right].span.start, ..run[id].span };
        let text = self.stage_text(between)?;
        let operator = text.trim_matches(|c: char| c.is_whitespace() || "()".contains(c));
        let start = between.start + text.find(operator)?;
        (1..=2).contains(&operator.len()).then_some((Span { start, end: start + operator.len(), ..between }, operator))
    }

    /// The code of a step, if it is an expression of its own.
    pub fn code(&self, run: &Run, id: StepId) -> Option<String> {
        let is_expression = !matches!(run[id].op, Op::Store { .. } | Op::Input(_) | Op::Interpolate | Op::Replace);
        self.text(run[id].span).filter(|_| is_expression && !self.is_compound(run, id))
    }

    /// The same, in brackets if a product would otherwise tear it apart.
    pub fn operand(&self, run: &Run, id: StepId) -> Option<String> {
        let code = self.code(run, id)?;
        let is_loose = matches!(run[id].op, Op::Add | Op::Subtract | Op::Compare) || code.contains('?');
        Some(if is_loose { format!("({code})") } else { code })
    }

    /// Puts the step's code in the place of `{}`.
    pub fn wrapped(&self, run: &Run, id: StepId, form: &str) -> Option<Remedy> {
        let code = if form.contains("({}") { self.code(run, id)? } else { self.operand(run, id)? };
        Some(vec![(run[id].span, form.replacen("{}", &code, 1))])
    }

    pub fn replaced(&self, run: &Run, id: StepId, code: String) -> Option<Remedy> {
        (self.code(run, id)? != code).then(|| vec![(run[id].span, code)])
    }

    /// Replaces the step by one of its arguments.
    pub fn reduced_to(&self, run: &Run, id: StepId, arg: usize) -> Option<Remedy> {
        self.replaced(run, id, self.operand(run, *run[id].args.get(arg)?)?)
    }

    /// The first two arguments change places.
    pub fn swapped(&self, run: &Run, id: StepId) -> Option<Remedy> {
        let &[first, second, ..] = &run[id].args[..] else { return None };
        self.code(run, id)?;
        Some(vec![(run[first].span, self.code(run, second)?), (run[second].span, self.code(run, first)?)])
    }

    /// `+` and `-` change places, and so do `*` and `/`, and `<` and `>`.
    pub fn inverted(&self, run: &Run, id: StepId) -> Option<Remedy> {
        let (span, operator) = self.operator(run, id)?;
        let (first, rest) = operator.split_at_checked(1)?;
        let other = ["+-", "-+", "*/", "/*", "<>", "><"].iter().find_map(|pair| pair.strip_prefix(first))?;
        Some(vec![(span, format!("{other}{rest}"))])
    }

    /// The step that gives its value to the variable that `id` reads, if that is in the same stage.
    pub fn definition(&self, run: &Run, id: StepId) -> Option<StepId> {
        let store = run.copies(id).find(|&own| run[own].is_store())?;
        Some(run[store].args[0]).filter(|&value| run[value].span.stage == run[id].span.stage)
    }

    /// Each different name that the function around `span` can read and has a value for, with a step that holds the value.
    pub fn names_in_scope(&self, typed: &Typed, span: Span) -> Vec<(String, StepId)> {
        let run = &typed.run;
        let Some(text) = self.analysis.live.text(span.stage) else { return Vec::new() };
        let code = Tokens::new(text.as_str()).code;
        let bytes = |tokens: &std::ops::Range<usize>| code[tokens.start].start..code[tokens.end - 1].end();
        let functions = Outline::new(&code).functions;
        let function =
            functions.iter().map(|own| bytes(&own.tokens)).find(|own| own.contains(&span.start)).unwrap_or_default();
        let mut names: Vec<(String, StepId)> = Vec::new();
        for id in run.ids().filter(|&id| run[id].span.stage == span.stage && function.contains(&run[id].span.start)) {
            let name = match &run[id].op {
                Op::Store { name, is_declaration: true } if run[id].span.start < span.start => Some(name.to_string()),
                Op::Read => self
                    .text(run[id].span)
                    .filter(|text| text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains('(')),
                _ => None,
            };
            let Some(name) = name else { continue };
            match names.iter_mut().find(|(own, _)| *own == name) {
                // In a loop over lights, the turn that counts is that of the light under test.
                Some(known) if typed.has(id, LIGHT) => known.1 = id,
                Some(_) => {}
                None => names.push((name, id)),
            }
        }
        names
    }

    /// Ways to turn one of the vectors behind `id` around, with those first that make it point the usual way.
    pub fn sign_changes(&self, id: StepId) -> Vec<Remedy> {
        let (typed, run) = (&self.facet, &*self.facet.run);
        let mut slice = typed.slice(id);
        slice.retain(|&own| own == id || run[own].value.ty.is_spatial());
        slice.truncate(60);
        let is_reversed = |own| !typed.types(own).is_empty() && typed.types(own).iter().all(|ty| ty.is_negated);
        let such = |op: Op| slice.iter().copied().filter(move |&own| run[own].op == op);
        let sums = || such(Op::Add).chain(such(Op::Subtract));
        let mut remedies = Vec::new();
        remedies.extend(such(Op::Subtract).filter(|&own| is_reversed(own)).filter_map(|own| self.swapped(run, own)));
        remedies.extend(sums().filter(|&own| !typed.is_typed(own)).filter_map(|own| self.inverted(run, own)));
        remedies.extend(such(Op::Negate).filter_map(|own| self.reduced_to(run, own, 0)));
        let calls = slice.iter().copied().filter(|&own| run[own].callee() == "reflect");
        remedies.extend(calls.clone().filter_map(|own| self.wrapped(run, run[own].args[0], "-{}")));
        remedies.extend(calls.clone().filter_map(|own| self.swapped(run, own)));
        remedies.extend(run[id].args.iter().filter_map(|&arg| self.wrapped(run, arg, "-{}")));
        remedies
    }

    /// Whether it is a vector of the fragment shader that nothing uses. Its inputs are not fed, so its type may be unknown.
    pub fn is_spare_vector(&self, id: StepId) -> bool {
        let step = &self.facet.run[id];
        step.span.stage == Stage::Fragment
            && step.value.ty.is_spatial()
            && !self.facet.is_used(id)
            && self.facet.has(id, POSITION)
    }

    /// Ways to read another known vector in the place of one that `id` is made from.
    pub fn other_vectors(&self, id: StepId, wanted: impl Fn(StepId) -> bool) -> Vec<Remedy> {
        let (typed, run) = (&self.facet, &*self.facet.run);
        let mut remedies = Vec::new();
        let reads =
            typed.slice(id).into_iter().filter(|&own| run[own].op == Op::Read && run[own].value.ty.is_spatial());
        for read in reads.take(6) {
            let mut names = self.names_in_scope(typed, run[read].span);
            names.retain(|&(_, own)| run[own].value.ty == run[read].value.ty);
            names.retain(|&(_, own)| self.is_spare_vector(own) || (typed.is_typed(own) && wanted(own)));
            // A vector that is worked out and never used is most likely the one that was meant.
            let rank = |own| typed.is_used(own);
            remedies
                .extend(names.into_iter().filter_map(|(name, own)| Some((rank(own), self.replaced(run, read, name)?))));
        }
        remedies.sort_by_key(|(is_used, _)| *is_used);
        remedies.into_iter().map(|(_, remedy)| remedy).collect()
    }
}
