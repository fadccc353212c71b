//! Presets, remembered state and the examples on disk. Knows nothing of GL or the UI.

mod decode;
mod encode;
pub mod examples;
mod format;
pub mod numbers;
pub mod presets;
pub mod state;
mod write;

pub use decode::decode;
pub use encode::encode;
pub use format::{FORMAT_VERSION, Stored};
pub use write::{FileEdit, Unfinished, write_atomically};
