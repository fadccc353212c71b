//! The names by which a sampler asks for what a pass has drawn.

/// The main pass.
pub const SCENE: &str = "scene";
pub const SCENE_DEPTH: &str = "scene-depth";
pub const SCENE_NORMAL: &str = "scene-normal";
/// The pass before the one that reads it.
pub const PREVIOUS: &str = "previous";
pub const KEYBOARD: &str = "keyboard";

/// This stands for the depth buffer among a pass's outputs. No output can be called so, since it starts with `gl_`.
pub const DEPTH_OUTPUT: &str = "gl_FragDepth";

/// The name of one of a pass's several outputs.
pub fn output_name(pass: &str, output: &str) -> String {
    format!("{pass}:{output}")
}

/// The pass that a name speaks of, and the output if it names one.
pub fn pass_and_output(name: &str) -> (&str, Option<&str>) {
    name.split_once(':').map_or((name, None), |(pass, output)| (pass, Some(output)))
}

pub fn is_pass_name(name: &str) -> bool {
    let (name, _) = pass_and_output(name);
    let number =
        ["buffer-", "double-buffer-", "pyramid-", "post-", "pass-"].iter().find_map(|kind| name.strip_prefix(kind));
    [SCENE, SCENE_DEPTH, SCENE_NORMAL, "image", PREVIOUS, KEYBOARD].contains(&name)
        || number.is_some_and(|number| ["a", "b", "c", "d"].contains(&number) || number.parse::<u8>().is_ok())
}
