//! All the integration tests, in one binary so that linking stays quick. They need real GL, and fail without it.
#![allow(clippy::unwrap_used)]

mod checks;
mod commands;
mod course;
mod dialects;
mod errors;
mod lab;
mod live;
mod models;
mod numbers;
mod panels;
mod presets;
mod shadows;
mod stages;
mod support;
mod textures;
mod view;
#[cfg(target_os = "linux")]
mod window;
