//! Files to stage texts with a line map, through an injected reader. Knows nothing of dialects, GL or the UI.

mod files;
pub(super) mod foreign;
pub(super) mod include;
pub mod page;
pub(super) mod pairing;
pub mod posts;
mod split;
mod stage_words;
mod stages;
mod text;
mod unsaved;

pub use files::{Disk, File, Files, MOST_SOURCE_BYTES, Overlay, Reader, open_at_most, read_at_most, stable_hash};
pub(super) use pairing::StageFile;
pub use pairing::{SHADER_EXTENSIONS, names_a_stage, shaders_in};
pub(super) use stage_words::{stage_of_code, stage_of_word};
pub use stages::StageText;
pub(super) use stages::read_stages;
pub use text::{Splice, Spot, Text, edited_texts, fix_of, on_disk};
pub use unsaved::Unsaved;

#[cfg(test)]
mod tests;
