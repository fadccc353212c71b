//! Tells which stage a file is, and finds the files that go with it.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{File, Files, Reader};
use super::stage_words::{stage_of_code, stage_of_word};
use super::{foreign, posts, split};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::base::paths::{file_name, has_extension};
use crate::base::watch::Wanted;
use crate::lang::glsl::name::{Name, is_one_of};
use crate::lang::glsl::outline::{Outline, Variable};
use crate::lang::glsl::token::Tokens;
use crate::lang::host::HostSource;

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

/// Shaders with such a word in their names draw something other than the lit model.
const LESSER_NAMES: &str = "sky*|cubemap|background|depth|debug|solution";
/// A folder is searched no further than this for a shader that does lighting.
pub const MOST_CANDIDATES: usize = 64;

/// A file, and the stage that it is taken for.
#[derive(Clone)]
pub struct StageFile {
    pub stage: Stage,
    pub file: Arc<File>,
}

/// The stage that a file's name gives, and the other words of the name, which its partners share.
fn read_name(path: &Path) -> (Option<Stage>, Vec<String>) {
    let name = Name::new(&file_name(path));
    let mut words: Vec<String> = name.words().map(str::to_owned).collect();
    let mut stage = None;
    if let Some(at) = words.iter().rposition(|word| stage_of_word(word).is_some()) {
        let word = words.remove(at);
        stage = stage_of_word(&word);
    }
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

/// Whether its extension says which stage it is.
pub fn names_a_stage(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    name.split('.').skip(1).any(|word| word.len() > 1 && stage_of_word(word).is_some())
}

/// The shader files in `folder`, without those that are passes of another by their names.
pub fn neighbours(reader: &dyn Reader, folder: &Path) -> Vec<PathBuf> {
    let mut paths = reader.list(folder).unwrap_or_default();
    paths.retain(|path| is_shader(path) && !posts::is_lesser_pass(path));
    paths.sort();
    paths
}

/// The files in `folder` that can be opened as a shader, the one to open first at the front.
pub fn shaders_in(reader: &dyn Reader, folder: &Path) -> Vec<PathBuf> {
    let mut paths = neighbours(reader, folder);
    paths.retain(|path| read_name(path).0.is_none_or(|stage| stage == Stage::Fragment));
    paths.sort_by_cached_key(|path| {
        let stem = path.file_stem().unwrap_or_default();
        let names_a_stage = read_name(path).0.is_some();
        let has_first_name = Some(stem) == folder.file_name() || is_one_of(&stem.to_string_lossy(), FIRST_NAMES);
        (!names_a_stage, !has_first_name)
    });
    paths
}

/// The given files and their partners by name, in pipeline order. Several fragment shaders are passes, in the order given.
///
/// `main_file` gives the file to open in place of one that is a lesser part of a shader.
pub fn choose(
    files: &mut Files,
    paths: &[PathBuf],
    main_file: impl Fn(&mut Files, &File) -> Option<Arc<File>>,
) -> Result<Vec<StageFile>, Diagnostic> {
    let mut chosen: Vec<StageFile> = Vec::new();
    let mut compute = None;
    for path in paths {
        let is_folder = files.reader.list(path).is_ok();
        let file = if is_folder { first_in(files, path)? } else { files.open(path)? };
        if let Some(refusal) = foreign::refusal(&file) {
            return Err(refusal);
        }
        if foreign::is_compute(&file) {
            compute = Some(file);
            continue;
        }
        let file = main_file(files, &file).unwrap_or(file);
        let stage = stage_of(&file);
        // One vertex shader may be named for several passes.
        if stage == Stage::Vertex || chosen.iter().all(|known| known.file.path != file.path) {
            chosen.push(StageFile { stage, file });
        }
    }
    if let Some(file) = compute.filter(|_| chosen.is_empty()) {
        return Err(Diagnostic::about(
            &file.path,
            Code::NoShader,
            "this is a compute shader, which draws nothing, and relight runs only those that draw",
        ));
    }
    if chosen.iter().filter(|own| own.stage == Stage::Fragment).count() > 1 {
        return in_passes(files, &chosen);
    }
    chosen.sort_by_key(|own| own.stage);
    chosen.dedup_by(|a, b| a.file.path == b.file.path);
    if let [only] = &chosen[..]
        && !holds_all_stages(&only.file)
    {
        let partners = partners(files, only)?;
        chosen.extend(partners);
    }
    chosen.sort_by_key(|own| own.stage);
    Ok(chosen)
}

/// Puts the stages of each pass together. A fragment shader with no partner shares the vertex shader before it.
fn in_passes(files: &mut Files, chosen: &[StageFile]) -> Result<Vec<StageFile>, Diagnostic> {
    let is_fragment = |own: &StageFile| own.stage == Stage::Fragment;
    let ends_each_pass = chosen.last().is_some_and(is_fragment);
    let mut ordered: Vec<StageFile> = Vec::new();
    for given in chosen.chunk_by(|earlier, later| !is_fragment(if ends_each_pass { earlier } else { later })) {
        let mut pass = given.to_vec();
        if let [only] = given
            && !holds_all_stages(&only.file)
        {
            pass.extend(partners(files, only)?);
            let vertex = ordered.iter().rfind(|own| own.stage == Stage::Vertex);
            pass.extend(vertex.filter(|vertex| pass.len() == 1 && supplies(&vertex.file, &only.file)).cloned());
        }
        pass.sort_by_key(|own| own.stage);
        ordered.extend(pass);
    }
    Ok(ordered)
}

fn supplies(vertex: &File, fragment: &File) -> bool {
    let outputs = varyings(Outline::new(&Tokens::new(&vertex.text).code).outputs());
    let inputs = varyings(Outline::new(&Tokens::new(&fragment.text).code).inputs());
    !inputs.is_empty() && inputs.iter().all(|input| outputs.contains(input))
}

/// The other stages that go with a file that was given alone.
fn partners(files: &mut Files, given: &StageFile) -> Result<Vec<StageFile>, Diagnostic> {
    let own_path = &given.file.path;
    let folder = own_path.parent().unwrap_or(Path::new(""));
    let (_, own_words) = read_name(own_path);
    // Of two partners, such as `a.vert` and `a.vs`, the one that is spelled most like this file wins.
    let mut candidates = neighbours(files.reader, folder);
    candidates.sort_by_key(|path| strsim::levenshtein(&path.to_string_lossy(), &own_path.to_string_lossy()));
    let mut partners: Vec<StageFile> = Vec::new();
    for path in candidates {
        let (Some(stage), words) = read_name(&path) else { continue };
        let is_taken = stage == given.stage || partners.iter().any(|known| known.stage == stage);
        if words == own_words && path != *own_path && !is_taken {
            partners.push(StageFile { stage, file: files.open(&path)? });
        }
    }
    // A stage that is written later joins in.
    for stage in [Stage::Control, Stage::Evaluation, Stage::Geometry] {
        files.wanted.insert(Wanted::File(own_path.with_extension(stage.extension())));
    }
    if partners.is_empty() {
        files.wanted.insert(Wanted::Folder(folder.to_owned(), SHADER_EXTENSIONS));
        if given.stage == Stage::Vertex
            && let Some(file) = fragment_by_varyings(files, &given.file)
        {
            partners.push(StageFile { stage: Stage::Fragment, file });
        }
    }
    Ok(partners)
}

/// A fragment shader beside `vertex` whose inputs are all among its outputs.
fn fragment_by_varyings(files: &mut Files, vertex: &File) -> Option<Arc<File>> {
    let outputs = varyings(Outline::new(&Tokens::new(&vertex.text).code).outputs());
    best_neighbour(files, &vertex.path, Stage::Fragment, |outline| {
        let inputs = varyings(outline.inputs());
        inputs.iter().all(|input| outputs.contains(input)).then_some(inputs.len())
    })
}

/// Whether it has a `main`, and either lights a surface itself or includes what may.
fn does_lighting(file: &File) -> bool {
    let tokens = Tokens::new(&file.text);
    let mentions = |words| tokens.code.iter().any(|token| token.is_word() && Name::new(token.text).has(words));
    let may_shade = tokens.mentions("dot") || tokens.directives.iter().any(|directive| directive.is_include());
    tokens.mentions("main") && may_shade && mentions("light*|sun|lamp")
}

fn first_in(files: &mut Files, folder: &Path) -> Result<Arc<File>, Diagnostic> {
    let shaders = shaders_in(files.reader, folder);
    let is_lit = |path: &&PathBuf| files.reader.read(path).is_ok_and(|bytes| does_lighting(&File::new(path, bytes)));
    let is_of_model = |path: &&PathBuf| !Name::new(&file_name(path)).has(LESSER_NAMES);
    let candidates = || shaders.iter().filter(is_of_model).take(MOST_CANDIDATES);
    let lit = candidates().find(|path| shaders.len() == 1 || is_lit(path));
    match lit.or(candidates().next()).or(shaders.first()) {
        Some(path) => files.open(path),
        None => {
            files.wanted.insert(Wanted::Folder(folder.to_owned(), SHADER_EXTENSIONS));
            Err(Diagnostic::about(folder, Code::NoShader, "there is no fragment shader in this folder"))
        }
    }
}

/// Each fragment shader that a host names in its strings, after the vertex shader that it names before that. The lit one
/// comes first.
pub fn named_by_host(files: &mut Files, host: &HostSource, path: &Path) -> Vec<Vec<PathBuf>> {
    let mut named: Vec<Arc<File>> = Vec::new();
    for name in host
        .short_strings()
        .map(|name| PathBuf::from(name.replace('\\', "/")))
        .filter(|name| is_shader(name))
        .take(MOST_CANDIDATES)
    {
        // A program is seldom run from the folder of its source.
        let places = path
            .ancestors()
            .skip(1)
            .take(4)
            .map(|folder| folder.join(&name))
            .chain([path.with_file_name(file_name(&name))]);
        let found = places.into_iter().find(|own| files.reader.read(own).is_ok());
        named.extend(found.and_then(|own| files.open(&own.components().collect::<PathBuf>()).ok()));
    }
    let mut fragments: Vec<usize> = (0..named.len()).filter(|&at| stage_of(&named[at]) == Stage::Fragment).collect();
    fragments.sort_by_cached_key(|&at| !does_lighting(&named[at]));
    let with_vertex = |at: usize| {
        let vertex = named[..at].iter().rev().chain(&named[at..]).find(|file| stage_of(file) == Stage::Vertex);
        vertex.into_iter().chain([&named[at]]).map(|file| file.path.clone()).collect()
    };
    fragments.into_iter().map(with_vertex).collect()
}

/// A vertex shader beside `main` whose outputs supply all the inputs of the fragment shader `text`.
pub fn vertex_by_varyings(files: &mut Files, main: &Path, text: &str) -> Option<Arc<File>> {
    let inputs = LazyCell::new(|| varyings(Outline::new(&Tokens::new(text).code).inputs()));
    best_neighbour(files, main, Stage::Vertex, |outline| {
        let outputs = varyings(outline.outputs());
        let supplies_all = !inputs.is_empty() && inputs.iter().all(|input| outputs.contains(input));
        supplies_all.then(|| usize::MAX - outputs.len())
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
