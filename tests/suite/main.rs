//! All the integration tests, in one binary so that linking stays quick. They need real GL, and fail without it.
#![allow(clippy::unwrap_used)]

mod checks;
mod commands;
mod course;
#[cfg(target_os = "linux")]
mod desktop;
mod dialects;
#[cfg(target_os = "linux")]
mod drivers;
mod endurance;
mod errors;
mod export;
mod fuzz;
mod glsl_viewer;
mod image_forms;
mod lab;
mod live;
mod model_forms;
mod models;
mod numbers;
mod panels;
mod passes;
mod presets;
mod presets_across_edits;
mod shadertoy;
mod shadows;
mod stages;
#[cfg(target_os = "linux")]
mod strict;
mod support;
mod textures;
mod view;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod wine;
