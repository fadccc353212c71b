//! The steps that a program has taken.

use std::cell::OnceCell;
use std::ops::{Index, Range};
use std::rc::Rc;

use glsl_lang::ast::SmolStr;
use rustc_hash::FxHashMap;

use super::Numbers;
use crate::base::interface::Stage;

pub type StepId = usize;

/// Some bytes of the text of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub stage: Stage,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// A uniform, an attribute or a number in the code, by its name.
    Input(Rc<str>),
    Constant,
    /// A variable, or a part of one, is read.
    Read,
    /// A variable is given a value. The span is that of the whole assignment, or of a declaration's name.
    Store {
        name: SmolStr,
        is_declaration: bool,
    },
    /// A value comes out of a function, or out of `?:`.
    Result,
    /// The mean of a vertex shader's output at several corners.
    Interpolate,
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare,
    Call(SmolStr),
    /// A texture is read, with the name of its sampler.
    Lookup(Rc<str>),
    Construct,
    /// Components are picked, starting with this one.
    Swizzle(u8),
    /// Some components of the first argument are replaced by the second.
    Replace,
    Other,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    pub args: Vec<StepId>,
    pub value: Numbers,
    pub span: Span,
    /// It is the same for the same step in another run of the program, whatever branches were taken before.
    pub key: u64,
}

impl Step {
    /// The name of the built-in function that it calls, or nothing.
    pub fn callee(&self) -> &str {
        if let Op::Call(name) = &self.op { name } else { "" }
    }

    /// Whether its value is that of its only argument.
    pub fn is_copy(&self) -> bool {
        matches!(self.op, Op::Read | Op::Store { .. } | Op::Result)
    }

    pub fn is_store(&self) -> bool {
        matches!(self.op, Op::Store { .. })
    }
}

/// A step comes after its arguments.
#[derive(Debug, Default)]
pub struct Run {
    pub steps: Vec<Step>,
    /// The colour. It is `None` if the fragment shader has no output.
    pub output: Option<StepId>,
    /// What the last stage before the fragment shader has written to `gl_Position`.
    pub position: glam::Vec4,
    /// The conditions of the branches and the loops.
    pub conditions: Vec<StepId>,
    by_key: OnceCell<FxHashMap<u64, StepId>>,
}

impl Index<StepId> for Run {
    type Output = Step;

    fn index(&self, id: StepId) -> &Step {
        &self.steps[id]
    }
}

impl Run {
    pub fn ids(&self) -> Range<StepId> {
        0..self.steps.len()
    }

    pub fn color(&self) -> glam::Vec4 {
        let Some(value) = self.output.map(|output| self[output].value) else { return glam::Vec4::ZERO };
        if value.ty.rows() == 4 { value.vec4() } else { value.vec4().with_w(1.0) }
    }

    /// The step with that key, if this run has taken it.
    pub fn find(&self, key: u64) -> Option<StepId> {
        let by_key = self.by_key.get_or_init(|| self.ids().map(|id| (self[id].key, id)).collect());
        by_key.get(&key).copied()
    }

    /// The value that a step of another run has here.
    pub fn value_of(&self, step: &Step) -> Option<Numbers> {
        self.find(step.key).map(|id| self[id].value)
    }

    /// The step, and then each that it is a copy of.
    pub fn copies(&self, id: StepId) -> impl Iterator<Item = StepId> {
        std::iter::successors(Some(id), |&id| self[id].is_copy().then(|| self[id].args[0]))
    }

    /// The step that has worked the value out.
    pub fn origin(&self, id: StepId) -> StepId {
        self.copies(id).last().unwrap_or(id)
    }

    /// For each step, whether one of `roots` is made from it. The search does not go past the steps that `stops` at.
    pub fn behind(&self, roots: impl IntoIterator<Item = StepId>, stops: impl Fn(&Step) -> bool) -> Vec<bool> {
        let mut is_behind = vec![false; self.steps.len()];
        for root in roots {
            is_behind[root] = true;
        }
        for (id, step) in self.steps.iter().enumerate().rev() {
            if is_behind[id] && !stops(step) {
                for &arg in &step.args {
                    is_behind[arg] = true;
                }
            }
        }
        is_behind
    }
}
