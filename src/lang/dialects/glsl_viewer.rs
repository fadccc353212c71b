//! Plain stages, with glslViewer's conventions where the text uses them. There one file is compiled once for each pass,
//! with a macro that says which.

use std::collections::BTreeSet;

use super::{Convention, Coverage, Extent, Host, Program, Slot, Turn};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{LONGEST_SIDE, SCENE, SCENE_DEPTH, SCENE_NORMAL, Size};
use crate::lang::binding::Role;
use crate::lang::glsl::token::{Tokens, text_at};
use crate::lang::rewrite::vertex::Wish;
use crate::lang::source::Text;

const MOST_BUFFERS: usize = 16;

/// The start of a buffer's macro, of its sampler and of its name, in the order that the kinds run.
const BUFFERS: [(&str, &str, &str); 3] = [
    ("BUFFER_", "u_buffer", "buffer-"),
    ("DOUBLE_BUFFER_", "u_doubleBuffer", "double-buffer-"),
    ("PYRAMID_", "u_pyramid", "pyramid-"),
];

const SCENE_SAMPLERS: [(&str, &str); 3] =
    [("u_scene", SCENE), ("u_sceneDepth", SCENE_DEPTH), ("u_sceneNormal", SCENE_NORMAL)];

const PLATFORM: &str = if cfg!(windows) {
    "PLATFORM_WIN"
} else if cfg!(target_os = "macos") {
    "PLATFORM_OSX"
} else {
    "PLATFORM_LINUX"
};

pub(super) fn programs(host: &Host) -> Result<Vec<Program>, Diagnostic> {
    let stages = &host.sources.stages;
    let wish = if host.choices.has_model { Wish::Textured } else { Wish::ByInputs };
    let is_touched = |text: &Text| {
        ["u_", "PLATFORM_", "GLSLVIEWER", "MODEL_VERTEX_"].iter().any(|sign| text.as_str().contains(sign))
    };
    let Some(fragment) =
        stages.last().map(|last| &last.text).filter(|_| stages.iter().any(|stage| is_touched(&stage.text)))
    else {
        return Ok(vec![host.program(Slot::new(SCENE, Turn::Main), stages, &[], wish)?]);
    };
    let all: Vec<Tokens> = stages.iter().map(|stage| Tokens::new(stage.text.as_str())).collect();
    let (tokens, asked) = (&all[all.len() - 1], asked_about(&all, &host.choices.defines));
    let others = slots(tokens, &asked).map_err(|cause| Diagnostic::about(&host.sources.main, Code::Limit, cause))?;
    let on_model = asked.iter().any(|name| name.starts_with("MODEL_VERTEX_"))
        || others.iter().any(|other| other.slot.turn == Turn::Behind);
    // A library may ask about the model on behalf of a shader that has no use for one.
    let declares_normal =
        |tokens: &Tokens| tokens.code.windows(2).any(|w| (w[0].text, w[1].text) == ("vec3", "v_normal"));
    let has_model =
        host.choices.has_model || (asked.contains("MODEL_VERTEX_NORMAL") && all.iter().any(declares_normal));
    let defined = |name: &&&str| match **name {
        "MODEL_VERTEX_COLOR" => host.choices.has_colors,
        "MODEL_VERTEX_NORMAL" | "MODEL_VERTEX_TEXCOORD" | "MODEL_VERTEX_TANGENT" => has_model,
        "LIGHT_SHADOWMAP" => has_model && tokens.mentions("u_lightShadowMap"),
        name => name == "GLSLVIEWER" || name == PLATFORM,
    };
    let spelled = |name: &&str| match *name {
        "MODEL_VERTEX_TEXCOORD" => format!("{name}=v_texcoord"),
        "LIGHT_SHADOWMAP" => format!("{name}=u_lightShadowMap"),
        name => name.to_owned(),
    };
    let mut defines: Vec<String> = asked.iter().filter(defined).map(spelled).collect();
    if defines.iter().any(|define| define.starts_with("LIGHT_SHADOWMAP")) {
        defines.push(format!("LIGHT_SHADOWMAP_SIZE={}.0", crate::base::interface::SHADOW_SIDE));
    }
    let mut programs = vec![host.program(
        Slot::new(SCENE, Turn::Main),
        stages,
        &defines,
        if has_model && on_model { Wish::Model } else { wish },
    )?];
    // With no model, glslViewer gives a vertex shader the corners of the picture.
    if !has_model && all.len() == 2 && all[0].mentions("a_position") && !all[0].mentions("mat4") {
        programs[0].coverage = Coverage::of_vertex_shader(&all[0]);
    }
    for Extra { slot, selector, .. } in &others {
        programs.push(host.covering(
            slot.clone(),
            fragment.clone(),
            &[&defines[..], &[selector.to_string()]].concat(),
        )?);
    }
    let wired = others
        .iter()
        .filter_map(|Extra { slot, sampler, .. }| Some(Convention::reading(sampler.as_ref()?, &slot.name)));
    let of_scene =
        SCENE_SAMPLERS.iter().filter(|_| !others.is_empty()).map(|(name, pass)| Convention::reading(name, pass));
    let conventions: Vec<_> = wired.chain(of_scene).chain(textures(tokens, programs[0].coverage)).collect();
    programs.iter_mut().for_each(|program| program.conventions.extend(conventions.iter().cloned()));
    let unrun = asked.iter().filter(|name| **name == "PYRAMID_ALGORITHM" || name.starts_with("FLOOD_")).take(1);
    programs[0].notes.extend(unrun.map(|name| {
        Diagnostic::warning(Code::SkippedPass, format!("the pass `{name}` is not run")).in_file(&host.sources.main)
    }));
    Ok(programs)
}

/// The macros that conditions test, and that neither the text nor the user defines.
fn asked_about<'t>(stages: &[Tokens<'t>], defines: &[String]) -> BTreeSet<&'t str> {
    let conditions = stages.iter().flat_map(|tokens| &tokens.directives).filter(|directive| directive.is_condition());
    let mut asked: BTreeSet<&str> =
        conditions.flat_map(|condition| &condition.arguments).map(|token| token.text).collect();
    stages.iter().flat_map(|tokens| tokens.named("define")).for_each(|define| _ = asked.remove(define.first()));
    defines.iter().for_each(|define| _ = asked.remove(define.split('=').next().unwrap_or_default()));
    asked
}

/// A pass beside the main one.
struct Extra<'e> {
    slot: Slot,
    /// Its macro.
    selector: &'e str,
    sampler: Option<String>,
}

fn slots<'t>(tokens: &Tokens, asked: &BTreeSet<&'t str>) -> Result<Vec<Extra<'t>>, String> {
    let mut slots = Vec::new();
    for (selector, sampler, name) in BUFFERS {
        let mut numbered: Vec<(u8, &str)> =
            asked.iter().filter_map(|own| Some((own.strip_prefix(selector)?.parse().ok()?, *own))).collect();
        numbered.sort_unstable();
        for (number, selector) in
            numbered.into_iter().filter(|(number, _)| tokens.mentions(&format!("{sampler}{number}")))
        {
            let sampler = format!("{sampler}{number}");
            let extent = extent(tokens, &sampler).unwrap_or(Extent::Share(1.0));
            let slot =
                Slot { extent, is_filled: name == "pyramid-", ..Slot::new(&format!("{name}{number}"), Turn::Before) };
            slots.push(Extra { slot, selector, sampler: Some(sampler) });
        }
    }
    if slots.len() > MOST_BUFFERS {
        return Err(format!("it has more than the limit of {MOST_BUFFERS} buffers"));
    }
    for (selector, slot, sign) in [
        ("BACKGROUND", Slot::new("background", Turn::Behind), ["u_resolution", "v_texcoord"]),
        ("POSTPROCESSING", Slot::new("post-0", Turn::After), ["u_scene", "u_sceneDepth"]),
    ] {
        slots.extend(
            asked.get(selector).filter(|_| sign.iter().any(|word| tokens.mentions(word))).map(|selector| Extra {
                slot,
                selector,
                sampler: None,
            }),
        );
    }
    Ok(slots)
}

/// From the comment straight after a sampler's declaration: `// 512x512`, or `// 0.25`.
fn extent(tokens: &Tokens, sampler: &str) -> Option<Extent> {
    let at = tokens.code.windows(3).position(|w| (w[0].text, w[1].text, w[2].text) == ("sampler2D", sampler, ";"))? + 2;
    let next = tokens.code.get(at + 1).map_or(usize::MAX, |next| next.start);
    let comment = tokens.comments.iter().find(|comment| (tokens.code[at].start..next).contains(&comment.start))?;
    let text = comment.text.strip_prefix("//")?.trim();
    let side = |text: &str| text.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    match text.split_once('x') {
        Some((width, height)) => Some(Extent::Fixed(Size::new(side(width)?, side(height)?))),
        None => text.parse().ok().filter(|share: &f32| share.is_normal() && *share > 0.0).map(Extent::Share),
    }
}

/// Each sampler `u_name` can have its size in `u_nameResolution`, which is zero while it has no image.
fn textures(tokens: &Tokens, coverage: Coverage) -> Vec<Convention> {
    let (code, mut conventions) = (&tokens.code, Vec::new());
    let words: BTreeSet<&str> = code.iter().map(|token| token.text).filter(|word| word.starts_with("u_")).collect();
    for name in &words {
        let size = format!("{name}Resolution");
        if words.contains(size.as_str()) {
            let is_test =
                |at: usize| [at + 1, at + 3].iter().any(|&next| matches!(text_at(code, next), "!=" | "==" | ">"));
            let is_tested = (0..code.len()).any(|at| code[at].text == size && is_test(at));
            conventions.push(Convention::new(&size, if is_tested { Role::ChosenSize } else { Role::MapSize }, None));
        }
        if coverage != Coverage::Model && name.strip_prefix("u_tex").is_some_and(|number| number.parse::<u8>().is_ok())
        {
            conventions.push(Convention::new(name, None, Some("auto, linear")));
        }
    }
    conventions
}
