//! Several programs that run in turn, each reading what the earlier ones have drawn.
//!
//! In deferred shading, no one program has both the surface and the lights, and binding and the lab need both. So the
//! main pass is then a *stand-in*: the geometry pass and the lighting passes joined into one forward shader. It is
//! measured and never shown.

mod companions;
mod flow;
mod fuse;
mod outputs;
mod part;
mod supplied;
mod switched;
mod wire;

use std::sync::Arc;

pub use companions::{companions, decodes_its_g_buffer, may_read_a_g_buffer};
use flow::Content;
use part::Part;

use super::dialect::Shader;
use super::host::Host;
use super::program::{Choices, Duty, Program, Slot, Turn};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::SCENE;
use crate::lang::source::Text;

pub const MOST_PASSES: usize = 16;

/// The shaders in the order that they run. A single one may turn out to be no pipeline.
#[derive(Debug)]
pub struct Passes(pub Vec<Arc<dyn Shader>>);

impl Shader for Passes {
    fn texts(&self) -> Vec<&Text> {
        self.0.iter().flat_map(|shader| shader.texts()).collect()
    }

    fn programs(&self, host: &Host) -> Result<Vec<Program>, Diagnostic> {
        if !host.supplies_stages {
            let programs: Result<Vec<_>, _> = self.0.iter().map(|shader| shader.programs(host)).collect();
            return Ok(programs?.concat());
        }
        if let [only] = &self.0[..] {
            let programs = only.programs(host)?;
            let [program] = &programs[..] else { return Ok(programs) };
            let completed = parts_of_one(host, program)?.map(|parts| assemble(host, parts));
            return completed.unwrap_or(Ok(programs));
        }
        // A model that the user has chosen is for the first pass. The others cover the picture if they can.
        let without_model = Choices { has_model: false, ..host.choices.clone() };
        let later = Host { choices: &without_model, ..*host };
        let mut parts = Vec::new();
        for shader in &self.0 {
            let programs = shader.programs(if parts.is_empty() { host } else { &later })?;
            let Ok([program]) = <[Program; 1]>::try_from(programs) else {
                let cause = "a shader with passes of its own cannot be one pass of a pipeline";
                return Err(Diagnostic::about(host.main, Code::NoShader, cause));
            };
            parts.push(Part::new(host, program, parts.is_empty()));
        }
        if parts[0].reads_g_buffer() {
            parts.insert(0, supplied::geometry_for(host, &parts)?);
        }
        assemble(host, parts)
    }
}

/// The pipeline that one program stands for, if it is a part of one or switches between the parts.
fn parts_of_one(host: &Host, program: &Program) -> Result<Option<Vec<Part>>, Diagnostic> {
    let fragment = part::fragment_of(program);
    if outputs::has_several(fragment) {
        let switched = switched::programs(program).into_iter().enumerate();
        let parts: Vec<Part> = switched.map(|(index, own)| Part::new(host, own, index == 0)).collect();
        if parts.iter().any(Part::writes_g_buffer) && parts.iter().any(Part::reads_g_buffer) {
            return Ok(Some(parts));
        }
        let part = Part::new(host, program.clone(), true);
        if part.writes_g_buffer() {
            return Ok(Some(vec![part]));
        }
    }
    if !may_read_a_g_buffer(fragment.as_str()) {
        return Ok(None);
    }
    let mut parts = vec![Part::new(host, program.clone(), false)];
    if !parts[0].reads_g_buffer() {
        return Ok(None);
    }
    parts.insert(0, supplied::geometry_for(host, &parts)?);
    Ok(Some(parts))
}

fn assemble(host: &Host, mut parts: Vec<Part>) -> Result<Vec<Program>, Diagnostic> {
    let mut notes = keep_one_model_pass(&mut parts)?;
    if let [geometry] = &parts[..]
        && geometry.writes_g_buffer()
    {
        parts.push(supplied::sheet_of(host, geometry)?);
    }
    let is_deferred = parts[0].writes_g_buffer() && parts.iter().any(|part| part.is_lighting);
    for (index, part) in parts.iter_mut().enumerate() {
        let slot = match index {
            0 if !is_deferred => Slot::new(SCENE, Turn::Main),
            _ => Slot::new(&format!("pass-{}", index + 1), Turn::After),
        };
        let duty = if part.writes_g_buffer() { Duty::Geometry } else { Duty::Plain };
        part.program.slot = Slot { duty, outputs: part.output_names(), ..slot };
    }
    wire::join(&mut parts);
    let stand_in = is_deferred.then(|| fuse::stand_in(host, &parts));
    wire::name_samplers(&mut parts);
    let mut programs: Vec<Program> = stand_in.into_iter().chain(parts.into_iter().map(|part| part.program)).collect();
    programs[0].notes.append(&mut notes);
    Ok(programs)
}

/// Leaves the pass that draws the model at the front, with only passes that cover the picture after it.
///
/// The others draw shadow maps, which relight draws itself, or other things in the host's scene, such as its lamps.
fn keep_one_model_pass(parts: &mut Vec<Part>) -> Result<Vec<Diagnostic>, Diagnostic> {
    // Nothing can be ruled out then, and each pass must reach the driver to have its errors told.
    if parts.iter().any(|part| !part.is_followed) {
        return Ok(Vec::new());
    }
    let path_of = |part: &Part| part::fragment_of(&part.program).files().next().map(|file| file.path.clone());
    let writes_normals = |part: &Part| part.outputs.iter().any(|output| output.content == Content::Normal);
    let geometry = parts.iter().position(writes_normals);
    if geometry.is_none()
        && let Some(path) = parts.iter().filter(|part| part.reads_normals).nth(1).and_then(path_of)
    {
        let cause = "this shader and an earlier one each shade the model, so they are not passes of one pipeline";
        return Err(Diagnostic::about(&path, Code::WrongCall, cause).with_help(Some("name one at a time".into())));
    }
    let first = geometry.or(parts.iter().position(|part| part.reads_normals)).unwrap_or(0);
    let mut notes = Vec::new();
    let mut index = 0;
    parts.retain(|part| {
        let is_kept = index == first || (index > first && !part.draws_model);
        index += 1;
        if !is_kept && let Some(path) = path_of(part) {
            let cause = "this pass is not run, since another one draws the model, and relight draws the shadow maps";
            notes.push(Diagnostic::warning(Code::SkippedPass, cause).in_file(&path));
        }
        is_kept
    });
    Ok(notes)
}
