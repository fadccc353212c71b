//! Post-processing files. Their samplers say by name what they read.

use super::conventions::Convention;
use super::host::Host;
use super::program::{Extent, Program, SCALES, Slot, Turn};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{PREVIOUS, SCENE, SCENE_DEPTH, SCENE_NORMAL};
use crate::lang::binding::Role;
use crate::lang::glsl::annotation::tagged;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Tokens;
use crate::lang::source::Text;

/// Patterns for [`Name::fits`], each with the pass that a sampler of such a name reads.
const READINGS: [(&str, &str); 4] = [
    ("depth !shadow*|light", SCENE_DEPTH),
    ("norm*", SCENE_NORMAL),
    ("prev*|last|input|source|src|screen|image|diffuse", PREVIOUS),
    ("scene", SCENE),
];
/// These mean the scene only beside another sampler.
const COLORS: &str = "hdr|color|colour";
const TEXEL: [&str; 3] = ["texel", "pixel size|step", "tex offset"];

/// `scene` holds the texts of the shader that the posts run after.
pub fn programs(host: &Host, posts: &[Text], scene: &[&Text]) -> Result<Vec<Program>, Diagnostic> {
    if posts.is_empty() {
        return Ok(Vec::new());
    }
    let scene: Vec<Tokens> = scene.iter().map(|text| Tokens::new(text.as_str())).collect();
    let mut programs = Vec::new();
    let mut known: Vec<Convention> = Vec::new();
    for (number, text) in (1..).zip(posts) {
        let tokens = Tokens::new(text.as_str());
        let slot = Slot { extent: extent(text, &tokens)?, ..Slot::new(&format!("post-{number}"), Turn::After) };
        let mut conventions = conventions(&Outline::new(&tokens.code));
        let mut defines = Vec::new();
        // A name is one value in all passes, so one that means something else in another gets a name of its own.
        for own in &mut conventions {
            let is_in_earlier_post = known.iter().any(|other| other.name == own.name && other != own);
            let is_in_scene = scene.iter().any(|stage| stage.mentions(&own.name));
            if is_in_earlier_post || is_in_scene {
                let renamed = format!("post{number}_{}", own.name);
                defines.push(format!("{}={renamed}", own.name));
                own.name = renamed;
            }
        }
        known.extend(conventions.iter().cloned());
        let mut program = host.covering(slot, text.clone(), &defines)?;
        program.conventions.extend(conventions);
        programs.push(program);
    }
    Ok(programs)
}

fn conventions(outline: &Outline) -> Vec<Convention> {
    let uniforms = |ty: &'static str| outline.variables.iter().filter(move |own| own.is("uniform") && own.ty == ty);
    let is_alone = uniforms("sampler2D").count() == 1;
    let mut conventions = Vec::new();
    for sampler in uniforms("sampler2D") {
        if let Some(pass) = pass_read_by(&Name::new(sampler.name), is_alone) {
            conventions.push(Convention::reading(sampler.name, &pass));
        }
    }
    for vector in uniforms("vec2") {
        let name = Name::new(vector.name);
        if TEXEL.iter().any(|row| name.fits(row)) {
            conventions.push(Convention::new(vector.name, Role::Texel, None));
        }
    }
    conventions
}

/// The pass that a sampler's name asks for. `is_alone` says that the file has no other sampler.
fn pass_read_by(sampler: &Name, is_alone: bool) -> Option<String> {
    let after_post = sampler.words().skip_while(|word| *word != "post").nth(1);
    if let Some(number) = after_post.filter(|word| word.parse::<u8>().is_ok()) {
        return Some(format!("post-{number}"));
    }
    if let Some(pass) = sampler.look_up(&READINGS) {
        return Some(pass.into());
    }
    if is_alone {
        return Some(PREVIOUS.into());
    }
    sampler.has(COLORS).then(|| SCENE.into())
}

/// The size of the pass, from `@scale(0.25)` in any comment.
fn extent(text: &Text, tokens: &Tokens) -> Result<Extent, Diagnostic> {
    let Some(&(comment, share)) = tagged(&tokens.comments, "scale").first() else { return Ok(Extent::Share(1.0)) };
    match share.parse() {
        Ok(share) if SCALES.contains(&share) => Ok(Extent::Share(share)),
        _ => {
            let fault = Diagnostic::error(Code::Annotation, "`@scale` takes a number from 0.001 to 4");
            Err(fault.at(text.place(comment.span())))
        }
    }
}
