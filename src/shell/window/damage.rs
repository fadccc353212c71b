//! Finds the part of the window that egui has changed, so that a software renderer need not paint the rest again.

use egui::epaint::{ClippedShape, Primitive};
use egui::{ClippedPrimitive, Rect};

/// Feathered edges and rounded glyph positions reach this many points beyond a shape's own bounds.
const FRINGE: f32 = 2.0;

/// Where the panels have changed. The two parts are kept apart, since a drag changes both a gizmo and a row of the
/// inspector, and one rectangle around those would hold most of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    /// The bounds of the changed shapes that reach beyond the picture.
    pub beside: Rect,
    /// The bounds of those that touch it.
    pub over: Rect,
}

impl Damage {
    pub const NOTHING: Self = Self { beside: Rect::NOTHING, over: Rect::NOTHING };
    pub const EVERYTHING: Self = Self { beside: Rect::EVERYTHING, over: Rect::EVERYTHING };

    /// Adds all that differs between two builds.
    pub fn add(&mut self, before: &[ClippedShape], after: &[ClippedShape], picture: Rect) {
        let changed = |counts: &dyn Fn(Rect) -> bool| {
            let is_counted = |own: &&ClippedShape| bounds(own).is_positive() && counts(bounds(own));
            let before: Vec<_> = before.iter().filter(is_counted).collect();
            let after: Vec<_> = after.iter().filter(is_counted).collect();
            between(&before, &after)
        };
        self.beside = self.beside.union(changed(&|bounds| !picture.contains_rect(bounds)));
        self.over = self.over.union(changed(&|bounds| picture.intersects(bounds)));
    }
}

fn bounds(own: &ClippedShape) -> Rect {
    (own.transform_after_tessellation * own.shape.visual_bounding_rect()).expand(FRINGE).intersect(own.clip_rect)
}

/// The bounds of all that differs between two lists of shapes.
fn between(before: &[&ClippedShape], after: &[&ClippedShape]) -> Rect {
    let mut damage = Rect::NOTHING;
    if before.len() == after.len() {
        for (old, new) in before.iter().zip(after).filter(|(old, new)| old != new) {
            damage = damage.union(bounds(old)).union(bounds(new));
        }
        return damage;
    }
    let head = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    for own in before[head..before.len() - tail].iter().chain(&after[head..after.len() - tail]) {
        damage = damage.union(bounds(own));
    }
    damage
}

/// The triangles of `primitives` that touch `area`, clipped to it.
pub fn within(primitives: &[ClippedPrimitive], area: Rect) -> Vec<ClippedPrimitive> {
    let mut kept = Vec::new();
    for ClippedPrimitive { clip_rect, primitive } in primitives {
        let clip_rect = clip_rect.intersect(area);
        if !clip_rect.is_positive() {
            continue;
        }
        let mut primitive = primitive.clone();
        if let Primitive::Mesh(mesh) = &mut primitive {
            let touches = |triangle: &&[u32; 3]| {
                Rect::from_points(&triangle.map(|index| mesh.vertices[index as usize].pos)).intersects(clip_rect)
            };
            mesh.indices = mesh.indices.as_chunks().0.iter().filter(touches).flatten().copied().collect();
            if mesh.indices.is_empty() {
                continue;
            }
        }
        kept.push(ClippedPrimitive { clip_rect, primitive });
    }
    kept
}

#[cfg(test)]
mod tests {
    use egui::{Color32, Shape, pos2, vec2};

    use super::*;

    const PICTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(100.0, 100.0));

    fn square(x: f32, color: Color32) -> ClippedShape {
        let rect = Rect::from_min_size(pos2(x, 10.0), vec2(10.0, 10.0));
        ClippedShape::new(Rect::EVERYTHING, Shape::rect_filled(rect, 0.0, color))
    }

    #[test]
    fn only_what_has_changed_is_damage_over_the_picture_or_beside_it() {
        let before = [20.0, 200.0, 300.0].map(|x| square(x, Color32::RED));
        let damage = |after: &[ClippedShape]| {
            let mut damage = Damage::NOTHING;
            damage.add(&before, after, PICTURE);
            damage
        };
        let around = |x| square(x, Color32::RED).shape.visual_bounding_rect().expand(FRINGE);
        let moved_gizmo = [40.0, 200.0, 300.0].map(|x| square(x, Color32::RED));
        assert_eq!(damage(&moved_gizmo), Damage { over: around(20.0).union(around(40.0)), ..Damage::NOTHING });
        let recolored = [before[0].clone(), square(200.0, Color32::BLUE), before[2].clone()];
        assert_eq!(damage(&recolored), Damage { beside: around(200.0), ..Damage::NOTHING });
        assert_eq!(damage(&before[..2]), Damage { beside: around(300.0), ..Damage::NOTHING });
    }
}
