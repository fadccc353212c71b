//! What the rules read: the program, the decisions so far, and the ways to follow a value through the graph.

use std::cell::{Cell, OnceCell};

use super::decide::Decision;
use super::evidence::{Evidence, Strength};
use super::meaning::Meaning;
use super::outcome::{Binding, Choice};
use super::role::Role;
use super::spellings;
use crate::base::interface::is_counted;
use crate::lang::glsl::graph::{Graph, Input, InputId, InputKind, NodeId, Op};
use crate::lang::glsl::name::{Name, is_one_of};

/// A value that is passed on more often than this has most likely shown how it is used.
const MOST_CARRIERS: usize = 48;
const MOST_USERS: usize = 64;
const MOST_FORMULA_NODES: usize = 24;
const MOST_LOOKUPS: usize = 8;

/// A limit on a search, which keeps binding quick on very large shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Budget {
    #[strum(to_string = "it has too many uses to follow them all")]
    Uses,
    #[strum(to_string = "it is in a formula that is too long to follow")]
    Formula,
    #[strum(to_string = "it is one of too many vectors that meet in one place")]
    Readings,
    #[strum(to_string = "it is in a product of too many matrices to follow")]
    Factors,
    #[strum(to_string = "the shader has too many switches to try them all")]
    Switches,
}

/// What is known of an input besides its role. [`Binding`] describes each field.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub light: Option<usize>,
    pub start: Vec<f64>,
    pub choices: Vec<Choice>,
    pub covers: Vec<usize>,
    pub is_doubtful: bool,
}

/// One real use of a value.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub user: NodeId,
    /// The argument of `user` that holds the value, perhaps repackaged.
    pub carrier: NodeId,
}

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
    pub traits: Vec<Traits>,
    stems: Vec<OnceCell<Vec<String>>>,
    decisions: Vec<Decision>,
    /// For each input, a budget that ran out in a search that might have told more about it.
    exhausted: Vec<Cell<Option<Budget>>>,
}

fn leaf_name(input: &Input) -> Name {
    // A bare literal is named after its statement, which says little about the literal itself.
    if is_counted(&input.name) && input.ty.is_scalar() {
        return Name::default();
    }
    Name::new(input.name.rsplit('.').next().unwrap_or_default())
}

fn whole_name(input: &Input) -> Name {
    if input.kind == InputKind::Number {
        return leaf_name(input);
    }
    Name::new(&format!("{} {}", input.owners, input.name))
}

impl<'g> Binder<'g> {
    pub fn new(graph: &'g Graph, inputs: &'g [Input]) -> Self {
        Self {
            graph,
            inputs,
            users: graph.users(),
            in_use: graph.in_use(),
            names: inputs.iter().map(whole_name).collect(),
            leaves: inputs.iter().map(leaf_name).collect(),
            traits: vec![Traits::default(); inputs.len()],
            stems: vec![OnceCell::new(); inputs.len()],
            decisions: vec![Decision::default(); inputs.len()],
            exhausted: vec![Cell::new(None); inputs.len()],
        }
    }

    /// Decides afresh with this evidence added, and returns the part of it that the decisions agree with.
    pub fn weigh(&mut self, evidence: impl IntoIterator<Item = Evidence>) -> Vec<Evidence> {
        let mut evidence: Vec<Evidence> = evidence.into_iter().collect();
        for piece in &evidence {
            self.decisions[piece.input].add(&self.inputs[piece.input], piece.clone());
        }
        evidence.retain(|piece| self.is_decided(piece.input) && self.role(piece.input) == piece.meaning.role);
        for piece in &evidence {
            let traits = &mut self.traits[piece.input];
            traits.light = traits.light.or(piece.light);
        }
        evidence
    }

    /// The evidence of an input's name, for a meaning that the name suggests.
    pub fn named(&self, id: InputId, meaning: impl Into<Meaning>) -> Evidence {
        let meaning = meaning.into();
        let is_standard = spellings::is_standard(&self.leaves[id], meaning.role);
        let strength = if is_standard { Strength::StandardName } else { Strength::Name };
        Evidence::new(id, meaning, strength, "its name")
    }

    pub fn binding(&self, id: InputId) -> Binding {
        let input = &self.inputs[id];
        let decision = &self.decisions[id];
        let node = decision.strongest().and_then(|evidence| evidence.node);
        let traits = self.traits[id].clone();
        Binding {
            meaning: decision.meaning(),
            reason: self.reason(id),
            site: node.map(|node| self.graph[node].site),
            light: traits.light,
            start: traits.start,
            choices: traits.choices,
            is_doubtful: traits.is_doubtful,
            is_unused: input.kind != InputKind::Number && self.is_unused(id),
            is_overruled: decision.strength() == Some(Strength::User),
            keeps_own_value: input.has_initialiser && decision.strength() == Some(Strength::Name),
            covers: traits.covers,
        }
    }

    fn reason(&self, id: InputId) -> String {
        let decision = &self.decisions[id];
        // A longer search finds only more uses, and those would not outrank a use that has been found already.
        let could_change = decision.strength() < Some(Strength::Use);
        let exhausted = self.exhausted[id].get().filter(|_| could_change);
        match (decision.strongest(), exhausted) {
            (Some(evidence), Some(budget)) => format!("{} ({budget})", evidence.reason),
            (Some(evidence), None) => evidence.reason.clone(),
            (None, Some(budget)) => format!("nothing was found that says what it is ({budget})"),
            (None, None) => String::new(),
        }
    }

    /// Records that a search stopped early, where it might have told more about this input.
    pub fn ran_out(&self, id: InputId, budget: Budget) {
        self.exhausted[id].set(Some(budget));
    }

    /// Does so for the value that was being followed, and for the inputs that it meets in the users left out.
    fn ran_out_of_uses(&self, start: NodeId, left_out: &[NodeId]) {
        let source = if self.graph[start].is_lookup() { self.graph[start].args[0] } else { start };
        let met = left_out.iter().flat_map(|&user| &self.graph[user].args);
        for id in met.chain([&source]).filter_map(|&node| self.graph.input_at(node)) {
            self.ran_out(id, Budget::Uses);
        }
    }

    pub fn meaning(&self, id: InputId) -> Meaning {
        self.decisions[id].meaning()
    }

    pub fn role(&self, id: InputId) -> Role {
        self.meaning(id).role
    }

    pub fn is_decided(&self, id: InputId) -> bool {
        self.decisions[id].strongest().is_some()
    }

    /// Whether any input has this role.
    pub fn has(&self, role: Role) -> bool {
        self.decisions.iter().any(|decision| decision.meaning().role == role)
    }

    pub fn all(&self, keep: impl Fn(InputId, &Input) -> bool) -> Vec<InputId> {
        self.inputs.iter().enumerate().filter(|(id, input)| keep(*id, input)).map(|(id, _)| id).collect()
    }

    /// The uniforms and numbers that have no role yet.
    pub fn open(&self) -> Vec<InputId> {
        self.all(|id, input| !self.is_decided(id) && input.kind != InputKind::Attribute)
    }

    pub fn is_literal(&self, id: InputId) -> bool {
        self.inputs[id].kind == InputKind::Number
    }

    pub fn is_uniform(&self, id: InputId) -> bool {
        self.inputs[id].kind == InputKind::Uniform
    }

    /// Drivers report every member of a struct as active once one of them is.
    pub fn is_unused(&self, id: InputId) -> bool {
        !self.graph.outputs.is_empty() && self.node_of(id).is_some_and(|node| !self.in_use[node])
    }

    /// Returns `None` for an input that is known from reflection alone.
    pub fn node_of(&self, id: InputId) -> Option<NodeId> {
        self.graph.inputs.get(id).map(|input| input.node)
    }

    /// The path of the struct or block that an input is a member of.
    pub fn parent(&self, id: InputId) -> &'g str {
        match self.inputs[id].name.rsplit_once('.') {
            Some((parent, _)) if self.is_uniform(id) => parent,
            _ => "",
        }
    }

    /// The words of an input's own name that tell one light from another.
    pub fn stem(&self, id: InputId) -> &[String] {
        let is_telling = |word: &&str| !is_one_of(word, spellings::FILLER);
        self.stems[id].get_or_init(|| self.leaves[id].words().filter(is_telling).map(str::to_owned).collect())
    }

    /// The nodes that carry the value of `start` on, through each user that `passes`. `start` comes first.
    pub fn spread(&self, start: NodeId, passes: impl Fn(NodeId, NodeId) -> bool) -> Vec<NodeId> {
        let mut carriers = vec![start];
        let mut next = 0;
        while let Some(&carrier) = carriers.get(next) {
            for &user in self.first_users(start, carrier) {
                if !passes(user, carrier) || carriers.contains(&user) {
                    continue;
                }
                if carriers.len() == MOST_CARRIERS {
                    self.ran_out_of_uses(start, &[user]);
                    return carriers;
                }
                carriers.push(user);
            }
            next += 1;
        }
        carriers
    }

    fn first_users(&self, start: NodeId, carrier: NodeId) -> &[NodeId] {
        let users = &self.users[carrier];
        if users.len() <= MOST_USERS {
            return users;
        }
        let (first, left_out) = users.split_at(MOST_USERS);
        self.ran_out_of_uses(start, left_out);
        first
    }

    /// Whether `user` is `from` again, only resized, chosen among others or kept within bounds.
    pub fn repackages(&self, user: NodeId, from: NodeId) -> bool {
        let node = &self.graph[user];
        match &node.op {
            Op::Swizzle(_) | Op::Merge => true,
            Op::Construct => node.args[0] == from,
            Op::Select => node.args[0] != from,
            Op::Call(name) if name == "clamp" => node.args[0] == from,
            Op::Call(name) => matches!(name.as_str(), "max" | "min" | "abs"),
            _ => false,
        }
    }

    /// Each use of a value that does more than repackage it.
    pub fn uses(&self, start: NodeId) -> Vec<Use> {
        let mut uses = Vec::new();
        for carrier in self.spread(start, |user, from| self.repackages(user, from)) {
            for &user in self.first_users(start, carrier) {
                if !self.repackages(user, carrier) {
                    uses.push(Use { user, carrier });
                }
            }
        }
        uses
    }

    pub fn uses_of(&self, id: InputId) -> Vec<Use> {
        self.node_of(id).map(|node| self.uses(node)).unwrap_or_default()
    }

    /// The first use of an input, if all its uses pass the test.
    pub fn only_use(&self, id: InputId, test: impl Fn(Use) -> bool) -> Option<Use> {
        let uses = self.uses_of(id);
        if uses.iter().copied().all(test) { uses.first().copied() } else { None }
    }

    /// What a value meets in one of its uses.
    pub fn other_operand(&self, used: Use) -> Option<NodeId> {
        self.graph[used.user].args.iter().copied().find(|&arg| arg != used.carrier)
    }

    /// The `mix` that an input is the factor of, if it is nothing else.
    pub fn blends(&self, id: InputId) -> Option<NodeId> {
        let is_factor = |used: Use| {
            let node = &self.graph[used.user];
            node.callee() == "mix" && node.args.last() == Some(&used.carrier)
        };
        self.only_use(id, is_factor).map(|used| used.user)
    }

    /// The first few nodes that read a sampler.
    pub fn lookups(&self, sampler: InputId) -> Vec<NodeId> {
        let Some(node) = self.node_of(sampler) else { return Vec::new() };
        let mut lookups = self.users[node].clone();
        lookups.retain(|&user| self.graph[user].is_lookup());
        if lookups.len() > MOST_LOOKUPS {
            self.ran_out(sampler, Budget::Uses);
            lookups.truncate(MOST_LOOKUPS);
        }
        lookups
    }

    /// The inputs that the value of `node` is worked out from, if it is a short formula of inputs and constants alone.
    fn formula_inputs(&self, node: NodeId) -> Option<Vec<InputId>> {
        let mut found = Vec::new();
        let mut work = vec![node];
        for _ in 0..MOST_FORMULA_NODES {
            let Some(next) = work.pop() else { return Some(found) };
            match &self.graph[next].op {
                Op::Input(id) if self.inputs[*id].kind == InputKind::Attribute => return None,
                Op::Input(id) if !found.contains(id) => found.push(*id),
                Op::BuiltIn(_) | Op::Counter | Op::Unknown => return None,
                _ => work.extend(self.graph[next].args.iter().rev()),
            }
        }
        // A formula with several uniforms has no subject, however long it is.
        found.retain(|&id| self.is_uniform(id));
        if let [only] = found[..] {
            self.ran_out(only, Budget::Formula);
        }
        None
    }

    /// The one input that a formula is about: its only uniform, or else its first number that is not a mere constant.
    pub fn subject(&self, node: NodeId) -> Option<InputId> {
        let inputs = self.formula_inputs(node)?;
        let uniforms: Vec<InputId> = inputs.iter().copied().filter(|&id| self.is_uniform(id)).collect();
        match uniforms[..] {
            [] => inputs.iter().find(|&&id| !is_counted(&self.inputs[id].name)).or(inputs.first()).copied(),
            [only] => Some(only),
            _ => None,
        }
    }
}
