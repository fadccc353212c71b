//! What is worked out for the lighting should reach the picture, and should vary.

use rustc_hash::FxHashMap;

use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::base::interface::{Stage, Type};
use crate::lab::stage::Setup;
use crate::lab::types::{LIGHT, NORMAL};
use crate::lang::glsl::graph::{self, Graph, NodeId};
use crate::lang::glsl::machine::{Op, Span, StepId};
use crate::lang::glsl::token::{Token, nesting};
use crate::lang::glsl::{Site, active_tokens};

fn span_of(stage: Stage, first: &Token, last: &Token) -> Span {
    Span { stage, start: first.start, end: last.end() }
}

/// How far each node has come on the way to being a term of the lighting.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Progress {
    None,
    /// It is a cosine or a distance, which shaders often work out in case they are needed.
    Measure,
    Term,
}

fn progress(graph: &Graph) -> Vec<Progress> {
    let mut all: Vec<Progress> = Vec::with_capacity(graph.nodes.len());
    let mut is_of_surface: Vec<bool> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let is_attribute = matches!(node.op, graph::Op::Input(input) if graph.inputs[input].kind == graph::InputKind::Attribute && node.ty.is_spatial());
        let of_surface = is_attribute || (!node.is_lookup() && node.args.iter().any(|&arg| is_of_surface[arg]));
        let most = node.args.iter().map(|&arg| all[arg]).fold(Progress::None, |a, b| if b > a { b } else { a });
        is_of_surface.push(of_surface);
        all.push(match node.callee() {
            "dot" | "length" | "distance" if of_surface && most == Progress::None => Progress::Measure,
            "normalize" | "reflect" | "cross" | "refract" => Progress::None,
            _ if node.is_lookup() => Progress::None,
            "pow" | "smoothstep" if most == Progress::Measure => Progress::Term,
            _ if most == Progress::Measure && matches!(node.op, graph::Op::Multiply | graph::Op::Divide) => {
                // A vector that is scaled by its own length or by a cosine is still geometry.
                let is_geometry = node
                    .args
                    .iter()
                    .any(|&arg| graph[arg].ty.is_spatial() && is_of_surface[arg] && all[arg] == Progress::None);
                if is_geometry { Progress::None } else { Progress::Term }
            }
            _ => most,
        });
    }
    all
}

/// It looks at the graph, which has every branch in it, and not at a run.
pub fn unused_value(trial: &Trial) -> Vec<Fault> {
    let graph = &trial.analysis.graph;
    let (in_use, users, progress) = (graph.in_use(), graph.users(), progress(graph));
    // Of the nodes that start at one place, the last is the whole expression. A function has them once for each call.
    let mut at_site: FxHashMap<Site, (bool, NodeId)> = FxHashMap::default();
    for (id, node) in graph.nodes.iter().enumerate().filter(|(_, node)| !node.args.is_empty()) {
        let (is_used, last) = at_site.entry(node.site).or_default();
        *is_used |= in_use[id];
        *last = id;
    }
    let mut faults = Vec::new();
    for (stage, text) in &trial.analysis.live.stages {
        let code = active_tokens(text.as_str()).code;
        // The whole value that the variable at this token is given, and whether the picture depends on it.
        let value_at = |at: usize| {
            let first = code.get(at + 2)?;
            let bare = code[at + 2..].iter().find(|token| token.text != "(")?;
            [first.start, bare.start]
                .into_iter()
                .find_map(|offset| at_site.get(&Site { stage: *stage, offset }))
                .copied()
        };
        let progress_at = |at: usize| value_at(at).map_or(Progress::None, |(_, node)| progress[node]);
        for at in 1..code.len().saturating_sub(2) {
            let is_assignment = code[at].is_word() && code[at + 1].text == "=" && code[at - 1].text != ".";
            let Some((is_used, node)) = is_assignment.then(|| value_at(at)).flatten() else { continue };
            if progress[node] == Progress::None {
                continue;
            }
            let is_idle = !is_used && users[node].is_empty();
            let hidden = Type::named(code[at - 1].text).and_then(|_| hidden_declaration(&code, at));
            if hidden.is_some_and(|hidden| is_idle || is_never_given_a_value(&code, hidden, at)) {
                faults.push(hiding(trial, *stage, &code, at));
            } else if is_idle {
                faults.extend(idle_assignment(trial, *stage, &code, at, &progress_at));
            }
        }
    }
    faults
}

fn hiding(trial: &Trial, stage: Stage, code: &[Token], at: usize) -> Fault {
    let name = &code[at];
    let message = format!("this declares a second `{}`, which hides the first and ends with its block", name.text);
    let help = "leave the type out, to give the value to the first";
    let fault = trial.fault(Code::NoEffect, span_of(stage, name, name), message, help);
    fault.mended_by([vec![(span_of(stage, &code[at - 1], name), name.text.into())]])
}

/// Whether the variable that is declared at `outer` starts as a plain number, and only `inner` would have changed it.
fn is_never_given_a_value(code: &[Token], outer: usize, inner: usize) -> bool {
    let mut depth = 0;
    let in_scope = (outer + 1..code.len() - 1).take_while(|&at| {
        depth += nesting(&code[at]);
        depth >= 0
    });
    let mut assignments =
        in_scope.filter(|&at| code[at].text == code[outer].text && matches!(code[at + 1].text, "=" | "+=" | "*="));
    let mut start = code[outer + 1..].iter().take_while(|token| !matches!(token.text, ";" | ","));
    start.all(|token| !token.is_word() || Type::named(token.text).is_some()) && assignments.all(|at| at == inner)
}

/// `code[at]` is a variable that is given a value which nothing uses.
fn idle_assignment(
    trial: &Trial,
    stage: Stage,
    code: &[Token],
    at: usize,
    progress_at: &dyn Fn(usize) -> Progress,
) -> Option<Fault> {
    let name = &code[at];
    let span = span_of(stage, name, name);
    let is_declaration = Type::named(code[at - 1].text).is_some();
    let end = at + code[at..].iter().position(|token| token.text == ";")?;
    let mut depth = 0;
    let mut rest_of_block = code[end..].iter().enumerate().take_while(|(_, token)| {
        depth += nesting(token);
        depth >= 0
    });
    let next = rest_of_block.find(|(_, token)| token.text == name.text).map(|(offset, _)| end + offset);
    if let Some(next) = next.filter(|&next| code.get(next + 1).is_some_and(|token| token.text == "=")) {
        let operator = span_of(stage, &code[next + 1], &code[next + 1]);
        let message = format!("this throws away the lighting that `{}` has just been given", name.text);
        let fault = trial.fault(Code::NoEffect, operator, message, "to add one term to another, write `+=`");
        // A cosine that is replaced, or a term that is replaced by a constant, is more likely a leftover than a slip.
        let are_terms = progress_at(at) == Progress::Term && progress_at(next) != Progress::None;
        return Some(fault.mended_by(are_terms.then(|| vec![(operator, "+=".into())])));
    }
    let message = format!("`{}` is worked out, but never reaches the picture", name.text);
    let is_own = is_declaration || stage == Stage::Fragment;
    (progress_at(at) == Progress::Term && is_own)
        .then(|| trial.fault(Code::NoEffect, span, message, "use it in the colour, or delete it"))
}

/// Where a block around the declaration at `at`, in the same function, declares the same name.
fn hidden_declaration(code: &[Token], at: usize) -> Option<usize> {
    let depth_here: i32 = code[..at].iter().map(nesting).sum();
    let (mut depth, mut least) = (depth_here, depth_here);
    for earlier in (1..at).rev() {
        depth -= nesting(&code[earlier]);
        least = least.min(depth);
        if least == 0 {
            break;
        }
        let is_declared = code[earlier - 1].text == code[at - 1].text || code[earlier - 1].text == ",";
        if depth == least && least < depth_here && code[earlier].text == code[at].text && is_declared {
            return Some(earlier);
        }
    }
    None
}

/// A `return` in the middle of a block, with lighting after it.
pub fn unreachable(trial: &Trial) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (stage, text) in &trial.analysis.live.stages {
        let code = active_tokens(text.as_str()).code;
        for at in
            (1..code.len()).filter(|&at| code[at].text == "return" && matches!(code[at - 1].text, ";" | "{" | "}"))
        {
            let Some(end) = code[at..].iter().position(|token| token.text == ";").map(|length| at + length) else {
                continue;
            };
            let mut depth = 0;
            let mut skipped = code[end + 1..].iter().take_while(|token| {
                depth += nesting(token);
                depth >= 0 && !matches!(token.text, "case" | "default")
            });
            let span = span_of(*stage, &code[at], &code[end]);
            let is_run = trial.facet.run.steps.iter().any(|step| step.span == span) || end == at + 1;
            if is_run && skipped.any(|token| matches!(token.text, "+=" | "*=" | "=")) {
                let fault = trial.fault(
                    Code::NoEffect,
                    span,
                    "the code after this `return` never runs",
                    "delete the `return`, or what follows it",
                );
                faults.push(fault.mended_by([vec![(span, String::new())]]));
            }
        }
    }
    faults
}

/// In a loop over lights, `=` keeps only the last of them.
pub fn overwritten_in_loop(trial: &Trial) -> Vec<Fault> {
    let Some(typed) = trial.typed(trial.patch(10.0, 40.0).with(crate::lab::stage::Variation::AllBlack)) else {
        return Vec::new();
    };
    let run = &*typed.run;
    let is_lost = |&id: &StepId| {
        let is_plain = matches!(&run[id].op, Op::Store { name, is_declaration: false } if name != "return");
        is_plain
            && !typed.is_used(id)
            && typed.has(id, LIGHT | NORMAL)
            && run[id].value.ty.is_spatial()
            && !typed.is_typed(id)
    };
    let is_kept_later =
        |&id: &StepId| typed.used().any(|later| later > id && run[later].span == run[id].span && run[later].is_store());
    let Some(store) = run.ids().filter(is_lost).filter(is_kept_later).last() else { return Vec::new() };
    let span = run[store].span;
    let text = trial.analysis.live.text(span.stage).map_or("", |text| &text.as_str()[span.range()]);
    let Some(offset) = text.find('=').filter(|&offset| !text[..offset].ends_with(['+', '-', '*', '/'])) else {
        return Vec::new();
    };
    let operator = Span { start: span.start + offset, end: span.start + offset + 1, ..span };
    let fault = trial.fault(
        Code::NoEffect,
        operator,
        "each light replaces the one before it, so only the last one shows",
        "to add the lights up, write `+=`",
    );
    vec![fault.mended_by([vec![(operator, "+=".into())]])]
}

pub fn constant_factor(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let pose = crate::model::params::Pose::aimed_at_origin(glam::vec3(0.2, 3.1, 1.6));
    let Some(moved) = trial.meter.run(Setup { pose, ..typed.setup }) else { return Vec::new() };
    let change = |id: StepId| moved.value_of(&run[id]).map_or(0.0, |value| (value.x() / run[id].value.x() - 1.0).abs());
    let mut faults = Vec::new();
    let mut blamed = Vec::new();
    for id in typed.used().filter(|&id| run[id].value.ty.is_scalar() && typed.has(id, LIGHT)) {
        let &[a, b] = &run[id].args[..] else { continue };
        let limit = [[a, b], [b, a]]
            .into_iter()
            .find(|&[cosine, limit]| {
                run[run.origin(cosine)].callee() == "dot"
                    && typed.has(cosine, NORMAL)
                    && run[cosine].value.x().abs() <= 1.0
                    && !typed.has(limit, LIGHT)
            })
            .map(|[_, limit]| limit);
        let renamed = |from: &str, to: &str| trial.replaced(run, id, trial.code(run, id)?.replacen(from, to, 1));
        let remedies = match (&run[id].op, run[id].callee(), limit) {
            (_, "max", Some(limit)) if run[limit].value.x() >= 1.0 => {
                [trial.replaced(run, limit, "0.0".into()), trial.on_whole_line(id, limit)]
            }
            (_, "min", Some(limit))
                if run[limit].value.x() == 0.0 && run[run.origin(id)].value.x() == 0.0 && trial.gives_no_light() =>
            {
                [renamed("min", "max"), None]
            }
            (Op::Multiply | Op::Divide, ..) if change(id) < 1e-4 && change(a) > 0.02 && change(b) > 0.02 => {
                [trial.regrouped(id), None]
            }
            _ => continue,
        };
        if !blamed.contains(&run[id].span) {
            blamed.push(run[id].span);
            let message = format!(
                "{} is always {:.3}, wherever the light is",
                trial.name(id).replace("a vector", "this factor"),
                run[id].value.x()
            );
            let fault = trial.fault(Code::ConstantFactor, run[id].span, message, "look at its brackets and its limits");
            faults.push(fault.mended_by(remedies.into_iter().rev().flatten()));
        }
    }
    faults
}

impl Trial<'_> {
    fn gives_no_light(&self) -> bool {
        self.meter.gain([self.patch(60.0, 60.0), self.patch(90.0, 60.0)]).is_some_and(|gain| gain.abs() < 1e-6)
    }

    /// A wrong limit on a cosine is often copied to the others on its line, which the light need have no part in.
    fn on_whole_line(&self, id: StepId, limit: StepId) -> Option<super::trial::Remedy> {
        let run = &*self.facet.run;
        let line = |own: StepId| self.spot(run[own].span).map(|spot| (run[own].span.stage, spot.line()));
        let is_alike = |&own: &StepId| {
            run[own].callee() == "max" && line(own) == line(id) && run[run[own].args[1]].value == run[limit].value
        };
        let mut all: Vec<_> = self
            .facet
            .used()
            .filter(is_alike)
            .filter_map(|own| self.replaced(run, run[own].args[1], "0.0".into()))
            .flatten()
            .collect();
        all.sort_by_key(|(span, _)| span.start);
        all.dedup();
        Some(all)
    }
}
