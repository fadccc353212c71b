//! Expressions and assignments.

use std::rc::Rc;

use glsl_lang::ast::{self, AssignmentOpData, BinaryOpData, ExprData, UnaryOpData};

use super::{Tracer, Value};
use crate::base::interface::{Scalar, Type};
use crate::lang::glsl::graph::{Comparison, Input, InputKind, NodeId, Op};
use crate::lang::glsl::syntax::component_of;

impl<'a> Tracer<'_, 'a> {
    pub(super) fn node(&mut self, expression: &'a ast::Expr) -> NodeId {
        let value = self.evaluate(expression);
        self.flatten(&value)
    }

    pub(super) fn flatten(&mut self, value: &Value) -> NodeId {
        value.node().unwrap_or_else(|| self.add(Op::Unknown, Vec::new(), Type::Other))
    }

    pub(super) fn evaluate(&mut self, expression: &'a ast::Expr) -> Value {
        let outer = self.site;
        let site = self.site_of(expression);
        self.site = site;
        let value =
            self.nested(|tracer| tracer.tracked_number(expression).unwrap_or_else(|| tracer.compute(expression)));
        if !self.is_exhausted() {
            self.site = outer;
        }
        value.unwrap_or_else(|| self.unknown())
    }

    fn tracked_number(&mut self, expression: &ast::Expr) -> Option<Value> {
        let is_scalar = match &expression.content {
            ExprData::FloatConst(_) | ExprData::IntConst(_) | ExprData::UIntConst(_) | ExprData::Unary(..) => true,
            ExprData::FunCall(..) => false,
            _ => return None,
        };
        let number = *self.numbers.get(&self.site.offset).filter(|number| number.ty.is_scalar() == is_scalar)?;
        Some(Value::Node(self.input(Input {
            name: number.name.into(),
            kind: InputKind::Number,
            ty: number.ty,
            owners: String::new(),
            has_initialiser: true,
            value: number.value.into(),
            sites: vec![self.site],
            node: 0,
        })))
    }

    fn compute(&mut self, expression: &'a ast::Expr) -> Value {
        Value::Node(match &expression.content {
            ExprData::Variable(name) => return self.variable(name),
            ExprData::FloatConst(value) => self.constant((*value).into(), Scalar::Float),
            ExprData::DoubleConst(value) => self.constant(*value, Scalar::Double),
            ExprData::IntConst(value) => self.constant((*value).into(), Scalar::Int),
            ExprData::UIntConst(value) => self.constant((*value).into(), Scalar::Uint),
            ExprData::BoolConst(value) => self.constant((*value).into(), Scalar::Bool),
            ExprData::Unary(operator, operand) => match operator.content {
                UnaryOpData::Add => return self.evaluate(operand),
                UnaryOpData::Inc => self.step(operand, Op::Add),
                UnaryOpData::Dec => self.step(operand, Op::Subtract),
                UnaryOpData::Minus => self.unary(Op::Negate, operand),
                UnaryOpData::Not => self.unary(Op::Not, operand),
                UnaryOpData::Complement => self.unary(Op::Unknown, operand),
            },
            ExprData::PostInc(operand) => self.step(operand, Op::Add),
            ExprData::PostDec(operand) => self.step(operand, Op::Subtract),
            ExprData::Binary(operator, left, right) => {
                let left = self.node(left);
                let right = self.node(right);
                self.binary(operator, left, right)
            }
            ExprData::Ternary(condition, yes, no) => {
                let condition = self.node(condition);
                let yes = self.evaluate(yes);
                let no = self.evaluate(no);
                return self.join(Some(condition), &yes, &no);
            }
            ExprData::Assignment(target, operator, source) => return self.assignment(target, operator, source),
            ExprData::Bracket(base, index) => match (self.evaluate(base), self.node(index)) {
                (Value::Array(element), index) => {
                    self.note_index(&element, index);
                    return (*element).clone();
                }
                (Value::Node(base), index) => {
                    let ty = self.graph[base].ty;
                    match self.graph.constant(index) {
                        _ if ty.is_matrix() => self.add(Op::Element, vec![base, index], Type::vector(ty.rows() as u8)),
                        Some(component) => self.swizzle(base, component as u8, 1),
                        None => self.add(Op::Element, vec![base, index], Type::FLOAT),
                    }
                }
                (record, _) => return record,
            },
            ExprData::Dot(base, member) => return self.member(base, member.as_str()),
            ExprData::FunCall(callee, arguments) => return self.call_or_construct(callee, arguments),
            ExprData::Comma(first, second) => {
                self.evaluate(first);
                return self.evaluate(second);
            }
        })
    }

    /// An array is its one typical element, which so depends on every index that it is read or written by.
    fn note_index(&mut self, element: &Value, index: NodeId) {
        if !matches!(self.graph[index].op, Op::Constant(_)) {
            self.graph.side_inputs.extend(element.leaves().into_iter().map(|leaf| (leaf, index)));
        }
    }

    fn variable(&mut self, name: &ast::Identifier) -> Value {
        if let Some(slot) = self.variables.find(name.as_str()) {
            return self.variables.get(slot).clone();
        }
        let ty = match name.as_str() {
            // Whatever a later stage reads from here is the position that the stage before wrote.
            "gl_in" => {
                let position = self.graph.position.map(Value::Node).unwrap_or_else(|| self.unknown());
                return Value::Array(Rc::new(Value::Record([("gl_Position".into(), position)].into())));
            }
            "gl_FragCoord" => Type::vector(4),
            "gl_FrontFacing" => Type::BOOL,
            _ => Type::Other,
        };
        Value::Node(self.add(Op::BuiltIn(name.0.clone()), Vec::new(), ty))
    }

    pub(super) fn constant(&mut self, value: f64, scalar: Scalar) -> NodeId {
        self.add(Op::Constant(value), Vec::new(), Type::of(scalar, 1))
    }

    fn unary(&mut self, op: Op, operand: &'a ast::Expr) -> NodeId {
        let operand = self.node(operand);
        self.add(op, vec![operand], self.graph[operand].ty)
    }

    fn step(&mut self, target: &'a ast::Expr, op: Op) -> NodeId {
        let before = self.node(target);
        let one = self.constant(1.0, Scalar::Int);
        let after = self.arithmetic(op, before, one);
        self.assign(target, Value::Node(after));
        after
    }

    fn binary(&mut self, operator: &BinaryOpData, left: NodeId, right: NodeId) -> NodeId {
        let mut test = |op, args: [NodeId; 2]| self.add(op, args.into(), Type::BOOL);
        match operator {
            BinaryOpData::Lt => test(Op::Compare(Comparison::Less), [left, right]),
            BinaryOpData::Gt => test(Op::Compare(Comparison::Less), [right, left]),
            BinaryOpData::Lte => test(Op::Compare(Comparison::LessOrEqual), [left, right]),
            BinaryOpData::Gte => test(Op::Compare(Comparison::LessOrEqual), [right, left]),
            BinaryOpData::Equal => test(Op::Compare(Comparison::Equal), [left, right]),
            BinaryOpData::NonEqual | BinaryOpData::Xor => {
                let equal = test(Op::Compare(Comparison::Equal), [left, right]);
                self.add(Op::Not, vec![equal], Type::BOOL)
            }
            BinaryOpData::And => test(Op::And, [left, right]),
            BinaryOpData::Or => test(Op::Or, [left, right]),
            BinaryOpData::Add => self.arithmetic(Op::Add, left, right),
            BinaryOpData::Sub => self.arithmetic(Op::Subtract, left, right),
            BinaryOpData::Mult => self.arithmetic(Op::Multiply, left, right),
            BinaryOpData::Div => self.arithmetic(Op::Divide, left, right),
            BinaryOpData::BitAnd => self.arithmetic(Op::BitAnd, left, right),
            BinaryOpData::LShift => self.arithmetic(Op::ShiftLeft, left, right),
            _ => self.arithmetic(Op::Unknown, left, right),
        }
    }

    fn arithmetic(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        let a = self.graph[left].ty;
        let b = self.graph[right].ty;
        let ty = match (a.is_matrix(), b.is_matrix()) {
            (true, false) if b.rows() > 1 => Type::vector(a.rows() as u8),
            (false, true) if a.rows() > 1 => Type::vector(b.columns() as u8),
            _ => self.widest(&[left, right]),
        };
        self.add(op, vec![left, right], ty)
    }

    pub(super) fn widest(&self, nodes: &[NodeId]) -> Type {
        nodes
            .iter()
            .map(|&node| self.graph[node].ty)
            .max_by_key(|ty| (ty.components(), ty.is_real()))
            .unwrap_or(Type::Other)
    }

    fn swizzle(&mut self, base: NodeId, first: u8, length: usize) -> NodeId {
        let scalar = self.graph[base].ty.scalar().unwrap_or(Scalar::Float);
        self.add(Op::Swizzle(first), vec![base], Type::of(scalar, length.min(4) as u8))
    }

    fn member(&mut self, base: &'a ast::Expr, name: &str) -> Value {
        match self.evaluate(base) {
            Value::Record(members) => {
                members.iter().find(|member| member.0 == name).map_or_else(|| self.unknown(), |member| member.1.clone())
            }
            Value::Node(base) => {
                let first = name.chars().next().and_then(component_of);
                Value::Node(self.swizzle(base, first.unwrap_or(0), name.len()))
            }
            Value::Array(_) => self.unknown(),
        }
    }

    fn assignment(&mut self, target: &'a ast::Expr, operator: &AssignmentOpData, source: &'a ast::Expr) -> Value {
        let mut value = self.evaluate(source);
        if *operator != AssignmentOpData::Equal {
            let op = match operator {
                AssignmentOpData::Add => Op::Add,
                AssignmentOpData::Sub => Op::Subtract,
                AssignmentOpData::Mult => Op::Multiply,
                AssignmentOpData::Div => Op::Divide,
                _ => Op::Unknown,
            };
            let left = self.node(target);
            let right = self.flatten(&value);
            value = Value::Node(self.arithmetic(op, left, right));
        }
        self.assign(target, value.clone());
        value
    }

    pub(super) fn assign(&mut self, target: &'a ast::Expr, value: Value) {
        let (base, member) = match &target.content {
            ExprData::Variable(name) => {
                if let Some(slot) = self.variables.find(name.as_str()) {
                    self.variables.set(slot, value);
                }
                return;
            }
            ExprData::Dot(base, member) => (base, Some(member.as_str())),
            ExprData::Bracket(base, index) => {
                let index = self.node(index);
                self.note_index(&value, index);
                (base, None)
            }
            _ => return,
        };
        let whole = match self.evaluate(base) {
            Value::Record(members) => {
                let replaced = |(name, old): &(ast::SmolStr, Value)| {
                    (name.clone(), if Some(name.as_str()) == member { &value } else { old }.clone())
                };
                Value::Record(members.iter().map(replaced).collect())
            }
            Value::Array(element) => Value::Array(Rc::new(self.join(None, &value, &element))),
            Value::Node(old) => {
                let new = self.flatten(&value);
                let ty = self.graph[old].ty;
                // Writing `.xyz` or `.rgb` replaces all that matters.
                let replaces = member.is_some_and(|components| components.len() >= 3);
                let (op, args) = if replaces { (Op::Construct, vec![new]) } else { (Op::Merge, vec![old, new]) };
                Value::Node(self.add(op, args, ty))
            }
        };
        self.assign(base, whole);
    }
}
