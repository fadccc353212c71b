//! Runs a program on numbers, for one point of a surface, and keeps every step that it takes.
//!
//! A driver gives only the final colour. Here each value can be looked at and followed back to where it came from, and
//! an edited program can be tried with no compile.

mod built_ins;
mod calls;
mod declarations;
mod expressions;
mod numbers;
mod run;
mod statements;

use std::rc::Rc;

use glam::Vec4;
use glsl_lang::ast::{self, SmolStr};
use rustc_hash::FxHashMap;

pub use numbers::Numbers;
pub use run::{Op, Run, Span, Step, StepId};

use super::Tracked;
use super::parse::parse;
use super::token::Tokens;
use crate::base::interface::{Stage, Type};
use declarations::Shape;

/// A run that takes more steps than this is given up. Lighting code stays far below it.
const MOST_STEPS: usize = 60_000;
/// Calls, blocks and expressions may be nested this deep, which any thread's stack can hold.
const MOST_DEPTH: usize = 120;

/// What a program is fed.
pub trait Inputs {
    /// A uniform by its GL name, or a number in the code by its own.
    fn uniform(&self, name: &str) -> Option<Vec<f64>>;
    fn attribute(&self, name: &str, corner: usize) -> Vec4;
    fn texel(&self, sampler: &str, place: Vec4) -> Vec4;
    /// The point lies in the middle of this many vertices.
    fn corners(&self) -> usize;
}

pub struct Program {
    units: Vec<(Stage, ast::TranslationUnit)>,
    /// The name and the type of each number in the code, by where it starts.
    numbers: FxHashMap<(Stage, usize), (Rc<str>, Type)>,
    /// It takes derivatives, so a run needs two others beside it.
    pub has_derivatives: bool,
}

impl Program {
    /// `stages` are in pipeline order, each with its text and the active tokens of that.
    pub fn new(stages: &[(Stage, &str, &Tokens)], numbers: &[Tracked]) -> Option<Self> {
        let mut units = Vec::new();
        for &(stage, text, tokens) in stages {
            units.push((stage, parse(stage, text, tokens).ok()?));
        }
        let mut by_start = FxHashMap::default();
        for number in numbers {
            for (stage, span) in &number.spans {
                by_start.insert((*stage, span.start), (number.name.into(), number.ty));
            }
        }
        let has_derivatives = stages.iter().any(|(_, text, _)| text.contains("dFd") || text.contains("fwidth"));
        Some(Self { units, numbers: by_start, has_derivatives })
    }

    /// `beside` has the runs one pixel to the right and one pixel up. It is `None` if the program cannot be followed.
    pub fn run(&self, inputs: &dyn Inputs, beside: Option<&[Run; 2]>) -> Option<Run> {
        let mut machine = Machine {
            program: self,
            inputs,
            beside,
            run: Run::default(),
            known_inputs: FxHashMap::default(),
            received: None,
            corner: 0,
            scope: Scope::default(),
            here: Span { stage: Stage::Vertex, start: 0, end: 0 },
            context: 0,
            node: 0,
            depth: 0,
        };
        let (first, later) = self.units.split_first()?;
        let mut corners = Vec::new();
        for corner in 0..inputs.corners() {
            machine.corner = corner;
            corners.push(machine.run_stage(first)?);
        }
        let mut handed_on = machine.interpolated(&corners);
        for unit in later {
            machine.received = Some(handed_on);
            handed_on = machine.run_stage(unit)?;
        }
        machine.run.output = machine.scope.color_output().and_then(Value::step);
        Some(machine.run)
    }
}

#[derive(Clone, Debug)]
enum Value {
    Step(StepId),
    Record(Rc<Vec<(SmolStr, Value)>>),
    Array(Rc<Vec<Value>>),
    /// A uniform by its GL name so far. Its parts are fetched only when they are read, since an array may be long.
    Uniform(Rc<str>, Shape),
}

impl Value {
    fn step(&self) -> Option<StepId> {
        match self {
            Self::Step(step) => Some(*step),
            Self::Array(elements) => elements.first()?.step(),
            _ => None,
        }
    }

    /// A member of a struct, or an element of an array.
    fn part(&self, index: usize) -> Option<&Self> {
        match self {
            Self::Record(members) => members.get(index).map(|member| &member.1),
            Self::Array(elements) => elements.get(index),
            _ => None,
        }
    }
}

/// What one stage hands to the next. Each value is listed under its name, and under its location if it has one.
type Varyings = Vec<(SmolStr, Value)>;

/// All that one stage has declared.
#[derive(Default)]
struct Scope<'a> {
    variables: Vec<(SmolStr, Value)>,
    /// The variables before this are globals, once `main` has started.
    globals: usize,
    /// The variables between the globals and this belong to callers, and are out of sight.
    frame: usize,
    structs: FxHashMap<SmolStr, Shape>,
    functions: Vec<&'a ast::FunctionDefinition>,
    /// The keys and the variable of each output.
    outputs: Vec<(Vec<SmolStr>, usize)>,
    /// What the outputs were at a geometry shader's first `EmitVertex`.
    emitted: Option<Varyings>,
}

impl Scope<'_> {
    fn find(&self, name: &str) -> Option<usize> {
        let in_sight = (self.frame..self.variables.len()).rev().chain((0..self.globals).rev());
        in_sight.into_iter().find(|&slot| self.variables[slot].0 == name)
    }

    fn varyings(&self) -> Varyings {
        let listed = |(keys, slot): &(Vec<SmolStr>, usize)| {
            keys.iter().map(|key| (key.clone(), self.variables[*slot].1.clone())).collect::<Vec<_>>()
        };
        self.outputs.iter().flat_map(listed).collect()
    }

    /// The output at location 0, or else the first.
    fn color_output(&self) -> Option<&Value> {
        let own = self.outputs.iter().filter(|(keys, _)| keys[0] != "gl_Position");
        let (_, slot) = own.min_by_key(|(keys, _)| keys[0] != "0")?;
        Some(&self.variables[*slot].1)
    }
}

struct Machine<'a> {
    program: &'a Program,
    inputs: &'a dyn Inputs,
    beside: Option<&'a [Run; 2]>,
    run: Run,
    known_inputs: FxHashMap<Rc<str>, StepId>,
    received: Option<Varyings>,
    corner: usize,
    scope: Scope<'a>,
    /// The code being run.
    here: Span,
    /// It stands for the calls and the turns of loops that have led here.
    context: u64,
    /// The address of the syntax being run.
    node: usize,
    depth: usize,
}

/// Mixes a number into a hash.
fn mixed(hash: u64, number: usize) -> u64 {
    (hash.rotate_left(23) ^ number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'a> Machine<'a> {
    fn run_stage(&mut self, (stage, unit): &'a (Stage, ast::TranslationUnit)) -> Option<Varyings> {
        self.scope = Scope::default();
        self.here = Span { stage: *stage, start: 0, end: 0 };
        self.declare_built_ins();
        for item in &unit.0 {
            match &item.content {
                ast::ExternalDeclarationData::FunctionDefinition(function) => self.scope.functions.push(function),
                ast::ExternalDeclarationData::Declaration(declaration) => self.declare(declaration)?,
                ast::ExternalDeclarationData::Preprocessor(_) => {}
            }
            self.scope.globals = self.scope.variables.len();
        }
        let main = *self.scope.functions.iter().find(|function| function.prototype.name.0 == "main")?;
        self.scope.frame = self.scope.globals;
        self.run_block(&main.statement.statement_list)?;
        Some(self.scope.emitted.take().unwrap_or_else(|| self.scope.varyings()))
    }

    /// The mean of what the vertex shader has written at each corner.
    fn interpolated(&mut self, corners: &[Varyings]) -> Varyings {
        let mean = |(index, (key, _)): (usize, &(SmolStr, Value))| {
            (key.clone(), self.mean(&corners.iter().map(|corner| &corner[index].1).collect::<Vec<_>>()))
        };
        corners[0].iter().enumerate().map(mean).collect()
    }

    fn mean(&mut self, values: &[&Value]) -> Value {
        let parts = |index: usize| values.iter().filter_map(|value| value.part(index)).collect::<Vec<_>>();
        match values[0] {
            _ if values.len() == 1 => values[0].clone(),
            Value::Record(members) => {
                let member = |(index, (name, _)): (usize, &(SmolStr, Value))| (name.clone(), self.mean(&parts(index)));
                Value::Record(Rc::new(members.iter().enumerate().map(member).collect()))
            }
            Value::Array(elements) => {
                Value::Array(Rc::new((0..elements.len()).map(|index| self.mean(&parts(index))).collect()))
            }
            _ => {
                let steps: Vec<StepId> = values.iter().filter_map(|value| value.step()).collect();
                let Some(&first) = steps.first() else { return values[0].clone() };
                let share = |index| steps.iter().map(|&step| self.run[step].value.at(index)).sum::<f32>();
                let value = Numbers::from_fn(self.run[first].value.ty, |index| share(index) / steps.len() as f32);
                Value::Step(self.add(Op::Interpolate, steps, value))
            }
        }
    }

    /// Runs `step` one level down, at that piece of syntax.
    fn at<N: ast::NodeContent, T>(
        &mut self,
        node: &ast::Node<N>,
        step: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.depth >= MOST_DEPTH || self.run.steps.len() > MOST_STEPS {
            return None;
        }
        let outer = (self.here, self.node);
        if let Some(span) = node.span {
            self.here.start = span.start().offset.into();
            self.here.end = span.end().offset.into();
        }
        self.node = std::ptr::from_ref(node).addr();
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        (self.here, self.node) = outer;
        outcome
    }

    fn key(&self, op: &Op) -> u64 {
        mixed(mixed(self.context, self.node), usize::from(matches!(op, Op::Store { .. })))
    }

    fn add(&mut self, op: Op, args: Vec<StepId>, value: Numbers) -> StepId {
        self.run.steps.push(Step { key: self.key(&op), op, args, span: self.here, value });
        self.run.steps.len() - 1
    }

    /// A step that passes a value on unchanged. A struct or an array takes none.
    fn passed_on(&mut self, op: Op, value: Value) -> Value {
        let Value::Step(step) = value else { return value };
        Value::Step(self.add(op, vec![step], self.run[step].value))
    }

    fn input(&mut self, name: Rc<str>, ty: Type) -> StepId {
        if let Some(&known) = self.known_inputs.get(&name) {
            return known;
        }
        let fed = self.inputs.uniform(&name).unwrap_or_default();
        let value = Numbers::from_fn(ty, |index| fed.get(index).map_or(0.0, |number| *number as f32));
        let step = self.add(Op::Input(Rc::clone(&name)), Vec::new(), value);
        self.known_inputs.insert(name, step);
        step
    }
}

#[cfg(test)]
mod tests;
