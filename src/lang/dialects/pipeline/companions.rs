//! Finds the passes that go before a lighting pass, among the other shaders of a folder or of a host.

use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, Tokens};

/// A quick test by tokens alone, so that an ordinary shader is not traced twice.
pub fn may_read_a_g_buffer(fragment: &str) -> bool {
    if !fragment.contains("sampler2D") {
        return false;
    }
    let outline = Outline::new(&Tokens::new(fragment).code);
    let samplers = outline.variables.iter().filter(|own| own.is("uniform") && own.ty == "sampler2D");
    let is_normal = |name: &str| Name::new(name).has("norm*|tbn");
    let inputs = || outline.inputs().flat_map(|input| input.members.iter().chain([input]));
    samplers.count() > 1
        && !inputs().any(|input| is_normal(input.name))
        && inputs().filter(|own| own.ty == "vec3").count() < 2
}

/// Whether it seems to read a packing of its own, which only its own geometry pass can write.
pub fn decodes_its_g_buffer(fragment: &str) -> bool {
    let is_decoding = |pair: &[Token]| pair[1].text == "(" && Name::new(pair[0].text).has("oct|octa*|decode*|unpack*");
    Tokens::new(fragment).code.windows(2).any(is_decoding)
}

fn writes_g_buffer(fragment: &str) -> bool {
    let tokens = Tokens::new(fragment);
    let outputs = Outline::new(&tokens.code).variables.iter().filter(|own| own.is("out")).count();
    let names_a_normal = tokens.code.iter().any(|token| Name::new(token.text).has("norm*"));
    names_a_normal && (outputs > 1 || fragment.contains("gl_FragData[1]")) && !may_read_a_g_buffer(fragment)
}

/// The indices of those of `others` that run before the pass called `lighting`, in order. Each is a name and a fragment shader.
pub fn companions(lighting: &str, others: &[(String, &str)]) -> Vec<usize> {
    let all = 0..others.len();
    let geometry = all.clone().filter(|&index| writes_g_buffer(others[index].1));
    let Some(geometry) = geometry.min_by_key(|&index| strsim::levenshtein(&others[index].0, lighting)) else {
        return Vec::new();
    };
    let name = |index: usize| Name::new(&others[index].0);
    let mut occlusion: Vec<usize> =
        all.filter(|&index| index != geometry && name(index).has("ssao|ao|occlusion")).collect();
    occlusion.sort_by_key(|&index| name(index).has("blur"));
    occlusion.insert(0, geometry);
    occlusion
}
