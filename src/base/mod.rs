//! What every layer shares: paths, diagnostics, the plain data that describes programs and frames, and the watching of files.

pub mod diagnostic;
pub mod interface;
pub mod paths;
pub mod watch;
