//! The one model of a tweakable value, and undo. Knows nothing of files, GL or the UI.
//!
//! Uniforms and numbers in the code are both a [`Param`]. What the user has done to them is in [`Settings`], by name,
//! so that it outlives any one program. A light is only a view of the params that belong to it.

mod blend;
mod collect;
mod follow;
mod grouping;
mod history;
mod lights;
mod merge;
mod of_analysis;
mod opening;
mod passes;
mod picture;
mod placement;
mod preset;
mod readable;
mod settings;
mod value;
mod view;
mod widget;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use blend::blend;
pub use collect::{Facts, collect};
pub use follow::{Purpose, Purposes};
pub use history::History;
pub use lights::{Pose, Rig};
pub use merge::merge_entries;
pub use opening::Opening;
pub use passes::{PassChoices, PassFormat};
pub use picture::{Options, Picture};
pub use settings::{LightState, Motion, Setting, Settings, Shelved, Starts};
pub use value::Value;
pub use view::{ToneMap, View};
pub use widget::{Scale, Widget};

use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::base::interface::{Type, pattern};
use crate::lang::binding::{Choice, LightKind, Meaning, Role};
use crate::lang::host::HostValue;
use crate::lang::source::Spot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ParamKind {
    Uniform,
    Number,
    Attribute,
}

/// Where the inspector puts a param that belongs to no light.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    AllLights,
    Material,
    /// A group that the source names with `@group`.
    Named(String),
    Other,
    /// The numbers of an included file.
    Library(String),
    Fed,
    /// The driver reports these as active, but they have no effect.
    Unused,
    Hidden,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Arc<str>,
    pub kind: ParamKind,
    pub ty: Type,
    /// A light's position or direction in a uniform is held in world space, whatever space the shader gets it in.
    pub default: Value,
    /// The default, if the source gives it.
    pub authored: Option<Value>,
    /// The constant in the user's program that the default comes from.
    pub from_host: Option<Arc<HostValue>>,
    /// A number that is named by a count, as `main.o#1` is, is recognised by this code around it.
    pub context: Option<String>,
    pub meaning: Meaning,
    pub reason: String,
    pub widget: Widget,
    pub section: Section,
    pub tooltip: String,
    pub spot: Option<Spot>,
    /// The light that it belongs to, as an index into [`Params::lights`].
    pub light: Option<usize>,
    pub choices: Vec<Choice>,
    /// The lights that it governs together, as indices into [`Params::lights`].
    /// See [`crate::lang::binding::Binding::covers`].
    pub covers: Vec<usize>,
    /// This is copied from [`crate::lang::binding::Binding::keeps_own_value`].
    pub keeps_own_value: bool,
    /// The default was chosen just now, and a trial render may improve on it.
    pub is_new: bool,
    pub is_doubtful: bool,
}

impl Param {
    pub fn role(&self) -> Role {
        self.meaning.role
    }

    pub fn is_fed(&self) -> bool {
        self.kind == ParamKind::Uniform && self.role().is_fed()
    }
}

#[derive(Clone, Debug)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    /// Its index in its array.
    pub slot: usize,
    /// Its params, as indices into [`Params::list`].
    pub members: Vec<usize>,
    /// It has a flag, a count or a colour by which it can be put out.
    pub can_switch: bool,
    pub starts_on: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Params {
    /// The active uniforms, then the numbers.
    pub list: Vec<Param>,
    pub attributes: Vec<Param>,
    pub lights: Vec<Light>,
    /// Uniforms that are declared, but that the driver has optimised away.
    pub inactive: Vec<(String, Spot)>,
    pub warnings: Vec<Diagnostic>,
    /// Samplers whose defaults only stand in for something, each with a note that says so.
    pub stand_ins: Vec<(Arc<str>, Diagnostic)>,
    pub opening: Opening,
    index: FxHashMap<Arc<str>, usize>,
}

impl Params {
    pub fn get(&self, name: &str) -> Option<&Param> {
        self.index.get(name).map(|&index| &self.list[index])
    }

    /// Finds a param by its name, or says what is wrong with the name.
    pub fn require(&self, name: &str) -> Result<&Param, Diagnostic> {
        self.get(name).ok_or_else(|| {
            let near = suggestion(name, self.list.iter().map(|param| &*param.name));
            Diagnostic::error(Code::WrongCall, format!("the shader has no uniform or number `{name}`{near}"))
        })
    }

    /// Whether any input goes by this name with empty brackets.
    pub fn has_pattern(&self, name: &str) -> bool {
        self.list.iter().chain(&self.attributes).any(|param| pattern(&param.name) == name)
    }

    pub fn is_inactive(&self, name: &str) -> bool {
        self.get(name).is_none() && self.inactive.iter().any(|(own, _)| *own == pattern(name))
    }

    pub fn members<'p>(&'p self, light: &'p Light) -> impl Iterator<Item = &'p Param> {
        light.members.iter().map(|&index| &self.list[index])
    }

    pub fn member(&self, light: &Light, role: Role) -> Option<&Param> {
        light.members.iter().map(|&index| &self.list[index]).find(|param| param.role() == role)
    }

    /// Replaces defaults. A spare light is made as bright as the first of its array, so that it works when switched on.
    pub fn restart(&mut self, starts: Vec<(Arc<str>, Value)>) {
        let by_pattern: FxHashMap<String, Value> =
            starts.iter().map(|(name, value)| (pattern(name), value.clone())).collect();
        let by_name: FxHashMap<Arc<str>, Value> = starts.into_iter().collect();
        if by_name.is_empty() {
            return;
        }
        for param in self.list.iter_mut().filter(|param| param.is_new) {
            if let Some(value) = by_name.get(&param.name) {
                param.default = value.clone();
            } else if let Some(value) = by_pattern.get(&pattern(&param.name)).filter(|_| !param.role().has_space()) {
                let own_level = param.default.xyz().max_element();
                let is_tinted = param.role().is_power() && own_level > 0.0;
                let in_own_tint = || param.default.scaled((value.xyz().max_element() / own_level).into());
                param.default = if is_tinted { param.readable(&in_own_tint()) } else { value.clone() };
            }
        }
    }

    /// An error for a uniform that `other` has with another type, since a name is one value in all passes.
    pub fn clash(&self, other: &Self) -> Option<Diagnostic> {
        for param in &other.list {
            let Some(own) = self.get(&param.name) else { continue };
            let are_both_used = own.section != Section::Unused && param.section != Section::Unused;
            if own.ty == param.ty || !are_both_used {
                continue;
            }
            let cause = format!(
                "`{}` is a {} here and a {} in another pass, but passes share a uniform by its name: rename one",
                param.name, param.ty, own.ty
            );
            return Some(Diagnostic::error(Code::Link, cause).at(param.spot.as_ref().map(Spot::place)));
        }
        None
    }

    /// Adds the params of another pass whose names are new, with the lights that they make up. Those that belong to no
    /// light or group go in a section that is named after the pass.
    pub fn absorb(&mut self, other: &Self, pass: &str) {
        // For each light of `other`, this holds its index here.
        let mut lights: Vec<Option<usize>> = Vec::new();
        for light in &other.lights {
            let is_new = other.members(light).all(|param| self.get(&param.name).is_none());
            if is_new {
                self.lights.push(Light { members: Vec::new(), ..light.clone() });
            }
            lights.push(self.lights.iter().rposition(|own| own.name == light.name));
        }
        for mut param in other.list.iter().cloned() {
            param.light = param.light.and_then(|light| lights[light]);
            // Trial renders judge a lit surface, which says nothing of this pass.
            param.is_doubtful = false;
            param.covers = param.covers.iter().filter_map(|&light| lights[light]).collect();
            if matches!(param.section, Section::Other | Section::Material) {
                param.section = Section::Named(pass.into());
            }
            let index = *self.index.entry(Arc::clone(&param.name)).or_insert(self.list.len());
            if index == self.list.len() {
                if let Some(light) = param.light {
                    self.lights[light].members.push(index);
                }
                self.list.push(param);
            } else if self.list[index].section == Section::Unused {
                self.list[index] = Param { light: None, ..param };
            }
        }
        self.stand_ins.extend(other.stand_ins.iter().cloned());
        self.inactive.retain(|(name, _)| !other.has_pattern(name));
    }

    /// Whether some matrix starts from the model's own space. With none, the model cannot be moved.
    pub fn can_place(&self) -> bool {
        [Role::Model, Role::ModelView, Role::ModelViewProjection].into_iter().any(|role| self.has(role))
    }

    /// The samplers that images go to, in order, when none is named.
    pub fn image_samplers(&self) -> Vec<&Param> {
        let is_free = |param: &&Param| {
            param.ty.sampler().is_some() && !matches!(param.default, Value::Picture(Picture::Pass(_), _))
        };
        let mut samplers: Vec<_> = self.list.iter().filter(is_free).collect();
        let number = |param: &Param| crate::lang::dialects::image_number(&param.name);
        samplers.sort_by_key(|param| (param.role() == Role::ShadowMap, number(param).unwrap_or(u8::MAX)));
        samplers
    }

    pub fn has(&self, role: Role) -> bool {
        self.list.iter().any(|param| param.role() == role)
    }
}
