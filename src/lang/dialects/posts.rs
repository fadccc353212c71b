//! Post-processing files. Their samplers say by name what they read.

use super::{Convention, Extent, Host, Program, Slot, Turn};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{PREVIOUS, SCENE, SCENE_DEPTH, SCENE_NORMAL};
use crate::lang::binding::Role;
use crate::lang::glsl::annotation::tagged;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Tokens;
use crate::lang::source::Text;

/// Rows as for [`Name::fits`].
const READINGS: [(&str, &str); 4] = [
    ("depth !shadow*|light", SCENE_DEPTH),
    ("norm*", SCENE_NORMAL),
    ("prev*|last|input|source|src|screen|image|diffuse", PREVIOUS),
    ("scene", SCENE),
];
/// These mean the scene only beside another sampler.
const COLORS: &str = "hdr|color|colour";
const TEXEL: [&str; 3] = ["texel", "pixel size|step", "tex offset"];

pub(super) fn programs(host: &Host) -> Result<Vec<Program>, Diagnostic> {
    let (mut programs, mut known) = (Vec::new(), Vec::<Convention>::new());
    let of_scene: Vec<_> = (host.sources.stages.iter().filter(|_| !host.sources.posts.is_empty()))
        .map(|stage| Tokens::new(stage.text.as_str()))
        .collect();
    for (number, text) in (1..).zip(&host.sources.posts) {
        let tokens = Tokens::new(text.as_str());
        let slot = Slot { extent: extent(text, &tokens)?, ..Slot::new(&format!("post-{number}"), Turn::After) };
        let (mut conventions, mut defines) = (conventions(&Outline::new(&tokens.code)), Vec::new());
        // A name is one value in all passes, so one that means something else in another gets a name of its own.
        for own in &mut conventions {
            let is_taken = known.iter().any(|other| other.name == own.name && other != own);
            if is_taken || of_scene.iter().any(|stage| stage.mentions(&own.name)) {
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
    let readings = uniforms("sampler2D").filter_map(|sampler| {
        let name = Name::new(sampler.name);
        let numbered =
            name.words().skip_while(|word| *word != "post").nth(1).filter(|number| number.parse::<u8>().is_ok());
        let named = name.look_up(&READINGS).or(is_alone.then_some(PREVIOUS)).or(name.has(COLORS).then_some(SCENE));
        let pass = numbered.map(|number| format!("post-{number}")).or(named.map(str::to_owned))?;
        Some(Convention::reading(sampler.name, &pass))
    });
    let texels = uniforms("vec2").filter(|own| TEXEL.iter().any(|row| Name::new(own.name).fits(row)));
    readings.chain(texels.map(|own| Convention::new(own.name, Role::Texel, None))).collect()
}

/// From `@scale(0.25)` in any comment.
fn extent(text: &Text, tokens: &Tokens) -> Result<Extent, Diagnostic> {
    let Some(&(comment, share)) = tagged(&tokens.comments, "scale").first() else { return Ok(Extent::Share(1.0)) };
    let share = share.parse().ok().filter(|share| (0.001..=4.0).contains(share));
    let fault = || {
        Diagnostic::error(Code::Annotation, "`@scale` takes a number from 0.001 to 4").at(text.place(comment.span()))
    };
    share.map(Extent::Share).ok_or_else(fault)
}
