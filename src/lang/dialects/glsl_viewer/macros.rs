//! The macros that glslViewer defines. Only those that a shader tests are defined for it.

use std::collections::BTreeSet;

use crate::base::interface::SHADOW_SIDE;
use crate::lang::glsl::token::Tokens;

const PLATFORM: &str = if cfg!(windows) {
    "PLATFORM_WIN"
} else if cfg!(target_os = "macos") {
    "PLATFORM_OSX"
} else {
    "PLATFORM_LINUX"
};

/// The macros that conditions test, and that neither the text nor the user defines.
pub fn asked_about<'t>(stages: &[Tokens<'t>], user_defines: &[String]) -> BTreeSet<&'t str> {
    let conditions = stages.iter().flat_map(|tokens| &tokens.directives).filter(|directive| directive.is_condition());
    let mut asked: BTreeSet<&str> =
        conditions.flat_map(|condition| &condition.arguments).map(|token| token.text).collect();
    for define in stages.iter().flat_map(|tokens| tokens.named("define")) {
        asked.remove(define.first());
    }
    for define in user_defines {
        asked.remove(define.split('=').next().unwrap_or_default());
    }
    asked
}

/// What the scene has to offer to a shader.
pub struct Offer {
    pub has_model: bool,
    pub has_colors: bool,
    pub has_shadow_map: bool,
}

/// Those of `asked` that glslViewer would define, as `NAME` or `NAME=VALUE`.
pub fn defines(asked: &BTreeSet<&str>, offer: &Offer) -> Vec<String> {
    let mut defines = Vec::new();
    for &name in asked {
        match name {
            "GLSLVIEWER" | PLATFORM => defines.push(name.to_owned()),
            "MODEL_VERTEX_COLOR" if offer.has_colors => defines.push(name.to_owned()),
            "MODEL_VERTEX_NORMAL" | "MODEL_VERTEX_TANGENT" if offer.has_model => defines.push(name.to_owned()),
            "MODEL_VERTEX_TEXCOORD" if offer.has_model => defines.push(format!("{name}=v_texcoord")),
            "LIGHT_SHADOWMAP" if offer.has_shadow_map => {
                defines.push(format!("{name}=u_lightShadowMap"));
                defines.push(format!("LIGHT_SHADOWMAP_SIZE={SHADOW_SIDE}.0"));
            }
            _ => {}
        }
    }
    defines
}
