//! Supplies `packHalf2x16` and its kin where the shader's own GLSL has them and the driver's does not.

use super::declarations_start;
use super::declared::Declared;
use super::versions::{PACKING_FUNCTIONS, Versions};
use crate::base::interface::RENAMED;
use crate::lang::glsl::token::Tokens;
use crate::lang::source::Splice;

const DEFINITIONS: &str = include_str!("../../../assets/glsl/packing.glsl");

pub fn stand_ins(text: &str, tokens: &Tokens, declared: &Declared, versions: Versions) -> Vec<Splice> {
    let mut splices = Vec::new();
    for (name, since) in PACKING_FUNCTIONS {
        let is_missing = versions.home.has_packing_functions() && versions.compiled < since;
        if !is_missing || !tokens.mentions(name) || declared.has(name) || tokens.defines(name) {
            continue;
        }
        let definition = DEFINITIONS.split("//: ").find_map(|section| section.strip_prefix(name));
        splices.push(Splice::insert(declarations_start(text), definition.unwrap_or_default()));
        let calls = tokens.runs().flatten().filter(|token| token.text == name);
        splices.extend(calls.map(|call| Splice::new(call.span(), format!("{RENAMED}{name}"))));
    }
    splices
}
