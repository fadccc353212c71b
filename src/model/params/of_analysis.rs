//! What the settings make of an analysed pass.

use super::{Facts, Setting, Settings, Value};
use crate::lang::analysis::PassAnalysis;
use crate::lang::rewrite::Number;

impl<'f> Facts<'f> {
    pub fn of(pass: &'f PassAnalysis) -> Self {
        Self {
            main: &pass.main,
            live: &pass.live,
            graph: &pass.graph,
            annotations: &pass.annotations,
            conventions: &pass.conventions,
            scene_tags: &pass.scene_tags,
            host_values: &pass.host_values,
        }
    }
}

impl Settings {
    /// The value of each of a pass's numbers: the user's if it still stands, and otherwise the source's.
    pub fn number_values<'v>(&'v self, pass: &'v PassAnalysis) -> Vec<&'v [f64]> {
        let value_of = |number: &'v Number| match self.values.get(&number.name) {
            Some(setting) if stands(setting, number) => setting.value.numbers(),
            _ => &number.literal.value,
        };
        pass.live.numbers.iter().map(value_of).collect()
    }

    /// The numbers of a pass that differ from the source, with their values.
    pub fn changed_numbers<'v>(&'v self, pass: &'v PassAnalysis) -> Vec<(&'v Number, &'v [f64])> {
        let differs = |(number, value): &(&Number, &[f64])| {
            number.literal.value != *value && number.spelled(value) != number.spelled(&number.literal.value)
        };
        pass.live.numbers.iter().zip(self.number_values(pass)).filter(differs).collect()
    }
}

/// Whether the source still has the number that the setting was made for.
fn stands(setting: &Setting, number: &Number) -> bool {
    let written = Value::of(number.literal.ty, number.literal.value.iter().copied());
    setting.value.fits(number.literal.ty) && setting.context == number.context && setting.original == Some(written)
}
