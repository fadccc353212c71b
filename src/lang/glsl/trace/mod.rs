//! Builds the [`Graph`] by running each stage's `main` on symbols instead of numbers.

mod calls;
mod declarations;
mod expressions;
mod loops;
mod statements;
mod stepping;
mod variables;
mod varyings;
mod writes;

use std::ops::Range;
use std::rc::Rc;

use glsl_lang::ast::{self, SmolStr};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Input, InputId, InputKind, Node, NodeId, Op};
use super::parse::parse;
use super::token::Tokens;
use super::{Lost, Site};
use crate::base::interface::{Stage, Type};
use crate::base::stack::on_deep_stack;
use variables::{Value, Variables};
use varyings::{Output, Varyings};

/// Inlining can grow without bound, as in a ray marcher. Lighting code stays far below this.
const MOST_STEPS: usize = 400_000;
/// Calls, blocks and expressions inside one another.
const MOST_DEPTH: usize = 2_000;

/// A number in the code that is to be followed like a uniform.
pub struct Tracked<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub value: &'a [f64],
    /// Each place where it stands, or where a macro for it does.
    pub spans: Vec<(Stage, Range<usize>)>,
}

/// Traces `stages`, given in pipeline order, each with its text and the active tokens of that.
pub fn trace(stages: &[(Stage, &str, &Tokens)], numbers: &[Tracked]) -> Result<Graph, Lost> {
    on_deep_stack(|| trace_here(stages, numbers)).unwrap_or_else(|| {
        Err(Lost { site: Site { stage: Stage::Fragment, offset: 0 }, reason: "the analysis failed".into() })
    })
}

fn trace_here(stages: &[(Stage, &str, &Tokens)], numbers: &[Tracked]) -> Result<Graph, Lost> {
    let units = stages
        .iter()
        .map(|&(stage, text, tokens)| Ok((stage, parse(stage, text, tokens)?)))
        .collect::<Result<Vec<_>, _>>()?;
    let mut graph = Graph::default();
    let mut inputs = FxHashMap::default();
    let mut handed_on = None;
    for (stage, unit) in &units {
        let spans = numbers.iter().flat_map(|number| number.spans.iter().map(move |span| (span, number)));
        let mut tracer = Tracer {
            graph: &mut graph,
            inputs: &mut inputs,
            numbers: spans.filter(|(span, _)| span.0 == *stage).map(|(span, number)| (span.1.start, number)).collect(),
            site: Site { stage: *stage, offset: 0 },
            received: handed_on.take(),
            outputs: Vec::new(),
            variables: Variables::default(),
            structs: FxHashMap::default(),
            functions: FxHashMap::default(),
            calls: Vec::new(),
            function_names: FxHashMap::default(),
            nest: Default::default(),
            conditions: Vec::new(),
            exits: Vec::new(),
            steps: 0,
            depth: 0,
        };
        handed_on = Some(tracer.run(unit)?);
    }
    Ok(graph)
}

#[derive(Clone, Debug)]
enum Shape {
    Plain(Type),
    Struct(SmolStr, Rc<[(SmolStr, Shape, Site)]>),
    Array(Rc<Shape>),
}

struct Tracer<'t, 'a> {
    graph: &'t mut Graph,
    inputs: &'t mut FxHashMap<(String, u8), InputId>,
    numbers: FxHashMap<usize, &'t Tracked<'t>>,
    /// The code being run.
    site: Site,
    received: Option<Varyings>,
    outputs: Vec<Output>,
    variables: Variables,
    structs: FxHashMap<SmolStr, Shape>,
    functions: FxHashMap<SmolStr, Vec<&'a ast::FunctionDefinition>>,
    /// The functions being run, each with the slot of its result.
    calls: Vec<(&'a ast::FunctionDefinition, usize)>,
    /// The names in each function, once a loop has needed them.
    function_names: FxHashMap<SmolStr, Rc<[writes::Names]>>,
    nest: loops::Nest,
    /// Those of the branches being run.
    conditions: Vec<NodeId>,
    /// The conditions of each `break`, `continue` and `return` in the loops being run.
    exits: Vec<NodeId>,
    steps: usize,
    depth: usize,
}

impl<'a> Tracer<'_, 'a> {
    fn run(&mut self, unit: &'a ast::TranslationUnit) -> Result<Varyings, Lost> {
        let unset = self.unknown();
        let position = self.variables.declare("gl_Position".into(), unset);
        let unset = self.unknown();
        let depth = self.variables.declare("gl_FragDepth".into(), unset);
        for item in &unit.0 {
            match &item.content {
                ast::ExternalDeclarationData::FunctionDefinition(function) => {
                    self.functions.entry(function.prototype.name.0.clone()).or_default().push(function);
                }
                ast::ExternalDeclarationData::Declaration(declaration) => self.declare(declaration),
                ast::ExternalDeclarationData::Preprocessor(_) => {}
            }
        }
        if !self.functions.contains_key("main") {
            return Err(Lost { site: self.site, reason: "the analysis finds no `main`".into() });
        }
        self.call("main", &[]);
        if self.is_exhausted() {
            return Err(Lost {
                site: self.site,
                reason: "the program is too large to follow once its calls are inlined".into(),
            });
        }
        match (self.site.stage, self.variables.get(position)) {
            (Stage::Fragment, _) => {
                let written = self.outputs.iter().filter_map(|output| self.variables.get(output.slot).node());
                let depth = self.variables.get(depth).node().filter(|&node| !self.graph[node].args.is_empty());
                self.graph.outputs.extend(depth);
                self.graph.outputs.extend(written);
                self.graph.colors = self.outputs.iter().filter_map(|output| self.color(output)).collect();
            }
            (_, &Value::Node(node)) if self.graph[node].op != Op::Unknown => self.graph.position = Some(node),
            _ => {}
        }
        Ok(self.hand_on())
    }

    fn is_exhausted(&self) -> bool {
        self.steps > MOST_STEPS
    }

    /// Runs `step` one level down, unless the budget is spent.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += if self.depth < MOST_DEPTH { 1 } else { MOST_STEPS };
        if self.is_exhausted() {
            return None;
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        Some(outcome)
    }

    fn site_of<T: ast::NodeContent>(&self, node: &ast::Node<T>) -> Site {
        Site { offset: node.span.map_or(self.site.offset, |span| span.start().offset.into()), ..self.site }
    }

    fn add(&mut self, op: Op, args: Vec<NodeId>, ty: Type) -> NodeId {
        self.graph.work += self.nest.runs;
        self.graph.nodes.push(Node { op, args, ty, site: self.site });
        self.graph.nodes.len() - 1
    }

    fn unknown(&mut self) -> Value {
        Value::Node(self.add(Op::Unknown, Vec::new(), Type::Other))
    }

    /// The node of an input, which is shared by all stages that declare it. `input.node` is filled in here.
    fn input(&mut self, input: Input) -> NodeId {
        let key = (input.name.clone(), input.kind as u8);
        if let Some(&known) = self.inputs.get(&key) {
            let known = &mut self.graph.inputs[known];
            known.has_initialiser |= input.has_initialiser;
            if input.kind != InputKind::Number {
                known.sites.extend(input.sites);
            }
            return known.node;
        }
        let id = self.graph.inputs.len();
        let node = self.add(Op::Input(id), Vec::new(), input.ty);
        self.graph.inputs.push(Input { node, ..input });
        self.inputs.insert(key, id);
        node
    }

    /// Combines two values of one shape, leaf by leaf. With a condition it is a choice, and otherwise a mixture.
    fn join(&mut self, condition: Option<NodeId>, first: &Value, second: &Value) -> Value {
        match (first, second) {
            (Value::Node(a), Value::Node(b)) if a != b => {
                let ty = if self.graph[*a].ty == Type::Other { self.graph[*b].ty } else { self.graph[*a].ty };
                let op = if condition.is_some() { Op::Select } else { Op::Merge };
                Value::Node(self.add(op, condition.into_iter().chain([*a, *b]).collect(), ty))
            }
            (Value::Record(a), Value::Record(b)) if a.len() == b.len() && !Rc::ptr_eq(a, b) => Value::Record(
                a.iter().zip(b.iter()).map(|(a, b)| (a.0.clone(), self.join(condition, &a.1, &b.1))).collect(),
            ),
            (Value::Array(a), Value::Array(b)) => Value::Array(Rc::new(self.join(condition, a, b))),
            (Value::Node(_), Value::Record(_) | Value::Array(_)) => second.clone(),
            _ => first.clone(),
        }
    }
}
