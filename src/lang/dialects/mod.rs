//! Turns what the user wrote, for whichever host, into whole programs that a core context accepts.
//!
//! Each dialect is a folder that implements [`Dialect`], and a row in [`DIALECTS`]. No code outside this module knows
//! which dialects there are. This module knows nothing of GL or the UI.

mod choosing;
mod conventions;
mod dialect;
mod glsl_viewer;
mod host;
mod pipeline;
mod plain;
mod posts;
mod program;
mod shadertoy;
mod stages;
mod three;
mod vulkan;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use choosing::{Chosen, choose, with_companions};
pub use conventions::Convention;
use dialect::{Candidate, Dialect, Shader};
use host::Host;
pub use program::{Choices, Duty, Extent, Program, SCALES, Slot, Turn};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::lang::host::is_host;
use crate::lang::rewrite::Home;
use crate::lang::rewrite::flags::defined_name;
pub use crate::lang::rewrite::vertex::Coverage;
use crate::lang::source::posts::Paths;
use crate::lang::source::{File, Files, SHADER_EXTENSIONS, StageFile, Text, foreign};

/// The first dialect that recognises a shader reads it. The last recognises every shader.
const DIALECTS: &[&dyn Dialect] =
    &[&shadertoy::Shadertoy, &vulkan::Vulkan, &glsl_viewer::GlslViewer, &three::Three, &plain::Plain];

/// All that the user wrote for one shader, with includes resolved.
#[derive(Clone, Debug)]
pub struct Sources {
    /// The file that the shader goes by. As a rule it is the one with the fragment stage.
    pub main: PathBuf,
    shader: Arc<dyn Shader>,
    /// The fragment shaders that are run on the finished picture, in order.
    posts: Vec<Text>,
    /// The program's source that gives uniforms their values, if there is one.
    pub host: Option<Arc<File>>,
    /// The names of the programs in a host's strings, the one that has been read first.
    pub programs: Vec<String>,
    notes: Vec<Diagnostic>,
}

impl Sources {
    /// Every text that goes into a program, before any rewrite.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.shader.texts().into_iter().chain(&self.posts)
    }
}

/// Finds the files that go with `paths`, and has the dialect that recognises them read them.
///
/// `program` chooses among those in a host's strings. Without it, or if there is no such one, the lit one is read.
pub fn read(
    files: &mut Files,
    paths: &[PathBuf],
    include_folders: &[PathBuf],
    program: Option<&str>,
) -> Result<Sources, Diagnostic> {
    let paths = Paths::sort(paths);
    let Chosen { stages, host, mut programs } = choose(files, &paths)?;
    let skipped = paths
        .shader
        .iter()
        .filter_map(|path| files.find(path).ok()?)
        .filter(|file| !is_host(&file.path) && foreign::is_compute(file));
    let notes = skipped
        .map(|file| {
            Diagnostic::warning(Code::SkippedPass, "this is a compute shader, and is not run").in_file(&file.path)
        })
        .collect();
    let groups: Vec<&[StageFile]> = stages.split_inclusive(|own| own.stage == Stage::Fragment).collect();
    let main = stages.last().map(|last| last.file.path.clone()).unwrap_or_default();
    if groups.len() > pipeline::MOST_PASSES {
        let cause = format!("it is in a pipeline of more than the limit of {} passes", pipeline::MOST_PASSES);
        return Err(Diagnostic::about(&main, Code::Limit, cause));
    }
    programs.sort_by_cached_key(|own| Reverse((Some(own.name.as_str()) == program, own.lighting_score())));
    let names = programs.iter().map(|own| own.name.clone()).collect();
    let mut shaders = Vec::new();
    if programs.is_empty() {
        for group in groups {
            shaders.push(recognise(Candidate::new(files, group.into(), include_folders)?)?);
        }
    }
    for program in with_companions(&programs) {
        let mut candidate = Candidate::new(files, stages.clone(), include_folders)?;
        candidate.take_embedded(program.clone())?;
        shaders.push(recognise(candidate)?);
    }
    if shaders.is_empty() {
        return Err(Diagnostic::error(Code::NoShader, "no shader was named"));
    }
    let posts = if is_host(&main) { Vec::new() } else { paths.read_posts(files, &main, include_folders)? };
    Ok(Sources { main, shader: Arc::new(pipeline::Passes(shaders)), posts, host, programs: names, notes })
}

fn recognise(mut candidate: Candidate) -> Result<Arc<dyn Shader>, Diagnostic> {
    for dialect in DIALECTS {
        if let Some(shader) = dialect.read(&mut candidate)? {
            return Ok(shader);
        }
    }
    Err(Diagnostic::about(&candidate.main.path, Code::NoShader, "this is no kind of shader that relight knows"))
}

fn library(files: &mut Files, includer: &Path, name: &str) -> Result<Option<Text>, Diagnostic> {
    DIALECTS.iter().find_map(|dialect| dialect.library(files, includer, name).transpose()).transpose()
}

/// The file that names the shader made of `paths`, as far as that can be told without compiling it.
pub fn main_file(files: &mut Files, paths: &[PathBuf]) -> Result<PathBuf, Diagnostic> {
    Ok(pass_files(files, paths)?.pop().unwrap_or_default())
}

/// The file that names each pass of that shader, in order.
pub fn pass_files(files: &mut Files, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let stages = choose(files, &Paths::sort(paths))?.stages;
    let passes = stages.split_inclusive(|own| own.stage == Stage::Fragment);
    Ok(passes.filter_map(|pass| Some(pass.last()?.file.path.clone())).collect())
}

/// The program of each pass. The main pass comes first, and the others in the order that they run.
///
/// `newest` is the driver's GLSL version.
pub fn complete(sources: &Sources, choices: &Choices, newest: u32) -> Result<Vec<Program>, Diagnostic> {
    let host = Host { main: &sources.main, choices, newest, home: Home::Unstated, supplies_stages: true };
    let mut programs = sources.shader.programs(&host)?;
    programs.extend(posts::programs(&host, &sources.posts, &sources.shader.texts())?);
    let host_defines: Vec<String> = programs.iter().flat_map(|program| program.host_defines.clone()).collect();
    for program in &mut programs {
        // A macro that selects one of the passes or stages is not the user's to switch.
        program.flags.retain(|flag| host_defines.iter().all(|define| defined_name(define) != flag.name));
        // People carry a host's names over into shaders of every other kind.
        let uniforms = DIALECTS.iter().flat_map(|dialect| dialect.uniforms());
        let mut conventions = conventions::by_name(uniforms, &program.stages);
        conventions.append(&mut program.conventions);
        program.conventions = conventions;
    }
    programs.sort_by_key(|program| (program.slot.turn != Turn::Main, program.slot.turn));
    programs[0].notes.extend(sources.notes.iter().cloned());
    Ok(programs)
}

/// The stages that the user has written, as the driver would get them. They can be compiled, but not linked or drawn.
pub fn own_stages(sources: &Sources, choices: &Choices, newest: u32) -> Result<Vec<(Stage, Text)>, Diagnostic> {
    let host = Host { main: &sources.main, choices, newest, home: Home::Unstated, supplies_stages: false };
    let mut programs = sources.shader.programs(&host)?;
    programs.extend(posts::programs(&host, &sources.posts, &sources.shader.texts())?);
    Ok(programs.into_iter().flat_map(|program| program.stages).collect())
}

/// The extensions of all the files that can be opened as a shader.
pub fn extensions() -> Vec<&'static str> {
    let others = DIALECTS.iter().flat_map(|dialect| dialect.extensions());
    SHADER_EXTENSIONS.iter().chain(others).copied().chain(crate::lang::host::extensions()).collect()
}

/// What the user calls a uniform, if a dialect has renamed it to keep the passes apart.
pub fn written_name(uniform: &str) -> Option<&str> {
    DIALECTS.iter().find_map(|dialect| dialect.written_name(uniform))
}

/// Which of the images on the command line a sampler takes, if its name says so in some dialect.
pub fn image_number(sampler: &str) -> Option<u8> {
    DIALECTS.iter().find_map(|dialect| dialect.image_number(sampler))
}
