//! Statements. Both sides of a branch are run, and what they changed is joined under the condition.

use glsl_lang::ast::{self, BinaryOpData, ExprData, IterationStatementData as Loop, JumpStatementData as Jump};
use glsl_lang::ast::{SelectionRestStatementData as Branches, StatementData};

use super::{Tracer, Value};
use crate::glsl::graph::{Comparison, InputId, MOST_TURNS, NodeId, Op};
use crate::interface::Type;

/// Whether control never reaches the end of `statement`.
fn leaves(statement: &ast::Statement) -> bool {
    match &statement.content {
        StatementData::Jump(_) => true,
        StatementData::Compound(block) => block.statement_list.last().is_some_and(leaves),
        _ => false,
    }
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn run_all(&mut self, statements: &'a [ast::Statement]) {
        for (index, statement) in statements.iter().enumerate() {
            let StatementData::Selection(selection) = &statement.content else {
                self.nested(|tracer| tracer.run_one(statement));
                continue;
            };
            let (yes, no) = match &selection.rest.content {
                Branches::Statement(yes) => (&**yes, None),
                Branches::Else(yes, no) => (&**yes, Some(&**no)),
            };
            // After `if (x) return;`, the rest of the block is in effect the other branch.
            let splits = leaves(yes) != no.is_some_and(leaves);
            let side = |own: Option<&'a ast::Statement>| {
                move |tracer: &mut Self| {
                    tracer.run_all(own.map_or(&[], std::slice::from_ref));
                    if splits && !own.is_some_and(leaves) {
                        tracer.run_all(&statements[index + 1..]);
                    }
                }
            };
            let condition = self.node(&selection.cond);
            if matches!(&yes.content, StatementData::Jump(jump) if jump.content == Jump::Discard) {
                self.graph.outputs.push(condition);
            }
            self.branch(condition, side(Some(yes)), side(no));
            if splits {
                return;
            }
        }
    }

    fn run_one(&mut self, statement: &'a ast::Statement) {
        match &statement.content {
            StatementData::Declaration(declaration) => self.declare(declaration),
            StatementData::Expression(expression) => {
                expression.0.iter().for_each(|expression| _ = self.evaluate(expression))
            }
            StatementData::Compound(block) => {
                let mark = self.variables.mark();
                self.run_all(&block.statement_list);
                self.variables.leave(mark);
            }
            StatementData::Switch(switch) => {
                let head = self.node(&switch.head);
                self.cases(head, &switch.body);
            }
            StatementData::Iteration(iteration) => {
                let mark = self.variables.mark();
                self.run_loop(iteration);
                self.variables.leave(mark);
            }
            StatementData::Jump(jump) => {
                if let (Jump::Return(Some(expression)), Some(&(_, slot))) = (&jump.content, self.calls.last()) {
                    let (value, earlier) = (self.evaluate(expression), self.variables.get(slot).clone());
                    let is_first = matches!(earlier, Value::Node(node) if self.graph[node].op == Op::Unknown);
                    let result = if is_first { value } else { self.join(None, &value, &earlier) };
                    self.variables.set(slot, result);
                }
            }
            StatementData::Selection(_) | StatementData::CaseLabel(_) => {}
        }
    }

    fn branch(&mut self, condition: NodeId, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let mark = self.variables.mark();
        // A function that is passed a literal `true` or `false` takes only one of its branches.
        if let Op::Constant(holds) = self.graph[condition].op {
            if holds != 0.0 {
                self.nested(yes)
            } else {
                self.nested(no)
            };
            return self.variables.leave(mark);
        }
        self.nested(yes);
        let if_yes = self.variables.roll_back(mark);
        self.nested(no);
        let if_no = self.variables.roll_back(mark);
        let mut slots: Vec<usize> = if_yes.keys().chain(if_no.keys()).copied().collect();
        slots.sort_unstable();
        slots.dedup();
        self.steps += slots.len();
        for slot in slots {
            let before = self.variables.get(slot).clone();
            let joined =
                self.join(Some(condition), if_yes.get(&slot).unwrap_or(&before), if_no.get(&slot).unwrap_or(&before));
            self.variables.set(slot, joined);
        }
    }

    /// A `switch` as a chain of branches. A case that falls through is taken to end at the next label.
    fn cases(&mut self, head: NodeId, body: &'a [ast::Statement]) {
        let is_label = |statement: &ast::Statement| matches!(statement.content, StatementData::CaseLabel(_));
        let Some((StatementData::CaseLabel(label), rest)) =
            body.split_first().map(|(first, rest)| (&first.content, rest))
        else {
            return;
        };
        let (own, others) = rest.split_at(rest.iter().position(is_label).unwrap_or(rest.len()));
        match &label.content {
            ast::CaseLabelData::Case(value) => {
                let value = self.node(value);
                let condition = self.add(Op::Compare(Comparison::Equal), vec![head, value], Type::BOOL);
                self.branch(condition, |tracer| tracer.run_all(own), |tracer| tracer.cases(head, others));
            }
            ast::CaseLabelData::Def => {
                self.run_all(own);
                self.cases(head, others);
            }
        }
    }

    fn run_loop(&mut self, iteration: &'a ast::IterationStatement) {
        let test_of = |condition: &'a ast::Condition| match &condition.content {
            ast::ConditionData::Expr(test) => Some(test),
            ast::ConditionData::Assignment(..) => None,
        };
        let (test, step, body) = match &iteration.content {
            Loop::While(condition, body) => (test_of(condition), None, body),
            Loop::DoWhile(body, test) => {
                self.run_all(std::slice::from_ref(body));
                return drop(self.evaluate(test));
            }
            Loop::For(start, rest, body) => {
                match &start.content {
                    ast::ForInitStatementData::Declaration(declaration) => self.declare(declaration),
                    ast::ForInitStatementData::Expression(start) => {
                        start.iter().for_each(|start| _ = self.evaluate(start))
                    }
                }
                (rest.condition.as_ref().and_then(test_of), rest.post_expr.as_deref(), body)
            }
        };
        let counter = step.and_then(|step| self.count_with(step));
        let condition = match test {
            Some(test) => self.node(test),
            None => self.add(Op::Unknown, Vec::new(), Type::BOOL),
        };
        let site = self.site_of(iteration);
        let turn = |tracer: &mut Self| {
            let (mark, outer) = (tracer.variables.mark(), tracer.turns.clone());
            let stepped = step.map(|step| tracer.node(step));
            tracer.variables.roll_back(mark);
            let count = |tracer: &Self| tracer.count_turns(test?, condition, counter?.1, stepped?);
            // The loops inside need this one's count, and the body may yet turn out to spoil it.
            if let Some((turns, numbers)) = count(tracer) {
                tracer.turns = (outer.0 * turns.max(1.0), [numbers, outer.1.clone()].concat());
            }
            tracer.run_all(std::slice::from_ref(body));
            let (turns, numbers) = std::mem::replace(&mut tracer.turns, outer);
            let is_untouched = counter.is_some_and(|counter| !tracer.variables.is_written_since(mark, counter.0));
            let ends_soon = is_untouched && count(tracer).is_some() && turns <= f64::from(MOST_TURNS);
            // One loop is run once for each call of its function, and must end soon in all of them.
            let proof = tracer.graph.loops.entry(site).or_insert(Some(Vec::new()));
            proof.take_if(|_| !ends_soon);
            proof.iter_mut().for_each(|proof| proof.extend(&numbers));
        };
        self.branch(condition, turn, |_| {});
    }

    /// Makes the variable that `step` changes a counter. Returns its slot and its node.
    fn count_with(&mut self, step: &ast::Expr) -> Option<(usize, NodeId)> {
        let (ExprData::PostInc(target)
        | ExprData::PostDec(target)
        | ExprData::Unary(_, target)
        | ExprData::Assignment(target, ..)) = &step.content
        else {
            return None;
        };
        let ExprData::Variable(name) = &target.content else { return None };
        let slot = self.variables.find(name.as_str())?;
        let first = self.variables.get(slot).node()?;
        let counter = self.add(Op::Counter, vec![first], self.graph[first].ty);
        self.variables.set(slot, Value::Node(counter));
        Some((slot, counter))
    }

    /// The turns in which a constant step takes the counter from a constant start past a constant bound, and the numbers
    /// in the code that those are made of.
    fn count_turns(
        &self,
        test: &ast::Expr,
        condition: NodeId,
        counter: NodeId,
        stepped: NodeId,
    ) -> Option<(f64, Vec<InputId>)> {
        let graph = &*self.graph;
        let turns = || {
            let ExprData::Binary(operator, left, right) = &test.content else { return None };
            let is_ordering =
                matches!(operator.content, BinaryOpData::Lt | BinaryOpData::Gt | BinaryOpData::Lte | BinaryOpData::Gte);
            let [lower, upper] = graph[condition].args[..] else { return None };
            let (bound, direction) =
                if lower == counter { (upper, 1.0) } else { (upper == counter).then_some((lower, -1.0))? };
            let is_sum = matches!(graph[stepped].op, Op::Add | Op::Subtract) && graph[stepped].args[0] == counter;
            let step = graph.constant(*graph[stepped].args.get(1)?)?
                * if graph[stepped].op == Op::Add { direction } else { -direction };
            let (first, bound) = (graph.constant(graph[counter].args[0])?, graph.constant(bound)?);
            // A float stops growing once the step is lost in its rounding, and an unsigned counter wraps below zero.
            let advances = step > 1e-6 * first.abs().max(bound.abs())
                && (direction > 0.0 || graph[counter].ty.scalar() != Some(crate::interface::Scalar::Uint));
            let is_fixed = [left, right].iter().filter(|side| !self.is_fixed(side)).count() == 1;
            (is_ordering && is_sum && advances && is_fixed).then(|| (bound - first) * direction / step)
        };
        let (turns, mut numbers, mut work) = (turns()?, Vec::new(), vec![condition, stepped]);
        while let Some(node) = work.pop() {
            numbers.extend(graph.input_at(node));
            work.extend(&graph[node].args);
        }
        Some((turns, numbers))
    }

    /// Whether an expression reads only literals and variables that nothing has ever assigned to.
    fn is_fixed(&self, expression: &ast::Expr) -> bool {
        match &expression.content {
            ExprData::Variable(name) => {
                self.variables.find(name.as_str()).is_some_and(|slot| !self.variables.is_reassigned(slot))
            }
            ExprData::Unary(_, operand) => self.is_fixed(operand),
            ExprData::Binary(_, left, right) => self.is_fixed(left) && self.is_fixed(right),
            ExprData::FunCall(_, arguments) => arguments.iter().all(|argument| self.is_fixed(argument)),
            other => matches!(other, ExprData::IntConst(_) | ExprData::UIntConst(_) | ExprData::FloatConst(_)),
        }
    }
}
