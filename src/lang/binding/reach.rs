//! Answers "which light reaches this node", for lights or for any other numbered sources of values.

use std::ops::BitOr;

use crate::lang::glsl::graph::{Graph, Node, NodeId};

/// A set of numbered sources. All those from the 64th on count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sources(u64);

impl Sources {
    pub const NONE: Self = Self(0);
    const LAST: usize = u64::BITS as usize - 1;

    pub const fn one(source: usize) -> Self {
        Self(1 << if source < Self::LAST { source } else { Self::LAST })
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, others: Self) -> bool {
        self.0 & others.0 == others.0
    }

    pub fn has_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    /// The source, if there is exactly one.
    pub fn only(self) -> Option<usize> {
        let first = self.0.trailing_zeros() as usize;
        (self.0.is_power_of_two() && first < Self::LAST).then_some(first)
    }
}

impl BitOr for Sources {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// For each node, the sources that its value is made from.
pub struct Reach(Vec<Sources>);

impl Reach {
    /// Each of `starts` is a node, with the source that begins there.
    pub fn new(graph: &Graph, starts: impl IntoIterator<Item = (NodeId, Sources)>) -> Self {
        Self::through(graph, starts, |node| &node.args)
    }

    /// Follows the sources only through the arguments that `carriers` picks from each node.
    pub fn through(
        graph: &Graph,
        starts: impl IntoIterator<Item = (NodeId, Sources)>,
        carriers: fn(&Node) -> &[NodeId],
    ) -> Self {
        let mut sources = vec![Sources::NONE; graph.nodes.len()];
        for (node, source) in starts {
            sources[node] = sources[node] | source;
        }
        for (id, node) in graph.nodes.iter().enumerate() {
            for &arg in carriers(node) {
                sources[id] = sources[id] | sources[arg];
            }
        }
        Self(sources)
    }

    pub fn at(&self, node: NodeId) -> Sources {
        self.0[node]
    }

    pub fn has(&self, node: NodeId, wanted: Sources) -> bool {
        self.at(node).contains(wanted)
    }
}
