//! A live GLSL lighting playground. `docs/architecture.md` says how these modules fit together.

pub mod binding;
pub mod cli;
pub mod diagnostic;
pub mod dialect;
pub mod document;
pub mod export;
pub mod glsl;
pub mod gpu;
pub mod interface;
pub mod lab;
pub mod params;
pub mod paths;
pub mod playground;
pub mod rewrite;
pub mod scene;
pub mod source;
pub mod store;
pub mod ui;
pub mod watch;
pub mod window;
