//! Tells which stage a file is, and finds the files that go with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{File, Files, Reader, posts, shadertoy, split};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::base::paths::file_name;
use crate::base::paths::has_extension;
use crate::base::watch::Wanted;
use crate::lang::glsl::name::{Name, is_one_of};
use crate::lang::glsl::outline::{Outline, Variable};
use crate::lang::glsl::token::Tokens;

/// Extensions, and words in file names, markers and macros.
const STAGE_WORDS: [(&str, Stage); 5] = [
    ("vert|vs|vsh|vertex|vertexshader|vshader|glslv|vp|v", Stage::Vertex),
    ("frag|fs|fsh|fragment|fragmentshader|fshader|glslf|fp|pixel|ps|f", Stage::Fragment),
    ("geom|gs|gsh|geometry", Stage::Geometry),
    ("tesc|tcs", Stage::Control),
    ("tese|tes", Stage::Evaluation),
];

pub const SHADER_EXTENSIONS: &[&str] = &[
    "frag",
    "fs",
    "fsh",
    "fragmentshader",
    "glslf",
    "fp",
    "vert",
    "vs",
    "vsh",
    "vertexshader",
    "glslv",
    "vp",
    "glsl",
    "shader",
];

/// In a folder of several shaders, one with such a name opens first.
const FIRST_NAMES: &str = "default|main|shader";

pub fn stage_of_word(word: &str) -> Option<Stage> {
    STAGE_WORDS.iter().find(|(words, _)| is_one_of(word, words)).map(|row| row.1)
}

pub fn stage_of_code(text: &str) -> Stage {
    let tokens = Tokens::new(text);
    let signs = [
        ("EmitVertex", Stage::Geometry),
        ("gl_TessCoord", Stage::Evaluation),
        ("gl_TessLevelOuter", Stage::Control),
        ("gl_Position", Stage::Vertex),
    ];
    signs.iter().find(|(word, _)| tokens.mentions(word)).map_or(Stage::Fragment, |sign| sign.1)
}

/// The stage that a file's name gives, and the other words of the name, which its partners share.
fn read_name(path: &Path) -> (Option<Stage>, Vec<String>) {
    let name = Name::new(&file_name(path));
    let mut words: Vec<String> = name.words().map(str::to_owned).collect();
    let stage =
        words.iter().rposition(|word| stage_of_word(word).is_some()).and_then(|at| stage_of_word(&words.remove(at)));
    words.retain(|word| !matches!(word.as_str(), "glsl" | "txt"));
    // Letters outside ASCII are in no word, but they tell names apart.
    words.push(file_name(path).chars().filter(|c| !c.is_ascii()).collect());
    (stage, words)
}

/// An extension is trusted. A word in the name may mean something else, as in `per_vertex.glsl`.
fn stage_of(file: &File) -> Stage {
    let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match stage_of_word(&extension) {
        Some(stage) => stage,
        None if holds_all_stages(file) => Stage::Fragment,
        None => stage_of_code(&file.text),
    }
}

fn holds_all_stages(file: &File) -> bool {
    split::sections(&file.text).is_some_and(|sections| sections.len() > 1) || split::selectors(&file.text).is_some()
}

fn is_shader(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_hidden = file_name(path).starts_with('.');
    let names_a_stage =
        read_name(path).0.is_some() && (extension == "txt" || extension.to_str().and_then(stage_of_word).is_some());
    !is_hidden && (names_a_stage || has_extension(path, SHADER_EXTENSIONS))
}

pub(super) fn neighbours(reader: &dyn Reader, folder: &Path) -> Vec<PathBuf> {
    let mut paths = reader.list(folder).unwrap_or_default();
    paths.retain(|path| is_shader(path) && posts::owner(path).is_none());
    paths.sort();
    paths
}

/// The files in `folder` that can be opened as a shader, the one to open first at the front.
pub fn shaders_in(reader: &dyn Reader, folder: &Path) -> Vec<PathBuf> {
    let mut paths = neighbours(reader, folder);
    paths.retain(|path| read_name(path).0.is_none_or(|stage| stage == Stage::Fragment));
    paths.sort_by_cached_key(|path| {
        let stem = path.file_stem().unwrap_or_default();
        (
            read_name(path).0.is_none(),
            Some(stem) != folder.file_name() && !is_one_of(&stem.to_string_lossy(), FIRST_NAMES),
        )
    });
    paths
}

/// The given files and their partners by name, in pipeline order.
pub fn choose(files: &mut Files, paths: &[PathBuf]) -> Result<Vec<(Stage, Arc<File>)>, Diagnostic> {
    let mut chosen: Vec<(Stage, Arc<File>)> = Vec::new();
    for path in paths {
        let file = if files.reader.list(path).is_ok() { first_in(files, path)? } else { files.open(path)? };
        let file = shadertoy::image_beside(files, &file.path).unwrap_or(file);
        if chosen.iter().all(|known| known.1.path != file.path) {
            chosen.push((stage_of(&file), file));
        }
    }
    if let [(own_stage, file)] = &chosen.clone()[..]
        && !holds_all_stages(file)
    {
        let (folder, own_words) = (file.path.parent().unwrap_or(Path::new("")), read_name(&file.path).1);
        // Of two partners, such as `a.vert` and `a.vs`, the one that is spelled most like this file.
        let mut candidates = neighbours(files.reader, folder);
        candidates.sort_by_key(|path| strsim::levenshtein(&path.to_string_lossy(), &file.path.to_string_lossy()));
        for path in candidates {
            if let (Some(stage), words) = read_name(&path)
                && words == own_words
                && path != file.path
                && chosen.iter().all(|known| known.0 != stage)
            {
                chosen.push((stage, files.open(&path)?));
            }
        }
        // A stage that is written later joins in.
        let middle = [Stage::Control, Stage::Evaluation, Stage::Geometry];
        files.wanted.extend(middle.map(|stage| Wanted::File(file.path.with_extension(stage.extension()))));
        if chosen.len() == 1 {
            files.wanted.insert(Wanted::Folder(folder.to_owned(), SHADER_EXTENSIONS));
            if *own_stage == Stage::Vertex {
                let outputs = varyings(Outline::new(&Tokens::new(&file.text).code).outputs());
                let is_fed = |outline: &Outline| {
                    let inputs = varyings(outline.inputs());
                    inputs.iter().all(|input| outputs.contains(input)).then_some(inputs.len())
                };
                chosen.extend(
                    best_neighbour(files, &file.path, Stage::Fragment, is_fed).map(|file| (Stage::Fragment, file)),
                );
            }
        }
    }
    chosen.sort_by_key(|(stage, _)| *stage);
    Ok(chosen)
}

fn first_in(files: &mut Files, folder: &Path) -> Result<Arc<File>, Diagnostic> {
    match shaders_in(files.reader, folder).first() {
        Some(path) => files.open(path),
        None => {
            files.wanted.insert(Wanted::Folder(folder.to_owned(), SHADER_EXTENSIONS));
            Err(Diagnostic::about(folder, Code::NoShader, "there is no fragment shader in this folder"))
        }
    }
}

/// A vertex shader beside `main` whose outputs supply all the inputs of the fragment shader `text`.
pub fn vertex_by_varyings(files: &mut Files, main: &Path, text: &str) -> Option<Arc<File>> {
    let inputs = varyings(Outline::new(&Tokens::new(text).code).inputs());
    inputs.first()?;
    best_neighbour(files, main, Stage::Vertex, |outline| {
        let outputs = varyings(outline.outputs());
        inputs.iter().all(|input| outputs.contains(input)).then(|| usize::MAX - outputs.len())
    })
}

/// The neighbour of that stage with the highest score, and of those the one whose name is nearest.
fn best_neighbour(
    files: &mut Files,
    beside: &Path,
    stage: Stage,
    score: impl Fn(&Outline) -> Option<usize>,
) -> Option<Arc<File>> {
    let candidates =
        neighbours(files.reader, beside.parent()?).into_iter().filter(|path| read_name(path).0 == Some(stage));
    let scored = candidates.filter_map(|path| {
        let file = File::new(&path, files.reader.read(&path).ok()?);
        let distance = strsim::levenshtein(&path.to_string_lossy(), &beside.to_string_lossy());
        Some(((score(&Outline::new(&Tokens::new(&file.text).code))?, std::cmp::Reverse(distance)), path))
    });
    let (_, path) = scored.rev().max_by_key(|(score, _)| *score)?;
    files.open(&path).ok()
}

fn varyings<'a>(variables: impl Iterator<Item = &'a Variable<'a>>) -> Vec<String> {
    let describe = |variable: &Variable| {
        if variable.members.is_empty() { format!("{} {}", variable.ty, variable.name) } else { variable.ty.to_owned() }
    };
    variables.map(describe).collect()
}
