//! Which variables a piece of code may assign to, found from its syntax alone.

use std::rc::Rc;

use glsl_lang::ast::{self, ExprData, FunIdentifierData, SmolStr};
use glsl_lang::ast::{TypeSpecifierNonArrayData, UnaryOpData};
use glsl_lang::visitor::{Host, Visit, Visitor};
use rustc_hash::FxHashSet;

use super::Tracer;
use crate::lang::glsl::syntax::{is_output, root};

/// The names in a piece of code.
#[derive(Default)]
pub(super) struct Names {
    /// The variables that it assigns to.
    assigned: FxHashSet<SmolStr>,
    /// Each call, with the variable that each argument is a part of.
    calls: Vec<(SmolStr, Vec<Option<SmolStr>>)>,
    pub mentioned: FxHashSet<SmolStr>,
    pub has_continue: bool,
}

impl Names {
    pub fn of(code: &impl Host) -> Self {
        let mut names = Self::default();
        code.visit(&mut names);
        names
    }

    pub fn has_calls_of(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.calls.iter().any(|(callee, _)| is_wanted(callee))
    }
}

fn callee_name(callee: &ast::FunIdentifier) -> Option<SmolStr> {
    match &callee.content {
        FunIdentifierData::Expr(callee) => root(callee),
        FunIdentifierData::TypeSpecifier(specifier) => match &specifier.ty.content {
            TypeSpecifierNonArrayData::TypeName(name) => Some(name.0.clone()),
            _ => None,
        },
    }
}

impl Visitor for Names {
    fn visit_jump_statement(&mut self, jump: &ast::JumpStatement) -> Visit {
        self.has_continue |= matches!(jump.content, ast::JumpStatementData::Continue);
        Visit::Children
    }

    fn visit_expr(&mut self, expression: &ast::Expr) -> Visit {
        match &expression.content {
            ExprData::Variable(name) => {
                self.mentioned.insert(name.0.clone());
            }
            ExprData::Assignment(target, ..) | ExprData::PostInc(target) | ExprData::PostDec(target) => {
                self.assigned.extend(root(target));
            }
            ExprData::Unary(operator, target) if matches!(operator.content, UnaryOpData::Inc | UnaryOpData::Dec) => {
                self.assigned.extend(root(target));
            }
            ExprData::FunCall(callee, arguments) => {
                self.calls.extend(callee_name(callee).map(|name| (name, arguments.iter().map(root).collect())));
            }
            _ => {}
        }
        Visit::Children
    }
}

impl Tracer<'_, '_> {
    /// The slots of the variables in scope that the code may change, itself or through the functions that it calls.
    pub(super) fn slots_written_by(&mut self, code: &Names) -> Vec<usize> {
        let mut slots: Vec<usize> =
            self.written_names(code).iter().filter_map(|name| self.variables.find(name)).collect();
        let mut callees: Vec<SmolStr> = code.calls.iter().map(|call| call.0.clone()).collect();
        let mut seen = FxHashSet::default();
        while let Some(callee) = callees.pop() {
            if !self.functions.contains_key(&callee) || !seen.insert(callee.clone()) {
                continue;
            }
            for body in self.names_in_function(&callee).iter() {
                slots.extend(self.written_names(body).iter().filter_map(|name| self.variables.find_global(name)));
                callees.extend(body.calls.iter().map(|call| call.0.clone()));
            }
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// What it assigns to, and what it passes for an `out` parameter.
    fn written_names(&self, code: &Names) -> Vec<SmolStr> {
        let mut names: Vec<SmolStr> = code.assigned.iter().cloned().collect();
        for (callee, arguments) in &code.calls {
            for function in self.functions.get(callee).into_iter().flatten() {
                let pairs = function.prototype.parameters.iter().zip(arguments);
                names.extend(pairs.filter(|(parameter, _)| is_output(parameter)).filter_map(|pair| pair.1.clone()));
            }
        }
        names
    }

    /// The names in each overload of a function.
    fn names_in_function(&mut self, name: &SmolStr) -> Rc<[Names]> {
        let overloads = self.functions.get(name).into_iter().flatten();
        let scan = || overloads.map(|function| Names::of(&function.statement)).collect();
        Rc::clone(self.function_names.entry(name.clone()).or_insert_with(scan))
    }
}
