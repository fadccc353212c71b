//! Finds the expression that steps the counter of a `while` or `do` loop, from the syntax alone.

use glsl_lang::ast::{self, DeclarationData, ExprData, SmolStr, StatementData, UnaryOpData};

use super::writes::Names;

/// A step that is taken exactly once in each turn that is followed by another.
pub(super) struct Step<'a> {
    pub code: &'a ast::Expr,
    /// It is a part of the loop's test, as in `while (i++ < n)`.
    pub is_in_test: bool,
    /// The rest of the loop, which must leave the counter alone.
    pub rest: Vec<Names>,
}

/// The variable that `step` assigns to.
pub(super) fn stepped_variable(step: &ast::Expr) -> Option<&SmolStr> {
    let target = match &step.content {
        ExprData::PostInc(target) | ExprData::PostDec(target) | ExprData::Assignment(target, ..) => target,
        ExprData::Unary(operator, target) if matches!(operator.content, UnaryOpData::Inc | UnaryOpData::Dec) => target,
        _ => return None,
    };
    match &target.content {
        ExprData::Variable(name) => Some(&name.0),
        _ => None,
    }
}

pub(super) fn find<'a>(test: &'a ast::Expr, body: &'a ast::Statement) -> Option<Step<'a>> {
    in_test(test, body).or_else(|| in_body(test, body))
}

fn in_test<'a>(test: &'a ast::Expr, body: &'a ast::Statement) -> Option<Step<'a>> {
    let ExprData::Binary(operator, left, right) = &test.content else { return None };
    if operator.content == ast::BinaryOpData::And {
        // Both sides have been evaluated whenever the loop goes on.
        return [(left, right), (right, left)].into_iter().find_map(|(own, other)| {
            let mut step = in_test(own, body)?;
            step.rest.push(Names::of(&**other));
            Some(step)
        });
    }
    let is_step = |side: &ast::Expr| stepped_variable(side).is_some() && !Names::of(side).has_calls_of(|_| true);
    let (code, other) = [(left, right), (right, left)].into_iter().find(|(own, _)| is_step(own))?;
    Some(Step { code, is_in_test: true, rest: vec![Names::of(&**other), Names::of(body)] })
}

fn in_body<'a>(test: &'a ast::Expr, body: &'a ast::Statement) -> Option<Step<'a>> {
    let statements = match &body.content {
        StatementData::Compound(block) => &block.statement_list[..],
        _ => std::slice::from_ref(body),
    };
    let tested = Names::of(test);
    let mut locals = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let names = Names::of(statement);
        if names.has_continue {
            return None;
        }
        locals.extend(declared_by(statement));
        let StatementData::Expression(expression) = &statement.content else { continue };
        let Some(code) = &expression.0 else { continue };
        let steps_tested_variable = stepped_variable(code).is_some_and(|name| tested.mentioned.contains(name));
        // The step is judged before the body is run, when the body's own variables do not exist.
        let is_plain = !names.has_calls_of(|_| true) && !locals.iter().any(|name| names.mentioned.contains(*name));
        if steps_tested_variable && is_plain {
            let others = statements[..index].iter().chain(&statements[index + 1..]);
            let rest = others.map(Names::of).chain([tested]).collect();
            return Some(Step { code, is_in_test: false, rest });
        }
    }
    None
}

fn declared_by(statement: &ast::Statement) -> Vec<&SmolStr> {
    let StatementData::Declaration(declaration) = &statement.content else { return Vec::new() };
    let DeclarationData::InitDeclaratorList(list) = &declaration.content else { return Vec::new() };
    let others = list.tail.iter().map(|declarator| &declarator.ident.ident);
    list.head.name.iter().chain(others).map(|name| &name.0).collect()
}
