//! The `render` command.

use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{self, AnimationArgs, View};
use super::opened::Opened;
use super::scene::Scene;
use super::{Faults, Outcome, report};
use crate::base::diagnostic::{self, Code, Diagnostic};
use crate::lab::compare::Reference;
use crate::lab::export::{Animation, Annotations, Export, FileFormat, Motion, Plan};
use crate::lab::{Legend, Showing, Split};
use crate::render::document::Document;
use crate::render::draw::Undrawn;
use crate::render::gpu::Gpu;

const DEFAULT_SECONDS: f64 = 4.0;
const DEFAULT_RATE: f64 = 30.0;
const BAR_STEPS: u64 = 1000;
/// As a shell reports Ctrl+C.
const INTERRUPTED: u8 = 130;

pub fn render(scene: &Scene, output: &Path, view: &View, animation: &AnimationArgs) -> Outcome {
    let annotations = Annotations { gizmos: view.gizmos, labels: view.labels };
    let plan = Plan { annotations, ..plan(scene, output, animation)? };
    if view.tolerance.is_some() && plan.animation.is_some() {
        return Err(Diagnostic::error(Code::WrongCall, "--tolerance is for a still, and this is an animation").into());
    }
    let (mut gpu, document) = Opened::new(scene)?.checked()?;
    let reference = view.compare.as_ref().map(|other| open_reference(&mut gpu, &document, other)).transpose()?;
    let mut export = Export::new(
        &document,
        reference.as_ref().map(|(reference, own)| (reference, own)),
        showing(view),
        plan,
        output,
    )?;
    export.annotator = Some(crate::shell::ui::annotate);
    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // Without the handler, Ctrl+C merely leaves a temporary file behind.
    let _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
    let go_on = |_| !IS_INTERRUPTED.load(Ordering::Relaxed);
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(BAR_STEPS).with_style(style);
    while !export.is_drawn() {
        let stepped = export.step(&mut gpu, &go_on);
        if !go_on(Default::default()) {
            return Ok(INTERRUPTED.into());
        }
        stepped.map_err(Undrawn::into_diagnostic)?;
        if !export.is_drawn() {
            bar.set_position((export.progress() * BAR_STEPS as f32) as u64);
        }
    }
    bar.finish_and_clear();
    diagnostic::print(export.warning.as_slice());
    if let Some(legend) = export.legend {
        report::say(&legend.to_string());
    }
    let legend = export.legend;
    export.finish()?;
    if let (Some(Legend::Difference { mean, .. }), Some(tolerance)) = (legend, view.tolerance)
        && f64::from(mean) > tolerance
    {
        let cause = format!("the two differ by {mean:.2} levels on average, and the tolerance is {tolerance}");
        return Err(Diagnostic::about(document.main(), Code::Mismatch, cause).into());
    }
    Ok(ExitCode::SUCCESS)
}

fn plan(scene: &Scene, output: &Path, args: &AnimationArgs) -> Result<Plan, Diagnostic> {
    let still = Plan { size: scene.size(), animation: None, frames: None, annotations: Annotations::default() };
    let motion = args.blend_to.clone().map(Motion::Blend).or(args.turntable.then_some(Motion::Turntable));
    let is_moving = matches!(still.kind(output)?, FileFormat::Gif | FileFormat::Mp4)
        || motion.is_some()
        || args.duration.or(args.fps).is_some()
        || args.frames.is_some();
    let animation = is_moving.then(|| Animation {
        motion: motion.unwrap_or(Motion::None),
        seconds: args.duration.unwrap_or(DEFAULT_SECONDS),
        rate: args.fps.unwrap_or(DEFAULT_RATE),
    });
    let plan = Plan { animation, frames: args.frames.clone(), ..still };
    plan.kind(output).map(|_| plan)
}

fn showing(view: &View) -> Showing {
    match view {
        View { show: Some(name), .. } => Showing::Variable(name.clone()),
        View { faults: true, .. } => Showing::Faults,
        View { compare: None, .. } => Showing::Picture,
        View { split: args::Split::SideBySide, .. } => Showing::Comparison(Split::SideBySide),
        View { split: args::Split::Wipe, .. } => Showing::Comparison(Split::Wipe(0.5)),
        View { split: args::Split::Difference, .. } => Showing::Comparison(Split::Difference),
    }
}

/// `other` is a preset if the shader has one of that name, and otherwise a path.
fn open_reference(gpu: &mut Gpu, document: &Document, other: &Path) -> Result<(Reference, Document), Faults> {
    let preset = document.presets().names().into_iter().find(|name| other.as_os_str() == name.as_str());
    let path = std::path::absolute(other).map_err(|error| Diagnostic::about(other, Code::WrongCall, error))?;
    let reference = preset.map_or(Reference::Shader(path), Reference::Preset);
    let mut opened = reference.open(document)?;
    opened.settle(gpu);
    let faults = opened.diagnostics();
    if faults.iter().any(Diagnostic::is_error) { Err(Faults(faults)) } else { Ok((reference, opened)) }
}
