//! Counts, masks, enable flags and type codes, by which lights still reach the picture for each of their values.

use super::binder::{Binder, Budget, Traits, Use};
use super::evidence::{Evidence, Strength};
use super::lights::Light;
use super::outcome::{Choice, LightKind};
use super::role::Role;
use super::spellings;
use crate::base::interface::{Type, is_counted};
use crate::lang::glsl::graph::{Comparison, Graph, InputId, NodeId, Op};

/// Each value tried costs a pass over the graph, so a program with very many switches has the rest left alone.
const MOST_NODE_VISITS: usize = 600_000;

/// The start of a value that bounds a loop over something other than lights.
const TURNS: f64 = 4.0;

pub fn bind(binder: &mut Binder, lights: &[Light]) {
    let mut passes_left = MOST_NODE_VISITS / binder.graph.nodes.len().max(1);
    for id in binder.all(|id, _| may_be_switch(binder, id)) {
        let Some(node) = binder.node_of(id) else {
            if binder.names[id].fits(spellings::LIGHT_COUNT) && !binder.inputs[id].ty.is_real() {
                binder.traits[id].covers = (0..lights.len()).collect();
                binder.weigh([binder.named(id, Role::LightCount)]);
            }
            continue;
        };
        let conditions = Conditions::new(binder, id, node);
        if conditions.first.is_none() {
            continue;
        }
        if passes_left < conditions.values.len() {
            binder.ran_out(id, Budget::Switches);
            continue;
        }
        passes_left -= conditions.values.len();
        let (evidence, traits) = Trials::new(binder.graph, lights, node, &conditions).judge(binder, lights, id);
        binder.traits[id] = traits;
        binder.weigh(evidence);
    }
}

fn may_be_switch(binder: &Binder, id: InputId) -> bool {
    let is_open = !binder.is_decided(id) || binder.role(id).is_switch();
    is_open && binder.is_uniform(id) && binder.inputs[id].ty.is_scalar()
}

/// How an input goes into conditions.
#[derive(Default)]
struct Conditions {
    first: Option<NodeId>,
    bounds_a_loop: bool,
    is_masked: bool,
    is_ordered: bool,
    /// The values worth trying. Their kinds of light are not known yet.
    values: Vec<Choice>,
}

impl Conditions {
    fn new(binder: &Binder, id: InputId, node: NodeId) -> Self {
        let graph = binder.graph;
        let mut conditions = Self::default();
        let passes = |user: NodeId, from: NodeId| match graph[user].op {
            Op::BitAnd | Op::Not | Op::And | Op::Or => true,
            Op::Select => false,
            _ => binder.repackages(user, from),
        };
        for carrier in binder.spread(node, passes) {
            conditions.is_masked |= graph[carrier].op == Op::BitAnd;
            for &user in &binder.users[carrier] {
                conditions.add(binder, Use { user, carrier });
            }
        }
        let values = &mut conditions.values;
        if binder.inputs[id].ty == Type::BOOL || conditions.bounds_a_loop || conditions.is_masked {
            values.clear();
        }
        let are_all_equal = values.iter().all(|choice| choice.value == values[0].value);
        let are_all_positive = values.iter().all(|choice| choice.value > 0.0);
        if are_all_equal || are_all_positive {
            values.extend([0.0, 1.0].map(|value| Choice { value, label: None, kind: None }));
        }
        values.sort_by(|a, b| a.value.total_cmp(&b.value).then(b.label.cmp(&a.label)));
        values.dedup_by_key(|choice| choice.value);
        conditions
    }

    fn add(&mut self, binder: &Binder, used: Use) {
        let graph = binder.graph;
        let node = &graph[used.user];
        let is_condition = match (&node.op, binder.other_operand(used)) {
            (Op::Compare(comparison), Some(other)) => {
                let is_counter = graph[other].op == Op::Counter;
                self.bounds_a_loop |= is_counter;
                self.is_ordered |= *comparison != Comparison::Equal;
                let constant = graph.constant(other);
                if let Some(value) = constant {
                    let name = graph.input_at(other).map(|input| binder.inputs[input].name.clone());
                    self.values.push(Choice { value, label: name.filter(|name| !is_counted(name)), kind: None });
                }
                is_counter || constant.is_some()
            }
            (Op::Select, _) => node.args[0] == used.carrier,
            _ => false,
        };
        if is_condition {
            self.first.get_or_insert(used.user);
        }
    }
}

/// The nodes that reach the picture in a loop's first turn when the input at `node` has `value`.
fn reached_with(graph: &Graph, node: NodeId, value: f64) -> Vec<bool> {
    let known = |id: NodeId| match graph[id].op {
        _ if id == node => Some(value),
        Op::Counter => graph.constant(graph[id].args[0]),
        _ => None,
    };
    // Only conditions that hinge on this input are decided, so that a constant debug flag hides nothing.
    let decide = |condition: NodeId| {
        let holds = graph.evaluate(condition, &known)? != 0.0;
        graph.constant(condition).is_none().then_some(holds)
    };
    graph.reaching(graph.outputs.iter().copied(), decide)
}

/// What each value of a switch does to the lights.
struct Trials<'t> {
    conditions: &'t Conditions,
    /// For each value, what is left of each light.
    outcomes: Vec<Vec<Option<LightKind>>>,
    /// The lights that are not the same for all values.
    affected: Vec<usize>,
}

impl<'t> Trials<'t> {
    fn new(graph: &Graph, lights: &[Light], node: NodeId, conditions: &'t Conditions) -> Self {
        let mut outcomes: Vec<Vec<Option<LightKind>>> = Vec::new();
        for choice in &conditions.values {
            let reached = reached_with(graph, node, choice.value);
            outcomes.push(lights.iter().map(|light| light.kind_within(&reached)).collect());
        }
        let varies = |&light: &usize| outcomes.iter().any(|outcome| outcome[light] != outcomes[0][light]);
        let affected = (0..lights.len()).filter(varies).collect();
        Self { conditions, outcomes, affected }
    }

    /// Returns the evidence for the switch's role, and its traits as they should now be.
    fn judge(&self, binder: &Binder, lights: &[Light], id: InputId) -> (Option<Evidence>, Traits) {
        let conditions = self.conditions;
        let input = &binder.inputs[id];
        let evidence = |role: Role, reason: &str| Evidence::new(id, role, Strength::Use, reason).at(conditions.first);
        let mut traits = binder.traits[id].clone();

        let picks_lights = conditions.bounds_a_loop || conditions.is_masked;
        if picks_lights && !self.affected.is_empty() && !input.is_in_array() {
            traits.covers.clone_from(&self.affected);
            traits.light = None;
            let found = if conditions.bounds_a_loop {
                evidence(Role::LightCount, "bounds the loop over the lights")
            } else {
                evidence(Role::LightMask, "its bits choose among the lights")
            };
            return (Some(found), traits);
        }

        let light = traits.light.or(match self.affected[..] {
            [only] if input.is_in_array() == binder.inputs[lights[only].anchor].is_in_array() => Some(only),
            _ => None,
        });
        let choices = self.choices(light);
        // A debug view hides a light too, and is no switch of that light's.
        let is_named = traits.light.is_some() || binder.names[id].has(spellings::LIGHT_SWITCH);
        let is_of_light = is_named && light.is_some_and(|light| self.affected.contains(&light));
        let shining: Vec<&Choice> = choices.iter().filter(|choice| choice.kind.is_some()).collect();
        let found = if shining.len() == 1 && choices.len() == 2 {
            evidence(Role::LightEnabled, "the light shines for only one of its values")
        } else {
            evidence(Role::LightKind, "its value chooses the kind of light")
        };
        // A point light shows the most about a shader, and its place is easiest to grab.
        let best = shining.iter().min_by_key(|choice| choice.kind.map(|kind| kind as u8)).map(|choice| choice.value);

        if conditions.bounds_a_loop {
            traits.start = vec![TURNS];
        } else if is_of_light && let Some(best) = best {
            traits.light = light;
            traits.start = vec![best];
            traits.choices = choices;
        } else if !input.ty.is_real() {
            traits.start = self.most_showing(binder.names[id].fits(spellings::MAP_SWITCH)).into_iter().collect();
            traits.is_doubtful = true;
            if !conditions.is_ordered || choices.len() == 2 {
                traits.choices = choices;
            }
        }
        (is_of_light.then_some(found), traits)
    }

    fn choices(&self, light: Option<usize>) -> Vec<Choice> {
        let mut choices = self.conditions.values.clone();
        for (choice, outcome) in choices.iter_mut().zip(&self.outcomes) {
            choice.kind = light.and_then(|light| outcome[light]);
        }
        choices
    }

    /// The first value that leaves the most lights. Maps are worth showing too, since there is always one to show.
    fn most_showing(&self, switches_a_map: bool) -> Option<f64> {
        let trials = self.conditions.values.iter().zip(&self.outcomes).rev();
        let best = trials
            .max_by_key(|(choice, outcome)| (outcome.iter().flatten().count(), switches_a_map && choice.value != 0.0));
        best.map(|(choice, _)| choice.value)
    }
}
