//! The GLSL that a stage was written for, and the one that it is compiled as.

use super::declared::Declared;
use crate::lang::glsl::token::{Tokens, text_at};

const OLDEST_CORE: u32 = 330;

/// Words that a source with no `#version` can only have been meant to use at that version or later.
const NEWER_WORDS: [(&str, u32); 7] = [
    ("gl_TessCoord", 400),
    ("gl_TessLevelOuter", 400),
    ("textureGather", 400),
    ("textureQueryLod", 400),
    ("fma", 400),
    ("binding", 420),
    ("std430", 430),
];

/// Functions that GLSL ES 3.00 has and desktop GLSL 3.30 lacks, with the desktop version that brought each.
pub(super) const PACKING_FUNCTIONS: [(&str, u32); 6] = [
    ("packUnorm2x16", 400),
    ("unpackUnorm2x16", 400),
    ("packSnorm2x16", 420),
    ("unpackSnorm2x16", 420),
    ("packHalf2x16", 420),
    ("unpackHalf2x16", 420),
];

/// What some drivers allow at any version, such as `return 0;` from a float function or `layout(binding = 1)`, so that
/// published code has come to rely on it. Each has the version from which every driver has it.
const LENIENCIES: [(&str, u32); 3] = [
    ("GL_ARB_separate_shader_objects", 410),
    ("GL_ARB_shading_language_420pack", 420),
    ("GL_ARB_explicit_uniform_location", 430),
];

/// The GLSL that a stage was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Desktop(u32),
    Es(u32),
    /// It has no `#version`. Its engine may add any, or it may be a part of a longer shader.
    Unstated,
}

impl Home {
    /// What the `#version` line says, or `usual` if there is none. It is `None` if the line names no version of GLSL.
    fn stated(tokens: &Tokens, usual: Self) -> Option<Self> {
        let Some(line) = tokens.named("version").next() else { return Some(usual) };
        match (line.first().parse().ok()?, text_at(&line.arguments, 1)) {
            (version @ (100 | 300), _) | (version @ (310 | 320), "es") => Some(Self::Es(version)),
            (version @ (110 | 120 | 130 | 140 | 150 | OLDEST_CORE..), _) => Some(Self::Desktop(version)),
            _ => None,
        }
    }

    /// The desktop version that has about the same built-in functions.
    pub(super) fn as_desktop(self) -> Option<u32> {
        match self {
            Self::Desktop(version) => Some(version),
            Self::Es(100) => Some(110),
            Self::Es(300) => Some(OLDEST_CORE),
            Self::Es(310) => Some(430),
            Self::Es(_) => Some(450),
            Self::Unstated => None,
        }
    }

    pub(super) fn has_packing_functions(self) -> bool {
        matches!(self, Self::Es(300..) | Self::Unstated)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    pub home: Home,
    /// The version that the driver is given.
    pub compiled: u32,
    /// The driver's newest.
    newest: u32,
}

impl Versions {
    /// It is `None` for a malformed `#version`, which the driver is better at describing.
    pub fn of(tokens: &Tokens, usual: Home, newest: u32) -> Option<Self> {
        let home = Home::stated(tokens, usual)?;
        let mut signs = Vec::new();
        if home == Home::Unstated {
            signs.extend(NEWER_WORDS);
        }
        if home.has_packing_functions() {
            signs.extend(PACKING_FUNCTIONS);
        }
        signs.retain(|(word, _)| tokens.mentions(word));
        if !signs.is_empty() {
            let declared = Declared::of(&tokens.code);
            signs.retain(|(word, _)| !declared.has(word));
        }
        let needed = signs.into_iter().map(|(_, version)| version).chain(home.as_desktop());
        Some(Self { home, compiled: needed.fold(OLDEST_CORE, u32::max).min(newest), newest })
    }

    /// The versions for a text whose `#version` is left for the driver to refuse.
    pub fn unknown(newest: u32) -> Self {
        Self { home: Home::Unstated, compiled: OLDEST_CORE, newest }
    }

    /// The `#version` line and the `#extension` lines that every stage starts with.
    pub fn preamble(self) -> String {
        let mut preamble = format!("#version {} core\n", self.compiled);
        for (extension, core_from) in LENIENCIES {
            let line = format!("#extension {extension} : enable\n");
            if self.newest < core_from {
                // An older driver may have it too, and would warn if not.
                preamble += &format!("#ifdef {extension}\n{line}#endif\n");
            } else if self.compiled < core_from {
                preamble += &line;
            }
        }
        preamble
    }
}
