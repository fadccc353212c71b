//! A live GLSL lighting playground.

pub mod diagnostic;
pub mod glsl;
pub mod interface;
pub mod scene;
pub mod source;
pub mod watch;
