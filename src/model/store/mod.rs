//! Presets, remembered state and the examples on disk. Knows nothing of GL or the UI.

pub mod copy;
mod decode;
mod encode;
pub mod examples;
mod format;
pub mod lesson;
pub mod numbers;
pub mod presets;
pub mod splices;
pub mod state;
mod write;

pub use decode::decode;
pub use encode::encode;
pub use format::{FORMAT_VERSION, Stored};
pub use write::{FileEdit, Unfinished, write_atomically};
