//! Finds the lights and the camera among the vectors: what is subtracted from the surface, and what meets the normal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binder::Binder;
use super::evidence::Evidence;
use super::geometry::{Dot, Geometry};
use super::lights::{self, Light};
use super::meaning::{Meaning, Sense};
use super::reading::{Origin, Reading, VectorKind};
use super::role::{Role, Space};
use super::spellings::{self, CAMERA, LIGHT, POSITION};
use crate::lang::glsl::graph::{InputId, NodeId, Op};
use crate::lang::glsl::name::is_one_of;

pub fn find(binder: &mut Binder, geometry: &Geometry) -> Vec<Light> {
    let finder = Finder::new(binder, geometry);
    let mut lights = Vec::new();
    binder.weigh(finder.cameras(binder));

    for position in binder.weigh(finder.positions(binder)) {
        let light = lights::join(binder, &mut lights, position.input);
        lights[light].point_nodes.extend(position.node);
    }

    let axes: Vec<_> = finder.dots.iter().filter_map(|dot| finder.axis(binder, dot)).collect();
    for axis in binder.weigh(axes) {
        if let Some(light) = axis.light {
            lights[light].spot_nodes.extend(axis.node);
        }
    }

    // Uniforms go first, because whether a literal direction is a light depends on what other lights there are.
    let mut shadings: Vec<Shading> = finder.dots.iter().filter_map(|dot| Shading::new(binder, dot)).collect();
    shadings.sort_by_key(|shading| binder.is_literal(shading.input));
    for shading in &shadings {
        finder.bind_shading(binder, &mut lights, shading);
    }

    for role in [Role::LightPosition, Role::LightDirection] {
        for named in binder.weigh(finder.by_name(binder, role)) {
            lights::join(binder, &mut lights, named.input);
        }
    }
    lights
}

/// A dot product of the normal with a line that leads to an input.
struct Shading {
    node: NodeId,
    normal: Reading,
    line: Reading,
    input: InputId,
    sense: Sense,
}

impl Shading {
    fn new(binder: &Binder, dot: &Dot) -> Option<Self> {
        let (VectorKind::Normal, Some(Origin::Input(input))) = (dot.left.kind, dot.right.origin()) else {
            return None;
        };
        let sense = if is_negated(binder, dot) { Sense::Away } else { Sense::Toward };
        Some(Self { node: dot.node, normal: dot.left, line: dot.right, input, sense })
    }
}

/// Whether an odd number of negations apply to a dot product, on its two sides and on its result.
fn is_negated(binder: &Binder, dot: &Dot) -> bool {
    let users = &binder.users[dot.node];
    let is_result_negated = !users.is_empty() && users.iter().all(|&user| binder.graph[user].op == Op::Negate);
    dot.left.negated ^ dot.right.negated ^ is_result_negated
}

fn is_called_camera(binder: &Binder, id: InputId) -> bool {
    let name = &binder.names[id];
    let leaf = &binder.leaves[id];
    if !name.has(CAMERA) || leaf.has(LIGHT) {
        return false;
    }
    // A block of scene data may be called "Lights" and hold the camera too.
    let names_a_space =
        leaf.has(spellings::SPACE) || leaf.words().next().is_some_and(|first| is_one_of(first, POSITION));
    !name.has(LIGHT) || (leaf.has(CAMERA) && !names_a_space && !binder.inputs[id].is_in_array())
}

/// Of each two lines that make a highlight, the one that looks less like the light.
fn viewpoints(binder: &Binder, dots: &[Dot], facing: &FxHashMap<Origin, usize>) -> FxHashSet<Origin> {
    let likeness = |origin: Origin| {
        let Origin::Input(id) = origin else { return (false, 0) };
        let seems_a_light = binder.names[id].has(LIGHT) || binder.inputs[id].is_in_array();
        (seems_a_light, facing.get(&origin).copied().unwrap_or(0))
    };
    let pair = |dot: &Dot| match dot.left.kind {
        VectorKind::Mirrored(one) => Some([one, dot.right.origin()?]),
        VectorKind::Halfway(one, other) => Some([one, other]),
        _ => None,
    };
    let mut viewpoints = FxHashSet::default();
    for [one, other] in dots.iter().filter_map(pair).collect::<FxHashSet<_>>() {
        if likeness(one) < likeness(other) {
            viewpoints.insert(one);
        } else if likeness(other) < likeness(one) {
            viewpoints.insert(other);
        }
    }
    viewpoints
}

/// Each input that the surface is subtracted from, and the result then used as a direction or for its length.
fn points(binder: &Binder, geometry: &Geometry) -> Vec<(InputId, Reading)> {
    let mut points = Vec::new();
    for node in &binder.graph.nodes {
        if !matches!(node.callee(), "normalize" | "length" | "dot" | "reflect") {
            continue;
        }
        for reading in node.args.iter().flat_map(|&arg| geometry.of(arg)) {
            if let VectorKind::To(Origin::Input(id)) = reading.kind {
                points.push((id, *reading));
            }
        }
    }
    points.sort_by_key(|(id, reading)| (*id, reading.made_at));
    points.dedup_by_key(|(id, reading)| (*id, reading.made_at));
    points
}

struct Finder<'f> {
    geometry: &'f Geometry,
    dots: Vec<Dot>,
    points: Vec<(InputId, Reading)>,
    /// How often the line to each point meets a normal.
    facing: FxHashMap<Origin, usize>,
    viewpoints: FxHashSet<Origin>,
}

impl<'f> Finder<'f> {
    fn new(binder: &Binder, geometry: &'f Geometry) -> Self {
        let dots = geometry.dots(binder);
        let mut facing: FxHashMap<Origin, usize> = FxHashMap::default();
        for dot in &dots {
            if let (VectorKind::Normal, Some(origin)) = (dot.left.kind, dot.right.origin()) {
                *facing.entry(origin).or_default() += 1;
            }
        }
        let viewpoints = viewpoints(binder, &dots, &facing);
        Self { geometry, dots, points: points(binder, geometry), facing, viewpoints }
    }

    fn seems_camera(&self, binder: &Binder, id: InputId) -> bool {
        is_called_camera(binder, id) || self.viewpoints.contains(&Origin::Input(id))
    }

    fn point(&self, id: InputId, reading: Reading, role: Role, how: &str) -> Evidence {
        // A line in clip space is of some use only beside a normal in view space, whose axes point about the same way.
        let lighting_space = self.geometry.lighting_space;
        let is_of_use = |space: &Space| *space != Space::Clip || lighting_space == Space::View;
        let space = reading.input_space.filter(is_of_use).unwrap_or(lighting_space);
        let reason = format!("{how} a {}-space position", reading.space.unwrap_or(space));
        Evidence::of_use(id, Meaning::in_space(role, space), reason, reading.made_at)
    }

    fn cameras(&self, binder: &Binder) -> Vec<Evidence> {
        let mut found = Vec::new();
        for &(id, reading) in &self.points {
            if self.seems_camera(binder, id) || binder.role(id) == Role::CameraPosition {
                found.push(self.point(id, reading, Role::CameraPosition, "the line of sight runs to it from"));
            }
        }
        found
    }

    fn positions(&self, binder: &Binder) -> Vec<Evidence> {
        let mut found = Vec::new();
        for &(id, reading) in &self.points {
            let meets_axis = |dot: &Dot| dot.left.kind == reading.kind && matches!(dot.right.kind, VectorKind::Free(_));
            let is_plausible = binder.role(id) == Role::LightPosition
                || binder.names[id].has(LIGHT)
                || self.facing.contains_key(&Origin::Input(id))
                || (!binder.is_literal(id) && self.dots.iter().any(meets_axis));
            if is_plausible {
                found.push(self.point(id, reading, Role::LightPosition, "subtracted from"));
            }
        }
        found
    }

    /// A spotlight's axis or target is dotted with the line from its position to the surface.
    fn axis(&self, binder: &Binder, dot: &Dot) -> Option<Evidence> {
        let Dot { left: line, right: axis, node } = *dot;
        let VectorKind::To(Origin::Input(position)) = line.kind else { return None };
        let light = binder.traits[position].light?;
        let space = axis
            .input_space
            .or(line.space.filter(|&space| space != Space::Clip))
            .unwrap_or(self.geometry.lighting_space);
        let could_be_axis =
            |id: InputId| id != position && !is_called_camera(binder, id) && (line.is_unit || binder.is_uniform(id));
        let (id, meaning) = match axis.kind {
            VectorKind::Free(Origin::Input(id)) if could_be_axis(id) => {
                // The cosine is 1 on the axis, where the line from the light runs along it.
                let sense = if is_negated(binder, dot) { Sense::Away } else { Sense::Toward };
                (id, Meaning { sense: Some(sense), ..Meaning::in_space(Role::LightDirection, space) })
            }
            VectorKind::Between(own, target) | VectorKind::Between(target, own) if own == position => {
                (target, Meaning::in_space(Role::LightTarget, space))
            }
            _ => return None,
        };
        Some(Evidence::of_use(id, meaning, "dotted with the line from a light to the surface", node).for_light(light))
    }

    /// The evidence that a dot product with the normal gives for a role of one input.
    fn shaded_by(&self, shading: &Shading, id: InputId, role: Role, reason: &str) -> Evidence {
        let space = shading.line.input_space.or(shading.normal.space).unwrap_or(self.geometry.lighting_space);
        let is_point = matches!(role, Role::LightPosition | Role::LightTarget);
        let sense = (!is_point).then_some(shading.sense);
        Evidence::of_use(id, Meaning { sense, ..Meaning::in_space(role, space) }, reason, shading.node)
    }

    /// Says what a free vector is that meets the normal.
    fn direction(&self, binder: &Binder, lights: &[Light], shading: &Shading) -> Option<Evidence> {
        let id = shading.input;
        if binder.leaves[id].has(spellings::HALF) {
            return Some(self.shaded_by(shading, id, Role::HalfVector, "used as the line of sight"));
        }
        if self.seems_camera(binder, id) {
            return Some(self.shaded_by(shading, id, Role::CameraDirection, "used as the line of sight"));
        }
        // Beside a light that is a uniform, a fixed direction is more likely "up" than another light.
        let is_fixed = binder.is_literal(id) && !binder.names[id].has(LIGHT);
        if is_fixed && lights.iter().any(|light| !binder.is_literal(light.anchor)) {
            return None;
        }
        Some(self.shaded_by(shading, id, Role::LightDirection, "dotted with the normal"))
    }

    /// Weighs what one dot product with the normal shows, and adds it to the nodes of its light.
    fn bind_shading(&self, binder: &mut Binder, lights: &mut Vec<Light>, shading: &Shading) {
        let mut anchor = shading.input;
        let mut directional_node = None;
        match shading.line.kind {
            VectorKind::Between(to, from) => {
                let (position, target) = if shading.sense == Sense::Toward { (to, from) } else { (from, to) };
                let reason = "the line to it is dotted with the normal";
                binder.weigh([self.shaded_by(shading, position, Role::LightPosition, reason)]);
                if binder.role(position) == Role::LightPosition {
                    let light = lights::join(binder, lights, position);
                    let reason = "a light's direction is measured from it";
                    binder.weigh([self.shaded_by(shading, target, Role::LightTarget, reason).for_light(light)]);
                }
                anchor = position;
                directional_node = Some(shading.line.made_at);
            }
            VectorKind::Free(_) => {
                let Some(evidence) = self.direction(binder, lights, shading) else { return };
                let is_light = evidence.meaning.role == Role::LightDirection;
                binder.weigh([evidence]);
                if !is_light {
                    return;
                }
                directional_node = binder.node_of(anchor);
            }
            _ => {}
        }
        if matches!(binder.role(anchor), Role::LightPosition | Role::LightDirection) {
            let light = lights::join(binder, lights, anchor);
            lights[light].directional_nodes.extend(directional_node);
            lights[light].shading_nodes.push(shading.node);
        }
    }

    /// Names find the lights whose use does not tell, or could not be followed.
    fn by_name(&self, binder: &Binder, role: Role) -> Vec<Evidence> {
        let mut found = Vec::new();
        for id in binder.all(|id, input| binder.is_uniform(id) && input.ty.is_spatial()) {
            let leaf = &binder.leaves[id];
            let is_named = binder.names[id].has(LIGHT)
                && !is_called_camera(binder, id)
                && spellings::of_light(leaf, binder.inputs[id].ty) == Some(role);
            if !is_named && binder.role(id) != role {
                continue;
            }
            let sense = if leaf.has(spellings::TOWARD) { Sense::Toward } else { Sense::Away };
            let sense = (role == Role::LightDirection).then_some(sense);
            let space = spellings::space(leaf).unwrap_or(self.geometry.lighting_space);
            found.push(binder.named(id, Meaning { sense, ..Meaning::in_space(role, space) }));
        }
        found
    }
}
