//! Presets, remembered state and the examples on disk. Knows nothing of GL or the UI.

mod decode;
mod encode;
pub mod examples;
pub mod numbers;
pub mod presets;
pub mod state;
mod write;

pub use decode::{Stored, decode};
pub use encode::encode;
pub use write::{FileEdit, Unfinished, write_atomically};

/// Of presets and of remembered state.
pub const FORMAT_VERSION: i64 = 1;
