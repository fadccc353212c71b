//! Text to facts: tokens, declarations, annotations, literals, and how values are used.
//! Knows nothing of files, GL or the UI.

pub mod annotation;
pub mod complaint;
pub mod graph;
mod lengths;
mod lex;
pub mod limits;
pub mod machine;
pub mod name;
pub mod numbers;
pub mod outline;
mod parse;
mod pinned;
mod syntax;
pub mod token;
mod trace;

pub use lex::active_tokens;
pub use trace::{Tracked, trace};

use crate::base::interface::Stage;

/// A byte in the text of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub stage: Stage,
    pub offset: usize,
}

/// Why the text could not be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lost {
    pub site: Site,
    pub reason: String,
}
