//! Constructors, built-in functions, and the inlining of the shader's own functions.

use std::rc::Rc;

use glsl_lang::ast::TypeSpecifierNonArrayData;
use glsl_lang::ast::{self, ExprData, FunIdentifierData, FunctionParameterDeclarationData as Parameter};

use super::{Shape, Tracer, Value};
use crate::base::interface::Type;
use crate::lang::glsl::graph::{NodeId, Op};
use crate::lang::glsl::syntax::is_output;

impl<'a> Tracer<'_, 'a> {
    pub(super) fn call_or_construct(&mut self, callee: &'a ast::FunIdentifier, arguments: &'a [ast::Expr]) -> Value {
        match &callee.content {
            FunIdentifierData::Expr(callee) => match &callee.content {
                ExprData::Variable(name) => self.call(name.as_str(), arguments),
                _ => self.unknown(),
            },
            FunIdentifierData::TypeSpecifier(specifier) => match &specifier.ty.content {
                TypeSpecifierNonArrayData::TypeName(name) if !self.structs.contains_key(&name.0) => {
                    self.call(&name.0, arguments)
                }
                _ => {
                    let shape = self.shape(specifier);
                    let values = arguments.iter().map(|argument| self.evaluate(argument)).collect();
                    self.construct(&shape, values)
                }
            },
        }
    }

    pub(super) fn construct(&mut self, shape: &Shape, values: Vec<Value>) -> Value {
        match shape {
            Shape::Plain(ty) => {
                let args = values.iter().map(|value| self.flatten(value)).collect();
                Value::Node(self.add(Op::Construct, args, *ty))
            }
            Shape::Struct(_, members) => {
                Value::Record(members.iter().map(|member| member.0.clone()).zip(values).collect())
            }
            Shape::Array(_) => {
                let typical = values.into_iter().reduce(|all, next| self.join(None, &all, &next));
                Value::Array(Rc::new(typical.unwrap_or_else(|| self.unknown())))
            }
        }
    }

    pub(super) fn call(&mut self, name: &str, arguments: &'a [ast::Expr]) -> Value {
        let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let Some(function) = self.overload(name, &values) else {
            let args: Vec<NodeId> = values.iter().map(|value| self.flatten(value)).collect();
            let ty = self.built_in_type(name, &args);
            return Value::Node(self.add(Op::Call(name.into()), args, ty));
        };
        let outer = self.site;
        let mark = self.variables.enter_function();
        let unset = self.unknown();
        let result = self.variables.declare("return".into(), unset);
        let mut written_back = Vec::new();
        for ((parameter, value), argument) in function.prototype.parameters.iter().zip(values).zip(arguments) {
            if let Parameter::Named(_, declarator) = &parameter.content {
                let slot = self.variables.declare(declarator.ident.ident.0.clone(), value);
                if is_output(parameter) {
                    written_back.push((argument, slot));
                }
            }
        }
        self.graph.functions.insert(name.into());
        self.calls.push((function, result));
        self.run_all(&function.statement.statement_list);
        self.calls.pop();
        let written_back: Vec<_> =
            written_back.into_iter().map(|(target, slot)| (target, self.variables.get(slot).clone())).collect();
        let result = self.variables.get(result).clone();
        self.variables.leave(mark);
        if !self.is_exhausted() {
            self.site = outer;
        }
        for (target, value) in written_back {
            self.assign(target, value);
        }
        result
    }

    /// The definition whose parameters are most like `values`. GLSL forbids recursion, so a running one is not eligible.
    fn overload(&mut self, name: &str, values: &[Value]) -> Option<&'a ast::FunctionDefinition> {
        let parameters = |function: &'a ast::FunctionDefinition| {
            function.prototype.parameters.iter().filter_map(|parameter| match &parameter.content {
                Parameter::Named(_, declarator) => Some(&declarator.ty),
                Parameter::Unnamed(_, ty) => (ty.ty.content != TypeSpecifierNonArrayData::Void).then_some(ty),
            })
        };
        let mut candidates = self.functions.get(name)?.clone();
        candidates.retain(|&function| {
            parameters(function).count() == values.len()
                && !self.calls.iter().any(|call| std::ptr::eq(call.0, function))
        });
        if candidates.len() < 2 {
            return candidates.pop();
        }
        candidates.into_iter().max_by_key(|&function| {
            let fits = |(specifier, value): &(&'a ast::TypeSpecifier, &Value)| match (self.shape(specifier), value) {
                (Shape::Plain(ty), Value::Node(node)) => ty.components() == self.graph[*node].ty.components(),
                (Shape::Struct(_, members), Value::Record(given)) => {
                    members.iter().map(|m| &m.0).eq(given.iter().map(|m| &m.0))
                }
                _ => false,
            };
            parameters(function).zip(values).filter(fits).count()
        })
    }

    fn built_in_type(&self, name: &str, args: &[NodeId]) -> Type {
        let sampler = args.first().and_then(|&first| self.graph[first].ty.sampler());
        match (name, sampler) {
            ("dot" | "length" | "distance" | "determinant", _) => Type::FLOAT,
            ("any" | "all", _) => Type::BOOL,
            ("textureSize", _) => Type::vector(2),
            (_, Some(sampler)) if sampler.compares => Type::FLOAT,
            (_, Some(_)) => Type::vector(4),
            _ => self.widest(args),
        }
    }
}
