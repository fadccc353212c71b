//! Calls: of constructors, of the shader's own functions, and of built-in ones.

use glam::Vec4;
use glsl_lang::ast::{self, ExprData, FunIdentifierData, FunctionParameterDeclarationData as Parameter};

use super::statements::Flow;
use super::{Machine, Numbers, Op, Shape, StepId, Value, built_ins, mixed};
use crate::base::interface::{Scalar, Type};
use crate::lang::glsl::syntax::is_output;

/// Every texture has this many texels a side.
const TEXTURE_SIDE: f32 = 1024.0;

fn named_parameters(function: &ast::FunctionDefinition) -> Vec<(&ast::FunctionParameterDeclarator, bool)> {
    let parameters = function.prototype.parameters.iter();
    let named = parameters.filter_map(|parameter| match &parameter.content {
        Parameter::Named(_, declarator) => Some((declarator, is_output(parameter))),
        Parameter::Unnamed(..) => None,
    });
    named.collect()
}

impl<'a> Machine<'a> {
    pub(super) fn call_or_construct(
        &mut self,
        callee: &'a ast::FunIdentifier,
        arguments: &'a [ast::Expr],
    ) -> Option<Value> {
        let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect::<Option<_>>()?;
        let name = match &callee.content {
            FunIdentifierData::Expr(callee) => match &callee.content {
                ExprData::Variable(name) => &name.0,
                ExprData::Dot(array, _) => return self.length(array),
                _ => return None,
            },
            FunIdentifierData::TypeSpecifier(specifier) => match &specifier.ty.content {
                ast::TypeSpecifierNonArrayData::TypeName(name) if !self.scope.structs.contains_key(&name.0) => &name.0,
                _ => {
                    let shape = self.shape(specifier)?;
                    return self.construct(&shape, values);
                }
            },
        };
        match self.overload(name, &values) {
            Some(function) => self.call(function, values, arguments),
            None => self.built_in(name, values.iter().map(Value::step).collect::<Option<_>>()?),
        }
    }

    fn length(&mut self, array: &'a ast::Expr) -> Option<Value> {
        let length = match self.evaluate(array)? {
            Value::Array(elements) => elements.len(),
            Value::Uniform(_, Shape::Array(_, length)) => length,
            Value::Step(vector) => self.run[vector].value.ty.rows(),
            _ => return None,
        };
        Some(self.constant(Type::INT, Vec4::splat(length as f32)))
    }

    /// The definition whose parameters are most like `values`.
    fn overload(&mut self, name: &str, values: &[Value]) -> Option<&'a ast::FunctionDefinition> {
        let mut candidates: Vec<_> =
            self.scope.functions.iter().copied().filter(|function| function.prototype.name.0 == name).collect();
        candidates.retain(|function| named_parameters(function).len() == values.len());
        if candidates.len() < 2 {
            return candidates.pop();
        }
        candidates.into_iter().max_by_key(|&function| {
            let pairs = named_parameters(function).into_iter().zip(values);
            pairs.filter_map(|((declarator, _), value)| self.likeness(&declarator.ty, value)).sum::<usize>()
        })
    }

    fn likeness(&mut self, wanted: &'a ast::TypeSpecifier, given: &Value) -> Option<usize> {
        let Shape::Struct(members) = self.shape(wanted)? else {
            let (Shape::Plain(ty), &Value::Step(step)) = (self.shape(wanted)?, given) else { return None };
            let own = self.run[step].value.ty;
            return Some(2 * usize::from(ty.components() == own.components()) + usize::from(ty == own));
        };
        let names = members.iter().map(|member| &member.0);
        let is_same = match given {
            Value::Record(own) => names.eq(own.iter().map(|member| &member.0)),
            Value::Uniform(_, Shape::Struct(own)) => names.eq(own.iter().map(|member| &member.0)),
            _ => false,
        };
        is_same.then_some(3)
    }

    fn call(
        &mut self,
        function: &'a ast::FunctionDefinition,
        values: Vec<Value>,
        arguments: &'a [ast::Expr],
    ) -> Option<Value> {
        let parameters = named_parameters(function);
        let mut locals = Vec::new();
        for ((declarator, _), value) in parameters.iter().zip(values) {
            let shape = self.shape(&declarator.ty)?;
            locals.push((declarator.ident.ident.0.clone(), self.converted(&shape, value)));
        }
        let (outer_frame, outer_context) = (self.scope.frame, self.context);
        self.scope.frame = self.scope.variables.len();
        self.scope.variables.extend(locals);
        self.context = mixed(self.context, self.node);
        let flow = self.run_block(&function.statement.statement_list)?;
        let locals = self.scope.variables.split_off(self.scope.frame);
        self.scope.frame = outer_frame;
        self.context = outer_context;
        for (((_, is_output), (_, value)), argument) in parameters.into_iter().zip(locals).zip(arguments) {
            if is_output {
                self.assign(argument, value)?;
            }
        }
        let shape = self.shape(&function.prototype.ty.ty)?;
        let Flow::Return(Some(result)) = flow else { return self.blank(&shape) };
        let result = self.converted(&shape, result);
        Some(self.passed_on(Op::Result, result))
    }

    fn built_in(&mut self, name: &ast::SmolStr, args: Vec<StepId>) -> Option<Value> {
        let values = self.values(&args);
        let op = Op::Call(name.clone());
        let value = match name.as_str() {
            "EmitVertex" | "EndPrimitive" | "barrier" => {
                if self.scope.emitted.is_none() && name == "EmitVertex" {
                    self.scope.emitted = Some(self.scope.varyings());
                }
                Numbers::float(0.0)
            }
            "textureSize" => Numbers::from_fn(Type::of(Scalar::Int, 2), |_| TEXTURE_SIDE),
            "textureQueryLevels" => Numbers::from_fn(Type::INT, |_| 1.0 + TEXTURE_SIDE.log2()),
            _ if name.starts_with("tex") => return self.lookup(args),
            _ if name.starts_with("dFdx") => self.derivative(*args.first()?, 0),
            _ if name.starts_with("dFdy") => self.derivative(*args.first()?, 1),
            _ if name.starts_with("fwidth") => {
                let [across, up] = [0, 1].map(|axis| self.derivative(args[0], axis));
                across.zip(up, |across, up| across.abs() + up.abs())
            }
            _ => built_ins::call(name, &values)?,
        };
        Some(Value::Step(self.add(op, args, value)))
    }

    fn lookup(&mut self, args: Vec<StepId>) -> Option<Value> {
        let sampler = &self.run[self.run.origin(*args.first()?)];
        let Op::Input(name) = sampler.op.clone() else { return None };
        let compares = sampler.value.ty.sampler().is_some_and(|sampler| sampler.compares);
        let texel = self.inputs.texel(&name, self.run[*args.get(1)?].value.vec4());
        let value = Numbers::of_vector(Type::vector(if compares { 1 } else { 4 }), texel);
        Some(Value::Step(self.add(Op::Lookup(name), args, value)))
    }

    /// The runs that are beside another have none beside them, and their own derivatives are zero.
    fn derivative(&self, step: StepId, axis: usize) -> Numbers {
        let own = &self.run[step];
        let beside = self.beside.and_then(|runs| runs[axis].value_of(own)).unwrap_or(own.value);
        beside.zip(own.value, |beside, own| beside - own)
    }
}
