//! The types and keywords that GLSL gained after 1.10, and that old code is free to use as names.

/// The desktop version that made `word` a type, if that is later than 1.10.
pub fn type_since(word: &str) -> Option<u32> {
    match word {
        "uint" | "uvec2" | "uvec3" | "uvec4" => return Some(130),
        "atomic_uint" => return Some(420),
        _ => {}
    }
    if let Some(size) = word.strip_prefix("dmat") {
        return matches!(size.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']).then_some(400);
    }
    if let Some(size) = word.strip_prefix("mat") {
        return matches!(size.as_bytes(), [b'2'..=b'4', b'x', b'2'..=b'4']).then_some(120);
    }
    if let Some(shape) = ["image", "iimage", "uimage"].iter().find_map(|kind| word.strip_prefix(kind)) {
        return shape_since(shape).map(|_| 420);
    }
    if let Some(shape) = word.strip_prefix("isampler").or(word.strip_prefix("usampler")) {
        return shape_since(shape).map(|since| since.max(130));
    }
    shape_since(word.strip_prefix("sampler")?).filter(|since| *since > 110)
}

/// The version that brought the sampler whose name ends with `shape`.
fn shape_since(shape: &str) -> Option<u32> {
    match shape {
        "1D" | "2D" | "3D" | "Cube" | "1DShadow" | "2DShadow" => Some(110),
        "CubeShadow" | "1DArray" | "2DArray" | "1DArrayShadow" | "2DArrayShadow" => Some(130),
        "Buffer" | "2DRect" | "2DRectShadow" => Some(140),
        "2DMS" | "2DMSArray" => Some(150),
        "CubeArray" | "CubeArrayShadow" => Some(400),
        _ => None,
    }
}

/// The desktop version that took `word` for a type, or for a keyword whose use cannot be told from that of a name.
pub fn taken_since(word: &str) -> Option<u32> {
    if word == "case" { Some(130) } else { type_since(word) }
}
