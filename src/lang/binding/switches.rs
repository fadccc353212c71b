//! Counts, masks, enable flags and type codes, by which lights still reach the picture for each of their values.

use super::anchors::Light;
use super::{Binder, Choice, LightKind, Role};
use crate::base::interface::Type;
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{Graph, InputId, InputKind, NodeId, Op};

/// Each value tried costs a pass over the graph, so a program with very many switches has the rest left alone.
const MOST_NODE_VISITS: usize = 600_000;

pub(super) fn bind(binder: &mut Binder, lights: &[Light]) {
    let mut passes_left = MOST_NODE_VISITS / binder.graph.nodes.len().max(1);
    for id in binder.all(|id, input| {
        input.kind == InputKind::Uniform
            && input.ty.is_scalar()
            && (!binder.is_settled[id] || (Role::LightKind..=Role::LightMask).contains(&binder.role(id)))
    }) {
        let Some(node) = binder.node_of(id) else {
            if binder.names[id].fits("num*|count|nr|n light*") && !binder.inputs[id].ty.is_real() {
                binder.bound[id].covers = (0..lights.len()).collect();
                binder.give_by_name(id, Role::LightCount);
            }
            continue;
        };
        let uses = Uses::new(binder, id, node);
        if uses.test.is_none() || passes_left < uses.values.len() {
            continue;
        }
        passes_left -= uses.values.len();
        decide(binder, lights, id, node, &uses);
    }
}

/// How an input goes into conditions.
struct Uses {
    test: Option<NodeId>,
    bounds_a_loop: bool,
    is_masked: bool,
    is_ordered: bool,
    /// The values worth trying, each with the name of the constant that it is.
    values: Vec<(f64, Option<String>)>,
}

impl Uses {
    fn new(binder: &Binder, id: InputId, node: NodeId) -> Self {
        let graph = binder.graph;
        let mut uses =
            Self { test: None, bounds_a_loop: false, is_masked: false, is_ordered: false, values: Vec::new() };
        let passes = |user: NodeId, from: NodeId| {
            (binder.repackages(user, from) && graph[user].op != Op::Select)
                || matches!(graph[user].op, Op::BitAnd | Op::Not | Op::And | Op::Or)
        };
        for carrier in binder.spread(node, passes) {
            uses.is_masked |= graph[carrier].op == Op::BitAnd;
            for &user in &binder.users[carrier] {
                let other = graph[user].args.iter().copied().find(|&arg| arg != carrier);
                match (&graph[user].op, other) {
                    (Op::Compare(comparison), Some(other)) => {
                        uses.bounds_a_loop |= graph[other].op == Op::Counter;
                        uses.is_ordered |= *comparison != crate::lang::glsl::graph::Comparison::Equal;
                        let label = graph
                            .input_at(other)
                            .map(|constant| binder.inputs[constant].name.clone())
                            .filter(|name| !is_counted(name));
                        match graph.constant(other) {
                            Some(value) => uses.values.push((value, label)),
                            None if graph[other].op != Op::Counter => continue,
                            None => {}
                        }
                    }
                    (Op::Select, _) if graph[user].args[0] == carrier => {}
                    _ => continue,
                }
                uses.test.get_or_insert(user);
            }
        }
        if binder.inputs[id].ty == Type::BOOL || uses.bounds_a_loop || uses.is_masked {
            uses.values.clear();
        }
        if uses.values.iter().all(|value| value.0 == uses.values[0].0) || uses.values.iter().all(|value| value.0 > 0.0)
        {
            uses.values.extend([(0.0, None), (1.0, None)]);
        }
        uses.values.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        uses.values.dedup_by_key(|value| value.0);
        uses
    }
}

/// The nodes that reach the picture in a loop's first turn when the input at `node` has `value`.
fn reached_with(graph: &Graph, node: NodeId, value: f64) -> Vec<bool> {
    let known = |id: NodeId| {
        if id == node {
            Some(value)
        } else {
            (graph[id].op == Op::Counter).then(|| graph.constant(graph[id].args[0]))?
        }
    };
    // Only conditions that hinge on this input are decided, so that a constant debug flag hides nothing.
    let decide = |condition: NodeId| {
        graph.evaluate(condition, &known).filter(|_| graph.constant(condition).is_none()).map(|holds| holds != 0.0)
    };
    graph.reaching(graph.outputs.iter().copied(), decide)
}

fn decide(binder: &mut Binder, lights: &[Light], id: InputId, node: NodeId, uses: &Uses) {
    let outcomes: Vec<Vec<Option<LightKind>>> = (uses.values.iter())
        .map(|(value, _)| {
            let reached = reached_with(binder.graph, node, *value);
            lights.iter().map(|light| light.kind_within(&reached)).collect()
        })
        .collect();
    let shining = |outcome: &[Option<LightKind>]| outcome.iter().flatten().count();
    let affected: Vec<usize> = (0..lights.len())
        .filter(|&light| outcomes.iter().any(|outcome| outcome[light] != outcomes[0][light]))
        .collect();
    let own_light = binder.bound[id].light.or(match affected[..] {
        [only] if binder.inputs[id].is_in_array() == binder.inputs[lights[only].anchor].is_in_array() => Some(only),
        _ => None,
    });
    let kind_at = |index: usize| own_light.and_then(|light| outcomes[index][light]);
    let choices: Vec<Choice> = uses
        .values
        .iter()
        .enumerate()
        .map(|(index, (value, label))| Choice { value: *value, label: label.clone(), kind: kind_at(index) })
        .collect();
    let (shines, is_off): (Vec<&Choice>, Vec<&Choice>) = choices.iter().partition(|choice| choice.kind.is_some());
    // A point light shows the most about a shader, and its place is easiest to grab.
    let best = shines.iter().min_by_key(|choice| choice.kind.map(|kind| kind as u8)).map(|choice| choice.value);
    // A debug view hides a light too, and is no switch of that light's.
    let is_named =
        binder.bound[id].light.is_some() || binder.names[id].has("light*|lamp*|sun*|spot*|flash*|point|dir*|type|kind");
    let is_own = is_named && own_light.is_some_and(|light| affected.contains(&light));
    if (uses.bounds_a_loop || uses.is_masked) && !affected.is_empty() && !binder.inputs[id].is_in_array() {
        let (role, reason) = if uses.bounds_a_loop {
            (Role::LightCount, "bounds the loop over the lights")
        } else {
            (Role::LightMask, "its bits choose among the lights")
        };
        binder.give(id, role, reason, uses.test);
        (binder.bound[id].covers, binder.bound[id].light) = (affected, None);
        return;
    }
    if is_own && shines.len() == 1 && !is_off.is_empty() && choices.len() == 2 {
        binder.give(id, Role::LightEnabled, "the light shines for only one of its values", uses.test);
    } else if is_own {
        binder.give(id, Role::LightKind, "its value chooses the kind of light", uses.test);
    }
    let binding = &mut binder.bound[id];
    if uses.bounds_a_loop {
        binding.start = vec![4.0];
    } else if let Some(best) = best.filter(|_| is_own) {
        (binding.light, binding.start, binding.choices) = (own_light, vec![best], choices);
    } else if !binder.inputs[id].ty.is_real() {
        // Maps are worth showing, since there is always one to show.
        let shows_maps = binder.names[id]
            .fits("tex*|map|maps|albedo !debug*|night|cloud*|shadow*|height|parallax|disp*|emis*|env*|cube*|reflect*");
        let best = outcomes
            .iter()
            .zip(&choices)
            .rev()
            .max_by_key(|(outcome, choice)| (shining(outcome), shows_maps && choice.value != 0.0));
        binding.start = best.map(|(_, choice)| choice.value).into_iter().collect();
        binding.is_doubtful = true;
        if !uses.is_ordered || choices.len() == 2 {
            binding.choices = choices;
        }
    }
}
