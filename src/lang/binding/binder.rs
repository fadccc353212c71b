//! What the rules share: the roles given so far, and the ways to follow a value through the graph.

use std::cell::OnceCell;

use super::{Binding, Meaning, Role, spellings};
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{Graph, Input, InputId, InputKind, NodeId, Op};
use crate::lang::glsl::name::Name;

pub struct Binder<'g> {
    pub graph: &'g Graph,
    pub inputs: &'g [Input],
    pub users: Vec<Vec<NodeId>>,
    /// For each node, whether the picture depends on it.
    pub in_use: Vec<bool>,
    /// For each input, all the words of its path and of the types around it.
    pub names: Vec<Name>,
    /// For each input, the words of the last part of its path.
    pub leaves: Vec<Name>,
    /// Filled in by [`super::anchors::stem`].
    pub stems: Vec<OnceCell<Vec<String>>>,
    pub bound: Vec<Binding>,
    pub is_settled: Vec<bool>,
}

impl<'g> Binder<'g> {
    pub fn new(graph: &'g Graph, inputs: &'g [Input]) -> Self {
        // A bare literal is named after its statement, which says little about the literal itself.
        let own =
            |input: &'g Input| if is_counted(&input.name) && input.ty.is_scalar() { "" } else { input.name.as_str() };
        let leaf = |input: &'g Input| own(input).rsplit('.').next().unwrap_or_default();
        let whole = |input: &'g Input| {
            if input.kind == InputKind::Number {
                leaf(input).to_owned()
            } else {
                format!("{} {}", input.owners, input.name)
            }
        };
        Self {
            graph,
            inputs,
            users: graph.users(),
            in_use: graph.in_use(),
            names: inputs.iter().map(|input| Name::new(&whole(input))).collect(),
            leaves: inputs.iter().map(|input| Name::new(leaf(input))).collect(),
            stems: vec![OnceCell::new(); inputs.len()],
            bound: vec![Binding::default(); inputs.len()],
            is_settled: vec![false; inputs.len()],
        }
    }

    /// Gives a role to an input that has none. If it has this one already, fills in the details that are open.
    /// Says whether the input now has the role.
    pub fn give(
        &mut self,
        id: InputId,
        meaning: impl Into<Meaning>,
        reason: impl Into<String>,
        node: Option<NodeId>,
    ) -> bool {
        let (meaning, input, binding) = (meaning.into(), &self.inputs[id], &mut self.bound[id]);
        if self.is_settled[id] {
            if binding.meaning.role == meaning.role {
                binding.meaning = binding.meaning.completed_by(meaning);
            }
        } else if meaning.role.suits(input.ty, input.kind == InputKind::Attribute) {
            (binding.meaning, binding.reason, binding.site) =
                (meaning, reason.into(), node.map(|node| self.graph[node].site));
            self.is_settled[id] = true;
        }
        self.is_settled[id] && binding.meaning.role == meaning.role
    }

    /// Replaces the role that an earlier rule gave, but never the user's.
    pub fn correct(&mut self, id: InputId, meaning: Meaning, reason: &str, node: NodeId) {
        self.is_settled[id] = self.bound[id].is_overruled;
        self.give(id, meaning, reason, Some(node));
    }

    /// A value that the source gives outranks a guess from a name, unless the name is a standard one.
    pub fn give_by_name(&mut self, id: InputId, meaning: impl Into<Meaning>) -> bool {
        let meaning = meaning.into();
        let is_outranked = self.inputs[id].has_initialiser && !spellings::is_standard(&self.leaves[id], meaning.role);
        if is_outranked && !self.is_settled[id] {
            if meaning.role.is_fed() {
                return false;
            }
            self.bound[id].keeps_own_value = true;
        }
        self.give(id, meaning, "its name", None)
    }

    pub fn role(&self, id: InputId) -> Role {
        self.bound[id].meaning.role
    }

    pub fn all(&self, keep: impl Fn(InputId, &Input) -> bool) -> Vec<InputId> {
        self.inputs.iter().enumerate().filter(|(id, input)| keep(*id, input)).map(|(id, _)| id).collect()
    }

    /// The uniforms and numbers that have no role yet.
    pub fn open(&self) -> Vec<InputId> {
        self.all(|id, input| !self.is_settled[id] && input.kind != InputKind::Attribute)
    }

    /// Drivers report every member of a struct as active once one of them is.
    pub fn is_unused(&self, id: InputId) -> bool {
        !self.graph.outputs.is_empty() && self.node_of(id).is_some_and(|node| !self.in_use[node])
    }

    /// `None` for an input that is known from reflection alone.
    pub fn node_of(&self, id: InputId) -> Option<NodeId> {
        self.graph.inputs.get(id).map(|input| input.node)
    }

    /// The nodes that carry the value of `start` on, through each user that `passes`. `start` comes first.
    pub fn spread(&self, start: NodeId, passes: impl Fn(NodeId, NodeId) -> bool) -> Vec<NodeId> {
        /// A value that is passed on more often than this has long since shown how it is used.
        const MOST_CARRIERS: usize = 48;
        let (mut carriers, mut next) = (vec![start], 0);
        while let Some(&carrier) = carriers.get(next) {
            for &user in self.users[carrier].iter().take(MOST_CARRIERS) {
                if carriers.len() < MOST_CARRIERS && passes(user, carrier) && !carriers.contains(&user) {
                    carriers.push(user);
                }
            }
            next += 1;
        }
        carriers
    }

    /// Whether `user` is `from` again, only resized, chosen among others or kept within bounds.
    pub fn repackages(&self, user: NodeId, from: NodeId) -> bool {
        let node = &self.graph[user];
        match &node.op {
            Op::Swizzle(_) | Op::Merge => true,
            Op::Construct => node.args[0] == from,
            Op::Select => node.args[0] != from,
            Op::Call(name) => {
                matches!(name.as_str(), "max" | "min" | "abs") || (name == "clamp" && node.args[0] == from)
            }
            _ => false,
        }
    }

    /// Each real use of a value: the node that uses it, and the repackaged value as that node has it.
    pub fn uses(&self, start: NodeId) -> Vec<(NodeId, NodeId)> {
        let carriers = self.spread(start, |user, from| self.repackages(user, from));
        let users = carriers
            .into_iter()
            .flat_map(|carrier| self.users[carrier].iter().take(64).map(move |&user| (user, carrier)));
        users.filter(|&(user, carrier)| !self.repackages(user, carrier)).collect()
    }

    pub fn uses_of(&self, id: InputId) -> Vec<(NodeId, NodeId)> {
        self.node_of(id).map(|node| self.uses(node)).unwrap_or_default()
    }

    /// The `mix` that an input is the factor of, if it is nothing else.
    pub fn blends(&self, id: InputId) -> Option<NodeId> {
        let uses = self.uses_of(id);
        let is_factor = |&(user, own): &(NodeId, NodeId)| {
            self.graph[user].callee() == "mix" && self.graph[user].args.last() == Some(&own)
        };
        uses.first().map(|first| first.0).filter(|_| uses.iter().all(is_factor))
    }

    /// The inputs that the value of `node` is worked out from, if it is a short formula of inputs and constants alone.
    pub fn formula_inputs(&self, node: NodeId) -> Option<Vec<InputId>> {
        let (mut found, mut work) = (Vec::new(), vec![node]);
        for _ in 0..24 {
            let Some(next) = work.pop() else { return Some(found) };
            match &self.graph[next].op {
                Op::Input(id) if self.inputs[*id].kind == InputKind::Attribute => return None,
                Op::Input(id) if !found.contains(id) => found.push(*id),
                Op::BuiltIn(_) | Op::Counter | Op::Unknown => return None,
                _ => work.extend(self.graph[next].args.iter().rev()),
            }
        }
        None
    }

    /// The one input that a formula is about: its only uniform, or else its first number that is not a mere constant.
    pub fn subject(&self, node: NodeId) -> Option<InputId> {
        let (uniforms, numbers): (Vec<_>, Vec<_>) =
            self.formula_inputs(node)?.into_iter().partition(|&id| self.inputs[id].kind == InputKind::Uniform);
        match uniforms[..] {
            [] => numbers.iter().find(|&&id| !is_counted(&self.inputs[id].name)).or(numbers.first()).copied(),
            [only] => Some(only),
            _ => None,
        }
    }
}
