//! GL, and the steps that lead from an analysed shader to a picture.

pub mod document;
pub mod gpu;
