//! What each of the short commands does.

use std::path::Path;
use std::process::ExitCode;

use glam::IVec2;

use super::args::WindowArgs;
use super::opened::Opened;
use super::scene::Scene;
use super::{Faults, Outcome, report};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Size;
use crate::base::paths::{quoted_for_shell, shown_path};
use crate::base::watch::Method;
use crate::lab::export::Timeline;
use crate::lab::{plots, probe};
use crate::lang::dialects::main_file;
use crate::lang::source::{Disk, Files};
use crate::model::store::{FileEdit, examples, presets};
use crate::render::compose::{Moment, Shot};
use crate::render::draw::Undrawn;

pub fn window(args: WindowArgs) -> Outcome {
    let (request, adjustments) = args.scene.read()?;
    let method = if args.poll { Method::Poll } else { Method::Events };
    crate::shell::window::run(crate::shell::window::Launch {
        request,
        adjustments,
        method,
        size: args.scene.size,
        editor: args.editor,
        gpu: args.scene.device.gpu,
    })?;
    Ok(ExitCode::SUCCESS)
}

pub fn new(folder: &Path, name: &str) -> Outcome {
    let example = examples::named(name)?;
    FileEdit::apply_all(&example.copy_to(folder)?)?;
    let path = shown_path(&example.path_in(folder));
    report::say(&format!("Wrote {path}. To open it:\n  relight {}", quoted_for_shell(&path)));
    Ok(ExitCode::SUCCESS)
}

pub fn probe(scene: &Scene, pixel: IVec2, is_json: bool) -> Outcome {
    let size @ Size { width, height } = scene.size();
    if pixel.x as u32 >= width || pixel.y as u32 >= height {
        let message = format!("the pixel {},{} is outside a picture of {width}x{height}", pixel.x, pixel.y);
        return Err(Diagnostic::error(Code::WrongCall, message).into());
    }
    let (mut gpu, document) = Opened::new(scene)?.checked()?;
    let (document, shot) =
        Timeline::new(&document, None, size, None)?.arrive(&mut gpu).map_err(Undrawn::into_diagnostic)?;
    let probed = probe::pixel(&mut gpu, &document, shot, pixel.with_y(height as i32 - 1 - pixel.y))?;
    report::say(&if is_json { report::probe_json(&probed, document.main()) } else { report::probe(&probed) });
    Ok(ExitCode::SUCCESS)
}

pub fn plot(scene: &Scene, name: Option<&str>) -> Outcome {
    let (mut gpu, document) = Opened::new(scene)?.checked()?;
    let names: Vec<&str> =
        document.params().iter().flat_map(|params| &params.lights).map(|light| &*light.name).collect();
    let light = names.iter().position(|own| name.is_none_or(|name| name == *own)).ok_or_else(|| {
        let cause = if names.is_empty() {
            "it has no light".to_owned()
        } else {
            format!("its lights are {}", names.join(", "))
        };
        Diagnostic::about(document.main(), Code::WrongCall, cause)
    })?;
    report::say(plots::csv(&plots::measure(&mut gpu, &document, light, 0)).trim_end());
    Ok(ExitCode::SUCCESS)
}

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut <super::Cli as clap::CommandFactory>::command(), "relight", &mut script);
    report::say(String::from_utf8_lossy(&script).trim_end());
    Ok(ExitCode::SUCCESS)
}

pub fn inspect(scene: &Scene, is_json: bool) -> Outcome {
    let ((_, document), shot) = (Opened::new(scene)?.checked()?, Shot::plain(scene.size()));
    let shot = Shot { moment: Some(Moment::at(document.settings.view.time)), ..shot };
    report::say(&if is_json { report::inspection_json(&document, shot) } else { report::inspection(&document, shot) });
    Ok(ExitCode::SUCCESS)
}

pub fn list_presets(scene: &Scene) -> Outcome {
    let presets = presets::Presets::of(&main_file(&mut Files::new(&Disk), &scene.read()?.0.paths)?);
    let names = presets.names();
    for name in &names {
        report::say(name);
    }
    let faults: Vec<Diagnostic> = names.iter().filter_map(|name| presets.load(name).err()).collect();
    if faults.is_empty() { Ok(ExitCode::SUCCESS) } else { Err(Faults(faults)) }
}

pub fn save_preset(name: &str, scene: &Scene, may_replace: bool) -> Outcome {
    presets::check_name(name)?;
    let (_, document) = Opened::new(scene)?.checked()?;
    if let Some(params) = document.params() {
        let edit = document.presets().save(name, &document.settings, params, may_replace)?;
        FileEdit::apply_all(std::slice::from_ref(&edit))?;
        report::say(&format!("Saved {}", shown_path(&edit.path)));
    }
    Ok(ExitCode::SUCCESS)
}

pub fn rehearse(gpu: Option<&str>) -> Outcome {
    crate::render::gpu::rehearsal::rehearse(&crate::render::gpu::Gpu::for_command(gpu)?)
        .map_err(|error| Diagnostic::error(Code::WrongCall, format!("cannot read the program: {error}")))?;
    Ok(ExitCode::SUCCESS)
}
