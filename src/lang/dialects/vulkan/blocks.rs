//! Vulkan tells blocks apart by their set and binding, and OpenGL by their names. So the names are made to agree.

use crate::lang::glsl::token::Tokens;
use crate::lang::rewrite::declarations::at_file_scope;
use crate::lang::source::{Splice, StageText};

struct Block<'a> {
    name: String,
    /// Its set and its binding. The push constants have neither.
    place: [&'a str; 2],
    members: Vec<&'a str>,
}

/// For each stage, the splices that rename its blocks.
pub fn matched(tokens: &[Tokens], stages: &[StageText]) -> Vec<Vec<Splice>> {
    let mut known: Vec<Block> = Vec::new();
    let mut all = Vec::new();
    for (tokens, stage) in tokens.iter().zip(stages) {
        let mut splices = Vec::new();
        let mut own = Vec::new();
        for declaration in at_file_scope(&tokens.code) {
            let is_resource = declaration.word("uniform").or(declaration.word("buffer")).is_some();
            let Some((name, body, _)) = declaration.block().filter(|_| is_resource) else { continue };
            let Some(binding) = declaration.layout("binding").or(declaration.layout("push_constant")) else { continue };
            let place = [declaration.layout("set").unwrap_or("0"), binding];
            let members: Vec<&str> = body.iter().map(|token| token.text).collect();
            let new_name = match known.iter().find(|block| block.place == place && block.members == members) {
                Some(same) => same.name.clone(),
                None if known.iter().any(|block| block.name == name.text) => {
                    format!("{}_{}", name.text, stage.stage.extension())
                }
                None => name.text.into(),
            };
            if new_name != name.text {
                splices.push(Splice::new(name.span(), &new_name));
            }
            own.push(Block { name: new_name, place, members });
        }
        known.extend(own);
        all.push(splices);
    }
    all
}
