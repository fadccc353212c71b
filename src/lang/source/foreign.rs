//! Recognises shaders that relight does not run, so that each gets one true sentence and no syntax error.

use super::files::File;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::has_extension;
use crate::lang::glsl::token::Tokens;
use crate::lang::host::HostSource;

struct Foreign {
    extensions: &'static [&'static str],
    /// One of these runs of tokens is in every such file, and in no GLSL.
    signs: &'static [&'static [&'static str]],
    sentence: &'static str,
}

const FOREIGN: [Foreign; 5] = [
    Foreign {
        extensions: &["cginc"],
        signs: &[&["SubShader", "{"], &["CGPROGRAM"], &["HLSLPROGRAM"]],
        sentence: "this is a Unity shader, written in ShaderLab and HLSL, and relight runs only GLSL",
    },
    Foreign {
        extensions: &["gdshader", "gdshaderinc"],
        signs: &[
            &["shader_type", "spatial"],
            &["shader_type", "canvas_item"],
            &["shader_type", "sky"],
            &["shader_type", "particles"],
        ],
        sentence: "this is in Godot's shading language, which only Godot can turn into GLSL",
    },
    Foreign {
        extensions: &["metal"],
        signs: &[&["namespace", "metal"], &["[", "[", "stage_in"]],
        sentence: "this is in Metal's shading language, and relight runs only GLSL",
    },
    Foreign {
        extensions: &["wgsl"],
        signs: &[&["@", "fragment", "fn"], &["@", "vertex", "fn"], &["var", "<", "uniform"], &["@", "location", "("]],
        sentence: "this is WGSL, the language of WebGPU, and relight runs only GLSL",
    },
    Foreign {
        extensions: &["hlsl", "hlsli", "fx", "fxh", "slang"],
        signs: &[
            &[":", "SV_Target"],
            &[":", "SV_TARGET"],
            &[":", "SV_Target0"],
            &[":", "SV_Position"],
            &[":", "SV_POSITION"],
            &[":", "register", "("],
        ],
        sentence: "this is HLSL, the language of Direct3D, and relight runs only GLSL",
    },
];

/// An error for a file in another shading language. One that has a `#version` is GLSL, whatever else is in it.
pub fn refusal(file: &File) -> Option<Diagnostic> {
    if file.text.contains("#version") {
        return None;
    }
    let code = Tokens::new(&file.text).code;
    let has = |sign: &&[&str]| {
        code.windows(sign.len()).any(|run| run.iter().map(|token| token.text).eq(sign.iter().copied()))
    };
    let by_sign = FOREIGN.iter().find(|foreign| foreign.signs.iter().any(has));
    let foreign = by_sign.or(FOREIGN.iter().find(|foreign| has_extension(&file.path, foreign.extensions)))?;
    Some(Diagnostic::about(&file.path, Code::NoShader, foreign.sentence))
}

/// The same, for a host whose longest string is in another language.
pub fn refusal_in_host(file: &File, host: &HostSource) -> Option<Diagnostic> {
    refusal(&File::new(&file.path, host.longest_text()?.as_str().into()))
}

pub fn is_compute(file: &File) -> bool {
    let is_named_so = file.name().split('.').skip(1).any(|word| word == "comp");
    is_named_so
        || (file.text.contains("local_size_x")
            && file.text.matches("main").count() == 1
            && Tokens::new(&file.text).mentions("local_size_x"))
}
