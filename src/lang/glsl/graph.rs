//! How values flow through a program: one graph over all stages, with every call inlined.
//!
//! An array is treated as its one typical element, and a loop as its one typical turn. A node comes after its arguments.

use std::ops::Index;

use glsl_lang::ast::SmolStr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Site;
use crate::base::interface::{Stage, Type};

pub type NodeId = usize;
pub type InputId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Uniform,
    /// An input of the first stage that was traced.
    Attribute,
    /// A literal in the code.
    Number,
}

#[derive(Clone, Debug)]
pub struct Input {
    /// The name is as GL has it, with empty brackets for each array: `lights[].color`.
    pub name: String,
    pub kind: InputKind,
    pub ty: Type,
    /// The names of the struct and block types around it.
    pub owners: String,
    pub has_initialiser: bool,
    /// A number's value.
    pub value: Vec<f64>,
    /// Where it is declared: the member if it is one, and then the variable that holds it.
    pub sites: Vec<Site>,
    pub node: NodeId,
}

impl Input {
    pub fn is_in_array(&self) -> bool {
        self.name.contains("[]")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Input(InputId),
    Constant(f64),
    /// `gl_FragCoord` and its kin.
    BuiltIn(SmolStr),
    /// The variable that a `for` loop counts with. Its argument is the first value.
    Counter,
    Negate,
    Not,
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare(Comparison),
    And,
    Or,
    BitAnd,
    ShiftLeft,
    Call(SmolStr),
    Construct,
    /// The first component that it picks. The node's type says how many there are.
    Swizzle(u8),
    /// A column of a matrix or a component of a vector, and the index.
    Element,
    /// The condition, the value if it holds, and the value if not.
    Select,
    /// Some mixture of the arguments: a vector with a component replaced, or the elements of an array.
    Merge,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub args: Vec<NodeId>,
    pub ty: Type,
    pub site: Site,
}

impl Node {
    /// The name of the built-in function that it calls, or nothing.
    pub fn callee(&self) -> &str {
        if let Op::Call(name) = &self.op { name } else { "" }
    }

    pub fn is_lookup(&self) -> bool {
        let callee = self.callee();
        callee.starts_with("tex") && callee != "textureSize" && self.args.len() >= 2
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub inputs: Vec<Input>,
    /// What is written to `gl_Position`.
    pub position: Option<NodeId>,
    /// What the fragment shader writes, and the conditions under which it discards.
    pub outputs: Vec<NodeId>,
    /// The fragment shader's outputs that are not arrays.
    pub colors: Vec<Color>,
    /// The functions that are called.
    pub functions: FxHashSet<SmolStr>,
    /// How each loop that runs ends, by the site of its keyword.
    pub loops: FxHashMap<Site, Ending>,
    /// For each stage, the most turns that all its counted loops can take together.
    pub counted_turns: FxHashMap<Stage, f64>,
    /// An estimate of the operations that one vertex and one pixel take.
    pub work: f64,
    /// Pairs of a node and another that it depends on, though that is not among its arguments: a value from the turn
    /// before, a condition that ends a loop, or the index of an array.
    pub side_inputs: Vec<(NodeId, NodeId)>,
    pub unwritten: Vec<Unwritten>,
    /// The names of the uniforms that are members of blocks.
    pub block_members: FxHashSet<String>,
}

#[derive(Clone, Debug)]
pub struct Color {
    pub name: SmolStr,
    pub location: Option<usize>,
    /// Its value before anything is written to it, which has its type.
    pub declared: NodeId,
    pub node: NodeId,
}

/// How sure a loop is to end, the surest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// Its turns are known and few enough, as long as these numbers in the code stay as they are.
    Counted(Vec<InputId>),
    /// It counts toward a bound, which may be far off.
    Bounded,
    /// It is bounded, but runs inside this loop, which may not be.
    Inside(Site),
    Unknown,
}

/// An input of a stage that the stage before it does not write.
#[derive(Clone, Debug)]
pub struct Unwritten {
    pub name: String,
    pub node: NodeId,
    /// The input's declaration.
    pub site: Site,
    /// The stage before has such an output, but never assigns to it.
    pub is_declared: bool,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

/// The most turns that a pixel or a vertex may take. It is enough for a path tracer, and little enough for a small
/// batch of the picture to get through on any GPU before its watchdog strikes.
pub const MOST_TURNS: u32 = 1_000_000;

/// Evaluation gives up below this depth. Conditions and unit conversions are far shallower.
const EVALUATION_DEPTH: u8 = 9;

impl Graph {
    pub fn input_at(&self, id: NodeId) -> Option<InputId> {
        if let Op::Input(input) = self[id].op { Some(input) } else { None }
    }

    /// For each node, the nodes that take it as an argument.
    pub fn users(&self) -> Vec<Vec<NodeId>> {
        let mut users = vec![Vec::new(); self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate() {
            for &arg in &node.args {
                users[arg].push(id);
            }
        }
        users
    }

    /// The nodes that `roots` depend on. A branch is left out when `decide` knows which way its condition goes.
    pub fn reaching(
        &self,
        roots: impl IntoIterator<Item = NodeId>,
        decide: impl Fn(NodeId) -> Option<bool>,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        for root in roots {
            reached[root] = true;
        }
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if !reached[id] {
                continue;
            }
            let decided = if node.op == Op::Select { decide(node.args[0]) } else { None };
            match decided {
                Some(holds) => reached[node.args[if holds { 1 } else { 2 }]] = true,
                None => {
                    for &arg in &node.args {
                        reached[arg] = true;
                    }
                }
            }
        }
        reached
    }

    /// For each node, whether the picture can depend on it, in any turn of any loop.
    pub fn in_use(&self) -> Vec<bool> {
        self.behind(self.outputs.iter().copied().chain(self.position))
    }

    /// For each node, whether one of `roots` can depend on it, by its arguments or by its side inputs.
    pub fn behind(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut side_inputs: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        for &(node, input) in &self.side_inputs {
            side_inputs.entry(node).or_default().push(input);
        }
        let mut reached = vec![false; self.nodes.len()];
        let mut work: Vec<NodeId> = roots.into_iter().collect();
        while let Some(node) = work.pop() {
            if !reached[node] {
                reached[node] = true;
                work.extend(self[node].args.iter().chain(side_inputs.get(&node).into_iter().flatten()));
            }
        }
        reached
    }

    pub fn constant(&self, id: NodeId) -> Option<f64> {
        self.evaluate(id, &|_| None)
    }

    /// The value of a scalar, or of a vector with equal components, given the nodes that `known` has a value for.
    pub fn evaluate(&self, id: NodeId, known: &dyn Fn(NodeId) -> Option<f64>) -> Option<f64> {
        self.evaluate_to(EVALUATION_DEPTH, id, known)
    }

    fn evaluate_to(&self, depth: u8, id: NodeId, known: &dyn Fn(NodeId) -> Option<f64>) -> Option<f64> {
        if let Some(value) = known(id) {
            return Some(value);
        }
        let node = &self[id];
        let depth = depth.checked_sub(1)?;
        let arg = |index: usize| self.evaluate_to(depth, *node.args.get(index)?, known);
        Some(match &node.op {
            Op::Constant(value) => *value,
            Op::Input(input) => {
                let (first, rest) = self.inputs[*input].value.split_first()?;
                rest.iter().all(|other| other == first).then_some(*first)?
            }
            Op::Negate => -arg(0)?,
            Op::Not => f64::from(arg(0)? == 0.0),
            Op::Add => arg(0)? + arg(1)?,
            Op::Subtract => arg(0)? - arg(1)?,
            Op::Multiply => arg(0)? * arg(1)?,
            Op::Divide if node.ty.is_real() => arg(0)? / arg(1)?,
            Op::Divide => (arg(0)? / arg(1)?).trunc(),
            Op::Compare(Comparison::Less) => f64::from(arg(0)? < arg(1)?),
            Op::Compare(Comparison::LessOrEqual) => f64::from(arg(0)? <= arg(1)?),
            Op::Compare(Comparison::Equal) => f64::from(arg(0)? == arg(1)?),
            Op::And | Op::Or => {
                let decisive = node.op == Op::Or;
                let sides = [arg(0), arg(1)].map(|side| side.map(|value| value != 0.0));
                f64::from(if sides.contains(&Some(decisive)) { decisive } else { sides[0].and(sides[1])? })
            }
            Op::BitAnd => (arg(0)? as i64 & arg(1)? as i64) as f64,
            Op::ShiftLeft => arg(0)? * arg(1)?.exp2(),
            Op::Construct if node.args.len() == 1 && node.ty.is_real() => arg(0)?,
            Op::Construct if node.args.len() == 1 => arg(0)?.trunc(),
            Op::Call(name) => match name.as_str() {
                "cos" => arg(0)?.cos(),
                "acos" => arg(0)?.acos(),
                "radians" => arg(0)?.to_radians(),
                "degrees" => arg(0)?.to_degrees(),
                "abs" => arg(0)?.abs(),
                "min" => arg(0)?.min(arg(1)?),
                "max" => arg(0)?.max(arg(1)?),
                "clamp" => arg(0)?.max(arg(1)?).min(arg(2)?),
                _ => return None,
            },
            _ => return None,
        })
    }
}
