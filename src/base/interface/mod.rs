//! Plain data that crosses between modules: a program's inputs and their types, and the passes that make a frame.
//! No GL calls, no UI.

mod cube;
mod frame;
mod image;
mod likeness;
mod mesh;
mod names;
mod panorama;
mod types;

pub use cube::*;
pub use frame::*;
pub use image::*;
pub use mesh::*;
pub use names::*;
pub use panorama::*;
pub use types::*;

/// Names that a core context would refuse get this prefix on their way to the driver, and lose it on the way back.
pub const RENAMED: &str = "rl_";
/// Inputs with this prefix belong to the machinery of live numbers and loop guards. The user never sees them.
pub const HIDDEN: &str = "rlx_";
/// Where passes are joined into one text, their names start with this, their number and an underscore.
pub const OF_PASS: &str = "rlx_pass";
/// The last line of a stage that may be too much for the driver.
pub const LARGE_MARK: &str = "\n// rlx_large\n";
/// The fragment output that reports which loop gave up, and the location that it is bound to.
pub const STUCK_OUTPUT: (&str, u32) = ("rlx_stuckOut", 7);

/// llvmpipe ends all of a shader's loops, in silence, once they have taken this many turns together.
pub const LLVMPIPE_TURNS: u32 = 65_535;

/// A name, a path of names or a message, as the user wrote it.
pub fn user_spelling(text: &str) -> String {
    let is_boundary = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let words = text.split_inclusive(is_boundary);
    let without_pass =
        words.map(|word| word.strip_prefix(OF_PASS).and_then(|rest| rest.split_once('_')).map_or(word, |own| own.1));
    without_pass.map(|word| word.strip_prefix(RENAMED).unwrap_or(word)).collect()
}

/// `lights[2].color` as `lights[].color`: what all the elements of an array have in common.
pub fn pattern(name: &str) -> String {
    let mut parts = name.split('[');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| all + "[" + part.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// Whether it names a number that has no name of its own, and goes by a count: `main.spec#2`.
pub fn is_counted(name: &str) -> bool {
    name.contains('#')
}

/// The first array index in a name.
pub fn first_index(name: &str) -> Option<usize> {
    name.split_once('[')?.1.split_once(']')?.0.parse().ok()
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, serde::Serialize, serde::Deserialize,
)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Vertex,
    #[strum(serialize = "tessellation control")]
    Control,
    #[strum(serialize = "tessellation evaluation")]
    Evaluation,
    Geometry,
    Fragment,
}

impl Stage {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Vertex => "vert",
            Self::Control => "tesc",
            Self::Evaluation => "tese",
            Self::Geometry => "geom",
            Self::Fragment => "frag",
        }
    }
}

/// One active uniform. An array gives one for each element.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub name: String,
    pub ty: Type,
    /// Its value straight after linking: the initialiser, or zeros.
    pub initial: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub ty: Type,
}

/// What the driver says that a linked program reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    pub uniforms: Vec<Uniform>,
    pub attributes: Vec<Attribute>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_prefix_is_ours() {
        assert_eq!(user_spelling("`rl_gl_Fog.rl_sample' and curl_noise"), "`gl_Fog.sample' and curl_noise");
    }

    #[test]
    fn a_pattern_forgets_every_index() {
        assert_eq!(pattern("rooms[12].lamp2[3].at"), "rooms[].lamp2[].at");
        assert_eq!(first_index("rooms[12].lamp2[3].at"), Some(12));
    }
}
