//! Each change to a shader's text, as splices that keep the line map. Knows nothing of files, GL or the UI.

mod braces;
pub mod built_ins;
pub mod declarations;
mod declared;
mod fixed_function;
mod fixes;
pub mod flags;
mod guards;
mod header;
pub mod instances;
mod later_words;
mod live;
mod macro_slips;
mod modern;
mod own_names;
mod packing;
mod preamble;
mod predefined;
pub mod probe;
pub mod remedies;
pub mod snippet;
pub mod storage;
mod subroutines;
mod sums;
mod versions;
pub mod vertex;
mod zeroed;

pub use declared::is_type;
pub use header::{foreign_characters, with_header};
pub use live::{Build, Live, Number};
pub use modern::for_core_context;
pub use preamble::declarations_start;
pub use versions::{Home, Versions};
pub use zeroed::zeroed;
