//! A live GLSL lighting playground.

pub mod diagnostic;
pub mod interface;
pub mod watch;
