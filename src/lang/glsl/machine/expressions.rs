//! Expressions and assignments.

use std::rc::Rc;

use glam::Vec4;
use glsl_lang::ast::{self, AssignmentOpData as Assign, BinaryOpData as Binary, ExprData, SmolStr, UnaryOpData};

use super::{Machine, Numbers, Op, Shape, StepId, Value};
use crate::base::interface::{Scalar, Type, user_spelling};
use crate::lang::glsl::syntax::{component_of, root};

/// What picks a part of a value.
#[derive(Clone, Copy)]
enum Picker<'a> {
    Member(&'a str),
    Index(usize),
}

impl Picker<'_> {
    /// The components that it picks of a vector or a matrix.
    fn components(self, ty: Type) -> Option<Vec<usize>> {
        match self {
            Self::Member(letters) => {
                letters.chars().take(4).map(|letter| component_of(letter).map(usize::from)).collect()
            }
            Self::Index(column) if ty.is_matrix() => {
                Some((0..ty.rows()).map(|row| column % 4 * ty.rows() + row).collect())
            }
            Self::Index(index) => Some(vec![index % 4]),
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn evaluate(&mut self, expression: &'a ast::Expr) -> Option<Value> {
        self.at(expression, |machine| machine.number_in_code(expression).or_else(|| machine.compute(expression)))
    }

    pub(super) fn step(&mut self, expression: &'a ast::Expr) -> Option<StepId> {
        self.evaluate(expression)?.step()
    }

    pub(super) fn number(&mut self, expression: &'a ast::Expr) -> Option<Numbers> {
        self.step(expression).map(|step| self.run[step].value)
    }

    pub(super) fn values(&self, steps: &[StepId]) -> Vec<Numbers> {
        steps.iter().map(|&step| self.run[step].value).collect()
    }

    /// A literal that the user can change is an input, like a uniform.
    fn number_in_code(&mut self, expression: &ast::Expr) -> Option<Value> {
        let is_scalar = match &expression.content {
            ExprData::FloatConst(_) | ExprData::IntConst(_) | ExprData::UIntConst(_) | ExprData::Unary(..) => true,
            ExprData::FunCall(..) => false,
            _ => return None,
        };
        let (name, ty) = self.program.numbers.get(&(self.here.stage, self.here.start))?;
        if ty.is_scalar() != is_scalar {
            return None;
        }
        let input = self.input(Rc::clone(name), *ty);
        Some(self.passed_on(Op::Read, Value::Step(input)))
    }

    fn compute(&mut self, expression: &'a ast::Expr) -> Option<Value> {
        let mut scalar = |scalar, value: f32| Some(self.constant(Type::of(scalar, 1), Vec4::splat(value)));
        match &expression.content {
            ExprData::FloatConst(value) => scalar(Scalar::Float, *value),
            ExprData::DoubleConst(value) => scalar(Scalar::Float, *value as f32),
            ExprData::IntConst(value) => scalar(Scalar::Int, *value as f32),
            ExprData::UIntConst(value) => scalar(Scalar::Uint, *value as f32),
            ExprData::BoolConst(value) => scalar(Scalar::Bool, (*value).into()),
            ExprData::Variable(name) => self.variable(name.as_str()),
            ExprData::Dot(base, member) => {
                let base = self.evaluate(base)?;
                self.pick(base, Picker::Member(member.as_str()))
            }
            ExprData::Bracket(base, index) => {
                let base = self.evaluate(base)?;
                let index = self.number(index)?.x() as usize;
                self.pick(base, Picker::Index(index))
            }
            ExprData::Unary(operator, operand) => self.unary(&operator.content, operand),
            ExprData::PostInc(operand) => Some(self.count(operand, &Binary::Add)?[0].clone()),
            ExprData::PostDec(operand) => Some(self.count(operand, &Binary::Sub)?[0].clone()),
            ExprData::Binary(operator, left, right) => {
                let left = self.step(left)?;
                let holds = self.run[left].value.x() != 0.0;
                if matches!((&operator.content, holds), (Binary::And, false) | (Binary::Or, true)) {
                    return Some(self.passed_on(Op::Result, Value::Step(left)));
                }
                let right = self.step(right)?;
                Some(Value::Step(self.binary(&operator.content, left, right)))
            }
            ExprData::Ternary(condition, yes, no) => {
                let chosen = if self.holds(condition)? { yes } else { no };
                let value = self.evaluate(chosen)?;
                Some(self.passed_on(Op::Result, value))
            }
            ExprData::Assignment(target, operator, source) => self.assignment(target, &operator.content, source),
            ExprData::FunCall(callee, arguments) => self.call_or_construct(callee, arguments),
            ExprData::Comma(first, second) => {
                self.evaluate(first)?;
                self.evaluate(second)
            }
        }
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        match self.scope.find(name) {
            Some(slot) => Some(self.read(self.scope.variables[slot].1.clone())),
            // The other built-in variables are counters, and levels that are only written.
            None => name.starts_with("gl_").then(|| self.constant(Type::INT, Vec4::ZERO)),
        }
    }

    fn read(&mut self, value: Value) -> Value {
        let value = match value {
            Value::Uniform(name, Shape::Plain(ty)) => Value::Step(self.input(name, ty)),
            other => other,
        };
        self.passed_on(Op::Read, value)
    }

    fn pick(&mut self, base: Value, picker: Picker) -> Option<Value> {
        let part = match (base, picker) {
            (Value::Step(base), _) => {
                let whole = self.run[base].value;
                let picked = picker.components(whole.ty)?;
                let ty = Type::of(whole.ty.scalar()?, picked.len() as u8);
                let numbers = Numbers::from_fn(ty, |index| whole.at(picked[index]));
                return Some(Value::Step(self.add(Op::Swizzle(picked[0] as u8), vec![base], numbers)));
            }
            (Value::Record(members), Picker::Member(name)) => members.iter().find(|own| own.0 == name)?.1.clone(),
            (Value::Array(elements), Picker::Index(index)) => elements.get(index).or(elements.last())?.clone(),
            (Value::Uniform(outer, Shape::Struct(members)), Picker::Member(name)) => {
                let shape = members.iter().find(|own| own.0 == name)?.1.clone();
                Value::Uniform(format!("{outer}.{}", user_spelling(name)).into(), shape)
            }
            (Value::Uniform(outer, Shape::Array(element, _)), Picker::Index(index)) => {
                Value::Uniform(format!("{outer}[{index}]").into(), Shape::clone(&element))
            }
            _ => return None,
        };
        Some(self.read(part))
    }

    fn unary(&mut self, operator: &UnaryOpData, operand: &'a ast::Expr) -> Option<Value> {
        let (op, function): (Op, fn(f32) -> f32) = match operator {
            UnaryOpData::Inc => return Some(self.count(operand, &Binary::Add)?[1].clone()),
            UnaryOpData::Dec => return Some(self.count(operand, &Binary::Sub)?[1].clone()),
            UnaryOpData::Add => (Op::Result, |x| x),
            UnaryOpData::Minus => (Op::Negate, |x| -x),
            UnaryOpData::Not => (Op::Other, |x| 1.0 - x),
            UnaryOpData::Complement => (Op::Other, |x| -1.0 - x),
        };
        let operand = self.step(operand)?;
        let before = self.run[operand].value;
        Some(Value::Step(self.add(op, vec![operand], Numbers::from_fn(before.ty, |index| function(before.at(index))))))
    }

    /// Counts a variable up or down, and returns its values before and after.
    fn count(&mut self, target: &'a ast::Expr, operator: &Binary) -> Option<[Value; 2]> {
        let before = self.step(target)?;
        let one = self.constant(Type::INT, Vec4::ONE).step()?;
        let after = Value::Step(self.binary(operator, before, one));
        self.assign(target, after.clone())?;
        Some([Value::Step(before), after])
    }

    fn binary(&mut self, operator: &Binary, left: StepId, right: StepId) -> StepId {
        let (a, b) = (self.run[left].value, self.run[right].value);
        let test = |holds| (Op::Compare, Numbers::boolean(holds));
        let on_bits = |function: fn(i64, i64) -> i64| (Op::Other, a.zip(b, |a, b| function(a as i64, b as i64) as f32));
        let (op, value) = match operator {
            Binary::Add => (Op::Add, a.zip(b, |a, b| a + b)),
            Binary::Sub => (Op::Subtract, a.zip(b, |a, b| a - b)),
            Binary::Mult => (Op::Multiply, a.times(b)),
            Binary::Div => (Op::Divide, a.zip(b, |a, b| a / b)),
            Binary::Mod => (Op::Other, a.zip(b, |a, b| a % b)),
            Binary::Lt => test(a.x() < b.x()),
            Binary::Gt => test(a.x() > b.x()),
            Binary::Lte => test(a.x() <= b.x()),
            Binary::Gte => test(a.x() >= b.x()),
            Binary::Equal => test(a.all() == b.all()),
            Binary::NonEqual | Binary::Xor => test(a.all() != b.all()),
            Binary::And | Binary::BitAnd => on_bits(|a, b| a & b),
            Binary::Or | Binary::BitOr => on_bits(|a, b| a | b),
            Binary::BitXor => on_bits(|a, b| a ^ b),
            Binary::LShift => on_bits(|a, b| a.wrapping_shl(b as u32)),
            Binary::RShift => on_bits(|a, b| a.wrapping_shr(b as u32)),
        };
        self.add(op, vec![left, right], value)
    }

    fn assignment(&mut self, target: &'a ast::Expr, operator: &Assign, source: &'a ast::Expr) -> Option<Value> {
        let mut value = self.evaluate(source)?;
        let operator = match operator {
            Assign::Equal => None,
            Assign::Add => Some(Binary::Add),
            Assign::Sub => Some(Binary::Sub),
            Assign::Mult => Some(Binary::Mult),
            Assign::Div => Some(Binary::Div),
            Assign::Mod => Some(Binary::Mod),
            Assign::LShift => Some(Binary::LShift),
            Assign::RShift => Some(Binary::RShift),
            Assign::And => Some(Binary::BitAnd),
            Assign::Xor => Some(Binary::BitXor),
            Assign::Or => Some(Binary::BitOr),
        };
        if let Some(operator) = operator {
            let before = self.step(target)?;
            value = Value::Step(self.binary(&operator, before, value.step()?));
        }
        let name = match &target.content {
            ExprData::Dot(_, member) if member.as_str().chars().any(|own| component_of(own).is_none()) => {
                member.0.clone()
            }
            _ => root(target)?,
        };
        let value = self.passed_on(Op::Store { name, is_declaration: false }, value);
        self.assign(target, value.clone())?;
        Some(value)
    }

    pub(super) fn assign(&mut self, target: &'a ast::Expr, value: Value) -> Option<()> {
        let (base, picker) = match &target.content {
            ExprData::Variable(name) => return self.set_variable(&name.0, value),
            ExprData::Dot(base, member) => (base, Picker::Member(member.as_str())),
            ExprData::Bracket(base, index) => (base, Picker::Index(self.number(index)?.x() as usize)),
            _ => return None,
        };
        let whole = self.evaluate(base)?;
        let whole = match (self.fetched(whole)?, picker) {
            (Value::Step(old), _) => {
                let new = value.step()?;
                let mut numbers = self.run[old].value;
                for (index, component) in picker.components(numbers.ty)?.into_iter().enumerate() {
                    numbers.set(component, self.run[new].value.at(index));
                }
                Value::Step(self.add(Op::Replace, vec![old, new], numbers))
            }
            (Value::Record(mut members), Picker::Member(name)) => {
                Rc::make_mut(&mut members).iter_mut().find(|own| own.0 == name)?.1 = value;
                Value::Record(members)
            }
            (Value::Array(mut elements), Picker::Index(index)) => {
                *Rc::make_mut(&mut elements).get_mut(index)? = value;
                Value::Array(elements)
            }
            _ => return None,
        };
        self.assign(base, whole)
    }

    fn set_variable(&mut self, name: &SmolStr, value: Value) -> Option<()> {
        let Some(slot) = self.scope.find(name) else { return name.starts_with("gl_").then_some(()) };
        self.scope.variables[slot].1 = match self.scope.variables[slot].1 {
            Value::Step(old) => self.converted(&Shape::Plain(self.run[old].value.ty), value),
            _ => value,
        };
        Some(())
    }

    /// A copy of a uniform struct is about to be changed, so its members become values of their own.
    fn fetched(&mut self, value: Value) -> Option<Value> {
        let Value::Uniform(_, Shape::Struct(members)) = &value else { return Some(value) };
        let mut fetched = Vec::new();
        for (name, _) in members.iter() {
            fetched.push((name.clone(), self.pick(value.clone(), Picker::Member(name))?));
        }
        Some(Value::Record(Rc::new(fetched)))
    }
}
