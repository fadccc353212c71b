//! The ways in: the window with its panels, and the command line.

pub mod cli;
pub mod ui;
pub mod window;
