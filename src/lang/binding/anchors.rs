//! Finds the lights and the camera among the vectors: what is subtracted from the surface, and what meets the normal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{Geometry, Origin, Reading, VectorKind};
use super::spellings::{CAMERA, DIRECTION, FILLER, LIGHT, POSITION};
use super::{Binder, LightKind, Meaning, Role, Sense, spellings};
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};
use crate::lang::glsl::name::is_one_of;

/// A light, with the nodes that show what kind it is.
#[derive(Clone, Debug, Default)]
pub struct Light {
    pub anchor: InputId,
    /// Subtractions of the surface from its position.
    pub point_nodes: Vec<NodeId>,
    /// Its direction, where that meets the normal with no position.
    pub directional_nodes: Vec<NodeId>,
    /// Cosines of the angle from its axis.
    pub spot_nodes: Vec<NodeId>,
    /// Its dot products with the normal.
    pub shading_nodes: Vec<NodeId>,
}

impl Light {
    pub(super) fn kind(&self, binder: &Binder, members: &[Role]) -> LightKind {
        let has = |wanted: &dyn Fn(Role) -> bool| members.iter().any(|&role| wanted(role));
        match binder.role(self.anchor) {
            Role::LightDirection => LightKind::Directional,
            _ if !self.spot_nodes.is_empty() || (has(&Role::is_cone) && has(&|role| role == Role::LightDirection)) => {
                LightKind::Spot
            }
            _ if self.point_nodes.is_empty() && !self.directional_nodes.is_empty() => LightKind::Directional,
            _ => LightKind::Point,
        }
    }

    /// What is left of it when only the nodes that are `reached` count. `None` if it no longer shines.
    pub fn kind_within(&self, reached: &[bool]) -> Option<LightKind> {
        let kinds = [
            (&self.spot_nodes, LightKind::Spot),
            (&self.point_nodes, LightKind::Point),
            (&self.directional_nodes, LightKind::Directional),
        ];
        kinds.iter().find(|(nodes, _)| nodes.iter().any(|&node| reached[node])).map(|kind| kind.1)
    }
}

/// The path of the struct or block that an input is a member of.
pub(super) fn parent<'b>(binder: &Binder<'b>, id: InputId) -> &'b str {
    let input = &binder.inputs[id];
    input.name.rsplit_once('.').filter(|_| input.kind == InputKind::Uniform).map_or("", |(parent, _)| parent)
}

/// The words of an input's own name that tell one light from another.
pub(super) fn stem<'b>(binder: &'b Binder, id: InputId) -> &'b [String] {
    binder.stems[id]
        .get_or_init(|| binder.leaves[id].words().filter(|word| !is_one_of(word, FILLER)).map(str::to_owned).collect())
}

pub(super) fn find(binder: &mut Binder, geometry: &Geometry) -> Vec<Light> {
    let dots: Vec<_> = geometry.dots(binder).collect();
    let mut facing: FxHashMap<Origin, usize> = FxHashMap::default();
    dots.iter()
        .filter(|(_, normal, _)| normal.kind == VectorKind::Normal)
        .filter_map(|(.., line)| line.origin())
        .for_each(|origin| *facing.entry(origin).or_default() += 1);
    let viewpoints = viewpoints(binder, &dots, &facing);
    let mut finder = Finder { dots, facing, viewpoints, binder, geometry, lights: Vec::new() };
    finder.cameras();
    finder.points();
    finder.axes();
    finder.directions();
    finder.by_name();
    finder.lights
}

/// Of each two lines that make a highlight, the one that looks less like the light.
fn viewpoints(
    binder: &Binder,
    dots: &[(NodeId, Reading, Reading)],
    facing: &FxHashMap<Origin, usize>,
) -> FxHashSet<Origin> {
    let likeness = |origin: Origin| match origin {
        Origin::Eye => (false, 0),
        Origin::Input(id) => {
            (binder.names[id].has(LIGHT) || binder.inputs[id].is_in_array(), facing.get(&origin).copied().unwrap_or(0))
        }
    };
    let pairs = dots.iter().filter_map(|(_, a, b)| match a.kind {
        VectorKind::Mirrored(one) => b.origin().map(|other| [one, other]),
        VectorKind::Halfway(one, other) => Some([one, other]),
        _ => None,
    });
    let pairs: FxHashSet<[Origin; 2]> = pairs.collect();
    pairs
        .into_iter()
        .filter(|[one, other]| likeness(*one) != likeness(*other))
        .filter_map(|pair| pair.into_iter().min_by_key(|&origin| likeness(origin)))
        .collect()
}

struct Finder<'f, 'g> {
    binder: &'f mut Binder<'g>,
    geometry: &'f Geometry,
    dots: Vec<(NodeId, Reading, Reading)>,
    /// How often the line to each point meets a normal.
    facing: FxHashMap<Origin, usize>,
    viewpoints: FxHashSet<Origin>,
    lights: Vec<Light>,
}

impl Finder<'_, '_> {
    /// Each input that the surface is subtracted from, and the result then used as a direction or for its length.
    fn points_of_interest(&self) -> Vec<(InputId, Reading)> {
        let graph = self.binder.graph;
        let measured =
            graph.nodes.iter().filter(|node| matches!(node.callee(), "normalize" | "length" | "dot" | "reflect"));
        let mut points: Vec<_> =
            (measured.flat_map(|node| &node.args).flat_map(|&arg| self.geometry.of(arg)))
                .filter_map(|reading| {
                    if let VectorKind::To(Origin::Input(id)) = reading.kind { Some((id, *reading)) } else { None }
                })
                .collect();
        points.sort_by_key(|(id, reading)| (*id, reading.made_at));
        points.dedup_by_key(|(id, reading)| (*id, reading.made_at));
        points
    }

    fn is_called_camera(&self, id: InputId) -> bool {
        let (name, leaf) = (&self.binder.names[id], &self.binder.leaves[id]);
        // A block of scene data may be called "Lights" and hold the camera too.
        let is_space = leaf.has("space") || leaf.words().next().is_some_and(|first| is_one_of(first, POSITION));
        name.has(CAMERA)
            && !leaf.has(LIGHT)
            && (!name.has(LIGHT) || (leaf.has(CAMERA) && !is_space && !self.binder.inputs[id].is_in_array()))
    }

    fn cameras(&mut self) {
        let mut seen = None;
        for (id, reading) in self.points_of_interest() {
            if seen.replace(id) != Some(id)
                && (self.is_called_camera(id)
                    || self.binder.role(id) == Role::CameraPosition
                    || self.viewpoints.contains(&Origin::Input(id)))
            {
                let space = reading.input_space.unwrap_or(self.geometry.lighting_space);
                let reason =
                    format!("the line of sight runs to it from a {}-space position", reading.space.unwrap_or(space));
                self.binder.give(id, Meaning::in_space(Role::CameraPosition, space), reason, Some(reading.made_at));
            }
        }
    }

    fn points(&mut self) {
        for (id, reading) in self.points_of_interest() {
            let is_literal = self.binder.inputs[id].kind == InputKind::Number;
            let is_spot = || {
                self.dots
                    .iter()
                    .any(|(_, line, axis)| line.kind == reading.kind && matches!(axis.kind, VectorKind::Free(_)))
            };
            let is_plausible = self.binder.role(id) == Role::LightPosition
                || self.binder.names[id].has(LIGHT)
                || self.facing.contains_key(&Origin::Input(id))
                || (!is_literal && is_spot());
            let space = reading.input_space.unwrap_or(self.geometry.lighting_space);
            let reason = format!("subtracted from a {}-space position", reading.space.unwrap_or(space));
            if is_plausible
                && self.binder.give(id, Meaning::in_space(Role::LightPosition, space), reason, Some(reading.made_at))
            {
                let light = self.light_of(id);
                self.lights[light].point_nodes.push(reading.made_at);
            }
        }
    }

    /// Whether all that is done with a dot product starts by negating it.
    fn is_negated(&self, dot: NodeId) -> bool {
        let users = &self.binder.users[dot];
        !users.is_empty() && users.iter().all(|&user| self.binder.graph[user].op == Op::Negate)
    }

    fn axes(&mut self) {
        for (dot, line, axis) in self.dots.clone() {
            let VectorKind::To(Origin::Input(position)) = line.kind else { continue };
            let Some(light) = self.binder.bound[position].light else { continue };
            let space = axis.input_space.or(line.space).unwrap_or(self.geometry.lighting_space);
            let (id, meaning) = match axis.kind {
                VectorKind::Free(Origin::Input(id))
                    if id != position
                        && !self.is_called_camera(id)
                        && (line.is_unit || self.binder.inputs[id].kind == InputKind::Uniform) =>
                {
                    // The cosine is 1 on the axis, where the line from the light runs along it.
                    let sense =
                        if line.negated ^ axis.negated ^ self.is_negated(dot) { Sense::Away } else { Sense::Toward };
                    (id, Meaning { sense: Some(sense), ..Meaning::in_space(Role::LightDirection, space) })
                }
                VectorKind::Between(a, b) if a == position || b == position => {
                    (if a == position { b } else { a }, Meaning::in_space(Role::LightTarget, space))
                }
                _ => continue,
            };
            if self.binder.give(id, meaning, "dotted with the line from a light to the surface", Some(dot)) {
                self.binder.bound[id].light.get_or_insert(light);
                self.lights[light].spot_nodes.push(dot);
            }
        }
    }

    fn directions(&mut self) {
        let is_literal = |binder: &Binder, id: InputId| binder.inputs[id].kind == InputKind::Number;
        let mut dots = self.dots.clone();
        dots.sort_by_key(|(.., line)| matches!(line.origin(), Some(Origin::Input(id)) if is_literal(self.binder, id)));
        for (dot, normal, line) in dots {
            let Some(Origin::Input(id)) = line.origin().filter(|_| normal.kind == VectorKind::Normal) else { continue };
            let space = line.input_space.or(normal.space).unwrap_or(self.geometry.lighting_space);
            let points_at_light = !(line.negated ^ normal.negated ^ self.is_negated(dot));
            let (id, evidence) = match line.kind {
                VectorKind::Between(a, b) => {
                    let (position, target) = if points_at_light { (a, b) } else { (b, a) };
                    self.binder.give(
                        position,
                        Meaning::in_space(Role::LightPosition, space),
                        "the line to it is dotted with the normal",
                        Some(dot),
                    );
                    if self.binder.role(position) == Role::LightPosition
                        && self.binder.give(
                            target,
                            Meaning::in_space(Role::LightTarget, space),
                            "a light's direction is measured from it",
                            Some(dot),
                        )
                    {
                        self.binder.bound[target].light = Some(self.light_of(position));
                    }
                    (position, Some(line.made_at))
                }
                VectorKind::Free(_)
                    if self.is_called_camera(id)
                        || self.binder.leaves[id].has("half")
                        || self.viewpoints.contains(&Origin::Input(id)) =>
                {
                    let role =
                        if self.binder.leaves[id].has("half") { Role::HalfVector } else { Role::CameraDirection };
                    let sense = Some(if points_at_light { Sense::Toward } else { Sense::Away });
                    self.binder.give(
                        id,
                        Meaning { sense, ..Meaning::in_space(role, space) },
                        "used as the line of sight",
                        Some(dot),
                    );
                    continue;
                }
                // Beside a light that is a uniform, a fixed direction is more likely "up" than another light.
                VectorKind::Free(_)
                    if is_literal(self.binder, id)
                        && !self.binder.names[id].has(LIGHT)
                        && self.lights.iter().any(|light| !is_literal(self.binder, light.anchor)) =>
                {
                    continue;
                }
                VectorKind::Free(_) => {
                    let sense = Some(if points_at_light { Sense::Toward } else { Sense::Away });
                    self.binder.give(
                        id,
                        Meaning { sense, ..Meaning::in_space(Role::LightDirection, space) },
                        "dotted with the normal",
                        Some(dot),
                    );
                    (id, self.binder.node_of(id))
                }
                _ => (id, None),
            };
            if matches!(self.binder.role(id), Role::LightPosition | Role::LightDirection) {
                let light = self.light_of(id);
                self.lights[light].directional_nodes.extend(evidence);
                self.lights[light].shading_nodes.push(dot);
            }
        }
    }

    /// Where the use does not tell, or could not be followed.
    fn by_name(&mut self) {
        let space = self.geometry.lighting_space;
        for wanted in [Role::LightPosition, Role::LightDirection] {
            for id in self.binder.all(|_, input| input.kind == InputKind::Uniform && input.ty.is_spatial()) {
                let (name, leaf) = (&self.binder.names[id], &self.binder.leaves[id]);
                let is_named = name.has(LIGHT)
                    && !self.is_called_camera(id)
                    && spellings::of_light(leaf, self.binder.inputs[id].ty) == Some(wanted);
                let is_toward = leaf.has("to|toward*|reverse*") || leaf.fits(&format!("{DIRECTION} vec|vector"));
                let sense =
                    (wanted == Role::LightDirection).then_some(if is_toward { Sense::Toward } else { Sense::Away });
                let meaning = Meaning { sense, ..Meaning::in_space(wanted, spellings::space(leaf).unwrap_or(space)) };
                if (is_named || self.binder.role(id) == wanted) && self.binder.give_by_name(id, meaning) {
                    self.light_of(id);
                }
            }
        }
    }

    /// The light of a position or direction. It joins a light that lives in the same struct under a like name.
    fn light_of(&mut self, id: InputId) -> usize {
        let binder = &*self.binder;
        let is_same = |light: &Light| {
            let (own, other) = (parent(binder, id), parent(binder, light.anchor));
            if own != other || (!own.ends_with("[]") && stem(binder, id) != stem(binder, light.anchor)) {
                return false;
            }
            let is_element = own.ends_with("[]") || (!own.is_empty() && !binder.inputs[id].name.ends_with("[]"));
            let are_uniforms = [id, light.anchor].iter().all(|&id| binder.inputs[id].kind == InputKind::Uniform);
            // Two loose names are one light only as the same thing in two spaces.
            let is_restated = binder.role(id) == binder.role(light.anchor)
                && binder.bound[id].meaning.space != binder.bound[light.anchor].meaning.space;
            let are_parallel = [id, light.anchor].iter().all(|&id| binder.inputs[id].name.ends_with("[]"));
            are_uniforms && (is_element || is_restated || are_parallel)
        };
        let light = binder.bound[id].light.or_else(|| self.lights.iter().position(is_same)).unwrap_or_else(|| {
            self.lights.push(Light { anchor: id, ..Light::default() });
            self.lights.len() - 1
        });
        self.binder.bound[id].light = Some(light);
        light
    }
}
