//! Shaders that use glslViewer's conventions. There, one file is compiled once for each pass, with a macro that says
//! which.

mod macros;
mod passes;

use std::collections::BTreeSet;
use std::sync::Arc;

use macros::Offer;
use passes::{MOST_BUFFERS, Pass};

use super::conventions::{Convention, HostUniform};
use super::dialect::{Candidate, Dialect, Shader};
use super::host::Host;
use super::program::{Program, Slot, Turn};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{SCENE, SCENE_DEPTH, SCENE_NORMAL};
use crate::lang::binding::Role;
use crate::lang::glsl::token::{Token, Tokens, text_at};
use crate::lang::rewrite::vertex::{Coverage, Wish};
use crate::lang::source::{StageText, Text};

/// A text that holds none of these uses none of the conventions.
const SIGNS: [&str; 4] = ["u_", "PLATFORM_", "GLSLVIEWER", "MODEL_VERTEX_"];

const UNIFORMS: &[HostUniform] = &[
    HostUniform::fed("u_delta", Role::TimeStep),
    HostUniform::fed("u_frame", Role::Frame),
    HostUniform::fed("u_date", Role::Date),
    HostUniform::fed("u_cameraDistance", Role::CameraDistance),
    HostUniform::fixed("u_cameraTarget", "0"),
    HostUniform::fixed("u_pixelDensity", "1"),
    HostUniform::fed("u_area", Role::ModelRadius),
];

const SCENE_SAMPLERS: [(&str, &str); 3] =
    [("u_scene", SCENE), ("u_sceneDepth", SCENE_DEPTH), ("u_sceneNormal", SCENE_NORMAL)];

pub struct GlslViewer;

impl Dialect for GlslViewer {
    fn read(&self, candidate: &mut Candidate) -> Result<Option<Arc<dyn Shader>>, Diagnostic> {
        let stages = candidate.stages()?;
        let has_sign = |stage: &StageText| SIGNS.iter().any(|sign| stage.text.as_str().contains(sign));
        if !stages.iter().any(has_sign) {
            return Ok(None);
        }
        Ok(Some(Arc::new(Sketch { stages })))
    }

    fn uniforms(&self) -> &'static [HostUniform] {
        UNIFORMS
    }

    fn image_number(&self, sampler: &str) -> Option<u8> {
        sampler.strip_prefix("u_tex")?.parse().ok()
    }
}

#[derive(Debug)]
struct Sketch {
    /// The last is the fragment stage.
    stages: Arc<[StageText]>,
}

impl Shader for Sketch {
    fn texts(&self) -> Vec<&Text> {
        self.stages.iter().map(|stage| &stage.text).collect()
    }

    fn programs(&self, host: &Host) -> Result<Vec<Program>, Diagnostic> {
        let tokens: Vec<Tokens> = self.stages.iter().map(|stage| Tokens::new(stage.text.as_str())).collect();
        let last = self.stages.len() - 1;
        let fragment = &tokens[last];
        let asked = macros::asked_about(&tokens, &host.choices.defines);
        let mut others = passes::buffers(fragment, &asked);
        if others.len() > MOST_BUFFERS {
            let cause = format!("it has more than the limit of {MOST_BUFFERS} buffers");
            return Err(Diagnostic::about(host.main, Code::Limit, cause));
        }
        others.extend(passes::layers(fragment, &asked));

        // A library may ask about the model on behalf of a shader that has no use for one.
        let needs_model = asked.contains("MODEL_VERTEX_NORMAL") && tokens.iter().any(declares_normal);
        let has_model = host.choices.has_model || needs_model;
        let has_shadow_map = has_model && asked.contains("LIGHT_SHADOWMAP") && fragment.mentions("u_lightShadowMap");
        let offer = Offer { has_model, has_colors: host.choices.has_colors, has_shadow_map };
        let defines = macros::defines(&asked, &offer);

        let asks_about_model = asked.iter().any(|name| name.starts_with("MODEL_VERTEX_"));
        let has_background = others.iter().any(|other| other.slot.turn == Turn::Behind);
        let is_on_model = has_model && (asks_about_model || has_background);
        let wish = if is_on_model { Wish::Model } else { host.usual_wish() };
        let mut main = host.program(Slot::new(SCENE, Turn::Main), &self.stages, &defines, wish)?;
        // With no model, glslViewer gives a vertex shader the corners of the picture.
        if !has_model
            && let [vertex, _] = &tokens[..]
            && vertex.mentions("a_position")
            && !vertex.mentions("mat4")
        {
            main.coverage = Coverage::of_vertex_shader(vertex);
        }
        if let Some(name) = asked.iter().find(|name| **name == "PYRAMID_ALGORITHM" || name.starts_with("FLOOD_")) {
            let note = Diagnostic::warning(Code::SkippedPass, format!("the pass `{name}` is not run"));
            main.notes.push(note.in_file(host.main));
        }

        let mut conventions = pass_samplers(&others);
        conventions.extend(textures(&fragment.code, main.coverage));
        let mut programs = vec![main];
        for other in others {
            let mut defines = defines.clone();
            defines.push(other.selector.to_owned());
            programs.push(host.covering(other.slot, self.stages[last].text.clone(), &defines)?);
        }
        for program in &mut programs {
            program.conventions.extend(conventions.iter().cloned());
        }
        Ok(programs)
    }
}

fn declares_normal(tokens: &Tokens) -> bool {
    tokens.code.windows(2).any(|pair| pair[0].text == "vec3" && pair[1].text == "v_normal")
}

/// The samplers that read a pass. The scene can be read only if there is another pass to read it.
fn pass_samplers(others: &[Pass]) -> Vec<Convention> {
    let mut conventions = Vec::new();
    for other in others {
        if let Some(sampler) = &other.sampler {
            conventions.push(Convention::reading(sampler, &other.slot.name));
        }
    }
    if !others.is_empty() {
        conventions.extend(SCENE_SAMPLERS.map(|(sampler, pass)| Convention::reading(sampler, pass)));
    }
    conventions
}

/// Each sampler `u_name` can have its size in `u_nameResolution`, which is zero while it has no image.
fn textures(code: &[Token], coverage: Coverage) -> Vec<Convention> {
    let mut conventions = Vec::new();
    let words: BTreeSet<&str> = code.iter().map(|token| token.text).filter(|word| word.starts_with("u_")).collect();
    for name in &words {
        let size = format!("{name}Resolution");
        if words.contains(size.as_str()) {
            let role = if is_compared(code, &size) { Role::ChosenSize } else { Role::MapSize };
            conventions.push(Convention::new(&size, role, None));
        }
        if coverage != Coverage::Model && GlslViewer.image_number(name).is_some() {
            conventions.push(Convention::new(name, None, Some("auto, linear")));
        }
    }
    conventions
}

/// Whether the code compares the vector `name`, or one of its components, with something.
fn is_compared(code: &[Token], name: &str) -> bool {
    let is_comparison = |at: usize| matches!(text_at(code, at), "!=" | "==" | ">");
    (0..code.len()).any(|at| code[at].text == name && (is_comparison(at + 1) || is_comparison(at + 3)))
}
