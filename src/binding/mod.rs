//! Facts to roles: which scene value feeds which name, in which space and unit. Knows nothing of GL or the UI.
//!
//! The rules run in order, and the first role given to an input stands. How a value is used goes before what it is
//! called, since most spellings occur in only one project.

mod anchors;
mod cones;
mod falloff;
mod geometry;
mod matrices;
mod members;
mod role;
mod samplers;
mod shadows;
pub mod spellings;
mod starts;
mod switches;
mod vertices;

use std::cell::OnceCell;

pub use role::{Form, Meaning, Role, Sense, Space, Unit, Vectors};

use crate::glsl::Site;
use crate::glsl::graph::{Graph, Input, InputId, InputKind, NodeId, Op};
use crate::glsl::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

/// What has been decided about one input, and about all its elements if it is in an array.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binding {
    pub meaning: Meaning,
    pub reason: String,
    /// The code that the reason speaks of.
    pub site: Option<Site>,
    /// Index into [`Bindings::lights`].
    pub light: Option<usize>,
    /// A value that shows something. Positions and directions of lights have none: they depend on the other lights.
    pub start: Vec<f64>,
    /// For a switch, the values that the code tells apart.
    pub choices: Vec<Choice>,
    /// The start is a guess, which a trial render may improve on.
    pub is_doubtful: bool,
    /// Nothing that reaches the picture depends on it.
    pub is_unused: bool,
    /// For a count or a mask, the lights that it covers. For a shadow map or a light's matrix, those that it can serve.
    pub covers: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub value: f64,
    /// The constant that the code compares with, if it has a name.
    pub label: Option<String>,
    /// What this value makes of the switch's light. `None` puts it out.
    pub kind: Option<LightKind>,
}

/// A light of the shader, or an array of them.
#[derive(Clone, Debug, PartialEq)]
pub struct LightPattern {
    pub kind: LightKind,
    /// The input that places it.
    pub anchor: InputId,
}

#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// One for each input.
    pub inputs: Vec<Binding>,
    pub lights: Vec<LightPattern>,
}

/// `inputs` starts with the graph's own. Any after those are known from reflection alone, and go by their names.
/// `overruled` has the user's word on an input, and how they gave it.
pub fn bind(
    graph: &Graph,
    inputs: &[Input],
    overruled: &dyn Fn(&Input) -> Option<(Meaning, &'static str)>,
) -> Bindings {
    let mut binder = Binder::new(graph, inputs);
    for (id, input) in inputs.iter().enumerate() {
        if let Some((meaning, how)) = overruled(input) {
            binder.is_overruled[id] = binder.give(id, meaning, how, None);
        }
    }
    for id in binder.all(|id, input| input.kind == InputKind::Uniform && binder.is_unused(id)) {
        binder.bound[id].is_unused = true;
        binder.give(id, Role::None, "nothing that reaches the picture depends on it", None);
    }
    let paths = matrices::Paths::new(&binder);
    vertices::bind(&mut binder, &paths);
    matrices::bind_transforms(&mut binder, &paths);
    samplers::bind(&mut binder);
    let geometry = geometry::Geometry::new(&binder, &paths);
    let lights = anchors::find(&mut binder, &geometry);
    matrices::bind_normal_matrices(&mut binder, &paths, geometry.lighting_space);
    shadows::bind(&mut binder, &geometry, &lights);
    cones::bind(&mut binder, &lights);
    falloff::bind(&mut binder, &geometry);
    members::bind(&mut binder, &geometry, &lights);
    switches::bind(&mut binder, &lights);
    starts::choose(&mut binder);
    let mut members = vec![Vec::new(); lights.len()];
    binder
        .bound
        .iter()
        .for_each(|binding| binding.light.into_iter().for_each(|light| members[light].push(binding.meaning.role)));
    let lights = lights
        .iter()
        .zip(members)
        .map(|(light, members)| LightPattern { kind: light.kind(&binder, &members), anchor: light.anchor })
        .collect();
    Bindings { inputs: binder.bound, lights }
}

/// Whether a fragment shader, traced alone, takes the camera to be at the origin of its input `position`.
pub fn is_seen_from_origin(graph: &Graph, position: &str) -> bool {
    let binder = Binder::new(graph, &graph.inputs);
    graph.inputs.iter().any(|input| input.name == position && matrices::is_seen_from_origin(&binder, input.node))
}

/// The state that the rules share.
struct Binder<'g> {
    graph: &'g Graph,
    inputs: &'g [Input],
    users: Vec<Vec<NodeId>>,
    /// For each node, whether the picture depends on it.
    in_use: Vec<bool>,
    /// For each input, all the words of its path and of the types around it.
    names: Vec<Name>,
    /// For each input, the words of the last part of its path.
    leaves: Vec<Name>,
    /// Filled in by [`anchors::stem`].
    stems: Vec<OnceCell<Vec<String>>>,
    bound: Vec<Binding>,
    is_settled: Vec<bool>,
    is_overruled: Vec<bool>,
}

impl<'g> Binder<'g> {
    fn new(graph: &'g Graph, inputs: &'g [Input]) -> Self {
        // A bare literal is named after its statement, which says little about the literal itself.
        let own =
            |input: &'g Input| if input.name.contains('#') && input.ty.is_scalar() { "" } else { input.name.as_str() };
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
            in_use: graph.reaching(graph.outputs.iter().copied().chain(graph.position), |_| None),
            names: inputs.iter().map(|input| Name::new(&whole(input))).collect(),
            leaves: inputs.iter().map(|input| Name::new(leaf(input))).collect(),
            stems: vec![OnceCell::new(); inputs.len()],
            bound: vec![Binding::default(); inputs.len()],
            is_settled: vec![false; inputs.len()],
            is_overruled: vec![false; inputs.len()],
        }
    }

    /// Gives a role to an input that has none. If it has this one already, fills in the details that are open.
    /// Says whether the input now has the role.
    fn give(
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
    fn correct(&mut self, id: InputId, meaning: Meaning, reason: &str, node: NodeId) {
        self.is_settled[id] = self.is_overruled[id];
        self.give(id, meaning, reason, Some(node));
    }

    fn give_by_name(&mut self, id: InputId, meaning: impl Into<Meaning>) -> bool {
        self.give(id, meaning, "its name", None)
    }

    fn role(&self, id: InputId) -> Role {
        self.bound[id].meaning.role
    }

    fn all(&self, keep: impl Fn(InputId, &Input) -> bool) -> Vec<InputId> {
        self.inputs.iter().enumerate().filter(|(id, input)| keep(*id, input)).map(|(id, _)| id).collect()
    }

    /// The uniforms and numbers that have no role yet.
    fn open(&self) -> Vec<InputId> {
        self.all(|id, input| !self.is_settled[id] && input.kind != InputKind::Attribute)
    }

    /// Drivers report every member of a struct as active once one of them is.
    fn is_unused(&self, id: InputId) -> bool {
        !self.graph.outputs.is_empty() && self.node_of(id).is_some_and(|node| !self.in_use[node])
    }

    /// `None` for an input that is known from reflection alone.
    fn node_of(&self, id: InputId) -> Option<NodeId> {
        self.graph.inputs.get(id).map(|input| input.node)
    }

    /// The nodes that carry the value of `start` on, through each user that `passes`. `start` comes first.
    fn spread(&self, start: NodeId, passes: impl Fn(NodeId, NodeId) -> bool) -> Vec<NodeId> {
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
    fn repackages(&self, user: NodeId, from: NodeId) -> bool {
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
    fn uses(&self, start: NodeId) -> Vec<(NodeId, NodeId)> {
        let carriers = self.spread(start, |user, from| self.repackages(user, from));
        let users = carriers
            .into_iter()
            .flat_map(|carrier| self.users[carrier].iter().take(64).map(move |&user| (user, carrier)));
        users.filter(|&(user, carrier)| !self.repackages(user, carrier)).collect()
    }

    /// The `mix` that an input is the factor of, if it is nothing else.
    fn blends(&self, id: InputId) -> Option<NodeId> {
        let uses = self.uses(self.node_of(id)?);
        let is_factor = |&(user, own): &(NodeId, NodeId)| {
            self.graph[user].callee() == "mix" && self.graph[user].args.last() == Some(&own)
        };
        uses.first().map(|first| first.0).filter(|_| uses.iter().all(is_factor))
    }

    /// The inputs that the value of `node` is worked out from, if it is a short formula of inputs and constants alone.
    fn formula_inputs(&self, node: NodeId) -> Option<Vec<InputId>> {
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
    fn subject(&self, node: NodeId) -> Option<InputId> {
        let (uniforms, numbers): (Vec<_>, Vec<_>) =
            self.formula_inputs(node)?.into_iter().partition(|&id| self.inputs[id].kind == InputKind::Uniform);
        match uniforms[..] {
            [] => numbers.iter().find(|&&id| !self.inputs[id].name.contains('#')).or(numbers.first()).copied(),
            [only] => Some(only),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests;
