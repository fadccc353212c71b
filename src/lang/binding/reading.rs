//! What one vector can be: a surface position, a normal, the way to a light, and so on.

use super::role::Space;
use crate::lang::glsl::graph::{InputId, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The camera, where the shader needs no input to know its place.
    Eye,
    Input(InputId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorKind {
    /// The point being shaded.
    Surface,
    Normal,
    Tangent,
    /// A matrix of tangent, bitangent and normal.
    Frame,
    /// An input or the eye, so far only transformed.
    Free(Origin),
    /// From the surface to a point.
    To(Origin),
    /// From the second input to the first.
    Between(InputId, InputId),
    /// A line to or from this, mirrored about the normal.
    Mirrored(Origin),
    /// Halfway between the ways to these two.
    Halfway(Origin, Origin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub kind: VectorKind,
    pub negated: bool,
    pub is_unit: bool,
    /// The space that it is in now.
    pub space: Option<Space>,
    /// The space that its input must be given in.
    pub input_space: Option<Space>,
    /// For `To` and `Between`, the subtraction.
    pub made_at: NodeId,
}

impl Reading {
    pub fn new(kind: VectorKind, space: Option<Space>, made_at: NodeId) -> Self {
        Self { kind, negated: false, is_unit: false, space, input_space: None, made_at }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self { negated: self.negated ^ negate, ..self }
    }

    /// What the line leads to, if it can be a line of light or of sight.
    pub fn origin(&self) -> Option<Origin> {
        match self.kind {
            VectorKind::Free(origin) | VectorKind::To(origin) => Some(origin),
            VectorKind::Between(input, _) => Some(Origin::Input(input)),
            VectorKind::Surface if self.is_unit => Some(Origin::Eye),
            _ => None,
        }
    }

    pub fn is_free(&self) -> bool {
        matches!(self.kind, VectorKind::Free(_))
    }

    pub fn mirrored(self) -> Option<Self> {
        Some(Self { kind: VectorKind::Mirrored(self.origin()?), ..self })
    }

    /// What the sum at `node` is. A difference is a sum with one side negated.
    pub fn plus(self, other: Self, node: NodeId) -> Option<Self> {
        let either = |kind| [self, other].into_iter().find(|reading| reading.kind == kind);
        let line = self.line_with(other, node).or(other.line_with(self, node));
        let mirrored = self.mirroring(other).or(other.mirroring(self));
        // A position plus anything else is a displaced position, and a normal plus tangents is a bent normal.
        let displaced = either(VectorKind::Surface).or(either(VectorKind::Normal));
        let tangent = (self.kind == VectorKind::Tangent).then_some(self);
        line.or(mirrored).or(displaced).or(tangent)
    }

    /// A multiple of the normal plus a line is a reflection, written out by hand.
    fn mirroring(self, line: Self) -> Option<Self> {
        let is_offset = line.is_free() && !line.is_unit;
        if self.kind == VectorKind::Normal && !is_offset { line.mirrored() } else { None }
    }

    /// The line that this and `other` add up to, with this one as its head.
    fn line_with(self, other: Self, node: NodeId) -> Option<Self> {
        let are_points = !self.is_unit && !other.is_unit;
        let is_difference = are_points && self.negated != other.negated;
        let mut space = self.space.or(other.space);
        let kind = match (self.kind, other.kind) {
            (VectorKind::Free(point), VectorKind::Surface) if is_difference => {
                space = other.space;
                VectorKind::To(point)
            }
            (VectorKind::Free(Origin::Input(to)), VectorKind::Free(Origin::Input(from)))
                if is_difference && other.negated =>
            {
                VectorKind::Between(to, from)
            }
            (VectorKind::Free(_), VectorKind::Free(_)) if are_points => return None,
            (VectorKind::Surface, _) => return None,
            _ => VectorKind::Halfway(self.origin()?, other.origin()?),
        };
        let input_space = self.input_space.or(other.space);
        Some(Self { kind, negated: self.negated, is_unit: false, space, input_space, made_at: node })
    }
}
