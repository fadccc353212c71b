//! Loops. The body is run once, and stands for every turn.
//!
//! Each variable that the body may change enters it as a node of its own, which is not a constant and which depends on
//! the variable's value at the end of the body. That is the fixed point: what acts only from a later turn is seen to act.

use std::rc::Rc;

use glsl_lang::ast::{self, BinaryOpData, ExprData, IterationStatementData as Loop};

use super::stepping::{self, stepped_variable};
use super::writes::Names;
use super::{Tracer, Value};
use crate::base::interface::{Scalar, Type};
use crate::lang::glsl::Site;
use crate::lang::glsl::graph::{Ending, InputId, MOST_TURNS, NodeId, Op};

/// What is assumed of a loop whose turns are not known, in estimating the work of a shader.
const USUAL_TURNS: f64 = 16.0;

/// What the loops around the code that is being run add up to.
#[derive(Clone)]
pub(super) struct Nest {
    /// The product of the turns of those that are counted.
    turns: f64,
    /// The numbers in the code that the product rests on.
    numbers: Vec<InputId>,
    /// How often the code is likely to run.
    pub runs: f64,
    /// The innermost that may never end.
    unbounded: Option<Site>,
}

impl Default for Nest {
    fn default() -> Self {
        Self { turns: 1.0, numbers: Vec::new(), runs: 1.0, unbounded: None }
    }
}

/// The variable that a loop counts with.
#[derive(Clone, Copy)]
struct Counter<'a> {
    slot: usize,
    node: NodeId,
    step: &'a ast::Expr,
    is_stepped_in_test: bool,
}

/// What a loop's test compares the counter with.
struct Bound<'a> {
    code: &'a ast::Expr,
    node: NodeId,
    /// It is 1 for an upper bound, and -1 for a lower one.
    direction: f64,
}

/// How a counter approaches its bound.
struct Approach {
    first: NodeId,
    bound: NodeId,
    /// The counter after a step.
    stepped: NodeId,
    /// The size of a step, which is positive.
    step: f64,
    /// It is 1 upwards, and -1 downwards.
    direction: f64,
}

fn test_of(condition: &ast::Condition) -> Option<&ast::Expr> {
    match &condition.content {
        ast::ConditionData::Expr(test) => Some(test),
        ast::ConditionData::Assignment(..) => None,
    }
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn run_loop(&mut self, iteration: &'a ast::IterationStatement) {
        let (test, step, body) = match &iteration.content {
            Loop::While(condition, body) => (test_of(condition), None, &**body),
            Loop::DoWhile(body, test) => (Some(&**test), None, &**body),
            Loop::For(start, rest, body) => {
                self.start_for(start);
                (rest.condition.as_ref().and_then(test_of), rest.post_expr.as_deref(), &**body)
            }
        };
        let mut written = self.slots_written_by(&Names::of(body));
        if let Some(test) = test {
            written.extend(self.slots_written_by(&Names::of(test)));
        }
        let counter = match step {
            Some(step) => self.count_with(step).filter(|counter| !written.contains(&counter.slot)),
            None => test.and_then(|test| self.count_inside(test, body)),
        };
        if let Some(step) = step {
            written.extend(self.slots_written_by(&Names::of(step)));
        }
        written.sort_unstable();
        written.dedup();
        let entering: Vec<(usize, Value)> = written.iter().map(|&slot| (slot, self.carry(slot, counter))).collect();

        // The guards find a `do` loop by its condition, since they look only at `for` and `while`.
        let site = match &iteration.content {
            Loop::DoWhile(_, test) => self.site_of(&**test),
            _ => self.site_of(iteration),
        };
        let exits_before = self.exits.len();
        let is_tested_first = !matches!(iteration.content, Loop::DoWhile(..));
        let condition = match test.filter(|_| is_tested_first) {
            Some(test) => self.node(test),
            None => self.constant(1.0, Scalar::Bool),
        };
        let approach = match (test, counter) {
            (Some(test), Some(counter)) => self.approach(test, is_tested_first.then_some(condition), counter, &written),
            _ => None,
        };
        let inner = self.note_loop(site, approach);
        let turn = |tracer: &mut Self| {
            let outer = std::mem::replace(&mut tracer.nest, inner);
            tracer.run_all(std::slice::from_ref(body));
            let mark = tracer.variables.mark();
            for last in step.into_iter().chain(test.filter(|_| !is_tested_first)) {
                let value = tracer.node(last);
                tracer.exits.push(value);
            }
            tracer.nest = outer;
            tracer.exits.push(condition);
            tracer.close_turn(&entering, exits_before);
            // The rules look for the counter itself in what follows the loop.
            if counter.is_some() && step.is_some_and(|step| !matches!(step.content, ExprData::Comma(..))) {
                tracer.variables.roll_back(mark);
            }
        };
        self.branch(condition, turn, |_| {});
        // A `return` leaves the loops around this one too.
        if self.nest.runs == 1.0 {
            self.exits.truncate(exits_before);
        }
    }

    fn start_for(&mut self, start: &'a ast::ForInitStatement) {
        match &start.content {
            ast::ForInitStatementData::Declaration(declaration) => self.declare(declaration),
            ast::ForInitStatementData::Expression(Some(start)) => {
                self.evaluate(start);
            }
            ast::ForInitStatementData::Expression(None) => {}
        }
    }

    /// Makes the variable that `step` changes a counter. Of several steps, the first counts.
    fn count_with(&mut self, step: &'a ast::Expr) -> Option<Counter<'a>> {
        let mut first_step = step;
        while let ExprData::Comma(first, _) = &first_step.content {
            first_step = first;
        }
        let slot = self.variables.find(stepped_variable(first_step)?)?;
        let Value::Node(first) = *self.variables.get(slot) else { return None };
        let node = self.add(Op::Counter, vec![first], self.graph[first].ty);
        self.variables.set(slot, Value::Node(node));
        Some(Counter { slot, node, step, is_stepped_in_test: false })
    }

    /// The counter of a loop that steps it in its test or in its body, and changes it nowhere else.
    fn count_inside(&mut self, test: &'a ast::Expr, body: &'a ast::Statement) -> Option<Counter<'a>> {
        let step = stepping::find(test, body)?;
        let slot = self.variables.find(stepped_variable(step.code)?)?;
        if step.rest.iter().any(|names| self.slots_written_by(names).contains(&slot)) {
            return None;
        }
        let counter = self.count_with(step.code)?;
        Some(Counter { is_stepped_in_test: step.is_in_test, ..counter })
    }

    /// Gives the variable the value that it has at the start of any turn, and returns that.
    fn carry(&mut self, slot: usize, counter: Option<Counter>) -> Value {
        let before = self.variables.get(slot).clone();
        if counter.is_some_and(|counter| counter.slot == slot) {
            return before;
        }
        let entering = self.carried(&before);
        self.variables.set(slot, entering.clone());
        entering
    }

    fn carried(&mut self, value: &Value) -> Value {
        self.steps += 1;
        match value {
            Value::Node(node) => Value::Node(self.add(Op::Merge, vec![*node], self.graph[*node].ty)),
            Value::Array(element) => Value::Array(Rc::new(self.carried(element))),
            Value::Record(members) => {
                Value::Record(members.iter().map(|(name, member)| (name.clone(), self.carried(member))).collect())
            }
        }
    }

    /// Makes what enters the next turn depend on what leaves this one, and on all that decides whether there is a next.
    fn close_turn(&mut self, entering: &[(usize, Value)], exits_before: usize) {
        let exits = self.exits[exits_before..].to_vec();
        let goes_on = self.add(Op::Unknown, exits, Type::BOOL);
        for (slot, start) in entering {
            for (start, end) in start.leaves().into_iter().zip(self.variables.get(*slot).leaves()) {
                self.graph.side_inputs.extend([(start, end), (start, goes_on)]);
                // A value that is merely overwritten still depends on which turn is the last.
                self.graph.side_inputs.push((end, goes_on));
            }
        }
    }

    /// `None` unless a constant step takes the counter toward a bound that the loop does not change.
    ///
    /// `condition` is the value of `test`, if that has been evaluated already.
    fn approach(
        &mut self,
        test: &'a ast::Expr,
        condition: Option<NodeId>,
        counter: Counter<'a>,
        written: &[usize],
    ) -> Option<Approach> {
        let mark = self.variables.mark();
        let condition = condition.unwrap_or_else(|| self.node(test));
        if !counter.is_stepped_in_test {
            self.evaluate(counter.step);
        }
        let stepped = self.variables.get(counter.slot).node();
        self.variables.roll_back(mark);
        let stepped = stepped?;
        let bound = self.bound_in(test, condition, counter)?;
        let graph = &*self.graph;
        let sign = match (&graph[stepped].op, &graph[stepped].args[..]) {
            (Op::Add, &[before, _]) if before == counter.node => 1.0,
            (Op::Subtract, &[before, _]) if before == counter.node => -1.0,
            _ => return None,
        };
        let step = graph.constant(graph[stepped].args[1])? * sign * bound.direction;
        // An unsigned counter wraps below zero.
        let wraps = bound.direction < 0.0 && graph[counter.node].ty.scalar() == Some(Scalar::Uint);
        let names = Names::of(bound.code);
        let is_changed = |name: &ast::SmolStr| self.variables.find(name).is_some_and(|slot| written.contains(&slot));
        let is_steady =
            !names.mentioned.iter().any(is_changed) && !names.has_calls_of(|name| self.functions.contains_key(name));
        (step > 0.0 && !wraps && is_steady).then(|| Approach {
            first: graph[counter.node].args[0],
            bound: bound.node,
            stepped,
            step,
            direction: bound.direction,
        })
    }

    /// The counter's bound in `test`, whose value is `node`. The comparison may be one side of an `&&`.
    fn bound_in(&self, test: &'a ast::Expr, node: NodeId, counter: Counter) -> Option<Bound<'a>> {
        let ExprData::Binary(operator, left, right) = &test.content else { return None };
        let &[first, second] = &self.graph[node].args[..] else { return None };
        let (lesser, greater) = match operator.content {
            BinaryOpData::And => {
                return self.bound_in(left, first, counter).or_else(|| self.bound_in(right, second, counter));
            }
            BinaryOpData::Lt | BinaryOpData::Lte => (left, right),
            // The graph has `a > b` as `b < a`.
            BinaryOpData::Gt | BinaryOpData::Gte => (right, left),
            _ => return None,
        };
        let is_counter = |code: &ast::Expr, node: NodeId| node == counter.node || std::ptr::eq(code, counter.step);
        if is_counter(lesser, first) {
            return Some(Bound { code: greater, node: second, direction: 1.0 });
        }
        is_counter(greater, second).then_some(Bound { code: lesser, node: first, direction: -1.0 })
    }

    /// The turns of a loop whose start and bound are constants too.
    fn count_turns(&self, approach: &Approach) -> Option<f64> {
        let first = self.graph.constant(approach.first)?;
        let bound = self.graph.constant(approach.bound)?;
        // A float stops growing once the step is lost in its rounding.
        let advances = approach.step > 1e-6 * first.abs().max(bound.abs());
        advances.then(|| ((bound - first) * approach.direction / approach.step).max(0.0) + 1.0)
    }

    /// They are all numbers in the code, since the turns could be counted.
    fn inputs_behind(&self, approach: &Approach) -> Vec<InputId> {
        let mut inputs = Vec::new();
        let mut work = vec![approach.stepped, approach.bound];
        while let Some(node) = work.pop() {
            inputs.extend(self.graph.input_at(node));
            work.extend(&self.graph[node].args);
        }
        inputs
    }

    /// Records how the loop ends, and returns the nest that its body is in.
    fn note_loop(&mut self, site: Site, approach: Option<Approach>) -> Nest {
        let mut nest = self.nest.clone();
        let turns = approach.as_ref().and_then(|approach| self.count_turns(approach));
        nest.runs *= turns.unwrap_or(USUAL_TURNS).max(2.0);
        let ending = match (approach, turns) {
            (Some(approach), Some(turns)) => {
                nest.turns *= turns;
                nest.numbers.extend(self.inputs_behind(&approach));
                *self.graph.counted_turns.entry(site.stage).or_default() += nest.turns;
                if nest.turns <= f64::from(MOST_TURNS) {
                    Ending::Counted(nest.numbers.clone())
                } else {
                    Ending::Bounded
                }
            }
            (Some(_), None) => Ending::Bounded,
            (None, _) => {
                nest.unbounded = Some(site);
                Ending::Unknown
            }
        };
        let ending = match (ending, self.nest.unbounded) {
            (Ending::Bounded, Some(outer)) => Ending::Inside(outer),
            (ending, _) => ending,
        };
        // One loop is run once for each call of its function, and is only as sure to end as in the worst of them.
        let worst = match (self.graph.loops.remove(&site), ending) {
            (Some(Ending::Counted(earlier)), Ending::Counted(own)) => Ending::Counted([earlier, own].concat()),
            (Some(earlier), own) => earlier.max(own),
            (None, own) => own,
        };
        self.graph.loops.insert(site, worst);
        nest
    }
}
