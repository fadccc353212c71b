//! What every layer shares: paths, diagnostics, the plain data that describes programs and frames, the watching of
//! files, and the link between a window and an editor.

pub mod diagnostic;
pub mod interface;
pub mod link;
pub mod paths;
pub mod stack;
pub mod watch;
