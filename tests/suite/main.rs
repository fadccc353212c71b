//! All the integration tests, in one binary so that linking stays quick. They need real GL, and fail without it.
#![allow(clippy::unwrap_used)]

mod advice;
mod checks;
mod commands;
mod course;
#[cfg(target_os = "linux")]
mod desktop;
mod dialects;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod editor;
mod endurance;
mod engines;
mod errors;
mod export;
mod first_minute;
mod fuzz;
mod fuzz_files;
mod fuzzer;
mod glsl_viewer;
mod gltf_forms;
mod guesses;
mod hosts;
mod image_forms;
mod lab;
mod lessons;
mod live;
mod loops;
#[cfg(target_os = "linux")]
mod lsp;
#[cfg(target_os = "linux")]
mod meaning;
mod model_forms;
mod models;
mod nothing_lost;
mod numbers;
mod panel_harness;
mod panels;
mod passes;
mod physics;
mod pipelines;
#[cfg(target_os = "linux")]
mod plain_gl;
mod planted;
mod presets;
mod presets_across_edits;
mod random_input;
mod released;
mod shadertoy;
mod shadows;
mod stages;
#[cfg(target_os = "linux")]
mod strict;
mod support;
mod textures;
#[cfg(target_os = "linux")]
mod typing;
mod values;
mod view;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod wine;
