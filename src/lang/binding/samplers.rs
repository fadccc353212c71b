//! Samplers, by what is done with the texel, and then by name.

use super::binder::{Binder, Budget, Use};
use super::evidence::{Evidence, Strength};
use super::reach::{Reach, Sources};
use super::role::Role;
use super::spellings;
use crate::base::interface::Layout;
use crate::lang::glsl::graph::{Graph, InputId, Node, NodeId, Op};

const POSITION: Sources = Sources::one(0);
const UV: Sources = Sources::one(1);
const DOT: Sources = Sources::one(2);
const HIGHLIGHT: Sources = Sources::one(3);

const MOST_FACTOR_NODES: usize = 32;

pub fn bind(binder: &mut Binder) {
    let starts = (0..binder.graph.nodes.len()).map(|node| (node, source_at(binder, node)));
    let reach = Reach::through(binder.graph, starts, value_args);
    let samplers = binder.all(|_, input| input.ty.sampler().is_some());
    let found: Vec<_> = samplers.into_iter().map(|id| Texels::new(binder, &reach, id).evidence()).collect();
    for evidence in &found {
        binder.traits[evidence.input].is_doubtful = evidence.strength == Strength::Fallback;
    }
    binder.weigh(found);
}

fn source_at(binder: &Binder, id: NodeId) -> Sources {
    let graph = binder.graph;
    let node = &graph[id];
    // A small constant power is a gamma or a square, and no highlight.
    let is_sharp = |&exponent: &NodeId| graph.constant(exponent).is_none_or(|exponent| exponent > 5.0);
    match graph.input_at(id).map(|input| binder.role(input)) {
        Some(Role::Position) => POSITION,
        Some(Role::Uv) => UV,
        _ if node.callee() == "dot" => DOT,
        _ if node.callee() == "pow" && node.ty.is_scalar() && node.args.last().is_some_and(is_sharp) => HIGHLIGHT,
        _ => Sources::NONE,
    }
}

/// The arguments that a node's value is made of, which a condition and the place of a lookup are not.
pub fn value_args(node: &Node) -> &[NodeId] {
    match (&node.op, &node.args[..]) {
        _ if node.is_lookup() => &[],
        (Op::Select, [_, values @ ..]) => values,
        (_, args) => args,
    }
}

pub fn is_test(graph: &Graph, node: NodeId) -> bool {
    matches!(graph[node].op, Op::Compare(_)) || graph[node].callee() == "step"
}

/// Where one sampler is read, and what is done with the texels.
struct Texels<'t> {
    binder: &'t Binder<'t>,
    reach: &'t Reach,
    sampler: InputId,
    lookups: Vec<NodeId>,
    uses: Vec<Use>,
}

impl<'t> Texels<'t> {
    fn new(binder: &'t Binder<'t>, reach: &'t Reach, sampler: InputId) -> Self {
        let lookups = binder.lookups(sampler);
        let uses = lookups.iter().flat_map(|&lookup| binder.uses(lookup)).collect();
        Self { binder, reach, sampler, lookups, uses }
    }

    fn evidence(&self) -> Evidence {
        let binder = self.binder;
        let id = self.sampler;
        let sampler = binder.inputs[id].ty.sampler();
        let named = spellings::sampler(&binder.leaves[id]).or(spellings::sampler(&binder.names[id]));
        if sampler.is_some_and(|sampler| sampler.compares) {
            return Evidence::new(id, Role::ShadowMap, Strength::Proof, "a comparison sampler");
        }
        let is_placed = self.lookups.iter().any(|&lookup| self.is_placed_by(lookup, POSITION));
        if is_placed && let Some(node) = self.find(|used| self.is_tested(used)) {
            return Evidence::of_use(id, Role::ShadowMap, "compared with the surface's own depth", node);
        }
        let may_be_normals = matches!(named, None | Some(Role::NormalMap));
        if may_be_normals && let Some(node) = self.find(|used| self.is_unpacked(used)) {
            return Evidence::of_use(id, Role::NormalMap, "unpacked into a direction", node);
        }
        let follows_uv = self.lookups.iter().any(|&lookup| self.reach.has(self.place(lookup), UV));
        if named == Some(Role::ShadowMap) && !is_placed && follows_uv {
            let reason = "a depth that is looked up by texture coordinates";
            return Evidence::new(id, Role::HeightMap, Strength::Use, reason);
        }
        let is_by_angle = self.lookups.iter().any(|&lookup| self.reach.has(self.place(lookup), DOT));
        if named.is_none() && binder.leaves[id].has("lut") && is_by_angle && follows_uv {
            return Evidence::new(
                id,
                Role::BrdfMap,
                Strength::Use,
                "a table that is looked up by an angle and a roughness",
            );
        }
        let may_be_ramp =
            !matches!(named, Some(Role::BrdfMap | Role::EnvironmentMap | Role::IrradianceMap | Role::ShadowMap));
        if may_be_ramp && let Some(&node) = self.lookups.iter().find(|&&lookup| self.is_ramp(lookup)) {
            return Evidence::of_use(id, Role::RampMap, "looked up by an angle to the light", node);
        }
        let is_cube = sampler.is_some_and(|sampler| sampler.layout == Layout::Cube);
        if is_cube && !matches!(named, Some(Role::ShadowMap | Role::IrradianceMap)) {
            return Evidence::new(id, Role::EnvironmentMap, Strength::LooseUse, "a cube map");
        }
        if let Some(role) = named {
            return binder.named(id, role);
        }
        if let Some(first) = self.uses.first()
            && self.uses.iter().all(|&used| self.is_gloss(used))
        {
            let mut others = self.uses.iter().filter_map(|&used| binder.other_operand(used));
            if others.any(|other| self.is_sum(other).is_none()) {
                binder.ran_out(id, Budget::Formula);
            }
            let reason = "multiplies only the highlight";
            return Evidence::new(id, Role::SpecularMap, Strength::LooseUse, reason).at(first.user);
        }
        Evidence::new(id, Role::ColorMap, Strength::Fallback, "nothing marks it as another kind of map")
    }

    fn find(&self, test: impl Fn(Use) -> bool) -> Option<NodeId> {
        self.uses.iter().find(|&&used| test(used)).map(|used| used.user)
    }

    fn place(&self, lookup: NodeId) -> NodeId {
        self.binder.graph[lookup].args[1]
    }

    /// Whether a lookup's place comes from `source`, with no texture coordinates in it.
    fn is_placed_by(&self, lookup: NodeId, source: Sources) -> bool {
        let place = self.place(lookup);
        self.reach.has(place, source) && !self.reach.has(place, UV)
    }

    fn is_ramp(&self, lookup: NodeId) -> bool {
        self.is_placed_by(lookup, DOT) && self.binder.graph[self.place(lookup)].ty.rows() <= 2
    }

    fn is_tested(&self, used: Use) -> bool {
        let graph = self.binder.graph;
        let is_tested_next = self.binder.users[used.user].iter().any(|&next| is_test(graph, next));
        is_test(graph, used.user) || (graph[used.user].ty.is_scalar() && is_tested_next)
    }

    /// Matches `texel * 2.0 - 1.0` and `texel - 0.5`.
    fn is_unpacked(&self, used: Use) -> bool {
        let graph = self.binder.graph;
        let constant = self.binder.other_operand(used).and_then(|other| graph.constant(other));
        let is_one = |&arg: &NodeId| graph.constant(arg).map(f64::abs) == Some(1.0);
        let shifts_by_one =
            |&next: &NodeId| matches!(graph[next].op, Op::Subtract | Op::Add) && graph[next].args.iter().any(is_one);
        match graph[used.user].op {
            _ if graph[used.user].ty.rows() < 2 => false,
            Op::Multiply => constant == Some(2.0) && self.binder.users[used.user].iter().any(shifts_by_one),
            Op::Subtract => constant == Some(0.5),
            _ => false,
        }
    }

    fn is_gloss(&self, used: Use) -> bool {
        let is_highlight = |other: NodeId| self.reach.has(other, HIGHLIGHT) && self.is_sum(other) != Some(true);
        self.binder.graph[used.user].op == Op::Multiply && self.binder.other_operand(used).is_some_and(is_highlight)
    }

    /// Whether a value is a sum, such as diffuse plus specular, times whatever factors. Returns `None` if there are too
    /// many factors to tell.
    fn is_sum(&self, node: NodeId) -> Option<bool> {
        let mut work = vec![node];
        for _ in 0..MOST_FACTOR_NODES {
            let Some(next) = work.pop() else { return Some(false) };
            let next = &self.binder.graph[next];
            match next.op {
                Op::Add => return Some(true),
                _ if next.callee() == "pow" || next.is_lookup() => {}
                Op::Divide => work.push(next.args[0]),
                _ => work.extend(&next.args),
            }
        }
        None
    }
}
