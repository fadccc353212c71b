//! What a preset or remembered state holds, and what its reader and its writer must agree on.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use toml_edit::{TableLike, Value as Toml};

use crate::base::diagnostic::{Code, Diagnostic, Place};
use crate::model::params::{Params, Purposes, Settings, Starts, Value, View};

/// Presets and remembered state share one format, and this is its version.
pub const FORMAT_VERSION: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    pub settings: Settings,
    /// What a preset shows.
    pub about: String,
    /// What each uniform was for. Only a preset has this.
    pub purposes: Purposes,
    /// The starting values of uniforms. Only remembered state has them.
    pub starts: Starts,
    /// The preset that was last loaded. Only remembered state has this.
    pub preset: Option<String>,
    /// The warnings that the user has dismissed. Only remembered state has them.
    pub dismissed: BTreeSet<String>,
    /// Where each value, light and role stands in the file.
    pub places: BTreeMap<String, Place>,
    pub warnings: Vec<Diagnostic>,
}

impl Stored {
    /// Its settings, as far as they suit `params`.
    pub fn fitted(&self, params: &Params) -> Settings {
        self.settings.fitted(&self.purposes, params).settings
    }

    /// A warning for each value that cannot be used with `params`, and for each key that means nothing.
    pub fn misfits(&self, params: &Params) -> Vec<Diagnostic> {
        let fitted = self.settings.fitted(&self.purposes, params);
        let mut misfits = fitted.misfits;
        for name in fitted.settings.lights.keys() {
            if params.lights.iter().all(|light| light.name != *name) {
                misfits.push((name.clone(), format!("the shader has no light `{name}`")));
            }
        }
        for name in fitted.settings.roles.keys() {
            if !params.has_pattern(name) {
                misfits.push((name.clone(), format!("the shader has no `{name}`")));
            }
        }
        let warning = |(name, message): (String, String)| {
            let help = "it is not applied, and it stays in the file".to_owned();
            Diagnostic::warning(Code::PresetMismatch, message).at(self.places.get(&name).cloned()).with_help(help)
        };
        misfits.into_iter().map(warning).chain(self.warnings.iter().cloned()).collect()
    }
}

/// Whether a table is one value with its original, rather than a group of values under a dotted name.
pub(super) fn is_setting(table: &dyn TableLike) -> bool {
    table.contains_key("value") && table.contains_key("was")
}

/// Floats, integers and booleans are all read as numbers.
pub(super) fn as_number(value: &Toml) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).or(value.as_bool().map(f64::from))
}

/// A whole number is written without a point.
pub(super) fn number(number: f64) -> Toml {
    let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
    if is_whole { Toml::from(number as i64) } else { Toml::from(number) }
}

pub(super) fn point(point: Vec3) -> Toml {
    let rounded = Value::Numbers(Vec::new()).with_xyz(point);
    rounded.numbers().iter().copied().map(number).collect()
}

pub(super) fn view_entries(view: &View) -> [(&'static str, Toml); 11] {
    [
        ("background", point(view.background)),
        ("time", view.time.into()),
        ("speed", view.speed.into()),
        ("loop", view.period.into()),
        ("exposure", view.exposure.into()),
        ("tone_map", view.tone_map.to_string().into()),
        ("srgb", view.srgb.into()),
        ("blending", view.blending.to_string().into()),
        ("culling", view.culling.to_string().into()),
        ("backdrop", view.backdrop.into()),
        ("floor", view.floor.into()),
    ]
}
