//! Statements.

use glsl_lang::ast::{self, IterationStatementData as Loop, JumpStatementData as Jump, StatementData};

use super::{Machine, Op, Value, mixed};

/// A loop whose turns take no steps still has to end.
const MOST_TURNS: usize = 10_000;

/// Where control goes after a statement.
pub(super) enum Flow {
    On,
    Continue,
    Break,
    Return(Option<Value>),
}

impl<'a> Machine<'a> {
    pub(super) fn run_block(&mut self, statements: &'a [ast::Statement]) -> Option<Flow> {
        let outer = self.scope.variables.len();
        let mut flow = Flow::On;
        for statement in statements {
            flow = self.at(statement, |machine| machine.run_one(statement))?;
            if !matches!(flow, Flow::On) {
                break;
            }
        }
        self.scope.variables.truncate(outer);
        Some(flow)
    }

    fn run_nested(&mut self, statement: &'a ast::Statement) -> Option<Flow> {
        self.run_block(std::slice::from_ref(statement))
    }

    pub(super) fn holds(&mut self, condition: &'a ast::Expr) -> Option<bool> {
        let step = self.step(condition)?;
        self.run.conditions.push(step);
        Some(self.run[step].value.x() != 0.0)
    }

    fn run_one(&mut self, statement: &'a ast::Statement) -> Option<Flow> {
        match &statement.content {
            StatementData::Declaration(declaration) => self.declare(declaration)?,
            StatementData::Expression(expression) => {
                if let Some(expression) = &expression.0 {
                    self.evaluate(expression)?;
                }
            }
            StatementData::Compound(block) => return self.run_block(&block.statement_list),
            StatementData::Selection(selection) => match (self.holds(&selection.cond)?, &selection.rest.content) {
                (
                    true,
                    ast::SelectionRestStatementData::Statement(yes) | ast::SelectionRestStatementData::Else(yes, _),
                ) => {
                    return self.run_nested(yes);
                }
                (false, ast::SelectionRestStatementData::Else(_, no)) => return self.run_nested(no),
                (false, _) => {}
            },
            StatementData::Switch(switch) => return self.switch(switch),
            StatementData::CaseLabel(_) => {}
            StatementData::Iteration(iteration) => {
                let (variables, context) = (self.scope.variables.len(), self.context);
                let flow = self.run_loop(iteration);
                self.scope.variables.truncate(variables);
                self.context = context;
                return flow;
            }
            StatementData::Jump(jump) => return self.jump(jump),
        }
        Some(Flow::On)
    }

    fn jump(&mut self, jump: &'a ast::JumpStatement) -> Option<Flow> {
        Some(match &jump.content {
            Jump::Continue => Flow::Continue,
            Jump::Break => Flow::Break,
            // The point stands for all of the surface, so its lighting is followed even where it is cut out.
            Jump::Discard => Flow::On,
            Jump::Return(None) => Flow::Return(None),
            Jump::Return(Some(expression)) => {
                let value = self.evaluate(expression)?;
                Flow::Return(Some(self.passed_on(Op::Store { name: "return".into(), is_declaration: false }, value)))
            }
        })
    }

    fn switch(&mut self, switch: &'a ast::SwitchStatement) -> Option<Flow> {
        let head = self.number(&switch.head)?.x();
        let mut start = None;
        for (index, statement) in switch.body.iter().enumerate() {
            let StatementData::CaseLabel(label) = &statement.content else { continue };
            match &label.content {
                ast::CaseLabelData::Def => start = Some(index),
                ast::CaseLabelData::Case(value) => {
                    if self.number(value)?.x() == head {
                        start = Some(index);
                        break;
                    }
                }
            }
        }
        match self.run_block(&switch.body[start.unwrap_or(switch.body.len())..])? {
            Flow::Break => Some(Flow::On),
            flow => Some(flow),
        }
    }

    fn run_loop(&mut self, iteration: &'a ast::IterationStatement) -> Option<Flow> {
        let expression_of = |condition: &'a ast::Condition| match &condition.content {
            ast::ConditionData::Expr(expression) => Some(expression),
            ast::ConditionData::Assignment(..) => None,
        };
        let (condition, body, step) = match &iteration.content {
            Loop::While(condition, body) => (expression_of(condition), body, None),
            Loop::DoWhile(body, condition) => (Some(&**condition), body, None),
            Loop::For(start, rest, body) => {
                match &start.content {
                    ast::ForInitStatementData::Declaration(declaration) => self.declare(declaration)?,
                    ast::ForInitStatementData::Expression(Some(expression)) => _ = self.evaluate(expression)?,
                    ast::ForInitStatementData::Expression(None) => {}
                }
                (rest.condition.as_ref().and_then(expression_of), body, rest.post_expr.as_deref())
            }
        };
        let outer = self.context;
        for turn in 0..MOST_TURNS {
            self.context = mixed(outer, turn + 1);
            let is_tested = turn > 0 || !matches!(iteration.content, Loop::DoWhile(..));
            if let Some(condition) = condition.filter(|_| is_tested)
                && !self.holds(condition)?
            {
                return Some(Flow::On);
            }
            match self.run_nested(body)? {
                Flow::Break => return Some(Flow::On),
                flow @ Flow::Return(_) => return Some(flow),
                Flow::On | Flow::Continue => {}
            }
            if let Some(step) = step {
                self.evaluate(step)?;
            }
        }
        None
    }
}
