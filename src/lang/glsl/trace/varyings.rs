//! What one stage hands to the next, and what the next reads that no stage has written.

use std::rc::Rc;

use glsl_lang::ast::SmolStr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Shape, Tracer, Value};
use crate::base::interface::{Stage, user_spelling};
use crate::lang::glsl::graph::{Color, NodeId, Op, Unwritten};

pub(super) struct Output {
    /// An output is found by its location, if it has one, and by its name or that of its block.
    pub keys: Vec<SmolStr>,
    pub slot: usize,
    /// The value that it had when it was declared.
    pub initial: Value,
}

pub(super) struct Varyings {
    /// The outputs are listed under each of their keys.
    values: FxHashMap<SmolStr, Value>,
    /// The parts of them that were declared and never assigned to.
    unset: FxHashSet<NodeId>,
}

impl Varyings {
    /// A block may have an instance name in one stage and none in the other, so a member is looked for by its own name too.
    fn find(&self, keys: &[SmolStr], shape: &Shape) -> Option<Value> {
        if let Some(value) = keys.iter().find_map(|key| self.values.get(key)) {
            return Some(value.clone());
        }
        match shape {
            Shape::Array(element) => self.find(keys, element),
            Shape::Struct(_, members) => {
                let member = |name: &SmolStr| Some((name.clone(), self.values.get(name)?.clone()));
                members.iter().map(|(name, ..)| member(name)).collect::<Option<_>>().map(Value::Record)
            }
            Shape::Plain(_) => self.values.values().find_map(|value| match value {
                Value::Record(members) => {
                    members.iter().find(|member| keys.contains(&member.0)).map(|own| own.1.clone())
                }
                _ => None,
            }),
        }
    }
}

impl Tracer<'_, '_> {
    pub(super) fn color(&self, output: &Output) -> Option<Color> {
        let (&Value::Node(declared), &Value::Node(node)) = (&output.initial, self.variables.get(output.slot)) else {
            return None;
        };
        let location = output.keys.first()?.parse().ok();
        Some(Color { name: output.keys.last()?.clone(), location, declared, node })
    }

    pub(super) fn hand_on(&self) -> Varyings {
        let mut varyings = Varyings { values: FxHashMap::default(), unset: FxHashSet::default() };
        for output in &self.outputs {
            let value = self.variables.get(output.slot);
            varyings.values.extend(output.keys.iter().map(|key| (key.clone(), value.clone())));
            let initial = output.initial.leaves();
            let is_unset = |leaf: &NodeId| initial.contains(leaf) && self.graph[*leaf].op == Op::Unknown;
            varyings.unset.extend(value.leaves().into_iter().filter(is_unset));
        }
        varyings
    }

    /// The value of an input of a stage that has another before it.
    pub(super) fn receive(&mut self, name: &str, keys: &[SmolStr], shape: &Shape) -> Value {
        let found = self.received.as_ref().and_then(|received| received.find(keys, shape));
        let is_declared = found.is_some();
        let value = found.unwrap_or_else(|| self.blank(shape));
        if !name.starts_with("gl_") {
            self.note_unwritten(name, &value, is_declared);
        }
        // The stages between vertex and fragment see an array, with one element for each corner.
        match (value, self.site.stage) {
            (value, Stage::Fragment) | (value @ Value::Array(_), _) => value,
            (value, _) => Value::Array(Rc::new(value)),
        }
    }

    fn note_unwritten(&mut self, path: &str, value: &Value, is_declared: bool) {
        match value {
            Value::Array(element) => self.note_unwritten(path, element, is_declared),
            Value::Record(members) => {
                for (name, member) in members.iter() {
                    self.note_unwritten(&format!("{path}.{name}"), member, is_declared);
                }
            }
            &Value::Node(node) => {
                if !is_declared || self.received.as_ref().is_some_and(|received| received.unset.contains(&node)) {
                    self.graph.unwritten.push(Unwritten {
                        name: user_spelling(path),
                        node,
                        site: self.site,
                        is_declared,
                    });
                }
            }
        }
    }
}
