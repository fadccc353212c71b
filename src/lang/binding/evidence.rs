//! What a rule returns: one reason to believe that an input has a role, and how much that reason counts.

use super::meaning::Meaning;
use crate::lang::glsl::graph::{InputId, NodeId};

/// How much a piece of evidence counts, the weakest first. Use outranks names, since most spellings occur in only one
/// project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// The role is what such an input most often is.
    Fallback,
    /// A word in the name suggests the role, as in `fadeTime`.
    Name,
    /// The name says the role and nothing else, as `u_time` does.
    StandardName,
    /// The input is used in a way that other roles share.
    LooseUse,
    /// The input is used in the way that marks the role.
    Use,
    /// Any other role would spoil the picture, or do nothing.
    Proof,
    /// The user has given the role, or the kind of shader has.
    User,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub input: InputId,
    pub meaning: Meaning,
    pub strength: Strength,
    pub reason: String,
    /// The code that the reason speaks of.
    pub node: Option<NodeId>,
    /// The light that the input belongs to, if this evidence is right.
    pub light: Option<usize>,
}

impl Evidence {
    pub fn new(input: InputId, meaning: impl Into<Meaning>, strength: Strength, reason: impl Into<String>) -> Self {
        Self { input, meaning: meaning.into(), strength, reason: reason.into(), node: None, light: None }
    }

    pub fn of_use(input: InputId, meaning: impl Into<Meaning>, reason: impl Into<String>, node: NodeId) -> Self {
        Self::new(input, meaning, Strength::Use, reason).at(node)
    }

    /// Adds details to a role that has been decided on other grounds.
    pub fn of_details(input: InputId, meaning: Meaning) -> Self {
        Self::new(input, meaning, Strength::Fallback, "")
    }

    pub fn at(self, node: impl Into<Option<NodeId>>) -> Self {
        Self { node: node.into(), ..self }
    }

    pub fn for_light(self, light: usize) -> Self {
        Self { light: Some(light), ..self }
    }
}
