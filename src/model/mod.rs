//! What the user has set, and where it is kept.

pub mod params;
pub mod scene;
pub mod store;
