//! Statements. Both sides of a branch are run, and what they changed is joined under the condition.

use glsl_lang::ast::{self, JumpStatementData as Jump, SelectionRestStatementData as Branches, StatementData};

use super::{Tracer, Value};
use crate::base::interface::Type;
use crate::lang::glsl::graph::{Comparison, NodeId, Op};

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
                if let Some(expression) = &expression.0 {
                    self.evaluate(expression);
                }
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
            StatementData::Jump(jump) => self.jump(jump),
            StatementData::Selection(_) | StatementData::CaseLabel(_) => {}
        }
    }

    pub(super) fn branch(&mut self, condition: NodeId, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let mark = self.variables.mark();
        // A function that is passed a literal `true` or `false` takes only one of its branches.
        if let Op::Constant(holds) = self.graph[condition].op {
            if holds != 0.0 {
                self.nested(yes);
            } else {
                self.nested(no);
            }
            self.variables.leave(mark);
            return;
        }
        self.conditions.push(condition);
        self.nested(yes);
        let if_yes = self.variables.roll_back(mark);
        self.nested(no);
        let if_no = self.variables.roll_back(mark);
        self.conditions.pop();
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

    /// Notes the conditions under which control leaves here.
    fn jump(&mut self, jump: &'a ast::JumpStatement) {
        match (&jump.content, self.calls.last()) {
            (Jump::Discard, _) => self.graph.outputs.extend(&self.conditions),
            (Jump::Return(Some(expression)), Some(&(_, slot))) => {
                let value = self.evaluate(expression);
                let earlier = self.variables.get(slot).clone();
                let is_first = matches!(earlier, Value::Node(node) if self.graph[node].op == Op::Unknown);
                let result = if is_first { value } else { self.join(None, &value, &earlier) };
                self.variables.set(slot, result);
            }
            _ => {}
        }
        if self.nest.runs > 1.0 {
            self.steps += self.conditions.len();
            self.exits.extend(&self.conditions);
        }
    }
}
