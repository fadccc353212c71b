//! Files to stage texts with a line map, through an injected reader. Knows nothing of GL or the UI.

mod files;
mod include;
mod pairing;
mod posts;
mod shadertoy;
mod split;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use files::{Disk, File, Files, MOST_SOURCE_BYTES, Overlay, Reader, open_at_most, read_at_most, stable_hash};
pub use pairing::{SHADER_EXTENSIONS, shaders_in};
use posts::MOST_POSTS;
pub use shadertoy::{Channel, Tab, Toy};
pub use text::{Splice, Spot, Text};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::base::paths::{file_name, shown_path};

#[derive(Clone, Debug)]
pub struct StageText {
    pub stage: Stage,
    pub text: Text,
    /// The macro that selects this stage in a file that holds several.
    pub selector: Option<String>,
}

/// The stages that the user wrote, with includes resolved.
#[derive(Clone, Debug)]
pub struct Sources {
    /// The file that the shader goes by: the one with its fragment stage.
    pub main: PathBuf,
    /// In pipeline order. The last is the fragment stage. A Shadertoy has none.
    pub stages: Vec<StageText>,
    pub toy: Option<Toy>,
    /// Fragment shaders that are run on the picture, in order.
    pub posts: Vec<Text>,
}

/// The file that names the shader made of `paths`, as far as that can be told without compiling it.
pub fn main_file(files: &mut Files, paths: &[PathBuf]) -> Result<PathBuf, Diagnostic> {
    let chosen = pairing::choose(files, &split_posts(paths).0)?;
    Ok(chosen.last().map(|(_, file)| file.path.clone()).unwrap_or_default())
}

/// The shader's own paths, and the post-processing files. Given alone, one of those stands for its shader.
fn split_posts(paths: &[PathBuf]) -> (Vec<PathBuf>, Vec<PathBuf>) {
    match paths.iter().cloned().partition::<Vec<_>, _>(|path| posts::owner(path).is_none()) {
        (own, posts) if own.is_empty() => (posts.iter().filter_map(|post| posts::owner(post)).take(1).collect(), own),
        both => both,
    }
}

pub fn gather(files: &mut Files, paths: &[PathBuf], folders: &[PathBuf]) -> Result<Sources, Diagnostic> {
    let (own, named_posts) = split_posts(paths);
    let chosen = pairing::choose(files, &own).map_err(|fault| match paths {
        [post] if own != paths && fault.code == Code::Unreadable => fault.with_help(format!(
            "{} runs on the picture of that shader, or of one that you name with it",
            file_name(post)
        )),
        _ => fault,
    })?;
    let main = chosen.last().map(|(_, file)| file.path.clone()).unwrap_or_default();
    let toy = chosen.last().and_then(|(_, file)| shadertoy::read(files, file, folders)).transpose()?;
    let stages = if toy.is_some() { Vec::new() } else { pipeline(files, &chosen, &main, folders)? };
    let posts = match named_posts.is_empty() {
        true => posts::beside(files, &main)?,
        false => named_posts.iter().map(|path| files.open(path)).collect::<Result<_, _>>()?,
    };
    if posts.len() > MOST_POSTS {
        return Err(Diagnostic::about(
            &main,
            Code::Limit,
            format!("it has more than the limit of {MOST_POSTS} post-processing files"),
        ));
    }
    let posts =
        posts.into_iter().map(|file| include::expand(files, &[(Arc::clone(&file), 0..file.text.len())], folders));
    Ok(Sources { stages, toy, posts: posts.collect::<Result<_, _>>()?, main })
}

fn pipeline(
    files: &mut Files,
    chosen: &[(Stage, Arc<File>)],
    main: &Path,
    include_folders: &[PathBuf],
) -> Result<Vec<StageText>, Diagnostic> {
    let mut stages = Vec::new();
    for (stage, file) in chosen {
        stages.extend(stages_of(files, *stage, file, include_folders)?);
    }
    if let [fragment] = &stages[..]
        && let Some(vertex) = pairing::vertex_by_varyings(files, main, fragment.text.as_str())
    {
        stages.extend(stages_of(files, Stage::Vertex, &vertex, include_folders)?);
    }
    stages.sort_by_key(|stage| stage.stage);
    if let Some(twice) = stages.windows(2).find(|pair| pair[0].stage == pair[1].stage) {
        let names: Vec<_> = chosen.iter().map(|(_, file)| shown_path(&file.path)).collect();
        let message = format!("there is more than one {} shader in {}", twice[0].stage, names.join(" and "));
        return Err(Diagnostic::error(Code::NoShader, message).in_file(main));
    }
    if stages.last().is_none_or(|last| last.stage != Stage::Fragment) {
        return Err(no_fragment(main));
    }
    Ok(stages)
}

fn stages_of(
    files: &mut Files,
    stage: Stage,
    file: &Arc<File>,
    folders: &[PathBuf],
) -> Result<Vec<StageText>, Diagnostic> {
    let mut stages = Vec::new();
    for (stage, spans) in
        split::sections(&file.text).unwrap_or_else(|| vec![(stage, std::iter::once(0..file.text.len()).collect())])
    {
        let parts: Vec<_> = spans.into_iter().map(|span| (Arc::clone(file), span)).collect();
        let text = include::expand(files, &parts, folders)?;
        match split::selectors(text.as_str()) {
            Some(selectors) => stages.extend(selectors.into_iter().map(|(stage, selector)| StageText {
                stage,
                text: text.clone(),
                selector,
            })),
            None => stages.push(StageText { stage, text, selector: None }),
        }
    }
    Ok(stages)
}

fn no_fragment(path: &Path) -> Diagnostic {
    Diagnostic::about(path, Code::NoShader, "no fragment shader goes with it")
        .with_help("name the fragment shader too".to_owned())
}

#[cfg(test)]
mod tests;
