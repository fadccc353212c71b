//! The names by which a sampler asks for what a pass has drawn.

/// The main pass.
pub const SCENE: &str = "scene";
pub const SCENE_DEPTH: &str = "scene-depth";
pub const SCENE_NORMAL: &str = "scene-normal";
/// The pass before the one that reads it.
pub const PREVIOUS: &str = "previous";
pub const KEYBOARD: &str = "keyboard";

pub fn is_pass_name(name: &str) -> bool {
    let number = ["buffer-", "double-buffer-", "pyramid-", "post-"].iter().find_map(|kind| name.strip_prefix(kind));
    [SCENE, SCENE_DEPTH, SCENE_NORMAL, "image", PREVIOUS, KEYBOARD].contains(&name)
        || number.is_some_and(|number| ["a", "b", "c", "d"].contains(&number) || number.parse::<u8>().is_ok())
}
