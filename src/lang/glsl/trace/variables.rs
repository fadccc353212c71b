//! The variables in scope while tracing, with a journal so that a branch can be run and then taken back.

use std::rc::Rc;

use glsl_lang::ast::SmolStr;
use rustc_hash::FxHashMap;

use crate::lang::glsl::graph::NodeId;

#[derive(Clone, Debug)]
pub enum Value {
    Node(NodeId),
    Record(Rc<[(SmolStr, Value)]>),
    /// An array is held as one typical element.
    Array(Rc<Value>),
}

impl Value {
    pub fn node(&self) -> Option<NodeId> {
        match self {
            Self::Node(node) => Some(*node),
            Self::Array(element) => element.node(),
            Self::Record(_) => None,
        }
    }

    /// All the nodes that it is made of.
    pub fn leaves(&self) -> Vec<NodeId> {
        match self {
            Self::Node(node) => vec![*node],
            Self::Array(element) => element.leaves(),
            Self::Record(members) => members.iter().flat_map(|(_, member)| member.leaves()).collect(),
        }
    }
}

#[derive(Default)]
pub struct Variables {
    slots: Vec<(SmolStr, Value)>,
    /// The slots of each name, the innermost last.
    named: FxHashMap<SmolStr, Vec<usize>>,
    /// The slots before this are globals.
    globals: Option<usize>,
    /// The slots between the globals and this belong to callers, and are out of sight.
    frame: usize,
    /// Each write, with the value that it replaced.
    journal: Vec<(usize, Value)>,
}

/// A point in time to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    slots: usize,
    frame: usize,
    journal: usize,
}

impl Variables {
    pub fn declare(&mut self, name: SmolStr, value: Value) -> usize {
        self.named.entry(name.clone()).or_default().push(self.slots.len());
        self.slots.push((name, value));
        self.slots.len() - 1
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let is_global = |slot: usize| self.globals.is_none_or(|globals| slot < globals);
        self.named.get(name)?.iter().rev().copied().find(|&slot| slot >= self.frame || is_global(slot))
    }

    pub fn find_global(&self, name: &str) -> Option<usize> {
        self.named.get(name)?.first().copied().filter(|&slot| self.globals.is_none_or(|globals| slot < globals))
    }

    pub fn get(&self, slot: usize) -> &Value {
        &self.slots[slot].1
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        let before = std::mem::replace(&mut self.slots[slot].1, value);
        self.journal.push((slot, before));
    }

    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), frame: self.frame, journal: self.journal.len() }
    }

    /// Hides the caller's locals until the returned mark is left.
    pub fn enter_function(&mut self) -> Mark {
        let mark = self.mark();
        self.globals.get_or_insert(mark.slots);
        self.frame = mark.slots;
        mark
    }

    /// Forgets the variables declared since `mark`.
    pub fn leave(&mut self, mark: Mark) {
        for (name, _) in self.slots.drain(mark.slots..) {
            self.named.get_mut(&name).and_then(Vec::pop);
        }
        self.frame = mark.frame;
        if self.frame == 0 {
            self.globals = None;
        }
    }

    /// Takes back all that happened since `mark`, and returns what the older variables had become.
    pub fn roll_back(&mut self, mark: Mark) -> FxHashMap<usize, Value> {
        self.leave(mark);
        let mut changed = FxHashMap::default();
        for (slot, before) in self.journal.drain(mark.journal..).rev().filter(|write| write.0 < mark.slots) {
            let after = std::mem::replace(&mut self.slots[slot].1, before);
            changed.entry(slot).or_insert(after);
        }
        changed
    }
}
