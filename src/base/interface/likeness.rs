//! Tells whether two frames make the same picture, without drawing them.

use std::sync::Arc;

use super::{Draw, Feed, Feeds, Frame, Pass, Surface};

impl Frame {
    /// Whether both are sure to make the same picture. Each has surfaces of its own, so those are matched by the pass
    /// that draws on them. A frame that builds on what an earlier one has left is like no other.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_pass_alike = |index| Pair { frames: [self, other], index }.is_alike();
        self.passes.len() == other.passes.len() && (0..self.passes.len()).all(is_pass_alike)
    }

    /// The last pass before the one at `index` that draws on `surface`.
    fn writer(&self, surface: &Surface, index: usize) -> Option<usize> {
        self.passes[..index].iter().rposition(|pass| pass.surface.is_same(surface))
    }
}

/// The passes that two frames have at one place.
struct Pair<'f> {
    frames: [&'f Frame; 2],
    index: usize,
}

impl Pair<'_> {
    fn is_alike(&self) -> bool {
        let [own, other] = self.frames.map(|frame| &frame.passes[self.index]);
        // Every field is named, so that a new one cannot be overlooked.
        let Pass { name, program, streams, primitive, feeds, draws, surface, face, clear, raster, content_hash: _ } =
            own;
        let has_same_target = surface.format == other.surface.format && *face == other.face;
        let has_same_start = *clear == other.clear && (clear.is_some() || self.hold_the_same(surface, &other.surface));
        let has_same_program = *name == other.name && program.key == other.program.key;
        let has_same_state = *streams == other.streams && *primitive == other.primitive && *raster == other.raster;
        let has_same_draws = all_pairs(draws, &other.draws, |own, other| self.draw_the_same(own, other));
        has_same_target
            && has_same_start
            && has_same_program
            && has_same_state
            && has_same_draws
            && self.feed_the_same(feeds, &other.feeds)
    }

    fn hold_the_same(&self, own: &Surface, other: &Surface) -> bool {
        let writer = self.frames[0].writer(own, self.index);
        writer.is_some() && writer == self.frames[1].writer(other, self.index)
    }

    fn draw_the_same(&self, own: &Draw, other: &Draw) -> bool {
        let Draw { mesh, feeds, peek } = own;
        Arc::ptr_eq(mesh, &other.mesh) && *peek == other.peek && self.feed_the_same(feeds, &other.feeds)
    }

    fn feed_the_same(&self, own: &Feeds, other: &Feeds) -> bool {
        all_pairs(own, other, |(name, own), (other_name, other)| name == other_name && self.is_same_feed(own, other))
    }

    fn is_same_feed(&self, own: &Feed, other: &Feed) -> bool {
        match (own, other) {
            (Feed::Numbers(own), Feed::Numbers(other)) => own == other,
            (Feed::Image(own, sampling), Feed::Image(other, other_sampling)) => {
                Arc::ptr_eq(own, other) && sampling == other_sampling
            }
            (Feed::Drawn(own, plane, sampling), Feed::Drawn(other, other_plane, other_sampling)) => {
                self.hold_the_same(own, other) && plane == other_plane && sampling == other_sampling
            }
            _ => false,
        }
    }
}

fn all_pairs<T>(own: &[T], other: &[T], test: impl Fn(&T, &T) -> bool) -> bool {
    own.len() == other.len() && own.iter().zip(other).all(|(own, other)| test(own, other))
}
