//! From text to facts and programs. It makes no GL call, and reads files only through the reader that it is given.

pub mod analysis;
pub mod binding;
pub mod dialects;
pub mod glsl;
pub mod host;
pub mod rewrite;
pub mod source;
pub mod symbols;
