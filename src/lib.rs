//! A live GLSL lighting playground.

pub mod binding;
pub mod diagnostic;
pub mod dialect;
pub mod glsl;
pub mod interface;
pub mod params;
pub mod rewrite;
pub mod scene;
pub mod source;
pub mod watch;
