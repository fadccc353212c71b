//! Chooses the files or the strings that make up the shader, from the paths that the user has named.

use std::path::PathBuf;
use std::sync::Arc;

use super::DIALECTS;
use super::pipeline::{companions, decodes_its_g_buffer, may_read_a_g_buffer};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::base::paths::has_extension;
use crate::lang::host::{EmbeddedProgram, HostSource, is_host};
use crate::lang::source::posts::{self, Paths};
use crate::lang::source::{File, Files, StageFile, foreign, pairing};

pub struct Chosen {
    /// The stages of each pass are together and in pipeline order.
    pub stages: Vec<StageFile>,
    pub host: Option<Arc<File>>,
    /// If there are any, the only one of the stages is the host that they are in.
    pub programs: Vec<EmbeddedProgram>,
}

/// A host that is named with shaders only gives them their values. One that is alone has them in its strings, or names them.
pub fn choose(files: &mut Files, paths: &Paths) -> Result<Chosen, Diagnostic> {
    let (hosts, mut shaders): (Vec<_>, Vec<_>) =
        paths.shader.iter().cloned().partition(|path| is_host(path) && files.reader.list(path).is_err());
    let host = hosts.last().map(|path| files.open(path)).transpose()?;
    // These are the files of each program that may run before the chosen one.
    let mut others: Vec<Vec<PathBuf>> = Vec::new();
    if let [folder] = &shaders[..] {
        others.extend(pairing::shaders_in(files.reader, folder).into_iter().map(|path| vec![path]));
    }
    if let Some(file) = hosts.first().filter(|_| shaders.is_empty()).map(|path| files.open(path)).transpose()?
        && let Some(source) = HostSource::new(&file)
    {
        let programs = source.programs();
        if !programs.is_empty() {
            return Ok(Chosen { stages: vec![StageFile { stage: Stage::Fragment, file }], host, programs });
        }
        let named = pairing::named_by_host(files, &source, &file.path);
        shaders = named.first().cloned().unwrap_or_default();
        others = named;
        // GLSL is kept in headers too.
        if shaders.is_empty() && has_extension(&file.path, &["h", "inl"]) {
            let stages = pairing::choose(files, &hosts, |_, _| None)?;
            return Ok(Chosen { stages, host: None, programs: Vec::new() });
        }
        if shaders.is_empty() {
            let cause = "no string in it is a GLSL fragment shader with a `main`, or the name of a file that is one";
            return Err(foreign::refusal_in_host(&file, &source)
                .unwrap_or_else(|| Diagnostic::about(&file.path, Code::NoShader, cause)));
        }
    }
    let stages = pairing::choose(files, &shaders, |files, file| {
        DIALECTS.iter().find_map(|dialect| dialect.main_file(files, file))
    });
    let own = stages.map_err(|fault| paths.explain(files, fault))?;
    let mut stages = companion_files(files, &own, others)?;
    stages.extend(own);
    Ok(Chosen { stages, host, programs: Vec::new() })
}

/// If `own` is a lighting pass, these are the stages that run before it: those named after it, or else some of `others`.
fn companion_files(
    files: &mut Files,
    own: &[StageFile],
    mut others: Vec<Vec<PathBuf>>,
) -> Result<Vec<StageFile>, Diagnostic> {
    let is_one_pass = own.iter().filter(|own| own.stage == Stage::Fragment).count() == 1;
    let Some(last) = own.last().filter(|last| is_one_pass && may_read_a_g_buffer(&last.file.text)) else {
        return Ok(Vec::new());
    };
    let mut stages = Vec::new();
    for file in posts::beside(files, &last.file.path, "pre")? {
        stages.extend(pairing::choose(files, std::slice::from_ref(&file.path), |_, _| None)?);
    }
    if !stages.is_empty() {
        return Ok(stages);
    }
    if let Some(folder) = last.file.path.parent().filter(|_| others.is_empty() && decodes_its_g_buffer(&last.file.text))
    {
        others.extend(pairing::shaders_in(files.reader, folder).into_iter().map(|path| vec![path]));
    }
    others.retain(|paths| paths.last() != Some(&last.file.path));
    others.truncate(pairing::MOST_CANDIDATES);
    let read = |path: &PathBuf| File::new(path, files.reader.read(path).unwrap_or_default());
    let fragments: Vec<File> = others.iter().filter_map(|paths| paths.last()).map(read).collect();
    let named: Vec<(String, &str)> = fragments.iter().map(|file| (file.name(), file.text.as_str())).collect();
    for index in companions(&last.file.name(), &named) {
        stages.extend(pairing::choose(files, &others[index], |_, _| None)?);
    }
    Ok(stages)
}

/// The first of a host's programs, after those of the others that run before it.
pub fn with_companions(programs: &[EmbeddedProgram]) -> Vec<&EmbeddedProgram> {
    fn fragment(program: &EmbeddedProgram) -> &str {
        program.stages.last().map_or("", |last| last.text.as_str())
    }
    let Some((first, others)) = programs.split_first() else { return Vec::new() };
    if others.is_empty() || !may_read_a_g_buffer(fragment(first)) {
        return vec![first];
    }
    let named: Vec<(String, &str)> = others.iter().map(|own| (own.name.clone(), fragment(own))).collect();
    companions(&first.name, &named).into_iter().map(|index| &others[index]).chain([first]).collect()
}
