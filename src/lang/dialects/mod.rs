//! Turns what the user wrote, for whichever host, into whole programs that a core context accepts.
//!
//! Each dialect is a folder that implements [`Dialect`], and a row in [`DIALECTS`]. No code outside this module knows
//! which dialects there are. This module knows nothing of GL or the UI.

mod conventions;
mod dialect;
mod glsl_viewer;
mod host;
mod plain;
mod posts;
mod program;
mod shadertoy;
mod stages;

use std::path::PathBuf;
use std::sync::Arc;

pub use conventions::Convention;
use dialect::{Candidate, Dialect, Shader};
use host::Host;
pub use program::{Choices, Extent, Program, Slot, Turn};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::rewrite::Home;
use crate::lang::rewrite::flags::defined_name;
pub use crate::lang::rewrite::vertex::Coverage;
use crate::lang::source::posts::Paths;
use crate::lang::source::{Files, SHADER_EXTENSIONS, StageFile, Text, pairing};

/// The first dialect that recognises a shader reads it. The last recognises every shader.
const DIALECTS: &[&dyn Dialect] = &[&shadertoy::Shadertoy, &glsl_viewer::GlslViewer, &plain::Plain];

/// All that the user wrote for one shader, with includes resolved.
#[derive(Clone, Debug)]
pub struct Sources {
    /// The file that the shader goes by. As a rule it is the one with the fragment stage.
    pub main: PathBuf,
    shader: Arc<dyn Shader>,
    /// The fragment shaders that are run on the finished picture, in order.
    posts: Vec<Text>,
}

impl Sources {
    /// Every text that goes into a program, before any rewrite.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.shader.texts().into_iter().chain(&self.posts)
    }
}

/// Finds the files that go with `paths`, and has the dialect that recognises them read them.
pub fn read(files: &mut Files, paths: &[PathBuf], include_folders: &[PathBuf]) -> Result<Sources, Diagnostic> {
    let paths = Paths::sort(paths);
    let chosen = choose(files, &paths)?;
    let mut candidate = Candidate::new(files, chosen, include_folders)?;
    let main = candidate.main.path.clone();
    for dialect in DIALECTS {
        if let Some(shader) = dialect.read(&mut candidate)? {
            let posts = paths.read_posts(files, &main, include_folders)?;
            return Ok(Sources { main, shader, posts });
        }
    }
    Err(Diagnostic::about(&main, Code::NoShader, "this is no kind of shader that relight knows"))
}

/// The file that names the shader made of `paths`, as far as that can be told without compiling it.
pub fn main_file(files: &mut Files, paths: &[PathBuf]) -> Result<PathBuf, Diagnostic> {
    let chosen = choose(files, &Paths::sort(paths))?;
    Ok(chosen.last().map(|last| last.file.path.clone()).unwrap_or_default())
}

fn choose(files: &mut Files, paths: &Paths) -> Result<Vec<StageFile>, Diagnostic> {
    let chosen = pairing::choose(files, &paths.shader, |files, file| {
        DIALECTS.iter().find_map(|dialect| dialect.main_file(files, file))
    });
    chosen.map_err(|fault| paths.explain(files, fault))
}

/// The program of each pass. The main pass comes first, and the others in the order that they run.
///
/// `newest` is the driver's GLSL version.
pub fn complete(sources: &Sources, choices: &Choices, newest: u32) -> Result<Vec<Program>, Diagnostic> {
    let host = Host { main: &sources.main, choices, newest, home: Home::Unstated };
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
    Ok(programs)
}

/// The extensions of all the files that can be opened as a shader.
pub fn extensions() -> Vec<&'static str> {
    let others = DIALECTS.iter().flat_map(|dialect| dialect.extensions());
    SHADER_EXTENSIONS.iter().chain(others).copied().collect()
}

/// What the user calls a uniform, if a dialect has renamed it to keep the passes apart.
pub fn written_name(uniform: &str) -> Option<&str> {
    DIALECTS.iter().find_map(|dialect| dialect.written_name(uniform))
}

/// Which of the images on the command line a sampler takes, if its name says so in some dialect.
pub fn image_number(sampler: &str) -> Option<u8> {
    DIALECTS.iter().find_map(|dialect| dialect.image_number(sampler))
}
