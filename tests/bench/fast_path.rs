//! How many numbers can change with no compile. Standard input has one program to a line, with tabs between its files.
#![allow(clippy::unwrap_used)]

use std::path::PathBuf;

use relight::base::interface::Size;
use relight::lang::analysis::Request;
use relight::model::params::{Param, ParamKind, Value};
use relight::render::compile::Demand;
use relight::render::compose::Shot;
use relight::render::document::{Document, warm_up};
use relight::render::draw::photograph;
use relight::render::gpu::Gpu;

const SIZE: Size = Size::new(48, 32);

fn main() {
    let mut gpu = Gpu::headless(None).unwrap();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let mut document =
            Document::new(Request { paths: line.split('\t').map(PathBuf::from).collect(), ..Request::default() });
        document.settle(&mut gpu);
        let params = document.params().into_iter().flat_map(|params| &params.list);
        let (fast, slow): (Vec<_>, Vec<_>) = params
            .filter(|param| param.kind == ParamKind::Number)
            .map(|param| (&*param.name, difference(&mut gpu, &document, param)))
            .partition(|(_, difference)| difference.is_some());
        let report = serde_json::json!({
            "program": line,
            "opens": document.pipeline.is_some(),
            "fast": fast.len(),
            "compiled": slow.iter().map(|(name, _)| name).collect::<Vec<_>>(),
            "unlike_exact": fast.iter().filter(|(_, share)| *share > Some(0.01)).map(|(name, _)| name).collect::<Vec<_>>(),
        });
        println!("{report}");
    }
}

/// Changes one number. If that takes no compile, gives the share of the pixels that the exact build then moves by more
/// than 2 levels.
fn difference(gpu: &mut Gpu, document: &Document, param: &Param) -> Option<f64> {
    let mut document = document.clone();
    for wanted in document.recipe().wanted_builds(document.pipeline.as_ref()?) {
        warm_up(gpu, &document, wanted);
    }
    let step = if param.ty.is_real() { 0.01 } else { 1.0 };
    document.settings.set(param, Value::of(param.ty, param.default.numbers().iter().map(|number| number + step)));
    if document.needs_rebuild(Demand::Quick) {
        document.absorb(document.rebuild(gpu, Demand::Quick));
    }
    document.pipeline.as_ref().filter(|pipeline| !pipeline.was_compiled())?;
    let paint =
        |gpu: &mut Gpu, document: &Document| photograph(gpu, document.scene()?, Shot::plain(SIZE), &|_| true).ok();
    let quick = paint(gpu, &document)?;
    document.settle(gpu);
    let exact = paint(gpu, &document)?;
    let unlike = quick.iter().zip(exact.iter()).filter(|(a, b)| (*a - *b).abs().max_element() > 2.0 / 255.0);
    Some(unlike.count() as f64 / SIZE.area() as f64)
}
