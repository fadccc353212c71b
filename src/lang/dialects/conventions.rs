//! Uniforms whose meaning another playground has fixed by their exact names.

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Stage;
use crate::lang::binding::Role;
use crate::lang::source::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct Convention {
    /// An array's name ends with empty brackets.
    pub name: String,
    pub role: Option<Role>,
    /// Why it has that role.
    pub reason: &'static str,
    /// The value, as it would be given to `--set`.
    pub default: Option<String>,
    /// This is shown for as long as the default stands.
    pub note: Option<Diagnostic>,
}

impl Convention {
    pub(super) fn new(name: &str, role: impl Into<Option<Role>>, default: Option<&str>) -> Self {
        let reason = "what its name means in this kind of shader";
        Self { name: name.into(), role: role.into(), reason, default: default.map(str::to_owned), note: None }
    }

    /// A sampler that reads what a pass has drawn.
    pub(super) fn reading(name: &str, pass: &str) -> Self {
        Self::new(name, Role::PassMap, Some(pass))
    }
}

/// A uniform that a host feeds.
pub struct HostUniform {
    /// An array's name ends with empty brackets.
    name: &'static str,
    role: Role,
    default: Option<&'static str>,
}

impl HostUniform {
    pub const fn fed(name: &'static str, role: Role) -> Self {
        Self { name, role, default: None }
    }

    /// A uniform that relight has no role for, so that it keeps one value.
    pub const fn fixed(name: &'static str, value: &'static str) -> Self {
        Self { name, role: Role::None, default: Some(value) }
    }
}

/// The conventions for those of `uniforms` that the stages name.
pub fn by_name<'u>(uniforms: impl Iterator<Item = &'u HostUniform>, stages: &[(Stage, Text)]) -> Vec<Convention> {
    let mut conventions = Vec::new();
    for uniform in uniforms {
        let name = uniform.name.trim_end_matches("[]");
        if stages.iter().any(|(_, text)| text.as_str().contains(name)) {
            conventions.push(Convention::new(uniform.name, uniform.role, uniform.default));
        }
    }
    conventions
}
