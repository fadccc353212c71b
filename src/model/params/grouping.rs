//! Groups params into lights. Binding finds one pattern for a whole array of lights, and each slot of it is a light.

use std::collections::BTreeMap;

use super::{Light, Param, ParamKind, Params};
use crate::base::interface::{first_index, pattern};
use crate::lang::binding::{Binding, Bindings, Role};
use crate::lang::glsl::graph::Input;

#[derive(Default)]
pub(super) struct Grouping<'b> {
    /// The members of each light, by its pattern and its slot.
    slots: BTreeMap<(usize, usize), Vec<usize>>,
    /// Each param that covers lights, with the patterns that it covers.
    covers: Vec<(usize, &'b [usize])>,
}

impl<'b> Grouping<'b> {
    /// Notes which lights the param at `index` belongs to or covers.
    pub fn add(&mut self, index: usize, name: &str, binding: &'b Binding) {
        if let Some(light) = binding.light {
            let slot = first_index(name).unwrap_or(0);
            self.slots.entry((light, slot)).or_default().push(index);
        }
        if !binding.covers.is_empty() {
            self.covers.push((index, &binding.covers));
        }
    }

    pub fn make_lights(&self, params: &mut Params, inputs: &[Input], bindings: &Bindings) {
        let mut patterns = Vec::new();
        for (&(pattern_index, slot), members) in &self.slots {
            let light = &bindings.lights[pattern_index];
            let member_params = || members.iter().map(|&member| &params.list[member]);
            let Some(anchor) = member_params().find(|param| pattern(&param.name) == inputs[light.anchor].name) else {
                continue;
            };
            let can_switch = member_params().any(can_dim) || self.is_covered(pattern_index, params);
            let starts_on = slot == 0 || anchor.authored.is_some() || !can_switch;
            let name = light_name(anchor, &params.lights);
            for &member in members {
                params.list[member].light = Some(params.lights.len());
            }
            params.lights.push(Light { name, kind: light.kind, slot, members: members.clone(), can_switch, starts_on });
            patterns.push(pattern_index);
        }
        for &(index, covered) in &self.covers {
            params.list[index].covers =
                (0..patterns.len()).filter(|&light| covered.contains(&patterns[light])).collect();
        }
    }

    /// Whether some param, such as a count of lights, governs all the lights of this pattern.
    fn is_covered(&self, pattern_index: usize, params: &Params) -> bool {
        self.covers
            .iter()
            .any(|&(index, covered)| params.list[index].role().is_of_light() && covered.contains(&pattern_index))
    }
}

fn can_dim(param: &Param) -> bool {
    param.kind == ParamKind::Uniform && (param.role().is_power() || param.role() == Role::LightEnabled)
}

/// A light is named after the struct that holds its anchor, unless an earlier light has taken that name.
fn light_name(anchor: &Param, earlier: &[Light]) -> String {
    let name = &*anchor.name;
    let end_of_struct = name.find("].").map(|bracket| bracket + 1).or(name.find('.'));
    if anchor.kind == ParamKind::Uniform
        && let Some(end) = end_of_struct
        && earlier.iter().all(|light| light.name != name[..end])
    {
        return name[..end].to_owned();
    }
    name.to_owned()
}
