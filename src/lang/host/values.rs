//! Finds the constants that a host gives to uniforms.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::HostSource;
use super::expression::Components;
use crate::base::interface::{Type, pattern};
use crate::lang::glsl::name::Name;
use crate::lang::glsl::token::{closing, split, text_before};
use crate::lang::source::Spot;

#[derive(Clone, Debug)]
pub struct HostValue {
    /// The uniform's GL name.
    pub name: String,
    pub ty: Type,
    /// Where the host sets it.
    pub spot: Spot,
    pub(super) components: Components,
}

impl HostValue {
    pub fn numbers(&self) -> Vec<f64> {
        // A `float` holds no more digits than this.
        self.components.iter().map(|own| (own.value as f32).to_string().parse().unwrap_or(own.value)).collect()
    }
}

impl HostSource<'_> {
    /// The first constant that each uniform is set to. `type_of` gives the type of a uniform by its name with empty brackets.
    pub fn values(&self, type_of: &dyn Fn(&str) -> Option<Type>) -> Vec<HostValue> {
        let mut values: Vec<HostValue> = Vec::new();
        for (at, token) in self.tokens.iter().enumerate().filter(|(_, token)| token.text.len() < 200) {
            let name = match self.is_string(at) {
                true => token
                    .text
                    .trim_start_matches(['c', 'b', 'r'])
                    .trim_matches(['"', '\'', '`'])
                    .trim_end_matches("\\0")
                    .trim_end_matches("\\x00"),
                false if token.is_word() => token.text,
                false => continue,
            };
            let ty = if name.contains('[') { type_of(&pattern(name)) } else { type_of(name) };
            let Some(ty) = ty.filter(|ty| ty.columns() == 1 && values.iter().all(|own| own.name != name)) else {
                continue;
            };
            let found = self
                .settings(at)
                .into_iter()
                .find_map(|arguments| Some((arguments.start, self.fitted(arguments, ty)?)));
            if let Some((start, components)) = found {
                let spot = Spot { file: self.file.clone(), span: self.tokens[start].span() };
                values.push(HostValue { name: name.into(), ty, spot, components });
            }
        }
        values
    }

    /// The tokens that may hold the value of the uniform that is named at `at`, the likeliest first.
    fn settings(&self, at: usize) -> Vec<Range<usize>> {
        let after_index = at + 1 + usize::from(self.text(at + 1) == "]");
        let rest_of_call = |comma: usize| self.enclosing(comma).map(|open| comma + 1..closing(&self.tokens, open));
        let found = match [self.text(after_index), self.text(after_index + 1), self.text(after_index + 2)] {
            [".", "value", "="] => Some(self.value_from(after_index + 3, false)),
            [".", "value", "."] | [".", "write", "("] => (after_index..after_index + 6)
                .find(|&own| self.text(own) == "(")
                .map(|open| open + 1..closing(&self.tokens, open)),
            ["=", ..] if after_index > at + 1 && self.is_string(at) => Some(self.value_from(after_index + 1, false)),
            [":", ..] => self.entry(at),
            [",", ..] if self.is_string(at) => rest_of_call(after_index),
            [")", ..] if self.is_string(at) => return self.through_location(at),
            _ => None,
        };
        found.into_iter().collect()
    }

    /// The value of a key, in an object that holds uniforms.
    fn entry(&self, key: usize) -> Option<Range<usize>> {
        let value = self.value_from(key + 2, true);
        if let Some(inner) = value.clone().find(|&at| self.text(at) == "value" && self.text(at + 1) == ":") {
            return Some(self.value_from(inner + 2, true));
        }
        let open = self.enclosing(key)?;
        let mut around = (open.saturating_sub(6)..open).chain(value.clone().take(4));
        around.any(|at| Name::new(self.text(at)).has("uniform*")).then_some(value)
    }

    /// The name at `at` is looked up, and its location is passed on at once or kept in a variable.
    fn through_location(&self, at: usize) -> Vec<Range<usize>> {
        let arguments_after = |location: usize| {
            let mut open = self.enclosing(location)?;
            // The location may be wrapped, as in `Some(&location)`.
            for _ in 0..3 {
                if text_before(&self.tokens, open).to_lowercase().contains("uniform")
                    && !self.text(open - 1).contains("ocation")
                    || self.text(open.checked_sub(1)?) == "SetShaderValue"
                {
                    let comma = (location..closing(&self.tokens, open))
                        .find(|&own| self.text(own) == "," && self.enclosing(own) == Some(open))?;
                    return Some(comma + 1..closing(&self.tokens, open));
                }
                open = self.enclosing(open)?;
            }
            None
        };
        if let Some(arguments) = arguments_after(at) {
            return vec![arguments];
        }
        let statement = (at.saturating_sub(24)..at).rev().take_while(|&own| !matches!(self.text(own), ";" | "{" | "}"));
        let variable = statement.into_iter().find_map(|own| match self.text(own) {
            "=" | ":=" => self.target_of(own),
            ":" => own.checked_sub(1),
            _ => None,
        });
        let Some(variable) = variable else { return Vec::new() };
        let (own_path, _) = self.access_at(variable);
        let mentions = (0..self.tokens.len()).filter(|&own| self.text(own) == self.text(variable));
        let assigned =
            |own: usize| Some(self.access_at(own)).filter(|(_, end)| self.text(*end) == "=").map(|own| own.0);
        // The same member of another struct, or another element of the array, holds another location.
        let rivals: FxHashSet<_> = mentions.clone().filter_map(assigned).filter(|path| *path != own_path).collect();
        let uses = mentions.filter(|&own| !rivals.contains(&self.access_at(own).0));
        // A variable that is used again for another location ends there.
        let later = uses.clone().filter(|&own| own >= at).take_while(|&own| assigned(own).is_none());
        let earlier = uses.take_while(|&own| own < variable);
        let is_reused = earlier.clone().any(|own| assigned(own).is_some());
        later.chain(earlier.filter(|_| !is_reused)).filter_map(arguments_after).take(8).collect()
    }

    /// The owner and the index of the name at `at`, as in `lamp.places[2]`, and the token after them.
    fn access_at(&self, at: usize) -> ([&str; 2], usize) {
        let has_owner = matches!(text_before(&self.tokens, at), "." | "->");
        let owner = Some(self.text(at.wrapping_sub(2))).filter(|own| has_owner && !matches!(*own, "self" | "this"));
        let is_indexed = self.text(at + 1) == "[" && self.text(at + 3) == "]";
        let (index, end) = if is_indexed { (self.text(at + 2), at + 4) } else { ("", at + 1) };
        ([owner.unwrap_or_default(), index], end)
    }

    /// The numbers among a call's arguments that make a value of that type. A count before them or a type after is left out.
    fn fitted(&self, arguments: Range<usize>, ty: Type) -> Option<Components> {
        let items: Vec<_> = split(self.tokens.get(arguments.clone())?, ",").filter(|item| !item.is_empty()).collect();
        let mut values: Vec<Option<Components>> =
            items.iter().take(6).map(|item| self.evaluate(item, arguments.start)).collect();
        if values.len() == 2 && items[1].len() == 1 && items[1][0].text.contains("UNIFORM_") {
            values.pop();
        }
        let mut values: Vec<Components> = values.into_iter().collect::<Option<_>>()?;
        let is_counted =
            values.len() == 2 && items[0].len() == 1 && items[0][0].text == "1" && values[1].len() == ty.rows();
        if is_counted {
            values.remove(0);
        }
        let mut components = values.concat();
        // A constructor fills a vector with one number, as in `vec3(0.5)`.
        if let [only] = &components[..]
            && ty.rows() > 1
            && items[0].len() > 2
        {
            components = vec![only.clone(); ty.rows()];
        }
        (components.len() == ty.rows() && components.iter().all(|own| own.value.is_finite())).then_some(components)
    }
}
