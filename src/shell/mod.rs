//! The ways in: the window with its panels, the command line, and the language server.

pub mod cli;
pub mod lsp;
pub mod ui;
pub mod window;
