//! The shaders of a three.js `ShaderMaterial`, which declares their inputs and expands their chunks.

mod chunks;

use std::path::Path;
use std::sync::Arc;

use super::dialect::{Candidate, Dialect, Shader};
use super::plain::Stages;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Stage;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Tokens, closing, text_at};
use crate::lang::source::{Files, Splice, StageText, Text};

/// What a `ShaderMaterial` declares, and whether the fragment stage gets it too.
const INPUTS: [(&str, &str, bool); 11] = [
    ("uniform mat4", "modelMatrix", false),
    ("uniform mat4", "modelViewMatrix", false),
    ("uniform mat4", "projectionMatrix", false),
    ("uniform mat3", "normalMatrix", false),
    ("uniform mat4", "viewMatrix", true),
    ("uniform vec3", "cameraPosition", true),
    ("const bool", "isOrthographic = false", true),
    ("in vec3", "position", false),
    ("in vec3", "normal", false),
    ("in vec2", "uv", false),
    ("in vec3", "color", false),
];

/// Each kind of light, as the macro that counts them and the uniform that holds them.
const LIGHTS: [(&str, &str); 5] = [
    ("NUM_DIR_LIGHTS", "directionalLights"),
    ("NUM_POINT_LIGHTS", "pointLights"),
    ("NUM_SPOT_LIGHTS", "spotLights"),
    ("NUM_HEMI_LIGHTS", "hemisphereLights"),
    ("NUM_RECT_AREA_LIGHTS", "rectAreaLights"),
];
/// The counts of what relight's scene has none of.
const NONE_OF: [&str; 8] = [
    "NUM_POINT_LIGHT_SHADOWS",
    "NUM_SPOT_LIGHT_SHADOWS",
    "NUM_SPOT_LIGHT_COORDS",
    "NUM_SPOT_LIGHT_MAPS",
    "NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS",
    "NUM_CLIPPING_PLANES",
    "UNION_CLIPPING_PLANES",
    "NUM_LIGHT_PROBES",
];

pub struct Three;

impl Dialect for Three {
    fn library(&self, files: &mut Files, includer: &Path, name: &str) -> Result<Option<Text>, Diagnostic> {
        chunks::find(files, includer, name)
    }

    fn read(&self, candidate: &mut Candidate) -> Result<Option<Arc<dyn Shader>>, Diagnostic> {
        let stages = candidate.stages()?;
        let has_chunks = stages.iter().any(|stage| stage.text.as_str().contains(chunks::MARK));
        let lacks_projection = |stage: &StageText| {
            let text = stage.text.as_str();
            stage.stage == Stage::Vertex
                && text.contains("projectionMatrix")
                && is_undeclared(&Tokens::new(text), "projectionMatrix")
        };
        let has_version = stages.iter().any(|stage| stage.text.as_str().contains("#version"));
        if !has_chunks && (has_version || !stages.iter().any(lacks_projection)) {
            return Ok(None);
        }
        let defines = defines(&stages);
        let declared: Vec<StageText> = stages.iter().map(with_inputs).collect();
        Ok(Some(Arc::new(Stages { assumed: Some("three.js"), defines, ..Stages::new(declared.into()) })))
    }
}

/// Whether the code uses a name that it does not declare at file scope.
fn is_undeclared(tokens: &Tokens, name: &str) -> bool {
    let variables = Outline::new(&tokens.code).variables;
    tokens.mentions(name)
        && !variables.iter().flat_map(|own| own.members.iter().chain([own])).any(|own| own.name == name)
}

fn with_inputs(stage: &StageText) -> StageText {
    let tokens = Tokens::new(stage.text.as_str());
    let mut declarations = String::from("\n");
    for (storage, declarator, is_in_both) in INPUTS {
        let name = declarator.split(' ').next().unwrap_or_default();
        if (is_in_both || stage.stage == Stage::Vertex) && is_undeclared(&tokens, name) {
            declarations += &format!("{storage} {declarator};\n");
        }
    }
    if tokens.mentions("pc_fragColor") && is_undeclared(&tokens, "pc_fragColor") {
        declarations += "#define pc_fragColor gl_FragColor\n";
    }
    let start = tokens.named("extension").chain(tokens.named("version")).map(|own| own.span.end).max().unwrap_or(0);
    let mut splices = unrolled(stage.text.as_str(), &tokens);
    splices.push(Splice::insert(start, declarations));
    StageText { text: stage.text.spliced(splices), ..stage.clone() }
}

/// There is at most one light of each kind, so a loop that is to be unrolled has at most its first turn.
fn unrolled(text: &str, tokens: &Tokens) -> Vec<Splice> {
    let code = &tokens.code;
    let mut splices = Vec::new();
    for pragma in tokens.named("pragma").filter(|own| own.first().starts_with("unroll_loop")) {
        splices.push(Splice::new(pragma.span.clone(), ""));
        let start = code.partition_point(|token| token.start < pragma.span.end);
        if pragma.first() == "unroll_loop_end" || text_at(code, start) != "for" {
            continue;
        }
        let Some(body) = code.get(start..closing(code, closing(code, start + 1) + 1)) else { continue };
        let counts_lights = body.iter().take(12).any(|token| token.text.starts_with("NUM_"));
        let indices = body
            .windows(3)
            .filter(|run| counts_lights && run[0].text == "[" && run[1].text == "i" && run[2].text == "]");
        splices.extend(indices.map(|run| Splice::new(run[1].span(), "0")));
    }
    splices.extend(text.match_indices("UNROLLED_LOOP_INDEX").map(|(at, word)| Splice::new(at..at + word.len(), "0")));
    splices
}

/// The scene has one light of each kind that the user's own code names, or else a sun and a lamp.
fn defines(stages: &[StageText]) -> Vec<String> {
    let own_code: String = stages.iter().map(|stage| chunks::without_chunks(stage.text.as_str())).collect();
    let tokens = Tokens::new(&own_code);
    let names = |word: &str| {
        tokens.mentions(word) || tokens.directives.iter().flat_map(|own| &own.arguments).any(|token| token.text == word)
    };
    let is_named = LIGHTS.map(|(count, array)| count != "NUM_RECT_AREA_LIGHTS" && (names(count) || names(array)));
    let has_shadows = ["directionalLightShadows", "directionalShadowMap", "getShadowMask"].into_iter().any(names);
    let is_present =
        |kind: usize| if is_named.contains(&true) { is_named[kind] || (kind == 0 && has_shadows) } else { kind < 2 };
    let mut defines: Vec<String> =
        LIGHTS.iter().enumerate().map(|(kind, (count, _))| format!("{count}={}", u8::from(is_present(kind)))).collect();
    defines.extend(NONE_OF.map(|count| format!("{count}=0")));
    defines.push(format!("NUM_DIR_LIGHT_SHADOWS={}", u8::from(has_shadows)));
    defines.extend(has_shadows.then(|| "USE_SHADOWMAP".to_owned()));
    defines.retain(|define| !tokens.defines(define.split('=').next().unwrap_or_default()));
    defines
}
