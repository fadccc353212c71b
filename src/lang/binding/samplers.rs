//! Samplers, by what is done with the texel, and then by name.

use super::{Binder, Role, spellings};
use crate::base::interface::Layout;
use crate::lang::glsl::graph::{InputId, NodeId, Op};

pub(super) fn bind(binder: &mut Binder) {
    let graph = binder.graph;
    let forward = |is_source: &dyn Fn(NodeId) -> bool| {
        let mut depends = vec![false; graph.nodes.len()];
        for (id, node) in graph.nodes.iter().enumerate() {
            depends[id] = is_source(id)
                || (!node.is_lookup()
                    && node.args.iter().skip(usize::from(node.op == Op::Select)).any(|&arg| depends[arg]));
        }
        depends
    };
    let has_role = |role| forward(&|id| graph.input_at(id).is_some_and(|input| binder.role(input) == role));
    let (from_position, from_uv) = (has_role(Role::Position), has_role(Role::Uv));
    let from_dot = forward(&|id| graph[id].callee() == "dot");
    // A highlight is a power of something other than a constant's doing, with a dot product close behind it.
    let is_highlight = |id: NodeId| {
        graph[id].callee() == "pow"
            && graph[id].ty.is_scalar()
            && graph[id]
                .args
                .last()
                .is_some_and(|&exponent| graph.constant(exponent).is_none_or(|exponent| exponent > 5.0))
    };
    let from_highlight = forward(&is_highlight);
    for id in binder.all(|_, input| input.ty.sampler().is_some()) {
        let (Some(sampler), named) = (
            binder.inputs[id].ty.sampler(),
            spellings::sampler(&binder.leaves[id]).or(spellings::sampler(&binder.names[id])),
        ) else {
            continue;
        };
        let lookups = lookups(binder, id);
        let uses: Vec<(NodeId, NodeId)> = lookups.iter().flat_map(|&lookup| binder.uses(lookup)).collect();
        let other = |&(user, own): &(NodeId, NodeId)| graph[user].args.iter().copied().find(|&arg| arg != own);
        let find =
            |test: &dyn Fn(&(NodeId, NodeId)) -> bool| uses.iter().find(|found| test(found)).map(|found| found.0);
        let is_placed =
            lookups.iter().any(|&lookup| from_position[graph[lookup].args[1]] && !from_uv[graph[lookup].args[1]]);
        let is_tested = |user: NodeId| matches!(graph[user].op, Op::Compare(_)) || graph[user].callee() == "step";
        let tested = find(&|found| {
            is_placed
                && (is_tested(found.0)
                    || (graph[found.0].ty.is_scalar() && binder.users[found.0].iter().any(|&next| is_tested(next))))
        });
        let unpacked = find(&|found| {
            let constant = other(found).and_then(|other| graph.constant(other));
            let then_subtracts = binder.users[found.0].iter().any(|&next| {
                matches!(graph[next].op, Op::Subtract | Op::Add)
                    && graph[next].args.iter().any(|&arg| graph.constant(arg).map(f64::abs) == Some(1.0))
            });
            graph[found.0].ty.rows() >= 2
                && ((graph[found.0].op == Op::Multiply && constant == Some(2.0) && then_subtracts)
                    || (graph[found.0].op == Op::Subtract && constant == Some(0.5)))
        });
        let is_gloss = |found: &(NodeId, NodeId)| {
            graph[found.0].op == Op::Multiply
                && other(found).is_some_and(|other| from_highlight[other] && !is_sum(binder, other))
        };
        let gloss = find(&is_gloss).filter(|_| uses.iter().all(is_gloss));
        let ramp = lookups.iter().copied().find(|&lookup| {
            from_dot[graph[lookup].args[1]]
                && !from_uv[graph[lookup].args[1]]
                && graph[graph[lookup].args[1]].ty.rows() <= 2
        });
        match (tested, unpacked, named, gloss) {
            _ if sampler.compares => binder.give(id, Role::ShadowMap, "a comparison sampler", None),
            (Some(node), ..) => binder.give(id, Role::ShadowMap, "compared with the surface's own depth", Some(node)),
            (_, Some(node), None | Some(Role::NormalMap), _) => {
                binder.give(id, Role::NormalMap, "unpacked into a direction", Some(node))
            }
            (_, _, Some(Role::ShadowMap), _)
                if !is_placed && lookups.iter().any(|&lookup| from_uv[graph[lookup].args[1]]) =>
            {
                binder.give(id, Role::HeightMap, "a depth that is looked up by texture coordinates", None)
            }
            _ if ramp.is_some()
                && !matches!(
                    named,
                    Some(Role::BrdfMap | Role::EnvironmentMap | Role::IrradianceMap | Role::ShadowMap)
                ) =>
            {
                binder.give(id, Role::RampMap, "looked up by an angle to the light", ramp)
            }
            _ if sampler.layout == Layout::Cube && !matches!(named, Some(Role::ShadowMap | Role::IrradianceMap)) => {
                binder.give(id, Role::EnvironmentMap, "a cube map", None)
            }
            (_, _, Some(role), _) => binder.give_by_name(id, role),
            (.., Some(node)) => binder.give(id, Role::SpecularMap, "multiplies only the highlight", Some(node)),
            _ => {
                binder.bound[id].is_doubtful = true;
                binder.give(id, Role::ColorMap, "nothing marks it as another kind of map", None)
            }
        };
    }
}

pub(super) fn lookups(binder: &Binder, sampler: InputId) -> Vec<NodeId> {
    let users = binder.node_of(sampler).into_iter().flat_map(|node| &binder.users[node]);
    users.copied().filter(|&user| binder.graph[user].is_lookup()).take(8).collect()
}

/// Whether a value is a sum, such as diffuse plus specular, times whatever factors.
fn is_sum(binder: &Binder, node: NodeId) -> bool {
    let mut work = vec![node];
    for _ in 0..32 {
        let Some(next) = work.pop().map(|next| &binder.graph[next]) else { break };
        match next.op {
            Op::Add => return true,
            _ if next.callee() == "pow" || next.is_lookup() => {}
            Op::Divide => work.push(next.args[0]),
            _ => work.extend(&next.args),
        }
    }
    false
}
