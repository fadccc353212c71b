//! A live GLSL lighting playground. `docs/architecture.md` says how these modules fit together.

pub mod app;
pub mod base;
pub mod lab;
pub mod lang;
pub mod model;
pub mod render;
pub mod shell;
