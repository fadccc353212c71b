//! The passes beside the main one. Each is the fragment shader again, compiled with a macro that selects it.

use std::collections::BTreeSet;

use crate::base::interface::{LONGEST_SIDE, Size};
use crate::lang::dialects::program::{Extent, Slot, Turn};
use crate::lang::glsl::token::Tokens;

pub const MOST_BUFFERS: usize = 16;

/// A family of numbered buffers. The number follows each of the three names.
struct BufferKind {
    selector: &'static str,
    sampler: &'static str,
    pass: &'static str,
    is_filled: bool,
}

/// The kinds run in this order.
const BUFFER_KINDS: [BufferKind; 3] = [
    BufferKind { selector: "BUFFER_", sampler: "u_buffer", pass: "buffer-", is_filled: false },
    BufferKind { selector: "DOUBLE_BUFFER_", sampler: "u_doubleBuffer", pass: "double-buffer-", is_filled: false },
    BufferKind { selector: "PYRAMID_", sampler: "u_pyramid", pass: "pyramid-", is_filled: true },
];

/// A pass that draws behind the scene or over it.
struct Layer {
    selector: &'static str,
    pass: &'static str,
    turn: Turn,
    /// A shader that mentions none of these has some other use for the macro.
    signs: [&'static str; 2],
}

const LAYERS: [Layer; 2] = [
    Layer { selector: "BACKGROUND", pass: "background", turn: Turn::Behind, signs: ["u_resolution", "v_texcoord"] },
    Layer { selector: "POSTPROCESSING", pass: "post-0", turn: Turn::After, signs: ["u_scene", "u_sceneDepth"] },
];

pub struct Pass<'p> {
    pub slot: Slot,
    /// The macro that selects the pass.
    pub selector: &'p str,
    /// The sampler through which other passes read it.
    pub sampler: Option<String>,
}

/// `asked` holds the macros that the shader tests.
pub fn buffers<'t>(fragment: &Tokens, asked: &BTreeSet<&'t str>) -> Vec<Pass<'t>> {
    let mut passes = Vec::new();
    for kind in BUFFER_KINDS {
        let mut numbered: Vec<(u8, &str)> =
            asked.iter().filter_map(|own| Some((own.strip_prefix(kind.selector)?.parse().ok()?, *own))).collect();
        numbered.sort_unstable();
        for (number, selector) in numbered {
            let sampler = format!("{}{number}", kind.sampler);
            if !fragment.mentions(&sampler) {
                continue;
            }
            let mut slot = Slot::new(&format!("{}{number}", kind.pass), Turn::Before);
            slot.extent = extent(fragment, &sampler).unwrap_or(Extent::Share(1.0));
            slot.is_filled = kind.is_filled;
            passes.push(Pass { slot, selector, sampler: Some(sampler) });
        }
    }
    passes
}

pub fn layers(fragment: &Tokens, asked: &BTreeSet<&str>) -> Vec<Pass<'static>> {
    let mut passes = Vec::new();
    for Layer { selector, pass, turn, signs } in LAYERS {
        if asked.contains(selector) && signs.iter().any(|word| fragment.mentions(word)) {
            passes.push(Pass { slot: Slot::new(pass, turn), selector, sampler: None });
        }
    }
    passes
}

/// A buffer's size, from the comment straight after its sampler's declaration: `// 512x512`, or `// 0.25`.
fn extent(tokens: &Tokens, sampler: &str) -> Option<Extent> {
    let at = tokens.code.windows(3).position(|w| (w[0].text, w[1].text, w[2].text) == ("sampler2D", sampler, ";"))? + 2;
    let next = tokens.code.get(at + 1).map_or(usize::MAX, |next| next.start);
    let comment = tokens.comments.iter().find(|comment| (tokens.code[at].start..next).contains(&comment.start))?;
    let text = comment.text.strip_prefix("//")?.trim();
    let side = |text: &str| text.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    match text.split_once('x') {
        Some((width, height)) => Some(Extent::Fixed(Size::new(side(width)?, side(height)?))),
        None => text.parse().ok().filter(|share: &f32| share.is_normal() && *share > 0.0).map(Extent::Share),
    }
}
