//! Post-processing files. Their samplers say by name what they read.

use super::{Convention, Extent, Host, Program, Slot, Turn};
use crate::diagnostic::{Code, Diagnostic};
use crate::glsl::name::Name;
use crate::glsl::outline::Outline;
use crate::glsl::token::Tokens;
use crate::interface::{PREVIOUS, SCENE};
use crate::source::Text;

/// Rows as for [`Name::fits`].
const READINGS: [(&str, &str); 4] = [
    ("depth !shadow*|light", "scene-depth"),
    ("norm*", "scene-normal"),
    ("prev*|last|input|source|src|screen|image", PREVIOUS),
    ("scene|hdr|color|colour", SCENE),
];

pub(super) fn programs(host: &Host) -> Result<Vec<Program>, Diagnostic> {
    let program = |(index, text): (usize, &Text)| {
        let tokens = Tokens::new(text.as_str());
        let slot = Slot { extent: extent(text, &tokens)?, ..Slot::new(&format!("post-{}", index + 1), Turn::After) };
        let mut program = host.covering(slot, text.clone(), &[])?;
        let outline = Outline::new(&tokens.code);
        let samplers: Vec<_> =
            outline.variables.iter().filter(|own| own.is("uniform") && own.ty == "sampler2D").collect();
        for sampler in &samplers {
            let name = Name::new(sampler.name);
            let numbered =
                name.words().skip_while(|word| *word != "post").nth(1).filter(|number| number.parse::<u8>().is_ok());
            let named = name.look_up(&READINGS).or((samplers.len() == 1).then_some(PREVIOUS));
            let pass = numbered.map(|number| format!("post-{number}")).or(named.map(str::to_owned));
            program.conventions.extend(pass.map(|pass| Convention::reading(sampler.name, &pass)));
        }
        Ok(program)
    };
    host.sources.posts.iter().enumerate().map(program).collect()
}

/// From `@scale(0.25)` in any comment.
fn extent(text: &Text, tokens: &Tokens) -> Result<Extent, Diagnostic> {
    let Some((comment, (_, rest))) =
        tokens.comments.iter().find_map(|own| Some((own, own.text.split_once("@scale(")?)))
    else {
        return Ok(Extent::Share(1.0));
    };
    let share = rest
        .split(')')
        .next()
        .and_then(|share| share.trim().parse().ok())
        .filter(|share| (0.001..=4.0).contains(share));
    let fault = || {
        Diagnostic::error(Code::Annotation, "`@scale` takes a number from 0.001 to 4").at(text.place(comment.span()))
    };
    share.map(Extent::Share).ok_or_else(fault)
}
