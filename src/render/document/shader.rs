//! A shader that has built: its programs, and the params of them all.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Code, Demand};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Interface, ProgramText};
use crate::lang::binding::{Meaning, Role};
use crate::lang::dialects::Coverage;
use crate::lang::rewrite::{Build, Number};
use crate::model::params::{Params, Settings};

/// The main pass. The others are shaders too, and have none of their own.
#[derive(Clone, Debug)]
pub struct Shader {
    pub code: Arc<Code>,
    pub build: Build,
    pub program: Arc<ProgramText>,
    pub interface: Arc<Interface>,
    /// With those of the others. A name is one value, whichever passes have it.
    pub params: Params,
    pub warnings: Vec<Diagnostic>,
    /// Whether getting it, or any of the others, took a compile.
    pub was_compiled: bool,
    pub(super) others: Vec<Self>,
    pub(super) roles: BTreeMap<String, Meaning>,
    /// Of its numbers, when it was built.
    pub(super) values: Vec<Vec<f64>>,
}

impl Shader {
    /// The main one first.
    pub fn passes(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    pub(super) fn codes(&self) -> Vec<Arc<Code>> {
        self.passes().map(|pass| Arc::clone(&pass.code)).collect()
    }

    /// Each once, in the order of the files.
    pub fn numbers(&self) -> Vec<&Number> {
        let mut all: Vec<&Number> = self.passes().flat_map(|pass| &pass.code.live.numbers).collect();
        all.sort_by(|a, b| a.place().cmp(&b.place()));
        all.dedup_by(|a, b| a.name == b.name);
        all
    }

    /// The numbers that differ from the source, with their values.
    pub fn changed_numbers<'v>(&'v self, settings: &'v Settings) -> Vec<(&'v Number, &'v [f64])> {
        let all = self.passes().flat_map(|pass| pass.code.changed_numbers(settings));
        all.map(|changed| (&changed.0.name, changed)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Otherwise it covers the picture.
    pub fn draws_model(&self) -> bool {
        self.code.coverage == Coverage::Model
    }

    /// Only what a projection places has edges that can be smoothed.
    pub fn has_edges(&self) -> bool {
        self.draws_model()
            && [Role::Projection, Role::ViewProjection, Role::ModelViewProjection]
                .into_iter()
                .any(|role| self.params.has(role))
    }

    pub(super) fn serves(&self, settings: &Settings, demand: Demand) -> bool {
        let serves = |pass: &Self| {
            (demand == Demand::Quick || pass.build == Build::Exact)
                && pass.program.key == pass.code.live.key(&pass.code.values(settings), &pass.build)
        };
        self.roles == settings.roles && self.passes().all(serves)
    }

    /// The names of the numbers whose values are not as they were in `before`.
    pub(super) fn numbers_changed_since<'n>(&'n self, before: &'n Self) -> impl Iterator<Item = &'n String> {
        let alike = self.passes().zip(before.passes()).filter(|(now, then)| now.code.live.is_like(&then.code.live));
        let numbers =
            alike.flat_map(|(now, then)| now.code.live.numbers.iter().zip(now.values.iter().zip(&then.values)));
        numbers.filter(|(_, (now, then))| now != then).map(|(number, _)| &number.name)
    }
}
