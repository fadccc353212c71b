//! Values that are not numbers.

use glam::{IVec2, Vec3};

use super::trial::{Fault, Trial};
use super::{Finding, Proof};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Size;
use crate::lab::stage::{Meter, Setup};
use crate::lab::types::NORMAL;
use crate::lab::{GoOn, probe};
use crate::render::compose::{Shot, UNDRAWN};
use crate::render::document::Document;
use crate::render::gpu::Gpu;

const SIZE: Size = Size::new(40, 40);

/// GLSL leaves a power or a root of a negative number undefined, and drivers differ in what they make of it.
pub fn negative_base(trial: &Trial) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut blamed = Vec::new();
    // In the last scene the normal faces a little away from the eye, as an interpolated one does at an outline.
    for setup in [trial.patch(70.0, 70.0), trial.patch(150.0, 60.0), trial.patch(87.0, 99.0)] {
        let Some(typed) = trial.typed(setup) else { continue };
        let run = &*typed.run;
        for id in typed.used().filter(|&id| matches!(run[id].callee(), "pow" | "sqrt") && run[id].value.ty.is_scalar())
        {
            let base = run[id].args[0];
            // Compilers make products of these.
            let is_product = run[id].args.get(1).is_some_and(|&exponent| [1.0, 2.0].contains(&run[exponent].value.x()));
            let is_negative = run[base].value.x() < -1e-3;
            if !is_negative || !typed.has(base, NORMAL) || is_product || blamed.contains(&run[id].span) {
                continue;
            }
            blamed.push(run[id].span);
            let message =
                format!("`{}` can get a negative number here, which gives NaN on most drivers", run[id].callee());
            let fault =
                trial.fault(Code::NotANumber, run[id].span, message, "use `max(x, 0.0)` before `pow` and `sqrt`");
            let sites = trial.definition(run, base).into_iter().chain([base]);
            faults.push(fault.mended_by(sites.filter_map(|site| trial.wrapped(run, site, "max({}, 0.0)"))));
        }
    }
    faults
}

/// Draws the user's scene and a sphere in floats.
pub fn in_picture(gpu: &mut Gpu, document: &Document, go_on: GoOn) -> Option<Finding> {
    let mut meter = Meter::new(gpu, document, go_on);
    let lit = [Vec3::new(-1.0, 2.0, 2.0), Vec3::new(1.0, -1.0, -2.5)].map(|position| Setup::sphere(0, position));
    for setup in [None, Some(lit[0]), Some(lit[1])] {
        let scene = setup.map_or_else(|| document.clone(), |setup| setup.applied(&meter.document));
        let image = meter.picture(&scene, SIZE)?;
        let drawn = image.iter().enumerate().filter(|(_, texel)| texel.w != UNDRAWN);
        let bad: Vec<usize> =
            drawn.filter(|(_, texel)| !texel.truncate().is_finite()).map(|(index, _)| index).collect();
        // One or two can come of rounding, at an outline or the middle of a highlight.
        if bad.len() <= 2 {
            continue;
        }
        let index = bad[bad.len() / 2] as i32;
        let width = SIZE.width as i32;
        let probed = probe::pixel(meter.gpu, &scene, Shot::plain(SIZE), IVec2::new(index % width, index / width))
            .unwrap_or_default();
        let first = probed.readings.iter().find(|reading| reading.value.iter().any(|value| !value.is_finite()));
        let origin = first.map(|reading| format!(", starting with `{}`", reading.name)).unwrap_or_default();
        let help = "use `max(x, 0.0)` before `pow` and `sqrt`, and do not divide by zero or normalize a zero vector";
        let diagnostic = Diagnostic::warning(Code::NotANumber, format!("some pixels are NaN or infinite{origin}"))
            .in_file(document.main())
            .at(first.and_then(|reading| Some(reading.spot.as_ref()?.place())))
            .with_help(help.to_owned());
        let caption = "NaN shows as black here, and may not on another driver.";
        let proof = setup.map(|_| Proof { scenes: Some(lit), mended: None, is_difference: false, caption });
        return Some(Finding { diagnostic, proof, impact: bad.len() as f32 / SIZE.area() as f32 });
    }
    None
}
