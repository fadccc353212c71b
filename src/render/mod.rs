//! GL, and the steps that lead from an analysed shader to a picture: [`compile`], [`compose`] and [`draw`].
//!
//! [`calibrate`] stands beside them, and [`document`] keeps their results between one save and the next.

pub mod calibrate;
pub mod compile;
pub mod compose;
pub mod document;
pub mod draw;
pub mod gpu;
