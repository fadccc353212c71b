//! What the user has set, and where it is kept.

pub mod assets;
pub mod params;
pub mod scene;
pub mod store;
