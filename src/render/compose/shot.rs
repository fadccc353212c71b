//! Which picture of a scene is wanted.

use super::moment::Moment;
use crate::base::interface::{Precision, Size};

/// The background's alpha in a picture of floats. No shader is likely to write it.
pub const UNDRAWN: f32 = -4711.0;

/// How much of a frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// It ends with the main pass, with nothing behind that or done to it: just what that shader writes, to be measured.
    Main,
    /// It draws what later frames read, and no picture.
    Feedback,
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub size: Size,
    pub precision: Precision,
    pub is_smooth: bool,
    /// It is a draft that is drawn smaller for speed, and so are its shadow cubes.
    pub is_reduced: bool,
    pub scope: Scope,
    /// Below 1, the lens takes in more than the camera's own.
    pub zoom: f32,
    /// With none it is a trial: the first frame, on surfaces that are thrown away.
    pub moment: Option<Moment>,
}

impl Shot {
    pub fn plain(size: Size) -> Self {
        Self {
            size,
            precision: Precision::Bytes,
            is_smooth: false,
            is_reduced: false,
            scope: Scope::Whole,
            zoom: 1.0,
            moment: None,
        }
    }

    /// Just what the shader writes, to be measured.
    pub fn in_floats(self) -> Self {
        Self { precision: Precision::Floats, scope: Scope::Main, ..self }
    }

    /// As `render` writes it, and as the window shows it at rest.
    pub fn finished(size: Size) -> Self {
        Self { is_smooth: true, ..Self::plain(size) }
    }
}
