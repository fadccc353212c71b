//! Copies of a document that draw with another program.

use std::sync::Arc;

use glam::Vec2;

use super::Document;
use super::rebuild::TRIAL_SIZE;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{ProgramText, Stage};
use crate::lang::rewrite::Build;
use crate::lang::rewrite::probe::{self, Note};
use crate::model::params::{Facts, collect};
use crate::render::compile::{self, CompiledPass, PassBuild, PassId};
use crate::render::compose::{Shot, compose};
use crate::render::gpu::Gpu;

/// A copy that draws one of its passes with a program that is built another way.
pub fn with_build(gpu: &mut Gpu, document: &Document, pass: PassId, build: Build) -> Option<Document> {
    let pipeline = compile::rebuilt(gpu, document.pipeline.as_ref()?, &document.settings, pass, build)?;
    Some(Document { pipeline: Some(Arc::new(pipeline)), ..document.clone() })
}

/// Compiles a program, and draws with it once: drivers put off most of a compile until then.
pub fn warm_up(gpu: &mut Gpu, document: &Document, wanted: PassBuild) {
    let Some(document) = with_build(gpu, document, wanted.pass, wanted.build) else { return };
    let Some(scene) = document.scene() else { return };
    let mut frame = compose(scene, Shot::plain(TRIAL_SIZE), Vec2::ZERO);
    // What a shadow map holds makes no difference to the compile.
    frame.passes.retain(|pass| !pass.raster.casts);
    if let Err(stopped) = gpu.draw(&frame, &|_| true) {
        log::info!("a first draw has failed, and will be reported when the program is used: {stopped:?}");
    }
}

/// A copy whose main pass answers the probe's questions, and the assignments that it can be asked about.
pub fn probing(gpu: &mut Gpu, document: &Document) -> Result<(Document, Vec<Note>), Diagnostic> {
    let refusal =
        |cause: &str| Diagnostic::about(document.main(), Code::NoAnalysis, format!("it cannot be probed: {cause}"));
    let pipeline = document.pipeline.as_ref().ok_or_else(|| refusal("there is no program"))?;
    let main = pipeline.main();
    let mut notes = Vec::new();
    let mut stages = Vec::new();
    for (stage, mut text) in main.analysis.live.texts(&document.settings.number_values(&main.analysis), &main.build) {
        if stage == Stage::Fragment {
            (text, notes) = probe::instrumented(&text);
        }
        stages.push((stage, text.as_str().to_owned()));
    }
    let linked = gpu
        .link(&Arc::new(ProgramText::verbatim(stages)))
        .map_err(|messages| refusal(messages.first().map_or("", |message| &message.text)))?;
    // The probe reads inputs that the picture does not depend on, and those must be fed too.
    let mut params = collect(Facts::of(&main.analysis), &linked.interface, &document.settings.roles, &document.starts);
    let pass = CompiledPass {
        program: linked.text,
        interface: linked.interface,
        params: Arc::new(params.clone()),
        ..main.clone()
    };
    for other in pipeline.ids().filter(|id| *id != pipeline.main_id) {
        params.absorb(&pipeline[other].params, &pipeline[other].analysis.slot.name);
    }
    let mut pipeline = pipeline.with_pass(pipeline.main_id, pass);
    pipeline.params = params;
    Ok((Document { pipeline: Some(Arc::new(pipeline)), ..document.clone() }, notes))
}
