//! Uniforms whose meaning another playground has fixed by their exact names.

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::Stage;
use crate::lang::binding::Role;
use crate::lang::source::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct Convention {
    /// With empty brackets, for an array.
    pub name: String,
    pub role: Option<Role>,
    /// As it would be given to `--set`.
    pub default: Option<String>,
    /// Shown for as long as the default stands.
    pub note: Option<Diagnostic>,
}

impl Convention {
    pub(super) fn new(name: &str, role: impl Into<Option<Role>>, default: Option<&str>) -> Self {
        Self { name: name.into(), role: role.into(), default: default.map(str::to_owned), note: None }
    }

    /// A sampler that reads what a pass has drawn.
    pub(super) fn reading(name: &str, pass: &str) -> Self {
        Self::new(name, Role::PassMap, Some(pass))
    }
}

const NAMES: [(&str, Role, Option<&str>); 18] = [
    ("iResolution", Role::Resolution, None),
    ("iTime", Role::Time, None),
    ("iGlobalTime", Role::Time, None),
    ("iChannelTime[]", Role::Time, None),
    ("iTimeDelta", Role::TimeStep, None),
    ("iFrameRate", Role::FrameRate, None),
    ("iFrame", Role::Frame, None),
    ("iMouse", Role::Drag, None),
    ("iDate", Role::Date, None),
    ("iSampleRate", Role::None, Some("44100")),
    ("iChannelResolution[]", Role::MapSize, None),
    ("u_delta", Role::TimeStep, None),
    ("u_frame", Role::Frame, None),
    ("u_date", Role::Date, None),
    ("u_cameraDistance", Role::CameraDistance, None),
    ("u_cameraTarget", Role::None, Some("0")),
    ("u_pixelDensity", Role::None, Some("1")),
    ("u_area", Role::ModelRadius, None),
];

pub(super) fn by_name(stages: &[(Stage, Text)]) -> Vec<Convention> {
    let is_there = |name: &str| stages.iter().any(|(_, text)| text.as_str().contains(name.trim_end_matches("[]")));
    NAMES
        .iter()
        .filter(|row| is_there(row.0))
        .map(|&(name, role, default)| Convention::new(name, role, default))
        .collect()
}
