//! relight feeds each uniform in whatever space the code implies. Where that is not what a program would send, the
//! picture here is right and the user's own is wrong.

use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::lang::binding::{Role, Sense, Space};
use crate::lang::glsl::machine::Op;
use crate::lang::glsl::name::Name;
use crate::model::params::{Param, ParamKind};

const SPACE_WORDS: [(&str, Space); 3] = [
    ("world|ws|wc", Space::World),
    ("view|eye|vs|ec|mv|camera|cameraspace|viewspace|eyespace", Space::View),
    ("model|object|local|os|modelspace", Space::Model),
];

pub fn unusual(trial: &Trial) -> Vec<Fault> {
    let is_placed = |param: &&Param| {
        let is_place = matches!(param.role(), Role::LightPosition | Role::LightDirection | Role::CameraPosition);
        param.kind == ParamKind::Uniform
            && is_place
            && !param.reason.contains("@role")
            && !param.name.starts_with("gl_")
    };
    let placed: Vec<&Param> = trial.params.list.iter().filter(is_placed).collect();
    let mut faults = Vec::new();
    for param in placed.iter().filter(|param| param.light.is_none_or(|light| light == trial.light)) {
        let Some((how, why)) = oddity(trial, param, &placed) else { continue };
        let run = &trial.facet.run;
        let reads = trial
            .facet
            .used()
            .find(|&id| run[id].op == Op::Read && run[run[id].args[0]].op == Op::Input(param.name.as_ref().into()));
        let Some(read) = reads else { continue };
        let message = format!("this works only if your program sends `{}` {how}, {why}", param.name);
        let help = "relight does send it so. If your program does too, say so with `@role`; if not, transform it in the shader";
        faults.push(trial.fault(Code::HostMustSend, run[read].span, message, help));
    }
    faults
}

/// How a uniform has to be sent, and why that is unusual.
fn oddity(trial: &Trial, param: &Param, placed: &[&Param]) -> Option<(String, String)> {
    let space = param.meaning.space.unwrap_or(Space::World);
    let in_space = format!("in {space} space");
    if param.role() == Role::CameraPosition {
        return (space == Space::View).then(|| (in_space, "where the camera is always at 0, 0, 0".into()));
    }
    let name = Name::new(&param.name);
    let words: Vec<&str> = name.words().collect();
    if words.windows(2).any(|pair| matches!(pair, ["to" | "toward" | "towards", "light" | "sun"]))
        && param.meaning.sense == Some(Sense::Away)
    {
        return Some(("pointing away from the light".into(), "against its name".into()));
    }
    if let Some(named) = name.look_up(&SPACE_WORDS) {
        return (named != space).then(|| (in_space, "against its name".into()));
    }
    let fellow = placed
        .iter()
        .find(|other| other.meaning.space == Some(Space::World) && !Name::new(&other.name).has(SPACE_WORDS[0].0));
    if let Some(fellow) = fellow.filter(|_| space != Space::World) {
        return Some((in_space, format!("though `{}` is in world space", fellow.name)));
    }
    // With no matrix of its own, a model is in world space as it is.
    let moves = |matrix: &Param| {
        matrix.role() == Role::Model || (matrix.role() == Role::ModelView && Name::new(&matrix.name).has("model*|mv"))
    };
    let moves_models = trial.params.list.iter().any(moves);
    (space == Space::Model && moves_models).then(|| (in_space, "and so afresh for each model".into()))
}
