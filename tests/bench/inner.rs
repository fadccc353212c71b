//! The costs that are relight's own: analysing a shader, and building a frame of the inspector.
#![allow(clippy::unwrap_used)]

use std::path::PathBuf;

use relight::app::{Playground, Surroundings};
use relight::base::interface::Interface;
use relight::base::watch::Method;
use relight::lang::analysis::{PassAnalysis, Request};
use relight::lang::dialects::{self, Choices};
use relight::lang::source::{Disk, Files};
use relight::model::params::{Facts, collect};
use relight::model::store::state::UserFolders;
use relight::render::document::Adjustments;
use relight::shell::ui::{Panels, theme};

fn main() {
    divan::main();
}

/// Twenty lines for each spotlight, with its own function and eight uniforms.
fn shader(lights: usize) -> (tempfile::TempDir, Vec<PathBuf>) {
    let light = include_str!("light.glsl");
    let functions: String = (0..lights).map(|index| light.replace('$', &index.to_string())).collect();
    let sum: String = (0..lights).map(|index| format!("    sum += light{index}(N, V);\n")).collect();
    let text = format!(
        "#version 330 core\nin vec3 worldPosition, worldNormal;\nuniform vec3 eye;\nout vec4 color;\n{functions}void main() {{
    vec3 N = normalize(worldNormal), V = normalize(eye - worldPosition), sum = vec3(0.0);\n{sum}    color = vec4(sum, 1.0);\n}}\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.vert", "a.frag"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], include_str!("../../shaders/default.vert")).unwrap();
    std::fs::write(&paths[1], text).unwrap();
    (folder, paths.into())
}

/// From a complete program's text to its roles: numbers, parsing, tracing and binding.
#[divan::bench(args = [500, 5000])]
fn analysis(bencher: divan::Bencher, lines: usize) {
    let (_folder, paths) = shader(lines / 20);
    let sources = dialects::read(&mut Files::new(&Disk), &paths, &[], None).unwrap();
    bencher.with_inputs(|| dialects::complete(&sources, &Choices::default(), 330).unwrap()).bench_local_values(
        |programs| {
            let codes = PassAnalysis::of_all(&sources, &programs);
            collect(Facts::of(&codes[0]), &Interface::default(), &Default::default(), &Default::default())
        },
    );
}

/// Reading the files, and the rewriting that comes before the analysis.
#[divan::bench(args = [500, 5000])]
fn reading(bencher: divan::Bencher, lines: usize) {
    let (_folder, paths) = shader(lines / 20);
    bencher.bench_local(|| {
        dialects::complete(
            &dialects::read(&mut Files::new(&Disk), &paths, &[], None).unwrap(),
            &Choices::default(),
            330,
        )
    });
}

/// All of the panels, built and tessellated, with 1,000 active uniforms.
#[divan::bench]
fn inspector(bencher: divan::Bencher) {
    let (folder, paths) = shader(125);
    let folders = UserFolders { state: folder.path().into(), data: folder.path().into() };
    let surroundings = Surroundings {
        folders,
        method: Method::Events,
        device: Default::default(),
        annotator: relight::shell::ui::annotate,
        wake: std::sync::Arc::new(|| {}),
    };
    let mut playground = Playground::new(Request { paths, ..Request::default() }, Adjustments::default(), surroundings);
    while !playground.is_at_rest() {
        playground.poll(std::time::Instant::now());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let uniforms = playground
        .state
        .document
        .params()
        .unwrap()
        .list
        .iter()
        .filter(|param| param.kind == relight::model::params::ParamKind::Uniform);
    assert!(uniforms.count() >= 1000);
    let (context, mut panels) = (egui::Context::default(), Panels::default());
    theme::apply(&context, egui::Theme::Dark);
    let input = egui::RawInput {
        screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0))),
        ..Default::default()
    };
    bencher.bench_local(|| {
        let mut output = context.run_ui(input.clone(), |ui| drop(panels.show(ui, &playground.state)));
        output.textures_delta.clear();
        context.tessellate(output.shapes, 1.0)
    });
}
